"""Stepwise tuners for LightGBM and XGBoost. Each trial is one run of the library's own cross-validation."""

from __future__ import annotations

import abc
import contextlib
import copy
import dataclasses
import hashlib
import importlib
import inspect
import json
import math
import os
import re
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Union

import numpy
from optuna import Trial, TrialPruned
from optuna.pruners import BasePruner
from optuna.storages import BaseStorage
from optuna.study import StudyDirection

from ._child import to_json
from ._steps import Step, checked_steps, preset_steps, require_count, sent_value
from ._stepwise import StepwiseTuner, direction_of
from ._values import params_from, settings_of
from ._wording import did_you_mean

Params = dict[str, Any]
# It is told the metric's name and its mean over the folds, after each round.
Watch = Callable[[str, float], None]

ROUNDS = "best_rounds"
# Each report is a write to the storage, which may take longer than a round.
REPORT_EVERY = 10

Pruner = Union[str, Mapping[str, object], BasePruner, None]
# What optuna-integration's tuners call our keywords.
OTHER_NAMES = {
    "time_budget": "timeout",
    "optuna_seed": "seed",
    "study": "storage and study_name",
    "show_progress_bar": "tune(show_progress_bar=True)",
    "optuna_callbacks": "tune(callbacks=...)",
    "valid_sets": "folds=[(training_rows, validation_rows)]",
    "verbosity": "optuna.logging.set_verbosity",
    "defaults": "params",
    "return_cvbooster": "get_best_booster()",
}


def _digest(value: object) -> str:
    return hashlib.sha256(value if isinstance(value, bytes) else to_json(value).encode()).hexdigest()[:16]


def _bytes(*arrays: Any) -> bytes:
    return b"".join(numpy.asarray(array, dtype=float).tobytes() for array in arrays if array is not None)


class _BoosterTuner(StepwiseTuner, abc.ABC):
    _library: ClassVar[str]
    # The main names of the parameters for the number of rounds, early stopping, the metric, threads and logging.
    _rounds_key: ClassVar[str]
    _patience_key: ClassVar[str]
    _metric_key: ClassVar[str]
    _threads_key: ClassVar[str]
    _quiet: ClassVar[Params]

    def __init__(
        self,
        params: Mapping[str, object],
        data: Any,
        steps: Iterable[Step] | None = None,
        *,
        num_boost_round: int = 1000,
        early_stopping_rounds: int | None = 50,
        pruner: Pruner = None,
        seed: int = 0,
        direction: str | StudyDirection | None = None,
        n_trials: int | None = None,
        timeout: float | None = None,
        n_jobs: int = 1,
        storage: str | BaseStorage | None = None,
        study_name: str | None = None,
        **cv_options: Any,
    ) -> None:
        if not isinstance(params, Mapping):
            raise TypeError(f"params must be a dict of {self._library}'s parameters, not {type(params).__name__}")
        self._check_options(cv_options)
        self._data, self._pruner, self._seed = data, pruner, seed
        self._check_data()
        self._params: Params = copy.deepcopy(dict(params))
        if metrics := cv_options.pop("metrics", None):
            self._take(self._params, self._metric_key)
            self._params[self._metric_key] = metrics
        self._rounds = self._take(self._params, self._rounds_key, num_boost_round)
        self._patience = self._take(self._params, self._patience_key, early_stopping_rounds) or 0
        for name, value, least in [("num_boost_round", self._rounds, 1), ("early_stopping_rounds", self._patience, 0)]:
            require_count(name, value, least)
        require_count("seed", seed, 0)
        self._callbacks = list(cv_options.pop("callbacks", None) or ())
        # A generator would serve only the first trial.
        if isinstance(cv_options.get("folds"), Iterable):
            cv_options["folds"] = list(cv_options["folds"])
        self._options: Params = {"nfold": 5, "stratified": self._is_classifier(), **cv_options, "seed": seed}
        self._direction, self.n_jobs = "" if direction is None else direction_of(direction), 1
        self.metric, self._own_defaults = self._probe()
        self._booster: tuple[int, object] | None = None
        steps = self.default_steps() if steps is None else steps
        super().__init__(steps, self._evaluate, None, self._direction, n_trials, timeout, n_jobs, storage, study_name)

    @classmethod
    def default_steps(cls) -> list[Step]:
        """The playground's preset for this library, as a new list to reorder, cut or extend."""
        return preset_steps(cls._library)

    @classmethod
    def _module(cls) -> Any:
        try:
            return importlib.import_module(cls._library)
        except ModuleNotFoundError as error:
            raise ImportError(f"{cls.__name__} needs {cls._library}; run pip install {cls._library}") from error

    @abc.abstractmethod
    def _main_name(self, name: str) -> str:
        """The same for all the aliases of a parameter."""

    @abc.abstractmethod
    def _check_data(self) -> None: ...

    @abc.abstractmethod
    def _check_tunable(self, name: str) -> None: ...

    @abc.abstractmethod
    def _is_classifier(self) -> bool: ...

    @abc.abstractmethod
    def _probe(self) -> tuple[str, Params]:
        """Runs one round, and settles the direction. It gives the metric and the library's value of each parameter."""

    @abc.abstractmethod
    def _cross_validate(self, params: Params, rounds: int, watch: Watch, callbacks: list[Any]) -> Any: ...

    @abc.abstractmethod
    def _train(self, params: Params, rounds: int) -> object: ...

    @abc.abstractmethod
    def _data_bytes(self) -> bytes: ...

    def _check_options(self, options: Params) -> None:
        ours = [*inspect.signature(_BoosterTuner.__init__).parameters][4:-1]
        theirs = set(inspect.signature(self._module().cv).parameters) - {"return_cvbooster", "as_pandas"}
        for name in options.keys() - theirs:
            fix = f"; use {OTHER_NAMES[name]}" if name in OTHER_NAMES else did_you_mean(name, [*ours, *theirs])
            raise TypeError(f"{type(self).__name__} takes the keywords of {self._library}.cv, but not {name!r}{fix}")

    def _take(self, params: Params, main: str, otherwise: Any = None) -> Any:
        """Removes a parameter under all its names, and gives its value. The main name comes first, as in LightGBM."""
        names = sorted((name for name in params if self._main_name(name) == main), key=lambda name: name != main)
        return next(iter([params.pop(name) for name in names]), otherwise)

    def _given(self, main: str, otherwise: Any = None) -> Any:
        return self._take(dict(self._params), main, otherwise)

    def _settle_direction(self, metric: str, is_higher_better: bool) -> None:
        known = "maximize" if is_higher_better else "minimize"
        if self._direction not in ("", known):
            raise ValueError(f"the metric {metric!r} is one to {known}, not to {self._direction}; leave direction out")
        self._direction = known

    def _rounds_per_report(self) -> int:
        return max(1, min(REPORT_EVERY, self._rounds // REPORT_EVERY))

    def _in_rounds(self, pruner: Pruner) -> Pruner:
        """The usual first rung counts reports, and here a report stands for several rounds."""
        named = {"kind": pruner} if isinstance(pruner, str) else pruner
        if not isinstance(named, Mapping) or "minResource" in settings_of(named):
            return pruner
        reports = {"halving": 3, "hyperband": 1}.get(str(named.get("kind")))
        return {**named, "min_resource": reports * self._rounds_per_report()} if reports else pruner

    def _planned(self) -> tuple[list[Step], dict[str, object]]:
        """Each parameter goes by its first name in the steps, and starts from the user's value or the library's."""
        spellings: dict[str, str] = {}
        steps = []
        for step in checked_steps(self.steps):
            space = {spellings.setdefault(self._main_name(name), name): step.space[name] for name in step.space}
            if len(space) < len(step.space):
                raise ValueError(f"step {step.name!r} has one parameter under two of its names; remove one")
            steps.append(dataclasses.replace(step, space=space, pruner=self._in_rounds(step.pruner or self._pruner)))
        defaults = dict(self.defaults)
        for main, name in spellings.items():
            if main in (self._rounds_key, self._patience_key, self._metric_key):
                raise ValueError(f"{name!r} cannot be tuned: all trials have one metric, and stop early by themselves")
            self._check_tunable(name)
            if (value := self._given(main, self._own_defaults.get(main))) is not None:
                # The libraries write 1.0 as 1, which would be another choice.
                lists = [one for step in steps if isinstance(one := step.space.get(name), list)]
                defaults.setdefault(name, next((one for each in lists for one in each if one == value), value))
        # A step that was cut before it ran leaves its parameters where the study's trials had them.
        saved = hasattr(self, "study") and self._saved()
        return steps, {**(params_from(json.loads(str(saved))["defaults"]) if saved else {}), **defaults}

    def _digests(self) -> dict[str, str]:
        idle = {self._threads_key, *self._quiet}
        params = {self._main_name(name): value for name, value in self._params.items()}
        options = {**self._options, "num_boost_round": self._rounds, "early_stopping_rounds": self._patience}
        return {
            "the training data": _digest(self._data_bytes()),
            **{f"params[{name!r}]": _digest(sent_value(params[name])) for name in params.keys() - idle},
            **{name: _digest(sent_value(value)) for name, value in options.items() if value is not None},
        }

    def _whole(self, tuned: Params) -> Params:
        """The user's parameters, with the tuned ones in place of their aliases."""
        mains = set(map(self._main_name, tuned))
        return {**{name: value for name, value in self._params.items() if self._main_name(name) not in mains}, **tuned}

    def _for_training(self, params: Params) -> Params:
        # The libraries would each take every core, and wait on one another.
        cores = os.cpu_count() or 1
        share = 1 if self.n_jobs == -1 else max(1, cores // self.n_jobs)
        threads = {} if self.n_jobs == 1 else {self._threads_key: share}
        mains = set(map(self._main_name, params))
        return {**{name: value for name, value in {**self._quiet, **threads}.items() if name not in mains}, **params}

    def _evaluate(self, trial: Trial, tuned: Params) -> float:
        scores: list[float] = []
        every = self._rounds_per_report()

        def watch(metric: str, score: float) -> None:
            if metric != self.metric:
                raise ValueError(f"this trial's metric is {metric!r}, not {self.metric!r}; name the metric in params")
            scores.append(score)
            if len(scores) % every == 0:
                trial.report(score, len(scores))
                if trial.should_prune():
                    raise TrialPruned

        self._cross_validate(self._whole(tuned), self._rounds, watch, self._callbacks)
        pick = max if self._direction == "maximize" else min
        best = pick((score for score in scores if not math.isnan(score)), default=math.nan)
        if not math.isnan(best):
            trial.set_user_attr(ROUNDS, scores.index(best) + 1)
        return best

    @property
    def best_params(self) -> Params:
        """Your parameters with the best values, ready for the library's `train`."""
        return self._whole(super().best_params)

    @property
    def best_rounds(self) -> int:
        """The number of rounds at which the best trial scored best."""
        return int(self.best_trial.user_attrs[ROUNDS])

    def get_best_booster(self) -> Any:
        """Trains the best parameters on all the data, for `best_rounds` rounds."""
        number = self.best_trial.number
        if not self._booster or self._booster[0] != number:
            self._booster = (number, self._train(self.best_params, self.best_rounds))
        return self._booster[1]


class LightGBMTuner(_BoosterTuner):
    """Tunes LightGBM in steps, with `lightgbm.cv`. It changes neither `params` nor `train_set`.

    The metric is the first in `params`, or else that of `feval`, or else the objective's own. `pruner` serves each step
    that has none. Further keywords are those of `StepwiseTuner` and of `lightgbm.cv`, such as `nfold` or `folds`.
    """

    _library = "lightgbm"
    _rounds_key, _patience_key = "num_iterations", "early_stopping_round"
    _metric_key, _threads_key = "metric", "num_threads"
    _quiet: ClassVar[Params] = {"verbosity": -1}

    def __init__(
        self, params: Mapping[str, object], train_set: Any, steps: Iterable[Step] | None = None, **options: Any
    ) -> None:
        aliases = self._module().basic._ConfigAliases._get_all_param_aliases()
        self._mains = {name: main for main, names in aliases.items() for name in [main, *names]}
        self._binned = threading.local()
        super().__init__(params, train_set, steps, **options)

    def __getstate__(self) -> Params:
        return {name: value for name, value in vars(self).items() if name != "_binned"}

    def __setstate__(self, state: Params) -> None:
        vars(self).update(state, _binned=threading.local())

    def _main_name(self, name: str) -> str:
        return str(self._mains.get(name, name))

    def _check_data(self) -> None:
        if not isinstance(self._data, self._module().Dataset):
            raise TypeError(f"train_set must be a lightgbm.Dataset(X, y), not {type(self._data).__name__}")

    def _bin_params(self, params: Params) -> Params:
        return dict(self._module().Dataset(None, params=params).get_params())

    def _check_tunable(self, name: str) -> None:
        if name not in self._mains:
            raise ValueError(f"LightGBM has no parameter {name!r}{did_you_mean(name, self._mains)}")
        if self._bin_params({name: 0}) and not self._can_bin():
            raise ValueError(
                f"{name!r} cannot be tuned, since train_set's bins are fixed and it has no raw data to make others; "
                "pass a new lightgbm.Dataset(X, y), or one made with free_raw_data=False"
            )

    def _is_classifier(self) -> bool:
        return str(self._given("objective")) in {"binary", "multiclass", "softmax", "multiclassova", "ova", "ovr"}

    def _can_bin(self) -> bool:
        return self._data.data is not None and self._data.reference is None

    def _dataset(self, params: Params) -> Any:
        """Our own copy of the data, binned for `params`. A thread keeps its copy until it needs other bins."""
        bins = self._bin_params(params)
        if getattr(self._binned, "bins", None) != bins:
            if self._can_bin():
                dataset = copy.copy(self._data)
                dataset._handle = None
                own = {name: value for name, value in self._data.get_params().items() if name not in bins}
                plain = {name: value for name, value in params.items() if not callable(value)}
                dataset.params, dataset.free_raw_data = {**own, **plain}, True
            else:
                dataset = self._data.subset(range(self._data.construct().num_data())).construct()
                # LightGBM refuses a lower min_child_samples than it filtered the features for. Those stay left out.
                dataset.params = {**(self._data.params or {}), "feature_pre_filter": False}
                dataset.data, dataset.free_raw_data = None, True
            self._binned.dataset, self._binned.bins = dataset.construct(), bins
        return self._binned.dataset

    def _whole(self, tuned: Params) -> Params:
        params = super()._whole(tuned)
        mains = set(map(self._main_name, params))
        # A share of rows has no effect until there is a frequency.
        if "bagging_fraction" in map(self._main_name, tuned) and "bagging_freq" not in mains:
            params["bagging_freq"] = 1
        return params

    def _for_training(self, params: Params) -> Params:
        params = {**super()._for_training(params), "feature_pre_filter": False}
        metric = self._take(params, "metric", "None" if self._options.get("feval") else None)
        return params if metric is None else {**params, "metric": sorted(metric) if isinstance(metric, set) else metric}

    def _cross_validate(self, params: Params, rounds: int, watch: Watch, callbacks: list[Any]) -> Any:
        lightgbm, params = self._module(), self._for_training(params)

        def after_round(env: Any) -> None:
            results = [result for result in env.evaluation_result_list if result[0] != "train"]
            if not results:
                named = self._given("metric")
                cause = "" if named in (None, "None") else f", since LightGBM has none called {named!r}"
                raise ValueError(f"there is no metric to tune for{cause}; name one in params, or pass feval")
            _, metric, score, is_higher_better, *_ = results[0]
            self._settle_direction(metric, is_higher_better)
            watch(metric, score)

        stopping = [lightgbm.early_stopping(self._patience, True, False)] if self._patience and rounds > 1 else []
        # Some of LightGBM's callbacks keep state, which trials must not share.
        callbacks = [after_round, *stopping, *map(copy.copy, callbacks)]
        options = {**self._options, "callbacks": callbacks, "return_cvbooster": True}
        return lightgbm.cv(params, self._dataset(params), rounds, **options)["cvbooster"]

    def _probe(self) -> tuple[str, Params]:
        metrics: list[str] = []
        folds = self._cross_validate(self._params, 1, lambda metric, _: metrics.append(metric), [])
        return metrics[0], self._module().Booster(model_str=folds.boosters[0].model_to_string()).params

    def _train(self, params: Params, rounds: int) -> object:
        params = self._for_training(params)
        return self._module().train(params, self._dataset(params), rounds, init_model=self._options.get("init_model"))

    def _data_bytes(self) -> bytes:
        dataset = self._binned.dataset if hasattr(self._binned, "dataset") else self._dataset(self._for_training({}))
        return _bytes([dataset.num_data(), dataset.num_feature()], dataset.get_label(), dataset.get_weight())


# xgboost.cv deals its folds from NumPy's global generator, which it seeds.
_DEALING = threading.Lock()


class XGBoostTuner(_BoosterTuner):
    """Tunes XGBoost in steps, with `xgboost.cv`. It changes neither `params` nor `dtrain`.

    The metric is `custom_metric`, which needs `maximize`, or else the last in `params`, or else the objective's own.
    `pruner` serves each step that has none. Further keywords are those of `StepwiseTuner` and of `xgboost.cv`.
    """

    _library = "xgboost"
    _rounds_key, _patience_key = "n_estimators", "early_stopping_rounds"
    _metric_key, _threads_key = "eval_metric", "nthread"
    _quiet: ClassVar[Params] = {}
    _mains: ClassVar[dict[str, str]] = {
        "learning_rate": "eta",
        "reg_alpha": "alpha",
        "reg_lambda": "lambda",
        "min_split_loss": "gamma",
        "n_jobs": "nthread",
        "random_state": "seed",
        "num_boost_round": "n_estimators",
    }

    def __init__(
        self, params: Mapping[str, object], dtrain: Any, steps: Iterable[Step] | None = None, **options: Any
    ) -> None:
        if (maximize := options.pop("maximize", None)) is not None:
            options["direction"] = "maximize" if maximize else "minimize"
        super().__init__(params, dtrain, steps, **options)

    def _main_name(self, name: str) -> str:
        return self._mains.get(name, name)

    def _check_data(self) -> None:
        xgboost = self._module()
        if not isinstance(self._data, xgboost.DMatrix) or isinstance(self._data, xgboost.QuantileDMatrix):
            raise TypeError(f"dtrain must be an xgboost.DMatrix(X, y), not {type(self._data).__name__}")

    def _check_tunable(self, name: str) -> None:
        # XGBoost lists only the parameters of the present booster and objective, so a step may rightly name others.
        known = [*self._own_defaults, *self._mains]
        if name not in known and (near := did_you_mean(name, known, 0.85)):
            raise ValueError(f"XGBoost has no parameter {name!r}{near}")

    def _is_classifier(self) -> bool:
        is_named = str(self._given("objective")).startswith(("binary:", "multi:"))
        labels = self._data.get_label()
        return is_named and len(labels) == self._data.num_row() and bool((labels % 1 == 0).all())

    def _cross_validate(self, params: Params, rounds: int, watch: Watch, callbacks: list[Any]) -> Any:
        xgboost, params = self._module(), self._for_training(params)
        if isinstance(params.get("eval_metric"), tuple):
            params["eval_metric"] = list(params["eval_metric"])
        models = []
        dealing = contextlib.ExitStack()

        class Watcher(xgboost.callback.TrainingCallback):  # type: ignore[misc,name-defined]
            def before_training(self, model: object) -> object:
                dealing.close()
                models.append(model)
                return model

            def after_iteration(self, model: object, epoch: int, evals_log: Any) -> bool:
                if not evals_log:
                    raise ValueError("there is no metric to tune for; name one in params, or pass custom_metric")
                metric, scores = [*evals_log["test"].items()][-1]
                watch(metric, scores[-1][0])
                return False

        # XGBoost's early stopping keeps state, which trials must not share.
        theirs = [copy.deepcopy(one) if isinstance(one, xgboost.callback.EarlyStopping) else one for one in callbacks]
        options = {**self._options, "callbacks": [Watcher(), *theirs], "maximize": self._direction == "maximize"}
        with dealing:
            dealing.enter_context(_DEALING)
            dealing.callback(numpy.random.set_state, numpy.random.get_state())
            xgboost.cv(params, self._data, rounds, early_stopping_rounds=self._patience, as_pandas=False, **options)
        return models[0]

    def _probe(self) -> tuple[str, Params]:
        metrics: list[str] = []
        folds = self._cross_validate(self._params, 1, lambda metric, _: metrics.append(metric), [])
        if not self._options.get("custom_metric"):
            higher = re.match(r"(auc|aucpr|map|ndcg|pre|ams|interval-regression-accuracy)($|[@-])", metrics[0])
            self._settle_direction(metrics[0], bool(higher))
        elif not self._direction:
            raise ValueError(f"XGBoost cannot know if a higher {metrics[0]!r} is better; pass maximize=True or False")
        return metrics[0], _settings_in(json.loads(folds.cvfolds[0].bst.save_config()))

    def _train(self, params: Params, rounds: int) -> object:
        return self._module().train(params, self._data, rounds, obj=self._options.get("obj"))

    def _data_bytes(self) -> bytes:
        return _bytes([self._data.num_row(), self._data.num_col()], self._data.get_label(), self._data.get_weight())


def _settings_in(config: Params) -> Params:
    """XGBoost's configuration, flat. It writes numbers as text, in single precision."""
    settings: Params = {}
    for name, value in config.items():
        if isinstance(value, dict):
            settings.update(_settings_in(value))
        elif isinstance(value, str) and re.fullmatch(r"-?\d+(\.\d+)?([eE][+-]?\d+)?", value):
            settings[name] = int(value) if value.lstrip("-").isdigit() else float(f"{float(value):.7g}")
        elif isinstance(value, str):
            settings[name] = value
    return settings
