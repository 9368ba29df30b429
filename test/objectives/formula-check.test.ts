import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkFormulas } from '../../src/objectives/formula/check.ts';
import { referenceTo } from '../../src/objectives/formula/program.ts';
import { formulaToPython } from '../../src/objectives/formula/python.ts';
import { evaluate, randomExpressions, SAMPLE_PARAMS, valueAt } from '../support/formulas.ts';

const check = (
  formula,
  constraints = [],
  parameters = ['x', 'y', 'reg_alpha', 'learning rate', 'l1-ratio'],
) => checkFormulas({ spec: { formula }, constraints, parameters });

test.each([
  ['', '', 'empty'],
  ['x +', '+', 'a value is missing after "+"'],
  ['x +\ny', '+', 'use brackets to go on over several lines'],
  ['x\n+ y', 'x', 'use brackets to go on over several lines'],
  ['a = x\n    + y', '+', 'put brackets around both'],
  ['x * * y', '*', 'a value is missing before "*"'],
  ['2x', 'x', 'put * between'],
  ['x(y + 1)', 'x', 'to multiply, add *'],
  ['(x + 1', '(', 'add ")"'],
  ['x + 1)', ')', 'closes nothing'],
  ['(x]', ']', 'write ")"'],
  ['x * (0,5)', ',', 'write decimals with a point'],
  ['1 if x = 2 else 3', '=', 'write =='],
  ['1 if x', 'if', 'has no "else"'],
  ['a = 1\na += x\na', '+=', 'a = a + b'],
  ['a = x', 'a = x', 'add a line with just a'],
  ['x == "adam', '"', 'close it with "'],
  ['x == “adam”', '“', 'straight quotes'],
  ['x && y', '&', 'write "and"'],
  ['x²', '²', 'x**2'],
  ['x\u202e', '\u202e', 'U+202E'],
  ['x is 1', '1', 'write == or !='],
  ['x in ("adamw")', '("adamw")', 'needs a comma'],
  ['x not in (1)', '(1)', 'needs a comma'],
  ['x in y', 'y', 'needs a list'],
  ['[x + y] * 2', '[', 'round brackets'],
  ['params[x]', 'x', 'name in quotes'],
  ['import math\nx', 'import', 'need no import'],
  ['def objective(x):\n  return x', ':', 'keep only the body'],
  ['x = trial.suggest_float("x", 0, 1)\nx', 'trial.suggest_float', 'declared with their ranges'],
  ['x = trial.suggest_float("x", 0, 1, log=True)\nx', 'trial.suggest_float', 'declared with their ranges'],
  [
    'x = trial.suggest_categorical("x", [1, 2])\nx',
    'trial.suggest_categorical',
    'declared with their ranges',
  ],
  ['sqr(x)', 'sqr', 'did you mean sqrt?'],
  ['ln(x)', 'ln', 'did you mean log?'],
  ['np.maximum(x, 0)', 'np.maximum', 'did you mean max?'],
  ['sqrt(x, y)', 'sqrt', 'takes 1 value, not 2'],
  ['constructor(x)', 'constructor', 'is not a function'],
  ['reg_aplha', 'reg_aplha', 'did you mean reg_alpha?'],
  ['learning_rate', 'learning_rate', 'did you mean params["learning rate"]?'],
  ['log(learning rate)', 'learning rate', 'write params["learning rate"]'],
  ['x + l1-ratio', 'l1-ratio', 'write params["l1-ratio"]'],
  ['X', 'X', 'did you mean x?'],
  ['x == true', 'true', 'did you mean True?'],
  ['a = b\nb = 1\na', 'b', 'has no value yet'],
  ['x / epoch', 'epoch', 'number of epochs'],
  ['sqrt + 1', 'sqrt', 'is a function'],
])('%j is marked at %j with its fix', (formula, marked, fix) => {
  const [{ from, to, message }, ...others] = check(formula).diagnostics;
  expect([formula.slice(from, to), message, others]).toEqual([marked, expect.stringContaining(fix), []]);
});

test('a sound formula has no diagnostics, and its objectives are counted', () => {
  expect(check('a = x\na, y', ['a - 1'])).toEqual({ diagnostics: [], objectives: 2 });
});

test('every unknown name is reported with its source, line and column', () => {
  expect(check('a = 1\r\n\r\nx + depth', ['a', 'a - params["max cost"]']).diagnostics).toMatchObject([
    { source: 'objective', line: 3, column: 5, from: 13, to: 18, unknownName: 'depth' },
    { source: 1, line: 1, column: 5, unknownName: 'max cost' },
  ]);
});

test('a broken objective does not make its names look unknown in the constraints', () => {
  expect(check('cost = x\ncost +', ['cost - 1', '(']).diagnostics.map(({ source }) => source)).toEqual([
    'objective',
    1,
  ]);
});

test.each(['x + y <= 1', 'x > 0 and y > 0'])(
  'the constraint %s, which would mean its opposite, is refused',
  (text) => {
    expect(check('x', [text]).diagnostics).toMatchObject([
      { source: 0, message: expect.stringContaining('write a - b') },
    ]);
  },
);

test('referenceTo reads a parameter of any name', () => {
  const names = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string(),
    fc.constantFrom('if', 'None', 'pi', 'a·b', 'params', 'import', 'a.'),
  );
  fc.assert(
    fc.property(names, (name) => valueAt(`${referenceTo(name)} + 1`, Object.fromEntries([[name, 6]])) === 7),
    { numRuns: 2_000 },
  );
});

const PIECES = String.raw`x y word 1 .5 1e ( ) [ ] { } , = == < + - * ** // if else not in is and or None return " ' \ # ; max round params noise . λ 😀`;
const piece = fc.constantFrom(...PIECES.split(' '), ' ', '\n', '\r\n');

test.each([
  ['pieces of the language', fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(' '))],
  ['any characters', fc.string({ unit: 'binary' })],
  [
    'sound formulas with a piece put in',
    fc
      .tuple(fc.constantFrom(...randomExpressions('fuzz', 300)), fc.nat(30), fc.nat(3), piece)
      .map(([text, at, cut, extra]) => text.slice(0, at) + extra + text.slice(at + cut)),
  ],
])('fuzzing with %s gives only clean errors', (_name, texts) => {
  const parameters = Object.keys(SAMPLE_PARAMS);
  const property = fc.property(texts, (formula) => {
    const { diagnostics } = check(formula, [], parameters);
    for (const { from, to, message } of diagnostics) {
      expect(0 <= from && from <= to && to <= formula.length).toBe(true);
      expect(message).toContain('; ');
    }
    if (diagnostics.length > 0) return;
    formulaToPython({ spec: { formula }, constraints: [], parameters }, { read: String, taken: [] });
    try {
      evaluate(formula, SAMPLE_PARAMS);
    } catch (error) {
      // A TypeError or RangeError would be a fault of ours rather than a trial's reason.
      expect(error.name).toBe('Error');
    }
  });
  fc.assert(property, { numRuns: 10_000 });
});
