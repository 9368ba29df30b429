import { REPLAY_LIMITS } from '../../core/limits.ts';
import type { Objective } from '../../core/steps/objective.ts';
import { type RunOptions, runStudy } from '../../core/steps/run.ts';
import { type Step, unrun } from '../../core/study/study.ts';
import type { Trial } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';

export interface StepReplay extends Pick<RunOptions, 'onChange' | 'shouldStop'> {
  index: number;
  /** How many trials the step is to have. */
  count: number;
  /** Every trial before the first to replay. */
  before: Trial[];
}

/**
 * Runs one step again, to a count of trials whatever limit first ended it. Returns `before` and the new trials.
 * Its moves are steps in the link already, so the rule that made them is free to change.
 */
export async function replayStep(
  experiment: Experiment,
  objective: Objective,
  { index, count, before, ...options }: StepReplay,
): Promise<Trial[]> {
  const steps = experiment.steps.map(
    (step, other): Step =>
      other === index
        ? { ...unrun(step), trials: count, seconds: undefined, widen: false }
        : { ...step, ended: step.ended ?? 'stopped' },
  );
  const study = { ...experiment, budget: undefined, steps, trials: before };
  return (await runStudy(study, objective, { ...options, limits: REPLAY_LIMITS })).trials;
}
