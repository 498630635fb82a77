"""Measuring the feedback buckets of many guesses at once.

For a block of guesses, `exceeding[k, g]` counts the buckets of guess g that hold more than k
words. Summed from the end, row k counts the words beyond the first k of their bucket. Any sum over
buckets is a weighted sum of those rows, with few weights that are not zero, which is SIMD work.
The sums are whole numbers held in floats, so they are exact.
"""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints, Unsigned
from evolve.engine.compiling import inner, kernel

PAIRWISE_LIMIT = 64  # up to here, comparing all pairs in SIMD beats counting one by one
PAIRWISE_BLOCK = 1024
COUNTING_BLOCK = 256
COUNTING_LANES = 32  # guesses whose bucket sizes fit the first-level cache together


class Scratch(NamedTuple):
    """Working space for one block. `exceeding` and `sizes` are all zero between blocks."""

    exceeding: Unsigned
    ranks: Unsigned
    sizes: Unsigned  # by pattern and lane
    beyond: Unsigned
    largest: Unsigned


@kernel
def measure_buckets(
    table: Unsigned, rows: Ints, first: int, bends: Floats, scratch: Scratch, out: Floats
) -> None:
    """Write, for guesses from `first` on, what their buckets are worth.

    `bends[f]` is the second difference of a bucket's worth to feature f, by size. Row
    `len(bends)` of `out` gets the size of the largest bucket, and any later rows zero.
    """
    block = scratch.exceeding.shape[1]
    for start in range(0, out.shape[1], block):
        end = min(start + block, out.shape[1])
        if len(rows) <= PAIRWISE_LIMIT:
            depth = _rank_pairwise(table, rows, first + start, first + end, scratch)
        else:
            depth = _rank_by_counting(table, rows, first + start, first + end, scratch)
        for feature in range(len(out)):
            out[feature, start:end][:] = 0
        beyond, largest = scratch.beyond[: end - start], scratch.largest[: end - start]
        beyond[:], largest[:] = 0, 0
        for level in range(depth - 1, -1, -1):
            _drain(scratch.exceeding[level], beyond, largest)
            for feature in range(len(bends)):
                if bends[feature, level]:
                    _add_multiple(out[feature, start:end], beyond, bends[feature, level])
        _add_multiple(out[len(bends), start:end], largest, 1.0)


@inner
def _drain(buckets: Unsigned, beyond: Unsigned, largest: Unsigned) -> None:
    for guess in range(len(beyond)):
        beyond[guess] += buckets[guess]
        largest[guess] += buckets[guess] != 0
        buckets[guess] = 0


@inner
def _add_multiple(totals: Floats, counts: Unsigned, factor: float) -> None:
    for guess in range(len(totals)):
        totals[guess] += factor * np.int32(counts[guess])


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
    sizes, deepest = scratch.sizes, np.uint16(0)
    for offset in range(0, end - start, COUNTING_LANES):
        first, exceeding = start + offset, scratch.exceeding[:, offset:]
        for row in rows:
            patterns = table[row, first : min(first + COUNTING_LANES, end)]
            for lane in range(len(patterns)):
                cell = np.uint32(np.uint32(patterns[lane]) * COUNTING_LANES + lane)
                rank = sizes[cell]
                sizes[cell] = rank + 1
                exceeding[rank, lane] += 1
        for used in range(len(sizes)):
            deepest = max(deepest, sizes[used])
            sizes[used] = 0
    return int(np.int64(deepest))
