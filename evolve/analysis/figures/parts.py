"""Parts that several charts of a run share."""

import math
from collections.abc import Callable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from evolve.analysis.figures.style import Figure, line_of
from evolve.analysis.frames.run_frames import Run

_MOST_GENERATIONS = 100  # drawn agent by agent; a longer run is thinned evenly
_MOST_AGENTS = 60_000
_MOST_MARKED_POINTS = 14
_FEW_PANELS = 4  # which are drawn larger


def some_generations(run: Run) -> list[int]:
    """Return all of a short run's generations, or as many as can be drawn, evenly spaced."""
    count = min(_MOST_GENERATIONS, max(2, _MOST_AGENTS // run.experiment.population))
    places = np.linspace(0, run.generations - 1, count).tolist()
    return sorted({round(place) for place in places})


def spread_generations(run: Run, count: int, *, evenness: float) -> list[int]:
    """Return up to `count` generations from first to last, closer early on, when most changes.

    The gaps grow geometrically, and more slowly for a larger `evenness`.
    """
    if run.generations <= count:
        return list(range(run.generations))
    places = np.geomspace(evenness, evenness + run.generations - 1, count) - evenness
    return sorted({round(place) for place in places.tolist()})


def panel_grid(count: int) -> tuple[Figure, list[Axes]]:
    """Return a figure of small panels, with room above for a title and a legend.

    A fixed layout draws in half the time of a fitted one.
    """
    are_few = count <= _FEW_PANELS
    columns = min(count, 2 if are_few else 4 if count <= 24 else 6)
    rows = math.ceil(count / columns)
    width = max(8.4, 2.9 * columns)
    height = (2.5 if are_few else 2.05) * rows + 0.9
    figure = Figure(figsize=(width, height))
    figure.set_layout_engine("none")
    grid = figure.add_gridspec(
        rows,
        columns,
        left=0.85 / width,  # the margins are in inches, whatever the figure's size
        right=1 - 0.2 / width,
        bottom=0.55 / height,
        top=1 - 1.0 / height,
        wspace=0.26 if are_few else 0.32,
        hspace=0.42 if are_few else 0.62,
    )
    panels = [figure.add_subplot(grid[place]) for place in range(count)]
    for axes in panels:
        axes.tick_params(labelsize=8)
        axes.locator_params(nbins=4)
    return figure, panels


def label_panel(axes: Axes, name: str, across: str) -> None:
    """Give a small panel the name of its gene or curve, and say what runs across it."""
    axes.set_title(name.replace("_", " "), fontsize=9, y=1)  # a given y saves fitting it
    axes.set_xlabel(across, fontsize=8, labelpad=2)


def head_panels(figure: Figure, title: str) -> None:
    """Put a title over a grid of panels, and one legend for all their labelled marks."""
    height = figure.get_figheight()
    figure.suptitle(title, fontsize=11, y=1 - 0.12 / height)
    marks: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        marks.update(zip(labels, handles, strict=True))
    if marks:
        figure.legend(
            marks.values(),
            marks.keys(),
            loc="upper center",
            bbox_to_anchor=(0.5, 1 - 0.33 / height),
            ncols=len(marks),
            fontsize=9,
        )


def mark_entropies(draw_line: Callable[..., object], run: Run, measure: str) -> None:
    """Draw a labelled line at a measure of entropy as usual, and one from its best opener."""
    where = " on all words" if run.varying_targets else ""
    for place, (name, measures) in enumerate(run.entropies.items()):
        label = f"{name}{where} ({measures[measure]:.3f})"
        draw_line(measures[measure], label=label, lw=1.2, zorder=4, **line_of("entropy", place))


def generation_axis(axes: Axes) -> None:
    """Label the x axis with whole generations."""
    axes.set_xlabel("Generation")
    whole_numbers = MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
    axes.xaxis.set_major_locator(whole_numbers)


def marker_for(points: int) -> str:
    """Return the marker for a line: dots if it is short, since a line of one point is unseen."""
    return "." if points <= _MOST_MARKED_POINTS else ""


def fit_labels(axes: Axes, count: int) -> None:
    """Make so many labels along a small panel fit without touching."""
    if count > 10:
        axes.tick_params(axis="x", labelsize=6, labelrotation=90)
    elif count > 7:
        axes.tick_params(axis="x", labelsize=7)
