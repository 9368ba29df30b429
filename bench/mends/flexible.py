"""Each model is tuned from a narrow and from a well-chosen range, with and without `flexible`, over SEEDS seeds."""

import functools
import json
import sys
import warnings
from collections.abc import Iterator

import optuna
from models import DIGITS, PROBLEMS, Params, Problem, brier
from sklearn.linear_model import LogisticRegression

import parzen_playground as pp

TRIALS = 60
SAMPLERS = {"TPESampler": optuna.samplers.TPESampler, "gp": functools.partial(pp.Sampler, "gp")}


def logistic(params: Params) -> Iterator[float]:
    x, x_valid, y, y_valid = DIGITS
    yield brier(LogisticRegression(max_iter=20, **params).fit(x, y).predict_proba(x_valid), y_valid)


CALLS = ['trial.suggest_float("C", 0.0001, 0.003, log=True)', 'trial.suggest_float("tol", 0.00001, 0.1, log=True)']
MODELS = [*PROBLEMS, Problem("Logistic regression, digits", "`C` at most 0.003", logistic, CALLS)]

# For each model in turn, a narrow and a well-chosen range for the parameter of its first call.
PLANTED = [
    ((0.001, 0.02), (0.01, 1)),
    ((1e-5, 1e-3), (1e-4, 0.1)),
    ((1, 4), (2, 16)),
    ((0.7, 10), (0.001, 1)),
    ((80, 130), (2, 60)),
    ((1e-4, 3e-3), (0.01, 1000)),
]


def measure(problem: Problem, ranges: tuple[tuple[float, float], ...], sampler: str, seed: int) -> dict[str, float]:
    name = problem.calls[0].split('"')[1]

    # A flexible run repeats the plain one until its first move.
    @functools.cache
    def loss(**params: float) -> float:
        return list(problem.train(params))[-1]

    def objective(low: float, high: float, trial: optuna.Trial) -> float:
        if "suggest_int" in problem.calls[0]:
            trial.suggest_int(name, int(low), int(high))
        else:
            trial.suggest_float(name, low, high, log=True)
        for call in problem.calls[1:]:
            eval(call, {"trial": trial})
        return loss(**trial.params)

    run = {"failures": 0.0}
    for key, (low, high) in zip(("narrow", "chosen"), ranges):
        plain = functools.partial(objective, low, high)
        for suffix, one in ("", plain), ("Flexible", pp.flexible(plain)):
            study = optuna.create_study(sampler=SAMPLERS[sampler](seed=seed))
            study.optimize(one, n_trials=TRIALS, catch=Exception)
            run[key + suffix] = study.best_value
            run["failures"] += sum(trial.state.name == "FAIL" for trial in study.trials)
    return run


warnings.simplefilter("ignore")
optuna.logging.set_verbosity(optuna.logging.ERROR)
rows = [
    {"sampler": sampler, "model": p.model, "runs": [measure(p, r, sampler, seed) for seed in range(int(sys.argv[1]))]}
    for sampler in SAMPLERS
    for p, r in zip(MODELS, PLANTED)
]
print(json.dumps(rows))
