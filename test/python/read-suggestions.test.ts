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
    'layers in a loop': `
def build(trial, depth, prefix="enc"):
    for i in range(depth):
        name = "%s_units_%02d" % (prefix, i + 1)
        trial.suggest_int(name, 4 * 2**i, 128, log=True)
        if i == 0:
            continue
        if trial.suggest_categorical(f"{prefix}_norm{i}", [True, False]):
            trial.suggest_float(prefix + "_eps" + str(i), 0, 1)
def objective(trial):
    n = trial.suggest_int("n_layers", 1, 3)
    build(trial, n)
    build(trial, depth=2, prefix="dec")
    rates = [trial.suggest_float("drop_{}_{side}".format(i, side=s), 0, 0.5) for i in range(1, n) for s in ("l", "r") if s != "r" or i > 1]
    for b in range(trial.suggest_int("blocks", 0, 2)):
        for c in range(trial.suggest_categorical(f"convs{b}", [1, 2])):
            trial.suggest_int(f"width_{b}_{c}", 1, 9)
    if n > 2:
        trial.suggest_float("skip", 0, 1)
    model = trial.suggest_categorical("model", list(RATES))
    trial.suggest_float(f"{model}_lr", *RATES[model], log=True)
    return 0
RATES = {"a": (1e-3, 1), "b": [1e-5, 1e-2]}`,
    'ranges in constants': `
import math
from types import SimpleNamespace
LOW, HIGH = 2, 2**5
SPACE = {
    "lr": {"type": "float", "low": 1e-4, "high": 0.1, "log": True},
    "depth": dict(type="int", low=LOW, high=HIGH),
    "act": {"type": "choice", "choices": ["relu", None]},
}
BOUNDS = dict(u=(0, 1), v=(-math.pi, math.pi))
class Config:
    sizes = [None] + [2**k for k in range(4, 7)]
    decay = {"low": 0.5, "high": 1.0, "step": 0.25}
cfg, extra = Config(), SimpleNamespace(top=7)
def suggest(trial, name, spec):
    kind = spec["type"]
    if kind == "choice":
        return trial.suggest_categorical(name, spec["choices"])
    if kind == "int":
        return trial.suggest_int(name, spec["low"], spec["high"], step=spec.get("step", 1))
    return trial.suggest_float(name, spec["low"], spec["high"], log=spec.get("log"))
def objective(trial):
    params = {name: suggest(trial, name, spec) for name, spec in SPACE.items()}
    for at, (name, (low, high)) in enumerate(BOUNDS.items(), start=1):
        trial.suggest_float(f"{name}{at}", low, high)
    for name, top in zip(["p", "q"], (3, len(SPACE) + max(Config.sizes[1], 2))):
        trial.suggest_int(name, 0, top)
    trial.suggest_categorical("size", cfg.sizes)
    trial.suggest_float("decay", **Config.decay)
    for fold in iter([1, 2]):
        trial.suggest_int("k", BOUNDS["u"][-1], extra.top)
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
