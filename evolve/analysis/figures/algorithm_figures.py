"""Figures that apply to some algorithms alone. Each algorithm names its own."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from evolve.analysis.figures.run_figures import generation_axis, some_generations
from evolve.analysis.figures.style import BLUE, GREEN, GREY, ORANGE, Figure, colour_of, styled
from evolve.analysis.frames.run_frames import Run

_MOST_CELLS = 25  # in a figure that names each
_MOST_ISLANDS = 10


@styled
def archive(run: Run) -> Figure:
    """Draw MAP-Elites' cells: by name if they are of words alone, and else as a map."""
    cells, names = run.archive(), list(run.experiment.cells)
    numbers = [name for name in names if pd.api.types.is_numeric_dtype(cells[f"{name}_cell"])]
    return _archive_map(cells, numbers) if numbers else _named_cells(run, cells, names)


def _named_cells(run: Run, cells: pd.DataFrame, names: list[str]) -> Figure:
    by_cell = cells.groupby(f"{names[0]}_cell", sort=False)["fitness"]
    shown = list(by_cell)[:_MOST_CELLS]
    figure = Figure(figsize=(7.2, 1.5 + 0.24 * len(shown)))
    axes = figure.subplots()
    for row, (_, fitness) in enumerate(shown):
        axes.scatter(fitness, [row] * len(fitness), s=10, color=GREY, alpha=0.5, lw=0)
    best = [fitness.min() for _, fitness in shown]
    axes.scatter(best, range(len(shown)), s=30, color=BLUE, label="a cell's best", zorder=3)
    axes.axvline(
        run.references["entropy"]["fitness"],
        color=colour_of("entropy"),
        linestyle="--",
        label="entropy",
    )
    axes.set_yticks(range(len(shown)), [str(cell).upper() for cell, _ in shown], fontsize=8)
    axes.set(ylim=(len(shown) - 0.5, -0.5), xlabel="Fitness (lower is better)")
    axes.set_title(f"The archive by {names[0]}: the best {len(shown)} of {len(by_cell)} cells")
    axes.legend(loc="upper right", frameon=True, framealpha=1)
    return figure


def _archive_map(cells: pd.DataFrame, numbers: list[str]) -> Figure:
    """Further dimensions are flattened, by showing the best agent behind each point."""
    figure, columns = Figure(figsize=(7.2, 4.8)), [f"{name}_cell" for name in numbers[:2]]
    axes, best = figure.subplots(), cells.drop_duplicates(columns)
    for axis, column in zip((axes.xaxis, axes.yaxis), columns, strict=False):
        if (best[column] % 1 == 0).all():
            axis.set_major_locator(MaxNLocator(integer=True))
    x, leader = best[columns[0]], best.iloc[0]
    if len(columns) == 1:
        axes.scatter(x, best["fitness"], color=BLUE)
        columns.append("fitness")
    else:
        worst_shown = float(best["fitness"].quantile(0.9))
        dots = axes.scatter(
            x,
            best[columns[1]],
            c=best["fitness"],
            marker="s",
            s=45,
            cmap="viridis_r",
            vmax=worst_shown,
        )
        figure.colorbar(dots, label="Fitness (lower is better)", extend="max")
    axes.scatter(
        leader[columns[0]],
        leader[columns[1]],
        marker="*",
        s=200,
        color=ORANGE,
        ec="black",
        label="the best",
    )
    labels = [name.removesuffix("_cell").replace("_", " ") for name in columns]
    axes.set(xlabel=labels[0], ylabel=labels[1], title="The archive: the best agent at each place")
    axes.legend(frameon=True, framealpha=1)
    return figure


@styled
def islands(run: Run) -> Figure:
    """Draw each island's best fitness over time."""
    numbers, count, figure = some_generations(run), run.experiment.islands, Figure()
    fitness = run.measures(numbers)["fitness"].to_numpy().reshape(len(numbers), count, -1)
    axes = figure.subplots()
    for island, best in enumerate(np.min(fitness, axis=2).T[:_MOST_ISLANDS], start=1):
        axes.plot(numbers, best, label=f"island {island}")
    axes.set(ylabel="Best fitness (lower is better)", title="The best of each island")
    generation_axis(axes)
    axes.legend()
    return figure


@styled
def lineage(run: Run) -> Figure:
    """Draw the champion's ancestors, each joined to its parents."""
    ancestors, figure = run.lineage(), Figure()
    axes = figure.subplots()
    places = dict(
        zip(ancestors["agent"], ancestors[["generation", "fitness"]].to_numpy(), strict=True)
    )
    links = [
        (places[parent], places[child])
        for column in ("parent_1", "parent_2")
        for child, parent in zip(ancestors["agent"], ancestors[column], strict=True)
        if parent in places
    ]
    axes.add_collection(
        LineCollection([np.array(link) for link in links], colors=GREY, lw=0.4, alpha=0.5)
    )
    for label, parentless, colour in (("ancestor", False, BLUE), ("with no parents", True, GREEN)):
        group = ancestors[ancestors["parent_1"].isna() == parentless]
        axes.scatter(
            group["generation"], group["fitness"], s=12, color=colour, label=label, zorder=3
        )
    born, cost = places[run.champion.provenance["agent"]]
    axes.scatter(
        born, cost, marker="*", s=180, color=colour_of("champion"), label="champion", zorder=4
    )
    axes.set(ylabel="Fitness at birth", title="The champion's lineage")
    generation_axis(axes)
    axes.legend()
    return figure


@styled
def pareto(run: Run) -> Figure:
    """Draw the Pareto front of the first two objectives, among the agents near it."""
    (x, y), front, figure = run.experiment.objectives[:2], run.pareto_front(), Figure()
    axes, agents = figure.subplots(), run.measures(some_generations(run))
    axes.plot(front[x], front[y], "o", color=BLUE, label="Pareto front", zorder=3)
    axes.margins(0.3)
    axes.autoscale_view()
    axes.autoscale(False)
    axes.scatter(agents[x], agents[y], s=8, color=GREY, alpha=0.4, lw=0, label="other agents")
    axes.set(xlabel=x.replace("_", " "), ylabel=y.replace("_", " "))
    axes.set_title("The trade-off on the training words")
    axes.legend()
    return figure
