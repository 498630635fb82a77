"""Features of the buckets into which a guess sorts the candidates. More is always better.

Most add up some value of each bucket's size. In a weighted game, think of a bucket as filling
heaviest word first: each word raises the value by some step, and that step is multiplied by the
word's weight. The value size² has steps 1, 3, 5, so words that weigh 10, 4 and 1 make
10*1 + 4*3 + 1*5. The count of buckets has steps 1, 0, 0, so they make 10.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from evolve.arrays import Floats, Ints, WordIds
from evolve.engine import buckets
from evolve.engine.features.base import Features
from evolve.engine.kernels import shortlists
from evolve.engine.kernels.shortlists import Wanted
from evolve.engine.kernels.user_values import UserValues
from evolve.engine.kernels.words import TILE, TILE_ROW, Words
from evolve.engine.lexicon import Lexicon
from evolve.engine.positions import Frontier, Position
from evolve.games.frequency import TOP_COMMONNESS


@dataclass(frozen=True)
class BucketSum:
    """A feature that adds up a whole-number `value` of each bucket's size."""

    name: str
    value: Callable[[Ints, Lexicon], Ints]
    divisor: Callable[[Lexicon], int] = lambda _: 1
    per_candidate: bool = False  # divided by the number of candidates
    weighted_as: int = buckets.BY_RANK  # its kind in a weighted game


BUCKET_COUNT = BucketSum("buckets", lambda size, _: np.ones_like(size))


@dataclass(frozen=True)
class BucketFeatures(Features):
    """Some sums over buckets, and then the extra features that are asked for."""

    sums: tuple[BucketSum, ...] = ()
    largest: bool = False  # adds minus the size of the largest bucket
    candidate_terms: bool = False  # adds whether a guess can win, and that times its commonness
    ignores_weights: bool = False

    @cached_property
    def extras(self) -> dict[str, int]:
        """The kind of each feature after the sums."""
        kinds = {}
        if self.largest:
            kinds["largest_bucket"] = buckets.LARGEST
        if self.candidate_terms:
            kinds["win_bonus"] = buckets.WIN
            kinds["common_word_bias"] = buckets.COMMON
        return kinds

    @cached_property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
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

    def units(self, lexicon: Lexicon, frontier: Frontier, places: Ints) -> Floats:
        """Return the units in which a word of average weight counts as 1."""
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
        candidates = position.candidates
        out = np.empty((len(self.names), len(guesses)))
        words, tables, scratch = self._kernel_inputs(lexicon, candidates, len(candidates))
        scratch.is_candidate[candidates] = True
        buckets.measure_guesses(words, tables, candidates, guesses, scratch, out)
        return out

    def most_added_by(self, lexicon: Lexicon, light: WordIds) -> Floats:
        """Return the most that a weighted position's last candidates can add to each feature."""
        assert lexicon.weights is not None
        weights = lexicon.weights[light]
        most = [_most_added_to(term, lexicon, weights) for term in self.sums]
        of_extras = {
            buckets.LARGEST: 0,
            buckets.WIN: weights[0],
            buckets.COMMON: weights[0] * lexicon.commonness.max(),
        }
        return np.array([*most, *(of_extras[kind] for kind in self.extras.values())], np.float64)

    def shortlists(
        self, lexicon: Lexicon, frontier: Frontier, wanted: Wanted, user: UserValues | None
    ) -> Iterator[tuple[Floats, Ints]]:
        """Yield the rows of some shortlists end to end, and how many each has."""
        most = int(frontier.candidate_counts()[wanted.places].max())
        words, tables, measuring = self._kernel_inputs(
            lexicon, frontier.candidates_in(wanted.places), most
        )
        guesses = len(lexicon.everything)
        features = wanted.signs.shape[1]
        scratch = shortlists.Scratch(
            legal=np.empty(guesses, np.uint16),
            features=np.empty((features, TILE)),
            of_all=np.empty((len(self.names), guesses)),
            ideal=np.empty(features),
            hopeful=np.empty(shortlists.SIFT_BLOCK, np.bool_),
        )
        counts = np.empty(len(wanted.places), np.int64)
        done = 0
        while done < len(counts):  # the kernel stops whenever `kept` may be too full
            start = done
            kept = np.empty((2 * guesses, features + 1))
            done = shortlists.list_by_buckets(
                words, tables, user, frontier, wanted, start, measuring, scratch, kept, counts
            )
            yield kept[: counts[start:done].sum()], counts[start:done]

    def _kernel_inputs(
        self, lexicon: Lexicon, hidden: WordIds, most: int
    ) -> tuple[Words, buckets.FeatureTables, buckets.Scratch]:
        words = lexicon.kernel_words(hidden, weighted=not self.ignores_weights)
        rounded_up = 2 ** most.bit_length()  # so that few tables are made
        tables = _tables(self, lexicon, rounded_up, words.weights is not None)
        return words, tables, _new_scratch(words, lexicon.pattern_count, most)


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
    best_from_rank_on = np.maximum.accumulate(steps[::-1])[::-1]
    lowest_ranks = np.arange(len(weights)) // patterns
    return float(weights @ best_from_rank_on[lowest_ranks])


@lru_cache(maxsize=256)
def _tables(
    features: BucketFeatures, lexicon: Lexicon, most: int, weighted: bool
) -> buckets.FeatureTables:
    """Return the tables for buckets of up to `most` words."""
    sizes = np.arange(1, most + 1)
    sums = features.sums
    extras = list(features.extras.values())
    kinds = [term.weighted_as if weighted else buckets.BY_RANK for term in sums] + extras
    values = np.zeros((len(kinds), most))
    for row, term in enumerate(sums):
        if kinds[row] == buckets.BY_RANK:
            values[row] = term.value(sizes, lexicon)
    second_differences = np.diff(np.diff(values, prepend=0.0), prepend=0.0)
    times_size = np.full(len(kinds), features.divides)
    times_size[: len(sums)] &= np.array([not term.per_candidate for term in sums], np.bool_)
    if features.largest and not weighted:  # which is found from the ranks, and so needs them all
        last_rank = most - 1
    else:
        last_rank = int(second_differences.nonzero()[1].max(initial=0))
    return buckets.FeatureTables(
        kinds=np.array(kinds, np.int64),
        second_differences=second_differences,
        ceilings=np.maximum.accumulate(np.array([values, -values]) / sizes, axis=2),
        times_size=times_size,
        commonness=lexicon.commonness if features.candidate_terms else np.zeros(0, np.int64),
        last_rank=last_rank,
    )


def _new_scratch(words: Words, patterns: int, most: int) -> buckets.Scratch:
    """Pages take no memory until they are written, and few of these ever are."""
    count = np.uint16 if words.weights is None else np.uint32
    cells = patterns * buckets.COUNTING_LANES
    return buckets.Scratch(
        at_rank=np.zeros((most, TILE_ROW), count),
        ranks=np.empty(TILE, np.uint8),
        sizes=np.zeros(cells, np.uint16),
        masses=np.zeros(0 if words.weights is None else cells, np.uint32),
        lane_totals=np.empty(buckets.COUNTING_LANES, np.int64),
        beyond=np.empty(TILE, count),
        largest=np.empty(TILE, np.uint16),
        tile=np.empty((most, TILE_ROW), words.table.dtype),
        rows=np.empty(most, np.int64),
        is_candidate=np.zeros(len(words.packed), np.bool_),
    )
