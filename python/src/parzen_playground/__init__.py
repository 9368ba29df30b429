"""Parzen Playground's samplers and stepwise tuner. They run in the `parzen` command on PATH."""

from ._boosters import LightGBMTuner, XGBoostTuner
from ._child import ParzenError
from ._sampler import Sampler
from ._show import show
from ._steps import Step
from ._stepwise import StepwiseTuner
from ._tune import tune

__all__ = ["LightGBMTuner", "ParzenError", "Sampler", "Step", "StepwiseTuner", "XGBoostTuner", "show", "tune"]
