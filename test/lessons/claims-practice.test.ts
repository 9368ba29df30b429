import { describe, expect, test } from 'vitest';
import { explainSelected } from '../../src/explain/decision-scene.ts';
import { treeOf } from '../../src/lessons/pictures/tree.ts';
import {
  bestOf,
  fact,
  median,
  overSeeds,
  raceOf,
  run,
  runVariants,
  shareOf,
  stagesOf,
  valuesOf,
  withWall,
} from '../support/lessons.ts';

const decisionOf = (study, cursor = study.trials.length) => explainSelected(study, { cursor }).decision;
const goodOf = (study, cursor = undefined) =>
  decisionOf(study, cursor).below.map((number) => study.trials[number].params);
const facts = (study, ...names) => names.map((name) => fact(study, name));

describe('The range was too narrow', () => {
  const [widen, samplers, narrow] = stagesOf('ranges');

  test('the good trials are at the wall; widening keeps all 40, and finds better beyond it', async () => {
    const study = await run(widen.experiment);
    for (const { reg_alpha } of goodOf(study)) expect(reg_alpha).toBeGreaterThan(0.95);
    for (const high of [1.6, 2, 2.15]) {
      const widened = withWall(study, 'reg_alpha', { high });
      expect(facts(widened, 'used', 'outOfRange', 'beyond:reg_alpha')).toEqual([40, 0, 0]);
      const after = await run(widened);
      const beyond = after.trials.filter(({ params }) => params.reg_alpha > 1).length;
      expect(facts(after, 'used', 'stepTrials', 'beyond:reg_alpha')).toEqual([80, 40, beyond]);
      expect(facts(after, 'bestBefore', 'best')).toEqual([bestOf(study), bestOf(after)]);
      expect(bestOf(after)).toBeLessThan(bestOf(study) / 10);
    }
  });

  test('TPE and stock Optuna creep, and frontier gets further: here, and on most seeds', async () => {
    const reaches = await overSeeds(50, async (seed) =>
      (await runVariants(samplers, seed)).map((study) => fact(study, 'most:reg_alpha')),
    );
    const creeps = (reach) => reach > 1 && reach < 1.5;
    const isAsTold = ([tpe, optuna, frontier]) => creeps(tpe) && creeps(optuna) && frontier > 1.5;
    expect(isAsTold(reaches[samplers.experiment.seed])).toBe(true);
    expect(shareOf(reaches, isAsTold)).toBeGreaterThan(0.7);
  });

  test('frontier wins the race on nearly every seed', async () => {
    const { wins, headline } = await raceOf(samplers);
    expect([wins[2] >= 45, headline]).toEqual([true, 'Frontier TPE wins']);
  });

  test('stock Optuna keeps the old trials but fits reg_alpha alone; frontier begins with probes', async () => {
    const [tpe, optuna, frontier] = await runVariants(samplers);
    const modelOf = (study) => decisionOf(study, 41).models.find(({ names }) => names.includes('reg_alpha'));
    expect([tpe, optuna].map((study) => modelOf(study).role)).toEqual(['joint', 'independent']);
    expect(fact(optuna, 'modelled:reg_alpha')).toBe(45);
    for (const number of [40, 41]) {
      expect(decisionOf(frontier, number).probe.names).toEqual(['reg_alpha']);
      expect(frontier.trials[number].params.reg_alpha).toBeGreaterThan(1);
    }
  });

  test('narrowing sets trials aside, and widening again brings them back', async () => {
    const study = await run(narrow.experiment);
    const left = study.trials.filter(({ params }) => params.reg_alpha < 1);
    expect(bestOf({ trials: left })).toBeGreaterThan(100 * bestOf(study));
    const narrowed = withWall(study, 'reg_alpha', { low: 1 });
    expect(facts(narrowed, 'outOfRange', 'used', 'trials')).toEqual([left.length, 80 - left.length, 80]);
    expect(facts(withWall(narrowed, 'reg_alpha', { low: 0 }), 'outOfRange', 'used')).toEqual([0, 80]);
  });
});

describe('Hill climbing', () => {
  const [hills, wall] = stagesOf('climb');

  test('the first climb ends on the nearest hill, where every neighbour is lower', async () => {
    const study = await run(hills.experiment);
    const { params } = decisionOf(study).path.find(({ localOptimum }) => localOptimum);
    expect([params, fact(study, 'summit'), fact(study, 'best')]).toEqual([{ x: 3, y: 4 }, 5, 10]);
    const around = study.trials.filter(({ params: { x, y } }) => Math.abs(x - 3) + Math.abs(y - 4) === 1);
    expect(valuesOf({ trials: around }).map((value) => value < 5)).toEqual([true, true, true, true]);
    expect(fact(study, 'restarts', { cursor: hills.view.trial })).toBe(0);
    expect(fact(study, 'restarts')).toBeGreaterThan(0);
  });

  test('on any seed, the tallest hill is reached only by a restart on its own side of the map', async () => {
    const starts = await overSeeds(50, async (seed) => {
      const { path } = decisionOf(await run(hills.experiment, seed));
      const top = path.findIndex(({ params: { x, y } }) => x === 12 && y === 11);
      return path.slice(0, top + 1).findLast(({ arrival }) => arrival !== 'move');
    });
    const reached = starts.filter(Boolean);
    expect(reached.length).toBeGreaterThan(10);
    expect(reached.length).toBeLessThan(50);
    for (const { arrival, params } of reached)
      expect([arrival, params.x > 6 && params.y > 5]).toEqual(['restart', true]);
  });

  test('the climb stops at the wall, and walks on from there when the wall moves', async () => {
    const study = await run(wall.experiment);
    expect(facts(study, 'high:x', 'bestAt:x')).toEqual([8, 8]);
    for (const high of [13, 14, 17]) {
      const after = await run(withWall(study, 'x', { high }));
      expect(decisionOf(after).path[0].params).toEqual({ x: 8, y: 6 });
      expect(facts(after, 'bestBefore', 'best', 'bestAt:x')).toEqual([87.5, 100, 13]);
    }
  });
});

describe('Stepwise tuning', () => {
  const [works, stalls] = stagesOf('stepwise');
  const ratios = (stage, trials) =>
    overSeeds(30, async (seed) => {
      const [stepwise, joint] = await runVariants(stage, seed);
      expect([stepwise.trials.length, joint.trials.length]).toEqual([trials, trials]);
      return bestOf(joint) / bestOf(stepwise);
    });

  test('without interactions, all at once is much worse: here, and on nearly every seed', async () => {
    const all = await ratios(works, 150);
    expect(all[works.experiment.seed]).toBeGreaterThan(5);
    expect(shareOf(all, (ratio) => ratio > 2)).toBeGreaterThan(0.9);
  });

  test('each step puts its parameter right, and it stays so', async () => {
    const study = await run(works.experiment);
    for (const [at, optimum] of [3, -2, 1, -4, 2, -3].entries())
      expect(Math.abs(fact(study, `bestAt:x${at + 1}`) - optimum)).toBeLessThan(0.25);
  });

  test('in the valley, all at once is much better on every seed', async () => {
    expect(shareOf(await ratios(stalls, 80), (ratio) => ratio < 0.1)).toBe(1);
  });

  test('a perfect step in x leaves it 39/41 as far from the optimum as y', async () => {
    const x = { type: 'float', low: -5, high: 5 };
    const step = {
      ...stalls.experiment.steps[0],
      space: { x },
      trials: 1001,
      sampler: { kind: 'grid', points: 1001 },
    };
    const study = await run({ ...stalls.experiment, steps: [step] });
    expect((fact(study, 'bestAt:x') - 3) / (-4 - 3)).toBeCloseTo(39 / 41, 2);
  });
});

describe('The real world', () => {
  const [logs, conditions, constraints, workers] = stagesOf('real-world');

  test('a thousandth of the plain range is below 0.001, and half of the log range', async () => {
    const variants = logs.variants.map(({ experiment }) => ({
      experiment: {
        ...experiment,
        steps: [{ ...experiment.steps[0], trials: 20_000, sampler: { kind: 'random' } }],
      },
    }));
    const [plain, log] = (await runVariants({ variants })).map(({ trials }) =>
      shareOf(trials, ({ params }) => params.lr < 0.001),
    );
    expect(plain).toBeCloseTo(0.001, 3);
    expect(Math.abs(log - 0.5)).toBeLessThan(0.015);
  });

  test('the sliver is far thinner than a kernel, and the log scale wins on every seed', async () => {
    expect(fact(await run(logs.experiment), 'narrowest:lr')).toBeGreaterThan(20 * 0.001);
    const pairs = await overSeeds(50, async (seed) => (await runVariants(logs, seed)).map(bestOf));
    expect(shareOf(pairs, ([plain, log]) => log < plain)).toBe(1);
  });

  test('momentum is modelled after the optimizer, from the trials that used sgd', async () => {
    const study = await run(conditions.experiment);
    const cursor = conditions.view.trial;
    const sgd = study.trials.slice(0, cursor).filter(({ params }) => params.optimizer === 'sgd').length;
    expect(sgd).toBeLessThan(cursor);
    expect(['modelled:momentum', 'used'].map((name) => fact(study, name, { cursor }))).toEqual([sgd, cursor]);
    expect(decisionOf(study, cursor).models.map(({ names }) => names)).toEqual([
      ['lr', 'optimizer'],
      ['momentum'],
    ]);
  });

  test('the good trials keep the rule and gather at its edge, though many others step over', async () => {
    const gaps = await overSeeds(30, async (seed) => {
      const study = await run(constraints.experiment, seed);
      const over = study.trials.filter(({ params: { x, y } }) => x + y > 2);
      expect(fact(study, 'infeasible')).toBe(over.length);
      expect(over.filter(({ number }) => number >= 40).length).toBeGreaterThan(0);
      expect(fact(study, 'best')).toBeGreaterThanOrEqual(2);
      const toEdge = [50, 80].map((cursor) =>
        goodOf(study, cursor).map(({ x, y }) => (2 - x - y) / Math.SQRT2),
      );
      expect(Math.min(...toEdge.flat())).toBeGreaterThanOrEqual(0);
      return Math.max(...toEdge.map(median));
    });
    expect(gaps[constraints.experiment.seed]).toBeLessThan(0.7);
    expect(shareOf(gaps, (gap) => gap < 0.8)).toBeGreaterThan(0.9);
  });

  test('counts and bests go no further than the plots do', async () => {
    const study = await run(constraints.experiment);
    const over = study.trials.slice(0, 51).filter(({ params: { x, y } }) => x + y > 2).length;
    const kept = study.trials.slice(0, 52).filter(({ params: { x, y } }) => x + y <= 2);
    expect(over).toBeLessThan(fact(study, 'infeasible'));
    expect(['infeasible', 'trials', 'best'].map((name) => fact(study, name, { cursor: 51 }))).toEqual([
      over,
      51,
      bestOf({ trials: kept }),
    ]);
  });

  test('the tree hangs momentum and beta2 from the optimizer, with the trials that have each', async () => {
    const { trials, steps } = await run(conditions.experiment);
    const sgd = trials.filter(({ params }) => params.optimizer === 'sgd').length;
    expect(treeOf(steps[0].space, trials).branches).toEqual([
      { name: 'lr', trials: 80, branches: [] },
      {
        name: 'optimizer',
        trials: 80,
        branches: [
          { name: 'momentum', when: 'sgd', trials: sgd, branches: [] },
          { name: 'beta2', when: 'adam', trials: 80 - sgd, branches: [] },
        ],
      },
    ]);
  });

  test('the constant liar puts the seven running trials in g, and spreads the workers on every seed', async () => {
    const [ignoring, lying] = await runVariants(workers);
    const runningInG = (study) => decisionOf(study, 40).above.filter((number) => number >= 33).length;
    expect([ignoring.trials[40].pending.length, runningInG(ignoring), runningInG(lying)]).toEqual([7, 0, 7]);
    const gaps = await overSeeds(30, async (seed) =>
      (await runVariants(workers, seed)).map((study) => fact(study, 'crowding')),
    );
    expect(shareOf(gaps, ([close, apart]) => apart > close)).toBe(1);
  });
});

describe('One seed proves nothing', () => {
  const [one, fifty, decoy] = stagesOf('seeds');

  async function race(stage) {
    const { bests, wins, told, headline } = await raceOf(stage);
    return { wins, tpe: bests[0], random: bests[1], told, headline };
  }

  test('on one of the first few seeds, random search wins through one lucky trial', async () => {
    const [tpe, random] = await runVariants(one);
    const [lucky, second] = valuesOf(random).sort((a, b) => a - b);
    expect([lucky < bestOf(tpe), second > bestOf(tpe), one.experiment.seed < 10]).toEqual([true, true, true]);
  });

  test('over 50 seeds TPE clearly wins most but not all, and the results overlap', async () => {
    const { wins, tpe, random, told, headline } = await race(fifty);
    expect(fifty.experiment).toEqual(one.experiment);
    expect([wins[0] >= 38, wins[1] > 1, headline]).toEqual([true, true, 'TPE wins']);
    expect(Math.max(...tpe)).toBeGreaterThan(Math.min(...random));
    const sorted = tpe.toSorted((a, b) => a - b);
    expect(told.get('median:TPE')).toBeCloseTo((sorted[24] + sorted[25]) / 2, 12);
  });

  test('with a hidden hole random search clearly wins, while TPE polishes the wrong answer', async () => {
    const { wins, tpe, random, headline } = await race(decoy);
    expect([wins[1] > 2 * wins[0], headline]).toEqual([true, 'Random search wins']);
    const missed = tpe.filter((best) => best >= 1);
    expect(missed.length).toBeGreaterThan(25);
    expect(Math.max(...missed)).toBeLessThan(1.02);
    expect(shareOf(random, (best) => best < 1)).toBeGreaterThan(0.85);
  });
});
