import { InputError } from '../core/errors.ts';
import { type Evaluation, evaluateTrial, type Objective, type Outcome } from '../core/steps/objective.ts';
import { runStudy } from '../core/steps/run.ts';
import type { Step } from '../core/study/study.ts';
import { isWaiting, type Trial } from '../core/study/trial.ts';
import { withConstraints } from '../objectives/constraints.ts';
import { isSame } from './compare.ts';
import type { Experiment } from './experiment.ts';
import { withRunningTrial, withTrial } from './own-trials.ts';

export type Tried = Pick<Trial, 'params' | 'own'>;

export interface Turn {
  steps: Step[];
  /** The trial that waits for a result; undefined when the plan has none left. */
  next?: Trial;
}

/** The trial with this outcome in place of the one it had, judged by the experiment's constraint formulas. */
export async function withOutcome(experiment: Experiment, trial: Trial, outcome: Outcome): Promise<Trial> {
  const evaluate = (): Evaluation => {
    if (outcome !== 'pruned' && 'error' in outcome) throw new Error(outcome.error);
    return outcome;
  };
  const judged = await evaluateTrial(experiment, trial, withConstraints({ needs: [], evaluate }, experiment));
  const { values: _values, constraints: _constraints, error: _error, ...rest } = trial;
  return { ...rest, ...judged };
}

/**
 * Runs on until a result is needed. It is the ordinary runner, so the trials are those that a formula with the
 * same values would get. The clock stands still.
 */
export function nextTurn(experiment: Experiment): Promise<Turn> {
  // The runner passes over one that waits in a step that has ended.
  const waiting = experiment.trials.find(isWaiting);
  if (waiting) return Promise.resolve({ steps: experiment.steps, next: waiting });
  return new Promise((resolve, reject) => {
    let live = experiment;
    const evaluate: Objective['evaluate'] = (_, { number }) => {
      resolve({ steps: [...live.steps], next: live.trials[number] });
      return new Promise(() => {});
    };
    const onChange = (study: Experiment): void => {
      live = study;
    };
    const asking = withConstraints({ needs: [], evaluate }, experiment);
    runStudy(experiment, asking, { clock: () => 0, onChange }).then(
      ({ steps }) => resolve({ steps }),
      reject,
    );
  });
}

/** A result that was typed in is kept, even if the plan cannot go on. */
function turnIfAny(experiment: Experiment): Promise<Turn> {
  return nextTurn(experiment).catch((error) => {
    if (error instanceof InputError) return { steps: experiment.steps };
    throw error;
  });
}

/**
 * Gives `outcome` to a trial with the parameters that were `tried`, whatever the sampler would suggest by now, and
 * runs on to the next turn.
 */
export async function recordResult(
  experiment: Experiment,
  tried: Tried,
  outcome: Outcome,
): Promise<Turn & { finished: Trial }> {
  const { params } = tried;
  const { steps, next } = await turnIfAny(experiment);
  const isNew = next?.number === experiment.trials.length;
  const slot = next && (isNew || (next.own === tried.own && isSame(next.params, params))) ? next : undefined;
  const study = slot
    ? withTrial({ ...experiment, steps }, { ...slot, params })
    : withRunningTrial({ ...experiment, steps }, tried);
  const finished = await withOutcome(study, study.trials[slot?.number ?? study.trials.length - 1], outcome);
  return { ...(await turnIfAny(withTrial(study, finished))), finished };
}
