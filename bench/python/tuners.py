"""Tunes LightGBM in three ways on three data sets, with the same folds and trials: tuners.py SEEDS"""

import contextlib
import json
import os
import sys
from pathlib import Path

import lightgbm as lgb
import numpy as np
import optuna
from optuna_integration.lightgbm import LightGBMTunerCV
from sklearn import datasets, metrics, model_selection

from parzen_playground import LightGBMTuner, Sampler, Step, _child

CONCRETE = np.loadtxt(Path(__file__).parents[2] / "src/objectives/xgboost/data/concrete.csv", delimiter=",", skiprows=1)
DATA = {
    "diabetes": (datasets.load_diabetes(return_X_y=True), "regression", "rmse"),
    "breast cancer": (datasets.load_breast_cancer(return_X_y=True), "binary", "binary_logloss"),
    "concrete": ((CONCRETE[:, :-1], CONCRETE[:, -1]), "regression", "rmse"),
}
ERRORS = {"rmse": metrics.root_mean_squared_error, "binary_logloss": metrics.log_loss}
ROUNDS, PATIENCE, TRIALS = 300, 20, 68


def cross_validated(params, data, folds):
    stopping = lgb.early_stopping(PATIENCE, verbose=False)
    return next(iter(lgb.cv(params, data, ROUNDS, folds=folds, callbacks=[stopping]).values()))


def untuned(params, data, folds, seed):
    return params


def theirs(params, data, folds, seed):
    options = {"callbacks": [lgb.early_stopping(PATIENCE, verbose=False)], "show_progress_bar": False}
    tuner = LightGBMTunerCV(params, data, ROUNDS, folds=folds, optuna_seed=seed, **options)
    tuner.run()
    return tuner.best_params


def default_steps(params, data, folds, seed, steps=None):
    options = {"num_boost_round": ROUNDS, "early_stopping_rounds": PATIENCE, "folds": folds, "seed": seed}
    return LightGBMTuner(params, data, steps, **options).tune().best_params


def one_gp_step(params, data, folds, seed):
    """The default steps' ranges, all at once."""
    space = {name: values for step in reversed(LightGBMTuner.default_steps()) for name, values in step.space.items()}
    space["feature_fraction"] = optuna.distributions.FloatDistribution(0.4, 1)
    space["min_child_samples"] = optuna.distributions.IntDistribution(5, 100, log=True)
    return default_steps(params, data, folds, seed, [Step("all", space, TRIALS, sampler=Sampler("gp"), widen=True)])


def processor_seconds():
    """A child's time is counted once it has ended, so each tuner also pays for starting one."""
    for child in _child._children:
        child.close()
    return sum(os.times()[:4])


def measured(way, name, seed):
    (x, y), objective, metric = DATA[name]
    is_binary = objective == "binary"
    split = model_selection.train_test_split(x, y, random_state=seed, stratify=y if is_binary else None)
    x, held_x, y, held_y = split
    dealer = model_selection.StratifiedKFold if is_binary else model_selection.KFold
    folds = list(dealer(3, shuffle=True, random_state=seed).split(x, y))
    params = {"objective": objective, "metric": metric, "num_threads": 1, "verbosity": -1}
    began = processor_seconds()
    best = way(params, lgb.Dataset(x, y), folds, seed)
    seconds = processor_seconds() - began
    curve = cross_validated(best, lgb.Dataset(x, y), folds)
    held = ERRORS[metric](held_y, lgb.train(best, lgb.Dataset(x, y), len(curve)).predict(held_x))
    return {"way": way.__name__, "data": name, "seed": seed, "error": curve[-1], "held": held, "seconds": seconds}


if __name__ == "__main__":
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    ways = [untuned, theirs, default_steps, one_gp_step]
    with contextlib.redirect_stdout(sys.stderr):
        runs = [measured(way, name, seed) for seed in range(int(sys.argv[1])) for name in DATA for way in ways]
    print(json.dumps(runs))
