"""How first guesses split the answers."""

import math
from dataclasses import dataclass

import numpy as np

from evolve.engine.lexicon import lexicon_of
from evolve.games.feedback import tiles_of
from evolve.games.game import Game
from evolve.games.hosts import DEFAULT_EXPONENT, bucket_odds
from evolve.play import board
from evolve.play.hints import hint_after
from evolve.runs.solvers.lookup import Solver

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
    word = game.word(word, "the word")
    lexicon = lexicon_of(game)
    buckets = board.Buckets.of(lexicon, word, lexicon.answers)
    sizes = buckets.sizes[buckets.sizes > 0]
    kept_by_boss = {}
    for exponent in _EXPONENTS:
        odds = bucket_odds(sizes.tolist(), exponent)
        kept_by_boss[f"{exponent:g}"] = float(np.average(sizes, weights=odds))
    size_by_tiles = {}
    for pattern in np.argsort(-buckets.sizes, kind="stable").tolist():
        tiles = tiles_of(pattern, game.length)
        if tiles == game.rules.told(tiles):  # under counts, no other order occurs
            size_by_tiles[tiles] = int(buckets.sizes[pattern])
    return Split(
        word=word,
        buckets=len(sizes),
        largest=int(sizes.max()),
        singletons=int(np.count_nonzero(sizes == 1)),
        quartiles=np.quantile(sizes, [0.25, 0.5, 0.75]).tolist(),
        expected_remaining=buckets.expected_remaining,
        entropy=buckets.information,
        remaining_by_exponent=kept_by_boss,
        sizes=size_by_tiles,
    )


def best_openers(solver: Solver, game: Game, top: int) -> list[Split]:
    """Return the splits of the openers that a solver ranks highest."""
    suggestions = hint_after([], solver, game, top).suggestions
    return [split(suggestion.word, game) for suggestion in suggestions]
