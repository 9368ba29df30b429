import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { floatValue } from '../../src/core/space/value.ts';
import { scratchFile, scratchFolder } from '../support/cli.ts';
import { readExperiment as opened } from '../support/quiet-input.ts';

const PROJECT = 'test/fixtures/tools/keras';

function folderOf(files) {
  const folder = scratchFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

test('a Keras Tuner project has its declared ranges, conditions and direction', async () => {
  const { steps, directions, names, trials } = await opened(PROJECT);
  expect([directions, names, steps.length]).toEqual([['maximize'], ['skill'], 1]);
  expect(steps[0].space).toEqual({
    batch: { type: 'categorical', choices: [16, 32, 64, 128] },
    epochs: { type: 'categorical', choices: [5] },
    decay: { type: 'categorical', choices: [false, true] },
    rate: { type: 'categorical', choices: [0.5, floatValue(1)], when: { decay: [true] } },
    lr: { type: 'float', low: 1e-4, high: 1, log: true },
    units: { type: 'int', low: 8, high: 64, step: 8 },
    optimizer: { type: 'categorical', choices: ['adam', 'sgd'] },
    momentum: { type: 'float', low: 0, high: 0.9, step: 0.1, when: { optimizer: ['sgd'] } },
  });
  expect(trials[2]).toMatchObject({
    state: 'failed',
    error: expect.stringMatching(/^[\w.]+: out of memory$/),
  });
});

/** As version 1.0 wrote it: a random ID, every step a number, and values for inactive parameters too. */
function oldTrial(id, model, units, score) {
  const int = (low, high, parent) => ({
    class_name: 'Int',
    config: {
      name: 'units',
      min_value: low,
      max_value: high,
      step: 1,
      sampling: null,
      conditions: [{ class_name: 'Parent', config: { name: 'model', values: [parent] } }],
    },
  });
  const choice = {
    class_name: 'Choice',
    config: { name: 'model', conditions: [], values: ['mlp', 'cnn', 'linear'] },
  };
  const metric = (direction, value) => ({
    direction,
    observations: [{ value: [value - 0.125, value + 0.125], step: 0 }],
  });
  const trial = {
    trial_id: id,
    hyperparameters: { space: [choice, int(1, 9, 'mlp'), int(10, 20, 'cnn')], values: { model, units } },
    metrics: { metrics: { loss: metric('min', 3), val_accuracy: metric('max', score) } },
    score,
    status: 'COMPLETED',
  };
  return [`old/trial_${id}/trial.json`, JSON.stringify(trial).replace('"score":null', '"score":NaN')];
}

test('an old project opens too, from the folder above it, with a name that has two scopes', async () => {
  const trials = [
    oldTrial('a1f', 'mlp', 3, 0.5),
    oldTrial('b2e', 'cnn', 12, 0.75),
    oldTrial('c3d', 'linear', 4, 0.25),
    oldTrial('d4c', 'mlp', 2, Number.NaN),
  ];
  const [path, text] = trials[3];
  const study = await opened(
    folderOf({ ...Object.fromEntries(trials), [path]: text.replaceAll('[null,null]', '[NaN]') }),
  );
  expect(study.steps[0].space.units).toMatchObject({ low: 1, high: 20, when: { model: ['mlp', 'cnn'] } });
  expect([
    study.directions,
    study.trials[1].attrs.run,
    study.trials[2].params,
    study.trials[3].state,
  ]).toEqual([['maximize'], 'b2e', { model: 'linear' }, 'failed']);
});

test('of several projects one is picked, and a broken trial is named', async () => {
  await expect(opened(dirname(PROJECT))).rejects.toThrow(/--study NAME:\n {2}keras \(8 trials/);
  expect((await opened(dirname(PROJECT), { study: 'keras-hyperband' })).names).toEqual(['val_loss']);
  const folder = scratchFolder();
  cpSync(PROJECT, folder, { recursive: true });
  writeFileSync(join(folder, 'trial_3/trial.json'), '{"trial_id": "3", "hyperp');
  await expect(opened(folder)).rejects.toThrow('trial_3/trial.json is not as Keras Tuner writes it');
});

test.each([
  ['study.bin', Buffer.from('\x80\x04\x95\x05K\x01.', 'latin1'), 'pp.show(joblib.load(…))'],
  ['study.joblib', Buffer.from([0x78, 0x5e, 0xff]), 'never unpickled'],
  ['runs.parquet', 'PAR1\x15', 'read_parquet'],
  [
    'ax.json',
    '{"_type": "AxClient", "experiment": {"__type": "Experiment"}, "steps": [1]}',
    'saved Ax experiment',
  ],
  ['runhistory.json', '{"stats": {}, "data": [], "configs": {}, "config_origins": {}}', "SMAC's run history"],
  ['oracle.json', readFileSync(`${PROJECT}/oracle.json`), 'open the folder'],
  ['trial.json', readFileSync(`${PROJECT}/trial_0/trial.json`), 'open the folder'],
  ['runs.json', '[{"lr": 0.1, "loss": 2}]', 'read_json'],
])('%s is named for what it is, with the way in', async (name, content, words) => {
  await expect(opened(scratchFile(name, content))).rejects.toThrow(words);
});

test.each([
  [{ '0/meta.yaml': '' }, 'mlflow.search_runs('],
  [{ 'tuner.pkl': '' }, 'ExperimentAnalysis'],
  [{ 'oracle.json': '{}' }, 'has no trial_*/trial.json'],
  [{ 'notes.txt': '', 'runs.csv': '' }, 'open a file in it, such as "runs.csv"'],
])('a folder with %j is named too', async (files, words) => {
  await expect(opened(folderOf(files))).rejects.toThrow(words);
});

test('a plan that PowerShell saved opens, in either byte order', async () => {
  const plan = readFileSync('test/fixtures/v1/tpe.plan.json', 'utf8');
  const bytes = Buffer.from(`\ufeff${plan.replaceAll('\n', '\r\n')}`, 'utf16le');
  const expected = await opened(scratchFile('plan.json', plan));
  expect(await opened(scratchFile('plan.json', bytes))).toEqual(expected);
  expect(await opened(scratchFile('plan.json', bytes.swap16()))).toEqual(expected);
});
