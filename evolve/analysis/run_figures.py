"""The figures of one run."""

import io
import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.ticker import MaxNLocator, PercentFormatter
from PIL import Image

from evolve.analysis.run_frames import Run
from evolve.analysis.style import BLUE, GREEN, GREY, INK, ORANGE, RED, Figure, styled

_MOST_GENERATIONS = 100  # drawn agent by agent; a longer run is thinned evenly
_MOST_AGENTS = 60_000
_FATES = {"dead": GREY, "survivor": BLUE, "elite": ORANGE}


def some_generations(run: Run) -> list[int]:
    """Return all of a short run's generations, or as many as can be drawn, evenly spaced."""
    count = min(_MOST_GENERATIONS, max(2, _MOST_AGENTS // run.experiment.population))
    return sorted({round(number) for number in np.linspace(0, run.generations - 1, count).tolist()})


def _thinned(run: Run, *, normalised: bool = False) -> pd.DataFrame:
    return run.agents(some_generations(run), normalised=normalised)


def generation_axis(axes: Axes) -> None:
    """Label the x axis with whole generations."""
    axes.set_xlabel("Generation")
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


def _frame_cloud(axes: Axes, run: Run, agents: pd.DataFrame, share: float) -> None:
    """Mark entropy and the optimum, and zoom to the best `share` of `agents`."""
    entropy, optimum = run.references["entropy"], run.references["optimum"]
    marker: dict[str, Any] = {"s": 130, "edgecolors": "white", "zorder": 5}
    axes.scatter(
        entropy["mean"], entropy["solve_rate"], marker="*", c=RED, label="entropy", **marker
    )
    if optimum:
        axes.axvline(optimum, color=INK, linestyle=":", linewidth=1, label="optimum with no loss")
    left = min(agents["mean"].min(), entropy["mean"], optimum or math.inf)
    right = max(agents["mean"].quantile(share), entropy["mean"], left + 0.02)
    bottom = min(agents["solve_rate"].quantile(1 - share), entropy["solve_rate"], 0.998)
    axes.set_xlim(left - (right - left) * 0.05, right + (right - left) * 0.05)
    axes.set_ylim(bottom - (1 - bottom) * 0.05, 1 + (1 - bottom) * 0.06)
    axes.set(xlabel="Mean guesses (a loss counts 8)", ylabel="Solve rate")
    axes.yaxis.set_major_formatter(PercentFormatter(1))


@styled
def drift(run: Run) -> Figure:
    """Draw the population's cloud as it moves, whole and close up."""
    agents, figure = _thinned(run), Figure(figsize=(10, 4.2))
    centre = agents.groupby("generation")[["mean", "solve_rate"]].median()
    panels = figure.subplots(1, 2)
    for axes, share, title in zip(panels, (1, 0.85), ("Every agent", "Close up"), strict=True):
        cloud = axes.scatter(
            agents["mean"], agents["solve_rate"], c=agents["generation"], s=9, alpha=0.7, lw=0
        )
        axes.plot(centre["mean"], centre["solve_rate"], color=INK, lw=1, label="median agent")
        _frame_cloud(axes, run, agents, share)
        axes.set_title(title)
    panels[0].legend(loc="lower left", frameon=True, framealpha=1)
    figure.colorbar(cloud, ax=panels, label="Generation", pad=0.02, ticks=MaxNLocator(integer=True))
    return figure


@styled
def fitness(run: Run) -> Figure:
    """Draw the best and the median fitness against entropy's."""
    history, figure = run.history, Figure()
    axes, marker = figure.subplots(), "." if len(history) < 15 else ""
    axes.plot(history["generation"], history["best_fitness"], marker=marker, label="best")
    axes.plot(history["generation"], history["median_fitness"], marker=marker, label="median")
    axes.axhline(run.references["entropy"]["fitness"], color=RED, linestyle="--", label="entropy")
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
    by_generation = _thinned(run, normalised=True).groupby("generation")
    names = list(run.genes.index)
    columns = min(len(names), 4 if len(names) <= 16 else 6)
    rows = math.ceil(len(names) / columns)
    figure = Figure(figsize=(max(7.2, 2.6 * columns), 1.9 * rows + 0.7))
    levels = {q: by_generation[names].quantile(q) for q in (0.05, 0.25, 0.5, 0.75, 0.95)}
    for place, name in enumerate(names):
        axes, x = figure.add_subplot(rows, columns, place + 1), levels[0.5].index
        for low, high in ((0.05, 0.95), (0.25, 0.75)):
            axes.fill_between(x, levels[low][name], levels[high][name], color=BLUE, alpha=0.2, lw=0)
        axes.plot(x, levels[0.5][name], color=BLUE)
        axes.set_title(name.replace("_", " "), fontsize=9)
        axes.tick_params(labelsize=8)
        if place >= len(names) - columns:
            generation_axis(axes)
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


@styled
def _animation_stage(run: Run, agents: pd.DataFrame) -> Figure:
    figure = Figure(dpi=100)
    axes = figure.subplots()
    for fate, colour in _FATES.items():
        axes.scatter([], [], s=22, color=colour, alpha=0.8, lw=0, label=fate)
    _frame_cloud(axes, run, agents, 0.98)
    axes.legend(loc="lower left", frameon=True, framealpha=1)
    axes.set_title("Generation")
    return figure


def drift_animation(run: Run) -> bytes:
    """Return a GIF of the cloud, a frame a generation."""
    agents = _thinned(run)
    figure = _animation_stage(run, agents)
    canvas, axes, frames = FigureCanvasAgg(figure), figure.axes[0], []
    for generation, now in agents.groupby("generation"):
        for fate, dots in zip(_FATES, axes.collections, strict=False):
            dots.set_offsets(now.loc[now["fate"] == fate, ["mean", "solve_rate"]].to_numpy())
        axes.set_title(f"Generation {generation}", loc="left")
        pixels, size = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
        figure.set_layout_engine("none")  # so that the axes hold still
        frames.append(Image.frombytes("RGBA", size, pixels).convert("RGB"))
    gif, pauses = io.BytesIO(), [180] * (len(frames) - 1) + [2000]
    frames[0].save(gif, "GIF", save_all=True, append_images=frames[1:], duration=pauses, loop=0)
    return gif.getvalue()
