def parzen_exact_choices() -> None:
    """Has suggest_categorical give and record each choice as it is written.

    Optuna records 1.0 or True as 1 where both are choices. A storage also turns tuples into lists, which
    Optuna's samplers then refuse as other choices.
    """
    import json
    from collections.abc import Sequence

    from optuna import Trial
    from optuna.distributions import CategoricalDistribution

    def stored(value: object) -> str:
        return json.dumps(value, default=repr)

    def position(choices: Sequence[object], value: object) -> int:
        for index, choice in enumerate(choices):
            if choice == value and repr(choice) == repr(value):
                return index
        texts = [stored(choice) for choice in choices]
        return texts.index(stored(value)) if stored(value) in texts else choices.index(value)

    def equal(one: CategoricalDistribution, other: object) -> bool:
        if not isinstance(other, CategoricalDistribution):
            return False
        return one.choices == other.choices or stored(one.choices) == stored(other.choices)

    def suggest(trial: Trial, name: str, choices: Sequence[object]) -> object:
        distribution = CategoricalDistribution(choices)  # type: ignore[arg-type]
        return distribution.choices[position(distribution.choices, trial._suggest(name, distribution))]

    CategoricalDistribution.to_internal_repr = lambda self, value: position(self.choices, value)  # type: ignore
    CategoricalDistribution.__eq__ = equal  # type: ignore
    Trial.suggest_categorical = suggest  # type: ignore
