"""The walk: a team goes down the graph together, as deep as its choices are known.

In each position the visitors are grouped by their guess, and each group follows its move. What a
move adds to the tally is added up once, and then credited to every agent that plays it. Visitors
that need a table which is not there, or a choice from Python, *stall*: they are written to a new
frontier, from which the next walk goes on.

A bucket becomes a position only if a choice could still change the tally. It is *settled* at once
if it holds no target, if the turns are used up, if one word is left, or if two are left whose order
is fixed or makes no difference. That is exact because with so few, only a candidate is played.
"""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints, Records, Unsigned, WordIds
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import BUCKET, BUCKET_BYTES, Words, split
from evolve.engine.graph import MISSING, Graph, Hash, expect, find, mixed, publish, reserve
from evolve.engine.positions import POSITION, At, Frontier, enter, write_keys
from evolve.engine.primitives import CHUNK, as_int, copy, empty, holds, view, zeros
from evolve.engine.tables import MOST_ROWS
from evolve.engine.team import (
    NO_OPENER,
    Team,
    choose_from_table,
    commits,
    is_forced,
    read_need,
    write_needs,
)
from evolve.engine.threads import Room, Turnstile, next_item

UNDECIDED = -1
NOT_A_TARGET = -1
# A column of the tally has a bin for the wins on each turn, then the losses, then the probes.
EXTRA_BINS = 2
BY_CHANCE = -1  # the amount of a word that the boss may end on
CERTAINTY = 2**52  # chances are tallied as whole parts of this, to add up the same in any order
POSITIONS, MEMBERS, VISITS = range(3)  # the counts of what has stalled
# Where choices are handed in, they take most of the time, and small moves are not worth the memory.
_FEWEST_LINKED = 100  # members


class Stakes(NamedTuple):
    """What each word's game counts for, and where."""

    column: Ints  # of the tally, or NOT_A_TARGET
    amounts: Ints
    word_weights: Ints  # how likely a solver takes each word to be
    boss_odds: Floats  # by the size of a bucket; empty if there is no boss
    boss_keeps_largest: bool


class Notes(NamedTuple):
    """What a walk notes besides the tally. The last two are empty unless they are wanted."""

    first_turn: int
    firsts: Ints  # by visit: its guess on that turn, and whether that had to be a candidate
    endings: Unsigned  # by word and agent: the bin of the tally that takes its game
    played: Ints  # by agent, column and turn


class Setup(NamedTuple):
    """What stays the same until every game is over."""

    words: Words
    team: Team
    stakes: Stakes
    notes: Notes
    salt: Hash  # of moves


class _Path(NamedTuple):
    """One thread's way down. Members and visits are laid out as in a frontier."""

    stack: Records  # the positions that it has yet to leave
    members: WordIds  # a stretch for each turn
    agents: Ints
    choices: Ints  # by visit
    buckets: Records
    chances: Floats  # by bucket
    pending: Ints  # one move's own tally
    pending_bins: Ints  # those that are not zero, after the number of them


@kernel
def walk(
    setup: Setup,
    graph: Graph,
    frontier: Frontier,
    guesses: Ints,
    last_turn: int,
    stalled: Frontier,
    counts: Ints,
    tally: Ints,
    turnstile: Turnstile,
    room: Room,
) -> None:
    """Play on from a frontier up to `last_turn`, with any `guesses` that its visits were given."""
    words, team = setup.words, setup.team
    path = _Path(
        stack=empty(room, (words.turns + 1) * (words.patterns + 1), POSITION),
        members=empty(room, (words.turns + 2) * len(words.packed), np.uint16),
        agents=empty(room, len(tally), np.int64),
        choices=empty(room, len(tally), np.int64),
        buckets=empty(room, words.patterns, BUCKET),
        chances=zeros(room, words.patterns, np.float64),
        pending=zeros(room, tally.shape[1], np.int64),
        pending_bins=zeros(room, tally.shape[1] + 2, np.int64),
    )
    weights = empty(room, team.weights.shape[3], np.float64)
    scores = empty(room, 2 * MOST_ROWS, np.float64)
    while True:
        place = next_item(turnstile, len(frontier.positions), room)
        if place >= len(frontier.positions):
            return
        _begin(words, frontier, place, guesses, path)
        height = as_int(1)
        while height:
            at = path.stack[height - 1]
            first = as_int(at["first_visit"])
            if first == at["end_visit"]:
                height -= 1
                continue
            if not at["is_decided"]:
                write_needs(words, team, at, path.agents, path.choices)
                at["is_decided"] = True
            choice = path.choices[first]
            end = _gather(path, first, at["end_visit"])
            agents = path.agents[first:end]
            choices = path.choices[first:end]
            may_go_on = choice < 0 and at["turn"] <= last_turn
            if may_go_on and choose_from_table(team, graph, at, agents, choices, weights, scores):
                continue  # with the same visits, which now have their guesses
            at["first_visit"] = end
            if choice < 0:
                _stall(team, at, choice, agents, path.members, stalled, counts)
            else:
                height = _play(setup, graph, choice, first, end, path, height, tally, room)


@inner
def _begin(words: Words, frontier: Frontier, place: int, guesses: Ints, path: _Path) -> None:
    """Put one of a frontier's positions at the bottom of the stack."""
    given = frontier.positions[place]
    path.stack[0] = given
    at = path.stack[0]
    _move_members(at, frontier.members, path.members, at["turn"] * len(words.packed))
    write_keys(words, at, path.members)
    visits = slice(given["first_visit"], given["end_visit"])
    copy(frontier.agents[visits], path.agents)
    copy(guesses[visits], path.choices)
    at["first_visit"] = 0
    at["end_visit"] = given["end_visit"] - given["first_visit"]
    at["is_decided"] = len(guesses) > 0 and path.choices[0] != UNDECIDED


@inner
def _move_members(at: At, members: WordIds, others: WordIds, start: int) -> None:
    """Copy a position's members to another array, and make it point there."""
    copy(members[at["start"] : at["end"]], others[start:])
    at["end"] += start - at["start"]
    at["candidates_end"] += start - at["start"]
    at["start"] = start


@inner
def _gather(path: _Path, first: int, end: int) -> int:
    """Move the visits that choose as the first does to the front, and return where they end."""
    agents, choices = path.agents, path.choices
    choice = choices[first]
    gathered = np.uint64(first + 1)
    while gathered < np.uint64(end) and choices[gathered] == choice:
        gathered += np.uint64(1)
    for visit in range(gathered, np.uint64(end)):
        if choices[visit] == choice:
            agents[visit], agents[gathered] = agents[gathered], agents[visit]
            choices[visit], choices[gathered] = choices[gathered], choice
            gathered += np.uint64(1)
    return as_int(gathered)


@inner
def _stall(
    team: Team, at: At, need: int, agents: Ints, members: WordIds, out: Frontier, counts: Ints
) -> None:
    """Add some of a position's visits to the thread's own frontier."""
    out.positions[counts[POSITIONS]] = at
    stalled = out.positions[counts[POSITIONS]]
    stalled["signs"], stalled["commit"], stalled["salt"] = read_need(team, at, need)
    _move_members(stalled, members, out.members, counts[MEMBERS])
    stalled["first_visit"] = counts[VISITS]
    stalled["end_visit"] = counts[VISITS] + len(agents)
    counts[POSITIONS] += 1
    counts[MEMBERS] = stalled["end"]
    counts[VISITS] = stalled["end_visit"]
    copy(agents, out.agents[stalled["first_visit"] :])


@inner
def _play(
    setup: Setup,
    graph: Graph,
    guess: int,
    first: int,
    end: int,
    path: _Path,
    height: int,
    tally: Ints,
    room: Room,
) -> int:
    """Play a guess for some visits of the top position, and return the stack's new height.

    Two rules bind every team that obeys forced moves. Where only a candidate can be right, it plays
    one of the heaviest. And in place of a guess that tells nothing, it plays its best candidate.
    """
    words, team, stakes = setup.words, setup.team, setup.stakes
    at = path.stack[height - 1]
    turn = as_int(at["turn"])
    is_bound = team.obeys_forced_moves and (turn > 1 or team.openers[0] == NO_OPENER)
    heaviest = as_int(path.members[at["start"]])
    is_lighter = stakes.word_weights[guess] < stakes.word_weights[heaviest]
    if is_bound and is_lighter and is_forced(words, at):
        guess = heaviest
    offset = (turn + 1) * len(words.packed)
    in_order = path.members[offset:]
    buckets, is_probe = _follow(setup, graph, at, guess, path, in_order, room)
    tells_nothing = buckets[0]["candidates_end"] == at["candidates_end"] - at["start"]
    if is_bound and is_probe and tells_nothing:
        path.stack[height] = at
        again = path.stack[height]
        again["first_visit"], again["end_visit"] = first, end
        again["commit"] = True
        again["is_decided"] = False
        return height + 1

    agents = path.agents[first:end]
    probes = at["probes"] + is_probe
    _note(setup, at, guess, agents, path)
    if len(stakes.boss_odds):
        _share_chance(stakes, at["chance"], buckets, in_order, path.chances)
    for place in range(len(buckets)):
        bucket = buckets[place]
        chance = path.chances[place]
        word = in_order[bucket["start"]]
        if bucket["end"] - bucket["start"] == 1 and (team.obeys_forced_moves or word == guess):
            _end_game(setup, word, turn + (word != guess), chance, agents, path)
            continue
        kept = _settle(setup, turn, bucket, in_order, chance, agents, path)
        if kept:
            child = path.stack[height]
            height += 1
            child["first_visit"], child["end_visit"] = first, end
            child["turn"] = turn + 1
            child["probes"] = probes
            child["chance"] = chance
            off_list = bucket["start"] + kept > bucket["candidates_end"]
            enter(words, child, guess, path.members, offset, bucket, off_list)
            expect(graph, child["low"])
    _credit(words.turns, agents, probes, path, tally)
    return height


@inner
def _follow(
    setup: Setup, graph: Graph, at: At, guess: int, path: _Path, in_order: WordIds, room: Room
) -> tuple[Records, bool]:
    """Write a move's words bucket by bucket. Return its buckets, and whether it is a probe.

    Its record is one chunk with their number, negative for a probe; the buckets; and the words.
    """
    members = path.members[np.uint32(at["start"]) : np.uint32(at["end"])]
    key = (at["members_high"] + mixed(setup.salt << Hash(16) | Hash(guess)), at["members_low"])
    is_linked = setup.team.weights.shape[3] > 0 or len(members) >= _FEWEST_LINKED
    record = find(graph, key) if is_linked else MISSING
    if record:
        buckets, words = _parts_of_move(graph, record, len(members))
        copy(words, in_order)
        return buckets, graph.chunks[record] < 0
    size = at["candidates_end"] - at["start"]
    count = split(setup.words, guess, members, size, in_order, path.buckets, room)
    is_probe = not holds(members[:size], guess)
    if is_linked:
        record = reserve(graph, 2 * CHUNK + BUCKET_BYTES * count + members.nbytes)
    if record:
        graph.chunks[record] = -count if is_probe else count
        buckets, words = _parts_of_move(graph, record, len(members))
        copy(path.buckets[:count], buckets)
        copy(in_order[: len(members)], words)
        publish(graph, key, record)
    return path.buckets[:count], is_probe


@inner
def _parts_of_move(graph: Graph, record: int, members: int) -> tuple[Records, WordIds]:
    buckets = view(graph.chunks, record + 1, abs(graph.chunks[record]), BUCKET)
    return buckets, view(graph.chunks, record + 2 + buckets.nbytes // CHUNK, members, np.uint16)


@inner
def _note(setup: Setup, at: At, guess: int, agents: Ints, path: _Path) -> None:
    notes = setup.notes
    if at["turn"] == notes.first_turn:
        for agent in agents:
            notes.firsts[at["origin"] + agent, 0] = guess
            notes.firsts[at["origin"] + agent, 1] = commits(setup.words, setup.team, at, agent)
    if len(notes.played):
        for word in path.members[at["start"] : at["end"]]:
            for agent in agents if setup.stakes.column[word] != NOT_A_TARGET else agents[:0]:
                notes.played[agent, setup.stakes.column[word], at["turn"] - 1] = guess


@inner
def _count_boss_words(stakes: Stakes, words: WordIds) -> int:
    count = 0
    for word in words:
        count += stakes.amounts[word] == BY_CHANCE
    return count


@inner
def _share_chance(
    stakes: Stakes, chance: float, buckets: Records, in_order: WordIds, out: Floats
) -> None:
    """Divide a position's chance among its buckets, as the boss would choose them."""
    largest = 1.0
    for place, bucket in enumerate(buckets):
        size = _count_boss_words(stakes, in_order[bucket["start"] : bucket["end"]])
        out[place] = stakes.boss_odds[size]
        largest = max(largest, out[place])
    total = 0.0
    for place in range(len(buckets)):
        if stakes.boss_keeps_largest:
            out[place] = out[place] == largest
        total += out[place]
    for place in range(len(buckets)):
        out[place] = chance * (out[place] / total) if total else 0.0


@inner
def _settle(
    setup: Setup, turn: int, bucket: At, in_order: WordIds, chance: float, agents: Ints, path: _Path
) -> int:
    """Tally a bucket if no choice can change its outcome; else say how many words play on."""
    stakes = setup.stakes
    obeys = setup.team.obeys_forced_moves
    words = in_order[bucket["start"] : bucket["end"]]
    candidates = as_int(bucket["candidates_end"]) - as_int(bucket["start"])
    needed = len(words)  # up to the last target
    while needed and stakes.column[words[np.uint32(needed - 1)]] == NOT_A_TARGET:
        needed -= 1
    if needed == 0:
        return 0
    kept = candidates if needed <= candidates else len(words)
    # A candidate beside a word off the list is no pair: the candidate goes first in any case.
    is_pair = kept == 2 and candidates != 1 and _first_may_go_first(setup, words[0], words[1])
    if turn < setup.words.turns and not (obeys and (kept == 1 or is_pair)):
        return int(kept)
    share = chance / max(1, _count_boss_words(stakes, words)) if chance else 0.0
    for place in range(kept):
        _end_game(setup, words[place], turn + 1 + place, share, agents, path)
    return 0


@inner
def _first_may_go_first(setup: Setup, first: int, second: int) -> bool:
    """Say whether two last candidates may be tallied as if the first were played first.

    It is played first if it is heavier. If they count the same in one column, it does not matter,
    unless each game's own ending is wanted.
    """
    stakes = setup.stakes
    is_heavier = stakes.word_weights[first] > stakes.word_weights[second]
    count_alike = stakes.amounts[first] == stakes.amounts[second] and not len(setup.notes.endings)
    return bool(stakes.column[first] == stakes.column[second] and (is_heavier or count_alike))


@inner
def _end_game(
    setup: Setup, word: int, guesses: int, chance: float, agents: Ints, path: _Path
) -> None:
    """Add a game of so many guesses to the move's own tally. Too many is a loss."""
    turns = setup.words.turns
    outcome = min(guesses - 1, turns)
    column = setup.stakes.column[word]
    amount = setup.stakes.amounts[word]
    if amount == BY_CHANCE:
        amount = as_int(chance * CERTAINTY + 0.5)
    if amount:
        bin_ = np.uint64(column * (turns + EXTRA_BINS) + outcome)
        if not path.pending[bin_]:
            path.pending_bins[0] += 1
            path.pending_bins[np.uint64(path.pending_bins[0])] = bin_
        path.pending[bin_] += amount
    if len(setup.notes.endings):
        for agent in agents:
            setup.notes.endings[word, agent] = outcome


@inner
def _credit(turns: int, agents: Ints, probes: int, path: _Path, tally: Ints) -> None:
    """Add the move's own tally to that of each of its agents, and clear it."""
    stride = np.uint32(turns + EXTRA_BINS)
    for place in range(path.pending_bins[0]):
        bin_ = np.uint32(path.pending_bins[place + 1])
        probes_bin = np.uint32(bin_ // stride * stride + turns + 1)
        amount = path.pending[bin_]
        path.pending[bin_] = 0
        for agent in agents:
            tally[np.uint32(agent), bin_] += amount
            tally[np.uint32(agent), probes_bin] += amount * probes
    path.pending_bins[0] = 0
