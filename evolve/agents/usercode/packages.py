"""The installed packages that an object of the user's is built from."""

import gc
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import packages_distributions, version
from types import FunctionType, ModuleType

from evolve.agents.usercode.modules import is_library

_MOST_OBJECTS = 20_000


def versions_behind(objects: list[object]) -> dict[str, str]:
    """Return the version of each package whose objects these hold. What those use is left out."""
    modules = set(_outside_modules(objects))
    packages = {package for module in modules for package in _packages().get(module, ())}
    return {package: version(package) for package in sorted(packages)}


@cache
def _packages() -> Mapping[str, list[str]]:
    return packages_distributions()


def _outside_modules(objects: list[object]) -> Iterator[str]:
    """Search outwards through the user's own objects and Python's, such as lists and closures."""
    found = list(objects)
    seen = set(map(id, found))
    for each in found:  # grows as it is read
        module = _module_of(each)
        if is_library(sys.modules.get(module)) and module not in sys.stdlib_module_names:
            yield module
        elif len(found) < _MOST_OBJECTS:
            parts = {id(part): part for part in _parts_of(each) if id(part) not in seen}
            seen.update(parts)
            found += parts.values()


def _module_of(value: object) -> str:
    if isinstance(value, ModuleType):
        return value.__name__.partition(".")[0]
    named = value if isinstance(value, type | FunctionType) else type(value)
    return str(named.__module__).partition(".")[0]


def _parts_of(value: object) -> list[object]:
    """A module, or a function's globals, would lead to all that the program has imported."""
    if isinstance(value, ModuleType):
        return []
    if isinstance(value, FunctionType):
        named = [value.__globals__.get(name) for name in value.__code__.co_names]
        return [*named, value.__closure__, value.__defaults__]
    return gc.get_referents(value)
