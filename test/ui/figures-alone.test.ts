import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { toPlotly } from '../../src/ui/plot/to-plotly.ts';
import { everyFigure } from '../support/figures.ts';

const src = fileURLToPath(new URL('../../src/', import.meta.url));
const files = readdirSync(src, { recursive: true })
  .filter((file) => /^(drawing|explain|lessons)[\\/].*figure.*\.ts$/.test(file))
  .map((file) => `${src}${file}`);

test.each(['light', 'dark'])(
  'every figure is built in Node, as data that can be sent (%s)',
  async (theme) => {
    const exported = (await Promise.all(files.map((file) => import(file)))).flatMap(Object.keys);
    const figures = await everyFigure('x', PALETTES[theme]);
    expect(Object.keys(figures)).toEqual(exported.filter((name) => name.endsWith('Figure')).sort());
    for (const [name, figure] of Object.entries(figures)) {
      const { data, layout } = structuredClone(toPlotly(figure, PALETTES[theme]));
      expect(
        data.some(({ x }) => x.some(Number.isFinite)),
        name,
      ).toBe(true);
      expect(layout.template.layout.paper_bgcolor).toBe(PALETTES[theme].surface);
      expect(figure.summary, name).toMatch(/\d/);
      expect(figure.summary, name).not.toMatch(/NaN|undefined/);
    }
  },
);

test('figures load neither React, a store nor Plotly', async () => {
  const loaded: string[] = [];
  await build({
    configFile: false,
    logLevel: 'error',
    plugins: [{ name: 'note-modules', moduleParsed: ({ id }) => void loaded.push(id) }],
    ssr: { noExternal: true },
    build: { ssr: true, write: false, rolldownOptions: { input: [...files, `${src}ui/plot/to-plotly.ts`] } },
  });
  expect(loaded).toEqual(expect.arrayContaining([expect.stringMatching(/plot\/scale\.ts$/)]));
  const ofThePage = /node_modules\/(react|zustand|plotly)|\.(tsx|css)$|\/src\/ui\/(?!plot)/;
  expect(loaded.filter((id) => ofThePage.test(id))).toEqual([]);
});
