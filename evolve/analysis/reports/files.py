"""The files of a report, which must not outlive the results that they show.

Importing Matplotlib takes a tenth of a short run, so work without a report does not.
"""

from pathlib import Path

from evolve.runs.folders.study_folder import is_study

REPORT_FILE = "report.html"
FIGURES_FOLDER = "figures"
HISTORY_FILE = "generations.csv"
ANIMATION_FILE = "drift.gif"
OF_ANY_STUDY = ("results", "arms", "tests", "convergence", "attainment")
OF_PROBLEMS = ("ranks", "anytime")
IF_ANY = ("baselines", "lineage")
_STUDY_FILES = (
    *(f"{name}.csv" for name in (*OF_ANY_STUDY, *OF_PROBLEMS, *IF_ANY, "iohanalyzer")),
    *(f"{name}.tex" for name in ("arms", "tests", "ranks")),
)


def remove_report(folder: Path) -> None:
    """Delete what a report of a run or a study may have written, and no file of the user's."""
    if (folder / FIGURES_FOLDER).is_dir():
        _remove_figures(folder / FIGURES_FOLDER)
    tables = _STUDY_FILES if is_study(folder) else [HISTORY_FILE]
    for name in (REPORT_FILE, *tables):
        (folder / name).unlink(missing_ok=True)


def _remove_figures(folder: Path) -> None:
    from evolve.analysis.figures.catalog import chart_names
    from evolve.analysis.figures.style import FORMATS

    figures = [f"{name}.{kind}" for name in chart_names() for kind in FORMATS]
    for name in (*figures, ANIMATION_FILE):
        (folder / name).unlink(missing_ok=True)
