"""One version of one of the user's functions."""

import inspect
import io
import marshal
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Self

import cloudpickle

from evolve.errors import EvolveError, unknown
from evolve.usercode.failures import blamed
from evolve.usercode.fingerprints import Fingerprint, is_importable
from evolve.usercode.modules import digest_of, import_privately, is_library, local_files

# A function's digest is one of three kinds:
#   FILES+VALUES   the hash of its module's files, and of the values that it reads;
#   memory-WHOLE   for one that no file holds, of its bytecode and those values;
#   library        for one of an installed package.
IN_MEMORY = "memory-"
LIBRARY = "library"


def files_part(digest: str) -> str:
    """Return the part of a digest that can be checked without importing anything."""
    return digest.partition("+")[0]


def is_reference(name: object) -> bool:
    """Say whether `name` has the form `module:function`."""
    return isinstance(name, str) and ":" in name


def split(reference: str) -> tuple[str, str]:
    """Return the module and the name, less the `#2` that tells two of one name apart."""
    module, _, name = reference.rpartition(":")
    return module, name.partition("#")[0]


@dataclass(frozen=True, eq=False)
class UserFunction:
    """A function or a class, with the hash of its version and the files that a run copies."""

    reference: str
    function: Callable[..., Any]
    digest: str
    files: dict[str, bytes] = field(default_factory=dict)
    # One handed over by the running program may change, so its state then is kept.
    is_handed_over: bool = False
    fingerprint: str | None = None
    snapshot: bytes | None = None

    @property
    def name(self) -> str:
        """The name without the module."""
        return split(self.reference)[1]

    @staticmethod
    def reference_of(function: Any) -> str:
        """Name a partial after its function, and a callable object after its class."""
        while isinstance(function, partial):
            function = function.func
        named = function if hasattr(function, "__name__") else type(function)
        return f"{getattr(named, '__module__', None) or '__main__'}:{named.__name__}"

    @classmethod
    def handed_over(cls, function: Callable[..., Any]) -> Self:
        """Describe a function of the running program, as it is now."""
        reference = cls.reference_of(function)
        module = sys.modules.get(split(reference)[0]) if is_importable(function) else None
        if is_library(module):
            return cls(reference, function, LIBRARY)
        fingerprint, digest, copied = Fingerprint(function), "", []
        if module and module.__name__ != "__main__" and getattr(module, "__file__", None):
            file = Path(str(module.__file__))
            copied = local_files(module.__name__, [file.parent])
            if file.is_file() and fingerprint.agrees_with(copied):
                digest = f"{digest_of(copied or [file])}+{fingerprint.values}"
        files = {file.name: file.read_bytes() for file in copied if digest}
        digest = digest or IN_MEMORY + fingerprint.whole
        return cls(reference, function, digest, files, True, fingerprint.whole, _snapshot(function))

    def as_it_was(self) -> Self:
        """Return the function as it was when handed over, though what it reads has changed."""
        if self.snapshot and Fingerprint(self.function).whole != self.fingerprint:
            return self.copied()
        return self

    def copied(self) -> Self:
        """Return a copy whose memory is its own or, if none can be made, this one."""
        if (snapshot := self.snapshot or _snapshot(self.function)) is None:
            return self
        return type(self)(self.reference, cloudpickle.loads(snapshot), self.digest, self.files)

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
    digest: str
    files: dict[str, bytes]
    _digests: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, name: str, files: list[Path]) -> Self:
        """Import a module from its `local_files` or, if it has none, as installed."""
        contents = {file.name: file.read_bytes() for file in files}
        with blamed(f"cannot import {name!r}"):
            module = import_privately(name, files)
        own = [Path(file)] if (file := getattr(module, "__file__", None)) else []
        digest = LIBRARY if is_library(module) and not files else digest_of(files or own)
        return cls(name, module, digest, contents)

    def function(self, reference: str) -> UserFunction:
        """Return one of the module's functions."""
        functions = {key: value for key, value in vars(self.module).items() if callable(value)}
        if (name := split(reference)[1]) not in functions:
            raise EvolveError(unknown(f"function in {self.name}", name, functions))
        if name not in self._digests:  # before its first call, which may change what it reads
            values = "" if self.digest == LIBRARY else f"+{Fingerprint(functions[name]).values}"
            self._digests[name] = self.digest + values
        return UserFunction(reference, functions[name], self._digests[name], self.files)


class _Copier(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> object:
        if isinstance(value, CodeType):  # cloudpickle would drop the file name that errors show
            return marshal.loads, (marshal.dumps(value),)
        return super().reducer_override(value)


def _snapshot(function: Callable[..., Any]) -> bytes | None:
    """Copy a function by value, for this process and its workers. It is never stored."""
    homes = {part.__globals__.get("__name__", "") for part in Fingerprint(function).functions}
    own = [m for name in homes if (m := sys.modules.get(name)) and not is_library(m)]
    own = [m for m in own if m.__name__ not in cloudpickle.list_registry_pickle_by_value()]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        with suppress(Exception):  # it may read something that cannot be copied, such as a lock
            _Copier(buffer := io.BytesIO()).dump(function)
            return buffer.getvalue()
        return None
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)
