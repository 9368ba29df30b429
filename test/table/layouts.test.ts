import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withFix } from '../../src/analysis/findings/apply.ts';
import { findingsOf } from '../../src/analysis/findings/findings.ts';
import { floatValue, valueFrom } from '../../src/core/space/value.ts';
import { trialsToCsv } from '../../src/formats/table/write.ts';
import { imported, scattered, times } from '../support/optuna.ts';
import { completeTrials, experiment, float } from '../support/studies.ts';

const fixture = (name) => readFileSync(`test/fixtures/tables/${name}`);
/** With no flag, so that a question is a refusal. */
const unasked = (content, flags = {}) => imported(content, flags);
const paramsOf = ({ trials }) => trials.map(({ params }) => params);
const namesOf = ({ steps }) => Object.keys(steps[0].space);
const rmse = ({ lr, depth }) => (Math.log10(lr) + 2) ** 2 + depth / 10;

test.each(['optuna.csv', 'optuna.xlsx', 'optuna-two-rows.xlsx', 'dashboard.csv'])(
  '%s holds the study that wrote it',
  async (name) => {
    const { trials, directions, names } = await unasked(fixture(name));
    expect([trials.length, directions, names]).toEqual([8, ['minimize', 'maximize'], ['rmse', 'recall']]);
    for (const { params, values, attrs } of trials) {
      expect(values[0]).toBeCloseTo(rmse(params), 10);
      expect(attrs).toEqual({ folds: [1, 2], size: params.depth * 100 });
    }
  },
);

test.each([
  ['Notes,Number,State,loss,Param x', 'fine,0,COMPLETE,1,2'],
  ['Number,State,loss,remarks,Param x', '0,COMPLETE,1,fine,2'],
  ['Number,State,loss,Param x,price', '0,COMPLETE,1,2,0.35'],
])("a column added to optuna-dashboard's download is no objective: %s", async (header, row) => {
  const { names, trials } = await unasked(`${header}\n${row}`);
  expect([names, Object.keys(trials[0].attrs).length]).toEqual([['loss'], 1]);
});

test("Optuna's times are kept, and a workbook's duration in days is not taken for seconds", async () => {
  expect((await unasked(fixture('optuna.csv'))).trials[0]).toMatchObject({
    started: '2027-01-01T00:08:40.094',
    seconds: 0.000552,
  });
  const days =
    'number,value_loss,datetime_start,datetime_complete,duration,params_x\n0,1,2026-01-01 00:00:00,2026-01-01 12:00:00,0.5,1';
  expect((await unasked(days)).trials[0].seconds).toBe(43_200);
});

test('stated distributions are the ranges, and tell a choice of None', async () => {
  const study = await unasked(fixture('optuna-distributions.csv'));
  expect(study.steps[0].space).toEqual({
    depth: { type: 'int', low: 2, high: 9 },
    lr: { type: 'float', low: 1e-4, high: 1, log: true },
    weights: { type: 'categorical', choices: [null, 'balanced'] },
  });
  expect(study.trials[0].params.weights).toBeNull();
  expect((await imported(fixture('all-attrs.csv'))).trials[0]).toMatchObject({
    constraints: [0.0044528805284078776],
    intermediate: [[0, 0.005547119471592123]],
  });
});

test("scikit-learn's test score is maximised, and its dict tells None", async () => {
  const study = await unasked(fixture('sklearn.csv'));
  expect(study).toMatchObject({
    directions: ['maximize'],
    notes: expect.stringContaining('as scikit-learn does'),
  });
  expect(study.trials[0]).toMatchObject({
    params: { ccp_alpha: floatValue(0), criterion: 'gini', max_depth: null },
    values: [0.9533333333333334],
    attrs: { mean_train_score: 1, std_train_score: 0 },
    seconds: 0.001692,
  });
});

test('of two scorers the user picks one, or both in any order', async () => {
  const file = fixture('sklearn-two-scorers.csv');
  await expect(unasked(file)).rejects.toThrow(
    /--value.*"mean_test_accuracy" and "mean_test_neg_log_loss"\. /,
  );
  const both = await unasked(file, {
    value: 'mean_test_neg_log_loss,mean_test_accuracy',
    params: 'param_max_depth,criterion',
  });
  expect(both.directions).toEqual(['maximize', 'maximize']);
  expect(both.trials[0]).toMatchObject({
    values: [-1.6820371581588005, 0.9533333333333334],
    attrs: { ccp_alpha: 0 },
  });
  expect(namesOf(both)).toEqual(['criterion', 'max_depth']);
});

test("MLflow's runs come oldest first, and are judged by the held-out metric", async () => {
  const study = await unasked(fixture('mlflow.csv'));
  expect(paramsOf(study).map(({ lr }) => lr)).toEqual([0.1, 0.01, 0.003, 0.5]);
  expect(study.trials.map(({ state }) => state)).toEqual(['complete', 'complete', 'complete', 'failed']);
  expect(study).toMatchObject({ names: ['val_rmse'], directions: ['minimize'] });
});

test.each(
  Object.entries({
    "MLflow's page": `Start Time,Duration,Run ID,Name,Source Type,Source Name,User,Status,depth,lr,seed,rmse
2026-03-01 10:05:00,1.5min,b2,calm-owl-2,LOCAL,train.py,me,FINISHED,5,0.01,1,0.4
2026-03-01 10:00:00,500ms,a1,shy-cat-1,LOCAL,train.py,me,FINISHED,3,0.1,2,0.7`,
    'Weights & Biases': `"Name","State","Notes","User","Tags","Created","Runtime","Sweep","depth","device","lr","epoch","train/loss","val/loss"
"calm-sweep-2","finished","-","","","2026-03-01T10:05:00.000Z","90","k3x","5","cuda","0.01","7","0.1","0.4"
"shy-sweep-1","finished","-","","","2026-03-01T10:00:00.000Z","0.5","k3x","3","cuda","0.1","9","0.2","0.7"`,
    "Weights & Biases' API": `,summary,config,name
0,"{'_runtime': 0.5, '_wandb': {'runtime': 0}, 'loss': 0.7}","{'lr': 0.1, 'depth': 3}",shy-sweep-1
1,"{'_runtime': 90, '_wandb': {'runtime': 90}, 'loss': 0.4}","{'lr': 0.01, 'depth': 5}",calm-sweep-2`,
    'Ray Tune': `,loss,timestamp,checkpoint_dir_name,done,training_iteration,trial_id,date,time_this_iter_s,time_total_s,pid,hostname,node_ip,time_since_restore,iterations_since_restore,config/lr,config/depth,logdir
0,0.7,1772359200,,False,1,a1_00000,2026-03-01_10-00-00,0.5,0.5,71,host,127.0.0.1,0.5,1,0.1,3,a1_00000
1,0.4,1772359590,,False,4,a1_00001,2026-03-01_10-06-30,20,90,72,host,127.0.0.1,90,4,0.01,5,a1_00001`,
    'a sheet':
      'trial,mse,depth,lr,Time (min),notes\n2,0.4,5,0.01,1.5,"better, slow"\n1,0.7,3,0.1,0.00833333333,first\nAverage,0.55,,,,',
  }),
)('%s opens with no question', async (_, text) => {
  expect(
    (await unasked(text)).trials.map(({ params, values, seconds }) => [params, values, seconds]),
  ).toEqual([
    [{ depth: 3, lr: 0.1 }, [0.7], 0.5],
    [{ depth: 5, lr: 0.01 }, [0.4], 90],
  ]);
});

test('an index, a time, an ID or a spread is not a parameter', async () => {
  const rows = times(
    6,
    (n) => `${n + 1},r${n},2026-01-0${n + 1},${n},${scattered(n)},${n % 2 ? 'l1' : 'l2'},${n / 8},0.0${n}`,
  );
  const study = await unasked(['Versuch,run_id,date,seed,loss_weight,loss,f1,f1_std', ...rows].join('\n'));
  expect([namesOf(study), study.names]).toEqual([['loss_weight', 'loss'], ['f1']]);
});

test.each([
  ['k', (n) => n + 1],
  ['drop_path', (n) => n / 10],
  ['rank', (n) => 8 << (n % 3)],
  ['cost', (n) => 10 ** (n % 3)],
  ['model_id', (n) => (n % 2 ? 'org/small' : 'org/large')],
])('%s is a parameter, though it looks like an index, a label or a metric', async (name, cell) => {
  const rows = times(6, (n) => `${cell(n)},${n % 2},${scattered(n + 1)}`);
  expect(namesOf(await unasked([`${name},gamma,valloss`, ...rows].join('\n')))).toEqual([name, 'gamma']);
});

test("a ranking and a tracker's seeds and folders are not parameters", async () => {
  const sheet = times(6, (n) => `${n % 2},${6 - n},${scattered(n)}`);
  expect(namesOf(await unasked(['lr,rank,loss', ...sheet].join('\n')))).toEqual(['lr']);
  const runs = times(6, (n) => `r${n},${n % 2},${n},out/${n},${scattered(n)}`);
  const header = 'run_id,params.lr,params.seed,params.output_dir,metrics.loss';
  expect(namesOf(await unasked([header, ...runs].join('\n')))).toEqual(['lr']);
});

test('a parent run is no trial, and its summary is not the result', async () => {
  const { trials, names } = await unasked(
    'run_id,metrics.rmse,metrics.best_rmse,params.lr,params.n_trials\na,2,,0.1,\nb,1,,0.2,\nc,,1,,2',
  );
  expect([trials.length, names]).toEqual([2, ['rmse']]);
});

test("a tracker's page is asked about only for the columns that could be metrics", async () => {
  const rows = times(6, (n) => `r${n},s,${n % 3},128,cuda,4,${n % 2},${97.5 * (n % 3)},${scattered(n)}`);
  const header = 'Name,Sweep,act_bits,batch,device,num_workers,weight_bits,memory_mb,test_acc';
  await expect(unasked([header, ...rows].join('\n'))).rejects.toThrow(
    /whether "memory_mb" is a parameter.*--params act_bits,weight_bits\n/s,
  );
});

test.each([
  ['lr,val_loss,val_acc\n0.1,1,0.5\n0.2,2,0.4', /--value COLUMN. It could be: "val_loss" and "val_acc"/],
  ['a,b\n0.1,1\n0.2,2', /--value COLUMN. It could be: "a" and "b"/],
  ['epoch,loss\n1,0.5\n2,0.4', /--params/],
  ['lr,score\n0.1,1\n0.2,2', /--direction minimize or --direction maximize/],
])('%j leaves a question open', (text, message) => expect(unasked(text)).rejects.toThrow(message));

test('a percentage is a share, a word fails the trial, and a spread is dropped', async () => {
  const { trials, directions } = await unasked(
    'lr,accuracy\n0.1,80.73%\n0.2,diverged\n0.3,0.9 ± 0.01\n0.4,tensor(0.5)',
  );
  expect([directions, trials.map(({ values, error }) => values?.[0] ?? error)]).toEqual([
    ['maximize'],
    [0.8073, 'diverged', 0.9, 0.5],
  ]);
});

test('a table that was edited by hand keeps its trials', async () => {
  const rates = async (text) => paramsOf(await unasked(text)).map(({ lr }) => lr);
  expect(await rates('lr,loss,\n0.2,1,1\n0.1,2,0')).toEqual([0.1, 0.2]);
  expect(await rates('lr,loss\n０．１,1\n0.2,2\n0.1,3')).toEqual([0.1, 0.2, 0.1]);
  expect(await rates("param_lr,params,mean_test_score\n0.1,oops,1\n0.2,{'lr': 0.2},2")).toEqual([0.1, 0.2]);
  await expect(rates('lr,loss\n#REF!,1\n0.2,2')).rejects.toThrow('row 2: "#REF!" under "lr" is not a number');
});

test('a dict keeps its points in a sheet with decimal commas', async () => {
  const { trials } = await unasked(
    "param_C;params;mean_test_score\n1,125;{'C': 1.125};0,75\n0,5;{'C': 0.5};0,8",
  );
  expect(trials.map(({ params, values }) => [params.C, values[0]])).toEqual([
    [1.125, 0.75],
    [0.5, 0.8],
  ]);
});

test('a column of dicts holds the parameters', async () => {
  const study = await imported(
    `number,value,params\n0,0.81,"{'lr': np.float64(0.1), 'h': (8, 4)}"\n1,0.92,"{'lr': 0.01, 'h': (8,)}"`,
  );
  expect(paramsOf(study)).toEqual([
    { lr: 0.1, h: valueFrom({ tuple: [8, 4] }) },
    { lr: 0.01, h: valueFrom({ tuple: [8] }) },
  ]);
});

test('a column is read one way, and distinct texts stay distinct', async () => {
  const choices = async (content, name) => (await imported(content)).steps[0].space[name].choices;
  expect(await choices(fixture('layer-sizes.csv'), 'hidden')).toEqual([
    '64,32',
    '128,64',
    '256,128',
    '512,256,128',
  ]);
  expect(await choices('value,params_h\n0.5,"256,128"\n0.25,"512,256"', 'h')).toEqual(['256,128', '512,256']);
  expect(await choices(fixture('versions.csv'), 'python')).toEqual(['3.1', '3.10', '3.11']);
  expect(await choices(fixture('versions.csv'), 'sep')).toHaveLength(3);
});

test("pandas' index puts sorted rows back in order", async () => {
  expect((await imported(fixture('sorted-index.csv'))).trials[8].values).toEqual([3.0000390276255353]);
});

test('a day is not guessed from a month', async () => {
  const first = async (other) =>
    (await unasked(`lr,loss,date\n1,1,02/03/2026 10:00\n2,2,${other} 10:00`)).trials[0];
  expect((await first('13/03/2026')).started).toBe('2026-03-02T10:00:00.000');
  expect((await first('03/13/2026')).started).toBe('2026-02-03T10:00:00.000');
  expect(await first('03/03/2026')).toMatchObject({ attrs: { date: '02/03/2026 10:00' } });
});

test('guessed ranges stay near the values', async () => {
  const { space } = (await unasked('C,loss\n1,0.5\n10,0.4\n100,0.3\n1000,0.6')).steps[0];
  expect(space.C).toMatchObject({ low: 1, high: 1000, log: true });
  expect((await imported(fixture('leaves.csv'))).steps[0].space.num_leaves).toEqual({
    type: 'int',
    low: 30,
    high: 260,
    guessed: true,
  });
  expect((await unasked(fixture('pipeline.csv'))).steps[0].space.model__regressor__max_iter).toMatchObject({
    type: 'int',
    low: 1,
    high: 10,
  });
});

test('advice on a guessed range says so, until the range is stated or fixed', async () => {
  const text = `x,y,loss\n${times(60, (n) => `${scattered(n)},${scattered(n, 0.4142)},${-scattered(n) - scattered(n, 0.4142)}`).join('\n')}`;
  const marks = (study) =>
    Object.fromEntries(
      findingsOf(study)
        .filter(({ kind }) => kind === 'at-bound')
        .map((each) => [each.parameter, /guessed/.test(each.message)]),
    );
  const { notes: _notes, ...study } = await unasked(text);
  expect(marks(study)).toEqual({ x: true, y: true });
  expect(marks(await unasked(text, { range: ['x=0:1'] }))).toEqual({ x: false, y: true });
  const mended = withFix(
    study,
    findingsOf(study).find(({ parameter }) => parameter === 'x'),
  );
  expect(mended.steps[1].space.x.guessed).toBeUndefined();
  expect(marks(mended).y).toBe(true);
});

test('attributes, times and names come back from an exported CSV', async () => {
  const trials = completeTrials([
    [{ x: 0.5 }, 1],
    [{ x: 0.25 }, 2],
  ]).map((trial, n) => ({
    ...trial,
    attrs: { size: n, id: '007', folds: [1, { a: null }], best: n === 0, note: '=1+1' },
    started: `2026-03-0${1 + 2 * n}T10:00:00.000Z`,
    seconds: 90_061.000_25 * n,
  }));
  const again = await unasked(
    trialsToCsv(experiment([{ trials: 2, space: { x: float(0, 1) } }], { trials, names: ['val loss'] })),
  );
  expect([again.trials, again.names]).toEqual([trials, ['val loss']]);
});
