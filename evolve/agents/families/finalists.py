"""A position's finalists, and statistics of the letters within the buckets that they make.

The *finalists* are the guesses with the best split scores (see `engine/screening.py`), or just the
first candidate that tells all the others apart. They are the options of `contents`, of formulas and
of a user's `Family`. Those count words, whatever they weigh.
"""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Ints, Records, Unsigned, WordIds
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import BUCKET, Words, lone_difference, split
from evolve.engine.graph import Hash, key_of
from evolve.engine.lexicon import Lexicon
from evolve.engine.pattern_table import Patterns, is_first_copy
from evolve.engine.positions import At, Frontier, candidates_of, listed_in
from evolve.engine.primitives import copy, empty, place_of, zeros
from evolve.engine.screening import best_splitters, split_by_candidates
from evolve.engine.threads import Room

FINALISTS = 40
FEW_CANDIDATES = 8
FEW_FINALISTS = 6  # among fewer than FEW_CANDIDATES
SMALLEST_DESCRIBED = 3
STATISTIC_SCALE = 1024
STATISTICS = ("slot_spread", "letter_spread", "best_member", "twins")
# The columns of a bucket's row. The user's own statistics follow.
SIZE, SLOT_SPREAD, LETTER_SPREAD, BEST_MEMBER, TWINS, BUILT_IN = range(6)

# Its buckets of one and two words are only counted, and `singles` leaves out the one that wins.
FINALIST = np.dtype(
    [(name, np.int32) for name in ("guess", "wins", "singles", "pairs", "first_entry", "end_entry")]
)


class Describing(NamedTuple):
    """What it takes to describe some positions' finalists."""

    patterns: Patterns
    letters: Unsigned  # by word and slot
    alphabet: int
    own: Ints  # the user's statistics of each position's buckets, from the position's `number` on


class Finalists(NamedTuple):
    """Finalists often make the same bucket, which is then described once."""

    guesses: WordIds
    rows: Records
    entries: Unsigned  # finalist by finalist: the numbers of the larger buckets that it makes
    spans: Ints  # by number: where that bucket starts and ends in `words`
    words: WordIds


@inner
def finalists_in(
    words: Words, patterns: Patterns, at: At, members: WordIds, room: Room
) -> Finalists:
    """Choose the finalists, and list their distinct buckets."""
    candidates = candidates_of(at, members)
    size = len(candidates)
    guesses = listed_in(at, members)
    if not len(guesses):
        splits = split_by_candidates(words, patterns, candidates, room)
        guesses = words.everything[splits.leader : splits.leader + 1]
        if splits.buckets[splits.leader] < size:
            keep = FEW_FINALISTS if size < FEW_CANDIDATES else FINALISTS
            guesses = best_splitters(words, patterns, at, members, splits, keep, room)

    most = len(guesses) * (size // SMALLEST_DESCRIBED) + 1
    rows = zeros(room, len(guesses), FINALIST)
    entries = empty(room, most, np.uint32)
    spans = empty(room, (most, 2), np.int64)
    hashes = empty(room, most, Hash)
    in_order = empty(room, len(guesses) * size, np.uint16)
    buckets = empty(room, words.patterns, BUCKET)
    entry = distinct = 0
    for place, guess in enumerate(guesses):
        row = rows[place]
        row["guess"] = guess
        row["first_entry"] = entry
        count = split(words, guess, candidates, size, in_order[place * size :], buckets, room)
        for bucket in buckets[:count]:
            start = place * size + bucket["start"]
            end = place * size + bucket["end"]
            wins = in_order[start] == guess
            row["wins"] += wins
            row["singles"] += (end - start == 1) - wins
            row["pairs"] += end - start == 2
            if end - start >= SMALLEST_DESCRIBED:
                # These stay only if the bucket is new.
                hashes[distinct], _ = key_of(in_order[start:end])
                spans[distinct, 0] = start
                spans[distinct, 1] = end
                entries[entry] = place_of(hashes[:distinct], hashes[distinct])
                distinct += entries[entry] == distinct
                entry += 1
        row["end_entry"] = entry
    return Finalists(guesses, rows, entries[:entry], spans[:distinct], in_order)


@inner
def describe_buckets(given: Describing, words: Words, at: At, found: Finalists, room: Room) -> Ints:
    """Return a row for each bucket: its size k, then k times each statistic, in fixed point."""
    rows: Ints = empty(room, (len(found.spans), BUILT_IN + given.own.shape[1]), np.int32)
    in_slot = zeros(room, (words.length + 1, given.alphabet + 1), np.int32)
    twins_before = empty(room, words.length, np.int64)
    for number, row in enumerate(rows):
        bucket = found.words[found.spans[number, 0] : found.spans[number, 1]]
        _add_spreads(given.letters, bucket, in_slot, row)
        row[TWINS] = _scaled(3 * _count_twins(words, bucket, twins_before), 1)
        for statistic in range(given.own.shape[1]):
            row[BUILT_IN + statistic] = given.own[at["number"] + number, statistic]
    return rows


@inner
def _add_spreads(letters: Unsigned, bucket: WordIds, in_slot: Ints, row: Ints) -> None:
    """Write a bucket's size and spreads. The counts by slot, and last in any slot, end as zeros.

    If c of its k words have a letter, that letter's spread is p(1 - p), with p = c / k. Times k²
    that is c(k - c): each of the c words adds k - c. So one pass over the words sums all spreads.
    """
    size = len(bucket)
    length = letters.shape[1]
    anywhere = in_slot[length]
    for word in bucket:
        for slot in range(length):
            in_slot[slot, letters[word, slot]] += 1
            anywhere[letters[word, slot]] += is_first_copy(letters[word], slot)
    slot_spread = letter_spread = best_member = 0
    for word in bucket:
        as_guess = 0  # the spreads of this word's letters
        for slot in range(length):
            here = in_slot[slot, letters[word, slot]]
            somewhere = anywhere[letters[word, slot]]
            lacking = (size - somewhere) * is_first_copy(letters[word], slot)
            slot_spread += size - here
            letter_spread += lacking
            as_guess += here * (size - here) + somewhere * lacking
        best_member = max(best_member, as_guess)
    for word in bucket:
        for slot in range(length):
            in_slot[slot, letters[word, slot]] = anywhere[letters[word, slot]] = 0
    row[SIZE] = size
    row[BEST_MEMBER] = _scaled(best_member, size)
    row[SLOT_SPREAD] = _scaled(slot_spread, 2 * size)
    row[LETTER_SPREAD] = _scaled(letter_spread, 2 * size)


@inner
def _scaled(numerator: int, denominator: int) -> int:
    """Return a fraction times STATISTIC_SCALE, with halves rounded up."""
    return (2 * STATISTIC_SCALE * numerator + denominator) // (2 * denominator)


@inner
def _count_twins(words: Words, bucket: WordIds, before: Ints) -> int:
    """Count the words beyond the second in each group that differs in one slot only."""
    twins = 0
    for place in range(2, len(bucket)):
        before[:] = 0
        for earlier in bucket[:place]:
            slot = lone_difference(words.packed[bucket[place]], words.packed[earlier])
            if slot >= 0:
                before[slot] += 1
                twins += before[slot] == 2
    return twins


def most_finalists(frontier: Frontier) -> int:
    """Return how many one of some positions can have."""
    return max(FINALISTS, int(frontier.positions["listed"].max()))


def finalists_of(lexicon: Lexicon, frontier: Frontier) -> WordIds:
    """Return the finalists of one position to Python."""
    patterns = lexicon.kernel_patterns(frontier.candidates(), weighted=False)
    out = np.empty(FINALISTS, np.uint16)
    return out[: _write_finalists(lexicon.kernel_words(), patterns, frontier, out, lexicon.room())]


@kernel
def _write_finalists(
    words: Words, patterns: Patterns, frontier: Frontier, out: WordIds, room: Room
) -> int:
    guesses = finalists_in(words, patterns, frontier.positions[0], frontier.members, room).guesses
    copy(guesses, out)
    return len(guesses)
