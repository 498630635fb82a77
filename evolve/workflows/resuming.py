"""Carrying a stored run or study on."""

import shlex
from pathlib import Path
from typing import Any

from evolve.agents.usercode.loaded import NotLoadedError
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.frames.study_frames import Study
from evolve.errors import EvolveError
from evolve.files import PathLike
from evolve.progress import Watcher, notebook_progress
from evolve.runs.execution.stored_code import plugins_for
from evolve.runs.folders.study_folder import is_study
from evolve.workflows.many_runs import continue_study, warn_of_failures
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
        done = resume_watched(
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
    if isinstance(done, Study):
        warn_of_failures(done)
    return done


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
