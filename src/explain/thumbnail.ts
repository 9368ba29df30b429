// A study as a small picture without words, to choose it by. Every place is a share of the picture, from its lower left.

import { type Axis, axisOf, coordinate } from '../analysis/axis.ts';
import { plainRole, type Role } from '../analysis/roles.ts';
import { extent, shareOf } from '../analysis/statistics.ts';
import { own } from '../core/records.ts';
import type { Parameter, Params, Value } from '../core/space/parameter.ts';
import { bestSoFar, leadingTrial, signOf, type Trial } from '../core/study/trial.ts';
import type { Experiment } from '../experiment/experiment.ts';
import { knownOptimum } from '../objectives/gallery/gallery.ts';
import { decisionScene } from './decision-scene.ts';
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
  dots: { role: Role; at: Spot }[];
}

/** The trials on the landscape of two parameters; TPE's densities along the first; or the results in order. */
export type ThumbnailKind = 'map' | 'densities' | 'progress';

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
  const spotOf = ({ params }: Trial) => [across, up].map((axis) => placeOn(axis, own(params, axis.name)));
  const boxes = steps.map(({ space }) => {
    const [[left, right], [bottom, top]] = [across, up].map((axis) => endsOn(axis, own(space, axis.name)));
    return [
      [left, bottom],
      [right, top],
    ];
  });
  const isWalk = steps.some(
    ({ sampler, space }) =>
      sampler.kind === 'hill-climb' || !names.every((name) => Object.hasOwn(space, name)),
  );
  const path = bestSoFar(trials, directions).flatMap((best) => (best && isWalk ? [spotOf(best)] : []));
  return {
    landscape: field?.goodness.map((cells, row) =>
      cells.map((goodness, column) => ((field.violation?.[row][column] ?? 0) > 0 ? null : goodness)),
    ),
    boxes: boxes.filter((box): box is [Spot, Spot] => box.every(isSpot)),
    line: path.filter(isSpot),
    dots: dotsOf(experiment, spotOf),
  };
}

/** Of the trials that have run. Where a study has no picture of that kind, it gets the next that it has. */
export function thumbnailOf(
  experiment: Experiment,
  kind: ThumbnailKind = 'map',
  names: readonly string[] = [],
): Thumbnail {
  return (
    (kind === 'densities' ? densities(experiment, names[0]) : undefined) ??
    (kind === 'progress' ? undefined : map(experiment, names)) ??
    progress(experiment)
  );
}
