import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PARZEN, scratchFile, scratchFolder } from '../support/cli.ts';
import { invoke } from '../support/invoke.ts';
import { databaseOf, floats, journalOf, scattered, times } from '../support/optuna.ts';

const trial = (n) => ({
  params: { x: [scattered(n), floats(0, 1)] },
  value: n,
  state: n === 3 ? 'RUNNING' : 'COMPLETE',
});
const convert = (file, ...flags) => invoke('convert', file, '--to', 'json', ...flags);
const CSV =
  'number,value,params_lr,params_a=b,params_kind,state\n0,1,0.2,2,u,COMPLETE\n1,2,0.7,5,v,COMPLETE\n';

test('several studies are listed until one is picked', async () => {
  const file = scratchFile(
    'studies.db',
    await databaseOf({ first: times(2, trial), second: times(5, trial) }),
  );
  for (const flags of [[], ['--study', 'third']]) {
    expect(await convert(file, ...flags)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/first \(2 trials, best \S+\)\n {2}second \(5 trials, best \S+\)/),
    });
  }
  expect(JSON.parse((await convert(file, '--study', 'second')).stdout).trials).toHaveLength(5);
});

test('the built command reads SQLite far from any node_modules', async () => {
  const folder = scratchFolder();
  cpSync(dirname(PARZEN), folder, { recursive: true });
  cpSync('package.json', join(folder, 'package.json'));
  const file = scratchFile('study.db', await databaseOf({ only: times(2, trial) }));
  const { stdout } = spawnSync(process.execPath, [
    join(folder, 'parzen.js'),
    'convert',
    file,
    '--to',
    'json',
  ]);
  expect(JSON.parse(stdout).title).toBe('only');
});

test('the assumed sampler is printed, and --assume changes the explanation', async () => {
  const file = scratchFile('journal.db', journalOf(times(8, trial)));
  const explain = (...flags) => invoke('explain', file, '--trial', '7', '--json', ...flags);
  expect((await explain()).stderr).toMatch(/Assumed: .*10 start-up trials/);
  expect(JSON.parse((await explain()).stdout)).toMatchObject({ kind: 'optuna', startup: true });
  expect(
    JSON.parse((await explain('--assume', 'startupTrials=2', '--assume', 'gamma=0.5')).stdout).below,
  ).toEqual([0, 1, 2]);
  expect(await explain('--assume', 'gama=1')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('gama: unknown key'),
  });
});

test('stuck trials are flagged, and --drop-running leaves them out', async () => {
  const file = scratchFile('journal.log', journalOf(times(8, trial)));
  expect((await convert(file)).stderr).toMatch(/stuck.*trial 3\..*--drop-running/);
  expect(JSON.parse((await convert(file, '--drop-running')).stdout).trials).toHaveLength(7);
});

test("a CSV's assumptions are printed, and flags replace them", async () => {
  const file = scratchFile('study.csv', CSV);
  expect(await convert(file)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('--direction'),
  });
  expect((await convert(file, '--direction', 'minimize')).stderr).toContain(
    '  lr: float from 0.2 to 0.7, linear (guessed)\n',
  );
  const flags = [
    '--direction',
    'maximize',
    '--range',
    'lr=1e-3:1',
    '--scale',
    'lr=log',
    '--type',
    'a=b=categorical',
  ];
  const { directions, steps } = JSON.parse((await convert(file, ...flags)).stdout);
  expect(directions).toEqual(['maximize']);
  expect(steps[0].space).toMatchObject({
    lr: { low: 0.001, high: 1, log: true },
    'a=b': { choices: [2, 5] },
  });
});

test.each([
  [['--range', 'LR=0:1'], 'there is no parameter "LR"'],
  [['--range', 'lr=0,1'], 'NAME=LOW:HIGH'],
  [['--range', 'lr=0:1', '--scale', 'lr=log'], 'a log range needs low > 0'],
  [['--scale', 'kind=log'], 'is a list of choices'],
  [['--direction', 'minimize,maximize'], 'one direction for each'],
  [['--study', 'a'], 'remove the flag'],
])('%j is refused with the fix', async (flags, message) => {
  expect(await convert(scratchFile('study.csv', CSV.replace('value', 'value_loss')), ...flags)).toMatchObject(
    {
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    },
  );
});

test('a link opens as an argument and from a text file', async () => {
  const file = scratchFile('study.csv', CSV.replace('value', 'value_loss'));
  const link = (await invoke('convert', file, '--to', 'link')).stdout;
  for (const input of [link.trim(), scratchFile('link.txt', link)])
    expect((await convert(input)).stdout).toBe((await convert(file)).stdout);
});
