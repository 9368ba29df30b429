import { type Ending, firstTrialOf, type Step, type Study } from '../core/study/study.ts';
import { bestSoFar, lossOf, type Trial } from '../core/study/trial.ts';

export const ENDING_WORDS: Record<Ending, string> = {
  trials: 'its trial count',
  seconds: 'its time limit',
  budget: 'the budget',
  exhausted: 'no points left',
  widened: 'a bound that moved',
  stopped: 'you moved on',
  imported: 'another program',
};

export function stepTitle({ name }: Step, index: number): string {
  return name ? `Step ${index + 1}: ${name}` : `Step ${index + 1}`;
}

export interface StepResult {
  index: number;
  trials: Trial[];
  /** The study's best feasible trial once the step was over. */
  best?: Trial;
  /** How much the step improved on the best before it; undefined when there was none. */
  gain?: number;
}

/** One for each step that has trials or has ended. */
export function stepResults({ steps, trials, directions }: Study): StepResult[] {
  const bests = bestSoFar(trials, directions);
  return steps.flatMap((step, index) => {
    const [first, end] = [firstTrialOf(trials, index), firstTrialOf(trials, index + 1)];
    if (first === end && step.ended === undefined) return [];
    const [before, best] = [bests[first - 1], bests[end - 1]];
    const gain =
      before && best && (best === before ? 0 : lossOf(before, directions) - lossOf(best, directions));
    return [{ index, trials: trials.slice(first, end), best, gain }];
  });
}
