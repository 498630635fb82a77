"""The tables, figures and page of a study folder."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from evolve.analysis.figures import algorithm_figures
from evolve.analysis.figures.style import BLUE, INK, Figure, styled
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.frames.study_frames import Study
from evolve.analysis.reports.page import Drawing, fragment, notice_table, write_page
from evolve.analysis.tables import save_csv
from evolve.search.measures import Better


class _Metric(NamedTuple):
    label: str
    better: Better = Better.LOWER


_METRICS = {
    "mean": _Metric("Champion's mean guesses on all answers"),
    "total": _Metric("Champion's total guesses on all answers"),
    "fitness": _Metric("Champion's fitness on its training words"),
    "human_mean": _Metric("Champion's mean guesses on the human benchmark"),
    "human_solve_rate": _Metric("Champion's solve rate on the human benchmark", Better.HIGHER),
    "holdout_mean": _Metric("Champion's mean guesses on held-out answers"),
    "validation": _Metric("Champion's mean cost on the validation set, which chose it"),
}


def study_drawings(study: Study) -> dict[str, Drawing]:
    """Return a study's figures by name."""
    if study.metric not in study.results:
        return {}
    drawings = {
        "arms": Drawing(partial(_arms, study), "Arms whose dots overlap cannot be told apart."),
        "convergence": Drawing(partial(_convergence, study), "How fast each arm improves."),
        "attainment": Drawing(
            partial(_attainment, study),
            "How reliably each arm gets to one fitness, sampled arms apart.",
        ),
        "lineage": Drawing(
            partial(algorithm_figures.lineage, _best_run(study)),
            "The ancestors of the best run's champion.",
        ),
    }
    for run in [run for run in study.runs.values() if "pareto" in run.own_figures][:1]:
        drawings["pareto"] = Drawing(
            partial(algorithm_figures.pareto, run), "The first run's trade-off."
        )
    return drawings


def write_study_report(study: Study, kind: str = "png") -> Path:
    """Write the CSV tables, the figures and report.html, and return the page's path."""
    for name in ("results", "arms", "tests", "convergence", "attainment"):
        save_csv(getattr(study, name), study.folder / f"{name}.csv")
    save_csv(study.trajectories, study.folder / "iohanalyzer.csv")
    if study.metric in study.results:
        save_csv(_best_run(study).lineage(), study.folder / "lineage.csv")
    return write_page(
        study.folder,
        title=study.name,
        lead=_lead(study),
        tables=_tables(study),
        figures=study_drawings(study),
        kind=kind,
        listings={},
    )


def study_html(study: Study) -> str:
    """Return what a notebook shows of a study."""
    return fragment(f"{study.folder}: {_lead(study)}", _tables(study), {})


def _lead(study: Study) -> str:
    trained = [run.trains_on_answers for run in study.runs.values()]
    return (
        f"{len(study.runs)} runs. A loss counts as 8 guesses."
        + " The answers are training words." * all(trained)
        + " In some arms the answers are training words." * (any(trained) and not all(trained))
        + " This study is not finished." * (not study.finished)
    )


def _tables(study: Study) -> dict[str, pd.DataFrame]:
    label = _METRICS[study.metric].label
    tables = {
        **notice_table(study.warnings),
        "Failed runs": pd.DataFrame(study.failures),
        f"{label}: median over seeds, with a 95% bootstrap interval": study.arms,
        "Mann-Whitney tests between arms, with Holm's correction": study.tests,
    }
    return {caption: table for caption, table in tables.items() if len(table)}


def _best_run(study: Study) -> Run:
    values = study.results[study.metric].to_numpy(np.float64) * _METRICS[study.metric].better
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
    axes.set(
        xlabel=_METRICS[study.metric].label, title="Each seed, the median and its 95% interval"
    )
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


@styled
def _attainment(study: Study) -> Figure | None:
    figure, table = Figure(figsize=(8.4, 4.2)), study.attainment
    if table.empty:
        return None
    axes = figure.subplots()
    for arm, curve in table.groupby("arm", sort=False):
        axes.step(curve["evaluations"], curve["share"], where="post", label=f" {arm}"[:40])
    axes.set(xlabel="Evaluations", ylabel="Seeds", ylim=(-0.03, 1.03))
    axes.set_title(f"The seeds that have reached a fitness of {table['target'].iloc[0]:.4f}")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(handles=axes.lines[:20], loc="outside right upper")
    return figure
