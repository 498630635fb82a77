"""The keys of an experiment that are not its own: algorithms and families declare them."""

from collections.abc import Mapping
from functools import cache
from typing import Any, get_origin

from pydantic import create_model

from evolve.agents.catalog import FAMILIES
from evolve.documents import Document
from evolve.search.algorithms import ALGORITHMS


def _keys_of(*models: type[Document]) -> dict[str, type[Document]]:
    """Return each key of some settings, with the first of them that declares it."""
    return {key: model for model in reversed(models) for key in model.model_fields}


ALGORITHM_KEYS = _keys_of(*(algorithm.Settings for algorithm in ALGORITHMS.values()))
FAMILY_KEYS = _keys_of(*(family.Settings for family in FAMILIES.values()))
DECLARED_KEYS = ALGORITHM_KEYS | FAMILY_KEYS


def check_alone(key: str, value: object) -> None:
    """Check the value of a built-in key, without its algorithm's rules on the other keys."""
    _model_of_one(key)(**{key: value})


def values_for(model: type[Document], given: Mapping[str, Any]) -> dict[str, Any]:
    """Return those of some keys that a model declares, in the form that it wants."""
    values = {key: value for key, value in given.items() if key in model.model_fields}
    for key, value in values.items():
        annotation = model.model_fields[key].annotation
        if isinstance(value, list) and tuple in (annotation, get_origin(annotation)):
            values[key] = tuple(value)  # a file has only arrays
    return values


@cache
def _model_of_one(key: str) -> type[Document]:
    field: Any = DECLARED_KEYS[key].model_fields[key]
    fields: dict[str, Any] = {key: (field.annotation, field)}
    return create_model(key, __base__=Document, **fields)
