import { expect, test } from 'vitest';
import { plainLine, readAnswer, readReport } from '../../src/cli/exec/answer.ts';

const evaluationOf = (output) =>
  readAnswer(
    output
      .split(/[\r\n]/)
      .map(plainLine)
      .filter(Boolean),
  ).evaluation;

test.each([
  ['epoch 1\n0.5\n', [0.5]],
  ['0.5\r\n\r\n  \r\n', [0.5]],
  ['10%\r100%\r1e-05', [1e-5]],
  ['\ufeff +.5 ', [0.5]],
  ['\u001b[33m0.5\u001b[39m\n', [0.5]],
  ['inf', [Infinity]],
  ['-Infinity', [-Infinity]],
  ['nan', [Number.NaN]],
  ['[1, -inf]', [1, -Infinity]],
  ['{"value": 2}', [2]],
  ['{"values": [NaN, "Infinity"]}', [Number.NaN, Infinity]],
])('reads %j', (output, values) => {
  expect(evaluationOf(output)).toEqual({ values });
});

test('reads constraints', () => {
  expect(evaluationOf('{"values": [1], "constraints": [-Infinity, 2]}')).toEqual({
    values: [1],
    constraints: [-Infinity, 2],
  });
});

test.each([
  '0.5\ndone',
  '0,5',
  '0x10',
  'None',
  'null',
  'true',
  '""',
  '{"values": [null]}',
  '{"loss": 1}',
  '1 2',
  '{"values": [1], "constraint": [2]}',
])('does not guess at %j', (output) => {
  expect(() => evaluationOf(output)).toThrow(/last line is/);
});

test('keeps attrs as they were written', () => {
  expect(evaluationOf('{"value": 1, "attrs": {"note": "nan \\" inf", "gap": NaN, "at": [3]}}').attrs).toEqual(
    {
      note: 'nan " inf',
      gap: 'NaN',
      at: [3],
    },
  );
});

test.each([
  ['{"value": 1, "contraints": [5]}', '"contraints" is an unknown key'],
  ['0.5\nDone.', 'if the result is "0.5", print nothing after it'],
  ['{"value": 1, "values": [2]}', 'print only a number'],
  ['{"value": 1, "attrs": 3}', 'print only a number'],
])('says what is wrong with %j', (output, fix) => {
  expect(() => evaluationOf(output)).toThrow(fix);
});

test('reads a report, passes over other lines, and refuses a broken one', () => {
  expect(['{"report": [3, 0.5]}', '{ "report":[0, NaN] }', '{"epoch": 3}', 'report'].map(readReport)).toEqual(
    [[3, 0.5], [0, Number.NaN], undefined, undefined],
  );
  for (const line of ['{"report": 0.5}', '{"report": [1, null]}', '{"report": [NaN, 1]}', '{"report": [1, 2'])
    expect(() => readReport(line)).toThrow('a report is two numbers');
});
