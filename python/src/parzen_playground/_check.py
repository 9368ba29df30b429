from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, cast

from optuna import Study, pruners

from ._child import Message, ParzenError, ask, to_json
from ._flexible import is_flexible, move, ranges, record_fix
from ._reader import Options, Reader
from ._storage import STEPS_RECORD, study_attrs
from ._trials import matches
from ._values import from_data
from ._wording import in_python_terms
from .handouts.carry_over import parzen_carry_over
from .handouts.exact_choices import parzen_exact_choices
from .handouts.finish_pruned import parzen_finish_pruned

if TYPE_CHECKING:
    from typing_extensions import Unpack

# The study attribute that says which fixes were last applied, and after how many trials.
APPLIED = "parzen:applied"


def _finished(study: Study) -> int:
    return sum(trial.state.is_finished() for trial in study.get_trials(deepcopy=False))


def _carried_over(study: Study, call: Message) -> tuple[Study, list[str]]:
    """The study to go on with, and the changed parameters whose choices the lines can show only as text."""
    latest = {name: one for trial in study.get_trials(deepcopy=False) for name, one in trial.distributions.items()}

    def own(name: str, data: object) -> object:
        """The study's own object for a choice that is not JSON, such as a class or one of NumPy's numbers."""
        is_choice = hasattr(latest.get(name), "choices") and not isinstance(data, (list, dict))
        return [*(matches(data, latest[name]) if is_choice else []), from_data(data)][0]

    as_text, call = [], {**call, "ranges": dict(call["ranges"])}
    for name, declared in call["ranges"].items():
        if sent := declared.get("choices"):
            call["ranges"][name] = {**declared, "choices": [own(name, data) for data in sent]}
            if any(isinstance(data, str) and not isinstance(own(name, data), str) for data in sent):
                as_text.append(name)
    call["tests"] = [{name: own(name, data) for name, data in test.items()} for test in call["tests"]]
    if call.pop("hasAwkwardChoices"):
        parzen_exact_choices()
    return parzen_carry_over(study, **call), as_text


def _in_a_copy(study: Study, fix: Message) -> tuple[Study, list[str]]:
    """The study to go on with, and what to tell about it. Test trials alone are queued in the study itself."""
    new, as_text = _carried_over(study, fix["call"])
    if "lines" not in fix:
        return study, [*fix["notes"], "The test trials are queued in the study, and run first."]
    return new, [
        f"The search goes on in a copy of the study, {new.study_name!r}.",
        *fix["notes"],
        f"In your objective, replace the calls of the same names:\n{fix['lines']}",
        *(f"The choices of {name!r} are shown as text; write your own objects." for name in as_text),
    ]


def _by_moves(study: Study, fix: Message) -> tuple[Study, list[str]]:
    """The same for a flexible study, which needs a copy only for a change that Optuna refuses."""
    try:
        move(study, fix["after"], fix["why"], fix["before"])
    except ValueError as refusal:
        changed = tuple(line.partition('", ')[0] + '", ' for line in fix["lines"].splitlines())
        moved = [line for line in ranges(study).splitlines() if "# was" in line and not line.startswith(changed)]
        # The copy has none of the moves, so the code has to take those over too.
        new, said = _in_a_copy(study, {**fix, "lines": "\n".join([fix["lines"], *moved])})
        return new, [f"The study cannot take this in place: {str(refusal).partition('; ')[0]}.", *said]
    if fix["call"]["tests"]:
        _carried_over(study, {**fix["call"], "ranges": {}, "idle": []})
    # No trial is left behind here.
    notes = [note for note in fix["notes"] if not note.startswith("Outside the new ranges")]
    return study, [*notes, f"The next trial searches these ranges, with no edit to your code:\n{ranges(study)}"]


def _set_pruner(study: Study, change: Message) -> list[str]:
    """Changes the study object's pruner, which no storage keeps. Returns what to tell about that."""
    said = []
    if pruner := change.get("pruner"):
        study.pruner = getattr(pruners, pruner["use"])(**pruner["keywords"])
        said.append(f"The study has a new pruner. Wherever you create or load it, pass pruner={pruner['call']}")
    if change.get("finishesPruned"):
        parzen_finish_pruned(study.pruner)
        said.append(
            "The tests run to their end if this study object runs them; one that is loaded anew would prune them."
        )
    return said


class Report:
    """What `check` found. It prints as text, and a notebook displays it with its plots.

    verdict: whether tuning helped, how sure that is and whether to go on, as text.
    findings: as `parzen check --json` lists them.
    notes: what reading the study assumed or left out.
    """

    def __init__(self, study: Study | None, answer: Message) -> None:
        self.verdict: str = answer["verdict"]
        self.findings: list[Message] = answer["findings"]
        self.notes: list[str] = [in_python_terms(note) for note in answer.get("said", [])]
        self._study = study
        self._text: str = answer["text"]
        self._html: str = answer["html"]
        self._checked: str = answer["checked"]

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return self._html

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the report as one HTML file, which needs nothing else."""
        file = Path(path).expanduser()
        # The name also keeps a slip from overwriting the study.
        if file.suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"save() writes HTML, so give it a name that ends in .html, and not {file.name!r}")
        file.write_bytes(ask({"op": "report", "checked": self._checked})["html"].encode(errors="replace"))

    def apply(self, *names: str) -> Study:
        """Applies the fixes of these parameters or kinds of finding, or all of them. Returns the study to go on with.

        Where ranges change, that is a copy with the same storage, sampler and pruner, and the `suggest_*` lines to
        change are printed. A study that runs under `flexible` takes the new ranges itself, with no edit to the code.
        It is safe to run again.
        """
        if wrong := [name for name in names if not isinstance(name, str)]:
            raise TypeError(f'apply() takes names, as in apply("lr", "at-bound"), and got {type(wrong[0]).__name__}')
        study = self._study
        if study is None:
            raise ParzenError(
                "apply() goes on with the study's own sampler and pruner, which only the study object has; "
                "check optuna.load_study(study_name=…, storage=…, sampler=…, pruner=…) instead"
            )
        attrs = study_attrs(study)
        if STEPS_RECORD in attrs:
            raise ParzenError("a tuner's ranges are those of its steps; add a Step with the new ranges, and tune again")
        # A cell that is run again checks what its first run returned, and must not pile fix upon untried fix.
        last = attrs.get(APPLIED, {})
        is_untried = last.get("finished") == _finished(study)
        if is_untried and (not last["names"] or (names and {*names} <= {*last["names"]})):
            _set_pruner(study, last.get("pruning", {}))
            print(f"No trial has run since these fixes were applied, so nothing more is changed.\n\n{last['text']}")
            return study

        fix = ask({"op": "fix", "checked": self._checked, "names": names})
        pruning = {key: fix.get(key) for key in ("pruner", "finishesPruned")}
        of_pruner = _set_pruner(study, pruning)
        if "call" not in fix:
            said = [*of_pruner, *fix["conditions"]] or ["No fix changes a range or queues a trial."]
            print("\n\n".join([*fix["reasons"], *fix["notes"], *said]))
            return study
        change = to_json(fix["call"])
        if "lines" in fix and is_flexible(study):
            # Its bounds may have moved on since, and must not be drawn back.
            if change in last.get("changes", []):
                print(f"These fixes have been applied already. The ranges are now:\n{ranges(study)}")
                return study
            new, said = _by_moves(study, fix)
        else:
            new, said = _in_a_copy(study, fix)
            if new is not study:
                record_fix(study, new, fix)
        text = "\n\n".join([*fix["reasons"], *said, *of_pruner, *fix["conditions"]])
        changes = new._storage.get_study_system_attrs(new._study_id).get(APPLIED, {}).get("changes", [])
        if change not in changes:
            all_names = [*last["names"], *names] if is_untried and names else names
            record = {"names": all_names, "finished": _finished(new), "changes": [*changes, change], "text": text}
            new._storage.set_study_system_attr(new._study_id, APPLIED, {**cast(Message, record), "pruning": pruning})
        print(text)
        return new


def check(study: object, holdout: str | None = None, **options: Unpack[Options]) -> Report:
    """Says whether tuning helped, what is wrong with the search space, and how to fix it.

    `study` is an `optuna.Study`, a storage URL, the path of a file, or a DataFrame with a row for each trial. The
    keywords are the command's flags: `study_name` picks a study of a storage, and `value`, `params`, `direction`,
    `range`, `scale` and `type` say what a table does not.

    `holdout` names the user attribute with each trial's score on data that the search never saw. It is used to check
    the gain, and never to pick a trial.
    """
    if holdout is not None and not isinstance(holdout, str):
        raise TypeError(f'holdout= takes the name of an attribute, as in "test_auc", and got {type(holdout).__name__}')
    reader = Reader(study, options)
    applies = reader.study and ("moves" if is_flexible(reader.study) else "copy")
    return Report(reader.study, reader.ask({"op": "check", "applies": applies, "holdout": holdout}))
