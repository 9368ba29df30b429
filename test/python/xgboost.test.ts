import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readTrainingData } from '../../src/formats/training-data/read.ts';
import { offeredFor } from '../../src/objectives/xgboost/catalogue.ts';
import { partition } from '../../src/objectives/xgboost/own/partition.ts';
import { foldRows } from '../../src/objectives/xgboost/own/split.ts';
import { parzen, scratchFile } from '../support/cli.ts';
import { python } from '../support/python.ts';
import { choice, float, int } from '../support/studies.ts';
import { csvOf, houses } from '../support/training-data.ts';

const oracle = async (...args) => (await python('optuna5', 'test/python/xgboost_oracle.py', ...args)).stdout;
const log = { log: true };

const SPACE = {
  learning_rate: float(0.02, 1, log),
  max_depth: int(1, 10),
  max_leaves: choice(0, 4, 16, 64),
  max_bin: int(8, 256, log),
  min_child_weight: float(0.1, 30, log),
  gamma: float(0.001, 5, log),
  subsample: float(0.5, 1),
  colsample_bytree: float(0.4, 1),
  reg_alpha: float(0.001, 10, log),
  reg_lambda: float(0.01, 100, log),
  max_delta_step: choice(0, 1, 10),
  scale_pos_weight: float(0.25, 4, log),
};

function runOn(csv, target, plan, ...flags) {
  const file = scratchFile('plan.json', { version: 1, ...plan });
  const out = `${file}.study`;
  const { status, stdout, stderr } = parzen(
    'run',
    file,
    '--data',
    csv,
    '--target',
    target,
    '--out',
    out,
    ...flags,
  );
  expect(status, stderr).toBe(0);
  return { stdout, study: JSON.parse(readFileSync(out, 'utf8')) };
}

test.each([
  ['diabetes', 'regression'],
  ['cancer', 'binary'],
  ['wine', 'multiclass'],
])("on scikit-learn's %s, 30 random settings rank as in today's XGBoost", async (name, task) => {
  const csv = scratchFile(`${name}.csv`, await oracle('write', name));
  const space = Object.fromEntries(offeredFor(task).map((parameter) => [parameter, SPACE[parameter]]));
  const { study } = runOn(csv, 'target', { steps: [{ trials: 30, sampler: { kind: 'random' }, space }] });
  const { dataset, folds, rounds, earlyStopping } = study.objective.xgboost;
  expect(dataset).toMatchObject({ task, ignore: [] });

  const parts = partition(await readTrainingData(name, readFileSync(csv)), dataset);
  const ours = study.trials.map(({ values }) => values[0]);
  const settings = study.trials.map(({ params }) => params);
  const job = { csv, task, rounds, earlyStopping, settings, ours, folds: foldRows(parts, folds, study.seed) };
  const { scores, correlation } = JSON.parse(await oracle('score', scratchFile('job.json', job)));
  const ratios = ours.map((value, at) => value / scores[at]).sort((a, b) => a - b);
  console.log(`${name}: rank correlation ${correlation.toFixed(3)}, median ratio ${ratios[15].toFixed(3)}`);
  expect(correlation).toBeGreaterThanOrEqual(0.9);
  expect(Math.abs(ratios[15] - 1)).toBeLessThan(0.1);
});

test.each(['price', 'sold', 'band'])('the copied Python gets our held-out score for %s', async (target) => {
  const csv = scratchFile('houses.csv', csvOf(houses(1500)));
  const space = { learning_rate: float(0.1, 0.5), max_depth: int(2, 4) };
  const { stdout, study } = runOn(csv, target, { steps: [{ trials: 3, space }] });
  const parts = partition(
    await readTrainingData('houses', readFileSync(csv)),
    study.objective.xgboost.dataset,
  );
  const script = `${stdout.slice(stdout.indexOf('# As Python'))}
from sklearn.metrics import log_loss, root_mean_squared_error
X, y = prepare(${JSON.stringify(csv)})
train, test = ${JSON.stringify([parts.tuning.flat(), parts.heldOut])}
for one in (model, type(model)(n_estimators=500, early_stopping_rounds=10)):
    one.set_params(n_jobs=1).fit(X[train], y[train], eval_set=[(X[test], y[test])], verbose=False)
    isClasses = hasattr(one, "predict_proba")
    print(log_loss(y[test], one.predict_proba(X[test])) if isClasses else root_mean_squared_error(y[test], one.predict(X[test])))`;
  const [tuned, untuned] = (await python('optuna5', '-c', script)).stdout.trim().split('\n').map(Number);
  const { heldOut } = study.trials[study.best].attrs;
  expect(Math.abs(heldOut.tuned / tuned - 1)).toBeLessThan(0.05);
  expect(Math.abs(heldOut.untuned / untuned - 1)).toBeLessThan(0.1);
});

test('min_child_samples on breast cancer scores about as in LightGBM, up to where it stops all learning', async () => {
  const sizes = [5, 20, 50, 100, 200];
  const steps = [{ sampler: { kind: 'grid' }, space: { min_child_samples: choice(...sizes) } }];
  const defaults = { num_leaves: 31, lambda_l2: 0 };
  const plan = { version: 1, objective: { xgboost: { dataset: 'breast-cancer' } }, defaults, steps };
  const { trials } = JSON.parse(parzen('run', scratchFile('plan.json', plan), '--json').stdout);
  const script = `import lightgbm as lgb
from sklearn.datasets import load_breast_cancer
for size in ${JSON.stringify(trials.map(({ params }) => params.min_child_samples))}:
    params = dict(objective="binary", learning_rate=0.3, min_child_samples=size, verbose=-1, num_threads=1, feature_pre_filter=False)
    print(min(lgb.cv(params, lgb.Dataset(*load_breast_cancer(return_X_y=True)), 50, nfold=3)["valid binary_logloss-mean"]))`;
  const theirs = (await python('optuna5', '-c', script)).stdout.trim().split('\n').map(Number);
  for (const [at, { values }] of trials.entries())
    expect(Math.abs(values[0] - theirs[at])).toBeLessThan(0.04);
});
