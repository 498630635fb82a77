"""Finding a position's most promising guesses, for families and for `search` to choose among.

Among n candidates, a guess's *promise* is its buckets, plus 1 if it is a candidate, less the sum of
its buckets' squared sizes over 2n. Here it is multiplied by 2n, to be whole.
"""

from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, Unsigned, WordIds
from evolve.engine.compiling import inner
from evolve.engine.kernels.patterns import Packed, is_legal, pattern

PAIRWISE_LIMIT = 160  # up to here, comparing all pairs in SIMD beats counting one by one
BLOCK = 2048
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


class Scratch(NamedTuple):
    """Working space for one position. `sizes` and `is_candidate` are all zero between positions."""

    buckets: Unsigned  # by guess
    clashes: Unsigned  # by guess: the pairs of candidates that share a bucket
    is_candidate: Bools
    ranks: Unsigned  # these three are for one block
    block_buckets: Unsigned
    block_clashes: Unsigned
    sizes: Unsigned  # by pattern and lane
    best: Ints  # the guesses kept
    merits: Floats
    promises: Ints


def new_scratch(guesses: int, patterns: int, keep: int) -> Scratch:
    """Return working space for keeping up to `keep` guesses."""
    return Scratch(
        buckets=np.empty(guesses, np.uint16),
        clashes=np.empty(guesses, np.uint32),
        is_candidate=np.zeros(guesses, np.bool_),
        ranks=np.empty(BLOCK, np.uint8),
        block_buckets=np.empty(BLOCK, np.uint8),
        block_clashes=np.empty(BLOCK, np.uint16),
        sizes=np.zeros(patterns * LANES, np.uint16),
        best=np.empty(keep + 1, np.int64),
        merits=np.empty(keep + 1),
        promises=np.empty(keep + 1, np.int64),
    )


@inner
def split_by_candidates(words: Words, candidates: WordIds, scratch: Scratch) -> int:
    """Measure the candidates as guesses, and return the first that makes the most buckets."""
    if len(candidates) > _FEW:
        _split_by_all(words, candidates, scratch)
    best = np.int64(candidates[0])
    for guess in candidates:
        if len(candidates) <= _FEW:
            _split_by_one(words, candidates, guess, scratch)
        if scratch.buckets[guess] > scratch.buckets[best]:
            best = np.int64(guess)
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
    for word in candidates:
        scratch.is_candidate[word] = True
        count = _offer(word, size, count, keep, floor, scratch)
    if fewest_buckets <= size:
        if size <= _FEW:
            _split_by_all(words, candidates, scratch)
        for start in range(0, len(words.packed), _SIFT):
            bar = scratch.promises[keep - 1] + (floor == 0) if count == keep else -(2**62)
            end = min(start + _SIFT, len(words.packed))
            if _most_promise(scratch.buckets[start:end], scratch.clashes[start:end], size) < bar:
                continue
            for probe in range(start, end):
                if (
                    _promise(scratch.buckets[probe], scratch.clashes[probe], size) >= bar
                    and scratch.buckets[probe] >= fewest_buckets
                    and words.in_pool[probe]
                    and not scratch.is_candidate[probe]
                    and is_legal(words.packed[probe], rule[0], rule[1])
                ):
                    count = _offer(probe, size, count, keep, floor, scratch)
    _into_tie_order(scratch.best[:count], scratch.is_candidate)
    for word in candidates:
        scratch.is_candidate[word] = False
    return count


@inner
def _promise(buckets: Any, clashes: Any, size: int) -> int:
    """The squared sizes sum to the size, and twice the clashes."""
    return int(2 * (size * np.int64(buckets) - np.int64(clashes)) - size)


@inner
def _most_promise(buckets: Unsigned, clashes: Unsigned, size: int) -> int:
    most, factor = np.int32(-(2**31)), np.int32(size)
    for guess in range(len(buckets)):
        most = max(most, np.int32(factor * np.int32(buckets[guess]) - np.int32(clashes[guess])))
    return int(2 * np.int64(most) - size)


@inner
def _offer(guess: int, size: int, count: int, keep: int, floor: int, scratch: Scratch) -> int:
    """Insert a guess among the best, after its equals.

    `search` orders by a `floor` of the cost less the promise, in floats, which splits a few ties.
    """
    wins, clashes = scratch.is_candidate[guess], np.int64(scratch.clashes[guess])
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
def _into_tie_order(best: Ints, is_candidate: Bools) -> None:
    for count in range(len(best)):
        order, place = best[count] + _PROBE * (not is_candidate[best[count]]), count
        while place and order < best[place - 1]:
            best[place] = best[place - 1]
            place -= 1
        best[place] = order
    for place in range(len(best)):
        best[place] %= _PROBE


@inner
def _split_by_one(words: Words, candidates: WordIds, guess: int, scratch: Scratch) -> None:
    buckets = clashes = np.int64(0)
    for place in range(len(candidates)):
        number = pattern(words.packed[guess], words.packed[candidates[place]], words.length)
        scratch.block_clashes[place], rank = number, np.int64(scratch.sizes[number])
        scratch.sizes[number] += 1
        buckets, clashes = buckets + (rank == 0), clashes + rank
    for number in scratch.block_clashes[: len(candidates)]:
        scratch.sizes[number] = 0
    scratch.buckets[guess], scratch.clashes[guess] = buckets, clashes


@inner
def _split_by_all(words: Words, candidates: WordIds, scratch: Scratch) -> None:
    step = BLOCK if len(candidates) <= PAIRWISE_LIMIT else LANES
    for start in range(0, len(words.packed), step):
        end = min(start + step, len(words.packed))
        if len(candidates) <= PAIRWISE_LIMIT:
            _split_pairwise(words, candidates, start, end, scratch)
        else:
            _split_by_counting(words, candidates, start, end, scratch)


@inner
def _split_pairwise(
    words: Words, candidates: WordIds, start: int, end: int, scratch: Scratch
) -> None:
    """A word's rank is how many earlier words share its bucket."""
    ranks, width = scratch.ranks[: end - start], end - start
    buckets, clashes = scratch.block_buckets[:width], scratch.block_clashes[:width]
    buckets[:], clashes[:], ranks[:] = 1, 0, 0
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
        for guess in range(width):
            buckets[guess] += ranks[guess] == 0
            clashes[guess] += ranks[guess]
            ranks[guess] = 0
    all_buckets, all_clashes = scratch.buckets[start:end], scratch.clashes[start:end]
    for guess in range(width):
        all_buckets[guess], all_clashes[guess] = buckets[guess], clashes[guess]


@inner
def _split_by_counting(
    words: Words, candidates: WordIds, start: int, end: int, scratch: Scratch
) -> None:
    buckets, clashes = scratch.buckets[start:end], scratch.clashes[start:end]
    buckets[:], clashes[:] = 0, 0
    for word in candidates:
        patterns = words.table[words.row_of[word], start:end]
        for lane in range(len(patterns)):
            scratch.sizes[np.uint32(np.uint32(patterns[lane]) * LANES + lane)] += 1
    for first in range(0, len(scratch.sizes), LANES):
        sizes = scratch.sizes[first : first + len(buckets)]
        for lane in range(len(sizes)):
            size = np.uint32(sizes[lane])
            buckets[lane] += size != 0
            clashes[lane] += np.uint32(size * size - size) >> 1
            sizes[lane] = 0
