"""Which charts a run or a study has, and scores under other rules than Wordle's."""

from datetime import date

import pytest

import evolve
from evolve.analysis.comparisons.backtest import Backtest, Record
from evolve.analysis.figures import algorithm_figures, score_figures
from evolve.analysis.figures.charts import chart
from evolve.analysis.figures.style import Figure
from evolve.analysis.reports.run_report import run_drawings
from evolve.analysis.reports.study_report import study_drawings
from evolve.games.rules import Rules
from evolve.search.algorithms import ALGORITHMS


def test_a_new_chart_is_one_function_and_one_name(small, monkeypatch):
    @chart("Nothing at all.")
    def blank(run):
        return Figure()

    monkeypatch.setattr(algorithm_figures, "blank", blank, raising=False)
    monkeypatch.setattr(ALGORITHMS["random"], "figures", ("blank",))
    drawings = run_drawings(evolve.run(**small, algorithm="random", report=False))
    of_any_run = ["drift", "fitness", "genes", "gene_space", "shares", "diversity"]
    assert list(drawings) == [*of_any_run, "sensitivity", "histogram", "blank"]
    assert drawings["blank"].caption == "Nothing at all."
    assert isinstance(drawings["blank"].draw(), Figure)


def test_a_study_shows_only_those_charts_of_its_runs_that_suit_it(small):
    arms = {"cells": {"algorithm": "map-elites"}, "front": {"algorithm": "nsga2"}}
    study = evolve.study({"seeds": 1, "settings": small, "arms": arms}, workers=1, report=False)
    drawings = study_drawings(study)
    assert list(drawings) == ["arms", "convergence", "attainment", "lineage", "pareto"]
    assert drawings["pareto"].draw() is not None


@pytest.mark.parametrize(
    ("turns", "costs", "histogram"),
    [(1, [1, 3, 3], [1]), (10, [1, 8, 12], [1, 0, 0, 0, 0, 0, 0, 1, 0, 0])],
)
def test_a_backtest_counts_by_its_own_rules(turns, costs, histogram):
    days = [(date(2025, 1, day), word) for day, word in enumerate(["one", "two", "odd"], start=1)]
    record = Record("slow", [["one"], [*"abcdefg", "two"], []], Rules(turns=turns))
    played = Backtest(days, [record], record)
    (score,) = played.scores
    assert [day["cost"] for day in score["days"]] == costs
    assert (score["histogram"], score["losses"]) == (histogram, 3 - sum(histogram))
    assert score["mean"] == sum(costs) / 3
    assert f"A loss counts {turns + 2}." in played._repr_html_()
    (axes,) = score_figures.histograms(played.scores).axes
    assert [label.get_text() for label in axes.get_xticklabels()][-2:] == [str(turns), "lost"]
