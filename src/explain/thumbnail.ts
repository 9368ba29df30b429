// A study as a small picture without words, to choose it by. Every place is a share of the picture, from its lower left.

import { type Axis, axisOf, coordinate } from '../analysis/axis.ts';
import { paretoFront } from '../analysis/pareto-front.ts';
import { plainRole, type Role } from '../analysis/roles.ts';
import { extent, shareOf } from '../analysis/statistics.ts';
import { own } from '../core/records.ts';
import type { Parameter, Params, Value } from '../core/space/parameter.ts';
import { bestSoFar, leadingTrial, signOf, type Trial } from '../core/study/trial.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { knownOptimum } from '../objectives/gallery/gallery.ts';
import { decisionScene, explainSelected } from './decision-scene.ts';
import { objectiveField } from './field.ts';
import { mapNames } from './map-scene.ts';
import { ofForm } from './scene.ts';

export type Spot = [x: number, y: number];

export interface Thumbnail {
  /** The goodness of each cell from 0 to 1, in rows from the bottom; null where a trial would not count. */
  landscape?: (number | null)[][];
  /** The ranges of a step, by two corners; earlier steps first. */
  boxes?: [Spot, Spot][];
  areas?: { role: 'below' | 'above'; outline: Spot[] }[];
  line?: Spot[];
  /** Further lines. Those with a role are thin, and have its colour. */
  paths?: { role?: Role; spots: Spot[] }[];
  dots: { role: Role; at: Spot }[];
}

/** The trials on the landscape of two parameters; TPE's densities along the first; the results in order; or the learning curves. */
export type ThumbnailKind = 'map' | 'densities' | 'progress' | 'curves';

const isSpot = (spot: (number | undefined)[]): spot is Spot => spot.every(Number.isFinite);

function placeOn(axis: Axis, value: Value | undefined): number | undefined {
  const at = coordinate(axis, value);
  return at === undefined ? undefined : shareOf(axis, at);
}

function endsOn(axis: Axis, parameter: Parameter | undefined): (number | undefined)[] {
  if (parameter?.type === 'categorical') return [0.04, 0.96];
  return [placeOn(axis, parameter?.low), placeOn(axis, parameter?.high)];
}

function dotsOf(
  { trials, directions }: Experiment,
  spotOf: (trial: Trial) => (number | undefined)[],
  roleOf = plainRole,
): Thumbnail['dots'] {
  const best = leadingTrial(trials, directions);
  // The best comes last, so that it is drawn on top.
  return [...trials.filter((trial) => trial !== best), ...(best ? [best] : [])].flatMap((trial) => {
    const at = spotOf(trial);
    return isSpot(at) ? [{ at, role: trial === best ? 'below' : roleOf(trial) }] : [];
  });
}

/** Places values between two heights. The worst tenth may lie above, so that one wild result cannot flatten the rest. */
function heights({ trials, directions }: Experiment, from: number, to: number) {
  const sign = signOf(directions[0]);
  const losses = trials.flatMap(({ values }) => (values ? [sign * values[0]] : [])).filter(Number.isFinite);
  const kept = losses.sort((a, b) => a - b).slice(0, Math.ceil(0.9 * losses.length));
  const [low, high] = extent(kept.map((loss) => sign * loss));
  return (trial: Trial | undefined): number | undefined => {
    const share = trial?.values && (high > low ? shareOf({ low, high }, trial.values[0]) : 0.5);
    return share === undefined ? undefined : from + share * (to - from);
  };
}

function progress(experiment: Experiment): Thumbnail {
  const { trials, directions, steps } = experiment;
  const heightOf = heights(experiment, 0.14, 0.86);
  const across = (number: number): number => 0.05 + (0.9 * (number + 0.5)) / trials.length;
  const stairs = bestSoFar(trials, directions).flatMap((best, number) =>
    [number, Math.min(number + 1, trials.length - 0.5)].map((at) => [across(at), heightOf(best)]),
  );
  const boxes = steps.flatMap((_, step): [Spot, Spot][] => {
    const [first, last] = extent(trials.filter((trial) => trial.step === step).map(({ number }) => number));
    if (steps.length === 1 || first > last) return [];
    return [
      [
        [across(first - 0.5), -1],
        [across(last + 0.5), 2],
      ],
    ];
  });
  return {
    boxes,
    line: stairs.filter(isSpot),
    dots: dotsOf(experiment, (trial) => [across(trial.number), heightOf(trial)]),
  };
}

function learningCurves({ trials }: Experiment): Thumbnail {
  const reports = trials.flatMap(({ intermediate = [] }) => intermediate);
  const [[first, last], [low, high]] = [0, 1].map((side) => extent(reports.map((report) => report[side])));
  const paths = trials.map((trial) => ({
    role: trial.state === 'pruned' ? ('above' as const) : ('below' as const),
    spots: (trial.intermediate ?? [])
      .map(([step, value]) => [
        0.05 + 0.9 * shareOf({ low: first, high: last }, step),
        0.1 + 1.1 * shareOf({ low, high }, value),
      ])
      .filter(isSpot),
  }));
  const stopped = paths.filter(({ role }) => role === 'above');
  return { paths, dots: stopped.flatMap(({ role, spots }) => spots.slice(-1).map((at) => ({ role, at }))) };
}

/** Each climb of the last step, from its start or restart; or, step by step, the best so far. */
function walksOf(experiment: Experiment, names: string[]): Params[][] {
  const { trials, steps, directions } = experiment;
  if (steps.at(-1)?.sampler.kind === 'hill-climb') {
    const { decision } = explainSelected(experiment, { cursor: trials.length });
    const walks: Params[][] = [[]];
    for (const { arrival, params } of decision.form === 'climb' ? decision.path : []) {
      if (arrival === 'restart') walks.push([]);
      walks[walks.length - 1].push(params);
    }
    return walks;
  }
  const isStepwise = steps.some(({ space }) => names.some((name) => !Object.hasOwn(space, name)));
  return isStepwise ? [bestSoFar(trials, directions).flatMap((best) => (best ? [best.params] : []))] : [];
}

function densities(experiment: Experiment, parameter?: string): Thumbnail | undefined {
  const request = { cursor: experiment.trials.length, parameter, withoutGhost: true };
  const scene = ofForm('parzen', decisionScene(experiment, { ...request, curveKind: 'marginal' }));
  if (!scene?.curves) return undefined;
  const { curves, roles, space, before } = scene;
  const { name } = scene.axis;
  const axis = axisOf(experiment, name, { snug: true });
  const [, top] = extent([...curves.below, ...curves.above]);
  const heightOf = heights(experiment, 0.66, 0.9);
  const areas = (['above', 'below'] as const).map((role) => ({
    role,
    outline: curves.values
      .map((value, index) => [placeOn(axis, value), (0.58 * curves[role][index]) / top])
      .filter(isSpot),
  }));
  const walls = [before, space].map((ranges) => {
    const [low, high] = endsOn(axis, own(ranges, name));
    return [
      [low, -1],
      [high, 2],
    ];
  });
  return {
    areas,
    boxes: walls.filter((box): box is [Spot, Spot] => box.every(isSpot)),
    dots: dotsOf(
      experiment,
      (trial) => [placeOn(axis, own(trial.params, name)), heightOf(trial)],
      ({ number }) => roles[number],
    ),
  };
}

function map(experiment: Experiment, [x, y]: readonly string[]): Thumbnail | undefined {
  const names = mapNames(experiment, { x, y });
  if (!names) return undefined;
  const { trials, directions, steps, defaults } = experiment;
  const through: Params = {
    ...defaults,
    ...(knownOptimum(experiment) ?? leadingTrial(trials, directions))?.params,
  };
  // The axes make room for a default, and so for an optimum that lies beyond the ranges.
  const [across, up] = names.map((name) =>
    axisOf({ ...experiment, defaults: through }, name, { snug: true }),
  );
  const field = objectiveField(experiment, [across, up], through);
  const spotOf = ({ params }: Pick<Trial, 'params'>) =>
    [across, up].map((axis) => placeOn(axis, own(params, axis.name)));
  const boxes = steps.map(({ space }) => {
    const [[left, right], [bottom, top]] = [across, up].map((axis) => endsOn(axis, own(space, axis.name)));
    return [
      [left, bottom],
      [right, top],
    ];
  });
  const front = new Set(directions.length > 1 ? paretoFront(experiment) : []);
  return {
    landscape: field?.goodness.map((cells, row) =>
      cells.map((goodness, column) => ((field.violation?.[row][column] ?? 0) > 0 ? null : goodness)),
    ),
    boxes: boxes.filter((box): box is [Spot, Spot] => box.every(isSpot)),
    paths: walksOf(experiment, names).map((walk) => ({
      spots: walk.map((params) => spotOf({ params })).filter(isSpot),
    })),
    dots: dotsOf(experiment, spotOf, (trial) => (front.has(trial.number) ? 'below' : plainRole(trial))),
  };
}

/** Of the trials that have run. Where a study has no picture of that kind, it gets the next that it has. */
export function thumbnailOf(
  experiment: Experiment,
  kind: ThumbnailKind = 'map',
  names: readonly string[] = [],
): Thumbnail {
  if (kind === 'curves') return learningCurves(experiment);
  return (
    (kind === 'densities' ? densities(experiment, names[0]) : undefined) ??
    (kind === 'progress' ? undefined : map(experiment, names)) ??
    progress(experiment)
  );
}
