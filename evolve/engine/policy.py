"""What the walk asks of a solver.

To *commit* is to play only a candidate, and no probe.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine.lexicon import Lexicon
from evolve.engine.positions import Frontier, Position


class Ranking(NamedTuple):
    """Guesses from best to worst, and what each named term adds to their scores."""

    guesses: WordIds
    terms: dict[str, Floats]
    amounts: Mapping[str, Floats] = {}  # of each term's feature, where a reason can be put in words
    passed_over: int | None = None  # the guess that scored best, if a safer one was put before it


class Policy(ABC):
    """A team of agents that choose guesses the same way, each with its own parameters."""

    # Whether the walk makes it play a candidate where nothing else could be right, and so may
    # settle small positions without asking.
    obeys_forced_moves = True
    thread_safe = True

    def __init__(self, lexicon: Lexicon, agents: int) -> None:
        self.lexicon = lexicon
        self.agents = agents
        self.opener: int | None = None

    def opening_with(self, opener: str | None) -> "Policy":
        """Force the first guess, if `opener` names one, and return this policy."""
        if opener is not None:
            self.opener = self.lexicon.game.index[self.lexicon.game.word(opener, "opener")]
        return self

    def starting_at(self, position: Position, targets: WordIds) -> "Policy":
        """Return the policy for one walk, which is this one unless it reads the clues."""
        return self

    def whereabouts(self) -> str:
        """Say how far a long choice has come, if it is known."""
        return ""

    def commits(self, frontier: Frontier) -> Bools | bool:
        """Say for each visit whether its agent will play only a candidate."""
        return False

    @abstractmethod
    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return each visit's best guess, from among the candidates where `commit` is set."""

    @abstractmethod
    def rank(self, position: Position, commit: bool) -> Ranking:
        """Return the first agent's guesses in the order that `choose` prefers them."""
