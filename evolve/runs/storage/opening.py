"""Opening a run's store, whatever its format."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evolve.runs.storage.database import FORMAT, STORE_FILE, Database, connect
from evolve.runs.storage.migrations import is_left_in_wal_mode, older_store
from evolve.runs.storage.store import Store


def has_store(folder: Path) -> bool:
    """Say whether a run folder has its store yet."""
    return (folder / STORE_FILE).is_file()


@contextmanager
def reading(folder: Path) -> Iterator[Store]:
    """Open a run's store to read it. Anyone may, even while another process writes."""
    path = folder / STORE_FILE
    # Not read-only, since a reader may have to roll back what a killed writer began.
    with connect(path, "immutable=1" if is_left_in_wal_mode(path) else "mode=rw") as connection:
        database = Database(path, connection)
        version = database.version()
        is_current = database.is_empty or version == FORMAT
        yield Store(database) if is_current else older_store(path, connection, version)


@contextmanager
def writing(path: Path) -> Iterator[Store]:
    """Open or create a store of today's format. The caller holds the run folder's lock."""
    with connect(path, "mode=rwc") as connection:
        database = Database(path, connection)
        if database.is_empty:
            database.create_tables()
        try:
            yield Store(database)
        finally:
            database.commit()
