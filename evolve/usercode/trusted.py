"""The code that this process has been asked to load, in every version that it has seen.

Nothing here is replaced by a later namesake: a genome asks for its code by hash.
"""

import logging
import pickle
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from evolve.errors import EvolveError
from evolve.files import PathLike
from evolve.usercode.functions import IN_MEMORY, UserFunction, UserModule, files_part, split
from evolve.usercode.modules import digest_of, local_files

CODE_FOLDER = "code"

logger = logging.getLogger(__name__)

# Newest last. A module is here for the functions that no run has named, as a plugin's are.
_loaded: dict[tuple[str, str], UserModule | UserFunction] = {}


def trust_module(name: str, files: list[Path]) -> UserModule:
    """Import a module afresh, and remember it."""
    module = UserModule.load(name, files)
    _remember((name, f"{module.digest} {files[:1]}"), module)
    return module


def trust_function(function: UserFunction) -> UserFunction:
    """Remember the version of a function that a run is made with."""
    _remember((function.reference, function.digest), function)
    return function


def _remember(key: tuple[str, str], loaded: UserModule | UserFunction) -> None:
    _loaded.pop(key, None)
    _loaded[key] = loaded


def receive(functions: bytes) -> None:
    """In a worker, take the functions that a study's own process has sent for the next run."""
    for reference, digest, snapshot in pickle.loads(functions) if functions else ():
        trust_function(UserFunction(reference, pickle.loads(snapshot), digest, is_handed_over=True))


def find_handed_over(reference: str, digest: str | None) -> UserFunction | None:
    """Return the version of a function that was handed over, or without a digest the latest."""
    versions = [f for f in _versions(reference) if f.is_handed_over and digest in (None, f.digest)]
    return versions[-1].as_it_was() if versions else None


def find_trusted(reference: str, digest: str | None) -> UserFunction:
    """Return a genome's own version of a function or, with a notice, another. Never import."""
    versions = list(_versions(reference))
    if not versions:
        advice = "if you trust it, name its run folder, file or module with --plugin or "
        advice += "evolve.load_plugin"
        if (digest or "").startswith(IN_MEMORY):
            advice = "it was defined in a notebook or a script: define it again there, and give "
            advice += "the function to evolve.load_plugin"
        raise EvolveError(
            f"this needs the user's code {reference!r}, which is never imported unasked; {advice}"
        )
    own = [f for f in versions if digest in (f.digest, files_part(f.digest))]
    if digest and not own:
        logger.warning(
            "The code loaded as %r differs from the code that this genome evolved with, or reads "
            "other values, so it may play differently. Its run folder has a copy, for --plugin.",
            reference,
        )
    elif not own and len({function.digest for function in versions}) > 1:
        logger.warning(
            "This genome does not record its version of %r, and several are loaded. "
            "It plays with the latest.",
            reference,
        )
    return (own or versions)[-1].as_it_was()


def _versions(reference: str) -> Iterator[UserFunction]:
    module, name = split(reference)
    for (key, _), loaded in list(_loaded.items()):
        if isinstance(loaded, UserFunction):
            if split(key) == (module, name):
                yield loaded
        elif key == module and hasattr(loaded.module, name):
            yield loaded.function(reference)


def load_plugin(name_or_file: PathLike | Callable[..., Any]) -> None:
    """Load the code that a stored genome needs, as `--plugin` does. Load only what you trust.

    Args:
        name_or_file: A run's or a study's folder, whose own copy of the code is imported; a .py
            file; a module's name; or a function that you have defined again.

    Example:
        >>> source = "def first_letter(view): return view.guesses[:, 0]"
        >>> with open("mine.py", "w") as file:
        ...     print(source, file=file)
        >>> evolve.load_plugin("mine.py")
    """
    if callable(name_or_file):
        trust_function(UserFunction.handed_over(name_or_file))
        return
    path = Path(name_or_file)
    if path.is_dir() and not (path / "__init__.py").exists():
        copies = [local_files(f.stem, [f.parent]) for f in path.rglob(f"{CODE_FOLDER}/*.py")]
        if not copies:
            raise EvolveError(f"{path} holds no copy of any code; name the file or the module")
        for files in {digest_of(files): files for files in copies}.values():
            trust_module(files[0].stem, files)
    else:
        trust_file_or_module(path)


def trust_file_or_module(name_or_file: PathLike) -> UserModule:
    """Import a .py file, or a module from the working folder or as installed."""
    path = Path(name_or_file)
    if path.suffix != ".py":
        return trust_module(str(path), local_files(str(path), [Path.cwd()]))
    if not path.is_file():
        raise EvolveError(f"there is no plugin file {path}")
    if not path.stem.isidentifier():
        raise EvolveError(f"{path} cannot be imported; name it with letters, digits and _ alone")
    return trust_module(path.stem, local_files(path.stem, [path.parent]))
