"""`flexible` inside real Optuna. Run by flexible.test.ts."""

import importlib.util
import logging
import math
import pickle
import tempfile
import unittest
import warnings

import optuna
from optuna import samplers
from optuna.trial import TrialState

import parzen_playground as pp
from parzen_playground._flexible import is_flexible, move

optuna.logging.set_verbosity(optuna.logging.ERROR)
warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
warnings.simplefilter("ignore", FutureWarning)


def bowl(trial, high=1):
    """Its best x lies past the range in the code."""
    return (trial.suggest_float("x", 0, high) - 3) ** 2 + (trial.suggest_float("y", -1, 1) - 0.2) ** 2


@pp.flexible
def decorated(trial):
    return bowl(trial)


class Model:
    calls = 0

    @pp.flexible(limits={"x": (0, 1.5)})
    def objective(self, trial):
        return self(trial)

    def __call__(self, trial):
        self.calls += 1
        return bowl(trial)


def new_study(sampler=None, **settings):
    return optuna.create_study(sampler=sampler or samplers.TPESampler(seed=0), **settings)


def bounds(trial, name):
    return trial.distributions[name].low, trial.distributions[name].high


def between(low, high, kind="float", **rest):
    return {"type": kind, "low": low, "high": high, **rest}


class Case(unittest.TestCase):
    def run_on(self, study, objective, trials, **settings):
        study.optimize(objective, n_trials=trials, **settings)
        # Optuna checks here that every value lies within its recorded range.
        optuna.create_study(directions=study.directions).add_trials(study.trials)
        return study

    def database(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        return f"sqlite:///{folder.name}/study.db"

    def logged(self, level=logging.INFO):
        return self.assertLogs("optuna.parzen_playground", level)


class Widening(Case):
    def test_any_sampler_gets_past_the_bound(self):
        chosen = {
            "tpe": samplers.TPESampler(seed=0, multivariate=False),
            "joint": samplers.TPESampler(seed=0, multivariate=True),
            "group": samplers.TPESampler(seed=0, multivariate=True, group=True),
            "nsga": samplers.NSGAIISampler(seed=0, population_size=6, mutation_prob=0.5),
            "gp": pp.Sampler("gp", seed=0),
            "frontier": pp.Sampler("frontier", seed=0),
        }
        if importlib.util.find_spec("scipy"):
            chosen["qmc"] = samplers.QMCSampler(seed=0)
        if importlib.util.find_spec("cmaes"):
            chosen["cma"] = samplers.CmaEsSampler(seed=0)
        for name, sampler in chosen.items():
            with self.subTest(name):
                study = new_study(sampler)
                study.enqueue_trial({"x": 1, "y": 0.2})
                self.run_on(study, pp.flexible(bowl), 50)
                self.assertGreater(study.best_params["x"], 1.2)
                self.assertIs(study.sampler, sampler)

    def test_a_moved_parameter_stays_in_the_joint_model(self):
        class Joint(samplers.TPESampler):
            def sample_independent(self, study, trial, name, distribution):
                alone.append(trial.number)
                return super().sample_independent(study, trial, name, distribution)

        alone = []
        study = new_study(Joint(seed=0, multivariate=True), pruner=optuna.pruners.HyperbandPruner(max_resource=1))
        self.run_on(study, pp.flexible(bowl), 45)
        self.assertGreater(bounds(study.trials[-1], "x")[1], 1)
        self.assertLess(max(alone), 10)

    def test_a_study_without_moves_has_the_trials_of_the_plain_objective(self):
        plain, fixed = (self.run_on(new_study(), one, 25) for one in (bowl, pp.flexible(bowl, widen=False)))
        self.assertEqual([t.params for t in plain.trials], [t.params for t in fixed.trials])

    def test_logs_each_move_and_stops_at_the_limits(self):
        with self.logged() as log:
            study = self.run_on(new_study(pp.Sampler("gp", seed=0)), pp.flexible(bowl, limits={"x": (0, 1.5)}), 30)
        self.assertEqual(bounds(study.trials[-1], "x"), (0, 1.5))
        self.assertRegex(log.output[0], r"From trial 15: The upper bound of x moved from 1 to 1.5: trial \d+, the best")
        self.assertIn("stopped at 1.5: that is its limit", log.output[-1])
        self.run_on(study, pp.flexible(bowl, limits={"x": (0, 1.2)}), 1)
        self.assertEqual(bounds(study.trials[-1], "x"), (0, 1.2))

    def test_keeps_steps_logs_and_the_libraries_limits(self):
        def objective(trial):
            share = trial.suggest_float("subsample", 0.3, 0.6, step=0.1)
            units = trial.suggest_int("units", 8, 32, step=8)
            return -share - math.log(units) - math.log(trial.suggest_float("lr", 1e-4, 1e-2, log=True))

        last = self.run_on(new_study(pp.Sampler("gp", seed=0)), pp.flexible(objective), 40).trials[-1]
        self.assertEqual(last.distributions["subsample"], optuna.distributions.FloatDistribution(0.3, 1, step=0.1))
        self.assertGreater(last.params["units"], 32)
        self.assertEqual((last.params["units"] % 8, last.distributions["lr"].log), (0, True))

    def test_a_sampler_that_has_tried_every_point_goes_on(self):
        for sampler in samplers.BruteForceSampler(seed=0), pp.Sampler("hill-climb", seed=0), pp.Sampler("gp", seed=0):
            with self.subTest(sampler), warnings.catch_warnings():
                warnings.simplefilter("ignore")
                study = new_study(sampler)
                self.run_on(study, pp.flexible(lambda trial: abs(trial.suggest_int("k", 1, 4) - 9)), 40)
                self.assertEqual(study.best_params, {"k": 9})
                self.assertLess(len(study.trials), 40)
                pickle.loads(pickle.dumps(study))

    def test_a_grid_is_left_alone(self):
        study = new_study(samplers.GridSampler({"x": [0, 1], "y": [0]}))
        with self.logged(logging.WARNING):
            self.run_on(study, pp.flexible(bowl), 2)
        self.assertFalse(is_flexible(study))

    def test_a_bound_that_follows_another_parameter_never_moves(self):
        for high in (lambda n: n), (lambda n: 2**n), (lambda n: n // 3 + 1):
            for sampler in samplers.TPESampler(seed=0), pp.Sampler("gp", seed=0):

                def objective(trial, high=high):
                    n = trial.suggest_int("n", 2, 9)
                    m = trial.suggest_int("m", 1, high(n))
                    self.assertLessEqual(m, high(n))
                    return (n - 6) ** 2 - m / high(n) + trial.suggest_float("y", -1, 1) ** 2

                study = self.run_on(new_study(sampler), pp.flexible(objective), 35)
                self.assertEqual({trial.state for trial in study.trials}, {TrialState.COMPLETE})

    def test_the_written_bound_of_such_a_range_does(self):
        def objective(trial):
            n = trial.suggest_int("n", 20, 40)
            return (n - 30) ** 2 / 100 + trial.suggest_int("m", 10, n)

        study = self.run_on(new_study(pp.Sampler("gp", seed=0)), pp.flexible(objective), 35)
        self.assertLess(study.best_params["m"], 10)
        self.assertTrue(all(bounds(trial, "m")[1] == trial.params["n"] for trial in study.trials))

    def test_each_branch_has_its_own_range(self):
        def objective(trial):
            if trial.suggest_categorical("model", ["a", "b"]) == "a":
                return abs(trial.suggest_int("k", 1, 4) - 7)
            return abs(trial.suggest_int("k", 1, 9) - 5) + 0.5 + trial.suggest_float("only_b", 0, 1) * 0

        study = self.run_on(new_study(samplers.RandomSampler(seed=0)), pp.flexible(objective), 70)
        self.assertEqual(study.best_params, {"model": "a", "k": 7})
        self.assertEqual({bounds(t, "k") for t in study.trials if t.params["model"] == "b"}, {(1, 9)})
        self.assertRegex(pp.ranges(study), r'"k", 1, \d+\)  # was 1, 4, if model is a')

    def test_goes_by_feasible_trials_and_by_each_objective(self):
        def objective(trial):
            x, y = trial.suggest_int("x", 0, 5), trial.suggest_int("y", -5, 5)
            return -x + y * y, y + (x - 2) ** 2

        sampler = pp.Sampler("tpe", seed=0, constraints_func=lambda trial: [trial.params["x"] - 3])
        last = self.run_on(new_study(sampler, directions=["minimize"] * 2), pp.flexible(objective), 50).trials[-1]
        self.assertEqual(bounds(last, "x"), (0, 5))
        self.assertLess(bounds(last, "y")[0], -5)

    def test_pruners_threads_and_a_real_trial(self):
        def objective(trial):
            self.assertIs(type(trial), optuna.Trial)
            value = bowl(trial)
            self.assertEqual(bowl(trial), value)
            trial.report(value, 0)
            if trial.should_prune():
                raise optuna.TrialPruned
            return value

        study = new_study(samplers.TPESampler(seed=0, multivariate=True), pruner=optuna.pruners.MedianPruner())
        study.enqueue_trial({"x": 1, "y": 0.2})
        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            self.run_on(study, pp.flexible(objective), 50, n_jobs=3)
        self.assertEqual({trial.state for trial in study.trials}, {TrialState.COMPLETE, TrialState.PRUNED})
        self.assertGreater(study.best_params["x"], 1)

    def test_ask_and_tell_in_batches(self):
        study, objective = new_study(pp.Sampler("gp", seed=0)), pp.flexible(bowl)
        for _ in range(8):
            trials = [study.ask() for _ in range(4)]
            for trial, value in [(trial, objective(trial)) for trial in trials]:
                study.tell(trial, value)
        self.assertGreater(study.best_params["x"], 2)
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            self.assertEqual(objective(study.best_trial), study.best_value)
            self.assertEqual(objective(optuna.trial.FixedTrial(study.best_params)), study.best_value)

    def test_values_that_ask_has_drawn_are_named_at_once_and_no_move_is_claimed(self):
        study = new_study(pp.Sampler("gp", seed=0))
        objective = pp.flexible(lambda trial: -trial.params["x"] - trial.suggest_int("k", 1, 4))
        with self.logged() as log:
            for _ in range(22):
                trial = study.ask({"x": optuna.distributions.FloatDistribution(0, 1)})
                study.tell(trial, objective(trial))
                self.assertIn("The ranges of ['x'] cannot move", log.output[0])
        self.assertNotIn("bound of x", "".join(log.output))
        self.assertRegex(pp.ranges(study), r'^trial.suggest_int\("k", 1, \d+\)  # was 1, 4$')
        self.assertRaisesRegex(ValueError, "ask for it there", move, study, {"x": between(0, 2)})

    def test_limits_hold_however_it_is_wrapped(self):
        limited = pp.flexible(bowl, limits={"x": (0, 1.5)})
        for objective in [
            pp.flexible(limited),
            pp.flexible(lambda trial: limited(high=1, trial=trial)),
            pickle.loads(pickle.dumps(Model().objective)),
        ]:
            study = self.run_on(new_study(pp.Sampler("gp", seed=0)), objective, 21)
            self.assertEqual(bounds(study.trials[-1], "x"), (0, 1.5))

    def test_a_callable_object_keeps_its_attributes(self):
        objective = pp.flexible(Model())
        self.run_on(new_study(), objective, 2)
        self.assertEqual(objective.calls, 2)

    def test_none_past_the_code_s_range_takes_the_bound_back(self):
        study = new_study(pp.Sampler("gp", seed=0))
        self.run_on(study, pp.flexible(lambda trial: None if (value := bowl(trial)) < 3 else value), 21)
        self.assertEqual(sum(trial.state == TrialState.FAIL for trial in study.trials), 1)

    def test_a_queued_or_fixed_value_outside_stretches_that_trial_alone(self):
        study = new_study()
        study.enqueue_trial({"x": 7})
        self.run_on(study, pp.flexible(bowl), 2)
        study.sampler = samplers.PartialFixedSampler({"x": -2}, study.sampler)
        self.run_on(study, pp.flexible(bowl), 1)
        self.assertEqual([bounds(trial, "x") for trial in study.trials], [(0, 7), (0, 1), (-2, 1)])

    def test_a_failure_past_the_code_s_range_takes_the_bound_back(self):
        def objective(trial):
            if (count := trial.suggest_int("n_components", 2, 10)) > 13:
                raise ValueError("n_components must be at most 13")
            return trial.suggest_float("y", -1, 1) ** 2 - count

        with self.logged() as log:
            study = self.run_on(new_study(pp.Sampler("gp", seed=0)), pp.flexible(objective), 35)
        self.assertEqual(sum(trial.state == TrialState.FAIL for trial in study.trials), 1)
        self.assertLessEqual(bounds(study.trials[-1], "n_components")[1], 13)
        self.assertIn('limits={"n_components": (None, MAX)}', "".join(log.output))

    def test_any_other_failure_is_raised(self):
        with self.assertRaises(ZeroDivisionError):
            new_study().optimize(pp.flexible(lambda trial: bowl(trial) / 0), n_trials=1)


class Keeping(Case):
    def test_moves_survive_a_restart_until_the_code_is_edited(self):
        url = self.database()

        def go_on(high, trials):
            study = new_study(storage=url, study_name="s", load_if_exists=True)
            return self.run_on(study, pp.flexible(lambda trial: bowl(trial, high), widen=False), trials)

        self.assertTrue(move(go_on(1, 4), {"x": between(0, 4)}))
        self.assertEqual(bounds(go_on(1, 1).trials[-1], "x"), (0, 4))
        self.assertEqual([bounds(trial, "x") for trial in go_on(2, 4).trials[-4:]], [(0, 2)] * 4)
        self.assertEqual([bounds(trial, "x") for trial in go_on(1, 3).trials[-3:]], [(0, 1)] * 3)

    def test_moves_made_at_once_all_count(self):
        study = self.run_on(new_study(), pp.flexible(bowl, widen=False), 3)
        seen = {"x": between(0, 1)}
        move(study, {"x": between(0, 4)}, seen=seen)
        self.assertFalse(move(study, {"x": between(0, 2)}, seen=seen))
        move(study, {"x": between(0.5, 1)}, seen=seen)
        self.assertFalse(move(study, {"x": between(0.5, 1)}, seen=seen))
        lines = 'trial.suggest_float("x", 0.5, 4)  # was 0, 1\ntrial.suggest_float("y", -1, 1)'
        self.assertEqual(pp.ranges(study), lines)

    def test_a_bound_drawn_in_by_hand_stays(self):
        study = self.run_on(new_study(pp.Sampler("gp", seed=0)), pp.flexible(bowl), 3)
        move(study, {"x": between(0, 0.5)})
        self.run_on(study, pp.flexible(bowl), 30)
        self.assertEqual({bounds(trial, "x") for trial in study.trials[3:]}, {(0, 0.5)})

    def test_a_log_scale_fewer_choices_and_a_hold_reach_the_next_trial(self):
        def objective(trial):
            shape = trial.suggest_categorical("shape", [(1,), (2, 2), (3, 3, 3)])
            self.assertIsInstance(shape, tuple)
            return trial.suggest_float("rate", 1e-8, 1) * 0 + trial.suggest_int("k", 1, 9) + len(shape)

        for sampler in samplers.TPESampler(seed=0, multivariate=True), pp.Sampler("tpe", seed=0):
            with self.subTest(sampler), warnings.catch_warnings():
                warnings.simplefilter("ignore", UserWarning)
                study = self.run_on(new_study(sampler), pp.flexible(objective, widen=False), 4)
                shapes = {"type": "categorical", "choices": [{"tuple": [2, 2]}, {"tuple": [3, 3, 3]}]}
                held = between(4, 4, "int", idle=True)
                move(study, {"rate": between(1e-8, 1, log=True), "shape": shapes, "k": held})
                later = self.run_on(study, pp.flexible(objective, widen=False), 16).trials[4:]
                self.assertEqual({trial.params["shape"] for trial in later}, {(2, 2), (3, 3, 3)})
                self.assertEqual({trial.params["k"] for trial in later}, {4})
                self.assertLess(min(trial.params["rate"] for trial in later), 1e-4)
                # Optuna alone would refuse these lines in this study.
                lines = compile(pp.ranges(study), "lines", "exec")
                self.run_on(study, pp.flexible(lambda trial, lines=lines: exec(lines, {"trial": trial}) or 0), 3)
                self.assertNotIn("was", pp.ranges(study))

    def test_what_optuna_cannot_record_is_refused_whole(self):
        def objective(trial):
            return bowl(trial) + trial.suggest_categorical("c", [1, 2]) + trial.suggest_float("lr", 0.1, 1, log=True)

        study = self.run_on(new_study(), pp.flexible(objective, limits={"y": (-2, 2)}), 2)
        before = pp.ranges(study)
        for wrong, why in [
            ({"c": {"type": "categorical", "choices": [1, 2, 4]}}, "no new choices"),
            ({"y": between(-1, 1, "int")}, "from float to int"),
            ({"y": between(-1, 3)}, "past its limit"),
            ({"lr": between(0, 1)}, "log scale"),
            ({"z": between(0, 1)}, "no trial has asked"),
        ]:
            with self.assertRaisesRegex(ValueError, why):
                move(study, {"x": between(0, 2), **wrong})
        self.assertEqual(pp.ranges(study), before)

    def test_a_study_that_went_on_without_it_is_not_flexible(self):
        study = self.run_on(new_study(), pp.flexible(bowl), 1)
        self.assertTrue(is_flexible(study))
        with self.assertRaisesRegex(ValueError, r"flexible\(objective\)"):
            move(self.run_on(study, bowl, 1), {"x": between(0, 2)})

    def test_it_and_its_trials_can_be_pickled(self):
        study = self.run_on(new_study(), pickle.loads(pickle.dumps(pp.flexible(bowl))), 2)
        self.assertIs(pickle.loads(pickle.dumps(decorated)), decorated)
        move(study, {"x": between(5, 6)})
        trial = pickle.loads(pickle.dumps(pp.flexible(lambda trial: trial)(study.ask())))
        self.assertGreaterEqual(trial.suggest_float("x", 0, 1), 5)


class Arguments(Case):
    def test_a_wrong_one_names_the_cause_and_the_fix(self):
        for call, error, text in [
            (lambda: pp.flexible(0.5), TypeError, "without calling the objective"),
            (lambda: pp.flexible(bowl, {"x": (0, 2)}), TypeError, "widen is True or False"),
            (lambda: pp.flexible(bowl, limits=[0, 2]), TypeError, "limits takes a dict"),
            (lambda: pp.flexible(bowl, limits={"x": 2}), TypeError, r"\(min, max\)"),
            (lambda: pp.flexible(bowl, limits={"x": (2, 0)}), ValueError, "swap them"),
            (lambda: pp.flexible(bowl)(new_study()), TypeError, "study.ask"),
            (lambda: pp.flexible(bowl, limits={"x": (0, 0.5)})(new_study().ask()), ValueError, "loosen the limits"),
            (lambda: pp.Sampler(n_ei_candidates=0), pp.ParzenError, "n_ei_candidates"),
            (lambda: pp.Sampler(startup_trails=3), pp.ParzenError, "^startup_trails: unknown.* startup_trials, "),
            (lambda: pp.Sampler(n_startup_trial=3), pp.ParzenError, "^n_startup_trial: unknown"),
            (lambda: pp.Sampler(priorWeight=-1), pp.ParzenError, "^priorWeight: must be"),
            (lambda: pp.Sampler(constraints_func=[0]), TypeError, "takes a function"),
            (lambda: pp.Sampler(n_startup_trials=3, startup_trials=3), TypeError, "leave one out"),
        ]:
            with self.subTest(text), self.assertRaisesRegex(error, text):
                call()

    def test_a_misspelt_limit_is_pointed_out(self):
        with self.logged(logging.WARNING) as log:
            objective = pp.flexible(lambda trial: trial.suggest_int("depth", 1, 3), limits={"dept": (1, math.inf)})
            new_study().optimize(objective, n_trials=2)
        self.assertEqual(len(log.output), 1)
        self.assertIn("did you mean 'depth'", log.output[0])

    def test_sampler_takes_optuna_s_names(self):
        theirs = pp.Sampler("tpe", seed=0, n_startup_trials=3, n_ei_candidates=5)
        ours, usual = pp.Sampler("tpe", seed=0, startup_trials=3, candidates=5), pp.Sampler(seed=0)
        points = [[t.params for t in self.run_on(new_study(one), bowl, 6).trials] for one in (theirs, ours, usual)]
        self.assertEqual(points[0], points[1])
        self.assertNotEqual(points[0], points[2])


if __name__ == "__main__":
    unittest.main()
