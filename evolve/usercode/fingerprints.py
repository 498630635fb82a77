"""What a function in memory is made of: its code, and the helpers and values that it reads.

A file's hash cannot tell that: a notebook has no file, a file may change after its import, and
a program may change a value within a module.
"""

import dis
import hashlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from evolve.usercode.modules import is_library, syntax_of

_PLAIN = (type(None), type(...), bool, int, float, complex, str, bytes, range, np.generic)
_ADDING_METHODS = ("append", "add", "setdefault", "extend")


def is_importable(value: Any) -> bool:
    """Say whether a function or a class is what its module holds under its name."""
    module = sys.modules.get(getattr(value, "__module__", None) or "")
    return getattr(module, str(getattr(value, "__name__", "")), None) is value


class Fingerprint:
    """Hashes that are the same in any process that defines the same things.

    Attributes:
        values: The hash of what a function reads, less the memos and logs that it writes itself.
        whole: With its bytecode too, which depends on the version of Python.
        functions: The user's own functions that were met on the way.
    """

    def __init__(self, value: object) -> None:
        self.functions: list[FunctionType] = []
        self._met: dict[int, object] = {}  # holds each, so that no id is used again
        self.values = _hash(self._describe(value))
        codes = [part for function in self.functions for part in _nested(function.__code__)]
        parts = tuple((code.co_code, code.co_names, code.co_consts) for code in codes)
        self.whole = _hash([self.values, *self._describe(parts)])

    def agrees_with(self, files: list[Path]) -> bool:
        """Say whether `files` still hold these functions."""
        for file in files:
            compiled = set(_nested(compile(syntax_of(file), file, "exec", dont_inherit=True)))
            own = (f for f in self.functions if f.__globals__.get("__name__") == file.stem)
            if any(function.__code__ not in compiled for function in own):
                return False
        return True

    def _describe(self, value: Any) -> Iterator[str]:
        yield type(value).__name__
        if isinstance(value, _PLAIN):
            yield repr(value)
        elif isinstance(value, set | frozenset):
            yield from sorted("".join(self._describe(item)) for item in value)
        elif isinstance(value, tuple):
            for item in value:
                yield from self._describe(item)
        elif id(value) not in self._met:
            self._met[id(value)] = value
            yield from self._describe(self._parts(value))

    def _parts(self, value: Any) -> object:
        """Return what stands for a value: text, or a tuple of more values."""
        home = sys.modules.get(getattr(value, "__module__", None) or "")
        if isinstance(value, ModuleType):
            return value.__name__
        if is_library(home) and (is_importable(value) or isinstance(value, type)):
            return f"{value.__module__}.{value.__name__}"
        if isinstance(value, FunctionType):
            self.functions.append(value)
            return value.__defaults__, value.__kwdefaults__, _read_by(value)
        if isinstance(value, type):
            return value.__bases__, _members(value)
        if isinstance(value, partial):
            return value.func, value.args, value.keywords
        if isinstance(value, MethodType):
            return value.__func__, value.__self__
        if isinstance(value, property):
            return value.fget
        if isinstance(value, Mapping | list):
            return tuple(value.items() if isinstance(value, Mapping) else value)
        if hasattr(value, "__array__"):
            array = np.asarray(value)
            return (
                array.tolist()
                if array.dtype.hasobject
                else (array.shape, _hash([array.tobytes().hex()]))
            )
        if callable(value) and hasattr(value, "__wrapped__"):  # cached or compiled
            return value.__wrapped__
        if not is_library(sys.modules.get(type(value).__module__)):
            return type(value), getattr(value, "__dict__", None)
        return getattr(value, "pattern", None)  # other objects of libraries count by type alone


def _hash(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:20]


def _members(kind: type) -> dict[str, object]:
    """A class's methods and constants, with a settings class's defaults."""
    members = {
        name: member
        for name, member in vars(kind).items()
        if isinstance(member, FunctionType) or not name.startswith(("__", "_abc"))
    }
    return members | {name: f.default for name, f in getattr(kind, "model_fields", {}).items()}


def _read_by(function: FunctionType) -> dict[str, object]:
    """Its closure, the globals that it names, and what it names in the user's other modules."""
    code, scope = function.__code__, function.__globals__
    names = sorted({name for part in _nested(code) for name in part.co_names})
    found = {name: scope[name] for name in names if name in scope and not name.startswith("__")}
    for module in [value for value in found.values() if isinstance(value, ModuleType)]:
        if not is_library(module):
            found |= {f"{module.__name__}.{n}": vars(module)[n] for n in names if n in vars(module)}
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    found |= {name: cell.cell_contents for name, cell in cells}
    written = {
        name
        for name, rebinds in _written_by(code)
        if rebinds or isinstance(found.get(name), dict | list | set)
    }
    return {name: value for name, value in found.items() if name not in written}


def _written_by(code: CodeType) -> Iterator[tuple[str, bool]]:
    """Yield the outer names that code sets (True), or changes as in `x[key] = y` or `x.append`."""
    for part in _nested(code):
        steps = list(dis.get_instructions(part))
        for step, following, third in zip(steps, steps[1:], [*steps[2:], steps[-1]], strict=False):
            if step.opname in ("STORE_GLOBAL", "STORE_DEREF"):
                yield step.argval, True
            elif step.opname in ("LOAD_GLOBAL", "LOAD_DEREF") and (
                following.argval in _ADDING_METHODS or third.opname == "STORE_SUBSCR"
            ):
                yield step.argval, False


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
