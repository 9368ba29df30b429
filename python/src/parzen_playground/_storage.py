"""A study as its storage has it. Optuna gives no public way to a study's system attributes, or to another history."""

from __future__ import annotations

import copy
from collections.abc import Callable, Container
from typing import Any

from optuna import Study
from optuna.trial import FrozenTrial, TrialState

# Our system attributes. The first four are a trial's, and the others a study's.
SAMPLER_RECORD = "parzen"
FLEXIBLE_RECORD = "parzen:flexible"
STEP_RECORD = "parzen:step"
END_RECORD = "parzen:step:end"
STEPS_RECORD = "parzen:steps"
MOVE_PREFIX = "parzen:move:"
CHOICES_PREFIX = "parzen:choices:"
SAMPLER_PREFIX = "parzen:sampler:"
WORKER_PREFIX = "parzen:worker:"


def stored_trials(study: Study, *states: TrialState) -> list[FrozenTrial]:
    """Those in any of `states`, or all. They are the storage's own objects, and must not be changed."""
    return study._storage.get_all_trials(study._study_id, deepcopy=False, states=states or None)


def study_attrs(study: Study, prefix: str = "") -> dict[str, Any]:
    # Another thread may be adding to them.
    attrs = dict(study._storage.get_study_system_attrs(study._study_id))
    return {key: value for key, value in attrs.items() if key.startswith(prefix)}


def set_study_attr(study: Study, key: str, value: Any) -> None:
    study._storage.set_study_system_attr(study._study_id, key, value)


def directions_of(study: Study) -> list[str]:
    return [each.name.lower() for each in study.directions]


class StorageWith:
    """A storage with some methods replaced."""

    def __init__(self, storage: object, **methods: object) -> None:
        vars(self).update(methods, _storage=storage)

    def __getattr__(self, name: str) -> object:
        return getattr(self._storage, name)


def remembering(shown: Callable[[FrozenTrial], FrozenTrial]) -> Callable[[FrozenTrial], FrozenTrial]:
    """A finished trial never changes, so `shown` is asked about it once."""
    known: dict[int, FrozenTrial] = {}

    def once(trial: FrozenTrial) -> FrozenTrial:
        if trial.number in known:
            return known[trial.number]
        return known.setdefault(trial.number, shown(trial)) if trial.state.is_finished() else shown(trial)

    return once


def study_view(
    study: Study, shown: Callable[[FrozenTrial], FrozenTrial | None], stop: Callable[[], None] | None = None
) -> Study:
    """The study with each trial as `shown` gives it, and without those for which that gives None.

    Some samplers and pruners go past the study to its storage, so that is where the trials are picked.
    """

    def get_all_trials(
        study_id: int, deepcopy: bool = True, states: Container[TrialState] | None = None
    ) -> list[FrozenTrial]:
        every = map(shown, stored_trials(study))
        trials = [trial for trial in every if trial and (states is None or trial.state in states)]
        return copy.deepcopy(trials) if deepcopy else trials

    view = copy.copy(study)
    vars(view).update(_storage=StorageWith(study._storage, get_all_trials=get_all_trials), stop=stop or study.stop)
    return view
