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

IN_MEMORY = "memory-"  # begins the digest of a function that no file holds
LIBRARY = "library"  # the digest of an installed package's function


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
    # Of one handed over by the running program, which may change it later:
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
                digest = digest_of(copied or [file])
        files = {file.name: file.read_bytes() for file in copied if digest}
        digest = digest or IN_MEMORY + fingerprint.digest
        return cls(reference, function, digest, files, fingerprint.digest, _snapshot(function))

    def unchanged(self) -> Self:
        """Return the function as it was when handed over, though what it reads has changed."""
        if self.snapshot and Fingerprint(self.function).digest != self.fingerprint:
            return self.spare()
        return self

    def spare(self) -> Self:
        """Return a copy whose memory is its own or, if none can be made, this one."""
        if (snapshot := self.snapshot or _snapshot(self.function)) is None:
            return self
        return type(self)(self.reference, cloudpickle.loads(snapshot), self.digest, self.files)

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
        return UserFunction(reference, functions[name], self.digest, self.files)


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
