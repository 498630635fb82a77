"""Screening all guesses for the few that split a position best, for a policy to choose among.

Among n candidates, a guess's *split score* is its number of buckets, plus 1 if it is a candidate,
less the sum of its buckets' squared sizes over 2n. A probe that splits four words 2, 1, 1 scores
3 - 6/8. Here scores are multiplied by 2n, to be whole.

Two counts give the score: the buckets, and the *clashes*, which are the pairs of candidates that
share a bucket. Both follow from each word's *rank*, the number of earlier words in its bucket: a
word of rank 0 opens a bucket, and a word of rank r makes r clashes. With weights, a bucket counts
as its heaviest word, a candidate as its own weight, and a clash as the lighter of its pair.

`buckets.py` can count the same, but it keeps a row for every rank and sums in floats, where two
narrow whole numbers a guess are enough here. It takes about three times as long for up to 30
candidates, and 1.4 to 2 times for 100 to 300, so this module has a counter of its own.
"""

from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints, Unsigned, WordIds
from evolve.engine.compiling import inner
from evolve.engine.feedback import Packed, as_seen, is_legal, pattern
from evolve.engine.kernels.weights import total_weight, weight_of
from evolve.engine.kernels.words import TILE, TILE_ROW, Words, copy_tile

PAIRWISE_LIMIT = 160  # up to here, comparing all pairs in SIMD beats counting one by one
BLOCK = 2048  # guesses that are compared pair by pair together
LANES = 32  # guesses that are counted together
_FEW = 32  # candidates, whose own splits are worth looking at before all others
_SIFT = 128  # guesses that are passed over together, if the best of them falls short
_PROBE = 2**16  # added to a word's number, it sorts probes after candidates


class Scratch(NamedTuple):
    """Working space for one position. `sizes` and `places` are all zero between positions."""

    buckets: Unsigned  # by guess
    clashes: Unsigned  # by guess: the pairs of candidates that share a bucket
    places: Unsigned  # by guess: its place among the candidates, from 1
    ranks: Unsigned  # these three are for one block
    block_buckets: Unsigned
    block_clashes: Unsigned
    sizes: Unsigned  # by pattern and lane
    tile: Unsigned  # by candidate and guess
    best: Ints  # the guesses kept
    merits: Floats  # what they are ordered by: see `_offer`
    scores: Ints  # their split scores


def new_scratch(words: Words, patterns: int, keep: int, most: int) -> Scratch:
    """Return working space for keeping up to `keep` guesses, among up to `most` candidates."""
    guesses = len(words.packed)
    weighted = words.weights is not None
    tile_rows = most if most > PAIRWISE_LIMIT else 0
    return Scratch(
        buckets=np.empty(guesses, np.uint32 if weighted else np.uint16),
        clashes=np.empty(guesses, np.uint64 if weighted else np.uint32),
        places=np.zeros(guesses, np.uint16),
        ranks=np.empty(BLOCK, np.uint8),
        block_buckets=np.empty(BLOCK, np.uint32 if weighted else np.uint8),
        block_clashes=np.empty(BLOCK, np.uint64 if weighted else np.uint16),
        sizes=np.zeros(patterns * LANES, np.uint16),
        tile=np.empty((tile_rows, TILE_ROW), words.table.dtype),
        best=np.empty(keep + 1, np.int64),
        merits=np.empty(keep + 1),
        scores=np.empty(keep + 1, np.int64),
    )


@inner
def split_by_candidates(words: Words, candidates: WordIds, scratch: Scratch) -> int:
    """Measure the candidates as guesses, and return the first that wins most, now and next turn."""
    if len(candidates) > _FEW:
        _split_by_all(words, words.weights, candidates, scratch)
    best = np.int64(candidates[0])
    most = np.int64(0)
    for guess in candidates:
        if len(candidates) <= _FEW:
            _split_by_one(words, candidates, guess, scratch)
        wins = np.int64(scratch.buckets[guess]) + weight_of(words.weights, guess)
        if wins > most:
            best = np.int64(guess)
            most = wins
    return int(best)


@inner
def split_by_probes(words: Words, candidates: WordIds, scratch: Scratch) -> None:
    """After `split_by_candidates`, measure all other guesses, unless it did so on the way."""
    if len(candidates) <= _FEW:
        _split_by_all(words, words.weights, candidates, scratch)


@inner
def keep_best(
    words: Words,
    candidates: WordIds,
    rule: tuple[Packed, Packed],
    keep: int,
    fewest_buckets: float,
    base_cost: int,
    scratch: Scratch,
) -> int:
    """After `split_by_candidates`, put the best guesses in `scratch.best` and count them.

    They come in the order of the tie rule. A probe must make `fewest_buckets`, so none is looked at
    if that is more than the candidates. See `_offer` for `base_cost`.
    """
    size = len(candidates)
    count = 0
    for place, word in enumerate(candidates):
        scratch.places[word] = place + 1
        count = _offer(word, weight_of(words.weights, word), size, count, keep, base_cost, scratch)
    if fewest_buckets <= total_weight(words.weights, candidates):
        split_by_probes(words, candidates, scratch)
        for start in range(0, len(words.packed), _SIFT):
            bar = -(2**62)
            if count == keep:  # a probe must beat the last one kept, or tie where floats decide
                bar = scratch.scores[keep - 1] + (base_cost == 0)
            end = min(start + _SIFT, len(words.packed))
            buckets = scratch.buckets[start:end]
            clashes = scratch.clashes[start:end]
            if _highest_score(words.weights, buckets, clashes, size) < bar:
                continue
            for probe in range(start, end):
                if (
                    split_score(scratch.buckets[probe], scratch.clashes[probe], size) >= bar
                    and scratch.buckets[probe] >= fewest_buckets
                    and words.in_pool[probe]
                    and not scratch.places[probe]
                    and is_legal(words.packed[probe], rule[0], rule[1])
                ):
                    count = _offer(probe, 0, size, count, keep, base_cost, scratch)
    into_tie_order(scratch.best[:count], candidates, scratch.places)
    for word in candidates:
        scratch.places[word] = 0
    return count


@inner
def split_score(buckets: Any, clashes: Any, size: int) -> int:
    """Return a probe's score. The squared sizes add up to `size` plus twice the clashes."""
    return int(2 * (size * np.int64(buckets) - np.int64(clashes)) - size)


@inner
def _highest_score(weights: Ints | None, buckets: Unsigned, clashes: Unsigned, size: int) -> int:
    """Return a score that none of some probes exceeds."""
    if weights is not None:  # the counts are too large for 32 bits
        return 2**62
    most = np.int32(-(2**31))
    factor = np.int32(size)
    for guess in range(len(buckets)):
        most = max(most, np.int32(factor * np.int32(buckets[guess]) - np.int32(clashes[guess])))
    return int(2 * np.int64(most) - size)


@inner
def _offer(
    guess: int, wins: int, size: int, count: int, keep: int, base_cost: int, scratch: Scratch
) -> int:
    """Insert a guess among the best, after its equals, and return how many are now kept.

    With a `base_cost` of 0, guesses are ordered by their whole-number scores. `search` gives one,
    and orders by that cost less the score, in floats. It is the same order, except that rounding
    splits a few ties, and its games depend on those.
    """
    clashes = np.int64(scratch.clashes[guess])
    score = split_score(scratch.buckets[guess], clashes, size) + 2 * size * wins
    merit = float(score)
    if base_cost:
        least_cost = base_cost - np.int64(scratch.buckets[guess]) - wins
        merit = -(least_cost + (size + 2 * clashes) / size / 2)
    place = count
    while place and merit > scratch.merits[place - 1]:
        scratch.best[place] = scratch.best[place - 1]
        scratch.merits[place] = scratch.merits[place - 1]
        scratch.scores[place] = scratch.scores[place - 1]
        place -= 1
    scratch.best[place] = guess
    scratch.merits[place] = merit
    scratch.scores[place] = score
    return min(count + 1, keep)


@inner
def into_tie_order(best: Ints, candidates: WordIds, places: Unsigned) -> None:
    """Sort guesses as the tie rule does: candidates in their order, then probes in theirs."""
    for count in range(len(best)):
        order = np.int64(places[best[count]]) or best[count] + _PROBE
        place = count
        while place and order < best[place - 1]:
            best[place] = best[place - 1]
            place -= 1
        best[place] = order
    for place in range(len(best)):
        best[place] = best[place] - _PROBE if best[place] >= _PROBE else candidates[best[place] - 1]


@inner
def _split_by_one(words: Words, candidates: WordIds, guess: int, scratch: Scratch) -> None:
    """Count the buckets and clashes of one guess."""
    numbers = scratch.block_clashes  # which is free between blocks
    buckets = clashes = np.int64(0)
    for place in range(len(candidates)):
        number = pattern(words.packed[guess], words.packed[candidates[place]], words.length)
        number = as_seen(number, words.lookup)
        numbers[place] = number
        rank = np.int64(scratch.sizes[number])
        scratch.sizes[number] += 1
        weight = weight_of(words.weights, candidates[place])
        buckets += weight * (rank == 0)
        clashes += weight * rank
    for number in numbers[: len(candidates)]:
        scratch.sizes[number] = 0
    scratch.buckets[guess] = buckets
    scratch.clashes[guess] = clashes


@inner
def _split_by_all(
    words: Words, weights: Ints | None, candidates: WordIds, scratch: Scratch
) -> None:
    """Count the buckets and clashes of every legal guess."""
    guesses = len(words.packed)
    if len(candidates) <= PAIRWISE_LIMIT:
        for start in range(0, guesses, BLOCK):
            _split_pairwise(words, weights, candidates, start, min(start + BLOCK, guesses), scratch)
        return
    tile = scratch.tile
    for start in range(0, guesses, TILE):
        end = min(start + TILE, guesses)
        copy_tile(words, candidates, start, end, tile)
        for first in range(start, end, LANES):
            last = min(first + LANES, end)
            buckets = scratch.buckets[first:last]
            clashes = scratch.clashes[first:last]
            buckets[:] = 0
            clashes[:] = 0
            if weights is None:
                _count(tile, first - start, len(candidates), scratch.sizes, buckets, clashes)
            else:
                _weigh(tile, first - start, weights, candidates, scratch.sizes, buckets, clashes)


@inner
def _split_pairwise(
    words: Words, weights: Ints | None, candidates: WordIds, start: int, end: int, scratch: Scratch
) -> None:
    """For the guesses start:end, find each word's rank by comparing it with every earlier one."""
    width = end - start
    ranks = scratch.ranks[:width]
    buckets = scratch.block_buckets[:width]
    clashes = scratch.block_clashes[:width]
    buckets[:] = weight_of(weights, candidates[0])
    clashes[:] = 0
    ranks[:] = 0
    for place in range(1, len(candidates)):
        patterns = words.table[words.row_of[candidates[place]], start:end]
        for earlier in range(0, place - 1, 2):  # two at once halves the stores
            first = words.table[words.row_of[candidates[earlier]], start:end]
            second = words.table[words.row_of[candidates[earlier + 1]], start:end]
            for guess in range(width):
                ranks[guess] += (patterns[guess] == first[guess]) + (
                    patterns[guess] == second[guess]
                )
        if place % 2:
            last = words.table[words.row_of[candidates[place - 1]], start:end]
            for guess in range(width):
                ranks[guess] += patterns[guess] == last[guess]
        weight = np.uint32(weight_of(weights, candidates[place]))
        for guess in range(width):
            buckets[guess] += weight * (ranks[guess] == 0)
            clashes[guess] += weight * ranks[guess]
            ranks[guess] = 0
    all_buckets = scratch.buckets[start:end]
    all_clashes = scratch.clashes[start:end]
    for guess in range(width):
        all_buckets[guess] = buckets[guess]
        all_clashes[guess] = clashes[guess]


@inner
def _weigh(
    tile: Unsigned,
    first: int,
    weights: Ints,
    candidates: WordIds,
    sizes: Unsigned,
    buckets: Unsigned,
    clashes: Unsigned,
) -> None:
    """For a few guesses of a tile, add up weights by rank while the buckets fill."""
    for place, word in enumerate(candidates):
        patterns = tile[place, first : first + len(buckets)]
        weight = np.uint32(weights[word])
        for lane in range(len(patterns)):
            cell = np.uint32(np.uint32(patterns[lane]) * LANES + lane)
            rank = sizes[cell]
            sizes[cell] = rank + 1
            buckets[lane] += weight * (rank == 0)
            clashes[lane] += weight * rank
    sizes[:] = 0


@inner
def _count(
    tile: Unsigned, first: int, count: int, sizes: Unsigned, buckets: Unsigned, clashes: Unsigned
) -> None:
    """For a few guesses of a tile, fill the buckets. One of k words has k(k - 1)/2 clashes."""
    for place in range(count):
        patterns = tile[place, first : first + len(buckets)]
        for lane in range(len(patterns)):
            sizes[np.uint32(np.uint32(patterns[lane]) * LANES + lane)] += 1
    for start in range(0, len(sizes), LANES):
        of_pattern = sizes[start : start + len(buckets)]
        for lane in range(len(of_pattern)):
            size = np.uint32(of_pattern[lane])
            buckets[lane] += size != 0
            clashes[lane] += np.uint32(size * size - size) >> 1
            of_pattern[lane] = 0
