"""Words' weights in kernels. A game without any has None, which compiles to a constant 1.

Candidates always come heaviest first, so wherever the first of equals is taken, it is the heavier.
"""

from typing import Any

import numpy as np

from evolve.arrays import Ints, WordIds
from evolve.engine.compiling import inner


@inner
def weight_of(weights: Ints | None, word: Any) -> int:
    """Return what a word counts for."""
    if weights is None:
        return 1
    return int(weights[word])


@inner
def total_weight(weights: Ints | None, words: WordIds) -> int:
    """Return what some words count for together."""
    if weights is None:
        return len(words)
    total = np.int64(0)
    for word in words:
        total += weights[word]
    return int(total)
