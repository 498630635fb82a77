"""Hosts: who holds the secret and colours the guesses."""

import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from datetime import UTC, date, datetime
from itertools import accumulate

from evolve.games.boss import bucket_odds
from evolve.games.feedback import Clue
from evolve.games.game import Game

_HASH_BITS = 256
_FRACTION_BITS = 52  # few enough for a float to hold exactly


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
