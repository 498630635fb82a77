"""Parts that several charts of a run share."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from evolve.analysis.figures.style import Figure
from evolve.analysis.frames.run_frames import Run

_MOST_GENERATIONS = 100  # drawn agent by agent; a longer run is thinned evenly
_MOST_AGENTS = 60_000
_MOST_MARKED_POINTS = 14


def some_generations(run: Run) -> list[int]:
    """Return all of a short run's generations, or as many as can be drawn, evenly spaced."""
    count = min(_MOST_GENERATIONS, max(2, _MOST_AGENTS // run.experiment.population))
    places = np.linspace(0, run.generations - 1, count).tolist()
    return sorted({round(place) for place in places})


def panel_grid(count: int) -> tuple[Figure, list[Axes]]:
    """Return a figure of small panels. A fixed layout draws in half the time of a fitted one."""
    columns = min(count, 4 if count <= 16 else 6)
    rows = math.ceil(count / columns)
    width = max(7.2, 2.6 * columns)
    height = 1.8 * rows + 1
    figure = Figure(figsize=(width, height))
    figure.set_layout_engine("none")
    grid = figure.add_gridspec(
        rows,
        columns,
        left=0.85 / width,  # the margins are in inches, whatever the figure's size
        right=1 - 0.15 / width,
        bottom=0.65 / height,
        top=1 - 0.7 / height,
        wspace=0.32,
        hspace=0.45,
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


def marker_for(points: int) -> str:
    """Return the marker for a line: dots if it is short, since a line of one point is unseen."""
    return "." if points <= _MOST_MARKED_POINTS else ""
