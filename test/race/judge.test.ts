import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { intervalText, judge, verdictOf } from '../../src/analysis/race/verdict.ts';
import { seededRandom } from '../../src/core/random.ts';
import { alarmRate, OUTCOMES, syntheticFinals } from '../support/races.ts';

const same = (value, seeds) => Array(seeds).fill(value);
const verdict = (finals, direction = 'minimize') => verdictOf(judge(finals, direction), ['A', 'B', 'C']);

describe('a duel', () => {
  test('counts a missing result as worse than any value, and as tied with another', () => {
    const [duel] = judge(
      [
        [Infinity, null, -Infinity, 1, Infinity],
        [null, null, -1e308, 1, Infinity],
      ],
      'minimize',
    ).duels;
    expect(duel).toMatchObject({ first: 0, wins: 2, losses: 0, ties: 3 });
  });

  test('is the same when values are negated and maximised', () => {
    const value = fc.constantFrom(null, 1, 2, 3, Infinity, -Infinity);
    fc.assert(
      fc.property(fc.array(fc.array(value, { minLength: 20, maxLength: 20 }), { minLength: 1 }), (finals) => {
        const negated = finals.map((own) => own.map((best) => (best === null ? null : -best)));
        expect(judge(negated, 'maximize')).toEqual(judge(finals, 'minimize'));
      }),
      { numRuns: 30 },
    );
  });

  test('never shows a clear result as touching one half', () => {
    expect(intervalText({ interval: [0.50045, 0.75], winner: 0 })).toBe('50.04% to 75%');
    expect(intervalText({ interval: [0.4996, 0.705] })).toBe('49% to 71%');
  });
});

describe('the verdict', () => {
  test('names a winner who clearly beats everyone, with the interval against the closest rival', () => {
    const close = [...same(0, 3), ...same(2, 27)];
    expect(verdict([same(3, 30), same(1, 30), close])).toEqual({
      headline: 'B wins',
      winner: 1,
      detail: 'B beat C on 27 of 30 seeds. Its chance of winning a seed is 69% to 99% (95% confidence).',
    });
    expect(verdict([same(3, 30), same(1, 30), close], 'maximize').headline).toBe('A wins');
  });

  test('says who is level with the leader and who is beaten', () => {
    const { headline, detail } = verdict([[...same(0, 16), ...same(2, 14)], same(1, 30), same(5, 30)]);
    expect(headline).toBe('No clear difference between A and B');
    expect(detail).toMatch(/could be luck\. A clearly beats C\.$/);
  });

  test('finds no difference when every seed is tied or has no result', () => {
    const tied = { headline: 'No clear difference', detail: 'A and B tied on every seed.' };
    expect(verdict([same(1, 30), same(1, 30)])).toEqual(tied);
    expect(verdict([same(null, 30), same(null, 30)])).toEqual(tied);
  });

  test.each([2, 3, 4, 6])('asks for exactly the seeds that a clean sweep of %i entrants needs', (count) => {
    const sweep = (seeds) =>
      judge(
        Array.from({ length: count }, (_, entrant) => same(entrant, seeds)),
        'minimize',
      );
    const { seedsNeeded } = sweep(1);
    expect(sweep(seedsNeeded).duels[0].winner).toBe(0);
    expect(sweep(seedsNeeded - 1).duels[0].winner).toBeUndefined();
    expect(verdictOf(sweep(seedsNeeded - 1), ['A']).detail).toContain(`at least ${seedsNeeded}`);
  });

  test('crowns nobody when the entrants beat one another in a circle', () => {
    const turn = (entrant) => Array.from({ length: 300 }, (_, seed) => (seed + entrant) % 3);
    expect(verdict([turn(0), turn(1), turn(2)]).headline).toMatch(/^No overall winner/);
  });

  test('gives none for a lone entrant', () => {
    expect(verdict([same(1, 30)]).headline).toBe('A ran alone');
  });
});

describe('over many simulated races', () => {
  const rate = (outcome, entrants, seeds, lead) => {
    const random = seededRandom(`${outcome}/${entrants}/${seeds}`);
    return alarmRate(400, () => syntheticFinals(random, OUTCOMES[outcome], entrants, seeds, lead));
  };

  test.each(Object.keys(OUTCOMES))('equal entrants with %s raise few false alarms', (outcome) => {
    for (const [entrants, seeds] of [
      [2, 6],
      [2, 30],
      [3, 12],
    ]) {
      // 5%, plus two standard errors of a rate over 400 races.
      expect(rate(outcome, entrants, seeds, 0)).toBeLessThan(0.072);
    }
  });

  test('a lead of one standard deviation is nearly always seen with 50 seeds', () => {
    expect(rate('skewed values', 2, 50, 1)).toBeGreaterThan(0.9);
  });
});
