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
        is_small = len(ours) + len(theirs) <= _MOST_COUNTED
        p = _exact_p(ours, theirs) if is_small else float(np.nan_to_num(test.pvalue, nan=1))
        rows.append((arm, other, float(np.median(ours) - np.median(theirs)), effect, p))
    table = pd.DataFrame(rows, columns=["arm", "other", "median_difference", "chance_lower", "p"])
    return table.assign(p_holm=holm(table["p"].to_numpy(np.float64)))


def _exact_p(ours: Floats, theirs: Floats) -> float:
    """Count the ways to deal the ranks. With ties, SciPy can only list them, or approximate."""
    from scipy import stats

    ranks = np.rint(2 * stats.rankdata([*ours, *theirs])).astype(np.int64)
    ways = np.zeros((len(ours) + 1, ranks.sum() + 1))  # by how many are ours, and their sum
    ways[0, 0] = 1
    for rank in ranks:
        ways[1:, rank:] += ways[:-1, :-rank].copy()
    sums, seen = ways[-1], ranks[: len(ours)].sum()
    return float(min(1, 2 * min(sums[: seen + 1].sum(), sums[seen:].sum()) / sums.sum()))


def holm(p_values: Floats) -> Floats:
    """Return p-values corrected for having tested them all."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1.0)[np.argsort(order)]
