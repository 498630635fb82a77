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

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from evolve.arrays import Ints, Records, WordIds
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import BUCKET, Words, split
from evolve.engine.graph import Hash, Key, mixed
from evolve.engine.lexicon import Lexicon
from evolve.engine.pattern_table import Patterns, total_weight, weight_of
from evolve.engine.positions import (
    At,
    Frontier,
    Position,
    candidates_of,
    enter,
    write_keys,
)
from evolve.engine.primitives import USED, as_int, empty, holds
from evolve.engine.screening import best_splitters, split_by_candidates
from evolve.engine.threads import Room

_UNSOLVED = 2**40
_NOT_STARTED = -1
_USEFUL = 0.7  # a probe must make this share of the best candidate's buckets
_REMEMBERED = 2**20  # positions
_EFFORT = 50_000  # between two looks at the keyboard: about a tenth of a second

# How far a position has been solved.
_FRAME = np.dtype(
    [
        ("best", np.int64),  # the least cost so far
        ("best_guess", np.int64),
        ("tried", np.int64),  # guesses begun, of `to_try`
        ("to_try", np.int64),
        ("cost", np.int64),  # of the guess being tried, with floors for its unsolved buckets
        ("child", np.int64),  # buckets begun, of `children`
        ("children", np.int64),
    ]
)
# A solved position. `value` holds its cost and its guess. `check` is the key's low half xor the
# value, so a write torn by another thread reads as a miss.
_MEMORY = np.dtype([("check", Hash), ("value", Hash)])
_GUESS_BITS = 16


class _Stack(NamedTuple):
    """A search in progress. Each array has a row for each depth."""

    positions: Records
    frames: Records
    members: WordIds  # a stretch for each depth
    guesses: WordIds  # those worth trying, in the order of the tie rule
    floors: Ints  # of their costs
    children: Records  # the buckets of three candidates or more, largest first
    depth: Ints  # one number: where the search paused, or _NOT_STARTED
    root_costs: Ints  # of each guess, if they are all wanted; else empty


class _Search(NamedTuple):
    """What stays the same through a search."""

    words: Words
    patterns: Patterns
    costs: Ints  # of a game, by the guesses that it needs, up to two more than the turns
    breadth: int  # how many guesses are tried in a position
    opener_breadth: int
    memory: Records


class LookAhead:
    """Solves positions with candidates among `hidden`. A game of n guesses costs costs[n]."""

    def __init__(
        self, lexicon: Lexicon, breadth: int, costs: tuple[int, ...], hidden: WordIds
    ) -> None:
        self._lexicon = lexicon
        self._search = _Search(
            words=lexicon.kernel_words(),
            patterns=lexicon.kernel_patterns(hidden),
            costs=np.array(costs),
            breadth=breadth,
            opener_breadth=math.ceil(breadth / 3),  # each opener costs a whole search
            memory=_memory(lexicon, breadth, costs),
        )
        self._latest: _Stack | None = None

    def best_guess(self, position: Position) -> int:
        """Return a position's cheapest guess."""
        return int(self._finish(self._begin(position, 0)).frames[0]["best_guess"])

    def costs_in(self, position: Position, guesses: WordIds | None = None) -> tuple[WordIds, Ints]:
        """Return some guesses, by default those that the search would try, and each one's cost."""
        stack = self._begin(position, self._search.breadth if guesses is None else len(guesses))
        root = stack.frames[0]
        if guesses is not None:  # as if the search had opened the position, and listed these
            stack.guesses[0, : len(guesses)] = guesses
            root["to_try"] = len(guesses)
            root["best"] = _UNSOLVED
            stack.depth[0] = 0
        self._finish(stack)
        return stack.guesses[0, : root["to_try"]], stack.root_costs[: root["to_try"]]

    def whereabouts(self) -> str:
        """Say which guess of which turn is being tried."""
        if self._latest is None or not (root := self._latest.frames[0])["children"]:
            return ""
        guess = f"guess {root['tried']} of {root['to_try']}"
        bucket = f"bucket {root['child']} of {root['children']}"
        return f", and is trying {guess} on turn {self._latest.positions[0]['turn']}, at {bucket}"

    def _begin(self, position: Position, costs_wanted: int) -> _Stack:
        words = self._search.words
        root = Frontier.at(position)
        depths = words.turns + 1
        by_guess = (depths, max(self._search.breadth, costs_wanted))
        return _Stack(
            positions=root.positions.repeat(depths),
            frames=np.zeros(depths, _FRAME),
            members=np.resize(root.members, depths * len(root.members)),
            guesses=np.empty(by_guess, np.uint16),
            floors=np.empty(by_guess, np.int64),
            children=np.empty((depths, words.patterns), BUCKET),
            depth=np.array([_NOT_STARTED]),
            root_costs=np.empty(costs_wanted, np.int64),
        )

    def _finish(self, stack: _Stack) -> _Stack:
        self._latest = stack
        while not _continue_search(self._search, stack, _EFFORT, self._lexicon.room()):
            pass  # each pause lets Python see a Ctrl-C
        return stack


@lru_cache(maxsize=4)
def _memory(lexicon: Lexicon, breadth: int, costs: tuple[int, ...]) -> Records:
    """Solved positions outlive a policy, so that only a dialogue's first hint is slow."""
    return np.zeros(_REMEMBERED, _MEMORY)


@kernel
def _continue_search(search: _Search, stack: _Stack, effort: int, room: Room) -> bool:
    """Go on until positions of `effort` words have been opened, and say if frame 0 is solved.

    Each step does one thing to the deepest frame: opens it, goes down into the next bucket of the
    guess being tried, begins the next guess, or hands the frame's cost up to its parent.
    """
    depth = max(stack.depth[0], 0)
    is_new = stack.depth[0] == _NOT_STARTED
    write_keys(search.words, stack.positions[0], stack.members)
    used = room[USED]
    while effort > 0 or is_new:
        room[USED] = used
        at = stack.positions[depth]
        frame = stack.frames[depth]
        exhaustive = depth == 0 and len(stack.root_costs) > 0
        limit = _UNSOLVED if exhaustive else frame["best"]
        if is_new:
            is_new = False
            if exhaustive or not _recall(search, at, frame):
                _open(search, stack, depth, room)
                effort -= at["candidates_end"] - at["start"]
        elif frame["child"] < frame["children"] and frame["cost"] < limit:
            is_new = _descend(search, stack, depth)
            depth += is_new
        elif not _try_next(search, stack, depth, exhaustive, room):
            if not exhaustive:  # or the best of a caller's guesses would pass for the best of all
                _remember(search, at, frame)
            if depth == 0:
                return True
            depth -= 1
            floor = _floor(search, as_int(at["turn"]), candidates_of(at, stack.members))
            stack.frames[depth]["cost"] += frame["best"] - floor
    stack.depth[0] = depth
    return False


@inner
def _floor(search: _Search, turn: int, candidates: WordIds) -> int:
    """Return the cost if the heaviest is found on `turn`, and the rest on the next."""
    first = weight_of(search.patterns.word_weights, candidates[0])
    total = total_weight(search.patterns.word_weights, candidates)
    return int(first * search.costs[turn] + (total - first) * search.costs[turn + 1])


@inner
def _key_for(at: At) -> Key:
    """Return where a position is remembered on its turn, and the rest of its key."""
    high = at["high"] + mixed(Hash(at["turn"]))
    return high % Hash(_REMEMBERED), at["low"] ^ mixed(high)


@inner
def _remember(search: _Search, at: At, frame: At) -> None:
    """Keep a solved frame's cost and guess, in place of whatever had its slot."""
    place, key = _key_for(at)
    slot = search.memory[place]
    value = Hash(frame["best"] << _GUESS_BITS | frame["best_guess"])
    slot["check"] = key ^ value
    slot["value"] = value


@inner
def _recall(search: _Search, at: At, frame: At) -> bool:
    """Make a frame one that has nothing left to try, if it has been solved before."""
    place, key = _key_for(at)
    slot = search.memory[place]
    value = slot["value"]
    frame["best"], frame["best_guess"] = divmod(as_int(value), 2**_GUESS_BITS)
    frame["tried"] = frame["to_try"] = frame["child"] = frame["children"] = 0
    return bool(slot["check"] ^ value == key)


@inner
def _open(search: _Search, stack: _Stack, depth: int, room: Room) -> None:
    """List the guesses to try in a frame, each with a floor of its cost."""
    words, patterns = search.words, search.patterns
    at = stack.positions[depth]
    candidates = candidates_of(at, stack.members)
    turn = as_int(at["turn"])
    word_weights = patterns.word_weights
    total = total_weight(word_weights, candidates)
    splits = split_by_candidates(words, patterns, candidates, room)
    most = as_int(splits.buckets[splits.leader])

    # A probe gives up the chance of winning now. That cannot pay if the best candidate leaves
    # only pairs, there is time to play them out, and their second words weigh no more than it.
    behind = total - most  # the weight of the words that are not first in their buckets
    leaves_pairs = turn < words.turns - 1 and as_int(splits.clashes[splits.leader]) == behind
    harmless = weight_of(word_weights, splits.leader) if leaves_pairs else 0
    at["commit"] = turn == words.turns or behind <= harmless

    fewest = max(weight_of(word_weights, candidates[0]) + 1.0, most * _USEFUL)
    keep = search.opener_breadth if turn == 1 else search.breadth
    guesses = best_splitters(
        words, patterns, at, stack.members, splits, keep, fewest, total * (turn + 2), room
    )
    for place, guess in enumerate(guesses):
        stack.guesses[depth, place] = guess
        wins = weight_of(word_weights, guess) if holds(candidates, guess) else 0
        # At best one word of each bucket falls next turn, and the others the turn after.
        firsts = as_int(splits.buckets[guess])
        floor = wins * search.costs[turn] + (firsts - wins) * search.costs[turn + 1]
        stack.floors[depth, place] = floor + (total - firsts) * search.costs[turn + 2]
    frame = stack.frames[depth]
    frame["best"] = _UNSOLVED
    frame["to_try"] = len(guesses)
    frame["tried"] = frame["child"] = frame["children"] = 0


@inner
def _stretch(stack: _Stack, depth: int) -> int:
    """Return where the members of a depth begin."""
    return depth * (len(stack.members) // len(stack.frames))


@inner
def _descend(search: _Search, stack: _Stack, depth: int) -> bool:
    """Move on to the next child, and say whether it needs a frame or its floor is exact."""
    frame = stack.frames[depth]
    child = stack.children[depth, frame["child"]]
    frame["child"] += 1
    turn = stack.positions[depth]["turn"]
    if turn + 1 >= search.words.turns:
        return False
    # Where only losses cost anything, a bucket is free if there is time to try each of its words.
    last_turn = turn + _size_of(child)
    if last_turn <= search.words.turns and search.costs[last_turn] == 0:
        return False
    below = stack.positions[depth + 1]
    below["turn"] = turn + 1
    guess = stack.guesses[depth, frame["tried"] - 1]
    enter(search.words, below, guess, stack.members, _stretch(stack, depth + 1), child, False)
    return True


@inner
def _size_of(bucket: At) -> int:
    return int(as_int(bucket["candidates_end"]) - as_int(bucket["start"]))


@inner
def _try_next(search: _Search, stack: _Stack, depth: int, exhaustive: bool, room: Room) -> bool:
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
            _begin_guess(search, stack, depth, stack.guesses[depth, frame["tried"] - 1], room)
            return True
    return False


@inner
def _begin_guess(search: _Search, stack: _Stack, depth: int, guess: int, room: Room) -> None:
    """Sort the members into the next stretch, and start the cost at its floor."""
    at = stack.positions[depth]
    members = stack.members[at["start"] : at["end"]]
    in_order = stack.members[_stretch(stack, depth + 1) :]
    buckets = empty(room, search.words.patterns, BUCKET)
    size = at["candidates_end"] - at["start"]
    count = split(search.words, guess, members, size, in_order, buckets, room)
    frame = stack.frames[depth]
    frame["cost"] = frame["child"] = frame["children"] = 0
    children = stack.children[depth]
    for bucket in buckets[:count]:
        candidates = in_order[bucket["start"] : bucket["candidates_end"]]
        if len(candidates):
            frame["cost"] += _floor(search, at["turn"] + (candidates[0] != guess), candidates)
        if len(candidates) > 2:  # the floor of a smaller one is its cost
            place = frame["children"]
            frame["children"] += 1
            # The largest can raise the cost most, so it leads.
            while place and _size_of(children[place - 1]) < len(candidates):
                children[place] = children[place - 1]
                place -= 1
            children[place] = bucket
