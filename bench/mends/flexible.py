"""Each model is tuned from a narrow and from a well-chosen range, with and without `flexible`, over SEEDS seeds."""

import functools
import json
import sys
import warnings

import optuna
from models import PROBLEMS, Problem

import parzen_playground as pp

TRIALS = 60
SAMPLERS = {"TPESampler": optuna.samplers.TPESampler, "gp": functools.partial(pp.Sampler, "gp")}

# For each problem in turn, a narrow and a well-chosen range for the parameter of its first call.
PLANTED = [
    ((0.001, 0.02), (0.01, 1)),
    ((1e-5, 1e-3), (1e-4, 0.1)),
    ((1, 4), (2, 16)),
    ((0.7, 10), (0.001, 1)),
    ((80, 130), (2, 60)),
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
    for p, r in zip(PROBLEMS, PLANTED)
]
print(json.dumps(rows))
