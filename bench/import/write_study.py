"""Writes one study of N trials x 20 parameters in all three forms: write_study.py FOLDER N [--grow] [--seed=S]

Optuna lays out each storage and one trial. Running the others through it would take half an hour,
so they are copies of that trial's rows with new values. With --grow there is no CSV, and each
line `FORM NUMBER` of standard input adds that trial.
"""

import argparse
import json
import random
import sqlite3
import sys

import optuna
from optuna.storages.journal import JournalFileBackend, JournalStorage

parser = argparse.ArgumentParser()
parser.add_argument("folder")
parser.add_argument("count", type=int)
parser.add_argument("--grow", action="store_true")
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()
folder, count = options.folder, options.count
optuna.logging.disable_default_handler()
random.seed(options.seed)


def objective(trial):
    for index in range(5):
        trial.suggest_float(f"share_{index}", 0, 1)
        trial.suggest_float(f"rate_{index}", 1e-5, 1, log=True)
        trial.suggest_int(f"size_{index}", 1, 100)
        trial.suggest_categorical(f"kind_{index}", ["adam", "sgd", "rmsprop"])
    return 0


def drawn(name):
    share = random.random()
    return {"share": share, "rate": 1e-5**share, "size": 1 + int(100 * share), "kind": int(3 * share)}[name[:-2]]


def journal():
    return JournalStorage(JournalFileBackend(f"{folder}/journal"))


for storage in (f"sqlite:///{folder}/sqlite", journal()):
    study = optuna.create_study(storage=storage, study_name="large")
    study.optimize(objective, n_trials=1)

database = sqlite3.connect(f"{folder}/sqlite")
ranges = database.execute("SELECT param_name, distribution_json FROM trial_params").fetchall()
times = database.execute("SELECT datetime_start, datetime_complete FROM trials").fetchone()
with open(f"{folder}/journal") as lines:
    records = [json.loads(line) for line in lines][1:]


def outcome():
    params = {name: drawn(name) for name, _ in ranges}
    return params, (params["share_0"] - 0.3) ** 2 + params["rate_0"] + params["size_0"] / 100


def add_rows(number, params, value):
    database.execute("INSERT INTO trials VALUES (?, ?, 1, 'COMPLETE', ?, ?)", (number + 1, number, times[1], times[1]))
    database.execute("INSERT INTO trial_values VALUES (NULL, ?, 0, ?, 'FINITE')", (number + 1, value))
    rows = [(number + 1, name, params[name], distribution) for name, distribution in ranges]
    database.executemany("INSERT INTO trial_params VALUES (NULL, ?, ?, ?, ?)", rows)


def add_lines(number, params, value):
    for record in records:
        changes = {"trial_id": number, "values": [value], "datetime_start": records[-1]["datetime_complete"]}
        changes["param_value_internal"] = params.get(record.get("param_name"))
        print(json.dumps({key: changes.get(key, old) for key, old in record.items()}, separators=",:"), file=lines)


def save():
    database.commit()
    lines.flush()


with open(f"{folder}/journal", "a") as lines:
    for number in range(1, count):
        trial = outcome()
        add_rows(number, *trial)
        add_lines(number, *trial)
    save()
    if options.grow:
        print("ready", flush=True)
        for form, number in map(str.split, sys.stdin):
            {"sqlite": add_rows, "journal": add_lines}[form](int(number), *outcome())
            save()
            print("added", flush=True)
    else:
        optuna.load_study(study_name="large", storage=journal()).trials_dataframe().to_csv(f"{folder}/csv")
