"""The points that a vector genome can be at: a million steps along each gene's range."""

import math
import random
import struct
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evolve.arrays import Floats

# Gaussian draws differ in their last bit between platforms. Whole steps keep that out of the genes.
STEPS = 10**6
_STRATA = 5


class GeneGrid:
    """Turns an agent's values into genes. A gene whose `low` is its `high` is frozen, and has none.

    With the ranges 0 to 2, 5 to 5 and -1 to 1, the values [0.25, 1] are the genome [0.5, 5, 1].

    `middles` warp the free genes' ranges. With a middle of 0.2, the values from 0 to 0.5 cover the
    first fifth of a range, and those from 0.5 to 1 the rest.
    """

    def __init__(
        self, low: ArrayLike, high: ArrayLike, is_whole: ArrayLike, middles: ArrayLike | None = None
    ) -> None:
        self.middles = None if middles is None else np.array(middles, np.float64)
        self.low = np.array(low, np.float64)
        self.high = np.array(high, np.float64)
        self.is_whole = np.array(is_whole, np.bool_)
        self.is_free = self.low < self.high
        self.dimensions = int(self.is_free.sum())

    def to_json(self) -> dict[str, Any]:
        """Return the arguments that make this grid, as JSON data."""
        names = ["low", "high", "is_whole"] + ([] if self.middles is None else ["middles"])
        return {name: getattr(self, name).tolist() for name in names}

    def warped(self, instance: int, names: Sequence[str]) -> "GeneGrid":
        """Return the grid of an instance. A gene's warp depends only on that and on its name."""
        middles = [_middle_of(instance, name) for name in compress(names, self.is_free)]
        return GeneGrid(self.low, self.high, self.is_whole, middles)

    def table_of(self, agents: Sequence[Sequence[float]]) -> Floats:
        """Return a row for each agent. NumPy would take twice as long over lists of floats."""
        pack = struct.Struct(f"{self.dimensions}d").pack
        rows = b"".join([pack(*agent) for agent in agents])
        return np.frombuffer(rows).reshape(len(agents), self.dimensions)

    def nearest(self, values: Floats) -> Floats:
        """Return values moved to the nearest step from 0 to 1."""
        steps: Floats = np.rint(values.clip(0, 1) * STEPS)
        return steps / STEPS

    def genomes_at(self, values: Floats) -> Floats:
        """Return the genome for each row of values."""
        if self.middles is not None:
            values = _bent(values, 0.5, self.middles)
        if self.dimensions < len(self.low):
            values = values.take(self.is_free.cumsum() - 1, axis=1)  # a frozen gene has no range
        genomes = self.low + values * (self.high - self.low)
        tidy: Floats = np.minimum(np.maximum(genomes.round(12), self.low), self.high)
        tidy[:, self.is_whole] = np.rint(genomes[:, self.is_whole])
        return tidy

    def values_at(self, genome: Floats) -> Floats:
        """Return the values of a genome that is within the ranges."""
        values: Floats = (genome - self.low)[self.is_free] / (self.high - self.low)[self.is_free]
        return values if self.middles is None else _bent(values, self.middles, 0.5)

    def steps_of(self, agents: Sequence[Any], genomes: Sequence[Any]) -> Floats | None:
        """Return agents as whole steps, if those give back both the values and the genomes.

        They do not if an algorithm of the user's has moved an agent after it played.
        """
        values = self.table_of(agents)
        is_on_grid = np.array_equal(values, self.nearest(values))
        if is_on_grid and np.array_equal(self.genomes_at(values), genomes):
            return np.rint(values * STEPS)
        return None


def _middle_of(instance: int, gene: str) -> float:
    """Draw where a gene's middle goes, by the arcsine law.

    With that law, the middle and a random value have the same distribution once they are warped.
    Each five instances take one draw from each fifth of it, so that few are needed to be fair.
    """
    block, place = divmod(instance - 1, _STRATA)
    dice = random.Random(f"instances {block} {gene}")
    shares = [(stratum + dice.random()) / _STRATA for stratum in range(_STRATA)]
    dice.shuffle(shares)
    middle = math.sin(shares[place] * math.pi / 2) ** 2
    return min(max(round(middle, 3), 0.001), 0.999)


def _bent(values: Floats, point: Floats | float, to: Floats | float) -> Floats:
    """Map 0 to 1 onto itself by two straight lines, which take `point` to `to`."""
    below = values * to / point
    above = 1 - (1 - values) * (1 - to) / (1 - point)
    return np.where(values < point, below, above)
