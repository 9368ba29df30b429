from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import optuna


def parzen_carry_over(
    study: "optuna.Study",
    ranges: "Mapping[str, Mapping[str, Any]]",
    mark: str = "",
    idle: "Sequence[str]" = (),
    cuts: "Sequence[Sequence[str | Sequence[float | None]]]" = (),
    tests: "Sequence[Mapping[str, object]]" = (),
    source: str = "",
) -> "optuna.Study":
    """Returns the study to go on with, which has the same storage, sampler and pruner.

    Optuna refuses a new scale or new choices within a study, and stops modelling a changed range jointly. So the
    trials that fit `ranges` are copied to the study NAME-`mark`. A second call adds only what the copy lacks.

    idle: parameters without effect, whose earlier values do not have to fit.
    cuts: the bounds that leave trials behind, so that no later advice leads back there.
    tests: trials to run first. Without `ranges` they are queued in the study itself.
    source: the name of the study to go on from, if that is not `study`.
    """
    import copy
    import json
    import re
    import time

    import optuna
    from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
    from optuna.trial import FrozenTrial, TrialState

    kinds = {"float": FloatDistribution, "int": IntDistribution, "categorical": CategoricalDistribution}
    space = {name: kinds[r["type"]](**{key: r[key] for key in r if key != "type"}) for name, r in ranges.items()}
    storage, sampler = study._storage, study.sampler

    def stored(value: object) -> str:
        """A storage makes a list of a tuple, and tells 1.0 from 1."""
        return json.dumps(value, default=repr)

    def restated(value: object, old: BaseDistribution, new: BaseDistribution) -> list[object]:
        """The value as the new range has it, or nothing if it lies outside."""
        if isinstance(new, CategoricalDistribution):
            was_float = isinstance(old, FloatDistribution)
            return [c for c in new.choices if stored(c) == stored(value) or (was_float and c == value)]
        if not isinstance(value, (int, float)) or isinstance(value, bool):
            return []
        return [new.to_external_repr(value)] if new._contains(value) else []

    def require_no_stand_ins(name: str, old: BaseDistribution, new: BaseDistribution) -> None:
        """The playground holds a dict as text, which the objective must not be handed."""
        before, after = getattr(old, "choices", ()), getattr(new, "choices", ())
        texts = [choice for choice in after if isinstance(choice, str) and choice not in before and "{" in choice]
        if texts and any(not isinstance(choice, str) and "{" in stored(choice) for choice in before):
            raise ValueError(f"{texts[0]} is text here; write the dicts of {name!a} in `ranges` and in your objective")

    def redeclare(trial: FrozenTrial) -> bool:
        """Puts a trial under the new ranges, and says whether it fits them."""
        trial.params, trial.distributions = dict(trial.params), dict(trial.distributions)
        trial.user_attrs = dict(trial.user_attrs)
        for name, new in space.items():
            if name in trial.params:
                require_no_stand_ins(name, trial.distributions[name], new)
                if name in idle:
                    trial.user_attrs.setdefault(f"{name} was", trial.params[name])
                    trial.params[name] = new.choices[0] if isinstance(new, CategoricalDistribution) else new.low
                values = restated(trial.params[name], trial.distributions[name], new)
                if not values:
                    return False
                trial.params[name], trial.distributions[name] = values[0], new
            elif name in (queued := trial.system_attrs.get("fixed_params", {})) and not trial.state.is_finished():
                if not restated(queued[name], new, new):
                    return False
        # These samplers' records describe the old ranges.
        trial.system_attrs = {k: v for k, v in trial.system_attrs.items() if not re.match("(sep)?cma|parzen", k)}
        return True

    def lacking(old: optuna.Study, new: optuna.Study) -> list[FrozenTrial]:
        """Each trial that is added records its origin, so that none is added twice."""
        every = old.get_trials(deepcopy=False) if old is not new else []
        earlier = [copy.copy(trial) for trial in every if trial.state != TrialState.RUNNING]
        wanted = {f"trial {trial.number}": trial for trial in earlier if redeclare(trial)}
        for index, params in enumerate(tests):
            test = optuna.trial.create_trial(state=TrialState.WAITING, system_attrs={"fixed_params": params})
            wanted[f"test {index} {stored(params)}"] = test
        for origin, trial in wanted.items():
            trial.system_attrs["parzen:origin"] = origin
        present = {trial.system_attrs.get("parzen:origin") for trial in new.get_trials(deepcopy=False)}
        return [trial for origin, trial in wanted.items() if origin not in present]

    def fill(old: optuna.Study, new: optuna.Study) -> None:
        """Workers may start together. Only one can create a study of a given name, so that serves as their lock."""
        lock, waited = f"{new.study_name} (being filled)", 0
        while True:
            try:
                lock_id = storage.create_new_study(new.directions, lock)
                break
            except optuna.exceptions.DuplicatedStudyError:
                if (waited := waited + 1) % 60 == 5:
                    print(f"Waiting for another process. If there is none, delete the study {lock!a}.", flush=True)
                time.sleep(1)
        try:
            for trial in lacking(old, new):
                storage.create_new_trial(new._study_id, trial)
        finally:
            storage.delete_study(lock_id)

    old_name, names = source or study.study_name, optuna.get_all_study_names(storage)
    stem = re.sub("-(fixed|mended)-[0-9a-f]{6}$", "", old_name)
    # The first release said "mended", and a copy that it made of the same change goes on.
    earlier = f"{stem}-{mark.replace('fixed', 'mended')}"
    new_name = old_name if not space else earlier if earlier in names else f"{stem}-{mark}"
    if old_name not in names and new_name not in names:
        raise KeyError(f"this storage has no study {old_name!a}; pass the study to go on from, and remove `source`")
    new = optuna.create_study(study_name=new_name, storage=storage, directions=study.directions, load_if_exists=True)
    new.sampler, new.pruner = sampler, study.pruner
    if space:
        old_name = new.user_attrs.get("copied_from", old_name)
    is_copy = old_name != new_name and old_name in names
    old = optuna.load_study(study_name=old_name, storage=storage) if is_copy else new
    if lacking(old, new):
        fill(old, new)
    if is_copy and "copied_from" not in new.user_attrs:
        storage.set_study_system_attr(new._study_id, "parzen:cut", cuts)
        if old.metric_names:
            storage.set_study_system_attr(new._study_id, "study:metric_names", old.metric_names)
        for key, value in {**old.user_attrs, "copied_from": old_name}.items():
            new.set_user_attr(key, value)
    parzen_forget_ranges(sampler, space)
    return new


def parzen_forget_ranges(sampler: object, space: "Mapping[str, Any]") -> None:
    """A sampler that has run remembers its study and ranges, and so does any sampler that it wraps."""
    import types
    import warnings

    import optuna
    from optuna.distributions import BaseDistribution, CategoricalDistribution
    from optuna.trial import FrozenTrial

    outside = (type, types.ModuleType, optuna.Study, optuna.Trial, FrozenTrial, optuna.storages.BaseStorage)
    parts: list[object] = [sampler]
    seen = {id(sampler)}
    for part in parts:
        state = getattr(part, "__dict__", {})
        if "_study_id" in state and "_include_pruned" in state:  # Optuna's own record of a search space
            type(part).__init__(part, state["_include_pruned"])  # type: ignore[call-arg]
        for key, value in list(state.items()):
            if key in ("_study_id", "_cached_study_id", "_initial_search_space"):  # BoTorch, NSGA, QMC before 4.9
                state[key] = None
            elif isinstance(value, dict) and any(isinstance(value.get(name), BaseDistribution) for name in space):
                state[key] = {name: space.get(name, old) for name, old in value.items()}
        if isinstance(part, optuna.samplers.GridSampler):
            for name, new in space.items():
                ends = new.choices if isinstance(new, CategoricalDistribution) else (new.low, new.high)
                if any(end not in part._search_space.get(name, ()) for end in ends):
                    warnings.warn(f"GridSampler tries only its grid; change the values of {name!a}.", stacklevel=3)
        items = part.values() if isinstance(part, dict) else part if isinstance(part, (list, tuple)) else ()
        for inner in [*items, *state.values()]:
            if id(inner) not in seen and not isinstance(inner, outside):
                seen.add(id(inner))
                parts.append(inner)
