"""Splitting a batch of positions by some guesses, and what each such move will cost at the least.

A position's cost is the sum, by weight, of what each candidate's game will cost. Its *floor* is a
cost that no play can get below, such as that of finding its heaviest word at once, and all others
on the turn after. A move's floor is the sum of its buckets'. Many buckets have a cost that is plain
to see, or that the graph remembers. The others are the move's *children*, and must be searched.
"""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Ints, Records, WordIds
from evolve.engine.compiling import inner, kernel
from evolve.engine.contenders import is_unbeatable
from evolve.engine.feedback import BUCKET, Words, split
from evolve.engine.graph import Graph, Hash, Key, find, mixed, publish, reserve
from evolve.engine.pattern_table import total_weight, weight_of
from evolve.engine.positions import POSITION, At, Frontier, enter
from evolve.engine.primitives import CHUNK, USED, add_atomically, as_int, empty, zeros
from evolve.engine.screening import split_by
from evolve.engine.threads import Room, Turnstile, next_item

_MOST_SETTLED_ON_SIGHT = 16  # candidates


class Search(NamedTuple):
    """What stays the same through a look-ahead."""

    words: Words
    word_weights: Ints | None
    costs: Ints  # of a game, by the guesses that it needs, up to three more than the turns
    salt: Hash


class Moves(NamedTuple):
    """Some guesses, each in one of a frontier's positions."""

    places: Ints
    guesses: WordIds

    def part(self, which: Ints | slice) -> "Moves":
        """Return some of them."""
        return Moves(self.places[which], self.guesses[which])


class Children(NamedTuple):
    """The positions that some moves leave to be searched, in no fixed order."""

    positions: Records
    members: WordIds  # those of move m begin at starts[m]
    starts: Ints
    moves: Ints  # by position
    floors: Ints
    written: Ints  # one number


@kernel
def split_moves(
    search: Search,
    graph: Graph,
    frontier: Frontier,
    moves: Moves,
    limits: Ints,
    floors: Ints,
    children: Children,
    turnstile: Turnstile,
    room: Room,
) -> None:
    """Write each move's floor and, if that is below its limit, its children."""
    words = search.words
    buckets = empty(room, words.patterns, BUCKET)
    found = empty(room, words.patterns, POSITION)
    found_floors = empty(room, words.patterns, np.int64)
    used = room[USED]
    while True:
        move = next_item(turnstile, len(limits), room)
        if move >= len(limits):
            return
        at = frontier.positions[moves.places[move]]
        guess = as_int(moves.guesses[move])
        turn = as_int(at["turn"]) + 1
        start = children.starts[move]
        in_order = children.members[start:]
        members = frontier.members[at["start"] : at["end"]]
        size = at["candidates_end"] - at["start"]
        count = split(words, guess, members, size, in_order, buckets, room)
        floor = 0
        for bucket in buckets[:count]:
            candidates = in_order[bucket["start"] : bucket["candidates_end"]]
            if len(candidates):
                is_won = candidates[0] == guess  # on the move's own turn
                floor += _plain_floor(search, turn - is_won, candidates)

        unknown = 0
        for bucket in buckets[:count]:
            candidates = in_order[bucket["start"] : bucket["candidates_end"]]
            if floor >= limits[move] or _has_its_plain_floor(search, turn, len(candidates)):
                continue
            least, is_exact = _closer_floor(search, turn, candidates, room)
            room[USED] = used
            if not is_exact:
                child = found[unknown]
                child["turn"] = turn
                child["first_visit"], child["end_visit"] = at["first_visit"], at["end_visit"]
                enter(words, child, guess, children.members, start, bucket, False)
                least, is_exact = _recall(search, graph, child, least)
            floor += least - _plain_floor(search, turn, candidates)
            found_floors[unknown] = least
            unknown += not is_exact

        floors[move] = floor
        if unknown and floor < limits[move]:
            first = add_atomically(children.written, 0, unknown)
            for place in range(unknown):
                children.positions[first + place] = found[place]
                children.floors[first + place] = found_floors[place]
                children.moves[first + place] = move


@inner
def _cost(search: Search, turn: int, now: int, by_next: int, total: int) -> int:
    """Return the cost if so much weight is found on a turn, by the next, and by the one after."""
    costs = search.costs
    later = (by_next - now) * costs[turn + 1] + (total - by_next) * costs[turn + 2]
    return int(now * costs[turn] + later)


@inner
def _plain_floor(search: Search, turn: int, candidates: WordIds) -> int:
    total = total_weight(search.word_weights, candidates)
    return _cost(search, turn, weight_of(search.word_weights, candidates[0]), total, total)


@inner
def _has_its_plain_floor(search: Search, turn: int, size: int) -> bool:
    """Where only losses cost anything, a position is free if there is time to try each word."""
    last_turn = turn + size - 1
    is_free = last_turn <= search.words.turns and search.costs[last_turn] == 0
    return bool(size <= 2 or turn >= search.words.turns or is_free)


@inner
def _closer_floor(search: Search, turn: int, candidates: WordIds, room: Room) -> tuple[int, bool]:
    """Return a floor from how the candidates split each other, and whether it is the cost."""
    words, word_weights = search.words, search.word_weights
    if len(candidates) > _MOST_SETTLED_ON_SIGHT:
        return _plain_floor(search, turn, candidates), False
    total = total_weight(word_weights, candidates)
    heaviest = weight_of(word_weights, candidates[0])
    numbers = empty(room, len(candidates), np.uint16)
    sizes = zeros(room, words.patterns, np.uint8)
    # Of `Splits.leader`. Finding that as `screening.py` does would clear a count for every word.
    wins = firsts = clashes = 0
    for guess in candidates:
        buckets, pairs = split_by(words, word_weights, guess, candidates, numbers, sizes)
        if buckets + weight_of(word_weights, guess) > firsts + wins:
            wins, firsts, clashes = weight_of(word_weights, guess), buckets, pairs
        if firsts + wins == total + heaviest:
            break
    if is_unbeatable(words, turn, wins, total - firsts, clashes):
        return _cost(search, turn, wins, firsts, total), True
    most_firsts = min(firsts + wins - weight_of(word_weights, candidates[-1]), total)
    of_a_probe = _cost(search, turn, 0, total, total)
    return min(_cost(search, turn, heaviest, most_firsts, total), of_a_probe), False


@inner
def _key(search: Search, at: At) -> Key:
    visit = Hash(at["first_visit"]) << Hash(8) | Hash(at["turn"])
    return at["high"] + mixed(mixed(search.salt) + visit), at["low"]


@inner
def _recall(search: Search, graph: Graph, at: At, floor: int) -> tuple[int, bool]:
    """Return a position's cost if it is known, or else the highest floor that is."""
    record = find(graph, _key(search, at))
    if not record:
        return floor, False
    cost, is_exact = divmod(graph.chunks[record], 2)
    return max(cost, floor), is_exact == 1


@kernel
def remember(search: Search, graph: Graph, positions: Records, costs: Ints, limits: Ints) -> None:
    """Keep twice what each position costs, plus 1 if that is below its limit, and so is exact."""
    for place, at in enumerate(positions):
        record = reserve(graph, CHUNK)
        if record:
            graph.chunks[record] = 2 * costs[place] + (costs[place] < limits[place])
            publish(graph, _key(search, at), record)
