"""How the processes that share a study take turns, and notice that one has died, through Optuna's storage alone."""

from __future__ import annotations

import contextlib
import hashlib
import os
import random
import threading
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

from optuna import Study

from ._child import Message
from ._storage import WORKER_PREFIX, set_study_attr, study_attrs

BEAT_SECONDS = 10
# A worker on another machine that has been silent for this long is taken for dead.
SILENCE_SECONDS = 45


def _machine() -> str | None:
    """The same for processes that can see each other in /proc. Only Linux has that."""
    try:
        boot, namespace = Path("/proc/sys/kernel/random/boot_id").read_text(), os.readlink("/proc/self/ns/pid")
    except OSError:
        return None
    return hashlib.sha256(repr([boot, namespace, os.uname().nodename, os.getuid()]).encode()).hexdigest()[:16]


def _start_of(pid: int) -> str | None:
    """When the process began, which tells it from a later one with its id. None if it has ended."""
    try:
        state, *fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except (OSError, ValueError):
        return None
    return None if state in (b"Z", b"X") else fields[18].decode()


class Worker:
    """One call of `tune`. It keeps a sign of life in an attribute of the study that only it writes while it lives."""

    def __init__(self, study: Study) -> None:
        self.id = uuid.uuid4().hex[:12]
        self._study = study
        self._machine = _machine()
        self._sign: Message = {"machine": self._machine, "pid": os.getpid(), "start": _start_of(os.getpid())}
        self._writing = threading.Lock()
        self._left = threading.Event()
        self._heart = threading.Thread(target=self._beat, daemon=True)
        # Machines' clocks differ, so silence is measured on ours, from when we first saw a beat.
        self._heard: dict[str, tuple[float, float]] = {}

    def __enter__(self) -> Worker:
        self._write()
        self._heart.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._left.set()
        self._heart.join()
        self._clear(self.id)

    def _write(self, **changes: object) -> None:
        with self._writing:
            self._sign = {**self._sign, **changes, "beat": time.time()}
            set_study_attr(self._study, WORKER_PREFIX + self.id, self._sign)

    def _clear(self, worker: str) -> None:
        # Optuna cannot delete an attribute.
        set_study_attr(self._study, WORKER_PREFIX + worker, None)

    def _beat(self) -> None:
        while not self._left.wait(BEAT_SECONDS):
            # A storage that stays away fails the next trial, where the user sees it.
            with contextlib.suppress(Exception):
                self._write()

    def _is_alive(self, worker: str, sign: Message) -> bool:
        if self._machine and sign["machine"] == self._machine and sign["pid"] != os.getpid():
            return bool(_start_of(sign["pid"]) == sign["start"])
        if self._heard.get(worker, (None, 0))[0] != sign["beat"]:
            self._heard[worker] = (sign["beat"], time.monotonic())
        return worker == self.id or time.monotonic() - self._heard[worker][1] < SILENCE_SECONDS

    def living(self) -> dict[str, Message]:
        """The sign of each worker that is alive, by its id."""
        attrs = study_attrs(self._study, WORKER_PREFIX)
        signs = {key.removeprefix(WORKER_PREFIX): sign for key, sign in attrs.items() if sign}
        for worker in [worker for worker, sign in signs.items() if not self._is_alive(worker, sign)]:
            self._clear(worker)
            del signs[worker]
        return {**signs, self.id: {**self._sign, "beat": time.time()}}

    def _is_contested(self, living: dict[str, Message]) -> bool:
        return any(sign.get("deciding") for worker, sign in living.items() if worker != self.id)

    @contextlib.contextmanager
    def turn(self) -> Iterator[dict[str, Message]]:
        """Lets in one worker at a time, and gives it the signs of the living.

        Each raises its flag before it looks at the others', so no two can enter.
        """
        pause = 0.01
        while True:
            if not self._is_contested(self.living()):
                self._write(deciding=True)
                try:
                    if not self._is_contested(living := self.living()):
                        yield living
                        return
                finally:
                    self._write(deciding=False)
            # The user's own random numbers must not depend on how often this happens.
            time.sleep(random.SystemRandom().uniform(0, pause := min(2 * pause, 0.5)))
