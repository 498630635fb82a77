"""The files behind a user's module: which they are, their hash, and importing them."""

import ast
import hashlib
import importlib
import site
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import ModuleType

from evolve.errors import EvolveError


@cache
def _library_folders() -> tuple[Path, ...]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [*site.getsitepackages(), site.getusersitepackages(), str(Path(__file__).parents[2])]
    return tuple(Path(folder).resolve() for folder in folders)


@cache
def is_library_file(file: str) -> bool:
    """Say whether a file is Python's, an installed package's or ours, and so not the user's."""
    return file.startswith("<frozen") or any(
        Path(file).resolve().is_relative_to(folder) for folder in _library_folders()
    )


def is_library(module: ModuleType | None) -> bool:
    """Say whether a module is not the user's. The running script or notebook always is theirs."""
    if module is None or module.__name__ == "__main__":
        return False
    file = getattr(module, "__file__", None)
    return is_library_file(file) if file else module.__name__ in sys.builtin_module_names


def local_files(name: str, folders: Iterable[Path]) -> list[Path]:
    """Return `name`.py from the first folder that has it, then the neighbours that it imports."""
    paths = (folder / f"{name}.py" for folder in folders if name.isidentifier())
    files = [path for path in paths if path.is_file()][:1]
    for file in files:  # grows as it is read
        neighbours = (file.with_name(f"{imported}.py") for imported in _imported_names(file))
        files += [path for path in neighbours if path.is_file() and path not in files]
    return files


def hash_of(files: Iterable[Path]) -> str:
    """Return a hash of some files that does not depend on their line ends."""
    texts = (file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return hashlib.sha256(b"\0".join(texts)).hexdigest()[:20]


def _syntax_of(file: Path) -> ast.Module:
    """Parse a Python file without running it."""
    try:
        return ast.parse(file.read_bytes(), str(file))
    except SyntaxError as error:
        raise EvolveError(f"{file}, line {error.lineno}: {error.msg}") from error


def _imported_names(file: Path) -> list[str]:
    nodes = list(ast.walk(_syntax_of(file)))
    names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module}
    return sorted(names)


def import_privately(name: str, files: list[Path]) -> ModuleType:
    """Import local files afresh and then hide them: another run may have others of that name."""
    shadowed = {file.stem: sys.modules.pop(file.stem, None) for file in files}
    path, bytecode = sys.path[:], sys.dont_write_bytecode
    if files:
        sys.path.insert(0, str(files[0].parent.resolve()))
        sys.dont_write_bytecode = True  # it goes stale within a second, and litters run folders
        importlib.invalidate_caches()
    try:
        return importlib.import_module(name)
    finally:
        sys.path[:], sys.dont_write_bytecode = path, bytecode
        for stem, module in shadowed.items():
            sys.modules.pop(stem, None)
            if module:
                sys.modules[stem] = module
