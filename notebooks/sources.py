"""What each table was computed from, as a hash, to tell which are out of date.

The hash is of the settings, so comments do not count. It cannot see a change to the package,
or to a recipe.
"""

import hashlib
import json
import tomllib
from collections.abc import Iterator
from pathlib import Path

from recipes import RECIPES
from studies import HOME, RESULTS, experiment

SOURCES = RESULTS / "sources.json"


def stale_tables() -> list[str]:
    """Return the tables whose experiments have changed since they were computed."""
    stored = _stored()
    missing = [table for table in RECIPES if not (RESULTS / f"{table}.csv").is_file()]
    return [table for table in RECIPES if table in missing or stored.get(table) != hash_of(table)]


def record(table: str) -> None:
    """Note that a table has just been computed."""
    hashes = _stored() | {table: hash_of(table)}
    SOURCES.write_text(json.dumps(hashes, indent=2, sort_keys=True) + "\n")


def hash_of(table: str) -> str:
    """Return a hash of a table's study or, if it has none, of the champions' experiments."""
    study = RECIPES[table].study
    files = [experiment(f"study-{study}")] if study else HOME.glob("experiments/champion-*.toml")
    parts = [part for file in sorted(files) for part in _parts(file)]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def _parts(file: Path) -> Iterator[object]:
    """Yield a file's settings, and then those of its bases and the code that it names."""
    settings = tomllib.loads(file.read_text("utf-8"))
    yield settings
    if "seeds" in settings:
        arms = settings.get("arms", {}).values()
        for table in (settings, *arms, *settings.get("problems", {}).values()):
            yield from _parts(experiment(table.get("base", settings.get("base", "classic"))))
    for code in sorted(file.parent.glob("*.py")):
        if f"{code.stem}:" in json.dumps(settings):
            yield code.read_text("utf-8")


def _stored() -> dict[str, str]:
    return json.loads(SOURCES.read_text()) if SOURCES.is_file() else {}
