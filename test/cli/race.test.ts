import { expect, test } from 'vitest';
import { entrantOf } from '../../src/analysis/race/entrants.ts';
import { raceOf } from '../../src/analysis/race/race.ts';
import { experimentOfRun, runOnce } from '../../src/analysis/race/run.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { parzen, scratchFile } from '../support/cli.ts';
import { invoke } from '../support/invoke.ts';
import { float, int } from '../support/studies.ts';

const widening = (step = {}, more = {}) => ({
  version: 1,
  objective: { formula: '(x - 1.6)**2 + y + noise(0.01)' },
  constraints: ['0.2 - y'],
  steps: [1, 2].map((high) => ({ trials: 15, space: { x: float(0, high), y: float(0, 1) }, ...step })),
  ...more,
});
const file = (content) => scratchFile('study.json', content);

async function json(...args) {
  const { status, stdout, stderr } = await invoke(...args, '--json');
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

async function bestsOfRuns(study) {
  const bests = [];
  for (const seed of ['0', '1', '2']) {
    const { trials, best } = await json('run', file(study), '--seed', seed);
    bests.push(trials[best].values[0]);
  }
  return bests;
}

test('pruners race on equal epochs, under each sampler', async () => {
  const file = scratchFile('plan.json', {
    version: 1,
    objective: { formula: 'x + 1 / epoch', epochs: 10 },
    steps: [{ trials: 5, space: { x: { type: 'float', low: 0, high: 1 } } }],
  });
  const { stdout } = await invoke(
    'race',
    file,
    '--samplers',
    'random',
    '--pruners',
    'none,halving',
    '--seeds',
    '3',
    '--epochs',
    '80',
  );
  expect(stdout).toContain('after 80 epochs');
  expect(stdout).toMatch(/^random \+ no pruner .* 8$/m);
  expect(stdout).toMatch(/^random \+ halving .* \d\d$/m);
});

test("each seed's result is that of `parzen run --seed` with the sampler's defaults", async () => {
  const tuned = widening({ sampler: { kind: 'tpe', gamma: 0.5 } }, { seed: 9 });
  expect(await json('race', file(tuned), '--samplers', 'tpe,random', '--seeds', '3')).toEqual({
    tpe: await bestsOfRuns(widening()),
    random: await bestsOfRuns(widening({ sampler: { kind: 'random' } })),
  });
});

test('named entrants keep their settings, whatever their names', async () => {
  const settings = { sampler: { kind: 'tpe', startupTrials: 4 }, history: 'step' };
  const entrants = scratchFile('entrants.json', [{ name: '__proto__', ...settings }]);
  const result = await json(
    'race',
    file(widening()),
    '--samplers',
    'random',
    '--entrants',
    entrants,
    '--seeds',
    '3',
  );
  expect(Object.entries(result)).toEqual([
    ['random', expect.any(Array)],
    ['__proto__', await bestsOfRuns(widening(settings))],
  ]);
});

test('stored trials are dropped', async () => {
  const race = (study) => json('race', file(study), '--samplers', 'tpe', '--seeds', '2');
  expect(await race(await json('run', file(widening()), '--seed', '5'))).toEqual(await race(widening()));
});

test('a seed with nothing feasible is null, and an infinite best is a string', async () => {
  const race = (more) => json('race', file(widening({}, more)), '--samplers', 'random', '--seeds', '1');
  expect(await race({ constraints: ['1'] })).toEqual({ random: [null] });
  expect(await race({ objective: { formula: 'inf' }, directions: ['maximize'] })).toEqual({
    random: ['Infinity'],
  });
});

test('without --json it prints the standings and a verdict', async () => {
  const steps = [{ space: { x: int(0, 39) }, sampler: { kind: 'grid' } }];
  const study = file({ version: 1, objective: { formula: 'abs(x - 20)' }, steps });
  const { stdout } = await invoke('race', study, '--samplers', 'random,grid', '--seeds', '60');
  expect(stdout).toContain('after 40 trials, over 60 seeds (lower is better)');
  expect(stdout).toMatch(/grid against random +\d+ +0 +\d+ +\d+% to 100% +grid is better/);
  expect(stdout).toContain('Verdict: grid wins.');
});

test.each([
  [widening(), ['--samplers', 'tpe,cma'], 'There is no sampler "cma"'],
  [widening(), ['--samplers', 'tpe,tpe'], 'two entrants are called "tpe"'],
  [widening(), ['--samplers', 'tpe,hill-climb'], 'the entrant "hill-climb" cannot run: steps[0].space.x'],
  [widening(), ['--seeds', '1001'], 'from 1 to 1000'],
  [widening(), ['--entrants', 'missing.json'], 'cannot read missing.json'],
  [widening({}, { objective: undefined, constraints: [] }), [], 'no objective'],
  [widening({}, { objective: { formula: 'x + z' } }), [], '"z"'],
])('bad input %# is refused with its cause', async (study, flags, message) => {
  const { status, stdout, stderr } = await invoke('race', file(study), ...flags);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain(message);
});

test('a race of models, which threads share, has each run in its place', async () => {
  const plan = parseExperiment({
    version: 1,
    objective: { xgboost: { dataset: 'breast-cancer', folds: 2, rounds: 2 } },
    steps: [{ trials: 2, space: { learning_rate: float(0.1, 1) } }],
  });
  const race = raceOf(plan, { entrants: ['random', 'grid'].map(entrantOf), seeds: 20 });
  const { stdout } = parzen('race', file(plan), '--samplers', 'random,grid', '--seeds', '20', '--json');
  const expected = { random: [], grid: [] };
  for (const [lane, bests] of Object.values(expected).entries())
    while (bests.length < race.seeds)
      bests.push((await runOnce(experimentOfRun(race, lane, bests.length), race)).best);
  expect(JSON.parse(stdout)).toEqual(expected);
  expect(new Set(Object.values(expected).flat()).size).toBe(40);
});
