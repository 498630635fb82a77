"""The work behind each command. It blocks, so the bot calls it on a thread."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from evolve.bot import messages
from evolve.errors import EvolveError, unknown
from evolve.play.hints import default_solver, hint_after
from evolve.play.race import Host, Mode, Race
from evolve.play.saved_races import Games
from evolve.play.traces import DEFAULT_SOLVERS, trace
from evolve.solvers.lookup import Solver, find_solver, solver_names
from evolve.solvers.scores import play
from evolve.wordle.loading import game_notice, load_game, named_game
from evolve.wordle.notation import parse_clues

_SUGGESTIONS = 5


class Reply(NamedTuple):
    """An answer to the user, and perhaps a line for the whole channel."""

    text: str
    announcement: str | None = None


class Desk:
    """Races on the original lists, with shipped solvers only."""

    def __init__(self, games: Games) -> None:
        self._games = games
        self._moving = threading.Lock()  # two quick guesses must not both start from one board

    def play(self, user: int, opponent: str, mode: Mode, hard: bool) -> Reply:
        """Start a game, unless one with guesses in it is going."""
        game = load_game(hard=hard)
        with self._moving:
            if (going := self._games.load(user)) and going.guesses:
                notice = "Finish this game first, or use `/wordle giveup`."
                return Reply(f"{notice}\n{messages.race(going.view())}")
            race = Race.start(game, _shipped(opponent), Host.create(mode, game))
            self._games.save(user, race)
        return Reply(messages.race(race.view()))

    def move(self, user: int, move: Callable[[Race], Race]) -> Reply:
        """Guess or give up. At the end the channel gets the grid, which has no letters."""
        with self._moving:
            if (race := self._games.load(user)) is None:
                raise EvolveError("you have no game; start one with /wordle play")
            race = move(race)
            self._games.save(user, race)
        view = race.view()
        return Reply(messages.race(view), view.get("share"))

    def hint(self, user: int, rows: str | None, solver: str | None, lists: str | None) -> Reply:
        """Advise on typed rows or named lists or, without either, on the user's own game."""
        race = None if rows or lists else self._games.load(user)
        game = race.game if race else named_game(lists or "original")
        clues = race.clues if race else parse_clues(rows or "", game)
        found = hint_after(clues, _shipped(solver or default_solver(game)), game, _SUGGESTIONS)
        return Reply(messages.hint(found, game_notice(game)))

    def solve(self, word: str, solver: str | None) -> Reply:
        """Trace one solver, or the usual three."""
        names = [solver] if solver else DEFAULT_SOLVERS
        return Reply(messages.traces([trace(_shipped(name), load_game(), word) for name in names]))

    def compare(self, *solvers: str) -> Reply:
        """Score solvers on every answer."""
        return Reply(messages.scores([play(_shipped(name), load_game()) for name in solvers]))

    def daily(self) -> Reply:
        """Say how the solvers do today."""
        game = load_game()
        host = Host.create("daily", game)
        games = [trace(_shipped(name), game, host.secret) for name in DEFAULT_SOLVERS]
        return Reply(messages.daily(host.title, games))


def _shipped(name: str) -> Solver:
    """A stranger's text must never be taken for a path."""
    if name not in solver_names():
        raise EvolveError(unknown("solver", name, solver_names()))
    return find_solver(name)
