import { describe, expect, test } from 'vitest';
import { quantile } from '../../src/core/maths.ts';
import { randomIndex, seededRandom } from '../../src/core/random.ts';
import { mapValues } from '../../src/core/records.ts';
import { contains, isActive } from '../../src/core/space/parameter.ts';
import { explainNext } from '../../src/core/steps/explain.ts';
import { runStudy } from '../../src/core/steps/run.ts';
import { bestTrial, signOf } from '../../src/core/study/trial.ts';
import { parseExperiment } from '../../src/experiment/schema.ts';
import { landscape } from '../../src/objectives/formula/objective.ts';
import { GALLERY, knownOptimum } from '../../src/objectives/gallery/gallery.ts';
import { loadObjective } from '../../src/objectives/registry.ts';

const planOf = (id) => GALLERY.find((problem) => problem.id === id).plan;
const spaceOf = (plan) => Object.assign({}, ...plan.steps.map(({ space }) => space).toReversed());
const bestOf = (study) => bestTrial(study.trials, study.directions);

async function run(plan) {
  const study = parseExperiment(plan);
  return runStudy(study, await loadObjective(study));
}

/** Lowest loss from random points, then shrinking random moves, over three times the ranges and off any grid. */
function search(space, loss) {
  const random = seededRandom('optimum');
  const moved = (from, reach) =>
    mapValues(space, ({ choices, low, high, log }, name) => {
      if (choices) return choices[randomIndex(random, choices.length)];
      const share = (2 * random() - 1) * reach;
      if (log) return (from?.[name] ?? Math.sqrt(low * high)) * (high / low) ** share;
      return (from?.[name] ?? (low + high) / 2) + share * (high - low);
    });
  let best = moved(undefined, 0);
  let lowest = Infinity;
  for (let index = 0; index < 20_000; index++) {
    const point = index < 10_000 ? moved(undefined, 1.5) : moved(best, 10 ** (-5 * random()));
    if (loss(point) < lowest) [best, lowest] = [point, loss(point)];
  }
  return lowest;
}

test('the gallery opens on the wall, and its ids are distinct', () => {
  expect(GALLERY[0].id).toBe('wall');
  expect(new Set(GALLERY.map(({ id }) => id)).size).toBe(GALLERY.length);
});

describe.each(GALLERY)('$id', ({ id, plan, optimum, map }) => {
  const study = parseExperiment(plan);
  const space = spaceOf(plan);

  test('the optimum is feasible, has its value, and is what a search reaches but cannot beat', () => {
    const at = landscape(study.objective, study.constraints, Object.keys(space));
    const sign = signOf(study.directions[0]);
    const loss = (params) => {
      const point = at(params);
      return point?.constraints.every((value) => value <= 0) ? sign * point.values[0] : Infinity;
    };
    expect(loss(optimum.params)).toBeCloseTo(sign * optimum.value, 12);
    const gap = search(space, loss) - sign * optimum.value;
    expect(gap).toBeGreaterThan(-1e-12);
    expect(gap).toBeLessThan(1e-3);
  });

  test('the optimum has the active parameters, in range unless the problem is about a wall', () => {
    const active = Object.keys(space).filter((name) => isActive(space[name].when, optimum.params));
    expect(Object.keys(optimum.params).sort()).toEqual(active.toSorted());
    expect(active).toEqual(expect.arrayContaining(map));
    const inRange = active.every((name) => contains(space[name], optimum.params[name]));
    expect(inRange).toBe(!['wall', 'hidden-basin', 'cma-valley', 'climb-wall'].includes(id));
    expect(knownOptimum(study)).toBe(optimum);
  });

  test('it runs to the end, and trials fail or are pruned only where that is the point', async () => {
    const { trials } = await run(plan);
    expect(trials).toHaveLength(plan.steps.reduce((sum, step) => sum + step.trials, 0));
    const intended = { failing: ['failed'], pruning: ['pruned'], 'slow-starters': ['pruned'] }[id] ?? [];
    expect(new Set(trials.map(({ state }) => state))).toEqual(new Set(['complete', ...intended]));
  });
});

test('the optimum stays known through layout and ranges, but not through a change of meaning', () => {
  const known = (change) => knownOptimum(parseExperiment({ ...planOf('bowl'), ...change }))?.value;
  expect(known({ objective: { formula: 'x^2+y^2 # tidy' }, steps: planOf('basins').steps })).toBe(0);
  expect(known({ objective: { formula: 'x**2 + y**2 + 1' } })).toBeUndefined();
  expect(known({ directions: ['maximize'] })).toBeUndefined();
  expect(known({ constraints: ['1 - x'] })).toBeUndefined();
  expect(known({ objective: undefined })).toBeUndefined();
});

describe('what the blurbs promise', () => {
  const widened = (study, name, high, trials) => {
    const { space, sampler } = study.steps[0];
    const step = {
      trials,
      sampler: { kind: sampler.kind },
      space: { ...space, [name]: { ...space[name], high } },
    };
    return run({ ...study, steps: [...study.steps, step] });
  };

  test('the best trials pile up at the wall, and pass it once it moves', async () => {
    const study = await run(planOf('wall'));
    const best = study.trials.toSorted((a, b) => a.values[0] - b.values[0]).slice(0, 5);
    for (const { params } of best) expect(params.reg_alpha).toBeGreaterThan(0.97);
    expect(bestOf(await widened(study, 'reg_alpha', 2, 30)).params.reg_alpha).toBeCloseTo(1.6, 1);
  });

  test('the climb ends standing at its wall, and reaches the summit once the wall moves', async () => {
    const study = await run(planOf('climb-wall'));
    expect(explainNext(study).decision.path.at(-1)).toMatchObject({
      params: { x: 8, y: 6 },
      localOptimum: true,
    });
    expect(bestOf(await widened(study, 'x', 16, 20)).params).toEqual({ x: 13, y: 6 });
  });

  test('the hills hold several local optima', async () => {
    const { path } = explainNext(await run(planOf('climb-hills'))).decision;
    expect(
      new Set(path.filter((point) => point.localOptimum).map((point) => point.trial)).size,
    ).toBeGreaterThan(2);
  });

  test('the best noisy trial scores below the true optimum', async () => {
    expect(bestOf(await run(planOf('noisy'))).values[0]).toBeLessThan(0);
  });

  test('TPE keeps away from the half that fails, unless it ignores failures', async () => {
    const plan = planOf('failing');
    const lateFailures = async (failures) => {
      const { trials } = await run({
        ...plan,
        steps: [{ ...plan.steps[0], sampler: { kind: 'tpe', failures } }],
      });
      return trials.slice(30).filter(({ state }) => state === 'failed').length;
    };
    expect(await lateFailures('bad')).toBeLessThan(10);
    expect(await lateFailures('ignore')).toBeGreaterThan(20);
  });

  test('pruning saves a third of the epochs or more', async () => {
    const { trials } = await run(planOf('pruning'));
    expect(trials.flatMap((trial) => trial.intermediate).length).toBeLessThan((trials.length * 20 * 2) / 3);
  });

  test.each([
    ['stepwise-wins', 1],
    ['stepwise-stalls', -1],
  ])('over 30 seeds, %s does so against joint TPE on the same budget', async (id, sign) => {
    const plan = planOf(id);
    const trials = plan.steps.reduce((sum, step) => sum + step.trials, 0);
    const advantages = [];
    for (let seed = 0; seed < 30; seed++) {
      const stepwise = bestOf(await run({ ...plan, seed }));
      const joint = bestOf(await run({ ...plan, seed, steps: [{ trials, space: spaceOf(plan) }] }));
      advantages.push(sign * Math.log2(joint.values[0] / stepwise.values[0]));
    }
    advantages.sort((a, b) => a - b);
    expect(advantages.filter((advantage) => advantage > 0).length).toBeGreaterThanOrEqual(24);
    expect(quantile(advantages, 0.5)).toBeGreaterThan(1);
  });
});
