"""A report must not outlive the results that it shows."""

from pathlib import Path

from evolve.analysis.figures.charts import CHART_NAMES
from evolve.analysis.figures.style import FORMATS
from evolve.analysis.reports.page import FIGURES_FOLDER, REPORT_FILE
from evolve.analysis.reports.run_report import ANIMATION_FILE, HISTORY_FILE
from evolve.analysis.reports.study_report import TABLE_FILES
from evolve.runs.folders.study_folder import is_study


def remove_report(folder: Path) -> None:
    """Delete what a report of a run or a study may have written, and no file of the user's."""
    figures = [f"{name}.{kind}" for name in CHART_NAMES for kind in FORMATS]
    for name in (*figures, ANIMATION_FILE):
        (folder / FIGURES_FOLDER / name).unlink(missing_ok=True)
    tables = TABLE_FILES if is_study(folder) else [HISTORY_FILE]
    for name in (REPORT_FILE, *tables):
        (folder / name).unlink(missing_ok=True)
