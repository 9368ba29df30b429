import fc from 'fast-check';
import { expect, test } from 'vitest';
import { importanceOf } from '../../src/analysis/importance.ts';
import { paretoFront } from '../../src/analysis/pareto-front.ts';
import { completeTrials, experiment, float, run } from '../support/studies.ts';

const plan = experiment([
  { space: { x: float(0, 1), y: float(0, 1) }, trials: 200, sampler: { kind: 'random' } },
]);

test('the parameter that decides the result is the most important', async () => {
  const [first, second] = importanceOf(await run(plan, ({ x, y }) => y + x / 100));
  expect(first).toMatchObject({ parameter: 'y', share: expect.toSatisfy((share) => share > 0.9) });
  expect(first.share + second.share).toBeCloseTo(1);
});

test('there is no importance without trials, or when all results are equal', async () => {
  expect([importanceOf(plan), importanceOf(await run(plan, () => 1))]).toEqual([[], []]);
});

test('the Pareto front is the trials that no other dominates, ties and infinities included', () => {
  const value = fc.constantFrom(-Infinity, 0, 1, 2, 3, Infinity);
  fc.assert(
    fc.property(
      fc.integer({ min: 2, max: 4 }),
      fc.array(fc.tuple(value, value, value, value), { maxLength: 30 }),
      (count, rows) => {
        const directions = ['maximize', 'minimize', 'minimize', 'minimize'].slice(0, count);
        const trials = completeTrials(rows.map((row) => [{}, row.slice(0, count)]));
        const losses = trials.map(({ values }) => values.with(0, -values[0]));
        const beats = (a, b) => a.every((loss, i) => loss <= b[i]) && a.some((loss, i) => loss < b[i]);
        const expected = [...losses.keys()].filter((i) => !losses.some((other) => beats(other, losses[i])));
        expect(paretoFront({ ...plan, directions, trials }).sort((a, b) => a - b)).toEqual(expected);
      },
    ),
  );
});
