"""The lazy boss: a host with no fixed answer.

After each guess it sorts the words that are left into buckets by their feedback, and keeps one
bucket at random. A bucket's odds are its size to the power of the boss's exponent. So at 0 all
buckets are alike, at 1 the boss is an ordinary host, and at infinity it keeps a largest one.
"""

import math
from collections.abc import Sequence
from decimal import Context, Decimal
from functools import lru_cache

from evolve.errors import EvolveError
from evolve.games.game import Game

DEFAULT_EXPONENT = 0.8
MAX_EXPONENT = 60  # 20,000 answers to this power still fit a float


def check_exponent(exponent: float) -> float:
    """Return `exponent` if a boss can have it."""
    if not (0 <= exponent <= MAX_EXPONENT or exponent == math.inf):
        raise EvolveError(f"the boss's exponent must be 0 to {MAX_EXPONENT} or inf, not {exponent}")
    return exponent


def check_boss_game(game: Game) -> None:
    """Refuse a game whose weights a boss would ignore."""
    if game.weights:
        raise EvolveError("the boss goes by the number of words, so it takes no weighted game")


def bucket_odds(sizes: Sequence[int], exponent: float) -> list[float]:
    """Return weights in proportion to the boss's chance of keeping each bucket."""
    if check_exponent(exponent) == math.inf:
        largest = max(sizes)
        return [1.0 if size == largest else 0.0 for size in sizes]
    return [_power(size, exponent) for size in sizes]


@lru_cache(maxsize=2**16)
def _power(size: int, exponent: float) -> float:
    """Decimal arithmetic is alike on every platform, where the C library's need not be."""
    if size == 0:
        return 0.0
    return float(Context(prec=20).power(size, Decimal(str(exponent))))
