"""The tables, figures and page of a run folder."""

from contextlib import suppress
from pathlib import Path

import pandas as pd

from evolve.analysis.figures.catalog import ON_REQUEST, charts_of
from evolve.analysis.figures.charts import Drawing
from evolve.analysis.figures.drift_figures import drift_animation
from evolve.analysis.fragments import notice_table
from evolve.analysis.frames.gene_effects import gene_sentences, selection_note
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.reports.files import ANIMATION_FILE, FIGURES_FOLDER, HISTORY_FILE
from evolve.analysis.reports.methods import run_methods
from evolve.analysis.reports.page import write_page
from evolve.analysis.run_overview import run_lead, score_tables
from evolve.analysis.tables import save_csv
from evolve.errors import EvolveError
from evolve.files import write_atomically

_MOST_GENES_LISTED = 40  # more are better read from the figure `genes`


def run_drawings(run: Run) -> dict[str, Drawing]:
    """Return the figures that apply to a run, by name."""
    return {chart.name: chart.of(run) for chart in charts_of(run)}


def write_run_report(
    run: Run,
    *,
    animate: bool = False,
    all_figures: bool = False,
    kind: str = "png",
    threads: int | None = None,
) -> Path:
    """Write generations.csv, the figures and report.html, and return the page's path."""
    save_csv(run.history, run.folder / HISTORY_FILE)
    tables = notice_table(run.warnings) | score_tables(run)
    if "champion" in run.summary and len(run.champion_shown) <= _MOST_GENES_LISTED:
        tables["The champion's genes"] = _genes_with_ranges(run)
    if "champion" in run.summary and run.has_population and (sentences := gene_sentences(run)):
        heading = f"the median agent, from the first generation to the last. {selection_note(run)}"
        tables["What became of each gene"] = pd.DataFrame({heading.strip(" ."): sentences})
    if "pareto" in run.extra_figures and (front := _front_as_text(run)) is not None:
        tables["The Pareto front"] = front
    if animate:
        write_atomically(run.folder / FIGURES_FOLDER / ANIMATION_FILE, drift_animation(run))
    return write_page(
        run.folder,
        title=f"{run.experiment.name}, seed {run.experiment.seed}",
        lead=run_lead(run),
        tables=tables,
        figures=run_drawings(run) if all_figures else _usual_drawings(run),
        methods=run_methods(run),
        listings={"Experiment": run.experiment.to_toml()},
        kind=kind,
        threads=threads,
    )


def _usual_drawings(run: Run) -> dict[str, Drawing]:
    return {name: each for name, each in run_drawings(run).items() if name not in ON_REQUEST}


def _front_as_text(run: Run) -> pd.DataFrame | None:
    """Return the front with its formulas, if the genomes are of a kind that can be read."""
    texts = list(run.representation.texts([]))
    if not texts:
        return None
    with suppress(EvolveError):  # an algorithm of the user's may have no objectives
        return run.pareto_front()[[*run.experiment.value_of("objectives"), *texts]]
    return None


def _genes_with_ranges(run: Run) -> pd.DataFrame:
    genes = pd.Series(run.champion_shown, name="champion", dtype=object).to_frame()
    return genes.join(run.genes[["low", "high"]]).reset_index(names="gene")
