"""run.sqlite as a file: facts, and a row for each generation, all under checksums.

SQLite has none of its own. Its plain rollback journal is used because WAL is unsafe on a network
file system, and cannot be read from a read-only folder.
"""

import hashlib
import json
import shlex
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from evolve.errors import DamageError, EvolveError, StorageError, check_format

STORE_FILE = "run.sqlite"
FORMAT = 2  # format 1 has no checksums

_COLUMNS = {
    "number": int,
    "agents": str,
    "genes": bytes,
    "unit_genes": bytes,
    "measures": bytes,
    "state": str,
    "born": int,
    "evaluations": int,
    "games_played": int,
    "seconds": float,
}
_SCHEMA = f"""
BEGIN;
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE generations (number INTEGER PRIMARY KEY, {", ".join(list(_COLUMNS)[1:])}, checksum);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_CHECKSUM = "checksum"
_COMMIT_SECONDS = 0.25  # a commit waits for the disk, so quick generations share one
_WAIT_SECONDS = 30
# The codes of SQLite that blame the machine, and not the file.
_TROUBLES = ("BUSY", "LOCKED", "NOMEM", "READONLY", "IOERR", "FULL", "CANTOPEN", "PERM", "PROTOCOL")

Row = dict[str, Any]


class Ledger:
    """An open run.sqlite. Nothing comes out of it that fails its checksum."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path, self._db = path, connection
        self._waiting: list[Row] = []
        self._committed_at = 0.0
        connection.row_factory, connection.text_factory = sqlite3.Row, _text
        (version,) = self._query("PRAGMA user_version")[0]
        try:
            check_format(version, path, FORMAT)
        except EvolveError as error:
            advice = (
                "If no newer version wrote it, it is damaged, and resume --repair sets it aside"
            )
            raise DamageError(str(error), advice) from error
        self.is_empty = not self._query("SELECT name FROM sqlite_master")
        columns = [row["name"] for row in self._query("PRAGMA table_info(generations)")]
        self.is_checked = version != 1 or _CHECKSUM in columns

    @classmethod
    @contextmanager
    def open(cls, path: Path, *, write: bool = False) -> Iterator["Ledger"]:
        """Open a store. Only the holder of the run folder's lock may write; anyone may read."""
        # A reader may have to roll back what a killed writer began.
        how = "mode=rwc" if write else "immutable=1" if _is_left_in_wal(path) else "mode=rw"
        try:
            address = f"{uri_of(path.resolve())}?{how}"
            with closing(sqlite3.connect(address, timeout=_WAIT_SECONDS, uri=True)) as db:
                ledger = cls(path, db)
                if write:
                    db.execute("PRAGMA journal_mode = DELETE")
                if write and ledger.is_empty:
                    db.executescript(_SCHEMA)
                    ledger.is_empty = False
                try:
                    yield ledger
                finally:
                    ledger.commit()
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorname", "")
            if not code.removeprefix("SQLITE_").startswith(_TROUBLES):
                raise damage(path, str(error)) from error
            raise StorageError(f"cannot {'write' if write else 'read'} {path}: {error}") from error

    def facts(self) -> dict[str, Any]:
        """Return what is known of the run as a whole."""
        texts = self._fact_texts()
        if texts and self.is_checked and texts.pop(_CHECKSUM, None) != _checksum_of_facts(texts):
            raise damage(self.path, "its settings and outcome fail their checksum")
        try:
            return {name: json.loads(text) for name, text in texts.items()}
        except (ValueError, TypeError) as error:
            raise damage(self.path, "its settings and outcome cannot be read") from error

    def set_facts(self, facts: Mapping[str, Any]) -> None:
        """Add or replace facts, all or none."""
        self.commit()
        with self._db:
            self._write_facts(self.facts() | dict(facts))

    def __len__(self) -> int:
        self.commit()
        last = None if self.is_empty else self._query("SELECT max(number) FROM generations")[0][0]
        return 0 if last is None else int(last) + 1

    def row(self, number: int) -> Row:
        """Return a generation's row. A query for each never keeps a writer waiting long."""
        self.commit()
        found = self._query("SELECT * FROM generations WHERE number = ?", number)
        if not found:
            raise damage(self.path, f"generation {number} is missing")
        row = dict(found[0])
        checksum = row.pop(_CHECKSUM, None)
        if {name: type(value) for name, value in row.items()} != _COLUMNS or row[
            "number"
        ] != number:
            raise damage(self.path, f"generation {number} cannot be read")
        if self.is_checked and checksum != _checksum(row):
            raise damage(self.path, f"generation {number} fails its checksum")
        return row

    def append(self, row: Row) -> None:
        """Add a row. It is committed within a moment, or when the store closes."""
        self._waiting.append(row | {_CHECKSUM: _checksum(row)})
        if time.monotonic() - self._committed_at > _COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        """Write the rows that wait, all or none."""
        if rows := self._waiting:
            self._waiting = []
            places = ", ".join(f":{name}" for name in (*_COLUMNS, _CHECKSUM))
            with self._db:
                self._db.executemany(f"INSERT INTO generations VALUES ({places})", rows)
            self._committed_at = time.monotonic()

    def check_ends(self) -> None:
        """Refuse a store whose facts and last row disagree. This is quick, whatever its size."""
        had_rows, facts, rows = len(self), self.facts(), len(self)  # a writer may be at work
        if had_rows and not facts:
            raise damage(self.path, "its settings are missing")
        if (
            isinstance(outcome := facts.get("outcome"), dict)
            and outcome.get("generations", 0) > rows
        ):
            raise damage(self.path, f"generation {rows} is missing")

    def check(self) -> None:
        """Refuse any damage that shows without playing."""
        for number in range(len(self)):
            self.row(number)
        self.check_ends()
        if self._query("PRAGMA integrity_check(1)")[0][0] != "ok":
            raise damage(self.path, "SQLite finds its pages out of order")

    def add_checksums(self, facts: Mapping[str, Any]) -> None:
        """Raise a format-1 store that has been found sound to today's format, with these facts."""
        with self._db as db:
            db.execute("BEGIN")
            db.execute(f"ALTER TABLE generations ADD COLUMN {_CHECKSUM}")
            for number in range(len(self)):
                update = f"UPDATE generations SET {_CHECKSUM} = ? WHERE number = ?"
                db.execute(update, (_checksum(self.row(number)), number))
            self._write_facts(facts)
            db.execute(f"PRAGMA user_version = {FORMAT}")
        self.is_checked = True

    def _fact_texts(self) -> dict[str, Any]:
        return {} if self.is_empty else dict(self._query("SELECT name, json FROM facts"))

    def _write_facts(self, facts: Mapping[str, Any]) -> None:
        texts = {name: json.dumps(value) for name, value in facts.items()}
        rows = [*texts.items(), (_CHECKSUM, _checksum_of_facts(texts))]
        self._db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", rows)

    def _query(self, query: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(query, values).fetchall()
        except (UnicodeDecodeError, MemoryError, OverflowError) as error:
            raise damage(self.path, "its tables cannot be read") from error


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
    return (
        "file://"
        + "/" * (not slashed.startswith("/"))
        + quote(slashed, "/:", errors="surrogateescape")
    )


def _is_left_in_wal(path: Path) -> bool:
    """Format 1 left a stopped run so. With no log beside it, it is whole, and no one writes it."""
    try:
        with path.open("rb") as file:
            return file.read(20)[18:] == b"\2\2" and not Path(f"{path}-wal").exists()
    except OSError:
        return False


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _checksum(row: Mapping[str, Any]) -> str:
    digest = hashlib.sha256()
    for name in _COLUMNS:
        digest.update(row[name] if isinstance(row[name], bytes) else f"{row[name]}\n".encode())
    return digest.hexdigest()


def _checksum_of_facts(texts: Mapping[str, Any]) -> str:
    return hashlib.sha256(repr(sorted(map(ascii, texts.items()))).encode()).hexdigest()
