"""Four processes on one stepwise plan, of which one is killed in the second step: workers.py URL

It prints what each objective was given. With a folder as well, it is one of those processes.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import optuna
from optuna.distributions import FloatDistribution

from parzen_playground import Step, StepwiseTuner

STEPS = [
    Step("grid", {"a": [1, 2, 3, 4], "b": ["p", "q"]}),
    Step("x", {"x": FloatDistribution(0, 1)}, 24, widen=True),
    Step("y", {"y": FloatDistribution(-5, 5)}, 8, sampler=optuna.samplers.TPESampler(n_startup_trials=4)),
]


def work(url, folder):
    def objective(trial, params):
        with open(folder / "calls", "a") as calls:
            calls.write(json.dumps({"number": trial.number, "pid": os.getpid(), "params": params}) + "\n")
        # Nobody finishes a trial until all four have one.
        while len((folder / "calls").read_text().splitlines()) < 4:
            time.sleep(0.05)
        if trial.number == 14:
            os.kill(os.getpid(), signal.SIGKILL)
        return (params["a"] - 3) ** 2 + (params["b"] == "p") + (params["x"] - 3) ** 2 + (params["y"] - 1) ** 2

    tuner = StepwiseTuner(STEPS, objective, {"x": 0.5, "y": 0.0}, storage=url, study_name="shared")
    print(json.dumps(tuner.tune().best_params))


def main(url):
    with tempfile.TemporaryDirectory() as folder:
        workers = [subprocess.Popen([sys.executable, __file__, url, folder], stdout=subprocess.PIPE) for _ in range(4)]
        said = [worker.stdout.read() for worker in workers]
        codes = sorted(worker.wait() for worker in workers)
        calls = [json.loads(line) for line in Path(folder, "calls").read_text().splitlines()]
    print(json.dumps({"codes": codes, "bests": [json.loads(text) for text in said if text], "calls": calls}))


if __name__ == "__main__":
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    work(sys.argv[1], Path(sys.argv[2])) if len(sys.argv) > 2 else main(sys.argv[1])
