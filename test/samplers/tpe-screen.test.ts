import { expect, test, vi } from 'vitest';
import { assembled } from '../../scripts/assemble-wasm.ts';
import { seededRandom } from '../../src/core/random.ts';
import { mapValues } from '../../src/core/records.ts';
import { FrontierEstimator } from '../../src/core/samplers/frontier/estimator.ts';
import { RECIPE } from '../../src/core/samplers/frontier/recipe.ts';
import { base64 } from '../../src/core/samplers/tpe/fast/kernel-sum.json';
import * as vectors from '../../src/core/samplers/tpe/fast/vector-unit.ts';
import { gapBandwidth } from '../../src/core/samplers/tpe/kernels.ts';
import { Estimator } from '../../src/core/samplers/tpe/sampler.ts';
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
};

/** Fitted to `count` trials that close in on the first, the later the better. Some lie far out of range if `stray`. */
function fitted(kind, space, count, random, { stray = false, priorWeight = 1, good = 25 } = {}) {
  const group = { names: Object.keys(space), role: 'joint' };
  const estimator =
    kind === 'tpe'
      ? new Estimator(group, space, { priorWeight }, gapBandwidth)
      : new FrontierEstimator(group, space, { priorWeight }, { ...RECIPE, memory: count });
  const centre = mapValues(space, (parameter) => drawUniform(parameter, random));
  const params = Array.from({ length: count }, (_, number) =>
    mapValues(space, (parameter, name) => {
      const value = drawUniform(parameter, random);
      if (parameter.type !== 'float') return value;
      if (stray && random() < 0.05) return value * 300;
      return centre[name] + (value - centre[name]) * 1e-3 ** (number / count);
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
      const nudge = (x, axis) =>
        estimator.axes[axis].parameter.type === 'float' ? x * (1 - distance * random()) : x;
      const rivals = Array.from({ length: 5 }, () => drawn[winner].map(nudge));
      expect(estimator.winnerAmong(rivals)).toBe(exactWinner(estimator, rivals));
    }
  }
});

test.each(['tpe', 'frontier'])('%s seldom needs an exact score', (kind) => {
  const random = seededRandom('seldom');
  const estimator = fitted(kind, floats(10), 500, random);
  const score = vi.spyOn(estimator, 'score');
  for (let turn = 0; turn < 100; turn++) estimator.winnerAmong(estimator.draw(24, random));
  expect(score.mock.calls.length).toBeLessThan(50);
});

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
    space: SPACES['every kind'],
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
