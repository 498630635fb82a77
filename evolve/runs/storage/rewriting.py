"""Putting a new store in an old one's place: to raise its format, or to go on after damage."""

import logging
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from evolve.errors import DamageError, StorageError
from evolve.files import sync_folder
from evolve.runs.storage.database import CHAMPION_FILE, STORE_FILE, Facts
from evolve.runs.storage.opening import reading, writing
from evolve.runs.storage.store import Store

_DRAFT = f".rewritten-{STORE_FILE}"
_SIDE_FILES = ("-wal", "-shm", "-journal")

logger = logging.getLogger(__name__)


def rewrite(folder: Path, facts: Facts) -> None:
    """Rewrite an older store in today's format, with these facts: whole or not at all."""
    draft = _new_draft(folder)
    try:
        with reading(folder) as older, writing(draft) as fresh:
            fresh.set_facts(facts)
            _copy_generations(older, fresh)
            # So that no log of the old file is left to be taken for the new one's.
            older.database.query("PRAGMA journal_mode = DELETE")
        draft.replace(folder / STORE_FILE)
        sync_folder(folder)
    finally:
        draft.unlink(missing_ok=True)


def set_damage_aside(folder: Path) -> None:
    """Keep a run's store and champion aside, and make a store of its sound generations.

    None can be trusted without its checksum, so then the run begins again.
    """
    path = folder / STORE_FILE
    draft = _new_draft(folder)
    with writing(draft) as fresh:
        with suppress(DamageError, StorageError), reading(folder) as damaged:
            if damaged.database.has_checksums and (facts := damaged.facts()):
                fresh.set_facts(facts | {"outcome": None})
                _copy_generations(damaged, fresh)
        kept = len(fresh)
        for fact in ("rules_since", "scores_since"):
            if fresh.facts().get(fact, 0) > kept:
                fresh.set_facts({fact: kept})
    aside = free_name(path)
    for suffix in ("", *_SIDE_FILES):
        with suppress(FileNotFoundError):
            shutil.move(f"{path}{suffix}", f"{aside}{suffix}")
    with suppress(FileNotFoundError):
        (folder / CHAMPION_FILE).rename(folder / aside.name.replace(STORE_FILE, CHAMPION_FILE))
    draft.rename(path)
    sync_folder(folder)
    logger.warning("Kept the old store as %s, and went on after %d sound generations.", aside, kept)


def free_name(path: Path) -> Path:
    """Return where something damaged can be kept."""
    names = (path.with_name(f"damaged-{number}-{path.name}") for number in count(1))
    return next(name for name in names if not name.exists())


def _new_draft(folder: Path) -> Path:
    for suffix in ("", *_SIDE_FILES):  # of a process that was killed
        (folder / f"{_DRAFT}{suffix}").unlink(missing_ok=True)
    return folder / _DRAFT


def _copy_generations(source: Store, copy: Store) -> None:
    for generation in source.generations():
        copy.append(generation, source.effort(generation.number + 1).seconds)
