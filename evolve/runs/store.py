"""run.sqlite: one transaction a generation, so that the log is also the checkpoint."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from evolve.documents import check_format
from evolve.errors import StorageError
from evolve.representations import representation_of
from evolve.representations.base import Representation
from evolve.search.agents import Agent
from evolve.search.evolution import Generation
from evolve.search.measures import BASIC_MEASURES, MEASURES, Measures

FORMAT = 2  # format 1 is the same, with the basic measures alone and no fact that lists them

# `agents` is JSON, a list for each field and for each measure that is text. The representation
# packs `genes` and `unit_genes`, and `measures` is little-endian float64, a row an agent.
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
_RUNNING_FIELDS = ("state", "born", "evaluations", "games_played")


class Store:
    """An open run.sqlite."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.row_factory = sqlite3.Row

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

    @cached_property
    def measures(self) -> dict[str, dict[str, Any]]:
        """The run's measures by name, each with which way is `better` and whether it `is_text`."""
        basic = {
            m.name: {"better": m.better, "is_text": False} for m in MEASURES[: len(BASIC_MEASURES)]
        }
        return dict(self.facts().get("measures", basic))

    @cached_property
    def representation(self) -> type[Representation]:
        """The kind of genome that the run has."""
        return representation_of(self.facts()["experiment"]["family"])

    def set_facts(self, facts: Mapping[str, Any]) -> None:
        """Add or replace facts, all or none."""
        with self._connection as db:
            rows = [(name, json.dumps(value)) for name, value in facts.items()]
            db.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", rows)

    def append(self, generation: Generation, seconds: float) -> None:
        """Commit a generation, with the time that the search has taken so far."""
        agents, pack = generation.agents, self.representation.pack
        texts, numbers = self._measure_names
        fields = {name: [getattr(agent, name) for agent in agents] for name in _AGENT_FIELDS}
        fields |= {name: [agent.measures[name] for agent in agents] for name in texts}
        measures = list(map(itemgetter(*numbers), (agent.measures for agent in agents)))
        row = {
            "number": generation.number,
            "agents": json.dumps(fields, separators=(",", ":")),
            "genes": pack(generation.genomes),
            "unit_genes": pack(agents),
            "measures": np.array(measures, "<f8").tobytes(),
            **{name: getattr(generation, name) for name in _RUNNING_FIELDS},
            "seconds": seconds,
        }
        with self._connection as db:
            db.execute(f"INSERT INTO generations VALUES (:{', :'.join(row)})", row)

    def progress(self) -> tuple[int, int, float]:
        """Return the generations and evaluations done, and the seconds that they took."""
        query = "SELECT number + 1, evaluations, seconds FROM generations ORDER BY number DESC"
        row = self._connection.execute(query).fetchone()
        generations, evaluations, seconds = row or (0, 0, 0.0)
        return generations, evaluations, seconds

    def generations(self, start: int = 0, stop: int = 2**62, step: int = 1) -> Iterator[Generation]:
        """Yield the stored generations of a range, one at a time."""
        query = (
            "SELECT * FROM generations WHERE number >= ? AND number < ? AND (number - ?) % ? = 0"
        )
        for row in self._connection.execute(f"{query} ORDER BY number", (start, stop, start, step)):
            yield self._generation(row)

    def last(self) -> Generation | None:
        """Return the newest generation."""
        done = self.progress()[0]
        return next(self.generations(done - 1, done), None)

    @cached_property
    def _measure_names(self) -> tuple[list[str], list[str]]:
        """Those that are text, and those that are numbers."""
        texts = [name for name, measure in self.measures.items() if measure["is_text"]]
        return texts, [name for name in self.measures if name not in texts]

    def _generation(self, row: sqlite3.Row) -> Generation:
        fields, unpack = json.loads(row["agents"]), self.representation.unpack
        (texts, numbers), count = self._measure_names, len(fields["id"])
        agents = list(map(Agent, unpack(row["unit_genes"], count)))
        table = np.frombuffer(row["measures"], "<f8").reshape(count, -1).tolist()
        for place, (agent, line) in enumerate(zip(agents, table, strict=True)):
            agent.id, agent.parents = fields["id"][place], tuple(fields["parents"][place])
            agent.origin, agent.fate = fields["origin"][place], fields["fate"][place]
            measures = Measures(zip(numbers, line, strict=True))
            for name in texts:
                measures[name] = fields[name][place]
            agent.take_measures(measures)
        running = {name: row[name] for name in _RUNNING_FIELDS}
        return Generation(row["number"], agents, unpack(row["genes"], count), **running)
