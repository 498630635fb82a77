"""How a population's play changes: on two measures that vary in that run."""

import io
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import Rectangle
from PIL import Image

from evolve.analysis.figures.run_figures import some_generations
from evolve.analysis.figures.style import BLUE, GREY, INK, Figure, colour_of, styled
from evolve.analysis.frames.run_frames import Run
from evolve.errors import EvolveError

_SNAPSHOTS = (0, 0.1, 0.35, 1)  # shares of the run, most of whose drift is early
_FRAMED = 0.93  # of the agents: immigrants and bad mutants would squeeze the rest into a corner
_NEAR = 0.6  # frames; a mark further off than this stands at the edge
_RARE = 0.1  # as a win in three is against the boss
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
    if "won_in_3" in agents:  # format 1 has no histograms
        return "won_in_3" if agents["won_in_3"].median() > _RARE else "won_in_4"
    return "human_mean" if agents["human_mean"].notna().any() else "fitness"


def _span(values: "pd.Series[float]", mark: float | None = None, *, tail: int = 0) -> Span:
    """Frame most of the values, cutting only on the side of `tail`, and a mark if it is near."""
    cut = (1 - _FRAMED) / (1 if tail else 2)
    low, high = values.quantile([cut * (tail <= 0), 1 - cut * (tail >= 0)])
    size = max(high - low, 0.002)
    if mark is not None and low - _NEAR * size <= mark <= high + _NEAR * size:
        low, high = min(low, mark), max(high, mark)
    margin = 0.08 * max(high - low, 0.002)
    return low - margin, high + margin


def _frame(axes: Axes, run: Run, agents: pd.DataFrame, y: str) -> tuple[Span, Span]:
    """Zoom to the agents, and mark entropy and the optimum: at the edge, if they are far."""
    entropy, optimum = run.references["entropy"], run.references["optimum"]
    xs = _span(agents["mean"], entropy["mean"], tail=1)
    ys = _span(agents[y], entropy.get(y), tail=-(y in _SHARES))
    axes.set(xlim=xs, ylim=ys)
    axes.locator_params(nbins=4)
    if y in _SHARES:
        axes.yaxis.set_major_formatter(lambda share, _: f"{round(100 * share, 3):g}%")
    x, height = entropy["mean"], entropy.get(y, np.mean(ys))
    at = np.clip(x, *xs), np.clip(height, *ys)
    marker = (
        "<"
        if x < xs[0]
        else ">"
        if x > xs[1]
        else "v"
        if height < ys[0]
        else "^"
        if height > ys[1]
        else "*"
    )
    look: dict[str, Any] = {"clip_on": False, "zorder": 5, "linestyle": "none", "mec": "white"}
    axes.plot(
        *at, marker=marker, ms=15 if marker == "*" else 10, color=colour_of("entropy"), **look
    )
    if optimum and optimum >= xs[0]:
        axes.axvline(optimum, color=colour_of("search"), linestyle=":")
    elif optimum:
        axes.plot(xs[0], ys[0], "<", ms=8, color=colour_of("search"), **look)
    return xs, ys


def _label_marks(axes: Axes, run: Run, y: str) -> None:
    entropy, optimum = run.references["entropy"], run.references["optimum"]
    share = f", {entropy[y]:.1%}" if y in _SHARES and y in entropy else ""
    axes.plot(
        [],
        [],
        "*",
        ms=11,
        color=colour_of("entropy"),
        label=f"entropy ({entropy['mean']:.3f}{share})",
    )
    if optimum:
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
    experiment = run.experiment
    against = f" on {experiment.sample} fresh words" if experiment.sample else ""
    against = ", played again on all training words" if replayed else against
    against += " to expect against the boss" * (experiment.boss is not None)
    return f"Mean guesses{against} (a loss counts 8; left is better)"


@styled
def drift(run: Run) -> Figure:
    """Draw a few generations side by side, each framed on its own agents."""
    numbers = sorted({int(np.ceil(share * (run.generations - 1))) for share in _SNAPSHOTS})
    replayed = _on_all_words(run, numbers) if run.experiment.sample else None
    agents = run.measures(numbers) if replayed is None else replayed
    figure = Figure(figsize=(max(7.2, 2.9 * len(numbers)), 3.9))
    y, panels = second_measure(agents), figure.subplots(1, len(numbers), squeeze=False)[0]
    for place, (axes, number) in enumerate(zip(panels, numbers, strict=True)):
        now = agents[agents["generation"] == number]
        before = agents[agents["generation"] == (numbers[place - 1] if place else -1)]
        axes.scatter(before["mean"], before[y], s=10, color=GREY, alpha=0.45, lw=0)
        axes.scatter(now["mean"], now[y], s=16, color=BLUE, alpha=0.65, lw=0)
        (left, right), (low, high) = _frame(axes, run, now, y)
        if place:
            box = Rectangle((left, low), right - left, high - low, fill=False, ec=INK, lw=0.8)
            panels[place - 1].add_artist(box)
        best, median = now["mean"].quantile([0, 0.5])
        axes.set_title(f"Generation {number}\nbest {best:.3f}, median {median:.3f}", fontsize=10)
        axes.tick_params(labelsize=9)
    key = panels[0]
    key.set_ylabel(LABELS[y])
    key.plot([], [], "o", color=BLUE, label="an agent")
    key.plot([], [], ".", color=GREY, label="the panel before")
    key.plot([], [], "s", mfc="none", color=INK, label="the next panel's frame")
    _label_marks(key, run, y)
    figure.supxlabel(_x_label(run, replayed=replayed is not None), fontsize=10)
    figure.legend(loc="outside upper center", ncols=5 if len(numbers) > 2 else 3, fontsize=9)
    return figure


@styled
def _stage(run: Run, agents: pd.DataFrame, y: str) -> Figure:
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
    figure = _stage(run, agents, y)
    canvas, axes, frames = FigureCanvasAgg(figure), figure.axes[0], []
    earlier, current = axes.collections[:2]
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
    gif, pauses = io.BytesIO(), [max(150, 900 - 100 * n) for n in range(len(frames) - 1)] + [2000]
    frames[0].save(gif, "GIF", save_all=True, append_images=frames[1:], duration=pauses, loop=0)
    return gif.getvalue()
