"""The code that this process has been given. Nothing here is replaced by a later namesake."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import islice, product
from pathlib import Path
from typing import Any

from evolve.errors import EvolveError
from evolve.files import PathLike
from evolve.usercode.code import Code
from evolve.usercode.functions import IN_MEMORY, UserFunction, UserModule, split
from evolve.usercode.modules import hash_of, local_files

PLUGIN_ADVICE = (
    "if you trust it, name its run folder, file or module with --plugin or evolve.load_plugin"
)
REDEFINE_ADVICE = "define it again there, and give the function to evolve.load_plugin"

CODE_FOLDER = "code"
_MOST_COMBINATIONS = 50  # each has to be tried by playing

_by_owner: dict[Hashable, Code] = {}
_plugins: list[UserModule | Code] = []


def keep(code: Code, owner: Hashable) -> None:
    """Remember the code of a run or of a genome file."""
    _by_owner.pop(owner, None)  # so that the newest is last
    _by_owner[owner] = code


def kept_for(owner: Hashable) -> Code | None:
    """Return fresh copies of an owner's functions, if they are kept."""
    return _by_owner[owner].as_it_was() if owner in _by_owner else None


def plugins_named(reference: str) -> list[UserFunction]:
    """Return the functions of that name that were loaded as plugins, newest first."""
    return list(_named(reference, _plugins))


def loaded_choices(versions: Mapping[str, str | None]) -> Iterator[Code]:
    """Yield each way to fill some references with loaded code, the likeliest first.

    That is the recorded version of a file, then the newest. This never imports anything.
    """
    options = {}
    for reference, version in versions.items():
        found = list(_named(reference, [*_by_owner.values(), *_plugins]))
        if not found:
            raise EvolveError(
                f"this needs the user's code {reference!r}, which is never imported unasked; "
                + _how_to_load(version)
            )
        options[reference] = sorted(found, key=lambda function: function.version != version)
    return combinations(options)


def combinations(options: Mapping[str, list[UserFunction]]) -> Iterator[Code]:
    """Yield code that has one of each reference's options."""
    for functions in islice(product(*options.values()), _MOST_COMBINATIONS):
        yield Code(dict(zip(options, functions, strict=True)))


def _named(reference: str, sources: list[UserModule | Code]) -> Iterator[UserFunction]:
    module, name = split(reference)
    for source in reversed(sources):
        if isinstance(source, UserModule):
            if source.name == module and hasattr(source.module, name):
                yield source.function(reference)
        else:
            namesakes = [other for other in source if split(other) == (module, name)]
            yield from (source.as_it_was()[other] for other in namesakes)


def _how_to_load(version: str | None) -> str:
    if version == IN_MEMORY:
        return f"it was defined in a notebook or a script: {REDEFINE_ADVICE}"
    return PLUGIN_ADVICE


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
        function = UserFunction.handed_over(name_or_file)
        _plugins.append(Code({function.reference: function}))
        return
    path = Path(name_or_file)
    if not path.is_dir() or (path / "__init__.py").exists():
        load_module(path)
        return
    copies = [local_files(file.stem, [file.parent]) for file in path.rglob(f"{CODE_FOLDER}/*.py")]
    if not copies:
        raise EvolveError(f"{path} holds no copy of any code; name the file or the module")
    distinct = {hash_of(files): files for files in copies}
    _plugins.extend(UserModule.load(files[0].stem, files) for files in distinct.values())


def load_module(name_or_file: PathLike) -> UserModule:
    """Import a .py file, or a module from the working folder or as installed, as a plugin."""
    path = Path(name_or_file)
    if path.suffix != ".py":
        module = UserModule.load(str(path), local_files(str(path), [Path.cwd()]))
    elif not path.is_file():
        raise EvolveError(f"there is no plugin file {path}")
    elif not path.stem.isidentifier():
        raise EvolveError(f"{path} cannot be imported; name it with letters, digits and _ alone")
    else:
        module = UserModule.load(path.stem, local_files(path.stem, [path.parent]))
    _plugins.append(module)
    return module
