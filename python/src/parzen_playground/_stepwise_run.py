"""One run of a stepwise tuner. The core decides what to try, and this stores it, evaluates it and tells of it."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import logging
import math
import os
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Any

import optuna
from optuna import Study, Trial, TrialPruned
from optuna.distributions import BaseDistribution
from optuna.pruners import BasePruner
from optuna.samplers import BaseSampler
from optuna.samplers._base import _process_constraints_after_trial
from optuna.trial import FrozenTrial, TrialState
from tqdm.auto import tqdm  # type: ignore[import-untyped]

from ._child import Message, ParzenError, to_json
from ._optuna_objects import Sampling, StepPruners
from ._step_params import answer_suggestions, store_params
from ._steps import Step, own_values, sent_value
from ._storage import END_RECORD, STEP_RECORD, STEPS_RECORD, set_study_attr, stored_trials
from ._wording import logger
from ._workers import Worker
from .handouts.carry_over import parzen_forget_ranges

if TYPE_CHECKING:
    from ._stepwise import StepwiseTuner

Callback = Callable[[Study, FrozenTrial], None]


class PlanError(ParzenError, ValueError):
    """The steps cannot run as they are, or do not fit the study."""


def _value_of(result: Any) -> float:
    with contextlib.suppress(TypeError, ValueError):
        if not isinstance(result, str):
            return float(result[0] if isinstance(result, (list, tuple)) and len(result) == 1 else result)
    raise TypeError(
        f"the objective must return one number, not {result!r}{'; is a return missing?' * (result is None)}"
    )


def _orphans(trials: Sequence[FrozenTrial], living: Mapping[str, Message]) -> list[FrozenTrial]:
    ours = [trial for trial in trials if trial.state == TrialState.RUNNING and STEP_RECORD in trial.system_attrs]
    return [trial for trial in ours if json.loads(trial.system_attrs[STEP_RECORD])["worker"] not in living]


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
            logger.info(f"{title}, tunes {', '.join(task['space'])}{f' and holds {held}' if held else ''}.")
            if self._has_bar:
                self._bar = tqdm(desc=title, total=task.get("size"), initial=task["count"] - 1, unit="trial")
        if "widened" in task:
            logger.info(task["widened"])

    def finish(self, job: _Job, outcome: str) -> None:
        if self._bar is None and not logger.isEnabledFor(logging.INFO):
            return
        task, best = job.task, None
        with contextlib.suppress(ValueError):
            best = job.trial.study.best_trial
        if self._bar is not None:
            self._bar.set_postfix_str(f"best {best.value:.6g}" if best else "", refresh=False)
            self._bar.update(max(0, task["count"] - self._bar.n))
            return
        tuned = {name: value for name, value in job.params.items() if name in task["space"]}
        count = f"{task['count']}/{task['size']}" if "size" in task else task["count"]
        leader = f" Best is trial {best.number} with value: {best.value}." if best else ""
        name = self._steps[task["planned"]].name
        logger.info(f"Trial {job.trial.number} ({name} {count}) {outcome} and parameters: {tuned}.{leader}")

    def close(self, is_whole: bool = True) -> None:
        if self._bar is not None:
            # A grid skips the points that earlier steps have tried, and other workers take their share.
            self._bar.total = self._bar.n if is_whole else self._bar.total
            self._bar.close()


class Run:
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
        self.sampled_step: int | None = None
        self.first_ranges: dict[str, BaseDistribution] = {}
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
            logger.info("These steps have all run, and the study has gone on with later ones.")
        elif not answer.get("hasResults", True) and stored_trials(self.study):
            raise ParzenError("no trial has a result; Optuna's log says why each failed")
        logger.info(f"What each step gained:\n{self.tuner!r}")

    def wait_for(self, numbers: Sequence[int], running: set[Future[None]]) -> None:
        """Returns when one of these trials has ended, or lost its worker."""
        began, pause, has_told = time.monotonic(), 0.005, bool(running)
        while True:
            trials = stored_trials(self.study, TrialState.RUNNING)
            has_ended = not {trial.number for trial in trials}.issuperset(numbers)
            if has_ended or _orphans(trials, self.worker.living()) or any(future.done() for future in running):
                break
            if not has_told and (has_told := time.monotonic() - began > 5):
                logger.info(f"Waiting for other workers to finish this step's trials {list(numbers)}.")
            time.sleep(pause := min(1.3 * pause, 1))
        self.idle_since = time.time()

    def end(self, trial_id: int, state: TrialState, value: float | None, reason: str = "", **end: object) -> bool:
        """False if another worker has ended the trial first."""
        storage = self.study._storage
        try:
            if reason:
                storage.set_trial_system_attr(trial_id, "fail_reason", reason[-600:])
            storage.set_trial_system_attr(trial_id, END_RECORD, end)  # type: ignore[arg-type]
            return storage.set_trial_state_values(trial_id, state, None if value is None else [value])
        except RuntimeError:
            if storage.get_trial(trial_id).state.is_finished():
                return False
            raise

    def begin(self) -> tuple[Message, _Job | None]:
        study = self.study
        with self.worker.turn() as living:
            unfinished = stored_trials(study, TrialState.RUNNING, TrialState.WAITING)
            for orphan in _orphans(unfinished, living):
                if self.end(orphan._trial_id, TrialState.FAIL, None, "its worker died", lost="died"):
                    logger.warning(f"The worker of trial {orphan.number} has died, so that trial failed.")
            waiting = [trial for trial in unfinished if trial.state == TrialState.WAITING]
            fixed = {**waiting[0].params, **waiting[0].system_attrs.get("fixed_params", {})} if waiting else {}
            queued = {name: sent_value(value) for name, value in fixed.items()}
            beats = {worker: sign["beat"] for worker, sign in living.items()}
            answer = self.tuner._ask({**self.request, "beats": beats, "queued": queued})
            if "saved" in answer:
                set_study_attr(study, STEPS_RECORD, answer["saved"])
            if "task" not in answer:
                return answer, None
            record = answer["task"]["record"]
            record.update(worker=self.worker.id, began=self.idle_since)
            # A trial never runs without its record, so that one whose worker is killed can always be traced.
            if waiting and not record.get("again"):
                study._storage.set_trial_system_attr(waiting[0]._trial_id, STEP_RECORD, to_json(record))
                trial = study.ask()
            else:
                begun = optuna.trial.create_trial(state=TrialState.RUNNING, system_attrs={STEP_RECORD: to_json(record)})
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
            if task["planned"] != self.sampled_step:
                # One sampler may serve several steps.
                self.sampled_step = task["planned"]
                parzen_forget_ranges(step.sampler, {})
            sampling = Sampling(step.sampler, self.study, trial._trial_id, task)
            record["params"].update(sampling.choose(queued))
            trial.storage.set_trial_system_attr(trial._trial_id, STEP_RECORD, to_json(record))
        params = own_values(record["params"], self.steps, self.defaults)
        store_params(trial, task, self.first_ranges)
        answer_suggestions(trial, params)
        pruner = step.pruner
        if named := task.get("pruner"):
            # One object serves the whole step, because Hyperband settles its brackets once.
            made = getattr(optuna.pruners, named["use"])(**named["keywords"])
            pruner = self.pruners.by_step.setdefault(task["planned"], made)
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
                may_catch = lost == "raised" and not isinstance(error, PlanError)
                fix = f" To go on past such trials, call tune(catch={type(error).__name__})." * may_catch
                logger.warning(f"Trial {trial.number} failed with parameters: {job.params} because of {error!r}.{fix}")
            elif isinstance(error, RuntimeError):
                return self.disown(trial)
            raise
        finally:
            self.pruners.by_trial.pop(trial.number, None)
        if not self.end(trial._trial_id, state, value, reason, at=at, **({"last": True} if is_last else {})):
            return self.disown(trial)
        if reason:
            logger.warning(f"Trial {trial.number} failed with parameters: {job.params} because of {reason}.")
        else:
            outcome = "finished with" if state == TrialState.COMPLETE else "pruned at"
            self.progress.finish(job, f"{outcome} value: {value}")
        for callback in self.callbacks:
            callback(study, study._storage.get_trial(trial._trial_id))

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
        logger.warning(f"Trial {trial.number} does not count: this worker was silent, and another took it for dead.")
