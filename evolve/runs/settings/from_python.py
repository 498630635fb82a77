"""Settings from Python, where a game, a genome or a function may stand for its name or file."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from evolve.agents.families.own_family import Family
from evolve.agents.usercode.code import HandedOver
from evolve.errors import EvolveError
from evolve.games.game import Game
from evolve.runs.settings.changes import GAME_LIST_KEYS
from evolve.runs.solvers.game_settings import FILE_KEYS, settings_of
from evolve.runs.solvers.genome import Genome
from evolve.search.operators import FUNCTION_KEY, OPERATOR_KEYS


def from_python(settings: Mapping[str, Any], code: HandedOver) -> dict[str, Any]:
    """Return settings as a file would hold them. `code` adopts the functions among them."""
    return {key: _plain(value, key, code) for key, value in _spelt_out(settings).items()}


def study_from_python(study: Mapping[str, Any], code: HandedOver) -> dict[str, Any]:
    """Return a study as its file would hold it. `code` adopts the functions in it."""
    plain = {}
    for key, value in study.items():
        if key == "settings":
            plain[key] = _table(value, code)
        elif key in ("arms", "problems") and isinstance(value, Mapping):
            plain[key] = {name: _table(table, code) for name, table in value.items()}
        elif key == "grid" and isinstance(value, Mapping):
            plain[key] = {name: _grid_axis(name, values, code) for name, values in value.items()}
        else:
            plain[key] = _plain(value, key, code)
    return plain


def _table(settings: Any, code: HandedOver) -> Any:
    """What is no table is left for the study's own checks to name."""
    return from_python(settings, code) if isinstance(settings, Mapping) else settings


def _grid_axis(key: str, values: Any, code: HandedOver) -> Any:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        return values
    if key == "game":
        raise EvolveError("a grid cannot vary game; give each game an arm or a problem")
    return [_plain(value, key, code) for value in values]


def _spelt_out(table: Mapping[str, Any]) -> dict[str, Any]:
    """Replace the key `game` by those that name the game."""
    rest = {key: value for key, value in table.items() if key != "game"}
    if (game := table.get("game")) is None:
        return rest
    if not isinstance(game, Game):
        raise EvolveError(f"game must come from evolve.load_game, not be {game!r:.40}")
    of_game = settings_of(game)
    if twice := [key for key in rest if key in FILE_KEYS or of_game.get(key) is not None]:
        raise EvolveError(f"give game or {min(twice)}, not both")
    return of_game | rest


def _plain(value: Any, key: object, code: HandedOver) -> Any:
    if isinstance(value, Game) and key in GAME_LIST_KEYS:
        return settings_of(value) | asdict(value.rules)  # so that it inherits no rule
    if isinstance(value, Family):
        raise EvolveError(f"give the class {type(value).__name__}, and not an instance of it")
    if isinstance(value, Genome):
        return value.model_dump()
    if isinstance(value, os.PathLike):
        return str(Path(value).absolute() if key == "start_from" else Path(value))
    if isinstance(value, date):
        return value.isoformat()
    if key == "weights" and hasattr(value, "to_dict"):  # a series of pandas
        value = value.to_dict()
    if isinstance(value, Mapping):
        table = _spelt_out(value) if key in GAME_LIST_KEYS else value
        if key in GAME_LIST_KEYS and value.get("game") is not None:
            given = {name: item for name, item in table.items() if item is not None}
            table = asdict(value["game"].rules) | given
        return {name: _plain(item, name, code) for name, item in table.items()}
    if callable(value):
        return _operator(value, code) if key in OPERATOR_KEYS else code.adopt(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return [_plain(item, key, code) for item in items]
    return value


def _operator(function: Callable[..., Any], code: HandedOver) -> object:
    """A partial or a toolbox entry becomes a table, if a file can hold its parameters."""
    inner = function
    parameters: dict[str, Any] = {}
    while isinstance(inner, partial) and not inner.args:
        parameters = inner.keywords | parameters
        inner = inner.func
    if not all(map(_fits_a_file, parameters.values())) or FUNCTION_KEY in parameters:
        return code.adopt(function)
    if not parameters:
        return code.adopt(inner)
    return {FUNCTION_KEY: code.adopt(inner), **json.loads(json.dumps(parameters))}


def _fits_a_file(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_fits_a_file, value))
    return isinstance(value, bool | int | float | str)
