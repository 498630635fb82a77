"""The tables, figures and page of a run folder."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from evolve.analysis import run_figures, score_figures
from evolve.analysis.page import FIGURES_FOLDER, write_page
from evolve.analysis.run import Run
from evolve.analysis.tables import save_csv
from evolve.files import write_atomically

_SCORE_COLUMNS = ["solver", "opener", "games", "total", "mean", "losses", "worst"]


def run_figures_of(run: Run) -> dict[str, Figure]:
    """Return a run's matplotlib figures by name."""
    drawers = (run_figures.drift, run_figures.fitness, run_figures.genes, run_figures.diversity)
    drawn = {draw.__name__: draw(run) for draw in drawers}
    if "champion" in (summary := run.summary):
        drawn["histogram"] = score_figures.histograms([summary["champion"], summary["baseline"]])
    if "champion" in summary and run.experiment.algorithm in ("ga", "nsga2", "no-selection"):
        drawn["lineage"] = run_figures.lineage(run)
    if run.experiment.algorithm == "nsga2":
        drawn["pareto"] = run_figures.pareto(run)
    return drawn


def score_groups(run: Run) -> dict[str, list[dict[str, object]]]:
    """Return the champion's and entropy's scores under captions that say what was trained on."""
    summary, experiment = run.summary, run.experiment
    answers = "All answers" + (", held-out ones too" if experiment.holdout else " (training words)")
    boss = f"Expected against the lazy boss, exponent {experiment.boss}"
    groups = {
        answers if experiment.boss is None else boss: summary,
        "Held-out answers (never trained on)": summary.get("holdout", {}),
        "Human benchmark (never trained on)": summary.get("human", {}),
    }
    return {name: [g["champion"], g["baseline"]] for name, g in groups.items() if "champion" in g}


def write_run_report(run: Run, *, animate: bool = False) -> Path:
    """Write generations.csv, the figures and report.html, and return the page's path."""
    experiment = run.experiment
    save_csv(run.history, run.folder / "generations.csv")
    tables = {name: pd.DataFrame(s)[_SCORE_COLUMNS] for name, s in score_groups(run).items()}
    if tables:
        genes = run.genes[["low", "high"]].assign(champion=pd.Series(run.champion.genes))
        tables["The champion's genes"] = genes.reset_index(names="gene")
    if animate:
        write_atomically(
            run.folder / FIGURES_FOLDER / "drift.gif", run_figures.drift_animation(run)
        )
    return write_page(
        run.folder,
        title=f"{experiment.name}, seed {experiment.seed}",
        lead=f"{experiment.population} agents of the {experiment.family} family, for "
        f"{run.generations} generations of {experiment.algorithm}. A loss counts as 8 guesses."
        + ("" if run.finished else " This run is not finished."),
        tables=tables,
        figures=run_figures_of(run),
        listings={
            "Experiment": experiment.to_toml(),
            "Versions": "\n".join(f"{name} {number}" for name, number in run.versions.items()),
        },
    )
