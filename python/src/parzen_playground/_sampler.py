from __future__ import annotations

import contextlib
import time
import warnings
from collections.abc import Callable, Sequence

from optuna import Study
from optuna.distributions import BaseDistribution
from optuna.samplers import BaseSampler, PartialFixedSampler
from optuna.samplers._base import _process_constraints_after_trial
from optuna.trial import FrozenTrial, TrialState

from ._child import Ask, Message, ParzenError, Session, ask
from ._storage import SAMPLER_RECORD, directions_of, stored_trials
from ._trials import TrialNews, matches, range_of, record_sequences, store_exactly, trial_of
from ._values import as_data, settings_of
from ._wording import refusals, with_keywords

# How long a worker that has just begun a trial gets to record its point, before it is taken for dead.
PATIENCE_SECONDS = 10


def _await_earlier(study: Study, trial: FrozenTrial) -> None:
    """Workers that decided at the same moment would not see each other's points, so they take turns."""

    def is_deciding(other: FrozenTrial) -> bool:
        if other.number >= trial.number or other.params or SAMPLER_RECORD in other.system_attrs:
            return False
        began, mine = other.datetime_start, trial.datetime_start
        return bool(began and mine and abs((mine - began).total_seconds()) < PATIENCE_SECONDS)

    deadline, pause = time.monotonic() + PATIENCE_SECONDS, 0.002
    while time.monotonic() < deadline:
        if not any(map(is_deciding, stored_trials(study, TrialState.RUNNING))):
            return
        time.sleep(pause := min(2 * pause, 0.1))


def innermost(sampler: BaseSampler) -> BaseSampler:
    return innermost(sampler._base_sampler) if isinstance(sampler, PartialFixedSampler) else sampler


def fixed_values(study: Study) -> dict[str, object]:
    """The values that a `PartialFixedSampler` around ours will use. It does not tell the sampler that it wraps."""
    fixed: dict[str, object] = {}
    sampler = study.sampler
    while isinstance(sampler, PartialFixedSampler):
        fixed, sampler = {**sampler._fixed_params, **fixed}, sampler._base_sampler
    return fixed


def _has_strayed(trial: FrozenTrial, proposal: Message) -> bool:
    """Whether the trial got a value from elsewhere that was not proposed, as it does from a range of one point."""
    params = proposal["params"]
    return any(
        params[name] != value and matches(params[name], trial.distributions[name]) != [value]
        for name, value in trial.params.items()
        if name in params and name not in proposal["answered"]
    )


class Sampler(BaseSampler):
    """One of Parzen Playground's samplers, such as "tpe", "frontier", "gp", "cma-es" or "hill-climb".

    `settings` are those of an experiment file, spelt `startupTrials` or `startup_trials`. Without a `seed`, it takes
    the study's, or draws one. `n_startup_trials`, `n_ei_candidates` and `constraints_func` are as for Optuna's own.
    """

    # The study and the number of the last trial that it decided.
    _decided: tuple[str, int] | None = None

    def __init__(
        self,
        kind: str = "tpe",
        seed: int | None = None,
        *,
        constraints_func: Callable[[FrozenTrial], Sequence[float]] | None = None,
        n_startup_trials: int | None = None,
        n_ei_candidates: int | None = None,
        **settings: object,
    ) -> None:
        if not (constraints_func is None or callable(constraints_func)):
            raise TypeError(f"constraints_func takes a function of a finished trial, and got {constraints_func!r}")
        counts = {"n_startup_trials": n_startup_trials, "n_ei_candidates": n_ei_candidates}
        settings.update({keyword: count for keyword, count in counts.items() if count is not None})
        self._opening: Message = {"op": "open", "sampler": {**settings_of(settings), "kind": kind}, "seed": seed}
        self._constraints_func = constraints_func
        self._proposals: dict[tuple[str, int], Message] = {}
        self._moved: dict[str, Message] = {}
        self._session = Session(TrialNews)
        # Wrong settings are refused here, and not at the first trial.
        with refusals(lambda text: with_keywords(text.removeprefix("sampler."), settings)):
            ask(self._opening)

    def __setstate__(self, state: dict[str, object]) -> None:
        # The first release pickled its samplers without a session.
        vars(self).update(state, _moved={}, _session=Session(TrialNews))

    def _ask(self, study: Study, request: Message) -> Message:
        def conversation(ask: Ask, news: TrialNews) -> Message:
            is_new, trials = news.take(study, trial_of)
            if is_new:
                ask({**self._opening, "directions": directions_of(study)})
            return ask({**request, "trials": trials})

        return self._session.talk(conversation)

    def _proposal(self, study: Study, trial: FrozenTrial) -> Message:
        key = (study.study_name, trial.number)
        if key not in self._proposals:
            # A worker that decided the trial before has waited for all the others, and need not read the storage.
            if self._decided != (study.study_name, trial.number - 1):
                _await_earlier(study, trial)
            self._propose(study, trial, self._moved.pop(study.study_name, None))
            self._decided = key
        return self._proposals[key]

    def _propose(self, study: Study, trial: FrozenTrial, moved: Message | None) -> None:
        fixed = {name: as_data(value) for name, value in fixed_values(study).items()}
        proposal = self._ask(study, {"op": "propose", "number": trial.number, "fixed": fixed, "ranges": moved})
        study._storage.set_trial_system_attr(trial._trial_id, SAMPLER_RECORD, proposal["record"])
        self._proposals[study.study_name, trial.number] = {**proposal, "answered": set(), "moved": moved or {}}

    @property
    def _explores(self) -> bool:
        return self._opening["sampler"]["kind"] in ("gp", "frontier", "cma-es", "hill-climb")

    def _is_exhausted(self, study: Study, number: int) -> bool:
        return bool(self._proposals.get((study.study_name, number), {}).get("exhausted"))

    def _expect(self, study: Study, trial: FrozenTrial, moved: Message) -> None:
        """`flexible` tells its ranges only once the trial has a proposal. The next trial should have them too."""
        if not trial.params and self._proposal(study, trial)["moved"] != moved:
            self._propose(study, trial, moved)
        if moved:
            self._moved[study.study_name] = moved

    def before_trial(self, study: Study, trial: FrozenTrial) -> None:
        if trial.state.is_finished():
            return
        self._proposals.pop((study.study_name, trial.number), None)
        try:
            self._proposal(study, trial)
        except BaseException:
            # Optuna would leave it running for ever.
            study._storage.set_trial_state_values(trial._trial_id, TrialState.FAIL)
            raise

    def infer_relative_search_space(self, study: Study, trial: FrozenTrial) -> dict[str, BaseDistribution]:
        # The proposal is a joint one. It is handed out value by value, as each range is seen.
        return {}

    def sample_relative(
        self, study: Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, object]:
        return {}

    def sample_independent(
        self, study: Study, trial: FrozenTrial, param_name: str, param_distribution: BaseDistribution
    ) -> object:
        proposal = self._proposal(study, trial)
        params = proposal["params"]
        found = matches(params[param_name], param_distribution) if param_name in params else []
        if not found or _has_strayed(trial, proposal):
            request = {"op": "value", "number": trial.number, "name": param_name, "range": range_of(param_distribution)}
            revision = self._ask(study, request)
            found = matches(revision["value"], param_distribution)
            if "params" in revision:
                proposal.update(params={**params, **revision["params"]}, exhausted=None, answered=set(trial.params))
        proposal["answered"].add(param_name)
        if not found:
            raise ParzenError(f"parzen has no value for {param_name!r} in {param_distribution!r}")
        record_sequences(study, param_name, param_distribution)
        store_exactly(found[0], param_distribution)
        return found[0]

    def after_trial(self, study: Study, trial: FrozenTrial, state: TrialState, values: Sequence[float] | None) -> None:
        space = self._proposals.pop((study.study_name, trial.number), {}).get("exhausted")
        if self._constraints_func is not None:
            _process_constraints_after_trial(self._constraints_func, study, trial, state)
        if space and all(
            range_of(asked)
            == {key: value for key, value in space.get(name, {}).items() if key not in ("when", "moving", "after")}
            for name, asked in trial.distributions.items()
        ):
            warnings.warn("Every point has been tried, so the best was repeated; widen a range to go on.", stacklevel=1)
            # With ask and tell there is no loop to stop.
            with contextlib.suppress(RuntimeError):
                study.stop()
