import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { imported, scattered, times } from '../support/optuna.ts';

const sheet = (name) => readFileSync(`test/fixtures/sheets/${name}.csv`);
const csv = (header, count, row) => [header, ...times(count, row)].join('\n');
const namesOf = ({ steps }) => Object.keys(steps[0].space);
const questionOf = (text, flags = {}) =>
  imported(text, flags).then(
    () => 'none',
    ({ message }) => message,
  );
const linesIn = (question) => [...question.matchAll(/^ {2}--params (.+)$/gm)].map(([, names]) => names);
/** Three rates by four depths, and then one more column. */
const grid = (name, cell) =>
  csv(
    `lr,depth,${name},loss`,
    12,
    (n) => `${10 ** -(n % 3)},${2 + Math.floor(n / 3)},${cell(n)},${scattered(n)}`,
  );

test('outputs are asked about, with lines that are ready to paste', async () => {
  const [none, all] = linesIn(await questionOf(sheet('outputs')));
  expect([none, all]).toEqual(['lr,dropout,layers', 'lr,dropout,layers,grad_norm,gpu_mem_gb']);
  const study = await imported(sheet('outputs'), { params: none });
  expect([namesOf(study), study.trials[0].attrs]).toEqual([
    none.split(','),
    { grad_norm: 1.665, gpu_mem_gb: 2.86 },
  ]);
});

test.each([
  ['steps-per-second', ['learning_rate']],
  ['ax', ['lr']],
  ['mlflow-negative', ['max_depth', 'shift', 'lr']],
  ['sixths', ['l1_ratio', 'alpha']],
])('%s opens with no question', async (name, names) => {
  expect(namesOf(await imported(sheet(name), {})).sort()).toEqual(names.sort());
});

test.each([
  ['copy', scattered],
  ['size_on_disk', (n) => 40 * Math.floor(n / 3)],
  ['converged', (n) => n % 5 > 0],
  ['dataset', (n) => (n % 2 ? 'iris' : 'wine')],
  ['n_estimators', (n) => 31 + 7 * n],
  ['epoch', (n) => 7 + n],
])('%s beside a grid is no evident parameter', async (name, cell) => {
  expect(linesIn(await questionOf(grid(name, cell)))).toEqual(['lr,depth', `lr,depth,${name}`]);
});

test('a grid shows design under any names, but labels and repeats are crossed with it too', async () => {
  const crossed = (name, cell) =>
    csv(
      `Lernrate,Breite,${name},loss`,
      18,
      (n) => `${10 ** -(n % 3)},${n % 2 ? 8 : 32},${cell(Math.floor(n / 6))},${n}.5`,
    );
  expect(
    namesOf(
      await imported(
        crossed('Rauschen', (n) => n / 4),
        {},
      ),
    ),
  ).toHaveLength(3);
  for (const cell of [(n) => n + 1, (n) => ['Bonn', 'Kiel', 'Ulm'][n]])
    expect(linesIn(await questionOf(crossed('Ort', cell)))[0]).toBe('Lernrate,Breite');
});

test('all questions come at once, and a name with a space or a comma can be pasted back', async () => {
  const text = csv('Learning rate,"size (w, h)",score', 8, (n) => `${scattered(n)},${n * n},${n}.5`);
  const question = await questionOf(text);
  expect(question).toContain('--direction maximize');
  expect(linesIn(question)[1]).toBe("'Learning rate,size (w, h)'");
  const flags = { direction: 'maximize', params: 'Learning rate,size (w, h)' };
  expect(namesOf(await imported(text, flags))).toHaveLength(2);
});

test("one run's log is named as that", async () => {
  const log = csv('epoch,lr,val_loss', 20, (n) => `${n},${0.1 / (1 + (n >> 2))},${scattered(n)}`);
  expect(await questionOf(log)).toContain('the log of one run');
});

test('a question about 300 columns is short', async () => {
  const row = (n) => times(302, (column) => scattered(n * 302 + column));
  const text = csv(`${times(300, (n) => `feature_${n}`)},lr,loss`, 6, row);
  const question = await questionOf(text);
  expect([question.length < 500, linesIn(question)]).toEqual([true, ['lr']]);
});

test.each([
  ['runs-and-log', /^none$/],
  ['two-searches', /--sheet NAME:\n {2}Other \(5 rows\)\n {2}Runs \(8 rows\)/],
])('the sheet of %s is named, or asked for', async (name, question) => {
  const book = readFileSync(`test/fixtures/tools/${name}.xlsx`);
  expect(await questionOf(book)).toMatch(question);
  const { trials, notes } = await imported(book, name === 'two-searches' ? { sheet: 'Runs' } : {});
  expect([trials.length, notes]).toEqual([8, expect.stringContaining('from the sheet "Runs"')]);
});

/** A random search over two rates, and then one more column. */
const drawn = (name, cell, result = 'val_loss') =>
  csv(
    `init_lr,dropout,${name},${result}`,
    20,
    (n) => `${scattered(n + 1)},${scattered(n + 1, 0.3137)},${cell(n)},${scattered(n + 1, 0.7213)}`,
  );

test.each([
  ['epochs', (n) => 11 + 3 * n],
  ['n_iter', (n) => 101 + 37 * n],
  ['n_estimators', (n) => 31 + 7 * n],
  ['learning_rate', (n) => scattered(n + 1) / 4],
  ['iter', (n) => 100 + 37 * n],
  ['entropy', (n) => (n % 3) / 100],
  ['vectors_file', (n) => (n % 2 ? 'a.txt' : 'b.txt')],
])('%s in a random search may be set or measured, so the user is asked', async (name, cell) => {
  expect(linesIn(await questionOf(drawn(name, cell)))).toEqual([
    'init_lr,dropout',
    `init_lr,dropout,${name}`,
  ]);
});

test.each([
  ['epochs', (n) => 10 + 10 * (n % 6)],
  ['max_iter', (n) => 101 + 37 * n],
  ['n_steps', (n) => 32 << (n % 6)],
])('%s that someone set in a random search needs no question', async (name, cell) => {
  expect(namesOf(await imported(drawn(name, cell), {}))).toContain(name);
});

test('a rate that follows the epoch reached may be the last one', async () => {
  const question = await questionOf(
    drawn('epoch,weight_decay', (n) => `${11 + 3 * n},${scattered(n, 0.11)}`),
  );
  expect(linesIn(question)[0]).toBe('init_lr,dropout');
});

test("the training's loss is the result only where nothing else could be", async () => {
  expect(await questionOf(drawn('train_loss', scattered, 'Treffer'))).toContain('--value COLUMN');
  expect((await imported(drawn('loss', scattered), {})).names).toEqual(['val_loss']);
});

test.each([
  ['window,params,f1', (n) => `${5 << (n % 3)},{'C': ${1 + (n % 2)}},${scattered(n)}`],
  ['scaler,param_C,mean_test_score', (n) => `${n % 2 ? 'robust' : 'unit'},${n % 3},${scattered(n)}`],
])('a column beside the marked parameters is not dropped unasked: %s', async (header, row) => {
  expect(linesIn(await questionOf(csv(header, 6, row)))).toEqual(['C', `${header.split(',')[0]},C`]);
});

test.each([
  ['alpha,depth,eta,loss,subsample', (n) => times(5, (at) => scattered(n + 1, 0.37 + at / 9)), 4],
  ['sigma,span,RMSE,RMSESD', (n) => times(4, (at) => scattered(n + 1, 0.37 + at / 9)), 2],
  ['mtries,model_ids,mse', (n) => [n * n, `grid_model_${n}`, scattered(n)], 1],
  ['loss,params', (n) => [scattered(n), `"{'C': ${n}, 'verbose': 1}"`], 1],
])('%s opens with no question', async (header, row, count) => {
  expect(namesOf(await imported(csv(header, 8, row), {}))).toHaveLength(count);
});
