"""Playing guesses: split each position by feedback, and tally the games that end."""

from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, Records, Unsigned, WordIds
from evolve.engine.frontier import Frontier
from evolve.engine.kernels.compiling import inner, kernel
from evolve.engine.kernels.patterns import hard_rule, pattern
from evolve.wordle.feedback import MAX_TURNS

# A column of the tally has a cell for wins on each turn, and then these two.
LOSSES, PROBES = MAX_TURNS, MAX_TURNS + 1  # a probe is a guess that is not a candidate
CELLS = PROBES + 1
NOT_A_TARGET = -1
CERTAINTY = 2**52  # the boss's chances are tallied as whole parts of this, so order is no matter
NO_BOSS, WEIGHTED_BOSS, LARGEST_BOSS = range(3)


class Rules(NamedTuple):
    """What stays the same through a walk."""

    packed: Unsigned
    is_answer: Bools
    column: Ints  # where each word's game is tallied, or NOT_A_TARGET
    amounts: Ints  # what each word's game counts for
    weights: Ints  # each word's weight in the game, which is all that a solver knows of that
    length: int
    hard: bool
    obeys_forced_moves: bool  # see `Policy`
    counts_probes: bool
    boss: int
    boss_weights: Floats  # by bucket size
    boss_words: Bools  # the words that it may end on


class Moves(NamedTuple):
    """The distinct (position, guess) pairs. Move m is played by agents[bounds[m]:bounds[m + 1]]."""

    position: Ints
    guess: Ints
    bounds: Ints
    agents: Ints


class Scratch(NamedTuple):
    """Working space for one move. `sizes` and `pending` are all zero between moves."""

    member_patterns: Ints
    sizes: Ints  # by pattern
    bucket_patterns: Ints
    bucket_ends: Ints
    bucket_chances: Floats
    pending: Ints  # the move's own tally, added to each of its agents
    pending_cells: Ints
    used: Records  # one row of USED


# How much is filled of the next frontier's three arrays, and of `pending_cells`.
USED = np.dtype([(name, np.int64) for name in ("positions", "members", "visits", "cells")])


@kernel
def find_stuck(rules: Rules, frontier: Frontier, guesses: Ints, stuck: Bools) -> None:
    """Flag the visits whose guess gives every one of several candidates the same feedback."""
    for position in frontier.positions:
        candidates = frontier.members[position["start"] : position["candidates_end"]]
        checked, useless = -1, False
        for visit in range(position["first_visit"], position["end_visit"]):
            if guesses[visit] != checked:
                checked = guesses[visit]
                useless = len(candidates) > 1 and not _splits(rules, checked, candidates)
            stuck[visit] = useless


@inner
def _splits(rules: Rules, guess: int, candidates: WordIds) -> bool:
    first = pattern(rules.packed[guess], rules.packed[candidates[0]], rules.length)
    for word in candidates[1:]:
        if pattern(rules.packed[guess], rules.packed[word], rules.length) != first:
            return True
    return False


@kernel
def play_moves(
    rules: Rules, frontier: Frontier, moves: Moves, scratch: Scratch, after: Frontier, tally: Ints
) -> None:
    """Fill `after` with the next turn's positions, and add finished games to `tally`."""
    for move in range(len(moves.guess)):
        parent, guess = frontier.positions[moves.position[move]], moves.guess[move]
        agents = moves.agents[moves.bounds[move] : moves.bounds[move + 1]]
        members = frontier.members[parent["start"] : parent["end"]]
        start = scratch.used[0]["members"]
        if rules.counts_probes:
            _count_probes(rules, guess, members, parent, scratch)
        buckets = _sort_into_buckets(rules, guess, members, scratch, after.members)
        if rules.boss != NO_BOSS:
            _share_chance(rules, parent["chance"], start, buckets, scratch, after.members)
        for bucket in range(buckets):
            words = after.members[start : scratch.bucket_ends[bucket]]
            chance = scratch.bucket_chances[bucket]
            kept = _settle(rules, frontier.turn, guess, words, chance, scratch)
            if kept:
                child = _add_position(rules, start, kept, chance, agents, scratch, after)
                if rules.hard:
                    child["greens"], child["required"] = hard_rule(
                        rules.packed[guess], scratch.bucket_patterns[bucket], rules.length
                    )
            start += len(words)
        _credit(agents, scratch, tally)


@inner
def _count_probes(rules: Rules, guess: int, members: WordIds, at: Any, scratch: Scratch) -> None:
    """A guess that cannot win is a probe in the game of every target here."""
    for word in members[: at["candidates_end"] - at["start"]]:
        if word == guess:
            return
    share = at["chance"] / max(1, _count_boss_words(rules, members))
    for word in members:
        _add(rules, word, PROBES, share, scratch)


@inner
def _sort_into_buckets(
    rules: Rules, guess: int, members: WordIds, scratch: Scratch, out: WordIds
) -> int:
    """Append `members` to `out` bucket by bucket, keeping their order, and count the buckets."""
    sizes, buckets = scratch.sizes, 0
    for place in range(len(members)):
        number = pattern(rules.packed[guess], rules.packed[members[place]], rules.length)
        scratch.member_patterns[place] = number
        scratch.bucket_patterns[buckets] = number
        buckets += sizes[number] == 0
        sizes[number] += 1
    end = scratch.used[0]["members"]
    for bucket in range(buckets):
        number = scratch.bucket_patterns[bucket]
        sizes[number], end = end, end + sizes[number]
        scratch.bucket_ends[bucket] = end
    for place in range(len(members)):
        number = scratch.member_patterns[place]
        out[sizes[number]] = members[place]
        sizes[number] += 1
    for bucket in range(buckets):
        sizes[scratch.bucket_patterns[bucket]] = 0
    scratch.used[0]["members"] = end
    return buckets


@inner
def _count_answers(rules: Rules, words: WordIds) -> int:
    """Answers come first among a position's members."""
    if rules.is_answer[words[-1]]:
        return len(words)
    count = 0
    while rules.is_answer[words[count]]:
        count += 1
    return count


@inner
def _count_boss_words(rules: Rules, words: WordIds) -> int:
    count = 0
    for word in words:
        count += rules.boss_words[word]
    return count


@inner
def _share_chance(
    rules: Rules, chance: float, start: int, buckets: int, scratch: Scratch, members: WordIds
) -> None:
    chances, largest, total = scratch.bucket_chances, 1.0, 0.0
    for bucket in range(buckets):
        size = _count_boss_words(rules, members[start : scratch.bucket_ends[bucket]])
        chances[bucket] = rules.boss_weights[size]
        largest = max(largest, chances[bucket])
        start = scratch.bucket_ends[bucket]
    for bucket in range(buckets):
        if rules.boss == LARGEST_BOSS:
            chances[bucket] = chances[bucket] == largest
        total += chances[bucket]
    for bucket in range(buckets):
        chances[bucket] = chance * (chances[bucket] / total) if total else 0.0


@inner
def _settle(
    rules: Rules, turn: int, guess: int, words: WordIds, chance: float, scratch: Scratch
) -> int:
    """Tally a bucket if no choice can change its outcome; else say how many words play on."""
    if len(words) == 1 and (rules.obeys_forced_moves or words[0] == guess):
        _record(rules, words[0], turn if words[0] == guess else turn + 1, chance, scratch)
        return 0
    answers, needed = _count_answers(rules, words), _words_needed(rules, words)
    if needed == 0:
        return 0
    kept = answers if needed <= answers else len(words)
    if turn == MAX_TURNS or (kept == 1 and rules.obeys_forced_moves):
        share = chance / max(1, _count_boss_words(rules, words))
        for word in words[:kept]:
            _record(rules, word, turn + 1, share, scratch)
        return 0
    is_pair = rules.obeys_forced_moves and kept == 2 and answers != 1
    if is_pair and _first_may_go_first(rules, words[0], words[1]):
        _record(rules, words[0], turn + 1, chance / 2, scratch)
        _record(rules, words[1], turn + 2, chance / 2, scratch)
        return 0
    return kept


@inner
def _first_may_go_first(rules: Rules, first: int, second: int) -> bool:
    """Of two last candidates the heavier is played. Of equals, it may not matter which is."""
    if rules.column[first] != rules.column[second]:
        return False
    is_heavier = rules.weights[first] > rules.weights[second]
    return bool(is_heavier or rules.amounts[first] == rules.amounts[second])


@inner
def _words_needed(rules: Rules, words: WordIds) -> int:
    """Return the place just after the last target."""
    end = len(words)
    while end and rules.column[words[end - 1]] == NOT_A_TARGET:
        end -= 1
    return end


@inner
def _record(rules: Rules, word: int, guesses: int, chance: float, scratch: Scratch) -> None:
    _add(rules, word, min(guesses - 1, LOSSES), chance, scratch)


@inner
def _add(rules: Rules, word: int, outcome: int, chance: float, scratch: Scratch) -> None:
    amount = np.int64(chance * CERTAINTY + 0.5) if rules.boss_words[word] else rules.amounts[word]
    if rules.column[word] != NOT_A_TARGET and amount:
        cell = rules.column[word] * CELLS + outcome
        scratch.pending_cells[scratch.used[0]["cells"]] = cell
        scratch.used[0]["cells"] += scratch.pending[cell] == 0
        scratch.pending[cell] += amount


@inner
def _credit(agents: Ints, scratch: Scratch, tally: Ints) -> None:
    for cell in scratch.pending_cells[: scratch.used[0]["cells"]]:
        for agent in agents:
            tally[agent, cell] += scratch.pending[cell]
        scratch.pending[cell] = 0
    scratch.used[0]["cells"] = 0


@inner
def _add_position(
    rules: Rules,
    start: int,
    size: int,
    chance: float,
    agents: Ints,
    scratch: Scratch,
    after: Frontier,
) -> Any:
    answers = _count_answers(rules, after.members[start : start + size])
    positions: Records = after.positions
    child, first_visit = positions[scratch.used[0]["positions"]], scratch.used[0]["visits"]
    child["start"], child["end"] = start, start + size
    child["candidates_end"] = start + (answers if answers else size)
    child["first_visit"], child["end_visit"] = first_visit, first_visit + len(agents)
    child["greens"], child["required"], child["chance"] = 0, 0, chance
    for place in range(len(agents)):
        after.agents[first_visit + place] = agents[place]
    scratch.used[0]["positions"] += 1
    scratch.used[0]["visits"] += len(agents)
    return child
