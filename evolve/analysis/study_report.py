"""The tables, figures and page of a study folder."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evolve.analysis import run_figures
from evolve.analysis.page import write_page
from evolve.analysis.run import Run
from evolve.analysis.study import Study
from evolve.analysis.style import BLUE, INK, styled
from evolve.analysis.tables import save_csv
from evolve.search.nsga2 import direction

_METRICS = {
    "mean": "Champion's mean guesses on all answers",
    "total": "Champion's total guesses on all answers",
    "fitness": "Champion's fitness on its training words",
    "human_mean": "Champion's mean guesses on the human benchmark",
    "human_solve_rate": "Champion's solve rate on the human benchmark",
    "holdout_mean": "Champion's mean guesses on held-out answers",
}


def study_figures(study: Study) -> dict[str, Figure]:
    """Return a study's figures by name."""
    if study.metric not in study.results:
        return {}
    best = _best_run(study)
    figures = {"arms": _arms(study), "convergence": _convergence(study)}
    figures["lineage"] = run_figures.lineage(best)
    fronts = [run for run in study.runs.values() if run.experiment.algorithm == "nsga2"]
    return figures | ({"pareto": run_figures.pareto(fronts[0])} if fronts else {})


def write_study_report(study: Study) -> Path:
    """Write the CSV tables, the figures and report.html, and return the page's path."""
    for name in ("results", "arms", "tests", "convergence"):
        save_csv(getattr(study, name), study.folder / f"{name}.csv")
    if study.metric in study.results:
        save_csv(_best_run(study).lineage(), study.folder / "lineage.csv")
    tables = {
        "Failed runs": pd.DataFrame(study.failures),
        f"{_METRICS[study.metric]}: median over seeds, with a 95% bootstrap interval": study.arms,
        "Mann-Whitney tests between arms, with Holm's correction": study.tests,
    }
    return write_page(
        study.folder,
        title=study.name,
        lead=f"{len(study.runs)} runs. A loss counts as 8 guesses. Unless held out, the answers "
        "are training words." + ("" if study.finished else " This study is not finished."),
        tables={caption: table for caption, table in tables.items() if len(table)},
        figures=study_figures(study),
        listings={},
    )


def _best_run(study: Study) -> Run:
    values = study.results[study.metric].to_numpy(np.float64) * direction(study.metric)
    return list(study.runs.values())[int(np.nanargmax(values))]


@styled
def _arms(study: Study) -> Figure:
    arms = study.arms
    figure = Figure(figsize=(7.2, 1.3 + 0.42 * min(len(arms), 100)))
    axes = figure.subplots()
    for place, arm in enumerate(arms["arm"]):
        values = study.results.loc[study.results["arm"] == arm, study.metric]
        rows = place + np.linspace(-0.2, 0.2, len(values))
        axes.scatter(values, rows, s=16, color=BLUE, alpha=0.6, linewidths=0)
    axes.hlines(range(len(arms)), arms["low"], arms["high"], color=INK)
    axes.scatter(arms["median"], range(len(arms)), marker="|", s=220, color=INK)
    axes.set_yticks(range(len(arms)), [name[:50] for name in arms["arm"]])
    axes.set_ylim(len(arms) - 0.5, -0.5)
    axes.set(xlabel=_METRICS[study.metric], title="Each seed, the median and its 95% interval")
    return figure


@styled
def _convergence(study: Study) -> Figure:
    figure = Figure(figsize=(8.4, 4.2))
    axes = figure.subplots()
    for arm, band in study.convergence.groupby("arm", sort=False):
        (line,) = axes.plot(band["evaluations"], band["median"], label=f" {arm}"[:40])
        axes.fill_between(
            band["evaluations"], band["q25"], band["q75"], color=line.get_color(), alpha=0.15, lw=0
        )
    axes.set(xlabel="Evaluations", ylabel="Best fitness", title="Median and middle half of seeds")
    figure.legend(handles=axes.lines[:20], loc="outside right upper")
    return figure
