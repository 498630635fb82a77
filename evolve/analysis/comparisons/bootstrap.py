"""How sure a mean is: its 95% interval, by the percentile bootstrap.

The bootstrap draws many samples from the values, with replacement, and keeps the middle 95% of
their means. The draws are seeded, so an interval is the same every time.
"""

import numpy as np

from evolve.arrays import Floats, Ints

_RESAMPLES = 10_000


def interval_over_games(costs: Ints) -> list[float]:
    """Return the interval of the mean of many costs, or of differences between costs.

    Thousands of games share a few values, so it is quicker to draw how often each value occurs.
    """
    games = len(costs)
    values, counts = np.unique(costs, return_counts=True)
    drawn_counts = np.random.default_rng(0).multinomial(games, counts / games, _RESAMPLES)
    return _middle(drawn_counts @ values / games)


def interval_over_lists(totals: Floats) -> list[float] | None:
    """Return the interval of the mean of a number for each list, if there are several."""
    if len(totals) < 2:
        return None
    samples = np.random.default_rng(0).choice(totals, (_RESAMPLES, len(totals)))
    return _middle(samples.mean(axis=1))


def _middle(means: Floats) -> list[float]:
    return list(np.quantile(means, [0.025, 0.975]).tolist())
