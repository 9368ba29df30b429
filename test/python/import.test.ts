import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import JSON5 from 'json5';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { importanceOf } from '../../src/analysis/importance.ts';
import { heldParams, stageOf } from '../../src/core/steps/stage.ts';
import { scratchFolder } from '../support/cli.ts';
import { invoke } from '../support/invoke.ts';
import { opened, python } from '../support/python.ts';

const STATES = { COMPLETE: 'complete', PRUNED: 'pruned', FAIL: 'failed', RUNNING: 'running' };
const STUDIES = ['mixed', 'widened', 'moving', 'constrained', 'overlapping', 'odd'];

describe.each(['optuna4', 'optuna5'])('studies written by %s', (environment) => {
  const folder = mkdtempSync(join(tmpdir(), 'parzen-'));
  let read = {};
  beforeAll(async () => {
    read = JSON5.parse((await python(environment, 'test/python/studies/write_studies.py', folder)).stdout);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  const source = (form, name) =>
    form === 'csv'
      ? [join(folder, `${name}.csv`), '--direction', read.csv[name].directions.join()]
      : [join(folder, form), '--study', name];
  const open = (form, name) => opened(...source(form, name));

  describe.each(['sqlite', 'journal', 'csv'])('as %s', (form) => {
    test.each(STUDIES)('every trial of %s is what Optuna reads', async (name) => {
      const { trials, directions } = await open(form, name);
      const started = read[form][name].trials.filter(({ state }) => state !== 'WAITING');
      expect(directions).toEqual(read[form][name].directions);
      expect(trials).toHaveLength(started.length);
      for (const [index, expected] of started.entries()) {
        const { number, state, params, values = null, constraints = [], intermediate = [] } = trials[index];
        expect({
          number,
          state,
          params: new Map(Object.entries(params)),
          values,
          constraints,
          intermediate,
        }).toEqual({
          number: expected.number,
          state: STATES[expected.state],
          params: new Map(Object.entries(expected.params)),
          values: expected.values,
          constraints: expected.constraints,
          intermediate: form === 'csv' ? [] : expected.intermediate,
        });
      }
    });

    test('conditions are inferred, and the waiting trial is reported', async () => {
      const { steps } = await open(form, 'mixed');
      const { stderr } = await invoke('convert', ...source(form, 'mixed'), '--to', 'json');
      const when = Object.entries(steps[0].space).filter(([, parameter]) => parameter.when);
      expect(steps).toHaveLength(1);
      expect(Object.fromEntries(when.map(([name, parameter]) => [name, parameter.when]))).toEqual({
        momentum: { optimizer: ['sgd'] },
        scale_1: { layers: [2, 3] },
        scale_2: { layers: [3] },
      });
      expect(stderr).toMatch(/1 waiting trial.*41/);
    });

    test('trials that overlapped in time are pending', async () => {
      const pending = (await open(form, 'overlapping')).trials.map((trial) => trial.pending ?? []);
      expect(pending).toEqual([0, 3, 6, 9, 12].flatMap((first) => [[], [first], [first, first + 1]]));
      expect((await open(form, 'widened')).trials.filter((trial) => trial.pending)).toEqual([]);
    });
  });

  describe.each(['sqlite', 'journal'])('from %s', (form) => {
    test.each(['mixed', 'widened', 'odd'])(
      "each trial of %s has its own ranges in its step's space",
      async (name) => {
        const { trials, steps } = await open(form, name);
        for (const { number, step } of trials) {
          for (const [parameter, range] of Object.entries(read[form][name].trials[number].ranges)) {
            const { type, when, ...declared } = steps[step].space[parameter];
            expect(
              type === 'categorical'
                ? declared
                : { log: false, step: type === 'int' ? 1 : null, ...declared },
            ).toEqual(range);
          }
        }
      },
    );

    test('a bound that follows another parameter makes no steps', async () => {
      const { steps } = await open(form, 'moving');
      expect(steps).toHaveLength(1);
      expect(
        Object.keys(steps[0].space)
          .filter((name) => steps[0].space[name].moving)
          .sort(),
      ).toEqual(['b', 'm']);
    });

    test.runIf(environment === 'optuna5')("importances under moving bounds are Optuna's", async () => {
      const ours = importanceOf(await open(form, 'moving'));
      expect(ours).toHaveLength(4);
      for (const { parameter, share } of ours)
        expect(share, parameter).toBeCloseTo(read[form].moving.importances[parameter], 8);
    });

    test("the sampler is assumed to have that version's defaults", async () => {
      const modern = environment === 'optuna5';
      expect((await open(form, 'widened')).steps[1].sampler).toMatchObject({
        kind: 'optuna',
        multivariate: modern,
        constantLiar: modern,
      });
      expect((await open(form, 'constrained')).steps[0].sampler.multivariate).toBe(false);
    });
  });

  test("a CSV's proposed scales and types are the real ones", async () => {
    expect((await open('csv', 'mixed')).steps[0].space).toMatchObject({
      lr: { type: 'float', log: true },
      drop: { type: 'float', low: 0, high: 0.5, step: 0.1 },
      width: { type: 'int', log: true },
      batch: { type: 'int', step: 8 },
      bias: { type: 'categorical', choices: [false, true] },
    });
  });
});

test('trials that are only in the -wal file of a killed process are read', async () => {
  const file = join(scratchFolder(), 'study.db');
  const script = `
import optuna, os, sqlite3, sys
reader = sqlite3.connect(sys.argv[1])
reader.execute("PRAGMA journal_mode=WAL")
study = optuna.create_study(storage="sqlite:///" + sys.argv[1])
study.optimize(lambda t: t.suggest_float("x", 0, 1), n_trials=5)
reader.execute("PRAGMA wal_checkpoint(RESTART)")
study.optimize(lambda t: t.suggest_float("x", 0, 1), n_trials=12)
os._exit(0)`;
  await python('optuna5', '-c', script, file);
  expect(statSync(`${file}-wal`).size).toBeGreaterThan(0);
  expect((await opened(file)).trials.map(({ state }) => state)).toEqual(Array(17).fill('complete'));
  expect((await invoke('check', file)).stderr).not.toContain('-wal');
  rmSync(`${file}-wal`);
  expect((await opened(file)).trials).toHaveLength(5);
  expect((await invoke('check', file)).stderr).toMatch(/some may be missing.*-wal/);
});

test('a LightGBMTuner study arrives with its steps and the parameters that each trial trained with', async () => {
  const file = join(scratchFolder(), 'tuner.db');
  const trained = JSON.parse((await python('optuna5', 'test/python/studies/lightgbm_tuner.py', file)).stdout);
  for (const study of [await opened(file), await opened(`${file}.csv`, '--direction', 'minimize')]) {
    expect(study.steps.map(({ name }) => name)).toEqual([
      'feature_fraction',
      'num_leaves',
      'bagging',
      'feature_fraction_stage2',
      'regularization_factors',
      'min_child_samples',
    ]);
    for (const { number, params } of study.trials) {
      expect(Object.keys(params)).toHaveLength(7);
      for (const [name, value] of Object.entries(params))
        expect(value).toBeCloseTo(trained[number][name], 10);
    }
    expect(study.trials.at(-1).params).toMatchObject(heldParams(stageOf(study, 5)));
    expect(Object.keys(heldParams(stageOf(study, 5)))).toHaveLength(6);
  }
});

test.each(['JournalFileStorage', 'SQLite3Storage'])("Rustuna's %s opens too", async (storage) => {
  const file = join(scratchFolder(), 'study');
  const script = `
import json, rustuna, sys
study = rustuna.create_study(storage=rustuna.storages.${storage}(sys.argv[1]))
choices = ["a", None, 1.5, True, 3]
for c in choices:
    study.add_trial(rustuna.create_trial(params={"c": c}, distributions={"c": rustuna.distributions.CategoricalDistribution(choices)}, value=1))
study.optimize(lambda t: t.suggest_float("x", 0, 1) + bool(t.suggest_categorical("c", choices)), n_trials=6)
print(json.dumps([t.params for t in study.trials]))`;
  const written = JSON.parse((await python('optuna5', '-c', script, file)).stdout);
  const { trials, steps } = await opened(file);
  expect(trials.map(({ params }) => params)).toEqual(written);
  expect(steps[0].sampler).toMatchObject({ multivariate: true, bandwidth: 'gap' });
});
