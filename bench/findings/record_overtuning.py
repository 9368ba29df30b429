"""Tunes small real models with stock Optuna, and writes the trials that `npm run bench -- overtuning` judges.

Run it with the Python of `.venvs/optuna5`. Each trial is scored three times: on the validation rows that the search
sees, on held-out rows that the verdict sees, and on further rows that only say whether tuning truly helped.
"""

import gzip
import json
import sys
import warnings
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import optuna
import sklearn
from numpy.typing import NDArray
from sklearn import datasets
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import SGDRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

Array = NDArray[np.float64]
Range = tuple[float, float, bool]

# Each model is a regression on labels of 0 and 1, so that one prediction serves every metric.
MODELS: dict[str, tuple[Callable[..., Any], dict[str, Range]]] = {
    "tree": (
        lambda **params: DecisionTreeRegressor(random_state=0, **params),
        {"max_depth": (1, 16, False), "min_samples_leaf": (1, 60, True), "max_features": (0.1, 1.0, False)},
    ),
    "svm": (SVR, {"C": (0.01, 100.0, True), "gamma": (1e-4, 1.0, True), "epsilon": (0.01, 0.45, False)}),
    "neighbours": (
        lambda **params: KNeighborsRegressor(algorithm="brute", **params),
        {"n_neighbors": (1, 120, False)},
    ),
    "sgd": (
        lambda **params: SGDRegressor(penalty="elasticnet", tol=None, random_state=0, **params),
        {"alpha": (1e-5, 1.0, True), "l1_ratio": (0.0, 1.0, False), "max_iter": (1, 20, False)},
    ),
    "lightgbm": (
        lambda **params: lightgbm.LGBMRegressor(n_estimators=12, max_bin=15, n_jobs=1, verbose=-1, **params),
        {
            "learning_rate": (0.01, 0.6, True),
            "num_leaves": (2, 24, False),
            "min_child_samples": (2, 60, False),
            "colsample_bytree": (0.2, 1.0, False),
        },
    ),
    "extra-trees": (
        lambda **params: ExtraTreesRegressor(n_estimators=6, random_state=0, **params),
        {"max_depth": (2, 14, False), "min_samples_leaf": (1, 30, False), "max_features": (0.1, 1.0, False)},
    ),
    "kernel-ridge": (
        lambda **params: KernelRidge(kernel="laplacian", **params),
        {"alpha": (1e-3, 30.0, True), "gamma": (1e-3, 0.3, True)},
    ),
}


def auc(labels: Array, scores: Array) -> float:
    negatives, positives = np.sort(scores[labels == 0]), scores[labels == 1]
    below = np.searchsorted(negatives, positives, "left") + np.searchsorted(negatives, positives, "right")
    return float(below.mean() / 2 / len(negatives))


METRICS: dict[str, Callable[[Array, Array], float]] = {
    "auc": auc,
    "accuracy": lambda labels, scores: float(np.mean((scores > 0.5) == labels)),
    "error": lambda labels, scores: float(np.mean((scores > 0.5) != labels)),
}
VALIDATION_ROWS = {"shuffled": 100, "tiny": 24, "ample": 500}
TRAINING_ROWS, HELD_OUT_ROWS, SEEDS = 200, 400, 10


def rows_of(seed: int) -> tuple[Array, Array]:
    if seed % 2:
        x, digit = datasets.load_digits(return_X_y=True)
        y = digit % 2 if seed % 4 == 1 else digit > 4
    else:
        x, y = datasets.make_classification(1800, 16, n_informative=6, flip_y=0.15, random_state=seed)
    order = np.random.default_rng(seed).permutation(len(y))
    return ((x - x.mean(0)) / (x.std(0) + 1))[order] * 2, y[order].astype(float)


def record(model: str, setting: str, seed: int) -> dict[str, object]:
    make, ranges = MODELS[model]
    metric = list(METRICS)[seed % len(METRICS)]
    x, y = rows_of(seed)
    if setting == "shuffled":
        y = np.random.default_rng(seed + 100).permutation(y)
    cuts = np.cumsum([VALIDATION_ROWS[setting], HELD_OUT_ROWS])
    end = TRAINING_ROWS + cuts[-1] + 700
    rows: list[list[float]] = []

    def objective(trial: optuna.Trial) -> float:
        params = {
            name: trial.suggest_int(name, low, int(high), log=log)
            if isinstance(low, int)
            else trial.suggest_float(name, low, high, log=log)
            for name, (low, high, log) in ranges.items()
        }
        predicted = make(**params).fit(x[:TRAINING_ROWS], y[:TRAINING_ROWS]).predict(x[TRAINING_ROWS:end])
        scores = list(map(METRICS[metric], np.split(y[TRAINING_ROWS:end], cuts), np.split(predicted, cuts)))
        rows.append([float(f"{number:.4g}") for number in [*params.values(), *scores]])
        return scores[0]

    direction = "minimize" if metric == "error" else "maximize"
    study = optuna.create_study(direction=direction, sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(objective, n_trials=40 if seed < SEEDS / 2 else 70)
    space = {
        name: {"type": type(low).__name__, "low": low, "high": high, "log": log}
        for name, (low, high, log) in ranges.items()
    }
    return {"model": model, "setting": setting, "metric": metric, "direction": direction, "space": space, "rows": rows}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    studies = []
    for case in product(MODELS, VALIDATION_ROWS, range(SEEDS)):
        print(*case, file=sys.stderr)
        studies.append(record(*case))
    text = json.dumps(studies, separators=(",", ":"))
    Path(__file__).with_name("overtuning.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
