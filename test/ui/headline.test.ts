import { expect, test } from 'vitest';
import { bestResult, countsLine } from '../../src/analysis/headline.ts';
import { highlightPython } from '../../src/drawing/highlight.ts';
import { differencesOf } from '../../src/ui/app/saved/differences.ts';
import { completeTrials, experiment, float } from '../support/studies.ts';

const space = { x: float(0, 1) };

test('the best result follows the chosen objective, and passes over a trial that broke a constraint', () => {
  const trials = completeTrials([
    [{ x: 0.1 }, [1, 3]],
    [{ x: 0.2 }, [2, 5]],
    [{ x: 0.3 }, [0, 9]],
  ]).map((trial) => ({ ...trial, constraints: [trial.number === 2 ? 1 : 0] }));
  const more = { trials, directions: ['minimize', 'maximize'], names: ['loss', 'speed'] };
  const study = experiment([{ space, trials: 3 }], more);
  expect(countsLine(study)).toBe('3 complete trials · 1 parameter · minimize loss and maximize speed');
  expect(bestResult(study)).toMatchObject({ label: 'Best loss', value: '1', params: [['x', '0.1']] });
  expect(bestResult(study, 1)).toMatchObject({ label: 'Best speed', value: '5', others: [['loss', '2']] });
  expect(bestResult({ ...study, trials: trials.slice(2) }).label).toMatch(/^No trial meets the constraints/);
});

test.each(['', 'x = 1\n', 'def f(a):\n\n    """Two\n    lines."""\n    return "<b>"  # é', 'sampler=('])(
  'highlighting keeps every letter of %j',
  (code) => {
    const tokens = highlightPython(code).flatMap((line) => line.tokens);
    expect(tokens.map(({ text }) => text).join('')).toBe(code);
  },
);

test('saved copies of one name are told apart by what was changed', () => {
  const entry = (step = {}, more = {}) => ({
    plan: experiment([{ space, trials: 9, ...step }], more),
    trialCount: 9,
  });
  const told = (...entries) => entries.map((one) => differencesOf(one, entries));
  expect(told(entry())).toEqual([[]]);
  expect(told(entry(), entry({ space: { x: float(0, 2) } }))).toEqual([['x in [0, 1]'], ['x in [0, 2]']]);
  expect(told(entry({}, { seed: 1 }), entry({}, { seed: 2 }))).toEqual([['seed 1'], ['seed 2']]);
  const withGamma = (gamma) => entry({ sampler: { kind: 'tpe', gamma } });
  expect(told(withGamma(0.2), withGamma(0.3))).toEqual([['gamma 0.2'], ['gamma 0.3']]);
  expect(told(entry(), entry())).toEqual([['the newest of its name'], ['older copy 1']]);
});
