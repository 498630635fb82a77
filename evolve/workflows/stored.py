"""What can be done with a stored folder."""

from pathlib import Path

from evolve.analysis.run import Run
from evolve.analysis.run_report import write_run_report
from evolve.files import PathLike
from evolve.workflows.running import continue_run


def resume(
    folder: PathLike,
    *,
    generations: int | None = None,
    evaluations: int | None = None,
    threads: int | None = None,
) -> Run:
    """Continue a stopped run, or extend a finished one to a greater length."""
    return continue_run(Path(folder), new_length(generations, evaluations), threads)


def report(folder: PathLike, *, animate: bool = False) -> Path:
    """Redraw a folder's tables, figures and page, and return the page's path."""
    return write_run_report(Run(folder), animate=animate)


def new_length(generations: int | None, evaluations: int | None) -> dict[str, int]:
    """Return whichever lengths are given, as settings."""
    lengths = {"generations": generations, "evaluations": evaluations}
    return {key: value for key, value in lengths.items() if value is not None}
