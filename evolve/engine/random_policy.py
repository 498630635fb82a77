"""A control that plays a candidate at random, yet always the same one in the same position."""

import hashlib

import numpy as np

from evolve.arrays import Bools, Ints
from evolve.engine.frontier import Frontier, Position
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy, Ranking


class RandomPolicy(Policy):
    """Draws from a hash of the candidates, so that its games form a tree like any other's."""

    def __init__(self, lexicon: Lexicon, seed: int = 1) -> None:
        super().__init__(lexicon, 1)
        self._seed = f"{seed} ".encode()

    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return a candidate for each position."""
        positions = frontier.unpack(frontier.visited())
        return np.array([self.rank(at, True).guesses[0] for at in positions], np.int64)

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Shuffle the candidates."""
        stream = hashlib.shake_128(self._seed + position.candidates.astype("<u2").tobytes())
        draws = np.frombuffer(stream.digest(8 * len(position.candidates)), "<u8")
        return Ranking(position.candidates[draws.argsort(kind="stable")], {})
