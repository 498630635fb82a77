"""The work behind each command. It blocks, so the bot calls it on a thread."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from evolve.bot import messages
from evolve.errors import EvolveError, unknown
from evolve.games.loading import game_notice, load_game, named_game
from evolve.games.notation import parse_clues
from evolve.play.hints import default_adviser, hint_after
from evolve.play.race import Host, Mode, Race
from evolve.play.saved_races import Games
from evolve.play.traces import DEFAULT_SOLVERS, trace
from evolve.runs.solvers.lookup import Solver, find_solver, solver_names
from evolve.runs.solvers.scores import play

_SUGGESTIONS = 5


class Reply(NamedTuple):
    """An answer to the user, and perhaps a line for the whole channel."""

    text: str
    announcement: str | None = None


class Replier:
    """Works out each command's reply. Races use the original lists and shipped solvers only."""

    def __init__(self, games: Games) -> None:
        self._games = games
        self._moving = threading.Lock()  # two quick guesses must not both start from one board

    def play(self, user: int, opponent: str, mode: Mode, hard: bool) -> Reply:
        """Start a game, unless the user has already guessed in one."""
        game = load_game(hard=hard)
        with self._moving:
            current = self._games.load(user)
            if current and current.guesses:
                notice = "Finish this game first, or use `/wordle giveup`."
                return Reply(f"{notice}\n{messages.race(current.view())}")
            race = Race.start(game, _shipped(opponent), Host.create(mode, game))
            self._games.save(user, race)
        return Reply(messages.race(race.view()))

    def guess(self, user: int, word: str) -> Reply:
        """Make a guess in the user's game."""
        return self._move(user, lambda race: race.guess(word))

    def give_up(self, user: int) -> Reply:
        """End the user's game."""
        return self._move(user, Race.give_up)

    def _move(self, user: int, move: Callable[[Race], Race]) -> Reply:
        """Change the user's game. At the end the channel gets the grid, which has no letters."""
        with self._moving:
            race = self._games.load(user)
            if race is None:
                raise EvolveError("you have no game; start one with /wordle play")
            race = move(race)
            self._games.save(user, race)
        view = race.view()
        return Reply(messages.race(view), view.get("share"))

    def hint(self, user: int, rows: str | None, solver: str | None, lists: str | None) -> Reply:
        """Advise on typed rows or named lists or, without either, on the user's own game."""
        race = None if rows or lists else self._games.load(user)
        if race:
            game = race.game
            clues = race.clues
        else:
            game = named_game(lists or "original")
            clues = parse_clues(rows or "", game)
        adviser = _shipped(solver or default_adviser(game))
        found = hint_after(clues, adviser, game, _SUGGESTIONS)
        return Reply(messages.hint(found, game_notice(game)))

    def solve(self, word: str, solver: str | None) -> Reply:
        """Trace one solver, or the usual three."""
        names = [solver] if solver else DEFAULT_SOLVERS
        games = [trace(_shipped(name), load_game(), word) for name in names]
        return Reply(messages.traces(games))

    def compare(self, *solvers: str) -> Reply:
        """Score solvers on every answer."""
        scores = [play(_shipped(name), load_game()) for name in solvers]
        return Reply(messages.scores(scores))

    def daily(self) -> Reply:
        """Say how the solvers do today."""
        game = load_game()
        host = Host.create("daily", game)
        games = [trace(_shipped(name), game, host.secret) for name in DEFAULT_SOLVERS]
        return Reply(messages.daily(host.title, games, game.rules))


def _shipped(name: str) -> Solver:
    """Find a solver by name only: a stranger's text must never be taken for a path."""
    if name not in solver_names():
        raise EvolveError(unknown("solver", name, solver_names()))
    return find_solver(name)
