import { LIMITS } from '../limits.ts';
import { type Ending, firstTrialOf, type Study, trialsOfStep } from '../study/study.ts';

function* eachOpenStep({ steps, trials }: Study): Generator<number, undefined> {
  for (let index = trials.at(-1)?.step ?? 0; index < steps.length; index++)
    if (steps[index].ended === undefined) yield index;
}

/** The steps that a run may still enter: not ended, and not before the last trial's. */
export function openSteps(study: Study): number[] {
  return [...eachOpenStep(study)];
}

export function nextOpenStep(study: Study): number | undefined {
  return eachOpenStep(study).next().value;
}

export function isOverBudget({ budget, steps, trials }: Study): boolean {
  if (trials.length >= Math.min(budget?.trials ?? Infinity, LIMITS.trials)) return true;
  return (
    budget?.seconds !== undefined &&
    steps.reduce((sum, step) => sum + (step.elapsed ?? 0), 0) >= budget.seconds
  );
}

/** The limit, if any, that leaves step `index` no room for another trial. */
export function limitReached(study: Study, index: number): Ending | undefined {
  const { trials = Infinity, seconds = Infinity, elapsed = 0 } = study.steps[index];
  if (study.trials.length - firstTrialOf(study.trials, index) >= trials) return 'trials';
  if (isOverBudget(study)) return 'budget';
  return elapsed >= seconds ? 'seconds' : undefined;
}

/** Whether a step that a run may enter has room for a trial, or one of its own still to finish. */
export function hasTrialsToRun(study: Study): boolean {
  return openSteps(study).some(
    (index) =>
      !limitReached(study, index) ||
      trialsOfStep(study.trials, index).some(({ state }) => state === 'running'),
  );
}

/**
 * The trials that count as running when step `index` suggests its next one: with k workers, the k − 1 before
 * it, whatever the real timing. There are fewer where the sampler had to wait for some.
 */
export function pendingWindow(study: Study, index: number): number[] {
  const last = study.trials.at(-1);
  if (last?.step !== index) return [];
  return [...(last.pending ?? []), last.number].filter(
    (number) => number > last.number + 1 - study.steps[index].workers,
  );
}
