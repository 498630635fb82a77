"""Figures of what a population is made of."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator, PercentFormatter

from evolve.analysis.figures.charts import chart
from evolve.analysis.figures.parts import generation_axis, some_generations
from evolve.analysis.figures.style import GREY, INK, PALETTE, Figure, colour_of
from evolve.analysis.frames import populations
from evolve.analysis.frames.run_frames import Run

_MOST_DOTS = 6000
_POOLED_COLOURS = {populations.OTHERS: "#dddddd", populations.NEWCOMERS: GREY}


@chart("Where the genes went, along the two directions in which agents differ most.")
def gene_space(run: Run) -> Figure | None:
    """Draw all agents on the plane of their genes, by generation and by fitness."""
    if run.acting_genes.empty:
        return None
    agents = run.agents(some_generations(run))
    plane = populations.GenePlane.of(run, agents)
    step = max(1, len(agents) // _MOST_DOTS)
    shown = agents.iloc[::step]
    x, y = plane.project(shown).T
    figure = Figure(figsize=(11, 4.9))
    left, right = figure.subplots(1, 2, sharex=True, sharey=True)
    dots = left.scatter(x, y, c=shown["generation"], s=8, alpha=0.7, lw=0, cmap="plasma")
    figure.colorbar(dots, label="Generation", ticks=MaxNLocator(5, integer=True), pad=0.01)
    means = agents.groupby("generation")[plane.genes].mean()
    left.plot(*plane.project(means).T, color=INK, label="the mean")
    best, worst = shown["fitness"].quantile([0, 0.85])
    dots = right.scatter(
        x, y, c=shown["fitness"], s=8, lw=0, cmap="viridis_r", vmax=max(worst, best + 1e-4)
    )
    figure.colorbar(dots, label="Fitness (lower is better)", extend="max", pad=0.01)
    if "champion" in run.summary:
        path = plane.project(_line_of_descent(run))
        colour = colour_of("champion")
        if len(path) > 1:  # it has parents
            label = "the champion's line, by fitter parents"
            right.plot(*path.T, ".-", color=colour, lw=1.4, ms=6, label=label)
        right.plot(*path[0], "*", ms=16, color=colour, mec=INK, label="champion")
    left.set_ylabel(fill(plane.labels[1], 55), fontsize=9)
    figure.supxlabel(plane.labels[0], fontsize=9)
    figure.legend(loc="outside upper center", ncols=3, fontsize=9)
    return figure


def _line_of_descent(run: Run) -> pd.DataFrame:
    """Return the champion, its fitter parent, and so on back."""
    ancestors = run.lineage(genes=True).set_index("agent")
    fitness = ancestors["fitness"].to_dict()
    pairs = ancestors[["parent_1", "parent_2"]].fillna(-1).to_numpy()  # -1 is no agent's id
    parents_of = dict(zip(ancestors.index, pairs, strict=True))
    line = [run.champion.provenance["agent"]]
    while True:
        parents = [parent for parent in parents_of[line[-1]] if parent in fitness]
        if not parents:
            return ancestors.loc[line]
        line.append(min(parents, key=lambda parent: fitness[parent]))


@chart("What took over the population, and when.")
def shares(run: Run) -> Figure | None:
    """Draw the rise and fall of openers, and of the founders' descendants."""
    generations = some_generations(run)
    openers = "Openers in the first training game" if run.experiment.games else "Openers"
    tables = {
        openers: populations.opener_shares(run, generations),
        "Ancestry: each founder's part in the population": populations.founder_shares(
            run, generations
        ),
    }
    found = {title: table for title, table in tables.items() if table is not None}
    if not found or len(generations) < 2:
        return None
    figure = Figure(figsize=(8.4, 0.6 + 2.6 * len(found)))
    panels = figure.subplots(len(found), sharex=True, squeeze=False)[:, 0]
    for axes, (title, table) in zip(panels, found.items(), strict=True):
        spare = iter(colour for colour in PALETTE if colour not in (GREY, INK))
        colours = [_POOLED_COLOURS.get(str(name)) or next(spare) for name in table]
        axes.stackplot(
            table.index, np.transpose(table.to_numpy()), colors=colours, labels=list(table)
        )
        axes.set(title=title, ylim=(0, 1), xlim=(0, generations[-1]))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=8, reverse=True)
    generation_axis(panels[-1])
    return figure
