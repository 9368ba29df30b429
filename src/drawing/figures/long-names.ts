// Long names of parameters and choices, written whole.

import { shortened } from '../../core/format.ts';
import type { Figure, LayoutAxis, Shape, Trace } from '../plot/figure.ts';
import type { Scale, Tick } from '../plot/scale.ts';
import { wrapped } from '../plot/text.ts';

const MOST_LINES = 4;

/** In lines of about so many letters, broken only between its words. */
export function inLines(name: string, letters: number): string {
  const lines = wrapped(shortened(name, MOST_LINES * letters), (line) => line.length <= letters);
  return lines.map((line) => shortened(line, Math.ceil(1.5 * letters))).join('\n');
}

export function wholeTicks({ ticks, layout: { categoryarray } }: Scale, letters: number): Tick[] {
  return ticks.map(({ at, label }) => ({
    at,
    label: categoryarray ? inLines(String(categoryarray[at]), letters) : label,
  }));
}

/** For the upright side of a plot, where a name can have a line to itself. */
export function uprightLayout(scale: Scale, letters = 28): Partial<LayoutAxis> {
  if (!scale.layout.categoryarray) return scale.layout;
  return { ...scale.layout, ticktext: wholeTicks(scale, letters).map(({ label }) => label) };
}

/** So many letters of choices fit side by side under a small plot. */
const LETTERS_ACROSS = 36;

/** How many rows a plot of these choices has when it is turned; 0 if their names fit along its foot. */
export function rowsFor({ ticks, layout: { categoryarray } }: Scale): number {
  const names = Array.from(categoryarray ?? [], String);
  const longest = Math.max(0, ...names.map(({ length }) => length));
  return longest > 6 && longest * names.length > LETTERS_ACROSS ? ticks.length : 0;
}

const turnTrace = ({ x, y, ...trace }: Trace): Trace => ({ ...trace, x: y, y: x });

const turnShape = ({ x0, x1, y0, y1, xref, yref, ...shape }: Partial<Shape>): Partial<Shape> => ({
  ...shape,
  x0: y0,
  x1: y1,
  y0: x0,
  y1: x1,
  xref: yref === 'paper' ? yref : 'x',
  yref: xref === 'paper' ? xref : 'y',
});

/** A plot of dots along a parameter. If that has choices with long names, it is turned to give each a row. */
export function withWholeNames(figure: Figure, across: Scale): Figure {
  const { data, layout, mark } = figure;
  const title = { text: inLines(across.title, 34) };
  if (rowsFor(across) === 0) {
    const xaxis = { ...layout.xaxis, title, ...(title.text.includes('\n') && { automargin: true }) };
    return { ...figure, layout: { ...layout, xaxis } };
  }
  return {
    ...figure,
    data: (data as Trace[]).map(turnTrace),
    layout: {
      ...layout,
      xaxis: layout.yaxis,
      yaxis: { ...uprightLayout(across), title, range: [across.high, across.low], showgrid: true },
      shapes: layout.shapes?.map(turnShape),
    },
    mark: mark && ((trial) => (mark(trial) as Trace[]).map(turnTrace)),
  };
}
