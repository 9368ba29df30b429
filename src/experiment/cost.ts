import { excessAhead } from '../core/cost/allowance.ts';
import { type Cost, costOf, countsUpTo, ratesOf } from '../core/cost/estimate.ts';
import { PAGE_LIMITS, UNASKED_SECONDS, WORK_LIMITS } from '../core/limits.ts';
import { effortOf, objectiveTraits } from '../objectives/registry.ts';
import type { Experiment } from './experiment.ts';

/** More than these keep the plots busy for longer than they take to compute. */
const MOST_CHEAP_TRIALS = 2000;

/** The cost of giving each step `counts[index]` trials from the start: at most, or if `pruned` at least. */
export function costFromStart(experiment: Experiment, counts: readonly number[], pruned = false): Cost {
  return costOf({ ...experiment, trials: [] }, ratesOf(experiment, effortOf(experiment), pruned), counts);
}

/** Whether the experiment's first `trials` are so quick to compute that nobody needs to be asked. */
export function isCheap(experiment: Experiment, trials: number): boolean {
  return (
    objectiveTraits(experiment).quick &&
    trials <= MOST_CHEAP_TRIALS &&
    costFromStart(experiment, countsUpTo(experiment, trials)).seconds <= UNASKED_SECONDS
  );
}

/** For the page. Results that are typed in need no run, and no command could take them. */
export const tooMuchToRun = (experiment: Experiment): string | undefined =>
  excessAhead(experiment, effortOf(experiment), experiment.objective ? PAGE_LIMITS : WORK_LIMITS);
