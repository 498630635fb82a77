"""Games on the built-in lists, kept in SQLite so that they survive a restart."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path

from evolve.errors import StorageError, check_format
from evolve.games.feedback import Clue
from evolve.games.loading import named_game
from evolve.play.race import Host, Race
from evolve.runs.solvers.lookup import Solver, find_solver

FORMAT = 1


class Games:
    """Races by key, such as a user's id.

    By default, every race is kept until it is over. With `latest`, that many are kept, over or not.
    """

    def __init__(
        self, path: Path, find: Callable[[str], Solver] = find_solver, latest: int | None = None
    ) -> None:
        self._path = path
        self._find = find
        self._latest = latest
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._open() as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            check_format(version, path, FORMAT)
            db.execute(
                "CREATE TABLE IF NOT EXISTS races (user TEXT PRIMARY KEY, json TEXT NOT NULL)"
            )
            db.execute(f"PRAGMA user_version = {FORMAT}")

    def load(self, key: int | str) -> Race | None:
        """Return a game, if there is one."""
        with self._open() as db:
            row = db.execute("SELECT json FROM races WHERE user = ?", (str(key),)).fetchone()
        if row is None:
            return None
        kept = json.loads(row[0])
        rows = tuple(Clue(*row) for row in kept.get("solver_rows", ()))
        race = Race(
            game=named_game(kept.get("lists", "original"), hard=kept["hard"]),
            solver_name=kept["solver"],
            host=Host(**kept["host"]),
            solver=None if rows else self._find(kept["solver"]),
            solver_clues=rows,
            same_opener=kept.get("same_opener", False),
            guesses=tuple(kept["guesses"]),
            gave_up=kept.get("gave_up", False),
        )
        if not rows and (race.guesses or race.gave_up):  # older releases kept none
            race = race.with_solver_played()
            self.save(key, race)
        return race

    def save(self, key: int | str, race: Race) -> None:
        """Keep a game as it stands."""
        kept = {
            "solver": race.solver_name,
            "solver_rows": race.solver_clues,
            "hard": race.game.rules.hard,
            "host": asdict(race.host),
            "guesses": race.guesses,
            "lists": race.game.lists,
            "same_opener": race.same_opener,
            "gave_up": race.gave_up,
        }
        with self._open() as db:
            db.execute("DELETE FROM races WHERE user = ?", (str(key),))
            if self._latest or not race.over:
                db.execute("INSERT INTO races VALUES (?, ?)", (str(key), json.dumps(kept)))
            if self._latest:
                newest = "SELECT rowid FROM races ORDER BY rowid DESC LIMIT ?"
                db.execute(f"DELETE FROM races WHERE rowid NOT IN ({newest})", (self._latest,))

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        """Connect for one transaction, so that any thread may call."""
        try:
            with closing(sqlite3.connect(self._path, timeout=30)) as db, db:
                yield db
        except sqlite3.Error as error:
            raise StorageError(
                f"cannot use the saved games in {self._path.name}: {error}"
            ) from error
