"""Times `check` on a study in memory, first with the start of the child and then without: PARAMETERS TRIALS."""

import json
import sys
import time

import optuna

import parzen_playground as pp

parameters, trials = int(sys.argv[1]), int(sys.argv[2])
optuna.logging.set_verbosity(optuna.logging.ERROR)


def shifted_sphere(trial):
    """The best values of the last parameters lie beyond their ranges, so there are findings to draw."""
    return sum((trial.suggest_float(f"x{index}", -5, 5) - index) ** 2 for index in range(parameters))


study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0))
study.optimize(shifted_sphere, n_trials=trials)
seconds = []
for _ in range(2):
    start = time.perf_counter()
    report = pp.check(study)
    html = report._repr_html_()
    seconds.append(time.perf_counter() - start)
print(json.dumps({"seconds": seconds, "findings": len(report.findings), "bytes": len(html.encode())}))
