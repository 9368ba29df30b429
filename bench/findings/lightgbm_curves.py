"""Prints LightGBM's validation loss after each round, for every cell of a grid on three small data sets, as JSON."""

import itertools
import json
import sys
from pathlib import Path

import lightgbm as lgb
import numpy as np
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.model_selection import train_test_split

ROUNDS = 100
GRID: dict[str, list[float]] = {
    "learning_rate": np.geomspace(0.01, 1, 9).tolist(),
    "num_leaves": [3, 6, 12, 24],
    "min_child_samples": [3, 8, 20, 40],
    "feature_fraction": [0.4, 0.7, 1.0],
}

concrete = np.loadtxt(Path(__file__).parents[2] / "src/objectives/xgboost/data/concrete.csv", delimiter=",", skiprows=1)
DATA = {
    "concrete": (concrete[:, :-1], concrete[:, -1], "rmse"),
    "diabetes": (*load_diabetes(return_X_y=True), "rmse"),
    "breast cancer": (*load_breast_cancer(return_X_y=True), "binary"),
}

curves: dict[str, dict[str, list[float]]] = {name: {} for name in DATA}
for name, (x, y, objective) in DATA.items():
    x_train, x_valid, y_train, y_valid = train_test_split(x, y, test_size=0.4, random_state=0)
    train = lgb.Dataset(x_train, y_train, params={"feature_pre_filter": False, "max_bin": 31, "verbose": -1})
    valid = train.create_valid(x_valid, y_valid, params=train.params)
    for levels in itertools.product(*(range(len(values)) for values in GRID.values())):
        params = {key: values[level] for (key, values), level in zip(GRID.items(), levels)}
        booster = lgb.Booster({**params, "objective": objective, "num_threads": 1, "verbose": -1}, train)
        booster.add_valid(valid, "valid")
        losses = curves[name]["".join(map(str, levels))] = []
        for _ in range(ROUNDS):
            booster.update()
            losses.append(booster.eval_valid()[0][2])
json.dump(curves, sys.stdout)
