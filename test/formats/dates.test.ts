import { expect, test } from 'vitest';
import { momentsOf } from '../../src/formats/table/times.ts';
import { readColumn } from '../../src/formats/training-data/column.ts';

const inTrials = (cells) => momentsOf(cells).map((moment) => moment?.time);

function inTrainingData(cells) {
  const rows = cells.map((cell, number) => ({ number, cells: [cell] }));
  const { values } = readColumn('when', rows, 0);
  return [...values].map((days) => (Number.isNaN(days) ? undefined : Math.round(days * 86_400_000)));
}

test.each([
  ['13/02/45', '1945-02-13T00:00Z'],
  ['13/02/29 10:30', '2029-02-13T10:30Z'],
  ['02/13/2024 1:05 PM', '2024-02-13T13:05Z'],
  ['01.02.2024', '2024-02-01T00:00Z'],
  ['29 February 2024', '2024-02-29T00:00Z'],
  ['Feb 3, 2024 12:00 am', '2024-02-03T00:00Z'],
  ['2024-02-03T10:00:00.25-00:30', '2024-02-03T10:30:00.250Z'],
  ['2024-02-03 10:00:00+0530', '2024-02-03T04:30Z'],
])('%s is the same moment in a table of trials and in training data', (cell, iso) => {
  expect([...inTrials([cell]), ...inTrainingData([cell])]).toEqual([Date.parse(iso), Date.parse(iso)]);
});

test.each([
  '31 February 2024',
  '2024-02-31',
  '2024-02-31 10:00:00',
  '31/02/2024 10:00',
  '2023-02-29T00:00:00Z',
])('%s is refused, and does not become a day in March', (cell) => {
  const cells = [cell, ...Array(9).fill('2024-01-31')];
  for (const read of [inTrials, inTrainingData])
    expect(read(cells).slice(0, 2)).toEqual([undefined, Date.parse('2024-01-31')]);
});

test("loggers' stamps are times of trials, and stay text in training data, whose checksums are stored", () => {
  const stamps = ['2024-01-31_09-30-00', '20240131-093000', '2024-01-31 09:30:00,000', '1706693400'];
  expect(new Set(inTrials(stamps))).toEqual(new Set([Date.parse('2024-01-31T09:30Z')]));
  for (const stamp of stamps)
    expect(readColumn('when', [{ number: 1, cells: [stamp] }], 0).kind).toBe('text');
});
