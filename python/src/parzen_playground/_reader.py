"""What `check` and `show` are given, as the child is to read it. Every importer is in TypeScript."""

from __future__ import annotations

import math
import os
import re
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict

import optuna
from optuna import Study
from optuna.distributions import CategoricalDistribution, IntDistribution
from optuna.samplers import TPESampler
from optuna.trial import FrozenTrial

from ._child import Ask, Message, Session, to_json
from ._sampler import Sampler, innermost
from ._storage import directions_of, study_attrs
from ._trials import TrialNews, internal_value, sequences_record
from ._values import LARGEST_INT
from ._wording import in_python_terms, refusals


class Options(TypedDict, total=False):
    """The flags with which the command reads a file."""

    study_name: str | Sequence[str]
    assume: Mapping[str, object]
    drop_running: bool
    sheet: str
    value: str | Sequence[str]
    params: Sequence[str]
    direction: str | Sequence[str]
    range: Mapping[str, Sequence[float]]
    scale: Mapping[str, str]
    type: Mapping[str, str]


BY_NAME = {
    "assume": '{"multivariate": False}',
    "range": '{"lr": (1e-5, 0.1)}',
    "scale": '{"lr": "log"}',
    "type": '{"depth": "int"}',
}

# An attribute may be a whole model or its predictions, of which only a description is sent.
MOST_ITEMS = 1000
DEPTH = 8


def _joined(value: object, mark: str) -> str:
    return mark.join(map(str, value)) if isinstance(value, (list, tuple)) else str(value)


def _flags(options: Mapping[str, object]) -> Message:
    flags: Message = {}
    for key, value in options.items():
        if key not in Options.__annotations__:
            raise TypeError(f"there is no keyword {key!r}; the keywords are {', '.join(Options.__annotations__)}")
        if value is None:
            continue
        if key in BY_NAME:
            if not isinstance(value, Mapping):
                raise TypeError(f"{key}= takes a dict, such as {BY_NAME[key]}, and got {reprlib.repr(value)}")
            flags[key] = [f"{name}={_joined(setting, ':')}" for name, setting in value.items()]
        elif key == "drop_running":
            flags["dropRunning"] = bool(value)
        else:
            flags[key.removesuffix("_name")] = _joined(value, ",")
    return flags


def _plain(value: Any, depth: int = DEPTH) -> object:
    """A study in memory takes any object as an attribute."""
    if isinstance(value, int):
        return value if abs(value) <= LARGEST_INT else str(value)
    if value is None or isinstance(value, (str, float)):
        return value
    if depth > 0:
        if isinstance(value, dict) and len(value) <= MOST_ITEMS:
            return {str(key): _plain(item, depth - 1) for key, item in list(value.items())}
        if isinstance(value, (list, tuple, set, frozenset)) and len(value) <= MOST_ITEMS:
            return [_plain(item, depth - 1) for item in list(value)]
        # NumPy's and PyTorch's numbers and arrays have both.
        if hasattr(type(value), "tolist") and math.prod(getattr(value, "shape", ())) <= MOST_ITEMS:
            return _plain(value.tolist(), depth - 1)
    short = reprlib.Repr()
    short.maxlevel, short.maxother = 1, 200
    return short.repr(value)


def _attributes(attrs: Mapping[str, object]) -> Message:
    return {str(key): _plain(value) for key, value in list(attrs.items())}


def _distribution_json(distribution: Any) -> str:
    """As `distribution_to_json`, which refuses choices that are not JSON."""
    if isinstance(distribution, CategoricalDistribution):
        return to_json({"name": "CategoricalDistribution", "attributes": {"choices": distribution.choices}})
    name = "IntDistribution" if isinstance(distribution, IntDistribution) else "FloatDistribution"
    return to_json({"name": name, "attributes": vars(distribution)})


def _tpe_settings(sampler: TPESampler) -> Message:
    estimator, gamma = sampler._parzen_estimator_parameters, sampler._gamma
    usual = {"consider_prior": True, "consider_magic_clip": True, "consider_endpoints": False}
    unusual = [key for key in usual if getattr(estimator, key, usual[key]) != usual[key]]
    unusual += ["weights"] * (estimator.weights is not optuna.samplers._tpe.sampler.default_weights)
    unusual += ["categorical_distance_func"] * bool(getattr(estimator, "categorical_distance_func", None))
    settings = {
        "startupTrials": sampler._n_startup_trials,
        "candidates": sampler._n_ei_candidates,
        "multivariate": sampler._multivariate,
        "constantLiar": sampler._constant_liar,
        "priorWeight": estimator.prior_weight,
    }
    return {
        "settings": {key: value for key, value in settings.items() if value is not None},
        "goodCounts": gamma and [(count, gamma(count)) for count in [*range(1, 201), 100_000]],
        "unusual": unusual + ["group"] * sampler._group,
    }


def _is_setting(key: str, value: object) -> bool:
    """Hyperband also keeps numbers that it has worked out."""
    return type(value) in (int, float) and key not in ("_n_brackets", "_total_trial_allocation_budget")


def _setup(study: Study) -> Message:
    """What the object knows and no storage does. Our own sampler's records say more than it could."""
    sampler, pruner = innermost(study.sampler), study.pruner
    settings = _tpe_settings(sampler) if isinstance(sampler, TPESampler) else {}
    return {
        "version": int(optuna.__version__.partition(".")[0]),
        "sampler": None if isinstance(sampler, Sampler) else {"name": type(sampler).__name__, **settings},
        "pruner": {
            "name": type(pruner).__name__,
            "settings": {key.lstrip("_"): value for key, value in vars(pruner).items() if _is_setting(key, value)},
        },
    }


@dataclass
class _Told:
    is_open: bool = False
    trials: TrialNews = field(default_factory=TrialNews)
    attributes: Message = field(default_factory=dict)
    setup: tuple[object, ...] = ()


def _news(study: Study, told: _Told) -> Message:
    """What has changed, with each trial as a journal would write it."""
    attributes = _attributes(study_attrs(study))
    is_in_memory = isinstance(study._storage, optuna.storages.InMemoryStorage)

    def describe(trial: FrozenTrial) -> Message:
        # Another thread may be adding to a running trial.
        distributions = dict(trial.distributions)
        params = {name: value for name, value in dict(trial.params).items() if name in distributions}
        for name in params if is_in_memory else ():
            # Any other storage has made lists of the tuples.
            attributes.update(sequences_record(name, distributions[name]))
        return {
            "number": trial.number,
            "state": trial.state.value,
            "values": trial.values,
            "datetime_start": trial.datetime_start and trial.datetime_start.isoformat(),
            "datetime_complete": trial.datetime_complete and trial.datetime_complete.isoformat(),
            "params": {name: internal_value(value, distributions[name]) for name, value in params.items()},
            "distributions": {name: _distribution_json(distributions[name]) for name in params},
            "intermediate_values": {str(step): value for step, value in dict(trial.intermediate_values).items()},
            "user_attrs": _attributes(trial.user_attrs),
            "system_attrs": _attributes(trial.system_attrs),
        }

    is_new, trials = told.trials.take(study, describe)
    news: Message = {"trials": trials} if trials else {}
    if is_new:
        news["study"] = {"name": study.study_name, "directions": directions_of(study)}
        told.attributes, told.setup = {}, ()
    if changed := {key: value for key, value in attributes.items() if told.attributes.get(key) != value}:
        news["attributes"] = changed
        told.attributes.update(changed)
    if told.setup != (study.sampler, study.pruner):
        news["setup"], told.setup = _setup(study), (study.sampler, study.pruner)
    return news


def _absolute(text: str) -> str:
    if url := re.fullmatch(r"(sqlite[+\w]*:///(?:file:)?)(?!:memory:)(.+)", text.strip(), re.IGNORECASE):
        return url[1] + os.path.join(os.getcwd(), url[2])
    return text if "://" in text else os.path.abspath(os.path.expanduser(text))


def _opening(source: Any) -> Message:
    if isinstance(source, (str, os.PathLike)):
        # The child may have started before these were set.
        variables = {key: value for key, value in os.environ.items() if re.match("PG|SSL_CERT_FILE$", key)}
        return {"file": _absolute(os.fspath(source)), "variables": variables}
    if hasattr(source, "columns") and hasattr(source, "to_csv"):
        return {"table": source.to_csv(index=any(source.index.names))}
    if hasattr(source, "columns") and hasattr(source, "write_csv"):
        return {"table": source.write_csv()}
    hint = "; wrap it in pandas.DataFrame(…) if it is a table" if isinstance(source, (dict, list)) else ""
    if held := next((name for name in ("cv_results_", "trials") if hasattr(source, name)), None):
        hint = f"; pass pandas.DataFrame(….{held})"
    if isinstance(source, optuna.storages.BaseStorage):
        hint = "; pass optuna.load_study(study_name=…, storage=…)"
    raise TypeError(
        "expected an optuna.Study, a storage URL, the path of a file or a DataFrame of trials, "
        f"and got {type(source).__name__}{hint}"
    )


class Reader:
    """Keeps the child's copy of a study up to date, by sending only what has changed. Any thread may use it.

    Its requests are answered by `session.of(Reading)`, of src/cli/protocol/reading.ts.
    """

    def __init__(self, source: object, options: Mapping[str, object] | None = None) -> None:
        # A tuner has a `study`, and scikit-learn's OptunaSearchCV a `study_`.
        held = (getattr(source, name, None) for name in ("study", "study_"))
        self.study = source if isinstance(source, Study) else next((s for s in held if isinstance(s, Study)), None)
        self._opening = {"op": "read", "options": _flags(options or {}), **({} if self.study else _opening(source))}
        self._session = Session(_Told)

    def ask(self, request: Message) -> Message:
        """Asks about the study as it stands now."""

        def conversation(ask: Ask, told: _Told) -> Message:
            if not told.is_open:
                ask(self._opening)
                told.is_open = True
            if self.study and (news := _news(self.study, told)):
                ask({"op": "news", **news})
            return ask(request)

        with refusals(in_python_terms):
            return self._session.talk(conversation)

    def update(self, since: str | None = None, study_name: str | None = None) -> Message:
        """{"revision", "json"}, where "json" is the text of an `Update` (src/formats/following.ts).

        Its delta has what changed after the revision `since`, or everything if that is unknown. It stays text, since
        a choice of 1.0 would reach a page as 1. A study with no trials yet has no delta, and is no error.
        """
        return self.ask({"op": "update", "since": since, "study": study_name})
