import { expect, test } from 'vitest';
import { seededRandom } from '../../src/core/random.ts';
import { NumericAxis } from '../../src/core/samplers/tpe/axis.ts';
import { IncrementalKernels } from '../../src/core/samplers/tpe/fast/incremental-kernels.ts';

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

function checkedSigmas(centres) {
  const kernels = new IncrementalKernels(new NumericAxis('x', { type: 'float', low: 0, high: 1 }));
  kernels.reset([...centres.keys()], centres);
  kernels.settle({ least: LEAST, most: 1, smoothing: 0 });
  const sigmas = kernels.sigmas().slice(0, -1);
  expect(sigmas).toEqual(gapsBySorting(centres).map((gap) => 1 / (1 / Math.min(Math.max(gap, LEAST), 1))));
  return sigmas;
}

test('each σ in a crowd is the gap that sorting finds, with clusters, ties and lone centres', () => {
  const random = seededRandom('gaps');
  for (let round = 0; round < 40; round++) {
    const clusters = Array.from({ length: 2 + round }, () => 2 * random() - 0.5);
    const centres = Float64Array.from({ length: 1000 }, () => {
      const spread = [0, 0.004, 0.03][round % 3];
      return random() < 0.01
        ? random()
        : clusters[Math.floor(random() * clusters.length)] + spread * random();
    });
    expect(Math.max(...checkedSigmas(centres))).toBeGreaterThan(LEAST);
  }
});

test('a centre that lies far from the rest gets the widest σ', () => {
  const centres = Float64Array.from({ length: 1000 }, (_, index) => (index === 0 ? 1e5 : index / 1000));
  expect(checkedSigmas(centres)[0]).toBe(1);
});
