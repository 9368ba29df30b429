import { InputError } from '../../core/errors.ts';
import { mean } from '../../core/maths.ts';
import { evaluateTrial, type Objective } from '../../core/steps/objective.ts';
import { runStudy } from '../../core/steps/run.ts';
import { bestTrial, type Trial } from '../../core/study/trial.ts';
import type { Experiment } from '../../experiment/experiment.ts';
import { loadObjective } from '../../objectives/registry.ts';
import { DATASETS } from '../../objectives/xgboost/datasets.ts';
import { xgboostOf } from '../../objectives/xgboost/definition.ts';
import { loadFolds, type Rows } from '../../objectives/xgboost/folds.ts';
import { LOSSES } from '../../objectives/xgboost/losses.ts';
import { type TrainingFolds, withLearners } from '../../objectives/xgboost/training.ts';

/** Few rows to validate on, so that luck shows; many held out, so that their score can be trusted. */
const PARTS = { all: 20, training: 4 };

export interface HeldOutScores {
  /** Of each trial's model, in order. The sampler saw only `validation`. */
  scores: { validation: number; heldOut: number }[];
  rows: { training: number; validation: number; heldOut: number };
}

const joined = (parts: Rows[]): Rows => ({
  columns: parts[0].columns,
  features: Float32Array.from(parts.flatMap(({ features }) => [...features])),
  labels: Float32Array.from(parts.flatMap(({ labels }) => [...labels])),
});

/** One split of the plan's built-in data. The rows to validate on come first in `test`. */
export async function splitOf(
  plan: Experiment,
): Promise<{ task: TrainingFolds['task']; train: Rows; test: Rows; rows: HeldOutScores['rows'] }> {
  const { dataset } = xgboostOf(plan) ?? {};
  if (typeof dataset !== 'string') throw new Error('Held-out scores need a built-in data set.');
  const parts = (await loadFolds(dataset, PARTS.all, plan.seed)).map(({ test }) => test);
  const [train, test] = [joined(parts.slice(0, PARTS.training)), joined(parts.slice(PARTS.training))];
  const validation = parts[PARTS.training].labels.length;
  const rows = { training: train.labels.length, validation, heldOut: test.labels.length - validation };
  return { task: DATASETS[dataset].task, train, test, rows };
}

/** Runs the plan on that split, and scores every trial's model twice. */
export async function heldOutScores(plan: Experiment): Promise<HeldOutScores> {
  const { rounds = 0 } = xgboostOf(plan) ?? {};
  const { task, train, test, rows } = await splitOf(plan);
  const validated = rows.validation;
  const data: TrainingFolds = { task, classes: 2, binned: false, folds: () => [{ train, test }] };
  const scores: HeldOutScores['scores'] = [];
  const evaluate: Objective['evaluate'] = (params) =>
    withLearners(data, params, plan.seed, async ([learn]) => {
      for (let round = 1; round < rounds; round++) learn();
      const losses = learn();
      const [validation, heldOut] = [losses.subarray(0, validated), losses.subarray(validated)].map((some) =>
        LOSSES[task].metric(mean(some)),
      );
      scores.push({ validation, heldOut });
      return { values: [validation] };
    });
  await runStudy({ ...plan, trials: [] }, { needs: [], evaluate });
  return { scores, rows };
}

const RERUNS = 20;

export interface Reruns {
  best: Trial;
  /** Numbered on from the study's last trial, so each has noise of its own. */
  again: Trial[];
}

export async function rerunsOf(study: Experiment): Promise<Reruns> {
  const best = bestTrial(study.trials, study.directions);
  if (!best) throw new InputError('there is no best trial to run again; run the study first');
  const objective = await loadObjective(study);
  const rerun = (_: unknown, index: number): Promise<Trial> => {
    const [{ step, params }, number] = [best, study.trials.length + index];
    return evaluateTrial(study, { number, step, state: 'running', params }, objective);
  };
  return { best, again: await Promise.all(Array.from({ length: RERUNS }, rerun)) };
}
