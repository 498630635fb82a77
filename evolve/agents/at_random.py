"""Controls that play a word at random, yet always the same one in the same position."""

import hashlib

import numpy as np

from evolve.agents.families.finalists import finalists_of
from evolve.arrays import Ints, WordIds
from evolve.engine.graph import Graph
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy, Ranking, one_by_one
from evolve.engine.positions import Frontier, Position


class RandomPolicy(Policy):
    """Draws from a hash of the candidates, so that its games form a tree like any other's."""

    def __init__(self, lexicon: Lexicon, seed: int = 1) -> None:
        super().__init__(lexicon)
        self._seed = f"{seed} ".encode()

    def choose(self, graph: Graph, stalled: Frontier, threads: int) -> Ints:
        """Return the first of each position's shuffle."""
        return one_by_one(lambda position, commit: self._shuffled(position, commit)[0], stalled)

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Shuffle the candidates."""
        return Ranking(self._shuffled(position, commit), {})

    def _options(self, position: Position, commit: bool) -> WordIds:
        return position.candidates

    def _shuffled(self, position: Position, commit: bool) -> WordIds:
        """Sort the options by random numbers that depend on only the seed and the candidates."""
        options = self._options(position, commit)
        stream = hashlib.shake_128(self._seed + position.candidates.astype("<u2").tobytes())
        numbers = np.frombuffer(stream.digest(8 * len(options)), "<u8")
        return options.take(numbers.argsort(kind="stable"))


class RandomFinalistPolicy(RandomPolicy):
    """Shows how much of a family's score is the rule that picks its finalists."""

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Shuffle the finalists."""
        return Ranking(
            self.followed_by_others(self._shuffled(position, commit), position, commit), {}
        )

    def _options(self, position: Position, commit: bool) -> WordIds:
        return finalists_of(self.lexicon, Frontier.at(position, commit=commit))
