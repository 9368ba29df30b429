import { expect, test } from 'vitest';
import { importStudy, StudyImporter } from '../../src/formats/optuna/import-study.ts';
import { studyList } from '../../src/formats/optuna/study-list.ts';
import { asJournal, databaseOf, floats, journalRecords, open, scattered, times } from '../support/optuna.ts';

const trials = (...values) =>
  values.map((value, n) => ({ params: { x: [scattered(n), floats(0, 1)] }, value }));
const stepsOf = ({ experiment }) => experiment.steps.map(({ name, trials }) => [name, trials]);

test("a database's list has each study's best feasible value, by its own direction", async () => {
  const failed = [{ ...trials(0)[0], state: 'FAIL' }];
  const sql = `UPDATE study_directions SET direction = 'MAXIMIZE' WHERE study_id = 1;
    INSERT INTO trial_system_attributes VALUES (4, 'constraints', '[0, 0.5]', 1), (5, 'constraints:a', '2', 2), (6, 'constraints', '[-1]', 3)`;
  const { studies } = await open(
    await databaseOf({ low: trials(3, 1, 2), high: trials(9, 8, 7, 6), failed, empty: [] }, sql),
  );
  expect(await studyList(studies)).toEqual([
    { name: 'low', trials: 3, best: [1] },
    { name: 'high', trials: 4, best: [7] },
    { name: 'failed', trials: 1 },
    { name: 'empty', trials: 0 },
  ]);
});

test("so has a journal's", async () => {
  const records = journalRecords(trials(1, 3, 2));
  records.splice(2, 0, { op_code: 9, trial_id: 0, system_attr: { constraints: [1] } });
  expect(await studyList((await open(asJournal(records))).studies)).toEqual([
    { name: 'study', trials: 3, best: [2] },
  ]);
});

test('a carried-over study has a step before the fix and one after, also as it grows', async () => {
  const grown = async (count) => {
    const records = journalRecords(trials(...times(count, Number)), 'a-fixed-0a1b2c');
    for (const [number, record] of records.filter(({ op_code }) => op_code === 4).entries())
      if (number <= 1100)
        record.system_attrs = { 'parzen:origin': number < 1100 ? `trial ${number}` : 'test 0 {}' };
    return (await open(asJournal(records))).studies[0].read();
  };
  const whole = await grown(1104);
  const importer = new StudyImporter();
  const after = (count) => stepsOf(importer.import({ ...whole, trials: whole.trials.slice(0, count) }));
  expect(after(1100)).toEqual([['before the fix', 1100]]);
  for (const own of [2, 4])
    expect(after(1100 + own)).toEqual([
      ['before the fix', 1100],
      ['after the fix', own],
    ]);
});

test("so has a copy of the first release, whose trials are known by their parent's start times", async () => {
  const sql = `UPDATE trials SET datetime_start = '2024-01-01 09:00:0' || number WHERE number < 3;
    UPDATE trials SET datetime_start = '2024-01-02 09:00:00' WHERE number >= 3;
    INSERT INTO study_user_attributes VALUES (1, 'copied_from', '"a"')`;
  const { studies } = await open(
    await databaseOf({ a: trials(1, 2, 3), 'a-mended-0a1b2c': trials(1, 2, 3, 4, 5) }, sql),
  );
  expect(stepsOf(importStudy(await studies[1].read()))).toEqual([
    ['before the fix', 3],
    ['after the fix', 2],
  ]);
  expect(stepsOf(importStudy(await studies[0].read()))).toEqual([[undefined, 3]]);
});
