"""Finding a position's cheapest guess, by depth-first search with bounds.

The cost of a position is the sum, by weight, of what each candidate's game will cost. In each
position the search tries the guesses with the best split scores (see `screening.py`), and among
those its answer is exact.

A bucket's *floor* is its cost if its heaviest word is found on the next turn, and all others on
the turn after. No play does better. A guess starts at the sum of its buckets' floors, and each is
replaced by the true cost as it is solved. So the sum only rises, and the guess can be dropped as
soon as it reaches the best so far.

The stack is explicit, so that the search can pause and let Python see a Ctrl-C.
"""

from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Ints, Records, WordIds
from evolve.engine import screening
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import hard_rule
from evolve.engine.kernels.hashing import Hash, key_of
from evolve.engine.kernels.sorting import Buckets, sort_into_buckets
from evolve.engine.kernels.weights import total_weight, weight_of
from evolve.engine.kernels.words import Words

UNSOLVED = 2**40
NOT_STARTED = -1
_USEFUL = 0.7  # a probe must make this share of the best candidate's buckets

# A position being solved.
FRAME = np.dtype(
    [
        ("greens", Hash),  # its hard-mode rule
        ("required", Hash),
        ("high", Hash),  # its key in the memory
        ("low", Hash),
        ("turn", np.int64),
        ("start", np.int64),  # its candidates are members[depth, start:end] of the stack
        ("end", np.int64),
        ("best", np.int64),  # the least cost so far
        ("best_guess", np.int64),
        ("tried", np.int64),  # guesses begun, of `to_try`
        ("to_try", np.int64),
        ("cost", np.int64),  # of the guess being tried, with floors for its unsolved buckets
        ("child", np.int64),  # buckets begun, of `children`
        ("children", np.int64),
    ]
)
# A bucket of three words or more. The floor of a smaller one is its cost.
CHILD = np.dtype([(name, np.int64) for name in ("start", "end", "pattern")])
# A solved position. `value` holds its cost and its guess. `check` is the key's low half xor the
# value, so a write torn by another thread reads as a miss.
MEMORY = np.dtype([("check", Hash), ("value", Hash)])
_GUESS_BITS = 16


class Stack(NamedTuple):
    """A search in progress. Each array has a row for each depth."""

    frames: Records
    members: WordIds
    guesses: Ints  # those worth trying, in the order of the tie rule
    floors: Ints  # of their costs
    children: Records  # of the guess being tried, largest first
    depth: Ints  # one number: where the search paused, or NOT_STARTED
    root_costs: Ints  # of each guess, if they are all wanted; else empty
    buckets: Buckets


class Search(NamedTuple):
    """What stays the same through a search."""

    words: Words
    hard: bool
    consistent: bool
    turns: int
    costs: Ints  # of a game, by the guesses that it needs, up to two more than the turns
    breadth: int  # how many guesses are tried in a position
    opener_breadth: int
    memory: Records


@kernel
def continue_search(search: Search, stack: Stack, screen: screening.Scratch, effort: int) -> bool:
    """Go on until positions of `effort` words have been opened, and say if frame 0 is solved.

    Each step does one thing to the deepest frame: opens it, goes down into the next bucket of the
    guess being tried, begins the next guess, or hands the frame's cost up to its parent.
    """
    depth = max(stack.depth[0], 0)
    is_new = stack.depth[0] == NOT_STARTED
    while effort > 0 or is_new:
        frame = stack.frames[depth]
        exhaustive = depth == 0 and len(stack.root_costs) > 0
        limit = UNSOLVED if exhaustive else frame["best"]
        if is_new:
            is_new = False
            if exhaustive or not _recall(search, stack, depth):
                _open(search, stack, depth, screen)
                effort -= frame["end"] - frame["start"]
        elif frame["child"] < frame["children"] and frame["cost"] < limit:
            is_new = _descend(search, stack, depth)
            depth += is_new
        elif not _try_next(search, stack, depth, exhaustive):
            _remember(search, frame)
            if depth == 0:
                return True
            candidates = stack.members[depth, frame["start"] : frame["end"]]
            depth -= 1
            floor = _floor(search, frame["turn"], candidates)
            stack.frames[depth]["cost"] += frame["best"] - floor
    stack.depth[0] = depth
    return False


@inner
def _floor(search: Search, turn: int, candidates: WordIds) -> int:
    """Return the cost if the heaviest is found on `turn`, and the rest on the next."""
    first = weight_of(search.words.weights, candidates[0])
    total = total_weight(search.words.weights, candidates)
    return int(first * search.costs[turn] + (total - first) * search.costs[turn + 1])


@inner
def _remember(search: Search, frame: Any) -> None:
    """Keep a solved frame's cost and guess, in place of whatever had its slot."""
    value = Hash(frame["best"] << _GUESS_BITS | frame["best_guess"])
    slot = search.memory[(frame["high"] >> Hash(1)) % Hash(len(search.memory))]
    slot["check"] = frame["low"] ^ value
    slot["value"] = value


@inner
def _recall(search: Search, stack: Stack, depth: int) -> bool:
    """Make a frame one that has nothing left to try, if it has been solved before."""
    frame = stack.frames[depth]
    candidates = stack.members[depth, frame["start"] : frame["end"]]
    high, low = key_of(candidates, frame["greens"], frame["required"], Hash(frame["turn"]))
    frame["high"] = high
    frame["low"] = low
    slot = search.memory[(high >> Hash(1)) % Hash(len(search.memory))]
    value = slot["value"]
    frame["best"], frame["best_guess"] = divmod(np.int64(value), 2**_GUESS_BITS)
    frame["tried"] = frame["to_try"] = frame["child"] = frame["children"] = 0
    return bool(slot["check"] ^ value == low)


@inner
def _open(search: Search, stack: Stack, depth: int, screen: screening.Scratch) -> None:
    """List the guesses to try in a frame, each with a floor of its cost."""
    frame = stack.frames[depth]
    candidates = stack.members[depth, frame["start"] : frame["end"]]
    turn = frame["turn"]
    weights = search.words.weights
    total = total_weight(weights, candidates)
    leader = screening.split_by_candidates(search.words, candidates, screen)
    most = np.int64(screen.buckets[leader])

    # A probe gives up the chance of winning now. That cannot pay if the best candidate leaves
    # only pairs, there is time to play them out, and their second words weigh no more than it.
    behind = total - most  # the weight of the words that are not first in their buckets
    leaves_pairs = turn < search.turns - 1 and np.int64(screen.clashes[leader]) == behind
    harmless = weight_of(weights, leader) if leaves_pairs else 0
    may_probe = turn < search.turns and (turn == 1 or not search.consistent)
    if may_probe and behind > harmless:
        one_bucket = weight_of(weights, candidates[0])
        fewest = max(one_bucket + 1.0, most * _USEFUL)
    else:
        fewest = total + 1.0  # more buckets than any probe can make

    keep = search.opener_breadth if turn == 1 else search.breadth
    base_cost = total * (turn + 2)
    rule = (frame["greens"], frame["required"])
    count = screening.keep_best(search.words, candidates, rule, keep, fewest, base_cost, screen)
    for place in range(count):
        guess = screen.best[place]
        stack.guesses[depth, place] = guess
        wins = _holds(candidates, guess) * weight_of(weights, guess)
        # At best one word of each bucket falls next turn, and the others the turn after.
        firsts = np.int64(screen.buckets[guess])
        floor = wins * search.costs[turn] + (firsts - wins) * search.costs[turn + 1]
        stack.floors[depth, place] = floor + (total - firsts) * search.costs[turn + 2]
    frame["best"] = UNSOLVED
    frame["to_try"] = count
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
    if frame["turn"] + 1 >= search.turns:
        return False
    # Where only losses cost anything, a bucket is free if there is time to try each of its words.
    last_turn = frame["turn"] + child["end"] - child["start"]
    if last_turn <= search.turns and search.costs[last_turn] == 0:
        return False
    below = stack.frames[depth + 1]
    words = search.words
    below["turn"] = frame["turn"] + 1
    below["start"] = child["start"]
    below["end"] = child["end"]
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
            frame["best"] = frame["cost"]
            frame["best_guess"] = stack.guesses[depth, frame["tried"] - 1]
    while frame["tried"] < frame["to_try"]:
        frame["tried"] += 1
        if exhaustive or stack.floors[depth, frame["tried"] - 1] < frame["best"]:
            _split(search, stack, depth, stack.guesses[depth, frame["tried"] - 1])
            return True
    return False


@inner
def _split(search: Search, stack: Stack, depth: int, guess: int) -> None:
    """Sort the candidates into the next row of members, and start the cost at its floor."""
    frame = stack.frames[depth]
    words = search.words
    buckets = stack.buckets
    candidates = stack.members[depth, frame["start"] : frame["end"]]
    in_order = stack.members[depth + 1]
    count = sort_into_buckets(words.packed, words.length, guess, candidates, buckets, in_order)
    cost = 0
    children = 0
    for bucket in range(count):
        start = buckets.bounds[bucket]
        size = buckets.bounds[bucket + 1] - start
        bucket_words = in_order[np.uint64(start) : np.uint64(start + size)]
        is_won = bucket_words[0] == guess
        cost += _floor(search, frame["turn"] + 1 - is_won, bucket_words)
        if size > 2:
            _insert_child(stack.children[depth], children, start, size, buckets.patterns[bucket])
            children += 1
    frame["cost"] = cost
    frame["child"] = 0
    frame["children"] = children


@inner
def _insert_child(children: Records, place: int, start: int, size: int, number: int) -> None:
    """Insert a bucket among the first `place`. The largest can raise the cost most, so it leads."""
    while place and children[place - 1]["end"] - children[place - 1]["start"] < size:
        children[place] = children[place - 1]
        place -= 1
    child = children[place]
    child["start"] = start
    child["end"] = start + size
    child["pattern"] = number
