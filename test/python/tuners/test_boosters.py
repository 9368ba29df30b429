"""The two boosters' tuners against the libraries' own cross-validation. tuners.test.ts runs this."""

import copy
import pickle
import unittest

import lightgbm as lgb
import numpy as np
import optuna
import xgboost as xgb
from optuna.distributions import FloatDistribution
from sklearn.datasets import make_classification
from sklearn.model_selection import KFold

from parzen_playground import LightGBMTuner, Step, XGBoostTuner

optuna.logging.set_verbosity(optuna.logging.ERROR)

X, y = make_classification(200, 6, n_informative=4, flip_y=0.1, random_state=0)
QUICK = {"num_boost_round": 30, "early_stopping_rounds": 3, "nfold": 2}
LGB = {"objective": "binary", "learning_rate": 0.3, "num_threads": 1, "verbose": -1}
XGB = {"objective": "binary:logistic", "nthread": 1}
LEAVES = [Step("leaves", {"num_leaves": [2, 6]})]
DEPTH = [Step("depth", {"max_depth": [1, 3]})]


def lgb_curve(params, rounds, **options):
    return next(iter(lgb.cv(params, lgb.Dataset(X, y), rounds, nfold=2, **options).values()))


class LightGBM(unittest.TestCase):
    def test_the_default_steps_give_what_lightgbm_itself_scores(self):
        params = {**LGB, "metric": ["AUC", "binary_logloss"], "colsample_bytree": 0.9, "min_data_in_leaf": 30}
        before, data = copy.deepcopy(params), lgb.Dataset(X, y)
        tuner = LightGBMTuner(params, data, **QUICK).tune()
        self.assertEqual((params, data.params, data._handle, data.data is X), (before, None, None, True))
        self.assertEqual((tuner.metric, tuner.study.direction.name), ("auc", "MAXIMIZE"))
        self.assertFalse({"colsample_bytree", "min_data_in_leaf"} & tuner.best_params.keys())
        self.assertEqual(lgb_curve(tuner.best_params, tuner.best_rounds)[-1], tuner.best_value)
        again = lgb.train(tuner.best_params, lgb.Dataset(X, y), tuner.best_rounds)
        np.testing.assert_array_equal(tuner.get_best_booster().predict(X), again.predict(X))
        self.assertIn('"min_child_samples":30', tuner.study.trials[0].system_attrs["parzen:step"])
        sizes = [line.split(" trials")[0].split()[-1] for line in repr(tuner).splitlines()[1:]]
        self.assertEqual([sizes[index] for index in (0, 1, 2, 4, 5)], ["7", "20", "10", "20", "5"])

    def test_knows_the_direction(self):
        def hits(predictions, data):
            return "hits", np.mean((predictions > 0.5) == data.get_label()), True

        def squares(predictions, data):
            return predictions - data.get_label(), np.ones_like(predictions)

        for params, options, metric, direction in [
            (LGB, {}, "binary_logloss", "MINIMIZE"),
            ({**LGB, "objective": "regression", "metric_types": "mae"}, {}, "l1", "MINIMIZE"),
            ({**LGB, "metric": "average_precision,l2"}, {}, "average_precision", "MAXIMIZE"),
            ({**LGB, "objective": squares, "metric": "l2", "n_estimators": 4}, {}, "l2", "MINIMIZE"),
            (LGB, {"feval": hits}, "hits", "MAXIMIZE"),
            (LGB, {"metrics": "auc", "eval_train_metric": True}, "auc", "MAXIMIZE"),
        ]:
            tuner = LightGBMTuner(params, lgb.Dataset(X, y), LEAVES, **QUICK, **options).tune()
            self.assertEqual((tuner.metric, tuner.study.direction.name), (metric, direction))
        queries = lgb.Dataset(X, y, group=[10] * 20)
        ranker = LightGBMTuner({**LGB, "objective": "lambdarank"}, queries, LEAVES, **QUICK).tune()
        self.assertEqual((ranker.metric, ranker.study.direction.name), ("ndcg@1", "MAXIMIZE"))

    def test_bins_and_leaf_sizes_on_a_constructed_dataset(self):
        sizes, bins = Step("sizes", {"min_child_samples": [2, 40]}), Step("bins", {"max_bin": [3, 15, 255]})
        options = {**QUICK, "early_stopping_rounds": None, "num_boost_round": 5}
        for free, steps in [(False, [sizes, bins]), (True, [sizes])]:
            data = lgb.Dataset(X, y, free_raw_data=free, params={"verbose": -1}).construct()
            tuner = LightGBMTuner(LGB, data, steps, n_jobs=2, **options).tune()
            self.assertEqual(len(tuner.study.trials), 2 * len(steps))
            for trial in tuner.study.trials:
                self.assertEqual(trial.value, min(lgb_curve({**LGB, **trial.params}, 5)))
            self.assertEqual((data.params, tuner.get_best_booster().num_trees()), ({"verbose": -1}, tuner.best_rounds))
        with self.assertRaisesRegex(ValueError, "free_raw_data=False"):
            LightGBMTuner(LGB, data, [bins])

    def test_prunes_and_takes_folds_from_a_generator(self):
        steps = [Step("rate", {"eta": [0.3, 0.001]}), Step("rows", {"subsample": FloatDistribution(0.3, 0.9)}, 2)]
        pruner = {"kind": "median", "startup_trials": 1}
        tuner = LightGBMTuner(LGB, lgb.Dataset(X, y), steps, pruner=pruner, folds=KFold(2).split(X), **QUICK).tune()
        first, second, *rest = tuner.study.trials
        self.assertEqual((first.state.name, second.state.name, second.last_step), ("COMPLETE", "PRUNED", 3))
        self.assertEqual(len({trial.value for trial in [first, *rest]}), 3)

    def test_the_first_rung_is_counted_in_reports(self):
        steps = [Step("rate", {"eta": [0.3, 0.001]})]
        _, second = LightGBMTuner(LGB, lgb.Dataset(X, y), steps, pruner="halving", **QUICK).tune().study.trials
        self.assertEqual((second.state.name, second.last_step), ("PRUNED", 9))

    def test_resumes_only_what_compares(self):
        shared = {**QUICK, "storage": optuna.storages.InMemoryStorage(), "study_name": "s"}
        LightGBMTuner(LGB, lgb.Dataset(X, y), [*LEAVES, Step("cut", {"eta": [1]})], n_trials=2, **shared).tune()
        tuner = LightGBMTuner({**LGB, "num_threads": 2}, lgb.Dataset(X, y), LEAVES + DEPTH, **shared)
        self.assertIn("not begun", repr(tuner))
        self.assertEqual(len(LightGBMTuner(LGB, lgb.Dataset(X, y), LEAVES + DEPTH, **shared).tune().study.trials), 4)
        for params, labels, words in [({**LGB, "metric": "l2"}, y, r"params\['metric'\]"), (LGB, 1 - y, "data")]:
            tuner = LightGBMTuner(params, lgb.Dataset(X, labels), LEAVES + DEPTH, **shared)
            self.assertRaisesRegex(ValueError, f"{words} has changed", tuner.tune)

    def test_a_pickled_tuner_goes_on(self):
        tuner = pickle.loads(pickle.dumps(LightGBMTuner(LGB, lgb.Dataset(X, y), LEAVES, **QUICK).tune()))
        tuner.steps.append(Step("depth", {"max_depth": [1, 2]}))
        self.assertEqual(len(tuner.tune().study.trials), 4)

    def test_wrong_arguments(self):
        data = lgb.Dataset(X, y)
        for make, words in [
            (lambda: LightGBMTuner(LGB, X), r"lightgbm.Dataset\(X, y\)"),
            (lambda: LightGBMTuner(LGB, data, time_budget=5), "use timeout"),
            (lambda: LightGBMTuner(LGB, data, valid_sets=[data]), "use folds="),
            (lambda: LightGBMTuner({**LGB, "metric": "accuracy"}, data), "none called 'accuracy'"),
            (lambda: LightGBMTuner(LGB, data, nfolds=5), "did you mean 'nfold'"),
            (lambda: LightGBMTuner(LGB, data, direction="maximize"), "is one to minimize"),
            (lambda: LightGBMTuner({**LGB, "metric": "None"}, data), "no metric"),
            (lambda: LightGBMTuner(LGB, data, [Step("a", {"num_leafs": [2]})]), "did you mean 'num_lea"),
            (lambda: LightGBMTuner(LGB, data, [Step("a", {"n_estimators": [2]})]), "stop early"),
        ]:
            self.assertRaisesRegex((TypeError, ValueError), words, make)


class XGBoost(unittest.TestCase):
    def test_the_default_steps_cut_and_extended_give_what_xgboost_itself_scores(self):
        size, sampling, weight, _ = XGBoostTuner.default_steps()
        self.assertEqual(size.space["max_depth"], optuna.distributions.IntDistribution(3, 12))
        sampling.n_trials = weight.n_trials = 3
        params = {**XGB, "eval_metric": ["logloss", "auc"], "eta": 0.2}
        steps = [weight, sampling, Step("more", {"max_bin": [4, 256], "learning_rate": [0.2, 0.5]})]
        np.random.seed(5)
        tuner = XGBoostTuner(params, xgb.DMatrix(X, y), steps, n_jobs=2, stratified=False, **QUICK).tune()
        self.assertEqual(np.random.random(), np.random.RandomState(5).random())
        self.assertEqual((tuner.metric, tuner.study.direction.name, len(tuner.study.trials)), ("auc", "MAXIMIZE", 9))
        self.assertEqual(("eta" in tuner.best_params, params["eval_metric"]), (False, ["logloss", "auc"]))
        scores = xgb.cv(tuner.best_params, xgb.DMatrix(X, y), tuner.best_rounds, nfold=2)["test-auc-mean"]
        self.assertEqual(scores.iloc[-1], tuner.best_value)
        again = xgb.train(tuner.best_params, xgb.DMatrix(X, y), tuner.best_rounds)
        np.testing.assert_array_equal(*(one.predict(xgb.DMatrix(X)) for one in (tuner.get_best_booster(), again)))

    def test_knows_the_direction(self):
        def hits(predictions, data):
            return "hits", np.mean((predictions > 0.5) == data.get_label())

        data = xgb.DMatrix(X, y + 1)
        for params, dtrain, options, metric, direction in [
            ({"nthread": 1}, data, {}, "rmse", "MINIMIZE"),
            ({"nthread": 1, "eval_metric": "mape"}, data, {}, "mape", "MINIMIZE"),
            ({**XGB, "objective": "rank:ndcg"}, xgb.DMatrix(X, y, group=[10] * 20), {}, "ndcg@32", "MAXIMIZE"),
            (XGB, xgb.DMatrix(X, y), {"custom_metric": hits, "maximize": True}, "hits", "MAXIMIZE"),
        ]:
            tuner = XGBoostTuner(params, dtrain, DEPTH, **QUICK, **options).tune()
            self.assertEqual((tuner.metric, tuner.study.direction.name), (metric, direction))
        with self.assertRaisesRegex(ValueError, "pass maximize=True or False"):
            XGBoostTuner(XGB, xgb.DMatrix(X, y), custom_metric=hits, **QUICK)

    def test_prunes(self):
        steps = [Step("rate", {"eta": [0.3, 0.001]}, pruner=optuna.pruners.MedianPruner(1))]
        trials = XGBoostTuner(XGB, xgb.DMatrix(X, y), steps, **QUICK).tune().study.trials
        self.assertEqual([trial.state.name for trial in trials], ["COMPLETE", "PRUNED"])
        self.assertLess(trials[0].last_step, 30)


if __name__ == "__main__":
    unittest.main()
