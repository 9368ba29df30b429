"""Times Optuna's or Rustuna's default TPE on the sphere, as ours.js times ours."""

import importlib
import importlib.metadata
import json
import sys
import time

package = importlib.import_module(sys.argv[1])
version = importlib.metadata.version(sys.argv[1])
if sys.argv[1] == "optuna":
    package.logging.set_verbosity(package.logging.ERROR)

for line in sys.stdin:
    job = json.loads(line)
    names = [f"x{index}" for index in range(job["parameters"])]
    step = job.get("step")

    def sphere(trial, names=names, step=step):
        return sum(trial.suggest_float(name, -5, 5, step=step) ** 2 for name in names)

    start = time.process_time()
    study = package.create_study(sampler=package.samplers.TPESampler(seed=job["seed"]))
    study.optimize(sphere, n_trials=job["trials"])
    seconds = time.process_time() - start
    print(json.dumps({"seconds": seconds, "best": study.best_trial.values[0], "version": version}), flush=True)
