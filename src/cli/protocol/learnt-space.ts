// A define-by-run objective declares nothing, so its space is learnt from what its trials have asked for.

import { mapValues, own } from '../../core/records.ts';
import { parameterSchema } from '../../core/schema/step.ts';
import { latticeOf, nearestIn } from '../../core/space/lattice.ts';
import {
  contains,
  isActive,
  type Parameter,
  type Params,
  type Space,
  sameRange,
} from '../../core/space/parameter.ts';
import { type AskedRange, sinceLastEdit } from '../../core/steps/narrowing.ts';
import { conditionOf } from '../../formats/optuna/conditions.ts';
import type { StoredTrial } from '../../formats/optuna/stored-study.ts';
import { covering, stretchesOf } from '../../formats/optuna/stretches.ts';

/** A parameter that this many complete trials have done without is gone from the code, and not on a rare branch. */
const GONE_AFTER = 10;

/** A range that stays the same over this many values of another parameter does not follow it. */
export const ENOUGH_VALUES = 3;

/** What may have settled since it was learnt is learnt again once the study has grown by this factor. */
export const RELEARN_GROWTH = 1.1;

/** Whether the trial asked for just what the space says. */
export function bearsOut(trial: StoredTrial, space: Space): boolean {
  const params = Object.fromEntries(trial.params);
  for (const [name, range] of trial.ranges) {
    const known = own(space, name);
    if (!known || !isActive(known.when, params)) return false;
    if (!sameRange(known, known.moving ? covering(known, range) : range)) return false;
  }
  return (
    trial.state !== 'complete' ||
    Object.entries(space).every(([name, { when }]) => trial.ranges.has(name) || !isActive(when, params))
  );
}

/** Each parameter that is still in use, with its latest range and condition. */
function latestRanges(trials: readonly StoredTrial[]): Map<string, Parameter> {
  const latest = new Map<string, Parameter>();
  const last = trials.findLast(({ state }) => state === 'complete');
  const seen = new Set<string>();
  let complete = 0;
  for (const stretch of stretchesOf(trials, new Set()).reverse()) {
    for (const [name, range] of Object.entries(stretch.space)) {
      if (seen.has(name)) continue;
      seen.add(name);
      // A branch that only the first trials took looks like removed code. Without its parameters, it would seem to
      // have no untried point, and never be taken again.
      const when = range.when || last?.ranges.has(name) ? undefined : conditionOf(trials, name, true);
      if (when) latest.set(name, { ...range, when });
      else if (complete < GONE_AFTER) latest.set(name, range);
    }
    complete += stretch.trials.filter(({ state }) => state === 'complete').length;
  }
  return latest;
}

/** Whether the first or the second range held while every earlier parameter varied, so that the change was an edit. */
function looksEdited(asked: readonly AskedRange[], earlier: readonly [string, Parameter][]): boolean {
  const runs: AskedRange[][] = [];
  for (const one of asked) {
    const run = runs.at(-1);
    if (run && sameRange(run[0].range, one.range)) run.push(one);
    else runs.push([one]);
  }
  const varies = (run: AskedRange[], [name, range]: [string, Parameter]): boolean =>
    range.when !== undefined ||
    new Set(run.map(({ params }) => own(params, name))).size >=
      Math.min(ENOUGH_VALUES, latticeOf(range)?.size ?? Infinity);
  return runs.slice(0, 2).some((run) => earlier.every((other) => varies(run, other)));
}

/** If the range follows the parameters that are asked for `earlier`: one that covers all that it has been. */
function dependentRange(
  trials: readonly StoredTrial[],
  [name, latest]: [string, Parameter],
  earlier: readonly [string, Parameter][],
): Parameter | undefined {
  const having = trials.flatMap(({ params, ranges }) => {
    const range = ranges.get(name);
    return range && range.type !== 'categorical' ? [{ params, range }] : [];
  });
  if (latest.type === 'categorical' || having.every(({ range }) => range === having[0].range))
    return undefined;
  const after = earlier.map(([other]) => other);
  const all = having.map(({ params, range }) => ({ params: Object.fromEntries(params), range }));
  const asked = [...sinceLastEdit(all, after).values()];
  const cover = asked.map(({ range }) => range).reduce(covering);
  if (!cover.moving || (!latest.moving && looksEdited(asked, earlier))) return undefined;
  return { ...cover, ...(latest.when && { when: latest.when }), after };
}

/** The space that the next trial is expected to ask for, less the ranges that are not `isUsable`. */
export function learntSpace(trials: readonly StoredTrial[], isUsable: (range: Parameter) => boolean): Space {
  const latest = new Map([...latestRanges(trials)].filter(([, range]) => isUsable(range)));
  const order = [...new Set(trials.toReversed().flatMap(({ params }) => [...params.keys()]))];
  const entries = [...latest].map(([name, { when, ...range }]): [string, Parameter] => [
    name,
    when && Object.keys(when).every((parent) => latest.has(parent)) ? { ...range, when } : range,
  ]);
  const isBefore = (a: string, b: string): boolean => order.indexOf(a) < order.indexOf(b);
  // A condition on a later parameter shows that the trials do not list theirs in the order of asking.
  const isInOrder = entries.every(([name, { when = {} }]) =>
    Object.keys(when).every((parent) => isBefore(parent, name)),
  );
  return Object.fromEntries(
    entries.map((entry) => {
      const earlier = entries.filter(([other]) => isInOrder && isBefore(other, entry[0]));
      const dependent = earlier.length > 0 && dependentRange(trials, entry, earlier);
      return dependent && isUsable(dependent) ? [entry[0], dependent] : entry;
    }),
  );
}

/** Optuna lets a value be fixed outside its range. The range then grows, or the sampler would learn from no trial. */
export function reaching(space: Space, fixed: Params): Space {
  return mapValues(space, (range, name) => {
    const value = own(fixed, name);
    if (range.type === 'categorical' || typeof value !== 'number' || contains(range, value)) return range;
    const [low, high] = [Math.min(range.low, value), Math.max(range.high, value)];
    return parameterSchema.safeParse({ ...range, low, high, moving: true }).data ?? range;
  });
}

/** The settled values that the space has a range for. One outside its range counts as the nearest inside. */
export function withinSpace(settled: Params, space: Space): Params {
  return Object.fromEntries(
    Object.entries(settled).flatMap(([name, value]) => {
      const range = own(space, name);
      if (!range || contains(range, value)) return range ? [[name, value]] : [];
      return range.type !== 'categorical' && typeof value === 'number'
        ? [[name, nearestIn(range, value)]]
        : [];
    }),
  );
}

/** Whether the joint model knows enough of `asked` to choose in it. */
export function overlaps(known: Parameter | undefined, asked: Parameter): boolean {
  if (!known || known.type === 'categorical' || asked.type === 'categorical')
    return known !== undefined && sameRange(known, asked);
  return asked.low <= known.high && known.low <= asked.high;
}
