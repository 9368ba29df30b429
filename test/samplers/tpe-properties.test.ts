import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom, trialRandom } from '../../src/core/random.ts';
import { mapValues } from '../../src/core/records.ts';
import { createSampler } from '../../src/core/samplers/registry.ts';
import { latticeOf } from '../../src/core/space/lattice.ts';
import { contains, isActive } from '../../src/core/space/parameter.ts';
import { scaleOf } from '../../src/core/space/scale.ts';
import { explainNext, explainTrial } from '../../src/core/steps/explain.ts';
import { stageOf } from '../../src/core/steps/stage.ts';
import { eventful, parzenPlans } from '../support/parzen-studies.ts';
import { choice, experiment, float, int, run } from '../support/studies.ts';

const forEveryStudy = (numRuns, check) =>
  fc.assert(
    fc.asyncProperty(parzenPlans(), async (plan) => {
      await check(await run(plan, eventful(plan.directions.length)));
    }),
    { numRuns },
  );

const total = (values) => values.reduce((sum, value) => sum + value, 0);

/** A parameter's values with the mixture's mass at each: its grid, or `slices` thin slices of its range. */
function masses(mixture, name, parameter, slices = 2000) {
  const density = (value) => Math.exp(mixture.logDensity({ [name]: value }));
  const lattice = latticeOf(parameter);
  if (lattice) return Array.from({ length: lattice.size }, (_, i) => [lattice.at(i), density(lattice.at(i))]);
  const { a, b, toValue } = scaleOf(parameter);
  const values = Array.from({ length: slices }, (_, i) => toValue(a + ((b - a) * (i + 0.5)) / slices));
  return values.map((value) => [value, (density(value) * (b - a)) / slices]);
}

test('every suggestion has just the active parameters, in range and on their grids', () =>
  forEveryStudy(150, ({ steps, trials }) => {
    for (const { step, params } of trials) {
      for (const [name, parameter] of Object.entries(steps[step].space)) {
        expect(name in params).toBe(isActive(parameter.when, params));
        if (!(name in params)) continue;
        expect(contains(parameter, params[name])).toBe(true);
        const lattice = latticeOf(parameter);
        if (lattice) expect(params[name]).toBe(lattice.at(lattice.nearest(params[name])));
      }
    }
  }));

test('the explanation of every trial, fitted afresh and scored in full, has that trial as its winner', () =>
  forEveryStudy(120, (study) => {
    for (const { number, params } of study.trials) {
      const { suggestion, models, startup } = explainTrial(study, number).decision;
      expect(suggestion).toEqual(params);
      for (const { candidates, winner, below, above } of startup ? [] : models) {
        const scores = candidates.map(({ score }) => score);
        expect(scores.every(Number.isFinite)).toBe(true);
        expect(winner).toBe(scores.indexOf(Math.max(...scores)));
        const best = candidates[winner];
        // Stock Optuna's joint model may draw a parameter that then proves inactive.
        expect({ ...best.params, ...params }).toMatchObject(best.params);
        expect(best.logBelow).toBeCloseTo(below.logDensity(best.params), 6);
        expect(best.logAbove).toBeCloseTo(above.logDensity(best.params), 6);
      }
    }
  }));

test.each(['tpe', 'optuna', 'frontier'])(
  'deep into a long %s run, the short cuts pick the plain winner',
  async (kind) => {
    const space = {
      x: float(-5, 5),
      y: float(0.01, 100, { log: true }),
      n: int(0, 40),
      c: choice('a', 'b', 'c'),
    };
    const plan = experiment([{ space, trials: 700, workers: 2, sampler: { kind } }]);
    const study = await run(
      plan,
      ({ x, y, n }, { random }) => x * x + Math.log(y) ** 2 + Math.abs(n - 9) + random(),
    );
    for (let number = 90; number < 700; number += 7) {
      expect(explainTrial(study, number).decision.suggestion).toEqual(study.trials[number].params);
    }
  },
);

test('an explanation keeps its densities when the same sampler goes on', async () => {
  const study = await run(experiment([{ space: { x: float(0, 1) }, trials: 40 }]), ({ x }) => x);
  const sampler = createSampler(stageOf(study, 0));
  const { above } = sampler.explain(study.trials.slice(0, 20), trialRandom(0, 20, 'sampler')).models[0];
  const before = above.logDensity({ x: 0.2 });
  sampler.suggest(study.trials, trialRandom(0, 40, 'sampler'));
  expect(above.logDensity({ x: 0.2 })).toBe(before);
});

test('each density integrates or sums to 1, and is the weighted sum of its kernels', () =>
  forEveryStudy(60, (study) => {
    const { decision, stage } = explainNext(study);
    for (const { names, below, above } of decision.models) {
      for (const mixture of [below, above]) {
        expect(total(mixture.weights)).toBeCloseTo(1, 12);
        for (const name of names) {
          const parameter = stage.space[name];
          const curve = masses(mixture, name, parameter);
          // A kernel centred far outside is a spike at the wall, thinner than a slice.
          const spiked =
            decision.kind === 'optuna' && decision.outOfRange.length > 0 && !latticeOf(parameter);
          if (!spiked)
            expect(total(curve.map(([, mass]) => mass))).toBeCloseTo(1, latticeOf(parameter) ? 9 : 3);
          const [value] = curve[curve.length >> 1];
          const kernels = [...mixture.kernelLogDensities(name, value)];
          const summed = total(kernels.map((logDensity, k) => mixture.weights[k] * Math.exp(logDensity)));
          expect(Math.log(summed)).toBeCloseTo(mixture.logDensity({ [name]: value }), 9);
        }
      }
    }
  }));

test.each([
  ['a float', 'tpe', float(0, 1), float(0, 3)],
  ['a log float', 'tpe', float(1e-3, 1, { log: true }), float(1e-5, 1, { log: true })],
  ['a stepped float', 'tpe', float(0, 1, { step: 0.1 }), float(0, 2, { step: 0.1 })],
  ['a log int', 'tpe', int(1, 20, { log: true }), int(1, 60, { log: true })],
  ['choices', 'tpe', choice(1, 2, 3), choice(5, 3, 2, 1)],
  ['a float whose best trials lie below the range', 'optuna', float(0, 1), float(0.3, 1)],
  ['an int whose best trials lie above the range', 'optuna', int(20, 40), int(0, 15)],
])('draws follow l(x) for %s', async (_name, kind, before, after) => {
  const draws = 10_000;
  const steps = [
    { space: { x: before }, trials: 40, sampler: { kind: 'random' } },
    { space: { x: after }, trials: 0, sampler: { kind, candidates: draws } },
  ];
  const [{ below, candidates }] = explainNext(await run(experiment(steps), ({ x }) => x)).decision.models;
  const drawn = candidates.map(({ params }) => params.x);
  let expected = 0;
  for (const [value, mass] of masses(below, 'x', after).sort(([a], [b]) => a - b)) {
    expected += mass;
    // Kolmogorov–Smirnov: chance exceeds 0.02 less than once in a thousand.
    expect(Math.abs(drawn.filter((x) => x <= value).length / draws - expected)).toBeLessThan(0.02);
  }
});

test('a candidate takes all its parameters from one kernel', async () => {
  const random = seededRandom('corners');
  const trials = Array.from({ length: 250 }, (_, number) => {
    const good = number < 25;
    const [x, y] = good ? [0, 0].map(() => (number % 2) * 0.8 + 0.1 + random() / 100) : [random(), random()];
    return { number, step: 0, state: 'complete', params: { x, y }, values: [good ? 0 : 1] };
  });
  const steps = [
    { space: { x: float(0, 1), y: float(0, 1) }, trials: 251, sampler: { kind: 'tpe', candidates: 2000 } },
  ];
  const [{ candidates }] = explainNext(experiment(steps, { trials })).decision.models;
  const crossed = candidates.filter(({ params }) => params.x < 0.5 !== params.y < 0.5);
  expect(crossed.length / 2000).toBeLessThan(0.15);
});

test('the order of keys and odd names change no trial', () =>
  forEveryStudy(40, async (study) => {
    // In the same alphabetical order as the names that they replace.
    const odd = { branch: '', p0: '__proto__', p1: 'a.b', p2: 'constructor', p3: 'toString' };
    const renamed = (record) =>
      Object.fromEntries(
        Object.entries(record)
          .reverse()
          .map(([name, value]) => [odd[name], value]),
      );
    const steps = study.steps.map(({ space, sampler, trials, workers }) => ({
      space: renamed(
        mapValues(space, (parameter) => ({ ...parameter, when: parameter.when && renamed(parameter.when) })),
      ),
      sampler,
      trials,
      workers,
    }));
    const { seed, directions } = study;
    const again = await run(experiment(steps, { seed, directions }), eventful(directions.length));
    const entries = (params) => new Map(Object.entries(params));
    expect(again.trials.map(({ params }) => entries(params))).toEqual(
      study.trials.map(({ params }) => entries(renamed(params))),
    );
  }));
