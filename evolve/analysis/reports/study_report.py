"""The tables, figures and page of a study folder."""

from pathlib import Path

import numpy as np

from evolve.analysis.figures import algorithm_figures, study_figures
from evolve.analysis.figures.catalog import extra_charts
from evolve.analysis.figures.charts import Drawing
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.frames.study_frames import Study
from evolve.analysis.reports.page import write_page
from evolve.analysis.study_overview import METRICS, study_lead, study_tables
from evolve.analysis.tables import save_csv

_OF_ANY_STUDY = [study_figures.arms, study_figures.convergence, study_figures.attainment]


def study_drawings(study: Study) -> dict[str, Drawing]:
    """Return a study's figures by name."""
    if study.metric not in study.results:
        return {}
    drawings = {chart.name: chart.of(study) for chart in _OF_ANY_STUDY}
    lineage = algorithm_figures.lineage
    drawings[lineage.name] = lineage.of(
        _best_run(study), "The ancestors of the best run's champion."
    )
    for run in study.runs.values():
        for chart in extra_charts(run):
            if chart.caption_in_a_study and chart.name not in drawings:
                drawings[chart.name] = chart.of(run, chart.caption_in_a_study)
    return drawings


def write_study_report(study: Study, kind: str = "png") -> Path:
    """Write the CSV tables, the figures and report.html, and return the page's path."""
    for name in ("results", "arms", "tests", "convergence", "attainment"):
        save_csv(getattr(study, name), study.folder / f"{name}.csv")
    save_csv(study.trajectories, study.folder / "iohanalyzer.csv")
    if study.metric in study.results:
        save_csv(_best_run(study).lineage(), study.folder / "lineage.csv")
    return write_page(
        study.folder,
        title=study.name,
        lead=study_lead(study),
        tables=study_tables(study),
        figures=study_drawings(study),
        listings={},
        kind=kind,
    )


def _best_run(study: Study) -> Run:
    values = study.results[study.metric].to_numpy(np.float64)
    merits = values * METRICS[study.metric].better  # a sign, so that higher is better
    runs = list(study.runs.values())
    return runs[int(np.nanargmax(merits))]
