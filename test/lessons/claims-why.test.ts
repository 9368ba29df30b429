import { describe, expect, test } from 'vitest';
import { findingsOf } from '../../src/analysis/findings/findings.ts';
import { mean } from '../../src/core/maths.ts';
import { SAMPLER_DEFAULTS } from '../../src/core/samplers/options.ts';
import { decisionScene } from '../../src/explain/decision-scene.ts';
import { chosenOf, pictureFacts } from '../../src/lessons/facts/picture-facts.ts';
import { improvementOf } from '../../src/lessons/pictures/improvement.ts';
import { heldOutScores, rerunsOf } from '../../src/lessons/pictures/luck.ts';
import { factsAbout, solve } from '../../src/lessons/solve.ts';
import { LEVELS } from '../../src/objectives/table/catalogue.ts';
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

const sceneOf = (study, sampler = undefined) =>
  decisionScene(study, { cursor: study.trials.length, curveKind: 'marginal', sampler });

const stretched = (study) => ({
  ...study,
  trials: study.trials.map((trial) => ({ ...trial, values: [Math.exp(trial.values[0])] })),
});

describe('Expected improvement', () => {
  const [below, where] = stagesOf('improvement');

  test('the good trials are those below the cut, and the gain is their mean distance from it', async () => {
    const study = await run(below.experiment);
    const values = valuesOf(study).sort((a, b) => a - b);
    const { cut, gain } = improvementOf(study, sceneOf(study, { ...study.steps[0].sampler, gamma: 0.3 }));
    expect(cut).toBe(values[9]);
    expect(gain).toBeCloseTo(values[9] - mean(values.slice(0, 9)), 12);
  });

  test('the curve is the definition, summed over the results under TPE’s model', async () => {
    const study = await run(where.experiment);
    expect(study.trials).toEqual((await run(stagesOf('ratio')[0].experiment)).trials);
    const scene = sceneOf(study);
    const { cut, expected } = improvementOf(study, scene);
    const { below: l, above: g } = scene.curves;
    for (const [at, drawn] of expected.entries()) {
      const likelihoods = valuesOf(study).map((y) => (y < cut ? l[at] : g[at]));
      const gains = valuesOf(study).map((y, trial) => Math.max(cut - y, 0) * likelihoods[trial]);
      expect(drawn).toBeCloseTo(mean(gains) / mean(likelihoods), 3);
    }
    for (const other of [fact(study, 'peak:x'), 0, 10])
      expect(Math.abs(fact(study, 'expectedPeak:x') - other)).toBeGreaterThan(1);
  });

  test('it peaks where l/g does on every seed, however good the good trials are', async () => {
    await overSeeds(30, async (seed) => {
      const study = await run(where.experiment, seed);
      for (const one of [study, stretched(study)])
        expect(fact(one, 'expectedPeak:x')).toBe(fact(study, 'ratioPeak:x'));
    });
  });
});

describe('TPE and its rivals', () => {
  const [models, race, cloud, wall] = stagesOf('gp');

  test('the cloud comes to lie along the valley, and slides on along it when the wall moves', async () => {
    const slant = (study) => {
      const [[xx, xy], [, yy]] = sceneOf(study).overlay.distribution.covariance;
      return xy / Math.sqrt(xx * yy);
    };
    const studies = await overSeeds(10, (seed) => run(cloud.experiment, seed));
    expect(median(studies.map(slant))).toBeGreaterThan(0.5);
    const study = await run(wall.experiment);
    expect([fact(study, 'generations'), fact(study, 'elongation') > 3]).toEqual([10, true]);
    const widened = withWall(study, 'x', { high: 13 });
    expect(slant(widened)).toBeGreaterThan(0.8);
    expect(fact(await run(widened), 'bestAt:x')).toBeGreaterThan(9);
  });

  test('the band is thin at the trials and wide in the gaps; only the GP heeds the values', async () => {
    const study = await run(models.experiment);
    const { slice, suggestion } = sceneOf(study, SAMPLER_DEFAULTS.gp);
    const xs = study.trials.map(({ params }) => params.x);
    const widths = (isWanted) =>
      slice.forecasts
        .filter((_, at) => isWanted(Math.min(...xs.map((x) => Math.abs(x - slice.values[at])))))
        .map(({ low, high }) => high - low);
    expect(median(widths((gap) => gap > 0.5))).toBeGreaterThan(2 * median(widths((gap) => gap < 0.06)));
    expect(fact(study, 'gpNext:x')).toBe(suggestion.x);
    expect(fact(stretched(study), 'gpNext:x')).not.toBe(suggestion.x);
    expect(fact(stretched(study), 'next:x')).toBe(fact(study, 'next:x'));
  });

  test('from the same ten random trials, the GP wins on a smooth bowl', async () => {
    const [tpe, gp] = await runVariants(race);
    expect(gp.trials.slice(0, 10).map(({ params }) => params)).toEqual(
      tpe.trials.slice(0, 10).map(({ params }) => params),
    );
    const { wins, headline } = await raceOf(race);
    expect([wins[1] >= 18, headline]).toEqual([true, 'GP wins']);
  });
});

describe('Pruning slow starters', () => {
  const [pruning, halving, moved, hyperband] = stagesOf('pruning');

  test('halving from the first epoch takes under a fifth of the epochs, and stops the winner', async () => {
    const [full, pruned] = await runVariants(halving);
    expect(pruned.trials.map(({ params }) => params)).toEqual(full.trials.map(({ params }) => params));
    expect(fact(pruned, 'epochs')).toBeLessThan(fact(full, 'epochs') / 5);
    const winner = valuesOf(full).indexOf(bestOf(full));
    expect([pruned.trials[winner].state, pruned.trials[winner].intermediate.length]).toEqual(['pruned', 1]);
    expect(fact(pruned, 'best')).toBeGreaterThan(1.3 * bestOf(full));
  });

  test('the replay tells what a run with that rung does, and the earliest safe rung saves over half', async () => {
    const full = await run(moved.experiment);
    const told = [];
    for (const minResource of [1, 2, 3, 4, 12]) {
      const pruner = { ...moved.view.prunerIf, minResource };
      const real = await run({ ...moved.experiment, steps: [{ ...moved.experiment.steps[0], pruner }] });
      const facts = factsAbout(moved, { experiment: full, view: { prunerIf: pruner } });
      expect(facts.get('survives')).toBe(fact(real, 'best') === bestOf(full));
      expect(facts.get('saved')).toBe(Math.round(100 - (100 * fact(real, 'epochs')) / fact(full, 'epochs')));
      told.push(facts.get('survives') && facts.get('saved') > 50);
    }
    expect(told).toEqual([false, false, false, true, false]);
  });

  test('on equal epochs Hyperband ends between the halvings, and the hasty one behind no pruner', async () => {
    const [hasty, hedged, patient, none] = (await raceOf(hyperband)).bests.map(median);
    expect([patient < hedged, hedged < hasty, none < hasty]).toEqual([true, true, true]);
  });

  test('pruning saves much training for about the same best, as an early lag foretells a poor end', async () => {
    const pairs = await overSeeds(30, (seed) => runVariants(pruning, seed));
    for (const [full, pruned] of pairs) {
      expect(fact(full, 'epochs')).toBe(50 * 20);
      expect(fact(pruned, 'epochs')).toBeLessThan(800);
      expect(Math.abs(fact(pruned, 'best') / bestOf(full) - 1)).toBeLessThan(0.15);
    }
    const [whole, cut] = pairs[pruning.experiment.seed];
    expect([fact(cut, 'best'), Math.round(fact(cut, 'epochs') / 100)]).toEqual([bestOf(whole), 5]);
    const { trials } = pairs[0][0];
    const leads = (at) =>
      trials.flatMap((a) => trials.map((b) => a.intermediate[at][1] < b.intermediate[at][1]));
    const [early, late] = [leads(3), leads(19)];
    expect(shareOf([...early.keys()], (pair) => early[pair] === late[pair])).toBeGreaterThan(0.85);
  });
});

describe('Explore or exploit', () => {
  const [bowl, dips] = stagesOf('explore');

  test('on one bowl, exploiting wins', async () => {
    const { wins, headline } = await raceOf(bowl);
    expect([wins[0] > 2 * Math.max(wins[1], wins[2]), headline]).toEqual([true, 'Exploit wins']);
  });

  test('with two dips the balance wins; exploiting polishes the wrong one, and exploring is rough', async () => {
    const { bests, headline } = await raceOf(dips);
    const [exploit, balanced, explore] = bests;
    expect(headline).toBe('Balanced wins');
    expect(shareOf(exploit, (best) => best >= 1 && best < 1.001)).toBeGreaterThan(0.5);
    expect(shareOf(explore, (best) => best < 1)).toBeGreaterThan(0.95);
    expect(median(explore)).toBeGreaterThan(10 * median(balanced));
    expect(bestOf(await run(dips.experiment))).toBeCloseTo(1, 2);
  });

  test('values below 1 take up 11.5% of the range', async () => {
    const [step] = dips.experiment.steps;
    const steps = [{ ...step, trials: 2001, sampler: { kind: 'grid', points: 2001 } }];
    expect(shareOf(valuesOf(await run({ ...dips.experiment, steps })), (value) => value < 1)).toBeCloseTo(
      0.115,
      2,
    );
    expect([20, 2].map((trials) => (1 - 0.885 ** trials).toFixed(2))).toEqual(['0.91', '0.22']);
  });
});

describe('Was the best trial lucky?', () => {
  const [again, real] = stagesOf('lucky');

  test('on every seed the best score beats the true optimum, and most of its reruns are worse', async () => {
    const noise = await overSeeds(50, async (seed) => {
      const study = await run(again.experiment, seed);
      const reruns = await rerunsOf(study);
      const values = valuesOf({ trials: reruns.again });
      const told = pictureFacts([{ kind: 'reruns', ...reruns }], study.directions);
      expect([...told.values()]).toEqual([
        mean(values),
        values.filter((value) => value > bestOf(study)).length,
      ]);
      expect([bestOf(study) < 0.3, told.get('rerunsWorse') > 14, new Set(values).size]).toEqual([
        true,
        true,
        20,
      ]);
      return values.map((value) => value - 0.3 - 0.03 * (Math.log10(reruns.best.params.lr) + 2.5) ** 2);
    });
    expect(Math.sqrt(mean(noise.flat().map((error) => error ** 2)))).toBeCloseTo(0.02, 2);
  });

  test('the findings warn that the best may be luck', async () => {
    expect(findingsOf(await run(again.experiment)).map(({ kind }) => kind)).toContain('noisy-best');
  });

  test('the winner does worse on held-out rows, by more than the random first trials do', async () => {
    const { seed } = real.experiment;
    const splits = await overSeeds(4, (offset) => heldOutScores({ ...real.experiment, seed: seed - offset }));
    const gap = ({ validation, heldOut }) => heldOut - validation;
    const winners = splits.map((split) => split.scores[chosenOf(split)]);
    const [shown] = splits;
    expect([shown.rows, shown.scores.length]).toEqual([{ training: 208, validation: 52, heldOut: 770 }, 50]);
    expect(gap(winners[0])).toBeGreaterThan(1);
    const firstGap = pictureFacts([{ kind: 'held-out', ...shown }], ['minimize']).get('firstGap');
    expect(firstGap).toBe(mean(shown.scores.slice(0, 10).map(gap)));
    expect(Math.abs(firstGap)).toBeLessThan(gap(winners[0]) / 5);
    expect(shareOf(winners, (winner) => gap(winner) > 0)).toBeGreaterThan(0.8);
    expect(mean(winners.map(gap))).toBeGreaterThan(
      mean(splits.flatMap(({ scores }) => scores.slice(0, 10).map(gap))) + 0.3,
    );
  });
});

describe('Debug a real study', () => {
  const [read, mend, itself] = stagesOf('debug');

  test('the study is stuck in a corner of its ranges, and its findings point past all three bounds', async () => {
    const study = await run(read.experiment);
    expect(bestOf({ trials: study.trials.slice(0, 15) })).toBe(bestOf(study));
    expect(['n_units_1', 'n_units_2', 'init_lr'].map((name) => fact(study, `bestAt:${name}`))).toEqual([
      2, 2, 2,
    ]);
    expect([LEVELS.n_units_1[2], LEVELS.n_units_2[2]]).toEqual([64, 64]);
    const mends = findingsOf(study).filter(({ mend, parameter }) => mend && parameter);
    expect(mends.map(({ parameter, side }) => `${parameter} ${side}`).sort()).toEqual([
      'init_lr low',
      'n_units_1 high',
      'n_units_2 high',
    ]);
  });

  test('the fixes keep all trials, and lower the error by 10% or more', async () => {
    const { experiment } = (await solve(mend)).setting;
    expect(fact(experiment, 'used')).toBe(experiment.trials.length);
    expect(fact(experiment, 'best')).toBeLessThan(0.9 * fact(experiment, 'bestBefore'));
    expect(fact(experiment, 'best', { cursor: 44 })).toBeLessThan(0.9 * fact(experiment, 'bestBefore'));
  });

  test('however many rounds it takes, the gain is counted from the first ranges', async () => {
    const { experiment } = (await solve(mend)).setting;
    const again = await run(withWall(experiment, 'n_units_1', { high: 5 }));
    const first = bestOf({ trials: again.trials.slice(0, 30) });
    expect([again.steps.length, fact(again, 'bestFirst')]).toEqual([3, first]);
    expect(fact(again, 'improved')).toBeCloseTo(100 * (1 - bestOf(again) / first), 9);
  });

  test('bounds that widen themselves win nearly every seed', async () => {
    const { wins, headline } = await raceOf(itself);
    expect([wins[1] >= 19, headline]).toEqual([true, 'Self-widening wins']);
  });
});
