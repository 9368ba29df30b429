import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { directionByName } from '../../src/core/metric-names.ts';
import { imported, scattered, times } from '../support/optuna.ts';

const directionOf = (text) =>
  imported(text, {}).then(
    ({ directions }) => directions[0],
    ({ message }) => (message.includes('--direction') ? 'asks' : message),
  );
const optuna = (rows) =>
  `number,value,params_x,state\n${rows.map(([x, y], n) => `${n},${y},${x},COMPLETE`).join('\n')}`;
/** Ten random trials, and then a crowd round the optimum at 0.3. */
const search = times(50, (n) => (n < 10 ? scattered(n) : 0.3 + (scattered(n) - 0.5) / 20));

test.each([
  ['val_acc', 0.9, 'maximize'],
  ['ROC-AUC', 0.9, 'maximize'],
  ['valLoss', -3, 'minimize'],
  ['rmse_score', 2, 'minimize'],
  ['neg_mean_squared_error', -2, 'maximize'],
  ['negative_log_likelihood', 2, 'minimize'],
  ['ndcg5', 0.3, 'maximize'],
  ['sharpe_ratio', -1, 'maximize'],
  ['验证Loss', 2, 'minimize'],
  ['entropy', 2, undefined],
  ['gini', 0.4, undefined],
  ['mse', -2, undefined],
  ['accuracy', -0.9, undefined],
  ['1-auc', 0.1, undefined],
  ['accuracy_drop', 0.1, undefined],
  ['dice_loss', 0.1, undefined],
  ['score', 0.9, undefined],
  ['value', 0.9, undefined],
])('%s with a value of %d is %s', (name, value, direction) => {
  expect(directionByName(name, [value])).toBe(direction);
});

test('a search that closes in shows its direction', async () => {
  expect(await directionOf(optuna(search.map((x) => [x, (x - 0.3) ** 2])))).toBe('minimize');
  const { directions, notes } = await imported(optuna(search.map((x) => [x, 1 - (x - 0.3) ** 2])), {});
  expect([directions, notes]).toEqual([['maximize'], expect.stringContaining('clearly moved')]);
});

test.each(
  Object.entries({
    'random trials': readFileSync('test/fixtures/tables/direction.csv'),
    'a grid walked in order': optuna(times(50, (n) => [n, n + 3 * scattered(n)])),
    'rows that were sorted and numbered again': optuna(times(50, (n) => [scattered(n), n])),
    'a range that was moved': optuna(
      times(50, (n) => [scattered(n) + (n < 10 ? 0 : 5), scattered(n) + (n < 10 ? 0 : 5)]),
    ),
    'a drift against the name': optuna(search.map((x) => [x, 1 - (x - 0.3) ** 2])).replace(
      'value',
      'value_loss',
    ),
    'a sheet, whose order may be any': `x,y,score\n${search.map((x, n) => `${x},${n % 2},${(x - 0.3) ** 2}`).join('\n')}`,
    'two functions named f1 and f2': 'number,values_f1,values_f2,params_x\n0,0.1,0.9,1\n1,0.5,0.4,2',
    "scikit-learn's score with its sign turned": 'param_C,mean_test_score,rank_test_score\n1,2.5,2\n2,1.5,1',
  }),
)('%s: the user is asked', async (_, text) => {
  expect(await directionOf(text)).toBe('asks');
});
