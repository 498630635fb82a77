"""Statistics over seeds. `scipy.stats` takes a second to import, so a run never does."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from evolve.arrays import Floats

_RESAMPLES = 10_000
_MOST_COUNTED = 100  # runs in two arms; beyond that, the normal approximation serves


def median_interval(values: Floats) -> tuple[float, float]:
    """Return the 95% percentile bootstrap interval of the median."""
    from scipy import stats

    if len(values) < 2:
        return np.nan, np.nan
    result = stats.bootstrap(
        [values], np.median, n_resamples=_RESAMPLES, batch=500, method="percentile", rng=0
    )
    return float(result.confidence_interval.low), float(result.confidence_interval.high)


def rank_tests(samples: Mapping[str, Floats]) -> pd.DataFrame:
    """Compare each pair by a two-sided Mann-Whitney test, with Holm's correction over all pairs.

    `chance_lower` is Vargha and Delaney's effect size: how often a run of `arm` has the lower
    value against a run of `other`, ties counting half.
    """
    from scipy import stats

    rows = []
    for (arm, ours), (other, theirs) in combinations(samples.items(), 2):
        test = stats.mannwhitneyu(theirs, ours, method="asymptotic")
        effect = float(test.statistic) / (len(ours) * len(theirs))
        if len(ours) + len(theirs) <= _MOST_COUNTED:
            p = _exact_p(ours, theirs)
        else:
            p = float(np.nan_to_num(test.pvalue, nan=1))
        median_difference = float(np.median(ours) - np.median(theirs))
        rows.append((arm, other, median_difference, effect, p))
    table = pd.DataFrame(rows, columns=["arm", "other", "median_difference", "chance_lower", "p"])
    return table.assign(p_holm=holm(table["p"].to_numpy(np.float64)))


def _exact_p(ours: Floats, theirs: Floats) -> float:
    """Return the chance of ranks as lopsided as ours, if all were dealt out at random.

    With ours [1, 2] and theirs [3, 4], one of the six ways to deal us two ranks has a sum as low,
    so p is 1/6, doubled for the two sides. We count the ways by their sums, because with ties
    SciPy can only list them one by one, or approximate.
    """
    from scipy import stats

    # Tied values share a rank, which may end in a half. Doubled, all are whole.
    ranks = np.rint(2 * stats.rankdata([*ours, *theirs])).astype(np.int64)
    ways = np.zeros((len(ours) + 1, ranks.sum() + 1))  # by how many are ours, and their sum
    ways[0, 0] = 1
    for rank in ranks:
        ways[1:, rank:] += ways[:-1, :-rank].copy()
    ways_by_sum = ways[-1]
    our_sum = ranks[: len(ours)].sum()
    as_low = ways_by_sum[: our_sum + 1].sum()
    as_high = ways_by_sum[our_sum:].sum()
    return float(min(1, 2 * min(as_low, as_high) / ways_by_sum.sum()))


def holm(p_values: Floats) -> Floats:
    """Return p-values corrected for having tested them all, by Holm's method.

    Of n values, the smallest is multiplied by n, the next by n - 1, and so on, and none may fall
    below the one before. So [0.01, 0.03, 0.04] become [0.03, 0.06, 0.06].
    """
    order = np.argsort(p_values, kind="stable")
    factors = np.arange(len(order), 0, -1)
    corrected = np.maximum.accumulate(p_values[order] * factors)
    return np.minimum(corrected, 1.0)[np.argsort(order)]
