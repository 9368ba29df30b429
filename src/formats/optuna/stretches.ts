import { LIMITS } from '../../core/limits.ts';
import type { SamplerOptions } from '../../core/samplers/options.ts';
import { type Condition, type Parameter, type Space, sameRange } from '../../core/space/parameter.ts';
import type { Step } from '../../core/study/study.ts';
import { conditionOf, lackingIn, presenceChanges } from './conditions.ts';
import { moveChanges } from './flexible-record.ts';
import { type Change, changesBetween, cutsFor, rangeChanges, runsOf } from './range-runs.ts';
import { type StoredTrial, TUNER_STEP } from './stored-study.ts';
import { listedNames } from './wording.ts';

/** Trials in a row that searched one space. */
export interface Stretch {
  trials: StoredTrial[];
  space: Space;
  /** The sampler that ran, where the trials record it. */
  sampler?: SamplerOptions;
  /** Whatever else is recorded of its step. */
  step?: Partial<Step>;
}

/** The smallest range that covers both; the later one decides type and scale. */
export function covering(earlier: Parameter, later: Parameter): Parameter {
  if (sameRange(earlier, later)) return earlier;
  if (earlier.type === 'categorical' && later.type === 'categorical') {
    return { ...later, choices: [...new Set([...earlier.choices, ...later.choices])], moving: true };
  }
  if (earlier.type === 'categorical' || later.type === 'categorical') return { ...later, moving: true };
  const [low, high] = [Math.min(earlier.low, later.low), Math.max(earlier.high, later.high)];
  const { step } = later;
  const oneGrid =
    step !== undefined && earlier.step === step && Number.isInteger((later.low - earlier.low) / step);
  return {
    type: earlier.type === later.type ? later.type : 'float',
    low,
    high,
    ...(later.log && low > 0 && { log: true }),
    ...(oneGrid && { step }),
    moving: true,
  };
}

export function rangesOf(trials: readonly StoredTrial[]): Map<string, Parameter> {
  const ranges = new Map<string, Parameter>();
  for (const trial of trials) {
    for (const [name, range] of trial.ranges) {
      const known = ranges.get(name);
      if (known !== range) ranges.set(name, known ? covering(known, range) : range);
    }
  }
  return ranges;
}

function tunerChanges(trials: readonly StoredTrial[]): Change[] {
  const named = trials.map(({ attributes }, trial) => ({ trial, key: attributes.get(TUNER_STEP) }));
  return changesBetween(runsOf(named.filter(({ key }) => key !== undefined)));
}

function spaceOf(
  trials: StoredTrial[],
  conditions: Map<string, Condition | undefined>,
  previous: Space,
): Space {
  const ranges = rangesOf(trials);
  // A branch that no trial of this stretch took is still part of the objective.
  for (const [name, range] of Object.entries(previous)) {
    const parents = Object.keys(conditions.get(name) ?? {});
    const untaken = parents.length > 0 && parents.every((parent) => ranges.has(parent));
    if (untaken && !ranges.has(name)) ranges.set(name, range);
  }
  return Object.fromEntries(
    [...ranges].map(([name, range]) => {
      const when = conditions.has(name) && (conditions.get(name) ?? conditionOf(trials, name));
      return [name, when ? { ...range, when } : range];
    }),
  );
}

function* spaceNotes(stretches: readonly Stretch[], uneven: readonly string[]): Generator<string> {
  const namesWhere = (
    holds: (parameter: Parameter, name: string, trials: StoredTrial[]) => unknown,
  ): Set<string> =>
    new Set(
      stretches.flatMap(({ space, trials }) =>
        uneven.filter((name) => Object.hasOwn(space, name) && holds(space[name], name, trials)),
      ),
    );
  const moving = namesWhere(({ moving }) => moving);
  if (moving.size > 0) {
    yield `The range of ${listedNames(moving)} differs from trial to trial, because it follows another parameter or workers used different ones. The range shown covers them all.`;
  }
  const conditional = namesWhere(({ when }) => when);
  if (conditional.size > 0) {
    yield `The conditions of ${listedNames(conditional)} were inferred from which trials have them; the file does not record any.`;
  }
  const unexplained = namesWhere(({ when }, name, trials) => !when && trials.some(lackingIn(trials, name)));
  if (unexplained.size > 0) {
    yield `Only some trials have ${listedNames(unexplained)}, and no choice tells which. The others are left without a value.`;
  }
}

const ranItsCourse = (state: StoredTrial['state']): boolean => state === 'complete' || state === 'pruned';

/** The parameters that a complete or pruned trial is without, or whose range ever differs. One pass rules out the rest. */
function unevenNames(trials: readonly StoredTrial[]): string[] {
  const seen = new Map<string, { range: Parameter; ended: number; differs: boolean }>();
  for (const { ranges, state } of trials) {
    for (const [name, range] of ranges) {
      const entry = seen.get(name) ?? { range, ended: 0, differs: false };
      if (ranItsCourse(state)) entry.ended++;
      entry.differs ||= range !== entry.range;
      seen.set(name, entry);
    }
  }
  const all = trials.filter(({ state }) => ranItsCourse(state)).length;
  return [...seen].filter(([, { ended, differs }]) => differs || ended < all).map(([name]) => name);
}

/** Divides a study wherever its search space was edited. */
export function stretchesOf(trials: readonly StoredTrial[], notes: Set<string>): Stretch[] {
  const names = unevenNames(trials);
  const conditions = new Map(names.map((name) => [name, conditionOf(trials, name)]));
  const changes = names.flatMap((name) => [
    rangeChanges(trials, name),
    conditions.get(name) ? [] : presenceChanges(trials, name),
  ]);
  const cuts = cutsFor([tunerChanges(trials), moveChanges(trials), ...changes].flat());
  if (cuts.length >= LIMITS.steps) {
    notes.add(
      'The ranges changed more often than the limit of 1,000 steps allows, so the earliest changes share a step.',
    );
  }
  const starts = [0, ...cuts.slice(1 - LIMITS.steps)];
  const stretches: Stretch[] = [];
  for (const [index, start] of starts.entries()) {
    const own = trials.slice(start, starts.at(index + 1));
    stretches.push({ trials: own, space: spaceOf(own, conditions, stretches.at(-1)?.space ?? {}) });
  }
  for (const note of spaceNotes(stretches, names)) notes.add(note);
  return stretches;
}
