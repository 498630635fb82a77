"""The panels of the chart `genes`: one for each curve over size, and one for each gene shown."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from evolve.analysis.figures.parts import (
    fit_labels,
    head_panels,
    label_panel,
    marker_for,
    panel_grid,
    some_generations,
)
from evolve.analysis.figures.style import BLUE, GREY, INK, RED, Figure, colour_of
from evolve.analysis.frames.gene_effects import selection_note, shown_genes
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.frames.size_curves import SizeCurve, size_curves

_MEDIAN = 0.5
_MIDDLE_90 = (0.05, 0.95)
_MIDDLE_50 = (0.25, 0.75)
_QUANTILES = [_MEDIAN, *_MIDDLE_90, *_MIDDLE_50]


def gene_panels(run: Run) -> Figure:
    """Draw the curves as they began and ended, and then the other genes over time."""
    names = list(run.acting_genes.index)
    curves = size_curves(run.experiment.family, names)
    others = shown_genes(run)
    agents = run.agents(some_generations(run), normalised=True)
    champion = _champion_normalised(run)
    figure, panels = panel_grid(len(curves) + len(others))
    for axes, curve in zip(panels, curves, strict=False):
        _over_size(axes, run, curve, agents, champion)
    for axes, name in zip(panels[len(curves) :], others, strict=True):
        _over_time(axes, run, name, agents, champion)
    title = f"The median agent, and the middle 50% and 90%. {selection_note(run)}"
    head_panels(figure, title)
    return figure


def _champion_normalised(run: Run) -> pd.DataFrame | None:
    """Return the champion's row among the agents, so that it is scaled as they are."""
    if "champion" not in run.summary:
        return None
    provenance = run.champion.provenance
    agents = run.agents([provenance["generation"]], normalised=True)
    row: pd.DataFrame = agents[agents["agent"] == provenance["agent"]]
    return row


def _over_size(
    axes: Axes, run: Run, curve: SizeCurve, agents: pd.DataFrame, champion: pd.DataFrame | None
) -> None:
    last = run.generations - 1
    ended = curve.heights(agents[agents["generation"] == last]).quantile(_QUANTILES).T
    sizes = list(ended.index)  # as text, so that they are spaced evenly
    if last > 0:
        began = curve.heights(agents[agents["generation"] == 0])
        lows, highs = began.quantile(_MIDDLE_90).to_numpy()
        axes.fill_between(
            sizes, lows, highs, color=GREY, alpha=0.2, lw=0, label="generation 0 (middle 90%)"
        )
    axes.axhline(0, color=INK, lw=0.5)
    _spread(axes, ended, label=f"generation {last}")
    if champion is not None:
        heights = curve.heights(champion).iloc[0]
        axes.plot(sizes, heights, ".--", color=colour_of("champion"), lw=1, label="the champion")
    at_bounds = [size for size, gene in curve.genes.items() if gene in run.genes_at_bounds]
    if at_bounds:
        medians = ended.loc[at_bounds, _MEDIAN]
        axes.plot(at_bounds, medians, "x", color=RED, label="most end with this gene at a bound")
    if curve.base:
        _note_bound(axes, run, curve.base, subject="weight: ")
    fit_labels(axes, len(sizes))
    label_panel(axes, curve.name, across=curve.size_is)


def _over_time(
    axes: Axes, run: Run, name: str, agents: pd.DataFrame, champion: pd.DataFrame | None
) -> None:
    quantiles = agents.groupby("generation")[name].quantile(pd.Series(_QUANTILES)).unstack()
    _spread(axes, quantiles, marker=marker_for(len(quantiles)))
    if champion is not None:
        star: dict[str, Any] = {"ms": 10, "color": colour_of("champion"), "label": "the champion"}
        axes.plot(run.generations - 1, champion[name].iloc[0], "*", **star)
    axes.axhline(0, color=INK, lw=0.5)
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
    is_weight = pd.notna(run.genes.loc[name, "phase"])
    if is_weight:
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set_ylabel("Share of the weights" if is_weight else "Value", fontsize=8, labelpad=2)
    _note_bound(axes, run, name)
    label_panel(axes, name, across="Generation")


def _spread(axes: Axes, quantiles: pd.DataFrame, **line: Any) -> None:
    """Draw a median in its bands, given a column for each quantile."""
    across = list(quantiles.index)
    for low, high in (_MIDDLE_90, _MIDDLE_50):
        if len(across) == 1:  # a band needs two points
            axes.vlines(across, quantiles[low], quantiles[high], color=BLUE, alpha=0.2, lw=20)
        else:
            axes.fill_between(across, quantiles[low], quantiles[high], color=BLUE, alpha=0.2, lw=0)
    axes.plot(across, quantiles[_MEDIAN], color=BLUE, **line)


def _note_bound(axes: Axes, run: Run, gene: str, subject: str = "") -> None:
    if bound := run.genes_at_bounds.get(gene):
        note = f"{subject}{bound.share:.0%} end at a bound"
        bottom, top = axes.get_ylim()
        axes.set_ylim(bottom, top + 0.15 * (top - bottom))  # room for the note
        axes.text(
            0.99, 0.99, note, transform=axes.transAxes, color=RED, size=8, ha="right", va="top"
        )
