"""Settings that autocomplete in a notebook."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from evolve.runs.settings.experiment import DECLARED_KEYS, Experiment

Function = TypeVar("Function", bound=Callable[..., Any])


def takes_settings(function: Function) -> Function:
    """Put every experiment key in the signature, where completers look."""
    *named, rest = inspect.signature(function).parameters.values()
    keys = {"game", *Experiment.model_fields, *DECLARED_KEYS} - {"format"}
    settings = [
        inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=...) for key in sorted(keys)
    ]
    function.__signature__ = inspect.signature(function).replace(  # type: ignore[attr-defined]
        parameters=[*named, *settings, rest]
    )
    return function
