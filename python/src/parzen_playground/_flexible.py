"""An objective whose ranges can move. parzen decides every move, and the study keeps them."""

from __future__ import annotations

import copy
import functools
import math
import numbers
import sys
import types
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Optional, TypeVar, cast, overload

import optuna
from optuna import Study, Trial
from optuna.distributions import BaseDistribution, IntDistribution
from optuna.samplers import BruteForceSampler, GridSampler
from optuna.trial import BaseTrial, FixedTrial, FrozenTrial, TrialState

from ._child import Ask, Message, Session, ask
from ._moved_trial import BruteForceEnd, Limits, MovedTrial, SamplerView, reaching, record_of
from ._sampler import Sampler, innermost
from ._storage import FLEXIBLE_RECORD, MOVE_PREFIX, directions_of, set_study_attr, stored_trials, study_attrs
from ._trials import TrialNews, trial_of
from ._values import LARGEST_INT
from ._wording import did_you_mean, logger, refusals

Result = TypeVar("Result")

COPIED_MOVE = f"{MOVE_PREFIX}0:copied"
LIMITS_EXAMPLE = 'limits={"max_depth": (1, 12), "lr": (None, 0.5)}'
# By then a parameter on a branch has usually been asked for.
TRIALS_TO_SEE_ALL = 15


@dataclass
class _Told:
    trials: TrialNews = field(default_factory=TrialNews)
    moves: int = 0


def _described(trial: FrozenTrial) -> Message:
    # Another thread may be adding to a running trial.
    trial = copy.copy(trial)
    # An int range that JSON cannot hold exactly, such as that of a seed, is left as it is in the code.
    trial.distributions = {
        name: each
        for name, each in dict(trial.distributions).items()
        if not isinstance(each, IntDistribution) or max(-each.low, each.high) <= LARGEST_INT
    }
    trial.params = {name: value for name, value in dict(trial.params).items() if name in trial.distributions}
    return {**trial_of(trial), "reports": [], "record": None}


def _ask(session: Session[_Told], study: Study, request: Message, ending: FrozenTrial | None = None) -> Message:
    """Brings the child up to date first, and stores any move that it answers with. `ending` is about to be stored."""

    def conversation(ask: Ask, told: _Told) -> Message:
        is_new, trials = told.trials.take(study, _described)
        moves = study_attrs(study, MOVE_PREFIX)
        news = {
            "directions": directions_of(study),
            "isNew": is_new,
            "trials": [*trials, *([_described(ending)] if ending else [])],
            **({"moves": moves} if is_new or len(moves) != told.moves else {}),
        }
        told.moves = len(moves)
        answer = ask({**request, **news})
        if "move" in answer:
            set_study_attr(study, answer["move"]["key"], answer["move"]["record"])
        return {**answer, "moves": len(moves)}

    return session.talk(conversation)


def _checked_limits(limits: object) -> Limits:
    if not isinstance(limits, Mapping):
        raise TypeError(f"limits takes a dict, such as {LIMITS_EXAMPLE}, and got {limits!r}")
    checked: Limits = {}
    for name, pair in limits.items():
        is_pair = isinstance(name, str) and isinstance(pair, (tuple, list)) and len(pair) == 2
        if not is_pair or not all(end is None or (isinstance(end, numbers.Real) and end == end) for end in pair):
            raise TypeError(
                f"limits has {name!r}: {pair!r}; give a name and (min, max), with None for no limit, "
                f"as in {LIMITS_EXAMPLE}"
            )
        # An infinite limit says that any size is fine, which None does not.
        low, high = (end if end is None else max(-1e300, min(float(end), 1e300)) for end in pair)
        if low is not None and high is not None and low > high:
            raise ValueError(f"limits has {name!r}: {pair!r}, whose min is above its max; swap them")
        checked[name] = (low, high)
    return checked


def _is_failure(result: object, study: Study) -> bool:
    """Whether Optuna will fail the trial. With ask and tell, an objective need not return anything."""
    if result is None:
        return bool(study._thread_local.in_optimize_loop)
    values = result if isinstance(result, (tuple, list)) else [result]
    return any(isinstance(value, numbers.Real) and math.isnan(value) for value in values)


def _drawn_early(trial: FrozenTrial) -> list[str]:
    """A retry begins with the parameters of the trial that failed, which the objective did ask for."""
    is_retry = "failed_trial" in trial.system_attrs or FLEXIBLE_RECORD in trial.system_attrs
    return list(record_of(trial).get("early", []) if is_retry else trial.params)


class Flexible(Generic[Result]):
    """What `flexible` returns. Call it as you would the objective."""

    def __init__(self, objective: Callable[..., Result], widen: bool, limits: Limits) -> None:
        functools.update_wrapper(self, objective, updated=())
        self._objective, self._widen, self._limits = objective, widen, limits
        self._session = Session(_Told)
        self._view = SamplerView()
        self._unseen = set(limits)
        self._warned: set[str] = set()

    def __reduce__(self) -> str | tuple[object, ...]:
        # As a decorator it has taken the function's name, by which alone the function could be pickled.
        name = getattr(self, "__qualname__", "")
        if getattr(sys.modules.get(self.__module__), name, None) is self:
            return name
        return Flexible, (self._objective, self._widen, self._limits)

    def __get__(self, owner: object, _class: type | None = None) -> Callable[..., Result]:
        """As the decorator of a method, it binds as the function would."""
        is_method = owner is not None and isinstance(self._objective, types.FunctionType)
        return types.MethodType(self, owner) if is_method else self

    def __getattr__(self, name: str) -> Any:
        """A callable object's attributes, such as its best model, can still be read."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._objective, name)

    def __call__(self, /, *args: object, **kwargs: object) -> Result:
        trial = next((each for each in [*args, *kwargs.values()] if isinstance(each, BaseTrial)), None)
        if trial is None:
            raise TypeError(
                f"a flexible objective takes an Optuna trial, and got {[type(each).__name__ for each in args]}; "
                "run it with study.optimize(objective), or call objective(study.ask())"
            )

        def call(given: BaseTrial) -> Result:
            keywords = {name: given if each is trial else each for name, each in kwargs.items()}
            return self._objective(*(given if each is trial else each for each in args), **keywords)

        if not isinstance(trial, Trial):
            return call(_replayed(trial))
        if "_suggest" in vars(trial):
            if isinstance(moved := getattr(trial._suggest, "__self__", None), MovedTrial):
                moved.add_limits(self._limits)
            return call(trial)
        if isinstance(innermost(trial.study.sampler), GridSampler):
            self._warn("GridSampler tries only its own grid, so no range can move. Use BruteForceSampler instead.")
            return call(trial)
        self._begin(trial)
        try:
            result = call(trial)
        except optuna.TrialPruned:
            raise
        except Exception as error:
            if not self._has_gone_too_far(trial, str(error)):
                raise
            # The user never asked for that value, so it fails its trial and not their whole run.
            trial.storage.set_trial_system_attr(trial._trial_id, "fail_reason", repr(error))
            logger.warning(f"Trial {trial.number} failed beyond the ranges in the code.", exc_info=True)
            failed: Any = math.nan if len(trial.study.directions) == 1 else [math.nan] * len(trial.study.directions)
            return failed  # type: ignore[no-any-return]
        if _is_failure(result, trial.study):
            self._has_gone_too_far(trial, "")
        self._check_names(trial)
        return result

    def _warn(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            logger.warning(text)

    def _next(self, study: Study, number: int, widen: bool, ending: FrozenTrial | None = None, **more: bool) -> Message:
        request = {"op": "flexible-next", "number": number, "widen": widen, "limits": self._limits, **more}
        answer = _ask(self._session, study, request, ending)
        for note in answer["notes"]:
            logger.info(note)
        # What counts is the study's word, since another process may have made a move meanwhile.
        return {**self._next(study, number, False), "has_moved": True} if "move" in answer else answer

    def _begin(self, trial: Trial) -> None:
        study, sampler = trial.study, innermost(trial.study.sampler)
        is_spent = isinstance(sampler, Sampler) and sampler._is_exhausted(study, trial.number)
        answer = self._next(study, trial.number, self._widen, exhausted=is_spent)
        record = {"widen": self._widen, "limits": self._limits, "moves": answer["moves"]}
        if early := _drawn_early(trial._cached_frozen_trial):
            record["early"] = early
            self._warn(
                f"The ranges of {early} cannot move, since their values were drawn before the flexible objective "
                "began. Call study.ask() without distributions, and have the objective make all the suggest_* calls."
            )
        # These go to new territory by themselves, or would not know that the point has been tried.
        explores = isinstance(sampler, BruteForceSampler) or (isinstance(sampler, Sampler) and sampler._explores)
        probe = {} if explores or trial._fixed_params else answer.get("probe", {})
        MovedTrial(trial, answer["ranges"], record, self._view, probe).install()
        if isinstance(sampler, BruteForceSampler):
            vars(sampler)["after_trial"] = BruteForceEnd(sampler, study, self._view, self._moves_on)

    def _moves_on(self, study: Study, last: FrozenTrial) -> bool:
        """Whether a bound moves, now that the sampler has tried every point."""
        number = len(stored_trials(study))
        return "has_moved" in self._next(study, number, self._widen, last, exhausted=True)

    def _has_gone_too_far(self, trial: Trial, error: str) -> bool:
        request = {"op": "flexible-failure", "number": trial.number, "error": error, "limits": self._limits}
        if "move" not in _ask(self._session, trial.study, request):
            return False
        self._next(trial.study, trial.number, False)
        return True

    def _check_names(self, trial: Trial) -> None:
        asked = list(trial._cached_frozen_trial.params)
        self._unseen = self._unseen.difference(asked)
        for name in sorted(self._unseen):
            near = did_you_mean(name, [other for other in asked if other not in self._limits])
            if near or trial.number >= TRIALS_TO_SEE_ALL:
                self._unseen = self._unseen - {name}
                remedy = near or f"; the last one asked for {asked}."
                self._warn(f"limits has {name!r}, which no trial has asked for so far{remedy}")


def _replayed(trial: BaseTrial) -> BaseTrial:
    """For `study.best_trial` or a `FixedTrial`, where Optuna would warn of a value outside the range in the code."""
    if not isinstance(trial, (FrozenTrial, FixedTrial)) or "_suggest" in vars(trial):
        return trial
    again: Any = copy.copy(trial)
    ranges = dict(trial.distributions)
    if isinstance(again, FrozenTrial):
        again.distributions = dict(ranges)

    def suggest(name: str, asked: BaseDistribution) -> object:
        return type(again)._suggest(again, name, ranges.get(name) or reaching(asked, asked, again._params.get(name)))

    vars(again)["_suggest"] = suggest
    return cast(BaseTrial, again)


GivenLimits = Optional[Mapping[str, tuple[Optional[float], Optional[float]]]]


@overload
def flexible(objective: Callable[..., Result], widen: bool = True, limits: GivenLimits = None) -> Flexible[Result]: ...


@overload
def flexible(
    *, widen: bool = True, limits: GivenLimits = None
) -> Callable[[Callable[..., Result]], Flexible[Result]]: ...


def flexible(objective: Callable[..., Result] | None = None, widen: bool = True, limits: GivenLimits = None) -> object:
    """The objective, with its ranges taken as a first guess: `study.optimize(flexible(objective), n_trials=60)`.

    When the best trial presses on a bound, the bound moves, and the study keeps the move. With `widen=False`, only a
    wall dragged in `show` or a fix from `check` moves a range. No bound passes `limits`, which is
    `{name: (min, max)}` with None for an open side. A range that you edit in the code replaces the moved one.

    It also serves as a decorator, with or without keywords.
    """
    if objective is None:
        return functools.partial(flexible, widen=widen, limits=limits)
    if not callable(objective):
        raise TypeError(
            f"flexible takes the objective function, and got {type(objective).__name__}; "
            "write study.optimize(flexible(objective), …), without calling the objective"
        )
    if not isinstance(widen, bool):
        raise TypeError(f"widen is True or False, and got {widen!r}; to stop a bound, pass {LIMITS_EXAMPLE}")
    checked = _checked_limits({} if limits is None else limits)
    if isinstance(objective, Flexible):
        # A limit keeps a model from values that it cannot take, so wrapping again must not lose it.
        return Flexible(objective._objective, widen, {**objective._limits, **checked})
    return Flexible(objective, widen, checked)


def is_flexible(study: Study) -> bool:
    """Whether a move would reach the next trial: the latest one to ask for a parameter ran under `flexible`."""
    trials = stored_trials(study)
    return next((FLEXIBLE_RECORD in trial.system_attrs for trial in reversed(trials) if trial.params), False)


def move(
    study: Study, ranges: Mapping[str, Message], reason: str | None = None, seen: Mapping[str, Message] | None = None
) -> bool:
    """Gives the next trial these ranges, which are as in an experiment file, and says whether any has changed.

    `seen` has the ranges that the user was looking at. A bound that they left alone then stays wherever it has moved
    since. If Optuna cannot take one of the ranges, none moves, and a `ValueError` says what to do.
    """
    if not is_flexible(study):
        raise ValueError("this study's ranges are those in its code; run it with study.optimize(flexible(objective))")
    trials = stored_trials(study)
    begun = next(trial.number for trial in reversed(trials) if trial.state != TrialState.WAITING)
    request = {"op": "flexible-move", "next": begun + 1, "ranges": ranges, "seen": seen or {}, "reason": reason}
    with refusals(kind=ValueError):
        return "move" in _ask(Session(_Told), study, request)


def record_fix(old: Study, new: Study, fix: Message) -> None:
    """Gives a copy its fix as a move, so that the objective need not be edited if it goes on under `flexible`."""
    request = {"before": fix["before"], "after": fix["after"], "reason": fix["why"]}
    answer = ask({"op": "flexible-copy", "earlier": study_attrs(old).get(COPIED_MOVE), **request})
    set_study_attr(new, COPIED_MOVE, answer["record"])


def ranges(study: Study) -> str:
    """The ranges that the study's next trial will search, as `suggest_*` lines to print or to paste."""
    if not isinstance(study, Study):
        raise TypeError(f"ranges takes an optuna.Study, and got {type(study).__name__}; write print(ranges(study))")
    lines = _ask(Session(_Told), study, {"op": "flexible-lines"})["lines"]
    return "\n".join(lines) or "# No trial has asked for a parameter yet."
