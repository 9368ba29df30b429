"""Given [name, type, value] rows as JSON, prints how many models know each name, and which refuse the value."""

import json
import sys
import warnings

import lightgbm
import numpy as np
import xgboost
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import train_test_split
from sklearn.utils import all_estimators
from sklearn.utils._param_validation import Interval, InvalidParameterError, validate_parameter_constraints

warnings.simplefilter("ignore")
X = np.random.default_rng(0).random((40, 3))
Y = X.sum(axis=1)
# The models that people tune. Elsewhere in scikit-learn the same names mean other things.
MODULES = ("ensemble", "tree", "svm", "neural_network", "neighbors", "naive_bayes", "discriminant_analysis")
OTHERS = ("LogisticRegression", "ElasticNet", "Ridge", "SGDClassifier", "KBinsDiscretizer", "HDBSCAN", "PCA")
MODELS = [m for name, m in all_estimators() if m.__module__.split(".")[1] in MODULES or name in OTHERS]
CONSTRAINTS = {m.__name__: getattr(m, "_parameter_constraints", {}) for m in [*MODELS, TfidfVectorizer]}
CONSTRAINTS["train_test_split"] = train_test_split._skl_parameter_constraints
ALIASES = lightgbm.basic._ConfigAliases._get_all_param_aliases()
LIGHTGBM = {*ALIASES, *(alias for names in ALIASES.values() for alias in names)}
XGBOOST = {*xgboost.XGBRegressor().get_params(), "eta", "alpha", "lambda", "min_split_loss"}
LIGHTGBM_MODES = {
    "top_rate": {"data_sample_strategy": "goss"},
    "other_rate": {"data_sample_strategy": "goss"},
    "tweedie_variance_power": {"objective": "tweedie"},
}
XGBOOST_MODES = {
    "rate_drop": {"booster": "dart"},
    "skip_drop": {"booster": "dart"},
    "tweedie_variance_power": {"objective": "reg:tweedie"},
}


def scikit_learn(name: str, value: float) -> dict[str, bool]:
    name = "C" if name == "c" else name
    answers = {}
    for model, constraints in CONSTRAINTS.items():
        rules = constraints.get(name, [])
        # Some models take only a word under the same name, or only the other type of number.
        if any(isinstance(rule, Interval) and isinstance(value, rule.type) for rule in rules):
            try:
                validate_parameter_constraints({name: rules}, {name: value}, model)
                answers[model] = True
            except InvalidParameterError:
                answers[model] = False
    return answers


def boosters(name: str, value: float) -> dict[str, bool]:
    answers = {}
    if name in LIGHTGBM:
        try:
            data = lightgbm.Dataset(X, Y)
            settings = {name: value, "verbose": -1, "num_threads": 1, **LIGHTGBM_MODES.get(name, {})}
            lightgbm.train(settings, data, 1, valid_sets=[lightgbm.Dataset(X, Y, reference=data)])
            answers["LightGBM"] = True
        except lightgbm.basic.LightGBMError as error:
            if "should be of type int" not in str(error):
                answers["LightGBM"] = False
    if name in XGBOOST or name in XGBOOST_MODES:
        settings = {name: value, "nthread": 1, "verbosity": 0, **XGBOOST_MODES.get(name, {})}
        try:
            xgboost.train(settings, xgboost.DMatrix(X, Y), 1)
            answers["XGBoost"] = True
        except xgboost.core.XGBoostError:
            answers["XGBoost"] = False
    return answers


results = []
for name, kind, number in json.loads(sys.argv[1]):
    value = int(number) if kind == "int" else float(number)
    answers = {**scikit_learn(name, value), **boosters(name, value)}
    results.append({"asked": len(answers), "refusers": [who for who, agrees in answers.items() if not agrees]})
print(json.dumps(results))
