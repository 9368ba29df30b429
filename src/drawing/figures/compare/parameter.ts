import { type Axis, axisAround, coordinate, evenly } from '../../../analysis/axis.ts';
import { bestIn, type Comparison, type SharedParameter } from '../../../analysis/compare/comparison.ts';
import type { Searched } from '../../../analysis/compare/summary.ts';
import { extent, shareOf, tally, valueAt } from '../../../analysis/statistics.ts';
import { formatValue, listed } from '../../../core/format.ts';
import { clamp, deviation } from '../../../core/maths.ts';
import { numericLattice } from '../../../core/space/lattice.ts';
import type { Parameter, Value } from '../../../core/space/parameter.ts';
import { plainValue } from '../../../core/space/value.ts';
import type { Figure, Trace } from '../../plot/figure.ts';
import { rowShapes, type Span, spansOf } from '../../plot/guides.ts';
import { areaTrace, lineTrace } from '../../plot/marks.ts';
import { faded, type Palette } from '../../plot/palette.ts';
import { parameterScale } from '../../plot/scale.ts';
import { keyOf, marksOf, rowsOf } from './members.ts';

export const HOW_TO_READ =
  'The line is the range, dotted where it reached in an earlier step, and the ticks under it are trials. The hill or the bars show where the good trials lie: the best tenth, or the Pareto front. The mark is the best trial.';

/** Of a row's height. */
const [PEAK, TICK] = [0.66, 0.14];
const MOST_BARS = 12;
const POINTS = 60;

/** A place on the axis, and a height from 0 to 1. */
type Corner = [x: number, height: number];

/** By a share of the axis. */
const moved = (axis: Axis, place: number, by: number): number => valueAt(axis, shareOf(axis, place) + by);

/** A Gaussian kernel density, with Silverman's bandwidth, on the scale of the axis. */
function hill(axis: Axis, places: number[], [low, high]: Span): Corner[][] {
  const shares = places.map((place) => shareOf(axis, place));
  const span = shareOf(axis, high) - shareOf(axis, low);
  const width = Math.max(0.04 * span, 0.9 * deviation(shares) * shares.length ** -0.2);
  const xs = evenly({ low, high, log: axis.log }, POINTS);
  const heights = xs.map((x) =>
    shares.reduce((sum, share) => sum + Math.exp(-0.5 * ((shareOf(axis, x) - share) / width) ** 2), 0),
  );
  const top = Math.max(...heights);
  return [[[low, 0], ...xs.map((x, at): Corner => [x, heights[at] / top]), [high, 0]]];
}

function bars(axis: Axis, counts: [place: number, count: number][], most: number): Corner[][] {
  const half = axis.choices ? Math.min(0.06, 0.3 / axis.choices.length) : 0.012;
  return counts.map(([place, count]) => {
    const [left, right] = [-half, half].map((offset) => moved(axis, place, offset));
    return [
      [left, 0],
      [left, count / most],
      [right, count / most],
      [right, 0],
    ];
  });
}

const hasFewValues = (range: Parameter): boolean =>
  range.type === 'categorical' ||
  range.low === range.high ||
  (numericLattice(range)?.size ?? Infinity) <= MOST_BARS;

const placesOf = (axis: Axis, values: Value[]): number[] =>
  values.flatMap((value) => coordinate(axis, value) ?? []);

/** Where the good trials lie. Choices, a few whole numbers, and values beside the line of numbers get bars. */
function outlinesOf(axis: Axis, { ranges, good }: Searched): Corner[][] {
  const places = placesOf(axis, good);
  const isBar = (place: number): boolean =>
    ranges.every(hasFewValues) || axis.rows.some(({ at }) => at === place);
  const counts = [...tally(places.filter(isBar))];
  const smooth = places.filter((place) => !isBar(place));
  const reach = extent([...smooth, ...ranges.flatMap((range) => spansOf(axis, range).flat())]);
  const [low, high] = reach.map((end) => clamp(end, axis.line.low, axis.line.high));
  return [
    ...(smooth.length > 0 ? hill(axis, smooth, [low, high]) : []),
    ...bars(axis, counts, Math.max(smooth.length, ...counts.map(([, count]) => count))),
  ];
}

/** Straight strokes as one trace. */
function strokes(name: string, ends: [x: Span, y: Span][], line: Trace['line']): Trace {
  const [x, y] = [0, 1].map((side) => ends.flatMap((stroke) => [...stroke[side], null]));
  return lineTrace(name, x, y, line);
}

/** A row for each study along one axis, which is logarithmic if any study searched so. */
export function parameterFigure(
  { members }: Comparison,
  { name, searched, change }: SharedParameter,
  palette: Palette,
  objective = 0,
): Figure {
  const present = searched.filter((one) => one !== undefined);
  const bests = members.map((member) => bestIn(member, objective)?.params.find(([key]) => key === name)?.[1]);
  const declared = present.flatMap(({ ranges }) => ranges);
  const axis = axisAround(
    name,
    declared,
    present.flatMap(({ tried, good }) => [...tried, ...good]),
    declared.some((range) => range.type !== 'categorical' && range.log),
  );
  const scale = parameterScale(axis);
  // A choice's stretch is drawn a little short, so that neighbours stay apart, and a single value gets a stub.
  const spans = (range: Parameter): Span[] =>
    spansOf(axis, range).map(([from, to]) =>
      from === to || axis.choices ? [moved(axis, from, 0.008), moved(axis, to, -0.008)] : [from, to],
    );
  const data = members.flatMap((member, row): Trace[] => {
    const own = searched[row];
    if (!own) return [];
    const { colour: color } = keyOf(member, palette);
    const level = (ranges: Parameter[]): [Span, Span][] =>
      ranges.flatMap(spans).map((span) => [span, [-row, -row]]);
    const ticks = [...new Set(placesOf(axis, own.tried))].map((at): [Span, Span] => [
      [at, at],
      [-row, -row - TICK],
    ]);
    const best = bests[row];
    const at =
      best === undefined ? undefined : (coordinate(axis, best) ?? coordinate(axis, plainValue(best)));
    return [
      ...outlinesOf(axis, own).map((corners) =>
        areaTrace(
          `good trials of ${member.name}`,
          corners.map(([x]) => x),
          corners.map(([, height]) => PEAK * height - row),
          faded(color, 0.35),
        ),
      ),
      strokes(`trials of ${member.name}`, ticks, { color: faded(color, 0.6), width: 1 }),
      strokes(`earlier ranges of ${member.name}`, level(own.ranges.slice(0, -1)), {
        color,
        width: 2,
        dash: 'dot',
      }),
      strokes(`range of ${member.name}`, level(own.ranges.slice(-1)), { color, width: 3 }),
      marksOf(member, best === undefined ? [] : [[at, -row, `best at ${formatValue(best)}`]], palette),
    ];
  });
  const found = members.flatMap((member, row) => {
    const best = bests[row];
    return best === undefined ? [] : `${formatValue(best)} in ${member.name}`;
  });
  return {
    data,
    layout: {
      xaxis: { ...scale.layout, title: undefined },
      yaxis: rowsOf(members, 0.3, 0.8),
      shapes: rowShapes(scale, 'x', palette),
      margin: { l: 60, r: 14, t: 4, b: 26 },
    },
    summary: `Where each study searched ${name}.${found.length > 0 ? ` The best trial has ${listed(found)}.` : ''}`,
    caption: change && `Changed: ${change}.`,
  };
}
