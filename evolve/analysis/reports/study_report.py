"""The tables, figures and page of a study folder."""

from pathlib import Path

from evolve.analysis.figures import algorithm_figures, study_figures
from evolve.analysis.figures.catalog import extra_charts
from evolve.analysis.figures.charts import Drawing
from evolve.analysis.figures.fonts import stand_in_notice
from evolve.analysis.frames.study_frames import Study
from evolve.analysis.reports import files
from evolve.analysis.reports.latex import latex_table
from evolve.analysis.reports.methods import study_methods
from evolve.analysis.reports.page import write_page
from evolve.analysis.study_overview import result_tables, study_lead, study_tables
from evolve.analysis.tables import save_csv
from evolve.files import write_atomically
from evolve.notices import notify

_OF_ANY_STUDY = [study_figures.arms, study_figures.convergence, study_figures.attainment]


def study_drawings(study: Study) -> dict[str, Drawing]:
    """Return a study's figures by name."""
    best_runs = {each.name: each.best_run for each in study.by_problem if each.best_run}
    if not best_runs:
        return {}
    charts = [study_figures.anytime, *_OF_ANY_STUDY] if study.problems else _OF_ANY_STUDY
    notes = []
    if stand_ins := study_figures.stand_ins(study):
        notes.append(stand_in_notice(stand_ins))
        notify(notes[0])
    drawings = {}
    for of_arms in charts:
        metric = study.metric if of_arms is study_figures.arms else "fitness"
        caption = " ".join([of_arms.caption, *_unlike_arms(study, metric), *notes])
        drawings[of_arms.name] = of_arms.of(study, caption)
    problem, best_run = next(iter(best_runs.items()))
    place = "" if problem is None else f" on {problem}"
    lineage = algorithm_figures.lineage
    if lineage.name in best_run.extra_figures:  # which it is not, if agents have no parents
        caption = f"The ancestors of the best run's champion{place}."
        drawings[lineage.name] = lineage.of(best_run, caption)
    for key, run in study.runs.items():
        for chart in extra_charts(run):
            if chart.caption_in_a_study and chart.name not in drawings:
                place = f" The problem is {key[0]}." if study.problems else ""
                drawings[chart.name] = chart.of(run, chart.caption_in_a_study + place)
    return drawings


def _unlike_arms(study: Study, metric: str) -> list[str]:
    """Return a sentence for a figure's caption if some of its arms cannot be compared."""
    reasons = filter(None, (problem.why_unlike(metric) for problem in study.by_problem))
    return [f"Some arms cannot be compared: {reason}." for reason in dict.fromkeys(reasons)]


def write_study_report(study: Study, kind: str = "png") -> Path:
    """Write the CSV and LaTeX tables, the figures and report.html, and return the page's path."""
    names = list(files.OF_ANY_STUDY)
    if study.problems:
        names += files.OF_PROBLEMS
    names += [name for name in files.IF_ANY if len(getattr(study, name))]
    for name in names:
        save_csv(getattr(study, name), study.folder / f"{name}.csv")
    save_csv(study.trajectories, study.folder / "iohanalyzer.csv")
    for name, (caption, table) in result_tables(study).items():
        write_atomically(study.folder / f"{name}.tex", latex_table(table, caption, name))
    return write_page(
        study.folder,
        title=study.name,
        lead=study_lead(study),
        tables=study_tables(study),
        figures=study_drawings(study),
        methods=study_methods(study),
        listings={},
        kind=kind,
    )
