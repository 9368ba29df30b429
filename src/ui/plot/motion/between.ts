// The pictures on the way from one figure to the next. Points move in shares of the plot, so scales may change too.

import type { Annotation, Layout, Shape } from 'plotly.js';
import { type Figure, listOf, TRIALS, type Trace } from '../../../drawing/plot/figure.ts';
import { rulerOf } from '../../../drawing/plot/ranges.ts';
import { isSame } from '../../../experiment/compare.ts';
import { axesIn } from './paintable.ts';

type Point = [x: number, y: number];

const mix = (from: number, to: number, share: number): number =>
  Number.isNaN(from) ? to : from + share * (to - from);

const rulersOf = (layout: Partial<Layout>, x: unknown = 'x', y: unknown = 'y') => [
  rulerOf(layout, x),
  rulerOf(layout, y),
];

function pointsOf({ layout }: Figure, trace: Trace): Point[] {
  const [[x, y], ys] = [rulersOf(layout, trace.xaxis, trace.yaxis), listOf(trace.y)];
  return listOf(trace.x).map((value, index) => [x.share(value), y.share(ys[index])]);
}

/** Of several parts with one name, the first goes with the first. */
function counterpart<Part extends { name?: string }>(
  part: Part,
  own: Part[],
  others: Part[] = [],
): Part | undefined {
  const named = (parts: Part[]): Part[] => parts.filter(({ name }) => name === part.name);
  return named(others).at(named(own).indexOf(part));
}

const tracesOf = ({ data }: Figure): Trace[] => data as Trace[];
const isDots = ({ meta, name }: Trace): boolean => meta === TRIALS && name !== 'selected';

/** Whether there is a change to be seen happening. A trace that only comes or goes, as under the pointer, is none. */
export function canGlide(from: Figure, to: Figure): boolean {
  const [before, after] = [from, to].map(({ layout }) => layout);
  if (!isSame(before.xaxis?.title, after.xaxis?.title) || before.xaxis?.type !== after.xaxis?.type)
    return false;
  const hasMoved = (trace: Trace): boolean => {
    const old = counterpart(trace, tracesOf(to), tracesOf(from));
    if (!old) return isDots(trace);
    return trace.hoverinfo !== 'skip' && !isSame([old.x, old.y], [trace.x, trace.y]);
  };
  const frameOf = (layout: Partial<Layout>) => axesIn(layout).map(([, { range, domain }]) => [range, domain]);
  return !isSame(frameOf(before), frameOf(after)) || tracesOf(to).some(hasMoved);
}

/** Where each point of `trace` comes from, given the `places` of the old one's. */
function origins(old: Trace, places: Point[], trace: Trace, ends: Point[]): Point[] {
  if (places.length === 0) return ends;
  // A path grows from its end.
  if (trace.mode === 'lines+markers')
    return ends.map((_, index) => places[Math.min(index, places.length - 1)]);
  const [before, after] = [listOf(old.x), listOf(trace.x)];
  if (trace.mode !== 'lines' || after.includes(null) || isSame(before, after))
    return ends.map((end, index) => places[index] ?? end);
  // A curve rises or falls at each value, since the trials under it do not move. A band has two, there and back.
  const curves = trace.fill === 'toself' ? 2 : 1;
  return after.map((value, index) => {
    const curve = Math.floor((curves * index) / after.length);
    const distance = (at: number): number => Math.abs(Number(before[at]) - Number(value));
    let nearest = Math.floor((curve * before.length) / curves);
    for (let at = nearest; at < ((curve + 1) * before.length) / curves; at++)
      if (distance(at) < distance(nearest)) nearest = at;
    return places[nearest];
  });
}

/** The range with which a value's place moves evenly, as the points do. */
function rangeBetween([low0, high0]: number[], [low1, high1]: number[], share: number): number[] {
  const span = 1 / mix(1 / (high0 - low0), 1 / (high1 - low1), share);
  const low = span * mix(low0 / (high0 - low0), low1 / (high1 - low1), share);
  return [low, low + span];
}

/** More rings would be a blur. */
const MOST_RINGS = 12;

/** Gives the figure at each share of the way. `ink` is the colour of the ring in which a new trial arrives. */
export function between(from: Figure, to: Figure, ink: string): (share: number) => Figure {
  const known = new Map(
    tracesOf(from)
      .filter(isDots)
      .flatMap((trace) => {
        const trials = listOf(trace.customdata);
        return pointsOf(from, trace).map((point, index): [unknown, Point] => [trials[index], point]);
      }),
  );
  const newest = Math.max(-1, ...[...known.keys()].map(Number));
  const star = tracesOf(from).find(({ name }) => name === 'winner');
  const picked = star && pointsOf(from, star).at(0);
  const arrivals: [start: Point, end: Point][] = [];

  const moves = tracesOf(to).map((trace) => {
    if ('z' in trace) return { trace };
    const [ends, old] = [pointsOf(to, trace), counterpart(trace, tracesOf(to), tracesOf(from))];
    if (isDots(trace)) {
      const starts = listOf(trace.customdata).map((trial, index): Point => {
        if (known.has(trial) || Number(trial) < newest) return known.get(trial) ?? ends[index];
        // It rises from the row in which it was picked.
        const start: Point = [ends[index][0], picked?.[1] ?? ends[index][1]];
        arrivals.push([start, ends[index]]);
        return start;
      });
      return { trace, starts, ends };
    }
    if (!old || old.type !== trace.type) return { trace, isNew: true };
    if (String(trace.type) !== 'bar')
      return { trace, starts: origins(old, pointsOf(from, old), trace, ends), ends };
    const [heights, places] = [pointsOf(from, old), listOf(old.x)];
    const floor = rulerOf(from.layout, old.yaxis).share(0);
    return {
      trace,
      starts: listOf(trace.x).map((x): Point => [0, heights[places.indexOf(x)]?.[1] ?? floor]),
      ends,
    };
  });

  return (share) => {
    const layout = { ...to.layout };
    const earlier = new Map(axesIn(from.layout));
    for (const [name, axis] of axesIn(to.layout)) {
      const old = earlier.get(name);
      if (!old || old.type !== axis.type) continue;
      const range = rangeBetween(old.range as number[], axis.range as number[], share);
      const domain = axis.domain?.map((end, at) => mix(Number(old.domain?.[at]), end, share));
      Object.assign(layout, { [name]: { ...axis, range, domain } });
    }
    const placed = (trace: Trace, starts: Point[], ends: Point[]): Trace => {
      const [x, y] = rulersOf(layout, trace.xaxis, trace.yaxis).map((ruler, side) =>
        ends.map((end, index) => ruler.value(mix(starts[index][side], end[side], share))),
      );
      // A dot may cross other rows on its way.
      return String(trace.type) === 'bar' ? { ...trace, y } : { ...trace, x, y, cliponaxis: false };
    };
    const data = moves.map(({ trace, starts, ends, isNew }) => {
      const moved = starts ? placed(trace, starts, ends) : trace;
      return isNew && trace.type === 'scatter' ? { ...moved, opacity: share * (trace.opacity ?? 1) } : moved;
    });
    const ringed = arrivals.length <= MOST_RINGS ? arrivals : [];
    const marker = { symbol: ringed.map(() => 'circle-open' as const), size: 26 - 14 * share, color: ink };
    const rings = placed(
      { type: 'scatter', mode: 'markers', marker, opacity: 1 - share ** 4 },
      ringed.map(([start]) => start),
      ringed.map(([, end]) => end),
    );

    const shapes = to.layout.shapes?.map((shape, _, all): Partial<Shape> => {
      const old = counterpart(shape, all, from.layout.shapes);
      if (!old) return { ...shape, opacity: share * (shape.opacity ?? 1) };
      const corners = (['x0', 'x1', 'y0', 'y1'] as const).map((key, at) => {
        const [was, will, now] = [from.layout, to.layout, layout].map(
          (frame) => rulersOf(frame, shape.xref, shape.yref)[at >> 1],
        );
        return [key, now.value(mix(was.share(old[key]), will.share(shape[key]), share))];
      });
      return { ...shape, ...Object.fromEntries(corners) };
    });
    const annotations = to.layout.annotations?.flatMap((note, _, all): Partial<Annotation>[] => {
      const old = counterpart(note, all, from.layout.annotations);
      const [x, y] = (['x', 'y'] as const).map((key) => mix(Number(old?.[key]), Number(note[key]), share));
      // Words that turn about, or are new, wait until the curves have nearly settled.
      return old?.xanchor === note.xanchor ? [{ ...note, x, y }] : share > 0.8 ? [note] : [];
    });
    return { ...to, data: [...data, rings], layout: { ...layout, shapes, annotations } };
  };
}
