"""Numba, set up once for every kernel: no GIL, no allocation, and a cache that cannot break.

This module and `primitives.py` are all that leans on Numba's internals.
"""

import hashlib
import logging
import os
import pickle
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding
from numba import extending, types
from numba.core import codegen, compiler, compiler_machinery, registry, serialize, typed_passes
from numba.core.datamodel import models

from evolve.files import cache_folder, read_checked, write_checked

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime, arrays pass between kernels with no atomic reference counts.
# The price is that a kernel cannot allocate: it cuts its arrays from a room (see `primitives.py`).
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_QUIET_SECONDS = 3
_SOURCES = ("engine/*.py", "agents/families/**/*.py", "search/lexicase.py")

logger = logging.getLogger(__name__)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    dispatcher = numba.jit(**_OPTIONS)(function)
    dispatcher._cache = _Cache(function)
    return cast("Function", dispatcher)


def inner(function: Function) -> Function:
    """Compile a function that only kernels call."""
    options = {"no_cpython_wrapper": True, "forceinline": True, "pipeline_class": _InnerCompiler}
    dispatcher = numba.jit(**options, **_OPTIONS)(function)
    usual = dispatcher.get_call_template  # which would compile again for each constant argument
    dispatcher.get_call_template = lambda args, kws: usual(tuple(map(types.unliteral, args)), kws)
    return cast("Function", dispatcher)


class _InnerCompiler(compiler.Compiler):  # type: ignore[misc]
    """Makes no machine code, which Numba would do again in each caller, up to the kernel."""

    def define_pipelines(self) -> Any:
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), "inner")
        (pipeline,) = super().define_pipelines()
        usual = typed_passes.NopythonTypeInference
        pipeline.passes = [
            (_Typing if step is usual else step, name) for step, name in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


class _Unoptimised(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that is only tidied. It is optimised once it has been inlined into a kernel."""

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        passes = binding.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.run(module, self._codegen._pass_builder())

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Typing(typed_passes.NopythonTypeInference):  # type: ignore[misc]
    """Lets a function return an array. Numba fears that it may be gone, but ours are in a room."""

    _name = "evolve_typing"

    def run_pass(self, state: Any) -> Any:
        context = state.targetctx
        state.targetctx = context.subtarget(enable_nrt=True)
        changed = super().run_pass(state)
        state.targetctx = context
        return changed


class _WholeTuple(models.TupleModel):  # type: ignore[misc]
    """Is passed in one piece. Numba would write out every number of every array, for each call."""

    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return value

    from_argument = as_argument


@extending.register_model(types.NamedTuple)  # type: ignore[untyped-decorator]
def _model_of(manager: Any, kind: Any) -> Any:
    is_ours = kind.instance_class.__module__.startswith("evolve.")
    return (_WholeTuple if is_ours else models.TupleModel)(manager, kind)


@cache
def _folder() -> Path:
    """Return the cache's folder, named for all that compiled code depends on.

    Kernels are inlined into each other, so that is every file of the folders that hold any.
    """
    digest = hashlib.sha256()
    for pattern in _SOURCES:
        for source in sorted(Path(__file__).parents[1].glob(pattern)):
            digest.update(source.read_bytes())
    return cache_folder() / "kernels" / f"{numba.__version__}-{digest.hexdigest()[:16]}"


def can_start_cache() -> bool:
    """Make the cache's folder, and say whether it is empty and can be written."""
    try:
        _folder().mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(_folder(), os.W_OK) and not any(_folder().iterdir())


def start_compiler() -> None:
    """Load the rest of Numba, so that forked processes need not each do so."""
    wait.announce()
    registry.cpu_target.target_context.refresh()


class _Wait:
    """Tells the user why there is a wait, and now and then that the work goes on."""

    def __init__(self) -> None:
        self._spoke_at: float | None = None

    def announce(self) -> None:
        """Say so once in a process."""
        if self._spoke_at is None:
            self._say("Compiling parts of the engine, for up to a minute. They are kept for later.")

    def finished(self, part: str) -> None:
        """Name a part that is ready, unless the last line was a moment ago."""
        if self._spoke_at is not None and time.monotonic() - self._spoke_at > _QUIET_SECONDS:
            self._say(f"Compiled the part {part}.")

    def _say(self, line: str) -> None:
        logger.warning(line)
        self._spoke_at = time.monotonic()


wait = _Wait()


def _machine_code_of(compiled: Any) -> tuple[Any, ...]:
    """Return what `_rebuild` takes, with only the names of the functions as their LLVM code.

    That code is slow to read, and is of use only for inlining. No kernel calls another.
    """
    (name, kind, (machine_code, _)), *rest = compiled._reduce()
    functions = compiled.library.get_defined_functions()
    names = "\n".join(f'define void @"{each.name}"() {{ ret void }}' for each in functions)
    return (name, kind, (machine_code, binding.parse_assembly(names).as_bitcode())), *rest


class _Cache:
    """A file for each kernel, signature and processor, written whole and under a checksum.

    Numba's own cache has no checksum, shares an index between processes without a lock, and loads
    all of Numba's library first.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__name__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        if data := read_checked(self._file(signature, context)):
            return compiler.CompileResult._rebuild(context, *pickle.loads(data))
        wait.announce()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # addresses that hold in this process alone
            file = self._file(signature, compiled.target_context)
            write_checked(file, serialize.dumps(_machine_code_of(compiled)))
        wait.finished(self._name.rpartition(".")[2].strip("_"))

    def _file(self, signature: Any, context: Any) -> Path:
        key = repr((sys.implementation.cache_tag, signature, context.codegen().magic_tuple()))
        return _folder() / f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
