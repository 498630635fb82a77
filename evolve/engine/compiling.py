"""Numba, set up once for every kernel: no GIL, no allocation, and a cache that cannot break."""

import hashlib
import logging
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching

from evolve.files import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime, arrays pass between kernels with no atomic reference counts.
# The price is that a kernel cannot allocate: callers bring its scratch space.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

logger = logging.getLogger(__name__)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    dispatcher = numba.jit(**_OPTIONS)(function)
    dispatcher._cache = _ForgivingCache(function)
    return cast("Function", dispatcher)


def inner(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(
        "Function", numba.jit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
    )


@cache
def _folder() -> Path:
    """Numba notices edits only in a kernel's own file, so key the cache by all of them."""
    package = Path(__file__).parent
    sources = [*sorted(package.rglob("*.py")), package.parent / "wordle" / "feedback.py"]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    return cache_folder() / "kernels" / f"{numba.__version__}-{digest.hexdigest()[:16]}"


@cache
def _announce() -> None:
    logger.warning("Compiling the engine for this machine. It happens once, in under a minute.")


class _Locator(caching.InTreeCacheLocator):  # type: ignore[misc]
    def get_cache_path(self) -> str:
        return str(_folder())

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> "_Locator":
        return cls(py_func, py_file)  # Numba's own would insist on a writable folder


class _Store(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _ForgivingCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Store

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            # The public method first imports all of Numba's library, which kernels do not call.
            compiled = self._load_overload(sig, target_context)
        except Exception:  # a damaged file can fail to load in any way
            shutil.rmtree(_folder(), ignore_errors=True)
            compiled = None
        if compiled is None:
            _announce()
        return compiled

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # a read-only or full disk only costs the next start
            super().save_overload(sig, data)
