"""Arms compared over several problems. Each has its own scale, so only ranks and shares pool."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evolve.analysis.frames.problem_frames import ProblemFrames
from evolve.analysis.statistics import DECIMALS, friedman, why_no_friedman
from evolve.analysis.tables import cell_text
from evolve.arrays import Floats
from evolve.search.measures import Better

TARGETS_PER_PROBLEM = 10
ABOUT_TARGETS = (
    f"Each problem has {TARGETS_PER_PROBLEM} targets, set by the benchmark's shipped runs if there "
    "are any, and else by the study's own. The easiest is the median of their first evaluations, "
    "and the hardest is their best. The gaps to that best shrink geometrically."
)
_ROUGH_UP_TO = 10  # problems; with more, chi-squared describes Friedman's statistic well


def rank_by_problem(
    problems: Sequence[ProblemFrames], arms: list[str], better: Better
) -> pd.DataFrame:
    """Rank the arms' medians, with a row for each problem on which all arms have a result.

    The best has rank 1. Arms that tie share the mean of their ranks.
    """
    medians = pd.DataFrame(
        [problem.arms["median"].to_numpy() for problem in problems],
        index=[problem.name for problem in problems],
        columns=arms,
        dtype=float,
    )
    complete = medians.dropna().round(DECIMALS)
    return complete.rank(axis=1, ascending=better == Better.LOWER)


def mean_ranks(ranks: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each arm. Friedman's test is of all arms, so each row has the same."""
    chi_squared, p = friedman(ranks)
    summary = pd.DataFrame(
        {
            "mean_rank": ranks.mean(),
            "problems": len(ranks),
            "friedman_chi2": chi_squared,
            "friedman_p": p,
        }
    )
    return summary.join(ranks.T.add_prefix("rank_")).reset_index(names="arm")


def friedman_sentence(ranks: pd.DataFrame) -> str:
    """Give the result of Friedman's test, or say why there is none."""
    if reason := why_no_friedman(ranks):
        return f"There is no Friedman test: {reason}."
    chi_squared, p = friedman(ranks)
    problems, arms = ranks.shape
    sentence = (
        f"Friedman's test gives chi-squared = {chi_squared:.2f} "
        f"on {arms - 1} degrees of freedom, and p = {cell_text(p)}"
    )
    if problems <= _ROUGH_UP_TO:
        sentence += f", which is rough with only {problems} problems"
    return f"{sentence}."


def anytime(problems: Sequence[ProblemFrames]) -> pd.DataFrame:
    """Return, for each arm, the share of (problem, seed, target) reached by some evaluations.

    This is the distribution of running times that COCO and IOHprofiler draw. All curves are of
    the same problems: those on which each of their arms has a run whose targets do not vary, and
    all mean the same by fitness.
    """
    alike = [each for each in problems if not each.why_unlike("fitness", each.exact_curves)]
    shown = {arm for problem in alike for arm in problem.exact_curves}
    pooled = [each for each in alike if shown and shown <= set(each.exact_curves)]
    times: dict[str, list[Floats]] = {}
    end = 0
    for problem in pooled:
        targets = _targets(problem)
        for arm, curves in problem.exact_curves.items():
            for curve in curves:
                times.setdefault(arm, []).append(curve.evaluations_to_reach(targets))
                end = max(end, curve.end)
    rows = []
    for arm, of_runs in times.items():
        in_order = np.sort(np.concatenate(of_runs))
        marks = np.union1d(in_order[np.isfinite(in_order)], [end])
        reached = np.searchsorted(in_order, marks, side="right")
        for mark, count in zip(marks, reached, strict=True):
            rows.append((arm, int(mark), count / len(in_order), len(pooled)))
    return pd.DataFrame(rows, columns=["arm", "evaluations", "share", "problems"])


def _targets(problem: ProblemFrames) -> Floats:
    """As `ABOUT_TARGETS` says. Evenly spaced ones would nearly all fall in the first few tries."""
    curves = problem.curves_for_targets
    usual_start = np.median([curve.fitness[0] for curve in curves])
    best = min(curve.fitness[-1] for curve in curves)
    gaps = np.append(np.geomspace(1, 0.01, TARGETS_PER_PROBLEM - 1), 0)
    return np.asarray(best + gaps * (usual_start - best))
