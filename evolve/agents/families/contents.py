"""Agents that judge a guess by the letters of the words that it would leave together.

An agent's weights depend on a bucket's size. It has genes at a few sizes, the *knots*, and
straight lines between them.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from evolve.agents.families.finalists import STATISTIC_SCALE, STATISTICS, Sums
from evolve.agents.families.own_statistics import Statistic
from evolve.arrays import Floats, Ints
from evolve.engine.kernels.contents import Prices, choose_by_contents
from evolve.engine.kernels.hashing import Fetched
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.finalists import FinalistPolicy, Terms
from evolve.engine.policies.linear import WEIGHT_SCALE, Team
from evolve.engine.positions import Frontier

CURVE_KNOTS = (1, 2, 3, 4, 6, 10, 20, 50, 150, 600)
WEIGHT_KNOTS = (3, 5, 10, 30, 120)
RISES = tuple(f"rise_to_{knot}" for knot in CURVE_KNOTS[1:])
WIN = "win_bonus"
SIZES = "bucket_sizes"  # a hint's name for the whole curve


@dataclass(frozen=True)
class ContentsFeatures:
    """What the weights of a team are for: the curve's rises, each statistic by knot, and a win."""

    user_statistics: tuple[Statistic, ...] = ()

    @cached_property
    def statistics(self) -> tuple[str, ...]:
        """The built-in ones, and then the user's own."""
        return (*STATISTICS, *(statistic.name for statistic in self.user_statistics))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The features in the order of a team's weights."""
        by_knot = [f"{name}_at_{knot}" for name in self.statistics for knot in WEIGHT_KNOTS]
        return (*RISES, *by_knot, WIN)

    @cached_property
    def parts(self) -> tuple[str, ...]:
        """For each feature, the term of a hint that it belongs to."""
        by_knot = [name for name in self.statistics for _ in WEIGHT_KNOTS]
        return (*(SIZES for _ in RISES), *by_knot, WIN)


class ContentsPolicy(FinalistPolicy):
    """Plays the finalist whose buckets cost least. Costs are whole numbers."""

    def __init__(self, lexicon: Lexicon, features: ContentsFeatures, team: Team) -> None:
        super().__init__(lexicon, len(team.weights), features.user_statistics, team.probe_pool)
        self._features = features
        self._largest = team.largest_weights()
        self._weights = team.weights / self._largest * WEIGHT_SCALE
        # By turn. Turns with the same weights share their prices.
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

        weights = self._weights[:1, frontier.turn - 1]
        largest = self._largest[0, frontier.turn - 1]
        parts = np.array([self._features.parts])
        terms = {}
        amounts = {}
        for part in dict.fromkeys(self._features.parts):
            in_part = parts == part
            # Subtracting from zero never gives -0.0, as negating would.
            terms[part] = 0.0 - costs(np.where(in_part, weights, 0.0)) * largest
            amounts[part] = np.abs(costs(np.where(in_part, float(WEIGHT_SCALE), 0.0)))
        return terms, amounts


def _prices(weights: Floats) -> Prices:
    """Round each agent's slopes between knots, and add them up size by size."""
    rises, by_knot, win = np.split(weights, [len(RISES), -1], axis=1)
    by_knot = by_knot.reshape(len(weights), -1, len(WEIGHT_KNOTS))
    curve = _ramp(np.zeros((len(weights), 1)), rises, CURVE_KNOTS)
    statistics = _ramp(by_knot[..., :1], np.diff(by_knot), WEIGHT_KNOTS).swapaxes(1, 2)
    return Prices(curve, np.ascontiguousarray(statistics), np.rint(win[:, 0]).astype(np.int64))


def _ramp(first: Floats, rises: Floats, knots: tuple[int, ...]) -> Ints:
    """Return a value for each size from 0: `first` at the first knot, and then rising evenly.

    With knots 1, 2 and 4, a `first` of 5 and rises of 1 and 6, that is 0, 5, 6, 9, 12.
    """
    widths = np.diff(knots)
    steps = np.concatenate([np.zeros_like(first), first, rises / widths], axis=-1)
    whole: Ints = np.rint(steps).astype(np.int64)
    return whole.repeat([knots[0], 1, *widths], axis=-1).cumsum(axis=-1)
