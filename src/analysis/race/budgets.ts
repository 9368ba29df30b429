import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/format.ts';
import { LIMITS } from '../../core/limits.ts';
import { mostPoints } from '../../core/samplers/grid/sampler.ts';
import { plannedSize, traitsOf } from '../../core/samplers/options.ts';
import { refuse } from '../../core/schema/refusal.ts';
import { type Study, trialsOfStep, unrunSteps } from '../../core/study/study.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { formulaOf } from '../../objectives/formula/definition.ts';
import { xgboostOf } from '../../objectives/xgboost/definition.ts';

/** The trials that step `index` asks for; Infinity if it names no number. */
function wanted(study: Study, index: number): number {
  const step = study.steps[index];
  const { sampler, trials, seconds, ended } = step;
  if (trials === undefined && ended === 'seconds') return trialsOfStep(study.trials, index).length;
  const size = plannedSize(step);
  if (size !== undefined) return Math.min(trials ?? Infinity, size);
  if (trials !== undefined) return trials;
  if (ended !== undefined) return trialsOfStep(study.trials, index).length;
  // A sampler that ends by itself, given no limit, goes on until it has been everywhere.
  const untimed = seconds === undefined && study.budget?.seconds === undefined;
  return traitsOf(sampler).endsByItself && untimed ? mostPoints(step.space, 1) : Infinity;
}

export function hasTimeLimit({ budget, steps }: Study): boolean {
  return budget?.seconds !== undefined || steps.some((step) => step.seconds !== undefined);
}

/**
 * The plan with nothing run and a number of trials for every step. Time limits go: a clock would give a busy
 * worker fewer trials, and the run could not be replayed.
 */
export function withFixedBudgets<T extends Study>(study: T): T {
  const cap = study.budget?.trials;
  let spent = 0;
  const steps = study.steps.map((step, index) => {
    const trials = Math.min(wanted(study, index), (cap ?? Infinity) - spent);
    spent += trials;
    const path = ['steps', index, 'trials'];
    if (trials === Infinity) {
      refuse({ path, message: 'a race counts trials, not seconds; give this step a number of trials' });
    }
    if (spent > LIMITS.trials) {
      refuse({ path, message: 'a run would pass the limit of 100,000 trials; give this step fewer trials' });
    }
    const { seconds: _seconds, ...untimed } = step;
    return { ...untimed, trials };
  });
  if (spent === 0) refuse({ path: ['steps'], message: 'there is nothing to race; give a step some trials' });
  return {
    ...study,
    budget: cap === undefined ? undefined : { trials: cap },
    steps: unrunSteps(steps),
    trials: [],
  };
}

/** How many trials have been allotted by the end of each step of a plan with fixed budgets. */
export function stepEnds({ steps }: Study): number[] {
  let end = 0;
  return steps.map(({ trials = 0 }) => {
    end += trials;
    return end;
  });
}

/** The trials that a plan gets in a race. */
export function trialBudget(study: Study): number {
  return stepEnds(withFixedBudgets(study))[study.steps.length - 1];
}

/** The most values that one trial reports on its way. Undefined if it reports none. */
export const epochsPerTrial = (experiment: Experiment): number | undefined =>
  formulaOf(experiment)?.epochs ?? xgboostOf(experiment)?.rounds;

/** Like `stepEnds`, in epochs: the steps share `total` as they share the trials. */
export function epochEnds(plan: Experiment, total?: number): number[] {
  const each = epochsPerTrial(plan);
  if (each === undefined) {
    throw new InputError(
      'this objective reports nothing on its way, so there are no epochs to share or to prune; give the formula "epochs"',
    );
  }
  const ends = stepEnds(plan);
  const trials = ends[ends.length - 1];
  if (total !== undefined && total < each)
    throw new InputError(
      `one trial can take ${counted(each, 'epoch')}, so give each entrant at least as many`,
    );
  return ends.map((end) => Math.round((end * (total ?? trials * each)) / trials));
}
