"""How first guesses split the answers."""

import math
from dataclasses import dataclass

import numpy as np

from evolve.engine.lexicon import lexicon_of
from evolve.play import board
from evolve.play.hints import hint_after
from evolve.solvers.lookup import Solver
from evolve.wordle.boss import DEFAULT_EXPONENT, bucket_odds
from evolve.wordle.feedback import tiles_of
from evolve.wordle.game import Game

_EXPONENTS = (0, 0.5, DEFAULT_EXPONENT, 1, 2, math.inf)


@dataclass(frozen=True)
class Split:
    """An opener's feedback buckets. The figures are of those that are not empty."""

    word: str
    buckets: int
    largest: int
    singletons: int
    quartiles: list[float]
    expected_remaining: float
    entropy: float
    remaining_by_exponent: dict[str, float]  # words that the lazy boss is expected to keep
    sizes: dict[str, int]  # of every pattern, largest first


def split(word: str, game: Game) -> Split:
    """Return how `word` splits the answers."""
    word, lexicon = game.word(word, "the word"), lexicon_of(game)
    buckets = board.Buckets.of(lexicon, word, lexicon.answers)
    every, sizes = buckets.sizes, buckets.sizes[buckets.sizes > 0]
    return Split(
        word,
        len(sizes),
        int(sizes.max()),
        int((sizes == 1).sum()),
        np.quantile(sizes, [0.25, 0.5, 0.75]).tolist(),
        buckets.expected_remaining,
        buckets.information,
        {
            f"{e:g}": float(np.average(sizes, weights=bucket_odds(sizes.tolist(), e)))
            for e in _EXPONENTS
        },
        {tiles_of(int(p), game.length): int(every[p]) for p in np.argsort(-every, kind="stable")},
    )


def best_openers(solver: Solver, game: Game, top: int) -> list[Split]:
    """Return the splits of the openers that a solver ranks highest."""
    return [
        split(suggestion.word, game) for suggestion in hint_after([], solver, game, top).suggestions
    ]
