import { messageOf } from '../errors.ts';
import { formatCount } from '../format.ts';
import { LIMITS } from '../limits.ts';
import type { ShouldPrune } from '../pruners/definition.ts';
import { type Random, trialRandom } from '../random.ts';
import type { Params } from '../space/parameter.ts';
import type { ModelLimits } from '../space/reach.ts';
import { withFloats } from '../study/floats.ts';
import type { Study } from '../study/study.ts';
import { asRunning, type Report, type Trial } from '../study/trial.ts';

export interface TrialContext {
  number: number;
  /** The trial's own seeded stream, for noise. */
  random: Random;
  /** Records a value on the way. When it returns true the pruner has judged the trial: return `'pruned'`. */
  report(step: number, value: number): boolean;
}

export type Evaluation = { values: number[]; constraints?: number[]; attrs?: Trial['attrs'] } | 'pruned';

/** What an evaluation takes and leaves behind, as far as that is known beforehand. */
export interface Effort {
  seconds: number;
  reports: number;
  constraints: number;
}

export interface Objective {
  /** The parameters it is known to read, so that a plan which lacks one is refused before it runs. */
  needs: readonly string[];
  /** It is the user's own code, so it is given whole floats as such, and each trial keeps its start and its duration. */
  isOutside?: boolean;
  effort?: Effort;
  /** Widening stops at these. */
  limits?: ModelLimits;
  /** Throwing fails the trial with that reason. */
  evaluate(params: Params, context: TrialContext): Evaluation | Promise<Evaluation>;
}

/** What became of a trial: an evaluation, or the reason there is none. */
export type Outcome = Evaluation | { error: string };

function outcomeProblem(outcome: Exclude<Outcome, 'pruned'>, objectives: number): string | undefined {
  if ('error' in outcome) return outcome.error;
  const { values, constraints = [] } = outcome;
  if (values.length !== objectives)
    return `the objective gave ${values.length} value(s) for ${objectives} direction(s)`;
  if (values.some((value) => typeof value !== 'number')) return 'the objective is not a number';
  if (values.some(Number.isNaN)) return 'the objective is NaN';
  if (constraints.some((value) => typeof value !== 'number' || Number.isNaN(value)))
    return 'a constraint is not a number';
  if (constraints.length > LIMITS.choices)
    return `the limit is ${formatCount(LIMITS.choices)} constraint values`;
  return undefined;
}

// JSON has no negative zero, so a saved trial would differ from the one in memory.
const withoutNegativeZero = (value: number): number => value + 0;

export function finishTrial(
  trial: Trial,
  outcome: Outcome,
  objectives: number,
  reports: Report[] = [],
): Trial {
  // Built field by field: spreading shows up in the time of a cheap trial.
  const finished = asRunning(trial);
  const error = outcome === 'pruned' ? undefined : outcomeProblem(outcome, objectives);
  if (outcome === 'pruned') {
    finished.state = 'pruned';
  } else if ('error' in outcome || error !== undefined) {
    finished.state = 'failed';
    finished.error = error;
  } else {
    finished.state = 'complete';
    finished.values = outcome.values.map(withoutNegativeZero);
    if (outcome.constraints?.length) finished.constraints = outcome.constraints.map(withoutNegativeZero);
  }
  if (reports.length > 0) finished.intermediate = reports;
  if (outcome !== 'pruned' && 'attrs' in outcome && outcome.attrs) finished.attrs = outcome.attrs;
  return finished;
}

/** Gives a trial that was just finished its start, in milliseconds since 1970, and the time from then until now. */
export function timedFrom(began: number, finished: Trial): Trial {
  finished.started = new Date(began).toISOString();
  finished.seconds = Math.max(0, Date.now() - began) / 1000;
  return finished;
}

/** What a file cannot hold would make the whole study unreadable. */
function requireReport(step: unknown, value: unknown, earlier: number): void {
  if (!Number.isFinite(step) || typeof value !== 'number')
    throw new Error('a report takes two numbers, a finite step and a value');
  if (earlier >= LIMITS.trials)
    throw new Error(`the limit is ${formatCount(LIMITS.trials)} reports in a trial; report less often`);
}

/** Never rejects: whatever the objective throws fails the trial. */
export async function evaluateTrial(
  study: Study,
  trial: Trial,
  objective: Objective,
  shouldPrune?: ShouldPrune,
): Promise<Trial> {
  const reports: Report[] = [];
  let outcome: Outcome | undefined;
  const report = (step: number, value: number): boolean => {
    requireReport(step, value, reports.length);
    // A report that comes after the result must not change a finished trial.
    if (outcome) return true;
    reports.push([withoutNegativeZero(step), withoutNegativeZero(value)]);
    return shouldPrune?.(step, value) ?? false;
  };
  const random = trialRandom(study.seed, trial.number, 'objective');
  const began = objective.isOutside ? Date.now() : undefined;
  try {
    const params = objective.isOutside ? withFloats(trial.params, study.steps, trial.step) : trial.params;
    outcome = await objective.evaluate(params, { number: trial.number, random, report });
  } catch (error) {
    outcome = { error: messageOf(error) };
  }
  const finished = finishTrial(trial, outcome, study.directions.length, reports);
  return began === undefined ? finished : timedFrom(began, finished);
}
