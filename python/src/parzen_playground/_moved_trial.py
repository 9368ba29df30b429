"""How a real Optuna trial comes to search a moved range.

A parameter has three ranges here. The objective asks for the one in its *code*. The sampler draws from the one that is
*searched*. Optuna stores the one that is *recorded*, which must keep the study's first scale and choices.
"""

from __future__ import annotations

import contextlib
import copy
import functools
import json
import re
import threading
from collections.abc import Callable, Sequence
from typing import Any

import optuna
from optuna import Study, Trial
from optuna.distributions import BaseDistribution, CategoricalDistribution
from optuna.samplers import BruteForceSampler
from optuna.trial import FrozenTrial, TrialState

from ._child import Message, to_json
from ._sampler import Sampler, fixed_values, innermost
from ._storage import FLEXIBLE_RECORD, StorageWith, remembering, stored_trials, study_view
from ._trials import distribution_of, internal_value, matches, range_of
from ._values import as_data
from .handouts.carry_over import parzen_forget_ranges

Limits = dict[str, tuple["float | None", "float | None"]]
# By parameter, each of its calls: the range in the `code`, the bounds that it `follows`, and the `range` to search.
Calls = dict[str, list[Message]]


def _searched(calls: Sequence[Message], code: Message) -> Message | None:
    """Nothing if no call matches, as when the code has been edited."""
    for call in calls:
        own = {side: code[side] for side in call["follows"] if side in code}
        if {**call["code"], **own} == code:
            moved = {**call["range"], **own}
            return moved if moved.get("low", 0) <= moved.get("high", 0) else code
    return None


def _whole_ranges(calls: Calls) -> Message:
    """Those that are the same in every trial."""
    return {name: each[0]["range"] for name, each in calls.items() if len(each) == 1 and not each[0]["follows"]}


def record_of(trial: FrozenTrial) -> Message:
    record: Message = json.loads(trial.system_attrs.get(FLEXIBLE_RECORD, "{}"))
    return record


def _like(asked: Any, wanted: Message) -> Any:
    """`wanted` as a distribution, with the objective's own objects as its choices."""
    if wanted == range_of(asked):
        return asked
    distribution: Any = distribution_of(wanted)
    if isinstance(asked, CategoricalDistribution):
        pairs = zip(wanted["choices"], distribution.choices)
        distribution.choices = tuple([*matches(data, asked), choice][0] for data, choice in pairs)
    return distribution


def _recordable(searched: Any, asked: Any, first: Any) -> Any:
    """What Optuna will store, given the parameter's `first` range in the study. It refuses the rest as ever."""
    if type(first) is not type(searched):
        return searched
    if isinstance(first, CategoricalDistribution):
        is_part = len(asked.choices) < len(first.choices) and all(matches(as_data(c), first) for c in asked.choices)
        return searched if searched == first else first if is_part else asked
    if first.log == searched.log or (first.log and searched.low <= 0):
        return searched
    return type(searched)(searched.low, searched.high, first.log)


def reaching(searched: Any, asked: Any, value: Any) -> Any:
    """The user may queue or fix a value outside the range, which then stretches to hold it for that trial."""
    if isinstance(searched, CategoricalDistribution):
        return searched if matches(as_data(value), searched) else asked
    if isinstance(value, (str, type(None))) or not abs(value) < float("inf") or searched._contains(value):
        return searched
    low, high = min(searched.low, value), max(searched.high, value)
    if searched.log and low <= 0:
        return searched
    steps = (value - searched.low) / (searched.step or 1)
    is_on_grid = searched.step and abs(steps - round(steps)) < 1e-8
    return type(searched)(low, high, searched.log, **({"step": searched.step} if is_on_grid else {}))


class SamplerView:
    """Shows Optuna's samplers every trial as if it had run in today's ranges.

    They leave a parameter out of their joint model once its range has changed, so CMA-ES and GPSampler would draw it
    at random from then on. QMCSampler would keep to the first range, and BruteForceSampler would raise.
    """

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._shown: tuple[object, ...] = ()
        self._calls: Calls = {}
        self._restated = remembering(self.restate)
        self._space: dict[str, BaseDistribution] | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return SamplerView, ()

    def of(self, study: Study, calls: Calls | None = None, stop: Callable[[], None] | None = None) -> Study:
        calls = self._calls if calls is None else calls
        if self._shown != (study, study.sampler, calls):
            self._shown, self._calls, self._space = (study, study.sampler, calls), calls, None
            self._restated = remembering(functools.partial(self.restate, calls=calls))
        return study_view(study, self._restated, stop)

    def restate(self, stored: FrozenTrial, calls: Calls | None = None) -> FrozenTrial:
        calls = self._calls if calls is None else calls
        trial, whole = copy.copy(stored), _whole_ranges(calls)
        trial.params, trial.distributions = dict(stored.params), dict(stored.distributions)
        record = record_of(stored).get("ranges", {})
        for name in calls.keys() & trial.params.keys() & trial.distributions.keys():
            old, value = trial.distributions[name], trial.params[name]
            code = record[name]["code"] if name in record else range_of(old)
            wanted = whole.get(name) or _searched(calls[name], code)
            if not wanted:
                continue
            new = trial.distributions[name] = _like(old, wanted)
            if isinstance(new, CategoricalDistribution):
                trial.params[name] = [*matches(as_data(value), new), new.choices[0]][0]
            else:
                trial.params[name] = min(max(value, new.low), new.high)
            if to_json(trial.params[name]) != to_json(value) and not wanted.get("idle"):
                # Samplers pass over a waiting trial, and some count on every number having one.
                trial.state = TrialState.WAITING
            if new.single() != old.single():
                # CMA-ES keeps its state in the trials, and gives up if the number of parameters has changed.
                trial.system_attrs = {k: v for k, v in trial.system_attrs.items() if not re.match("(sep)?cma", k)}
        return trial

    def joint_space(self, view: Study, trial: FrozenTrial) -> dict[str, BaseDistribution]:
        """A sampler remembers the ranges that it has seen, and Optuna shows it the real study too."""
        view, sampler = optuna.pruners._filter_study(view, trial), view.sampler
        if self._space is None or sampler.infer_relative_search_space(view, trial) != self._space:
            parzen_forget_ranges(sampler, {name: distribution_of(r) for name, r in _whole_ranges(self._calls).items()})
            self._space = sampler.infer_relative_search_space(view, trial)
        return dict(self._space)


class BruteForceEnd:
    """Stands in for `BruteForceSampler.after_trial`, which stops the study once every point has been tried."""

    def __init__(
        self,
        sampler: BruteForceSampler,
        study: Study,
        view: SamplerView,
        moves_on: Callable[[Study, FrozenTrial], bool],
    ) -> None:
        self._sampler, self._study, self._view, self._moves_on = sampler, study, view, moves_on

    def __reduce__(self) -> tuple[object, ...]:
        # A saved sampler is Optuna's own again.
        return functools.partial, (type(self._sampler).after_trial, self._sampler)

    def __call__(self, study: Study, trial: FrozenTrial, state: TrialState, values: Sequence[float] | None) -> None:
        after_trial = functools.partial(type(self._sampler).after_trial, self._sampler)
        if study._storage is not self._study._storage or study._study_id != self._study._study_id:
            return after_trial(study, trial, state, values)
        ended = copy.copy(trial)
        ended.state, ended.values = state, values

        def stop() -> None:
            if not self._moves_on(self._study, ended):
                self._study.stop()

        with self._view.lock:
            after_trial(self._view.of(self._study, stop=stop), self._view.restate(trial), state, values)


class MovedTrial:
    """Takes over the two private methods through which all of a trial's `suggest_*` calls go."""

    def __init__(self, trial: Trial, calls: Calls, record: Message, view: SamplerView, probe: Message) -> None:
        self._trial, self._calls, self._view, self._probe = trial, calls, view, probe
        self._record = {**record, "ranges": {}}
        self._asked: dict[str, BaseDistribution] = {}
        self._shown: Study | None = None
        self._earlier = stored_trials(trial.study) if calls else []

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_shown": None}

    def install(self) -> None:
        trial = self._trial
        # A retry begins with the parameters of the trial that failed, and with its record.
        self._record["ranges"] = record_of(trial._cached_frozen_trial).get("ranges", {})
        self._store()
        sampler = innermost(trial.study.sampler)
        if isinstance(sampler, Sampler):
            sampler._expect(trial.study, trial._cached_frozen_trial, _whole_ranges(self._calls))
        elif self._calls:
            with self._view.lock:
                self._shown = self._view.of(trial.study, self._calls)
                trial.relative_search_space = self._view.joint_space(self._shown, trial._cached_frozen_trial)
                # The joint values are drawn now, while no other thread can change what the sampler remembers.
                self._with(lambda: trial.relative_params, study=self._shown)
        vars(trial).update(_suggest=self.suggest, _check_distribution=self.check)

    def add_limits(self, limits: Limits) -> None:
        """Those of a flexible function that the objective calls. The objective shares the dict, and so keeps them."""
        for name, pair in limits.items():
            self._record["limits"].setdefault(name, pair)

    def _store(self) -> None:
        self._trial.storage.set_trial_system_attr(self._trial._trial_id, FLEXIBLE_RECORD, to_json(self._record))

    def _with(self, action: Callable[[], object], **standins: object) -> object:
        real = {key: getattr(self._trial, key) for key in standins}
        vars(self._trial).update(standins)
        try:
            return action()
        finally:
            vars(self._trial).update(real)

    def check(self, name: str, asked: BaseDistribution) -> None:
        if asked != self._asked.get(name):
            Trial._check_distribution(self._trial, name, asked)

    def _require_within_limits(self, name: str, code: Message) -> None:
        low, high = self._record["limits"].get(name, (None, None))
        if name in self._record["limits"] and code["type"] == "categorical":
            raise ValueError(f"limits has {name!r}, which is a choice and never widens; take it out of limits")
        if (low is not None and code["low"] < low) or (high is not None and code["high"] > high):
            raise ValueError(
                f"the objective asks for {name!r} from {code['low']} to {code['high']}, which passes its limits "
                f"{(low, high)}; narrow the range or loosen the limits"
            )

    def suggest(self, name: str, asked: BaseDistribution) -> object:
        trial, code = self._trial, range_of(asked)
        frozen, storage = trial._cached_frozen_trial, trial.storage
        is_repeat = self._asked.setdefault(name, asked) == asked
        if name in frozen.distributions:
            return Trial._suggest(trial, name, frozen.distributions[name] if is_repeat else asked)
        self._require_within_limits(name, code)
        wanted = _searched(self._calls.get(name, ()), code)
        if not wanted and name in _whole_ranges(self._calls):
            self._take_edit(name, code)
        searched = _like(asked, wanted or code)
        fixed = {**fixed_values(trial.study), **trial._fixed_params}
        if name in fixed:
            searched = reaching(searched, asked, fixed[name])
        elif name in self._probe and (found := matches(self._probe[name], searched)):
            trial._fixed_params = {**trial._fixed_params, name: found[0]}
        recorded = _recordable(searched, asked, self._first_range(name)) if name in self._calls else searched
        if not (asked is searched is recorded):
            self._record["ranges"][name] = {"code": code, "searched": wanted or code}
            self._store()

        def set_trial_param(trial_id: int, _name: str, value: float, _searched: BaseDistribution) -> None:
            if isinstance(recorded, CategoricalDistribution) and recorded is not searched:
                [choice] = matches(as_data(searched.choices[int(value)]), recorded)
                value = internal_value(choice, recorded)
            storage.set_trial_param(trial_id, name, value, recorded)

        with self._view.lock if self._shown else contextlib.nullcontext():
            value = self._with(
                lambda: Trial._suggest(trial, name, searched),
                study=self._shown or trial.study,
                storage=StorageWith(storage, set_trial_param=set_trial_param),
            )
        frozen.distributions[name] = recorded
        return value

    def _first_range(self, name: str) -> BaseDistribution | None:
        return next((trial.distributions[name] for trial in self._earlier if name in trial.distributions), None)

    def _take_edit(self, name: str, code: Message) -> None:
        """The code has a new range, of which parzen will hear with this trial."""
        self._calls = {**self._calls, name: [{"code": code, "follows": [], "range": code}]}
        if self._shown:
            self._trial.relative_params.pop(name, None)
            with self._view.lock:
                self._shown = self._view.of(self._trial.study, self._calls)
