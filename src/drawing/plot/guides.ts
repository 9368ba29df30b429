import type { Annotation, Layout, Shape } from 'plotly.js';
import { type Axis, coordinate } from '../../analysis/axis.ts';
import type { Parameter } from '../../core/space/parameter.ts';
import { faded, type Palette } from './palette.ts';
import type { Scale } from './scale.ts';

export type Span = [from: number, to: number];

/** A strip from the top of the plot to the bottom, behind the data. */
export function band(name: string, [x0, x1]: Span, fillcolor: string): Partial<Shape> {
  return {
    name,
    type: 'rect',
    x0,
    x1,
    yref: 'paper',
    y0: 0,
    y1: 1,
    line: { width: 0 },
    fillcolor,
    layer: 'below',
  };
}

export function upright(name: string, x: number, line: Shape['line']): Partial<Shape> {
  return { name, type: 'line', x0: x, x1: x, yref: 'paper', y0: 0, y1: 1, line };
}

/** A dashed line across the plot, for a value to compare with. */
export function levelLine(name: string, y: number, palette: Palette): Partial<Shape> {
  const line = { color: palette.muted, width: 1.5, dash: 'dash' } as const;
  return { name, type: 'line', xref: 'paper', x0: 0, x1: 1, y0: y, y1: y, line };
}

/** The foot of a row, at a share of the plot's height. */
export function floorLine(y: number, palette: Palette): Partial<Shape> {
  const line = { color: faded(palette.muted, 0.3), width: 1 };
  return { ...levelLine('floor', y, palette), yref: 'paper', line, layer: 'below' };
}

/** Text just above the plot. On a log scale Plotly places it by the logarithm, unlike a shape. */
export function heading(text: string, x: number, log = false): Partial<Annotation> {
  return { text, x: log ? Math.log10(x) : x, y: 1, yref: 'paper', yanchor: 'bottom', showarrow: false };
}

/** Shades a scale's rows, so that they do not read as more of its numbers. */
export function rowShapes({ rows }: Scale, side: 'x' | 'y', palette: Palette): Partial<Shape>[] {
  return rows.map(({ span }) => ({
    ...band('row', span, faded(palette.muted, 0.1)),
    ...(side === 'y' && { xref: 'paper', x0: 0, x1: 1, yref: 'y', y0: span[0], y1: span[1] }),
  }));
}

/** The layout of a plot with these two sides. */
export function frame(x: Scale, y: Scale, palette: Palette): Partial<Layout> & { shapes: Partial<Shape>[] } {
  return {
    xaxis: x.layout,
    yaxis: y.layout,
    shapes: [...rowShapes(x, 'x', palette), ...rowShapes(y, 'y', palette)],
  };
}

/** More lines would hide the trials. */
const MOST_STEPS = { lines: 40, labels: 8 };

/** Divides a count of trials into its steps. `starts` has each step that has trials, and `end` closes the last. */
export function stepGuides(
  starts: { step: number; at: number }[],
  end: number,
  palette: Palette,
): { shapes: Partial<Shape>[]; annotations: Partial<Annotation>[] } {
  const divided = starts.length <= MOST_STEPS.lines ? starts.slice(1) : [];
  const labelled = starts.length > 1 && starts.length <= MOST_STEPS.labels ? starts : [];
  return {
    shapes: divided.map(({ at }) => upright('step', at, { color: palette.muted, width: 1, dash: 'dot' })),
    annotations: labelled.map(({ step, at }, index) => {
      const next = starts[index + 1]?.at ?? end;
      return heading(`${next - at > end / 7 ? 'step ' : ''}${step + 1}`, (at + next) / 2);
    }),
  };
}

/** The stretches of the axis that a parameter covers. A bound that a log axis cannot show lies at its edge. */
export function spansOf(axis: Axis, parameter: Parameter): Span[] {
  const shown = (bound: number): number => (axis.log && bound <= 0 ? axis.low : bound);
  if (parameter.type !== 'categorical') return [[shown(parameter.low), shown(parameter.high)]];
  const half = axis.choices ? 0.5 : 0;
  return parameter.choices
    .flatMap((choice) => coordinate(axis, choice) ?? [])
    .sort((a, b) => a - b)
    .map((at) => axis.rows.find((row) => row.at === at)?.span ?? [at - half, at + half]);
}

/** What is left of `spans` without `removed`. Both are ascending. */
export function subtract(spans: Span[], removed: Span[]): Span[] {
  return spans.flatMap(([start, end]) => {
    const left: Span[] = [];
    let from = start;
    for (const [low, high] of removed) {
      if (Math.min(low, end) > from) left.push([from, Math.min(low, end)]);
      from = Math.max(from, high);
    }
    return end > from ? [...left, [from, end] satisfies Span] : left;
  });
}
