"""Measuring the feedback buckets of many guesses at once.

For a block of guesses, `exceeding[k, g]` counts the buckets of guess g that hold more than k
words. Any sum over buckets is then a weighted sum of those rows, which is SIMD work. The sums are
whole numbers held in floats, so they are exact.
"""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints, Unsigned
from evolve.engine.compiling import inner, kernel

PAIRWISE_LIMIT = 64  # up to here, comparing all pairs in SIMD beats counting one by one
PAIRWISE_BLOCK = 1024
COUNTING_BLOCK = 32


class Scratch(NamedTuple):
    """Working space for one block."""

    exceeding: Unsigned
    ranks: Unsigned
    sizes: Unsigned  # guess, pattern


@kernel
def measure_buckets(
    table: Unsigned,
    rows: Ints,
    first: int,
    steps: Floats,
    scratch: Scratch,
    largest: Floats,
    out: Floats,
) -> None:
    """Add up, for guesses from `first` on, what their buckets are worth and the largest's size.

    `steps[f, k]` is what a bucket's word number k + 1 adds to feature f.
    """
    block = scratch.exceeding.shape[1]
    for start in range(0, len(largest), block):
        end = min(start + block, len(largest))
        if len(rows) <= PAIRWISE_LIMIT:
            depth = _rank_pairwise(table, rows, first + start, first + end, scratch)
        else:
            depth = _rank_by_counting(table, rows, first + start, first + end, scratch)
        for level in range(depth):
            buckets = scratch.exceeding[level, : end - start]
            for feature in range(len(steps)):
                if steps[feature, level]:
                    _add_multiple(out[feature, start:end], buckets, steps[feature, level])
            _add_presence(largest[start:end], buckets)
            buckets[:] = 0


@inner
def _add_multiple(totals: Floats, buckets: Unsigned, step: float) -> None:
    for guess in range(len(totals)):
        totals[guess] += step * np.int32(buckets[guess])


@inner
def _add_presence(totals: Floats, buckets: Unsigned) -> None:
    for guess in range(len(totals)):
        totals[guess] += 1.0 if buckets[guess] else 0.0


@inner
def _rank_pairwise(table: Unsigned, rows: Ints, start: int, end: int, scratch: Scratch) -> int:
    """A word's rank is how many earlier words share its bucket. Returns the rows used."""
    ranks, depth = scratch.ranks[: end - start], 0
    for word in range(len(rows)):
        patterns = table[rows[word], start:end]
        ranks[:] = 0
        for earlier in range(word):
            others = table[rows[earlier], start:end]
            for guess in range(len(ranks)):
                ranks[guess] += patterns[guess] == others[guess]
        for level in range(depth + 1):
            if _count_rank(ranks, np.uint8(level), scratch.exceeding[level]) and level == depth:
                depth += 1
    return depth


@inner
def _count_rank(ranks: Unsigned, rank: np.uint8, buckets: Unsigned) -> bool:
    found = False
    for guess in range(len(ranks)):
        matches = ranks[guess] == rank
        buckets[guess] += matches
        found |= matches
    return found


@inner
def _rank_by_counting(table: Unsigned, rows: Ints, start: int, end: int, scratch: Scratch) -> int:
    sizes, exceeding, deepest = scratch.sizes, scratch.exceeding, np.uint16(0)
    for row in rows:
        patterns = table[row, start:end]
        for guess in range(len(patterns)):
            rank = sizes[guess, patterns[guess]]
            sizes[guess, patterns[guess]] = rank + 1
            exceeding[rank, guess] += 1
    for guess in range(end - start):
        for number in range(sizes.shape[1]):
            deepest = max(deepest, sizes[guess, number])
            sizes[guess, number] = 0
    return int(np.int64(deepest))
