import { expect, test } from 'vitest';
import { suspectRanges } from '../../src/analysis/findings/suspects/suspect-range.ts';
import { readSuggestions } from '../../src/formats/pasted-python/read-suggestions.ts';
import { experiment } from '../support/studies.ts';

function mistakesIn(code) {
  const { parameters, unread, uses, trials } = readSuggestions(`def objective(t):\n  ${code.join('\n  ')}`);
  expect(unread).toEqual([]);
  const plan = experiment([{ space: Object.fromEntries(parameters), trials: trials ?? 1 }]);
  return suspectRanges(plan, 0, uses).map(({ rule, parameter }) => `${rule} ${parameter}`);
}

const SHARE = 'p = {"subsample": t.suggest_float("ss", 0.5, 1)}';
const LEAVES = 'leaves = t.suggest_int("leaves", 2, 500)';
const DEGREE = 'd = t.suggest_int("degree", 2, 5)';
const PAIR = [
  's = t.suggest_categorical("solver", ["lbfgs", "saga"])',
  'p = t.suggest_categorical("penalty", ["l1", "l2"])',
];

test.each([
  [[SHARE, 'lgb.train(p, data)'], ['likely-ignored ss']],
  [[SHARE, 'LGBMRegressor(**p, subsample_freq=0)'], ['ignored ss']],
  [[SHARE, 'LGBMRegressor(**p, subsample_freq=1)'], []],
  [[SHARE, 'p["bagging_freq"] = config.freq', 'lgb.train(p, data)'], []],
  [[SHARE, 'XGBRegressor(**p)'], []],
  [[SHARE, 'XGBRegressor(**p)', 'LGBMRegressor(**p)'], []],
  [[SHARE, '# as for lgb.train', 'fit(p)'], []],
  [[LEAVES, 'LGBMRegressor(num_leaves=leaves, max_depth=6)'], ['too-many-leaves leaves']],
  [[LEAVES, 'RandomForestRegressor(max_depth=2)', 'LGBMRegressor(num_leaves=leaves)'], []],
  [[LEAVES, 'LGBMRegressor(num_leaves=min(leaves, 64), max_depth=6)'], []],
  [[DEGREE, 'SVC(degree=d)'], ['likely-ignored degree']],
  [[DEGREE, 'SVC(kernel="rbf", degree=d)'], ['ignored degree']],
  [[DEGREE, 'SVC(kernel="poly", degree=d)'], []],
  [[DEGREE, 'make_pipeline(PolynomialFeatures(degree=d), Ridge())'], []],
  [['XGBRegressor(max_depth=t.suggest_float("depth", 2, 9))'], ['refused depth']],
  [['XGBRegressor(max_depth=int(t.suggest_float("depth", 2, 9)))'], []],
  [['SVC(C=10 ** t.suggest_float("C", -1, 3))'], []],
  [[...PAIR, 'LogisticRegression(solver=s, penalty=p)'], ['refused solver']],
  [[...PAIR, 'if p == "l1" and s != "saga": raise TrialPruned()'], []],
  [['Adam(net.parameters(), lr=t.suggest_float("step", 1e-5, 0.1))'], ['linear-scale step']],
  [['t.suggest_int("n", 1, 9)\nN = 30\nstudy.optimize(objective, n_trials=N)'], ['small-grid null']],
  [
    ['t.suggest_int("n", 1, 9)\ns = create_study(sampler=BruteForceSampler())\ns.optimize(objective, 30)'],
    [],
  ],
])('%j shows %j', (code, mistakes) => {
  expect(mistakesIn(code)).toEqual(mistakes);
});
