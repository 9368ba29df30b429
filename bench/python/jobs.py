"""Does one job, checks it, and prints the seconds that it took: jobs.py JOB SIZE [STORAGE]

A job is a first call, so it includes the start of our child, or of whatever Optuna imports on first use. What comes
before its `yield` is not timed.
"""

import contextlib
import io
import sys
import time

import optuna
from mixed import SPACE, finished, loss, objective, suggested, trained
from optuna.samplers import GPSampler, TPESampler
from optuna.storages.journal import JournalFileBackend, JournalStorage

import parzen_playground as pp

GROUPS = [["lr", "decay", "batch", "warmup"], ["layers", "units", "dropout"], ["activation", "optimizer", "momentum"]]
DEFAULTS = {"layers": 2, "units": 64, "dropout": 0.1, "activation": "relu", "optimizer": "adam"}


def searching(sampler, wrap=lambda objective: objective):
    def job(trials, storage=None):
        yield
        study = optuna.create_study(storage=storage, sampler=sampler(seed=0))
        study.optimize(wrap(objective), trials)
        assert len(study.get_trials(deepcopy=False)) == trials and study.best_value < 1.1

    return job


our_tpe = searching(pp.Sampler)
our_gp = searching(lambda seed: pp.Sampler("gp", seed))
optuna_tpe = searching(TPESampler)
optuna_gp = searching(GPSampler)
flexible = searching(TPESampler, pp.flexible)


def ranges(trials):
    study = finished(trials, is_flexible=True)
    yield
    assert pp.ranges(study).count("suggest_") == len(SPACE)


def check(trials, storage=None):
    source = storage or finished(trials)
    yield
    assert "<svg" in pp.check(source)._repr_html_()


def optuna_plots(trials, storage=None):
    study = None if storage else finished(trials)
    yield
    study, plots = study or optuna.load_study(study_name=None, storage=storage), optuna.visualization
    for plot in (plots.plot_optimization_history, plots.plot_param_importances, plots.plot_slice):
        assert "Plotly.newPlot" in plot(study).to_html(include_plotlyjs=False)


def apply(trials):
    study = finished(trials)
    report = pp.check(study)
    yield
    assert report.apply().study_name != study.study_name


def optuna_copy(trials):
    study = finished(trials)
    yield
    optuna.create_study().add_trials(study.trials)


def stepwise(trials, storage=None):
    yield
    steps = [pp.Step(group[0], {name: SPACE[name] for name in group}, trials // len(GROUPS)) for group in GROUPS]
    assert pp.StepwiseTuner(steps, trained, DEFAULTS, storage=storage).tune().best_value < 1.1


def optuna_steps(trials, storage=None):
    yield
    held = dict(DEFAULTS)
    for group in GROUPS:
        study = optuna.create_study(storage=storage, sampler=TPESampler(seed=0))
        study.optimize(lambda t, group=group: trained(t, held | suggested(t, group)), trials // len(GROUPS))
        held.update(study.best_params)
    assert study.best_value < 1.1


def table(rows):
    from sklearn.datasets import make_friedman1

    return make_friedman1(rows, noise=1, random_state=0)


BOOSTING = {"num_boost_round": 30, "nfold": 3}
LIGHTGBM = {"objective": "regression", "metric": "rmse", "learning_rate": 0.3, "num_threads": 1, "verbosity": -1}


def our_lightgbm(rows):
    import lightgbm

    data = lightgbm.Dataset(*table(rows))
    yield
    assert pp.LightGBMTuner(LIGHTGBM, data, early_stopping_rounds=5, **BOOSTING).tune().best_value < 4


def optuna_lightgbm(rows):
    import lightgbm

    data, callbacks = lightgbm.Dataset(*table(rows)), [lightgbm.early_stopping(5, verbose=False)]
    yield
    from optuna_integration.lightgbm import LightGBMTunerCV

    options = {"stratified": False, "callbacks": callbacks, "show_progress_bar": False, "optuna_seed": 0}
    tuner = LightGBMTunerCV(LIGHTGBM, data, **options, **BOOSTING)
    tuner.run()
    assert tuner.best_score < 4


def our_xgboost(rows):
    import xgboost

    data, params = xgboost.DMatrix(*table(rows)), {"objective": "reg:squarederror", "max_bin": 32, "nthread": 1}
    yield
    assert pp.XGBoostTuner(params, data, early_stopping_rounds=5, **BOOSTING).tune().best_value < 4


def tune(trials, path):
    yield
    assert pp.tune({"version": 1, "steps": [{"space": SPACE, "trials": trials}]}, loss, path)["lr"] > 1e-4


def optuna_journal(trials, path):
    yield
    study = optuna.create_study(storage=JournalStorage(JournalFileBackend(path)), sampler=TPESampler(seed=0))
    study.optimize(lambda trial: loss(suggested(trial, SPACE)), trials)
    assert study.best_params["lr"] > 1e-4


if __name__ == "__main__":
    name, size, *storage = sys.argv[1:]
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        job = globals()[name](int(size), *storage)
        next(job)
        start = time.perf_counter()
        next(job, None)
    print(time.perf_counter() - start)
