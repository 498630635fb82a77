"""Statistics over seeds. `scipy.stats` takes a second to import, so a run never does."""

from collections.abc import Callable, Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from evolve.arrays import Floats

RESAMPLES = 10_000
DECIMALS = 10  # to which figures are compared, so that the noise of floating point breaks no tie
MOST_COUNTED = 100  # runs in two arms; beyond that, the normal approximation serves
_FEWEST_FOR_FRIEDMAN = 3  # of arms, and of problems


def median_interval(values: Floats) -> tuple[float, float]:
    """Return the 95% percentile bootstrap interval of the median."""
    from scipy import stats

    if len(values) < 2:
        return np.nan, np.nan
    result = stats.bootstrap(
        [values], np.median, n_resamples=RESAMPLES, batch=500, method="percentile", rng=0
    )
    return float(result.confidence_interval.low), float(result.confidence_interval.high)


def rank_tests(
    samples: Mapping[str, Floats],
    control: str | None = None,
    why_no_test: Callable[[str, str], str | None] = lambda _arm, _other: None,
) -> pd.DataFrame:
    """Compare pairs by two-sided Mann-Whitney tests, with Holm's correction over those pairs.

    With a `control`, each other arm is paired with that one. Without, every two arms are a pair.
    `chance_lower` is Vargha and Delaney's effect size: how often a run of `arm` has the lower
    value against a run of `other`, ties counting half. A pair for which there is a reason
    `why_no_test` has only that, in a column of its own, and is no part of the correction.
    """
    rows = []
    reasons = []
    for arm, other in _pairs(list(samples), control):
        reason = why_no_test(arm, other)
        figures = (np.nan,) * 3 if reason else _mann_whitney(samples[arm], samples[other])
        rows.append((arm, other, *figures))
        reasons.append(reason)
    table = pd.DataFrame(rows, columns=["arm", "other", "median_difference", "chance_lower", "p"])
    tested = table["p"].dropna()
    table["p_holm"] = pd.Series(holm(tested.to_numpy(np.float64)), tested.index)
    if any(reasons):
        table["why_no_test"] = reasons
    return table


def _mann_whitney(ours: Floats, theirs: Floats) -> tuple[float, float, float]:
    """Return the difference of the medians, the effect size and the p-value."""
    from scipy import stats

    ours = ours.round(DECIMALS)
    theirs = theirs.round(DECIMALS)
    test = stats.mannwhitneyu(theirs, ours, method="asymptotic")
    effect = float(test.statistic) / (len(ours) * len(theirs))
    if len(ours) + len(theirs) <= MOST_COUNTED:
        p = _exact_p(ours, theirs)
    else:
        p = float(np.nan_to_num(test.pvalue, nan=1))
    return float(np.median(ours) - np.median(theirs)), effect, p


def _pairs(arms: list[str], control: str | None) -> list[tuple[str, str]]:
    if control is None:
        return list(combinations(arms, 2))
    if control not in arms:  # it has no result yet
        return []
    return [(arm, control) for arm in arms if arm != control]


def why_no_friedman(ranks: pd.DataFrame) -> str | None:
    """Say why ranks, with a row a problem and a column an arm, allow no Friedman test."""
    problems, arms = ranks.shape
    if arms < _FEWEST_FOR_FRIEDMAN:
        return f"it needs {_FEWEST_FOR_FRIEDMAN} or more arms"
    if problems < _FEWEST_FOR_FRIEDMAN:
        return f"it needs {_FEWEST_FOR_FRIEDMAN} or more problems on which every arm has a result"
    if (ranks.nunique(axis=1) == 1).all():
        return "the arms tie on every problem"
    return None


def friedman(ranks: pd.DataFrame) -> tuple[float, float]:
    """Return Friedman's chi-squared, corrected for ties, and its p-value; or NaN for no test."""
    from scipy import stats

    if why_no_friedman(ranks):
        return np.nan, np.nan
    test = stats.friedmanchisquare(*ranks.to_numpy().T)
    return float(test.statistic), float(test.pvalue)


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
    return np.asarray(np.minimum(corrected, 1.0)[np.argsort(order)])
