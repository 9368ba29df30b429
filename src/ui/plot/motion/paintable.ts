import type { Layout, LayoutAxis } from 'plotly.js';
import type { Figure } from '../../../drawing/plot/figure.ts';

/** What an axis may change without a new layout. */
const MOVING_AXIS_KEYS = ['range', 'domain', 'tickvals', 'ticktext', 'dtick'];

export function axesIn(layout: Partial<Layout>): [string, Partial<LayoutAxis>][] {
  return Object.entries(layout).filter(([key]) => /^[xy]axis\d*$/.test(key)) as [string, LayoutAxis][];
}

/** For each key that can be painted: any value, some values, or the same for an object inside. */
interface PaintableKeys {
  [key: string]: true | unknown[] | PaintableKeys | ((value: unknown) => boolean);
}

const any = (keys: string): PaintableKeys => Object.fromEntries(keys.split(' ').map((key) => [key, true]));
const single = (value: unknown): boolean => typeof value !== 'object';

const LINE: PaintableKeys = { ...any('color width dash'), shape: ['linear', 'hv'] };
const FONT = any('color size weight shadow');
const TRACE = any('type name meta x y xaxis yaxis customdata hovertext hoverinfo hovertemplate showlegend');
const FIELD = { ...TRACE, ...any('z zmin zmid colorscale'), showscale: [false] };

const TRACES: Record<string, PaintableKeys> = {
  scatter: {
    ...TRACE,
    ...any('mode fillcolor text textposition cliponaxis opacity'),
    fill: ['tozeroy', 'toself'],
    line: LINE,
    textfont: FONT,
    marker: {
      symbol: true,
      size: single,
      color: single,
      opacity: single,
      angleref: ['previous'],
      line: { color: single, width: single },
    },
  },
  bar: { ...TRACE, marker: { color: single } },
  heatmap: FIELD,
  contour: {
    ...FIELD,
    ...any('ncontours fillcolor'),
    connectgaps: [false],
    line: { ...LINE, smoothing: [0] },
    contours: { type: ['constraint'], operation: ['<='], value: true },
  },
};

const isPlainRef = (ref: unknown): boolean => /^(paper|[xy]\d*)$/.test(String(ref));
const REFS = { xref: isPlainRef, yref: isPlainRef };

const SHAPE: PaintableKeys = {
  ...any('name x0 x1 y0 y1 fillcolor opacity'),
  ...REFS,
  type: ['rect', 'line'],
  layer: ['above', 'below'],
  line: LINE,
};

const ANNOTATION: PaintableKeys = {
  ...any('name x y xshift yshift'),
  ...REFS,
  text: (text) => !String(text).includes('\n'),
  showarrow: [false],
  xanchor: ['left', 'center', 'right'],
  yanchor: ['top', 'middle', 'bottom'],
  font: FONT,
};

function isKnown(part: object, known: PaintableKeys | undefined): boolean {
  return Object.entries(part).every(([key, value]) => {
    const rule = known?.[key];
    if (value === undefined || rule === true) return true;
    if (typeof rule === 'function') return rule(value);
    return Array.isArray(rule) ? rule.includes(value) : rule !== undefined && isKnown(value, rule);
  });
}

/** Whether the painter knows all that a figure uses. */
export function isPaintable({ data, layout }: Figure): boolean {
  const axes = axesIn(layout);
  return (
    axes.length > 0 &&
    layout.barmode === undefined &&
    axes.every(([, { range }]) => range) &&
    data.every((trace) => isKnown(trace, TRACES[trace.type ?? 'scatter'])) &&
    (layout.shapes ?? []).every((shape) => isKnown(shape, SHAPE)) &&
    (layout.annotations ?? []).every((annotation) => isKnown(annotation, ANNOTATION))
  );
}

/** Whether two figures have the same axes in the same places. Only Plotly lays those out. */
export function isSameFrame(...figures: [Figure, Figure]): boolean {
  const moving = new Set(['shapes', 'annotations', ...MOVING_AXIS_KEYS]);
  const [one, other] = figures.map(({ layout }) =>
    JSON.stringify(layout, (key, value) => (moving.has(key) ? undefined : value)),
  );
  return one === other;
}
