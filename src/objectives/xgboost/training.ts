import pLimit from 'p-limit';
import { mean } from '../../core/maths.ts';
import type { Params } from '../../core/space/parameter.ts';
import { type Booster, createBooster, type Settings } from './booster.ts';
import type { Task } from './datasets.ts';
import type { Fold, Rows } from './folds.ts';
import { LOSSES } from './losses.ts';
import { hasLeafLimit, modelValues } from './parameters.ts';
import { loadRuntime, type Runtime } from './runtime.ts';

/** What models are trained on. */
export interface TrainingFolds {
  task: Task;
  classes: number;
  /** Whether the features are the numbers of their bins already. */
  binned: boolean;
  folds(maxBin: number): Fold[];
}

/** Each call adds a round of trees, and gives the loss of each of the fold's test rows. */
export type Learner = () => Float64Array;

const HISTOGRAM = 'grow_fast_histmaker';
const BYTES_PER_BIN = 16;
/** Where the folds' histograms could take more than this, each fold frees its own after every round. */
const KEPT_HISTOGRAM_BYTES = 160_000_000;
const WEIGHED_ROWS = 1000;
/** A new setting makes XGBoost read the rows again, so the weight of a row is followed only this closely. */
const WEIGHT_SLACK = 1.25;

/**
 * Only growth on histograms obeys max_leaves, but it keeps one for every node: gigabytes, for deep trees on many
 * rows. Without that limit, the exact method finds the same splits in binned features, in next to no memory.
 */
function growth(binned: boolean, values: Record<string, number>, rows: number): Settings {
  if (!binned) return { tree_method: 'hist', grow_policy: 'lossguide' };
  if (!hasLeafLimit(values, rows)) return { tree_method: 'exact' };
  // Named by its updater, since tree_method "hist" would not let that be changed.
  return { tree_method: 'exact', updater: HISTOGRAM, grow_policy: 'lossguide' };
}

function sampleOf({ columns, features, labels }: Rows): Rows {
  const count = Math.min(labels.length, WEIGHED_ROWS);
  const sample = new Float32Array(count * columns);
  for (let index = 0; index < count; index++) {
    const start = Math.floor((index * labels.length) / count) * columns;
    sample.set(features.subarray(start, start + columns), index * columns);
  }
  return { columns, features: sample, labels: new Float32Array(count) };
}

/**
 * LightGBM's min_child_samples counts rows, where XGBoost adds up their weights. A classifier's rows get lighter as
 * it learns, so this gives the min_child_weight of so many average rows, whenever that has moved.
 */
function rowCounter(booster: Booster, train: Rows, task: Task, rows: number): () => Settings {
  const predict = booster.predictor(sampleOf(train));
  let weight = 0;
  return (): Settings => {
    const now = mean(predict().map(LOSSES[task].weight));
    if (now * WEIGHT_SLACK >= weight && now <= weight * WEIGHT_SLACK) return {};
    weight = now;
    return { min_child_weight: rows * weight };
  };
}

function learners(runtime: Runtime, data: TrainingFolds, params: Params, seed: number): Learner[] {
  const { task, classes, binned } = data;
  const values = modelValues(params, task);
  const folds = data.folds(values.max_bin);
  return folds.map(({ train, test }) => {
    const method = growth(binned, values, train.labels.length);
    const booster = createBooster(runtime, train, {
      silent: 1,
      seed: seed | 0,
      ...method,
      ...values,
      // 0 means no limit, but this XGBoost wants one.
      max_depth: values.max_depth || 1000,
      ...LOSSES[task].settings(train.labels, classes),
    });
    const predict = booster.predictor(test);
    const countsRows = task !== 'regression' && Object.hasOwn(params, 'min_child_samples');
    const leafWeight = countsRows ? rowCounter(booster, train, task, values.min_child_weight) : () => ({});
    const histogramBytes = 2 * values.max_leaves * train.columns * values.max_bin * BYTES_PER_BIN;
    const frees = method.updater === HISTOGRAM && histogramBytes * folds.length > KEPT_HISTOGRAM_BYTES;
    let round = 0;
    // Each change starts the random generator again, and with the old seed the same rows would be drawn.
    const change = (settings: Settings): void => booster.set({ ...settings, seed: (seed + ++round) | 0 });
    return () => {
      const settings = { ...leafWeight(), ...(frees && { updater: HISTOGRAM }) };
      if (Object.keys(settings).length > 0) change(settings);
      booster.addRound();
      if (frees) change({ updater: 'prune' });
      return LOSSES[task].ofRows(predict(), test.labels);
    };
  });
}

const inTurn = pLimit(1);

/** Hands `work` a fresh model for each fold. All training shares one memory, so it takes turns. */
export function withLearners<T>(
  data: TrainingFolds,
  params: Params,
  seed: number,
  work: (learners: Learner[]) => Promise<T>,
): Promise<T> {
  return inTurn(async () => work(learners((await loadRuntime())(), data, params, seed)));
}
