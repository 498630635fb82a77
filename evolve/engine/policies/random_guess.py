"""Controls that play a word at random, yet always the same one in the same position."""

import hashlib

import numpy as np

from evolve.agents.families.finalists import Sums
from evolve.arrays import Bools, Ints, WordIds
from evolve.engine.kernels.hashing import Fetched
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.finalists import FinalistPolicy, finalists_in
from evolve.engine.policy import Policy, Ranking
from evolve.engine.positions import Frontier, Position


class RandomPolicy(Policy):
    """Draws from a hash of the candidates, so that its games form a tree like any other's."""

    def __init__(self, lexicon: Lexicon, seed: int = 1) -> None:
        super().__init__(lexicon, 1)
        self._seed = f"{seed} ".encode()

    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return a candidate for each position."""
        positions = frontier.unpack(frontier.visited())
        return np.array([self.rank(at, commit=True).guesses[0] for at in positions], np.int64)

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Shuffle the candidates."""
        return Ranking(_shuffled(position.candidates, position, self._seed), {})


class RandomFinalistPolicy(FinalistPolicy):
    """Shows how much of a family's score is the rule that picks its finalists."""

    def __init__(self, lexicon: Lexicon, seed: int = 1) -> None:
        super().__init__(lexicon, 1)
        self._seed = f"{seed} ".encode()

    def _choose(self, frontier: Frontier, records: Fetched, sums: Sums) -> Ints:
        guesses = []
        for row, position in enumerate(frontier.unpack(frontier.visited())):
            words = finalists_in(records, row)
            order = _shuffled(np.arange(len(words), dtype=np.uint16), position, self._seed)
            sums.totals[order] = np.arange(len(words))
            guesses.append(words[order[0]])
        return np.array(guesses, np.int64)


def _shuffled(items: WordIds, position: Position, seed: bytes) -> WordIds:
    """Sort items by random numbers that depend on only the seed and the position's candidates."""
    stream = hashlib.shake_128(seed + position.candidates.astype("<u2").tobytes())
    numbers = np.frombuffer(stream.digest(8 * len(items)), "<u8")
    return items[numbers.argsort(kind="stable")]
