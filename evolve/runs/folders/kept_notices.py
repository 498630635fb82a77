"""notices.json: what was said of a run or a study's arm, kept for its reports."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evolve.documents import read_json
from evolve.errors import DamageError
from evolve.files import write_atomically
from evolve.notices import collecting_notices, notify
from evolve.runs.storage.migrations import stored_notices
from evolve.runs.storage.opening import has_store, reading

NOTICES_FILE = "notices.json"


def notices_file(notices: Iterable[str]) -> dict[str, bytes]:
    """Return the file for a new folder, if there is any notice."""
    distinct = list(dict.fromkeys(notices))
    text = json.dumps({"notices": distinct}, indent=2) + "\n"
    return {NOTICES_FILE: text.encode()} if distinct else {}


def keep_notices(folder: Path, notices: list[str]) -> None:
    """Add to a folder's notices."""
    if notices:
        (content,) = notices_file([*_stored(folder), *notices]).values()
        write_atomically(folder / NOTICES_FILE, content)


@contextmanager
def keeping_notices(folder: Path) -> Iterator[None]:
    """Keep the notices of the work within, and show them when it ends."""
    try:
        with collecting_notices() as notices:
            yield
    finally:
        for notice in notices:
            notify(notice)
    keep_notices(folder, notices)


def notices_of(*folders: Path) -> list[str]:
    """Return what has been said of some runs or arms, each notice once."""
    notices = []
    for folder in folders:
        notices += _stored(folder)
        if has_store(folder):
            with suppress(DamageError), reading(folder) as store:  # whoever needs it says so
                notices += store.facts().get("notices", [])
    return list(dict.fromkeys(notices))


def _stored(folder: Path) -> list[str]:
    file = folder / NOTICES_FILE
    if not file.is_file() or not file.stat().st_size:
        return []
    return stored_notices(list(map(str, read_json(file).get("notices", []))))
