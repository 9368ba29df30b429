"""Optuna's trials and distributions in the protocol's terms."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

from optuna import Study
from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.trial import FrozenTrial

from ._child import Message, ParzenError, to_json
from ._storage import CHOICES_PREFIX, FLEXIBLE_RECORD, SAMPLER_RECORD, set_study_attr, stored_trials, study_attrs
from ._values import LARGEST_INT, as_data, from_data
from .handouts.exact_choices import parzen_exact_choices

STATES = {"COMPLETE": "complete", "PRUNED": "pruned", "FAIL": "failed"}


def range_of(distribution: BaseDistribution) -> Message:
    if isinstance(distribution, CategoricalDistribution):
        # To Python 1, 1.0 and True are equal, and their JSON is not.
        distinct = {to_json(data): data for data in map(as_data, distribution.choices)}
        return {"type": "categorical", "choices": list(distinct.values())}
    if not isinstance(distribution, (FloatDistribution, IntDistribution)):
        raise ParzenError(f"cannot search {distribution!r}; use suggest_float, suggest_int or suggest_categorical")
    low, high, step = distribution.low, distribution.high, distribution.step
    is_int = isinstance(distribution, IntDistribution)
    is_exact = not is_int or max(-low, high) <= LARGEST_INT
    return {
        "type": "int" if is_int and is_exact else "float",
        "low": low,
        "high": high,
        **({"log": True} if distribution.log else {}),
        **({"step": step} if step and is_exact and not (is_int and step == 1) else {}),
    }


def distribution_of(declared: Message) -> BaseDistribution:
    if declared["type"] == "categorical":
        choices: list[Any] = [from_data(choice) for choice in declared["choices"]]
        distribution = CategoricalDistribution([None])
        # Its constructor warns of tuples, which we do keep through any storage.
        distribution.choices = tuple(choices)
        return distribution
    low, high, log = declared["low"], declared["high"], declared.get("log", False)
    if declared["type"] == "int":
        return IntDistribution(low, high, log, declared.get("step", 1))
    return FloatDistribution(low, high, log, declared.get("step"))


def _sent(value: object, distribution: BaseDistribution) -> object:
    return as_data(value) if isinstance(distribution, CategoricalDistribution) else value


def _as_stored(data: object) -> object:
    """Optuna's storages give a tuple back as a list."""
    return json.loads(to_json(from_data(data)))


def _choice_for(value: object, distribution: CategoricalDistribution) -> list[object]:
    sent = [(choice, as_data(choice)) for choice in distribution.choices]
    exact: list[object] = [choice for choice, data in sent if to_json(data) == to_json(value)]
    return (exact or [choice for choice, data in sent if _as_stored(data) == _as_stored(value)])[:1]


def sequences_record(name: str, distribution: BaseDistribution) -> dict[str, str]:
    """A storage keeps a tuple as a list, so the study gets such choices as they are, for an import to read."""
    choices = distribution.choices if isinstance(distribution, CategoricalDistribution) else ()
    has_sequence = any(isinstance(choice, (list, tuple)) for choice in choices)
    return {CHOICES_PREFIX + name: to_json([as_data(choice) for choice in choices])} if has_sequence else {}


def record_sequences(study: Study, name: str, distribution: BaseDistribution) -> None:
    for key, text in sequences_record(name, distribution).items():
        # Else a second process has its tuples refused, as other choices than the stored lists.
        parzen_exact_choices()
        if study_attrs(study).get(key) != text:
            set_study_attr(study, key, text)


def internal_value(value: Any, distribution: BaseDistribution) -> float:
    """As `to_internal_repr`, which would take a choice of 1.0 or True for 1."""
    if not isinstance(distribution, CategoricalDistribution):
        return float(value)
    same = [index for index, choice in enumerate(distribution.choices) if choice is value]
    return same[0] if same else distribution.to_internal_repr(value)


def store_exactly(choice: object, distribution: BaseDistribution) -> None:
    """Optuna stores a choice as the index of the first equal one, so after 1 it would record 1.0 as 1.

    It asks for that index straight after the sampler answers, and this gives the right one, that once.
    """
    if not isinstance(distribution, CategoricalDistribution):
        return
    index = int(internal_value(choice, distribution))
    if index == distribution.to_internal_repr(distribution.choices[index]):
        return

    def own_index(_choice: object) -> int:
        vars(distribution).pop("to_internal_repr", None)
        return index

    vars(distribution)["to_internal_repr"] = own_index


def matches(value: object, distribution: BaseDistribution) -> list[object]:
    """The distribution's own value for one that parzen gave, or nothing if it has none."""
    if isinstance(distribution, CategoricalDistribution):
        return _choice_for(value, distribution)
    if not isinstance(value, (int, float)):
        return []
    if isinstance(distribution, IntDistribution) and max(-distribution.low, distribution.high) > LARGEST_INT:
        value = min(max(int(value), distribution.low), distribution.high)
        return [value - (value - distribution.low) % distribution.step]
    return [distribution.to_external_repr(float(value))] if distribution._contains(value) else []


class TrialNews:
    """Which trials the child has yet to hear of. A finished trial never changes, so it is looked at once."""

    def __init__(self) -> None:
        self._study: object = None
        self._count = 0
        self._unfinished: dict[int, str] = {}

    def take(self, study: Study, describe: Callable[[FrozenTrial], Message]) -> tuple[bool, list[Message]]:
        """Whether this is another study than last time, and its trials that are new or have changed."""
        trials = stored_trials(study)
        # A study that is deleted and made again may get its old id.
        identity = (study._storage, study._study_id, trials[0].datetime_start if trials else None)
        if is_new := identity != self._study or len(trials) < self._count:
            self._study, self._count, self._unfinished = identity, 0, {}
        news = []
        for trial in [*(trials[number] for number in self._unfinished), *trials[self._count :]]:
            is_finished, sent = trial.state.is_finished(), describe(trial)
            text = "" if is_finished else to_json(sent)
            if text != self._unfinished.pop(trial.number, None):
                news.append(sent)
            if text:
                self._unfinished[trial.number] = text
        self._count = len(trials)
        return is_new, news


def trial_of(trial: FrozenTrial) -> Message:
    attrs, distributions = trial.system_attrs, trial.distributions
    # Optuna 4 keeps the constraints as a list, and Optuna 5 each under its name.
    constraints = {str(index): value for index, value in enumerate(attrs.get("constraints") or [])}
    constraints.update({key.partition(":")[2]: attrs[key] for key in attrs if key.startswith("constraints:")})
    return {
        "number": trial.number,
        "state": STATES.get(trial.state.name, "running"),
        "params": {name: _sent(value, distributions[name]) for name, value in trial.params.items()},
        "ranges": {name: range_of(distribution) for name, distribution in distributions.items()},
        "values": trial.values,
        "constraints": constraints,
        "reports": list(trial.intermediate_values.items()) if trial.state.is_finished() else [],
        "queued": {name: as_data(value) for name, value in attrs.get("fixed_params", {}).items()},
        "record": attrs.get(SAMPLER_RECORD),
        **({"flexible": attrs[FLEXIBLE_RECORD]} if FLEXIBLE_RECORD in attrs else {}),
    }
