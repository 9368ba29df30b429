import { plannedTrials } from '../../../core/cost/estimate.ts';
import { counted, formatNumber, formatValue } from '../../../core/format.ts';
import { PRUNERS } from '../../../core/pruners/registry.ts';
import { traitsOf } from '../../../core/samplers/options.ts';
import { SAMPLERS } from '../../../core/samplers/registry.ts';
import type { Parameter } from '../../../core/space/parameter.ts';
import { isOverBudget } from '../../../core/steps/schedule.ts';
import type { Step, Study } from '../../../core/study/study.ts';
import { resultsLeft } from '../../../experiment/edits.ts';

const CHOICES_LISTED = 5;

export function rangeWords(parameter: Parameter): string {
  if (parameter.type === 'categorical') {
    const { choices } = parameter;
    return choices.length > CHOICES_LISTED
      ? counted(choices.length, 'choice')
      : choices.map((choice) => formatValue(choice)).join(', ');
  }
  const { low, high, log, around } = parameter;
  if (around !== undefined) return `best ± ${formatNumber(around)}`;
  return `${formatNumber(low)} to ${formatNumber(high)}${log ? ', log' : ''}`;
}

/** Whether something other than its count may end the step: a clock, or running out of points. */
function mayEndEarly({ sampler, seconds }: Step): boolean {
  return seconds !== undefined || traitsOf(sampler).endsByItself === true;
}

export function stepSummary(step: Step): string {
  const trials = plannedTrials(step);
  return [
    SAMPLERS[step.sampler.kind].name,
    Number.isFinite(trials) && counted(trials, 'trial'),
    step.seconds !== undefined && `${formatNumber(step.seconds)} s`,
    step.pruner && PRUNERS[step.pruner.kind].name,
    step.widened ? 'after a bound moved' : step.widen && 'widening',
  ]
    .filter(Boolean)
    .join(' · ');
}

function forecast(study: Study): string {
  const left = resultsLeft(study);
  const begun = study.trials.length > 0;
  if (left === 0 && isOverBudget(study)) return 'The budget is spent; raise it to go on.';
  if (left === 0) return begun ? 'To go on, add a step.' : 'The plan has no trials. Give a step some.';
  const subject = begun ? 'The rest' : `This plan of ${counted(study.steps.length, 'step')}`;
  if (!Number.isFinite(left)) return `${subject} goes on until time or the untried points run out.`;
  const atMost =
    study.budget?.seconds !== undefined || study.steps.some((step) => !step.ended && mayEndEarly(step));
  const capped = left < resultsLeft({ ...study, budget: undefined }) ? ', all that the budget allows' : '';
  return `${subject} will take ${atMost ? 'at most ' : ''}${counted(left, 'trial')}${capped}.`;
}

/** What has been run, and how many trials are to come. */
export function planSentence(study: Study): string {
  if (study.trials.length === 0) return forecast(study);
  const run = study.trials.filter(({ state }) => state !== 'running');
  return `${counted(run.length, 'trial')} run. ${forecast(study)}`;
}
