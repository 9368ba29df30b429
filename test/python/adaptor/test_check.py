"""`check` and `apply`, as a notebook uses them. study-object.test.ts runs this."""

import contextlib
import io
import json
import math
import pickle
import subprocess
import unittest
import warnings
from pathlib import Path

import numpy as np
import optuna
from test_adaptor import InFolder

import parzen_playground as pp
from parzen_playground._check import _carried_over
from parzen_playground._flexible import move

ODD = "<img src=x onerror=alert(1)> $a$ \x1b[2J"
LINES = {"x": 'trial.suggest_float("x", 0, 1)', "lr": 'trial.suggest_float("lr", 0.0001, 1)'}


def objective_of(lines):
    def objective(trial):
        x, lr = (eval(lines[name], {"trial": trial}) for name in ["x", "lr"])
        return 3 * (x - 1.5) ** 2 + (math.log10(lr) + 2.5) ** 2

    return objective


def narrow(**settings):
    sampler = optuna.samplers.TPESampler(seed=1, multivariate=False)
    study = optuna.create_study(**{"study_name": "net", "sampler": sampler, **settings})
    study.optimize(objective_of(LINES), n_trials=60)
    return study


def applied(report, *names):
    """The study, and the lines with those that were printed in their place."""
    with contextlib.redirect_stdout(io.StringIO()) as out:
        study = report.apply(*names)
    printed = [line for line in out.getvalue().splitlines() if line.startswith("trial.")]
    return study, {**LINES, **{line.split('"')[1]: line for line in printed}}


def command(*words):
    return subprocess.run(["parzen", *words], capture_output=True, text=True, check=True).stdout


class Quiet(InFolder):
    def setUp(self):
        super().setUp()
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("ignore")


class CopyTest(Quiet):
    """These reach into Optuna's samplers, pruners and trials, so they run under each version."""

    def test_the_tests_of_a_misleading_pruner_run_to_their_end(self):
        def objective(trial):
            rate, x = trial.suggest_float("rate", 0.15, 1), trial.suggest_float("x", 0, 1)
            for epoch in range(1, 31):
                trial.report(loss := 1 + rate + (x - 0.5) ** 2 + 4 * math.exp(-rate * epoch), epoch)
                if trial.should_prune():
                    raise optuna.TrialPruned()
            return loss

        pruner = optuna.pruners.SuccessiveHalvingPruner(min_resource=1, reduction_factor=3)
        study = optuna.create_study(sampler=optuna.samplers.RandomSampler(seed=4), pruner=pruner)
        study.optimize(objective, n_trials=60)
        study, _ = applied(pp.check(study), "pruner-misleads")
        self.assertGreater(study.pruner._min_resource, 1)
        # The new pruner would let them through anyway, so it is made as hasty as the old one.
        study.pruner._min_resource = 1
        study = pickle.loads(pickle.dumps(study))
        study.optimize(objective, n_trials=13)
        self.assertEqual([len(trial.intermediate_values) for trial in study.trials[60:63]], [30, 30, 30])
        self.assertIn("PRUNED", [trial.state.name for trial in study.trials[63:]])
        self.assertIn("Run to the end as trial 6", str(pp.check(study)))

    def test_it_goes_on_in_memory_with_the_same_sampler_and_pruner(self):
        old = narrow(pruner=optuna.pruners.HyperbandPruner())
        before = old.trials
        report = pp.check(old)
        self.assertIn("[at-bound]", str(report))
        study, lines = applied(report)
        self.assertRegex(study.study_name, "^net-fixed-[0-9a-f]{6}$")
        self.assertEqual((study.sampler, study.pruner), (old.sampler, old.pruner))
        self.assertIn("log=True", lines["lr"])
        self.assertEqual(study.best_value, old.best_value)
        study.optimize(objective_of(lines), n_trials=30)
        self.assertGreater(study.best_params["x"], 1)
        self.assertEqual(old.trials, before)

        again, same = applied(pickle.loads(pickle.dumps(report)))
        self.assertEqual((again.study_name, same), (study.study_name, lines))
        self.assertEqual(applied(report)[0].trials, study.trials)

    def test_a_flexible_study_takes_the_fixes_with_no_edit(self):
        objective = pp.flexible(objective_of(LINES), widen=False)
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=1, multivariate=False))
        study.optimize(objective, n_trials=60)
        report = pp.check(study)
        self.assertIn("no edit to your code", report._repr_html_())
        for each in [report, report, pp.check(study)]:
            self.assertIs(applied(each)[0], study)
        study.optimize(objective, n_trials=30)
        self.assertEqual(study.trials[-1].distributions["x"].high, 2)
        self.assertGreater(study.best_params["x"], 1)
        self.assertEqual(len(optuna.get_all_study_names(study._storage)), 1)

        move(study, {"x": {"type": "float", "low": 0, "high": 3}})
        self.assertEqual(applied(report)[1]["x"].split("  #")[0], 'trial.suggest_float("x", 0, 3)')

    def test_a_copy_goes_on_under_flexible_whether_or_not_the_code_is_edited(self):
        own = {"x": 'trial.suggest_float("x", 0, 7)'}
        for edit, high in [(lambda lines: LINES, 2), (dict, 2), (lambda lines: {**lines, **own}, 7)]:
            study, lines = applied(pp.check(narrow()))
            study.optimize(pp.flexible(objective_of(edit(lines)), widen=False), n_trials=3)
            asked = [trial.distributions for trial in study.trials[-3:]]
            self.assertEqual({(one["x"].high, one["lr"].log) for one in asked}, {(high, True)})
            self.assertIn("2 steps", str(pp.check(study)))

    def test_a_flexible_study_gets_new_choices_in_a_copy(self):
        study = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
        study.optimize(pp.flexible(lambda trial: -trial.suggest_categorical("units", [16, 32, 64, 128])), n_trials=40)
        copy, lines = applied(pp.check(study), "units")
        self.assertRegex(copy.study_name, "-fixed-")
        self.assertIn("256", lines["units"])

    def test_choices_that_are_objects_keep_their_trials(self):
        for choices, sent in [([int, str], "<class 'int'>"), (list(np.arange(2)), 0)]:
            old = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
            old.optimize(lambda trial, choices=choices: trial.suggest_categorical("c", choices) and 0, n_trials=10)
            call = {"ranges": {"c": {"type": "categorical", "choices": [sent]}}, "mark": "fixed-000000", "tests": []}
            study, as_text = _carried_over(old, {**call, "hasAwkwardChoices": False})
            self.assertEqual(len(study.trials), sum(trial.params["c"] is choices[0] for trial in old.trials))
            self.assertIs(type(study.trials[0].params["c"]), type(choices[0]))
            self.assertEqual(as_text, ["c"] * isinstance(sent, str))


class ReportTest(Quiet):
    """What is found and printed is the same under every version."""

    def test_the_verdict_is_checked_against_a_held_out_attribute(self):
        def objective(trial):
            trial.set_user_attr("test_loss", np.float64(1 + trial.number % 3 / 1000))
            return 1 + (trial.suggest_float("x", 0, 1) - 1.5) ** 2

        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=1))
        study.optimize(objective, n_trials=30)
        self.assertIn('holdout="test_loss"', pp.check(study).verdict)
        report = pp.check(study, holdout="test_loss")
        self.assertEqual(report.findings[0]["kind"], "overtuned")
        self.assertIn("did not hold up", report._repr_html_())
        self.assertIn(json.dumps(study.best_params), report.verdict)
        with self.assertRaisesRegex((ValueError, pp.ParzenError), "choose from test_loss"):
            pp.check(study, holdout="loss")

    def test_a_cell_that_is_run_again_changes_nothing(self):
        for names in [(), ("x",), ("log-scale", "x")]:
            study, lines = applied(pp.check(narrow()), *names)
            first = (study.study_name, study.trials, lines)
            for _ in range(2):
                study, lines = applied(pp.check(study), *names)
                self.assertEqual((study.study_name, study.trials, lines), first)
        study, lines = applied(pp.check(narrow()), "x")
        self.assertEqual(lines["lr"], LINES["lr"])
        self.assertIn("log=True", applied(pp.check(study), "lr")[1]["lr"])

    def test_a_known_mistake_is_fixed_by_the_lines_that_are_printed(self):
        calls = {
            "degree": 'trial.suggest_int("degree", 2, 5)',
            "kernel": 'trial.suggest_categorical("kernel", ["rbf", "poly"])',
            "lgb_subsample": 'trial.suggest_float("lgb_subsample", 0.5, 1)',
            "lr": 'trial.suggest_float("lr", 0.0001, 1)',
        }

        def suspects(study):
            return {one["parameter"] for one in pp.check(study).findings if one["kind"] == "suspect-range"}

        def objective(lines):
            return lambda trial: len([eval(line, {"trial": trial}) for line in lines.values()]) * trial.number

        for wrap in (lambda function: function, lambda function: pp.flexible(function, widen=False)):
            study = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
            study.optimize(wrap(objective(calls)), n_trials=8)
            self.assertEqual(suspects(study), {"degree", "lgb_subsample", "lr"})
            with contextlib.redirect_stdout(io.StringIO()) as out:
                study = pp.check(study).apply("suspect-range")
            printed = [line for line in out.getvalue().splitlines() if line.startswith(("trial.", "(trial."))]
            study.optimize(wrap(objective({**calls, **{line.split('"')[1]: line for line in printed}})), n_trials=8)
            new = study.trials[8:]
            self.assertEqual(
                {(one.params["kernel"], "degree" in one.params) for one in new}, {("rbf", False), ("poly", True)}
            )
            self.assertTrue(all(one.distributions["lr"].log and "lgb_subsample_freq" in one.params for one in new))
            self.assertEqual(suspects(study), set())

    def test_it_finds_and_makes_what_the_command_does(self):
        study = narrow(storage="sqlite:///s.db")
        report = pp.check(study)
        self.assertEqual(report.findings, json.loads(command("check", "s.db", "--json")))
        self.assertEqual(pp.check("sqlite:///s.db").findings, report.findings)
        self.assertTrue(str(report).endswith(command("check", "s.db").strip()))
        code = command("check", "s.db", "--code")
        pasted = {"study": study}
        copy = applied(report)[0]
        trials = copy.trials
        exec(code[code.index("def parzen_carry_over") :], pasted)
        self.assertEqual((pasted["study"].study_name, pasted["study"].trials), (copy.study_name, trials))

    def test_a_copy_that_the_first_release_named_goes_on(self):
        study = narrow(storage="sqlite:///s.db")
        report = pp.check(study)
        name = applied(report)[0].study_name
        stored = name.replace("-fixed-", "-mended-")
        url = "sqlite:///s.db"
        optuna.copy_study(from_study_name=name, from_storage=url, to_storage=url, to_study_name=stored)
        optuna.delete_study(study_name=name, storage=url)
        copy, lines = applied(report)
        self.assertEqual(copy.study_name, stored)
        copy.optimize(lambda trial: -eval(lines["x"]) + 0 * eval(lines["lr"]), n_trials=50)
        self.assertRegex(applied(pp.check(copy))[0].study_name, "^net-fixed-[0-9a-f]{6}$")

    def test_a_name_stays_text_and_no_style_leaves_the_report(self):
        study = optuna.create_study(study_name=ODD, sampler=optuna.samplers.RandomSampler(0))
        study.optimize(lambda trial: trial.suggest_float(ODD, 1, 2), n_trials=60)
        report = pp.check(study)
        report.save("r.html")
        for html in [report._repr_html_(), Path("r.html").read_text()]:
            self.assertIn("&#60;img src=x", html)
            self.assertNotIn("<img", html)
        self.assertNotIn("\x1b", str(report))
        self.assertIn("parzen_carry_over", Path("r.html").read_text())
        self.assertIn("report.apply()", report._repr_html_())

    def test_a_large_study_s_report_is_small_enough_to_save(self):
        def objective(trial):
            return sum(trial.suggest_float(f"x{index}", 1, 2) for index in range(10))

        study = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
        study.optimize(objective, n_trials=1000)
        html = pp.check(study)._repr_html_()
        self.assertGreater(html.count("<figure>"), 8)
        self.assertLess(len(json.dumps(html)), 300_000)

    def test_a_wrong_argument_names_the_fix(self):
        study = narrow()
        report = pp.check(study)
        self.assertRaisesRegex(pp.ParzenError, 'no fix for "xx"; choose from .*x', report.apply, "xx")
        self.assertRaisesRegex(TypeError, r'apply\("lr".*got list', report.apply, ["x"])
        self.assertRaisesRegex(ValueError, "ends in .html", report.save, "study.db")
        self.assertRaisesRegex(pp.ParzenError, "no trials yet", pp.check, optuna.create_study())
        table = pp.check(study.trials_dataframe(), direction="minimize")
        self.assertRaisesRegex(pp.ParzenError, "optuna.load_study", table.apply)


if __name__ == "__main__":
    unittest.main()
