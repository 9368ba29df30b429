"""Given [library, settings] rows as JSON, prints for each a digest of every fitted model's predictions, or "refused".

A null in place of the settings asks for the names that the library knows.
"""

import hashlib
import json
import sys
import warnings
from functools import cache

import lightgbm
import numpy as np
import xgboost
from sklearn import ensemble, linear_model, neighbors, neural_network, svm, tree

warnings.simplefilter("ignore")
RANDOM = np.random.default_rng(0)
X = RANDOM.random((200, 4))
Y = (np.sin(9 * X).sum(axis=1) + RANDOM.normal(size=200) > 1).astype(int)
QUICK = {"n_estimators": 6, "random_state": 0}
BOOSTERS = {
    "LightGBM": lightgbm.LGBMClassifier(**QUICK, n_jobs=1, verbose=-1, deterministic=True),
    "XGBoost": xgboost.XGBClassifier(**QUICK, n_jobs=1, verbosity=0),
}
# Each setting is put to the first of these that has all the settings given.
SCIKIT_LEARN = [
    tree.DecisionTreeClassifier(random_state=0),
    ensemble.RandomForestClassifier(**QUICK),
    ensemble.GradientBoostingClassifier(**QUICK),
    svm.SVC(),
    svm.NuSVC(),
    neighbors.KNeighborsClassifier(),
    linear_model.SGDClassifier(random_state=0),
    neural_network.MLPClassifier((4,), max_iter=5, random_state=0),
    linear_model.LogisticRegression(max_iter=5, random_state=0),
]


def known_names(library: str) -> list[str]:
    if library == "LightGBM":
        return [name for names in lightgbm.basic._ConfigAliases._get_all_param_aliases().values() for name in names]
    if library == "XGBoost":
        dart = xgboost.train({"booster": "dart", "nthread": 1}, xgboost.DMatrix(X, Y), 1)
        return [*BOOSTERS[library].get_params(), *dart.save_config().split('"')]
    return [name for model in SCIKIT_LEARN for name in model.get_params()]


@cache
def outcome(library: str, text: str) -> str:
    settings = json.loads(text)
    model = BOOSTERS.get(library)
    if model is None:
        model = next(one for one in SCIKIT_LEARN if settings.keys() <= one.get_params().keys())
    model = type(model)(**{**model.get_params(), **settings})
    try:
        model.fit(X, Y)
    except (ValueError, TypeError, lightgbm.basic.LightGBMError):
        return "refused"
    scores = model.decision_function(X) if hasattr(model, "decision_function") else model.predict_proba(X)
    return hashlib.sha256(scores.tobytes()).hexdigest()


with open(sys.argv[1]) as questions:
    rows = json.load(questions)
print(json.dumps([known_names(name) if asked is None else outcome(name, json.dumps(asked)) for name, asked in rows]))
