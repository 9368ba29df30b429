"""Sends lists of choices round every route, and fails where one comes back with another repr."""

import json
import runpy
import subprocess
import sys
import unittest
import warnings
from pathlib import Path

import optuna
from optuna.storages.journal import JournalFileBackend, JournalStorage

from parzen_playground import Sampler, tune


def value(data):
    if isinstance(data, dict):
        return tuple(map(value, data["tuple"])) if "tuple" in data else float(data["float"])
    return list(map(value, data)) if isinstance(data, list) else data


def written(choice):
    """As the manual says to write it in a file."""
    if isinstance(choice, (list, tuple)):
        items = list(map(written, choice))
        return {"tuple": items} if isinstance(choice, tuple) else items
    return {"float": json.dumps(choice)} if choice in (float("inf"), -float("inf")) else choice


def as_json(choice):
    return json.loads(json.dumps(choice))


# No storage can hold both (64,) and [64], so of such twins only one is kept.
CHOICES = {
    f"p{index}": list({json.dumps(choice): choice for choice in map(value, data)}.values())
    for index, data in enumerate(json.loads(sys.argv.pop(1)))
}
DEFAULTS = {"share": 1.0, "count": 1, "shape": (1, 2.0), "rate": 2.0}
RATES = [1.0, 2.0, 3.0]


def plan(spell=lambda choice: choice):
    """A grid for each parameter, so that every choice is tried, and then held."""
    spaces = [{name: {"type": "categorical", "choices": list(map(spell, each))}} for name, each in CHOICES.items()]
    spaces[0]["only"] = {"type": "int", "low": 7, "high": 7, "when": {"p0": [1.0]}}
    spaces.append({"rate": {"type": "float", "low": 1, "high": 3, "step": 1}})
    steps = [{"space": space, "sampler": {"kind": "grid"}} for space in spaces]
    return {"version": 1, "defaults": {name: spell(each) for name, each in DEFAULTS.items()}, "steps": steps}


def parzen(*args):
    done = subprocess.run(["parzen", *args], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def converted(source, kind, *flags):
    target = Path(f"converted.{kind}")
    target.write_text(parzen("convert", source, "--to", kind, *flags))
    return str(target)


def params_in(path):
    trials = json.loads(Path(path).read_text())["trials"]
    return [{name: value(data) for name, data in trial["params"].items()} for trial in trials]


def recorder(seen):
    return lambda params: seen.append(params) or len(seen) % 5


def run_script(source, *args):
    """What the exported script hands to its objective."""
    seen = []
    script = runpy.run_path(converted(source, "python"))
    script["main"].__globals__["objective"] = lambda trial, params: recorder(seen)(params)
    sys.argv[1:] = args
    script["main"]()
    return seen


def objective(seen, choices=CHOICES):
    return lambda trial: recorder(seen)({name: trial.suggest_categorical(name, each) for name, each in choices.items()})


STORAGES = {
    "db": lambda path: f"sqlite:///{path}",
    "log": lambda path: JournalStorage(JournalFileBackend(path)),
}


class Routes(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        warnings.simplefilter("ignore")
        optuna.logging.set_verbosity(optuna.logging.ERROR)

    def assert_same(self, got, wanted):
        reprs = [[{name: repr(each) for name, each in params.items()} for params in side] for side in (got, wanted)]
        self.assertEqual(*reprs)

    def assert_all_tried(self, seen, wanted):
        self.assertEqual(
            {name: {repr(params[name]) for params in seen if name in params} for name in wanted},
            {name: set(map(repr, choices)) for name, choices in wanted.items()},
        )

    def assert_ran_plan(self, seen, spell=lambda choice: choice):
        wanted = {**{name: [each] for name, each in DEFAULTS.items()}, **CHOICES, "rate": RATES}
        self.assert_all_tried(seen, {name: list(map(spell, choices)) for name, choices in wanted.items()})
        self.assertEqual({repr(params["p0"]) for params in seen if "only" in params}, {"1.0"})

    def test_1_tune_and_its_saved_file_link_and_table(self):
        seen = []
        best = tune(plan(), recorder(seen), out="tuned.json")
        self.assert_ran_plan(seen)
        self.assert_same([best], [seen[4]])
        self.assert_same(params_in("tuned.json"), seen)
        self.assert_same(params_in(converted(converted("tuned.json", "link"), "json")), seen)
        table = converted(converted("tuned.json", "csv"), "json", "--direction", "minimize")
        self.assert_all_tried(params_in(table), {**CHOICES, "share": [1.0], "rate": RATES})

    def test_2_tune_goes_on_from_a_saved_file(self):
        seen = []
        function = recorder(seen)
        tune({**plan(), "budget": {"trials": 3}}, function, out="stopped.json")
        saved = json.loads(Path("stopped.json").read_text())
        del saved["budget"]
        for step in saved["steps"]:
            step.pop("ended", None)
        Path("stopped.json").write_text(json.dumps(saved))
        tune("stopped.json", function, out="stopped.json", new_objective=True)
        self.assert_ran_plan(seen)

    def test_3_exec_gets_json_in_which_a_tuple_is_a_list(self):
        Path("plan.json").write_text(json.dumps(plan(written)))
        parzen("run", "plan.json", "--exec", "cat >> given.txt; echo 0", "--out", "exec.json")
        seen = list(map(json.loads, Path("given.txt").read_text().splitlines()))
        self.assert_ran_plan(seen, as_json)
        self.assert_ran_plan(params_in("exec.json"))

    def test_4_our_sampler_in_optuna(self):
        for kind, storage in {"memory": lambda path: None, **STORAGES}.items():
            with self.subTest(kind):
                seen, path = [], f"ours.{kind}"
                study = optuna.create_study(
                    storage=storage(path), sampler=Sampler("frontier", seed=0, startup_trials=60)
                )
                study.optimize(objective(seen), n_trials=65)
                self.assert_all_tried(seen, CHOICES)
                stored = [trial.params for trial in study.trials]
                self.assert_same(stored, seen if kind == "memory" else as_json(seen))
                if kind != "memory":
                    self.assert_same(params_in(converted(path, "json")), seen)

    def test_5_a_storage_that_cannot_tell_gives_tuples_for_flat_lists(self):
        choices = {"layers": [(64,), (64, 64), [[1, 2], [3]]], "share": [0.5, 1.0, "1", None, float("inf")]}
        for kind, storage in STORAGES.items():
            with self.subTest(kind):
                seen, path = [], f"stock.{kind}"
                study = optuna.create_study(storage=storage(path), sampler=optuna.samplers.RandomSampler(0))
                study.optimize(objective(seen, choices), n_trials=12)
                self.assert_same(params_in(converted(path, "json")), seen)

    # The Python that we hand out changes Optuna's classes, so these come last.

    def test_6_the_carry_over_code(self):
        choices = {"layers": [(64,), (64, 64), (512, 512)], "share": [0.5, 1.0, "1", None]}

        def failing(trial):
            objective([], choices)(trial)
            return float("nan") if trial.params["layers"] == (512, 512) else trial.number % 5

        study = optuna.create_study(storage="sqlite:///mine.db", sampler=optuna.samplers.RandomSampler(0))
        study.optimize(failing, n_trials=40)
        kept = [trial.params for trial in study.trials if trial.value is not None]
        code = parzen("check", "mine.db", "--code", "--mend", "layers")
        seen = []
        names = {"study": study, "trial": type("Line", (), {"suggest_categorical": staticmethod(choices.__setitem__)})}
        exec(code, names)
        self.assert_same([choices], [{"layers": [(64,), (64, 64)], "share": [0.5, 1.0, "1", None]}])
        self.assert_same([trial.params for trial in names["study"].trials], kept)
        names["study"].optimize(objective(seen, choices), n_trials=25)
        self.assert_all_tried(seen, choices)

    def test_7_the_exported_script(self):
        Path("plan.json").write_text(json.dumps(plan(written)))
        self.assert_ran_plan(run_script("plan.json"))
        self.assert_ran_plan(run_script("plan.json", "--storage", "sqlite:///script.db"))

    def test_8_the_exported_script_holds_what_a_saved_study_found(self):
        (params,) = run_script("tuned.json", "--more", "1")
        best = params_in("tuned.json")[4]
        self.assertIn(repr(params.pop("rate")), map(repr, RATES))
        self.assert_same(
            [{name: params[name] for name in best if name != "rate"}], [{n: best[n] for n in best if n != "rate"}]
        )


unittest.main(buffer=True)
