// Most tests call the command's source in their own process. These show that the built command does the same.
import { expect, test } from 'vitest';
import { TABLE_EXAMPLE } from '../../src/experiment/model-examples.ts';
import { parzen, scratchFile } from '../support/cli.ts';
import { invoke } from '../support/invoke.ts';

const PLAN = 'examples/reg-alpha.json';
const STUDY = 'test/fixtures/v1/default-is-better.json';
const STOPPED = 'test/fixtures/v1/default-is-better.stopped.json';

test.each([
  [0, '--help'],
  [0, `check ${STUDY}`],
  [0, `check test/fixtures/tables/optuna.xlsx --direction minimize,maximize --code`],
  [0, `compare ${STUDY} ${STOPPED}`],
  [0, `convert ${STUDY} --to link`],
  [0, `convert ${STUDY} --to python`],
  [0, `explain ${STUDY} --trial 11`],
  [2, `explain ${PLAN} --trial 1`],
  [2, `race ${PLAN} --seeds none`],
])('exit code %i, and the same text on each stream: parzen %s', async (status, line) => {
  const args = line.split(' ');
  const built = parzen(...args);
  expect(built).toEqual({ ...(await invoke(...args)), status });
  expect(status === 0 ? built.stdout : built.stderr).not.toBe('');
});

test('a race on the real table has the same results', async () => {
  const args = [
    'race',
    scratchFile('plan.json', TABLE_EXAMPLE.experiment),
    '--samplers',
    'tpe',
    '--seeds',
    '1',
  ];
  expect(parzen(...args, '--json')).toMatchObject({
    status: 0,
    stdout: (await invoke(...args, '--json')).stdout,
  });
});

test('a run in which no trial completes prints its study, and exits with 1', () => {
  const steps = [{ trials: 2, space: { x: { type: 'float', low: 1, high: 2 } } }];
  const plan = scratchFile('plan.json', { version: 1, objective: { formula: 'log(-x)' }, steps });
  const { status, stdout, stderr } = parzen('run', plan, '--json');
  expect([status, JSON.parse(stdout).trials.length, stderr]).toEqual([
    1,
    2,
    expect.stringContaining('failed'),
  ]);
});
