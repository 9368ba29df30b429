"""The nearest that Optuna comes to each job of the command. `peer.py JOB ARGUMENTS` counts the trials it saw."""

import importlib
import json
import math
import random
import subprocess
import sys

job, *arguments = sys.argv[1:]
package = importlib.import_module("rustuna" if job == "formula" else "optuna")
if job != "formula":
    package.logging.set_verbosity(package.logging.ERROR)


def network(trial):
    params = {
        "lr": trial.suggest_float("lr", 1e-5, 1, log=True),
        "decay": trial.suggest_float("decay", 1e-8, 0.1, log=True),
        "drop": trial.suggest_float("drop", 0, 0.8, step=0.05),
        "depth": trial.suggest_int("depth", 2, 12),
        "width": trial.suggest_int("width", 16, 1024, log=True),
        "opt": trial.suggest_categorical("opt", ["adam", "sgd", "rmsprop"]),
    }
    if params["opt"] == "sgd":
        params["mom"] = trial.suggest_float("mom", 0, 1)
    return params


def loss(trial):
    p = network(trial)
    rates = (math.log10(p["lr"]) + 3) ** 2 + abs(math.log10(p["decay"]) + 5) / 10
    shape = (p["drop"] - 0.2) ** 2 + abs(p["depth"] - 7) / 5 + 30 / p["width"]
    return rates + shape + ((p["mom"] - 0.9) ** 2 if p["opt"] == "sgd" else 0.1) + random.gauss(0, 0.05)


def tuned(objective, trials, sampler=None, **options):
    study = package.create_study(sampler=sampler or package.samplers.TPESampler(seed=0), **options)
    study.optimize(objective, n_trials=int(trials))
    return study


def journal(path):
    return package.storages.JournalStorage(package.storages.journal.JournalFileBackend(path))


def load(path):
    return package.load_study(
        study_name=None, storage=journal(path) if path.endswith("journal") else f"sqlite:///{path}"
    )


def size(study):
    return len(study.get_trials(deepcopy=False))


def formula(trials):
    return len(tuned(loss, trials).trials)


def script(trials, command, path):
    def objective(trial):
        return float(subprocess.check_output(command, shell=True, input=json.dumps(network(trial)), text=True))

    return size(tuned(objective, trials, storage=journal(path)))


def boosting(trials):
    import xgboost
    from sklearn.datasets import load_breast_cancer

    data = xgboost.DMatrix(*load_breast_cancer(return_X_y=True))

    def objective(trial):
        params = {
            "objective": "binary:logistic",
            "learning_rate": trial.suggest_float("learning_rate", 0.02, 0.5, log=True),
            "max_depth": trial.suggest_int("max_depth", 2, 8),
            "subsample": trial.suggest_float("subsample", 0.5, 1, step=0.05),
        }
        return xgboost.cv(params, data, 50, 3, stratified=True, early_stopping_rounds=10)["test-logloss-mean"].min()

    return size(tuned(objective, trials))


def race(trials, seeds):
    samplers = [package.samplers.TPESampler, package.samplers.RandomSampler]
    return min(size(tuned(loss, trials, sampler(seed=seed))) for sampler in samplers for seed in range(int(seeds)))


def check(path):
    study = load(path)
    print(study.best_trial, package.importance.get_param_importances(study), file=sys.stderr)
    return size(study)


def report(path, page):
    study, plots = load(path), package.visualization
    with open(page, "w") as file:
        for plot in (plots.plot_optimization_history, plots.plot_param_importances, plots.plot_slice):
            file.write(plot(study).to_html(full_html=False, include_plotlyjs=False))
    return size(study)


def compare(*paths):
    frames = [load(path).trials_dataframe() for path in paths]
    print(*(frame.describe() for frame in frames), file=sys.stderr)
    return len(frames[0])


def csv(path):
    return load(path).trials_dataframe().to_csv().count("\n") - 1


print(globals()[job](*arguments))
