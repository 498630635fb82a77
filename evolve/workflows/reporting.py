"""Drawing a stored run or study again."""

from pathlib import Path
from typing import Any

from evolve.analysis.figures.style import FORMATS, Figure
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.frames.study_frames import Study
from evolve.analysis.reports.page import Gallery
from evolve.analysis.reports.run_report import run_drawings, write_run_report
from evolve.analysis.reports.study_report import study_drawings, write_study_report
from evolve.errors import EvolveError, unknown
from evolve.files import PathLike
from evolve.runs.folders.study_folder import is_study, read_plan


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
