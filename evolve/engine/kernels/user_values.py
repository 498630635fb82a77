"""The values of a user's features, which NumPy computes and kernels only read.

Without such features a kernel is given None, and the code that reads them compiles to nothing.
"""

from typing import Any, NamedTuple

from evolve.arrays import Floats, Ints
from evolve.engine.compiling import inner


class UserValues(NamedTuple):
    """The values of a user's features in some positions."""

    values: Floats  # by row, feature and word; 0 for a word that cannot be played there
    row: Ints  # by position; features of the word alone have one row for all
    unit: Floats  # by position: what the built-in features are multiplied by there
    highest: Floats  # by feature: row 0 bounds the values, and row 1 their negatives


@inner
def with_user_values(
    score: Any, user: UserValues | None, position: int, weights: Ints, word: Any
) -> Any:
    """Return the score of the built-in features plus the user's, whose weights come last."""
    if user is None:
        return score
    values = user.values[user.row[position]]
    total = float(score)
    for feature in range(len(values)):
        total += values[feature, word] * user.unit[position] * weights[feature - len(values)]
    return total
