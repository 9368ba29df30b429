"""How a tuner's values become a trial's `params`, although Optuna allows a name only one kind of range."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterable, Mapping
from typing import Any

from optuna import Trial
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
    check_distribution_compatibility,
)

from ._child import Message, to_json
from ._storage import stored_trials
from ._trials import distribution_of, record_sequences, store_exactly
from ._values import from_data, is_number


def _stored_range(declared: Message) -> BaseDistribution:
    """Optuna never lets a list of choices change, so a list of numbers is stored as a range that a later step can."""
    choices = declared.get("choices", [None])
    for number, kind in [(int, IntDistribution), (float, FloatDistribution)]:
        if all(type(choice) is number for choice in choices):
            return kind(min(choices), max(choices))
    return distribution_of(declared)


def _fits(value: Any, distribution: BaseDistribution, first: BaseDistribution) -> bool:
    with contextlib.suppress(ValueError):
        check_distribution_compatibility(first, distribution)
        if isinstance(distribution, CategoricalDistribution):
            return any(to_json(choice) == to_json(value) for choice in distribution.choices)
        is_its_type = type(value) is int or (type(value) is float and isinstance(distribution, FloatDistribution))
        return is_its_type and distribution._contains(value)
    return False


def _ranges_to_try(value: object, wanted: BaseDistribution, first: BaseDistribution) -> Iterable[BaseDistribution]:
    yield wanted
    if isinstance(first, (IntDistribution, FloatDistribution)) and is_number(value):
        for low, high in [(getattr(wanted, "low", value), getattr(wanted, "high", value)), (value, value)]:
            with contextlib.suppress(ValueError):
                yield type(first)(low, high, first.log)  # type: ignore[arg-type]
    yield first


def store_params(trial: Trial, task: Message, firsts: dict[str, BaseDistribution]) -> None:
    """Gives the trial its tuned and held values. Each name's first range binds all later ones, and joins `firsts`."""
    record = task["record"]
    ranges = {name: one for name, one in {**task["declared"], **task["space"]}.items() if name in record["params"]}
    if not ranges.keys() <= firsts.keys():
        for other in reversed(stored_trials(trial.study)):
            firsts.update(other.distributions)
    for name, declared in ranges.items():
        value, wanted = from_data(record["params"][name]), _stored_range(declared)
        record_sequences(trial.study, name, wanted)
        first = firsts.get(name, wanted)
        fitting = next((one for one in _ranges_to_try(value, wanted, first) if _fits(value, one, first)), None)
        if fitting is None and name in task["space"] and _fits(value, wanted, wanted):
            name, fitting = f"{name} (step {record['step'] + 1})", wanted
        if fitting is None:
            continue
        if isinstance(fitting, CategoricalDistribution):
            value = next(choice for choice in fitting.choices if to_json(choice) == to_json(value))
            store_exactly(value, fitting)
        internal = fitting.to_internal_repr(value)
        trial.storage.set_trial_param(trial._trial_id, name, internal, fitting)
        trial._cached_frozen_trial.params[name] = fitting.to_external_repr(internal)
        trial._cached_frozen_trial.distributions[name] = fitting


def _suggested(trial: Trial, stored: Mapping[str, object], name: str, asked: BaseDistribution) -> object:
    return stored[name] if name in stored else Trial._suggest(trial, name, asked)


def _checked(trial: Trial, stored: Mapping[str, object], name: str, asked: BaseDistribution) -> None:
    if name not in stored:
        Trial._check_distribution(trial, name, asked)


def answer_suggestions(trial: Trial, params: Mapping[str, object]) -> None:
    """An objective that still calls `suggest_*` for one of these gets the step's value, whatever range it names."""
    trial._fixed_params = {**trial._fixed_params, **params}
    stored = {name: params[name] for name in trial._cached_frozen_trial.params if name in params}
    vars(trial).update(
        _suggest=functools.partial(_suggested, trial, stored),
        _check_distribution=functools.partial(_checked, trial, stored),
    )
