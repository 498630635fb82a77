"""Drift: how a population's play changes, as a cloud of agents that moves.

Across is an agent's mean guesses. Up is a second measure, chosen to vary in that run.
"""

import io
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import Rectangle
from PIL import Image

from evolve.analysis.figures.charts import chart
from evolve.analysis.figures.parts import some_generations
from evolve.analysis.figures.style import BLUE, GREY, INK, Figure, colour_of, styled
from evolve.analysis.frames.run_frames import Run
from evolve.errors import EvolveError

_SNAPSHOTS = (0, 0.1, 0.35, 1)  # shares of the run, most of whose drift is early
_FRAMED = 0.93  # of the agents: immigrants and bad mutants would squeeze the rest into a corner
_NEAR = 0.6  # of a frame's size: a mark further outside than this is shown at the edge
_RARE = 0.1  # a share of games too small to tell agents apart
_LEAST_SPAN = 0.002
_LAST_PAUSE_MS = 2000
_SHARES = ("solve_rate", "won_in_3", "won_in_4")
LABELS = {
    "solve_rate": "Games won",
    "won_in_3": "Games won on the third guess",
    "won_in_4": "Games won on the fourth guess",
    "human_mean": "Mean guesses on human targets",
    "fitness": "Fitness",
}

Span = tuple[float, float]


def second_measure(agents: pd.DataFrame) -> str:
    """Return the solve rate where agents lose enough games to differ in it, and else another."""
    if agents["solve_rate"].quantile(0.25) < 0.998 and agents["solve_rate"].nunique() > 4:
        return "solve_rate"
    if "won_in_3" in agents:  # format 1 has no histograms, and a short game no third turn
        is_rare = agents["won_in_3"].median() <= _RARE  # as it is against the boss
        return "won_in_4" if is_rare and "won_in_4" in agents else "won_in_3"
    return "human_mean" if agents["human_mean"].notna().any() else "fitness"


def _span(
    values: "pd.Series[float]", mark: float | None, cut: Literal["lowest", "highest", "both"]
) -> Span:
    """Return the limits of an axis: around all but the values cut off, and a mark if it is near."""
    left_out = 1 - _FRAMED
    quantiles = {
        "lowest": [left_out, 1],
        "highest": [0, 1 - left_out],
        "both": [left_out / 2, 1 - left_out / 2],
    }
    low, high = values.quantile(quantiles[cut])
    reach = _NEAR * max(high - low, _LEAST_SPAN)
    if mark is not None and low - reach <= mark <= high + reach:
        low = min(low, mark)
        high = max(high, mark)
    margin = 0.08 * max(high - low, _LEAST_SPAN)
    return low - margin, high + margin


def _frame(axes: Axes, run: Run, agents: pd.DataFrame, y: str) -> tuple[Span, Span]:
    """Zoom to the agents, and mark entropy and the optimum: at the edge, if they are far."""
    entropy = run.references["entropy"]
    x_span = _span(agents["mean"], entropy["mean"], cut="highest")
    y_span = _span(agents[y], entropy.get(y), cut="lowest" if y in _SHARES else "both")
    axes.set(xlim=x_span, ylim=y_span)
    axes.locator_params(nbins=4)
    if y in _SHARES:
        axes.yaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 3):g}%")

    look: dict[str, Any] = {"clip_on": False, "zorder": 5, "linestyle": "none", "mec": "white"}
    entropy_x = entropy["mean"]
    entropy_y = entropy.get(y, np.mean(y_span))
    arrow = _arrow_towards(entropy_x, entropy_y, x_span, y_span)
    axes.plot(
        np.clip(entropy_x, *x_span),
        np.clip(entropy_y, *y_span),
        marker=arrow or "*",
        ms=10 if arrow else 15,
        color=colour_of("entropy"),
        **look,
    )
    optimum = run.references["optimum"]
    if optimum and optimum >= x_span[0]:
        axes.axvline(optimum, color=colour_of("search"), linestyle=":")
    elif optimum:
        axes.plot(x_span[0], y_span[0], "<", ms=8, color=colour_of("search"), **look)
    return x_span, y_span


def _arrow_towards(x: float, y: float, x_span: Span, y_span: Span) -> str | None:
    """Return the marker that points out of a frame to a point, unless that is inside."""
    left, right = x_span
    bottom, top = y_span
    if x < left:
        return "<"
    if x > right:
        return ">"
    if y < bottom:
        return "v"
    if y > top:
        return "^"
    return None


def _label_marks(axes: Axes, run: Run, y: str) -> None:
    """Put entropy and the optimum in the legend, by plotting no points under their labels."""
    entropy = run.references["entropy"]
    place = f"{entropy['mean']:.3f}"
    if y in _SHARES and y in entropy:
        place += f", {entropy[y]:.1%}"
    axes.plot([], [], "*", ms=11, color=colour_of("entropy"), label=f"entropy ({place})")
    if optimum := run.references["optimum"]:
        axes.plot([], [], "<:", color=colour_of("search"), label=f"the optimum ({optimum:.3f})")


def _on_all_words(run: Run, numbers: list[int]) -> pd.DataFrame | None:
    """Play a sampled run's agents again, as the luck of a sample moves them more than evolution."""
    try:
        objective = run.problem().objective
    except EvolveError:
        return None
    return pd.DataFrame(
        {"generation": stored.number, **measures}
        for stored in run.read(numbers)
        for measures in objective.measure(stored.genomes)
    )


def _x_label(run: Run, *, replayed: bool = False) -> str:
    label = "Mean guesses"
    if replayed:
        label += ", played again on all training words"
    elif run.experiment.sample:
        label += f" on {run.experiment.sample} fresh words"
    if run.experiment.boss is not None:
        label += " to expect against the boss"
    return f"{label} ({run.rules.loss_clause}; left is better)"


@chart(
    "How the population's play changed: each panel is framed on its own agents, and an "
    "arrow at the edge points to a mark that lies beyond."
)
def drift(run: Run) -> Figure:
    """Draw a few generations side by side, each framed on its own agents."""
    numbers = sorted({int(np.ceil(share * (run.generations - 1))) for share in _SNAPSHOTS})
    replayed = _on_all_words(run, numbers) if run.experiment.sample else None
    agents = run.measures(numbers) if replayed is None else replayed
    y = second_measure(agents)
    figure = Figure(figsize=(max(7.2, 2.9 * len(numbers)), 3.9))
    panels = figure.subplots(1, len(numbers), squeeze=False)[0]
    for place, (axes, number) in enumerate(zip(panels, numbers, strict=True)):
        if place > 0:
            before = agents[agents["generation"] == numbers[place - 1]]
            axes.scatter(before["mean"], before[y], s=10, color=GREY, alpha=0.45, lw=0)
        now = agents[agents["generation"] == number]
        axes.scatter(now["mean"], now[y], s=16, color=BLUE, alpha=0.65, lw=0)
        (left, right), (bottom, top) = _frame(axes, run, now, y)
        if place > 0:
            box = Rectangle((left, bottom), right - left, top - bottom, fill=False, ec=INK, lw=0.8)
            panels[place - 1].add_artist(box)
        best, median = now["mean"].quantile([0, 0.5])
        axes.set_title(f"Generation {number}\nbest {best:.3f}, median {median:.3f}", fontsize=10)
        axes.tick_params(labelsize=9)
    first = panels[0]
    first.set_ylabel(LABELS[y])
    first.plot([], [], "o", color=BLUE, label="an agent")
    first.plot([], [], ".", color=GREY, label="the panel before")
    first.plot([], [], "s", mfc="none", color=INK, label="the next panel's frame")
    _label_marks(first, run, y)
    figure.supxlabel(_x_label(run, replayed=replayed is not None), fontsize=10)
    figure.legend(loc="outside upper center", ncols=5 if len(numbers) > 2 else 3, fontsize=9)
    return figure


@styled
def _empty_stage(run: Run, agents: pd.DataFrame, y: str) -> Figure:
    """Return the animation's figure, with two clouds that have no agents yet."""
    figure = Figure(figsize=(7.2, 4), dpi=100)
    axes = figure.subplots()
    axes.scatter([], [], s=10, color=GREY, alpha=0.3, lw=0, label="earlier generations")
    axes.scatter([], [], s=26, color=BLUE, alpha=0.8, lw=0, label="an agent")
    _frame(axes, run, agents[agents["generation"].isin([0, run.generations - 1])], y)
    _label_marks(axes, run, y)
    axes.set(xlabel=_x_label(run), ylabel=LABELS[y], title="Generation")
    axes.legend(frameon=True, framealpha=1, loc="lower left", fontsize=9)
    return figure


def drift_animation(run: Run) -> bytes:
    """Return a GIF of the population, a frame a generation."""
    agents = run.measures(some_generations(run))
    y = second_measure(agents)
    figure = _empty_stage(run, agents, y)
    canvas = FigureCanvasAgg(figure)
    axes = figure.axes[0]
    earlier, current = axes.collections[:2]
    frames = []
    for generation, now in agents.groupby("generation"):
        earlier.set_offsets(agents.loc[agents["generation"].lt(generation), ["mean", y]].to_numpy())
        current.set_offsets(now[["mean", y]].to_numpy())
        axes.set_title(
            f"Generation {generation}: median {now['mean'].median():.2f} guesses", loc="left"
        )
        pixels, size = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
        figure.set_layout_engine("none")  # so that the axes hold still
        frames.append(Image.frombytes("RGBA", size, pixels).convert("RGB"))
    # Most of the drift is early, so the first frames stay longest.
    pauses = [max(150, 900 - 100 * place) for place in range(len(frames))]
    pauses[-1] = _LAST_PAUSE_MS
    gif = io.BytesIO()
    frames[0].save(gif, "GIF", save_all=True, append_images=frames[1:], duration=pauses, loop=0)
    return gif.getvalue()
