import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchFile } from '../support/cli.ts';
import { following } from '../support/following.ts';
import { invoke } from '../support/invoke.ts';
import { databaseOf, floats, journalOf, scattered, times } from '../support/optuna.ts';

const trial = (n) => ({ params: { x: [scattered(n), floats(0, 1)] }, value: n });

const FORMS = [
  ['a journal', async (trials, name = 'study') => journalOf(trials, name)],
  ['a database', (trials, name = 'study') => databaseOf({ [name]: trials })],
];

test.each(FORMS)(
  '%s that is lost, set back or replaced keeps its trials until there are newer',
  async (_, stored) => {
    const file = scratchFile('study', await stored(times(5, trial)));
    const follower = await following(file);
    const after = async (content, expected) => {
      writeFileSync(`${file}.new`, await content);
      renameSync(`${file}.new`, file);
      await expect.poll(follower.catchUp, { timeout: 30_000 }).toMatchObject(expected);
    };
    await after(stored(times(6, trial)), { trials: 6 });
    await after('not a study', { trials: 6, problem: expect.stringContaining('neither') });
    await after(stored(times(2, trial)), { trials: 6, problem: expect.stringContaining('older copy') });
    rmSync(file);
    const { body } = await follower.get('experiment.json');
    expect([body.trials.length, body.notes]).toEqual([6, [expect.stringContaining('is not there')]]);
    await after(stored(times(8, trial)), { trials: 8 });
    expect(follower.update.problem).toBeUndefined();
    await after(stored(times(3, trial), 'no-name-1'), { trials: 3, study: 'no-name-1' });
  },
);

test('only new trials are sent, and half a line is waited for', async () => {
  const [before, whole] = [journalOf(times(5, trial)), journalOf(times(6, trial))];
  const file = scratchFile('study.log', before);
  const follower = await following(file);
  await follower.catchUp();
  expect((await follower.catchUp()).delta).toBeUndefined();
  writeFileSync(file, whole.slice(0, -20));
  expect((await follower.catchUp()).delta.changed).toMatchObject([{ number: 5, state: 'running' }]);
  writeFileSync(file, whole);
  expect((await follower.catchUp()).delta.changed).toMatchObject([{ number: 5, state: 'complete' }]);
});

test('with several studies, experiment.json needs one named, and the file is left as it was', async () => {
  const bytes = await databaseOf({ a: times(2, trial), 'b c': times(3, trial) });
  const file = scratchFile('two.db', bytes);
  const { get } = await following(`sqlite:///${file}`);
  expect(await get('experiment.json')).toEqual({
    status: 409,
    body: { error: expect.stringContaining('"a", "b c"') },
  });
  expect((await get('experiment.json?study=b%20c')).body.trials).toHaveLength(3);
  expect((await (await following(file, '--study', 'a')).get('experiment.json')).body.trials).toHaveLength(2);
  expect(Buffer.compare(readFileSync(file), bytes)).toBe(0);
});

test('a run never saves over a storage', async () => {
  const file = scratchFile('study.db', await databaseOf({ a: times(2, trial) }));
  const { status, stderr } = await invoke(
    'run',
    file,
    '--more',
    '1',
    '--exec',
    'echo 1',
    '--out',
    file,
    '--overwrite',
  );
  expect([status, stderr]).toEqual([2, expect.stringContaining('only read')]);
});

// Each is refused before any connection is tried.
test.each([
  ['check', 'postgresql:/me:hunter2@127.0.0.1/db'],
  ['check', 'me:hunter2@127.0.0.1/db'],
  ['check', 'oracle://me:hunter2@127.0.0.1/db'],
  ['check', 'mysql://me:hunter2@127.0.0.1:99999/db'],
  ['check', 'a.db', 'mysql://me:hunter2@127.0.0.1/db'],
  ['check', '--storage=mysql://me@127.0.0.1/db?password=hunter2'],
  ['chekc', 'postgresql://me:hunter2@127.0.0.1/db'],
])('a slip shows no password: parzen %s %s', async (...words) => {
  const { status, stdout, stderr } = await invoke(...words);
  expect(status).toBe(2);
  expect(stdout + stderr).not.toContain('hunter2');
});

test('a database without its -wal file is warned of, until that file is seen', async () => {
  const inWalMode = async (count) =>
    scratchFile('study.db', (await databaseOf({ a: times(count, trial) })).fill(2, 18, 20));
  const file = await inWalMode(3);
  const warning = /some may be missing.*ending in -wal/;
  expect((await invoke('convert', file, '--to', 'csv')).stderr).toMatch(warning);
  const follower = await following(file);
  await expect.poll(follower.said).toMatch(warning);
  expect((await follower.catchUp()).delta.plan.notes.join()).toMatch(warning);
  writeFileSync(`${file}-wal`, '');
  expect((await follower.catchUp()).delta.plan.notes.join()).not.toMatch(warning);

  const empty = await inWalMode(0);
  expect(await invoke('check', empty)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/no trials.*-wal/),
  });
  await expect.poll((await following(empty)).said).toMatch(/Waiting.*no trials.*-wal/);
});
