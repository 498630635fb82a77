"""A statistic of a bucket's words, written as a plain NumPy function."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from evolve.agents.families.finalists import STATISTIC_SCALE
from evolve.agents.usercode.failures import blamed
from evolve.arrays import Floats, Unsigned, WordIds
from evolve.engine.lexicon import Lexicon
from evolve.errors import EvolveError
from evolve.games.frequency import TOP_COMMONNESS

LARGEST_TOTAL = 2_000_000  # of a statistic times its bucket's size; scaled, it fits 32 bits
_REMEMBERED = 2**18  # buckets


class Bucket:
    """What a statistic sees: three or more words that a guess would not tell apart."""

    def __init__(self, lexicon: Lexicon, words: WordIds) -> None:
        self._lexicon = lexicon
        self._words = words

    @property
    def alphabet(self) -> tuple[str, ...]:
        """The game's letters."""
        return self._lexicon.game.alphabet

    @property
    def letters(self) -> Unsigned:
        """The words' letters as places in `alphabet`, a row for each."""
        return self._lexicon.letters.take(self._words, axis=0) - np.uint8(1)

    @property
    def commonness(self) -> Floats:
        """Each word's Zipf frequency, scaled to 0..1."""
        return self._lexicon.commonness[self._words] / TOP_COMMONNESS


class Statistic:
    """A user's function. Cached values belong to one instance, so a redefinition meets none."""

    def __init__(self, name: str, function: Callable[[Bucket], Any]) -> None:
        self.name = name
        self._function = function
        self._scaled = lru_cache(_REMEMBERED)(self._compute)

    def scaled(self, lexicon: Lexicon, words: WordIds) -> int:
        """Return the statistic times the size, in fixed point."""
        return self._scaled(lexicon, words.tobytes())

    def _compute(self, lexicon: Lexicon, packed: bytes) -> int:
        words = np.frombuffer(packed, np.uint16)
        with blamed(f"statistic {self.name!r} failed"):
            value = self._function(Bucket(lexicon, words))
        if np.ndim(value) or np.asarray(value).dtype.kind not in "biuf":
            raise EvolveError(f"statistic {self.name!r} must give one number, not {value!r:.40}")
        total = float(value) * len(words)
        if not abs(total) <= LARGEST_TOTAL:  # as is also so of NaN
            raise EvolveError(
                f"statistic {self.name!r} gave {value} for {len(words)} words; times their number "
                f"it must be within ±{LARGEST_TOTAL:,}"
            )
        return math.floor(total * STATISTIC_SCALE + 0.5)
