import { expect, test } from 'vitest';
import { FLAT_GROUND, stuckSeeds } from '../../bench/quality/flat-ground.ts';
import { HELD_OUT } from '../../bench/quality/held-out-problems.ts';
import {
  FAR_OFF_VALUES,
  HUNDRED_PARAMETERS,
  MANY_PARAMETERS,
  recordedGpSampler,
} from '../../bench/quality/many-parameters.ts';
import { SUITE } from '../../bench/quality/problem.ts';
import {
  FRONTIER,
  frontierWith,
  GP,
  geometricMean,
  logRegret,
  PEERS,
  REPLICAS,
  regrets,
  withSampler,
} from '../../bench/quality/regret.ts';
import { fromFirstRanges } from '../../bench/quality/widening.ts';
import { mean } from '../../src/core/maths.ts';

const onEach = async (problems, entrant, seeds) => {
  const results = [];
  for (const problem of problems) results.push(await regrets(problem, entrant, seeds));
  return results;
};

/** The mean log regret and the variance of that mean. */
function estimate(values) {
  const logs = values.map(logRegret);
  const centre = mean(logs);
  return [centre, mean(logs.map((value) => (value - centre) ** 2)) / (logs.length - 1)];
}

test.each(Object.keys(REPLICAS))(
  'our counterpart of %s agrees with its recorded results within sampling noise',
  async (peer) => {
    const ours = await onEach(SUITE, REPLICAS[peer], 40);
    const scores = SUITE.map(({ recorded }, index) => {
      const [[a, varianceA], [b, varianceB]] = [estimate(ours[index]), estimate(recorded[peer])];
      return (a - b) / Math.sqrt(varianceA + varianceB);
    });
    // In standard errors: on each problem, and for a drift that all of them share.
    for (const score of scores) expect(Math.abs(score)).toBeLessThan(3.5);
    expect(Math.abs(mean(scores)) * Math.sqrt(scores.length)).toBeLessThan(3);
  },
);

test('frontier has a quarter of each peer’s regret on the suite, and loses no problem by 1.5×', async () => {
  const ours = await onEach(SUITE, FRONTIER, 60);
  for (const peer of Object.keys(PEERS)) {
    const recorded = SUITE.map((problem) => problem.recorded[peer]);
    expect(geometricMean(recorded.flat()) / geometricMean(ours.flat())).toBeGreaterThan(4);
    for (const [index, { name }] of SUITE.entries()) {
      expect(geometricMean(ours[index]) / geometricMean(recorded[index]), name).toBeLessThan(1.5);
    }
  }
});

async function againstTpe(prefix) {
  const problems = HELD_OUT.filter(({ name }) => name.startsWith(prefix));
  const [frontier, tpe] = [await onEach(problems, FRONTIER, 12), await onEach(problems, PEERS.reference, 12)];
  return geometricMean(frontier.flat()) / geometricMean(tpe.flat());
}

test('on held-out problems where widening was needless, frontier is within 1.5× of tpe', async () => {
  expect(await againstTpe('needless')).toBeLessThan(1.5);
});

test('on held-out problems with no widening, frontier is no worse than tpe', async () => {
  expect(await againstTpe('fixed')).toBeLessThan(1);
});

test.each(FLAT_GROUND)(
  'on $name, frontier leaves the flat ground as often as random search',
  async (flat) => {
    expect(await stuckSeeds(flat, FRONTIER, 40)).toBeLessThanOrEqual(
      await stuckSeeds(flat, withSampler('random'), 40),
    );
  },
);

test('from the suite’s first ranges, widening has a hundredth of the regret', async () => {
  const regret = async (widen) =>
    geometricMean((await onEach(SUITE, fromFirstRanges('frontier', widen), 12)).flat());
  expect((await regret(false)) / (await regret(true))).toBeGreaterThan(100);
});

test('the ablation’s own loop gives the runner’s results', async () => {
  expect(await regrets(SUITE[0], frontierWith({}), 3)).toEqual(await regrets(SUITE[0], FRONTIER, 3));
});

const overall = async (problems, entrant, seeds) =>
  geometricMean((await onEach(problems, entrant, seeds)).flat());

test('in 8 to 30 parameters, gp ends lower than the recorded GPSampler', async () => {
  const theirs = geometricMean(Object.values(recordedGpSampler()).flat());
  expect(await overall(MANY_PARAMETERS, GP, 1)).toBeLessThan(theirs);
});

test('among penalties and heavy tails, gp ends lower than frontier', async () => {
  expect(await overall(FAR_OFF_VALUES, GP, 2)).toBeLessThan(await overall(FAR_OFF_VALUES, FRONTIER, 2));
});

test('in 100 parameters and 60 trials, gp ends well below random search', async () => {
  const random = await overall(HUNDRED_PARAMETERS, withSampler('random'), 5);
  expect(await overall(HUNDRED_PARAMETERS, GP, 1)).toBeLessThan(0.8 * random);
});
