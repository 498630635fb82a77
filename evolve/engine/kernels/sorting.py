"""Sorting words into buckets by the feedback that they give one guess.

It is a counting sort that touches only the patterns that occur, so a few words take a few steps.
Buckets come in the order of their first words, and the words of a bucket keep their order. Under
BATCH, the words CATCH MOUND HATCH POUND become CATCH HATCH MOUND POUND, with bounds 0, 2 and 4.
"""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Ints, Unsigned, WordIds
from evolve.engine.compiling import inner
from evolve.engine.feedback import pattern

_USUAL_LENGTH = 5


class Buckets(NamedTuple):
    """The buckets of the latest sort, and its working space."""

    bounds: Ints  # bucket b is bounds[b]:bounds[b + 1] of the sorted words
    patterns: Ints  # by bucket
    word_patterns: Ints  # by place among the unsorted words
    counts: Ints  # by pattern; all zero between sorts
    lookup: Unsigned  # see `patterns.py`


def new_buckets(patterns: int, lookup: Unsigned, most: int) -> Buckets:
    """Return room for sorting up to `most` words."""
    return Buckets(
        bounds=np.zeros(patterns + 1, np.int64),
        patterns=np.empty(patterns + 1, np.int64),
        word_patterns=np.empty(most, np.int64),
        counts=np.zeros(patterns, np.int64),
        lookup=lookup,
    )


@inner
def sort_into_buckets(
    packed: Unsigned, length: int, guess: int, words: WordIds, buckets: Buckets, out: WordIds
) -> int:
    """Write `words` to the start of `out`, bucket by bucket, and return the number of buckets."""
    counts = buckets.counts
    found = 0
    if length == _USUAL_LENGTH:  # a constant length unrolls the loop over slots
        _write_patterns(packed, _USUAL_LENGTH, guess, words, buckets.word_patterns)
    else:
        _write_patterns(packed, length, guess, words, buckets.word_patterns)
    if len(buckets.lookup):
        for place in range(len(words)):
            buckets.word_patterns[place] = buckets.lookup[buckets.word_patterns[place]]
    for place in range(len(words)):
        number = np.uint64(buckets.word_patterns[place])
        buckets.patterns[np.uint64(found)] = number  # which stays only if the pattern is new
        found += counts[number] == 0
        counts[number] += 1

    # From here on, a pattern's count is the place for its next word.
    end = 0
    for bucket in range(found):
        number = np.uint64(buckets.patterns[bucket])
        size = counts[number]
        counts[number] = end
        end += size
        buckets.bounds[bucket + 1] = end
    for place in range(len(words)):
        number = np.uint64(buckets.word_patterns[place])
        out[np.uint64(counts[number])] = words[place]
        counts[number] += 1

    for bucket in range(found):
        counts[np.uint64(buckets.patterns[bucket])] = 0
    return found


@inner
def _write_patterns(packed: Unsigned, length: int, guess: int, words: WordIds, out: Ints) -> None:
    letters = packed[guess]
    for place in range(len(words)):
        out[place] = pattern(letters, packed[words[place]], length)
