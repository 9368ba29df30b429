import type { Layout, LayoutAxis } from 'plotly.js';
import { extent } from '../../analysis/statistics.ts';
import { type Figure, listOf, type Trace } from './figure.ts';

/** Between an axis's values and shares of the whole plot, which run from 0 at the left or the bottom to 1. */
export interface Ruler {
  domain: number[];
  /** NaN for a value that has no place. */
  share(value: unknown): number;
  value(share: number): number;
}

/** `ref` is as traces and shapes have it: `x`, `y2` or `paper`. */
export function rulerOf(layout: Partial<Layout>, ref: unknown): Ruler {
  const axes = layout as Record<string, Partial<LayoutAxis> | undefined>;
  const { domain = [0, 1], range = [0, 1], type } = axes[String(ref).replace(/^[xy]/, '$&axis')] ?? {};
  const [low, high] = range.map(Number);
  const perUnit = (domain[1] - domain[0]) / (high - low);
  return {
    domain,
    share(value) {
      const at = typeof value !== 'number' ? Number.NaN : type === 'log' ? Math.log10(value) : value;
      return Number.isFinite(at) ? domain[0] + (at - low) * perUnit : Number.NaN;
    },
    value(share) {
      const at = low + (share - domain[0]) / perUnit;
      return type === 'log' ? 10 ** at : at;
    },
  };
}

/** Room at the ends, as a share of the span. A marker needs more than a line, in a row of a hundred pixels. */
const ROOM = { line: 0.06, marker: 0.17 };

function rangeOf({ data, layout }: Figure, id: string, { type, rangemode }: Partial<LayoutAxis>): number[] {
  const positions = (values: unknown): number[] =>
    listOf(values)
      .filter((value) => typeof value === 'number')
      .map(type === 'log' ? Math.log10 : Number)
      .filter(Number.isFinite);
  const parts = [
    ...(data as Trace[])
      .filter(({ yaxis = 'y' }) => yaxis === id)
      .map(({ y, mode }) => ({
        at: positions(y),
        room: mode?.includes('markers') ? ROOM.marker : ROOM.line,
      })),
    ...(layout.shapes ?? [])
      .filter(({ yref = 'y' }) => yref === id)
      .map(({ y0, y1 }) => ({ at: positions([y0, y1]), room: ROOM.line })),
  ]
    .filter(({ at }) => at.length > 0)
    .map(({ at, room }) => ({ ends: extent(at), room }));
  if (parts.length === 0) return [0, 1];
  const fromZero = rangemode === 'tozero';
  const [least, most] = extent([...parts.flatMap(({ ends }) => ends), ...(fromZero ? [0] : [])]);
  const span = most - least || 1;
  const [low, high] = extent(
    parts.flatMap(({ ends, room }) => [ends[0] - room * span, ends[1] + room * span]),
  );
  return [fromZero && least === 0 ? 0 : low, high];
}

/** The figure with a range for each upright axis that has none, so that all who draw it use the same one. */
export function withRanges(figure: Figure): Figure {
  const ranged = (Object.entries(figure.layout) as [string, Partial<LayoutAxis>][])
    .filter(([key, axis]) => key.startsWith('yaxis') && !axis.range)
    .map(([key, axis]) => [key, { ...axis, range: rangeOf(figure, key.replace('axis', ''), axis) }]);
  return { ...figure, layout: { ...figure.layout, ...Object.fromEntries(ranged) } };
}
