"""The two panels on which drift is shown, still or moving: the whole journey, and its end."""

from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from evolve.analysis.figures.parts import mark_entropies
from evolve.analysis.figures.style import GREEN, INK, RED, Figure
from evolve.analysis.frames.run_frames import Run

_FRAMED = 0.8  # of the last generation: immigrants and bad mutants would squeeze the rest
_NEAR = 0.15  # of the journey's length: entropy is left out of a close-up that is further from it
# No panel is narrower, so that a few guesses in thousands of games look as small as they are.
_LEAST_WIDTH = 0.06
_LEAST_HEIGHT = 0.001
_SHARES = ("solve_rate", "won_in_")  # how their names begin

Span = tuple[float, float]


class Stage(NamedTuple):
    """Both panels, framed and marked, with no agents yet."""

    journey: Axes
    close_up: Axes


def set_stage(figure: Figure, run: Run, agents: pd.DataFrame, y: str, x_label: str) -> Stage:
    """Frame all the agents on the left, and the best of the last generation on the right."""
    journey, close_up = figure.subplots(1, 2, width_ratios=[1.8, 1])
    last = agents[agents["generation"] == run.generations - 1]
    journey.set_xlabel(x_label)
    _frame_journey(journey, run, agents, y)
    (left, right), (bottom, top) = _close_up_spans(run, agents, last, y)
    close_up.set(xlim=(left, right), ylim=(bottom, top), xlabel="Mean guesses, within the box")
    close_up.locator_params(nbins=4)
    box = Rectangle((left, bottom), right - left, top - bottom, fill=False, ec=INK, zorder=6)
    journey.add_artist(box)
    for axes in (journey, close_up):
        _mark_references(axes, run, y)
        axes.tick_params(labelsize=9)
        if y.startswith(_SHARES):
            axes.yaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 3):g}%")
    return Stage(journey, close_up)


def _frame_journey(axes: Axes, run: Run, agents: pd.DataFrame, y: str) -> None:
    entropies = run.entropies.values()
    means = [*agents["mean"], *(entropy["mean"] for entropy in entropies)]
    heights = [*agents[y], *(entropy[y] for entropy in entropies if y in entropy)]
    axes.set_xlim(_span([*means, run.references["optimum"] or means[0]], _LEAST_WIDTH))
    axes.set_ylim(_span(heights, _LEAST_HEIGHT))


def _close_up_spans(
    run: Run, agents: pd.DataFrame, last: pd.DataFrame, y: str
) -> tuple[Span, Span]:
    """Return limits around most of the last generation, and around each entropy that is near."""
    left, right = last["mean"].quantile([0, _FRAMED])
    reach = max(_NEAR * (agents["mean"].max() - agents["mean"].min()), _LEAST_WIDTH)
    near = [
        each for each in run.entropies.values() if left - reach <= each["mean"] <= right + reach
    ]
    across = _span([left, right, *(entropy["mean"] for entropy in near)], _LEAST_WIDTH)
    heights = list(agents.loc[agents["mean"].between(*across), y])
    heights += [entropy[y] for entropy in near if y in entropy]
    return across, _span(heights, _LEAST_HEIGHT)


def _span(values: list[float], least: float) -> Span:
    low, high = min(values), max(values)
    margin = max(0.06 * (high - low), (least - (high - low)) / 2)
    return low - margin, high + margin


def _mark_references(axes: Axes, run: Run, y: str) -> None:
    """Mark each entropy, what is better than both, and any optimum, if they are in the frame."""
    label = "ahead of both entropies" if len(run.entropies) > 1 else "ahead of entropy"
    axes.axvspan(0, mean_to_beat(run), color=GREEN, alpha=0.1, lw=0, label=label)
    mark_entropies(axes.axvline, run, "mean")
    for entropy in run.entropies.values():
        height = entropy.get(y, float("nan"))
        axes.plot(entropy["mean"], height, "*", ms=12, color=RED, mec="white", zorder=7)
    if optimum := run.references["optimum"]:
        label = f"the optimum ({optimum:.3f})"
        axes.axvline(optimum, color=INK, linestyle=":", lw=1.2, label=label)


def mean_to_beat(run: Run) -> float:
    """Return the mean guesses of the stronger entropy."""
    return float(min(entropy["mean"] for entropy in run.entropies.values()))
