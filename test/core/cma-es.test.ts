import { describe, expect, test } from 'vitest';
import { quantile } from '../../src/core/maths.ts';
import { seededRandom } from '../../src/core/random.ts';
import { cloudAt, drawBehind, rankWeights, updated } from '../../src/core/samplers/cma-es/cloud.ts';
import { explainNext, explainTrial } from '../../src/core/steps/explain.ts';
import { Search } from '../../src/core/steps/search.ts';
import { bestTrial } from '../../src/core/study/trial.ts';
import { withOwnTrial } from '../../src/experiment/own-trials.ts';
import { centreOf } from '../../src/explain/cma/form.ts';
import RECORDED from '../fixtures/cmaes-updates.json' with { type: 'json' };
import { choice, experiment, float, int, run } from '../support/studies.ts';

const sampler = { kind: 'cma-es' };
const SQUARE = { x: float(0, 10), y: float(0, 10) };
const plan = (steps, more = {}) =>
  experiment(
    steps.map((step) => ({ sampler, space: SQUARE, ...step })),
    more,
  );
const bowl = ({ x, y }) => (x - 3) ** 2 + (y - 7) ** 2;
const valley = ({ x, y }) => 100 * (x - y) ** 2 + (x + y - 12) ** 2;
const best = (study) => bestTrial(study.trials, study.directions);
const next = (study) => explainNext(study).decision;
const followedBy = (study, step) => ({
  ...study,
  steps: [...study.steps, plan([{ trials: 60, ...step }]).steps[0]],
});
const median = (values) => quantile(Float64Array.from(values).sort(), 0.5);
const overSeeds = (measure) => Promise.all([0, 1, 2, 3, 4].map(measure)).then(median);

/** The covariance of x and y in their own units. */
function shapeOf({ distribution: { axes, covariance } }) {
  const widths = axes.map(({ range }) => range.high - range.low);
  const [x, y] = ['x', 'y'].map((wanted) => axes.findIndex(({ name }) => name === wanted));
  const at = (i, j) => covariance[i][j] * widths[i] * widths[j];
  return {
    x: Math.sqrt(at(x, x)),
    y: Math.sqrt(at(y, y)),
    correlation: at(x, y) / Math.sqrt(at(x, x) * at(y, y)),
  };
}

const closeTo = (record, digits = 9) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, expect.closeTo(value, digits)]));

function expectExplained(study) {
  for (const { number, params, own } of study.trials)
    if (!own) expect(explainTrial(study, number).decision.suggestion, `trial ${number}`).toEqual(params);
}

test.each(RECORDED)('one update is that of the cmaes package (%#)', ({ before, points, after }) => {
  const start = cloudAt(Float64Array.from(before.mean), (i, j) => before.covariance[i][j]);
  const cellsOf = (point) => point.map((place) => [place, place]);
  const draws = points.map((point) => drawBehind(start, cellsOf(point), seededRandom('')));
  const { cloud } = updated(start, draws, rankWeights(points.length));
  expect([...cloud.mean]).toEqual(after.mean.map((place) => expect.closeTo(place, 12)));
  expect(cloud.covariance.map((row) => [...row])).toEqual(
    after.covariance.map((row) => row.map((entry) => expect.closeTo(entry, 9))),
  );
});

test('the cloud turns along a valley, and finds its bottom', async () => {
  const study = await run(plan([{ trials: 300 }]), valley);
  expect(shapeOf(next(study)).correlation).toBeGreaterThan(0.9);
  expect(best(study).values[0]).toBeLessThan(1e-5);
});

describe('when the ranges change', async () => {
  const learnt = await run(plan([{ trials: 123 }], { defaults: { z: 2 } }), valley);
  const before = next(learnt);
  const centre = centreOf(before.distribution);
  const after = (space) => next(followedBy(learnt, { space: { ...SQUARE, ...space } }));

  test.each([
    ['widened', { x: float(-50, 30) }],
    ['narrowed', { x: float(4, 8), y: float(3, 9) }],
  ])('a range that is %s away from the cloud leaves it as it was', (_, space) => {
    const decision = after(space);
    expect(centreOf(decision.distribution)).toEqual(closeTo(centre));
    expect(shapeOf(decision)).toEqual(closeTo(shapeOf(before)));
    expect([decision.generations, decision.members]).toEqual([20, [120, 121, 122]]);
  });

  test('a log scale keeps the centre and the valley', () => {
    const decision = after({ x: float(0.01, 10, { log: true }) });
    expect(centreOf(decision.distribution)).toEqual(closeTo(centre));
    expect(shapeOf(decision).correlation).toBeCloseTo(shapeOf(before).correlation);
    expect(Math.abs(decision.suggestion.x - centre.x)).toBeLessThan(4 * shapeOf(before).x);
  });

  test('an added parameter starts wide at its default', () => {
    const decision = after({ z: float(0, 10) });
    expect(centreOf(decision.distribution)).toEqual(closeTo({ ...centre, z: 2 }));
    expect(shapeOf(decision).correlation).toBeCloseTo(shapeOf(before).correlation, 1);
    expect(decision.distribution.covariance[2][2]).toBeCloseTo(0.2 ** 2);
  });

  test('a wall that comes in pushes the cloud along its valley', () => {
    const { x, y } = centreOf(after({ x: float(0, 4) }).distribution);
    expect([x, Math.abs(y - 4) < 0.6]).toEqual([expect.closeTo(4), true]);
  });

  test('a held parameter leaves the slice through it, and comes back where it was', async () => {
    const holding = await run(followedBy(learnt, { space: { x: SQUARE.x }, trials: 8 }), valley);
    const { y } = best(learnt).params;
    for (const { params } of holding.trials.slice(123)) expect(Math.abs(params.x - y)).toBeLessThan(0.2);
    expect(centreOf(next(followedBy(holding, {})).distribution).y).toBeCloseTo(y);
  });

  test('a step that forgets starts afresh', () => {
    expect(next(followedBy(learnt, { history: 'step' }))).toMatchObject({ origin: 'start', generations: 0 });
  });

  test.each([60, 900])('after %i trials at a wall, it follows the wall at once', async (trials) => {
    const beyond = ({ x, y }) => (x - 16) ** 2 + (y - 7) ** 2;
    const stuck = await run(plan([{ trials }]), beyond);
    expect(best(stuck).params.x).toBe(10);
    const study = await run(followedBy(stuck, { space: { ...SQUARE, x: float(0, 20) } }), beyond);
    const first = study.trials.slice(trials, trials + 6).map(({ params }) => params);
    expect(median(first.map(({ x }) => x))).toBeGreaterThan(11);
    expect(median(first.map(({ y }) => Math.abs(y - 7)))).toBeLessThan(1.5);
    expect(best(study).values[0]).toBeLessThan(0.5);
  });

  test('every trial of a plan that changes everything is explained, and lies in its range', async () => {
    const kind = choice('a', 'b');
    const spaces = [
      { x: float(-5, 5), y: float(0, 1), kind },
      { x: float(1e-3, 50, { log: true }), y: int(0, 3), kind: choice('b', 'c') },
      { x: float(-9, -8, { step: 0.01 }), z: float(0, 1, { when: { kind: ['b'] } }), kind },
      { x: choice(1, 2, 3), y: float(5, 5), ['__proto__']: float(0, 1) },
      { x: float(0, 1e9), y: int(1, 1e6, { log: true }) },
    ];
    const steps = spaces.map((space, index) => ({ space, trials: 17, workers: 1 + (index % 3) }));
    const study = await run(plan(steps), ({ x, y }) => (x - 3) ** 2 + y);
    expect(study.trials).toHaveLength(85);
    expect(study.trials.every(({ values }) => Number.isFinite(values?.[0]))).toBe(true);
    expectExplained(study);
  });
});

test("it starts on the best of another sampler's trials", async () => {
  const study = await run(plan([{ trials: 60, sampler: { kind: 'tpe' } }, { trials: 6 }]), bowl);
  expect(explainTrial(study, 60).decision.origin).toBe('trials');
  expect(median(study.trials.slice(60).map(({ values }) => values[0]))).toBeLessThan(1);
});

test("the user's own trial moves the cloud only if it is the best so far", async () => {
  const twoDips = (params) => Math.min(bowl(params), (params.x - 9) ** 2 + (params.y - 1) ** 2 - 5);
  const study = await run(plan([{ trials: 60 }], { defaults: { x: 3, y: 7 } }), twoDips);
  const centreAfter = async (params) =>
    centreOf(next(await run(withOwnTrial(study, params), twoDips)).distribution);
  expect(await centreAfter({ x: 0, y: 0 })).toEqual(centreOf(next(study).distribution));
  expect(await centreAfter({ x: 9, y: 1 })).toEqual(closeTo({ x: 9, y: 1 }));
});

describe('ints, steps and choices', () => {
  test('no point is repeated, and a small space is used up', async () => {
    const space = { x: int(0, 5), y: float(0, 1, { step: 0.25 }), kind: choice('a', 'b') };
    const { trials, steps } = await run(plan([{ space, trials: 100 }]), bowl);
    expect(new Set(trials.map(({ params }) => JSON.stringify(params))).size).toBe(60);
    expect([trials.length, steps[0].ended]).toEqual([60, 'exhausted']);
  });

  test('an int that matters little still finds its value, once the floats have closed in', async () => {
    const space = { ...SQUARE, k: int(0, 9) };
    const objective = (params) => bowl(params) + 1e-4 * Math.abs(params.k - 8);
    const found = async (seed) =>
      best(await run(plan([{ space, trials: 450 }], { seed }), objective)).values[0];
    expect(await overSeeds(found)).toBeLessThan(1e-5);
  });

  test('the better choice is favoured, and a parameter that depends on it is tuned', async () => {
    const space = { kind: choice('a', 'b', 'c'), x: SQUARE.x, y: float(0, 10, { when: { kind: ['c'] } }) };
    const study = await run(plan([{ space, trials: 250 }]), (params) =>
      params.kind === 'c' ? bowl(params) : 30,
    );
    const late = study.trials.slice(-100).filter(({ params }) => params.kind === 'c');
    expect([late.length > 75, late.length < 100, best(study).values[0] < 0.01]).toEqual([true, true, true]);
  });
});

test.each([
  ['fail', () => Number.NaN],
  ['are infeasible', ({ x }) => ({ values: [-1], constraints: [x - 3.5] })],
  ['are pruned', () => 'pruned'],
])('it leaves ground where trials %s', async (_, outcome) => {
  const objective = (params) => (params.x > 3.5 ? outcome(params) : bowl(params));
  const found = async (seed) => best(await run(plan([{ trials: 150 }], { seed }), objective)).values[0];
  expect(await overSeeds(found)).toBeLessThan(0.01);
});

test('once it has converged it restarts, with twice the population', async () => {
  const study = await run(plan([{ trials: 1500 }]), bowl);
  const { restarts, population } = next(study);
  expect([restarts > 0, population]).toEqual([true, 6 * 2 ** restarts]);
  expect(best(study).values[0]).toBeLessThan(1e-12);
});

test('results that come in any order, or never, give what a fresh sampler would', () => {
  const search = new Search(plan([{ trials: 200 }]), { overlaps: true });
  const random = seededRandom('order');
  const running = [];
  // The first trial never ends.
  search.ask();
  for (let count = 1; count < 200; count++) {
    const fresh = new Search({ ...search.study, trials: [...search.study.trials] }, { overlaps: true });
    running.push(search.ask());
    expect(running.at(-1).params).toEqual(fresh.ask().params);
    while (running.length > 4 * random()) {
      const [trial] = running.splice(Math.floor(random() * running.length), 1);
      search.tell({ ...trial, state: 'complete', values: [bowl(trial.params)] });
    }
  }
  expect(best(search.study).values[0]).toBeLessThan(1e-3);
});

test.each([
  [{ popsize: 1 }, /popsize: must be at least 2/],
  [{ sigma0: 2 }, /sigma0: is a share of each range/],
])('%o is refused', (settings, message) => {
  expect(() => plan([{ trials: 5, sampler: { ...sampler, ...settings } }])).toThrow(message);
});
