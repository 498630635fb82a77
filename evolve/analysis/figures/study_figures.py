"""The charts of a study: its arms side by side."""

import numpy as np
from matplotlib.ticker import PercentFormatter

from evolve.analysis.figures.charts import chart
from evolve.analysis.figures.style import BLUE, INK, Figure
from evolve.analysis.frames.study_frames import Study
from evolve.analysis.study_overview import METRICS

_MOST_IN_A_LEGEND = 20


def _legend_label(arm: object) -> str:
    """The space keeps Matplotlib from hiding an arm whose name starts with an underscore."""
    return f" {arm}"[:40]


@chart("Arms whose dots overlap cannot be told apart.")
def arms(study: Study) -> Figure:
    """Draw each seed's result, with its arm's median and interval."""
    table = study.arms
    rows = range(len(table))
    figure = Figure(figsize=(7.2, 1.3 + 0.42 * min(len(table), 100)))
    axes = figure.subplots()
    for row, arm in enumerate(table["arm"]):
        values = study.results.loc[study.results["arm"] == arm, study.metric]
        heights = row + np.linspace(-0.2, 0.2, len(values))  # so that equal results show apart
        axes.scatter(values, heights, s=16, color=BLUE, alpha=0.6, linewidths=0)
    axes.hlines(rows, table["low"], table["high"], color=INK)
    axes.scatter(table["median"], rows, marker="|", s=220, color=INK)
    axes.set_yticks(rows, [name[:50] for name in table["arm"]])
    axes.set_ylim(len(table) - 0.5, -0.5)
    axes.set_xlabel(METRICS[study.metric].label)
    axes.set_title("Each seed, the median and its 95% interval")
    return figure


@chart("How fast each arm improves.")
def convergence(study: Study) -> Figure:
    """Draw each arm's best fitness by evaluations, as the median and quartiles of its seeds."""
    figure = Figure(figsize=(8.4, 4.2))
    axes = figure.subplots()
    for arm, band in study.convergence.groupby("arm", sort=False):
        (line,) = axes.plot(band["evaluations"], band["median"], label=_legend_label(arm))
        axes.fill_between(
            band["evaluations"], band["q25"], band["q75"], color=line.get_color(), alpha=0.15, lw=0
        )
    axes.set(xlabel="Evaluations", ylabel="Best fitness", title="Median and middle half of seeds")
    figure.legend(handles=axes.lines[:_MOST_IN_A_LEGEND], loc="outside right upper")
    return figure


@chart("How reliably each arm gets to one fitness, sampled arms apart.")
def attainment(study: Study) -> Figure | None:
    """Draw the share of each arm's seeds that have reached one fitness, by evaluations."""
    table = study.attainment
    if table.empty:
        return None
    figure = Figure(figsize=(8.4, 4.2))
    axes = figure.subplots()
    for arm, curve in table.groupby("arm", sort=False):
        axes.step(curve["evaluations"], curve["share"], where="post", label=_legend_label(arm))
    axes.set(xlabel="Evaluations", ylabel="Seeds", ylim=(-0.03, 1.03))
    axes.set_title(f"The seeds that have reached a fitness of {table['target'].iloc[0]:.4f}")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(handles=axes.lines[:_MOST_IN_A_LEGEND], loc="outside right upper")
    return figure
