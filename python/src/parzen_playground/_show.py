"""`show`: the playground in a notebook's cell, or else in a browser tab."""

from __future__ import annotations

import atexit
import contextlib
import os
import sys
import tempfile
import threading
import time
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._compared import reader_of
from ._reader import Options, Reader

if TYPE_CHECKING:
    from typing_extensions import Unpack

HEIGHT = 640
# marimo cuts off an output that is any taller.
MARIMO_HEIGHT = 570
TAB_SECONDS = 2
# The samplers share the child and the interpreter with a look at the study, which may take a sixth of the time.
REST = 5


class Repeater:
    """Calls `look` from a thread until this is stopped."""

    def __init__(self, look: Callable[[], None], seconds: float) -> None:
        self._stopped = threading.Event()
        threading.Thread(target=self._repeat, args=(look, seconds), name="parzen-show", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _repeat(self, look: Callable[[], None], seconds: float) -> None:
        took = 0.0
        while not self._stopped.wait(max(seconds, REST * took)):
            start = time.monotonic()
            look()
            took = time.monotonic() - start


class Playground:
    """What `show` returns."""

    def close(self) -> None:
        """Stops following the study. In a notebook, the picture of its result takes the playground's place."""


class _Tab(Playground):
    """A file needs no server, so the tab goes on working after the script has ended."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._lock, self._process = reader, threading.Lock(), os.getpid()
        first = reader.ask({"op": "page"})
        # Only its owner can read the folder.
        self.path = Path(tempfile.mkdtemp(prefix="parzen-"), "study.html")
        self._write(first["html"])
        self._repeater = Repeater(self._look, TAB_SECONDS) if first["mayGrow"] else None
        if self._repeater:
            atexit.register(self.close)
        is_opened = webbrowser.open(self.path.as_uri())
        where = "The playground is at" if is_opened else "No browser could be started. Open"
        reloading = "\nReload it to see later trials." if self._repeater else ""
        print(f"{where} {self.path.as_uri()}{reloading}", file=sys.stderr)

    def __repr__(self) -> str:
        return f"<Parzen Playground in {self.path}>"

    def close(self) -> None:
        if self._repeater and os.getpid() == self._process:
            self._repeater.stop()
            self._repeater = None
            atexit.unregister(self.close)
            self._look()

    def _write(self, html: str) -> None:
        draft = self.path.with_suffix(".part")
        draft.write_text(html, encoding="utf-8")
        draft.replace(self.path)

    def _look(self) -> None:
        # The file stays as it was while a storage is out of reach.
        with self._lock, contextlib.suppress(Exception):
            if html := self._reader.ask({"op": "page"}).get("html"):
                self._write(html)


def show(
    study: object, *others: object, height: int | None = None, browser: bool = False, **options: Unpack[Options]
) -> Playground:
    """Shows a study in the playground: in this cell of a notebook, or else in a browser tab.

    `study` is an `optuna.Study`, a storage URL, the path of a file, or a DataFrame of trials. New trials appear as
    they finish, also while `study.optimize` keeps the notebook busy. `height` is in pixels, and `browser=True` opens
    a tab from a notebook too. The other keywords say how to read it, such as `study_name` or `direction`.

    With `others`, up to six studies are compared. So are those of one storage, with `study_name=["a", "b"]`.
    """
    if height is not None and (not isinstance(height, int) or height < 200):
        raise ValueError(f"height= is a whole number of pixels, at least 200, and got {height!r}")
    reader = reader_of([study, *others], options)
    # A notebook has imported its own module already.
    marimo: Any = sys.modules.get("marimo")
    ipython: Any = sys.modules.get("IPython")
    if not browser and marimo and marimo.running_in_notebook():
        from ._widget import InMarimo

        return InMarimo(reader, height or MARIMO_HEIGHT, marimo)
    if not browser and ipython and hasattr(ipython.get_ipython(), "kernel"):
        from ._widget import InJupyter

        return InJupyter(reader, height or HEIGHT, ipython.get_ipython())
    return _Tab(reader)
