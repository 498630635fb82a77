"""What a board of clues leaves possible."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints, WordIds
from evolve.engine.lexicon import Lexicon
from evolve.engine.positions import Position
from evolve.errors import EvolveError
from evolve.games.feedback import Clue, pattern_of
from evolve.games.game import LIVE, Game
from evolve.games.notation import feedback_text

_LIKELIEST = 12


@dataclass(frozen=True)
class Chance:
    """A word that may be the answer."""

    word: str
    chance: float


class Buckets(NamedTuple):
    """How a guess sorts some words. A bucket is the words that give it the same feedback.

    Both arrays have a place for every feedback pattern. Without weights, each word weighs 1.
    """

    sizes: Ints
    weights: Floats

    @classmethod
    def of(cls, lexicon: Lexicon, guess: str, words: WordIds) -> "Buckets":
        """Return the buckets into which a guess sorts some words."""
        patterns = lexicon.patterns_of(guess, words)
        word_weights = None if lexicon.word_weights is None else lexicon.word_weights[words]
        sizes = np.bincount(patterns, minlength=lexicon.pattern_count)
        weights = np.bincount(patterns, word_weights, minlength=lexicon.pattern_count)
        return cls(sizes, weights.astype(np.float64))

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
    bits = float(-(chances * np.log2(chances)).sum())
    return bits + 0.0  # turns the -0.0 of a certainty into 0.0


def is_won(clues: Sequence[Clue]) -> bool:
    """Say whether a board ends with a win."""
    return bool(clues) and clues[-1].won


def fitting_words(lexicon: Lexicon, clues: Sequence[Clue]) -> WordIds:
    """Return the legal guesses that fit every clue, heaviest first."""
    return _fitting_words(lexicon, tuple(clues))


@lru_cache(maxsize=1)  # a hint asks several times
def _fitting_words(lexicon: Lexicon, clues: tuple[Clue, ...]) -> WordIds:
    game = lexicon.game
    if len(clues) > game.rules.turns:
        raise EvolveError(f"a game has at most {game.rules.turns} rows, not {len(clues)}")
    fitting = lexicon.everything
    for row, (guess, tiles) in enumerate(clues, start=1):
        if is_won(clues[: row - 1]):
            raise EvolveError(f"row {row} comes after the game was won")
        fitting = fitting[lexicon.patterns_of(guess, fitting) == pattern_of(tiles)]
        if not len(fitting):
            together = " together with the rows above it" if row > 1 else ""
            typed = [clue.guess for clue in clues]
            shown = f"{game.script.capitals(guess)}={feedback_text(tiles, game.rules)}"
            raise EvolveError(
                f"row {row}, {shown}, leaves no word{together}; "
                f"check the {game.rules.feedback}{game.accent_advice(*typed)}"
            )
    return lexicon.heaviest_first(fitting)


def position_after(lexicon: Lexicon, clues: Sequence[Clue]) -> Position:
    """Return what a solver knows after some clues.

    Its candidates are the answers that fit every clue or, if none does, the legal guesses that do.
    """
    return lexicon.position(fitting_words(lexicon, clues), clues)


def possible_words(lexicon: Lexicon, clues: Sequence[Clue]) -> WordIds:
    """Return the words that a player is told may be the answer, likeliest first.

    These are the solver's candidates. In the live game any legal guess may be the answer, so they
    also include the unlikely words, which most solvers ignore while a likelier one fits.
    """
    if lexicon.game.lists == LIVE:
        return fitting_words(lexicon, clues)
    return position_after(lexicon, clues).candidates


def likeliest(lexicon: Lexicon, possible: WordIds) -> list[Chance]:
    """Return the first few of some words with their chances, if the game has weights."""
    if not lexicon.game.weights:
        return []
    words = lexicon.words(possible[:_LIKELIEST])
    chances = lexicon.chances(possible)[:_LIKELIEST].tolist()
    return [Chance(word, chance) for word, chance in zip(words, chances, strict=True)]


def check_guess(game: Game, clues: Sequence[Clue], guess: str) -> None:
    """Refuse a guess that the rules forbid after some clues."""
    if breach := game.rules.breach(guess, clues, game.script):
        raise EvolveError(f"{game.script.capitals(guess)} {breach}")


def check_rows(game: Game, clues: Sequence[Clue]) -> None:
    """Refuse a board on which the rules forbid any guess."""
    for row, clue in enumerate(clues):
        check_guess(game, clues[:row], clue.guess)
