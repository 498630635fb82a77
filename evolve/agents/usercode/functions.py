"""One of the user's functions, under its `module:function` reference."""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from evolve.agents.usercode.failures import blamed
from evolve.agents.usercode.modules import hash_of, import_privately, is_library, local_files
from evolve.errors import EvolveError, unknown

# A function's version is the hash of its module's files, or one of these.
IN_MEMORY = "memory"  # no file holds it
LIBRARY = "library"  # it is from an installed package

STANDS_FOR = "_stands_for"  # the attribute in which a wrapper of ours has the user's own function


def is_reference(name: object) -> bool:
    """Say whether `name` has the form `module:function`."""
    return isinstance(name, str) and ":" in name


def stored_name(reference: str) -> str:
    """Return the name under which a function is handed over again, such as "step#2"."""
    return reference.rpartition(":")[2]


def split(reference: str) -> tuple[str, str]:
    """Return the module and the name, less the `#2` that tells two of one name apart."""
    module, _, name = reference.rpartition(":")
    return module, name.partition("#")[0]


def reference_of(function: Any) -> str:
    """Name a partial after its function, and a callable object after its class."""
    while isinstance(function, partial):
        function = function.func
    named = function if hasattr(function, "__name__") else type(function)
    return f"{getattr(named, '__module__', None) or '__main__'}:{named.__name__}"


@dataclass(frozen=True, eq=False)
class UserFunction:
    """A function or a class, with its version and the files that a run copies."""

    reference: str
    function: Callable[..., Any]
    version: str
    files: dict[str, bytes] = field(default_factory=dict)
    is_handed_over: bool = False  # by the running program, and not imported by us

    @property
    def name(self) -> str:
        """The name without the module."""
        return split(self.reference)[1]

    @classmethod
    def handed_over(cls, function: Callable[..., Any]) -> Self:
        """Describe a function of the running program."""
        function = getattr(function, "__dict__", {}).get(STANDS_FOR, function)
        reference = reference_of(function)
        module_name, name = split(reference)
        module = sys.modules.get(module_name)
        is_importable = getattr(module, name, None) is function and module_name != "__main__"
        if is_importable and is_library(module):
            return cls(reference, function, LIBRARY)
        file = Path(getattr(module, "__file__", None) or "")
        if not is_importable or not file.is_file():
            return cls(reference, function, IN_MEMORY, is_handed_over=True)
        files = local_files(module_name, [file.parent])
        return cls(reference, function, hash_of(files or [file]), _contents(files), True)

    def takes(self, name: str) -> bool:
        """Say whether the function has a parameter of that name."""
        with suppress(ValueError):
            return name in inspect.signature(self.function).parameters
        return False

    def check_arguments(self, role: str, count: int, parameters: dict[str, Any]) -> None:
        """Refuse a function that cannot be called with `count` arguments and `parameters`."""
        try:
            inspect.signature(self.function).bind(*[None] * count, **parameters)
        except TypeError as error:
            takes = inspect.signature(self.function)
            raise EvolveError(f"{role} {self.name}{takes} cannot be called: {error}") from error
        except ValueError:  # a compiled function may not tell its signature
            return


@dataclass(frozen=True, eq=False)
class UserModule:
    """One version of an imported module."""

    name: str
    module: ModuleType
    version: str
    files: dict[str, bytes]

    @classmethod
    def load(cls, name: str, files: list[Path]) -> Self:
        """Import a module from its `local_files` or, if it has none, as installed."""
        contents = _contents(files)
        with blamed(f"cannot import {name!r}"):
            module = import_privately(name, files)
        file = getattr(module, "__file__", None)
        if files:
            version = hash_of(files)
        elif is_library(module):
            version = LIBRARY
        else:
            version = hash_of([Path(file)] if file else [])
        return cls(name, module, version, contents)

    def function(self, reference: str) -> UserFunction:
        """Return one of the module's functions."""
        _, name = split(reference)
        functions = {key: value for key, value in vars(self.module).items() if callable(value)}
        if name not in functions:
            raise EvolveError(unknown(f"function in {self.name}", name, functions))
        return UserFunction(reference, functions[name], self.version, self.files)


def _contents(files: list[Path]) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in files}
