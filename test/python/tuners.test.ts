import { execFile } from 'node:child_process';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { adaptorEnvironment, pythonWith } from '../../scripts/python-env.ts';
import { readExperiment } from '../../src/cli/input.ts';
import { divertTo } from '../../src/cli/terminal.ts';
import { explainTrial } from '../../src/core/steps/explain.ts';
import { heldParams, stageOf } from '../../src/core/steps/stage.ts';
import { bestTrial } from '../../src/core/study/trial.ts';
import { experimentFromJson, experimentToJson } from '../../src/experiment/file.ts';
import { parzen, scratchFolder } from '../support/cli.ts';
import { startPostgres } from '../support/databases.ts';

const run = (version, script, ...args) =>
  promisify(execFile)(pythonWith(version), [resolve('test/python/tuners', script), ...args], {
    env: { ...adaptorEnvironment(), OMP_NUM_THREADS: '1' },
  });

divertTo(() => {});

test.each(['notebook', 'optuna5', 'optuna4', 'optuna3'])('StepwiseTuner under %s', async (version) => {
  expect((await run(version, 'test_stepwise.py')).stderr).toMatch(/Ran \d\d tests.*\s+OK\n$/);
});

test('LightGBMTuner and XGBoostTuner', async () => {
  expect((await run('optuna5', 'test_boosters.py')).stderr).toMatch(/Ran \d+ tests.*\s+OK\n$/);
});

test('a stepwise study opens as its named steps, with the real decisions', async () => {
  const folder = scratchFolder();
  await run('optuna5', 'studies.py', folder);
  for (const file of ['study.db', 'study.log']) {
    const study = experimentFromJson(experimentToJson(await readExperiment(join(folder, file), {})));
    const { steps, trials } = study;
    expect([...new Set(steps.map(({ name }) => name))]).toEqual([
      'shape',
      'rate',
      'n again',
      'feature_fraction again',
      "Optuna's",
      undefined,
    ]);
    expect(steps[2]).toMatchObject({
      pruner: { kind: 'median' },
      widened: expect.stringMatching(/rate moved/),
    });
    expect(heldParams(stageOf(study, 1))).toMatchObject({ n: 4, layers: steps[0].space.layers.choices[1] });
    const ours = trials.filter(({ sampled }) => sampled);
    expect(ours).toHaveLength(trials.length - 5);
    for (const { number, params } of ours)
      expect(explainTrial(study, number).decision.suggestion, `trial ${number}`).toEqual(params);
    expect(parzen('check', join(folder, file), '--json').status).toBeLessThan(2);
    expect(parzen('convert', join(folder, file), '--to', 'python').status).toBe(0);
  }
});

test('four processes share a plan on PostgreSQL and agree on the held values, with one killed half way', async () => {
  const server = await startPostgres();
  onTestFinished(() => server.remove());
  const url = `${server.scheme}://writer@127.0.0.1:${server.port}/optuna`;
  const { codes, bests, calls } = JSON.parse((await run('optuna5', 'workers.py', url)).stdout);
  expect(codes).toEqual([-9, 0, 0, 0]);
  expect(new Set(calls.map(({ pid }) => pid)).size).toBe(4);

  const study = await readExperiment(url, {});
  const inStep = (name) => study.trials.filter(({ step }) => study.steps[step].name === name);
  const given = (trial) => calls.find(({ number }) => number === trial.number).params;
  const [grid, x, y] = ['grid', 'x', 'y'].map(inStep);
  expect(study.trials.filter(({ state }) => state !== 'complete')).toMatchObject([
    { number: 14, state: 'failed', error: 'its worker died' },
  ]);
  expect([grid.length, x.length, y.length]).toEqual([8, 25, 8]);
  expect(new Set(grid.map((trial) => JSON.stringify(given(trial)))).size).toBe(8);
  expect(x.filter((trial) => given(trial).x === given(study.trials[14]).x).length).toBeGreaterThan(1);
  for (const trial of x) expect(given(trial)).toMatchObject({ a: 3, b: 'q', y: 0 });
  const held = given(bestTrial([...grid, ...x], study.directions));
  for (const trial of y) expect(given(trial)).toMatchObject({ a: 3, b: 'q', x: held.x });
  expect(bests).toEqual(Array(3).fill(given(bestTrial(study.trials, study.directions))));
});
