// A few studies of each kind. `npm run bench -- targets` holds the rates, over many.
import { expect, test } from 'vitest';
import { CASES } from '../../bench/findings/cases.ts';
import { UNSEEN_SHAPES } from '../../bench/findings/landscapes.ts';
import { outcomesOf, rateOf } from '../../bench/findings/rates.ts';
import { boundRates, realVerdicts } from '../../bench/findings/real-studies.ts';

const [outside, inside] = CASES.filter(({ kind }) => kind === 'at-bound');
const rateOnEachShape = async (each) =>
  rateOf(await outcomesOf(each, UNSEEN_SHAPES, Object.keys(UNSEEN_SHAPES).length));

test('the bound finding fires on nearly every shape whose optimum is outside', async () => {
  expect(await rateOnEachShape(outside)).toBeGreaterThan(0.8);
});

test('the bound finding fires for no parameter of a shape whose optimum is well inside', async () => {
  expect(await rateOnEachShape(inside)).toBe(0);
});

test('on real tables, most bounds worth widening are found, with few false alarms', () => {
  const verdicts = realVerdicts({ oneIn: 17 });
  const either = boundRates(verdicts, ['at-bound', 'near-bound']);
  expect(either.found).toBeGreaterThan(0.6);
  expect(either.falseAlarms).toBeLessThan(0.15);
  expect(boundRates(verdicts, ['at-bound']).falseAlarms).toBeLessThan(0.06);
});
