"""What can be done with a stored run or study."""

import shlex
from pathlib import Path
from typing import Any

from evolve.agents.usercode.loaded import NotLoadedError
from evolve.analysis.figures.style import FORMATS, Figure
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.frames.study_frames import Study
from evolve.analysis.reports.page import Gallery
from evolve.analysis.reports.run_report import run_drawings, write_run_report
from evolve.analysis.reports.study_report import study_drawings, write_study_report
from evolve.errors import EvolveError, unknown
from evolve.files import PathLike
from evolve.progress import Watcher, notebook_progress
from evolve.runs.execution.stored_code import plugins_for
from evolve.runs.folders.study_folder import is_study, read_plan
from evolve.workflows.many_runs import continue_study
from evolve.workflows.one_run import continue_run


def resume(
    folder: PathLike,
    *,
    generations: int | None = None,
    evaluations: int | None = None,
    threads: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    repair: bool = False,
    report: bool = True,
) -> Run | Study:
    """Continue a stopped run or study, or extend a finished run.

    If it has code of the user's that this process lacks, call `load_plugin(folder)` first.

    Args:
        folder: A run or a study, or its folder.
        generations, evaluations: A run's new, greater length.
        threads, report: As for `run`.
        workers, scheduler: As for `study`.
        repair: Whether to set a run's damaged store aside, and go on from its sound generations.
            A study always does its damaged runs again.

    Example:
        >>> run = evolve.run(population=10, generations=2, report=False)
        >>> evolve.resume(run, generations=3).generations
        3
    """
    with notebook_progress("Resuming") as watch:
        return resume_watched(
            Path(folder),
            watch,
            generations=generations,
            evaluations=evaluations,
            threads=threads,
            workers=workers,
            scheduler=scheduler,
            repair=repair,
            report=report,
        )


def resume_watched(folder: Path, watch: Watcher | None, **how: Any) -> Run | Study:
    """Resume, telling `watch` of each step. `how` holds the other arguments of `resume`."""
    try:
        return _resume(folder, watch, **how)
    except NotLoadedError as error:
        calls = "; ".join(f"evolve.load_plugin({name!r})" for name in plugins_for(folder))
        raise EvolveError(
            f"{folder} names code that is never imported unasked. If you trust it, type:\n"
            f"  {resume_command(folder, **how)}\nIn Python, first call {calls}"
        ) from error


def resume_command(folder: Path, *, report: bool = True, **how: Any) -> str:
    """Return the command that resumes a folder, with its code and those arguments of `resume`."""
    words = ["evolve", "resume", str(folder)]
    for plugin in plugins_for(folder):
        words += ["--plugin", plugin]
    for key, value in (how | {"no-report": not report}).items():
        if value:
            words += [f"--{key}"] if value is True else [f"--{key}", str(value)]
    return shlex.join(words)


def _resume(
    folder: Path,
    watch: Watcher | None,
    generations: int | None = None,
    evaluations: int | None = None,
    threads: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    repair: bool = False,
    report: bool = True,
) -> Run | Study:
    lengths = {"generations": generations, "evaluations": evaluations}
    length = {key: value for key, value in lengths.items() if value is not None}
    if is_study(folder):
        if length:
            raise EvolveError(f"{folder} is a study; only a run can be extended")
        if threads:
            raise EvolveError("each of a study's workers plays on one thread; give workers instead")
        return continue_study(folder, workers, scheduler, watch, report=report)
    if workers or scheduler:
        raise EvolveError(f"workers and a scheduler are for studies, and {folder} is not one")
    return continue_run(folder, length, threads, report, watch, repair=repair)


def report(
    folder: PathLike, *, animate: bool = False, format: str = "png", all_figures: bool = False
) -> Path:
    """Redraw a folder's tables, figures and page, and return the page's path.

    Args:
        folder: A run or a study, or its folder.
        animate: Whether to add figures/drift.gif, for a run.
        format: "svg" or "pdf", to write each figure so as well.
        all_figures: Whether to draw every figure of a run, and not only the usual ones.

    Example:
        >>> evolve.report(evolve.run(population=10, generations=2, report=False)).name
        'report.html'
    """
    page, _ = report_with_failures(Path(folder), animate, format, all_figures)
    return page


def report_with_failures(
    folder: Path, animate: bool, format: str, all_figures: bool
) -> tuple[Path, list[dict[str, Any]]]:
    """Do as `report` does, and also return the runs that a study's report leaves out."""
    if format not in FORMATS:
        raise EvolveError(unknown("format", format, FORMATS))
    if not is_study(folder):
        run = Run(folder)
        return write_run_report(run, animate=animate, all_figures=all_figures, kind=format), []
    if animate:
        home = folder / ("problems" if read_plan(folder).problems else "arms")
        raise EvolveError(f"only a run can be animated; choose one under {home}")
    study = Study(folder)
    return write_study_report(study, format), study.failures


def figures(folder: PathLike) -> dict[str, Figure]:
    """Return the matplotlib figures of a run or a study, by name. A notebook shows one or all.

    Args:
        folder: A run or a study, or its folder.

    Example:
        >>> run = evolve.run(population=10, generations=2, report=False)
        >>> evolve.figures(run)["fitness"].savefig("fitness.pdf")
    """
    return Gallery.of(
        study_drawings(Study(folder)) if is_study(Path(folder)) else run_drawings(Run(folder))
    )
