"""The look that the notebooks share."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from recipes import table

COLOURS = ["#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#777777"]
# As in the figures that evolve draws.
SOLVERS = {
    "champion": "#E69F00",
    "entropy": "#D55E00",
    "search": "#222222",
    "most-parts": "#009E73",
    "live": "#56B4E9",
    "classic": "#6A3D9A",
    "expected-size": "#7b4173",
    "minimax": "#cedb9c",
}

plt.rc("axes", prop_cycle=plt.cycler(color=COLOURS), grid=True, axisbelow=True, titlesize=11)
plt.rc("axes.spines", top=False, right=False)
plt.rc("axes.formatter", useoffset=False)
plt.rc("grid", color="#e8e8e8")
plt.rc("legend", frameon=False)
plt.rc("figure", figsize=(7.5, 3.8), dpi=90)
plt.rc("figure.constrained_layout", use=True)


def seeds(runs: pd.DataFrame, column: str, label: str, axes: Axes | None = None) -> Axes:
    """Draw a dot for each seed and a bar for the median, one row an arm."""
    groups = runs.groupby("arm", sort=False)[column]
    if axes is None:
        _, axes = plt.subplots(figsize=(7.5, 0.9 + 0.36 * len(groups)))
    for row, (_, values) in enumerate(groups):
        rows = row + np.linspace(-0.22, 0.22, len(values))
        axes.scatter(values, rows, s=16, color=COLOURS[0], alpha=0.65, linewidths=0)
        axes.scatter(values.median(), row, marker="|", s=260, color="black")
    axes.set_yticks(range(len(groups)), [name for name, _ in groups])
    axes.set(ylim=(len(groups) - 0.5, -0.5), xlabel=label)
    return axes


def entropies(draw_line: Callable[..., object]) -> None:
    """Mark entropy's total on the answers as usual, and from its best opener."""
    totals = table("headline").set_index("solver").total
    for solver, dashes in {"entropy": "--", "entropy --opener @10": "-."}.items():
        draw_line(totals[solver], color=SOLVERS["entropy"], linestyle=dashes, label=solver)


def spread(runs: pd.DataFrame, column: str = "total") -> pd.DataFrame:
    """Tabulate the seeds of each arm."""
    arms = runs.groupby("arm", sort=False)
    table = arms[column].agg(["size", "min", "median", "max"])
    if "opener" in runs:
        table["openers"] = arms.opener.agg(_tally)
    return table


def _tally(words: pd.Series) -> str:
    return ", ".join(f"{count} {word}" for word, count in words.value_counts().head(3).items())
