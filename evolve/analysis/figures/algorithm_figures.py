"""Charts that suit some algorithms alone. An algorithm lists their names in its `figures`.

A user's algorithm may list any of them, so each returns None for a run that it does not suit.
"""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from evolve.analysis.figures.charts import chart
from evolve.analysis.figures.parts import generation_axis, mark_entropies, some_generations
from evolve.analysis.figures.style import BLUE, GREEN, GREY, ORANGE, Figure, colour_of
from evolve.analysis.frames.run_frames import Run

_MOST_CELLS = 25  # in a figure that names each
_MOST_ISLANDS = 10


@chart("The best agents of each kind that the run found.")
def archive(run: Run) -> Figure | None:
    """Draw an archive's cells: by name if they are of words alone, and else as a map."""
    if not run.has_archive:
        return None
    agents = run.archive()
    dimensions = run.archive_cells
    numeric = [name for name in dimensions if pd.api.types.is_numeric_dtype(agents[f"{name}_cell"])]
    if numeric:
        return _archive_map(agents, numeric)
    return _named_cells(run, agents, dimensions[0])


def _named_cells(run: Run, agents: pd.DataFrame, dimension: str) -> Figure:
    """Draw a row for each of the best cells, such as openers, with a dot for each of its agents."""
    by_cell = agents.groupby(f"{dimension}_cell", sort=False)["fitness"]
    shown = list(by_cell)[:_MOST_CELLS]
    figure = Figure(figsize=(7.2, 1.5 + 0.24 * len(shown)))
    axes = figure.subplots()
    for row, (_, fitness) in enumerate(shown):
        axes.scatter(fitness, [row] * len(fitness), s=10, color=GREY, alpha=0.5, lw=0)
    best = [fitness.min() for _, fitness in shown]
    axes.scatter(best, range(len(shown)), s=30, color=BLUE, label="a cell's best", zorder=3)
    mark_entropies(axes.axvline, run, "fitness")
    axes.set_yticks(range(len(shown)), [str(cell).upper() for cell, _ in shown], fontsize=8)
    axes.set(ylim=(len(shown) - 0.5, -0.5), xlabel="Fitness (lower is better)")
    axes.set_title(f"The archive by {dimension}: the best {len(shown)} of {len(by_cell)} cells")
    axes.legend(loc="upper right", frameon=True, framealpha=1)
    return figure


def _archive_map(agents: pd.DataFrame, dimensions: list[str]) -> Figure:
    """Draw the first two dimensions, or a single one against fitness.

    Any further dimensions are flattened, by showing the best agent behind each point.
    """
    columns = [f"{name}_cell" for name in dimensions[:2]]
    best = agents.drop_duplicates(columns)  # an archive comes best first
    figure = Figure(figsize=(7.2, 4.8))
    axes = figure.subplots()
    for axis, column in zip((axes.xaxis, axes.yaxis), columns, strict=False):
        if (best[column] % 1 == 0).all():
            axis.set_major_locator(MaxNLocator(integer=True))
    if len(columns) == 1:
        x, y = columns[0], "fitness"
        axes.scatter(best[x], best[y], color=BLUE)
    else:
        x, y = columns
        fitness = best["fitness"]
        worst_shown = float(fitness.quantile(0.9))
        dots = axes.scatter(
            best[x], best[y], c=fitness, marker="s", s=45, cmap="viridis_r", vmax=worst_shown
        )
        figure.colorbar(dots, label="Fitness (lower is better)", extend="max")
    leader = best.iloc[0]
    axes.scatter(
        leader[x], leader[y], marker="*", s=200, color=ORANGE, ec="black", label="the best"
    )
    axes.set_xlabel(x.removesuffix("_cell").replace("_", " "))
    axes.set_ylabel(y.removesuffix("_cell").replace("_", " "))
    axes.set_title("The archive: the best agent at each place")
    axes.legend(frameon=True, framealpha=1)
    return figure


@chart("Islands draw together when migrants spread a gain.")
def islands(run: Run) -> Figure | None:
    """Draw each island's best fitness over time."""
    count = run.experiment.declared_keys.get("islands")
    if not isinstance(count, int) or count < 1:
        return None
    generations = some_generations(run)
    agents = run.measures(generations)
    sizes = agents.groupby("generation").size()
    if sizes.nunique() > 1 or sizes.iloc[0] % count:
        return None
    fitness = agents["fitness"].to_numpy()
    # A generation is stored island by island, and islands are of one size.
    by_island = fitness.reshape(len(generations), count, -1)
    best = np.min(by_island, axis=2)
    figure = Figure()
    axes = figure.subplots()
    for island in range(min(count, _MOST_ISLANDS)):
        axes.plot(generations, best[:, island], label=f"island {island + 1}")
    axes.set(ylabel="Best fitness (lower is better)", title="The best of each island")
    generation_axis(axes)
    axes.legend()
    return figure


@chart("The champion's ancestors, each joined to its parents.")
def lineage(run: Run) -> Figure:
    """Draw the champion's ancestors, each joined to its parents."""
    ancestors = run.lineage()
    points = ancestors[["generation", "fitness"]].to_numpy()
    places = dict(zip(ancestors["agent"], points, strict=True))
    links = []
    for column in ("parent_1", "parent_2"):
        for child, parent in zip(ancestors["agent"], ancestors[column], strict=True):
            if parent in places:
                links.append(np.array([places[parent], places[child]]))
    figure = Figure()
    axes = figure.subplots()
    axes.add_collection(LineCollection(links, colors=GREY, lw=0.4, alpha=0.5))
    has_parent = ancestors["parent_1"].notna()
    groups = [("ancestor", has_parent, BLUE), ("with no parents", ~has_parent, GREEN)]
    for label, is_member, colour in groups:
        group = ancestors[is_member]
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


@chart(
    "The agents that no other beats on every objective, drawn by the first two of those.",
    in_a_study="The first run's trade-off.",
)
def pareto(run: Run) -> Figure | None:
    """Draw the Pareto front of the first two objectives, among the agents near it."""
    objectives = run.experiment.value_of("objectives")
    if not _can_be_traded_off(run, objectives):
        return None
    x, y = objectives[:2]
    front = run.pareto_front()
    agents = run.measures(some_generations(run))
    figure = Figure()
    axes = figure.subplots()
    axes.plot(front[x], front[y], "o", color=BLUE, label="Pareto front", zorder=3)
    axes.margins(0.3)
    axes.autoscale_view()
    axes.autoscale(False)  # the front alone sets the frame
    axes.scatter(agents[x], agents[y], s=8, color=GREY, alpha=0.4, lw=0, label="other agents")
    axes.set(xlabel=x.replace("_", " "), ylabel=y.replace("_", " "))
    axes.set_title("The trade-off on the training words")
    axes.legend()
    return figure


def _can_be_traded_off(run: Run, objectives: object) -> bool:
    """Say whether the objectives are two or more numbers that the run has measured."""
    if not isinstance(objectives, list | tuple) or len(objectives) < 2:
        return False
    last = run.measures([run.generations - 1])
    measured = list(last.select_dtypes("number").dropna(axis="columns"))
    return all(name in measured for name in objectives)
