"""Runs Optuna's own pruners on the curves that come in as JSON, and prints what became of each trial."""

import json
import sys
import warnings
from typing import Any

import optuna
from optuna.storages.journal import JournalFileBackend, JournalStorage

optuna.logging.set_verbosity(optuna.logging.ERROR)
warnings.filterwarnings("ignore", "The reported value is ignored")


def outcomes(case: dict[str, Any]) -> list[object]:
    """For each trial, how many reports it made before it was pruned, or "full"."""
    study = optuna.create_study(
        study_name=case["name"],
        direction=case["direction"],
        storage=JournalStorage(JournalFileBackend(case["file"])) if "file" in case else None,
        sampler=optuna.samplers.RandomSampler(0),
        pruner=getattr(optuna.pruners, case["use"])(**case["keywords"]),
    )
    ends: list[object] = []

    def objective(trial: optuna.Trial) -> float:
        trial.suggest_float("x", 0, 1)
        for count, (step, value) in enumerate(case["curves"][trial.number], 1):
            trial.report(float(value), step)
            if trial.should_prune():
                ends.append(count)
                raise optuna.TrialPruned
        ends.append("full")
        if trial.number in case["failing"]:
            raise ValueError
        return 0.0

    study.optimize(objective, n_trials=len(case["curves"]), catch=(ValueError,))
    return ends


def seen_by_tpe() -> dict[str, int]:
    """How many trials TPE splits for one suggestion under Hyperband, and how many are in that trial's bracket."""
    pruner = optuna.pruners.HyperbandPruner(1, 27, 3)
    study = optuna.create_study(study_name="brackets", sampler=optuna.samplers.TPESampler(seed=0), pruner=pruner)
    module, sizes = optuna.samplers._tpe.sampler, []
    split = module._split_trials

    def counting(study: optuna.Study, trials: list[optuna.trial.FrozenTrial], *rest: Any, **more: Any) -> Any:
        sizes.append(sum(trial.state.is_finished() for trial in trials))
        return split(study, trials, *rest, **more)

    def objective(trial: optuna.Trial) -> float:
        trial.report(x := trial.suggest_float("x", 0, 1), 0)
        trial.should_prune()
        return x

    module._split_trials = counting
    study.optimize(objective, n_trials=41)
    *earlier, last = [pruner._get_bracket_id(study, trial) for trial in study.trials]
    return {"split": sizes[-1], "bracket": earlier.count(last)}


print(json.dumps({"outcomes": [outcomes(case) for case in json.load(sys.stdin)], "tpe": seen_by_tpe()}))
