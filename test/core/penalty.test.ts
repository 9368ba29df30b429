import { expect, test } from 'vitest';
import { seededRandom, standardNormal } from '../../src/core/random.ts';
import { leastPenalty, penalisedAmong } from '../../src/core/study/penalty.ts';

const trialsOf = (rows) =>
  rows.map((values, number) => ({ number, step: 0, state: 'complete', params: {}, values: [values].flat() }));
const usual = [0.11, 0.32, 0.47, 0.58, 0.93, 1.21];

test.each([
  ['a round number, from its first time', [1e9], 1e9],
  ['the largest float', [Number.MAX_VALUE], Number.MAX_VALUE],
  ['any far-off number, from its second time', [9999, 9999], 9999],
  ['a nearer one, from its fifth time', Array(5).fill(20), 20],
  ['two penalties, and infinity', [1e6, 1e9, Infinity], 1e6],
  ['a penalty below a trial that diverged', [1e6, 3.7123e15], 1e6],
  ['nothing in one trial that diverged', [3.7123e15], Infinity],
  ['nothing in a nearer value that is seldom repeated', [20, 20], Infinity],
  ['nothing in a cap on the results', Array(30).fill(2), Infinity],
])('it finds %s', (_name, more, least) => {
  const losses = [...more, ...usual];
  expect(leastPenalty(trialsOf(losses), 'minimize')).toBe(least);
  expect(leastPenalty(trialsOf(losses.map((loss) => -loss)), 'maximize')).toBe(least);
});

test('heavy tails are no penalties, however few the trials', () => {
  const random = seededRandom('tails');
  const tails = [
    () => Math.exp(8 * standardNormal(random)),
    () => random() ** -4,
    () => Math.round(10 ** (9 * random())),
    () => 10 ** Math.floor(8 * random()) * (1 + random()),
  ];
  for (const draw of tails)
    for (let count = 2; count < 200; count++)
      expect(leastPenalty(trialsOf(Array.from({ length: count }, draw)), 'minimize')).toBe(Infinity);
});

test('a penalty in any objective marks the trial', () => {
  const trials = trialsOf([...usual.map((loss) => [loss, loss]), [0.5, -1e9], [1e9, 0.5]]);
  const penalised = penalisedAmong(trials, ['minimize', 'maximize']);
  expect([...penalised].map(({ number }) => number)).toEqual([6, 7]);
});
