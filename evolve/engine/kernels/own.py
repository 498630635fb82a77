"""A user's features in kernels. Without any there is None, and all of this compiles to nothing."""

from typing import Any, NamedTuple

from evolve.arrays import Floats, Ints
from evolve.engine.kernels.compiling import inner


class Own(NamedTuple):
    """The values of a user's features in some positions."""

    values: Floats  # by row, feature and word; 0 for a word that cannot be played there
    row: Ints  # by position; features of the word alone have one row for all
    unit: Floats  # by position: what the built-in features are multiplied by there
    highest: Floats  # by sign and feature: what no value exceeds, times that sign


@inner
def with_own(score: Any, own: Own | None, position: int, weights: Ints, word: Any) -> Any:
    """Return the score of the built-in features plus the user's, whose weights come last."""
    if own is None:
        return score
    values, total = own.values[own.row[position]], float(score)
    for feature in range(len(values)):
        total += values[feature, word] * own.unit[position] * weights[feature - len(values)]
    return total
