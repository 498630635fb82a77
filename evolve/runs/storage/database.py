"""run.sqlite as a file: facts about the run, and a row for each generation, under checksums.

SQLite has no checksums of its own. Its plain rollback journal is used because WAL is unsafe on a
network file system, and cannot be read from a read-only folder.
"""

import hashlib
import json
import shlex
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any, ClassVar
from urllib.parse import quote

from evolve.errors import DamageError, EvolveError, StorageError, check_format
from evolve.files import check_locks

STORE_FILE = "run.sqlite"
CHAMPION_FILE = "champion.json"  # beside the store, which has the same genome among its facts
FORMAT = 4
CHECKSUM = "checksum"

_COMMIT_SECONDS = 0.25  # a commit waits for the disk, so quick generations share one
_WAIT_SECONDS = 30
# The codes of SQLite that blame the machine, and not the file.
_TROUBLES = ("BUSY", "LOCKED", "NOMEM", "READONLY", "IOERR", "FULL", "CANTOPEN", "PERM", "PROTOCOL")

Facts = dict[str, Any]
Row = dict[str, Any]


@contextmanager
def connect(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    """Open a file with one of SQLite's URI parameters, and tell damage from a failing disk."""
    check_locks(path.parent)
    try:
        address = f"{uri_of(path.resolve())}?{mode}"
        with closing(sqlite3.connect(address, timeout=_WAIT_SECONDS, uri=True)) as connection:
            connection.row_factory = sqlite3.Row
            connection.text_factory = lambda data: data.decode(errors="replace")
            yield connection
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
        if not code.startswith(_TROUBLES):
            raise damage(path, str(error)) from error
        action = "write" if mode == "mode=rwc" else "read"
        raise StorageError(f"cannot {action} {path}: {error}") from error


class Database:
    """An open run.sqlite. Nothing comes out of it that fails its checksum."""

    columns: ClassVar[Mapping[str, type]] = {
        "number": int,
        "agents": bytes,
        "genes": bytes,
        "step_sizes": bytes,
        "measures": bytes,
        "state": bytes,
        "born": int,
        "evaluations": int,
        "games_played": int,
        "seconds": float,
    }
    has_checksums: ClassVar[bool] = True

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._connection = connection
        self._waiting: list[Row] = []
        self._committed_at = 0.0
        self.is_empty = not self.query("SELECT name FROM sqlite_master")

    def version(self) -> int:
        """Return the file's format, or refuse one from a later release."""
        (version,) = self.query("PRAGMA user_version")[0]
        try:
            check_format(version, self.path, FORMAT)
        except EvolveError as error:
            advice = (
                "If no newer version wrote it, it is damaged, and resume --repair sets it aside"
            )
            raise DamageError(str(error), advice) from error
        return int(version)

    def create_tables(self) -> None:
        """Make an empty file a store."""
        others = ", ".join(name for name in self.columns if name != "number")
        self._connection.executescript(f"""
            BEGIN;
            CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
            CREATE TABLE generations (number INTEGER PRIMARY KEY, {others}, {CHECKSUM});
            PRAGMA user_version = {FORMAT};
            COMMIT;
        """)
        self.is_empty = False

    def facts(self) -> Facts:
        """Return what is known of the run as a whole: nothing, before it has begun."""
        texts = {} if self.is_empty else dict(self.query("SELECT name, json FROM facts"))
        if texts and self.has_checksums and texts.pop(CHECKSUM, None) != _checksum_of_facts(texts):
            raise damage(self.path, "its settings and outcome fail their checksum")
        try:
            return {name: json.loads(text) for name, text in texts.items()}
        except (ValueError, TypeError) as error:
            raise damage(self.path, "its settings and outcome cannot be read") from error

    def set_facts(self, facts: Facts) -> None:
        """Add or replace facts, all or none."""
        self.commit()
        texts = {name: json.dumps(value) for name, value in (self.facts() | facts).items()}
        rows = [*texts.items(), (CHECKSUM, _checksum_of_facts(texts))]
        with self._connection:
            self._connection.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", rows)

    def __len__(self) -> int:
        if self.is_empty:
            return 0
        self.commit()
        (last,) = self.query("SELECT max(number) FROM generations")[0]
        return 0 if last is None else int(last) + 1

    def row(self, number: int) -> Row:
        """Return a generation's row. With a query for each, a writer never waits long."""
        self.commit()
        found = self.query("SELECT * FROM generations WHERE number = ?", number)
        if not found:
            raise damage(self.path, f"generation {number} is missing")
        row = dict(found[0])
        checksum = row.pop(CHECKSUM, None)
        types = {name: type(value) for name, value in row.items()}
        if types != self.columns or row["number"] != number:
            raise damage(self.path, f"generation {number} cannot be read")
        if self.has_checksums and checksum != self._checksum(row):
            raise damage(self.path, f"generation {number} fails its checksum")
        return row

    def append(self, row: Row) -> None:
        """Add a row. It is committed within a moment, or when the store closes."""
        self._waiting.append(row | {CHECKSUM: self._checksum(row)})
        if time.monotonic() - self._committed_at > _COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        """Write the rows that wait, all or none."""
        if not self._waiting:
            return
        rows = self._waiting
        self._waiting = []
        places = ", ".join(f":{name}" for name in (*self.columns, CHECKSUM))
        with self._connection:
            self._connection.executemany(f"INSERT INTO generations VALUES ({places})", rows)
        self._committed_at = time.monotonic()

    def query(self, query: str, *values: object) -> list[Any]:
        """Return the rows of a query."""
        try:
            return self._connection.execute(query, values).fetchall()
        except (UnicodeDecodeError, MemoryError, OverflowError) as error:
            raise damage(self.path, "its tables cannot be read") from error

    def _checksum(self, row: Row) -> str:
        digest = hashlib.sha256()
        for name in self.columns:
            value = row[name]
            digest.update(value if isinstance(value, bytes) else f"{value}\n".encode())
        return digest.hexdigest()


def damage(path: Path, what: str) -> DamageError:
    """Return the error that names some damage, and says how to go on."""
    return DamageError(
        f"{path} is damaged: {what}",
        "To keep it aside and go on from the last sound generation: "
        f"evolve resume {shlex.quote(str(path.parent))} --repair",
    )


def uri_of(path: PurePath) -> str:
    """SQLite takes no host, so a Windows share must be spelt file:////server/share."""
    slashed = path.as_posix()
    if not slashed.startswith("/"):
        slashed = f"/{slashed}"
    return "file://" + quote(slashed, "/:", errors="surrogateescape")


def _checksum_of_facts(texts: Mapping[str, Any]) -> str:
    return hashlib.sha256(repr(sorted(map(ascii, texts.items()))).encode()).hexdigest()
