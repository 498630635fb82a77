"""Statistics over seeds."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from evolve.arrays import Floats

_RESAMPLES = 10_000


def median_interval(values: Floats) -> tuple[float, float]:
    """Return the 95% percentile bootstrap interval of the median."""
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
    rows = []
    for (arm, ours), (other, theirs) in combinations(samples.items(), 2):
        test = stats.mannwhitneyu(theirs, ours)
        effect = float(test.statistic) / (len(ours) * len(theirs))
        difference = float(np.median(ours) - np.median(theirs))
        rows.append((arm, other, difference, effect, float(np.nan_to_num(test.pvalue, nan=1))))
    table = pd.DataFrame(rows, columns=["arm", "other", "median_difference", "chance_lower", "p"])
    return table.assign(p_holm=holm(table["p"].to_numpy(np.float64)))


def holm(p_values: Floats) -> Floats:
    """Return p-values corrected for having tested them all."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1.0)[np.argsort(order)]
