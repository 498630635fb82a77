"""What a function in memory is made of: its code, and the helpers and values that it reads.

A file's hash cannot tell that: a notebook has no file, and a file may change after its import.
"""

import ast
import hashlib
import pickle
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from evolve.usercode.modules import is_library, syntax_of

_PLAIN = (type(None), type(...), bool, int, float, complex, str, bytes, range, np.generic)


def is_importable(value: Any) -> bool:
    """Say whether a function or a class is what its module holds under its name."""
    module = sys.modules.get(getattr(value, "__module__", None) or "")
    return getattr(module, str(getattr(value, "__name__", "")), None) is value


class Fingerprint:
    """A `digest` that is the same in any process that defines the same things.

    `functions` are the user's own functions that were met on the way.
    """

    def __init__(self, value: object) -> None:
        self.functions: list[FunctionType] = []
        self._met: dict[int, object] = {}  # holds each, so that no id is used again
        self.digest = hashlib.sha256("\0".join(self._describe(value)).encode()).hexdigest()[:20]

    def agrees_with(self, files: list[Path]) -> bool:
        """Say whether `files` still hold these functions, and the constants that they read."""
        for file in files:
            syntax = syntax_of(file)
            compiled = set(_nested(compile(syntax, file, "exec", dont_inherit=True)))
            constants = dict(_constants(syntax))
            for function in self.functions:
                if function.__globals__.get("__name__") == file.stem and (
                    function.__code__ not in compiled
                    or any(
                        repr(function.__globals__.get(name)) != repr(constants[name])
                        for name in _names(function.__code__) & constants.keys()
                    )
                ):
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
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            return value.__code__, value.__defaults__, value.__kwdefaults__, cells, _read_by(value)
        if isinstance(value, CodeType):
            return value.co_code, value.co_names, value.co_consts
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
        if callable(value) and hasattr(value, "__wrapped__"):  # cached or compiled
            return value.__wrapped__
        if not is_library(sys.modules.get(type(value).__module__)) or callable(value):
            return type(value), getattr(value, "__dict__", repr(value))
        with suppress(Exception):  # a lock or an open file has no value to compare
            return hashlib.sha256(pickle.dumps(value, 4)).hexdigest()
        return None


def _members(kind: type) -> dict[str, object]:
    """A class's methods and constants, with a settings class's defaults."""
    members = {
        name: member
        for name, member in vars(kind).items()
        if isinstance(member, FunctionType) or not name.startswith(("__", "_abc"))
    }
    return members | {name: f.default for name, f in getattr(kind, "model_fields", {}).items()}


def _read_by(function: FunctionType) -> dict[str, object]:
    """The globals that a function names, and what it names within the user's other modules."""
    names, scope = sorted(_names(function.__code__)), function.__globals__
    found = {name: scope[name] for name in names if name in scope and not name.startswith("__")}
    for module in [value for value in found.values() if isinstance(value, ModuleType)]:
        if not is_library(module):
            found |= {f"{module.__name__}.{n}": vars(module)[n] for n in names if n in vars(module)}
    return found


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _names(code: CodeType) -> set[str]:
    return {name for part in _nested(code) for name in part.co_names}


def _constants(syntax: ast.Module) -> Iterator[tuple[str, object]]:
    """Yield the names that a file sets just once, to a number, text or a container of those."""
    assigned = [
        node.id
        for node in ast.walk(syntax)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    ]
    for statement in syntax.body:
        match statement:
            case ast.Assign([ast.Name(name)], value) if assigned.count(name) == 1:
                with suppress(ValueError, TypeError):
                    if (constant := ast.literal_eval(value)) not in ([], {}, set()):  # not a memo
                        yield name, constant
