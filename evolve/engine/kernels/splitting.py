"""Playing guesses: split each position by feedback, and tally the games that end.

A move is split once, and what it adds to the tally is then credited to every agent that plays it.
A bucket becomes a position of the next turn only if a choice could still change the tally. It is
*settled* at once if it holds no target, if the turns are used up, if one word is left, or if two
are left whose order is fixed or makes no difference. That is exact because the walk makes a policy
play a candidate when there are two or fewer.
"""

from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, Records, Unsigned, WordIds
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import as_seen, hard_rule, pattern
from evolve.engine.kernels.sorting import Buckets, sort_into_buckets
from evolve.engine.positions import Frontier

# A column of the tally has a cell for the wins on each turn, then one for the losses, then one
# for the probes: the guesses that were not candidates.
EXTRA_CELLS = 2
NOT_A_TARGET = -1
# The boss's chances are tallied as whole parts of this, so they add up the same in any order.
CERTAINTY = 2**52
NO_BOSS, WEIGHTED_BOSS, LARGEST_BOSS = range(3)


class WalkSetup(NamedTuple):
    """What stays the same through a walk."""

    packed: Unsigned
    is_answer: Bools
    column: Ints  # where each word's game is tallied, or NOT_A_TARGET
    amounts: Ints  # what each word's game counts for
    weights: Ints  # how likely a solver takes each word to be
    length: int
    lookup: Unsigned  # see `patterns.py`
    turns: int
    hard: bool
    obeys_forced_moves: bool  # see `Policy`
    counts_probes: bool
    boss: int  # NO_BOSS, or how it chooses a bucket
    boss_weights: Floats  # by bucket size
    boss_words: Bools  # the words that it may end on
    endings: Unsigned  # by word and agent: the cell of its game. It is empty unless wanted.


class Moves(NamedTuple):
    """The distinct (position, guess) pairs. Move m is played by agents[bounds[m]:bounds[m + 1]]."""

    position: Ints
    guess: Ints
    bounds: Ints
    agents: Ints


class Scratch(NamedTuple):
    """Working space for one move. `pending` is all zero between moves."""

    buckets: Buckets
    bucket_chances: Floats
    pending: Ints  # the move's own tally, added to each of its agents
    pending_cells: Ints  # the cells of `pending` that are not zero
    used: Records  # one row of USED


# How much is filled of the next frontier's three arrays, and of `pending_cells`.
USED = np.dtype([(name, np.int64) for name in ("positions", "members", "visits", "cells")])


@kernel
def find_stuck(setup: WalkSetup, frontier: Frontier, guesses: Ints, stuck: Bools) -> None:
    """Flag the visits whose guess gives every one of several candidates the same feedback."""
    for position in frontier.positions:
        candidates = frontier.members[position["start"] : position["candidates_end"]]
        checked = -1
        useless = False
        for visit in range(position["first_visit"], position["end_visit"]):
            if guesses[visit] != checked:
                checked = guesses[visit]
                useless = len(candidates) > 1 and not _splits(setup, checked, candidates)
            stuck[visit] = useless


@inner
def _splits(setup: WalkSetup, guess: int, candidates: WordIds) -> bool:
    first = _feedback(setup, guess, candidates[0])
    for word in candidates[1:]:  # noqa: SIM110 (a kernel has no generators)
        if _feedback(setup, guess, word) != first:
            return True
    return False


@inner
def _feedback(setup: WalkSetup, guess: int, word: int) -> int:
    return as_seen(pattern(setup.packed[guess], setup.packed[word], setup.length), setup.lookup)


@kernel
def play_moves(
    setup: WalkSetup,
    frontier: Frontier,
    moves: Moves,
    scratch: Scratch,
    after: Frontier,
    tally: Ints,
) -> None:
    """Fill `after` with the next turn's positions, and add finished games to `tally`."""
    for move in range(len(moves.guess)):
        parent = frontier.positions[moves.position[move]]
        guess = moves.guess[move]
        agents = moves.agents[moves.bounds[move] : moves.bounds[move + 1]]
        members = frontier.members[parent["start"] : parent["end"]]
        if setup.counts_probes:
            _count_probes(setup, guess, members, parent, scratch)

        offset = scratch.used[0]["members"]
        scratch.used[0]["members"] += len(members)
        in_order = after.members[offset:]
        buckets = scratch.buckets
        count = sort_into_buckets(setup.packed, setup.length, guess, members, buckets, in_order)
        if setup.boss != NO_BOSS:
            _share_chance(setup, parent["chance"], count, scratch, in_order)

        for bucket in range(count):
            start = buckets.bounds[bucket]
            words = in_order[start : buckets.bounds[bucket + 1]]
            chance = scratch.bucket_chances[bucket]
            kept = _settle(setup, frontier.turn, guess, words, chance, agents, scratch)
            if kept:
                child = _add_position(setup, offset + start, kept, chance, agents, scratch, after)
                if setup.hard:
                    child["greens"], child["required"] = hard_rule(
                        setup.packed[guess], buckets.patterns[bucket], setup.length
                    )
        _credit(agents, scratch, tally)


@inner
def _count_probes(
    setup: WalkSetup, guess: int, members: WordIds, at: Any, scratch: Scratch
) -> None:
    """A guess that cannot win is a probe in the game of every target here."""
    for word in members[: at["candidates_end"] - at["start"]]:
        if word == guess:
            return
    share = at["chance"] / max(1, _count_boss_words(setup, members))
    probes_cell = setup.turns + 1
    for word in members:
        _add(setup, word, probes_cell, share, scratch)


@inner
def _count_answers(setup: WalkSetup, words: WordIds) -> int:
    """Answers come first among a position's members."""
    if setup.is_answer[words[-1]]:
        return len(words)
    count = 0
    while setup.is_answer[words[count]]:
        count += 1
    return count


@inner
def _count_boss_words(setup: WalkSetup, words: WordIds) -> int:
    count = 0
    for word in words:
        count += setup.boss_words[word]
    return count


@inner
def _share_chance(
    setup: WalkSetup, chance: float, count: int, scratch: Scratch, in_order: WordIds
) -> None:
    """Divide a position's chance among its `count` buckets, as the boss would choose them."""
    chances = scratch.bucket_chances
    bounds = scratch.buckets.bounds
    largest = 1.0
    for bucket in range(count):
        size = _count_boss_words(setup, in_order[bounds[bucket] : bounds[bucket + 1]])
        chances[bucket] = setup.boss_weights[size]
        largest = max(largest, chances[bucket])
    total = 0.0
    for bucket in range(count):
        if setup.boss == LARGEST_BOSS:
            chances[bucket] = chances[bucket] == largest
        total += chances[bucket]
    for bucket in range(count):
        chances[bucket] = chance * (chances[bucket] / total) if total else 0.0


@inner
def _settle(
    setup: WalkSetup,
    turn: int,
    guess: int,
    words: WordIds,
    chance: float,
    agents: Ints,
    scratch: Scratch,
) -> int:
    """Tally a bucket if no choice can change its outcome; else say how many words play on."""
    if len(words) == 1 and (setup.obeys_forced_moves or words[0] == guess):
        _record(setup, words[0], turn if words[0] == guess else turn + 1, chance, agents, scratch)
        return 0
    answers = _count_answers(setup, words)
    needed = _words_needed(setup, words)
    if needed == 0:
        return 0
    # Words off the list play on only where one of them is a target.
    kept = answers if needed <= answers else len(words)
    if turn == setup.turns or (kept == 1 and setup.obeys_forced_moves):
        share = chance / max(1, _count_boss_words(setup, words))
        for word in words[:kept]:
            _record(setup, word, turn + 1, share, agents, scratch)
        return 0
    # An answer beside a word off the list is no pair: the answer is the only candidate.
    is_pair = setup.obeys_forced_moves and kept == 2 and answers != 1
    if is_pair and _first_may_go_first(setup, words[0], words[1]):
        _record(setup, words[0], turn + 1, chance / 2, agents, scratch)
        _record(setup, words[1], turn + 2, chance / 2, agents, scratch)
        return 0
    return kept


@inner
def _first_may_go_first(setup: WalkSetup, first: int, second: int) -> bool:
    """Say whether two last candidates may be tallied as if the first were played first.

    It is played first if it is heavier. If they count the same in one column, it does not matter,
    unless each game's own ending is wanted.
    """
    if setup.column[first] != setup.column[second]:
        return False
    is_heavier = setup.weights[first] > setup.weights[second]
    count_alike = setup.amounts[first] == setup.amounts[second] and not len(setup.endings)
    return bool(is_heavier or count_alike)


@inner
def _words_needed(setup: WalkSetup, words: WordIds) -> int:
    """Return the place just after the last target."""
    end = len(words)
    while end and setup.column[words[end - 1]] == NOT_A_TARGET:
        end -= 1
    return end


@inner
def _record(
    setup: WalkSetup, word: int, guesses: int, chance: float, agents: Ints, scratch: Scratch
) -> None:
    """Tally a game that needs so many guesses. More than there are turns is a loss."""
    outcome = min(guesses - 1, setup.turns)
    _add(setup, word, outcome, chance, scratch)
    if len(setup.endings):
        for agent in agents:
            setup.endings[word, agent] = outcome


@inner
def _add(setup: WalkSetup, word: int, outcome: int, chance: float, scratch: Scratch) -> None:
    """Add what a word's game counts for to one cell of its column, in the move's own tally."""
    amount = np.int64(chance * CERTAINTY + 0.5) if setup.boss_words[word] else setup.amounts[word]
    if setup.column[word] != NOT_A_TARGET and amount:
        cell = setup.column[word] * (setup.turns + EXTRA_CELLS) + outcome
        scratch.pending_cells[scratch.used[0]["cells"]] = cell
        scratch.used[0]["cells"] += scratch.pending[cell] == 0
        scratch.pending[cell] += amount


@inner
def _credit(agents: Ints, scratch: Scratch, tally: Ints) -> None:
    """Add the move's own tally to that of each of its agents, and clear it."""
    for cell in scratch.pending_cells[: scratch.used[0]["cells"]]:
        for agent in agents:
            tally[agent, cell] += scratch.pending[cell]
        scratch.pending[cell] = 0
    scratch.used[0]["cells"] = 0


@inner
def _add_position(
    setup: WalkSetup,
    start: int,
    size: int,
    chance: float,
    agents: Ints,
    scratch: Scratch,
    after: Frontier,
) -> Any:
    """Add to `after` the position of `size` members from `start`, and return its row."""
    answers = _count_answers(setup, after.members[start : start + size])
    positions: Records = after.positions
    child = positions[scratch.used[0]["positions"]]
    first_visit = scratch.used[0]["visits"]
    child["start"] = start
    child["end"] = start + size
    child["candidates_end"] = start + (answers if answers else size)
    child["first_visit"] = first_visit
    child["end_visit"] = first_visit + len(agents)
    child["greens"] = 0
    child["required"] = 0
    child["chance"] = chance
    for place in range(len(agents)):
        after.agents[first_visit + place] = agents[place]
    scratch.used[0]["positions"] += 1
    scratch.used[0]["visits"] += len(agents)
    return child
