"""What a board of clues leaves possible."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints, WordIds
from evolve.engine.frontier import Position
from evolve.engine.lexicon import Lexicon
from evolve.errors import EvolveError
from evolve.wordle.feedback import MAX_TURNS, Clue, pattern_of
from evolve.wordle.game import LIVE, Game
from evolve.wordle.hard_mode import HardRule

_LIKELIEST = 12


@dataclass(frozen=True)
class Chance:
    """A word that may be the answer."""

    word: str
    chance: float


class Buckets(NamedTuple):
    """How a guess sorts some words, by feedback pattern."""

    sizes: Ints
    weights: Floats

    @classmethod
    def of(cls, lexicon: Lexicon, guess: str, words: WordIds) -> "Buckets":
        """Sort the words."""
        patterns, count = lexicon.patterns_of(guess, words), lexicon.pattern_count
        sizes = np.bincount(patterns, minlength=count)
        if lexicon.weights is None:
            return cls(sizes, sizes.astype(np.float64))
        return cls(sizes, np.bincount(patterns, lexicon.weights[words], count).astype(np.float64))

    @property
    def information(self) -> float:
        """The entropy of the split, in bits."""
        return entropy(self.weights[self.sizes > 0] / self.weights.sum())

    @property
    def expected_remaining(self) -> float:
        """The mean size of the answer's bucket, the winning one counting 1."""
        return float(self.sizes @ self.weights / self.weights.sum())


def entropy(chances: Floats) -> float:
    """Return the bits of uncertainty in some chances."""
    return float(-(chances * np.log2(chances)).sum()) + 0.0


def fitting_words(lexicon: Lexicon, clues: Sequence[Clue]) -> WordIds:
    """Return the legal guesses that fit every clue, heaviest first."""
    if len(clues) > MAX_TURNS:
        raise EvolveError(f"a game has at most {MAX_TURNS} rows, not {len(clues)}")
    fitting = lexicon.everything
    for row, (guess, tiles) in enumerate(clues, start=1):
        if row > 1 and clues[row - 2].won:
            raise EvolveError(f"row {row} comes after the game was won")
        fitting = fitting[lexicon.patterns_of(guess, fitting) == pattern_of(tiles)]
        if not len(fitting):
            together = " together with the rows above it" if row > 1 else ""
            game, typed = lexicon.game, (clue.guess for clue in clues)
            raise EvolveError(
                f"row {row}, {game.script.capitals(guess)}={tiles}, leaves no word{together}; "
                f"check the tiles{game.accent_advice(*typed)}"
            )
    return lexicon.heaviest_first(fitting)


def position_after(lexicon: Lexicon, clues: Sequence[Clue]) -> Position:
    """Return the answers that fit every clue or, if there are none, the legal guesses that do."""
    fitting = fitting_words(lexicon, clues)
    answers = fitting[lexicon.is_answer[fitting]]
    rule = (
        lexicon.pack_rule(HardRule.after(clues, lexicon.game.script))
        if lexicon.game.hard
        else (0, 0)
    )
    return Position(len(clues) + 1, answers if len(answers) else fitting, *rule, tuple(clues))


def possible_words(lexicon: Lexicon, clues: Sequence[Clue]) -> WordIds:
    """Return the candidates and, in a live game, the light words that a solver lets wait."""
    if lexicon.game.lists == LIVE:
        return fitting_words(lexicon, clues)
    return position_after(lexicon, clues).candidates


def likeliest(lexicon: Lexicon, possible: WordIds) -> list[Chance]:
    """Return the first few of some words with their chances, if the game has weights."""
    chances = lexicon.chances(possible)[: _LIKELIEST if lexicon.game.weights else 0].tolist()
    return list(map(Chance, lexicon.words(possible[:_LIKELIEST]), chances))


def check_hard_mode(game: Game, clues: Sequence[Clue], guess: str) -> None:
    """Refuse a guess that hard mode forbids."""
    if game.hard and (breach := HardRule.after(clues, game.script).breach(guess)):
        raise EvolveError(f"{game.script.capitals(guess)} breaks hard mode: {breach}")
