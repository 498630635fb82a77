"""Features of the buckets into which a guess sorts the candidates. More is always better.

In a weighted game, a word adds its weight times what it would add to its bucket as a count, the
heavier words being there first. So a bucket counts as its heaviest word, and so on down.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from evolve.arrays import Floats, Ints, WordIds
from evolve.engine.frontier import Frontier, Position
from evolve.engine.kernels import buckets, shortlists
from evolve.engine.kernels.own import Own
from evolve.engine.kernels.promise import TILE, TILE_ROW, Words
from evolve.engine.kernels.shortlists import Wanted
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.linear import Features
from evolve.wordle.frequency import TOP_COMMONNESS


@dataclass(frozen=True)
class BucketSum:
    """A feature that adds up a whole-number `value` of each bucket's size."""

    name: str
    value: Callable[[Ints, Lexicon], Ints]
    divisor: Callable[[Lexicon], int] = lambda _: 1
    per_candidate: bool = False  # divided by the number of candidates
    weighted_as: int = buckets.BY_RANK


BUCKET_COUNT = BucketSum("buckets", lambda size, _: np.ones_like(size))


@dataclass(frozen=True)
class BucketFeatures(Features):
    """Sums over buckets, then any of: minus the largest bucket; a win now; a common candidate."""

    sums: tuple[BucketSum, ...] = ()
    largest: bool = False
    candidate_terms: bool = False
    ignores_weights: bool = False

    @cached_property
    def extras(self) -> dict[str, int]:
        """The kind of each feature after the sums."""
        of_candidates = {"win_bonus": buckets.WIN, "common_word_bias": buckets.COMMON}
        largest = {"largest_bucket": buckets.LARGEST} if self.largest else {}
        return largest | (of_candidates if self.candidate_terms else {})

    @cached_property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        """The features in the order of their rows."""
        return (*(term.name for term in self.sums), *self.extras)

    @cached_property
    def divides(self) -> bool:
        """One feature's division by the number of candidates is every other's multiplication."""
        return any(term.per_candidate for term in self.sums)

    def __hash__(self) -> int:
        return hash(self.names)

    def units(self, lexicon: Lexicon, frontier: Frontier, places: Ints) -> Floats:
        """A word of average weight counts as 1."""
        sizes = totals = frontier.candidate_counts()[places]
        if lexicon.weights is not None and not self.ignores_weights:
            weights = lexicon.weights[frontier.candidates_in(places)]
            totals = np.add.reduceat(weights, sizes.cumsum() - sizes)
        return totals / (1 if self.divides else sizes)

    def divisors(self, lexicon: Lexicon) -> Ints:
        """Return each feature's constant denominator."""
        divisors = super().divisors(lexicon)
        divisors[: len(self.sums)] = [term.divisor(lexicon) for term in self.sums]
        if self.candidate_terms:
            divisors[self.names.index("common_word_bias")] = TOP_COMMONNESS
        return divisors

    def measure(self, lexicon: Lexicon, position: Position, guesses: WordIds) -> Floats:
        """Return a row for each feature and a column for each guess."""
        candidates, out = position.candidates, np.empty((len(self.names), len(guesses)))
        words, worth, scratch = self._parts(lexicon, candidates, len(candidates))
        scratch.is_candidate[candidates] = True
        buckets.measure_guesses(words, worth, candidates, guesses, scratch, out)
        return out

    def shortlists(
        self, lexicon: Lexicon, frontier: Frontier, wanted: Wanted, own: Own | None
    ) -> Iterator[tuple[Floats, Ints]]:
        """Yield the rows of some shortlists end to end, and how many each has."""
        most = int(frontier.candidate_counts()[wanted.places].max())
        words, worth, measuring = self._parts(lexicon, frontier.candidates_in(wanted.places), most)
        guesses, features = len(lexicon.everything), wanted.signs.shape[1]
        scratch = shortlists.Scratch(
            legal=np.empty(guesses, np.uint16),
            features=np.empty((features, TILE)),
            of_all=np.empty((len(self.names), guesses)),
            ideal=np.empty(features),
            hopeful=np.empty(shortlists.SIFT_BLOCK, np.bool_),
        )
        counts, done = np.empty(len(wanted.places), np.int64), 0
        while (start := done) < len(counts):
            kept = np.empty((2 * guesses, features + 1))
            done = shortlists.list_by_buckets(
                words, worth, own, frontier, wanted, start, measuring, scratch, kept, counts
            )
            yield kept[: counts[start:done].sum()], counts[start:done]

    def _parts(
        self, lexicon: Lexicon, hidden: WordIds, most: int
    ) -> tuple[Words, buckets.Worth, buckets.Scratch]:
        words = lexicon.kernel_words(hidden, weighted=not self.ignores_weights)
        worth = _worth(self, lexicon, 2 ** most.bit_length(), words.weights is not None)
        return words, worth, _scratch(words, lexicon.pattern_count, most)


@lru_cache(maxsize=256)
def _worth(features: BucketFeatures, lexicon: Lexicon, most: int, weighted: bool) -> buckets.Worth:
    """Return the tables for buckets of up to `most` words."""
    sizes, sums, extras = np.arange(1, most + 1), features.sums, list(features.extras.values())
    kinds = [term.weighted_as if weighted else buckets.BY_RANK for term in sums] + extras
    values = np.zeros((len(kinds), most))
    for row, term in enumerate(sums):
        if kinds[row] == buckets.BY_RANK:
            values[row] = term.value(sizes, lexicon)
    undivided = [not term.per_candidate for term in sums] + [True] * len(extras)
    bends = np.diff(np.diff(values, prepend=0.0), prepend=0.0)
    counts_largest = features.largest and not weighted
    return buckets.Worth(
        kinds=np.array(kinds, np.int64),
        bends=bends,
        ceilings=np.maximum.accumulate(np.array([values, -values]) / sizes, axis=2),
        times_size=np.array(undivided, np.bool_) & features.divides,
        commonness=lexicon.commonness if features.candidate_terms else np.zeros(0, np.int64),
        last_rank=most - 1 if counts_largest else int(bends.nonzero()[1].max(initial=0)),
    )


def _scratch(words: Words, patterns: int, most: int) -> buckets.Scratch:
    """Pages take no memory until they are written, and few of these ever are."""
    count = np.uint16 if words.weights is None else np.uint32
    block, cells = TILE, patterns * buckets.COUNTING_LANES
    return buckets.Scratch(
        exceeding=np.zeros((most, TILE_ROW), count),
        ranks=np.empty(block, np.uint8),
        sizes=np.zeros(cells, np.uint16),
        masses=np.zeros(cells * (words.weights is not None), np.uint32),
        lane_totals=np.empty(buckets.COUNTING_LANES, np.int64),
        beyond=np.empty(block, count),
        largest=np.empty(block, np.uint16),
        tile=np.empty((most, TILE_ROW), words.table.dtype),
        rows=np.empty(most, np.int64),
        is_candidate=np.zeros(len(words.packed), np.bool_),
    )
