"""The two panels on which drift is shown, still or moving: the whole journey, and its end."""

from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from evolve.analysis.figures.stretching import Stretch
from evolve.analysis.figures.style import GREEN, INK, Figure, colour_of
from evolve.analysis.frames.run_frames import Run

_FRAMED = 0.8  # of the last generation: immigrants and bad mutants would squeeze the rest
_NEAR = 0.15  # of the journey's length: entropy is left out of a close-up that is further from it
_LEAST_MARGIN = 0.0005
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
    _frame_journey(journey, run, agents, y, ending=last["mean"].median())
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


def _frame_journey(axes: Axes, run: Run, agents: pd.DataFrame, y: str, ending: float) -> None:
    entropy = run.references["entropy"]
    best = min(agents["mean"].min(), entropy["mean"])
    low = min(best, run.references["optimum"] or best)
    high = max(agents["mean"].max(), entropy["mean"])
    final_spread = max(ending, entropy["mean"]) - best
    stretch = Stretch(low, high, best, width=2 * final_spread)
    if stretch.is_needed:
        stretch.apply(axes, "x")
        axes.set_xlabel(f"{axes.get_xlabel()}\nThe scale is stretched around the best scores")
    else:
        axes.set_xlim(_padded(low, high))
    heights = [agents[y].min(), agents[y].max(), entropy.get(y, agents[y].min())]
    axes.set_ylim(_padded(min(heights), max(heights)))


def _close_up_spans(
    run: Run, agents: pd.DataFrame, last: pd.DataFrame, y: str
) -> tuple[Span, Span]:
    """Return limits around most of the last generation, and around entropy if that is near."""
    entropy = run.references["entropy"]
    left, right = last["mean"].quantile([0, _FRAMED])
    reach = _NEAR * (agents["mean"].max() - agents["mean"].min())
    shows_entropy = left - reach <= entropy["mean"] <= right + reach
    if shows_entropy:
        left = min(left, entropy["mean"])
        lead = entropy["mean"] - left
        right = max(right, entropy["mean"] + lead / 2)  # with room to see the agents cross
    heights = list(agents.loc[agents["mean"].between(left, right), y])
    if shows_entropy and y in entropy:
        heights.append(entropy[y])
    return _padded(left, right), _padded(min(heights), max(heights))


def _padded(low: float, high: float) -> Span:
    margin = max(0.06 * (high - low), _LEAST_MARGIN)
    return low - margin, high + margin


def _mark_references(axes: Axes, run: Run, y: str) -> None:
    """Mark entropy, what is better than it, and any optimum, as far as they are in the frame."""
    entropy = run.references["entropy"]
    mean = entropy["mean"]
    colour = colour_of("entropy")
    axes.axvspan(0, mean, color=GREEN, alpha=0.1, lw=0, label="better than entropy")
    axes.axvline(mean, color=colour, linestyle="--", lw=1.2, zorder=4)
    axes.plot(
        mean,
        entropy.get(y, float("nan")),
        "*--",
        ms=14,
        lw=1.2,
        color=colour,
        mec="white",
        zorder=7,
        label=f"entropy ({mean:.3f})",
    )
    if optimum := run.references["optimum"]:
        label = f"the optimum ({optimum:.3f})"
        axes.axvline(optimum, color=colour_of("search"), linestyle=":", lw=1.2, label=label)
