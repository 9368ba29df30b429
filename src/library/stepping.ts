import { InputError } from '../core/errors.ts';
import { LIMITS } from '../core/limits.ts';
import { asSaved } from '../core/pruners/registry.ts';
import { sortedNames } from '../core/records.ts';
import { traitsOf } from '../core/samplers/options.ts';
import { planProblems } from '../core/steps/plan-problems.ts';
import {
  type Budget,
  firstTrialOf,
  originOf,
  parameterNames,
  plannedSpace,
  type Step,
  type Study,
  unrun,
} from '../core/study/study.ts';

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const record = Object.fromEntries(Object.entries(value));
  return sortedNames(record).flatMap((key) => [key, record[key]]);
}

function haveSameSettings(...steps: [Step, Step]): boolean {
  const [a, b] = steps.map((step) => {
    const { sampler, pruner, workers, history, widen = false } = step;
    return [plannedSpace(step), sampler, pruner, workers, history, widen];
  });
  // Every `ask` comes here, and sorting the keys takes longer than its suggestion.
  return (
    JSON.stringify(a) === JSON.stringify(b) ||
    JSON.stringify(a, withSortedKeys) === JSON.stringify(b, withSortedKeys)
  );
}

/** Whether `step` is the study's last step over again, as it was before any bound moved, so that it goes on rather than beginning anew. */
export function continues({ steps }: Study, step: Step): boolean {
  const last = steps.at(-1);
  return (
    last !== undefined &&
    last.ended !== 'imported' &&
    haveSameSettings(steps[originOf(steps, steps.length - 1)], {
      ...step,
      pruner: asSaved(step.pruner, last.pruner),
    })
  );
}

/** Whether the step starts from the best trial before it, which a running trial might yet become. */
export function buildsOnBest({ steps }: Study, { space, sampler }: Step): boolean {
  const holds = steps.some((step) => Object.keys(step.space).some((name) => !Object.hasOwn(space, name)));
  return (
    holds ||
    traitsOf(sampler).startsFromBest ||
    Object.values(space).some((parameter) => 'around' in parameter)
  );
}

export function requireNoneRunning({ steps, trials }: Study, reason: string): void {
  const running = trials.find(({ state, step }) => state === 'running' && steps[step].ended !== 'imported');
  if (running)
    throw new InputError(`trial ${running.number} is still running, and ${reason}; tell its result first`);
}

function checkedPlan(study: Study): Study {
  if (study.steps.length > LIMITS.steps) {
    throw new InputError('the limit is 1,000 steps, and each change of space or sampler begins one');
  }
  if (parameterNames(study).length > LIMITS.parameters) {
    throw new InputError(`the limit is ${LIMITS.parameters} parameters over all spaces`);
  }
  for (const { path, message } of planProblems(study))
    throw new InputError(`${path.slice(2).join('.')}: ${message}`);
  return study;
}

/** The study with `step` as its last. A step before it that got no trials is dropped. */
export function withStep(study: Study, step: Step): Study {
  const begun = study.steps.slice(0, (study.trials.at(-1)?.step ?? -1) + 1);
  const closed = begun.map((earlier): Step => ({ ...earlier, ended: earlier.ended ?? 'stopped' }));
  return checkedPlan({ ...study, steps: [...closed, step] });
}

/** The study with `step` as its last, open for this many more trials and seconds. */
export function withRoom(study: Study, step: Step, { trials, seconds }: Budget): Study {
  const goesOn = continues(study, step);
  const index = goesOn ? study.steps.length - 1 : study.steps.length;
  const done = study.trials.length - firstTrialOf(study.trials, index);
  if (study.trials.length + (trials ?? 0) > LIMITS.trials) {
    throw new InputError('the limit is 100,000 trials in one study; ask for fewer');
  }
  const going = goesOn ? study.steps[index] : step;
  const { elapsed = 0 } = going;
  const open = {
    ...unrun(going),
    elapsed,
    trials: trials === undefined ? trials : done + trials,
    seconds: seconds && elapsed + seconds,
  };
  if (goesOn) return checkedPlan({ ...study, steps: study.steps.with(index, open) });
  requireNoneRunning(study, 'these settings begin a new step');
  return withStep(study, open);
}
