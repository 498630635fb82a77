"""A study opens by saying which arm did better, if that can be told."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from evolve.analysis.statistics import rank_tests
from evolve.analysis.study_overview import study_verdict
from evolve.runs.folders.study_folder import Plan


def verdict(starts, seeds, metric="total", control=None, why_no_test=lambda *_: None):
    samples = {arm: start + np.arange(seeds, dtype=float) for arm, start in starts.items()}
    study = SimpleNamespace(
        plan=Plan(name="s", arms=list(starts), seeds=list(range(seeds)), metric=metric),
        metric=metric,
        tests=rank_tests(samples, control, why_no_test).assign(at=None),
        arms=pd.DataFrame({"arm": list(starts), "median": list(starts.values())}),
    )
    return study_verdict(study)


@pytest.mark.parametrize(
    ("starts", "seeds", "options", "words"),
    [
        ({"a": 100, "b": 0}, 4, {}, ", 'b' did better than 'a' (p < 0.05)"),
        ({"a": 100, "b": 0}, 4, {"metric": "human_solve_rate"}, "'a' did better than 'b'"),
        ({"a": 100, "b": 0}, 3, {}, "With 3 seeds, there are too few"),
        ({"a": 100, "b": 0, "c": 50}, 4, {}, "too few"),  # once corrected for three pairs
        ({"a": 100, "b": 0, "c": 50}, 5, {}, "'b' did better than 'a' and 'c'"),
        ({"a": 100, "b": 0, "c": 50}, 5, {"control": "c"}, "'b' did better than 'c' ("),
        ({"a": 0, "b": 0, "c": 50}, 5, {"control": "c"}, "'a' and 'b' did better than 'c' ("),
        ({"a": 1, "b": 0}, 10, {}, "No arm did better"),
        ({"a": 100, "b": 0}, 10, {"why_no_test": lambda *_: "why"}, "cannot be compared: why."),
    ],
)
def test_the_verdict_follows_the_tests(starts, seeds, options, words):
    assert words in verdict(starts, seeds, **options)


def test_over_problems_it_counts_where_the_best_ranked_arm_won_and_lost():
    low, high = np.arange(5.0), np.arange(5.0) + 10
    problems = [{"a": high, "b": low}, {"a": high, "b": low}, {"a": low, "b": high}]
    study = SimpleNamespace(
        plan=Plan(name="s", arms=["a", "b"], seeds=[1], metric="total", problems=[*"xyz"]),
        metric="total",
        tests=pd.concat(map(rank_tests, problems), ignore_index=True).assign(at=None),
        ranks=pd.DataFrame({"arm": ["a", "b"], "mean_rank": [5 / 3, 4 / 3]}),
    )
    record = "'b' did better than 'a' on 2 of 3 problems, but worse than 'a' on 1 of 3 problems"
    assert record in study_verdict(study)


def test_one_arm_has_no_verdict():
    assert verdict({"a": 0}, 10) is None
