"""The family `contents`, which judges a guess by the letters of the words that it leaves together.

Its options are a position's finalists. Each word of a bucket pays a curve of the bucket's size,
and each statistic of the bucket times a weight. Both go in straight lines between *knots*, so each
stretch between two knots is a column: how far along it the buckets are.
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
from evolve.agents.genomes.genes import Gene
from evolve.agents.genomes.keys import Space
from evolve.agents.genomes.linear import OPENER_AND_LATER, Linear, phased_genes
from evolve.agents.usercode.code import Code
from evolve.arrays import Floats, WordIds
from evolve.engine.compiling import inner
from evolve.engine.feedback import Words
from evolve.engine.graph import Graph
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy, WeightedPolicy, Weights
from evolve.engine.positions import At, Frontier
from evolve.engine.primitives import zeros
from evolve.engine.tables import Table, describer, pay_along
from evolve.engine.threads import Room
from evolve.errors import EvolveError
from evolve.games.game import Game

CURVE_KNOTS = (1, 2, 3, 4, 6, 10, 20, 50, 150, 600)
WEIGHT_KNOTS = (3, 5, 10, 30, 120)
_RISES = len(CURVE_KNOTS) - 1


def _ranges(statistics: Sequence[str]) -> dict[str, tuple[float, float]]:
    """Return the features, in the order of the columns: the curve, the statistics, and a win."""
    rises = {f"rise_to_{knot}": (0.0, 0.5) for knot in CURVE_KNOTS[1:]}
    weights = {f"{name}_at_{knot}": (-0.3, 0.3) for name in statistics for knot in WEIGHT_KNOTS}
    return rises | weights | {"win_bonus": (0.0, 2.0)}


def _terms(statistics: Sequence[str]) -> list[str]:
    by_knot = [name for name in statistics for _ in WEIGHT_KNOTS]
    return ["bucket_sizes"] * _RISES + by_knot + ["win_bonus"]


class Contents(Linear):
    """The genes: one for each feature on the opener, and one for later."""

    def __init__(self, space: Space, code: Code, game: Game) -> None:
        if space.features:
            raise EvolveError("the family 'contents' takes statistics, not features")
        self._own = own_statistics(space, code, game)
        self._statistics = [*STATISTICS, *(statistic.name for statistic in self._own)]
        ranges = _ranges(self._statistics)
        super().__init__(space, code, game, phased_genes(ranges, OPENER_AND_LATER), list(ranges))

    @staticmethod
    def usual_genes(family: str) -> Sequence[Gene]:
        """Return those of the built-in statistics."""
        return phased_genes(_ranges(STATISTICS), OPENER_AND_LATER)

    def make_policy(self, lexicon: Lexicon, weights: Weights, genomes: Floats) -> Policy:
        """Return the policy."""
        return ContentsPolicy(lexicon, weights, self._own, _terms(self._statistics))

    def term_names(self, turn: int) -> dict[str, str]:
        """A hint shows the whole curve as one term, and so each statistic."""
        return {term: term for term in _terms(self._statistics)}


class ContentsPolicy(WeightedPolicy):
    """Turns the genes into a weight for each column, and has the tables made."""

    def __init__(
        self, lexicon: Lexicon, weights: Weights, own: tuple[Statistic, ...], terms: list[str]
    ) -> None:
        self.terms = terms
        self._own = own
        super().__init__(lexicon, weights, *(statistic.scope for statistic in own))

    def whole_weights(self, scaled: Floats) -> Floats:
        """Turn heights into slopes: 0.1 at size 3 and 0.5 at size 5 become 0.1, and then 0.2."""
        slopes = scaled.copy()
        slopes[..., :_RISES] /= np.diff(CURVE_KNOTS)
        for knot, width in enumerate(np.diff(WEIGHT_KNOTS), start=_RISES + 1):
            at_knot = slice(knot, -1, len(WEIGHT_KNOTS))
            before = slice(knot - 1, -1, len(WEIGHT_KNOTS))
            slopes[..., at_knot] = (scaled[..., at_knot] - scaled[..., before]) / width
        whole: Floats = np.rint(slopes)
        whole[..., [*range(_RISES), -1]] *= STATISTIC_SCALE  # which the statistics have already
        return whole

    def units(self, frontier: Frontier) -> Floats:
        """Statistics are in fixed point."""
        return np.full(len(frontier.positions), float(STATISTIC_SCALE))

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
            pay_along(CURVE_KNOTS, size, size, row)
            for statistic in range(statistics):
                columns = row[_RISES + statistic * len(WEIGHT_KNOTS) :]
                amount = buckets[number, 1 + statistic]
                columns[0] -= amount
                pay_along(WEIGHT_KNOTS, size, amount, columns[1:])
    return found.guesses, values


_describe = describer(_contents_table)
