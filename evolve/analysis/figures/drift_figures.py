"""Drift: how a population's play changes, as a cloud of agents that moves.

Across is an agent's mean guesses. Up is a second measure, chosen to vary in that run.
"""

import io
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patheffects import withStroke
from PIL import Image

from evolve.analysis.figures.charts import chart
from evolve.analysis.figures.drift_stage import Stage, mean_to_beat, set_stage
from evolve.analysis.figures.parts import spread_generations
from evolve.analysis.figures.style import BLUE, GREY, INK, Figure, styled
from evolve.analysis.frames.run_frames import Run
from evolve.errors import EvolveError
from evolve.games.rules import MAX_TURNS

_SNAPSHOTS = 6
_FRAMES = 48
_GIF_COLOURS = 255  # and one for a pixel that stays as it was
_RARE = 0.1  # a share of games too small to tell agents apart
_FIRST_PAUSE_MS = 1200
_PAUSE_MS = 200
_LAST_PAUSE_MS = 3000
_WINS = {f"won_in_{turn}": f"Games won on guess {turn}" for turn in range(3, MAX_TURNS + 1)}
LABELS = {
    "solve_rate": "Games won",
    **_WINS,
    "won_in_3": "Games won on the third guess",
    "won_in_4": "Games won on the fourth guess",
    "human_mean": "Mean guesses on human targets",
    "fitness": "Fitness",
}


def second_measure(agents: pd.DataFrame) -> str:
    """Return the solve rate where agents lose enough games to differ in it, and else another."""
    if agents["solve_rate"].quantile(0.25) < 0.998 and agents["solve_rate"].nunique() > 4:
        return "solve_rate"
    wins = agents.filter(list(_WINS)).median()
    if len(wins):  # format 1 has no histograms, and a short game no third turn
        common = wins.index[wins > _RARE]  # early wins are rare against the boss, or under counts
        return str(common[0] if len(common) else wins.idxmax())
    return "human_mean" if agents["human_mean"].notna().any() else "fitness"


def _second_measure_at_the_end(agents: pd.DataFrame) -> str:
    """The close-up is of the last generation, so that must differ in it."""
    return second_measure(agents[agents["generation"] == agents["generation"].max()])


def _on_all_words(run: Run, numbers: list[int]) -> pd.DataFrame | None:
    """Play a sampled run's agents again, as the luck of a sample moves them more than evolution."""
    try:
        objective = run.assembly().objective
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
    elif run.varying_targets:
        label += f" on {run.varying_targets}"
    if run.experiment.boss is not None:
        label += " to expect against the boss"
    return f"{label} ({run.rules.loss_clause}; left is better)"


def _standing(run: Run, now: pd.DataFrame, *, on_all_words: bool) -> str:
    """Say how a generation plays. On a sample, beating entropy's mean would be mostly luck."""
    standing = f"median {now['mean'].median():.3f}"
    if on_all_words:
        ahead = (now["mean"] < mean_to_beat(run)).sum()
        standing += f"; {ahead} of {len(now)} are in the green"
    return standing


@chart(
    "How the population's play changed. On the left are some generations from first to last, a "
    "dot for each agent. On the right is a close-up of the end, with earlier generations in grey. "
    "An agent in the green zone needs fewer guesses than any entropy that is marked."
)
def drift(run: Run) -> Figure:
    """Draw a few generations on one pair of axes, and a close-up of the last beside them."""
    numbers = spread_generations(run, _SNAPSHOTS, evenness=3)
    replayed = _on_all_words(run, numbers) if run.varying_targets else None
    agents = run.measures(numbers) if replayed is None else replayed
    y = _second_measure_at_the_end(agents)
    figure = Figure(figsize=(11.5, 4.9))
    stage = set_stage(figure, run, agents, y, _x_label(run, replayed=replayed is not None))
    generations = dict(list(agents.groupby("generation")))
    medians = agents.groupby("generation")[["mean", y]].median()
    colours = mpl.colormaps["viridis"](np.linspace(0, 0.9, len(numbers)))[::-1]  # dark is last
    for number, colour in zip(numbers, colours, strict=True):
        now = generations[number]
        dots: dict[str, Any] = {"s": 16, "alpha": 0.7, "lw": 0}
        stage.journey.scatter(
            now["mean"], now[y], color=colour, label=f"generation {number}", **dots
        )
        in_close_up = colour if number == numbers[-1] else GREY
        stage.close_up.scatter(now["mean"], now[y], color=in_close_up, **dots)
    journey = stage.journey
    if len(numbers) > 1:
        journey.plot(medians["mean"], medians[y], color=INK, lw=1.2, label="path of the median")
        halo = [withStroke(linewidth=3.5, foreground="white")]  # to stand out in a crowd
        journey.scatter(
            medians["mean"], medians[y], s=50, c=colours, ec=INK, path_effects=halo, zorder=5
        )

    on_all_words = replayed is not None or not run.varying_targets
    standing = _standing(run, generations[numbers[-1]], on_all_words=on_all_words)
    stage.close_up.set_title(f"Generation {numbers[-1]}:\n{standing}", fontsize=10)
    journey.set_title(_journey_title(medians["mean"]), fontsize=10)
    journey.set_ylabel(LABELS[y])
    figure.legend(*journey.get_legend_handles_labels(), loc="outside right center", fontsize=9)
    return figure


def _journey_title(medians: "pd.Series[float]") -> str:
    if len(medians) == 1:
        return "The run's one generation"
    first = medians.iloc[0]
    last = medians.iloc[-1]
    return f"The whole run:\nthe median goes from {first:.3f} to {last:.3f} guesses"


@styled
def drift_animation(run: Run) -> bytes:
    """Return a GIF of the population: every generation of a short run, or some of a long one."""
    agents = run.measures(spread_generations(run, _FRAMES, evenness=20))
    y = _second_measure_at_the_end(agents)
    figure = Figure(figsize=(8.8, 4.6), dpi=100)
    stage = _animated_stage(figure, run, agents, y)
    canvas = FigureCanvasAgg(figure)
    heading = figure.suptitle("Generation", x=0.01, ha="left", fontsize=12)
    frames = []
    for number, now in agents.groupby("generation"):
        before = agents[agents["generation"].lt(number)]
        for axes in stage:
            earlier, current = axes.collections
            earlier.set_offsets(before[["mean", y]].to_numpy())
            current.set_offsets(now[["mean", y]].to_numpy())
        standing = _standing(run, now, on_all_words=not run.varying_targets)
        heading.set_text(f"Generation {number}: {standing}")
        pixels, size = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
        figure.set_layout_engine("none")  # so that the axes hold still
        frames.append(Image.frombytes("RGBA", size, pixels).convert("RGB"))
    return _gif(frames)


def _animated_stage(figure: Figure, run: Run, agents: pd.DataFrame, y: str) -> Stage:
    """Return the stage, with two clouds in each panel that have no agents yet."""
    stage = set_stage(figure, run, agents, y, _x_label(run))
    for axes in stage:
        axes.scatter([], [], s=7, color=GREY, alpha=0.25, lw=0, label="earlier agents")
        axes.scatter([], [], s=22, color=BLUE, alpha=0.8, lw=0, label="an agent")
    stage.journey.set_ylabel(LABELS[y])
    handles, labels = stage.journey.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=3, fontsize=9)
    return stage


def _gif(frames: list[Image.Image]) -> bytes:
    """With one palette for all frames, each need store only the pixels that changed."""
    palette = frames[-1].quantize(_GIF_COLOURS, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    pauses = [_PAUSE_MS] * len(frames)
    pauses[0] = _FIRST_PAUSE_MS
    pauses[-1] = _LAST_PAUSE_MS
    gif = io.BytesIO()
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=pauses, loop=0)
    return gif.getvalue()
