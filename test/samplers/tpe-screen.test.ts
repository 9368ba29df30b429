import { expect, test, vi } from 'vitest';
import { assembled } from '../../scripts/assemble-wasm.ts';
import { seededRandom } from '../../src/core/random.ts';
import { mapValues } from '../../src/core/records.ts';
import { FrontierEstimator } from '../../src/core/samplers/frontier/estimator.ts';
import { RECIPE } from '../../src/core/samplers/frontier/recipe.ts';
import { CELL_ERROR, NOTHING } from '../../src/core/samplers/tpe/fast/float32-mixture.ts';
import { base64 } from '../../src/core/samplers/tpe/fast/kernel-sum.json';
import * as vectors from '../../src/core/samplers/tpe/fast/vector-unit.ts';
import { gapBandwidth } from '../../src/core/samplers/tpe/kernels.ts';
import { logNormalMass } from '../../src/core/samplers/tpe/normal.ts';
import { Estimator } from '../../src/core/samplers/tpe/sampler.ts';
import { nearestIn } from '../../src/core/space/lattice.ts';
import { drawUniform } from '../../src/core/space/scale.ts';
import { choice, experiment, float, int, run } from '../support/studies.ts';

const floats = (count, range = float(-5, 5)) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`x${index}`, range]));

const SPACES = {
  'one float': floats(1),
  'ten floats': floats(10),
  '61 floats': floats(61),
  'huge and tiny ranges': { a: float(-1e150, 1e150), b: float(0, 1e-200), c: float(1e-9, 1, { log: true }) },
  'every kind': { ...floats(3), n: int(0, 40), m: int(1, 500, { log: true }), c: choice('a', 'b', 'c') },
  'no float': { n: int(0, 6), c: choice('a', 'b') },
  'coarse grids': { ...floats(5, int(0, 1)), n: int(1, 4, { log: true }), s: float(0, 1, { step: 0.25 }) },
  'fine grids': {
    n: int(0, 1e6),
    m: int(1, 1e6, { log: true }),
    s: float(0, 1, { step: 1e-9 }),
    t: int(0, 999),
  },
  '40 grids': floats(40, int(0, 2)),
  'one grid': floats(1, int(0, 150)),
  'many choices': { c: choice(...Array(300).keys()), d: choice(0, 1), n: int(0, 30) },
};

/** Fitted to `count` trials that close in on the first, the later the better. Some lie far out of range if `stray`. */
function fitted(kind, space, count, random, { stray = false, good = 25, ...settings } = {}) {
  const group = { names: Object.keys(space), role: 'joint' };
  const options = { priorWeight: 1, ...settings };
  const estimator =
    kind === 'tpe'
      ? new Estimator(group, space, options, gapBandwidth)
      : new FrontierEstimator(group, space, options, { ...RECIPE, memory: count });
  const centre = mapValues(space, (parameter) => drawUniform(parameter, random));
  const params = Array.from({ length: count }, (_, number) =>
    mapValues(space, (parameter, name) => {
      const value = drawUniform(parameter, random);
      if (parameter.type === 'categorical') return value;
      if (stray && random() < 0.05) return value * 300;
      const near = centre[name] + (value - centre[name]) * 1e-3 ** (number / count);
      // A trial from before the step changed is off the grid.
      return random() < 0.05 ? near : nearestIn(parameter, near);
    }),
  );
  const numbers = [...params.keys()];
  const cut = count - Math.min(good, count >> 1);
  const history = { params, setAside: new Set(), ranked: () => numbers.toReversed() };
  estimator.fit(history, { below: numbers.slice(cut), above: numbers.slice(0, cut) });
  return estimator;
}

function exactWinner(estimator, points) {
  const scores = points.map((point) => estimator.score(point).score);
  return scores.indexOf(Math.max(...scores));
}

const CASES = ['tpe', 'frontier'].flatMap((kind) => Object.keys(SPACES).map((name) => [kind, name]));

test.each(CASES)('%s picks the exact winner with %s, however close the race', (kind, name) => {
  const random = seededRandom(`${kind}/${name}`);
  const oddities = [{}, { stray: true }, { priorWeight: 1e-6 }, { priorWeight: 1e6 }];
  const histories = [0, 1, 31, 200].flatMap((count) => oddities.map((odd) => [count, odd]));
  for (const [count, odd] of [...histories, [2200, { good: 1100 }]]) {
    const estimator = fitted(kind, SPACES[name], count, random, odd);
    const drawn = estimator.draw(12, random);
    const winner = exactWinner(estimator, drawn);
    expect(estimator.winnerAmong(drawn)).toBe(winner);
    // Rivals ever nearer the winner, until single precision cannot tell them from it.
    for (const distance of [1e-3, 1e-5, 1e-7, 1e-9]) {
      const nudge = (x, axis) => (estimator.axes[axis].parameter.choices ? x : x * (1 - distance * random()));
      const rivals = Array.from({ length: 5 }, () => estimator.rounded(drawn[winner].map(nudge)));
      expect(estimator.winnerAmong(rivals)).toBe(exactWinner(estimator, rivals));
    }
  }
});

test.each(CASES)('the bounds of %s hold the exact scores with %s', (kind, name) => {
  const random = seededRandom(`bounds/${kind}/${name}`);
  const oddities = [{}, { kernelWidth: 0.1 }, { kernelWidth: 10, stray: true }, { priorWeight: 1e-6 }];
  for (const [count, odd] of [3, 150].flatMap((count) => oddities.map((odd) => [count, odd]))) {
    const estimator = fitted(kind, SPACES[name], count, random, odd);
    const { screen, above } = estimator;
    const onTrials = Array.from({ length: 8 }, () => estimator.rounded(above.draw(random)));
    // The bounds leave out a constant, so some one constant must fit them all.
    let [least, most] = [-Infinity, Infinity];
    for (const point of [...estimator.draw(8, random), ...onTrials]) {
      screen.shortlist([point]);
      const { score } = estimator.score(point);
      least = Math.max(least, screen.lowerBounds[0] - score);
      most = Math.min(most, screen.upperBounds[0] - score);
    }
    expect(least).toBeLessThanOrEqual(most);
    if (!odd.stray) expect(most - least).toBeLessThan(1);
  }
});

test("a cell's mass is within its stated error, at any width and distance", () => {
  const { addKernels, cells } = new vectors.VectorUnit();
  const [weights, bases, centres, precisions, point] = [0, 1, 2, 3, 4].map((column) => 1024 + 16 * column);
  cells.fill(NOTHING, bases + 1, bases + 16);
  [cells[weights], cells[precisions]] = [1, 1];
  const bytes = [16, weights, bases, centres, 16, 32, point, point, point, point + 2].map(
    (count) => 4 * count,
  );
  const random = seededRandom('cells');
  let worst = 0;
  for (let turn = 0; turn < 100_000; turn++) {
    const half = Math.fround(10 ** (turn % 2 ? 3 - 12 * random() : 1 - 4 * random()));
    const anywhere = [0, half * random(), Math.abs(half + 6 * random() - 3), half + 10 ** (5 * random() - 3)];
    const middle = Math.fround(anywhere[(turn >> 1) % 4]);
    cells.set([middle, half], point);
    const logMean =
      logNormalMass(Math.SQRT2 * middle, Math.SQRT2 * 2 * half) + Math.log(Math.sqrt(Math.PI) / (2 * half));
    const error = Math.abs(addKernels(NOTHING, NOTHING, 0, ...bytes) - logMean);
    worst = Math.max(worst, error - 4e-7 * Math.abs(logMean));
  }
  expect(worst).toBeLessThan(CELL_ERROR);
});

const USUAL = { 'ten floats': floats(10), 'ten grids': floats(10, int(0, 60)), mixed: SPACES['every kind'] };

test.each(['tpe', 'frontier'].flatMap((kind) => Object.keys(USUAL).map((name) => [kind, name])))(
  '%s seldom needs an exact score with %s',
  (kind, name) => {
    const random = seededRandom('seldom');
    const estimator = fitted(kind, USUAL[name], 500, random);
    const score = vi.spyOn(estimator, 'score');
    for (let turn = 0; turn < 100; turn++) estimator.winnerAmong(estimator.draw(24, random));
    expect(score.mock.calls.length).toBeLessThan(50);
  },
);

test('models that take turns keep their winners, also when one outgrows the shared memory', () => {
  const random = seededRandom('turns');
  const estimators = [fitted('tpe', floats(3), 90, random), fitted('tpe', floats(100), 4000, random)];
  for (const estimator of [...estimators, ...estimators]) {
    const points = estimator.draw(6, random);
    expect(estimator.winnerAmong(points)).toBe(exactWinner(estimator, points));
  }
});

test('where WebAssembly is forbidden, the trials are the same', async () => {
  const steps = ['tpe', 'optuna', 'frontier'].map((kind) => ({
    space: { ...SPACES['every kind'], w: int(0, 9, { when: { c: ['a', 'b'] } }) },
    trials: 120,
    sampler: { kind },
  }));
  const loss = ({ x0, x1, n }) => x0 * x0 + Math.abs(x1) + n;
  const { trials } = await run(experiment(steps), loss);
  vi.stubGlobal('WebAssembly', undefined);
  // The query makes a second copy of the module, which has no unit yet.
  const fresh = await import('../../src/core/samplers/tpe/fast/vector-unit.ts?forbidden');
  const vectorUnit = vi.spyOn(vectors, 'vectorUnit').mockImplementation(fresh.vectorUnit);
  expect((await run(experiment(steps), loss)).trials).toEqual(trials);
  expect(vectorUnit).toHaveLastReturnedWith(null);
});

test('the WebAssembly that ships is that of kernel-sum.wat', async () => {
  expect(base64).toBe(await assembled());
});
