import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { trialName } from '../../src/core/format.ts';
import { contains } from '../../src/core/space/parameter.ts';
import { bestTrial } from '../../src/core/study/trial.ts';
import { FRESH_VIEW_STATE } from '../../src/experiment/view-state.ts';
import { sendable } from '../../src/formats/link/private-text.ts';
import { imported, scattered, times } from '../support/optuna.ts';
import { readExperiment } from '../support/quiet-input.ts';

const sheet = (name, flags = {}) => imported(readFileSync(`test/fixtures/sheets/${name}`), flags);
const table = (header, rows, flags = {}) => imported([header, ...rows].join('\n'), flags);
const bestOf = ({ trials, directions }) => bestTrial(trials, directions);
const statesOf = ({ trials }) => trials.map(({ state }) => state);
const countOf = (study, state) => statesOf(study).filter((each) => each === state).length;

test.each([
  'halving.csv',
  'halving-trees.csv',
  'halving-aggressive.csv',
  'ray.csv',
  'ray-epochs.csv',
  'hyperopt.csv',
  'hyperopt-vals.csv',
  'mlflow.csv',
  'keras',
  'keras-hyperband',
])("the best trial of %s is the tool's own", async (name) => {
  const path = `test/fixtures/tools/${name}`;
  const own = JSON.parse(readFileSync(`${path.replace('.csv', '')}.best.json`, 'utf8'));
  const study = await readExperiment(path, {});
  const best = bestOf(study);
  expect([best.values, best.params]).toEqual([[own.value], own.params]);
  if (own.trials) expect(study.trials).toHaveLength(own.trials);
  if (own.run) expect(trialName(best)).toContain(own.run);
});

test("a halving search's promotions are reports, and its small rounds do not compete", async () => {
  const study = await sheet('halving.csv');
  expect([study.trials.length, countOf(study, 'complete')]).toEqual([30, 2]);
  expect(bestOf(study).values).toEqual([0.9116289541821456]);
  expect(bestOf(study).intermediate.map(([step]) => step)).toEqual([21, 63, 189, 567]);
});

const RAY = 'trial_id,training_iteration,config/lr,config/epochs,loss';

test("Ray Tune's trials that a scheduler stopped are pruned, but for its own best", async () => {
  const study = await sheet('ray-asha.csv');
  expect(
    study.trials.filter(({ state, intermediate }) => (state === 'pruned') !== intermediate[0][0] < 16),
  ).toEqual([]);
  const lucky = await table(RAY, ['a,9,0.1,9,0.5', 'b,1,0.2,9,0.1', 'c,3,0.3,9,0.2']);
  expect([statesOf(lucky), lucky.notes]).toEqual([
    ['complete', 'complete', 'pruned'],
    expect.stringContaining('own best'),
  ]);
});

test('a trial that ran all the epochs that it was given is complete', async () => {
  const study = await table(RAY, ['a,8,0.1,8,0.5', 'b,2,0.2,2,0.7', 'c,1,0.3,4,0.9']);
  expect(statesOf(study)).toEqual(['complete', 'complete', 'pruned']);
});

test('a row per epoch: a run that was cut off is pruned, and one that had peaked stopped early', async () => {
  const curves = { 0.1: [5, 4, 3, 2, 2], 0.2: [6, 5, 4, 3, 3], 0.3: [9, 0.5], 0.4: [3, 1, 1.25, 1.5] };
  const rows = Object.entries(curves).flatMap(([lr, losses]) =>
    losses.map((loss, at) => `${lr},${at + 1},${loss}`),
  );
  for (const order of [rows, rows.toReversed()]) {
    const study = await table('lr,epoch,val_loss', order);
    const states = Object.fromEntries(study.trials.map(({ params, state }) => [params.lr, state]));
    expect(states).toEqual({ 0.1: 'complete', 0.2: 'complete', 0.3: 'pruned', 0.4: 'complete' });
    expect(bestOf(study)).toMatchObject({
      values: [1.5],
      intermediate: curves[0.4].map((loss, at) => [at + 1, loss]),
    });
  }
});

test('a few round epochs may be a parameter or a budget, so the user is asked', async () => {
  const rows = times(9, (n) => `${10 ** -(n % 3)},${10 + 10 * Math.floor(n / 3)},${scattered(n)}`);
  await expect(table('lr,epoch,loss', rows)).rejects.toThrow('whether "epoch" is a parameter');
  expect((await table('lr,epoch,loss', rows, { params: 'lr' })).trials).toHaveLength(3);
  expect((await table('lr,epoch,loss', rows, { params: 'lr,epoch' })).trials).toHaveLength(9);
});

test('a row per metric is a trial per .config, and --value names the metric', async () => {
  await expect(sheet('row-per-metric.csv')).rejects.toThrow('It could be: "rmse" and "rsq"');
  const study = await sheet('row-per-metric.csv', { value: 'rsq' });
  expect([study.trials.length, study.directions, Object.keys(study.steps[0].space)]).toEqual([
    8,
    ['maximize'],
    ['penalty'],
  ]);
  expect(bestOf(study).attrs).toMatchObject({ run: 'Preprocessor1_Model4', rmse: 5 });
});

test("rows for training and validation are columns, and a neighbours' metric stays a parameter", async () => {
  const split = await table('lr,split,accuracy', [
    '0.1,train,1',
    '0.1,val,0.5',
    '0.2,train,0.9',
    '0.2,val,0.75',
  ]);
  expect(split.trials.map(({ values }) => values[0])).toEqual([0.5, 0.75]);
  const knn = await table(
    'k,metric,accuracy',
    times(6, (n) => `${1 + 2 * (n % 3)},${n % 2 ? 'cosine' : 'euclidean'},0.${n}`),
  );
  expect(Object.keys(knn.steps[0].space)).toEqual(['k', 'metric']);
});

test('a row per fold is one trial with the mean, which is pruned if it lacks a fold', async () => {
  const rows = ['1,0,0.5', '1,1,0.75', '1,mean,0.625', '2,0,1', '3,0,0.25', '3,1,0.5'];
  const { trials } = await table('C,fold,accuracy', [...rows, '4,0,0', '4,1,0']);
  expect(trials.map(({ state, values }) => [state, values[0]])).toEqual([
    ['complete', 0.625],
    ['pruned', 1],
    ['complete', 0.375],
    ['complete', 0],
  ]);
});

test('an empty cell is None where it turns up as a choice does', async () => {
  const study = await sheet('none-choice.csv');
  expect([study.steps.length, bestOf(study).params]).toEqual([
    1,
    { max_depth: null, min_samples_leaf: 2, class_weight: 'balanced' },
  ]);
  const rows = times(
    24,
    (n) => `${n},${scattered(n)},${scattered(n, 0.3)},${['', 'cosine', 'step'][n % 3]},COMPLETE`,
  );
  const { steps } = await imported(['number,value,params_x,params_plan,state', ...rows].join('\n'));
  expect(steps[0].space.plan.choices).toEqual(['cosine', null, 'step']);
});

test.each(
  Object.entries({
    'a parent decides': times(
      12,
      (n) => `${n % 2 ? 'sgd' : 'adam'},${scattered(n)},${n % 2 ? n % 4 : ''},${n}`,
    ),
    'it was added later': times(
      12,
      (n) => `${n % 2 ? 'sgd' : 'adam'},${scattered(n)},${n > 3 ? n % 3 : ''},${n}`,
    ),
  }),
)('an empty cell is an absent parameter where %s', async (_, rows) => {
  expect((await table('optimizer,lr,momentum,loss', rows)).trials[0].params).not.toHaveProperty('momentum');
});

test("scikit-learn's dict shows that a grid lacked a parameter", async () => {
  expect((await sheet('list-of-grids.csv')).trials.at(-1).params).toEqual({ min_samples_leaf: 20 });
});

test('a grid of sixths holds its own best row', async () => {
  const { steps, trials } = await sheet('sixths.csv');
  expect(trials.filter(({ params }) => !contains(steps[0].space.l1_ratio, params.l1_ratio))).toEqual([]);
});

test("hyperopt's lists and MLflow's apostrophes hold numbers", async () => {
  const { trials, steps } = await sheet('hyperopt-vals.csv');
  expect(trials[0].params).toEqual({ lr: 0.0002529838120180262, max_depth: 3, criterion: 1 });
  expect(steps[0].space.criterion.limits).toEqual([0, 2]);
  expect((await sheet('mlflow-negative.csv')).trials.at(-2).params.shift).toBe(-0.19013172509917142);
});

test("a trial is named with the sheet's own number, wherever that differs", async () => {
  expect(trialName(bestOf(await sheet('run-numbers.csv', { direction: 'maximize' })))).toBe(
    'trial 17 (run 18)',
  );
  expect(trialName(bestOf(await sheet('utf16.txt')))).toBe('trial 3');
  const long = await table(
    'name,lr,loss',
    times(2, (n) => `train_the_large_model_8cbbb_0000${n},${n},${n}`),
  );
  expect(trialName(bestOf(long))).toBe('trial 0 (train_the_la…8cbbb_00000)');
});

test("a run's name in a fix's reason leaves only if it is picked", async () => {
  const { notes: _, ...study } = await table('name,lr,loss', ['client-a,0.1,2', 'client-b,0.2,1']);
  const mends = [{ reason: `${trialName(bestOf(study), 'Trial')} leads.`, change: 'Repeat it' }];
  const fixed = { ...study, steps: [{ ...study.steps[0], mends }] };
  const sent = (picked) => sendable(fixed, FRESH_VIEW_STATE, picked).experiment.steps[0].mends[0].reason;
  expect([sent([]), sent(['run'])]).toEqual(['Trial 1 leads.', 'Trial 1 (client-b) leads.']);
});

test('iterations are reports if the result moves along them, and may be repeats if not', async () => {
  const rows = (loss) => times(24, (n) => `${10 ** -(n % 6)},${1 + Math.floor(n / 6)},${loss(n)}`);
  expect(
    (
      await table(
        'lr,iteration,loss',
        rows((n) => 30 - n),
      )
    ).trials,
  ).toHaveLength(6);
  const noisy = rows((n) => (n % 2 ? n : 30 - n));
  await expect(table('lr,iteration,loss', noisy)).rejects.toThrow('whether "iteration" is a parameter');
  expect((await table('lr,iteration,loss', noisy, { params: 'lr' })).trials).toHaveLength(24);
});

test("Hyperband's epochs in a table of Keras Tuner's trials are no parameter", async () => {
  const study = await table('units,tuner/epochs,tuner/round,val_loss', [
    '8,2,0,0.9',
    '16,2,0,0.7',
    '16,6,1,0.5',
  ]);
  expect([statesOf(study), bestOf(study).params]).toEqual([['pruned', 'complete'], { units: 16 }]);
});

test("a tracker's runs for the folds are one trial, whether their metric or their parent's is the result", async () => {
  const header = 'run_id,status,metrics.loss,metrics.mean_loss,params.lr,tags.mlflow.runName';
  const rows = [
    [0.1, 1, 5],
    [0.2, 2, 3],
  ].flatMap(([lr, a, b]) => [
    `a${lr},FINISHED,${a},,${lr},Fold-0`,
    `b${lr},FINISHED,${b},,${lr},Fold-1`,
    `c${lr},FINISHED,,${(a + b) / 2},${lr},all of ${lr}`,
  ]);
  for (const value of ['loss', 'mean_loss'])
    expect((await table(header, rows, { value })).trials.map(({ values }) => values)).toEqual([[3], [2.5]]);
  const logged = times(6, (n) => `r${n},${n},${n % 2},${n % 3}`);
  expect((await table('run_id,metrics.loss,params.lr,params.fold', logged)).trials).toHaveLength(2);
});

test.each([
  ['split', ['70/30', '80/20']],
  ['cost_function', ['mse', 'cross_entropy']],
])('the choices under %s are neither folds nor metrics', async (name, choices) => {
  const rows = times(6, (n) => `${10 ** -(n % 3)},${choices[n % 2]},${scattered(n)}`);
  await expect(table(`lr,${name},accuracy`, rows)).rejects.toThrow(`whether "${name}" is a parameter`);
});

test("a forest's empty depth is None, and an SVM's is absent", async () => {
  const rows = ['rf,5,,1', 'rf,10,,2', 'rf,,,3', 'svm,,1,4', 'svm,,10,5', 'svm,,100,6'];
  const { trials } = await table('model,max_depth,C,loss', rows);
  expect([trials[2].params, trials[3].params]).toEqual([
    { model: 'rf', max_depth: null },
    { model: 'svm', C: 1 },
  ]);
});

test("the iterations in Ray Tune's printed table are a budget", async () => {
  const rows = [9, 1, 3, 9].map((iter, n) => `t${n},TERMINATED,host:${n},${n + 1},${iter},${iter},${n}`);
  const study = await table('Trial name,status,loc,lr,iter,total time (s),loss', rows);
  expect(statesOf(study)).toEqual(['complete', 'pruned', 'pruned', 'complete']);
});
