import { parseSync, Visitor } from 'vite';
import { patch } from './patch.ts';

/** Plotly's sources carry its reference manual, as a `description` on each attribute. Its own builds drop them too. */
const plotlyWithoutManual = patch({
  name: 'plotly-without-manual',
  filter: { id: /\/plotly\.js\/src\/.*\.js$/, code: 'description:' },
  change(code, id) {
    let [kept, from] = ['', 0];
    new Visitor({
      Property({ key, value, shorthand }) {
        if (key.type !== 'Identifier' || key.name !== 'description' || shorthand || value.start < from)
          return;
        kept += `${code.slice(from, value.start)}''`;
        from = value.end;
      },
    }).visit(parseSync(id, code).program);
    return kept + code.slice(from);
  },
});

const UNUSED_COMPONENTS = [
  'annotations3d',
  'images',
  'updatemenus',
  'sliders',
  'rangeslider',
  'rangeselector',
  'errorbars',
];

/** The page has its own controls. Plotly skips any component that has not been registered. */
const plotlyWithoutControls = UNUSED_COMPONENTS.map((component) =>
  patch({
    name: `plotly-without-${component}`,
    filter: { id: /\/plotly\.js\/src\/core\.js$/ },
    change: (code) => code.replace(`require('./components/${component}'),`, ''),
  }),
);

/** The bar of buttons is never shown. Its settings stay, since Plotly reads them all the same. */
const plotlyWithoutButtons = patch({
  name: 'plotly-without-buttons',
  filter: { id: /\/plotly\.js\/src\/components\/modebar\/(index|constants)\.js$/ },
  change: (code) => code.replace("require('./manage')", '() => {}').replace("require('./buttons')", '{}'),
});

/** The page draws no street maps. */
const plotlyWithoutMapStyles = patch({
  name: 'plotly-without-map-styles',
  filter: { id: /\/plotly\.js\/src\/.*\.js$/, code: 'maplibre-gl/' },
  change: (code) => code.replace(/require\('maplibre-gl\/[^']*\.css'\)/g, 'undefined'),
});

/** KaTeX offers each font in three formats, and every browser that runs the page takes WOFF2. */
const katexWithOneFontFormat = patch({
  name: 'katex-with-one-font-format',
  enforce: 'pre',
  filter: { id: /\/katex\.min\.css$/ },
  change: (css) => css.replace(/,url\([^)]+\) format\("(woff|truetype)"\)/g, ''),
});

/** sql.js asks for Node's modules on a path that the page never takes. */
const sqlWithoutNode = patch({
  name: 'sql-without-node',
  filter: { id: /\/sql\.js\/dist\/.*\.js$/ },
  change: (code) => code.replace(/require\("node:\w+"\)/g, 'undefined'),
});

export const leanLibraries = [
  plotlyWithoutManual,
  plotlyWithoutControls,
  plotlyWithoutButtons,
  plotlyWithoutMapStyles,
  katexWithOneFontFormat,
  sqlWithoutNode,
];
