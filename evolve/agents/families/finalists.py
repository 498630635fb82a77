"""Describing a position by its finalists, and by the letters within the buckets that they make.

The *finalists* are the guesses with the best split scores (see `screening.py`), or just the first
candidate that tells all the others apart. Nothing here depends on an agent, so a position is
described once. Finalists often make the same bucket, which is then described, and priced, once.

A position's *record* is a run of 32-bit numbers, in four parts:

1. A header, with the lengths of the others.
2. A row for each finalist. Its buckets of one and of two words are only counted, there.
3. Entries: finalist by finalist, the numbers of the larger buckets that it makes.
4. A row for each such bucket: its size k, then k times each statistic, times STATISTIC_SCALE.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.arrays import Bools, Ints, Unsigned, WordIds
from evolve.engine import screening
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import is_first_copy, lone_difference
from evolve.engine.kernels.hashing import Hash, mixed
from evolve.engine.kernels.sorting import Buckets, sort_into_buckets
from evolve.engine.kernels.words import Words
from evolve.engine.positions import Frontier

Record = NDArray[np.int32]

FINALISTS = 40
FEW_CANDIDATES = 8
FEW_FINALISTS = 6  # among fewer than FEW_CANDIDATES
SMALLEST_DESCRIBED = 3
STATISTIC_SCALE = 1024
STATISTICS = ("slot_spread", "letter_spread", "best_member", "twins")

# The columns of the header, of a finalist's row and of a bucket's row.
FINALIST_COUNT, ENTRY_COUNT, BUCKET_COUNT, HEADER_WIDTH = range(4)
WORD, WINS, SINGLES, PAIRS, ENTRIES_END, FINALIST_WIDTH = range(6)  # SINGLES leaves out the win
SIZE, SLOT_SPREAD, LETTER_SPREAD, BEST_MEMBER, TWINS, BUCKET_WIDTH = range(6)


class Scratch(NamedTuple):
    """Working space for one position. The counts are all zero between uses."""

    buckets: Buckets
    sorted_words: WordIds  # one finalist's candidates, bucket by bucket
    entries: Record
    rows: Record  # by bucket and column
    seen_hashes: Unsigned  # a hash table of the buckets so far
    seen_rows: Record
    slot_counts: Ints  # by slot and letter
    letter_counts: Ints
    twins_before: Ints  # by slot


class Output(NamedTuple):
    """The records, end to end. With a user's statistics, each bucket's words are listed too."""

    records: Record
    bounds: Ints
    width: int  # of a bucket's row
    listed_words: WordIds
    listed_rows: Ints  # where each listed bucket's row is in `records`
    listed: Ints  # two numbers: how many words are listed, and how many rows


@kernel
def describe_positions(
    words: Words,
    letters: Unsigned,
    frontier: Frontier,
    places: Ints,
    commit: Bools,
    screen: screening.Scratch,
    scratch: Scratch,
    out: Output,
) -> None:
    """Write the record of each of some positions."""
    out.bounds[0] = 0
    for row in range(len(places)):
        at = frontier.positions[places[row]]
        candidates = frontier.members[at["start"] : at["candidates_end"]]
        size = len(candidates)
        count = 1
        screen.best[0] = screening.split_by_candidates(words, candidates, screen)
        if screen.buckets[screen.best[0]] < size:
            keep = FEW_FINALISTS if size < FEW_CANDIDATES else FINALISTS
            fewest = float(size + 1 if commit[row] else 0)  # no probe makes size + 1 buckets
            rule = (at["greens"], at["required"])
            count = screening.keep_best(words, candidates, rule, keep, fewest, 0, screen)
        start = out.bounds[row]
        best = screen.best[:count]
        end = start + _write_record(words, letters, candidates, best, start, scratch, out)
        out.bounds[row + 1] = end + end % 2  # the cache keeps cells of 64 bits


@inner
def parts_of(record: Record) -> tuple[Record, Record, Record]:
    """Return a record's finalists, entries and buckets, each flat."""
    entries = HEADER_WIDTH + record[FINALIST_COUNT] * FINALIST_WIDTH
    buckets = entries + record[ENTRY_COUNT]
    return record[HEADER_WIDTH:entries], record[entries:buckets], record[buckets:]


class Sums(NamedTuple):
    """Working space for pricing one position."""

    costs: Ints  # by bucket
    running: Ints  # by entry: the costs of all before it
    totals: Ints  # by finalist


@inner
def settle_if_alone(record: Record, at: Any, guesses: Ints) -> bool:
    """Give every visit a position's only finalist, unless a lone visit wants its total too."""
    if record[FINALIST_COUNT] > 1 or len(guesses) == 1:
        return False
    for visit in range(at["first_visit"], at["end_visit"]):
        guesses[visit] = record[HEADER_WIDTH + WORD]
    return True


@inner
def cheapest(record: Record, sums: Sums, single: int, pair: int, win: int) -> int:
    """Write each finalist's total, given each bucket's cost, and return the first cheapest word."""
    finalists, entries, _ = parts_of(record)
    costs, running, totals = sums
    # A finalist's buckets cost the difference of two running sums. One loop over the entries of
    # all finalists has no branch to mispredict.
    running[0] = so_far = 0
    for entry in range(len(entries)):
        so_far += costs[np.uint32(entries[entry])]
        running[entry + 1] = so_far
    best = 0
    least = 2**63 - 1
    before = 0
    for place in range(len(finalists) // FINALIST_WIDTH):
        row = place * FINALIST_WIDTH
        so_far = running[np.uint32(finalists[row + ENTRIES_END])]
        total = finalists[row + SINGLES] * single + finalists[row + PAIRS] * pair
        total += so_far - before - finalists[row + WINS] * win
        totals[place] = total
        best = row if total < least else best
        least = min(total, least)
        before = so_far
    return int(finalists[best + WORD])


@inner
def _write_record(
    words: Words,
    letters: Unsigned,
    candidates: WordIds,
    best: Ints,
    start: int,
    scratch: Scratch,
    out: Output,
) -> int:
    """Write from `start` the record of a position whose finalists are `best`. Return its length."""
    record = out.records[start:]
    entries = 0
    buckets = 0
    seen = scratch.seen_hashes[: min(len(best) * len(candidates), len(scratch.seen_hashes))]
    seen[:] = 0
    first_listed = out.listed[1]
    for place in range(len(best)):
        row = record[HEADER_WIDTH + place * FINALIST_WIDTH :]
        guess = best[place]
        in_order = scratch.sorted_words
        bounds = scratch.buckets.bounds
        count = sort_into_buckets(
            words.packed, words.length, guess, candidates, scratch.buckets, in_order
        )
        wins = singles = pairs = 0
        for number in range(count):
            first = bounds[number]
            size = bounds[number + 1] - first
            wins += in_order[np.uint64(first)] == guess
            singles += size == 1
            pairs += size == 2
            if size < SMALLEST_DESCRIBED:
                continue
            bucket = in_order[first : first + size]
            slot, is_new = _claim_slot(bucket, seen)
            if is_new:
                scratch.seen_rows[slot] = buckets
                _describe_bucket(words, letters, bucket, scratch.rows[buckets], scratch)
                if out.width > BUCKET_WIDTH:
                    _list_bucket(bucket, buckets * out.width, out)
                buckets += 1
            scratch.entries[entries] = scratch.seen_rows[slot]
            entries += 1
        row[WORD] = guess
        row[WINS] = wins
        row[SINGLES] = singles - wins
        row[PAIRS] = pairs
        row[ENTRIES_END] = entries

    # Only now is it known where the entries end, and so where the buckets' rows go.
    record[FINALIST_COUNT] = len(best)
    record[ENTRY_COUNT] = entries
    record[BUCKET_COUNT] = buckets
    _, entry_part, bucket_part = parts_of(record)
    for entry in range(entries):
        entry_part[entry] = scratch.entries[entry]
    for number in range(buckets):
        for column in range(BUCKET_WIDTH):
            bucket_part[number * out.width + column] = scratch.rows[number, column]
    rows_start = len(record) - len(bucket_part)
    for listed in range(first_listed, out.listed[1]):
        out.listed_rows[listed] += start + rows_start
    return int(rows_start + buckets * out.width)


@inner
def _claim_slot(bucket: WordIds, seen: Unsigned) -> tuple[int, bool]:
    """Return a bucket's slot in a hash table, and whether the bucket is new there."""
    key = Hash(0)
    for word in bucket:
        key = mixed(key ^ Hash(word))
    key |= Hash(1)  # zero marks a free slot
    slot = np.int64((key >> Hash(1)) % Hash(len(seen)))
    while seen[slot] and seen[slot] != key:
        slot = slot + 1 if slot + 1 < len(seen) else np.int64(0)
    is_new = seen[slot] == 0
    seen[slot] = key
    return int(slot), is_new


@inner
def _list_bucket(bucket: WordIds, row: int, out: Output) -> None:
    """Note a bucket's words and its row, for Python to add the user's statistics."""
    for word in bucket:
        out.listed_words[out.listed[0]] = word
        out.listed[0] += 1
    out.listed_rows[out.listed[1]] = row
    out.listed[1] += 1


@inner
def _describe_bucket(
    words: Words, letters: Unsigned, bucket: WordIds, row: Record, scratch: Scratch
) -> None:
    """Write a bucket's row.

    If c of its k words have a letter, that letter's spread is p(1 - p), with p = c / k. Times k²
    that is c(k - c): each of the c words adds k - c. So one pass over the words sums all spreads.
    """
    size = len(bucket)
    in_slot = scratch.slot_counts
    anywhere = scratch.letter_counts
    for word in bucket:
        for slot in range(words.length):
            in_slot[slot, letters[word, slot]] += 1
            anywhere[letters[word, slot]] += is_first_copy(letters[word], slot)
    slot_spread = letter_spread = best_member = 0
    for word in bucket:
        as_guess = 0  # the spreads of this word's letters
        for slot in range(words.length):
            here = in_slot[slot, letters[word, slot]]
            somewhere = anywhere[letters[word, slot]]
            lacking = (size - somewhere) * is_first_copy(letters[word], slot)
            slot_spread += size - here
            letter_spread += lacking
            as_guess += here * (size - here) + somewhere * lacking
        best_member = max(best_member, as_guess)
    for word in bucket:
        for slot in range(words.length):
            in_slot[slot, letters[word, slot]] = anywhere[letters[word, slot]] = 0
    row[SIZE] = size
    row[BEST_MEMBER] = _scaled(best_member, size)
    row[SLOT_SPREAD] = _scaled(slot_spread, 2 * size)
    row[LETTER_SPREAD] = _scaled(letter_spread, 2 * size)
    row[TWINS] = _scaled(3 * _count_twins(words, bucket, scratch.twins_before), 1)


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
