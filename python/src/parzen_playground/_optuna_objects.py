"""Lets one of Optuna's own samplers or pruners serve a step, by showing it a study of that step's trials alone."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from typing import Any

from optuna import Study
from optuna.pruners import BasePruner
from optuna.samplers import BaseSampler
from optuna.trial import FrozenTrial, TrialState

from ._child import Message
from ._storage import SAMPLER_PREFIX, StorageWith, remembering, set_study_attr, study_attrs, study_view
from ._trials import distribution_of
from ._values import as_data, params_from


class StepPruners(BasePruner):
    """The study's pruner. It hands each trial to its step's pruner, which sees the trials from the step's first on."""

    def __init__(self) -> None:
        self.by_trial: dict[int, tuple[BasePruner, int]] = {}
        self.by_step: dict[int, BasePruner] = {}

    def prune(self, study: Study, trial: FrozenTrial) -> bool:
        if trial.number not in self.by_trial:
            return False
        pruner, first = self.by_trial[trial.number]
        view = study_view(study, lambda other: other if other.number >= first else None)
        view.pruner = pruner
        return pruner.prune(view, trial)


class Sampling:
    """One trial of an Optuna sampler. It sees the trials that share this one's held values, in the step's ranges."""

    def __init__(self, sampler: BaseSampler, study: Study, trial_id: int, task: Message) -> None:
        self._sampler, self._trial_id = sampler, trial_id
        self._space = {name: distribution_of(declared) for name, declared in task["space"].items()}
        self._history = {number: params_from(params) for number, params in task["history"]}
        self._chosen: dict[str, Any] = {}
        self._has_stopped = False
        self._view = study_view(study, remembering(self._shown), self._stop)
        # NSGA keeps its parents in the study's attributes, where another step's sampler must not find them.
        prefix = f"{SAMPLER_PREFIX}{task['planned']}:"
        storage = StorageWith(
            self._view._storage,
            get_study_system_attrs=lambda _: {k.removeprefix(prefix): v for k, v in study_attrs(study, prefix).items()},
            set_study_system_attr=lambda _, key, value: set_study_attr(study, prefix + key, value),
        )
        vars(self._view).update(_storage=storage, sampler=sampler)

    def _stop(self) -> None:
        self._has_stopped = True

    def _shown(self, trial: FrozenTrial) -> FrozenTrial:
        params = self._chosen if trial._trial_id == self._trial_id else self._history.get(trial.number)
        shown = copy.copy(trial)
        if params is None:
            # Samplers pass over a waiting trial, and some count on every number having one.
            shown.state, shown.system_attrs, params = TrialState.WAITING, {}, {}
        shown.params = {name: params[name] for name in self._space if name in params}
        shown.distributions = {name: self._space[name] for name in shown.params}
        return shown

    def _trial(self) -> FrozenTrial:
        return self._shown(self._view._storage.get_trial(self._trial_id))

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
        return self._has_stopped
