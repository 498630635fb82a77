"""A strategy from outside, played exactly as it is given."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evolve.arrays import Ints, WordIds
from evolve.engine.graph import Graph
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy, Ranking, one_by_one
from evolve.engine.positions import Frontier, Position
from evolve.errors import EvolveError, located
from evolve.games.feedback import Clue
from evolve.games.notation import position_name


@dataclass(frozen=True, repr=False)
class State:
    """What a solver function is shown."""

    rows: tuple[Clue, ...]
    _position: Position
    _lexicon: Lexicon

    @property
    def turn(self) -> int:
        """The number of the guess to be chosen, from 1."""
        return self._position.turn

    @cached_property
    def candidates(self) -> list[str]:
        """The answers that fit the rows or, if none does, the legal guesses that do."""
        return self._lexicon.words(self._position.candidates)

    @cached_property
    def chances(self) -> list[float]:
        """Each candidate's share of their weight. In a weighted game they come likeliest first."""
        return list(self._lexicon.chances(self._position.candidates).tolist())

    @cached_property
    def guesses(self) -> list[str]:
        """The words that may be played now."""
        lexicon = self._lexicon
        return lexicon.words(np.sort(lexicon.options(self._position, lexicon.kernel_words())))

    def __repr__(self) -> str:
        where = position_name(self.rows, self._lexicon.game.rules)
        return f"State({where}, {len(self.candidates)} candidates)"


class GivenPolicy(Policy):
    """Asks a function once in each position, so that its games form a tree whatever it does."""

    obeys_forced_moves = False
    thread_safe = False

    def __init__(self, lexicon: Lexicon, name: str, ask: Callable[[State], object]) -> None:
        super().__init__(lexicon)
        self.name = name
        self._ask = ask
        self._start: tuple[Clue, ...] = ()
        self._played: dict[tuple[Clue, ...], str] = {}

    def starting_at(self, position: Position, targets: WordIds) -> Policy:
        """Return the same strategy, told of the clues that the walk begins with."""
        policy = copy(self)
        policy._start = position.clues
        return policy

    def choose(self, graph: Graph, stalled: Frontier, threads: int) -> Ints:
        """Return the function's guess in each position."""
        index = self.lexicon.game.index
        return one_by_one(lambda position, _: index[self._guess(position)], stalled)

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Return the one guess that it gives."""
        return Ranking(self.lexicon.ids([self._guess(position)]), {})

    def legal_guess(self, reply: object, rows: tuple[Clue, ...]) -> str:
        """Return a reply as a word that may be played after `rows`, or say why it is not."""
        if not isinstance(reply, str):
            raise EvolveError(f"it gave {reply!r:.40}, which is not a word")
        game = self.lexicon.game
        word = game.word(reply)
        if breach := game.rules.breach(word, rows, game.script):
            raise EvolveError(f"the guess {word!r} {breach}")
        return word

    def _rows_towards(self, word: str, turn: int) -> tuple[Clue, ...]:
        """Replay the guesses so far against a word. That is how a position's clues are known."""
        rows = self._start
        guesses = self.lexicon.game.guesses
        while len(rows) + 1 < turn:
            if not rows and self.opener is not None:
                guess = guesses[self.opener]
            else:
                guess = self._played[rows]
            rows += (self.lexicon.game.clue(guess, word),)
        return rows

    def _guess(self, position: Position) -> str:
        game = self.lexicon.game
        rows = self._rows_towards(game.guesses[position.candidates[0]], position.turn)
        if rows not in self._played:
            with located(f"{self.name}, {position_name(rows, game.rules)}"):
                reply = self._ask(State(rows, position, self.lexicon))
                self._played[rows] = self.legal_guess(reply, rows)
        return self._played[rows]
