"""run.sqlite: one transaction a generation, so that the log is also the checkpoint."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from evolve.documents import check_format
from evolve.errors import StorageError
from evolve.search.agents import Agent
from evolve.search.evolution import Generation

FORMAT = 1

# `agents` is JSON, a list for each field. The blobs are little-endian float64, a row an agent.
_SCHEMA = f"""
BEGIN;
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS generations (
    number INTEGER PRIMARY KEY,
    agents TEXT NOT NULL,
    genes BLOB NOT NULL,
    unit_genes BLOB NOT NULL,
    measures BLOB NOT NULL,
    state TEXT NOT NULL,
    born INTEGER NOT NULL,
    evaluations INTEGER NOT NULL,
    games_played INTEGER NOT NULL,
    seconds REAL NOT NULL
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_AGENT_FIELDS = ("id", "parents", "origin", "fate")


class Store:
    """An open run.sqlite."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @classmethod
    @contextmanager
    def open(cls, path: Path, *, write: bool = False) -> Iterator["Store"]:
        """Open a store. Only the holder of the run folder's lock may write; anyone may read."""
        mode = "rwc" if write else "rw"  # a reader may have to finish a killed writer's recovery
        try:
            with closing(
                sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}", 30, uri=True)
            ) as db:
                (version,) = db.execute("PRAGMA user_version").fetchone()
                check_format(version, path, FORMAT)
                if write:
                    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
                if write and version == 0:
                    db.executescript(_SCHEMA)
                yield cls(db)
                if write:
                    with suppress(sqlite3.OperationalError):  # a reader is still there
                        # One plain file again, which opens from a read-only disk.
                        db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE;")
        except sqlite3.Error as error:
            raise StorageError(f"cannot {'write' if write else 'read'} {path}: {error}") from error

    def facts(self) -> dict[str, Any]:
        """Return what is known of the run as a whole."""
        rows = self._connection.execute("SELECT name, json FROM facts")
        return {name: json.loads(text) for name, text in rows}

    def set_facts(self, facts: Mapping[str, Any]) -> None:
        """Add or replace facts, all or none."""
        with self._connection as db:
            rows = [(name, json.dumps(value)) for name, value in facts.items()]
            db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", rows)

    def append(self, generation: Generation, seconds: float) -> None:
        """Commit a generation, with the time that the search has taken so far."""
        agents = generation.agents
        fields = {name: [getattr(agent, name) for agent in agents] for name in _AGENT_FIELDS}
        tables = (generation.genomes, agents, [agent.measures for agent in agents])
        row = (
            generation.number,
            json.dumps(fields, separators=(",", ":")),
            *(np.array(table, "<f8").tobytes() for table in tables),
            generation.state,
            generation.born,
            generation.evaluations,
            generation.games_played,
            seconds,
        )
        with self._connection as db:
            db.execute("INSERT INTO generations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def progress(self) -> tuple[int, int, float]:
        """Return the generations and evaluations done, and the seconds that they took."""
        query = "SELECT number + 1, evaluations, seconds FROM generations ORDER BY number DESC"
        generations, evaluations, seconds = self._connection.execute(query).fetchone() or (
            0,
            0,
            0.0,
        )
        return generations, evaluations, seconds

    def generations(self, start: int = 0, stop: int = 2**62, step: int = 1) -> Iterator[Generation]:
        """Yield the stored generations of a range, one at a time."""
        query = (
            "SELECT * FROM generations WHERE number >= ? AND number < ? AND (number - ?) % ? = 0"
        )
        for row in self._connection.execute(f"{query} ORDER BY number", (start, stop, start, step)):
            yield _generation(row)

    def last(self) -> Generation | None:
        """Return the newest generation."""
        done = self.progress()[0]
        return next(self.generations(done - 1, done), None)


def _generation(row: tuple[Any, ...]) -> Generation:
    fields = json.loads(row[1])
    genomes, values, measures = (
        np.frombuffer(blob, "<f8").reshape(len(fields["id"]), -1) for blob in row[2:5]
    )
    agents = [Agent(line) for line in values.tolist()]
    for place, (agent, line) in enumerate(zip(agents, measures.tolist(), strict=True)):
        agent.id, parents, agent.origin, agent.fate = (
            fields[name][place] for name in _AGENT_FIELDS
        )
        agent.parents = tuple(parents)
        agent.take_measures(line)
    return Generation(row[0], agents, genomes, *row[5:9])
