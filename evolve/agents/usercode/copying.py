"""Copying a function together with the values that it reads. Copies stay in memory."""

import functools
import io
import marshal
import sys
from collections.abc import Callable
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from evolve.agents.usercode.modules import is_library

_CACHED_FUNCTION = type(functools.cache(len))


def by_value(value: object) -> bytes | None:
    """Return a pickle that needs none of the user's modules, or None if there can be none."""
    buffer = io.BytesIO()
    pickler = _ValuePickler(buffer)
    try:
        pickler.dump(value)
        cloudpickle.loads(buffer.getvalue())
    except Exception:  # it reads a lock, an open file or the like
        return None
    finally:
        for module in pickler.registered:
            cloudpickle.unregister_pickle_by_value(module)
    return buffer.getvalue()


class _ValuePickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Copies what cloudpickle would only name, so that later changes cannot reach the copy."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: list[ModuleType] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would drop the file name that errors show
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, ModuleType):
            self._register(value)
        elif isinstance(value, FunctionType | type):
            self._register(sys.modules.get(value.__module__))
        elif isinstance(value, _CACHED_FUNCTION) and not is_library(
            sys.modules.get(value.__module__)
        ):
            return _cached, (value.__wrapped__, value.cache_parameters())
        recipe = super().reducer_override(value)
        if isinstance(value, type) and recipe is not NotImplemented and len(recipe) > 2:
            return _as_new_class(*recipe)
        return recipe

    def _register(self, module: ModuleType | None) -> None:
        if module is None or is_library(module) or sys.modules.get(module.__name__) is not module:
            return
        if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self.registered.append(module)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> object:
    return functools.lru_cache(parameters["maxsize"], parameters["typed"])(function)


def _as_new_class(make: object, arguments: tuple[Any, ...], *rest: object) -> tuple[Any, ...]:
    """Drop the id by which cloudpickle would find the original class, and overwrite it."""
    *definition, _tracking_id, extra = arguments
    return make, (*definition, None, extra), *rest
