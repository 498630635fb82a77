"""What a bucket costs in the families `contents` and `value`.

Each of its words pays a curve of the bucket's size, and each statistic of the bucket times a
weight. Both go in straight lines between *knots*, so each stretch between two knots is a column:
how far along it the buckets are. The last column is 1 for a guess that can win.
"""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints
from evolve.engine.compiling import inner
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import WeightedPolicy, Weights
from evolve.engine.positions import Frontier
from evolve.engine.tables import pay_along

Range = tuple[float, float]


class Prices(NamedTuple):
    """The features, in the order of their columns: the curve, the statistics, and a win."""

    curve_knots: tuple[int, ...]
    weight_knots: tuple[int, ...]
    statistics: tuple[str, ...]
    scale: int  # of the statistics, which are in fixed point
    along: Callable[[int], int] = int  # a size's place on the axis along which lines are straight

    @property
    def terms(self) -> list[str]:
        """The name that explanations give each column."""
        by_knot = [name for name in self.statistics for _ in self.weight_knots]
        return ["bucket_sizes"] * len(self.curve_knots[1:]) + by_knot + ["win_bonus"]

    def places(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Return where the curve's knots are on the axis, and the weights'."""
        return tuple(map(self.along, self.curve_knots)), tuple(map(self.along, self.weight_knots))

    def ranges(self, rise: Range, weight: Range) -> dict[str, Range]:
        """Return each feature with the range of its gene."""
        rises = {f"rise_to_{knot}": rise for knot in self.curve_knots[1:]}
        weights = {f"{name}_at_{k}": weight for name in self.statistics for k in self.weight_knots}
        return rises | weights | {"win_bonus": (0.0, 2.0)}


class PricedPolicy(WeightedPolicy):
    """Turns the genes into a weight for each column."""

    def __init__(
        self, lexicon: Lexicon, weights: Weights, prices: Prices, *scope: Hashable
    ) -> None:
        self.terms = prices.terms
        self._prices = prices
        super().__init__(lexicon, weights, *scope)

    def whole_weights(self, scaled: Floats) -> Floats:
        """Turn heights into slopes: 0.1 at size 3 and 0.5 at size 5 become 0.1, and then 0.2."""
        curve, knots = self._prices.places()
        rises = len(curve) - 1
        slopes = scaled.copy()
        slopes[..., :rises] /= np.diff(curve)
        for knot, width in enumerate(np.diff(knots), start=rises + 1):
            at_knot = slice(knot, -1, len(knots))
            before = slice(knot - 1, -1, len(knots))
            slopes[..., at_knot] = (scaled[..., at_knot] - scaled[..., before]) / width
        whole: Floats = np.rint(slopes)
        whole[..., [*range(rises), -1]] *= self._prices.scale  # which the statistics have already
        return whole

    def units(self, frontier: Frontier) -> Floats:
        """Statistics are in fixed point."""
        return np.full(len(frontier.positions), float(self._prices.scale))


@inner
def pay_for_bucket(
    curve: Any, knots: Any, size: int, place: int, amounts: Ints, row: Floats
) -> None:
    """Take a bucket's cost from a row. The `amounts` are its statistics times its size."""
    pay_along(curve, place, size, row)
    for statistic, amount in enumerate(amounts):
        columns = row[len(curve) - 1 + statistic * len(knots) :]
        columns[0] -= amount
        pay_along(knots, place, amount, columns[1:])
