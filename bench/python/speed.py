"""Times one study of the sphere inside Optuna: SAMPLER PARAMETERS TRIALS. Starting the sampler is included."""

import json
import os
import sys
import time

import optuna

import parzen_playground

kind, parameters, trials = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
optuna.logging.set_verbosity(optuna.logging.ERROR)


def sphere(trial):
    return sum(trial.suggest_float(f"x{index}", -5, 5) ** 2 for index in range(parameters))


def best():
    sampler = optuna.samplers.TPESampler(seed=0) if kind == "optuna" else parzen_playground.Sampler(kind, seed=0)
    study = optuna.create_study(sampler=sampler)
    study.optimize(sphere, n_trials=trials)
    return study.best_value


wall, cpu = time.perf_counter(), sum(os.times()[:4])
value = best()
# A child's time counts only once it has ended.
for child in list(parzen_playground._child._children):
    child.close()
times = os.times()
seconds = {"wall": time.perf_counter() - wall, "cpu": sum(times[:4]) - cpu, "child": sum(times[2:4])}
print(json.dumps({**seconds, "best": value, "version": optuna.__version__}))
