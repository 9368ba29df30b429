"""The stepwise tuner as its user meets it: its arguments, its Optuna study and its results."""

from __future__ import annotations

import contextlib
import html
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NoReturn, TypeVar

import optuna
from optuna import Study, Trial
from optuna.storages import BaseStorage
from optuna.study import StudyDirection
from optuna.trial import FrozenTrial, TrialState

from ._child import Ask, Message, Session, ask
from ._flexible import Flexible
from ._steps import Step, checked_steps, limits_of, own_values, require_count, require_objective, sent_value
from ._stepwise_run import Callback, PlanError, Run
from ._storage import END_RECORD, STEP_RECORD, STEPS_RECORD, directions_of, study_attrs
from ._trials import TrialNews, trial_of
from ._wording import TUNER, refusals, reworded, with_keywords
from ._workers import Worker

Tuner = TypeVar("Tuner", bound="StepwiseTuner")


def _worded(text: str, steps: Sequence[Step]) -> str:
    """The core names a place in the plan by its path in an experiment file."""
    text = reworded(text, TUNER)
    if not (found := re.fullmatch(r"steps\[(\d+)\](.*?): (.*)", text, re.DOTALL)):
        return text
    step, part = steps[int(found[1])], re.sub(r"^\.(trials$|space\.?)|^\.|\.kind$", "", found[2])
    if setting := re.fullmatch(r"\.(sampler|pruner)\.(?!kind$)(.+)", found[2]):
        given = getattr(step, setting[1])
        problem = with_keywords(f"{setting[2]}: {found[3]}", given if isinstance(given, Mapping) else ())
        return f"step {step.name!r}, {setting[1]}.{problem}"
    return f"step {step.name!r}{part and ', '}{part}: {found[3]}"


def direction_of(direction: object) -> str:
    name = direction.name.lower() if isinstance(direction, StudyDirection) else direction
    if name not in ("minimize", "maximize"):
        raise ValueError(f"direction must be 'minimize' or 'maximize', not {direction!r}")
    return str(name)


def _open_study(storage: str | BaseStorage | None, name: str | None, direction: str) -> Study:
    if not (storage is None or isinstance(storage, BaseStorage) or (isinstance(storage, str) and "://" in storage)):
        raise TypeError(f"storage must be a URL such as 'sqlite:///study.db', or an Optuna storage, not {storage!r}")
    if not (name is None or isinstance(name, str)):
        raise TypeError(f"study_name must be text, not {name!r}")
    # Workers that start together on a new database collide while they make its tables.
    for pause in (0.2, 0.5, 1) if isinstance(storage, str) else ():
        with contextlib.suppress(Exception):
            storage = optuna.storages.get_storage(storage)
            break
        time.sleep(pause)
    study = optuna.create_study(
        storage=storage, study_name=name, direction=StudyDirection[direction.upper()], load_if_exists=True
    )
    if (stored := directions_of(study)) != [direction]:
        raise ValueError(
            f"the study {name!r} is to {' and '.join(stored)}, not to {direction}; "
            "change direction, or give another study_name"
        )
    return study


def _described(trial: FrozenTrial) -> Message:
    attrs = trial.system_attrs
    if STEP_RECORD not in attrs or trial.state == TrialState.WAITING:
        return {"number": trial.number, "state": "running"}
    sent = trial_of(trial)
    kept = {key: sent[key] for key in ("number", "state", "values", "constraints")}
    # Only a pruned trial is judged by its reports.
    reports = sent["reports"] if trial.state == TrialState.PRUNED else []
    return {**kept, "reports": reports, "record": attrs[STEP_RECORD], "end": attrs.get(END_RECORD)}


class StepwiseTuner:
    """Runs `steps` in order. Each tunes a few parameters, and holds the others at their best values so far.

    `objective(trial, params)` gets an Optuna trial and all the values, and returns a number. `defaults` has the value
    of each parameter until a step tunes it. `n_trials` and `timeout` are a budget for the whole study, over all runs
    and processes. A tuner with the same `storage` and `study_name` goes on with the study, or shares its work.
    """

    _seed = 0

    def __init__(
        self,
        steps: Iterable[Step],
        objective: Callable[[Trial, dict[str, Any]], float],
        defaults: Mapping[str, object] | None = None,
        direction: str | StudyDirection = "minimize",
        n_trials: int | None = None,
        timeout: float | None = None,
        n_jobs: int = 1,
        storage: str | BaseStorage | None = None,
        study_name: str | None = None,
    ) -> None:
        self.steps = checked_steps(steps)
        require_objective(objective, "trial", "params")
        if isinstance(objective, Flexible):
            raise TypeError("a tuner's ranges are those of its steps; leave flexible out, and use Step(…, widen=True)")
        if not (defaults is None or isinstance(defaults, Mapping)):
            raise TypeError(f"defaults must be a dict of values by name, not {defaults!r}")
        if n_jobs != -1:
            require_count("n_jobs", n_jobs, 1)
        self.objective, self.defaults = objective, dict(defaults or {})
        self.n_trials, self.timeout, self.n_jobs = n_trials, timeout, n_jobs
        self._direction = direction_of(direction)
        self._session = Session(TrialNews)
        # A plan that is refused leaves no study behind.
        with self._refusals():
            ask({**self._request(), "op": "plan-results"})
        self.study = _open_study(storage, study_name, self._direction)

    def _planned(self) -> tuple[list[Step], dict[str, object]]:
        """The steps and the defaults as they stand now, since the user may add to both between runs."""
        return checked_steps(self.steps), self.defaults

    def _digests(self) -> dict[str, str]:
        """Whatever else a trial's value depends on, so that a study does not go on after it has changed."""
        return {}

    def _request(self) -> Message:
        steps, defaults = self._planned()
        planned, extras = zip(*(step._plan() for step in steps))
        plan = {
            "version": 1,
            "seed": self._seed,
            "directions": [self._direction],
            "defaults": {name: sent_value(value) for name, value in defaults.items()},
            "budget": limits_of(self.n_trials, self.timeout),
            "steps": planned,
        }
        return {"plan": plan, "extras": extras, "objective": self._digests()}

    def _refusals(self) -> contextlib.AbstractContextManager[None]:
        return refusals(lambda text: _worded(text, self.steps), PlanError)

    def _saved(self) -> object:
        return study_attrs(self.study).get(STEPS_RECORD)

    def _ask(self, request: Message) -> Message:
        def conversation(ask: Ask, news: TrialNews) -> Message:
            is_new, trials = news.take(self.study, _described)
            # A step is saved before its first trial, so the steps are read after the trials.
            return ask({**request, "isNew": is_new, "trials": trials, "saved": self._saved()})

        with self._refusals():
            return self._session.talk(conversation)

    def tune(
        self: Tuner,
        *,
        catch: type[Exception] | Iterable[type[Exception]] = (),
        callbacks: Iterable[Callback] | None = None,
        show_progress_bar: bool = False,
        **others: NoReturn,
    ) -> Tuner:
        """Runs what is left of the steps, and returns the tuner. The keywords are those of `Study.optimize`."""
        for name in others:
            is_the_tuners = name in ("n_trials", "timeout", "n_jobs")
            fix = f"give it to the tuner, or set tuner.{name}" if is_the_tuners else "leave it out"
            raise TypeError(f"tune() takes catch, callbacks and show_progress_bar, but not {name!r}; {fix}")
        caught = tuple(catch) if isinstance(catch, Iterable) else (catch,)
        if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in caught):
            raise TypeError(f"catch must be a class of exception or several, such as ValueError, not {catch!r}")
        if callable(callbacks):
            raise TypeError("callbacks must be a list of functions; write callbacks=[callback]")
        with Worker(self.study) as worker:
            Run(self, worker, caught, list(callbacks or ()), show_progress_bar).run()
        return self

    def _results(self) -> Message:
        return self._ask({**self._request(), "op": "plan-results"})

    def _best(self) -> Message:
        if not (best := self._results().get("best")):
            raise ValueError("no trial has completed within the constraints yet; call tune() first")
        return dict(best)

    @property
    def best_trial(self) -> FrozenTrial:
        return self.study.get_trials(deepcopy=False)[int(self._best()["number"])]

    @property
    def best_value(self) -> float:
        return float(self.best_trial.values[0])

    @property
    def best_params(self) -> dict[str, Any]:
        """All that the objective was given in the best trial, and anything that it suggested itself."""
        best = self._best()
        stored = self.study.get_trials(deepcopy=False)[best["number"]].params
        suggested = {name: value for name, value in stored.items() if not re.search(r" \(step \d+\)$", name)}
        return {**suggested, **own_values(best["params"], *self._planned())}

    def __repr__(self) -> str:
        results = self._results()
        return "\n".join([results["text"], *results["bounds"]])

    def _repr_html_(self) -> str:
        def row(tag: str, cells: Iterable[str]) -> str:
            # A notebook would read text between dollar signs as a formula.
            texts = (html.escape(cell).replace("$", "<span>$</span>") for cell in cells)
            return "<tr>" + "".join(f'<{tag} style="text-align: left">{text}</{tag}>' for text in texts) + "</tr>"

        results = self._results()
        head, *rows = results["rows"]
        body = "".join(row("td", cells) for cells in rows)
        notes = "".join(f"<p>{html.escape(line)}</p>" for line in results["bounds"])
        return f"<table><thead>{row('th', head)}</thead><tbody>{body}</tbody></table>{notes}"
