"""Finding a position's most promising guesses, for families and for `search` to choose among.

Among n candidates, a guess's *promise* is its buckets, plus 1 if it is a candidate, less the sum of
its buckets' squared sizes over 2n. Here it is multiplied by 2n, to be whole. With weights, a bucket
counts as its heaviest word, a candidate as its own weight, and a clash as the lighter of its pair.
"""

from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, Unsigned, WordIds
from evolve.engine.kernels.compiling import inner
from evolve.engine.kernels.patterns import Packed, is_legal, pattern
from evolve.engine.kernels.weights import total_weight, weight_of

PAIRWISE_LIMIT = 160  # up to here, comparing all pairs in SIMD beats counting one by one
BLOCK = 2048
TILE = 1024  # guesses
TILE_ROW = TILE + 64  # rows a power of two apart would all fall in the same few sets of the cache
LANES = 32
_FEW = 32  # candidates, whose own splits are worth looking at before all others
_SIFT = 128
_PROBE = 2**16  # added to a word's number, it sorts probes after candidates


class Words(NamedTuple):
    """The legal guesses, and feedback for every word that may be a candidate."""

    packed: Unsigned
    length: int
    table: Unsigned  # by row and guess
    row_of: Ints
    in_pool: Bools  # may be played as a probe
    weights: Ints | None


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
    merits: Floats
    promises: Ints


def new_scratch(words: Words, patterns: int, keep: int, most: int) -> Scratch:
    """Return working space for keeping up to `keep` guesses, among up to `most` candidates."""
    guesses, weighted = len(words.packed), words.weights is not None
    return Scratch(
        buckets=np.empty(guesses, np.uint32 if weighted else np.uint16),
        clashes=np.empty(guesses, np.uint64 if weighted else np.uint32),
        places=np.zeros(guesses, np.uint16),
        ranks=np.empty(BLOCK, np.uint8),
        block_buckets=np.empty(BLOCK, np.uint32 if weighted else np.uint8),
        block_clashes=np.empty(BLOCK, np.uint64 if weighted else np.uint16),
        sizes=np.zeros(patterns * LANES, np.uint16),
        tile=np.empty((most * (most > PAIRWISE_LIMIT), TILE_ROW), words.table.dtype),
        best=np.empty(keep + 1, np.int64),
        merits=np.empty(keep + 1),
        promises=np.empty(keep + 1, np.int64),
    )


@inner
def split_by_candidates(words: Words, candidates: WordIds, scratch: Scratch) -> int:
    """Measure the candidates as guesses, and return the first that wins most, now and next turn."""
    if len(candidates) > _FEW:
        _split_by_all(words, words.weights, candidates, scratch)
    best, most = np.int64(candidates[0]), np.int64(0)
    for guess in candidates:
        if len(candidates) <= _FEW:
            _split_by_one(words, candidates, guess, scratch)
        wins = np.int64(scratch.buckets[guess]) + weight_of(words.weights, guess)
        if wins > most:
            best, most = np.int64(guess), wins
    return int(best)


@inner
def keep_best(
    words: Words,
    candidates: WordIds,
    rule: tuple[Packed, Packed],
    keep: int,
    fewest_buckets: float,
    floor: int,
    scratch: Scratch,
) -> int:
    """After `split_by_candidates`, put the best guesses in `scratch.best` and count them.

    They come in the order of the tie rule. A probe must make `fewest_buckets`, so none is looked at
    if that is more than the candidates. See `_offer` for `floor`.
    """
    size, count = len(candidates), 0
    for place, word in enumerate(candidates):
        scratch.places[word] = place + 1
        count = _offer(word, weight_of(words.weights, word), size, count, keep, floor, scratch)
    if fewest_buckets <= total_weight(words.weights, candidates):
        if size <= _FEW:
            _split_by_all(words, words.weights, candidates, scratch)
        for start in range(0, len(words.packed), _SIFT):
            bar = scratch.promises[keep - 1] + (floor == 0) if count == keep else -(2**62)
            end = min(start + _SIFT, len(words.packed))
            buckets, clashes = scratch.buckets[start:end], scratch.clashes[start:end]
            if _most_promise(words.weights, buckets, clashes, size) < bar:
                continue
            for probe in range(start, end):
                if (
                    _promise(scratch.buckets[probe], scratch.clashes[probe], size) >= bar
                    and scratch.buckets[probe] >= fewest_buckets
                    and words.in_pool[probe]
                    and not scratch.places[probe]
                    and is_legal(words.packed[probe], rule[0], rule[1])
                ):
                    count = _offer(probe, 0, size, count, keep, floor, scratch)
    _into_tie_order(scratch.best[:count], candidates, scratch.places)
    for word in candidates:
        scratch.places[word] = 0
    return count


@inner
def _promise(buckets: Any, clashes: Any, size: int) -> int:
    """The squared sizes sum to the size, and twice the clashes."""
    return int(2 * (size * np.int64(buckets) - np.int64(clashes)) - size)


@inner
def _most_promise(weights: Ints | None, buckets: Unsigned, clashes: Unsigned, size: int) -> int:
    if weights is not None:  # too large for the quick way
        return 2**62
    most, factor = np.int32(-(2**31)), np.int32(size)
    for guess in range(len(buckets)):
        most = max(most, np.int32(factor * np.int32(buckets[guess]) - np.int32(clashes[guess])))
    return int(2 * np.int64(most) - size)


@inner
def _offer(
    guess: int, wins: int, size: int, count: int, keep: int, floor: int, scratch: Scratch
) -> int:
    """Insert a guess among the best, after its equals.

    `search` orders by a `floor` of the cost less the promise, in floats, which splits a few ties.
    """
    clashes = np.int64(scratch.clashes[guess])
    promise = _promise(scratch.buckets[guess], clashes, size) + 2 * size * wins
    merit = float(promise)
    if floor:
        merit = -(
            (floor - np.int64(scratch.buckets[guess]) - wins) + (size + 2 * clashes) / size / 2
        )
    place = count
    while place and merit > scratch.merits[place - 1]:
        scratch.best[place], scratch.merits[place] = (
            scratch.best[place - 1],
            scratch.merits[place - 1],
        )
        scratch.promises[place] = scratch.promises[place - 1]
        place -= 1
    scratch.best[place], scratch.merits[place], scratch.promises[place] = guess, merit, promise
    return min(count + 1, keep)


@inner
def _into_tie_order(best: Ints, candidates: WordIds, places: Unsigned) -> None:
    for count in range(len(best)):
        order, place = np.int64(places[best[count]]) or best[count] + _PROBE, count
        while place and order < best[place - 1]:
            best[place] = best[place - 1]
            place -= 1
        best[place] = order
    for place in range(len(best)):
        best[place] = best[place] - _PROBE if best[place] >= _PROBE else candidates[best[place] - 1]


@inner
def _split_by_one(words: Words, candidates: WordIds, guess: int, scratch: Scratch) -> None:
    buckets = clashes = np.int64(0)
    for place in range(len(candidates)):
        number = pattern(words.packed[guess], words.packed[candidates[place]], words.length)
        scratch.block_clashes[place], rank = number, np.int64(scratch.sizes[number])
        scratch.sizes[number] += 1
        weight = weight_of(words.weights, candidates[place])
        buckets, clashes = buckets + weight * (rank == 0), clashes + weight * rank
    for number in scratch.block_clashes[: len(candidates)]:
        scratch.sizes[number] = 0
    scratch.buckets[guess], scratch.clashes[guess] = buckets, clashes


@inner
def _split_by_all(
    words: Words, weights: Ints | None, candidates: WordIds, scratch: Scratch
) -> None:
    is_few = len(candidates) <= PAIRWISE_LIMIT
    for start in range(0, len(words.packed), BLOCK if is_few else TILE):
        end = min(start + (BLOCK if is_few else TILE), len(words.packed))
        if is_few:
            _split_pairwise(words, weights, candidates, start, end, scratch)
            continue
        copy_tile(words, candidates, start, end, scratch.tile)
        for first in range(start, end, LANES):
            last = min(first + LANES, end)
            buckets, clashes = scratch.buckets[first:last], scratch.clashes[first:last]
            buckets[:], clashes[:] = 0, 0
            if weights is None:
                _count(
                    scratch.tile, first - start, len(candidates), scratch.sizes, buckets, clashes
                )
            else:
                _weigh(
                    scratch.tile,
                    first - start,
                    weights,
                    candidates,
                    scratch.sizes,
                    buckets,
                    clashes,
                )


@inner
def copy_tile(words: Words, candidates: WordIds, start: int, end: int, tile: Unsigned) -> None:
    """Counting reads a few guesses of every row, which is three times as fast from a near copy."""
    for place, word in enumerate(candidates):
        patterns, row = words.table[words.row_of[word], start:end], tile[place]
        for guess in range(len(patterns)):
            row[guess] = patterns[guess]


@inner
def _split_pairwise(
    words: Words, weights: Ints | None, candidates: WordIds, start: int, end: int, scratch: Scratch
) -> None:
    ranks, width = scratch.ranks[: end - start], end - start
    buckets, clashes = scratch.block_buckets[:width], scratch.block_clashes[:width]
    buckets[:], clashes[:], ranks[:] = weight_of(weights, candidates[0]), 0, 0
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
    all_buckets, all_clashes = scratch.buckets[start:end], scratch.clashes[start:end]
    for guess in range(width):
        all_buckets[guess], all_clashes[guess] = buckets[guess], clashes[guess]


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
    for place, word in enumerate(candidates):
        patterns, weight = tile[place, first : first + len(buckets)], np.uint32(weights[word])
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
    for place in range(count):
        patterns = tile[place, first : first + len(buckets)]
        for lane in range(len(patterns)):
            sizes[np.uint32(np.uint32(patterns[lane]) * LANES + lane)] += 1
    for start in range(0, len(sizes), LANES):
        own = sizes[start : start + len(buckets)]
        for lane in range(len(own)):
            size = np.uint32(own[lane])
            buckets[lane] += size != 0
            clashes[lane] += np.uint32(size * size - size) >> 1
            own[lane] = 0
