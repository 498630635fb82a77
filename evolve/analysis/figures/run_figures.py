"""The figures of one run."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from evolve.analysis.figures.style import BLUE, GREEN, GREY, RED, Figure, colour_of, styled
from evolve.analysis.frames.run_frames import Run

_MOST_GENERATIONS = 100  # drawn agent by agent; a longer run is thinned evenly
_MOST_AGENTS = 60_000


def some_generations(run: Run) -> list[int]:
    """Return all of a short run's generations, or as many as can be drawn, evenly spaced."""
    count = min(_MOST_GENERATIONS, max(2, _MOST_AGENTS // run.experiment.population))
    return sorted({round(number) for number in np.linspace(0, run.generations - 1, count).tolist()})


def panel_grid(count: int) -> tuple[Figure, list[Axes]]:
    """Return a figure of small panels. A fixed layout draws in half the time of a fitted one."""
    columns = min(count, 4 if count <= 16 else 6)
    rows = math.ceil(count / columns)
    width, height = max(7.2, 2.6 * columns), 1.8 * rows + 1
    figure = Figure(figsize=(width, height))
    figure.set_layout_engine("none")
    edges = {"left": 0.85 / width, "right": 1 - 0.15 / width, "bottom": 0.65 / height}
    grid = figure.add_gridspec(
        rows, columns, top=1 - 0.7 / height, wspace=0.32, hspace=0.45, **edges
    )
    panels = [figure.add_subplot(grid[place]) for place in range(count)]
    for axes in panels:
        axes.tick_params(labelsize=8)
        axes.locator_params(nbins=4)
    return figure, panels


def generation_axis(axes: Axes) -> None:
    """Label the x axis with whole generations."""
    axes.set_xlabel("Generation")
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


@styled
def fitness(run: Run) -> Figure:
    """Draw the best and the median fitness against entropy's."""
    history, figure = run.history, Figure()
    axes, marker = figure.subplots(), "." if len(history) < 15 else ""
    axes.plot(history["generation"], history["best_fitness"], marker=marker, label="best")
    axes.plot(history["generation"], history["median_fitness"], marker=marker, label="median")
    axes.axhline(
        run.references["entropy"]["fitness"],
        color=colour_of("entropy"),
        linestyle="--",
        label="entropy",
    )
    sample = run.experiment.sample
    targets = f"a fresh sample of {sample} words" if sample else "the training words"
    meaning = (run.experiment.objective or "mean cost").rpartition(":")[2]
    axes.set(ylabel=f"Fitness ({meaning}; lower is better)", title=f"Fitness on {targets}")
    generation_axis(axes)
    axes.legend()
    return figure


@styled
def genes(run: Run) -> Figure:
    """Draw each gene's distribution over time."""
    by_generation = run.agents(some_generations(run), normalised=True).groupby("generation")
    names = list(run.genes.index)
    figure, panels = panel_grid(len(names))
    levels = {q: by_generation[names].quantile(q) for q in (0.05, 0.25, 0.5, 0.75, 0.95)}
    bound = run.genes_at_bounds
    for axes, name in zip(panels, names, strict=True):
        x = levels[0.5].index
        for low, high in ((0.05, 0.95), (0.25, 0.75)):
            axes.fill_between(x, levels[low][name], levels[high][name], color=BLUE, alpha=0.2, lw=0)
        axes.plot(x, levels[0.5][name], color=BLUE)
        axes.set_title(name.replace("_", " "), fontsize=9)
        if name in bound:
            note = f"{bound[name].share:.0%} end at {bound[name].value:g}, its bound"
            axes.text(
                0.97, 0.95, note, transform=axes.transAxes, color=RED, size=8, ha="right", va="top"
            )
    figure.supxlabel("Generation", fontsize=10)
    has_weights = bool(run.genes["phase"].notna().any())
    figure.suptitle(
        "Genes: median, middle 50% and 90%." + " Weights are normalised." * has_weights, fontsize=11
    )
    return figure


@styled
def diversity(run: Run) -> Figure:
    """Draw how widely the population is spread."""
    figure = Figure()
    axes = figure.subplots()
    axes.plot(run.history["generation"], run.history["diversity"], color=GREEN, label="population")
    meaning, at_random = run.representation.diversity_is
    axes.axhline(at_random, color=GREY, linestyle="--", label="drawn at random")
    axes.set(ylabel="Diversity", title=f"Diversity: {meaning}")
    axes.set_ylim(bottom=0)
    generation_axis(axes)
    axes.legend()
    return figure
