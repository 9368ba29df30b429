import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { explainTrial } from '../../src/core/steps/explain.ts';
import { heldParams, stageOf } from '../../src/core/steps/stage.ts';
import { bestTrial } from '../../src/core/study/trial.ts';
import { scratchFolder } from '../support/cli.ts';
import { startPostgres } from '../support/databases.ts';
import { invoke } from '../support/invoke.ts';
import { expectPasses, opened, withPackage } from '../support/python.ts';

test.each(['notebook', 'optuna4', 'optuna3'])('StepwiseTuner under %s', (version) =>
  expectPasses(version, 'tuners/test_stepwise.py'),
);

test('LightGBMTuner and XGBoostTuner', () => expectPasses('optuna5', 'tuners/test_boosters.py'));

test('a stepwise study opens as its named steps, with the real decisions', async () => {
  const folder = scratchFolder();
  await withPackage('optuna5', 'tuners/studies.py', folder);
  for (const file of ['study.db', 'study.log']) {
    const study = await opened(join(folder, file));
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
    expect((await invoke('check', join(folder, file), '--json')).status).toBeLessThan(2);
    expect((await invoke('convert', join(folder, file), '--to', 'python')).status).toBe(0);
  }
});

test('four processes share a plan on PostgreSQL and agree on the held values, with one killed half way', async () => {
  const server = await startPostgres();
  onTestFinished(() => server.remove());
  const url = `${server.scheme}://writer@127.0.0.1:${server.port}/optuna`;
  const { codes, bests, calls } = JSON.parse((await withPackage('optuna5', 'tuners/workers.py', url)).stdout);
  expect(codes).toEqual([-9, 0, 0, 0]);
  expect(new Set(calls.map(({ pid }) => pid)).size).toBe(4);

  const study = await opened(url);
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
