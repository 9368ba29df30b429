"""A step as Python states it, and its values on their way to the core and back."""

from __future__ import annotations

import copy
import dataclasses
import inspect
import numbers
import re
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, cast

from optuna.distributions import (
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.pruners import BasePruner
from optuna.samplers import BaseSampler

from ._child import Message, ask, to_json
from ._sampler import Sampler
from ._trials import distribution_of, range_of
from ._values import as_data, from_data, is_number, settings_of


def require_count(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value!r}")


def require_objective(objective: object, *arguments: str) -> None:
    """So that a wrong signature is refused before it has failed any trial."""
    wanted = f"objective({', '.join(arguments)})"
    if not callable(objective):
        raise TypeError(f"objective must be a function, {wanted}, not {reprlib.repr(objective)}")
    try:
        bound = inspect.signature(objective).bind(*arguments).arguments
    except ValueError:
        # A function that is written in C may not say what it takes.
        return
    except TypeError as error:
        raise TypeError(f"the objective does not fit ({error}); write it as def {wanted}") from None
    if bound.get("trial") == "params" and bound.get("params") == "trial":
        raise TypeError(f"the objective has its arguments the wrong way round; write it as def {wanted}")


def limits_of(n_trials: int | None, timeout: float | None, where: str = "") -> Message:
    if n_trials is not None:
        require_count(f"{where}n_trials", n_trials, 0)
    if timeout is not None:
        if not is_number(timeout):
            raise TypeError(f"{where}timeout must be a number of seconds, not {timeout!r}")
        if not 0 < timeout < float("inf"):
            raise ValueError(f"{where}timeout must be above 0 and finite, not {timeout!r}; use None for no limit")
    return {key: value for key, value in [("trials", n_trials), ("seconds", timeout)] if value is not None}


def sent_value(value: object) -> object:
    """A class, a function or another object goes by a name that is the same in every process."""
    if hasattr(value, "__qualname__"):
        return value.__qualname__
    if isinstance(value, (list, tuple)):
        items = [sent_value(item) for item in value]
        return {"tuple": items} if isinstance(value, tuple) else items
    data = as_data(value)
    return re.sub(r" at 0x[0-9a-fA-F]+", "", data) if isinstance(data, str) and not isinstance(value, str) else data


class Around(FloatDistribution):
    """The best value so far, plus or minus `around`, within `low` and `high`."""

    def __init__(self, low: float, high: float, around: float) -> None:
        super().__init__(low, high)
        self.around = around


def _checked(where: str, values: object) -> object:
    if isinstance(values, (CategoricalDistribution, FloatDistribution, IntDistribution)):
        return values
    if isinstance(values, Mapping):
        return dict(values)
    if isinstance(values, tuple) and len(values) == 2 and all(map(is_number, values)):
        kind = "Int" if all(isinstance(end, numbers.Integral) for end in values) else "Float"
        raise TypeError(
            f"{where} is the pair {values}, which could be a range or two values; "
            f"write optuna.distributions.{kind}Distribution{values} or {list(values)}"
        )
    if isinstance(values, (str, bytes, set, frozenset, type)) or not isinstance(values, Iterable):
        raise TypeError(
            f"{where} must be a list of values or one of Optuna's distributions, such as FloatDistribution(0, 1), "
            f"not {values!r}; a value that is not to be tuned goes in defaults"
        )
    return values.tolist() if hasattr(values, "tolist") else list(values)


def _choices(values: object) -> list[object] | None:
    if isinstance(values, CategoricalDistribution):
        return list(values.choices)
    return values if isinstance(values, list) else None


def _range(values: Any) -> Message:
    if (choices := _choices(values)) is not None:
        return {"type": "categorical", "choices": [sent_value(choice) for choice in choices]}
    if isinstance(values, dict):
        return values
    return {**range_of(values), **({"around": values.around} if isinstance(values, Around) else {})}


def _kind(where: str, chosen: object, base: type, example: str) -> Message | None:
    """The core's form of a sampler or pruner that is given by name. None for one of Optuna's own objects."""
    if isinstance(chosen, Sampler):
        if base is BaseSampler:
            return cast(Message, chosen._opening["sampler"])
    elif isinstance(chosen, base):
        if isinstance(getattr(chosen, "_base_sampler", None), Sampler):
            raise TypeError(f"{where} wraps our Sampler; pass that itself, and put the fixed values in defaults")
        return None
    elif isinstance(chosen, str):
        return {"kind": chosen}
    elif isinstance(chosen, Mapping):
        return settings_of(chosen)
    if isinstance(chosen, type) and issubclass(chosen, base):
        raise TypeError(f"{where} is the class {chosen.__name__}; pass an instance, {chosen.__name__}()")
    raise TypeError(f"{where} must be a name such as {example}, or one of Optuna's {base.__name__}s, not {chosen!r}")


@dataclasses.dataclass
class Step:
    """Tunes the parameters of `space`, and holds all others at their best values so far.

    `space` maps a name to one of Optuna's distributions or to a list. Lists alone make a grid, and anything else is
    searched with "tpe". `sampler` and `pruner` take a name, a dict such as {"kind": "gp", "startup_trials": 5}, or an
    object of Optuna's. With `widen`, a bound moves when the best trial presses on it.
    """

    name: str
    space: Mapping[str, object]
    n_trials: int | None = None
    timeout: float | None = None
    sampler: str | Mapping[str, object] | BaseSampler | None = None
    pruner: str | Mapping[str, object] | BasePruner | None = None
    widen: bool = False

    def __post_init__(self) -> None:
        self._plan()

    def _plan(self) -> tuple[Message, Message]:
        """The step of an experiment file, and what such a file cannot say."""
        if not isinstance(self.name, str):
            raise TypeError(f"a Step takes its name first, as in Step('depth', {{...}}), not {self.name!r}")
        where = f"step {self.name!r}: "
        if not isinstance(self.space, Mapping) or not all(isinstance(name, str) for name in self.space):
            raise TypeError(f"{where}space must be a dict by name, such as {{'depth': [3, 5]}}, not {self.space!r}")
        if not self.space:
            raise ValueError(f"{where}space is empty; give it at least one parameter")
        if not isinstance(self.widen, bool):
            raise TypeError(f"{where}widen must be True or False, not {self.widen!r}")
        self.space = {name: _checked(f"{where}space[{name!r}]", values) for name, values in self.space.items()}
        usual = "grid" if all(isinstance(values, list) for values in self.space.values()) else "tpe"
        step = {
            "name": self.name,
            "space": {name: _range(values) for name, values in self.space.items()},
            **limits_of(self.n_trials, self.timeout, where),
            **({"widen": True} if self.widen else {}),
        }
        sampler = _kind(f"{where}sampler", usual if self.sampler is None else self.sampler, BaseSampler, "'gp'")
        # The core still has to take the step's turns, and this kind never runs out of points or waits.
        step["sampler"] = sampler or {"kind": "optuna"}
        objects = {} if sampler is not None else {"sampler": type(self.sampler).__name__}
        if self.pruner is not None:
            if (pruner := _kind(f"{where}pruner", self.pruner, BasePruner, "'median'")) is not None:
                step["pruner"] = pruner
            else:
                objects["pruner"] = type(self.pruner).__name__
        seed = self.sampler._opening["seed"] if isinstance(self.sampler, Sampler) else None
        return step, {"optuna": objects, **({} if seed is None else {"seed": seed})}


def checked_steps(steps: object) -> list[Step]:
    if isinstance(steps, (str, Mapping)) or not isinstance(steps, Iterable):
        raise TypeError(f"steps must be a list such as [Step('depth', {{'depth': [3, 5]}})], not {steps!r}")
    listed = list(steps)
    if not listed:
        raise ValueError("steps is empty; give it at least one Step")
    for index, step in enumerate(listed):
        if not isinstance(step, Step):
            raise TypeError(f"steps[{index}] must be a Step, such as Step('depth', {{'depth': [3, 5]}}), not {step!r}")
    return listed


def preset_steps(library: str) -> list[Step]:
    def values(declared: Message) -> object:
        if "around" in declared:
            return Around(declared["low"], declared["high"], declared["around"])
        return declared["choices"] if "choices" in declared else distribution_of(declared)

    return [
        Step(
            step["name"],
            {name: values(declared) for name, declared in step["space"].items()},
            step.get("trials"),
            sampler=step["sampler"] if len(step["sampler"]) > 1 else step["sampler"]["kind"],
        )
        for step in ask({"op": "preset", "library": library})["steps"]
    ]


def own_values(data: Message, steps: Iterable[Step], defaults: Mapping[str, object]) -> dict[str, Any]:
    """The user's own objects for the values that the core gave."""
    choices = [(name, one) for step in steps for name, values in step.space.items() for one in _choices(values) or ()]
    known = {(name, to_json(sent_value(one))): one for name, one in [*defaults.items(), *choices] if name in data}
    found = {name: known.get((name, to_json(value)), from_data(value)) for name, value in data.items()}
    # The objective may change what it is given.
    return {name: copy.copy(value) if isinstance(value, (list, dict)) else value for name, value in found.items()}
