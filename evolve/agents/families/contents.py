"""The family `contents`, which judges a guess by the letters of the words that it leaves together.

Its options are a position's finalists, and its columns are those of `prices.py`.
"""

from collections.abc import Sequence

import numpy as np

from evolve.agents.families.finalists import (
    SIZE,
    STATISTIC_SCALE,
    STATISTICS,
    Describing,
    describe_buckets,
    finalists_in,
)
from evolve.agents.families.own_statistics import Statistic, describe_finalists, own_statistics
from evolve.agents.families.prices import PricedPolicy, Prices, pay_for_bucket
from evolve.agents.genomes.genes import Gene
from evolve.agents.genomes.keys import Space
from evolve.agents.genomes.linear import OPENER_AND_LATER, Linear, phased_genes
from evolve.agents.usercode.code import Code
from evolve.arrays import Floats, WordIds
from evolve.engine.compiling import inner
from evolve.engine.feedback import Words
from evolve.engine.graph import Graph
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy, Weights
from evolve.engine.positions import At, Frontier
from evolve.engine.primitives import zeros
from evolve.engine.tables import Table, describer, pay_along
from evolve.engine.threads import Room
from evolve.errors import EvolveError
from evolve.games.game import Game

CURVE_KNOTS = (1, 2, 3, 4, 6, 10, 20, 50, 150, 600)
WEIGHT_KNOTS = (3, 5, 10, 30, 120)
_RISES = len(CURVE_KNOTS) - 1
PRICES = Prices(CURVE_KNOTS, WEIGHT_KNOTS, STATISTICS, STATISTIC_SCALE)


def _ranges(prices: Prices) -> dict[str, tuple[float, float]]:
    return prices.ranges(rise=(0.0, 0.5), weight=(-0.3, 0.3))


class Contents(Linear):
    """The genes: one for each feature on the opener, and one for later."""

    def __init__(self, space: Space, code: Code, game: Game) -> None:
        if space.features:
            raise EvolveError("the family 'contents' takes statistics, not features")
        self._own = own_statistics(space, code, game)
        names = (*STATISTICS, *(statistic.name for statistic in self._own))
        self._prices = PRICES._replace(statistics=names)
        ranges = _ranges(self._prices)
        super().__init__(space, code, game, phased_genes(ranges, OPENER_AND_LATER), list(ranges))

    @staticmethod
    def usual_genes(family: str) -> Sequence[Gene]:
        """Return those of the built-in statistics."""
        return phased_genes(_ranges(PRICES), OPENER_AND_LATER)

    def make_policy(self, lexicon: Lexicon, weights: Weights, genomes: Floats) -> Policy:
        """Return the policy."""
        return ContentsPolicy(lexicon, weights, self._prices, self._own)

    def term_names(self, turn: int) -> dict[str, str]:
        """A hint shows the whole curve as one term, and so each statistic."""
        return {term: term for term in self._prices.terms}


class ContentsPolicy(PricedPolicy):
    """Has the tables made."""

    def __init__(
        self, lexicon: Lexicon, weights: Weights, prices: Prices, own: tuple[Statistic, ...]
    ) -> None:
        self._own = own
        super().__init__(lexicon, weights, prices, *(statistic.scope for statistic in own))

    def describe(self, graph: Graph, frontier: Frontier, threads: int) -> None:
        """Add the tables."""

        def add(given: Describing, part: Frontier, threads: int) -> None:
            self.share(_describe, given, self.words, graph, part, threads=threads)

        describe_finalists(self, self._own, frontier, add, threads)


@inner
def _contents_table(given: Describing, words: Words, at: At, members: WordIds, room: Room) -> Table:
    found = finalists_in(words, given.patterns, at, members, room)
    buckets = describe_buckets(given, words, at, found, room)
    statistics = buckets.shape[1] - 1
    values = zeros(room, (len(found.rows), _RISES + statistics * len(WEIGHT_KNOTS) + 1), np.float64)
    for place, finalist in enumerate(found.rows):
        row = values[place]
        row[-1] = finalist["wins"]
        pay_along(CURVE_KNOTS, 2, 2 * finalist["pairs"], row)
        for number in found.entries[finalist["first_entry"] : finalist["end_entry"]]:
            size = buckets[number, SIZE]
            pay_for_bucket(CURVE_KNOTS, WEIGHT_KNOTS, size, size, buckets[number, 1:], row)
    return found.guesses, values


_describe = describer(_contents_table)
