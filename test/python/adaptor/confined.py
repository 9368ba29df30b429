"""Runs objectives with dependent bounds, and with fixed or queued values, into journals: KIND FOLDER."""

import sys
import warnings

import optuna
from journal import journal
from optuna.samplers import PartialFixedSampler, RandomSampler

from parzen_playground import Sampler

kind, folder = sys.argv[1:]
optuna.logging.set_verbosity(optuna.logging.CRITICAL)
warnings.simplefilter("ignore")
STEP = 0.25 if kind == "hill-climb" else None
ours = Sampler(kind, seed=7)


def create(name, sampler=ours):
    storage = journal(f"{folder}/{name}.log")
    return optuna.create_study(study_name=name, storage=storage, sampler=sampler)


def triangle(trial):
    """It has 21 points, and a sampler that ignored the bound would want m = 6 with n = 2."""
    n = trial.suggest_int("n", 1, 6)
    return (n - 2) ** 2 + (trial.suggest_int("m", 1, n) - 6) ** 2


def chain(trial):
    """It has 28 points. One bound is no copy of a parameter, and the other is a lower one."""
    n = trial.suggest_int("n", 2, 7)
    m = trial.suggest_int("m", 1, n // 2)
    return n - 3 * m + trial.suggest_int("k", m + 1, 4) + (n - 4) ** 2


def shares(trial):
    a = trial.suggest_float("a", 0, 8, step=STEP)
    return (a - 6) ** 2 + (trial.suggest_float("b", 0, 8 - a, step=STEP) - 6) ** 2


def valley(trial):
    """The best x is y, and the best y is -3."""
    x, y = (trial.suggest_float(name, -5, 5, step=STEP) for name in "xy")
    return (x - y) ** 2 + (y + 3) ** 2 / 10


def cube(trial):
    return sum((trial.suggest_int(name, 0, 3) - 1) ** 2 for name in "xyz")


create("triangle").optimize(triangle, n_trials=40)
create("chain").optimize(chain, n_trials=40)
create("shares").optimize(shares, n_trials=40)

study = create("batches")
for _ in range(5):
    batch = [study.ask() for _ in range(4)]
    for trial in reversed(batch):
        study.tell(trial, chain(trial))

study = create("fixed", RandomSampler(seed=1))
study.optimize(valley, n_trials=60)
study.sampler = PartialFixedSampler({"y": 3}, ours)
study.optimize(valley, n_trials=20)
study.sampler = ours
study.optimize(valley, n_trials=3)

study = create("queued", RandomSampler(seed=1))
study.optimize(valley, n_trials=60)
study.sampler = ours
for y in [3, -3] * 5:
    study.enqueue_trial({"y": y})
study.optimize(valley, n_trials=10)

create("beyond", PartialFixedSampler({"y": 6, "unused": 1}, ours)).optimize(valley, n_trials=30)
create("slice", PartialFixedSampler({"y": 3}, ours)).optimize(cube, n_trials=25)
