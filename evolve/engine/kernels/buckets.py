"""Measuring the feedback buckets of many guesses at once.

For a block of guesses, `exceeding[k, g]` is the weight of the words that have rank k under guess g.
Without weights, that counts the buckets of more than k words. Summed from the end, row k is the
words beyond the first k of their bucket. Any sum over buckets is a weighted sum of those rows, with
few weights that are not zero, which is SIMD work. The sums are whole numbers held in floats.
"""

import math
from typing import NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, Unsigned, WordIds
from evolve.engine.kernels.compiling import inner, kernel
from evolve.engine.kernels.promise import TILE, Words, copy_tile
from evolve.engine.kernels.weights import total_weight, weight_of

PAIRWISE_LIMIT = 64  # up to here, comparing all pairs in SIMD beats counting one by one
COUNTING_LANES = 32  # guesses whose bucket sizes fit the first-level cache together

# What a feature is. In a weighted game, the last three are of each bucket's whole weight.
BY_RANK, WIN, COMMON, LARGEST, ENTROPY, SQUARES = range(6)
_LOG_SCALE = 2**16


class Worth(NamedTuple):
    """What buckets are worth to each feature."""

    kinds: Ints
    bends: Floats  # by feature and size: the second difference of a bucket's worth
    ceilings: Floats  # by sign, feature and size: the most that a word adds in a bucket up to that
    times_size: Bools  # whether a feature is multiplied by the number of candidates
    commonness: Ints
    last_rank: int  # all later ones are worth the same, and so can share its row


class Scratch(NamedTuple):
    """Working space for one block. Counts and masses are all zero between blocks."""

    exceeding: Unsigned
    ranks: Unsigned
    sizes: Unsigned  # by pattern and lane
    masses: Unsigned  # the same, by weight
    lane_totals: Ints
    beyond: Unsigned
    largest: Unsigned
    tile: Unsigned  # by candidate and guess
    rows: Ints
    is_candidate: Bools


@kernel
def measure_guesses(
    words: Words,
    worth: Worth,
    candidates: WordIds,
    guesses: WordIds,
    scratch: Scratch,
    out: Floats,
) -> None:
    """Write a column of features for each guess. It can win if `scratch.is_candidate` says so."""
    size, rows = len(candidates), scratch.rows[: len(candidates)]
    for start in range(0, len(guesses) if len(worth.kinds) else 0, TILE):
        part = guesses[start : start + TILE]
        table, first = _patterns(words, candidates, part, rows, scratch)
        span = (first, first + len(part))
        _measure_ranks(table, rows, span, words.weights, candidates, worth, scratch, out, start)
        for feature, kind in enumerate(worth.kinds):
            row = out[feature, start : start + len(part)]
            if kind in (WIN, COMMON):
                for place, guess in enumerate(part):
                    if scratch.is_candidate[guess]:
                        factor = worth.commonness[guess] if kind == COMMON else 1
                        row[place] = weight_of(words.weights, guess) * factor
            elif kind != BY_RANK:
                _measure_masses(table, rows, span, words.weights, candidates, kind, scratch, row)
            if worth.times_size[feature]:
                for place in range(len(row)):
                    row[place] *= size


@inner
def write_ideal(
    words: Words, worth: Worth, candidates: WordIds, signs: Floats, out: Floats
) -> None:
    """Write values, times `signs`, that no guess but a candidate can exceed.

    No split beats putting every word in the size of bucket that is worth most per word.
    """
    size, total = len(candidates), total_weight(words.weights, candidates)
    for feature, kind in enumerate(worth.kinds):
        out[feature] = worth.ceilings[int(signs[feature] < 0), feature, size - 1] * total
        if kind >= LARGEST:
            apart = 0
            for word in candidates:
                apart = _with_bucket(apart, weight_of(words.weights, word), kind)
            out[feature] = -apart if signs[feature] > 0 else np.inf
        out[feature] *= size if worth.times_size[feature] else 1


@inner
def _patterns(
    words: Words, candidates: WordIds, guesses: WordIds, rows: Ints, scratch: Scratch
) -> tuple[Unsigned, int]:
    """Return a table in whose `rows` the guesses are neighbours, and the first one's column."""
    first, are_neighbours = np.int64(guesses[0]), True
    for place in range(len(guesses)):
        are_neighbours &= guesses[place] == first + place
    is_in_place = are_neighbours and len(candidates) <= PAIRWISE_LIMIT
    for place, word in enumerate(candidates):
        rows[place] = words.row_of[word] if is_in_place else place
        if not are_neighbours:
            whole, gathered = words.table[words.row_of[word]], scratch.tile[place]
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
    worth: Worth,
    scratch: Scratch,
    out: Floats,
    start: int,
) -> None:
    """Write the features that are BY_RANK, and zeros for the others."""
    width, is_wanted = span[1] - span[0], False
    for feature, kind in enumerate(worth.kinds):
        out[feature, start : start + width][:] = 0
        is_wanted |= kind == BY_RANK or (kind == LARGEST and weights is None)
    if not is_wanted:
        return
    if len(rows) <= PAIRWISE_LIMIT:
        depth = _rank_pairwise(table, rows, span, weights, candidates, scratch)
    else:
        depth = _rank_by_counting(table, rows, span, weights, candidates, worth.last_rank, scratch)
    beyond, largest = scratch.beyond[:width], scratch.largest[:width]
    beyond[:], largest[:] = 0, 0
    for level in range(depth - 1, -1, -1):
        _drain(scratch.exceeding[level], beyond, largest)
        for feature in range(len(worth.kinds)):
            if worth.bends[feature, level]:
                totals = out[feature, start : start + width]
                _add_multiple(totals, beyond, worth.bends[feature, level])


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
def _rank_pairwise(
    table: Unsigned,
    rows: Ints,
    span: tuple[int, int],
    weights: Ints | None,
    candidates: WordIds,
    scratch: Scratch,
) -> int:
    """Return the rows of `exceeding` that are used."""
    (start, end), depth = span, 0
    ranks = scratch.ranks[: end - start]
    for word in range(len(rows)):
        patterns, weight = table[rows[word], start:end], weight_of(weights, candidates[word])
        ranks[:] = 0
        for earlier in range(word):
            others = table[rows[earlier], start:end]
            for guess in range(len(ranks)):
                ranks[guess] += patterns[guess] == others[guess]
        for level in range(depth + 1):
            found = _count_rank(ranks, np.uint8(level), weight, scratch.exceeding[level])
            depth += found and level == depth
    return depth


@inner
def _count_rank(ranks: Unsigned, rank: np.uint8, weight: int, buckets: Unsigned) -> bool:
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
    sizes, deepest, last = scratch.sizes, np.uint16(0), np.uint16(last_rank)
    for first in range(span[0], span[1], COUNTING_LANES):
        exceeding = scratch.exceeding[:, first - span[0] :]
        for word in range(len(rows)):
            patterns = table[rows[word], first : min(first + COUNTING_LANES, span[1])]
            weight = weight_of(weights, candidates[word])
            for lane in range(len(patterns)):
                cell = np.uint32(np.uint32(patterns[lane]) * COUNTING_LANES + lane)
                rank = sizes[cell]
                sizes[cell] = rank + (rank < last)
                exceeding[rank, lane] += weight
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
    masses, totals = scratch.masses, scratch.lane_totals
    for first in range(span[0], span[1], COUNTING_LANES):
        last = min(first + COUNTING_LANES, span[1])
        for word in range(len(rows)):
            patterns, weight = table[rows[word], first:last], np.uint32(weights[candidates[word]])
            for lane in range(len(patterns)):
                masses[np.uint32(np.uint32(patterns[lane]) * COUNTING_LANES + lane)] += weight
        totals[:] = 0
        if len(rows) * COUNTING_LANES < len(masses):
            for word in range(len(rows)):
                patterns, own = table[rows[word], first:last], weights[candidates[word]]
                alone = _with_bucket(0, own, kind)
                for lane in range(len(patterns)):
                    cell = np.uint32(np.uint32(patterns[lane]) * COUNTING_LANES + lane)
                    if masses[cell] == own and kind != LARGEST:  # which saves a logarithm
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
    """Whole numbers add up the same in any order, so guesses that split alike tie exactly."""
    if kind == ENTROPY:
        return int(total + np.int64(mass * math.log2(mass) * _LOG_SCALE + 0.5))
    return int(total + mass * mass if kind == SQUARES else max(total, mass))
