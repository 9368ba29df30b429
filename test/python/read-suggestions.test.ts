import { expect, test } from 'vitest';
import { isActive, sameRange } from '../../src/core/space/parameter.ts';
import { readSuggestions } from '../../src/formats/pasted-python/read-suggestions.ts';
import { pythonLiteral } from '../../src/objectives/formula/python-text.ts';
import { python } from '../support/python.ts';

const RECORD = `
import json, optuna
study = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
study.optimize(objective, n_trials=80)
kind = lambda d: type(d).__name__.removesuffix("Distribution").lower()
print(json.dumps([[t.params, {n: {"type": kind(d), **vars(d)} for n, d in t.distributions.items()}] for t in study.trials]))`;

test.each(
  Object.entries({
    XGBoost: `
def objective(trial):
    params = {
        "booster": trial.suggest_categorical("booster", ["gbtree", "gblinear", "dart"]),
        "alpha": trial.suggest_loguniform("alpha", 1e-6, 10),
    }
    if params["booster"] == "gbtree" or params["booster"] == "dart":
        params["max_depth"] = trial.suggest_int("max_depth", 2, 12, step=2)
    if params["booster"] == "dart":
        params.update(rate_drop=trial.suggest_float("rate_drop", 0, 0.5))
    return 0`,
    LightGBM: `
LEAVES = 2**8
def objective(t):
    params = dict(num_leaves=t.suggest_int("leaves", 8, LEAVES, log=True),
                  boosting=t.suggest_categorical("boosting", ("gbdt", "goss")))
    if params["boosting"] != "goss":
        params["bagging"] = t.suggest_discrete_uniform("bagging", 0.5, 1, 0.25)
    return 0`,
    PyTorch: `
def momentum(trial):
    if trial.suggest_categorical("nesterov", [True, False]):
        return 0.9
    return trial.suggest_float("momentum", 0, 0.99)
def objective(trial):
    name = trial.suggest_categorical("optimizer", ["sgd", "adam", None])
    if name == "sgd":
        momentum(trial)
    elif name is None:
        pass
    else:
        trial.suggest_categorical("warmup", list(range(0, 30, 10)))
    return 0`,
  }),
)('an objective for %s is read as Optuna records it', async (_, code) => {
  const { parameters, unread } = readSuggestions(code);
  expect(unread).toEqual([]);
  const trials = JSON.parse((await python('optuna5', '-c', code + RECORD)).stdout);
  expect(trials).toHaveLength(80);
  for (const [params, recorded] of trials) {
    const active = parameters.filter(([, { when }]) => isActive(when, params));
    expect(active.map(([name]) => name).sort()).toEqual(Object.keys(params).sort());
    for (const [name, parameter] of active) expect(sameRange(parameter, recorded[name]), name).toBe(true);
  }
});

test('pasted choices are the values that Python makes of them, and a tuple can decide a branch', async () => {
  const choices = `[1, 1.0, True, "1", None, 2., 1e3, 10**2, 6 / 2, 7 // 2, -ONE, 2 * ONE * 2, int(5.0), float(5),
    round(6.0), max(7, 8.0), 9 if ONE else 9.0, float("inf"), (), (64,), (64, 64), [64], [[ONE, "a'b"], (None,)]]`;
  const { parameters, unread } = readSuggestions(`ONE = 1.0
x = t.suggest_categorical("x", ${choices})
if x == (64, 64) or x in [[64]]:
    t.suggest_int("y", 0, 1)`);
  expect(unread).toEqual([]);
  const [[, x], [, y]] = parameters;
  const reprs = (list) => python('optuna5', '-c', `import math\nONE = 1.0\nprint(${list})`);
  const read = await reprs(`[${x.choices.map(pythonLiteral).join(', ')}]`);
  expect(read.stdout).toBe((await reprs(choices)).stdout);
  expect(y.when.x.map(pythonLiteral)).toEqual(['(64, 64)', '[64]']);
});
