"""A user's own code, named as `module:function`.

`load` and `load_plugin` import it, and only an experiment or `--plugin` leads to them. `find`
never imports, so opening a genome or a run cannot run anything.
"""

import ast
import importlib
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from evolve.errors import EvolveError, unknown
from evolve.files import PathLike

_modules: dict[str, ModuleType] = {}
_handed_over: dict[str, Callable[..., Any]] = {}


def is_reference(name: str) -> bool:
    """Say whether `name` has the form `module:function`."""
    return ":" in name


def register(function: Callable[..., Any]) -> str:
    """Make a function from the running program findable, and return its reference."""
    name = getattr(function, "__name__", "")
    if not name.isidentifier():
        raise EvolveError(f"{function!r} needs a name: define it with def or class")
    reference = f"{function.__module__}:{name}"
    _handed_over[reference] = function
    return reference


def load(reference: str, folders: Sequence[Path]) -> list[Path]:
    """Import a reference's module from `folders` or else as installed; return its local files."""
    name = reference.partition(":")[0]
    if reference in _handed_over:
        source = getattr(sys.modules.get(name), "__file__", None)
        return local_files(name, [*folders, *([Path(source).parent] if source else [])])
    files = local_files(name, folders)
    _import(name, files)
    find(reference)
    return files


def load_plugin(name_or_file: PathLike) -> None:
    """Import a module by name, or a .py file, so that genomes may use its functions."""
    path = Path(name_or_file)
    if path.suffix != ".py":
        _import(str(path), local_files(str(path), [Path.cwd()]))
    elif path.is_file():
        _import(path.stem, local_files(path.stem, [path.parent]))
    else:
        raise EvolveError(f"there is no plugin file {path}")


def find(reference: str) -> Callable[..., Any]:
    """Return a function that is already loaded."""
    if reference in _handed_over:
        return _handed_over[reference]
    name, _, attribute = reference.partition(":")
    if name not in _modules:
        raise EvolveError(
            f"this needs the user's code {reference!r}, which is never imported unasked; "
            "if you trust it, name its file or module with --plugin or evolve.load_plugin"
        )
    functions: dict[str, Callable[..., Any]] = {
        key: value for key, value in vars(_modules[name]).items() if callable(value)
    }
    if attribute not in functions:
        raise EvolveError(unknown(f"function in {name}", attribute, functions))
    return functions[attribute]


def local_files(name: str, folders: Iterable[Path]) -> list[Path]:
    """Return `name`.py from the first folder that has it, then the neighbours that it imports."""
    paths = (folder / f"{name}.py" for folder in folders if name.isidentifier())
    files = [path for path in paths if path.is_file()][:1]
    for file in files:  # grows as it is read
        neighbours = (file.with_name(f"{imported}.py") for imported in _imported_names(file))
        files += [path for path in neighbours if path.is_file() and path not in files]
    return files


def _imported_names(file: Path) -> list[str]:
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except SyntaxError as error:
        raise EvolveError(f"{file}, line {error.lineno}: {error.msg}") from error
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module}
    return sorted(names)


def _import(name: str, files: list[Path]) -> None:
    """Import local files afresh and then hide them: another run may have others of that name."""
    shadowed = {file.stem: sys.modules.pop(file.stem, None) for file in files}
    path, bytecode = sys.path[:], sys.dont_write_bytecode
    if files:
        sys.path.insert(0, str(files[0].parent.resolve()))
        sys.dont_write_bytecode = True  # it goes stale within a second, and litters run folders
        importlib.invalidate_caches()
    try:
        _modules[name] = importlib.import_module(name)
    except Exception as error:
        raise EvolveError(f"cannot import {name!r}: {type(error).__name__}: {error}") from error
    finally:
        sys.path[:], sys.dont_write_bytecode = path, bytecode
        for stem, module in shadowed.items():
            sys.modules.pop(stem, None)
            if module:
                sys.modules[stem] = module
