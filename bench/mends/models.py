"""Small real models, each with one fault planted in its ranges. Each yields its validation loss as it trains."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from sklearn import datasets
from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

Params = dict[str, Any]

pixels, labels = datasets.load_digits(return_X_y=True)
DIGITS = train_test_split(pixels / 16, labels, train_size=400, test_size=400, random_state=0)
CANCER = train_test_split(*datasets.load_breast_cancer(return_X_y=True), test_size=0.4, random_state=0)
DIABETES = train_test_split(*datasets.load_diabetes(return_X_y=True), test_size=0.4, random_state=0)


def brier(chances: Any, truth: Any) -> float:
    return float(np.mean(np.sum((chances - np.eye(10)[truth]) ** 2, axis=1)))


def boosted_trees(params: Params) -> Iterator[float]:
    x, x_valid, y, y_valid = CANCER
    fixed = {"objective": "binary", "verbose": -1, "num_threads": 1, "max_bin": 31}
    booster = lightgbm.Booster({**params, **fixed}, lightgbm.Dataset(x, y, params={**params, **fixed}))
    for _ in range(3):
        for _ in range(10):
            booster.update()
        chances = booster.predict(x_valid)
        yield float(-np.mean(np.log(np.where(y_valid, chances, 1 - chances) + 1e-12)))


def network(params: Params) -> Iterator[float]:
    x, x_valid, y, y_valid = DIGITS
    rest = {name: value for name, value in params.items() if name != "units"}
    model = MLPClassifier([params["units"]], batch_size=100, random_state=0, **rest)
    for _ in range(4):
        model.partial_fit(x, y, classes=np.arange(10))
        yield brier(model.predict_proba(x_valid), y_valid)


def forest(params: Params) -> Iterator[float]:
    x, x_valid, y, y_valid = DIGITS
    model = RandomForestClassifier(warm_start=True, random_state=0, **params)
    for trees in (3, 8):
        yield brier(model.set_params(n_estimators=trees).fit(x, y).predict_proba(x_valid), y_valid)


def support_vectors(params: Params) -> Iterator[float]:
    x, x_valid, y, y_valid = DIGITS
    for rows in (100, 250):
        yield 1 - float(SVC(**params).fit(x[:rows], y[:rows]).score(x_valid, y_valid))


def boosted_regression(params: Params) -> Iterator[float]:
    x, x_valid, y, y_valid = DIABETES
    model = GradientBoostingRegressor(warm_start=True, random_state=0, **params)
    for trees in (8, 20):
        errors = model.set_params(n_estimators=trees).fit(x, y).predict(x_valid) - y_valid
        yield float(np.sqrt(np.mean(errors**2)))


class Problem(NamedTuple):
    model: str
    fault: str
    train: Callable[[Params], Iterator[float]]
    calls: list[str]


PROBLEMS = [
    Problem(
        "LightGBM, breast cancer",
        "`learning_rate` at most 0.02",
        boosted_trees,
        [
            'trial.suggest_float("learning_rate", 0.001, 0.02, log=True)',
            'trial.suggest_int("num_leaves", 2, 32)',
            'trial.suggest_float("feature_fraction", 0.1, 1)',
            'trial.suggest_int("min_data_in_leaf", 2, 60)',
        ],
    ),
    Problem(
        "MLP, digits",
        "`learning_rate_init` not on a log scale",
        network,
        [
            'trial.suggest_float("learning_rate_init", 0.00001, 1)',
            'trial.suggest_int("units", 8, 128, log=True)',
            'trial.suggest_float("alpha", 0.000001, 1, log=True)',
        ],
    ),
    Problem(
        "Random forest, digits",
        "`max_depth` at most 4",
        forest,
        [
            'trial.suggest_int("max_depth", 1, 4)',
            'trial.suggest_float("max_features", 0.05, 0.6)',
            'trial.suggest_int("min_samples_split", 2, 20)',
        ],
    ),
    Problem(
        "SVC, digits",
        "`gamma` at least 0.7",
        support_vectors,
        [
            'trial.suggest_float("gamma", 0.7, 10, log=True)',
            'trial.suggest_float("C", 0.01, 1000, log=True)',
        ],
    ),
    Problem(
        "Gradient boosting, diabetes",
        "`min_samples_leaf` at least 80",
        boosted_regression,
        [
            'trial.suggest_int("min_samples_leaf", 80, 130)',
            'trial.suggest_float("learning_rate", 0.01, 1, log=True)',
            'trial.suggest_int("max_depth", 1, 6)',
        ],
    ),
]
