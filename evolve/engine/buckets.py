"""Measuring the feedback buckets of many guesses at once.

Most features are a sum, over a guess's buckets, of some value of the bucket's size. Such a sum can
be had without listing the buckets. A word's *rank* is the number of earlier words in its bucket,
and beyond(k) is the number of words of rank k or more. Then the sum is that of beyond(k) times the
value's second difference at k, over all k.

Take buckets of 3 and 1 words, and the value size². The ranks are 0, 1, 2 and 0, so beyond is 4, 2,
1. The values 1, 4, 9 rise by 1, 3, 5, and those by 1, 2, 2. And 4*1 + 2*2 + 1*2 = 10 = 3² + 1².

Most second differences are zero, and each of the others is one SIMD pass over the guesses. With
weights, beyond(k) adds up the words' weights instead. The sums are whole numbers held in floats,
so they are exact. A second, narrower counter is in `screening.py`, which says why.
"""

import math
from typing import NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, Unsigned, WordIds
from evolve.engine.compiling import inner, kernel
from evolve.engine.kernels.weights import total_weight, weight_of
from evolve.engine.kernels.words import TILE, Words, copy_tile

PAIRWISE_LIMIT = 64  # up to here, comparing all pairs in SIMD beats counting one by one
COUNTING_LANES = 32  # guesses whose bucket sizes fit the first-level cache together

# The kinds of feature. BY_RANK is a sum as above. WIN and COMMON are the weight of a guess that is
# a candidate, and that times its commonness. The last three are of each bucket's *mass*: the total
# weight of its words.
BY_RANK, WIN, COMMON, LARGEST, ENTROPY, SQUARES = range(6)
LOG_SCALE = 2**16


class FeatureTables(NamedTuple):
    """Some features of buckets, as numbers that a kernel can read."""

    kinds: Ints
    second_differences: Floats  # of a bucket's value, by feature and rank
    ceilings: Floats  # by sign, feature and size: the most value a word in any bucket up to that
    times_size: Bools  # whether a feature is multiplied by the number of candidates
    commonness: Ints
    last_rank: int  # all later ones add the same, and so can share its row


class Scratch(NamedTuple):
    """Working space for one block. Counts and masses are all zero between blocks."""

    at_rank: Unsigned  # by rank and guess: the weight of the words of that rank
    ranks: Unsigned  # by guess: the rank of one word
    sizes: Unsigned  # by pattern and lane, which is one of the guesses counted together
    masses: Unsigned  # the same, by weight
    lane_totals: Ints
    beyond: Unsigned  # by guess
    largest: Unsigned  # by guess: the size of its largest bucket
    tile: Unsigned  # by candidate and guess
    rows: Ints  # by candidate: its row of the table that is being read
    is_candidate: Bools


@kernel
def measure_guesses(
    words: Words,
    tables: FeatureTables,
    candidates: WordIds,
    guesses: WordIds,
    scratch: Scratch,
    out: Floats,
) -> None:
    """Write a column of features for each guess. It can win if `scratch.is_candidate` says so."""
    size = len(candidates)
    rows = scratch.rows[: len(candidates)]
    if len(tables.kinds) == 0:
        return
    for start in range(0, len(guesses), TILE):
        part = guesses[start : start + TILE]
        table, first = _patterns(words, candidates, part, rows, scratch)
        span = (first, first + len(part))
        _measure_ranks(table, rows, span, words.weights, candidates, tables, scratch, out, start)
        for feature, kind in enumerate(tables.kinds):
            row = out[feature, start : start + len(part)]
            if kind in (WIN, COMMON):
                for place, guess in enumerate(part):
                    if scratch.is_candidate[guess]:
                        factor = tables.commonness[guess] if kind == COMMON else 1
                        row[place] = weight_of(words.weights, guess) * factor
            elif kind != BY_RANK:
                _measure_masses(table, rows, span, words.weights, candidates, kind, scratch, row)
            if tables.times_size[feature]:
                for place in range(len(row)):
                    row[place] *= size


@inner
def write_ideal(
    words: Words, tables: FeatureTables, candidates: WordIds, signs: Floats, out: Floats
) -> None:
    """Write values, times `signs`, that no guess but a candidate can exceed.

    No split beats putting every word in the size of bucket that has the most value per word.
    """
    size = len(candidates)
    total = total_weight(words.weights, candidates)
    for feature, kind in enumerate(tables.kinds):
        out[feature] = tables.ceilings[int(signs[feature] < 0), feature, size - 1] * total
        if kind >= LARGEST:
            apart = 0  # the feature if every word had a bucket to itself
            for word in candidates:
                apart = _with_bucket(apart, weight_of(words.weights, word), kind)
            out[feature] = -apart if signs[feature] > 0 else np.inf
        if tables.times_size[feature]:
            out[feature] *= size


@inner
def _patterns(
    words: Words, candidates: WordIds, guesses: WordIds, rows: Ints, scratch: Scratch
) -> tuple[Unsigned, int]:
    """Return a table in whose `rows` the guesses are neighbours, and the first one's column."""
    first = np.int64(guesses[0])
    are_neighbours = True
    for place in range(len(guesses)):
        are_neighbours &= guesses[place] == first + place
    is_in_place = are_neighbours and len(candidates) <= PAIRWISE_LIMIT
    for place, word in enumerate(candidates):
        rows[place] = words.row_of[word] if is_in_place else place
        if not are_neighbours:
            whole = words.table[words.row_of[word]]
            gathered = scratch.tile[place]
            for column in range(len(guesses)):
                gathered[column] = whole[guesses[column]]
    if are_neighbours and not is_in_place:
        copy_tile(words, candidates, int(first), int(first) + len(guesses), scratch.tile)
    return (words.table, int(first)) if is_in_place else (scratch.tile, 0)


@inner
def _measure_ranks(
    table: Unsigned,
    rows: Ints,
    span: tuple[int, int],
    weights: Ints | None,
    candidates: WordIds,
    tables: FeatureTables,
    scratch: Scratch,
    out: Floats,
    start: int,
) -> None:
    """Write the features that are BY_RANK, and zeros for the others."""
    width = span[1] - span[0]
    is_wanted = False
    for feature, kind in enumerate(tables.kinds):
        out[feature, start : start + width][:] = 0
        is_wanted |= kind == BY_RANK or (kind == LARGEST and weights is None)
    if not is_wanted:
        return
    if len(rows) <= PAIRWISE_LIMIT:
        depth = _rank_pairwise(table, rows, span, weights, candidates, scratch)
    else:
        depth = _rank_by_counting(table, rows, span, weights, candidates, tables.last_rank, scratch)
    beyond = scratch.beyond[:width]
    largest = scratch.largest[:width]
    beyond[:] = 0
    largest[:] = 0
    for level in range(depth - 1, -1, -1):
        _drain(scratch.at_rank[level], beyond, largest)
        for feature in range(len(tables.kinds)):
            if tables.second_differences[feature, level]:
                totals = out[feature, start : start + width]
                _add_multiple(totals, beyond, tables.second_differences[feature, level])


@inner
def _drain(buckets: Unsigned, beyond: Unsigned, largest: Unsigned) -> None:
    """Move the words of one rank into `beyond`. Any word there makes the largest bucket larger."""
    for guess in range(len(beyond)):
        beyond[guess] += buckets[guess]
        largest[guess] += buckets[guess] != 0
        buckets[guess] = 0


@inner
def _add_multiple(totals: Floats, counts: Unsigned, factor: float) -> None:
    for guess in range(len(totals)):
        totals[guess] += factor * np.int32(counts[guess])


@inner
def _rank_pairwise(
    table: Unsigned,
    rows: Ints,
    span: tuple[int, int],
    weights: Ints | None,
    candidates: WordIds,
    scratch: Scratch,
) -> int:
    """Fill `at_rank` by comparing each word with every earlier one. Return the rows used."""
    start, end = span
    depth = 0
    ranks = scratch.ranks[: end - start]
    for word in range(len(rows)):
        patterns = table[rows[word], start:end]
        weight = weight_of(weights, candidates[word])
        ranks[:] = 0
        for earlier in range(word):
            others = table[rows[earlier], start:end]
            for guess in range(len(ranks)):
                ranks[guess] += patterns[guess] == others[guess]
        for level in range(depth + 1):
            found = _count_rank(ranks, np.uint8(level), weight, scratch.at_rank[level])
            depth += found and level == depth
    return depth


@inner
def _count_rank(ranks: Unsigned, rank: np.uint8, weight: int, buckets: Unsigned) -> bool:
    """Add a word's weight under each guess that gives it that rank, and say if any does."""
    found = False
    for guess in range(len(ranks)):
        matches = ranks[guess] == rank
        buckets[guess] += matches * weight
        found |= matches
    return found


@inner
def _rank_by_counting(
    table: Unsigned,
    rows: Ints,
    span: tuple[int, int],
    weights: Ints | None,
    candidates: WordIds,
    last_rank: int,
    scratch: Scratch,
) -> int:
    """Fill `at_rank` by keeping the size of each bucket so far. Return the rows used."""
    sizes = scratch.sizes
    deepest = np.uint16(0)
    last = np.uint16(last_rank)
    for first in range(span[0], span[1], COUNTING_LANES):
        at_rank = scratch.at_rank[:, first - span[0] :]
        for word in range(len(rows)):
            patterns = table[rows[word], first : min(first + COUNTING_LANES, span[1])]
            weight = weight_of(weights, candidates[word])
            for lane in range(len(patterns)):
                cell = np.uint32(np.uint32(patterns[lane]) * COUNTING_LANES + lane)
                rank = sizes[cell]
                sizes[cell] = rank + (rank < last)
                at_rank[rank, lane] += weight
        for used in range(len(sizes)):
            deepest = max(deepest, sizes[used])
            sizes[used] = 0
    return min(int(np.int64(deepest)) + 1, len(rows))


@inner
def _measure_masses(
    table: Unsigned,
    rows: Ints,
    span: tuple[int, int],
    weights: Ints | None,
    candidates: WordIds,
    kind: int,
    scratch: Scratch,
    out: Floats,
) -> None:
    """Write a feature of each bucket's whole weight. Without weights, only LARGEST is such."""
    if weights is None:
        _add_multiple(out, scratch.largest, -1.0)
        return
    masses = scratch.masses
    totals = scratch.lane_totals
    for first in range(span[0], span[1], COUNTING_LANES):
        last = min(first + COUNTING_LANES, span[1])
        for word in range(len(rows)):
            patterns = table[rows[word], first:last]
            weight = np.uint32(weights[candidates[word]])
            for lane in range(len(patterns)):
                masses[np.uint32(np.uint32(patterns[lane]) * COUNTING_LANES + lane)] += weight
        totals[:] = 0
        # Reach the buckets by their words or by their patterns, whichever are fewer.
        if len(rows) * COUNTING_LANES < len(masses):
            for word in range(len(rows)):
                patterns = table[rows[word], first:last]
                mass = weights[candidates[word]]
                alone = _with_bucket(0, mass, kind)
                for lane in range(len(patterns)):
                    cell = np.uint32(np.uint32(patterns[lane]) * COUNTING_LANES + lane)
                    if masses[cell] == mass and kind != LARGEST:  # which saves a logarithm
                        totals[lane] += alone
                    elif masses[cell]:
                        totals[lane] = _with_bucket(totals[lane], np.int64(masses[cell]), kind)
                    masses[cell] = 0
        else:
            for at in range(len(masses)):
                if masses[at]:
                    lane = at % COUNTING_LANES
                    totals[lane] = _with_bucket(totals[lane], np.int64(masses[at]), kind)
                    masses[at] = 0
        for lane in range(last - first):
            out[first - span[0] + lane] = -totals[lane]


@inner
def _with_bucket(total: int, mass: np.int64 | int, kind: int) -> int:
    """Return a feature's total with one more bucket.

    Whole numbers add up the same in any order, so guesses that split alike tie exactly.
    """
    if kind == ENTROPY:
        return int(total + np.int64(mass * math.log2(mass) * LOG_SCALE + 0.5))
    return int(total + mass * mass if kind == SQUARES else max(total, mass))
