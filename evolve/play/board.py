"""What a board of clues leaves possible."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from evolve.arrays import Ints, WordIds
from evolve.engine.frontier import Position
from evolve.engine.lexicon import Lexicon
from evolve.errors import EvolveError
from evolve.wordle.feedback import MAX_TURNS, Clue, pattern_of
from evolve.wordle.game import Game
from evolve.wordle.hard_mode import HardRule
from evolve.wordle.words import capitals


def position_after(lexicon: Lexicon, clues: Sequence[Clue]) -> Position:
    """Return the answers that fit every clue or, if there are none, the legal guesses that do."""
    if len(clues) > MAX_TURNS:
        raise EvolveError(f"a game has at most {MAX_TURNS} rows, not {len(clues)}")
    fitting = lexicon.everything
    for row, (guess, tiles) in enumerate(clues, start=1):
        if row > 1 and clues[row - 2].won:
            raise EvolveError(f"row {row} comes after the game was won")
        fitting = fitting[lexicon.patterns_of(guess, fitting) == pattern_of(tiles)]
        if not len(fitting):
            together = " together with the rows above it" if row > 1 else ""
            raise EvolveError(
                f"row {row}, {capitals(guess)}={tiles}, leaves no word{together}; check the tiles"
            )
    answers = fitting[lexicon.is_answer[fitting]]
    rule = lexicon.pack_rule(HardRule.after(clues)) if lexicon.game.hard else (0, 0)
    return Position(len(clues) + 1, answers if len(answers) else fitting, *rule, tuple(clues))


def bucket_sizes(lexicon: Lexicon, guess: str, candidates: WordIds) -> Ints:
    """Return how many candidates give each feedback pattern."""
    return np.bincount(lexicon.patterns_of(guess, candidates), minlength=lexicon.pattern_count)


def information(sizes: Ints) -> float:
    """Return the entropy of a split, in bits."""
    shares = sizes[sizes > 0] / sizes.sum()
    return float(-(shares * np.log2(shares)).sum()) + 0.0


def expected_remaining(sizes: Ints) -> float:
    """Return the mean size of the answer's bucket, the winning one counting 1."""
    return float((sizes**2).sum() / sizes.sum())


def check_hard_mode(game: Game, clues: Sequence[Clue], guess: str) -> None:
    """Refuse a guess that hard mode forbids."""
    if game.hard and (breach := HardRule.after(clues).breach(guess)):
        raise EvolveError(f"{capitals(guess)} breaks hard mode: {breach}")


def without_words(game: Game, rejected: Collection[str]) -> Game:
    """Return the game in which `rejected` are not words at all."""
    if not rejected:
        return game
    smaller = game.without_answers(rejected)
    if not smaller.answers:
        raise EvolveError("that would leave no answer")
    return replace(smaller, guesses=tuple(word for word in game.guesses if word not in rejected))
