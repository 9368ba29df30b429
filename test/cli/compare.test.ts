import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFile, scratchFolder } from '../support/cli.ts';
import { invoke } from '../support/invoke.ts';
import { databaseOf, floats, journalOf, scattered, times } from '../support/optuna.ts';

const trials = (count, best, high = 1) =>
  times(count, (n) => ({ params: { x: [scattered(n), floats(0, high)] }, value: best + count - 1 - n }));
const listOf = async (...args) => JSON.parse((await invoke('compare', ...args, '--json')).stdout);

test('studies of a storage are compared as text and in a report', async () => {
  const file = scratchFile('s.db', await databaseOf({ old: trials(5, 2), empty: [], new: trials(4, 1, 3) }));
  const report = join(scratchFolder(), 'r.html');
  const { status, stdout, stderr } = await invoke('compare', file, '--report', report);
  expect([status, stderr]).toEqual([0, expect.stringContaining('Left out, as it has no trials: "empty"')]);
  expect(stdout).toMatch(/^“new” leads, but the noise is not known\..*Best value +2 +1\n/s);
  expect(stdout).toContain('x: [0, 1] in “old”; [0, 3] in “new”');
  expect(stderr).not.toContain('sampler');
  expect(readFileSync(report, 'utf8')).toMatch(/“new” leads.*Best so far, by trial.*<svg/s);
});

test('files of any kind are compared, and each flag goes to those that it suits', async () => {
  const database = scratchFile('s.db', await databaseOf({ study: trials(5, 2), other: trials(2, 0) }));
  const journal = scratchFile('j.log', journalOf(trials(3, 4)));
  const table = scratchFile('night.csv', 'value,params_x\n7,0.1\n6,0.5\n');
  expect(await listOf(database, journal, table, '--study', 'study', '--direction', 'minimize')).toMatchObject(
    [
      { name: 'study (s.db)', trials: 5, best: 2, bestTrial: 4, params: { x: scattered(4) }, behind: null },
      { name: 'study (j.log)', trials: 3, best: 4, behind: { study: 'study (s.db)', by: 2, real: null } },
      { name: 'night', trials: 2, best: 6 },
    ],
  );
});

test('a carried-over study on its own brings its parent', async () => {
  const studies = { a: trials(2, 1), b: trials(2, 1), 'a-fixed-0a1b2c': trials(3, 0) };
  const sql = `INSERT INTO study_user_attributes VALUES (2, 'copied_from', '"a"')`;
  const file = scratchFile('s.db', await databaseOf(studies, sql));
  expect((await listOf(file, '--study', 'a-fixed-0a1b2c')).map(({ name }) => name)).toEqual([
    'a',
    'a-fixed-0a1b2c',
  ]);
});

test('one study, seven, a wrong name and a bad file are refused with the fix', async () => {
  const seven = scratchFile(
    's.db',
    await databaseOf(Object.fromEntries(times(7, (n) => [`s${n}`, trials(2, n)]))),
  );
  const one = scratchFile('j.log', journalOf(trials(3, 4)));
  for (const [args, message] of [
    [[one], /two to six studies, and got 1; name another file/],
    [[seven], /got 7; pick them with --study NAME.*s6 \(2 trials, best 6\)/s],
    [[seven, '--study', 's1', '--study', 'S2'], /no study "S2".*s2 /s],
    [[one, scratchFile('notes.txt', 'hello')], /notes\.txt: this file is not of a kind/],
  ])
    expect(await invoke('compare', ...args)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
});
