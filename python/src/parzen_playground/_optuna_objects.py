"""Lets one of Optuna's own samplers or pruners serve a step, by showing it a study of that step's trials alone."""

from __future__ import annotations

import copy
from collections.abc import Callable, Container, Sequence
from typing import Any, Optional

from optuna import Study
from optuna.pruners import BasePruner
from optuna.samplers import BaseSampler
from optuna.storages import BaseStorage
from optuna.trial import FrozenTrial, TrialState

from ._child import Message
from ._steps import distribution_of
from ._values import as_data, params_from

Shown = Callable[[FrozenTrial], Optional[FrozenTrial]]


class _StorageView:
    """Lists each trial as `shown` gives it, and leaves out those for which that gives None."""

    def __init__(self, storage: BaseStorage, shown: Shown) -> None:
        self._storage, self._shown = storage, shown

    def __getattr__(self, name: str) -> object:
        return getattr(self._storage, name)

    def get_all_trials(
        self, study_id: int, deepcopy: bool = True, states: Container[TrialState] | None = None
    ) -> list[FrozenTrial]:
        return [trial for trial in map(self._shown, self._storage.get_all_trials(study_id, deepcopy, states)) if trial]


class _View(Study):
    """Some samplers and pruners go past the study to its storage, so that is where the trials are picked."""

    def __init__(self, study: Study, shown: Shown) -> None:
        storage = _StorageView(study._storage, shown)
        vars(self).update(vars(study), _storage=storage, _thread_local=type(study._thread_local)())
        self.has_stopped = False

    def stop(self) -> None:
        self.has_stopped = True


class StepPruners(BasePruner):
    """The study's pruner. It hands each trial to its step's pruner, which sees the trials from the step's first on."""

    def __init__(self) -> None:
        self.by_trial: dict[int, tuple[BasePruner, int]] = {}
        self.by_step: dict[int, BasePruner] = {}

    def prune(self, study: Study, trial: FrozenTrial) -> bool:
        if trial.number not in self.by_trial:
            return False
        pruner, first = self.by_trial[trial.number]
        view = _View(study, lambda other: other if other.number >= first else None)
        view.pruner = pruner
        return pruner.prune(view, trial)


class Sampling:
    """One trial of an Optuna sampler. It sees the trials that share this one's held values, in the step's ranges."""

    def __init__(self, sampler: BaseSampler, study: Study, trial_id: int, task: Message) -> None:
        self._sampler, self._trial_id = sampler, trial_id
        self._space = {name: distribution_of(declared) for name, declared in task["space"].items()}
        self._history = {number: params_from(params) for number, params in task["history"]}
        self._chosen: dict[str, Any] = {}
        self._view = _View(study, self._shown)
        self._view.sampler = sampler

    def _shown(self, trial: FrozenTrial) -> FrozenTrial | None:
        params = self._chosen if trial._trial_id == self._trial_id else self._history.get(trial.number)
        if params is None:
            return None
        shown = copy.copy(trial)
        shown.params = {name: params[name] for name in self._space if name in params}
        shown.distributions = {name: self._space[name] for name in shown.params}
        return shown

    def _trial(self) -> FrozenTrial:
        stored = self._view._storage.get_trial(self._trial_id)
        return self._shown(stored) or stored

    def choose(self, queued: Message) -> Message:
        """The step's values, decided in the order that `Trial.suggest_*` would decide them."""
        sampler, view = self._sampler, self._view
        sampler.before_trial(view, self._trial())
        joint = sampler.sample_relative(view, self._trial(), sampler.infer_relative_search_space(view, self._trial()))
        joint = {**joint, **params_from(queued)}
        for name, distribution in self._space.items():
            if name not in joint:
                joint[name] = sampler.sample_independent(view, self._trial(), name, distribution)
            self._chosen[name] = distribution.to_external_repr(distribution.to_internal_repr(joint[name]))
        return {name: as_data(value) for name, value in self._chosen.items()}

    def finish(self, state: TrialState, values: Sequence[float] | None) -> bool:
        """Whether the sampler has run out of points, as a GridSampler does."""
        self._sampler.after_trial(self._view, self._trial(), state, values)
        return self._view.has_stopped
