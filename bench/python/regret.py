"""Runs plans as a user would, by editing the ranges between two calls of `optimize`: KIND FROM:TO PLAN...

KIND is one of our samplers, or Optuna's GPSampler. The seeds run from FROM up to, but without, TO.
"""

import json
import math
import sys
from functools import partial
from pathlib import Path

import optuna

from parzen_playground import Sampler

kind, seeds, *paths = sys.argv[1:]
plans = [json.loads(Path(path).read_text()) for path in paths]
optuna.logging.set_verbosity(optuna.logging.ERROR)


def suggest(trial, name, type, choices=None, **numeric):
    if type == "categorical":
        return trial.suggest_categorical(name, choices)
    return (trial.suggest_int if type == "int" else trial.suggest_float)(name, **numeric)


def objective(formula, space, trial):
    return eval(formula, vars(math), {name: suggest(trial, name, **each) for name, each in space.items()})


bests = [[] for _ in plans]
for seed in range(*map(int, seeds.split(":"))):
    for plan, found in zip(plans, bests):
        sampler = optuna.samplers.GPSampler(seed=seed) if kind == "GPSampler" else Sampler(kind, seed=seed)
        study = optuna.create_study(sampler=sampler)
        for step in plan["steps"]:
            study.optimize(partial(objective, plan["objective"]["formula"], step["space"]), n_trials=step["trials"])
        found.append(study.best_value)
print(json.dumps(bests))
