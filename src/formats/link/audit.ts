import { InputError } from '../../core/errors.ts';
import { firstTrialOf, trialsOfStep } from '../../core/study/study.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { loadObjective } from '../../objectives/registry.ts';
import { type Audit, isInDoubt, NOTHING_KNOWN } from './known.ts';
import { digestOf, replayStep, sameTrial } from './replay.ts';

async function auditStep(
  experiment: Experiment,
  index: number,
  known: number,
  outOfTime: () => boolean,
): Promise<{ count: number; finished: boolean }> {
  const stored = trialsOfStep(experiment.trials, index);
  const start = firstTrialOf(experiment.trials, index) + known;
  const agreeing = new Set<number>();
  let [differs, finished] = [false, true];
  try {
    await replayStep(experiment, await loadObjective(experiment), {
      index,
      count: stored.length,
      before: experiment.trials.slice(0, start),
      onChange: (_, trial) => {
        if (!trial || trial.state === 'running') return;
        if (sameTrial(trial, experiment.trials[trial.number])) agreeing.add(trial.number);
        else differs = true;
      },
      shouldStop: () => {
        if (!differs && agreeing.size > 0 && outOfTime()) finished = false;
        return differs || !finished;
      },
    });
  } catch (error) {
    // A step that cannot run again, such as one whose formula has an unknown name, has its trials travel.
    if (!(error instanceof InputError)) throw error;
  }
  let end = start;
  while (agreeing.has(end)) end++;
  return { count: known + end - start, finished };
}

/** Replays what is not `known` of the steps, and compares. */
export async function auditTrials(
  experiment: Experiment,
  known = NOTHING_KNOWN,
  outOfTime: () => boolean = () => false,
): Promise<Audit> {
  const replayed: number[] = [];
  for (const index of experiment.steps.keys()) {
    const before = known.counts[index] ?? 0;
    const { count, finished } = isInDoubt(experiment, known, index)
      ? await auditStep(experiment, index, before, outOfTime)
      : { count: before, finished: true };
    replayed.push(count);
    if (!finished) return { experiment, replayed };
  }
  return { experiment, replayed, digest: digestOf(experiment.trials) };
}
