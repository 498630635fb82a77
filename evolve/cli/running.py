"""The commands `run`, `resume` and `report`."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from evolve.cli import options
from evolve.errors import EvolveError, StorageError, unknown

Out = Annotated[Path | None, Option(metavar="DIR", help="A new folder [default: under runs/].")]
Folder = Annotated[Path, Argument(metavar="DIR", help="The folder of a run or a study.")]


def run(
    experiment: Annotated[str, Argument(help="A shipped experiment or a TOML file.")] = "classic",
    out: Out = None,
    seed: Annotated[int | None, Option(metavar="N", help="The seed of every random draw.")] = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting.")
    ] = None,
    threads: options.Threads = None,
    boss: options.Boss = None,
    targets: Annotated[
        str | None,
        Option(metavar="answers|human", help="Train on these alone: human_share 0 or 1."),
    ] = None,
    lists: options.Lists = None,
    answers: options.Answers = None,
    guesses: options.Guesses = None,
    language: options.Language = None,
    hard: options.Hard = False,
    opener: options.Opener = None,
    json: options.Json = False,
) -> None:
    """Evolve a population, and print its champion beside entropy."""
    from evolve.runs.experiment import parse_assignments
    from evolve.workflows.running import create_run

    shares = {"answers": 0, "human": 1}
    if targets and targets not in shares:
        raise EvolveError(unknown("targets", targets, shares))
    flags = {
        "seed": seed,
        "boss": boss,
        "human_share": shares.get(targets or ""),
        "lists": lists,
        "answers": answers,
        "guesses": guesses,
        "language": language,
        "hard": hard or None,
        "opener": opener,
    }
    given = {key: value for key, value in flags.items() if value is not None}
    folder = create_run(experiment, out, parse_assignments(assignments or []) | given, threads)
    _continue_run(folder, {}, threads, json)


def resume(
    folder: Folder,
    generations: Annotated[int | None, Option(metavar="N", help="Extend a run to N.")] = None,
    evaluations: Annotated[int | None, Option(metavar="N", help="Extend a run to N.")] = None,
    threads: options.Threads = None,
    json: options.Json = False,
) -> None:
    """Continue a stopped run or study, or extend a finished run."""
    from evolve.workflows.stored import new_length

    _continue_run(folder, new_length(generations, evaluations), threads, json)


def report(
    folder: Folder,
    animate: Annotated[bool, Option("--animate", help="Also make a GIF of the drift.")] = False,
    json: options.Json = False,
) -> None:
    """Redraw the tables and figures of a run or a study."""
    from evolve.cli import output
    from evolve.workflows import stored

    page = stored.report(folder, animate=animate)
    if json:
        output.print_json({"out": str(folder), "report": str(page)})
    else:
        print_where(folder)


def print_where(folder: Path) -> None:
    """Say where a folder's plots are."""
    echo(f"Plots:  {folder / 'figures'}\nReport: {folder / 'report.html'}")


@contextmanager
def resumable(folder: Path) -> Iterator[None]:
    """Say how to go on if the user or the disk stops the work."""
    try:
        yield
    except (KeyboardInterrupt, OSError, StorageError):
        echo(f"Stopped. Continue with: evolve resume {shlex.quote(str(folder))}", err=True)
        raise


def _continue_run(folder: Path, length: dict[str, int], threads: int | None, json: bool) -> None:
    from evolve.analysis.run_report import score_groups
    from evolve.cli import output
    from evolve.workflows.running import continue_run

    with resumable(folder), output.progress_bar("Evolving") as watch:
        finished = continue_run(folder, length, threads, watch=watch)
    summary = finished.summary
    if json:
        output.print_json(summary)
        return
    genes = ([name, f"{value:.4g}"] for name, value in finished.champion.genes.items())
    output.print_table("The champion's genes", ["gene", "value"], genes)
    for title, scores in score_groups(finished).items():
        output.print_scores(title, scores)
    echo(f"Played {summary['games_played']:,} games in {summary['search_seconds']:.2f} s.")
    echo(f"Genome: {folder / 'champion.json'}")
    print_where(folder)
