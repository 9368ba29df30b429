"""See, check and steer an Optuna study. The work is done in the `parzen` command, which this package holds."""

from ._boosters import LightGBMTuner, XGBoostTuner
from ._check import Report, check
from ._child import ParzenError
from ._flexible import flexible, ranges
from ._sampler import Sampler
from ._show import show
from ._steps import Step
from ._stepwise import StepwiseTuner
from ._tune import tune

__all__ = [
    "LightGBMTuner",
    "ParzenError",
    "Report",
    "Sampler",
    "Step",
    "StepwiseTuner",
    "XGBoostTuner",
    "check",
    "show",
    "flexible",
    "ranges",
    "tune",
]
