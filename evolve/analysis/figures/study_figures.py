"""The charts of a study: its arms side by side, with a panel for each problem."""

import math
from collections.abc import Callable
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogFormatter, PercentFormatter
from rich.cells import cell_len

from evolve.analysis.figures.charts import chart
from evolve.analysis.figures.fonts import can_draw
from evolve.analysis.figures.style import BLUE, INK, PALETTE, Figure, line_of
from evolve.analysis.frames.across_problems import ABOUT_TARGETS
from evolve.analysis.frames.problem_frames import ProblemFrames
from evolve.analysis.frames.study_frames import Study
from evolve.analysis.study_overview import METRICS
from evolve.analysis.tables import cell_text

_MOST_IN_A_LEGEND = 20
_MOST_PANELS = 24
_CURVES_SIZE = (8.4, 4.2)
_PANEL_HEIGHT = 2.6


@chart("Each dot is one seed. The table of tests says which arms can be told apart.")
def arms(study: Study) -> Figure:
    """Draw each seed's result, with its arm's median and interval."""
    names = study.plan.all_arms
    rows = range(len(names))
    height = 0.42 * min(len(names), 100)
    width = 9.6 if study.plan.baseline_scores else 7.2  # with their legend
    figure, panels = _panels(study, (width, 1.3 + height), panel_height=0.7 + height)
    for problem, axes in panels.items():
        for arm, values in problem.metric_by_arm.items():
            spread = np.linspace(-0.2, 0.2, len(values))  # so that equal results show apart
            heights = names.index(arm) + spread
            axes.scatter(values, heights, s=16, color=BLUE, alpha=0.6, linewidths=0)
        table = problem.arms
        axes.hlines(rows, table["low"], table["high"], color=INK)
        axes.scatter(table["median"], rows, marker="|", s=220, color=INK)
        axes.set_yticks(rows, [_cut(_shown("arm", name, names), 50) for name in names])
        axes.set_ylim(len(names) - 0.5, -0.5)
        _mark_baselines(axes.axvline, study, problem, study.metric)
    for on_the_right in figure.axes[1::2]:
        on_the_right.tick_params(labelleft=False)
    _label(figure, study, "Each seed, the median and its 95% interval", METRICS[study.metric].label)
    _add_legend(figure)
    return figure


@chart("How fast each arm improves.")
def convergence(study: Study) -> Figure:
    """Draw each arm's best fitness by evaluations, as the median and quartiles of its seeds."""
    figure, panels = _panels(study, _CURVES_SIZE, _PANEL_HEIGHT)
    for problem, axes in panels.items():
        scale = problem.unit.per_fitness
        for arm, band in problem.convergence.groupby("arm", sort=False):
            look = _look_of(str(arm), study)
            if problem.why_unlike("fitness", [*list(problem.runs)[:1], str(arm)]):
                look |= {"linestyle": "dotted", "label": f"{look['label']}\n (not comparable)"}
            marks = band["evaluations"]
            low, median, high = (band[name] * scale for name in ("q25", "median", "q75"))
            axes.plot(marks, median, marker="o" if marks.nunique() == 1 else "", **look)
            axes.fill_between(marks, low, high, color=look["color"], alpha=0.15, lw=0)
        _mark_baselines(axes.axhline, study, problem, "fitness", scale)
        axes.set_ylabel(f"Best {problem.unit.name}")
    _label(figure, study, "Median and middle half of seeds", "Evaluations")
    _add_legend(figure)
    return figure


@chart("How reliably each arm gets to one fitness, sampled arms apart.")
def attainment(study: Study) -> Figure | None:
    """Draw the share of each arm's seeds that have reached one fitness, by evaluations."""
    if study.attainment.empty:
        return None
    figure, panels = _panels(study, _CURVES_SIZE, _PANEL_HEIGHT)
    for problem, axes in panels.items():
        table = problem.attainment
        _draw_shares(axes, table, study, "Seeds")
        if problem.name is not None and table["target"].nunique() == 1:
            axes.set_title(f"{_cut(axes.get_title('left'), 30)}: {_target_of(problem)}")
    first = study.by_problem[0]
    reached = "their target"
    if not study.problems and study.attainment["target"].nunique() == 1:
        reached = f"{_target_of(first)} ({first.unit.name})"
    _label(figure, study, f"The seeds that have reached {reached}", "Evaluations")
    _add_legend(figure)
    return figure


def _target_of(problem: ProblemFrames) -> str:
    return cell_text(float(problem.attainment["target"].iloc[0] * problem.unit.per_fitness))


@chart(f"{ABOUT_TARGETS} Higher is better. Sampled runs are left out.")
def anytime(study: Study) -> Figure | None:
    """Draw the share of all (problem, seed, target) that each arm has reached, by evaluations."""
    table = study.anytime
    if table.empty:
        return None
    figure = Figure(figsize=_CURVES_SIZE)
    axes = figure.subplots()
    _draw_shares(axes, table, study, "Share of (problem, seed, target)")
    axes.set(xscale="log", xlabel="Evaluations")
    # The usual labels of a log axis are formulas, which our style shows as raw text.
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.xaxis.set_minor_formatter(LogFormatter(minor_thresholds=(2, 0.5)))
    pooled = table["problems"].iloc[0]
    axes.set_title(f"Targets reached, over {pooled} of {len(study.problems)} problems")
    _add_legend(figure)
    return figure


def _panels(
    study: Study, size: tuple[float, float], panel_height: float
) -> tuple[Figure, dict[ProblemFrames, Axes]]:
    """Return a figure of that size, or with problems a grid that has a titled panel for each."""
    problems = study.by_problem[:_MOST_PANELS]
    columns = min(len(problems), 2)
    rows = math.ceil(len(problems) / columns)
    figure = Figure(figsize=(9.6, 0.7 + rows * panel_height) if study.problems else size)
    panels = {}
    for place, problem in enumerate(problems, start=1):
        panels[problem] = figure.add_subplot(rows, columns, place)
        if problem.name is not None:
            panels[problem].set_title(_cut(_shown("problem", problem.name, study.problems), 40))
    return figure, panels


def _label(figure: Figure, study: Study, title: str, x_label: str) -> None:
    """Panels share one title and one label."""
    if not study.problems:
        figure.axes[0].set(title=title, xlabel=x_label)
        return
    if len(study.problems) > _MOST_PANELS:
        title += f", on the first {_MOST_PANELS} problems"
    figure.suptitle(title, x=0.01, ha="left")
    figure.supxlabel(x_label, fontsize="medium")


def _mark_baselines(
    draw_line: Callable[..., object],
    study: Study,
    problem: ProblemFrames,
    metric: str,
    scale: int = 1,
) -> None:
    """Draw each one's median over the seeds, in dashes that tell it from an arm."""
    names = list(study.baselines["arm"].unique())
    for name, values in problem.of_baselines(metric).items():
        whole = name + problem.as_for_first_arm(metric)
        label = f" {_cut(whole if can_draw(whole) else _shown('baseline', name, names), 40)}"
        draw_line(
            np.median(values) * scale, label=label, lw=1.2, **line_of(name, names.index(name))
        )


def _draw_shares(axes: Axes, table: pd.DataFrame, study: Study, y_label: str) -> None:
    for arm, curve in table.groupby("arm", sort=False):
        axes.step(curve["evaluations"], curve["share"], where="post", **_look_of(str(arm), study))
    axes.set(ylabel=y_label, ylim=(-0.03, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _look_of(arm: str, study: Study) -> dict[str, Any]:
    """Return an arm's label, and the colour that it has in every panel and figure."""
    colour = PALETTE[study.plan.all_arms.index(arm) % len(PALETTE)]
    name = _shown("arm", arm, study.plan.all_arms)
    lines = fill(name, _letters_in(name, 40))
    return {"color": colour, "label": f" {lines}"}  # with no space, a name such as "_a" is hidden


def stand_ins(study: Study) -> list[str]:
    """Return words such as "arm 2 is 交叉", for each name that the figures cannot show."""
    return [
        f"{_shown(kind, name, names)} is {name}"
        for kind, names in {"arm": study.plan.all_arms, "problem": study.problems}.items()
        for name in names
        if not can_draw(name)
    ]


def _shown(kind: str, name: str, names: list[str]) -> str:
    return name if can_draw(name) else f"{kind} {names.index(name) + 1}"


def _cut(name: str, width: int) -> str:
    return name[: _letters_in(name, width)]


def _letters_in(name: str, width: int) -> int:
    """Return how many of a name's letters fit a width. A Japanese one takes two places."""
    return width * len(name) // max(cell_len(name), len(name))


def _add_legend(figure: Figure) -> None:
    lines = {line.get_label(): line for axes in figure.axes for line in axes.lines}
    if lines:
        figure.legend(handles=list(lines.values())[:_MOST_IN_A_LEGEND], loc="outside right upper")
