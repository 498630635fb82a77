"""A dialogue about one real puzzle."""

from typing import NamedTuple

from evolve.errors import EvolveError
from evolve.games.feedback import Clue
from evolve.games.game import Game
from evolve.games.notation import parse_clue, parse_feedback, starts_with_a_guess
from evolve.play.hints import Hint, hint_after
from evolve.runs.solvers.lookup import Solver

_SUGGESTIONS = 4


class _Step(NamedTuple):
    """The state after one reply, kept so that the next can be undone."""

    hint: Hint
    rejected: frozenset[str]  # words that the player's game did not accept


class Assistant:
    """Proposes a word and hears what happened. A reply that is refused changes nothing."""

    def __init__(self, solver: Solver, game: Game, green_digit: int | None = None) -> None:
        self._solver = solver
        self._game = game
        self._green_digit = green_digit
        self._steps: list[_Step] = []
        self._advance([], frozenset())

    @property
    def game(self) -> Game:
        """The game that is being played."""
        return self._game

    @property
    def hint(self) -> Hint:
        """Where the game stands."""
        return self._steps[-1].hint

    def hear(self, reply: str) -> None:
        """Take the proposal's tiles, another word and its tiles, `!` to reject it, or `undo`."""
        reply = reply.strip()
        hint, rejected = self._steps[-1]
        if reply.lower() == "undo":
            if len(self._steps) == 1:
                raise EvolveError("there is nothing to undo")
            self._steps.pop()
        elif not hint.suggestions:
            raise EvolveError("the game is over")
        elif reply == "!":
            if hint.remaining == 1 and not hint.other_words:
                raise EvolveError("no other word fits these rows; check them, and undo a wrong one")
            self._advance(hint.clues, rejected | {hint.suggestions[0].word})
        else:
            self._advance([*hint.clues, self._clue(reply)], rejected)

    def _clue(self, reply: str) -> Clue:
        if starts_with_a_guess(reply, self._game):
            return parse_clue(reply, self._game, self._green_digit)
        tiles = parse_feedback(reply, self._game, self._green_digit)
        return Clue(self.hint.suggestions[0].word, tiles)

    def _advance(self, clues: list[Clue], rejected: frozenset[str]) -> None:
        hint = hint_after(clues, self._solver, self._game, _SUGGESTIONS, rejected)
        self._steps.append(_Step(hint, rejected))
