"""The code that this process has been given. A stored run or genome can use no other."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from evolve.agents.usercode.code import Code, import_code
from evolve.agents.usercode.copying import by_value
from evolve.agents.usercode.functions import IN_MEMORY, UserFunction, UserModule, split, stored_name
from evolve.agents.usercode.modules import hash_of, local_files
from evolve.errors import EvolveError
from evolve.files import PathLike

PLUGIN_ADVICE = (
    "if you trust it, name its run folder, file or module with --plugin or evolve.load_plugin"
)
REDEFINE_ADVICE = "define it again there, and give the function to evolve.load_plugin"

CODE_FOLDER = "code"
_INSTALLED_OPERATORS = (
    "deap.tools.",
    "deap.tools:",
    "deap.gp:cx",
    "deap.gp:mut",
    "evolve.search.lexicase:",
)

_by_owner: dict[Hashable, Code] = {}
_modules: dict[Path, UserModule] = {}
_handed_over: list[Code] = []
_by_stored_name: dict[str, Code] = {}


class NotLoadedError(EvolveError):
    """Some code is needed that the user has not asked us to import."""


def keep(code: Code, owner: Hashable) -> None:
    """Remember the code of a run or of a genome file."""
    _by_owner.pop(owner, None)  # so that the newest is last
    _by_owner[owner] = code


def kept_for(owner: Hashable) -> Code | None:
    """Return fresh copies of an owner's functions, if they are kept."""
    return _by_owner[owner].as_it_was() if owner in _by_owner else None


def needs_no_plugin(reference: str) -> bool:
    """Say whether a function is one of the operators that are installed with this package."""
    return reference.startswith(_INSTALLED_OPERATORS)


def loaded_function(reference: str, version: str | None) -> UserFunction:
    """Return the one function that a stored name can mean. This imports none of the user's.

    What was handed over comes first, then what was imported, then the code of this process's runs.
    Only if none has the stored `version` is a plugin of another version taken.
    """
    if needs_no_plugin(reference):
        return import_code([reference], [])[reference]
    name = stored_name(reference)
    if name in _by_stored_name:
        (function,) = _by_stored_name[name].as_it_was().values()
        return replace(function, reference=reference)
    handed_over = [code.as_it_was()[reference] for code in _handed_over if reference in code]
    imported = list(_imported(reference))
    of_runs = [code.as_it_was()[reference] for code in _by_owner.values() if reference in code]
    for functions in (handed_over, imported, of_runs):
        if alike := [function for function in functions if version in (None, function.version)]:
            return _only_one(alike)
    if handed_over or imported:
        return _only_one(handed_over or imported)
    needed = f"this needs the user's code {reference!r}, which is never imported unasked"
    if version == IN_MEMORY:
        advice = f"{REDEFINE_ADVICE}, with name={name!r}"
        raise EvolveError(f"{needed}; it was defined in a notebook or a script: {advice}")
    raise NotLoadedError(f"{needed}; {PLUGIN_ADVICE}")


def is_plugin(reference: str) -> bool:
    """Say whether a function was given to `load_plugin` itself under that name."""
    is_named = stored_name(reference) in _by_stored_name
    return is_named or any(reference in code for code in _handed_over)


def _imported(reference: str) -> Iterator[UserFunction]:
    module, name = split(reference)
    for plugin in _modules.values():
        if plugin.name == module and hasattr(plugin.module, name):
            yield plugin.function(reference)


def _only_one(functions: list[UserFunction]) -> UserFunction:
    versions = {each.version for each in functions}
    in_memory = {by_value(each.function) for each in functions if each.is_handed_over}
    if len(versions) > 1 or len(in_memory) > 1:
        reference = functions[0].reference
        raise EvolveError(
            f"several functions here are named {reference!r}; hand over the one that is meant: "
            f"evolve.load_plugin(function, name={stored_name(reference)!r})"
        )
    return functions[-1]


def load_plugin(name_or_file: PathLike | Callable[..., Any], *, name: str | None = None) -> None:
    """Load the code that a run or a genome needs, as `--plugin` does. Load only what you trust.

    Args:
        name_or_file: A run's or a study's folder, whose own copy of the code is imported; a .py
            file; a module's name; or a function that you have defined again.
        name: The name under which a run stored that function, if there is any doubt. The second
            function that was called `step` in one run or study is "step#2".

    Example:
        >>> source = "def first_letter(view): return view.guesses[:, 0]"
        >>> with open("mine.py", "w") as file:
        ...     print(source, file=file)
        >>> evolve.load_plugin("mine.py")
    """
    if callable(name_or_file):
        function = UserFunction.handed_over(name_or_file)
        code = Code({function.reference: function})
        if name is None:
            _handed_over.append(code)
        else:
            _by_stored_name[name] = code
        return
    if name is not None:
        raise EvolveError("name is for a function, and not for a file, a folder or a module")
    path = Path(name_or_file)
    if not path.is_dir() or (path / "__init__.py").exists():
        load_module(path)
        return
    modules = [file for file in path.rglob(f"{CODE_FOLDER}/*.py") if file.stem.isidentifier()]
    copies = [local_files(file.stem, [file.parent]) for file in modules]
    if not copies:
        raise EvolveError(f"{path} holds no copy of any code; name the file or the module")
    distinct = {hash_of(files): files for files in copies}
    for first, *_ in distinct.values():
        load_module(first)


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
    _modules[path.resolve()] = module
    return module
