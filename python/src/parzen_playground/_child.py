"""The `parzen protocol` process that a Python process shares, spoken to in JSON lines.

`ask(request)` serves a request that needs nothing to be remembered, and a `Session` serves the others. A kind of
request is a row of src/cli/protocol/requests.ts. The child outlives `os.chdir`, so it must be sent absolute paths.
"""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import subprocess
import tempfile
import threading
import warnings
import weakref
from collections.abc import Callable
from typing import IO, Any, Generic, TypeVar, cast

from ._command import command

Message = dict[str, Any]
Ask = Callable[[Message], Message]
Told = TypeVar("Told")
Result = TypeVar("Result")

PROTOCOL = 1
START_SECONDS = 60
INSTALL = "install parzen-playground again with pip, which brings the command of its own release"


class ParzenError(RuntimeError):
    """`parzen` refused a request, or could not be run."""


class ChildDied(ParzenError):
    pass


class _Replaced(Exception):
    """The child has ended since this session's last request."""


def _as_json(value: object) -> object:
    # NumPy's and PyTorch's numbers and arrays have `tolist`.
    return value.tolist() if hasattr(value, "tolist") and not isinstance(value, type) else repr(value)


def to_json(value: object) -> str:
    return json.dumps(value, default=_as_json, separators=(",", ":"))


def _end(process: subprocess.Popen[bytes], errors: IO[bytes], owner: int) -> None:
    if os.getpid() == owner:
        process.kill()
        # Leaving the block closes its pipes and waits for it.
        with contextlib.suppress(OSError), errors, process:
            pass


class Child:
    """It ends with this object, or when its input closes, as that does however Python ends."""

    def __init__(self) -> None:
        words = command()
        # A pipe that nobody reads would fill up in a long life, and block it.
        self._errors = tempfile.TemporaryFile()
        pipe = subprocess.PIPE
        try:
            # In a session of its own, Ctrl-C reaches only Python, which decides what follows.
            self._process = subprocess.Popen(
                [*words, "protocol"], stdin=pipe, stdout=pipe, stderr=self._errors, start_new_session=True
            )
        except OSError as error:
            self._errors.close()
            raise ParzenError(f"cannot start {words[0]} ({error.strerror}); {INSTALL}") from None
        self._input, self._output = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self.close = weakref.finalize(self, _end, self._process, self._errors, os.getpid())
        _children.add(self)
        timer = threading.Timer(START_SECONDS, self._process.kill)
        timer.start()
        try:
            spoken = self.ask({"op": "hello"}).get("protocol")
            fault = None if spoken == PROTOCOL else f"it speaks protocol {spoken}"
        except ParzenError as error:
            fault = str(error)
        finally:
            timer.cancel()
            timer.join()
        if fault:
            self.close()
            raise ParzenError(f"{words[-1]} does not speak protocol {PROTOCOL} ({fault}); {INSTALL}")

    def send(self, message: Message) -> None:
        line = f"{to_json(message)}\n".encode()
        # If it has died, the next `receive` says how.
        with contextlib.suppress(OSError):
            self._input.write(line)
            self._input.flush()

    def receive(self) -> Message:
        line = self._output.readline()
        if not line.startswith(b"{") or not line.endswith(b"}\n"):
            if line:
                self._process.kill()
            code = self._process.wait()
            self._errors.seek(0)
            said = (self._errors.read() or line).decode(errors="replace").strip()[-1000:]
            self.close()
            raise ChildDied(f"parzen ended with code {code}{said and ': '}{said}")
        message: Message = json.loads(line)
        if "error" in message:
            raise ParzenError(message["error"])
        return message

    def ask(self, request: Message) -> Message:
        """Whatever parzen tells a person meanwhile comes with the answer, as the list "said"."""
        self.send(request)
        said = []
        while (answer := self.receive()).keys() == {"message"}:
            said.append(answer["message"])
        return {**answer, "said": said} if said else answer

    def hang_up(self) -> None:
        """Closes its input. The descriptor stays valid, and whatever is still buffered goes nowhere."""
        if not self._input.closed:
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._input.fileno(), inheritable=False)


class _Shared:
    """One process's child. It answers one request at a time, and is started again once it has ended."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._child: Child | None = None
        self._ids = itertools.count(1)
        self._ended: list[int] = []

    def connect(self) -> Ask:
        """A new session of the child, which lasts as long as the function that is returned."""
        with self._lock:
            if not (self._child and self._child.close.alive):
                self._child = Child()
            child, session = self._child, next(self._ids)

        def ask(request: Message) -> Message:
            with self._lock:
                if not child.close.alive:
                    raise _Replaced
                ended = [self._ended.pop() for _ in range(len(self._ended))]
                try:
                    return child.ask({**request, "session": session, "forget": ended})
                except BaseException as error:
                    # After Ctrl-C it may be in the middle of an answer.
                    if not isinstance(error, ParzenError):
                        child.close()
                    raise

        # The collector may run in the middle of a request, so the next one passes this on.
        weakref.finalize(ask, self._ended.append, session)
        return ask


class _Line(Generic[Told]):
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.open: tuple[Ask, Told] | None = None


class Session(Generic[Told]):
    """What the child remembers for one Python object. Threads may share it, and a fork or a pickle begins anew.

    `blank()` makes the record of what the child has been told. It is made again whenever the child may have lost or
    missed something, so a conversation only ever has to send what that record lacks.
    """

    def __init__(self, blank: Callable[[], Told]) -> None:
        self._blank = blank
        self._lines: dict[int, _Line[Told]] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return Session, (self._blank,)

    def talk(self, conversation: Callable[[Ask, Told], Result]) -> Result:
        """Calls `conversation(ask, told)`, one thread at a time, and again from a blank record if the child ends."""
        line = self._lines.setdefault(os.getpid(), _Line())
        has_died = False
        with line.lock:
            while True:
                try:
                    line.open = line.open or (_shared.setdefault(os.getpid(), _Shared()).connect(), self._blank())
                    return conversation(*line.open)
                except BaseException as error:
                    line.open = None
                    if isinstance(error, ChildDied) and not has_died:
                        has_died = True
                        warnings.warn(f"{error}; starting it again", stacklevel=1)
                    elif type(error) is ParzenError:
                        # The frames of the pipe say nothing about a refusal.
                        raise error.with_traceback(None) from None
                    elif not isinstance(error, _Replaced):
                        raise


def ask(request: Message) -> Message:
    return Session(tuple).talk(lambda ask, _: ask(request))


# Both are by process, since a fork inherits pipes that are not its own, and locks that nobody will release.
_shared: dict[int, _Shared] = {}
_children: weakref.WeakSet[Child] = weakref.WeakSet()


def _leave_to_parent() -> None:
    # A fork that kept a child's input open would keep that child alive after its owner had died.
    for child in _children:
        child.hang_up()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)
