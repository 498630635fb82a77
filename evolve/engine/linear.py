"""Policies that play the guess with the best weighted sum of features."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine.frontier import Frontier, Position
from evolve.engine.kernels.shortlists import SIFT_BLOCK, Wanted, keep_undominated
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy, Ranking

WEIGHT_SCALE = 2**24  # an agent's largest weight on a turn, in fixed point


class Features(ABC):
    """Measurements of guesses. The built-in ones are whole numbers, so that ties are exact.

    A feature's true value is its measurement over `unit` and over its entry in `divisors`.
    """

    names: tuple[str, ...]

    @property
    def reads_turn(self) -> bool:
        """Whether any measurement so far has depended on the turn."""
        return False

    @abstractmethod
    def measure(self, lexicon: Lexicon, position: Position, guesses: WordIds) -> Floats:
        """Return a row for each feature and a column for each guess."""

    def unit(self, lexicon: Lexicon, candidates: WordIds) -> float:
        """Return the denominator that all features share in a position."""
        return 1

    def divisors(self, lexicon: Lexicon) -> Ints:
        """Return each feature's constant denominator."""
        return np.ones(len(self.names), np.int64)

    def shortlists(self, lexicon: Lexicon, frontier: Frontier, wanted: Wanted) -> Iterator[Floats]:
        """Yield the rows that `keep_undominated` keeps in each position."""
        kept = np.empty((len(lexicon.everything), len(self.names) + 1))
        flags = np.empty(SIFT_BLOCK, np.bool_)
        positions = frontier.unpack(wanted.places)
        for position, signs, probing in zip(positions, wanted.signs, wanted.probing, strict=True):
            guesses = lexicon.options(position, wanted.pool if probing else None)
            measured = self.measure(lexicon, position, guesses)
            yield kept[
                : keep_undominated(guesses, measured, signs, flags[:0], kept, 0, flags)
            ].copy()


class Team(NamedTuple):
    """The parameters of a linear policy, with a row for each agent."""

    weights: Floats  # agent, turn, feature
    commit_threshold: Ints
    commit_turn: Ints
    probe_pool: int | None = None

    def largest_weights(self) -> Floats:
        """Return, by agent and turn, the size of weight that WEIGHT_SCALE stands for."""
        largest = np.abs(self.weights).max(axis=2, keepdims=True)
        return np.where(largest == 0, 1, largest)


class LinearPolicy(Policy):
    """Holds the weights in fixed point and explains choices. Subclasses find the best quickly."""

    def __init__(self, lexicon: Lexicon, features: Features, team: Team) -> None:
        super().__init__(lexicon, len(team.weights))
        self.features = features
        self.team = team
        self.pool = lexicon.probe_pool(team.probe_pool)
        self._largest = team.largest_weights()
        scaled = team.weights / self._largest * WEIGHT_SCALE / features.divisors(lexicon)
        self.weights: Floats = np.ascontiguousarray(np.rint(scaled).swapaxes(0, 1))

    def commits(self, frontier: Frontier) -> Bools:
        """Commit with few enough candidates, or late enough."""
        limit = np.where(frontier.turn >= self.team.commit_turn, 2**31, self.team.commit_threshold)
        sizes = np.repeat(frontier.candidate_counts(), frontier.visit_counts())
        return sizes <= limit[frontier.agents]

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Score every guess, with no short cuts."""
        candidates = position.candidates
        guesses = self.lexicon.options(position, None if commit else self.pool)
        measured = self.features.measure(self.lexicon, position, guesses)
        terms = measured * self.weights[position.turn - 1, 0, :, None]
        order = np.argsort(-sum(terms, np.zeros(len(guesses))), kind="stable")
        unit = self.features.unit(self.lexicon, candidates) * WEIGHT_SCALE
        terms = terms[:, order] * (self._largest[0, position.turn - 1] / unit) + 0.0
        return Ranking(guesses[order], dict(zip(self.features.names, terms, strict=True)))
