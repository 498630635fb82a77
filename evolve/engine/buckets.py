"""Measuring the feedback buckets of many guesses at once.

Most features are a sum, over a guess's buckets, of some value of the bucket's size. Such a sum can
be had without listing the buckets. A word's *ordinal* is the number of earlier words in its bucket,
and beyond(k) is the number of words of ordinal k or more. Then the sum is that of beyond(k) times
the value's second difference at k, over all k.

Take buckets of 3 and 1 words, and the value size². The ordinals are 0, 1, 2 and 0, so beyond is 4,
2, 1. The values 1, 4, 9 rise by 1, 3, 5, and those by 1, 2, 2. And 4*1 + 2*2 + 1*2 = 10 = 3² + 1².

Most second differences are zero, and each of the others is one SIMD pass over the guesses. With
weights, beyond(k) adds up the words' weights instead. The sums are whole numbers held in floats,
so they are exact. A second, narrower counter is in `screening.py`, which says why.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, Unsigned, WordIds
from evolve.engine.compiling import inner
from evolve.engine.feedback import Words, letter_at
from evolve.engine.pattern_table import Patterns, weight_of
from evolve.engine.primitives import (
    USED,
    as_int,
    copy,
    dtype_for,
    empty,
    holds,
    view,
    zeros,
)
from evolve.engine.threads import Room

STRIP = 1024  # guesses that are measured together
LANES = 32  # guesses whose bucket sizes fit the first-level cache together
_PAIRWISE_LIMIT = 64  # up to here, comparing all pairs in SIMD beats counting one by one
_STAGGER = 64  # rows a power of two apart would all fall in the same few sets of the cache
_LETTERS = 256  # that a byte of a packed word can hold

# The kinds of feature. BY_ORDINAL is a sum as above. WIN and COMMON are the weight of a guess that
# is a candidate, and that times its commonness. GREENS adds up the green tiles that the candidates
# would give it. The last three are of each bucket's *mass*: the total weight of its words.
BY_ORDINAL, WIN, COMMON, GREENS, LARGEST, ENTROPY, SQUARES = range(7)
LOG_SCALE = 2**16


class Measuring(NamedTuple):
    """Some features of buckets, as numbers that a kernel can read."""

    patterns: Patterns
    kinds: Ints
    second_differences: Floats  # of a bucket's value, by feature and ordinal
    times_size: Bools  # whether a feature is multiplied by the number of candidates
    commonness: Ints
    last_ordinal: int  # all later ones add the same, and so can share its row


class Strip(NamedTuple):
    """The patterns of some guesses: candidate c gives guess g table[rows[c], first + g]."""

    table: Unsigned
    rows: Ints
    first: int
    width: int


@inner
def strip_of(
    patterns: Patterns, candidates: WordIds, guesses: WordIds, in_place: bool, room: Room
) -> Strip:
    """Return the whole table, if it may be read `in_place` and the guesses are neighbours there.

    Otherwise return a copy. Counting reads a few guesses of every row, which is three times as fast
    from a compact one. Each row goes on with zeros, so that the last guesses still fill the lanes.
    """
    first = as_int(guesses[0])
    are_neighbours = True
    for place in range(len(guesses)):
        are_neighbours &= guesses[place] == first + place
    rows = empty(room, len(candidates), np.int64)
    if in_place and are_neighbours:
        for place, word in enumerate(candidates):
            rows[place] = patterns.row_of[word]
        return Strip(patterns.table, rows, first, len(guesses))
    table = empty(room, (len(candidates), len(guesses) + _STAGGER), patterns.table.dtype)
    for place, word in enumerate(candidates):
        rows[place] = place
        whole = patterns.table[patterns.row_of[word]]
        row = table[place]
        view(row, len(guesses), LANES, table.dtype)[:] = 0
        if are_neighbours:
            copy(whole[first : first + len(guesses)], row)
        else:
            for column in range(len(guesses)):
                row[column] = whole[guesses[column]]
    return Strip(table, rows, as_int(0), len(guesses))


@inner
def row_of(strip: Strip, place: int, lane: int, width: int) -> Unsigned:
    """Return one candidate's patterns for so many guesses, from that `lane` on."""
    row = strip.table[np.uint64(strip.rows[place])]
    patterns: Unsigned = view(row, strip.first + lane, width, row.dtype)
    return patterns


@inner
def write_ordinals(strip: Strip, place: int, ordinals: Unsigned) -> None:
    """Write a candidate's ordinal under each guess, by comparing it with every earlier one."""
    own = row_of(strip, place, 0, strip.width)
    first = row_of(strip, 0, 0, strip.width)
    is_odd = place % 2 == 1
    for guess in range(strip.width):
        ordinals[guess] = is_odd & (own[guess] == first[guess])
    for earlier in range(place % 2, place, 2):  # two at once halves the stores
        first = row_of(strip, earlier, 0, strip.width)
        second = row_of(strip, earlier + 1, 0, strip.width)
        for guess in range(strip.width):
            ordinals[guess] += (own[guess] == first[guess]) + (own[guess] == second[guess])


@inner
def counter_of(pattern: Any, lane: int) -> Any:
    """Return the place of a bucket in an array that is by pattern and then by lane."""
    return np.uint32(np.uint32(pattern) * LANES + lane)


@inner
def flagged(words: Words, some: WordIds, room: Room) -> Bools:
    """Return a flag for every legal guess, set for some."""
    flags: Bools = zeros(room, len(words.packed), np.bool_)
    for word in some:
        flags[word] = True
    return flags


@inner
def measure_strip(
    words: Words,
    measuring: Measuring,
    candidates: WordIds,
    is_candidate: Bools,
    guesses: WordIds,
    out: Floats,
    room: Room,
) -> None:
    """Write a row for each feature, with a value for each of up to STRIP guesses.

    If none of them can win, `is_candidate` may be empty.
    """
    used = room[USED]
    word_weights = measuring.patterns.word_weights
    width = len(guesses)
    largest = zeros(room, width, np.uint16)
    needs_ordinals = False
    for feature, kind in enumerate(measuring.kinds):
        out[feature][:width] = 0
        needs_ordinals |= kind == BY_ORDINAL or (kind == LARGEST and not _is_weighted(word_weights))
    in_place = len(candidates) <= _PAIRWISE_LIMIT
    strip = strip_of(measuring.patterns, candidates, guesses, in_place, room)
    if needs_ordinals:
        _add_up_ordinals(words, measuring, candidates, strip, largest, out, room)
    for feature, kind in enumerate(measuring.kinds):
        row = out[feature]
        if kind in (WIN, COMMON):
            for place, guess in enumerate(guesses if len(is_candidate) else guesses[:0]):
                if is_candidate[guess]:
                    factor = measuring.commonness[guess] if kind == COMMON else 1
                    row[place] = weight_of(word_weights, guess) * factor
        elif kind == GREENS:
            _count_greens(words, word_weights, candidates, guesses, row, room)
        elif kind != BY_ORDINAL:
            _measure_masses(words, strip, word_weights, candidates, kind, largest, row, room)
        if measuring.times_size[feature]:
            for place in range(width):
                row[place] *= len(candidates)
    room[USED] = used


@inner
def letters_by_slot(
    words: Words, word_weights: Ints | None, candidates: WordIds, room: Room
) -> Unsigned:
    """Return the weight of the candidates that have each letter, by slot."""
    totals: Unsigned = zeros(room, (words.length, _LETTERS), np.uint32)
    for word in candidates:
        for slot in range(words.length):
            totals[slot, letter_at(words.packed[word], slot)] += weight_of(word_weights, word)
    return totals


@inner
def _count_greens(
    words: Words,
    word_weights: Ints | None,
    candidates: WordIds,
    guesses: WordIds,
    out: Floats,
    room: Room,
) -> None:
    totals = letters_by_slot(words, word_weights, candidates, room)
    for place, guess in enumerate(guesses):
        greens = 0
        for slot in range(words.length):
            greens += totals[slot, letter_at(words.packed[guess], slot)]
        out[place] = greens


@inner
def _is_weighted(word_weights: Ints | None) -> bool:
    return word_weights is not None


@inner
def _add_up_ordinals(
    words: Words,
    measuring: Measuring,
    candidates: WordIds,
    strip: Strip,
    largest: Unsigned,
    out: Floats,
    room: Room,
) -> None:
    """Write the features that are BY_ORDINAL, and the size of each guess's largest bucket."""
    word_weights = measuring.patterns.word_weights
    is_pairwise = len(candidates) <= _PAIRWISE_LIMIT
    levels = len(candidates) if is_pairwise else min(len(candidates), measuring.last_ordinal + 1)
    # By ordinal and guess: the weight of the words with that ordinal.
    dtype = dtype_for(word_weights, np.uint16, np.uint32)
    shape = (levels, strip.width + _STAGGER)
    if is_pairwise:
        at_ordinal = zeros(room, shape, dtype)
        depth = _ordinals_pairwise(strip, word_weights, candidates, at_ordinal, room)
    else:
        at_ordinal = empty(room, shape, dtype)  # of which few rows will be needed
        depth = _ordinals_by_counting(words, strip, word_weights, candidates, at_ordinal, room)
    wants_largest = holds(measuring.kinds, LARGEST)
    beyond = zeros(room, strip.width, dtype)
    for level in range(depth - 1, -1, -1):
        of_level = at_ordinal[level]
        for guess in range(strip.width):
            beyond[guess] += of_level[guess]
        for guess in range(strip.width if wants_largest else 0):
            largest[guess] += of_level[guess] != 0
        for feature in range(len(measuring.kinds)):
            factor = measuring.second_differences[feature, level]
            if factor:
                totals = out[feature]
                for guess in range(strip.width):
                    totals[guess] += factor * np.int32(beyond[guess])


@inner
def _ordinals_pairwise(
    strip: Strip, word_weights: Ints | None, candidates: WordIds, at_ordinal: Unsigned, room: Room
) -> int:
    """Fill `at_ordinal` by comparing all pairs of words, and return the number of rows used."""
    ordinals = empty(room, strip.width, np.uint8)
    depth = 0
    for place, word in enumerate(candidates):
        weight = weight_of(word_weights, word)
        write_ordinals(strip, place, ordinals)
        highest = np.uint8(0)
        for guess in range(len(ordinals)):
            highest = max(highest, ordinals[guess])
        depth = max(depth, as_int(highest) + 1)
        for level in range(as_int(highest) + 1):
            of_level = at_ordinal[level]
            for guess in range(len(ordinals)):
                of_level[guess] += (ordinals[guess] == np.uint8(level)) * weight
    return depth


@inner
def _ordinals_by_counting(
    words: Words,
    strip: Strip,
    word_weights: Ints | None,
    candidates: WordIds,
    at_ordinal: Unsigned,
    room: Room,
) -> int:
    """Fill `at_ordinal` by keeping each bucket's size so far. Return the number of rows used."""
    sizes = zeros(room, words.patterns * LANES, np.uint16)
    of_lanes = zeros(room, len(candidates) * LANES, at_ordinal.dtype)  # by ordinal and lane
    levels = len(at_ordinal)  # the last takes all later ordinals too
    depth = 0
    for first in range(0, strip.width, LANES):
        for place, word in enumerate(candidates):
            patterns = row_of(strip, place, first, LANES)
            weight = weight_of(word_weights, word)
            for lane in range(len(patterns)):
                counter = counter_of(patterns[lane], lane)
                ordinal = sizes[counter]
                sizes[counter] = ordinal + 1
                of_lanes[counter_of(ordinal, lane)] += weight
        largest = np.uint16(0)
        for counter in range(len(sizes)):
            largest = max(largest, sizes[counter])
            sizes[counter] = 0
        while depth < min(as_int(largest), levels):
            at_ordinal[depth][:] = 0
            depth += 1
        for level in range(as_int(largest)):
            counted = view(
                of_lanes, level * LANES, min(LANES, strip.width - first), at_ordinal.dtype
            )
            totals = view(at_ordinal[min(level, levels - 1)], first, len(counted), at_ordinal.dtype)
            for lane in range(len(counted)):
                totals[lane] += counted[lane]
        of_lanes[: largest * LANES] = 0
    return depth


@inner
def _measure_masses(
    words: Words,
    strip: Strip,
    word_weights: Ints | None,
    candidates: WordIds,
    kind: int,
    largest: Unsigned,
    out: Floats,
    room: Room,
) -> None:
    """Write a feature of each bucket's whole weight. Without weights, only LARGEST is such."""
    if word_weights is None:
        for guess in range(strip.width):
            out[guess] = 0.0 - largest[guess]
        return
    masses = zeros(room, words.patterns * LANES, np.uint32)
    totals = empty(room, LANES, np.int64)
    for first in range(0, strip.width, LANES):
        width = min(LANES, strip.width - first)
        for place, word in enumerate(candidates):
            patterns = row_of(strip, place, first, width)
            weight = np.uint32(word_weights[word])
            for lane in range(len(patterns)):
                masses[counter_of(patterns[lane], lane)] += weight
        totals[:] = 0
        # Reach the buckets by their words or by their patterns, whichever are fewer.
        if len(candidates) < words.patterns:
            for place, word in enumerate(candidates):
                patterns = row_of(strip, place, first, width)
                mass = word_weights[word]
                alone = with_bucket(0, mass, kind)
                for lane in range(len(patterns)):
                    counter = counter_of(patterns[lane], lane)
                    if masses[counter] == mass and kind != LARGEST:  # which saves a logarithm
                        totals[lane] += alone
                    elif masses[counter]:
                        totals[lane] = with_bucket(totals[lane], as_int(masses[counter]), kind)
                    masses[counter] = 0
        else:
            for at in range(len(masses)):
                if masses[at]:
                    totals[at % LANES] = with_bucket(totals[at % LANES], as_int(masses[at]), kind)
                    masses[at] = 0
        for lane in range(width):
            out[first + lane] = -totals[lane]


@inner
def with_bucket(total: int, mass: int, kind: int) -> int:
    """Return a feature's total with one more bucket.

    Whole numbers add up the same in any order, so guesses that split alike tie exactly.
    """
    if kind == ENTROPY:
        return int(total + as_int(mass * math.log2(mass) * LOG_SCALE + 0.5))
    return int(total + mass * mass if kind == SQUARES else max(total, mass))
