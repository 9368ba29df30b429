import { expect, test } from 'vitest';
import { runStudy } from '../../src/core/steps/run.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { loadObjective } from '../../src/objectives/registry.ts';
import { MODEL_PARAMETERS } from '../../src/objectives/xgboost/catalogue.ts';
import { loadRuntime } from '../../src/objectives/xgboost/runtime.ts';
import { choice, experiment, float, int } from '../support/studies.ts';

const model = (steps, more = {}, settings = {}) =>
  experiment(steps, { objective: { xgboost: { dataset: 'breast-cancer', ...settings } }, ...more });
const train = async (study) => (await runStudy(study, await loadObjective(study))).trials;
const trialAt = async (defaults, settings = { dataset: 'concrete', rounds: 8 }) =>
  (await train(model([{ trials: 1, space: {} }], { defaults }, settings)))[0];
const scoreAt = async (defaults, settings) => (await trialAt(defaults, settings)).values[0];
const best = (trials) => Math.min(...trials.flatMap(({ values = [] }) => values));

test('a score depends on the parameters and the seed, not on what was trained before', async () => {
  const first = await scoreAt({ subsample: 0.5 });
  await scoreAt({ subsample: 0.7, max_depth: 12 });
  expect(await scoreAt({ subsample: 0.5 })).toBe(first);
});

test('every parameter on offer changes the score, and trains at both ends of its range', async () => {
  const settings = { rounds: 4 };
  const untouched = await scoreAt({}, settings);
  const moved = { learning_rate: 0.1, max_depth: 2, max_leaves: 3, max_bin: 8, max_delta_step: 0.5 };
  for (const [name, { low, high }] of Object.entries(MODEL_PARAMETERS)) {
    const value = moved[name] ?? (high === 1 ? 0.5 : 5);
    expect(await scoreAt({ [name]: value }, settings), name).not.toBe(untouched);
    for (const end of [low, high])
      expect((await trialAt({ [name]: end }, settings)).error, `${name} ${end}`).toBeUndefined();
  }
});

test("LightGBM's names give the scores of their counterparts", async () => {
  const lightgbm = {
    feature_fraction: 0.7,
    num_leaves: 200,
    bagging_fraction: 0.8,
    lambda_l1: 2,
    lambda_l2: 3,
    min_child_samples: 2,
  };
  const xgboost = {
    colsample_bytree: 0.7,
    max_leaves: 200,
    max_depth: 0,
    subsample: 0.8,
    reg_alpha: 2,
    reg_lambda: 3,
    min_child_weight: 2,
  };
  expect(await scoreAt(lightgbm)).toBe(await scoreAt(xgboost));
});

test.each([
  [{ max_dept: int(1, 3) }, {}, /steps\[0\]\.space: XGBoost has no parameter "max_dept"/],
  [{ constructor: int(1, 3) }, {}, /no parameter "constructor"/],
  [{ subsample: float(0.5, 1.5) }, {}, /"subsample" cannot be 1.5/],
  [{ max_depth: float(2, 8) }, {}, /"max_depth" is a whole number/],
  [{ gamma: choice(1, 'high') }, {}, /"gamma" cannot be "high"/],
  [{}, { defaults: { reg_alpha: -1 } }, /defaults: "reg_alpha" cannot be -1/],
  [{ lambda: float(0, 1) }, { defaults: { lambda_l2: 1 } }, /"lambda" and "lambda_l2" are the same/],
  [{ colsample_bylevel: float(0.5, 1) }, {}, /"colsample_bylevel" is not offered here/],
  [{}, { defaults: { bagging_freq: 3 } }, /"bagging_freq" is not offered here/],
  [{}, { directions: ['maximize'] }, /use \["minimize"\]/],
])('refuses %j %j by name', async (space, more, message) => {
  await expect(loadObjective(model([{ trials: 1, space }], more))).rejects.toThrow(message);
});

test('a study that 0.1.0 began can finish a step that tunes what is no longer offered', async () => {
  const space = { bagging_freq: int(1, 7) };
  const begun = parseExperiment({
    version: 1,
    objective: { xgboost: { dataset: 'concrete', rounds: 2 } },
    defaults: { bagging_freq: 0 },
    steps: [{ space, sampler: { kind: 'tpe' }, trials: 2, workers: 1, history: 'all' }],
    trials: [{ number: 0, step: 0, state: 'complete', params: { bagging_freq: 5 }, values: [9] }],
  });
  expect((await train(begun)).map(({ state }) => state)).toEqual(['complete', 'complete']);
});

test('scale_pos_weight is for two classes alone', async () => {
  await expect(trialAt({ scale_pos_weight: 0.9 })).rejects.toThrow(/"scale_pos_weight" is not offered here/);
  expect(await scoreAt({ scale_pos_weight: 1 })).toBe(await scoreAt({}));
});

test('min_child_samples counts rows in classification too, as in LightGBM', async () => {
  const at = (min_child_samples) => scoreAt({ num_leaves: 31, min_child_samples }, {});
  // LightGBM 4.7 gives 0.10 to 0.12 here. With 200 of 379 rows in a leaf, no split is possible.
  expect(await at(50)).toBeLessThan(0.12);
  expect(await at(100)).toBeLessThan(0.14);
  expect(await at(200)).toBeGreaterThan(0.65);
});

test('training stops early, and the value is that of the best round', async () => {
  const { intermediate, values } = await trialAt({ learning_rate: 1 }, { rounds: 200, earlyStopping: 5 });
  expect(intermediate.length).toBeLessThan(200);
  expect(intermediate.at(-6)[1]).toBe(values[0]);
  expect(Math.min(...intermediate.map(([, value]) => value))).toBe(values[0]);
});

test('a pruner saves boosting rounds and still finds as good a trial', async () => {
  const step = {
    trials: 16,
    sampler: { kind: 'random' },
    space: { min_child_weight: float(0.1, 100, { log: true }) },
  };
  const rounds = (trials) => trials.reduce((sum, { intermediate }) => sum + intermediate.length, 0);
  const whole = await train(model([step]));
  const pruned = await train(model([{ ...step, pruner: { kind: 'median', warmupSteps: 5 } }]));
  expect(rounds(pruned)).toBeLessThan(0.7 * rounds(whole));
  expect(best(pruned)).toBeLessThan(1.05 * best(whole));
});

test('memory does not grow with the number of trials', async () => {
  const { memory } = (await loadRuntime())();
  const trials = (count) => train(model([{ trials: count, space: {} }], {}, { rounds: 3 }));
  await trials(1);
  const size = memory.buffer.byteLength;
  await trials(200);
  expect(memory.buffer.byteLength).toBe(size);
});
