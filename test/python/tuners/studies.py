"""Writes one stepwise study to a database and to a journal: studies.py FOLDER"""

import sys

import optuna
from optuna.distributions import FloatDistribution, IntDistribution

from parzen_playground import LightGBMTuner, Step, StepwiseTuner

optuna.logging.set_verbosity(optuna.logging.ERROR)

STEPS = [
    Step("shape", {"n": [1, 4, 16], "layers": [(8,), (8, 8)]}),
    Step("rate", {"rate": FloatDistribution(1e-3, 1e-2, log=True)}, 24, pruner="median", widen=True),
    Step("n again", {"n": IntDistribution(2, 9, log=True), "layers": [None, (4,)]}, 7, sampler="gp"),
    *LightGBMTuner.default_steps()[3:4],
    Step("Optuna's", {"rate": FloatDistribution(0, 1)}, 3, sampler=optuna.samplers.RandomSampler(0)),
]


def objective(trial, params):
    return abs(params["n"] - 5) + (params["layers"] != (8, 8)) + abs(params["rate"] - 0.3) + params["feature_fraction"]


journal = optuna.storages.JournalStorage(optuna.storages.journal.JournalFileBackend(f"{sys.argv[1]}/study.log"))
for storage in [f"sqlite:///{sys.argv[1]}/study.db", journal]:
    defaults = {"rate": 0.005, "feature_fraction": 1.0}
    tuner = StepwiseTuner(STEPS, objective, defaults, storage=storage, study_name="steps").tune()
    tuner.study.optimize(lambda trial: 9 + trial.suggest_float("other", 0, 1), n_trials=2)
