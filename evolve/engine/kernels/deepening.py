"""Depth-first search with bounds. A cost is the sum of the candidates' final scores, by weight.

The stack is explicit, so that the search can pause and let Python see a Ctrl-C.
"""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Ints, Records, WordIds
from evolve.engine.kernels import promise
from evolve.engine.kernels.compiling import inner, kernel
from evolve.engine.kernels.hashing import Hash, key_of
from evolve.engine.kernels.patterns import hard_rule, pattern
from evolve.engine.kernels.promise import Words
from evolve.engine.kernels.weights import total_weight, weight_of
from evolve.wordle.feedback import MAX_TURNS, game_cost

UNSOLVED = 2**40
_COSTS = np.array([game_cost(guesses) for guesses in range(MAX_TURNS + 3)])
_USEFUL = 0.7  # a probe must make this share of the best candidate's buckets

# A position being solved. Its candidates are members[depth, start:end] of the stack.
FRAME = np.dtype(
    [
        *[
            (name, Hash) for name in ("greens", "required", "high", "low")
        ],  # the last two are its key
        *[(name, np.int64) for name in ("turn", "start", "end", "best", "best_guess")],
        *[(name, np.int64) for name in ("tried", "to_try", "cost", "child", "children")],
    ]
)
CHILD = np.dtype([(name, np.int64) for name in ("start", "end", "pattern")])
# `check` is the key's low half xor the `value`, so a write torn by another thread reads as a miss.
MEMORY = np.dtype([("check", Hash), ("value", Hash)])
_GUESS_BITS = 16


class Stack(NamedTuple):
    """A search in progress. Each array has a row for each depth."""

    frames: Records
    members: WordIds
    guesses: Ints  # those worth trying, in the order of the tie rule
    floors: Ints  # of their costs
    children: Records  # of the guess being tried, largest first
    depth: Ints  # one number: -1 before the start
    root_costs: Ints  # of each guess, if they are all wanted; else empty
    patterns: Ints
    counts: Ints  # by pattern; all zero between uses


class Search(NamedTuple):
    """What stays the same through a search."""

    words: Words
    hard: bool
    breadth: int
    opener_breadth: int
    memory: Records


@kernel
def deepen(search: Search, stack: Stack, ranking: promise.Scratch, effort: int) -> bool:
    """Go on until positions of `effort` words have been opened, and say if frame 0 is solved."""
    depth, is_new = max(stack.depth[0], 0), stack.depth[0] < 0
    while effort > 0 or is_new:
        frame = stack.frames[depth]
        exhaustive = depth == 0 and len(stack.root_costs) > 0
        limit = UNSOLVED if exhaustive else frame["best"]
        if is_new:
            is_new = False
            if exhaustive or not _recall(search, stack, depth):
                _open(search, stack, depth, ranking)
                effort -= frame["end"] - frame["start"]
        elif frame["child"] < frame["children"] and frame["cost"] < limit:
            is_new = _descend(search, stack, depth)
            depth += is_new
        elif not _try_next(search, stack, depth, exhaustive):
            value = Hash(frame["best"] << _GUESS_BITS | frame["best_guess"])
            slot = search.memory[(frame["high"] >> Hash(1)) % Hash(len(search.memory))]
            slot["check"], slot["value"] = frame["low"] ^ value, value
            if depth == 0:
                return True
            candidates = stack.members[depth, frame["start"] : frame["end"]]
            depth -= 1
            floor = _floor(search.words, frame["turn"], candidates)
            stack.frames[depth]["cost"] += frame["best"] - floor
    stack.depth[0] = depth
    return False


@inner
def _floor(words: Words, turn: int, candidates: WordIds) -> int:
    """The heaviest now and the rest next turn: exact for two words or the last turn."""
    first, total = weight_of(words.weights, candidates[0]), total_weight(words.weights, candidates)
    return int(first * _COSTS[turn] + (total - first) * _COSTS[turn + 1])


@inner
def _recall(search: Search, stack: Stack, depth: int) -> bool:
    """Make a frame one that has nothing left to try, if it has been solved before."""
    frame = stack.frames[depth]
    candidates = stack.members[depth, frame["start"] : frame["end"]]
    high, low = key_of(candidates, frame["greens"], frame["required"], Hash(frame["turn"]))
    frame["high"], frame["low"] = high, low
    slot = search.memory[(high >> Hash(1)) % Hash(len(search.memory))]
    value = slot["value"]
    frame["best"], frame["best_guess"] = divmod(np.int64(value), 2**_GUESS_BITS)
    frame["tried"] = frame["to_try"] = frame["child"] = frame["children"] = 0
    return bool(slot["check"] ^ value == low)


@inner
def _open(search: Search, stack: Stack, depth: int, ranking: promise.Scratch) -> None:
    """List a frame's most promising guesses."""
    frame = stack.frames[depth]
    candidates, turn = stack.members[depth, frame["start"] : frame["end"]], frame["turn"]
    weights = search.words.weights
    total, leader = (
        total_weight(weights, candidates),
        promise.split_by_candidates(search.words, candidates, ranking),
    )
    most = np.int64(ranking.buckets[leader])
    # No probe beats a candidate that leaves only pairs, and in those no more than it wins now.
    may_leave_pairs = turn < MAX_TURNS - 1 and np.int64(ranking.clashes[leader]) == total - most
    probing = turn < MAX_TURNS and total - most > may_leave_pairs * weight_of(weights, leader)
    useless = weight_of(weights, candidates[0])
    fewest = max(useless + 1.0, most * _USEFUL) if probing else total + 1.0
    keep = search.opener_breadth if turn == 1 else search.breadth
    # At best one word of each bucket falls next turn, and the others the turn after.
    floor, rule = total * (turn + 2), (frame["greens"], frame["required"])
    count = promise.keep_best(search.words, candidates, rule, keep, fewest, floor, ranking)
    for place in range(count):
        stack.guesses[depth, place] = guess = ranking.best[place]
        wins = _holds(candidates, guess) * weight_of(weights, guess)
        stack.floors[depth, place] = floor - np.int64(ranking.buckets[guess]) - wins
    frame["best"], frame["to_try"] = UNSOLVED, count
    frame["tried"] = frame["child"] = frame["children"] = 0


@inner
def _holds(words: WordIds, wanted: int) -> bool:
    found = False
    for word in words:
        found |= word == wanted
    return found


@inner
def _descend(search: Search, stack: Stack, depth: int) -> bool:
    """Move on to the next child, and say whether it needs a frame or its floor is exact."""
    frame = stack.frames[depth]
    child = stack.children[depth, frame["child"]]
    frame["child"] += 1
    if frame["turn"] + 1 >= MAX_TURNS:
        return False
    below, words = stack.frames[depth + 1], search.words
    below["turn"], below["start"], below["end"] = frame["turn"] + 1, child["start"], child["end"]
    below["greens"] = below["required"] = 0
    if search.hard:
        guess = words.packed[stack.guesses[depth, frame["tried"] - 1]]
        below["greens"], below["required"] = hard_rule(guess, child["pattern"], words.length)
    return True


@inner
def _try_next(search: Search, stack: Stack, depth: int, exhaustive: bool) -> bool:
    """Close the guess being tried, and begin the next that could be better, if there is one."""
    frame = stack.frames[depth]
    if frame["tried"]:
        if exhaustive:
            stack.root_costs[frame["tried"] - 1] = frame["cost"]
        if frame["cost"] < frame["best"]:
            frame["best"], frame["best_guess"] = (
                frame["cost"],
                stack.guesses[depth, frame["tried"] - 1],
            )
    while frame["tried"] < frame["to_try"]:
        frame["tried"] += 1
        if exhaustive or stack.floors[depth, frame["tried"] - 1] < frame["best"]:
            _split(search.words, stack, depth, stack.guesses[depth, frame["tried"] - 1])
            return True
    return False


@inner
def _split(words: Words, stack: Stack, depth: int, guess: int) -> None:
    """Sort the candidates into the next row of members, and start the cost at its floor."""
    frame, counts, children = stack.frames[depth], stack.counts, stack.children[depth]
    candidates = stack.members[depth, frame["start"] : frame["end"]]
    cost = filled = large = 0
    for place in range(len(candidates)):
        stack.patterns[place] = pattern(
            words.packed[guess], words.packed[candidates[place]], words.length
        )
        counts[stack.patterns[place]] += 1
    for place in range(len(candidates)):
        number, won = stack.patterns[place], candidates[place] == guess
        found_on = frame["turn"] + 2 - (counts[number] > 0) - won
        cost += weight_of(words.weights, candidates[place]) * _COSTS[found_on]
        if counts[number] > 0:  # its first word: from now on, minus its next place
            size = counts[number]
            if size > 2:
                _insert_child(children, large, filled, size, number)
                large += 1
            counts[number], filled = -filled - 1, filled + size
        stack.members[depth + 1, -counts[number] - 1] = candidates[place]
        counts[number] -= 1
    for number in stack.patterns[: len(candidates)]:
        counts[number] = 0
    frame["cost"], frame["child"], frame["children"] = cost, 0, large


@inner
def _insert_child(children: Records, place: int, start: int, size: int, number: int) -> None:
    while place and children[place - 1]["end"] - children[place - 1]["start"] < size:
        children[place] = children[place - 1]
        place -= 1
    child = children[place]
    child["start"], child["end"], child["pattern"] = start, start + size, number
