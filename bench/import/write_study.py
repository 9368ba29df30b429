"""Writes one study of N trials x 20 parameters in all three forms: write_study.py FOLDER N [--grow] [--seed=S]

Optuna lays out each storage and one trial. Running the others through it would take half an hour,
so they are copies of that trial's rows with new values. The space is mixed, with a step and a condition.
The values are noisy, a third of the trials are pruned, and a few fail. With --grow there is no CSV,
and each line `FORM NUMBER` of standard input adds that trial.
"""

import argparse
import json
import random
import sqlite3
import sys
import warnings
from datetime import datetime, timedelta, timezone

import optuna
from optuna.samplers import PartialFixedSampler, RandomSampler
from optuna.storages.journal import JournalFileBackend, JournalStorage
from optuna.trial import TrialState

EPOCHS = 10

parser = argparse.ArgumentParser()
parser.add_argument("folder")
parser.add_argument("count", type=int)
parser.add_argument("--grow", action="store_true")
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()
folder, count = options.folder, options.count
optuna.logging.disable_default_handler()
warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
random.seed(options.seed)


def objective(trial):
    for index in range(5):
        trial.suggest_float(f"share_{index}", 0, 1, step=0.05 if index == 3 else None)
        trial.suggest_float(f"rate_{index}", 1e-5, 1, log=True)
        trial.suggest_int(f"size_{index}", 1, 100)
        trial.suggest_categorical(f"kind_{index}", ["adam", "sgd", "rmsprop"])
    for epoch in range(EPOCHS):
        trial.report(value := 2 + 1 / (1 + epoch), epoch)
    return value


def drawn(name):
    share = random.random()
    if name == "share_3":
        return round(20 * share) / 20
    return {"share": share, "rate": 1e-5**share, "size": 1 + int(100 * share), "kind": int(3 * share)}[name[:-2]]


def journal():
    return JournalStorage(JournalFileBackend(f"{folder}/journal"))


for storage in (f"sqlite:///{folder}/sqlite", journal()):
    sampler = PartialFixedSampler({"kind_0": "sgd"}, RandomSampler(options.seed))
    study = optuna.create_study(storage=storage, study_name="large", sampler=sampler)
    study.optimize(objective, n_trials=1)

database = sqlite3.connect(f"{folder}/sqlite")
ranges = dict(database.execute("SELECT param_name, distribution_json FROM trial_params"))
began = datetime.fromisoformat(database.execute("SELECT datetime_complete FROM trials").fetchone()[0])
with open(f"{folder}/journal") as lines:
    records = [json.loads(line) for line in lines][1:]
setting = {record["param_name"]: record for record in records if "param_name" in record}
reporting = next(record for record in records if "intermediate_value" in record)


def outcome(number):
    """The parameters, state, reports, value and times of a trial."""
    params = {name: drawn(name) for name in ranges}
    # Only "sgd" has this one.
    if params["kind_0"] != 1:
        del params["share_4"]
    loss = (params["share_0"] - 0.3) ** 2 + params["rate_0"] + params["size_0"] / 100 + params["kind_1"] / 20
    curve = [loss + 1 / (1 + epoch) + random.gauss(0, 0.03) for epoch in range(EPOCHS)]
    times = [began + timedelta(seconds=10 * number + late) for late in (0, 1 + 8 * random.random())]
    if random.random() < 0.03:
        return params, TrialState.FAIL, [], None, times
    state, epochs = (TrialState.PRUNED, random.randint(2, 5)) if curve[1] > 1.45 else (TrialState.COMPLETE, EPOCHS)
    return params, state, curve[:epochs], curve[epochs - 1], times


def add_rows(number, params, state, curve, value, times):
    key, stamps = number + 1, [time.isoformat(" ", "microseconds") for time in times]
    database.execute("INSERT INTO trials VALUES (?, ?, 1, ?, ?, ?)", (key, number, state.name, *stamps))
    if value is not None:
        database.execute("INSERT INTO trial_values VALUES (NULL, ?, 0, ?, 'FINITE')", (key, value))
    rows = [(key, name, drawn, ranges[name]) for name, drawn in params.items()]
    database.executemany("INSERT INTO trial_params VALUES (NULL, ?, ?, ?, ?)", rows)
    rows = [(key, *report) for report in enumerate(curve)]
    database.executemany("INSERT INTO trial_intermediate_values VALUES (NULL, ?, ?, ?, 'FINITE')", rows)


def add_lines(number, params, state, curve, value, times):
    start, end = (time.replace(tzinfo=timezone.utc).isoformat() for time in times)
    parts = [{**setting[name], "param_value_internal": drawn} for name, drawn in params.items()]
    parts += [{**reporting, "step": step, "intermediate_value": report} for step, report in enumerate(curve)]
    parts += [{**records[-1], "state": state, "values": value and [value], "datetime_complete": end}]
    for record in [{**records[0], "datetime_start": start}, *({**part, "trial_id": number} for part in parts)]:
        print(json.dumps(record, separators=",:"), file=lines)


def save():
    database.commit()
    lines.flush()


with open(f"{folder}/journal", "a") as lines:
    for number in range(1, count):
        trial = outcome(number)
        add_rows(number, *trial)
        add_lines(number, *trial)
    save()
    if options.grow:
        print("ready", flush=True)
        for form, number in map(str.split, sys.stdin):
            {"sqlite": add_rows, "journal": add_lines}[form](int(number), *outcome(int(number)))
            save()
            print("added", flush=True)
    else:
        optuna.load_study(study_name="large", storage=journal()).trials_dataframe().to_csv(f"{folder}/csv")
