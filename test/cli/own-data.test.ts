import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PARZEN, posixTest, scratchFile } from '../support/cli.ts';
import { invoke } from '../support/invoke.ts';
import { float } from '../support/studies.ts';
import { csvOf, houses, throughSpreadsheet } from '../support/training-data.ts';

const saved = (path) => JSON.parse(readFileSync(path, 'utf8'));
const planFile = (more = {}) =>
  scratchFile('plan.json', {
    version: 1,
    steps: [{ trials: 3, space: { learning_rate: float(0.1, 0.5) } }],
    ...more,
  });

test('a CSV and a target are enough, and the study is saved beside it', async () => {
  const csv = scratchFile('houses.csv', csvOf(houses(100)));
  const { status, stdout, stderr } = await invoke('run', csv, '--target', 'sold', '--ignore', 'price,band');
  expect(status).toBe(0);
  expect(stderr).toMatch(
    /two classes, scored by log loss.*80 to tune on, and 20 held out.*"house_id" left out/s,
  );
  expect(stdout).toMatch(/On 20 held-out rows\nUntuned.*\nTuned \(trial.*XGBClassifier/s);
  const study = csv.replace('.csv', '.study.json');
  expect(saved(study).objective.xgboost.dataset.ignore).toEqual(['house_id', 'band', 'price']);
  expect(readFileSync(study, 'utf8')).not.toContain('Aldwick');
  expect((await invoke('run', study)).stdout).toBe(stdout);
});

test('going on needs the same data, in whatever spelling', async () => {
  const csv = scratchFile('houses.csv', csvOf(houses()));
  const study = `${csv}.json`;
  await invoke('run', planFile(), '--data', csv, '--target', 'price', '--out', study);
  const link = (await invoke('convert', study, '--to', 'link')).stdout.trim();
  const more = (...flags) => invoke('run', link, '--more', '2', '--out', `${study}.more`, ...flags);
  expect(await more()).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/trains on houses.csv.*--data/),
  });
  expect((await more('--data', scratchFile('other.csv', csvOf(houses(301))))).stderr).toMatch(
    /it has 301 rows/,
  );
  expect((await more('--data', csv, '--target', 'band')).stderr).toMatch(/3 trials of another objective/);
  expect(await more('--data', scratchFile('sheet.csv', throughSpreadsheet(houses())))).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('FILE = "sheet.csv"\nSHEET = None\nDELIMITER = ";"\nFIRST_ROW = 4'),
  });
  const { trials, best } = saved(`${study}.more`);
  expect(trials.map(({ state }) => state)).toEqual(Array(5).fill('complete'));
  expect(trials[best].attrs.heldOut.rows).toBe(60);
});

test.each([
  [['--target', 'price'], /name the file to train on with --data/],
  [['--data', 'any.csv'], /which column to predict/],
  [['--ignore', 'age'], /goes with --target/],
  [['--target', 'price', '--exec', 'true'], /--exec replaces that/],
])('a plan with %j is refused', async (flags, message) => {
  expect(await invoke('run', planFile(), ...flags)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(message),
  });
});

posixTest('Ctrl-C ends a trial in the middle of its training', async () => {
  const csv = scratchFile('houses.csv', csvOf(houses(60_000)));
  const slow = {
    objective: { xgboost: { dataset: 'concrete', folds: 10, rounds: 500, earlyStopping: 500 } },
  };
  const run = spawn(process.execPath, [
    PARZEN,
    'run',
    planFile(slow),
    '--data',
    csv,
    '--target',
    'band',
    '--out',
    `${csv}.json`,
  ]);
  run.stderr.on('data', (text) => String(text).includes('Step 1') && run.kill('SIGINT'));
  expect(await once(run, 'exit')).toEqual([130, null]);
  expect(saved(`${csv}.json`).trials.map(({ state }) => state)).toEqual(['running']);
});
