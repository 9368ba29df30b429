"""Flexible studies for flexible.test.ts to open: `moved URL`, or `workers URL SAMPLER`."""

import multiprocessing
import os
import signal
import sys
import time

import optuna

import parzen_playground as pp
from parzen_playground._flexible import move

task, url, *rest = sys.argv[1:]
optuna.logging.set_verbosity(optuna.logging.ERROR)
SAMPLERS = {"stock": optuna.samplers.TPESampler, "gp": lambda seed: pp.Sampler("gp", seed)}


def bowl(trial):
    return (trial.suggest_int("x", 0, 5) - 30) ** 2 / 10 + (trial.suggest_float("y", 0.001, 1) - 0.3) ** 2


def moved():
    """A bound widens by itself, and then the user gives y a log scale."""
    for name, sampler in SAMPLERS.items():
        study = optuna.create_study(study_name=name, storage=url, sampler=sampler(seed=0))
        objective = pp.flexible(bowl, limits={"x": (0, 10)})
        study.optimize(objective, n_trials=22)
        move(study, {"y": {"type": "float", "low": 0.001, "high": 1, "log": True}}, "y should be on a log scale.")
        study.optimize(objective, n_trials=3)


def work(index, ready):
    study = optuna.load_study(study_name=rest[0], storage=url, sampler=SAMPLERS[rest[0]](seed=index))
    begun = []

    def objective(trial):
        value = bowl(trial)
        begun.append(trial)
        if index == 0 and len(begun) == 6:
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(0.05)
        return value

    ready.wait()
    study.optimize(pp.flexible(objective), n_trials=12)


def workers():
    """Four processes share a study, and one is killed half way. A fifth then has only the storage to go by."""
    study = optuna.create_study(study_name=rest[0], storage=url)
    context = multiprocessing.get_context("spawn")
    ready = context.Barrier(4)
    processes = [context.Process(target=work, args=(index, ready)) for index in range(4)]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [-signal.SIGKILL, 0, 0, 0]
    print(pp.ranges(study))
    study.optimize(pp.flexible(bowl, widen=False), n_trials=1)
    # Optuna checks here that every value lies within its recorded range.
    optuna.create_study().add_trials([trial for trial in study.trials if trial.state.is_finished()])


if __name__ == "__main__":
    {"moved": moved, "workers": workers}[task]()
