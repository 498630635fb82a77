"""Positions, and all that the engine knows of a game's rules: which guesses a position allows.

A position's *members* are its candidates and then, where they matter, the words off the answer
list that fit its clues too. They matter if one is a target, or if guesses must be consistent.

A hard-mode rule is two packed words (see `feedback.py`): `greens` has the green letters in their
slots, and `required` has every green or yellow letter, sorted.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Bools, Ints, Records, WordIds
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import Packed, Words, copies_in, letter_at, pattern, slots_with
from evolve.engine.graph import Hash, Key, key_of, mixed
from evolve.engine.primitives import as_int, copy, empty, zeros
from evolve.engine.threads import Room
from evolve.games.feedback import Clue

POSITION_FIELDS = [
    ("high", Hash),  # the key of all that its options depend on
    ("low", Hash),
    ("members_high", Hash),  # the key of its members
    ("members_low", Hash),
    ("salt", Hash),  # of the table that its visitors need
    ("greens", Packed),
    ("required", Packed),
    ("chance", np.float64),  # that the lazy boss leads here
    ("start", np.int32),  # members[start:end] are its own, and the candidates come first
    ("candidates_end", np.int32),
    ("end", np.int32),
    ("first_visit", np.int32),  # agents[first_visit:end_visit] are here
    ("end_visit", np.int32),
    ("signs", np.int32),  # which of their team's rows of signs those agents have
    ("number", np.int32),  # its place in the arrays that hold what a user's code says of it
    ("origin", np.int32),  # plus a visitor's number: where a walk notes its first guess
    ("first_listed", np.int32),  # members[first_listed:][:listed] replace a family's own options
    ("listed", np.int32),
    ("turn", np.int8),
    ("probes", np.int8),  # played on the way here
    ("is_decided", np.bool_),  # the walk has each visitor's choice
    ("commit", np.bool_),  # only a candidate may be played
    ("in_full", np.bool_),  # its table keeps the options that could never be chosen, too
]
POSITION = np.dtype(POSITION_FIELDS, align=True)
At = Any  # one such record

_NO_WORDS: WordIds = np.zeros(0, np.uint16)


class Position(NamedTuple):
    """What a solver knows before a guess."""

    turn: int
    candidates: WordIds
    others: WordIds = _NO_WORDS  # the members that are not candidates
    greens: int = 0
    required: int = 0
    clues: tuple[Clue, ...] = ()  # of a position that a person has reached; a walk keeps none


class Frontier(NamedTuple):
    """Some positions, and the agents in each. A *visit* is one agent in one position."""

    positions: Records
    members: WordIds
    agents: Ints

    @classmethod
    def at(cls, position: Position, agents: int = 1, *, commit: bool = False) -> "Frontier":
        """Put the first so many agents of a team in one position."""
        members = np.concatenate([position.candidates, position.others])
        rows = np.zeros(1, POSITION)
        row = rows[0]
        row["candidates_end"] = len(position.candidates)
        row["end"] = len(members)
        row["end_visit"] = agents
        row["greens"] = position.greens
        row["required"] = position.required
        row["chance"] = 1
        row["turn"] = position.turn
        row["commit"] = commit
        return cls(rows, members, np.arange(agents))

    @classmethod
    def joined(cls, parts: Sequence["Frontier"]) -> "Frontier":
        """Return all the positions of some frontiers."""
        whole, *others = parts
        for part in (part for part in others if len(part.positions)):
            positions = np.concatenate(
                [whole.positions.view(np.uint8), part.positions.view(np.uint8)]
            )
            added = positions.view(POSITION)[len(whole.positions) :]
            for field in ("start", "candidates_end", "end"):
                added[field] += len(whole.members)
            for field in ("first_visit", "end_visit"):
                added[field] += len(whole.agents)
            members = np.concatenate([whole.members, part.members])
            whole = cls(
                positions.view(POSITION), members, np.concatenate([whole.agents, part.agents])
            )
        return whole

    def part(self, places: Ints | Bools | slice) -> "Frontier":
        """Return some of the positions. Their visits keep their numbers."""
        as_bytes = self.positions.view(f"V{POSITION.itemsize}")  # or each field is copied alone
        return self._replace(positions=as_bytes[places].view(POSITION))

    def copy(self) -> "Frontier":
        """Return positions whose fields may be changed."""
        return self.part(np.arange(len(self.positions)))

    def one_visit_each(self) -> "Frontier":
        """Return a position for each visit, whose one visit then has its agent's number."""
        alone = self.part(self.visited())
        alone.positions["first_visit"] = self.agents
        alone.positions["end_visit"] = self.agents + 1
        return alone._replace(agents=np.arange(self.agents.max() + 1))

    def listing(self, guesses: WordIds, counts: Ints) -> "Frontier":
        """Return the positions with so many of some guesses each, as their only options."""
        listed = self.copy()
        listed.positions["first_listed"] = len(self.members) + counts.cumsum() - counts
        listed.positions["listed"] = counts
        return listed._replace(members=np.concatenate([self.members, guesses]))

    def distinct(self) -> tuple["Frontier", Ints]:
        """Return each position once, however many paths led to it, and each one's place there."""
        keys = self.positions["high"] + self.positions["commit"]
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        return self.part(firsts), places

    def dealt(self, threads: int) -> "Frontier":
        """Divide a lone position's visits into a part for each thread."""
        if len(self.positions) > 1:
            return self
        first, end = self.positions[["first_visit", "end_visit"]][0].tolist()
        bounds = np.unique(np.linspace(first, end, threads + 1).astype(np.int64))
        positions = self.positions.repeat(len(bounds) - 1)
        positions["first_visit"] = bounds[:-1]
        positions["end_visit"] = bounds[1:]
        return self._replace(positions=positions)

    def sizes(self) -> Ints:
        """Return the number of candidates in each position."""
        sizes: Ints = self.positions["candidates_end"] - self.positions["start"].astype(np.int64)
        return sizes

    def visited(self) -> Ints:
        """Return the place of each visit's position."""
        order = np.argsort(self.positions["first_visit"])
        counts: Ints = self.positions["end_visit"] - self.positions["first_visit"]
        places: Ints = order.repeat(counts[order])
        return places

    def candidates(self) -> WordIds:
        """Return the candidates of all positions, end to end."""
        return self.members[runs(self.positions["candidates_end"], self.sizes())]

    def unpack(self) -> list[Position]:
        """Return the positions one by one, for solvers that work in Python."""
        fields = ["turn", "start", "candidates_end", "end", "greens", "required"]
        return [
            Position(turn, self.members[start:middle], self.members[middle:end], greens, required)
            for turn, start, middle, end, greens, required in self.positions[fields].tolist()
        ]


def runs(ends: Ints, counts: Ints) -> Ints:
    """Return the `counts` numbers before each of `ends`: 3 4 7 8 9, for [5, 10] and [2, 3]."""
    numbers: Ints = np.repeat(ends - counts.cumsum(), counts) + np.arange(counts.sum())
    return numbers


@inner
def candidates_of(at: At, members: WordIds) -> WordIds:
    """Return a position's candidates, heaviest first."""
    return members[np.uint32(at["start"]) : np.uint32(at["candidates_end"])]


@inner
def listed_in(at: At, members: WordIds) -> WordIds:
    """Return the guesses that a table must have, or none if its family is free to choose."""
    first = at["first_listed"] if at["listed"] else 0
    return members[first : first + at["listed"]]


@kernel
def write_all_keys(words: Words, frontier: Frontier) -> None:
    """Give keys to positions that no walk has reached."""
    for at in frontier.positions:
        write_keys(words, at, frontier.members)


@inner
def write_keys(words: Words, at: At, members: WordIds) -> None:
    """Give a position its two keys."""
    high, low = key_of(candidates_of(at, members))
    others_high, others_low = key_of(members[at["candidates_end"] : at["end"]])
    at["members_high"] = high + Hash(3) * others_high
    at["members_low"] = low + Hash(3) * others_low
    if words.consistent:
        high = mixed(at["members_high"])
        low = at["members_low"]
    at["high"] = high + mixed(mixed(at["greens"]) ^ at["required"])
    at["low"] = low


@inner
def table_key(at: At, salt: Hash, commit: bool) -> Key:
    """Return the key of one of a position's tables."""
    return at["high"] + mixed(Hash(2) * salt + Hash(commit)), at["low"]


@inner
def enter(
    words: Words, at: At, guess: int, members: WordIds, offset: int, bucket: At, off_list: bool
) -> None:
    """Make `at` the position of one of a guess's buckets, whose words are from members[offset] on.

    Words that are not candidates stay if one is a target, which `off_list` says, or if they are the
    only legal probes.
    """
    start = at["start"] = offset + bucket["start"]
    has_candidates = bucket["candidates_end"] > bucket["start"]
    at["candidates_end"] = offset + (bucket["candidates_end"] if has_candidates else bucket["end"])
    at["end"] = offset + bucket["end"] if off_list or words.consistent else at["candidates_end"]
    at["is_decided"] = at["commit"] = at["in_full"] = False
    at["greens"] = at["required"] = 0
    at["listed"] = 0
    if words.hard:
        letters = words.packed[guess]
        number = pattern(letters, words.packed[members[start]], words.length, False)
        at["greens"], at["required"] = _hard_rule(letters, number, words.length)
    write_keys(words, at, members)


@inner
def _hard_rule(guess: Packed, number: int, length: int) -> tuple[Packed, Packed]:
    """Return the greens in their slots, and all coloured letters sorted, so equal rules match."""
    greens = required = Packed(0)
    for slot in range(length - 1, -1, -1):
        tile = number % 3
        letter = letter_at(guess, slot)
        number //= 3
        if tile:
            required = _insert_sorted(required, letter)
        if tile == 2:
            greens |= letter << Packed(8 * slot)
    return greens, required


@inner
def _insert_sorted(letters: Packed, letter: Packed) -> Packed:
    """Add a letter to some that are sorted with the highest in the first byte."""
    slot = 0
    while letter_at(letters, slot) > letter:
        slot += 1
    shift = Packed(8 * slot)
    above = (letters >> shift) << shift
    return (above << Packed(8)) | (letter << shift) | (letters ^ above)


@inner
def probes_in(words: Words, at: At, members: WordIds, room: Room) -> tuple[Bools, int]:
    """Flag the words that are not candidates and may be played, and count them."""
    packed = words.packed
    allowed = zeros(room, len(packed), np.bool_)
    if at["commit"]:
        return allowed, 0
    if words.consistent:
        for word in members[at["candidates_end"] : at["end"]]:
            allowed[word] = words.in_pool[word]
    else:
        copy(words.in_pool, allowed)
        for word in candidates_of(at, members):
            allowed[word] = False
    greens = at["greens"]
    green_slots = ~slots_with(greens, Packed(0))
    required = at["required"]
    while required:
        letter = letter_at(required, 0)
        copies = copies_in(required, letter)
        required >>= Packed(8) * copies
        for word in range(len(packed)):
            keeps_greens = packed[word] & green_slots == greens
            allowed[word] &= keeps_greens & (copies_in(packed[word], letter) >= copies)
    count = np.uint16(0)
    for word in range(len(packed)):
        count = np.uint16(count + allowed[word])
    return allowed, as_int(count)


@inner
def options_in(words: Words, at: At, members: WordIds, room: Room) -> WordIds:
    """Return the candidates, and then the probes in alphabetical order.

    That is the order of the *tie rule*: of guesses that score the same, the first is played.
    """
    candidates = candidates_of(at, members)
    allowed, _ = probes_in(words, at, members, room)
    options = empty(room, len(allowed) + 1, np.uint16)
    copy(candidates, options)
    count = np.uint64(len(candidates))
    for word in range(len(allowed)):
        options[count] = word  # which stays only if it is allowed
        count += np.uint64(allowed[word])
    listed: WordIds = options[:count]
    return listed


@kernel
def write_options(words: Words, frontier: Frontier, out: WordIds, room: Room) -> int:
    """Write the options of the first position, and count them."""
    options = options_in(words, frontier.positions[0], frontier.members, room)
    copy(options, out)
    return len(options)
