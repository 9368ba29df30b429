"""What the adaptor does when things go wrong, and `tune`. adaptor.test.ts runs this."""

import contextlib
import io
import json
import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np
import optuna
from journal import journal

from parzen_playground import ParzenError, Sampler, _child, tune

optuna.logging.set_verbosity(optuna.logging.CRITICAL)

X = {"type": "float", "low": -5, "high": 5}
PLAN = {
    "version": 1,
    "defaults": {"y": 0},
    "steps": [{"space": {"x": X}, "trials": 12}, {"space": {"y": X}, "trials": 6, "sampler": {"kind": "frontier"}}],
}


def bowl(trial):
    return (trial.suggest_float("x", -5, 5) - 3) ** 2 + trial.suggest_int("n", 0, 9)


def loss(params):
    return (params["x"] - 3) ** 2 + (params["y"] + 1) ** 2


def children(pid=None):
    tasks = Path(f"/proc/{pid or os.getpid()}/task")
    return [int(child) for listed in tasks.glob("*/children") for child in listed.read_text().split()]


def has_ended(pid):
    for _ in range(300):
        try:
            if ") Z " in Path(f"/proc/{pid}/stat").read_text():
                return True
        except OSError:
            return True
        time.sleep(0.1)
    return False


def points(study):
    return [trial.params for trial in study.trials]


def saved(path="out.json"):
    return json.loads(Path(path).read_text())["trials"]


class InFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.mkdtemp()
        os.chdir(folder)
        self.addCleanup(shutil.rmtree, folder)
        for child in list(_child._children):
            child.close()

    def stand_in(self, script):
        Path("parzen").write_text(f"#!/bin/sh\n{script}\n")
        Path("parzen").chmod(0o755)
        return mock.patch.dict(os.environ, PATH=os.getcwd())

    def script(self, text):
        """A program in a group of its own, as a terminal starts it, once it has printed a line."""
        pipe = subprocess.PIPE
        process = subprocess.Popen([sys.executable, "-c", text], stdout=pipe, stderr=pipe, start_new_session=True)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process, process.stdout.readline()


class SamplerTest(InFolder):
    """These run under each version of Optuna."""

    def test_a_stored_study_of_tuples_goes_on_in_another_process(self):
        script = """if True:
            import optuna, parzen_playground
            sampler = parzen_playground.Sampler("tpe")
            study = optuna.create_study(storage="sqlite:///s.db", study_name="s", sampler=sampler, load_if_exists=True)
            study.optimize(lambda trial: print(trial.suggest_categorical("h", [(64,), (8, 8)])) or 0, n_trials=1)
        """
        for _ in range(2):
            ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
            self.assertIn(ran.stdout.strip(), ["(64,)", "(8, 8)"])

    def test_a_killed_child_or_a_pickle_changes_no_trial(self):
        straight, broken = (optuna.create_study(sampler=Sampler("frontier", seed=np.int64(3))) for _ in range(2))
        straight.optimize(bowl, n_trials=24)
        broken.optimize(bowl, n_trials=12)
        for child in children():
            os.kill(child, signal.SIGKILL)
        with self.assertWarnsRegex(UserWarning, "code -9; starting it again"):
            broken.optimize(bowl, n_trials=6)
        broken = pickle.loads(pickle.dumps(broken))
        broken.optimize(bowl, n_trials=6)
        self.assertEqual(points(broken), points(straight))

    def test_a_child_that_cannot_come_back_stops_the_study(self):
        study = optuna.create_study(sampler=Sampler("tpe"))
        study.optimize(bowl, n_trials=2)
        os.kill(*children(), signal.SIGKILL)
        with self.stand_in("exit 3"), self.assertWarns(UserWarning), self.assertRaisesRegex(ParzenError, "code 3"):
            study.optimize(bowl, n_trials=5, catch=Exception)
        self.assertEqual([trial.state.name for trial in study.trials], ["COMPLETE", "COMPLETE", "FAIL"])
        study.optimize(bowl, n_trials=1)

    def test_ctrl_c_in_the_middle_of_an_answer(self):
        study, other = (optuna.create_study(sampler=Sampler("tpe")) for _ in range(2))
        for each in [study, other]:
            each.optimize(bowl, n_trials=2)
        with mock.patch.object(_child.Child, "receive", side_effect=KeyboardInterrupt):
            self.assertRaises(KeyboardInterrupt, study.optimize, bowl, n_trials=1)
        other.optimize(bowl, n_trials=1)
        study.optimize(bowl, n_trials=1)
        self.assertEqual(study.trials[2].state.name, "FAIL")
        self.assertEqual(json.loads(study.trials[3].system_attrs["parzen"])["number"], 3)

    def test_forks_get_children_of_their_own(self):
        storage = journal("study.log")
        study = optuna.create_study(storage=storage, sampler=Sampler("frontier"))
        study.optimize(bowl, n_trials=2)
        mine = children()
        forks = [multiprocessing.get_context("fork").Process(target=study.optimize, args=(bowl, 5)) for _ in range(2)]
        for fork in forks:
            fork.start()
        for fork in forks:
            fork.join()
        study.optimize(bowl, n_trials=2)
        self.assertEqual([trial.state.name for trial in study.trials], ["COMPLETE"] * 14)
        self.assertEqual(children(), mine)

    def test_each_trial_sends_only_what_has_changed(self):
        study = optuna.create_study(sampler=Sampler("tpe"))
        study.optimize(bowl, n_trials=30)
        with mock.patch.object(_child.Child, "send", autospec=True, side_effect=_child.Child.send) as send:
            study.optimize(bowl, n_trials=2)
        sent = [[trial["number"] for trial in call.args[1]["trials"]] for call in send.call_args_list]
        self.assertEqual(sent, [[29, 30], [30, 31]])

    def test_a_lone_worker_reads_the_storage_once_for_a_trial(self):
        study = optuna.create_study(sampler=Sampler("tpe"))
        study.optimize(bowl, n_trials=2)
        with mock.patch.object(study._storage, "get_all_trials", wraps=study._storage.get_all_trials) as read:
            study.optimize(bowl, n_trials=3)
        # Optuna itself looks for queued trials.
        ours = [call for call in read.call_args_list if call.kwargs["states"] != (optuna.trial.TrialState.WAITING,)]
        self.assertEqual(len(ours), 3)

    def test_a_climb_refuses_a_continuous_range_until_it_is_mended(self):
        study = optuna.create_study(sampler=Sampler("hill-climb", start={"x": 2}))
        self.assertRaisesRegex(ParzenError, '"x".*give it a "step"', study.optimize, bowl, n_trials=3)
        study.optimize(lambda trial: abs(trial.suggest_float("x", -5, 5, step=1) - 4), n_trials=4)
        self.assertEqual([params["x"] for params in points(study)[1:]], [2, 1, 3, 4])

    def test_a_spent_space_stops_the_study_until_it_is_widened(self):
        study = optuna.create_study(sampler=Sampler("frontier"))
        with self.assertWarnsRegex(UserWarning, "Every point has been tried"):
            study.optimize(lambda trial: -trial.suggest_int("n", 1, 4), n_trials=20)
        self.assertEqual(sorted(params["n"] for params in points(study)), [1, 2, 3, 4, 4])
        study.optimize(lambda trial: -trial.suggest_int("n", 1, 6), n_trials=3)
        self.assertEqual(study.best_params, {"n": 6})

    def test_odd_values_come_back_as_they_were_given(self):
        choices = [int, str, (1, 2), 0.1, None, True, "True", 2**70]

        def objective(trial):
            self.assertIn(trial.suggest_categorical("__proto__", choices), choices)
            self.assertIs(type(trial.suggest_int("seed", 0, 2**63)), int)
            self.assertIs(type(trial.suggest_float("one", 1, 3, step=1)), float)
            trial.report(float("nan"), 0)
            return [float("inf"), float("nan"), 1.0][trial.number % 3]

        study = optuna.create_study(sampler=Sampler("tpe", seed=0))
        with self.assertWarnsRegex(UserWarning, "Choices for a categorical"):
            study.optimize(objective, n_trials=30)
        self.assertEqual(len(study.get_trials(states=[optuna.trial.TrialState.COMPLETE])), 20)


class ChildTest(InFolder):
    def test_missing_or_mismatched_command(self):
        with mock.patch.dict(os.environ, PATH=os.getcwd()), self.assertRaisesRegex(ParzenError, "cannot start parzen"):
            Sampler("tpe")
        for script, cause in [
            ("echo 'neither a command nor a file' >&2; exit 2", "code 2: neither a command"),
            ("read line; echo '{\"protocol\": 2}'; read line", "it speaks protocol 2"),
            ("echo Welcome; read line; read line", "Welcome"),
        ]:
            with self.stand_in(script), self.assertRaisesRegex(ParzenError, f"does not speak.*{cause}.*pip"):
                Sampler("tpe")
        self.assertEqual(children(), [])

    def test_bad_settings_are_refused_at_once(self):
        for kind, settings, words in [
            ("tpee", {}, 'must be "tpe" or'),
            ("tpe", {"startup_trial": 3}, "startup_?[tT]rials"),
            ("tpe", {"gamma": 2}, "at most 1"),
            ("grid", {}, "whole space beforehand"),
        ]:
            with self.assertRaisesRegex(ParzenError, words):
                Sampler(kind, **settings)

    def test_samplers_in_threads_share_one_child_and_keep_their_own_trials(self):
        def run(seed):
            study = optuna.create_study(sampler=Sampler("tpe", seed=seed, startup_trials=3))
            study.optimize(bowl, n_trials=8)
            return points(study)

        alone = [run(seed) for seed in range(4)]
        mine = children()
        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(run, range(4))), alone)
        self.assertRaises(ParzenError, Sampler, "tpee")
        self.assertEqual((children(), len(mine)), (mine, 1))

    def test_the_child_forgets_a_sampler_that_is_gone(self):
        session = _child.Session(tuple)
        with mock.patch.object(_child.Child, "send", autospec=True, side_effect=_child.Child.send) as send:
            session.talk(lambda ask, _: ask({"op": "hello"}))
            number = send.call_args.args[1]["session"]
            del session
            _child.ask({"op": "hello"})
        self.assertIn(number, send.call_args.args[1]["forget"])

    def test_the_child_ends_with_a_killed_python_though_a_fork_lives_on(self):
        process, line = self.script(
            "import os, time, parzen_playground\n"
            "sampler = parzen_playground.Sampler('tpe')\n"
            "fork = os.fork()\n"
            "fork and print(fork, flush=True)\n"
            "time.sleep(600)"
        )
        self.addCleanup(os.kill, int(line), signal.SIGKILL)
        (child,) = set(children(process.pid)) - {int(line)}
        process.kill()
        self.assertTrue(has_ended(child))


class TuneTest(InFolder):
    def setUp(self):
        super().setUp()
        self.said = io.StringIO()
        redirect = contextlib.redirect_stderr(self.said)
        redirect.__enter__()
        self.addCleanup(redirect.__exit__, None, None, None)

    def test_it_makes_the_trials_of_parzen_run(self):
        Path("plan.json").write_text(json.dumps({**PLAN, "objective": {"formula": "abs(x - 3) + abs(y + 1)"}}))
        best = tune(Path("plan.json"), lambda params: np.float64(abs(params["x"] - 3) + abs(params["y"] + 1)))
        trials = json.loads(
            subprocess.check_output(["parzen", "run", "plan.json", "--json"], stderr=subprocess.DEVNULL)
        )["trials"]
        self.assertEqual([trial["params"] for trial in saved("plan.study.json")], [trial["params"] for trial in trials])
        self.assertEqual(best, min(trials, key=lambda trial: trial["values"])["params"])
        self.assertEqual(sorted(os.listdir()), ["plan.json", "plan.study.json"])
        self.assertEqual(children(), [])

    def test_a_whole_float_stays_a_float(self):
        space = {
            "share": {"type": "float", "low": 1, "high": 2, "step": 1},
            "count": {"type": "int", "low": 1, "high": 1},
            "choice": {"type": "categorical", "choices": [1.0]},
        }
        plan = {"version": 1, "defaults": {"held": 1.0, "on": True}, "steps": [{"space": space, "trials": 1}]}
        Path("plan.json").write_text(json.dumps(plan))
        for given in [plan, "plan.json"]:
            seen = []
            best = tune(given, lambda params, seen=seen: seen.append(params) or 0)
            for params in [*seen, best]:
                kinds = {name: type(value) for name, value in params.items()}
                self.assertEqual(kinds, {"share": float, "count": int, "choice": float, "held": float, "on": bool})

    def test_pruner_constraints_and_workers(self):
        epochs = []

        def objective(params, report):
            for epoch in range(3):
                report(epoch, np.float32(abs(params["x"] - 3)))
                epochs.append(epoch)
            return {"value": abs(params["x"] - 3), "constraints": [params["x"] - 2], "attrs": {"at": np.arange(2)}}

        step = {"space": {"x": X}, "trials": 25, "workers": 2, "pruner": {"kind": "median"}}
        self.assertLessEqual(tune({"version": 1, "steps": [step]}, objective, "out.json")["x"], 2)
        states = [trial["state"] for trial in saved()]
        self.assertEqual(set(states), {"complete", "pruned"})
        self.assertEqual(len(epochs), 3 * states.count("complete"))
        self.assertEqual(saved()[0]["attrs"], {"at": [0, 1]})

    def test_it_goes_on_after_ctrl_c_and_refuses_to_lose_results(self):
        calls = []

        def objective(params):
            calls.append(params)
            if len(calls) == 5:
                raise KeyboardInterrupt
            return loss(params)

        self.assertRaises(KeyboardInterrupt, tune, PLAN, objective, "out.json")
        self.assertEqual([trial["state"] for trial in saved()], ["complete"] * 4 + ["running"])
        self.assertIn("All the trials are in out.json", self.said.getvalue())
        best = tune(PLAN, objective, "out.json")
        self.assertEqual((len(calls), best), (19, tune(PLAN, loss, "straight.json")))
        self.assertEqual((tune(PLAN, objective, "out.json"), len(calls)), (best, 19))
        self.assertRaisesRegex(ParzenError, "new_objective=True", tune, PLAN, loss, "out.json")
        self.assertRaisesRegex(ParzenError, "overwrite=True", tune, {**PLAN, "seed": 1}, objective, "out.json")
        tune(PLAN, loss, "out.json", more=2, new_objective=True)
        self.assertEqual(len(saved()), 20)

    def test_failures_stop_it_with_their_cause(self):
        with self.assertRaisesRegex(ParzenError, "10 failures in a row.*KeyError: 'z'") as caught:
            tune(PLAN, lambda params: params["z"], "out.json")
        self.assertIsInstance(caught.exception.__cause__, KeyError)
        self.assertRaisesRegex(ParzenError, "returned null", tune, PLAN, lambda params: None, max_failures=1)
        self.assertRaisesRegex(ParzenError, "steps", tune, {"version": 1}, loss)
        self.assertRaisesRegex(ParzenError, "absent.json", tune, "absent.json", loss)

    def test_a_child_that_dies_loses_no_result(self):
        def objective(params):
            if len(saved()) == 3:
                os.kill(*children(), signal.SIGKILL)
            return loss(params)

        self.assertRaisesRegex(ParzenError, "ended with code -9", tune, PLAN, objective, "out.json")
        self.assertEqual([trial["state"] for trial in saved()][:3], ["complete"] * 3)

    def test_a_signal_to_python_saves_and_leaves_no_child(self):
        for number in [signal.SIGINT, signal.SIGKILL]:
            process, _ = self.script(
                "import signal, time, parzen_playground\n"
                "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
                "values = [1, 2, 3]\n"
                "def objective(params):\n"
                "    return values.pop() if values else print(flush=True) or time.sleep(600)\n"
                f"parzen_playground.tune({PLAN}, objective, 'out.json', overwrite=True)"
            )
            (child,) = children(process.pid)
            os.killpg(process.pid, number)
            process.communicate()
            self.assertTrue(has_ended(child))
            self.assertEqual([trial.get("values") for trial in saved()], [[3], [2], [1], None])
            self.assertEqual(os.listdir(), ["out.json"])


if __name__ == "__main__":
    unittest.main()
