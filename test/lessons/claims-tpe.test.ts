import { describe, expect, test } from 'vitest';
import { SAMPLER_DEFAULTS } from '../../src/core/samplers/options.ts';
import { decisionScene, explainSelected } from '../../src/explain/decision-scene.ts';
import { huntOf } from '../../src/lessons/facts/hunt.ts';
import { huntFacts } from '../../src/lessons/facts/picture-facts.ts';
import { letteredCandidates } from '../../src/lessons/facts/run-facts.ts';
import { bestOf, fact, median, overSeeds, run, runVariants, shareOf, stagesOf } from '../support/lessons.ts';

const curve = (x) =>
  6 - 2.2 * Math.exp(-((x - 2) ** 2) / 1.5) - 5 * Math.exp(-((x - 7.3) ** 2) / 1.6) + 0.3 * Math.sin(3 * x);

const inShallowDip = (x) => Math.abs(x - 2) < 1.5;
const inDeepDip = (x) => Math.abs(x - 7.3) < 1.5;

const withSettings = (study, settings) => ({ sampler: { ...study.steps[0].sampler, ...settings } });

const sceneOf = (study, more = {}) =>
  decisionScene(study, { cursor: study.trials.length, curveKind: 'marginal', ...more });

const hillsOf = ({ values, below }) =>
  values.filter((_, at) => below[at] > Math.max(below[at - 1], below[at + 1]));

describe('Be the optimiser', () => {
  const [stage] = stagesOf('optimiser');

  test('ten random trials reach the best tenth of the range 65% of the time', async () => {
    const tenth = Array.from({ length: 10_000 }, (_, at) => curve(at / 1000)).sort((a, b) => a - b)[1000];
    const bests = await overSeeds(2000, async (seed) =>
      bestOf(await run(stage.variants[0].experiment, seed)),
    );
    expect(Math.abs(shareOf(bests, (best) => best < tenth) - 0.65)).toBeLessThan(0.03);
  });

  test('the scores are the curve’s, and the rivals stay hidden until the last click', async () => {
    const clicks = [1, 3, 5, 9, 7, 8, 6.5, 2, 4, 6];
    expect(Object.keys(await huntOf(stage, clicks.slice(0, 9), false))).toEqual(['yours']);
    const facts = huntFacts(await huntOf(stage, clicks, true), ['minimize']);
    expect(facts.get('yours')).toBeCloseTo(curve(7), 12);
    for (const { name, experiment } of stage.variants) {
      const bests = await overSeeds(100, async (seed) => bestOf(await run(experiment, seed)));
      expect(facts.get(`found:${name}`)).toBe(bests[experiment.seed]);
      expect(facts.get(`beaten:${name}`)).toBe(bests.filter((best) => best > curve(7) + 1e-12).length);
    }
  });

  test('TPE’s first four trials are the random ones', async () => {
    const [random, tpe] = await runVariants(stage);
    const same = tpe.trials.map(({ params }, at) => params.x === random.trials[at].params.x);
    expect(same).toEqual([...Array(4).fill(true), ...Array(6).fill(false)]);
  });

  test('TPE’s edge is slight with ten trials, and grows with more', async () => {
    const lead = async (trials) => {
      const variants = stage.variants.map(({ experiment }) => ({
        experiment: { ...experiment, steps: [{ ...experiment.steps[0], trials }] },
      }));
      const pairs = await overSeeds(300, async (seed) => (await runVariants({ variants }, seed)).map(bestOf));
      return (
        shareOf(pairs, ([random, tpe]) => tpe < random) - shareOf(pairs, ([random, tpe]) => tpe > random)
      );
    };
    const slight = await lead(10);
    expect(slight).toBeGreaterThan(0.05);
    expect(slight).toBeLessThan(0.3);
    expect(await lead(40)).toBeGreaterThan(slight + 0.2);
  });
});

describe('Good and the rest', async () => {
  const [cut, kernels] = stagesOf('split');
  const study = await run(cut.experiment);

  test('it shows 30 random trials on the curve of lesson 1, a tenth of them good', () => {
    expect(study.trials).toHaveLength(30);
    for (const { params, values } of study.trials) expect(values[0]).toBeCloseTo(curve(params.x), 12);
    expect(sceneOf(study, { cursor: 29 }).tpe.startup).toBe(true);
    expect([fact(study, 'good'), fact(study, 'rest')]).toEqual([3, 27]);
    expect(kernels.experiment).toEqual(cut.experiment);
  });

  test('with half of the trials good, l grows a second hill in the shallow dip', () => {
    const [before, after] = [sceneOf(study), sceneOf(study, withSettings(study, { gamma: 0.5 }))];
    const goodInShallow = ({ tpe }) =>
      tpe.below.filter((at) => inShallowDip(study.trials[at].params.x)).length;
    expect([goodInShallow(before), goodInShallow(after) > 2]).toEqual([0, true]);
    expect(hillsOf(before.curves).map(inDeepDip)).toEqual([true]);
    expect(hillsOf(after.curves).map((x) => [inShallowDip(x), inDeepDip(x)])).toEqual([
      [true, false],
      [false, true],
    ]);
    expect(after.ghosts.below).toEqual(before.curves.below);
  });

  test('only the order of the values matters', () => {
    const trials = study.trials.map((trial) => ({ ...trial, values: [Math.exp(5 * trial.values[0])] }));
    expect(sceneOf({ ...study, trials }).curves).toEqual(sceneOf(study).curves);
  });

  test('a kernel is as wide as its larger gap, down to the floor, and the prior spans the range', () => {
    const { trials, sigmas } = sceneOf(study).tpe.model.above;
    const xs = trials.map((number) => study.trials[number].params.x);
    const sorted = xs.toSorted((a, b) => a - b);
    const widths = xs.map((x) => {
      const at = sorted.indexOf(x);
      return Math.max(x - (sorted[at - 1] ?? x), (sorted[at + 1] ?? x) - x, 10 / (27 + 2));
    });
    for (const [at, width] of [...widths, 10].entries()) expect(sigmas[at]).toBeCloseTo(width, 12);
    expect(fact(study, 'narrowest:x')).toBeCloseTo(Math.min(...widths), 12);
    expect(fact(study, 'widest:x')).toBeCloseTo(Math.max(...widths), 12);
  });

  test('the good trials crowd, yet their kernels are the widest: the floor of a group of three', () => {
    const { trials, sigmas } = sceneOf(study).tpe.model.below;
    const xs = trials.map((number) => study.trials[number].params.x);
    expect(Math.max(...xs) - Math.min(...xs)).toBeLessThan(1);
    expect([...sigmas.slice(0, -1), fact(study, 'goodWidth:x')]).toEqual(Array(4).fill(10 / (3 + 2)));
    expect(fact(study, 'goodWidth:x')).toBeGreaterThan(fact(study, 'widest:x'));
  });

  test('kernels narrow as trials arrive, on every seed', async () => {
    const narrowed = await overSeeds(50, async (seed) => {
      const seeded = await run(kernels.experiment, seed);
      const width = (cursor) => median(sceneOf(seeded, { cursor }).tpe.model.above.sigmas.slice(0, -1));
      return width(30) < width(kernels.view.trial) / 2;
    });
    expect(narrowed).not.toContain(false);
  });
});

describe('Why the ratio', async () => {
  const study = await run(stagesOf('ratio')[0].experiment);
  const scene = sceneOf(study);
  const candidates = letteredCandidates(scene);

  test('most trials are in the shallow dip, and a quarter are good', () => {
    expect(shareOf(study.trials, ({ params }) => inShallowDip(params.x))).toBeGreaterThan(0.5);
    expect(fact(study, 'good')).toBe(study.trials.length / 4);
  });

  test('of four candidates, the highest l/g wins, and where l is highest g is high too', () => {
    const highest = (measure) => candidates.toSorted((a, b) => measure(b) - measure(a))[0];
    const [winner, likeliest] = [highest(({ below, above }) => below / above), highest(({ below }) => below)];
    expect(candidates.map(({ letter }) => letter).join('')).toBe('ABCD');
    expect([fact(study, 'winner'), fact(study, 'likeliest')]).toEqual([winner.letter, likeliest.letter]);
    expect(winner.value).toBe(scene.suggestion.x);
    expect(likeliest.below).toBeGreaterThan(2 * winner.below);
    expect(highest(({ above }) => above)).toBe(likeliest);
  });

  test('with 200 candidates the winner is at the peak of l/g, far from the peak of l', () => {
    const many = withSettings(study, { candidates: 200 });
    const [next, ratioPeak, peak] = ['next:x', 'ratioPeak:x', 'peak:x'].map((name) =>
      fact(study, name, many),
    );
    expect(Math.abs(next - ratioPeak)).toBeLessThan(0.15);
    expect(Math.abs(next - peak)).toBeGreaterThan(3);
    expect(SAMPLER_DEFAULTS.tpe.candidates).toBe(24);
  });

  test('more candidates are greedier, and a single one is a draw from l', async () => {
    const picks = (count) =>
      overSeeds(400, (seed) => {
        const subject = { cursor: study.trials.length, ...withSettings(study, { candidates: count }) };
        const [model] = explainSelected({ ...study, seed }, subject).decision.models;
        return model.candidates[model.winner];
      });
    const [one, four, many] = [await picks(1), await picks(4), await picks(200)];
    const [low, middle, high] = [one, four, many].map((all) => median(all.map(({ score }) => score)));
    expect([low < middle, middle < high]).toEqual([true, true]);
    const { values, below } = scene.curves;
    const mass = below.reduce((sum, density, at) => sum + (values[at] < 4 ? density * values[1] : 0), 0);
    expect(Math.abs(shareOf(one, ({ params }) => params.x < 4) - mass)).toBeLessThan(0.07);
  });
});

describe('Joint or independent', async () => {
  const [models, matter] = stagesOf('joint');
  const [joint, apart] = await runVariants(models);

  /** The share of l that lies more than 3 from the ridge, along either axis. */
  function offRidge(study) {
    const fitted = explainSelected(study, { cursor: 100 }).decision.models;
    const grid = Array.from({ length: 20 }, (_, at) => at / 2 - 4.75);
    const density = (point) =>
      fitted.reduce((product, { names, below }) => {
        const own = Object.fromEntries(names.map((name) => [name, point[name]]));
        return product * Math.exp(below.logDensity(own));
      }, 1);
    const far = grid.flatMap((x) => grid.filter((y) => Math.abs(x - y) > 3).map((y) => density({ x, y })));
    return far.reduce((sum, value) => sum + value) / 4;
  }

  test('both models have the same good trials, along the ridge', () => {
    const [first, second] = [joint, apart].map((study) => explainSelected(study, { cursor: 100 }).decision);
    expect(joint.trials.slice(0, 100)).toEqual(apart.trials.slice(0, 100));
    expect(first.below).toEqual(second.below);
    for (const { params } of first.below.map((number) => joint.trials[number]))
      expect(Math.abs(params.x - params.y)).toBeLessThan(1);
    expect([first.models.length, second.models.length]).toEqual([1, 2]);
  });

  test('the independent model puts much of l far from the ridge, and the joint model little', async () => {
    expect(offRidge(joint)).toBeLessThan(0.1);
    expect(offRidge(apart)).toBeGreaterThan(0.4);
    const pairs = await overSeeds(30, async (seed) => (await runVariants(models, seed)).map(offRidge));
    expect(shareOf(pairs, ([together, alone]) => alone > 2 * together)).toBe(1);
  });

  test('the joint model’s ten trials are closer: here, and on about four seeds in five', async () => {
    const pairs = await overSeeds(200, async (seed) =>
      (await runVariants(matter, seed)).map((study) => fact(study, 'typical')),
    );
    const [together, alone] = pairs[matter.experiment.seed];
    expect(together).toBeLessThan(alone / 5);
    expect(Math.abs(shareOf(pairs, ([first, second]) => first < second) - 0.8)).toBeLessThan(0.07);
  });
});
