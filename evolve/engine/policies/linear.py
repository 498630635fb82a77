"""Policies that play the guess with the best weighted sum of features."""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints
from evolve.engine.features.base import Features
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy, Ranking
from evolve.engine.positions import Frontier, Position

WEIGHT_SCALE = 2**24  # an agent's largest weight on a turn, in fixed point


class Team(NamedTuple):
    """The parameters of a linear policy, with a row for each agent."""

    weights: Floats  # agent, turn, feature
    commit_threshold: Ints  # with so few candidates, an agent plays only a candidate
    commit_turn: Ints  # and so it does from this turn on
    probe_pool: int | None = None  # how many words may be probes, if not all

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
        # Whole numbers, by turn, agent and feature.
        self.weights: Floats = np.ascontiguousarray(np.rint(scaled).swapaxes(0, 1))

    def commits(self, frontier: Frontier) -> Bools:
        """Commit with few enough candidates, or late enough."""
        is_late = frontier.turn >= self.team.commit_turn
        limit = np.where(is_late, len(self.lexicon.everything), self.team.commit_threshold)
        sizes = np.repeat(frontier.candidate_counts(), frontier.visit_counts())
        return sizes <= limit[frontier.agents]

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Score every guess, with no short cuts."""
        guesses = self.lexicon.options(position, None if commit else self.pool)
        measured = self.features.measure(self.lexicon, position, guesses)
        terms = measured * self.weights[position.turn - 1, 0, :, None]
        scores = sum(terms, np.zeros(len(guesses)))  # in the kernels' order, to round as they do
        order = np.argsort(-scores, kind="stable")
        unit = self.features.unit_at(self.lexicon, position) * WEIGHT_SCALE
        to_gene_scale = self._largest[0, position.turn - 1] / unit
        terms = terms[:, order] * to_gene_scale + 0.0  # adding zero turns -0.0 into 0.0
        return Ranking(guesses[order], dict(zip(self.features.names, terms, strict=True)))
