import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dataOf } from '../../src/core/space/value.ts';
import { parseNumber, parseValues, valueFor, valuesText } from '../../src/ui/controls/parse.ts';
import { asType } from '../../src/ui/panels/editors/conversions.ts';
import { anyValue } from '../support/values.ts';

test.each([
  ['1e-4', 0.0001],
  ['0,5', 0.5],
  [' 2 ', 2],
  ['−1.5', -1.5],
  ['.5', 0.5],
  ['3.', 3],
  ['0,001', 0.001],
  ['1,5e-3', 0.0015],
  ['10 000', 10000],
  ['1_000', 1000],
  ['1,000,000', 1e6],
])('reads "%s" as %d', (text, value) => {
  expect(parseNumber(text)).toEqual({ value });
});

test.each([
  ['', 'empty'],
  ['1e-', 'unfinished'],
  ['-', 'unfinished'],
  ['1,000', 'could be 1000 or 1'],
  ['0x10', 'not a number'],
  ['1.2.3', 'not a number'],
  ['1e999', 'too large'],
])('says what is wrong with "%s"', (text, cause) => {
  expect(parseNumber(text).problem).toContain(cause);
});

test.each([
  ['adam, sgd,', ['adam', 'sgd']],
  ["['relu', 'tanh']", ['relu', 'tanh']],
  ['16,32, None, True', [16, 32, null, true]],
  ['"16", “a, b”', ['16', 'a, b']],
  ['1, 1.0, 1e3, "1.0"', [1, { float: 1 }, { float: 1000 }, '1.0']],
  ['(64,), (64, 64)', [{ tuple: [64] }, { tuple: [64, 64] }]],
  ['[(relu, 1.0), [64], []]', [{ tuple: ['relu', { float: 1 }] }, [64], []]],
  ['[64], [64, 64]', [[64], [64, 64]]],
  ['l2(0.1), a)', ['l2(0.1)', 'a)']],
])('reads the list %s', (text, value) => {
  expect(parseValues(text).value.map(dataOf)).toEqual(value);
});

test.each([
  ['a, "b', 'a quote is not closed'],
  ['(64, 64), (32', 'a bracket is not closed'],
  ['(64), (64, 64)', 'needs a comma'],
  ['(64,) (32,)', 'a comma is missing'],
  ['(64,]', 'another kind of bracket'],
])('says what is wrong with the list %s', (text, cause) => {
  expect(parseValues(text).problem).toContain(cause);
});

test('one of several look-alike choices can be typed', () => {
  const { value: choices } = parseValues('1, 1.0, "1", [1], 2.0, "3"');
  const read = (text) => dataOf(valueFor({ type: 'categorical', choices })(text).value);
  expect(['1', '1.0', '"1"', '[1]', '2', '3'].map(read)).toEqual([
    1,
    { float: 1 },
    '1',
    [1],
    { float: 2 },
    '3',
  ]);
});

test('any list of choices reads back from the text that the editor shows', () => {
  const text = fc.oneof(
    fc.string(),
    fc.string({ unit: fc.constantFrom(...'a1 ,"\'[]()\\\n“”') }),
    fc.constantFrom('None', '1e3', 'true'),
  );
  const value = fc.oneof(
    text,
    anyValue,
    fc.boolean(),
    fc.constant(null),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
  );
  fc.assert(
    fc.property(
      fc.array(value),
      (values) => void expect(parseValues(valuesText(values))).toEqual({ value: values }),
    ),
    { numRuns: 1000 },
  );
});

test('a log range with no room for whole numbers is asked for anew, and not pinned to 1', () => {
  const asInt = (high) => asType({ type: 'float', low: 1e-4, high, log: true }, 'int');
  expect([asInt(0.1), asInt(8)]).toMatchObject([undefined, { low: 1, high: 8 }]);
});
