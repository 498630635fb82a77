"""Changing an experiment's settings while they are still plain data."""

from collections.abc import Callable, Mapping
from typing import Any

from evolve.runs.solvers.game_settings import FILE_KEYS
from evolve.search.operators import FUNCTION_KEY, OPERATOR_KEYS, reference_in

LENGTH_KEYS = ("generations", "evaluations")
GENE_KEYS = ("ranges", "frozen", "knockout")
GAME_LIST_KEYS = ("games", "validation", "test")


# A function that is given a label such as "games-2-answers" and that setting's value, which is
# usually a path. It returns the value to put in its place.
FileChange = Callable[[str, Any], Any]


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return `base` with `changes` applied. Where both have a table, the tables are joined.

    Some changes also drop settings of `base`. A new length drops the old one, in either unit. A
    new family drops the settings that name genes. A new operator drops the old one's parameters.
    """
    stale: list[str] = []
    if any(changes.get(key) is not None for key in LENGTH_KEYS):
        stale += LENGTH_KEYS
    if "family" in base and changes.get("family", base["family"]) != base["family"]:
        stale += GENE_KEYS
    result = {key: value for key, value in base.items() if key not in stale}
    for key, value in changes.items():
        old = result.get(key)
        if key in OPERATOR_KEYS and isinstance(value, dict):
            old = _operator_table_to_extend(old, value)
        are_tables = isinstance(value, dict) and isinstance(old, dict)
        result[key] = {**(old or {}), **value} if are_tables else value
    return result


def map_files(settings: Mapping[str, Any], change: FileChange) -> dict[str, Any]:
    """Apply `change` to every setting that names a file: word lists, and genomes to start from."""
    return map_starts(map_word_lists(settings, change), change)


def map_word_lists(settings: Mapping[str, Any], change: FileChange) -> dict[str, Any]:
    """Apply `change` to each word list, in the experiment itself and in its tables of games."""
    mapped = _map_lists(settings, "", change)
    for key in GAME_LIST_KEYS:
        if isinstance(settings.get(key), list | dict):
            mapped[key] = [
                _map_lists(table, f"{key}-{number}-", change)
                if isinstance(table, Mapping)
                else table
                for number, table in _numbered(settings[key])
            ]
    return mapped


def map_starts(settings: Mapping[str, Any], change: FileChange) -> dict[str, Any]:
    """Apply `change` to each genome of `start_from`."""
    mapped = dict(settings)
    if settings.get("start_from"):
        starts = _numbered(settings["start_from"])
        mapped["start_from"] = [change(f"start-{number}", start) for number, start in starts]
    return mapped


def _operator_table_to_extend(old: object, new: Mapping[str, Any]) -> object:
    if new.get(FUNCTION_KEY, reference_in(old)) != reference_in(old):
        return None  # another function takes other parameters
    return {FUNCTION_KEY: old} if isinstance(old, str) else old


def _map_lists(table: Mapping[str, Any], prefix: str, change: FileChange) -> dict[str, Any]:
    mapped = dict(table)
    for key in FILE_KEYS:
        if table.get(key) is not None:
            mapped[key] = change(prefix + key, table[key])
    return mapped


def _numbered(one_or_many: Any) -> "enumerate[Any]":
    return enumerate(one_or_many if isinstance(one_or_many, list) else [one_or_many], start=1)
