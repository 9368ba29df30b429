import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { exactText } from '../../src/core/format.ts';
import { trialsToCsv } from '../../src/formats/table/write.ts';
import { imported } from '../support/optuna.ts';
import { choice, completeTrials, experiment, float } from '../support/studies.ts';
import { anyValue } from '../support/values.ts';

const step = { trials: 9, space: { x: float(-1, 1) } };

test('has the columns of trials_dataframe, with every digit', () => {
  const trials = [
    {
      number: 0,
      step: 0,
      state: 'complete',
      params: { x: -0.1 - 0.2, b: true },
      values: [-2],
      constraints: [1, -2],
    },
    { number: 1, step: 0, state: 'complete', params: { x: 1e-9, b: null }, values: ['-Infinity'] },
    { number: 2, step: 1, state: 'failed', params: { x: 1 }, error: 'division by zero' },
  ];
  expect(trialsToCsv(experiment([step, step], { trials })).split('\n')).toEqual([
    'number,value,params_b,params_x,user_attrs_error,user_attrs_step,system_attrs_constraints,state',
    '0,-2,True,-0.30000000000000004,,0,"[1, -2]",COMPLETE',
    '1,-inf,None,1e-9,,0,,COMPLETE',
    '2,,,1.0,division by zero,1,,FAIL',
    '',
  ]);
});

test('has a column for each objective', () => {
  const more = { directions: ['minimize', 'maximize'], trials: completeTrials([[{ x: 0 }, [1, 2]]]) };
  expect(trialsToCsv(experiment([step], more))).toBe(
    'number,values_0,values_1,params_x,state\n0,1,2,0.0,COMPLETE\n',
  );
});

test.each([
  '=1+1',
  '+1',
  '-1+1',
  '@SUM(A1)',
  '\t=1',
  '\r=1',
  '  =1',
  '=1\n+2',
  '-inf+1',
  '=HYPERLINK("a","b")',
])('no cell starts the formula %j', (text) => {
  const trials = [{ number: 0, step: 0, state: 'failed', params: { [text]: text }, error: text }];
  const { data } = Papa.parse(trialsToCsv(experiment([step], { trials })), { newline: '\n', delimiter: ',' });
  expect(data[0][2]).toBe(`params_${text}`);
  expect(data[1]).toEqual(['0', '', `'${text}`, `'${text}`, 'FAIL']);
});

test('any choices come back from the table as they were', async () => {
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(anyValue, { maxLength: 8 }), async (drawn) => {
      // Beside a label such as "64 32", a table's 64 is taken for a label too.
      fc.pre(!drawn.some((value) => /^\d+([, ]+\d+)+$/.test(String(value))));
      // A column of numbers alone would be taken for a range.
      const choices = [...new Set([...drawn, 'word', 'other'])];
      const trials = completeTrials(choices.map((x, at) => [{ x }, at]));
      const csv = trialsToCsv(experiment([{ trials: 9, space: { x: choice(...choices) } }], { trials }));
      const read = (await imported(csv)).trials.map(({ params }) => exactText(params.x));
      expect(read).toEqual(choices.map(exactText));
    }),
    { numRuns: 200 },
  );
});
