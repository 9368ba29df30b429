import { coordinate } from '../../analysis/axis.ts';
import { formatParams } from '../../core/format.ts';
import { own } from '../../core/records.ts';
import type { ClimbPoint, PathPoint } from '../../core/samplers/hill-climb/climber.ts';
import { parameterNames, type Study } from '../../core/study/study.ts';
import { byResult, seenBy } from '../../drawing/figures/trials/trial-set.ts';
import type { Figure, Label, Trace } from '../../drawing/plot/figure.ts';
import { selectedMarker } from '../../drawing/plot/marks.ts';
import type { Palette } from '../../drawing/plot/palette.ts';
import {
  arrows,
  type FormFigures,
  pickLabel,
  rowLabels,
  summaryOf,
  TRIALS_ALONE,
  trialsRow,
} from '../figure-parts.ts';
import { type Climb, climbHeadline, climbsOf, hasResult } from './climbs.ts';
import { type ClimbFacts, type ClimbScene, knownValue } from './form.ts';

type Spot = (number | null)[];

/** More would hide the landscape. The leading climbs are drawn besides. */
const MOST_CLIMBS = 24;
const MOST_NAMED = 8;
const MOST_MOVES = 1000;

const isAt = (one: Spot, other?: Spot): boolean => one[0] === other?.[0] && one[1] === other[1];

/** Each value goes to a quarter of its own, off the lines that a path can take. */
function textSide([x, y]: Spot, [fromX, fromY]: Spot, isOneOfMany: boolean) {
  if (x === fromX) return isOneOfMany || Number(y) > Number(fromY) ? 'top right' : 'bottom left';
  if (isOneOfMany) return 'top center';
  if (y !== fromY) return Number(x) > Number(fromX) ? 'middle right' : 'middle left';
  return Number(x) > Number(fromX) ? 'bottom right' : 'top left';
}

/** The paths and the neighbours, on any plot that has a `place` for a point. Its axes are the parameters in `names`. */
function climbMarks(
  study: Study,
  facts: ClimbFacts,
  palette: Palette,
  names: string[],
  place: (point: ClimbPoint) => Spot,
): { paths: Trace[]; marks: Trace[]; labels: Label[] } {
  const colour = palette.samplers['hill-climb'];
  const { climbs: all, best } = climbsOf(study, facts);
  const climbs = all.filter(({ leads }, index) => leads || index >= all.length - MOST_CLIMBS);
  const trace = (name: string, spots: Spot[], look: Trace): Trace => {
    const [x, y] = [0, 1].map((side) => spots.map((spot) => spot[side]));
    return { type: 'scatter', mode: 'markers', name, x, y, hoverinfo: 'skip', ...look };
  };
  // A move in a parameter that is not drawn goes nowhere, and would have no direction.
  const moves = (some: Climb[]): Spot[] =>
    some
      .flatMap(({ points }) => [[null, null], ...points.map(place)])
      .filter((spot, index, spots) => !isAt(spot, spots[index - 1]))
      .slice(-MOST_MOVES);
  const valueAt = (point: ClimbPoint): string => knownValue(study, facts, point);
  const isOptimum = (point: PathPoint): boolean => point.localOptimum && hasResult(study, facts, point);

  const current = facts.overlay.path.slice(-1);
  const here = current.map(place);
  const isLeading = climbs.some(({ leads, points }) => leads && points.includes(current[0]));
  const near = facts.overlay.neighbours.filter(({ changed }) => names.includes(changed));
  // The star stands for the one that is being tried.
  const next = facts.point && place({ params: facts.point });
  const neighbours = near.filter((one) => one.trial !== undefined || !isAt(place(one), next));
  const ends = climbs.map(({ points }) => points[points.length - 1]).filter(isOptimum);
  const optima = [...new Map(ends.map((end) => [end.trial, end])).values()];
  const passed = climbs
    .flatMap(({ points }) => points.slice(0, -1).filter(isOptimum))
    .filter(({ trial }) => !optima.some((optimum) => optimum.trial === trial))
    .slice(-MOST_NAMED);
  const ringed = (symbol: 'square' | 'triangle-up', size: number, color: string): Trace => ({
    marker: { symbol, size, color, line: { width: 1, color: palette.surface } },
  });
  const labelsOn = <T>(on: string, items: T[], labelOf: (item: T) => Omit<Label, 'on'>): Label[] =>
    items
      .map((item) => ({
        on,
        merits: items.map((other) => (other === item ? 1 : -Infinity)),
        ...labelOf(item),
      }))
      .reverse()
      .filter(({ strong }, index) => strong || index < MOST_NAMED);
  const optimumLabels = labelsOn('local optima', optima, (optimum: PathPoint) => {
    const [strong, value] = [optimum.trial === best?.trial, valueAt(optimum)];
    const name = strong && climbs.length > 1 ? 'best' : 'local optimum';
    return { texts: [`${name}: ${value}`, value], colour: palette.ink, strong };
  });
  const climber = current.filter((point) => !point.localOptimum && hasResult(study, facts, point));
  return {
    paths: [
      trace('other moves', moves(climbs.filter(({ leads }) => !leads)), arrows(colour, 1.2)),
      trace('moves', moves(climbs.filter(({ leads }) => leads)), arrows(colour, 2.8)),
    ],
    marks: [
      trace(
        'starts',
        climbs.map(({ points }) => place(points[0])),
        ringed('square', 10, colour),
      ),
      trace('passed optima', passed.map(place), ringed('triangle-up', 13, palette.muted)),
      trace('local optima', optima.map(place), ringed('triangle-up', 16, palette.ink)),
      trace('neighbours', neighbours.map(place), {
        mode: 'text+markers',
        text: neighbours.map(valueAt),
        textposition: neighbours.map((one) =>
          textSide(place(one), here[0], near.filter(({ changed }) => changed === one.changed).length > 2),
        ),
        textfont: { color: palette.ink, size: 13, weight: isLeading ? 600 : 400, shadow: 'auto' },
        cliponaxis: false,
        marker: { symbol: 'circle-open', size: 11, color: palette.ink, line: { width: isLeading ? 1.5 : 1 } },
      }),
      trace('current', here, {
        marker: {
          symbol: 'circle-open',
          size: isLeading ? 22 : 15,
          color: colour,
          line: { width: isLeading ? 3 : 1.5 },
        },
      }),
    ],
    labels: [
      ...optimumLabels.filter(({ strong }) => strong),
      ...labelsOn('current', climber, (point) => ({
        texts: [`climber: ${valueAt(point)}`, 'climber'],
        colour,
        strong: isLeading,
      })),
      ...labelsOn('starts', climbs, ({ name }) => ({ texts: [name], colour: palette.ink })),
      ...labelsOn('passed optima', passed, (point) => ({
        texts: [`had stopped at ${valueAt(point)}`, valueAt(point)],
        colour: palette.muted,
      })),
      ...optimumLabels.filter(({ strong }) => !strong),
    ],
  };
}

/** With one parameter the formula's line is the landscape. With more, the map has the marks, and this only the paths. */
function along(study: Study, scene: ClimbScene, palette: Palette, mostDots?: number): Figure {
  const { axis, objective, overlay, number, point } = scene;
  const line = (objective?.y ?? []).filter((value) => value !== null).sort((a, b) => a - b);
  // A pole at the edge of the plot must not flatten the hills.
  const y = byResult(seenBy(study, scene), { room: 6, also: line.slice(3, -3) });
  const heightOf = ({ trial }: Partial<ClimbPoint> = {}): number | undefined =>
    trial === undefined ? undefined : y.of(study.trials[trial]);
  const place = (one: ClimbPoint): Spot => {
    const x = coordinate(axis, own(one.params, axis.name)) ?? null;
    const onLine = objective?.y[objective.x.findIndex((at) => at >= Number(x))] ?? undefined;
    // A point that is yet to be tried lies on the line, or else level with the climber.
    const guess = onLine === undefined ? heightOf(overlay.path.at(-1)) : y.place(onLine);
    return [x, heightOf(one) ?? guess ?? (y.low + y.high) / 2];
  };
  const { paths, marks, labels } = climbMarks(study, scene, palette, [axis.name], place);
  const { data, layout } = trialsRow(study, scene, palette, { y, mostDots });
  const isAlone = parameterNames(study).length === 1;
  const [x, height] = point && number === study.trials.length ? place({ params: point }) : [];
  const star: Trace = {
    type: 'scatter',
    mode: 'markers',
    name: 'winner',
    x: [x ?? null],
    y: [height ?? null],
    hoverinfo: 'skip',
  };
  return {
    data: [...data, ...paths, ...(isAlone ? [...marks, { ...star, marker: selectedMarker(palette) }] : [])],
    layout,
    summary: summaryOf(scene),
    labels: [...labels, pickLabel(study, scene, palette), ...rowLabels(study, scene, palette)],
  };
}

export const CLIMB_FIGURES: FormFigures<ClimbScene> = {
  ...TRIALS_ALONE,
  title: 'The climb along',
  headline: climbHeadline,
  along,
  onMap(study, scene, palette) {
    const { axes, position } = scene;
    const names = axes.map(({ name }) => name);
    const { paths, marks, labels } = climbMarks(study, scene, palette, names, ({ params }) =>
      axes.map((axis) => coordinate(axis, own(params, axis.name)) ?? null),
    );
    const summary = position && `The climber is at ${formatParams(position, 3)}.`;
    return { data: [...paths, ...marks], labels, summary };
  },
};
