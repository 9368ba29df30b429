"""Runs the core's steps on an Optuna study. The core decides what to try, and this stores and evaluates it."""

from __future__ import annotations

import contextlib
import dataclasses
import html
import inspect
import json
import math
import os
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

import optuna
from optuna import Study, Trial, TrialPruned
from optuna.pruners import BasePruner
from optuna.samplers import BaseSampler
from optuna.samplers._base import _process_constraints_after_trial
from optuna.storages import BaseStorage
from optuna.study import StudyDirection
from optuna.trial import FrozenTrial, TrialState
from tqdm.auto import tqdm  # type: ignore[import-untyped]

from ._child import Ask, ChildDied, Message, ParzenError, Session, ask, to_json
from ._optuna_objects import Sampling, StepPruners
from ._steps import Step, checked_steps, limits_of, own_values, require_count, sent_value, store_params
from ._trials import TrialNews, trial_of
from ._workers import Worker

Tuner = TypeVar("Tuner", bound="StepwiseTuner")
Callback = Callable[[Study, FrozenTrial], None]

STEPS, STEP, END = "parzen:steps", "parzen:step", "parzen:step:end"

# It follows `optuna.logging.set_verbosity`.
_logger = optuna.logging.get_logger("optuna.parzen_playground")

# The core speaks of an experiment file's keys.
WORDS = {
    r'give it "trials" or "seconds"': "give it n_trials or timeout, or give the tuner one of them",
    r'"trials"': "n_trials",
    r'"(defaults|widen)"': r"\1",
    r"^plan\.|--out: |, or add --overwrite": "",
    r"^budget\.trials": "n_trials",
    r"(?<=differs in )([^;]*)\btrials\b": r"\1n_trials",
    r"(?<=differs in )([^;]*)\bseconds\b": r"\1timeout",
}


class PlanError(ParzenError, ValueError):
    """The steps cannot run as they are, or do not fit the study."""


def _worded(text: str, steps: Sequence[Step]) -> str:
    for pattern, words in WORDS.items():
        text = re.sub(pattern, words, text)

    def place(found: re.Match[str]) -> str:
        part = re.sub(r"^\.(trials$|space\.?)|^\.|\.kind$", "", found[2])
        return f"step {steps[int(found[1])].name!r}{part and ', '}{part}: "

    return re.sub(r"^steps\[(\d+)\](.*?): ", place, text)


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
    if (stored := [each.name.lower() for each in study.directions]) != [direction]:
        raise ValueError(
            f"the study {name!r} is to {' and '.join(stored)}, not to {direction}; "
            "change direction, or give another study_name"
        )
    return study


def _described(trial: FrozenTrial) -> Message:
    attrs = trial.system_attrs
    if STEP not in attrs or trial.state == TrialState.WAITING:
        return {"number": trial.number, "state": "running"}
    sent = trial_of(trial)
    kept = {key: sent[key] for key in ("number", "state", "values", "constraints")}
    # Only a pruned trial is judged by its reports.
    reports = sent["reports"] if trial.state == TrialState.PRUNED else []
    return {**kept, "reports": reports, "record": attrs[STEP], "end": attrs.get(END)}


def _value_of(result: Any) -> float:
    with contextlib.suppress(TypeError, ValueError):
        if not isinstance(result, str):
            return float(result[0] if isinstance(result, (list, tuple)) and len(result) == 1 else result)
    raise TypeError(
        f"the objective must return one number, not {result!r}{'; is a return missing?' * (result is None)}"
    )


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
        if not callable(objective):
            raise TypeError(f"objective must be a function of (trial, params), not {objective!r}")
        try:
            with contextlib.suppress(ValueError):
                inspect.signature(objective).bind(None, None)
        except TypeError:
            raise TypeError("objective must take two arguments; write it as def objective(trial, params)") from None
        if not (defaults is None or isinstance(defaults, Mapping)):
            raise TypeError(f"defaults must be a dict of values by name, not {defaults!r}")
        if n_jobs != -1:
            require_count("n_jobs", n_jobs, 1)
        self.objective, self.defaults = objective, dict(defaults or {})
        self.n_trials, self.timeout, self.n_jobs = n_trials, timeout, n_jobs
        self._direction = direction_of(direction)
        self._session = Session(TrialNews)
        # A plan that is refused leaves no study behind.
        self._refusing(lambda: ask({**self._request(), "op": "plan-results"}))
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

    def _refusing(self, request: Callable[[], Message]) -> Message:
        try:
            return request()
        except ChildDied:
            raise
        except ParzenError as error:
            raise PlanError(_worded(str(error), self.steps)) from None

    def _saved(self) -> object:
        return self.study._storage.get_study_system_attrs(self.study._study_id).get(STEPS)

    def _ask(self, request: Message) -> Message:
        def conversation(ask: Ask, news: TrialNews) -> Message:
            is_new, trials = news.take(self.study, _described)
            # A step is saved before its first trial, so the steps are read after the trials.
            return ask({**request, "isNew": is_new, "trials": trials, "saved": self._saved()})

        return self._refusing(lambda: self._session.talk(conversation))

    def tune(
        self: Tuner,
        *,
        catch: type[Exception] | Iterable[type[Exception]] = (),
        callbacks: Iterable[Callback] = (),
        show_progress_bar: bool = False,
    ) -> Tuner:
        """Runs what is left of the steps, and returns the tuner. The keywords are those of `Study.optimize`."""
        caught = (catch,) if isinstance(catch, type) else tuple(catch)
        with Worker(self.study) as worker:
            _Run(self, worker, caught, list(callbacks), show_progress_bar).run()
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


@dataclasses.dataclass
class _Job:
    trial: Trial
    task: Message
    params: dict[str, Any]
    sampling: Sampling | None


class _Progress:
    """Tells of each step, and of each trial in a line or on a bar."""

    def __init__(self, steps: Sequence[Step], has_bar: bool) -> None:
        self._steps, self._has_bar = steps, has_bar
        self._planned: int | None = None
        self._bar: Any = None

    def begin(self, job: _Job) -> None:
        task = job.task
        title = f"Step {task['planned'] + 1} of {len(self._steps)}, {self._steps[task['planned']].name!r}"
        if task["planned"] != self._planned:
            self.close()
            self._planned = task["planned"]
            held = {name: value for name, value in job.params.items() if name not in task["space"]}
            _logger.info(f"{title}, tunes {', '.join(task['space'])}{f' and holds {held}' if held else ''}.")
            if self._has_bar:
                self._bar = tqdm(desc=title, total=task.get("size"), initial=task["count"] - 1, unit="trial")
        if "widened" in task:
            _logger.info(task["widened"])

    def finish(self, job: _Job, outcome: str, best: FrozenTrial | None) -> None:
        task = job.task
        if self._bar is not None:
            self._bar.set_postfix_str(f"best {best.value:.6g}" if best else "", refresh=False)
            self._bar.update(max(0, task["count"] - self._bar.n))
            return
        tuned = {name: value for name, value in job.params.items() if name in task["space"]}
        count = f"{task['count']}/{task['size']}" if "size" in task else task["count"]
        leader = f" Best is trial {best.number} with value: {best.value}." if best else ""
        name = self._steps[task["planned"]].name
        _logger.info(f"Trial {job.trial.number} ({name} {count}) {outcome} and parameters: {tuned}.{leader}")

    def close(self, is_whole: bool = True) -> None:
        if self._bar is not None:
            # A grid skips the points that earlier steps have tried, and other workers take their share.
            self._bar.total = self._bar.n if is_whole else self._bar.total
            self._bar.close()


class _Run:
    """One call of `tune`. Only its own thread begins trials, and the pool's threads evaluate them."""

    def __init__(
        self,
        tuner: StepwiseTuner,
        worker: Worker,
        catch: tuple[type[Exception], ...],
        callbacks: Sequence[Callback],
        has_bar: bool,
    ) -> None:
        self.tuner, self.study, self.worker = tuner, tuner.study, worker
        self.catch, self.callbacks = catch, callbacks
        self.steps, self.defaults = tuner._planned()
        self.request = {**tuner._request(), "op": "plan-next"}
        self.progress = _Progress(self.steps, has_bar)
        self.pruners = self.study.pruner = StepPruners()
        # The time spent on choosing a trial counts towards its step.
        self.idle_since = time.time()

    def run(self) -> None:
        study, n_jobs = self.study, (os.cpu_count() or 1) if self.tuner.n_jobs == -1 else self.tuner.n_jobs
        study._stop_flag, study._thread_local.in_optimize_loop = False, True
        running: set[Future[None]] = set()
        answer: Message = {}
        try:
            with ThreadPoolExecutor(n_jobs) as pool:
                while not study._stop_flag:
                    answer, job = self.begin()
                    if job and n_jobs == 1:
                        self.evaluate(job)
                    elif job:
                        running.add(pool.submit(self.evaluate, job))
                    elif "wait" in answer:
                        self.wait_for(answer["wait"], running)
                    else:
                        break
                    for future in wait(running, None if len(running) >= n_jobs else 0, FIRST_COMPLETED).done:
                        running.remove(future)
                        future.result()
            for future in running:
                future.result()
        finally:
            study._thread_local.in_optimize_loop = False
            self.progress.close("hasResults" in answer)
        if answer.get("isBehind"):
            _logger.info("These steps have all run, and the study has gone on with later ones.")
        elif not answer.get("hasResults", True) and self.trials():
            raise ParzenError("no trial has a result; Optuna's log says why each failed")
        _logger.info(f"What each step gained:\n{self.tuner!r}")

    def trials(self, *states: TrialState) -> list[FrozenTrial]:
        return self.study._storage.get_all_trials(self.study._study_id, deepcopy=False, states=states or None)

    def orphans(self, living: Mapping[str, Message]) -> list[FrozenTrial]:
        running = [trial for trial in self.trials(TrialState.RUNNING) if STEP in trial.system_attrs]
        return [trial for trial in running if json.loads(trial.system_attrs[STEP])["worker"] not in living]

    def wait_for(self, numbers: Sequence[int], running: set[Future[None]]) -> None:
        """Returns when one of these trials has ended, or lost its worker."""
        began, pause, has_told = time.monotonic(), 0.005, bool(running)
        while {trial.number for trial in self.trials(TrialState.RUNNING)}.issuperset(numbers):
            if self.orphans(self.worker.living()) or any(future.done() for future in running):
                break
            if not has_told and (has_told := time.monotonic() - began > 5):
                _logger.info(f"Waiting for other workers to finish this step's trials {list(numbers)}.")
            time.sleep(pause := min(1.3 * pause, 1))
        self.idle_since = time.time()

    def end(self, trial_id: int, state: TrialState, value: float | None, reason: str = "", **end: object) -> bool:
        """False if another worker has ended the trial first."""
        storage = self.study._storage
        try:
            if reason:
                storage.set_trial_system_attr(trial_id, "fail_reason", reason[-600:])
            storage.set_trial_system_attr(trial_id, END, end)  # type: ignore[arg-type]
            return storage.set_trial_state_values(trial_id, state, None if value is None else [value])
        except RuntimeError:
            if storage.get_trial(trial_id).state.is_finished():
                return False
            raise

    def begin(self) -> tuple[Message, _Job | None]:
        study = self.study
        with self.worker.turn():
            living = self.worker.living()
            for orphan in self.orphans(living):
                if self.end(orphan._trial_id, TrialState.FAIL, None, "its worker died", lost="died"):
                    _logger.warning(f"The worker of trial {orphan.number} has died, so that trial failed.")
            waiting = self.trials(TrialState.WAITING)
            fixed = {**waiting[0].params, **waiting[0].system_attrs.get("fixed_params", {})} if waiting else {}
            queued = {name: sent_value(value) for name, value in fixed.items()}
            beats = {worker: sign["beat"] for worker, sign in living.items()}
            answer = self.tuner._ask({**self.request, "beats": beats, "queued": queued})
            if answer.get("saved") not in (None, self.tuner._saved()):
                study._storage.set_study_system_attr(study._study_id, STEPS, answer["saved"])
            if "task" not in answer:
                return answer, None
            record = answer["task"]["record"]
            record.update(worker=self.worker.id, began=self.idle_since)
            # A trial never runs without its record, so that one whose worker is killed can always be traced.
            if waiting and not record.get("again"):
                study._storage.set_trial_system_attr(waiting[0]._trial_id, STEP, to_json(record))
                trial = study.ask()
            else:
                begun = optuna.trial.create_trial(state=TrialState.RUNNING, system_attrs={STEP: to_json(record)})
                trial = Trial(study, study._storage.create_new_trial(study._study_id, begun))
            try:
                job = self.prepare(trial, answer["task"], queued)
            except BaseException as error:
                self.end(trial._trial_id, TrialState.FAIL, None, repr(error), lost="interrupted")
                raise
        self.progress.begin(job)
        return answer, job

    def prepare(self, trial: Trial, task: Message, queued: Message) -> _Job:
        step, record, sampling = self.steps[task["planned"]], task["record"], None
        if "history" in task and isinstance(step.sampler, BaseSampler):
            sampling = Sampling(step.sampler, self.study, trial._trial_id, task)
            record["params"].update(sampling.choose(queued))
            trial.storage.set_trial_system_attr(trial._trial_id, STEP, to_json(record))
        firsts = {name: one for other in reversed(self.trials()) for name, one in other.distributions.items()}
        store_params(trial, task, firsts)
        params = own_values(record["params"], self.steps, self.defaults)
        # An objective that still calls `suggest_*` for one of these gets the same value.
        trial._fixed_params = {**trial._fixed_params, **params}
        named = task.get("pruner")
        pruner = getattr(optuna.pruners, named["use"])(**named["keywords"]) if named else step.pruner
        if isinstance(pruner, BasePruner):
            self.pruners.by_trial[trial.number] = (pruner, task.get("firstNumber", trial.number))
        return _Job(trial, task, params, sampling)

    def call(self, job: _Job) -> float:
        try:
            return _value_of(self.tuner.objective(job.trial, dict(job.params)))
        except KeyError as error:
            name = next(iter(error.args), None)
            if any(name in step.space for step in self.steps[job.task["planned"] + 1 :]) and name not in job.params:
                raise PlanError(
                    f"the objective reads {name!r} before the step that tunes it; "
                    f"give it a value until then, with defaults={{{name!r}: ...}}"
                ) from error
            raise

    def evaluate(self, job: _Job) -> None:
        study, trial = self.study, job.trial
        study._thread_local.in_optimize_loop, study._thread_local.cached_all_trials = True, None
        value, reason = None, ""
        try:
            try:
                value, state = self.call(job), TrialState.COMPLETE
                if math.isnan(value):
                    value, state, reason = None, TrialState.FAIL, "the objective returned nan"
            except TrialPruned:
                reports = trial._cached_frozen_trial.intermediate_values
                last = reports[max(reports)] if reports else math.nan
                value, state = None if math.isnan(last) else last, TrialState.PRUNED
            except self.catch as error:
                state, reason = TrialState.FAIL, repr(error)
            self.idle_since = at = time.time()
            is_last = self.tell_sampler(job, state, None if value is None else [value])
        except BaseException as error:
            lost = "raised" if isinstance(error, Exception) else "interrupted"
            if self.end(trial._trial_id, TrialState.FAIL, None, repr(error), lost=lost):
                fix = f" To go on past such trials, call tune(catch={type(error).__name__})." * (lost == "raised")
                _logger.warning(f"Trial {trial.number} failed with parameters: {job.params} because of {error!r}.{fix}")
            elif isinstance(error, RuntimeError):
                return self.disown(trial)
            raise
        finally:
            self.pruners.by_trial.pop(trial.number, None)
        if not self.end(trial._trial_id, state, value, reason, at=at, **({"last": True} if is_last else {})):
            return self.disown(trial)
        if reason:
            _logger.warning(f"Trial {trial.number} failed with parameters: {job.params} because of {reason}.")
        else:
            outcome = "finished with" if state == TrialState.COMPLETE else "pruned at"
            self.progress.finish(job, f"{outcome} value: {value}", self.best())
        for callback in self.callbacks:
            callback(study, study._storage.get_trial(trial._trial_id))

    def best(self) -> FrozenTrial | None:
        with contextlib.suppress(ValueError):
            return self.study.best_trial
        return None

    def tell_sampler(self, job: _Job, state: TrialState, values: list[float] | None) -> bool:
        """Whether the step's sampler has no more points."""
        sampler = self.steps[job.task["planned"]].sampler
        if job.sampling:
            return job.sampling.finish(state, values)
        # A trial that repeats a lost one was not sampled, and still needs its constraints.
        if constraints := getattr(sampler, "_constraints_func", None):
            frozen = self.study._storage.get_trial(job.trial._trial_id)
            _process_constraints_after_trial(constraints, self.study, frozen, state)
        return False

    def disown(self, trial: Trial) -> None:
        _logger.warning(f"Trial {trial.number} does not count: this worker was silent, and another took it for dead.")
