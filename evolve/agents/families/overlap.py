"""Measuring guesses by the yes-or-no questions that they ask. No feedback is ever computed.

Each letter of a guess asks two questions: "is it here?" and "is it anywhere?" or, for a repeated
letter, "is it there twice?". If a share p of the candidates say yes, the question's *spread* is
4p(1 - p): 1 for an even split, and 0 if all agree. A question with some spread is *live*.

Two questions overlap if the same candidates answer yes to both. With p12 the share that do, their
covariance is c = 4(p12 - p1 p2). Among BATCH, CATCH, MOUND and POUND, "is there an A?" and "is
there a T?" each have a spread of 1, and c = 1. So the second has no *new spread*: what is left of
its spread after a least-squares fit to the guess's earlier questions. That fit needs only the
covariances, and is one step of a Cholesky factorisation.

All this belongs to the position, so it is measured once, whoever visits. A position's *record* is a
run of 16-bit numbers: its number of rows, and then a column for each feature, with a row for each
candidate and each probe on the shortlist. Values are in units of 1 / SCALE.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, Records, Unsigned, WordIds
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import Packed, is_legal
from evolve.engine.positions import Frontier

SCALE = 1024
HERE, ANYWHERE, TWICE = range(3)  # the kinds of question

# The columns of a record. SPREAD has one for each kind of question. The next three each have one
# for the "here" questions, and then one for the others.
SPREAD = 0
ROOT_SPREAD = 3
NEW_SPREAD = 5
NEW_ROOT_SPREAD = 7
NEW_QUESTIONS = 9
LETTER_OVERLAP = 10  # of two questions of which neither is "here"
SLOT_OVERLAP = 11
SAME_LETTER_OVERLAP = 12
EMPTY_CELLS = 13
YES_HERE = 14
YES_ANYWHERE = 15
COMMONNESS = 16
IS_CANDIDATE = 17
FEATURES = 18
WORD = FEATURES  # the last column is the guess itself
COLUMNS = FEATURES + 1

_EMPTY_CELL = SCALE // 16
_LARGEST = 2**16 - 1
_NOTHING_NEW = 1e-9  # what rounding leaves of the spread of a question that is wholly repeated
_NOT_COUNTED = -1

# What is known of two live questions: their covariance, its square in fixed point, and how many
# of the four ways to answer them no candidate has.
PAIR = np.dtype([("covariance", np.float64), ("overlap", np.int32), ("empty", np.int32)])


class Questions(NamedTuple):
    """The questions that the legal guesses ask."""

    asked: Unsigned  # by word: its "anywhere" and "twice" questions, then its "here" questions
    kind: Unsigned  # by question
    letter: Unsigned  # by question
    tile: Unsigned  # by slot and word: a number for the two questions of that letter
    of_tile: Unsigned  # those two, by that number
    packed: Unsigned
    commonness: Ints  # in units of 1 / SCALE
    in_pool: Bools  # may be played as a probe


class Scratch(NamedTuple):
    """Working space for one position."""

    yes: Ints  # by question: the candidates that say yes
    spread: Unsigned  # by question, in fixed point
    root_spread: Unsigned
    live_place: Ints  # by question: its place among the live ones, or -1
    yes_bits: Unsigned  # by live place: a bit for each candidate that says yes
    pairs: Records  # by two live places; each is counted when a guess first asks it
    tile_spread: Unsigned
    total_spread: Unsigned  # by word
    guesses: WordIds  # the candidates, then the shortlist
    earlier: Ints  # one guess's live questions so far
    factor: Floats  # their Cholesky factor, with one over each entry of its diagonal
    sums: Ints  # its features


@kernel
def describe_positions(
    questions: Questions,
    frontier: Frontier,
    places: Ints,
    probes: Ints,
    scratch: Scratch,
    records: Unsigned,
    bounds: Ints,
) -> None:
    """Write the record of each of some positions, with a shortlist of up to so many `probes`."""
    bounds[0] = 0
    for number in range(len(places)):
        position = frontier.positions[places[number]]
        candidates = frontier.members[position["start"] : position["candidates_end"]]
        size = len(candidates)
        live = _count_answers(questions, candidates, scratch)
        for place in range(size):
            scratch.guesses[place] = candidates[place]
        rows = size
        if probes[number]:
            _add_up_spreads(
                questions, candidates, position["greens"], position["required"], scratch
            )
            rows += _shortlist(scratch.total_spread, probes[number], scratch.guesses[size:])
        record = records[bounds[number] :]
        record[0] = rows
        for row in range(rows):
            _measure(questions, scratch.guesses[row], size, live, scratch)
            if row < size:
                scratch.sums[IS_CANDIDATE] = SCALE
                scratch.sums[COMMONNESS] = questions.commonness[scratch.guesses[row]]
            for feature in range(FEATURES):
                record[1 + feature * rows + row] = min(scratch.sums[feature], _LARGEST)
            record[1 + WORD * rows + row] = scratch.guesses[row]
        length = 1 + COLUMNS * rows
        bounds[number + 1] = bounds[number] + length + -length % 4  # the cache keeps whole cells


@inner
def _count_answers(questions: Questions, candidates: WordIds, scratch: Scratch) -> int:
    """Note who says yes to each question, and return how many questions are live."""
    size = len(candidates)
    scratch.yes[:] = 0
    for word in candidates:
        for question in questions.asked[word]:
            scratch.yes[question] += 1
    live = 0
    for question in range(len(scratch.yes)):
        yes = scratch.yes[question]
        scratch.live_place[question] = -1
        scratch.spread[question] = 0
        if 0 < yes < size:
            spread = _spread(yes, size)
            scratch.spread[question] = _scaled(spread)
            scratch.root_spread[question] = _scaled(math.sqrt(spread))
            scratch.live_place[question] = live
            scratch.yes_bits[live, : _blocks(size)][:] = 0
            live += 1
    for place in range(size):
        for question in questions.asked[candidates[place]]:
            if scratch.live_place[question] >= 0:
                bit = np.uint64(1) << np.uint64(place % 64)
                scratch.yes_bits[scratch.live_place[question], place // 64] |= bit
    for pair in scratch.pairs[: live * live]:
        pair["empty"] = _NOT_COUNTED
    return live


@inner
def _add_up_spreads(
    questions: Questions, candidates: WordIds, greens: Packed, required: Packed, scratch: Scratch
) -> None:
    """Write each probe's total spread, and 0 for any other word."""
    totals = scratch.total_spread
    tile_spread = scratch.tile_spread
    for tile in range(len(tile_spread)):
        here = scratch.spread[questions.of_tile[tile, 0]]
        tile_spread[tile] = here + scratch.spread[questions.of_tile[tile, 1]]
    totals[:] = 0
    for slot in range(len(questions.tile)):
        tiles = questions.tile[slot]
        for word in range(len(totals)):
            totals[word] += tile_spread[tiles[word]]
    for word in range(len(totals)):
        totals[word] *= questions.in_pool[word]
    for candidate in candidates:
        totals[candidate] = 0
    if required:
        for word in range(len(totals)):
            totals[word] *= is_legal(questions.packed[word], greens, required)


@inner
def _shortlist(totals: Unsigned, wanted: int, out: WordIds) -> int:
    """List the words with the highest totals above 0, the first of equals, and count them.

    The bar that they must reach is found by halving: counting is SIMD work, and sorting is not.
    """
    bar = 1
    too_high = _LARGEST
    while too_high - bar > 1:
        middle = (bar + too_high) // 2
        if _count_from(totals, np.uint16(middle)) >= wanted:
            bar = middle
        else:
            too_high = middle
    room_at_bar = wanted - _count_from(totals, np.uint16(bar + 1))
    count = 0
    for word in range(len(totals)):
        if totals[word] >= bar and (totals[word] > bar or room_at_bar > 0):
            room_at_bar -= totals[word] == bar
            out[count] = word
            count += 1
    return count


@inner
def _count_from(totals: Unsigned, bar: np.uint16) -> int:
    count = np.uint16(0)
    for word in range(len(totals)):
        count = np.uint16(count + np.uint16(totals[word] >= bar))
    return int(count)


@inner
def _measure(questions: Questions, guess: int, size: int, live: int, scratch: Scratch) -> None:
    """Write the features of one guess to `scratch.sums`."""
    sums = scratch.sums
    sums[:] = 0
    count = 0
    for question in questions.asked[guess]:
        if scratch.live_place[question] < 0:
            continue
        kind = questions.kind[question]
        is_elsewhere = kind != HERE
        sums[SPREAD + kind] += scratch.spread[question]
        sums[ROOT_SPREAD + is_elsewhere] += scratch.root_spread[question]
        if kind != TWICE:
            sums[YES_HERE + is_elsewhere] += scratch.yes[question]
        new_spread = _overlap_with_earlier(questions, question, count, size, live, scratch)
        scratch.factor[count, count] = 0
        if new_spread > _NOTHING_NEW:
            root = math.sqrt(new_spread)
            scratch.factor[count, count] = 1 / root
            sums[NEW_SPREAD + is_elsewhere] += _scaled(new_spread)
            sums[NEW_ROOT_SPREAD + is_elsewhere] += _scaled(root)
            sums[NEW_QUESTIONS] += SCALE
        scratch.earlier[count] = question
        count += 1
    sums[YES_HERE] = _scaled(sums[YES_HERE] / size)
    sums[YES_ANYWHERE] = _scaled(sums[YES_ANYWHERE] / size)


@inner
def _overlap_with_earlier(
    questions: Questions, question: int, count: int, size: int, live: int, scratch: Scratch
) -> float:
    """Add up a question's overlap with the `count` before it, and return its new spread."""
    factor = scratch.factor
    new_spread = _spread(scratch.yes[question], size)
    for place in range(count):
        other = scratch.earlier[place]
        pair = scratch.pairs[scratch.live_place[question] * live + scratch.live_place[other]]
        if pair["empty"] == _NOT_COUNTED:
            _count_pair(question, other, size, pair, scratch)
        if questions.letter[question] == questions.letter[other]:
            scratch.sums[SAME_LETTER_OVERLAP] += pair["overlap"]
        elif questions.kind[question] == HERE:  # those come last, so any pair with one is here
            scratch.sums[SLOT_OVERLAP] += pair["overlap"]
        else:
            scratch.sums[LETTER_OVERLAP] += pair["overlap"]
        scratch.sums[EMPTY_CELLS] += pair["empty"] * _EMPTY_CELL
        shared = pair["covariance"]
        for before in range(place):
            shared -= factor[count, before] * factor[place, before]
        shared *= factor[place, place]
        factor[count, place] = shared
        new_spread -= shared * shared
    return new_spread


@inner
def _count_pair(first: int, second: int, size: int, pair: Any, scratch: Scratch) -> None:
    """Count the candidates that say yes to both of two questions."""
    first_bits = scratch.yes_bits[scratch.live_place[first]]
    second_bits = scratch.yes_bits[scratch.live_place[second]]
    both = 0
    for block in range(_blocks(size)):
        both += _count_bits(first_bits[block] & second_bits[block])
    only_first = scratch.yes[first] - both
    only_second = scratch.yes[second] - both
    neither = size - both - only_first - only_second
    covariance = 4 * (both * neither - only_first * only_second) / (size * size)
    pair["covariance"] = covariance
    pair["overlap"] = _scaled(covariance * covariance)
    pair["empty"] = (both == 0) + (only_first == 0) + (only_second == 0) + (neither == 0)


@inner
def _spread(yes: int, size: int) -> float:
    return 4 * yes * (size - yes) / (size * size)


@inner
def _count_bits(bits: np.uint64) -> int:
    """The compiler knows this loop, and makes it one instruction."""
    count = 0
    while bits:
        bits &= bits - np.uint64(1)
        count += 1
    return count


@inner
def _blocks(size: int) -> int:
    return (size + 63) // 64


@inner
def _scaled(value: float) -> int:
    return int(value * SCALE + 0.5)
