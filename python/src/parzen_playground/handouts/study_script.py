"""Carries on a Parzen Playground experiment with stock Optuna 4 or 5 (pip install optuna).

Usage:
    python study.py                                 run what is left of the steps
    python study.py --more 50                       and 50 more trials in the last step
    python study.py --storage postgresql://HOST/DB  share the work: run this on each machine
"""

import argparse
import itertools
import math
import random
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal, Optional, Union

import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution
from optuna.trial import FrozenTrial, TrialState

Numeric = Union[FloatDistribution, IntDistribution]
Range = Union[CategoricalDistribution, Numeric]
Value = Any  # Optuna does not type a parameter's value either.
Params = dict[str, Value]
Row = dict[str, Value]  # A trial, as in TRIALS.


@dataclass
class Step:
    space: dict[str, Range]
    sampler: Callable[[Optional[int]], optuna.samplers.BaseSampler]  # made from a seed
    trials: float  # still to run
    seconds: float = math.inf
    workers: int = 1
    pruner: optuna.pruners.BasePruner = optuna.pruners.NopPruner()
    forget: bool = False  # use only this step's own trials
    when: Sequence[tuple[str, Mapping[str, Sequence[Value]]]] = ()  # (name, {parent: values}), parents first
    hold: Sequence[str] = ()  # kept at their values in the best trial so far
    in_range: bool = False  # pass over a trial whose default is outside the latest range
    optional: Sequence[str] = ()  # an earlier trial is usable without these
    idle: Sequence[str] = ()  # without effect: an earlier trial is usable whatever value it had
    first: Sequence[Params] = ()  # trials to run before the sampler chooses
    around: dict[str, float] = field(default_factory=dict)  # search only this far from the best value so far
    grid: int = 0  # how many points a continuous range gets
    centred: bool = False  # space those points as if no bound cut "around"


# <replaced by the experiment's plan and objective>
NAME = "parzen"
SEED = 0
DIRECTIONS: list[Literal["minimize", "maximize"]] = ["minimize"]
METRIC_NAMES: list[str] = []
DEFAULTS: Params = {}
BUDGET = {"trials": math.inf, "seconds": math.inf}
STEPS: list[Step] = []
FAILURES: tuple[type[Exception], ...] = ()


def objective(trial: optuna.Trial, params: Params) -> float:
    raise NotImplementedError


# </replaced>


# Nothing from here on needs editing.
MISSING = object()


def noise(sd: float) -> float:
    return random.gauss(0, sd)


def set_constraints(trial: optuna.Trial, values: Sequence[float]) -> None:
    if hasattr(trial, "set_constraint"):  # Optuna 5
        for index, value in enumerate(values):
            trial.set_constraint(str(index), value)
    elif any(math.isnan(value) for value in values):
        raise ValueError("a constraint is NaN")
    else:
        trial.storage.set_trial_system_attr(trial._trial_id, "constraints", [float(value) for value in values])


def constraints_of(trial: FrozenTrial) -> list[float]:
    if hasattr(trial, "constraints"):  # Optuna 5
        return list(trial.constraints.values())
    return list(trial.system_attrs.get("constraints") or [])


# Optuna 4's sampler heeds constraints only if it has a function for them.
CONSTRAINTS_FUNC = None if hasattr(optuna.Trial, "set_constraint") else constraints_of


def contains(d: Range, value: Value) -> bool:
    if not isinstance(d, CategoricalDistribution):
        return type(value) in (int, float) and d.low <= value <= d.high
    if lists(d, value):
        return True
    # The 1.0 of a float range is the choice 1 too, but the choice 1.0 is not.
    ranges = (other for step in STEPS for other in step.space.values())
    return type(value) is float and value in d.choices and not any(lists(other, value) for other in ranges)


def lists(d: Range, value: Value) -> bool:
    return repr(value) in map(repr, getattr(d, "choices", ()))


def as_declared(d: Range, value: Value) -> Value:
    """A float for a float range, and a tuple again where a storage has made it a list."""
    return d.to_external_repr(d.to_internal_repr(value))


def nearest(d: Range, value: Value) -> Value:
    """Optuna refuses a value between the points of a stepped range."""
    if not isinstance(d, CategoricalDistribution) and d.step:
        point = d.low + round((value - d.low) / d.step) * d.step
        value = min(max(point if isinstance(d, IntDistribution) else float(f"{point:.15g}"), d.low), d.high)
    return as_declared(d, value)


def rank(row: Row) -> tuple[float, float]:
    violation = sum(max(value, 0) for value in row.get("constraints", []))
    return violation, row["values"][0] * (-1 if DIRECTIONS[0] == "maximize" else 1)


def active(step: Step, names: Mapping[str, object], pick: Callable[[str], Value]) -> Params:
    """A value from pick(name) for each parameter whose condition is met."""
    when = dict(step.when)
    params = {name: pick(name) for name in names if name not in when}
    for name, parents in when.items():
        met = (p in params and contains(CategoricalDistribution(values), params[p]) for p, values in parents.items())
        if name in names and all(met):
            params[name] = pick(name)
    return params


def best_value(name: str, index: int, history: list[Row]) -> Value:
    """The value in the best earlier trial that is within the latest ranges or at the defaults."""
    step = STEPS[index]
    ranges = {n: d for earlier in STEPS[: index + 1] for n, d in earlier.space.items()}
    held = {n: d for n, d in ranges.items() if n not in step.space}
    defaults = {} if step.in_range else DEFAULTS

    def strays(n: str, value: Value, ranges: dict[str, Range]) -> bool:
        return n in ranges and not contains(ranges[n], value)

    def outside(row: Row, ranges: dict[str, Range]) -> bool:
        return any(strays(n, v, ranges) and v != defaults.get(n, MISSING) for n, v in row["params"].items())

    def offer(row: Row) -> Value:
        known = {**defaults, **row["params"]}
        if name not in row["params"] and name not in active(step, known, known.get):
            return MISSING
        value = known.get(name, MISSING)
        # A default outside the range is no centre to search around.
        return MISSING if value == defaults.get(name, MISSING) and strays(name, value, step.space) else value

    rows = [r for r in history if r["step"] < index and r["state"] == "COMPLETE" and offer(r) is not MISSING]
    best = min(rows, key=lambda r: (outside(r, ranges), outside(r, held), rank(r)), default=None)
    return offer(best) if best else DEFAULTS.get(name, MISSING)


def narrowed(d: Numeric, centre: float, radius: float) -> Numeric:
    centre = min(max(centre, d.low), d.high)
    low, high = max(d.low, centre - radius), min(d.high, centre + radius)
    if d.step:
        low = nearest(d, min(centre, d.low + math.ceil((low - d.low) / d.step - 1e-9) * d.step))
        high = nearest(d, max(centre, d.low + math.floor((high - d.low) / d.step + 1e-9) * d.step))
    if isinstance(d, IntDistribution):
        return IntDistribution(int(low), int(high), step=d.step)
    return FloatDistribution(low, high, step=d.step)


def current_space(index: int, history: list[Row]) -> dict[str, Range]:
    step = STEPS[index]
    space = dict(step.space)
    for name, d in step.space.items():
        if name in step.around and not isinstance(d, CategoricalDistribution):
            space[name] = narrowed(d, best_value(name, index, history), step.around[name])
    for name in step.hold:
        if (value := best_value(name, index, history)) is not MISSING:
            space[name] = CategoricalDistribution([value])
    return space


def grid_values(d: Range, points: int) -> Sequence[Value]:
    if isinstance(d, CategoricalDistribution):
        return d.choices
    if d.step:
        return [nearest(d, d.low + i * d.step) for i in range(round((d.high - d.low) / d.step) + 1)]
    shares = [i / (points - 1) for i in range(1, points - 1)]
    inner = [d.low * (d.high / d.low) ** s if d.log else d.low + (d.high - d.low) * s for s in shares]
    return [d.low, *(float(f"{value:.13g}") for value in inner), d.high]


def missing_points(index: int, space: dict[str, Range], history: list[Row], known: list[Params]) -> Iterator[Params]:
    step = STEPS[index]
    axes = {name: grid_values(d, step.grid) for name, d in space.items()}
    for name, radius in step.around.items():
        if step.centred and not getattr(space[name], "step", None):
            centre = best_value(name, index, history)
            whole = grid_values(FloatDistribution(centre - radius, centre + radius), step.grid)
            axes[name] = [value for value in whole if contains(space[name], value)] or axes[name]
    seen = {repr(sorted(params.items())) for params in known}
    for values in itertools.product(*axes.values()):
        params = active(step, space, dict(zip(space, values)).get)
        if (point := repr(sorted(params.items()))) not in seen:
            seen.add(point)
            yield params


def redeclared(row: Row, index: int, space: dict[str, Range], constrained: bool) -> Optional[FrozenTrial]:
    """The trial under the current ranges, or None if it lies outside them.

    Optuna models parameters jointly only while every trial has the same ranges.
    """
    step = STEPS[index]
    known = {**DEFAULTS, **row["params"], **{name: grid_values(space[name], 2)[0] for name in step.idle}}
    params = active(step, space, lambda name: known.get(name, MISSING))
    params = {name: v for name, v in params.items() if v is not MISSING or name not in [*step.hold, *step.optional]}
    if not all(contains(space[name], value) for name, value in params.items()):
        return None
    reached = row["rungs"] if row.get("rungs_in") == index else []
    rungs = {f"completed_rung_{rung}": value for rung, value in enumerate(reached)}
    trial = optuna.trial.create_trial(
        state=TrialState[row["state"]],
        params={name: nearest(space[name], value) for name, value in params.items()},
        distributions={name: space[name] for name in params},
        values=row.get("values"),
        intermediate_values=dict(row.get("intermediate", [])),
        system_attrs={**rungs, "constraints": row.get("constraints", [])} if constrained else rungs,
        user_attrs=row.get("attrs"),
    )
    # Optuna keeps local times without a zone.
    started = datetime.fromisoformat(row["started"]) if "started" in row else datetime.now()
    trial.datetime_start = started = started.astimezone().replace(tzinfo=None)
    trial.datetime_complete = started + timedelta(seconds=row.get("seconds", 0))
    return trial


def row_of(trial: FrozenTrial, index: int, space: dict[str, Range]) -> Row:
    return {
        "step": index,
        "state": trial.state.name,
        "params": {name: as_declared(space[name], v) if name in space else v for name, v in trial.params.items()},
        "values": trial.values,
        "intermediate": trial.intermediate_values,
        "constraints": constraints_of(trial),
        "attrs": trial.user_attrs,
        "started": (trial.datetime_start or datetime.now()).isoformat(),
        "seconds": trial.duration.total_seconds() if trial.duration else 0,
    }


def open_study(index: int, space: dict[str, Range], history: list[Row], args: argparse.Namespace) -> optuna.Study:
    """Each step is a study of its own. The first process to arrive fills it with the usable trials."""
    step = STEPS[index]
    # Processes that shared a seed would all suggest the same trials.
    sampler = step.sampler(None if args.storage else (SEED + index) % 2**32)
    name = f"{args.name}/step-{index + 1}"
    options = dict(study_name=name, storage=args.storage, sampler=sampler, pruner=step.pruner)
    rows = [row for row in history if row["step"] == index or not step.forget]
    constrained = any(row.get("constraints") for row in history)
    usable = [trial for row in rows if (trial := redeclared(row, index, space, constrained))]
    try:
        study = optuna.create_study(directions=DIRECTIONS, **options)
    except optuna.exceptions.DuplicatedStudyError:
        for waited in range(3600):
            study = optuna.load_study(**options)
            if "loaded" in study.user_attrs:
                return study
            if waited % 60 == 2:
                print(
                    f"Waiting for another process to fill {name!a}. If there is none, give another --name.", flush=True
                )
            time.sleep(1)
        raise SystemExit(f"{name} was never filled; delete that study or give another --name") from None
    try:
        if METRIC_NAMES:
            study.set_metric_names(METRIC_NAMES)
        study.add_trials(usable)
        for params in step.first:
            study.enqueue_trial(params)
        if step.grid:
            points = missing_points(index, space, history, [trial.params for trial in usable])
            for params in itertools.islice(points, int(min(step.trials, 100_000))):
                study.enqueue_trial(params)
            study.set_user_attr("queued", min(step.trials, len(study.get_trials(deepcopy=False)) - len(usable)))
        study.set_user_attr("began", time.time())
        study.set_user_attr("loaded", len(usable))
    except BaseException:  # The next run would wait for a half-filled study.
        if args.storage:
            optuna.delete_study(study_name=name, storage=args.storage)
        raise
    print(f"Step {index + 1}: {len(usable)} of {len(rows)} earlier trials are usable.")
    return study


def suggest(trial: optuna.Trial, name: str, d: Range) -> Value:
    if isinstance(d, CategoricalDistribution):
        return trial.suggest_categorical(name, d.choices)
    if isinstance(d, IntDistribution):
        return trial.suggest_int(name, d.low, d.high, step=d.step, log=d.log)
    return trial.suggest_float(name, d.low, d.high, step=d.step, log=d.log)


def run_step(index: int, history: list[Row], args: argparse.Namespace) -> list[Row]:
    """Runs what is left of a step, and returns the new trials of every process."""
    step = STEPS[index]
    space = current_space(index, history)
    study = open_study(index, space, history, args)
    loaded = study.user_attrs["loaded"]
    wanted = min(study.user_attrs.get("queued", step.trials), max(0, BUDGET["trials"] - len(history)))
    wanted += args.more if step is STEPS[-1] else 0
    seconds = min(study.user_attrs["began"] + step.seconds, args.began + BUDGET["seconds"]) - time.time()

    def new_trials() -> list[FrozenTrial]:
        return [t for t in study.get_trials(deepcopy=False)[loaded:] if t.state != TrialState.WAITING]

    def evaluate(trial: optuna.Trial) -> float:
        return objective(trial, active(step, space, lambda name: suggest(trial, name, space[name])))

    def stop_when_done(study: optuna.Study, _: FrozenTrial) -> None:
        if len(new_trials()) >= wanted:
            study.stop()

    left = wanted - len(new_trials())
    if left > 0:
        n_trials = int(left) if left < math.inf else None
        study.optimize(evaluate, n_trials, seconds, step.workers, FAILURES, [stop_when_done])
    # The next step starts from all of this one's trials, so wait for other processes.
    while step is not STEPS[-1] and any(t.state == TrialState.RUNNING for t in new_trials()):
        optuna.storages.fail_stale_trials(study)
        time.sleep(1)
    return [row_of(trial, index, space) for trial in new_trials()]


def connect(url: str, attempts: int = 3) -> optuna.storages.RDBStorage:
    """With a heartbeat, so that a trial whose machine died fails and is not waited for."""
    try:
        return optuna.storages.RDBStorage(url, heartbeat_interval=60)
    except Exception:  # Two processes may be creating the tables at once.
        if attempts == 1:
            raise
    time.sleep(1 + random.random())
    return connect(url, attempts - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--storage", help="a database URL, such as sqlite:///study.db")
    parser.add_argument("--name", default=NAME, help="what the studies are called in the storage")
    parser.add_argument("--more", type=int, default=0, help="trials to add to the last step, over all processes")
    args = parser.parse_args()
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    warnings.filterwarnings("ignore", "Choices for a categorical distribution")
    args.storage = args.storage and connect(args.storage)
    args.began = time.time()

    history = list(TRIALS)
    for index, step in enumerate(STEPS):
        if step.trials > 0 or step is STEPS[-1]:
            history += run_step(index, history, args)
    if len(history) == len(TRIALS):
        print("No trials were left to run; ask for some with --more N.")
    best = min((row for row in history if row["state"] == "COMPLETE"), key=rank, default=None)
    if best:
        label = "Best" if rank(best)[0] == 0 else "Least infeasible"
        print(f"{label} of {len(history)} trials: {best['values']} at {best['params']!a}")


# <replaced by exact_choices.py and the experiment's trials>
TRIALS: list[Row] = []
# </replaced>

if __name__ == "__main__":
    main()
