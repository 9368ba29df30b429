import { expect, test } from 'vitest';
import { runStudy } from '../../src/core/steps/run.ts';
import { planFor } from '../../src/experiment/model-plans.ts';
import { readTrainingData } from '../../src/formats/training-data/read.ts';
import { loadObjective, reviewBest } from '../../src/objectives/registry.ts';
import { requireSameData } from '../../src/objectives/xgboost/own/fingerprint.ts';
import { partition } from '../../src/objectives/xgboost/own/partition.ts';
import { describeData, setUp } from '../../src/objectives/xgboost/own/setup.ts';
import { float } from '../support/studies.ts';
import { csvOf, houses, throughSpreadsheet } from '../support/training-data.ts';

const read = (text) => readTrainingData('houses.csv', new TextEncoder().encode(text));
const HOUSES = houses();
const withColumn = (name, cell) => HOUSES.map((row, at) => [...row, at === 0 ? name : cell(row, at)]);

async function remarksOn(rows, target) {
  const table = await read(csvOf(rows));
  return describeData(table, setUp(table, { target })).remarks.join('\n');
}

async function tune(rows, target) {
  const table = await read(csvOf(rows));
  const plan = planFor(setUp(table, { target }));
  plan.steps = [{ ...plan.steps[0], trials: 2, space: { learning_rate: float(0.2, 0.5) } }];
  const study = await runStudy(plan, await loadObjective(plan, { table }));
  return {
    values: study.trials.map(({ values }) => values[0]),
    ...(await reviewBest(study, { table })).attrs.heldOut,
  };
}

test('a file that has been through a spreadsheet gives the same columns, and is known again', async () => {
  const [clean, saved] = [await read(csvOf(HOUSES)), await read(throughSpreadsheet(HOUSES))];
  expect(saved.columns).toEqual(clean.columns);
  expect(clean.columns[1]).toMatchObject({ kind: 'text', levels: ['Aldwick', 'Brayford', 'Zennor'] });
  expect([...clean.columns[3].values]).toEqual(HOUSES.slice(1).map((row) => (row[3] === '' ? NaN : row[3])));
  expect(() => requireSameData(setUp(clean, { target: 'price' }), saved)).not.toThrow();
});

test.each([
  [HOUSES.slice(0, -1), /it has 299 rows, and that had 300/],
  [HOUSES.map((row) => row.toSpliced(1, 1)), /no column "town"/],
  [HOUSES.with(9, HOUSES[9].with(1, 'Elsewhere')), /differ in "town"/],
  [[HOUSES[0], ...HOUSES.slice(1).toReversed()], /in another order/],
])('other data is told apart (%#)', async (rows, message) => {
  const data = setUp(await read(csvOf(HOUSES)), { target: 'price' });
  const other = await read(csvOf(rows));
  expect(() => requireSameData(data, other)).toThrow(message);
});

test('a column that is unfit to learn from, and a class of one row, are left out by name', async () => {
  expect(await remarksOn(HOUSES, 'price')).toMatch(/"house_id" left out: it looks like an ID/);
  expect(
    await remarksOn(
      withColumn('ref', (_, at) => `r${at}`),
      'price',
    ),
  ).toMatch(/"ref" left out: each looks/);
  expect(
    await remarksOn(
      withColumn('gone', (row) => +(row[5] === 'yes')),
      'sold',
    ),
  ).toMatch(/"gone" left out: it repeats the target/);
  expect(await remarksOn(HOUSES.with(4, HOUSES[4].with(4, 'palace')), 'band')).toMatch(
    /the class "palace" of "band" has only one row/,
  );
});

test.each([
  [withColumn('y', () => 7), 'y', /"y" is constant, always "7"/],
  [
    withColumn('y', (_, at) => (at === 3 ? 'rare' : 'usual')),
    'y',
    /the class "rare" of "y" has only one row/,
  ],
  [HOUSES, 'house_id', /"house_id" looks like an ID/],
  [HOUSES.slice(0, 12), 'price', /"price" leaves 11 rows/],
])('a target that cannot be learnt is refused by name (%#)', async (rows, target, message) => {
  await expect(remarksOn(rows, target)).rejects.toThrow(message);
});

test('texts that look the same are one value, and those that nearly do are pointed out', async () => {
  expect((await read('a,b\n1,Sé v\n2,Se\u0301\u00a0v\n')).columns[1].levels).toEqual(['Sé v']);
  const shouted = HOUSES.with(4, HOUSES[4].with(5, 'YES'));
  expect(await remarksOn(shouted, 'price')).toContain('In "sold", "YES" and "yes" count as different values');
});

test('the limit counts rows, not lines', async () => {
  await expect(read(`a,b\n${'1,2\n'.repeat(100_001)}`)).rejects.toThrow(/100,001 rows.*limit.*100,000 rows/);
  await expect(read(`a,b\n${'1,2\n'.repeat(1_000_000)}`)).rejects.toThrow(/1,000,000 rows/);
  expect((await read(`a,b\n${`1,"${'line\n'.repeat(200)}"\n`.repeat(1000)}`)).rows).toBe(1000);
});

test('no trial sees the held-out rows', async () => {
  const table = await read(csvOf(HOUSES));
  const { heldOut } = partition(table, setUp(table, { target: 'price' }));
  const spoilt = HOUSES.map((row, at) =>
    heldOut.includes(at - 1) ? row.with(2, at / 7).with(6, 5000 + at) : row,
  );
  const [before, after] = [await tune(HOUSES, 'price'), await tune(spoilt, 'price')];
  expect(heldOut).toHaveLength(60);
  expect(after.values).toEqual(before.values);
  expect(after.untunedInFolds).toBe(before.untunedInFolds);
  expect(after.tuned).toBeGreaterThan(100 * before.tuned);
});

test('text and emptiness are both learnt from', async () => {
  const marked = (row) => (row[1] === 'Brayford' ? 10 : 0) + (row[3] === '' ? 100 : 0) + 0.5;
  expect((await tune(withColumn('y', marked), 'y')).tuned).toBeLessThan(0.5);
});
