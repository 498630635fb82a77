"""The commands `run`, `study`, `resume`, `report` and `notebooks`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, echo

from evolve.cli import options
from evolve.errors import EvolveError, StorageError, unknown

Out = Annotated[Path | None, Option(metavar="DIR", help="A new folder [default: under runs/].")]
Folder = Annotated[Path, Argument(metavar="DIR", help="The folder of a run or a study.")]
Workers = Annotated[int | None, Option(metavar="N", help="Local processes [default: all cores].")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Use this Dask scheduler.")]
NoReport = Annotated[
    bool, Option("--no-report", help="Leave the tables, figures and page to `evolve report`.")
]

_HUMAN_SHARES = {"answers": 0, "human": 1}  # for each value of --targets


def run(
    experiment: Annotated[str, Argument(help="A shipped experiment or a TOML file.")] = "basic",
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
    weights: options.Weights = None,
    history: options.History = None,
    length: options.Length = None,
    column: options.Column = None,
    language: options.Language = None,
    ignore_accents: options.IgnoreAccents = False,
    alphabet: options.Alphabet = None,
    hard: options.Hard = False,
    feedback: options.Feedback = None,
    turns: options.Turns = None,
    consistent: options.Consistent = False,
    opener: options.Opener = None,
    loss_penalty: options.LossPenalty = None,
    no_report: NoReport = False,
    json: options.Json = False,
) -> None:
    """Evolve a population, and print its champion beside entropy."""
    from evolve.runs.settings.sources import parse_assignments
    from evolve.workflows.one_run import create_run, prepare

    if targets and targets not in _HUMAN_SHARES:
        raise EvolveError(unknown("targets", targets, _HUMAN_SHARES))
    flags = {
        "seed": seed,
        "boss": boss,
        "human_share": _HUMAN_SHARES.get(targets or ""),
        "lists": lists,
        "answers": answers,
        "guesses": guesses,
        "weights": weights,
        "history": history,
        "length": length,
        "column": column,
        "language": language,
        "ignore_accents": ignore_accents or None,
        "alphabet": alphabet,
        "hard": hard or None,
        "feedback": feedback,
        "turns": turns,
        "consistent": consistent or None,
        "opener": opener,
        "loss_penalty": loss_penalty,
    }
    # A flag that was not given is None, and leaves the experiment's own setting alone.
    given = {key: value for key, value in flags.items() if value is not None}
    settings = parse_assignments(assignments or []) | given
    problem, notices = prepare(experiment, settings, threads)
    folder = create_run(problem, notices, out)
    _finish_and_print(folder, json=json, report=not no_report, threads=threads)


def study(
    study: Annotated[str, Argument(help="A shipped study or a TOML file.")],
    out: Out = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    no_report: NoReport = False,
    json: options.Json = False,
) -> None:
    """Run many seeds and settings, and compare them."""
    from evolve.workflows.many_runs import create_study

    folder = create_study(study, out, workers, scheduler)
    _finish_and_print(folder, json=json, report=not no_report, workers=workers, scheduler=scheduler)


def resume(
    folder: Folder,
    generations: Annotated[int | None, Option(metavar="N", help="Extend a run to N.")] = None,
    evaluations: Annotated[int | None, Option(metavar="N", help="Extend a run to N.")] = None,
    threads: options.Threads = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    repair: Annotated[bool, Option("--repair", help="Go on from before any damage.")] = False,
    plugin: options.Plugins = None,
    no_report: NoReport = False,
    json: options.Json = False,
) -> None:
    """Continue a stopped run or study, or extend a finished run."""
    options.load_plugins(plugin)
    _finish_and_print(
        folder,
        json=json,
        report=not no_report,
        generations=generations,
        evaluations=evaluations,
        threads=threads,
        workers=workers,
        scheduler=scheduler,
        repair=repair,
    )


def report(
    folder: Folder,
    animate: Annotated[bool, Option("--animate", help="Also make a GIF of the drift.")] = False,
    all_figures: Annotated[bool, Option("--all", help="Draw every figure of a run.")] = False,
    format: Annotated[str, Option(metavar="png|svg|pdf", help="Also write figures so.")] = "png",
    plugin: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """Redraw the tables and figures of a run or a study."""
    from evolve.cli import output, search_output
    from evolve.workflows import reporting

    options.load_plugins(plugin)
    page, failures = reporting.report_with_failures(folder, animate, format.lower(), all_figures)
    if json:
        output.print_json({"out": str(folder), "report": str(page)})
    else:
        search_output.print_where(folder)
    _exit_if_any_failed(failures)


def notebooks(folder: Annotated[Path, Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Copy the notebooks, with their tables and experiments, to a folder of your own."""
    from evolve.workflows.notebooks import copy_notebooks

    print(f"The notebooks are in {copy_notebooks(folder)}. Open them in any Jupyter front end.")


@contextmanager
def _resumable(folder: Path) -> Iterator[None]:
    """Say how to go on if the user or the disk stops the work."""
    from evolve.workflows.resuming import resume_command

    try:
        yield
    except (KeyboardInterrupt, OSError, StorageError):
        echo(f"Stopped. Continue with: {resume_command(folder)}", err=True)
        raise


def _finish_and_print(folder: Path, *, json: bool, report: bool, **how: Any) -> None:
    """Carry a run or a study to its end. `how` holds the other arguments of `evolve.resume`."""
    from evolve.analysis.frames.run_frames import Run
    from evolve.cli import output, search_output
    from evolve.workflows import resuming

    with _resumable(folder), output.progress_bar("Evolving") as watch:
        finished = resuming.resume_watched(folder, watch, report=report, **how)
    if json:
        output.print_json(finished.summary)
    elif isinstance(finished, Run):
        search_output.print_run(finished, has_report=report)
    else:
        search_output.print_study(finished, has_report=report)
    _exit_if_any_failed(finished.summary.get("failures", []))
    if not finished.finished:
        raise Exit(1)


def _exit_if_any_failed(failures: list[dict[str, Any]]) -> None:
    from evolve.runs.folders.study_folder import run_title

    for failure in failures:
        echo(f"failed: {run_title(failure)}: {failure['error']}", err=True)
    if failures:
        raise Exit(1)
