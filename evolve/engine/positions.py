"""One turn of every game in progress: the distinct positions, and the agents that are in each."""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Ints, Records, WordIds
from evolve.games.feedback import Clue

POSITION = np.dtype(
    [
        # members[start:end] fit the clues, and members[start:candidates_end] are the candidates.
        # Any others are off-list words, kept for when no answer fits.
        ("start", np.int64),
        ("candidates_end", np.int64),
        ("end", np.int64),
        # agents[first_visit:end_visit] are here.
        ("first_visit", np.int64),
        ("end_visit", np.int64),
        # The hard-mode rule; zero when every guess is legal.
        ("greens", np.uint64),
        ("required", np.uint64),
        # How likely the lazy boss is to lead here.
        ("chance", np.float64),
    ]
)


class Position(NamedTuple):
    """What a solver knows before a guess."""

    turn: int
    candidates: WordIds
    greens: int = 0  # with `required`, the hard-mode rule: see `kernels/patterns.py`
    required: int = 0
    clues: tuple[Clue, ...] = ()  # of a position that a person has reached; a walk keeps none


class Frontier(NamedTuple):
    """Positions on one turn. A *visit* is one agent in one position; `agents` lists them."""

    turn: int
    positions: Records
    members: WordIds
    agents: Ints

    @classmethod
    def at(cls, position: Position, agents: int, reserve: WordIds | None = None) -> "Frontier":
        """Put `agents` agents in one position, with `reserve` to fall back on."""
        candidates = position.candidates
        members = candidates if reserve is None else np.concatenate([candidates, reserve])
        row = np.zeros(1, POSITION)
        row["candidates_end"] = len(candidates)
        row["end"] = len(members)
        row["end_visit"] = agents
        row["greens"] = position.greens
        row["required"] = position.required
        row["chance"] = 1
        return cls(position.turn, row, members, np.arange(agents))

    def visit_counts(self) -> Ints:
        """Return the number of agents in each position."""
        counts: Ints = self.positions["end_visit"] - self.positions["first_visit"]
        return counts

    def candidate_counts(self) -> Ints:
        """Return the number of candidates in each position."""
        counts: Ints = self.positions["candidates_end"] - self.positions["start"]
        return counts

    def visited(self) -> Ints:
        """Return the position of each visit."""
        return np.repeat(np.arange(len(self.positions)), self.visit_counts())

    def unpack(self, places: Ints) -> list[Position]:
        """Return some positions one by one, for solvers that work in Python."""
        rows = self.positions[["start", "candidates_end", "greens", "required"]][places].tolist()
        return [
            Position(self.turn, self.members[start:end], greens, required)
            for start, end, greens, required in rows
        ]

    def candidates_in(self, places: Ints) -> WordIds:
        """Return the candidates of some positions, end to end."""
        ends = self.positions["candidates_end"][places]
        return self.members[runs(ends, self.candidate_counts()[places])]

    def select(self, places: Ints) -> tuple["Frontier", Ints]:
        """Return a frontier of some positions, and where its visits stand in this one."""
        positions = self.positions.take(places)
        counts = self.visit_counts()[places]
        ends = counts.cumsum()
        visits = runs(positions["end_visit"], counts)
        positions["first_visit"] = ends - counts
        positions["end_visit"] = ends
        return Frontier(self.turn, positions, self.members, self.agents[visits]), visits


def runs(ends: Ints, counts: Ints) -> Ints:
    """Return the `counts` numbers before each of `ends`: 3 4 7 8 9, for [5, 10] and [2, 3]."""
    numbers: Ints = np.repeat(ends - counts.cumsum(), counts) + np.arange(counts.sum())
    return numbers
