"""Digests of all that decides a function's results, part by part, so that parzen can name what has changed.

They must be the same in a new process, a re-run notebook cell and a moved checkout. So no file name, line number,
address or hash order enters them, and nor does a library's inner state.
"""

from __future__ import annotations

import argparse
import contextlib
import datetime
import dis
import enum
import functools
import hashlib
import inspect
import itertools
import math
import numbers
import operator
import os
import re
import sys
import sysconfig
import tempfile
import types
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, cast

import numpy as np

# Each version of Python compiles to other instructions, so its digests compare only with its own.
METHOD = sys.implementation.cache_tag
ROOT = "the function"
MOST_PARTS = 1000
# Larger data is sampled, since it is read again after every trial.
MOST_ITEMS = 20_000
NUMBERS_PER_ITEM = 50
FEW_ITEMS = 50
# Whether these are there depends on the layout of the source, or on what else was compiled with it.
FILLER = {"NOP", "EXTENDED_ARG", "PUSH_NULL", "PRECALL", "RESUME", "NOT_TAKEN"}
READS_ALL = {"vars", "getattr", "asdict", "astuple", "__dict__"}
LIBRARY_FOLDER = re.compile(rf"{re.escape(sysconfig.get_path('stdlib'))}|.*(site|dist)-packages")


class _Frame(Protocol):
    """A table or a column of pandas or polars. Neither library has to be installed, and nor does PyTorch."""

    ndim: int

    def __len__(self) -> int: ...
    def __getitem__(self, rows: slice) -> _Frame: ...
    def items(self) -> Iterable[tuple[object, _Frame]]: ...
    def to_numpy(self) -> object: ...


class _Tensor(Protocol):
    shape: Sequence[int]

    def __getitem__(self, items: slice) -> _Tensor: ...
    def flatten(self) -> _Tensor: ...
    def numel(self) -> int: ...
    def tolist(self) -> object: ...


def _digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode(errors="replace")).hexdigest()[:16]


@functools.lru_cache(MOST_PARTS)
def _instructions(code: types.CodeType) -> list[dis.Instruction]:
    """Those of the functions and comprehensions inside it too."""
    inner = [each for each in code.co_consts if isinstance(each, types.CodeType)]
    return [*dis.get_instructions(code), *(step for each in inner for step in _instructions(each))]


@functools.lru_cache(MOST_PARTS)
def _code(code: types.CodeType) -> str:
    steps = [each for each in dis.get_instructions(code) if each.opname not in FILLER]
    jumps = {*dis.hasjrel, *dis.hasjabs}

    def argument(step: dis.Instruction) -> object:
        if step.opcode in jumps:
            return sum(each.offset < step.argval for each in steps)
        return code.co_consts[step.arg or 0] if step.opname == "KW_NAMES" else _content(step.argval)

    listing = [(step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), argument(step)) for step in steps]
    return _digest(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount], listing)


def _sample(items: Sequence[object], budget: int) -> object:
    """Evenly spaced items, which share the budget."""
    sample = items[:: len(items) // budget + 1]
    return len(items), [_content(item, budget // (len(sample) + 1)) for item in sample]


def _content(value: object, budget: int = MOST_ITEMS) -> object:
    """Plain data that stands for a value. An object that is not known to be data counts only by its type."""
    if value is None or isinstance(value, (str, bytes, enum.Enum, numbers.Number, np.generic, range, slice)):
        return repr(value.item() if isinstance(value, np.generic) else value)
    if isinstance(value, (re.Pattern, operator.itemgetter, operator.attrgetter, np.dtype)):
        return repr(value)
    if isinstance(value, types.CodeType):
        return _code(value)
    if isinstance(value, (type, types.ModuleType, np.ufunc)) or inspect.isroutine(value):
        return value.__name__
    if isinstance(value, (datetime.date, datetime.timedelta, os.PathLike)):
        # Only the clock gives a time with microseconds.
        return "now" if getattr(value, "microsecond", 0) else str(value)
    kind = type(value)
    package = kind.__module__.partition(".")[0]
    if budget == 0 or value is os.environ:
        return kind.__name__
    if isinstance(value, (list, tuple)):
        return _sample(value, budget)
    if isinstance(value, (Mapping, set, frozenset)):
        if len(value) > budget:
            return len(value)
        items = value.items() if isinstance(value, Mapping) else value
        return sorted(_digest(_content(item, budget // len(value))) for item in items)
    if isinstance(value, np.ndarray):
        # A stride that shares a factor with the width would never reach some columns.
        strides = itertools.count(value.size // (budget * NUMBERS_PER_ITEM) + 1)
        width = math.prod(value.shape[1:]) or 1
        sample = np.asarray(value).flat[:: next(each for each in strides if math.gcd(each, width) == 1)]
        if value.dtype.hasobject:
            return value.shape, _sample(sample.tolist(), budget)
        return value.shape, value.dtype.str, hashlib.sha256(sample.tobytes()).hexdigest()
    if package in ("pandas", "polars") and hasattr(value, "to_numpy"):
        frame = cast(_Frame, value)
        rows = frame[:: len(frame) // budget + 1]
        columns = [column for _, column in rows.items()] if package == "pandas" and rows.ndim == 2 else [rows]
        names = list(getattr(value, "columns", []))
        return len(frame), _content(names), _sample([column.to_numpy() for column in columns], budget)
    if package == "torch" and kind.__name__ == "Tensor":
        tensor = cast(_Tensor, value)
        return tuple(tensor.shape), _content(tensor.flatten()[:: tensor.numel() // budget + 1].tolist())
    if package == "scipy" and hasattr(value, "nnz"):
        shape, data = operator.attrgetter("shape", "data")(value)
        return shape, _content(data, budget)
    if package == "xgboost" and hasattr(kind, "get_label"):
        getters = ("num_row", "num_col", "num_nonmissing", "get_label", "get_weight")
        return [_content(getattr(value, name)(), budget) for name in getters]
    if package == "sklearn" and hasattr(kind, "get_n_splits"):
        return kind.__name__, _content(vars(value), budget // 2)
    if hasattr(kind, "get_params") and hasattr(value, "get_params"):
        return kind.__name__, _content(value.get_params(deep=False), budget)
    return kind.__name__


def _path(path: Path) -> object:
    """An absolute path moves with the checkout, so it counts by its last name and by what it holds."""
    if path.is_file():
        with path.open("rb") as file:
            return path.name, path.stat().st_size, hashlib.sha256(file.read(1 << 20)).hexdigest()
    script = Path(getattr(sys.modules["__main__"], "__file__", "script")).resolve()
    is_checkout = path.resolve() in [Path.cwd(), *Path.cwd().parents, *script.parents]
    is_temporary = str(path.parent) == tempfile.gettempdir() and path.name.startswith(tempfile.gettempprefix())
    return "folder" if is_checkout or is_temporary else path.name


class _Walk:
    """Follows a function into the user's own code, and into the values that this code reads."""

    def __init__(self, objective: Callable[..., object], exempt: Container[str]) -> None:
        self.exempt = exempt
        self.parts: dict[str, str] = {}
        # It keeps each object alive, so that no other takes its id.
        self.seen: dict[int, object] = {}
        self.names_read: set[str] = set()
        # The attributes that no code has been seen to read so far.
        self.unread: list[tuple[str, str, object]] = []
        function = inspect.unwrap(getattr(objective, "func", objective))
        self.own_package = str(getattr(function, "__module__", "")).partition(".")[0]
        self.visit(ROOT, objective)
        while due := [each for each in self.unread if each[1] in self.names_read or self.names_read & READS_ALL]:
            due_parts = {part for part, _, _ in due}
            self.unread = [each for each in self.unread if each[0] not in due_parts]
            for part, _, value in due:
                self.visit(part, value)

    def is_own(self, module_name: str | None) -> bool:
        name = module_name or "__main__"
        module = sys.modules.get(name)
        if module is None or name.partition(".")[0] in ("__main__", self.own_package):
            return name != "builtins"
        file = getattr(module, "__file__", None)
        return file is not None and not LIBRARY_FOLDER.match(file)

    def visit(self, part: str, value: object) -> None:
        if len(self.parts) >= MOST_PARTS:
            return
        # A value that cannot be read, such as a closed file, must not stop the tuning.
        with contextlib.suppress(Exception):
            self.parts[part] = _digest(self.open(part, value))

    def open(self, part: str, value: object) -> object:
        """Visits what is inside the value, and gives what is left of it."""
        prefix = "" if part == ROOT else f"{part}."
        if isinstance(value, (str, os.PathLike)) and os.path.isabs(value):
            return None if part in self.exempt else _path(Path(value))
        if isinstance(value, (str, os.PathLike)) and os.path.isfile(value):
            self.visit(f"the file {value}", Path(value).resolve())
        if isinstance(value, float) and 1e9 < value < 4e9 and not value.is_integer():
            return "a reading of the clock"
        if isinstance(value, (staticmethod, classmethod, property)):
            return self.open(part, value.fget if isinstance(value, property) else value.__func__)
        if isinstance(value, functools.partial):
            for name, argument in [*enumerate(value.args), *value.keywords.items()]:
                self.visit(f"{prefix}the argument {name}", argument)
            return len(value.args), sorted(value.keywords), self.open(part, value.func)
        if isinstance(value, types.MethodType):
            self.visit(f"{prefix}self", value.__self__)
            return self.open(part, value.__func__)
        if isinstance(value, types.FunctionType) and self.is_own(value.__globals__.get("__name__")):
            return self.function(prefix, value)
        if "__wrapped__" in getattr(value, "__dict__", {}):
            return self.open(part, vars(value)["__wrapped__"])
        if type(value).__module__ == "sklearn.metrics._scorer":
            return self.open(part, vars(value))
        if type(value).__module__ == "lightgbm.basic" and "free_raw_data" in vars(value):
            # Training frees a Dataset's rows, and makes its labels float32.
            if (data := vars(value)["data"]) is not None:
                self.visit(f"{prefix}data", data)
            return _content(np.asarray(vars(value)["label"], dtype=np.float32).ravel())
        if isinstance(value, dict) and len(value) <= FEW_ITEMS and all(isinstance(key, str) for key in value):
            for key, item in value.items() if self.is_new(value) else []:
                self.visit(f"{part}[{key!r}]", item)
            return sorted(value)
        if isinstance(value, (list, tuple)) and len(value) <= FEW_ITEMS and any(map(self.has_parts, value)):
            for index, item in enumerate(value) if self.is_new(value) else []:
                self.visit(f"{part}[{index}]", item)
            return len(value)
        if self.is_own_object(value) and self.is_new(value):
            self.attributes(prefix or "self.", value)
        return None if part in self.exempt else _content(value)

    def is_new(self, value: object) -> bool:
        is_new = id(value) not in self.seen
        self.seen[id(value)] = value
        return is_new

    def has_parts(self, value: object) -> bool:
        is_path = isinstance(value, (str, os.PathLike)) and os.path.isabs(value)
        return is_path or callable(value) or self.is_own_object(value)

    def is_own_object(self, value: object) -> bool:
        if isinstance(value, types.ModuleType):
            return self.is_own(value.__name__)
        kind = value if isinstance(value, type) else type(value)
        return kind in (types.SimpleNamespace, argparse.Namespace) or self.is_own(kind.__module__)

    def function(self, prefix: str, function: types.FunctionType) -> object:
        code = function.__code__
        if self.is_new(function):
            steps = _instructions(code)
            self.names_read |= {step.argval for step in steps if re.match("LOAD_(ATTR|METHOD|GLOBAL)", step.opname)}
            # What the function assigns is its own state.
            assigned = {step.argval for step in steps if step.opname in ("STORE_GLOBAL", "STORE_DEREF")}
            names = [step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
            values = {name: function.__globals__[name] for name in names if name in function.__globals__}
            for name, cell in zip(code.co_freevars, function.__closure__ or ()):
                with contextlib.suppress(ValueError):
                    values[name] = cell.cell_contents
            defaults = zip(reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ()))
            for name, value in {**values, **dict(defaults), **(function.__kwdefaults__ or {})}.items():
                if name not in assigned and name != "__name__":
                    self.visit(prefix + name, value)
        return _code(code)

    def attributes(self, prefix: str, value: object) -> None:
        """Only those that some code reads count, so that an option such as `args.trials` may change."""
        kinds = (value if isinstance(value, type) else type(value)).__mro__
        own_kinds = [kind for kind in kinds if self.is_own(kind.__module__)]
        members = {name: member for kind in reversed(own_kinds) for name, member in vars(kind).items()}
        # A library's base class calls methods by itself, as PyTorch does `forward`.
        has_base = len(own_kinds) < len(kinds) - 1
        for name, member in {**members, **getattr(value, "__dict__", {})}.items():
            if isinstance(member, types.MemberDescriptorType):
                member = getattr(value, name, None)
            is_method = name in members and isinstance(member, types.FunctionType)
            if is_method and (has_base or name in ("__call__", "__init__", "__getitem__", "__iter__")):
                self.visit(prefix + name, member)
            elif not name.startswith("__"):
                self.unread.append((prefix + name, name, member))


def parts_of(objective: Callable[..., object], exempt: Container[str] = ()) -> dict[str, str]:
    """A digest for the function's code, and for each helper, default, bound argument and variable that it reads.

    The data in an `exempt` part is not read, and its digest means nothing.
    """
    return _Walk(objective, exempt).parts
