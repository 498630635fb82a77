"""Features of the buckets into which a guess sorts the candidates. More is always better.

Most add up some value of each bucket's size. In a weighted game, think of a bucket as filling
heaviest word first: each word raises the value by some step, and that step is multiplied by the
word's weight. The value size² has steps 1, 3, 5, so words that weigh 10, 4 and 1 make
10*1 + 4*3 + 1*5. The count of buckets has steps 1, 0, 0, so they make 10.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from evolve.arrays import Floats, Ints, WordIds
from evolve.engine import buckets
from evolve.engine.buckets import STRIP, Measuring
from evolve.engine.compiling import kernel
from evolve.engine.feedback import Words
from evolve.engine.lexicon import Lexicon, kept_with_lexicon
from evolve.engine.positions import Frontier
from evolve.engine.threads import Room
from evolve.games.frequency import TOP_COMMONNESS


@dataclass(frozen=True)
class BucketSum:
    """A feature that adds up a whole-number `value` of each bucket's size."""

    name: str
    value: Callable[[Ints, Lexicon], Ints]
    divisor: Callable[[Lexicon], int] = lambda _: 1
    per_candidate: bool = False  # divided by the number of candidates
    weighted_as: int = buckets.BY_ORDINAL  # its kind in a weighted game


BUCKET_COUNT = BucketSum("buckets", lambda size, _: np.ones_like(size))
_EXTRA_KINDS = {
    "largest_bucket": buckets.LARGEST,  # minus its size
    "win_bonus": buckets.WIN,
    "common_word_bias": buckets.COMMON,
    "positional_frequency": buckets.GREENS,
}
LARGEST_BUCKET = ("largest_bucket",)
CANDIDATE_TERMS = ("win_bonus", "common_word_bias")


@dataclass(frozen=True)
class BucketFeatures:
    """Some sums over buckets, and then the extra features that are asked for."""

    sums: tuple[BucketSum, ...] = ()
    extras: tuple[str, ...] = ()
    ignores_weights: bool = False

    @cached_property
    def extra_kinds(self) -> list[int]:
        """The kind of each feature after the sums."""
        return [_EXTRA_KINDS[name] for name in self.extras]

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The features in the order of their rows."""
        return (*(term.name for term in self.sums), *self.extras)

    @cached_property
    def divides(self) -> bool:
        """Whether a feature is divided by the number of candidates.

        To keep all numbers whole, every other feature is then multiplied by that instead.
        """
        return any(term.per_candidate for term in self.sums)

    def __hash__(self) -> int:
        return hash(self.names)

    def units(self, lexicon: Lexicon, frontier: Frontier) -> Floats:
        """Return, by position, the units in which a word of average weight counts as 1."""
        sizes = totals = frontier.sizes()
        if lexicon.word_weights is not None and not self.ignores_weights:
            totals = np.add.reduceat(
                lexicon.word_weights[frontier.candidates()], sizes.cumsum() - sizes
            )
        return totals / (1 if self.divides else sizes)

    def divisors(self, lexicon: Lexicon) -> list[int]:
        """Return each feature's constant denominator."""
        of_extras = [TOP_COMMONNESS if kind == buckets.COMMON else 1 for kind in self.extra_kinds]
        return [*(term.divisor(lexicon) for term in self.sums), *of_extras]

    def for_kernels(self, lexicon: Lexicon, hidden: WordIds, most: int) -> tuple[Measuring, Floats]:
        """Return what measures positions of up to `most` candidates, all among `hidden`.

        With it come the *ceilings*: by sign, feature and size, the most value that a word has in
        any bucket up to that size.
        """
        patterns = lexicon.kernel_patterns(hidden, weighted=not self.ignores_weights)
        rounded_up = 2 ** most.bit_length()  # so that few arrays are made
        *arrays, ceilings = _arrays(lexicon, self, rounded_up, patterns.word_weights is not None)
        return Measuring(patterns, *arrays), ceilings

    def measure(self, lexicon: Lexicon, candidates: WordIds, guesses: WordIds) -> Floats:
        """Return a row for each feature and a column for each guess."""
        measuring, _ = self.for_kernels(lexicon, candidates, len(candidates))
        strips = np.empty((math.ceil(len(guesses) / STRIP), len(self.names), STRIP))
        _measure(lexicon.kernel_words(), measuring, candidates, guesses, strips, lexicon.room())
        return np.hstack(list(strips))[:, : len(guesses)]

    def most_added_by(self, lexicon: Lexicon, light: WordIds) -> Floats:
        """Return the most that a weighted position's last candidates can add to each feature."""
        assert lexicon.word_weights is not None
        weights = lexicon.word_weights[light]
        most = [_most_added_to(term, lexicon, weights) for term in self.sums]
        of_extras = {
            buckets.LARGEST: 0,
            buckets.WIN: weights[0],
            buckets.COMMON: weights[0] * lexicon.commonness.max(),
        }
        return np.array([*most, *(of_extras[kind] for kind in self.extra_kinds)], np.float64)


@kernel
def _measure(
    words: Words,
    measuring: Measuring,
    candidates: WordIds,
    guesses: WordIds,
    out: Floats,
    room: Room,
) -> None:
    is_candidate = buckets.flagged(words, candidates, room)
    for strip in range(len(out)):
        some = guesses[strip * STRIP : (strip + 1) * STRIP]
        buckets.measure_strip(words, measuring, candidates, is_candidate, some, out[strip], room)


def _most_added_to(term: BucketSum, lexicon: Lexicon, weights: Ints) -> float:
    """At best, the words spread evenly over all the buckets, as if those were empty."""
    patterns = lexicon.pattern_count
    if term.weighted_as == buckets.SQUARES:
        return 0
    if term.weighted_as == buckets.ENTROPY:
        mass = float(weights.sum())
        rounding = patterns  # each bucket's term is rounded, with these words and without
        return -mass * math.log2(mass / patterns) * buckets.LOG_SCALE + rounding
    steps = np.diff(term.value(np.arange(1, len(lexicon.everything) + 1), lexicon), prepend=0)
    best_from_ordinal_on = np.maximum.accumulate(steps[::-1])[::-1]
    lowest_ordinals = np.arange(len(weights)) // patterns
    return float(weights @ best_from_ordinal_on[lowest_ordinals])


@kept_with_lexicon
def _arrays(
    lexicon: Lexicon, features: BucketFeatures, most: int, weighted: bool
) -> tuple[Any, ...]:
    """Return the rest of a `Measuring`, and the ceilings, for buckets of up to `most` words."""
    sizes = np.arange(1, most + 1)
    sums = features.sums
    extras = features.extra_kinds
    kinds = [term.weighted_as if weighted else buckets.BY_ORDINAL for term in sums] + extras
    values = np.zeros((len(kinds), most))
    for row, term in enumerate(sums):
        if kinds[row] == buckets.BY_ORDINAL:
            values[row] = term.value(sizes, lexicon)
    second_differences = np.diff(np.diff(values, prepend=0.0), prepend=0.0)
    times_size = np.full(len(kinds), features.divides)
    times_size[: len(sums)] &= np.array([not term.per_candidate for term in sums], np.bool_)
    if buckets.LARGEST in extras and not weighted:  # it is found from the ordinals, and needs all
        last_ordinal = most - 1
    else:
        last_ordinal = int(second_differences.nonzero()[1].max(initial=0))
    commonness = lexicon.commonness if buckets.COMMON in extras else np.zeros(0, np.int64)
    ceilings = np.maximum.accumulate(np.array([values, -values]) / sizes, axis=2)
    return (
        np.array(kinds, np.int64),
        second_differences,
        times_size,
        commonness,
        last_ordinal,
        ceilings,
    )
