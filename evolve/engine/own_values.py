"""The values of a user's features, which NumPy computes and kernels only read.

Without such features a kernel is given None, and the code that reads them compiles to nothing.
"""

from typing import NamedTuple

from evolve.arrays import Floats, WordIds
from evolve.engine.compiling import inner
from evolve.engine.positions import At


class OwnValues(NamedTuple):
    """The values in some positions, each of which has its `number` here."""

    values: Floats  # by number, feature and word. Features of the word alone have one for all.
    units: Floats  # by number: what the built-in features are multiplied by there
    highest: Floats  # by feature: row 0 bounds the values, and row 1 their negatives


@inner
def count_own(own: OwnValues | None) -> int:
    """Return the number of features."""
    if own is None:
        return 0
    return int(own.values.shape[1])


@inner
def values_in(own: OwnValues, at: At) -> tuple[Floats, float]:
    """Return a position's values by feature and word, and its unit."""
    return own.values[min(at["number"], len(own.values) - 1)], own.units[at["number"]]


@inner
def write_own(own: OwnValues | None, at: At, guesses: WordIds, out: Floats) -> None:
    """Write some guesses' values in the last rows of `out`, which has a row for each feature."""
    if own is None:
        return
    values, unit = values_in(own, at)
    for feature in range(len(values)):
        for place in range(len(guesses)):
            out[feature - len(values), place] = values[feature, guesses[place]] * unit
