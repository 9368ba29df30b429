import { describe, expect, test } from 'vitest';
import { Surrogate } from '../../src/core/gp/surrogate.ts';
import { warpsOf } from '../../src/core/gp/warp.ts';
import { standardNormal } from '../../src/core/random.ts';
import { contains, isActive } from '../../src/core/space/parameter.ts';
import { explainTrial } from '../../src/core/steps/explain.ts';
import { bestTrial } from '../../src/core/study/trial.ts';
import { PALETTES } from '../../src/drawing/plot/palette.ts';
import { gpFigure } from '../../src/explain/gp/figure.ts';
import { mapScene } from '../../src/explain/map-scene.ts';
import { sceneAt } from '../support/figures.ts';
import { choice, completeTrials, experiment, float, int, run } from '../support/studies.ts';

const step = (space, trials, more = {}) => ({ space, trials, sampler: { kind: 'gp' }, ...more });
const plane = { x: float(0, 1), y: float(0, 1) };
const bowl = ({ x, y }) => (x - 0.3) ** 2 + (y - 0.6) ** 2;
const best = ({ trials, directions }) => bestTrial(trials, directions);
const paramsOf = ({ trials }) => trials.map(({ params }) => params);

describe('the model', () => {
  test('gives a parameter that does nothing a long length scale, and finds the noise', async () => {
    const fit = async (noise) => {
      const { trials } = await run(
        experiment([step(plane, 80, { sampler: { kind: 'random' } })]),
        ({ x }, { random }) => Math.sin(7 * x) + noise * standardNormal(random),
      );
      const observations = trials.map(({ params, values }) => ({ params, loss: values[0] }));
      return new Surrogate(plane, observations).process.hyperparameters;
    };
    const [clean, noisy] = [await fit(0), await fit(0.3)];
    expect(clean.lengths[1]).toBeGreaterThan(10 * clean.lengths[0]);
    expect(clean.noise).toBeLessThan(1e-4);
    expect(noisy.noise).toBeGreaterThan(0.02);
  });

  test.each([0, 1, 2, 3])(
    'warp %i keeps the order of any losses, can be undone, and knows its slope',
    (at) => {
      const losses = [-1e3, -999.99, 0, 1, 1e30, 1e300];
      const { toTarget, toLoss, logSlope } = warpsOf([...losses, Infinity], 'best')[at];
      const targets = losses.map(toTarget);
      expect(new Set(targets).size).toBe(losses.length);
      expect(targets.toSorted((a, b) => a - b)).toEqual(targets);
      expect(targets.at(-1)).toBeLessThan(10);
      for (const loss of [-999.99, 1, 1e30]) expect(toLoss(toTarget(loss)) / loss).toBeCloseTo(1, 8);
      const slope = (loss) => (toTarget(1.0001 * loss) - toTarget(loss)) / (0.0001 * loss);
      for (const loss of [1e6, 1e30])
        expect(logSlope(loss) - logSlope(1)).toBeCloseTo(Math.log(slope(loss) / slope(1)), 3);
    },
  );

  test('leaves a bowl as it is, and takes the log of a steep one', async () => {
    const { trials } = await run(experiment([step(plane, 40, { sampler: { kind: 'random' } })]), bowl);
    const isStraight = (shape) =>
      new Surrogate(
        plane,
        trials.map(({ params }) => ({ params, loss: shape(bowl(params)) })),
      ).warp.isNearlyStraight;
    expect([isStraight((loss) => loss), isStraight((loss) => Math.exp(20 * loss))]).toEqual([true, false]);
  });
});

const mixed = (high) => ({
  x: float(0, high),
  lr: float(1e-5, 1, { log: true }),
  leaves: int(2, 256, { log: true }),
  drop: float(0, 0.5, { step: 0.1 }),
  pinned: int(3, 3),
  ['__proto__']: choice('sgd', 'adam', null),
  momentum: float(0, 1, { when: { ['__proto__']: ['sgd'] } }),
});

test('in a mixed space with workers and failures, each trial is valid, explained and resumable', async () => {
  const plan = experiment([1, 2, 0.8].map((high) => step(mixed(high), 14, { workers: 3 })));
  const fn = ({ x, lr, drop, momentum = 0.5 }) =>
    drop === 0.5 ? Number.NaN : (x - 1.4) ** 2 + Math.abs(Math.log10(lr) + 3) + momentum;
  const study = await run(plan, fn);
  for (const { number, step: index, params } of study.trials) {
    for (const [name, parameter] of Object.entries(plan.steps[index].space)) {
      if (isActive(parameter.when, params)) expect(contains(parameter, params[name])).toBe(true);
      else expect(Object.hasOwn(params, name)).toBe(false);
    }
    expect(Number.isInteger(params.leaves)).toBe(true);
    expect(explainTrial(study, number).decision.suggestion).toEqual(params);
  }
  const half = await run(plan, fn, { shouldStop: ({ trials }) => trials.length >= 20 });
  expect(paramsOf(await run(half, fn))).toEqual(paramsOf(study));
});

test('it keeps its history when a range widens, and learns from trials just beyond a narrowed one', async () => {
  const steps = [
    step(plane, 20),
    step({ ...plane, x: float(0, 2) }, 12),
    step({ ...plane, x: float(1.2, 1.8) }, 1),
  ];
  const study = await run(experiment(steps), ({ x, y }) => bowl({ x: x - 1.2, y }));
  expect(best(study).values[0]).toBeLessThan(1e-3);
  expect(sceneAt(study, 20)).toMatchObject({ used: 20, gp: { startup: false } });
  const { gp, excluded } = sceneAt(study, 32);
  const xs = (numbers) => numbers.map((number) => study.trials[number].params.x);
  expect(xs(gp.modelled).some((x) => x < 1.2)).toBe(true);
  expect(Math.max(...xs(excluded.map(({ trial }) => trial)))).toBeLessThan(0.6);
});

test('the band in new territory reaches well below the best result so far', async () => {
  const steps = [step({ x: float(0, 1) }, 15), step({ x: float(0, 2) }, 1)];
  const study = await run(experiment(steps), ({ x }) => (x - 1.6) ** 2);
  const { values, forecasts } = sceneAt(study, 15).slice;
  expect(forecasts[values.indexOf(1.6)].low).toBeLessThan(0.2);
});

test.each([
  ['heavy tails', (params) => (params.x > 0.8 ? 1e200 : bowl(params))],
  ['infinite values', (params) => (params.x > 0.6 ? Infinity : bowl(params))],
  ['failures', (params) => (params.y < 0.4 ? Number.NaN : bowl(params))],
  ['pruning', (params) => (bowl(params) > 0.15 ? 'pruned' : bowl(params))],
  ['tiny values', (params) => 1e-250 * bowl(params)],
  ['a large offset', (params) => 1e6 + bowl(params)],
])('it closes in despite %s', async (_name, fn) => {
  const study = await run(experiment([step(plane, 45)]), fn);
  // Random search gets to about 5e-3.
  expect(bowl(best(study).params)).toBeLessThan(3e-4);
  expect(study.trials.slice(15).filter(({ state }) => state !== 'complete').length).toBeLessThan(10);
});

test.each([
  ['minimize', 1e9],
  ['maximize', -1e9],
])(
  'to %s, a penalty of %d gives the same trials as a failure, and is shown as one',
  async (direction, penalty) => {
    const plan = experiment([step(plane, 30)], { directions: [direction] });
    const ran = (bad) =>
      run(plan, (params, { number }) => (number % 7 === 3 ? bad : Math.sign(penalty) * bowl(params)));
    const study = await ran(penalty);
    expect(paramsOf(study)).toEqual(paramsOf(await ran(Math.sign(penalty) * Infinity)));
    const scene = sceneAt(study, 29, 'x');
    expect(scene.gp).toMatchObject({ penalised: [3, 10, 17, 24], hurdles: ['finishing'] });
    const heights = gpFigure(study, scene, PALETTES.light).data.flatMap(({ y }) => y ?? []);
    expect(heights.length).toBeGreaterThan(29);
    expect(heights).not.toContain(penalty);
  },
);

test('it maximises, and finds an optimum on the edge of a small feasible region', async () => {
  const study = await run(experiment([step(plane, 45)], { directions: ['maximize'] }), ({ x, y }) => ({
    values: [-x - y],
    constraints: [Math.hypot(x - 0.8, y - 0.8) - 0.1, -1],
  }));
  expect(best(study).values[0]).toBeGreaterThan(-1.6 + 0.1 * Math.SQRT2 - 0.01);
});

test('with two objectives it spreads along the front', async () => {
  const { trials } = await run(
    experiment([step(plane, 50)], { directions: ['minimize', 'maximize'] }),
    ({ x, y }) => ({ values: [x + (y - 0.5) ** 2, 1000 * (Math.sqrt(x) - 3 * (y - 0.5) ** 2)] }),
  );
  const onFront = trials.filter(({ params }) => Math.abs(params.y - 0.5) < 0.05);
  expect(onFront.length).toBeGreaterThan(15);
  expect(new Set(onFront.map(({ params }) => Math.floor(params.x * 5))).size).toBeGreaterThanOrEqual(4);
});

test('running trials keep the next ones away', async () => {
  const { trials } = await run(experiment([step(plane, 10), step(plane, 4, { workers: 4 })]), bowl);
  const batch = trials.slice(10).map(({ params }) => params);
  const gaps = batch.flatMap((a, i) => batch.slice(0, i).map((b) => Math.hypot(a.x - b.x, a.y - b.y)));
  expect(Math.min(...gaps)).toBeGreaterThan(0.03);
});

test.each([() => 1, () => Number.NaN, ({ n }) => n])(
  'it tries each point once, and then ends',
  async (fn) => {
    const study = await run(experiment([step({ n: int(1, 8), c: choice(true, false) }, 30)]), fn);
    expect(new Set(paramsOf(study).map((params) => JSON.stringify(params))).size).toBe(16);
    expect(study.trials).toHaveLength(16);
    expect(study.steps[0].ended).toBe('exhausted');
  },
);

test.each([0, 0.01])('it leaves a branch whose slope is %f', async (slope) => {
  const space = {
    kind: choice('flat', 'bowl'),
    x: float(0, 1, { when: { kind: ['flat'] } }),
    y: float(0, 5, { when: { kind: ['bowl'] } }),
  };
  const fn = ({ kind, x, y }) => (kind === 'flat' ? 1 + slope * x : 40 * (y - 0.8) ** 2);
  for (let seed = 0; seed < 6; seed++)
    expect(best(await run(experiment([step(space, 50)], { seed }), fn)).values[0]).toBeLessThan(1);
});

test('a long study is modelled by at most 200 trials, with the best and the newest among them', () => {
  const points = Array.from({ length: 5000 }, (_, i) => ({ x: (i * 0.618034) % 1, y: i / 5000 }));
  const study = experiment([step(plane, 6000)], {
    trials: completeTrials(points.map((at) => [at, bowl(at)])),
  });
  const { gp, used, excluded } = sceneAt(study);
  expect(used).toBeLessThanOrEqual(200);
  expect(gp.modelled).toEqual(expect.arrayContaining([0, best(study).number, 4999]));
  expect(excluded[0].reason.status).toBe('surplus');
});

test.each(['minimize', 'maximize'])('the picture is the decision, to %s', async (direction) => {
  const sign = direction === 'minimize' ? 1 : -1;
  const study = await run(
    experiment([step(plane, 17)], { directions: [direction] }),
    (at) => sign * bowl(at),
  );
  const scene = sceneAt(study, 16, 'x');
  const [winner] = scene.gp.candidates;
  expect(winner.params).toEqual(study.trials[16].params);
  const { params, ...forecast } = winner;
  expect(scene.slice.forecasts[scene.slice.values.indexOf(params.x)]).toEqual(forecast);
  expect(Math.max(...scene.slice.forecasts.map(({ score }) => score))).toBeLessThan(winner.score + 0.05);
  const covered = scene.slice.forecasts.filter(({ low, high }, at) => {
    const value = sign * bowl({ x: scene.slice.values[at], y: params.y });
    return low < value && value < high;
  });
  expect(covered.length).toBeGreaterThan(70);
  const star = gpFigure(study, scene, PALETTES.light).data.find(({ name }) => name === 'winner');
  expect(star.x).toEqual([params.x]);

  const { x, y, z } = mapScene(study, { cursor: 16 }, { layer: 'mean' }).density;
  const top = z.flat().indexOf(1);
  expect(bowl({ x: x[top % x.length], y: y[Math.floor(top / x.length)] })).toBeLessThan(0.005);
});

test('the first trial takes the defaults that are in range, and is explained so', async () => {
  const plan = (defaults) => experiment([step({ ...plane, kind: choice('a', null) }, 3)], { defaults });
  const study = await run(plan({ x: 0.25, y: 7, kind: null }), bowl);
  expect(study.trials[0].params).toEqual({ x: 0.25, y: expect.toSatisfy((y) => y <= 1), kind: null });
  expect(paramsOf(study).slice(1)).toEqual(paramsOf(await run(plan({}), bowl)).slice(1));
  expect(explainTrial(study, 0).decision).toMatchObject({
    suggestion: study.trials[0].params,
    atDefaults: ['x', 'kind'],
  });
});

test('the sooner trials are pruned, the less known a point it tries, and the same one is explained', async () => {
  const study = await run(experiment([step(plane, 10)]), (params) =>
    bowl(params) > 0.25 ? 'pruned' : bowl(params),
  );
  const stoppedAt = (epoch) => ({
    ...study,
    steps: [{ ...study.steps[0], trials: 11, ended: undefined }],
    trials: study.trials.map((trial) => ({ ...trial, intermediate: [[trial.values ? 99 : epoch, 1]] })),
  });
  const decisions = [99, 24, 0].map((epoch) => explainTrial(stoppedAt(epoch), 10).decision);
  expect(decisions.map(({ acquisition }) => acquisition.boldness)).toEqual([1, 2, 3]);
  const [plain, , bold] = decisions.map(
    ({ acquisition, suggestion }) => acquisition.surrogate.predictionAt(suggestion).sd,
  );
  expect(bold).toBeGreaterThan(plain);
  expect((await run(stoppedAt(0), bowl)).trials[10].params).toEqual(decisions[2].suggestion);
});
