"""`StepwiseTuner` against real Optuna. tuners.test.ts runs this under each version."""

import io
import json
import logging
import math
import tempfile
import threading
import time
import unittest
import warnings
from contextlib import redirect_stderr
from unittest import mock

import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.samplers import PartialFixedSampler
from optuna.trial import TrialState

from parzen_playground import ParzenError, Sampler, Step, StepwiseTuner, flexible, tune

optuna.logging.set_verbosity(optuna.logging.ERROR)
warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)

DEFAULTS = {"x": 0.0, "n": 1, "kind": "a"}


def loss(params):
    return (params["x"] - 2) ** 2 + abs(params["n"] - 4) + {"a": 1, "b": 0, "c": 2}[params["kind"]]


def steps():
    return [
        Step("grid", {"n": [2, 4, 8], "kind": ["a", "b"]}),
        Step("line", {"x": FloatDistribution(-5, 5)}, n_trials=12),
    ]


class Logged:
    """An objective that keeps what it was given, and raises `error` at call number `at`."""

    def __init__(self, at=None, error=KeyboardInterrupt):
        self.seen, self.at, self.error = [], at, error

    def __call__(self, trial, params):
        if len(self.seen) == self.at:
            self.at = None
            raise self.error
        self.seen.append(params)
        return loss(params)


def run(plan, objective=None, defaults=DEFAULTS, **options):
    objective = objective or Logged()
    return StepwiseTuner(plan, objective, defaults, **options).tune(), getattr(objective, "seen", None)


class Steps(unittest.TestCase):
    def setUp(self):
        self.shared = {"storage": optuna.storages.InMemoryStorage(), "study_name": "s"}

    def test_holds_the_best_values_and_leaves_an_ordinary_study(self):
        tuner, seen = run(steps())
        self.assertEqual([p["x"] for p in seen[:6]], [0.0] * 6)
        self.assertEqual({(p["n"], p["kind"]) for p in seen[6:]}, {(4, "b")})
        self.assertEqual(len(seen), 18)
        self.assertEqual(tuner.best_params, min(seen, key=loss))
        self.assertEqual((tuner.best_params, tuner.best_value), (tuner.study.best_params, tuner.study.best_value))
        # This checks every value against its range.
        optuna.create_study().add_trials(tuner.study.trials)

    def test_makes_the_trials_that_tune_makes(self):
        line = {"type": "float", "low": -1, "high": 0}
        grid = {"n": {"type": "categorical", "choices": [2, 4, 8]}}
        plan = [{"space": grid, "sampler": {"kind": "grid"}}, {"space": {"x": line}, "trials": 40, "widen": True}]
        with tempfile.TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
            expected = []
            plan = {"version": 1, "defaults": DEFAULTS, "steps": plan}
            tune(plan, lambda params: expected.append(params) or loss(params), f"{folder}/out.json")
        tuner, seen = run([Step("n", {"n": [2, 4, 8]}), Step("x", {"x": FloatDistribution(-1, 0)}, 40, widen=True)])
        self.assertEqual(seen, expected)
        self.assertGreater(tuner.best_params["x"], 1)
        self.assertRegex(repr(tuner), r"\nx +40 trials .*\nx: The upper bound of x moved from 0 to ")
        optuna.create_study().add_trials(tuner.study.trials)

    def test_reads_the_storage_twice_for_a_trial(self):
        storage, reads = self.shared["storage"], []
        with mock.patch.object(storage, "get_all_trials", wraps=storage.get_all_trials) as read:
            run(steps()[1:], lambda _, params: reads.append(read.call_count) or loss(params), **self.shared)
        self.assertEqual(reads[-1] - reads[-2], 2)

    def test_says_where_widening_stopped_and_a_limit_lets_it_go_on(self):
        def grown(values, n_trials):
            return run([Step("n", {"units": values}, n_trials, widen=True)], lambda _, p: -p["units"], **self.shared)[0]

        self.assertRegex(repr(grown(IntDistribution(1, 4), 60)), r'stopped at 64: .*"limits": \[None, MAX\]')
        limited = {"type": "int", "low": 1, "high": 4, "limits": [None, 100]}
        self.assertGreater(grown(limited, 80).best_params["units"], 64)

    def test_an_interrupted_run_goes_on_to_the_same_trials(self):
        whole = run(steps())[1]
        for at, error in [(0, NameError), (5, KeyboardInterrupt), (6, MemoryError), (11, KeyboardInterrupt)]:
            shared, objective = {**self.shared, "study_name": str(at)}, Logged(at, error)
            with self.assertRaises(error):
                run(steps(), objective, **shared)
            run(steps(), objective, **shared)
            run(steps(), objective, **shared)
            self.assertEqual(objective.seen, whole)

    def test_a_silent_worker_on_another_machine_loses_its_turn_and_its_trial(self):
        study = run(steps(), n_trials=2, **self.shared)[0].study
        record = {**json.loads(study.trials[1].system_attrs["parzen:step"]), "place": 2, "worker": "far"}
        record["params"] = {**DEFAULTS, "n": 8}
        attrs = {"parzen:step": json.dumps(record)}
        study.add_trial(optuna.trial.create_trial(state=TrialState.RUNNING, system_attrs=attrs))
        sign = {"machine": "far", "pid": 1, "start": "1", "beat": 4e9, "deciding": True}
        study._storage.set_study_system_attr(study._study_id, "parzen:worker:far", sign)
        with mock.patch("parzen_playground._workers.SILENCE_SECONDS", 0.1):
            seen = run(steps(), **self.shared)[1]
        self.assertEqual((seen[0], len(seen), study.trials[2].state), (record["params"], 16, TrialState.FAIL))

    def test_a_point_that_always_raises_is_given_up(self):
        def objective(trial, params):
            return loss(params) / (params["n"] - 4)

        plan = [Step("n", {"n": [2, 4, 8]})]
        for _ in range(2):
            with self.assertRaises(ZeroDivisionError):
                run(plan, objective, **self.shared)
        self.assertEqual(len(run(plan, objective, **self.shared)[0].study.trials), 4)
        caught = StepwiseTuner(plan, objective, DEFAULTS).tune(catch=ZeroDivisionError)
        self.assertEqual([t.state.name for t in caught.study.trials], ["COMPLETE", "FAIL", "COMPLETE"])
        with self.assertRaisesRegex(ParzenError, "no trial has a result"):
            run(plan, lambda trial, params: math.nan)

    def test_takes_later_steps_with_their_defaults_and_more_trials(self):
        run(steps(), **self.shared)
        longer = [steps()[0], Step("line", steps()[1].space, n_trials=14)]
        self.assertEqual(len(run(longer, **self.shared)[1]), 2)
        tuner, seen = run([*longer, Step("y", {"y": [1, 2, 3]})], defaults={**DEFAULTS, "y": 2}, **self.shared)
        self.assertEqual(seen, [{**tuner.best_params, "y": y} for y in (1, 3)])
        tuner.steps.append(Step("n again", {"n": IntDistribution(3, 5)}, sampler="grid"))
        self.assertEqual([t.params["n"] for t in tuner.tune().study.trials[22:]], [3, 5])
        self.assertEqual(run(longer, **self.shared)[1], [])

    def test_says_what_was_changed(self):
        run([*steps(), Step("last", {"n": [3, 5]})], **self.shared)
        grid, line = steps()
        for plan, defaults, words in [
            ([Step("grid", {"n": [2, 4]}), line], DEFAULTS, r'step 1 has already run as "grid".* in space; put it'),
            ([line, grid], DEFAULTS, '"line", in its place'),
            ([grid, Step("line", line.space, 13)], DEFAULTS, "step 2 .* differs in n_trials; "),
            ([grid, Step("line", line.space, 12, sampler=optuna.samplers.RandomSampler())], DEFAULTS, "in sampler"),
            ([grid, line], {**DEFAULTS, "x": 1.5}, "a default of 0.0 for x"),
        ]:
            tuner = StepwiseTuner(plan, Logged(), defaults, **self.shared)
            self.assertRaisesRegex(ValueError, words, tuner.tune)
            self.assertEqual((len(tuner.study.trials), tuner.best_value), (20, tuner.study.best_value))
        with self.assertRaisesRegex(ValueError, "is to minimize, not to maximize"):
            run(steps(), direction="maximize", **self.shared)

    def test_a_step_in_which_nothing_worked_can_be_fixed(self):
        for _ in range(3):
            self.assertRaises(KeyError, run, [steps()[1], Step("k", {"kind": ["z", "b"]})], **self.shared)
        tuner, seen = run([steps()[1], Step("k", {"kind": ["c", "b"]})], **self.shared)
        self.assertEqual(([p["kind"] for p in seen], tuner.best_params["kind"]), (["c", "b"], "b"))

    def test_budgets_hold_over_all_runs(self):
        self.assertRegex(repr(run(steps(), n_trials=2, **self.shared)[0]), "the budget.*\n.*not begun")
        self.assertEqual([len(run(steps(), n_trials=n, **self.shared)[1]) for n in (4, 4, 9, 99)], [2, 0, 5, 9])

        def slow(trial, params):
            time.sleep(0.05)
            return loss(params)

        timed = [Step("a", steps()[1].space, timeout=0.12), Step("b", {"n": IntDistribution(1, 99)})]
        tuner, _ = run(timed, slow, timeout=1.0, **{**self.shared, "study_name": "timed"})
        self.assertLessEqual(sum("n" not in t.params for t in tuner.study.trials), 3)
        self.assertRegex(repr(tuner), "its time limit|the budget")
        count = len(tuner.study.trials)
        self.assertLessEqual(count, 20)
        self.assertEqual(len(tuner.tune().study.trials), count)

    def test_runs_n_jobs_at_once_and_a_step_waits_for_the_one_before(self):
        together, logged = threading.Barrier(3), Logged()

        def objective(trial, params):
            together.wait(60)
            return logged(trial, params)

        run(steps(), objective, n_jobs=3)
        self.assertEqual(len({str(p) for p in logged.seen}), 18)
        self.assertEqual({(p["n"], p["kind"]) for p in logged.seen[6:]}, {(4, "b")})

    def test_optunas_samplers_see_their_steps_trials(self):
        samplers = optuna.samplers
        space = {"x": FloatDistribution(-5, 5), "n": IntDistribution(1, 6)}
        for make in [samplers.TPESampler, samplers.RandomSampler, samplers.NSGAIISampler]:
            # A first step with other held values leaves nothing for the sampler, so it works as it does alone.
            plan = [Step("a", {"kind": ["a", "b"], "x": [9.0]}), Step("b", space, 14, sampler=make(seed=3))]
            alone = optuna.create_study(sampler=make(seed=3))
            for _ in range(14):
                trial = alone.ask(space)
                alone.tell(trial, loss({**trial.params, "kind": "b"}))
            self.assertEqual(run(plan)[1][2:], [{**t.params, "kind": "b"} for t in alone.trials], make)
        for sampler in [samplers.GridSampler({"n": [5, 6, 7]}), samplers.BruteForceSampler()]:
            seen = run([steps()[0], Step("b", {"n": IntDistribution(5, 7)}, 9, sampler=sampler), steps()[1]])[1]
            self.assertEqual((sorted(p["n"] for p in seen[6:9]), len(seen)), ([5, 6, 7], 21))

    def test_a_population_is_its_own_step_s(self):
        shared, own = optuna.samplers.NSGAIISampler(population_size=3), optuna.samplers.NSGAIISampler(population_size=3)
        line, counts = steps()[1].space, {"n": IntDistribution(1, 99), "kind": ["a", "b"]}
        for second in shared, own:
            tuner, seen = run([Step("x", line, 8, sampler=shared), Step("n", counts, 8, sampler=second)])
            self.assertEqual((len(seen), tuner.best_params), (16, min(seen, key=loss)))

    def test_our_sampler_objects_bring_their_seed_and_constraints(self):
        def with_seed(seed):
            sampler = Sampler("gp", seed, startup_trials=4, constraints_func=lambda t: [t.params["x"]])
            return run([steps()[0], Step("x", steps()[1].space, 6, sampler=sampler)])

        tuner, seen = with_seed(1)
        self.assertEqual(seen, with_seed(1)[1])
        self.assertNotEqual(seen, with_seed(2)[1])
        self.assertEqual(tuner.best_params, min((p for p in seen if p["x"] <= 0), key=loss))

    def test_halving_by_name_and_as_an_object(self):
        def curve(trial, params):
            for epoch in range(1, 10):
                trial.report(params["x"] % 10, epoch)
                if trial.should_prune():
                    raise optuna.TrialPruned
            return params["x"] % 10

        steps = [
            Step("named", {"x": [2, 5, 1]}, pruner="halving"),
            Step("object", {"x": [13, 16, 12]}, pruner=optuna.pruners.SuccessiveHalvingPruner(2)),
            Step("brackets", {"x": [24, 27, 23]}, pruner={"kind": "hyperband", "min_resource": 4, "max_resource": 9}),
        ]
        trials = StepwiseTuner(steps, curve).tune().study.trials
        self.assertEqual([trial.last_step for trial in trials], [9, 3, 9, 9, 2, 9, 9, 4, 9])

    def test_each_step_has_its_own_pruner_which_knows_only_that_step(self):
        def objective(trial, params):
            trial.report(params["x"], 1)
            if trial.should_prune():
                raise optuna.TrialPruned
            return params["x"]

        plan = [
            Step("none", {"x": [1, 2, 3]}),
            Step("named", {"x": [20, 10, 30, 12]}, pruner={"kind": "median", "n_startup_trials": 2}),
            Step("object", {"x": [40, 50]}, pruner=optuna.pruners.ThresholdPruner(upper=45)),
            Step("one bracket", {"x": [70, 80]}, pruner=optuna.pruners.HyperbandPruner(1, 2)),
            Step("and again", {"x": [90]}, pruner=optuna.pruners.HyperbandPruner(1, 2)),
        ]
        trials = run(plan, objective, {})[0].study.trials
        self.assertEqual([t.params["x"] for t in trials if t.state == TrialState.PRUNED], [30, 50, 80])

    def test_any_value_and_any_change_of_range_in_a_database(self):
        class Model:
            pass

        plan = [
            Step("a", {"v": [1, 1.0, None], "shape": [(8,), (8, 8)], "model": [Model, len], "r": [0.0, 0.5]}),
            Step("b", {"v": ["x", True], "r": FloatDistribution(0.1, 1, log=True)}, 3),
            Step("c", {"shape": CategoricalDistribution([4, 5])}, 2),
        ]
        seen = []

        def objective(trial, params):
            seen.append(params)
            return [params["v"] is not True, type(params["v"]) is not float, params["model"] is not Model].count(True)

        with tempfile.TemporaryDirectory() as folder:
            shared = {"storage": f"sqlite:///{folder}/a.db", "study_name": "s"}
            run(plan, objective, {}, n_trials=13, **shared)
            tuner, _ = run(plan, objective, {}, **shared)
            optuna.create_study().add_trials(tuner.study.trials)
            best = {"model": Model, "r": 0.0, "shape": (8,), "v": 1.0}
            self.assertEqual(repr(sorted(tuner.best_params.items())), repr(sorted(best.items())))
        self.assertEqual(len({repr(p) for p in seen[:24]}), 24)
        self.assertEqual({(p["model"], p["shape"]) for p in seen[24:27]}, {(Model, (8,))})

    def test_queued_trials_suggestions_stop_and_callbacks(self):
        def objective(trial, params):
            self.assertEqual(trial.suggest_float("x", -5, 5), params["x"])
            if trial.number == 3:
                trial.study.stop()
            return loss(params) + trial.suggest_float("own", 0, 1)

        tuner, numbers = StepwiseTuner(steps()[::-1], objective, DEFAULTS), []
        tuner.study.enqueue_trial({"x": 2.0})
        tuner.tune(callbacks=[lambda study, trial: numbers.append(trial.number)])
        self.assertEqual((numbers, tuner.study.trials[0].params["x"]), ([0, 1, 2, 3], 2.0))
        self.assertEqual(tuner.best_params, {**DEFAULTS, **tuner.study.best_params})

    def test_an_objective_may_keep_its_suggest_calls(self):
        def objective(trial, params):
            asked = {"n": trial.suggest_categorical("n", [2, 4, 8]), "x": trial.suggest_float("x", -9, 9)}
            self.assertEqual(asked, {"n": params["n"], "x": params["x"]})
            return loss(params)

        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            tuner = StepwiseTuner(steps(), objective, DEFAULTS).tune(callbacks=None)
        self.assertEqual(tuner.best_params, run(steps())[0].best_params)

    def test_displays_and_shows_progress(self):
        tuner = StepwiseTuner([Step("<b>", {"n": [2, 4]}), Step("k", {"kind": ["b", "c"]})], Logged(), DEFAULTS)
        self.assertIn("not begun", repr(tuner))
        with self.assertRaisesRegex(ValueError, r"call tune\(\) first"):
            _ = tuner.best_params
        with self.assertLogs("optuna.parzen_playground", logging.INFO) as logs:
            tuner.tune()
        self.assertIn("Step 2 of 2, 'k', tunes kind and holds {'n': 4, 'x': 0.0}", "\n".join(logs.output))
        self.assertRegex(repr(tuner).splitlines()[2], r"^k +2 trials +4 +1 +no points left +kind = b$")
        self.assertIn("&lt;b&gt;", tuner._repr_html_())
        with redirect_stderr(io.StringIO()) as bars:
            StepwiseTuner(steps(), Logged(), DEFAULTS).tune(show_progress_bar=True)
        self.assertIn("12/12", bars.getvalue())

    def test_a_wrong_argument_names_the_cause_and_the_fix(self):
        line = {"x": FloatDistribution(0, 1)}
        for make, words in [
            (lambda: Step(line, 5), "takes its name first"),
            (lambda: Step("a", {"x": (0.1, 1.0)}), r"FloatDistribution\(0.1, 1.0\) or \[0.1, 1.0\]"),
            (lambda: Step("a", {"x": "adam"}), r"space\['x'\] must be a list"),
            (lambda: Step("a", line, 2.5), "n_trials must be a whole number"),
            (lambda: Step("a", line, timeout=-1), "timeout must be above 0"),
            (lambda: Step("a", line, sampler=optuna.samplers.TPESampler), r"instance, TPESampler\(\)"),
            (lambda: Step("a", line, sampler=PartialFixedSampler({}, Sampler("gp"))), "fixed values in defaults"),
            (lambda: run([Step("a", line)]), "^step 'a': nothing would end this step; give it n_trials or timeout"),
            (lambda: run([Step("a", line, 5, sampler="tep")]), "^step 'a', sampler: must be \"tpe\" or"),
            (lambda: run([Step("a", line, 5, pruner="mean")]), "^step 'a', pruner: must be \"median\""),
            (lambda: run([Step("a", {"x": []})]), "^step 'a', x: there are no choices"),
            (lambda: run([Step("a", {"x": [1, 2]}, widen=True)]), "cannot widen; remove widen"),
            (lambda: run([{"space": line}]), r"steps\[0\] must be a Step"),
            (lambda: run(steps(), lambda trial: 0), r"def objective\(trial, params\)"),
            (lambda: run(steps(), lambda params, trial: 0), "the wrong way round"),
            (lambda: run(steps(), flexible(Logged())), r"Step\(…, widen=True\)"),
            (lambda: StepwiseTuner(steps(), Logged()).tune(n_trials=5), "give it to the tuner"),
            (lambda: StepwiseTuner(steps(), Logged()).tune(catch="ValueError"), "a class of exception"),
            (lambda: run([Step("a", line, 5, pruner={"kind": "median", "n_warmup_steps": -1})]), "n_warmup_steps: "),
            (lambda: run([Step("a", line, 5, pruner={"kind": "halving", "min_resorce": 1})]), "rce: .*min_resource"),
            (lambda: tune(steps(), loss), "goes to StepwiseTuner"),
            (lambda: tune({}, Logged()), r"def objective\(params\)"),
            (lambda: run(steps(), lambda trial, params: None), "is a return missing"),
            (lambda: run(steps(), defaults={}), r"reads 'x' before .* defaults=\{'x': ...\}"),
            (lambda: run(steps(), direction="max"), "'minimize' or 'maximize'"),
            (lambda: run(steps(), n_jobs=0), "n_jobs must be at least 1"),
            (lambda: run(steps(), storage="study.db"), "sqlite:///study.db"),
        ]:
            with self.subTest(words):
                self.assertRaisesRegex((TypeError, ValueError), words, make)


if __name__ == "__main__":
    unittest.main()
