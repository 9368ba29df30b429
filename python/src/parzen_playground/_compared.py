"""Several studies for `show`. Each is summarised by the child, which also compares them."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence

from ._child import Message
from ._reader import Reader

TABLE_KEYWORDS = ("sheet", "value", "params", "direction", "range", "scale", "type")


class Compared(Reader):
    """Follows the first study like any other, and answers for the picture and the page of them all."""

    def __init__(self, sources: Sequence[tuple[object, Mapping[str, object]]]) -> None:
        super().__init__(*sources[0])
        self._others = [Reader(*source) for source in sources[1:]]
        self._summaries = [""] * len(sources)
        self._drawn: list[str] = []

    def ask(self, request: Message) -> Message:
        if request["op"] not in ("picture", "page"):
            return super().ask(request)
        may_grow = False
        for index, reader in enumerate([self, *self._others]):
            answer = reader.ask({"op": "summary"})
            self._summaries[index] = answer.get("summary", self._summaries[index])
            may_grow = may_grow or answer["mayGrow"]
        if self._drawn == self._summaries:
            return {"mayGrow": may_grow}
        made = super().ask({"op": "comparison", "as": request["op"], "summaries": self._summaries})
        self._drawn = list(self._summaries)
        return {**made, "mayGrow": may_grow}


def _has_suffix(source: object, suffixes: str) -> bool:
    return isinstance(source, (str, os.PathLike)) and bool(re.search(rf"(?i)\.({suffixes})$", os.fspath(source)))


def _is_table(source: object) -> bool:
    return hasattr(source, "columns") or _has_suffix(source, "csv|tsv|txt|xlsx")


def _is_storage(source: object) -> bool:
    return isinstance(source, (str, os.PathLike)) and not _is_table(source) and not _has_suffix(source, "json|html")


def reader_of(sources: Sequence[object], options: Mapping[str, object]) -> Reader:
    """Of several sources, each gets the keywords that can be meant for it."""
    names = options.get("study_name")
    stored = [_is_storage(source) for source in sources]
    if isinstance(names, (list, tuple)):
        if len(sources) == 1 and stored[0] and names:
            sources, stored = [sources[0]] * len(names), stored * len(names)
        if len(names) != sum(stored):
            raise ValueError(
                "study_name= takes one name, several of one storage, or one for each storage; "
                f"got {len(names)} for {sum(stored)}"
            )
    each = iter(names if isinstance(names, (list, tuple)) else [names] * len(sources))
    has_table = any(map(_is_table, sources))

    def options_for(source: object, is_stored: bool) -> Mapping[str, object]:
        unmeant = TABLE_KEYWORDS if has_table and not _is_table(source) else ()
        name = next(each, None) if is_stored or not any(stored) else None
        return {**{key: value for key, value in options.items() if key not in unmeant}, "study_name": name}

    pairs = [(source, options_for(source, is_stored)) for source, is_stored in zip(sources, stored)]
    return Compared(pairs) if len(pairs) > 1 else Reader(*pairs[0])
