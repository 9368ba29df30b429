import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rankCorrelator, ranks } from '../../src/analysis/statistics.ts';

const value = fc.constantFrom(-Infinity, -1, 0, 0.5, 2, Infinity);

const countedRanks = (values) =>
  values.map(
    (own) =>
      values.filter((other) => other < own).length + (values.filter((other) => other === own).length - 1) / 2,
  );

/** From the differences between all pairs, so that it needs no mean. */
function pearson(x, y) {
  const product = (a, b) =>
    a.flatMap((_, i) => a.map((_, j) => (a[i] - a[j]) * (b[i] - b[j]))).reduce((sum, term) => sum + term, 0);
  return product(x, y) / Math.sqrt(product(x, x) * product(y, y)) || 0;
}

test('ranks, and their correlation within each group, are as counting gives them', () =>
  fc.assert(
    fc.property(fc.array(fc.tuple(value, value, fc.nat(2)), { maxLength: 25 }), (rows) => {
      const columnsOf = (some) => [0, 1, 2].map((column) => some.map((row) => row[column]));
      const [a, b, groups] = columnsOf(rows);
      expect([...ranks(Float64Array.from(a))]).toEqual(countedRanks(a));
      for (const [group, { correlation, size }] of rankCorrelator(a, b)(groups, 3).entries()) {
        const [x, y] = columnsOf(rows.filter((row) => row[2] === group)).map(countedRanks);
        expect([size, correlation]).toEqual([x.length, expect.closeTo(pearson(x, y), 12)]);
      }
    }),
  ));
