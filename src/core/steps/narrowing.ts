// One trial may have less room than its step: the user has fixed some of its values, or a bound follows other
// parameters, as in `m = suggest_int("m", 1, n)`. The sampler still models the whole step, and picks only where
// the trial may go.

import { mapValues, own } from '../records.ts';
import { isParzen, traitsOf } from '../samplers/options.ts';
import { nearestIn } from '../space/lattice.ts';
import {
  contains,
  extremesOf,
  isSinglePoint,
  type Parameter,
  type Params,
  type Space,
  sameRange,
} from '../space/parameter.ts';
import { scaleOf } from '../space/scale.ts';
import { hasResult, type Trial } from '../study/trial.ts';
import { standingOf } from './history.ts';
import type { Stage } from './stage.ts';

/** The range that the objective gave a parameter in a trial with these values. */
export interface AskedRange {
  params: Params;
  range: Parameter;
}

/** The search for the nearest trial looks no further back, so that it takes no longer as the study grows. */
const MOST_COMPARED = 200;

/** TPE makes up this many results with trials at other values than the fixed ones. */
const LEAST_RESULTS = 20;

const keyOf = (names: readonly string[], params: Params): string =>
  JSON.stringify(names.map((name) => [own(params, name)]));

/** By the values of the parameters `after`. Where the same values give a new range, the code has changed. */
export function sinceLastEdit(
  asked: Iterable<AskedRange>,
  after: readonly string[],
): Map<string, AskedRange> {
  const known = new Map<string, AskedRange>();
  for (const one of asked) {
    const key = keyOf(after, one.params);
    if (!sameRange(known.get(key)?.range ?? one.range, one.range)) known.clear();
    known.set(key, one);
  }
  return known;
}

/** Places values so that a range is 1 wide. Choices have no place, and lie 1 apart. */
function placer(space: Space, names: readonly string[]): (params: Params) => unknown[] {
  const scales = names.map((name) => {
    const parameter = own(space, name);
    return parameter?.type === 'categorical' ? undefined : parameter && scaleOf(parameter);
  });
  return (params) =>
    names.map((name, index) => {
      const [value, scale] = [own(params, name), scales[index]];
      if (!scale || typeof value !== 'number') return String(value);
      return scale.toPosition(value) / (scale.b - scale.a || 1);
    });
}

function distanceBetween(a: readonly unknown[], b: readonly unknown[]): number {
  let distance = 0;
  for (let axis = 0; axis < a.length; axis++) {
    const [here, there] = [a[axis], b[axis]];
    distance +=
      typeof here === 'number' && typeof there === 'number' ? Math.abs(here - there) : Number(here !== there);
  }
  return distance;
}

/** The range that the same earlier values have led to before, or else that of the nearest trial. */
function rangeFinder(
  space: Space,
  name: string,
  after: readonly string[],
  trials: readonly Trial[],
): (chosen: Params) => Parameter | undefined {
  const asked = trials.flatMap(({ params, ranges = {} }) => {
    const range = own(ranges, name);
    return range ? [{ params, range }] : [];
  });
  const known = sinceLastEdit(asked, after);
  const placeOf = placer(space, after);
  const recent = [...known.values()]
    .slice(-MOST_COMPARED)
    .map(({ params, range }) => ({ place: placeOf(params), range }));
  return (chosen) => {
    let range = known.get(keyOf(after, chosen))?.range;
    if (range) return range;
    const here = placeOf(chosen);
    let least = Infinity;
    for (const other of recent) {
      const distance = distanceBetween(here, other.place);
      if (distance <= least) [least, range] = [distance, other.range];
    }
    return range;
  };
}

/**
 * TPE's good trials have to be good at the fixed values, and those that did well far from them are no guide. It
 * borrows the nearest quarter of the trials that lie `outside`, and ever fewer as results of its own come in.
 */
function tooFar(
  stage: Stage,
  seen: readonly Trial[],
  outside: Trial[],
  ranges: Space,
  least: number,
): Set<number> {
  const placeOf = placer(stage.space, Object.keys(ranges));
  const distanceOf = ({ params }: Trial): number => {
    const moved = mapValues(ranges, (range, name) => nearestIn(range, own(params, name) ?? null));
    return distanceBetween(placeOf({ ...moved, ...params }), placeOf(moved));
  };
  const isGuide = (trial: Trial): boolean => hasResult(trial) && standingOf(stage, trial).status === 'usable';
  const others = outside
    .filter(isGuide)
    .map((trial) => ({ number: trial.number, distance: distanceOf(trial) }));
  const inside = seen.filter(isGuide).length - others.length;
  const borrowed = Math.max(least - inside, Math.floor(others.length / 4 / (1 + inside)));
  others.sort((a, b) => a.distance - b.distance || b.number - a.number);
  const far = new Set(outside.map(({ number }) => number));
  for (const { number } of others.slice(0, borrowed)) far.delete(number);
  return far;
}

/** A range of one value for each. */
export function pinned(fixed: Params): Space {
  return mapValues(fixed, (value): Parameter => ({ type: 'categorical', choices: [value] }));
}

/** The step as it is for the trial after `seen`, whose `ranges` are known beforehand. */
export function narrowedStage(stage: Stage, seen: readonly Trial[], ranges: Space = {}): Stage {
  const given = Object.entries(ranges);
  const finders = new Map<string, (chosen: Params) => Parameter | undefined>();
  for (const [name, { after }] of Object.entries(stage.space))
    if (after) finders.set(name, rangeFinder(stage.space, name, after, seen));
  for (const [name, range] of given) finders.set(name, () => range);
  if (finders.size === 0) return stage;

  const { sampler } = stage.step;
  const outside = seen.filter(({ params }) =>
    given.some(([name, range]) => Object.hasOwn(params, name) && !contains(range, params[name])),
  );
  // A climb that is confined begins anew, from the best trial before that.
  const confinedFrom = traitsOf(sampler).startsFromBest ? (outside.at(-1)?.number ?? -1) + 1 : 0;
  const borrows = isParzen(sampler) && outside.length > 0;
  const fixed = given.flatMap(([name, range]) =>
    isSinglePoint(range) ? [[name, extremesOf(range)[0]]] : [],
  );
  return {
    ...stage,
    fixed: fixed.length > 0 ? Object.fromEntries(fixed) : undefined,
    firstTrial: Math.max(stage.firstTrial, confinedFrom),
    far: borrows
      ? tooFar(stage, seen, outside, ranges, Math.max(LEAST_RESULTS, sampler.startupTrials))
      : undefined,
    narrow: (name, chosen) => finders.get(name)?.(Object.fromEntries(chosen)),
  };
}
