import { InputError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import { seededRandom } from '../core/random.ts';
import { own } from '../core/records.ts';
import { isActive, type Parameter, type Params, parentsFirst, type Value } from '../core/space/parameter.ts';
import { drawUniform } from '../core/space/scale.ts';
import { latestDeclarations } from '../core/steps/holding.ts';
import { nextOpenStep } from '../core/steps/schedule.ts';
import { originOf, parameterNames, withoutTrials } from '../core/study/study.ts';
import { isWaiting, type Trial } from '../core/study/trial.ts';
import { stepAt, stepWithRoom, withRoomFor } from './edits.ts';
import type { Experiment } from './experiment.ts';

export type Declared = [name: string, range: Parameter | undefined][];

/** Every parameter with its range at the next trial, or else a later one; parents first. */
export function declaredIn(experiment: Experiment): Declared {
  const { steps, trials } = experiment;
  const ranges = new Map([
    ...latestDeclarations(steps, steps.length),
    ...latestDeclarations(steps, stepAt(experiment, trials.length)),
  ]);
  const conditions = new Map(parameterNames(experiment).map((name) => [name, ranges.get(name)?.when]));
  const order = [...conditions.values()].some(Boolean) ? parentsFirst(conditions) : [...conditions.keys()];
  return order.map((name) => [name, ranges.get(name)]);
}

/** A value from `pick` for each parameter that is active, given those picked before it. */
export function pickParams(
  declared: Declared,
  pick: (name: string, range?: Parameter) => Value | undefined,
): Params {
  const entries: [string, Value][] = [];
  for (const [name, range] of declared) {
    const value = isActive(range?.when, entries) ? pick(name, range) : undefined;
    if (value !== undefined) entries.push([name, value]);
  }
  return Object.fromEntries(entries);
}

/**
 * A point that was chosen before parameters were added or removed. No value changes, whatever the ranges are now.
 * A parameter that the next step tunes and the point lacks gets its default, or else a random value.
 */
export function fitted(experiment: Experiment, point: Params): Params {
  const { steps, trials, defaults, seed } = experiment;
  const { space } = steps[stepAt(experiment, trials.length)];
  const random = seededRandom(`${seed}/${JSON.stringify(point)}`);
  const given = { ...defaults, ...point };
  const declared = declaredIn(experiment);
  const filled = pickParams(declared, (name, range) =>
    range && Object.hasOwn(space, name) && !Object.hasOwn(given, name)
      ? drawUniform(range, random)
      : own(given, name),
  );
  const known = new Set(declared.map(([name]) => name));
  const kept = Object.fromEntries(Object.entries(point).filter(([name]) => known.has(name)));
  return { ...kept, ...filled };
}

/** With `trial` in the place of its number, or after the last. */
export function withTrial(experiment: Experiment, trial: Trial): Experiment {
  return { ...experiment, trials: experiment.trials.toSpliced(trial.number, 1, trial) };
}

/** Adds a trial that waits for its result, to the first step with room for it. A budget cannot refuse it. */
export function withRunningTrial(experiment: Experiment, trial: Pick<Trial, 'params' | 'own'>): Experiment {
  if (experiment.trials.length >= LIMITS.trials)
    throw new InputError('the limit for a study is 100,000 trials');
  const open = stepWithRoom({ ...experiment, budget: undefined });
  const roomy =
    open === undefined ? withRoomFor(experiment, 1) : withTurns(experiment, open, trial.own ? 1 : 0);
  const step = open ?? roomy.steps.length - 1;
  return withTrial(roomy, { number: roomy.trials.length, step, state: 'running', ...trial });
}

function withTurns(experiment: Experiment, index: number, more: number): Experiment {
  const { steps } = experiment;
  const { trials } = steps[index];
  if (trials === undefined) return experiment;
  return { ...experiment, steps: steps.with(index, { ...steps[index], trials: trials + more }) };
}

/** Adds a trial that the user chose. It takes none of the sampler's turns. */
export function withOwnTrial(experiment: Experiment, params: Params): Experiment {
  return withRunningTrial(experiment, { params, own: true });
}

/** A fix's tests open its step. They ask about the results before them, so they mean nothing in an earlier step. */
function isFixTest({ steps, trials }: Experiment, { number, step }: Trial): boolean {
  const opensStep = (): boolean => trials.slice(0, number).every((other) => other.own || other.step < step);
  return steps[step].mends !== undefined && opensStep();
}

/**
 * `after`, which lacks the later trials of `before`, with the user's own among those waiting to run again. The
 * sampler can make up its trials, but nothing else would bring these back. They go first in the step that runs
 * next, which is step `home` of `before` and so has turns for that step's own trials already.
 */
export function withOwnTrialsOf(before: Experiment, after: Experiment, home: number): Experiment {
  const step = nextOpenStep(after);
  const isAway = (trial: Trial): boolean =>
    originOf(before.steps, trial.step) !== originOf(before.steps, Math.min(home, before.steps.length - 1));
  const kept = before.trials
    .slice(after.trials.length)
    .filter((trial) => (after.objective ? trial.own : isWaiting(trial)))
    .filter((trial) => !isAway(trial) || !isFixTest(before, trial));
  if (step === undefined || kept.length === 0) return after;
  const roomy = withTurns(after, step, kept.filter(isAway).length);
  const waiting = kept.map(
    ({ params }, offset): Trial => ({
      number: after.trials.length + offset,
      step,
      state: 'running',
      params: fitted(roomy, params),
      own: true,
    }),
  );
  return { ...roomy, trials: [...after.trials, ...waiting] };
}

/** A new study with the same steps, which begins with the user's own trials. */
export function restarted(experiment: Experiment): Experiment {
  return withOwnTrialsOf(experiment, withoutTrials(experiment), 0);
}
