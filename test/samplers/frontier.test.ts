import fc from 'fast-check';
import { expect, test } from 'vitest';
import { explainNext, explainTrial } from '../../src/core/steps/explain.ts';
import { pointKey } from '../../src/core/steps/history.ts';
import { stageOf } from '../../src/core/steps/stage.ts';
import { sceneOf } from '../../src/explain/decision-scene.ts';
import { SENTENCES } from '../../src/explain/parzen/words.ts';
import { eventful, parzenPlans } from '../support/parzen-studies.ts';
import { choice, experiment, float, int, run } from '../support/studies.ts';

const sampler = { kind: 'frontier' };
const plan = (steps, more) =>
  experiment(
    steps.map(([trials, space]) => ({ trials, space, sampler })),
    more,
  );
const distinct = ({ trials }) => new Set(trials.map(({ params }) => JSON.stringify(params))).size;
const probesOf = (study) =>
  study.trials.flatMap(({ number, params }) => {
    const { probe } = explainTrial(study, number).decision;
    return probe ? [{ number, params, ...probe }] : [];
  });

test.each([1, 4])(
  'a 5 × 5 grid gives 25 distinct points and then ends, with %d workers (Optuna 2021)',
  async (workers) => {
    const steps = [{ space: { x: int(0, 4), y: int(0, 4) }, trials: 40, sampler, workers }];
    const study = await run(experiment(steps), ({ x, y }) => x + y);
    expect([study.trials.length, distinct(study), study.steps[0].ended]).toEqual([25, 25, 'exhausted']);
    expect(explainNext(study).decision.fallback).toBe('exhausted');
  },
);

test('it visits every branch of a conditional space once', async () => {
  const space = {
    kind: choice('a', 'b', 'c'),
    n: int(1, 9, { when: { kind: ['a'] } }),
    m: int(1, 20, { when: { kind: ['b'] } }),
  };
  const study = await run(plan([[50, space]]), ({ n = 20, m = 0 }) => n + m);
  expect([study.trials.length, distinct(study)]).toEqual([30, 30]);
  const fallbacks = study.trials
    .map(({ number }) => explainTrial(study, number).decision)
    .filter(({ fallback }) => fallback);
  expect(fallbacks.length).toBeGreaterThan(0);
  for (const { suggestion, models } of fallbacks)
    expect(suggestion).toMatchObject(models[0].candidates[0].params);
});

test('no step of any study repeats a point', () =>
  fc.assert(
    fc.asyncProperty(parzenPlans(['frontier']), async (start) => {
      const study = await run(start, eventful(start.directions.length));
      const stages = study.steps.map((_, index) => stageOf(study, index));
      const keys = study.trials.map(({ step, params }) => `${step} ${pointKey(stages[step], params)}`);
      expect(new Set(keys).size).toBe(keys.length);
    }),
  ));

test('three probes take the new territory in bands, the nearest first, each from the best trial so far', async () => {
  const study = await run(
    plan([
      [20, { x: float(0, 1), y: float(0, 1) }],
      [10, { x: float(0, 4), y: float(0, 1) }],
    ]),
    ({ x, y }) => y - x,
  );
  const probes = probesOf(study);
  expect(probes.map(({ number, params, names }) => [number, Math.floor(params.x), names])).toEqual([
    [20, 1, ['x']],
    [21, 2, ['x']],
    [22, 3, ['x']],
  ]);
  for (const { number, from } of probes) expect(from).toBe(explainTrial(study, number).decision.ranked[0]);
});

test.each([
  ['a lower log bound', float(1e-2, 1, { log: true }), float(1e-6, 1, { log: true }), (x) => x < 1e-2],
  ['one more whole number', int(1, 4), int(1, 5), (x) => x === 5],
  ['a new choice', choice(1, 2), choice(3, 1, 2), (x) => x === 3],
  ['a constant that becomes a parameter', undefined, float(0, 1), (x) => x !== 0.5],
])('probes reach %s', async (_name, before, after, isNew) => {
  const y = float(0, 1);
  const steps = [
    [15, { y, ...(before && { x: before }) }],
    [5, { y, x: after }],
  ];
  const probes = probesOf(await run(plan(steps, { defaults: { x: 0.5 } }), (params) => params.x + params.y));
  expect(probes.map(({ params }) => isNew(params.x))).toEqual([true, true, true]);
});

test('a widened parameter is probed even when the best trials lie on another branch', async () => {
  const spaceTo = (high) => ({ kind: choice('a', 'b'), x: float(0, high, { when: { kind: ['b'] } }) });
  const probes = probesOf(
    await run(
      plan([
        [25, spaceTo(1)],
        [5, spaceTo(4)],
      ]),
      ({ x }) => (x === undefined ? 0 : 10 - x),
    ),
  );
  expect(probes.map(({ params }) => [params.kind, Math.floor(params.x)])).toEqual([
    ['b', 1],
    ['b', 2],
    ['b', 3],
  ]);
});

test('ground that an earlier step covered is not probed', async () => {
  const steps = [2, 1, 2, 2].map((high) => [12, { x: float(0, high) }]);
  expect(probesOf(await run(plan(steps), ({ x }) => -x))).toEqual([]);
});

test('in a long run, g has kernels for the newest 50 trials above and about 150 others, which keep their weight', async () => {
  const plan = experiment([{ space: { x: float(0, 1) }, trials: 300, sampler: { kind: 'frontier' } }]);
  const { above, models } = explainTrial(
    await run(plan, ({ x }) => x * (1 - x) * Math.sin(9 * x)),
    299,
  ).decision;
  expect(above).toHaveLength(274);
  const { trials, weights } = models[0].above;
  expect(trials.slice(-50)).toEqual(above.slice(-50));
  expect(Math.abs(trials.length - 200)).toBeLessThan(10);
  // The prior weighs a quarter of a trial, among all of them.
  expect((weights.at(-1) * above.length) / 0.25).toBeCloseTo(1, 1);
});

test('the score is log l − log g plus half of the same for each parameter alone', async () => {
  const study = await run(
    plan([[30, { x: float(0, 1), n: int(0, 9), c: choice('a', 'b') }]]),
    ({ x, n }) => x + n,
  );
  const [{ below, above, candidates }] = explainNext(study).decision.models;
  for (const { params, logBelow, logAbove, marginalScore, score } of candidates) {
    const own = Object.entries(params).map(
      ([name, value]) => below.logDensity({ [name]: value }) - above.logDensity({ [name]: value }),
    );
    expect(marginalScore).toBeCloseTo((own[0] + own[1] + own[2]) / 2, 9);
    expect(score).toBeCloseTo(logBelow - logAbove + marginalScore, 12);
  }
});

test('a failed trial weighs most in g', async () => {
  const study = await run(plan([[20, { x: float(0, 1) }]]), ({ x }, { number }) =>
    number === 3 ? Number.NaN : x,
  );
  const [{ above }] = explainNext(study).decision.models;
  expect(above.trials[above.weights.indexOf(Math.max(...above.weights))]).toBe(3);
});

test('on flat ground it says which trials it ranked last, and they are never below', async () => {
  const study = await run(plan([[20, { x: float(0, 1) }]]), () => 1);
  const explanation = explainTrial(study, 15);
  expect(explanation.decision).toMatchObject({
    flat: [...Array(15).keys()],
    below: [],
    suggestion: study.trials[15].params,
  });
  const scene = sceneOf(study, explanation);
  expect(SENTENCES.split(study, scene)).toContain('15 trials at the top lie on flat ground');
  expect(explainTrial(study, 16).decision.flat).toBeUndefined();
});
