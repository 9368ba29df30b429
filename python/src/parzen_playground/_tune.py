from __future__ import annotations

import contextlib
import functools
import inspect
import os
import sys
import traceback
from collections.abc import Callable, Mapping
from typing import Any, Union

from optuna import TrialPruned

from ._child import Child, ChildDied, Message, ParzenError, to_json
from ._fingerprint import METHOD, parts_of
from ._steps import require_objective
from ._values import params_from, with_tuples
from ._wording import TUNE, reworded

Plan = Union[str, os.PathLike[str], Mapping[str, object]]


class _Run:
    def __init__(self, objective: Callable[..., object]) -> None:
        self.objective = objective
        self.takes_report = callable(objective) and "report" in inspect.signature(objective).parameters
        require_objective(functools.partial(objective, report=None) if self.takes_report else objective, "params")
        self.parts = parts_of(objective)
        self.changed: set[str] = set()
        # A run takes over its child's input, and the objective may need the shared one meanwhile, for a `Sampler`.
        self.child = Child()
        self.said: list[str] = []
        self.failure: Exception | None = None

    def receive(self) -> Message:
        while "message" in (message := self.child.receive()):
            self.said.append(reworded(message["message"], TUNE))
            print(self.said[-1], file=sys.stderr)
        return message

    def report(self, step: float, value: float) -> None:
        self.child.send({"report": [step, value]})
        if self.receive()["prune"]:
            raise TrialPruned

    def tell_changes(self) -> None:
        """What a call changes, such as a counter or a cache, is state and no part of what the function measures."""
        # A log of the calls grows with the study, so reading it again after each would slow every later trial.
        now = parts_of(self.objective, self.changed)
        if changed := [part for part in now if part not in self.changed and now[part] != self.parts.get(part)]:
            self.child.send({"changed": changed})
            self.changed.update(changed)
        self.parts = now

    def outcome(self, params: Message) -> Message:
        self.failure = None
        try:
            result = self.objective(params, report=self.report) if self.takes_report else self.objective(params)
            to_json(result)
        except TrialPruned:
            return {"pruned": True}
        except ChildDied:
            raise
        except Exception as error:
            self.failure = error
            return {"failed": "".join(traceback.format_exception_only(type(error), error)).strip()[-600:]}
        finally:
            self.tell_changes()
        return {"result": result}


def tune(
    plan: Plan,
    objective: Callable[..., object],
    out: str | os.PathLike[str] | None = None,
    *,
    more: int | None = None,
    overwrite: bool = False,
    max_failures: int | None = None,
    new_objective: bool = False,
) -> dict[str, Any]:
    """Runs the steps of `plan`, a file or its content, and returns the best parameters.

    `objective(params)` returns a number, a list of them, or {"value": …, "constraints": […], "attrs": {…}}. If it has
    a parameter `report`, it can call `report(step, value)`, which raises `optuna.TrialPruned` when the pruner says so.
    Each trial is saved to `out`, or to a new file, and a second call with the same `out` goes on from there. That is
    refused if the function, or anything that it reads, has changed since; `new_objective=True` goes on all the same.
    """
    if not isinstance(plan, (str, os.PathLike, Mapping)):
        hint = "; a list of Steps goes to StepwiseTuner(steps, objective)" if isinstance(plan, (list, tuple)) else ""
        raise TypeError(f"tune takes the plan first, as a path or a dict, and got {type(plan).__name__}{hint}")
    run = _Run(objective)
    function = getattr(objective, "func", objective)
    request = {
        "op": "tune",
        "plan": with_tuples(plan) if isinstance(plan, Mapping) else os.fspath(plan),
        "objective": getattr(function, "__qualname__", type(function).__qualname__),
        "fingerprint": {"method": METHOD, "parts": run.parts},
        "out": None if out is None else os.fspath(out),
        "more": more,
        "overwrite": overwrite,
        "maxFailures": max_failures,
        "newObjective": new_objective,
    }
    try:
        run.child.send(request)
        while "trial" in (message := run.receive()):
            run.child.send(run.outcome(params_from(message["params"])))
            run.said.clear()
    except ParzenError as error:
        raise ParzenError(reworded(str(error), TUNE)) from None
    finally:
        # However this ends, parzen gets to save, to say where, and to give the file up.
        run.child.hang_up()
        with contextlib.suppress(ParzenError, ValueError):
            while True:
                run.receive()
        run.child.close()
    if message["code"] != 0 or "params" not in message:
        raise ParzenError("\n".join(["the run did not end well:", *run.said])) from run.failure
    return params_from(message["params"])
