import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contributionWeights, Fronts, greedySubset } from '../../src/core/samplers/tpe/pareto.ts';

const pointSets = (maxLength) =>
  fc.integer({ min: 2, max: 4 }).chain((size) =>
    fc.array(fc.array(fc.integer({ min: 1, max: 9 }), { minLength: size, maxLength: size }), {
      minLength: 2,
      maxLength,
      size: 'max',
    }),
  );

const beats = (a, b) => a.every((value, i) => value <= b[i]) && a.some((value, i) => value < b[i]);
const undominated = (points) => points.filter((point) => !points.some((other) => beats(other, point)));
const worstOf = (points) => points[0].map((_, i) => Math.max(...points.map((point) => point[i])));

/** By inclusion and exclusion, which shares nothing with the boxes under test. */
function hypervolume(points, reference) {
  let volume = 0;
  for (let mask = 1; mask < 1 << points.length; mask++) {
    const subset = points.filter((_, index) => (mask >> index) & 1);
    volume += worstOf(subset).reduce(
      (box, side, i) => box * (reference[i] - side),
      subset.length % 2 ? 1 : -1,
    );
  }
  return volume;
}

test('fronts built one trial at a time are those that peeling gives', () => {
  fc.assert(
    fc.property(pointSets(60), (points) => {
      const fronts = new Fronts();
      for (const [number, losses] of points.entries()) {
        fronts.add({ number, losses });
        fronts.best(number >> 1);
      }
      for (
        let left = points, taken = [];
        left.length > 0;
        left = left.filter((point) => !taken.includes(point))
      ) {
        taken = [...taken, ...undominated(left)];
        expect(new Set(fronts.best(taken.length))).toEqual(
          new Set(taken.map((point) => points.indexOf(point))),
        );
      }
    }),
  );
});

test('each greedy pick adds the most hypervolume', () => {
  fc.assert(
    fc.property(pointSets(14), (points) => {
      const front = undominated(points).sort();
      const reference = worstOf(front).map((worst) => 1.1 * worst);
      const chosen = [];
      for (const index of greedySubset(front, 5)) {
        const volumes = front.map((point) => hypervolume([...chosen, point], reference));
        expect(volumes[index]).toBeCloseTo(Math.max(...volumes), 6);
        chosen.push(front[index]);
      }
      expect(chosen.length).toBe(Math.min(5, new Set(front.map(String)).size));
    }),
  );
});

test('a weight is the share of hypervolume that only that trial covers', () => {
  fc.assert(
    fc.property(pointSets(7), (points) => {
      const front = undominated(points);
      const reference = worstOf(points).map((worst) => 1.1 * worst);
      const lost = points.map(
        (point) =>
          hypervolume(front, reference) -
          hypervolume(
            front.filter((other) => other !== point),
            reference,
          ),
      );
      const largest = Math.max(...lost, 1e-3);
      for (const [index, weight] of contributionWeights(points).entries()) {
        expect(weight).toBeCloseTo(lost[index] / largest, 6);
        expect(weight).toBeGreaterThanOrEqual(1e-12);
      }
    }),
  );
});

test('with an infinite hypervolume every trial weighs 1, and the earlier trials are taken', () => {
  const points = [
    [3, 1],
    [0, Infinity],
    [1, 2],
  ];
  expect(contributionWeights(points)).toEqual([1, 1, 1]);
  const fronts = new Fronts();
  for (const [number, losses] of points.entries()) fronts.add({ number, losses });
  expect(fronts.best(2)).toEqual([0, 1]);
});
