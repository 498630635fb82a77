"""Printing: results on stdout, progress on stderr, and users' text never read as markup."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from evolve.games.rules import Rules
from evolve.games.words import Script

if TYPE_CHECKING:
    from evolve.progress import Progress, Watcher


def console(*, stderr: bool = False) -> Console:
    """Return a console. A file or a pipe gets lines as long as they need to be."""
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 200
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def print_json(document: object) -> None:
    """Print the one document of --json."""
    print(json.dumps(document, indent=2))


def save_files(result: Any, csv: Path | None, plot: Path | None) -> None:
    """Write what --csv and --plot ask for, of a result that has a table and a figure."""
    if plot:
        from evolve.analysis.figures.style import save

        save(result.figure(), plot)
    if csv:
        from evolve.analysis.tables import save_csv

        save_csv(result.table(), csv)


def print_table(
    title: str,
    columns: Sequence[str],
    rows: Iterable[Sequence[str | Text]],
    justify: Literal["left", "right"] = "right",
) -> None:
    """Print a table whose first column names the rows."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, column in enumerate(columns):
        table.add_column(column, justify="left" if place == 0 else justify, overflow="fold")
    for row in rows:
        table.add_row(*row)
    if title:
        console().print(title, style="bold")
    console().print(table, "")


def number(value: float) -> str:
    """Format a count, which against the boss is an expectation."""
    return f"{value:,}" if isinstance(value, int) else f"{value:,.1f}"


def signed(value: float) -> str:
    """Format a difference between counts."""
    return f"{value:+,}" if isinstance(value, int) else f"{value:+z,.1f}"


def print_scores(
    title: str, scores: Sequence[Mapping[str, Any]], script: Script, rules: Rules
) -> None:
    """Print scores side by side."""
    rows = (
        [
            score["solver"],
            script.capitals(score["opener"]),
            number(score["total"]),
            f"{score['mean']:.4f}",
            number(score["losses"]),
            f"{score['solve_rate']:.2%}",
            "lost" if score["lost_words"] else str(score["worst"]),
        ]
        for score in scores
    )
    columns = ["solver", "opener", "total", "mean", "losses", "solved", "worst"]
    print_table(f"{title}: {scores[0]['games']:,} games, {rules.loss_clause}", columns, rows)


@contextmanager
def progress_bar(label: str) -> Iterator["Watcher"]:
    """Show progress on stderr."""
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.fields[note]}", markup=False),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=console(stderr=True), refresh_per_second=5) as bar:
        task = bar.add_task(label, total=None, note="")

        def watch(now: "Progress") -> None:
            bar.update(task, completed=now.done, total=now.total, note=now.note)

        try:
            yield watch
        finally:
            if bar.tasks[0].total is None:  # refused before any work: leave no empty bar behind
                bar.remove_task(task)
