"""Runs pasted code, which widens x from 0..1 to 0..4, after each kind of sampler has run. Prints what it then tries."""

import importlib.util
import json
import random
import sys
import warnings

import optuna
from optuna import samplers


class Remembering(samplers.RandomSampler):
    """Like other people's samplers, and QMCSampler before Optuna 4.9, it keeps the first ranges that it sees."""

    space = None

    def infer_relative_search_space(self, study, trial):
        self.space = self.space or dict(study.trials[0].distributions)
        return self.space

    def sample_relative(self, study, trial, search_space):
        return {name: random.uniform(d.low, d.high) for name, d in search_space.items()}


class TakingTurns(samplers.RandomSampler):
    def __init__(self, *inner):
        super().__init__()
        self.inner = {"samplers": list(inner), "owner": self}

    def infer_relative_search_space(self, study, trial):
        return self.inner["samplers"][trial.number % 2].infer_relative_search_space(study, trial)

    def sample_relative(self, study, trial, search_space):
        return self.inner["samplers"][trial.number % 2].sample_relative(study, trial, search_space)


def tpe(**settings):
    return samplers.TPESampler(seed=0, n_startup_trials=3, multivariate=True, **settings)


def fixed(sampler):
    return samplers.PartialFixedSampler({"z": 0.5}, sampler)


KINDS = {
    "tpe": tpe,
    "nsga2": lambda: samplers.NSGAIISampler(seed=0, population_size=3),
    "nsga3": lambda: samplers.NSGAIIISampler(seed=0, population_size=3),
    "remembering": Remembering,
    "taking turns": lambda: TakingTurns(tpe(), Remembering()),
}
# Optuna 3.6 cannot run it inside PartialFixedSampler at all.
if not optuna.__version__.startswith("3."):
    KINDS["grouped tpe"] = lambda: tpe(group=True)
if importlib.util.find_spec("scipy"):
    KINDS["qmc"] = lambda: samplers.QMCSampler(seed=0)
if importlib.util.find_spec("cmaes"):
    KINDS["cma"] = lambda: samplers.CmaEsSampler(seed=0, popsize=4)
    KINDS["separable cma"] = lambda: samplers.CmaEsSampler(seed=0, popsize=4, use_separable_cma=True)


def highest(sampler):
    def objective(high):
        return lambda t: -t.suggest_float("x", 0, high) + t.suggest_float("y", 0, 1) + t.suggest_float("z", 0, 1)

    study = optuna.create_study(sampler=sampler)
    study.optimize(objective(1), n_trials=10)
    scope = {"study": study, "old": "mine"}
    exec(sys.argv[1], scope)
    assert {name for name in scope if not name.startswith("parzen_")} == {"__builtins__", "study", "old"}
    assert scope["old"] == "mine"
    copy = scope["study"]
    copy.optimize(objective(4), n_trials=30)
    assert copy.sampler is sampler and len(copy.trials) == 40
    assert sampler.infer_relative_search_space(copy, copy.trials[-1])["x"].high == 4
    assert {trial.distributions["x"].high for trial in study.trials} == {1}
    return max(trial.params["x"] for trial in copy.trials)


random.seed(0)
warnings.simplefilter("ignore")
optuna.logging.set_verbosity(optuna.logging.ERROR)
print(json.dumps({name: [highest(make()), highest(fixed(fixed(make())))] for name, make in KINDS.items()}))
