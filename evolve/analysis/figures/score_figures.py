"""Figures of solvers' scores."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from evolve.analysis.figures.style import INK, Figure, colour_of, styled
from evolve.arrays import Floats, Ints

Rows = Sequence[Mapping[str, Any]]
_RECENT_DAYS = 45
_LONGEST_NAME = 30
_MOST_WIDE_BARS = 16  # over more bars than this, the counts fit only upright


@styled
def histograms(scores: Rows) -> Figure:
    """Draw solvers' guess counts side by side."""
    figure = Figure()
    _draw_histograms(figure.subplots(), scores)
    return figure


@styled
def comparison(rows: Rows) -> Figure:
    """Draw the histograms, and each solver's difference from entropy with its interval."""
    figure = Figure(figsize=(max(11, 1.4 * len(rows) + 4), 4.4))
    left, right = figure.subplots(1, 2, width_ratios=(2, 1))
    _draw_histograms(left, rows)
    for place, row in enumerate(rows):
        paired = row["versus_entropy"]
        colour = colour_of(row["solver"])
        right.plot(paired["interval"], [place, place], color=colour, linewidth=2)
        right.plot(paired["mean"], place, "o", color=colour)
    right.axvline(0, color=INK, linewidth=0.8)
    right.set_yticks(range(len(rows)), [_short(row["solver"]) for row in rows])
    right.set_ylim(len(rows) - 0.5, -0.5)
    right.locator_params(axis="x", nbins=5)
    right.set(xlabel="Guesses a game (left is better)", title="Against entropy, 95% interval")
    return figure


def _draw_histograms(axes: Axes, scores: Rows) -> None:
    turns = len(scores[0]["histogram"])
    endings = [*map(str, range(1, turns + 1)), "lost"]
    width = 0.84 / len(scores)
    rotation = 90 if len(scores) * len(endings) > _MOST_WIDE_BARS else 0
    for place, score in enumerate(scores):
        offset = (place - (len(scores) - 1) / 2) * width
        bars = axes.bar(
            np.arange(len(endings)) + offset,
            [*score["histogram"], score["losses"]],
            width,
            color=colour_of(score["solver"]),
            edgecolor="white",
            label=f"{_short(score['solver'])} (mean {score['mean']:.4f})",
        )
        axes.bar_label(bars, fmt="{:,.0f}", fontsize=7, padding=2, rotation=rotation)
    axes.set_xticks(range(len(endings)), endings)
    axes.set(xlabel="Guesses", ylabel="Games", title=f"Guesses over {scores[0]['games']:,} games")
    axes.grid(axis="x", visible=False)
    axes.margins(y=0.12)
    axes.legend(fontsize=9)


@styled
def bucket_sizes(word: str, sizes: Sequence[int], expected: float) -> Figure:
    """Draw an opener's buckets, largest first."""
    figure = Figure()
    axes = figure.subplots()
    axes.bar(range(1, len(sizes) + 1), sizes, width=1)
    axes.axhline(
        expected, color=INK, linestyle="--", label=f"words left on average: {expected:.2f}"
    )
    axes.set(xlabel="Feedback pattern, by rank", ylabel="Answers")
    axes.set_title(f"{word} splits {sum(sizes):,} answers into {len(sizes)} buckets")
    axes.legend()
    return figure


@styled
def distances(rows: Rows, search: Floats) -> Figure:
    """Draw each solver's distance from `search` on each list, with the mean and its interval."""
    figure = Figure(figsize=(7.2, 1.4 + 0.5 * len(rows)))
    axes = figure.subplots()
    for place, row in enumerate(rows):
        heights = place + np.linspace(-0.25, 0.25, len(search))
        paired = row["versus_search"]
        colour = colour_of(row["solver"])
        axes.scatter(row["totals"] - search, heights, s=14, color=colour, alpha=0.6, linewidths=0)
        if paired["interval"]:
            axes.plot(paired["interval"], [place, place], color=INK)
        axes.plot(paired["mean"], place, "|", markersize=16, color=INK)
    axes.axvline(0, color=INK, linewidth=0.8)
    axes.set_yticks(range(len(rows)), [_short(row["solver"]) for row in rows])
    axes.set(ylim=(len(rows) - 0.5, -0.5), xlabel="Guesses more than search on a list")
    axes.set_title(f"Each of {len(search)} test lists, the mean and its 95% interval")
    return figure


@styled
def over_time(days: Sequence[date], costs: Sequence[tuple[str, Ints]], entropy: Ints) -> Figure:
    """Draw each solver's recent mean, and the guesses that it has taken more than entropy."""
    window = min(_RECENT_DAYS, max(1, len(days) // 4))
    when = np.array(days, "datetime64[D]")
    marker = "o" if len(days) < _RECENT_DAYS else ""
    figure = Figure(figsize=(8, 6))
    above, below = figure.subplots(2, sharex=True)
    for solver, own in costs:
        recent = np.convolve(own, np.ones(window) / window, "valid")
        label = f"{_short(solver)} (mean {own.mean():.3f})"
        above.plot(when[window - 1 :], recent, marker=marker, color=colour_of(solver), label=label)
        below.plot(when, (own - entropy).cumsum(), marker=marker, color=colour_of(solver))
    above.set(ylabel="Guesses a game", title=f"The mean of the last {window} days")
    below.set(ylabel="Guesses", title="In all, more than entropy (lower is better)")
    below.axhline(0, color=INK, linewidth=0.8)
    figure.legend(loc="outside lower center", ncols=min(len(costs), 3), fontsize=9)
    return figure


def _short(solver: str) -> str:
    """Return the end of a long name, which for a path is the part that tells it from others."""
    return solver[-_LONGEST_NAME:]
