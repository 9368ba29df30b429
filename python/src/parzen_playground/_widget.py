"""The playground in a notebook. The other half is src/ui/standalone/widget.ts, which lists the messages.

A notebook may save a widget's traits, so the page and the trials travel as messages, which it does not.
"""

from __future__ import annotations

import base64
import contextlib
import html
import json
import threading
import time
import uuid
from collections import deque
from typing import Any

import anywidget
import traitlets

from ._child import Message
from ._command import DIST
from ._flexible import is_flexible, move
from ._reader import Reader
from ._show import Playground, Repeater

PAGE = DIST / "site" / "standalone.html"
LOOK_SECONDS = 0.5
PICTURE_SECONDS = 4
# A busy kernel may not hear the widget ask for anything. It is then sent everything unasked, this long after it
# was made, since a message is lost if it comes before the widget's module has loaded.
UNASKED_SECONDS = (1.5, 6)


class _Widget(anywidget.AnyWidget):  # type: ignore[misc]
    _esm = (DIST / "site" / "widget.js").read_text(encoding="utf-8")
    build = traitlets.Unicode(str(PAGE.stat().st_mtime_ns)).tag(sync=True)
    height = traitlets.Int().tag(sync=True)
    picture = traitlets.Unicode().tag(sync=True)
    picture_class = traitlets.Unicode().tag(sync=True)

    def __repr__(self) -> str:
        return "Run this cell for the interactive playground."


def _address(svg: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _sentence(error: Exception) -> str:
    text = (str(error) or type(error).__name__).splitlines()[0].rstrip(".")
    return f"{text[0].upper()}{text[1:]}." if text else f"{type(error).__name__}."


class _InCell(Playground):
    """Follows the study for as long as the widget has a view, or is yet to get one."""

    def __init__(self, reader: Reader, height: int) -> None:
        self._reader, self._lock = reader, threading.RLock()
        # A study that cannot be read is refused before anything is shown.
        self._picture = reader.ask({"op": "picture"})
        self._may_grow: bool = self._picture["mayGrow"]
        self._sent: Message = {}
        self._pictured = time.monotonic()
        self._unasked = [self._pictured + seconds for seconds in UNASKED_SECONDS]
        self._repeater: Repeater | None = None
        self._inbox: deque[Message] = deque()
        self._heard: set[str] = set()
        self._widget = _Widget(height=height, picture_class=f"parzen-picture-{uuid.uuid4().hex}")
        self._widget.on_msg(lambda _widget, message, _buffers: self._hear(message))

    def __repr__(self) -> str:
        return "<Parzen Playground>"

    def close(self) -> None:
        with self._lock:
            self._draw()
            self._pause()
            self._widget.close()

    def _show_picture(self) -> None:
        raise NotImplementedError

    def _follow(self) -> None:
        self._repeater = self._repeater or Repeater(self._look, LOOK_SECONDS)

    def _pause(self) -> None:
        if self._repeater:
            self._repeater.stop()
        self._repeater = None

    def _look(self) -> None:
        with self._lock:
            # marimo closes the connection behind the widget's back.
            if self._widget.comm is None or getattr(self._widget.comm, "_closed", False):
                self._widget.close()
                self._pause()
            elif self._unasked and time.monotonic() > self._unasked[0]:
                del self._unasked[0]
                self._send_page()
                self._send_update(is_whole=True)
            elif self._may_grow:
                if self._sent:
                    self._send_update()
                if time.monotonic() > self._pictured + PICTURE_SECONDS:
                    self._draw()
            elif not self._unasked:
                self._pause()

    def _hear(self, message: Message) -> None:
        self._inbox.append(message)
        self._answer_all()

    def _answer_all(self) -> None:
        with self._lock:
            while self._inbox:
                message = self._inbox.popleft()
                if message["token"] not in self._heard:
                    self._heard.add(message["token"])
                    self._answer(message)

    def _answer(self, message: Message) -> None:
        self._unasked = []
        if message["kind"] == "hello":
            if message["needsPage"]:
                self._send_page()
            revision = message["revision"]
            self._send_update(is_whole=revision is None or revision != self._sent.get("revision"))
            self._follow()
        elif message["kind"] == "move":
            self._widget.send({"kind": "moved", "token": message["token"], "problem": self._move(message["ranges"])})
        elif message["kind"] == "gone":
            self._pause()
            self._widget.send({"kind": "paused"})

    def _move(self, request: str) -> str | None:
        """Records the ranges for the next trial, or says why not."""
        try:
            if self._reader.study and move(self._reader.study, **json.loads(request)):
                return None
        except Exception as error:
            return _sentence(error)
        return "Nothing was moved: the study has these ranges already, or has moved them since."

    def _send_page(self) -> None:
        self._widget.send({"kind": "page", "html": PAGE.read_text(encoding="utf-8")})

    def _send_compared(self) -> None:
        if "compared" in self._picture:
            self._widget.send({"kind": "compared", "summaries": self._picture["compared"]})

    def _send_update(self, is_whole: bool = False) -> None:
        if is_whole:
            self._sent = {}
            self._send_compared()
        since = self._sent.get("revision")
        try:
            update, study = self._reader.update(since), self._reader.study
            if update["json"] != self._sent.get("json"):
                message = {"kind": "update", "since": since, "revision": update.get("revision"), "json": update["json"]}
                self._widget.send({**message, **({"isFlexible": is_flexible(study)} if study else {})})
            self._sent = update
        except Exception as error:
            # A storage may be out of reach for a while, and the user's own run is not to suffer for it.
            self._widget.send({"kind": "problem", "text": _sentence(error)})
            self._sent = {"revision": since, "json": None}

    def _draw(self) -> None:
        # The page tells why a study cannot be read, and the picture stays as it was.
        with self._lock, contextlib.suppress(Exception):
            self._pictured = time.monotonic()
            if "svg" in (picture := self._reader.ask({"op": "picture"})):
                self._picture = picture
                self._send_compared()
                self._show_picture()


class InMarimo(_InCell):
    def __init__(self, reader: Reader, height: int, marimo: Any) -> None:
        super().__init__(reader, height)
        self._show_picture()
        marimo.output.append(self._widget)
        self._follow()

    def _display_(self) -> object:
        return self._widget

    def _show_picture(self) -> None:
        if "svg" in self._picture:
            self._widget.picture = _address(self._picture["svg"])


class InJupyter(_InCell):
    """The picture is an output of its own, since a saved widget shows nothing. The live widget hides it."""

    def __init__(self, reader: Reader, height: int, shell: Any) -> None:
        super().__init__(reader, height)
        self._shell, self._cell = shell, shell.execution_count
        self._widget.comm._reply_subshell_for = self._overhear
        self._display()
        self._follow()

    def _overhear(self, data: Message, subshell: object) -> object:
        """ipykernel 7.4 asks this where to queue a message, which would then wait there for the running cell to end.

        So it is answered now, from another thread, and ignored when its turn comes.
        """
        if data.get("method") == "custom":
            self._inbox.append(data["content"])
            threading.Thread(target=self._answer_all, daemon=True).start()
        return subshell

    def _ipython_display_(self) -> None:
        # As the last expression of its own cell, it has been displayed already.
        if self._shell.execution_count != self._cell:
            self._display()

    def _display(self) -> None:
        if self._widget.comm:
            self._shell.display_pub.publish(self._widget._repr_mimebundle_()[0])
        self._show_picture(update=False)

    def _show_picture(self, update: bool = True) -> None:
        name, text = self._widget.picture_class, self._picture.get("text", "The study has no trials yet.")
        data = {"text/plain": text, "text/html": f'<p class="{name}">{html.escape(text)}</p>'}
        if svg := self._picture.get("svg"):
            # A notebook that is not trusted shows an image in HTML, but no SVG.
            image = f'<img class="{name}" style="max-width: 100%" alt="{html.escape(text)}" src="{_address(svg)}">'
            data.update({"text/html": image, "image/svg+xml": svg})
        self._shell.display_pub.publish(data, transient={"display_id": name}, update=update)

    def _after_cell(self, _result: object) -> None:
        """The notebook may be saved straight after the cell that ran the last trial."""
        self._draw()

    def _follow(self) -> None:
        if not self._repeater and self._reader.study:
            self._shell.events.register("post_run_cell", self._after_cell)
        super()._follow()

    def _pause(self) -> None:
        if self._repeater and self._reader.study:
            self._shell.events.unregister("post_run_cell", self._after_cell)
        super()._pause()
