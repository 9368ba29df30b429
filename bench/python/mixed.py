"""A search like people's: ten mixed parameters with a condition, noise, and trials that are pruned or fail."""

import math
import random

import optuna

import parzen_playground as pp

# As an experiment file has them. The best `lr` lies beyond its range, so there is a bound to move and a fix to apply.
SPACE = {
    "lr": {"type": "float", "low": 1e-5, "high": 1e-3, "log": True},
    "decay": {"type": "float", "low": 1e-8, "high": 0.1, "log": True},
    "dropout": {"type": "float", "low": 0, "high": 0.6, "step": 0.05},
    "layers": {"type": "int", "low": 1, "high": 8},
    "units": {"type": "int", "low": 16, "high": 1024, "log": True},
    "batch": {"type": "int", "low": 16, "high": 256, "step": 16},
    "warmup": {"type": "float", "low": 0, "high": 0.3},
    "activation": {"type": "categorical", "choices": ["relu", "gelu", "tanh"]},
    "optimizer": {"type": "categorical", "choices": ["adam", "sgd", "rmsprop"]},
    "momentum": {"type": "float", "low": 0.5, "high": 0.99, "when": {"optimizer": ["sgd"]}},
}
noise = random.Random(0)
optuna.logging.set_verbosity(optuna.logging.ERROR)


def loss(params):
    if noise.random() < 0.03:
        return math.nan
    return (
        0.3 * abs(math.log10(params["lr"]) + 2.4)
        + 0.02 * abs(math.log10(params["decay"]) + 4)
        + (params["dropout"] - 0.03 * params["layers"]) ** 2
        + 0.05 * abs(math.log2(params["units"] * params["layers"]) - 9)
        + abs(params["batch"] - 96) / 2000
        + 0.1 * (params["activation"] == "tanh")
        + (abs(params.get("momentum", 0) - 0.9) if params["optimizer"] == "sgd" else 0.05)
        + noise.gauss(0, 0.02)
    )


def suggested(trial, names):
    params = {}
    for name in names:
        keywords = dict(SPACE[name])
        if all(params[parent] in values for parent, values in keywords.pop("when", {}).items()):
            params[name] = getattr(trial, f"suggest_{keywords.pop('type')}")(name, **keywords)
    return params


def trained(trial, params):
    value = loss(params)
    for epoch in range(3):
        trial.report(value + 1 / (1 + epoch), epoch)
        if value > 1.1:
            raise optuna.TrialPruned
    return value


def objective(trial):
    return trained(trial, suggested(trial, SPACE))


def finished(trials, is_flexible=False):
    """A study in memory. Its trials are random, to save time, and the sampler that it has now is TPE."""
    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
    study.optimize(pp.flexible(objective) if is_flexible else objective, trials)
    study.sampler = optuna.samplers.TPESampler(seed=0)
    return study
