import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { pythonWith } from '../../scripts/python-env.ts';
import { spreadAt } from '../../src/analysis/race/summary.ts';
import { judge } from '../../src/analysis/race/verdict.ts';
import { seededRandom } from '../../src/core/random.ts';
import { OUTCOMES, syntheticFinals } from '../support/races.ts';

const SCIPY = `
import json, sys
import numpy as np
from scipy.stats import binomtest

def duel(first, second, alpha):
    wins, losses = int((first < second).sum()), int((first > second).sum())
    if wins + losses == 0:
        return dict(wins=0, losses=0, interval=[0, 1], clear=False)
    result = binomtest(wins, wins + losses)
    interval = result.proportion_ci(1 - alpha, method="exact")
    return dict(wins=wins, losses=losses, interval=list(interval), clear=bool(result.pvalue < alpha))

def race(finals, pairs):
    finals = np.array(finals)
    duels = [duel(finals[a], finals[b], 0.05 / len(pairs)) for a, b in pairs]
    return dict(duels=duels, quartiles=np.quantile(finals[0], [0.25, 0.5, 0.75]).tolist())

json.dump([race(**case) for case in json.load(sys.stdin)], sys.stdout)
`;

test("intervals, decisions and quartiles agree with scipy's exact binomial test and numpy", () => {
  const random = seededRandom('scipy');
  const races = [1, 2, 6, 9, 30, 101, 1000].flatMap((seeds) =>
    [2, 4, 7].flatMap((entrants) =>
      [0, 0.5, 9].flatMap((lead) =>
        ['skewed values', 'many ties'].map((outcome) => {
          const finals = syntheticFinals(random, OUTCOMES[outcome], entrants, seeds, lead);
          return { finals, duels: judge(finals, 'minimize').duels };
        }),
      ),
    ),
  );
  const input = JSON.stringify(
    races.map(({ finals, duels }) => ({ finals, pairs: duels.map(({ first, second }) => [first, second]) })),
  );
  const expected = JSON.parse(
    execFileSync(pythonWith('optuna5'), ['-c', SCIPY], { input, encoding: 'utf8' }),
  );

  const near = (value) => expect.closeTo(value, 8);
  for (const [index, { finals, duels }] of races.entries()) {
    expect(
      duels.map(({ wins, losses, interval, winner }) => ({
        wins,
        losses,
        interval,
        clear: winner !== undefined,
      })),
    ).toEqual(expected[index].duels.map((duel) => ({ ...duel, interval: duel.interval.map(near) })));
    const runs = finals[0].map((value) => ({ curve: [value] }));
    expect(Object.values(spreadAt(runs, 0, 'minimize'))).toEqual(expected[index].quartiles.map(near));
  }
});
