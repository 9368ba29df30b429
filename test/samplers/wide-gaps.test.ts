import { expect, test } from 'vitest';
import { seededRandom } from '../../src/core/random.ts';
import { writeWideGaps } from '../../src/core/samplers/tpe/fast/incremental-kernels.ts';

const LEAST = 0.01;

function gapsBySorting(centres) {
  const order = [...centres.keys()].sort((a, b) => centres[a] - centres[b] || a - b);
  const gaps = [];
  for (const [rank, index] of order.entries()) {
    const [before, after] = [order[rank - 1] ?? index, order[rank + 1] ?? index];
    gaps[index] = Math.max(centres[index] - centres[before], centres[after] - centres[index]);
  }
  return gaps;
}

test('the wide gaps of a crowd are those that sorting finds, with clusters, ties and lone centres', () => {
  const random = seededRandom('gaps');
  const widened = (gaps) => Array.from(gaps, (gap) => Math.max(gap, LEAST));
  for (let round = 0; round < 40; round++) {
    const clusters = Array.from({ length: 2 + round }, () => 2 * random() - 0.5);
    const centres = Float64Array.from({ length: 1000 }, () => {
      const spread = [0, 0.004, 0.03][round % 3];
      return random() < 0.01
        ? random()
        : clusters[Math.floor(random() * clusters.length)] + spread * random();
    });
    const gaps = new Float64Array(centres.length).fill(9);
    expect(writeWideGaps(gaps, centres, LEAST)).toBe(true);
    expect(widened(gaps)).toEqual(widened(gapsBySorting(centres)));
    expect(Math.max(...gaps)).toBeGreaterThan(LEAST);
  }
});

test('centres that lie far apart are left to be sorted', () => {
  const centres = Float64Array.from({ length: 1000 }, (_, index) => (index === 0 ? 1e5 : index / 1000));
  expect(writeWideGaps(new Float64Array(1000), centres, LEAST)).toBe(false);
});
