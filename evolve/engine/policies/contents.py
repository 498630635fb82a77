"""Agents that judge a guess by the letters of the words that it would leave together."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from evolve.arrays import Floats, Ints
from evolve.engine.features.user_statistics import Statistic
from evolve.engine.frontier import Frontier
from evolve.engine.kernels.contents import Prices, choose_by_contents
from evolve.engine.kernels.finalists import STATISTIC_SCALE, STATISTICS, Sums
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.finalists import FinalistPolicy, Terms
from evolve.engine.policies.linear import WEIGHT_SCALE, Team
from evolve.engine.position_cache import Fetched

CURVE_KNOTS = (1, 2, 3, 4, 6, 10, 20, 50, 150, 600)
WEIGHT_KNOTS = (3, 5, 10, 30, 120)
RISES = tuple(f"rise_to_{knot}" for knot in CURVE_KNOTS[1:])
WIN = "win_bonus"
SIZES = "bucket_sizes"  # a hint's name for the whole curve


@dataclass(frozen=True)
class ContentsFeatures:
    """What the weights of a team are for: the curve's rises, each statistic by knot, and a win."""

    own: tuple[Statistic, ...] = ()

    @cached_property
    def statistics(self) -> tuple[str, ...]:
        """The built-in ones, and then the user's own."""
        return (*STATISTICS, *(statistic.name for statistic in self.own))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The features in the order of a team's weights."""
        return (*RISES, *(f"{s}_at_{knot}" for s in self.statistics for knot in WEIGHT_KNOTS), WIN)


class ContentsPolicy(FinalistPolicy):
    """Plays the finalist whose buckets cost least. Costs are whole numbers."""

    def __init__(self, lexicon: Lexicon, features: ContentsFeatures, team: Team) -> None:
        super().__init__(lexicon, len(team.weights), features.own, team.probe_pool)
        self._features, self._largest = features, team.largest_weights()
        self._weights = team.weights / self._largest * WEIGHT_SCALE
        self._prices = [_prices(self._weights[:, 0])]
        for before, now in pairwise(self._weights.swapaxes(0, 1)):
            self._prices.append(self._prices[-1] if np.array_equal(before, now) else _prices(now))

    def _choose(self, frontier: Frontier, records: Fetched, sums: Sums) -> Ints:
        guesses = np.empty(len(frontier.agents), np.int64)
        choose_by_contents(frontier, records, self._prices[frontier.turn - 1], sums, guesses)
        return guesses

    def _terms(self, frontier: Frontier, records: Fetched) -> tuple[Terms, Terms]:
        """Price the finalists again, with one part of the genome at a time."""

        def costs(weights: Floats) -> Floats:
            sums = self._new_sums(frontier)
            choose_by_contents(frontier, records, _prices(weights), sums, np.empty(1, np.int64))
            return sums.totals / (WEIGHT_SCALE * STATISTIC_SCALE)

        parts = [name.rpartition("_at_")[0] or name for name in self._features.names]
        parts[: len(RISES)] = [SIZES] * len(RISES)
        masks = {part: np.array([parts]) == part for part in parts}
        weights, largest = self._weights[:1, frontier.turn - 1], self._largest[0, frontier.turn - 1]
        terms = {part: 0.0 - costs(weights * mask) * largest for part, mask in masks.items()}
        amounts = {part: np.abs(costs(mask * float(WEIGHT_SCALE))) for part, mask in masks.items()}
        return terms, amounts


def _prices(weights: Floats) -> Prices:
    """Round each agent's slopes between knots, and add them up size by size."""
    rises, by_knot, win = np.split(weights, [len(RISES), -1], axis=1)
    by_knot = by_knot.reshape(len(weights), -1, len(WEIGHT_KNOTS))
    curve = _ramp(np.zeros((len(weights), 1)), rises, CURVE_KNOTS)
    statistics = _ramp(by_knot[..., :1], np.diff(by_knot), WEIGHT_KNOTS).swapaxes(1, 2)
    return Prices(curve, np.ascontiguousarray(statistics), np.rint(win[:, 0]).astype(np.int64))


def _ramp(first: Floats, rises: Floats, knots: tuple[int, ...]) -> Ints:
    """Return, by size from 0, a line that has the value `first` at the first knot."""
    widths = np.diff(knots)
    steps = np.concatenate([np.zeros_like(first), first, rises / widths], axis=-1)
    whole: Ints = np.rint(steps).astype(np.int64)
    return whole.repeat([knots[0], 1, *widths], axis=-1).cumsum(axis=-1)
