"""The lazy boss: a host with no fixed answer, which keeps one feedback bucket after each guess."""

import math
from decimal import Context, Decimal
from functools import lru_cache

import numpy as np

from evolve.arrays import Floats
from evolve.errors import EvolveError

DEFAULT_EXPONENT = 0.8
MAX_EXPONENT = 60  # 20,000 answers to this power still fit a float


def check_exponent(exponent: float) -> float:
    """Return `exponent` if a boss can have it."""
    if not (0 <= exponent <= MAX_EXPONENT or exponent == math.inf):
        raise EvolveError(f"the boss's exponent must be 0 to {MAX_EXPONENT} or inf, not {exponent}")
    return exponent


@lru_cache(maxsize=16)
def size_weights(exponent: float, largest: int) -> Floats:
    """Return size ** exponent for sizes 0 to `largest`, alike on every platform; 0 weighs 0."""
    context = Context(prec=20)
    powers = (context.power(size, Decimal(str(exponent))) for size in range(1, largest + 1))
    return np.array([0.0, *map(float, powers)])
