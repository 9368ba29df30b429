import type { Config, Data, Layout, LayoutAxis } from 'plotly.js';
import { type Figure, marginOf } from '../../drawing/plot/figure.ts';
import type { Palette } from '../../drawing/plot/palette.ts';

const TEXT_KEYS = new Set(['name', 'text', 'hovertext', 'ticktext', 'label', 'title']);
const NUMBER_KEYS = new Set(['x', 'y', 'z', 'customdata', 'values']);

/** Plotly reads labels as HTML, and would turn `<a href>` in a parameter's name into a live link. */
function escapeText(text: string): string {
  return text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('\n', '<br>');
}

function escapeAny(value: unknown, isText: boolean): unknown {
  if (typeof value === 'string') return isText ? escapeText(value) : value;
  if (Array.isArray(value)) return value.map((item) => escapeAny(item, isText));
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => {
      const isData = NUMBER_KEYS.has(key);
      const hasText = !isData || (Array.isArray(item) && item.some((entry) => typeof entry === 'string'));
      return [key, hasText ? escapeAny(item, isData || TEXT_KEYS.has(key)) : item];
    }),
  );
}

/** A copy of traces or a layout in which every label is escaped. */
export function escaped<T>(part: T): T {
  return escapeAny(part, false) as T;
}

export const FONT = '"IBM Plex Sans", system-ui, sans-serif';

const CONFIG: Partial<Config> = {
  displayModeBar: false,
  showSendToCloud: false,
  doubleClick: false,
  showTips: false,
};

/** The theme's look, under whatever the figure sets itself. */
function themed(layout: Partial<Layout>, palette: Palette): Partial<Layout> {
  const axis: Partial<LayoutAxis> = {
    gridcolor: palette.grid,
    linecolor: palette.grid,
    zeroline: false,
    fixedrange: true,
    // Otherwise every label is measured on every redraw, which forces a layout each time.
    ticklabeloverflow: 'allow',
    exponentformat: 'e',
    title: { standoff: 6, font: { size: layout.font?.size ?? 13, color: palette.muted } },
  };
  const font = { family: FONT, size: 12, color: palette.muted };
  const look: Partial<Layout> = {
    font,
    paper_bgcolor: palette.surface,
    plot_bgcolor: palette.surface,
    colorway: palette.series,
    hoverlabel: {
      bgcolor: palette.surface,
      bordercolor: palette.muted,
      align: 'left',
      font: { ...font, color: palette.ink },
    },
    xaxis: axis,
    yaxis: axis,
  };
  return {
    showlegend: false,
    hovermode: 'closest',
    dragmode: false,
    margin: marginOf(layout),
    ...layout,
    template: { layout: look },
  };
}

/** All that Plotly needs to draw a figure, on the page or anywhere else. */
export function toPlotly(
  { data, layout }: Figure,
  palette: Palette,
): { data: Data[]; layout: Partial<Layout>; config: Partial<Config> } {
  return { data: escaped(data), layout: themed(escaped(layout), palette), config: CONFIG };
}
