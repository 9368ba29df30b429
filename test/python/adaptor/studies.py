"""Runs define-by-run objectives with one of our samplers, and writes each study to a journal: KIND FOLDER."""

import pickle
import random
import sys
import time

import optuna
from journal import journal

from parzen_playground import Sampler

kind, folder = sys.argv[1:]
optuna.logging.set_verbosity(optuna.logging.CRITICAL)
STEP = 0.25 if kind == "hill-climb" else None
SETTINGS = {} if kind in ("hill-climb", "cma-es") else {"startup_trials": 5}
shared = Sampler(kind, seed=7, **SETTINGS)


def create(name, sampler=shared, **options):
    storage = journal(f"{folder}/{name}.log")
    return optuna.create_study(study_name=name, storage=storage, sampler=sampler, **options)


def number(trial, name, low=-5, high=5):
    return trial.suggest_float(name, low, high, step=STEP)


def bowl(trial, high=5):
    x, y = number(trial, "x", high=high), number(trial, "y")
    return (x - 3) * (x - 3) + (y + 1) * (y + 1)


def branches(trial):
    model = trial.suggest_categorical("model", ["tree", "net", None])
    if model == "tree":
        return abs(trial.suggest_int("depth", 1, 64, log=True) - 9) / 10 + 0.5
    if model is None:
        return 2 + abs(number(trial, "bias"))
    widths = [trial.suggest_int(f"width{at}", 8, 64, step=8) for at in range(trial.suggest_int("layers", 1, 3))]
    return abs(sum(widths) - 80) / 40


def awkward(trial):
    """A float decides a branch, one range follows another parameter, and some trials fail half way."""
    x = number(trial, "x")
    if x < -3:
        raise ValueError("diverged")
    shape = trial.suggest_categorical("shape", [(64,), (32, "é"), float("inf"), 2**60])
    most = trial.suggest_int("most", 1, 9)
    some = trial.suggest_int("some", 0, most)
    return (x - 1) ** 2 + abs(some - 2) + (shape != (64,)) + (abs(number(trial, "extra")) if x > 0 else 1)


def pruned(trial):
    value = bowl(trial)
    for epoch in range(4):
        trial.report(value + 1 / (epoch + 1), epoch)
        if trial.should_prune():
            raise optuna.TrialPruned
    return value + trial.suggest_int("late", 0, 3) / 10


def constrained(trial):
    value = bowl(trial)
    if hasattr(trial, "set_constraint"):
        trial.set_constraint("y", -trial.params["y"])
    return value


def slow(trial):
    time.sleep(random.random() / 50)
    return bowl(trial)


create("bowl").optimize(bowl, n_trials=25)
create("branches").optimize(branches, n_trials=35)
create("awkward").optimize(awkward, n_trials=30, catch=ValueError)
create("pruned", pruner=optuna.pruners.HyperbandPruner(1, 4, 2)).optimize(pruned, n_trials=25)
create("objectives", directions=["minimize", "maximize"]).optimize(lambda t: (bowl(t), t.params["y"]), n_trials=20)
create("threads").optimize(slow, n_trials=25, n_jobs=3)

limited = Sampler(kind, seed=7, constraints_func=lambda trial: [trial.params["x"] - 2], **SETTINGS)
create("constrained", limited).optimize(constrained, n_trials=25)

study = create("widened")
study.optimize(lambda trial: bowl(trial, high=0), n_trials=15)
study = pickle.loads(pickle.dumps(study))
study.optimize(bowl, n_trials=12)
study.optimize(lambda trial: number(trial, "x", 2, 4) + number(trial, "y") + number(trial, "z"), n_trials=5)

study = create("batches")
study.enqueue_trial({"x": 3.0, "y": -1.0})
study.optimize(bowl, n_trials=6)
study.enqueue_trial({"x": 1.0})
for _ in range(4):
    batch = [study.ask() for _ in range(4)]
    for trial in reversed(batch):
        study.tell(trial, bowl(trial))

study = create("adopted", optuna.samplers.RandomSampler(seed=1))
study.optimize(lambda trial: bowl(trial, high=0), n_trials=12)
study.sampler = shared
study.optimize(bowl, n_trials=6)
study.sampler = Sampler(kind, seed=8, **SETTINGS)
study.optimize(bowl, n_trials=4)
