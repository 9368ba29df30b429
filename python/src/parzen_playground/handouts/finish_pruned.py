from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import optuna


def parzen_finish_pruned(pruner: "optuna.pruners.BasePruner") -> None:
    """Lets a queued trial run to its end if it repeats a pruned one. The pruner judges all others as before."""
    import functools

    # Optuna looks at the pruner's class, so the pruner is not wrapped.
    vars(pruner)["prune"] = functools.partial(parzen_prune, pruner)


def parzen_prune(pruner: "optuna.pruners.BasePruner", study: "optuna.Study", trial: "optuna.trial.FrozenTrial") -> bool:
    if "fixed_params" in trial.system_attrs:
        given = {**trial.system_attrs["fixed_params"], **trial.params}.items()
        for other in study.get_trials(deepcopy=False):
            if other.state.name == "PRUNED" and other.params and all(pair in given for pair in other.params.items()):
                return False
    return type(pruner).prune(pruner, study, trial)
