"""Figures of what a population is made of."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator, PercentFormatter

from evolve.analysis.figures.run_figures import generation_axis, some_generations
from evolve.analysis.figures.style import GREY, INK, PALETTE, Figure, colour_of, styled
from evolve.analysis.frames import populations
from evolve.analysis.frames.run_frames import Run

_MOST_DOTS = 6000
_POOLED = {populations.OTHERS: "#dddddd", populations.NEWCOMERS: GREY}


@styled
def gene_space(run: Run) -> Figure:
    """Draw all agents on the plane of their genes, by generation and by fitness."""
    agents, figure = run.agents(some_generations(run)), Figure(figsize=(11, 4.9))
    plane = populations.GenePlane.of(run, agents)
    shown = agents.iloc[:: max(1, len(agents) // _MOST_DOTS)]
    (x, y), (left, right) = plane.project(shown).T, figure.subplots(1, 2, sharex=True, sharey=True)
    dots = left.scatter(x, y, c=shown["generation"], s=8, alpha=0.7, lw=0, cmap="plasma")
    figure.colorbar(dots, label="Generation", ticks=MaxNLocator(5, integer=True), pad=0.01)
    left.plot(
        *plane.project(agents.groupby("generation")[plane.genes].mean()).T,
        color=INK,
        label="the mean",
    )
    best, worst = shown["fitness"].quantile([0, 0.85])
    dots = right.scatter(
        x, y, c=shown["fitness"], s=8, lw=0, cmap="viridis_r", vmax=max(worst, best + 1e-4)
    )
    figure.colorbar(dots, label="Fitness (lower is better)", extend="max", pad=0.01)
    if "champion" in run.summary:
        path = plane.project(_line_of_descent(run))
        right.plot(
            *path.T,
            ".-",
            color=colour_of("champion"),
            lw=1.4,
            ms=6,
            label="the champion's line, by fitter parents",
        )
        right.plot(*path[0], "*", ms=16, color=colour_of("champion"), mec=INK, label="champion")
    left.set_ylabel(fill(plane.labels[1], 55), fontsize=9)
    figure.supxlabel(plane.labels[0], fontsize=9)
    figure.legend(loc="outside upper center", ncols=3, fontsize=9)
    return figure


def _line_of_descent(run: Run) -> pd.DataFrame:
    """Return the champion, its fitter parent, and so on back."""
    ancestors = run.lineage(genes=True).set_index("agent")
    fitness, line = ancestors["fitness"].to_dict(), [run.champion.provenance["agent"]]
    parents = dict(
        zip(ancestors.index, ancestors[["parent_1", "parent_2"]].fillna(-1).to_numpy(), strict=True)
    )
    while known := [parent for parent in parents[line[-1]] if parent in fitness]:
        line.append(min(known, key=fitness.__getitem__))
    return ancestors.loc[line]


@styled
def shares(run: Run) -> Figure | None:
    """Draw the rise and fall of openers, and of the founders' descendants."""
    numbers = some_generations(run)
    tables = {
        "Openers": populations.opener_shares(run, numbers),
        "Ancestry: each founder's part in the population": populations.founder_shares(run, numbers),
    }
    found = {title: table for title, table in tables.items() if table is not None}
    if not found or len(numbers) < 2:
        return None
    figure = Figure(figsize=(8.4, 0.6 + 2.6 * len(found)))
    panels = figure.subplots(len(found), sharex=True, squeeze=False)[:, 0]
    for axes, (title, table) in zip(panels, found.items(), strict=True):
        spare = iter(colour for colour in PALETTE if colour not in (GREY, INK))
        colours = [_POOLED.get(str(name)) or next(spare) for name in table]
        axes.stackplot(
            table.index, np.transpose(table.to_numpy()), colors=colours, labels=list(table)
        )
        axes.set(title=title, ylim=(0, 1), xlim=(0, numbers[-1]))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=8, reverse=True)
    generation_axis(panels[-1])
    return figure
