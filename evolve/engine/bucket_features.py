"""Features of the buckets into which a guess sorts the candidates. More is always better."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from evolve.arrays import Floats, Ints, Unsigned, WordIds
from evolve.engine.frontier import Position
from evolve.engine.kernels import buckets
from evolve.engine.lexicon import Lexicon
from evolve.engine.linear import Features
from evolve.wordle.frequency import TOP_COMMONNESS

_FIRST_PART = 1024  # guesses; a small position often has an ideal one this early


@dataclass(frozen=True)
class BucketSum:
    """A feature that adds up a whole-number `value` of each bucket's size."""

    name: str
    value: Callable[[Ints, Lexicon], Ints]
    divisor: Callable[[Lexicon], int] = lambda _: 1
    per_candidate: bool = False  # divided by the number of candidates


BUCKET_COUNT = BucketSum("buckets", lambda size, _: np.ones_like(size))


@dataclass(frozen=True)
class BucketFeatures(Features):
    """Sums over buckets, then any of: minus the largest bucket; a win now; a common candidate."""

    sums: tuple[BucketSum, ...] = ()
    largest: bool = False
    candidate_terms: bool = False

    @cached_property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        """The features in the order of their rows."""
        extras = ["largest_bucket"] * self.largest
        extras += ["win_bonus", "common_word_bias"] * self.candidate_terms
        return (*(term.name for term in self.sums), *extras)

    def __hash__(self) -> int:
        return hash(self.names)

    def unit(self, lexicon: Lexicon, candidates: int) -> int:
        """One feature's division by n is every other's multiplication."""
        return candidates if any(term.per_candidate for term in self.sums) else 1

    def divisors(self, lexicon: Lexicon) -> Ints:
        """Return each feature's constant denominator."""
        divisors = super().divisors(lexicon)
        divisors[: len(self.sums)] = [term.divisor(lexicon) for term in self.sums]
        if self.candidate_terms:
            divisors[self.names.index("common_word_bias")] = TOP_COMMONNESS
        return divisors

    def measure(self, lexicon: Lexicon, position: Position, guesses: WordIds) -> Floats:
        """Return a row for each feature and a column for each guess."""
        candidates = position.candidates
        table, rows = lexicon.pattern_rows(candidates, guesses)
        out = self._measure_columns(lexicon, table, rows, 0, len(guesses))
        if self.candidate_terms:
            can_win = guesses is candidates or np.isin(guesses, candidates)
            wins = can_win * self.unit(lexicon, len(candidates))
            out[self.names.index("win_bonus")] = wins
            out[self.names.index("common_word_bias")] = wins * lexicon.commonness[guesses]
        return out

    def measure_in_parts(
        self, lexicon: Lexicon, position: Position, guesses: WordIds
    ) -> Iterator[tuple[WordIds, Floats]]:
        """Measure guesses as if none were a candidate, a few first and then the rest."""
        table, rows = lexicon.pattern_rows(position.candidates, guesses)
        middle = min(_FIRST_PART, len(guesses))
        for start, end in ((0, middle), (middle, len(guesses))):
            if start < end:
                yield guesses[start:end], self._measure_columns(lexicon, table, rows, start, end)

    def ideal(self, lexicon: Lexicon, candidates: int, signs: Floats) -> Floats:
        """No split beats putting every word in the size of bucket that is worth most per word."""
        return _ideal(self, lexicon, candidates, tuple(signs.tolist()))

    def _measure_columns(
        self, lexicon: Lexicon, table: Unsigned, rows: Ints, start: int, end: int
    ) -> Floats:
        out = np.empty((len(self.names) + 1, end - start))  # with room for the largest bucket
        bends, scratch = _bends(self, lexicon, len(rows)), _scratch(lexicon, len(rows), end - start)
        buckets.measure_buckets(table, rows, start, bends, scratch, out)
        out[len(self.sums)] *= -self.unit(lexicon, len(rows)) * self.largest
        return out[:-1]


def _worth(features: BucketFeatures, lexicon: Lexicon, candidates: int) -> Floats:
    """What a bucket of each size from 1 adds to each sum."""
    sizes, unit = np.arange(1, candidates + 1), features.unit(lexicon, candidates)
    values = [t.value(sizes, lexicon) * (1 if t.per_candidate else unit) for t in features.sums]
    return np.array(values, np.float64).reshape(-1, candidates)


@lru_cache(maxsize=1024)
def _bends(features: BucketFeatures, lexicon: Lexicon, candidates: int) -> Floats:
    worth = _worth(features, lexicon, candidates)
    return np.diff(np.diff(worth, prepend=0.0), prepend=0.0)


@lru_cache(maxsize=1024)
def _ideal(
    features: BucketFeatures, lexicon: Lexicon, candidates: int, signs: tuple[float, ...]
) -> Floats:
    sums, ideal = len(features.sums), np.zeros(len(signs))
    values = _worth(features, lexicon, candidates) * np.array(signs)[:sums, None]
    ideal[:sums] = (values / np.arange(1, candidates + 1)).max(axis=1) * candidates
    if features.largest:
        ideal[sums] = -features.unit(lexicon, candidates) if signs[sums] > 0 else np.inf
    return ideal


def _scratch(lexicon: Lexicon, candidates: int, guesses: int) -> buckets.Scratch:
    pairwise = candidates <= buckets.PAIRWISE_LIMIT
    block = min(guesses, buckets.PAIRWISE_BLOCK if pairwise else buckets.COUNTING_BLOCK)
    return buckets.Scratch(
        exceeding=np.zeros((candidates, block), np.uint16),
        ranks=np.empty(block, np.uint8),
        sizes=np.zeros(
            0 if pairwise else lexicon.pattern_count * buckets.COUNTING_LANES, np.uint16
        ),
        beyond=np.empty(block, np.uint16),
        largest=np.empty(block, np.uint16),
    )
