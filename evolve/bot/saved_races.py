"""Each user's game in progress, kept in SQLite so that it survives a restart."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path

from evolve.errors import StorageError, check_format
from evolve.play.race import Host, Race
from evolve.solvers.lookup import find_solver
from evolve.wordle.loading import load_game

FORMAT = 1


class Games:
    """A store of races by Discord user id."""

    def __init__(self, path: Path) -> None:
        self._path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._open() as db:
            check_format(db.execute("PRAGMA user_version").fetchone()[0], path, FORMAT)
            db.execute(
                "CREATE TABLE IF NOT EXISTS races (user TEXT PRIMARY KEY, json TEXT NOT NULL)"
            )
            db.execute(f"PRAGMA user_version = {FORMAT}")

    def load(self, user: int) -> Race | None:
        """Return the user's unfinished game, if there is one."""
        with self._open() as db:
            row = db.execute("SELECT json FROM races WHERE user = ?", (str(user),)).fetchone()
        if row is None:
            return None
        kept = json.loads(row[0])
        game, solver = load_game(hard=kept["hard"]), find_solver(kept["solver"])
        return Race(game, solver, Host(**kept["host"]), guesses=tuple(kept["guesses"]))

    def save(self, user: int, race: Race) -> None:
        """Keep a game, or forget it if it is over."""
        kept = {
            "solver": race.solver.name,
            "hard": race.game.hard,
            "host": asdict(race.host),
            "guesses": race.guesses,
        }
        with self._open() as db:
            db.execute("DELETE FROM races WHERE user = ?", (str(user),))
            if not race.over:
                db.execute("INSERT INTO races VALUES (?, ?)", (str(user), json.dumps(kept)))

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=30)) as db, db:
                yield db
        except sqlite3.Error as error:
            raise StorageError(
                f"cannot use the saved games in {self._path.name}: {error}"
            ) from error
