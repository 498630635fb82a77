"""Choosing guesses by the sizes of their buckets, and by the kind of clue that makes each.

A clue's *kind* is its count of greens and of yellows. A bucket of k words costs k times the agent's
curve at k, times its factor for that kind. So a guess matters only by its *signature*: the kind and
size of each bucket of two words or more, whether it can win, and how common it then is. Of guesses
with one signature the first would win any tie, so leaving out the others is exact. Mastermind has
only five different openers.

A position's *options* are the signatures with the best split scores (see `screening.py`). Its
record is laid out as in `finalists.py`, with a size and a kind in each bucket's row.
"""

from typing import NamedTuple

import numpy as np

from evolve.agents.families import finalists
from evolve.agents.families.finalists import FINALIST_WIDTH, HEADER_WIDTH, Record, Sums
from evolve.arrays import Bools, Ints, Unsigned, WordIds
from evolve.engine import screening
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import Packed, is_legal
from evolve.engine.kernels.hashing import Fetched, Hash, mixed
from evolve.engine.kernels.words import Words
from evolve.engine.positions import Frontier

MOST_OPTIONS = 256
OPTIONS_A_CANDIDATE = 4
FACTOR_SCALE = 1024
SIZE, KIND, BUCKET_WIDTH = range(3)  # the columns of a bucket's row
COMMONNESS = finalists.SINGLES  # a bucket of one costs nothing, so that column is free


class Scratch(NamedTuple):
    """Working space for one position. `sizes` and `row_of` are all zero between uses."""

    kinds: Ints  # by pattern
    commonness: Ints  # by word
    sizes: Ints  # by pattern
    patterns: Ints  # those that one guess gives
    signatures: Unsigned  # of the options so far
    scores: Ints  # their split scores
    row_of: Record  # by kind and size: that bucket's row, counting from 1
    rows: Record
    entries: Record


class Prices(NamedTuple):
    """A team's whole-number weights on one turn."""

    knots: Ints  # the sizes between which the curve is straight
    slopes: Ints  # by agent, from each knot to the next
    factors: Ints  # by agent and kind
    win: Ints
    common: Ints


@kernel
def describe_positions(
    words: Words,
    frontier: Frontier,
    places: Ints,
    commit: Bools,
    screen: screening.Scratch,
    scratch: Scratch,
    records: Record,
    bounds: Ints,
) -> None:
    """Write the record of each of some positions."""
    bounds[0] = 0
    for row in range(len(places)):
        at = frontier.positions[places[row]]
        candidates = frontier.members[at["start"] : at["candidates_end"]]
        for place, word in enumerate(candidates):
            screen.places[word] = place + 1
        rule = (at["greens"], at["required"])
        count = _list_options(words, candidates, rule, commit[row], screen, scratch)
        options = screen.best[:count]
        screening.into_tie_order(options, candidates, screen.places)
        length = _write_record(words, candidates, options, screen, scratch, records[bounds[row] :])
        bounds[row + 1] = bounds[row] + length + length % 2  # the cache keeps cells of 64 bits
        for word in candidates:
            screen.places[word] = 0


@inner
def _list_options(
    words: Words,
    candidates: WordIds,
    rule: tuple[Packed, Packed],
    commit: bool,
    screen: screening.Scratch,
    scratch: Scratch,
) -> int:
    """Put the options in `screen.best`, best first, and count them.

    If some candidates tell all the others apart, only those are options. If a probe does, the
    first such is the only probe: it costs nothing, so no other could be cheaper.
    """
    size = len(candidates)
    keep = min(MOST_OPTIONS, OPTIONS_A_CANDIDATE * size)
    leader = screening.split_by_candidates(words, candidates, screen)
    is_settled = screen.buckets[leader] == size
    count = 0
    for word in candidates:
        if not is_settled or screen.buckets[word] == size:
            score = screening.split_score(screen.buckets[word], screen.clashes[word], size)
            count = _offer(words, candidates, word, score + 2 * size, count, keep, screen, scratch)
    if commit or is_settled:
        return count
    screening.split_by_probes(words, candidates, screen)
    first, end = _probes_to_try(words, rule, screen)
    for probe in range(first, end):
        score = screening.split_score(screen.buckets[probe], screen.clashes[probe], size)
        is_good = count < keep or score > scratch.scores[keep - 1]
        if is_good and _may_probe(words, probe, rule, screen):
            count = _offer(words, candidates, probe, score, count, keep, screen, scratch)
    return count


@inner
def _probes_to_try(
    words: Words, rule: tuple[Packed, Packed], screen: screening.Scratch
) -> tuple[int, int]:
    for probe in range(len(words.packed)):
        if screen.clashes[probe] == 0 and _may_probe(words, probe, rule, screen):
            return probe, probe + 1
    return 0, len(words.packed)


@inner
def _may_probe(
    words: Words, word: int, rule: tuple[Packed, Packed], screen: screening.Scratch
) -> bool:
    is_probe = words.in_pool[word] and not screen.places[word]
    return bool(is_probe and is_legal(words.packed[word], rule[0], rule[1]))


@inner
def _offer(
    words: Words,
    candidates: WordIds,
    guess: int,
    score: int,
    count: int,
    keep: int,
    screen: screening.Scratch,
    scratch: Scratch,
) -> int:
    """Insert a guess after its equals in score, unless one has its signature. Return the count."""
    signature = mixed(Hash(scratch.commonness[guess] + 1)) if screen.places[guess] else Hash(0)
    if screen.clashes[guess]:
        for number in scratch.patterns[: _count_buckets(words, candidates, guess, scratch)]:
            size = scratch.sizes[number]
            scratch.sizes[number] = 0
            if size > 1:  # a sum is the same in any order
                signature += mixed(Hash(size << 32 | scratch.kinds[number]))
    for place in range(count):
        if scratch.signatures[place] == signature:
            return count
    place = count
    while place and score > scratch.scores[place - 1]:
        screen.best[place] = screen.best[place - 1]
        scratch.scores[place] = scratch.scores[place - 1]
        scratch.signatures[place] = scratch.signatures[place - 1]
        place -= 1
    screen.best[place] = guess
    scratch.scores[place] = score
    scratch.signatures[place] = signature
    return min(count + 1, keep)


@inner
def _count_buckets(words: Words, candidates: WordIds, guess: int, scratch: Scratch) -> int:
    """List the patterns that a guess gives, with their `sizes`, and return how many there are."""
    found = 0
    for word in candidates:
        number = words.table[words.row_of[word], guess]
        scratch.patterns[found] = number  # which stays only if the pattern is new
        found += scratch.sizes[number] == 0
        scratch.sizes[number] += 1
    return found


@inner
def _write_record(
    words: Words,
    candidates: WordIds,
    options: Ints,
    screen: screening.Scratch,
    scratch: Scratch,
    record: Record,
) -> int:
    """Write a position's record, and return its length."""
    entries = 0
    buckets = 0
    for place, guess in enumerate(options):
        for number in scratch.patterns[: _count_buckets(words, candidates, guess, scratch)]:
            size = scratch.sizes[number]
            kind = scratch.kinds[number]
            scratch.sizes[number] = 0
            if size == 1:
                continue
            if not scratch.row_of[kind, size]:
                scratch.rows[buckets, SIZE] = size
                scratch.rows[buckets, KIND] = kind
                buckets += 1
                scratch.row_of[kind, size] = buckets
            scratch.entries[entries] = scratch.row_of[kind, size] - 1
            entries += 1
        row = record[HEADER_WIDTH + place * FINALIST_WIDTH :]
        wins = screen.places[guess] != 0
        row[finalists.WORD] = guess
        row[finalists.WINS] = wins
        row[COMMONNESS] = wins * scratch.commonness[guess]
        row[finalists.PAIRS] = 0
        row[finalists.ENTRIES_END] = entries

    record[finalists.FINALIST_COUNT] = len(options)
    record[finalists.ENTRY_COUNT] = entries
    record[finalists.BUCKET_COUNT] = buckets
    _, entry_part, bucket_part = finalists.parts_of(record)
    for entry in range(entries):
        entry_part[entry] = scratch.entries[entry]
    for bucket in range(buckets):
        scratch.row_of[scratch.rows[bucket, KIND], scratch.rows[bucket, SIZE]] = 0
        for column in range(BUCKET_WIDTH):
            bucket_part[bucket * BUCKET_WIDTH + column] = scratch.rows[bucket, column]
    return len(record) - len(bucket_part) + buckets * BUCKET_WIDTH


@kernel
def choose_by_clues(
    frontier: Frontier, fetched: Fetched, prices: Prices, sums: Sums, guesses: Ints
) -> None:
    """Write each visit's guess. In a lone visit, `sums` is left with the options' totals."""
    for place in range(len(frontier.positions)):
        at = frontier.positions[place]
        data = fetched.fresh if fetched.is_fresh[place] else fetched.kept
        record = data[fetched.start[place] : fetched.end[place]]
        if finalists.settle_if_alone(record, at, guesses):
            continue
        rows = finalists.parts_of(record)[2]
        for visit in range(at["first_visit"], at["end_visit"]):
            agent = frontier.agents[visit]
            slopes = prices.slopes[agent]
            for bucket in range(record[finalists.BUCKET_COUNT]):
                size = rows[np.uint64(bucket * BUCKET_WIDTH + SIZE)]
                factor = prices.factors[agent, np.uint32(rows[bucket * BUCKET_WIDTH + KIND])]
                sums.costs[bucket] = size * _curve_at(size, prices.knots, slopes) * factor
            common = -prices.common[agent] * FACTOR_SCALE
            win = prices.win[agent] * FACTOR_SCALE
            guesses[visit] = finalists.cheapest(record, sums, common, 0, win)


@inner
def _curve_at(size: int, knots: Ints, slopes: Ints) -> int:
    height = 0
    for stretch in range(len(slopes)):
        if size <= knots[stretch]:
            break
        height += slopes[stretch] * (min(size, knots[stretch + 1]) - knots[stretch])
    return height
