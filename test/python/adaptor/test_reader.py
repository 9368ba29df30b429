"""A study object reads as its storage does, and says more. study-object.test.ts runs this under each Optuna."""

import json
import math
import os
import threading
import unittest
import warnings
from pathlib import Path
from unittest import mock

import numpy as np
import optuna
from optuna.samplers import NSGAIISampler, PartialFixedSampler, RandomSampler, TPESampler
from test_adaptor import InFolder, bowl

from parzen_playground import ParzenError, Sampler, _child
from parzen_playground._reader import Reader


def read(source, **options):
    delta = json.loads(Reader(source, options).update()["json"])["delta"]
    return {**delta["plan"], "trials": delta["changed"]}


def ran(objective=bowl, trials=12, **settings):
    study = optuna.create_study(**settings)
    study.optimize(objective, n_trials=trials, catch=ArithmeticError)
    return study


def eventful(trial):
    value = bowl(trial) + trial.suggest_float("lr", 1e-4, 1, log=True)
    if trial.suggest_categorical("kind", ["tree", None, 0.5]) == "tree":
        value += trial.suggest_int("depth", 2, 8, step=2)
    trial.set_user_attr("seen", {"at": [1, trial.number], "big": 2**70})
    trial.report(value, 0)
    if trial.should_prune():
        raise optuna.TrialPruned
    return 1 / (trial.number != 3) * (math.inf if trial.number == 2 else value)


class ReaderTest(InFolder):
    def setUp(self):
        super().setUp()
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("ignore")

    def test_an_object_gives_the_trials_that_its_storage_gives(self):
        sampler = TPESampler(seed=0, constraints_func=lambda trial: [trial.params["x"] - 4])
        study = ran(eventful, 25, storage="sqlite:///s.db", sampler=sampler)
        study.set_metric_names(["loss"])
        study.enqueue_trial({"x": 1.0})
        study.ask().suggest_float("x", -5, 5)
        study.enqueue_trial({"x": 2.0})
        from_object, from_url, from_path = read(study), read("sqlite:///s.db"), read(Path("s.db"))
        self.assertEqual(from_url, from_path)
        for trial in from_object["trials"] + from_url["trials"]:
            trial.pop("started")
        self.assertEqual(from_object["trials"], from_url["trials"])
        self.assertEqual(from_object["names"], ["loss"])
        self.assertEqual({t["state"] for t in from_object["trials"]}, {"complete", "pruned", "failed", "running"})
        self.assertEqual([t["params"] for t in from_object["trials"]], [t.params for t in study.trials[:-1]])
        self.assertIn("1 waiting trial", " ".join(from_object["notes"]))

    def test_the_sampler_and_pruner_are_read_and_not_assumed(self):
        sampler = TPESampler(
            n_startup_trials=4,
            n_ei_candidates=50,
            multivariate=True,
            constant_liar=False,
            prior_weight=2.0,
            gamma=lambda n: min(math.ceil(0.25 * n), 40),
        )
        pruner = optuna.pruners.MedianPruner(3, 2)
        step = read(ran(eventful, sampler=PartialFixedSampler({"n": 1}, sampler), pruner=pruner))["steps"][0]
        bandwidth = "gap" if optuna.__version__ >= "5" else "scott"
        settings = dict(startupTrials=4, candidates=50, multivariate=True, constantLiar=False, priorWeight=2)
        self.assertEqual(step["sampler"], dict(settings, kind="optuna", gamma=0.25, maxBelow=40, bandwidth=bandwidth))
        self.assertEqual(step["pruner"], {"kind": "median", "startupTrials": 3, "warmupSteps": 2, "minTrials": 1})
        self.assertEqual(step["optunaSampler"], "TPESampler")

        halving = optuna.pruners.SuccessiveHalvingPruner(2, 3, min_early_stopping_rate=1)
        step = read(ran(eventful, pruner=halving))["steps"][0]
        self.assertEqual(step["pruner"], {"kind": "halving", "minResource": 6, "reductionFactor": 3})
        study = ran(eventful, pruner=optuna.pruners.HyperbandPruner(1, 9))
        brackets = {"minResource": 1, "maxResource": 9, "reductionFactor": 3, "studyName": study.study_name}
        self.assertEqual(read(study)["steps"][0]["pruner"], {"kind": "hyperband", **brackets})

        usual = read(ran())["steps"][0]
        self.assertEqual((usual["sampler"]["gamma"], usual["sampler"]["maxBelow"]), (0.1, 25))
        self.assertEqual(usual["sampler"]["multivariate"], optuna.__version__ >= "5")
        self.assertNotIn("pruner", usual)
        self.assertEqual(read(ran(sampler=RandomSampler()))["steps"][0]["sampler"], {"kind": "random"})
        self.assertEqual(read(ran(sampler=Sampler("frontier")))["steps"][0]["sampler"]["kind"], "frontier")
        self.assertIn("sampler is NSGAIISampler", read(ran(trials=1, sampler=NSGAIISampler()))["notes"][0])
        rooted = TPESampler(**TPESampler.hyperopt_parameters() | {"consider_endpoints": True})
        self.assertIn("its own consider_endpoints and gamma", read(ran(sampler=rooted))["notes"][0])

    def test_values_that_are_not_json(self):
        ring = []
        ring.append(ring)

        def objective(trial):
            trial.suggest_categorical("shape", [[64], (8, 8)])
            trial.suggest_categorical("model", [int, str])
            trial.suggest_categorical("size", list(np.arange(2)))
            attrs = {"f": np.float32(0.5), "a": np.eye(2), "all": np.zeros(10**6), "k": {(1, 2): {3}}, "ring": ring}
            for key, value in {**attrs, "nan": math.nan, "model": int, "path": Path("a")}.items():
                trial.set_user_attr(key, value)
            trial.report(np.float32(1), np.int64(0))
            return np.float32(trial.suggest_float("x", np.float32(0), np.int64(1)))

        experiment = read(ran(objective, 2))
        space, attrs = experiment["steps"][0]["space"], experiment["trials"][0]["attrs"]
        self.assertEqual(space["shape"]["choices"], [[64], {"tuple": [8, 8]}])
        self.assertEqual(space["size"]["choices"], [0, 1])
        self.assertEqual(
            [attrs[key] for key in ["f", "a", "k", "nan"]], [0.5, [[1, 0], [0, 1]], {"(1, 2)": [3]}, "NaN"]
        )
        self.assertLess(len(json.dumps(attrs)), 500)

    def test_a_thread_follows_a_run_by_what_has_changed(self):
        study, seen = optuna.create_study(sampler=Sampler("tpe")), {}
        reader = Reader(study)
        revision = None
        self.assertNotIn("delta", json.loads(reader.update()["json"]))
        run = threading.Thread(target=study.optimize, args=(bowl, 40), kwargs={"n_jobs": 2})
        run.start()
        while len(seen) < 40 or any(trial["state"] == "running" for trial in seen.values()):
            update = json.loads(reader.update(revision)["json"])
            revision = update.get("revision")
            seen.update({trial["number"]: trial for trial in update.get("delta", {}).get("changed", [])})
        run.join()
        self.assertEqual([seen[t.number]["values"] for t in study.trials], [t.values for t in study.trials])

        study.optimize(bowl, n_trials=1)
        with mock.patch.object(_child.Child, "send", autospec=True, side_effect=_child.Child.send) as send:
            update = json.loads(reader.update(revision)["json"])
            self.assertNotIn("delta", json.loads(reader.update(update["revision"])["json"]))
        self.assertEqual([len(call.args[1].get("trials", [])) for call in send.call_args_list], [1, 0, 0])
        self.assertEqual([trial["number"] for trial in update["delta"]["changed"]], [40])

    def test_a_dataframe(self):
        study = ran(direction="maximize")
        for frame in [study.trials_dataframe(), study.trials_dataframe(multi_index=True)]:
            experiment = read(frame, direction="maximize", range={"x": (-5, 5)})
            self.assertEqual([trial["params"] for trial in experiment["trials"]], [t.params for t in study.trials])
            self.assertEqual(experiment["steps"][0]["space"]["x"], {"type": "float", "low": -5, "high": 5})

    def test_an_open_column_is_asked_about_in_python_terms(self):
        frame = ran().trials_dataframe()[["params_x", "value"]].set_axis(["Learning rate", "loss"], axis=1)
        frame["grad norm"] = frame["loss"] * 2
        with self.assertRaisesRegex(ParzenError, r"\n  params=\['Learning rate'\]\n") as raised:
            read(frame)
        self.assertNotIn("--", str(raised.exception))
        self.assertEqual(list(read(frame, params=["Learning rate"])["steps"][0]["space"]), ["Learning rate"])

    def test_a_path_means_the_folder_of_the_moment(self):
        read(ran())
        os.mkdir("inner")
        os.chdir("inner")
        ran(storage="sqlite:///s.db", trials=2)
        self.assertEqual([len(read(name)["trials"]) for name in ["s.db", "sqlite:///s.db"]], [2, 2])

    def test_a_wrong_argument_names_the_fix_in_python(self):
        study = ran(trials=2, storage="sqlite:///s.db")
        for source, options, error, words in [
            (study.trials, {}, TypeError, "expected an optuna.Study.*got list"),
            (study, {"name": "a"}, TypeError, "no keyword 'name'.*study_name"),
            (study, {"range": (0, 1)}, TypeError, "range= takes a dict"),
            (study, {"value": "a"}, ParzenError, "^value= is for a table.*leave it out"),
            ("s.db", {"study_name": "b"}, ParzenError, 'no study "b"; pick one with study_name="NAME"'),
            ("absent.db", {}, ParzenError, "absent.db"),
            (study.trials_dataframe().rename(columns={"value": "w"}), {"value": "w"}, ParzenError, 'direction="min'),
        ]:
            with self.assertRaisesRegex(error, words):
                read(source, **options)
        with self.assertRaises(ParzenError) as caught:
            read("postgresql:/me:hunter2@nowhere/db")
        self.assertNotIn("hunter2", str(caught.exception))


if __name__ == "__main__":
    unittest.main()
