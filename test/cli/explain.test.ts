import { expect, test } from 'vitest';
import cases from '../fixtures/tpe-decisions.json';
import { scratchFile } from '../support/cli.ts';
import { invoke } from '../support/invoke.ts';
import { choice, float, int } from '../support/studies.ts';

const ran = async (plan) => {
  const { stdout } = await invoke(
    'run',
    typeof plan === 'string' ? plan : scratchFile('plan.json', plan),
    '--json',
  );
  return { file: scratchFile('study.json', stdout), trials: JSON.parse(stdout).trials };
};
const explained = async (...args) => JSON.parse((await invoke('explain', ...args, '--json')).stdout);

test.each(['narrowed', 'mixed, widened', 'running trials, constant liar'])(
  'gives the reference figures: %s',
  async (name) => {
    const { experiment, points, expected } = cases.find((candidate) => candidate.name === name);
    const { below, above, outOfRange } = expected;
    const result = await explained(
      scratchFile('case.json', experiment),
      '--trial',
      String(experiment.trials.length),
      '--at',
      scratchFile('points.json', points),
    );
    expect(result).toMatchObject({ kind: 'tpe', startup: false, below, above, outOfRange });
    expect(result.at).toEqual(
      points.map((_, index) => ({
        logBelow: expect.closeTo(expected.logBelow[index], 8),
        logAbove: expect.closeTo(expected.logAbove[index], 8),
      })),
    );
  },
);

test('the winner is the trial, and start-up has no candidates', async () => {
  const { file, trials } = await ran('examples/reg-alpha.json');
  const { candidates, winner } = await explained(file, '--trial', '30');
  expect(candidates).toHaveLength(24);
  expect(candidates[winner].params).toEqual(trials[30].params);
  expect(await explained(file, '--trial', '3')).toMatchObject({
    startup: true,
    candidates: [],
    winner: null,
  });
  expect((await invoke('explain', file, '--trial', '30')).stdout).toContain(
    'All 30 earlier trials are in range. The best 3',
  );
});

test("the winner's params include held and conditional parameters", async () => {
  const space = { kind: choice('a', 'b'), y: float(0, 1, { when: { kind: ['a'] } }) };
  const { file, trials } = await ran({
    version: 1,
    defaults: { k: 2 },
    objective: { formula: 'y if kind == "a" else k' },
    steps: [{ space, trials: 20, workers: 3 }],
  });
  const { number, params } = trials.findLast((trial) => trial.params.kind === 'a');
  const { candidates, winner } = await explained(file, '--trial', String(number));
  expect(candidates[winner].params).toEqual(params);
});

test('explains a climb', async () => {
  const { file } = await ran({
    version: 1,
    objective: { formula: '-x' },
    steps: [{ space: { x: int(0, 9) }, trials: 3, sampler: { kind: 'hill-climb', start: { x: 4 } } }],
  });
  expect(await explained(file, '--trial', '3')).toMatchObject({ kind: 'hill-climb', suggestion: { x: 6 } });
  expect((await invoke('explain', file, '--trial', '3')).stdout).toContain('It stands on x = 5 (value -5)');
});

test.each([
  [['--trial', '1'], 'there is no trial 1'],
  [['--trial', 'last'], 'Give a whole number'],
  [[], "required option '--trial <n>'"],
  [['--trial', '0', '--at', 'examples/reg-alpha.json'], '--at needs a list'],
])('refuses %j with exit 2 and no stack', async (args, message) => {
  const { status, stderr } = await invoke('explain', 'examples/reg-alpha.json', ...args);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toContain('    at ');
});

test.each([
  [true, 'You chose this trial yourself'],
  [undefined, 'would have suggested another point'],
])('a trial that the sampler did not make is not put down to it (own: %s)', async (own, caveat) => {
  const trials = [{ number: 0, step: 0, state: 'complete', params: { x: 0.5 }, values: [1], own }];
  const file = scratchFile('own.json', {
    version: 1,
    steps: [{ trials: 3, space: { x: float(0, 1) } }],
    trials,
  });
  expect((await invoke('explain', file, '--trial', '0')).stdout).toContain(caveat);
});

test('explains a Gaussian process, and gives its forecast at whole points only', async () => {
  const steps = [{ trials: 20, sampler: { kind: 'gp' }, space: { x: float(0, 1), n: int(1, 5) } }];
  const { file, trials } = await ran({ version: 1, objective: { formula: '(x - 0.3)**2 + n' }, steps });
  const at = (...points) => [file, '--trial', '19', '--at', scratchFile('points.json', points)];
  const result = await explained(...at(trials[2].params));
  expect(result.candidates[result.winner].params).toEqual(trials[19].params);
  expect(result.at[0].mean).toBeCloseTo(trials[2].values[0], 1);
  expect((await invoke('explain', file, '--trial', '19')).stdout).toMatch(
    /fitted to 19 results.*length scale/,
  );
  expect((await invoke('explain', ...at({ x: 0.5 }))).stderr).toContain('add "n"');
});
