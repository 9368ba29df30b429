// A few seeds of each kind of problem. `npm run bench -- targets` holds the figures, over many.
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
  driftsFrom,
  FRONTIER,
  frontierWith,
  GP,
  geometricMean,
  overall,
  PEERS,
  REPLICAS,
  regrets,
  withSampler,
} from '../../bench/quality/regret.ts';
import { fromFirstRanges } from '../../bench/quality/widening.ts';

const named = (problems, ...names) => problems.filter(({ name }) => names.includes(name));

test.each(Object.keys(REPLICAS))(
  'our counterpart of %s agrees with its recorded results within sampling noise',
  async (peer) => {
    for (const drift of await driftsFrom(peer, SUITE.slice(0, 2), 15))
      expect(Math.abs(drift)).toBeLessThan(3.5);
  },
);

test('frontier has a quarter of each peer’s regret on the suite', async () => {
  const ours = await overall(SUITE, FRONTIER, 3);
  for (const peer of Object.keys(PEERS))
    expect(geometricMean(SUITE.flatMap(({ recorded }) => recorded[peer])) / ours, peer).toBeGreaterThan(4);
});

test('on held-out problems where widening was needless, frontier is within 1.5× of tpe', async () => {
  const problems = HELD_OUT.filter(({ name }) => name.startsWith('needless'));
  expect(await overall(problems, FRONTIER, 2)).toBeLessThan(
    1.5 * (await overall(problems, PEERS.reference, 2)),
  );
});

test('frontier leaves flat ground as often as random search', async () => {
  const [flat] = FLAT_GROUND;
  expect(await stuckSeeds(flat, FRONTIER, 20)).toBeLessThanOrEqual(
    await stuckSeeds(flat, withSampler('random'), 20),
  );
});

test('from the suite’s first ranges, widening has a hundredth of the regret', async () => {
  const regret = (widen) => overall(SUITE, fromFirstRanges('frontier', widen), 1);
  expect((await regret(false)) / (await regret(true))).toBeGreaterThan(100);
});

test('the ablation’s own loop gives the runner’s results', async () => {
  expect(await regrets(SUITE[0], frontierWith({}), 3)).toEqual(await regrets(SUITE[0], FRONTIER, 3));
});

test('in 30 parameters of which six matter, gp ends lower than the recorded GPSampler', async () => {
  expect(await overall(named(MANY_PARAMETERS, 'six-of-30'), GP, 1)).toBeLessThan(
    geometricMean(recordedGpSampler()['six-of-30']),
  );
});

test('among penalties and heavy tails, gp ends lower than frontier', async () => {
  const problems = named(FAR_OFF_VALUES, '1e9-bowl-5', 'diverging-5');
  expect(await overall(problems, GP, 1)).toBeLessThan(await overall(problems, FRONTIER, 1));
});

test('in 100 parameters and 60 trials, gp ends well below random search', async () => {
  const problems = named(HUNDRED_PARAMETERS, 'ten-of-100');
  expect(await overall(problems, GP, 1)).toBeLessThan(
    0.8 * (await overall(problems, withSampler('random'), 5)),
  );
});
