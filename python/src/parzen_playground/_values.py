"""Python's values as an experiment file and the protocol write them, and back."""

from __future__ import annotations

import json
import math
import numbers
from collections.abc import Callable, Iterable, Mapping

from ._child import to_json

LARGEST_INT = 2**53 - 1
# What Optuna's samplers and pruners call our settings.
OPTUNA_NAMES = {
    "n_startup_trials": "startupTrials",
    "n_ei_candidates": "candidates",
    "n_warmup_steps": "warmupSteps",
    "n_min_trials": "minTrials",
}


def is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _data(value: object) -> object:
    if isinstance(value, tuple):
        return {"tuple": [_data(item) for item in value]}
    if isinstance(value, list):
        return [_data(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else {"float": json.dumps(value)}
    if isinstance(value, int):
        return value if abs(value) <= LARGEST_INT else str(value)
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, dict):
        raise TypeError("a dict is no value")
    return _data(json.loads(to_json(value)))


def as_data(value: object) -> object:
    """What a file cannot hold becomes the text that an import gives it."""
    try:
        return _data(value)
    except TypeError:
        return json.dumps(json.loads(to_json(value)), separators=(",", ":"), ensure_ascii=False)


def from_data(data: object) -> object:
    if isinstance(data, list):
        return [from_data(item) for item in data]
    if isinstance(data, dict):
        return tuple(map(from_data, data["tuple"])) if "tuple" in data else float(data["float"])
    return data


def params_from(data: Mapping[str, object]) -> dict[str, object]:
    return {name: from_data(value) for name, value in data.items()}


def _tagged(value: object) -> object:
    """Unlike `as_data`, it leaves alone what it does not know, so that parzen can refuse that."""
    if isinstance(value, float):
        return _data(value)
    if not isinstance(value, (list, tuple)):
        return value
    items = [_tagged(item) for item in value]
    return {"tuple": items} if isinstance(value, tuple) else items


# Where a plan has values. A star is every member of a list or dict.
VALUE_PATHS = [
    "defaults.*",
    "steps.*.space.*.choices.*",
    "steps.*.space.*.when.*.*",
    "steps.*.sampler.start.*",
    "trials.*.params.*",
]


def _changed_at(data: object, path: list[str], change: Callable[[object], object]) -> object:
    if not path:
        return change(data)
    key, *rest = path
    if isinstance(data, Mapping):
        return {name: _changed_at(item, rest, change) if key in ("*", name) else item for name, item in data.items()}
    if isinstance(data, (list, tuple)) and key == "*":
        return [_changed_at(item, rest, change) for item in data]
    return data


def with_tuples(data: object, paths: Iterable[str] = VALUE_PATHS) -> object:
    """Marks the tuples that are values. Any other, such as one that lists the choices, becomes a list in JSON."""
    for path in paths:
        data = _changed_at(data, path.split("."), _tagged)
    return data


def setting_name(keyword: str) -> str:
    """As a file spells it: `startupTrials` for `startup_trials`."""
    first, *rest = keyword.split("_")
    return OPTUNA_NAMES.get(keyword) or first + "".join(map(str.title, rest))


def settings_of(keywords: Mapping[str, object]) -> dict[str, object]:
    """A sampler's or a pruner's settings."""
    given: dict[str, str] = {}
    for keyword in keywords:
        if (other := given.setdefault(setting_name(str(keyword)), keyword)) != keyword:
            raise TypeError(f"{other} and {keyword} are the same setting, and both were given; leave one out")
    settings = {name: keywords[keyword] for name, keyword in given.items()}
    return {**settings, **({"start": with_tuples(settings["start"], ["*"])} if "start" in settings else {})}
