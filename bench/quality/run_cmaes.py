"""Runs the `cmaes` package for record-cmaes.ts. It reads plans as JSON, and prints their regrets and some updates."""

import json
import math
import sys

import numpy as np
from cmaes import CMA


def best_of(plan: dict, seed: int, sigma0: float) -> float:
    """As in Optuna, each range runs from 0 to 1, the search starts mid-range, and an int is rounded."""
    (step,) = plan["steps"]
    formula = compile(plan["objective"]["formula"], "formula", "eval")
    size = len(step["space"])
    search = CMA(np.full(size, 0.5), sigma0, np.tile([0.0, 1.0], (size, 1)), 10 * size, seed)

    def value_at(place: float, kind: str, low: float, high: float) -> float:
        if kind == "int":
            return min(high, low + math.floor(place * (high - low + 1)))
        return low + place * (high - low)

    best, generation = math.inf, []
    for _ in range(step["trials"]):
        point = search.ask()
        params = {
            name: value_at(place, one["type"], one["low"], one["high"])
            for (name, one), place in zip(step["space"].items(), point.tolist(), strict=True)
        }
        value = eval(formula, dict(vars(math)), params)
        best = min(best, value)
        generation.append((point, value))
        if len(generation) == search.population_size:
            search.tell(generation)
            generation = []
    return float(f"{best:.3g}")


def update_of(size: int, population: int) -> dict:
    """One generation from a tilted cloud, with its points best first."""
    tilt = np.random.default_rng(size).normal(size=(size, size))
    shape = tilt @ tilt.T + np.eye(size)
    search = CMA(np.full(size, 0.5), 0.05, seed=size, population_size=population, cov=shape.copy())
    points = sorted((search.ask() for _ in range(population)), key=lambda point: float(np.sum(point**2)))
    search.tell([(point, rank) for rank, point in enumerate(points)])
    return {
        "before": {"mean": [0.5] * size, "covariance": (0.05**2 * shape).tolist()},
        "points": [point.tolist() for point in points],
        "after": {"mean": search.mean.tolist(), "covariance": (search._sigma**2 * search._C).tolist()},
    }


asked = json.load(sys.stdin)
regrets = {
    name: [best_of(plan, seed, asked["sigma0"]) for seed in range(asked["seeds"])]
    for name, plan in asked["plans"].items()
}
json.dump({"regrets": regrets, "updates": [update_of(2, 6), update_of(3, 7), update_of(5, 20)]}, sys.stdout)
