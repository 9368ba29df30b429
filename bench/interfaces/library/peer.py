"""Runs one task on Optuna or Rustuna as ours.js does on the library, and prints its losses."""

import importlib
import json
import math
import sys

task = json.load(sys.stdin)
peer, sampler, *pruner = sys.argv[1:]
package = importlib.import_module(peer.lower())
objectives = task.get("objectives", 1)


def place_of(trial, name, declared):
    if "choices" in declared:
        choices = declared["choices"]
        return choices.index(trial.suggest_categorical(name, choices)) / len(choices)
    low, high = declared["low"], declared["high"]
    suggest = trial.suggest_int if declared["type"] == "int" else trial.suggest_float
    value = suggest(name, low, high, **{key: declared[key] for key in ("log", "step") if key in declared})
    return math.log(value / low) / math.log(high / low) if "log" in declared else (value - low) / (high - low)


def loss_of(places, number, objective):
    loss, before = 0.02 * math.sin(number * number), 0
    for index, place in places.items():
        offset = place - (0.37 * index + 0.3 * objective + 0.2) % 1
        loss += (offset + before / 2) ** 2 / (1 + index % 3) + 0.05 * math.sin(9 * offset) ** 2
        before = offset
    return loss


def evaluate(trial):
    space = task["space"]
    places = {}
    for index, (name, declared) in enumerate(space.items()):
        parents = declared.get("when", {}).items()
        if all(trial.suggest_categorical(parent, space[parent]["choices"]) in values for parent, values in parents):
            places[index] = place_of(trial, name, declared)
    if trial.number % 50 == 49:
        raise ArithmeticError
    losses = [loss_of(places, trial.number, objective) for objective in range(objectives)]
    for epoch in range(1, task.get("epochs", 0) + 1):
        trial.report(losses[0] + 1 / epoch, epoch)
        if trial.should_prune():
            raise package.TrialPruned
    return losses if objectives > 1 else losses[0]


grid = [{name: declared["choices"] for name, declared in task["space"].items()}] if sampler == "GridSampler" else []
options = {"sampler": getattr(package.samplers, sampler)(*grid, seed=0), "directions": ["minimize"] * objectives}
if peer == "Optuna":
    package.logging.set_verbosity(package.logging.ERROR)
if pruner:
    options["pruner"] = getattr(package.pruners, pruner[0])()
if "file" in task:
    options.update(storage=package.storages.JournalFileStorage(task["file"]), study_name="study", load_if_exists=True)
study = package.create_study(**options)
if "loop" in task:
    for _ in range(task["trials"]):
        trial = study.ask()
        try:
            study.tell(trial.number, evaluate(trial))
        except ArithmeticError:
            study.tell(trial.number, state=package.trial.TrialState.FAIL)
else:
    study.optimize(evaluate, n_trials=task["trials"], catch=(ArithmeticError,))
print(json.dumps([trial.values[0] if trial.values else None for trial in study.trials]))
