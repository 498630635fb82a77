"""Describing a position by its finalists, and by the letters within the buckets that they make.

A position's *record* is a run of 32-bit numbers: a header, a row for each finalist, entries that
say which buckets each finalist makes, and a row for each distinct bucket of three words or more.
A bucket's row is its size k, and then k times each statistic, in units of 1 / STATISTIC_SCALE.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.arrays import Bools, Ints, Unsigned, WordIds
from evolve.engine.frontier import Frontier
from evolve.engine.kernels import promise
from evolve.engine.kernels.compiling import inner, kernel
from evolve.engine.kernels.hashing import Hash, mixed
from evolve.engine.kernels.patterns import is_first_copy, lone_difference, pattern
from evolve.engine.kernels.promise import Words

Record = NDArray[np.int32]

FINALISTS, FEW_FINALISTS, FEW_CANDIDATES = 40, 6, 8  # the few, among fewer candidates than that
SMALLEST_DESCRIBED = 3
STATISTIC_SCALE = 1024
STATISTICS = ("slot_spread", "letter_spread", "best_member", "twins")

FINALIST_COUNT, ENTRY_COUNT, BUCKET_COUNT, HEADER_WIDTH = range(4)
WORD, WINS, SINGLES, PAIRS, ENTRIES_END, FINALIST_WIDTH = range(6)  # SINGLES leaves out the win
SIZE, SLOT_SPREAD, LETTER_SPREAD, BEST_MEMBER, TWINS, BUCKET_WIDTH = range(6)


class Scratch(NamedTuple):
    """Working space for one position. The counts are all zero between uses."""

    member_patterns: Ints
    pattern_counts: Ints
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
    listed: Ints  # how many words and rows there are


@kernel
def describe_positions(
    words: Words,
    letters: Unsigned,
    frontier: Frontier,
    places: Ints,
    commit: Bools,
    ranking: promise.Scratch,
    scratch: Scratch,
    out: Output,
) -> None:
    """Write the record of each of some positions."""
    out.bounds[0] = 0
    for row in range(len(places)):
        at = frontier.positions[places[row]]
        candidates = frontier.members[at["start"] : at["candidates_end"]]
        size, count = len(candidates), 1
        ranking.best[0] = promise.split_by_candidates(words, candidates, ranking)
        if ranking.buckets[ranking.best[0]] < size:
            keep = FEW_FINALISTS if size < FEW_CANDIDATES else FINALISTS
            fewest, rule = float(size + 1 if commit[row] else 0), (at["greens"], at["required"])
            count = promise.keep_best(words, candidates, rule, keep, fewest, 0, ranking)
        start = out.bounds[row]
        end = start + _write_record(
            words, letters, candidates, ranking.best[:count], start, scratch, out
        )
        out.bounds[row + 1] = end + end % 2  # the cache keeps whole pairs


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
    running[0] = so_far = 0  # one loop over all finalists' entries has no branch to mispredict
    for entry in range(len(entries)):
        so_far += costs[np.uint32(entries[entry])]
        running[entry + 1] = so_far
    best, least, before = 0, 2**63 - 1, 0
    for place in range(len(finalists) // FINALIST_WIDTH):
        row = place * FINALIST_WIDTH
        so_far = running[np.uint32(finalists[row + ENTRIES_END])]
        total = finalists[row + SINGLES] * single + finalists[row + PAIRS] * pair
        totals[place] = total = total - finalists[row + WINS] * win + so_far - before
        best, least, before = row if total < least else best, min(total, least), so_far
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
    """Return the length of the record."""
    record, entries, buckets = out.records[start:], 0, 0
    seen = scratch.seen_hashes[: min(len(best) * len(candidates), len(scratch.seen_hashes))]
    seen[:], first_listed = 0, out.listed[1]
    for place in range(len(best)):
        row = record[HEADER_WIDTH + place * FINALIST_WIDTH :]
        described = _sort_by_feedback(words, candidates, best[place], row, scratch)
        first = 0
        while first < described:
            bucket = scratch.sorted_words[first : first + scratch.member_patterns[first]]
            slot = _seen_slot(bucket, seen)
            if slot < 0:
                slot = -slot - 1
                scratch.seen_rows[slot] = buckets
                _describe_bucket(words, letters, bucket, scratch.rows[buckets], scratch)
                if out.width > BUCKET_WIDTH:
                    _list_bucket(bucket, buckets * out.width, out)
                buckets += 1
            scratch.entries[entries] = scratch.seen_rows[slot]
            entries, first = entries + 1, first + len(bucket)
        row[ENTRIES_END] = entries
    record[FINALIST_COUNT], record[ENTRY_COUNT], record[BUCKET_COUNT] = len(best), entries, buckets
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
def _sort_by_feedback(
    words: Words, candidates: WordIds, guess: int, row: Record, scratch: Scratch
) -> int:
    """Fill a finalist's row, and return how many words are in buckets large enough to describe.

    Those go to `sorted_words`, and each bucket's size to `member_patterns` at its first place.
    """
    counts, numbers = scratch.pattern_counts, scratch.member_patterns[len(candidates) :]
    wins = singles = paired = filled = 0
    for place in range(len(candidates)):
        numbers[place] = pattern(words.packed[guess], words.packed[candidates[place]], words.length)
        counts[numbers[place]] += 1
        wins += candidates[place] == guess
    for place in range(len(candidates)):
        number = numbers[place]
        singles, paired = singles + (counts[number] == 1), paired + (counts[number] == 2)
        if (
            counts[number] >= SMALLEST_DESCRIBED
        ):  # its first word: from now on, minus its next place
            scratch.member_patterns[filled] = counts[number]
            counts[number], filled = -filled - 1, filled + counts[number]
        if counts[number] < 0:
            scratch.sorted_words[-counts[number] - 1] = candidates[place]
            counts[number] -= 1
    for place in range(len(candidates)):
        counts[numbers[place]] = 0
    row[WORD], row[WINS], row[SINGLES], row[PAIRS] = guess, wins, singles - wins, paired // 2
    return filled


@inner
def _seen_slot(bucket: WordIds, seen: Unsigned) -> int:
    """Return the bucket's slot or, if it is new, claim one and return minus one minus that."""
    key = Hash(0)
    for word in bucket:
        key = mixed(key ^ Hash(word))
    key |= Hash(1)
    slot = np.int64((key >> Hash(1)) % Hash(len(seen)))
    while seen[slot] and seen[slot] != key:
        slot = slot + 1 if slot + 1 < len(seen) else np.int64(0)
    is_new, seen[slot] = seen[slot] == 0, key
    return int(-slot - 1 if is_new else slot)


@inner
def _list_bucket(bucket: WordIds, row: int, out: Output) -> None:
    for word in bucket:
        out.listed_words[out.listed[0]] = word
        out.listed[0] += 1
    out.listed_rows[out.listed[1]] = row
    out.listed[1] += 1


@inner
def _describe_bucket(
    words: Words, letters: Unsigned, bucket: WordIds, row: Record, scratch: Scratch
) -> None:
    """With p = c / k, k² times a sum of p(1 - p) is the sum of k - c over every word's letters."""
    size, in_slot, anywhere = len(bucket), scratch.slot_counts, scratch.letter_counts
    for word in bucket:
        for slot in range(words.length):
            in_slot[slot, letters[word, slot]] += 1
            anywhere[letters[word, slot]] += is_first_copy(letters[word], slot)
    slot_spread = letter_spread = best_member = 0
    for word in bucket:
        own = 0
        for slot in range(words.length):
            here, somewhere = in_slot[slot, letters[word, slot]], anywhere[letters[word, slot]]
            lacking = (size - somewhere) * is_first_copy(letters[word], slot)
            slot_spread, letter_spread = slot_spread + size - here, letter_spread + lacking
            own += here * (size - here) + somewhere * lacking
        best_member = max(best_member, own)
    for word in bucket:
        for slot in range(words.length):
            in_slot[slot, letters[word, slot]] = anywhere[letters[word, slot]] = 0
    row[SIZE], row[BEST_MEMBER] = size, _scaled(best_member, size)
    row[SLOT_SPREAD], row[LETTER_SPREAD] = (
        _scaled(slot_spread, 2 * size),
        _scaled(letter_spread, 2 * size),
    )
    row[TWINS] = _scaled(3 * _count_twins(words, bucket, scratch.twins_before), 1)


@inner
def _scaled(numerator: int, denominator: int) -> int:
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
