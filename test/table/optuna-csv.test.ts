import fc from 'fast-check';
import { expect, test } from 'vitest';
import { exactText } from '../../src/core/format.ts';
import { trialRandom } from '../../src/core/random.ts';
import { nearestIn, withHighOnGrid } from '../../src/core/space/lattice.ts';
import { contains } from '../../src/core/space/parameter.ts';
import { parameterProblem } from '../../src/core/space/problems.ts';
import { drawUniform } from '../../src/core/space/scale.ts';
import { proposeParameter } from '../../src/formats/table/propose-range.ts';
import { trialsToCsv } from '../../src/formats/table/write.ts';
import { imported, times } from '../support/optuna.ts';
import { choice, completeTrials, experiment, float, int } from '../support/studies.ts';

const ROWS = [
  ['', 'number', 'value', 'params_lr', 'params_depth', 'params_kind', 'params_bias', 'state'],
  ['0', '0', '1234.5', '1.5e-05', '3.0', 'a b', 'True', 'COMPLETE'],
  ['1', '1', '', '0.25', '', 'c', 'False', 'FAIL'],
  ['2', '2', '-inf', '0.125', '7.0', 'c', 'False', 'COMPLETE'],
];
const csv = (rows, delimiter = ',', newline = '\n') =>
  rows.map((row) => row.join(delimiter) + newline).join('');
const cells = (change) => ROWS.map((row, index) => (index === 0 ? row : row.map(change)));
const header = (change) => ROWS.with(0, ROWS[0].map(change));
const withCell = (row, column, cell) => csv(ROWS.with(row, ROWS[row].with(column, cell)));

test("pandas' CSV gives typed values, and nothing for an empty cell", async () => {
  expect((await imported(csv(ROWS))).trials).toEqual([
    {
      number: 0,
      step: 0,
      state: 'complete',
      params: { lr: 1.5e-5, depth: 3, kind: 'a b', bias: true },
      values: [1234.5],
    },
    { number: 1, step: 0, state: 'failed', params: { lr: 0.25, kind: 'c', bias: false } },
    {
      number: 2,
      step: 0,
      state: 'complete',
      params: { lr: 0.125, depth: 7, kind: 'c', bias: false },
      values: [-Infinity],
    },
  ]);
});

test.each(
  Object.entries({
    'semicolons and decimal commas': csv(
      cells((cell) => cell.replace('.', ',')),
      ';',
    ),
    'quoted decimal commas': csv(cells((cell) => `"${cell.replace('.', ',')}"`)),
    'grouped thousands': withCell(1, 2, '"1,234.5"'),
    'thousands grouped by spaces':
      'value;params_lr;params_depth;params_kind;params_bias\n1\u00a0234,5;0,000015;3;a b;True\n;0,25;;c;False\n-inf;0,125;7;c;False',
    tabs: csv(ROWS, '\t'),
    'a BOM and CRLF': `\ufeff${csv(ROWS, ',', '\r\n')}`,
    'empty rows': csv(ROWS.flatMap((row) => [row, [], ['', '', '']])),
    'a title row with another delimiter': `Results, overnight, final\n\n${csv(ROWS, ';')}`,
    'a header in capitals': csv(header((cell) => cell.toUpperCase())),
    'TRUE and FALSE': csv(cells((cell) => cell.replace(/True|False/, (word) => word.toUpperCase()))),
    'sorted rows': csv([ROWS[0], ROWS[3], ROWS[1], ROWS[2]]),
    'a row of averages': csv([...ROWS, ['', 'Average', '3', '', '', '', '', '']]),
    'no index or state': csv(ROWS.map((row) => row.slice(1, -1))),
    'a two-row header': csv([
      ROWS[0].map((cell) => cell.split('_')[0]),
      ROWS[0].map((cell) => cell.split('_')[1] ?? ''),
      ...ROWS.slice(1),
    ]),
  }),
)('it reads the same with %s', async (_, text) => {
  const [{ trials, steps }, clean] = [await imported(text), await imported(csv(ROWS))];
  expect({ trials, steps }).toEqual({ trials: clean.trials, steps: clean.steps });
});

test.each([
  [withCell(1, 2, '12..5'), 'row 2: "12..5" under "value" is not a number'],
  [withCell(1, 3, '(0.4689066812)'), 'under "params_lr" is not a number'],
  [withCell(2, 7, 'DUNNO'), 'row 3: the state is "DUNNO"'],
  [withCell(2, 1, '0'), 'rows 2 and 3 are both trial 0'],
  [withCell(1, 5, 'a,b'), 'row 2 has more cells than the header'],
  [withCell(1, 5, '"a'), 'row 2 has a stray or unclosed quote'],
  [withCell(0, 4, 'params_lr'), 'two columns are named "params_lr"'],
  ['value,params_n\n"1,234",2', 'could mark decimals or thousands'],
  [csv(ROWS.slice(0, 1)), 'no trials'],
])('a faulty CSV is refused with the cause (%#)', async (text, message) => {
  await expect(imported(text)).rejects.toThrow(message);
});

test('a last row that is cut short is left out, with a note', async () => {
  const { trials, notes } = await imported(csv(ROWS).slice(0, -25));
  expect([trials.length, notes]).toEqual([2, expect.stringContaining('Row 4, the last, is cut short')]);
});

test('a CSV exported from here opens again', async () => {
  const values = ['=1+1', null, true, 2, 'a,"b"'];
  const trials = completeTrials(values.map((kind, n) => [{ kind }, [n, -n - 1]])).map((trial) => ({
    ...trial,
    constraints: [-1e-7, Infinity],
  }));
  const original = experiment([{ trials: 5, space: { kind: choice(...values) } }], {
    directions: ['minimize', 'minimize'],
    trials,
  });
  expect((await imported(trialsToCsv(original), { direction: 'minimize,minimize' })).trials).toEqual(trials);
});

test.each([
  [float(0, 1), { type: 'float' }],
  [float(-5, 5), { type: 'float' }],
  [float(1e-5, 0.1, { log: true }), { type: 'float', log: true }],
  [float(0, 0.5, { step: 0.05 }), { type: 'float', step: 0.05 }],
  [int(1, 100), { type: 'int' }],
  [int(2, 8), { type: 'int' }],
  [int(32, 256, { step: 32 }), { type: 'int', step: 32 }],
  [choice(16, 32, 64, 128), { type: 'categorical' }],
])('type, scale and step are proposed rightly for nine in ten samples of %j', (parameter, expected) => {
  const proposals = times(100, (seed) =>
    proposeParameter(times(40, (n) => drawUniform(parameter, trialRandom(seed, n, 'sampler')))),
  );
  const right = proposals.filter(
    ({ type, log, step }) => type === expected.type && log === expected.log && step === expected.step,
  );
  expect(right.length).toBeGreaterThanOrEqual(90);
});

test('a proposal is a valid range that covers every value', () => {
  const numbers = [
    fc.integer(),
    fc.nat(9),
    fc.maxSafeInteger(),
    fc.double({ min: -1e100, max: 1e100, noNaN: true }),
  ];
  fc.assert(
    fc.property(fc.oneof(...numbers.map((number) => fc.array(number, { minLength: 1 }))), (values) => {
      const proposal = proposeParameter(values);
      expect(parameterProblem(proposal)).toBeUndefined();
      expect(values.filter((value) => !contains(proposal, value))).toEqual([]);
    }),
    { numRuns: 2000 },
  );
});

test('a guessed range holds every point of a grid, however its step was rounded', () => {
  const roundings = [(x) => x, Math.fround, (x) => Number(x.toFixed(4)), (x) => Number(x.toPrecision(9))];
  for (let parts = 2; parts < 30; parts++) {
    for (const [round, repeats] of roundings.flatMap((one) => [1, 4].map((count) => [one, count]))) {
      const values = times((parts + 1) * repeats, (n) => round((n % (parts + 1)) / parts));
      const range = withHighOnGrid(proposeParameter(values));
      for (const value of values) expect(nearestIn(range, value)).toBeCloseTo(value, 11);
    }
  }
});

test('a value that misses the end of its grid by a rounding error is in range', async () => {
  const { steps, trials } = await imported(
    `value,params_p\n${times(12, (n) => `1,${(n % 4) * 0.1}`).join('\n')}`,
  );
  expect(steps[0].space.p).toEqual(float(0, 0.3, { step: 0.1, guessed: true }));
  expect(trials[3].params.p).toBe(0.3);
});

test.each([
  ['number,params_x,value,state', ['1.0', '10.0', '100.0'], ['1.0', '10.0', '100.0']],
  ['number,params_x,value,state', ['16.0', '', '128.0', '32.0'], ['16', '32', '128']],
  ['number,params_x,value,state', ['0.2', '1.00', '0.5'], ['0.2', '0.5', '1.0']],
  ['run,x,loss,state', ['16.0', '32.0', '128.0'], ['16', '32', '128']],
  ['run,x,loss,state', ['0.2', '1.0E+00', '0.5'], ['0.2', '0.5', '1.0']],
])('under %s, the cells %j are the choices %j', async (names, cells, choices) => {
  const rows = times(16, (n) => `${n},${cells[n % cells.length]},${(n * 0.37) % 1},COMPLETE`);
  const { steps } = await imported([names, ...rows].join('\n'));
  expect(steps[0].space.x.choices.map(exactText)).toEqual(choices);
});
