"""What parzen says, in Python's terms. It names options as the command spells them, and settings as a file does."""

from __future__ import annotations

import contextlib
import difflib
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping

import optuna

from ._child import ParzenError
from ._values import setting_name

# It is one of Optuna's, so its lines appear among the trials', and follow `optuna.logging.set_verbosity`.
logger = optuna.logging.get_logger("optuna.parzen_playground")

READING = {
    r"\. If it is data to train on.*": "",
    r"--study NAME": 'study_name="NAME"',
    r"--sheet NAME": 'sheet="NAME"',
    r"--study\b": "study_name=",
    r"--params COLUMN,COLUMN": 'params=["COLUMN", …]',
    r"--(value|direction) (COLUMN|minimize|maximize)\b": r'\1="\2"',
    r"NAME=LOW:HIGH or NAME=LOW:HIGH:STEP": "{name: (low, high)} or {name: (low, high, step)}",
    r", and commas between": ", as a list",
    r"--drop-running": "drop_running=True",
    r"--(assume|sheet|value|params|direction|range|scale|type)\b": r"\1=",
    r"remove the flag": "leave it out",
}

TUNE = {
    r"--(out|more N|more)\b": r"`\1`",
    r"`more N`": "`more=N`",
    r"--overwrite\b": "`overwrite=True`",
    r"--max-failures N\b": "`max_failures=N`",
    r"--new-objective\b": "`new_objective=True`",
    r"^maxFailures:": "max_failures:",
    r"^newObjective:": "new_objective:",
}

TUNER = {
    r'give it "trials" or "seconds"': "give it n_trials or timeout, or give the tuner one of them",
    r'"trials"': "n_trials",
    r'"(defaults|widen)"': r"\1",
    r"^plan\.|--out: |, or add --overwrite": "",
    r"^budget\.trials": "n_trials",
    r"(?<=differs in )([^;]*)\btrials\b": r"\1n_trials",
    r"(?<=differs in )([^;]*)\bseconds\b": r"\1timeout",
}


def reworded(text: str, words: Mapping[str, str]) -> str:
    for pattern, replacement in words.items():
        text = re.sub(pattern, replacement, text)
    return text


def in_python_terms(text: str) -> str:
    """For what is said while a study or a table is read."""
    text = re.sub(r"(?m)^  --params (.+)$", lambda line: f"  params={shlex.split(line[1])[0].split(',')!r}", text)
    return reworded(text, READING)


def with_keywords(text: str, given: Iterable[str]) -> str:
    """A refusal that begins with a setting, with those that were `given` spelt as they were, and others as keywords."""
    spelt = {setting_name(keyword): keyword for keyword in given}

    def keyword(found: re.Match[str]) -> str:
        return spelt.get(found[0]) or re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", found[0])

    # A longer path goes on to the user's own names.
    return re.sub(r"^\w+|\b[a-z]+[A-Z]\w*", keyword, text) if re.match(r"\w+: ", text) else text


def did_you_mean(name: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    return "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(name, list(known), 1, cutoff))


@contextlib.contextmanager
def refusals(worded: Callable[[str], str] = str, kind: type[Exception] = ParzenError) -> Iterator[None]:
    """Raises parzen's refusal as this `kind`, and in other words. A child that has died is no refusal."""
    try:
        yield
    except ParzenError as error:
        if type(error) is not ParzenError:
            raise
        raise kind(worded(str(error))) from None
