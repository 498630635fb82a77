"""Hosts: who holds the secret and colours the guesses.

The *lazy boss* has no fixed answer. After each guess it sorts the words that are left into buckets
by their feedback, and keeps one bucket at random. A bucket's odds are its size to the power of the
boss's exponent. So at 0 all buckets are alike, at 1 the boss is an ordinary host, and at infinity
it keeps a largest one, and is called the *meanest boss*.
"""

import hashlib
import math
from bisect import bisect_right
from collections.abc import Sequence
from datetime import UTC, date, datetime
from decimal import Context, Decimal
from functools import lru_cache
from itertools import accumulate

from evolve.errors import EvolveError
from evolve.games.feedback import Clue
from evolve.games.game import Game

_HASH_BITS = 256
_FRACTION_BITS = 52  # few enough for a float to hold exactly
DEFAULT_EXPONENT = 0.8
MAX_EXPONENT = 60  # 20,000 answers to this power still fit a float


def check_exponent(exponent: float) -> float:
    """Return `exponent` if a boss can have it."""
    if not (0 <= exponent <= MAX_EXPONENT or exponent == math.inf):
        raise EvolveError(f"the boss's exponent must be 0 to {MAX_EXPONENT} or inf, not {exponent}")
    return exponent


def boss_name(exponent: float) -> str:
    """Return words that can follow "the"."""
    return "meanest boss" if exponent == math.inf else f"lazy boss (exponent {exponent:g})"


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


def today() -> date:
    """Return the date in UTC, which is the same everywhere."""
    return datetime.now(UTC).date()


def daily_word(game: Game, day: date) -> str:
    """Return the answer of a day. It is a hash of the date, and not the New York Times's word."""
    return drawn_answer(game, f"daily {day.isoformat()}")


def drawn_answer(game: Game, seed: str) -> str:
    """Return an answer, with a chance in proportion to its weight."""
    totals = list(accumulate(map(game.weight, game.answers)))
    point = _draw(seed) % totals[-1]
    return game.answers[bisect_right(totals, point)]


def commitment(seed: str) -> str:
    """Return the SHA-256 of a boss's seed, which binds the boss without giving it away."""
    return hashlib.sha256(seed.encode()).hexdigest()


def boss_reply(
    game: Game, seed: str, exponent: float, turn: int, guess: str, left: Sequence[str]
) -> tuple[Clue, list[str]]:
    """Return the lazy boss's tiles and the words that it keeps, as fixed by its seed."""
    buckets: dict[str, list[str]] = {}
    for word in left:
        buckets.setdefault(game.clue(guess, word).tiles, []).append(word)
    order = sorted(buckets)
    sizes = [len(buckets[tiles]) for tiles in order]
    totals = list(accumulate(bucket_odds(sizes, exponent)))
    point = _draw_fraction(f"{seed} {turn}") * totals[-1]
    tiles = order[bisect_right(totals, point)]
    return Clue(guess, tiles), buckets[tiles]


def _draw_fraction(text: str) -> float:
    """Return a number from 0 up to 1 that looks random, and depends on the text alone."""
    top_bits = _draw(text) >> (_HASH_BITS - _FRACTION_BITS)
    return top_bits / (1 << _FRACTION_BITS)


def _draw(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest())
