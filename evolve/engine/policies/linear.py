"""Policies that play the guess with the best weighted sum of features."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine.frontier import Frontier, Position
from evolve.engine.kernels.own import Own
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.base import Policy, Ranking

WEIGHT_SCALE = 2**24  # an agent's largest weight on a turn, in fixed point


class Features(ABC):
    """Measurements of guesses. The built-in ones are whole numbers, so that ties are exact.

    A feature's true value is its measurement over its `units` and over its entry in `divisors`.
    """

    names: tuple[str, ...]

    @property
    def reads_turn(self) -> bool:
        """Whether any measurement so far has depended on the turn."""
        return False

    @abstractmethod
    def measure(self, lexicon: Lexicon, position: Position, guesses: WordIds) -> Floats:
        """Return a row for each feature and a column for each guess."""

    def units(self, lexicon: Lexicon, frontier: Frontier, places: Ints) -> Floats:
        """Return the denominator that all features share, in each of some positions."""
        return np.ones(len(places))

    def divisors(self, lexicon: Lexicon) -> Ints:
        """Return each feature's constant denominator."""
        return np.ones(len(self.names), np.int64)

    @property
    def built_in(self) -> "Features":
        """Those that kernels measure. Any of a user's own come after them."""
        return self

    def own_values(
        self, lexicon: Lexicon, frontier: Frontier, places: Ints, probing: Bools, pool: WordIds
    ) -> Iterator[tuple[Ints, Own | None]]:
        """Yield batches of places in `places`, with the user's features in those positions."""
        yield np.arange(len(places)), None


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
        guesses = self.lexicon.options(position, None if commit else self.pool)
        measured = self.features.measure(self.lexicon, position, guesses)
        terms = measured * self.weights[position.turn - 1, 0, :, None]
        order = np.argsort(-sum(terms, np.zeros(len(guesses))), kind="stable")
        unit = (
            self.features.units(self.lexicon, Frontier.at(position, 1), np.array([0]))
            * WEIGHT_SCALE
        )
        terms = terms[:, order] * (self._largest[0, position.turn - 1] / unit) + 0.0
        return Ranking(guesses[order], dict(zip(self.features.names, terms, strict=True)))
