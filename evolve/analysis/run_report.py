"""The tables, figures and page of a run folder."""

from pathlib import Path

import pandas as pd

from evolve.analysis import algorithm_figures, formula_figures, run_figures, score_figures
from evolve.analysis.page import FIGURES_FOLDER, fragment, write_page
from evolve.analysis.run_frames import Run
from evolve.analysis.style import Figure
from evolve.analysis.tables import save_csv
from evolve.files import write_atomically
from evolve.wordle.game import LIVE

_SCORE_COLUMNS = ["solver", "opener", "games", "total", "mean", "losses", "worst"]
# Those that an algorithm or a representation may name.
FIGURES = {
    "lineage": algorithm_figures.lineage,
    "pareto": algorithm_figures.pareto,
    "archive": algorithm_figures.archive,
    "islands": algorithm_figures.islands,
    "sizes": formula_figures.sizes,
    "inputs": formula_figures.inputs,
}


def run_figures_of(run: Run) -> dict[str, Figure]:
    """Return a run's matplotlib figures by name."""
    drawers = (run_figures.drift, run_figures.fitness, run_figures.genes, run_figures.diversity)
    drawn = {draw.__name__: draw(run) for draw in drawers}
    if "champion" in (summary := run.summary):
        drawn["histogram"] = score_figures.histograms([summary["champion"], summary["baseline"]])
        drawn |= {name: FIGURES[name](run) for name in run.own_figures if name in FIGURES}
    return drawn


def score_groups(run: Run) -> dict[str, list[dict[str, object]]]:
    """Return the champion's and entropy's scores under captions that say what was trained on."""
    summary, experiment = run.summary, run.experiment
    answers = "All answers" + " (training words)" * run.trains_on_answers
    if experiment.holdout or experiment.validation_share:
        answers = "All answers, held-out ones too"
    boss = f"Expected against the lazy boss, exponent {experiment.boss}"
    once = "; each word counts once" * bool(experiment.weights or experiment.lists == LIVE)
    groups = {
        answers if experiment.boss is None else boss: summary,
        "Held-out answers (never trained on)": summary.get("holdout", {}),
        f"Human benchmark (never trained on{once})": summary.get("human", {}),
    }
    return {name: [g["champion"], g["baseline"]] for name, g in groups.items() if "champion" in g}


def game_tables(run: Run) -> dict[str, pd.DataFrame]:
    """Return a row for each of several games that the run trained on or was validated on."""
    captions = {"games": "Training games", "validation": "Validation (chose the champion)"}
    return {
        caption: pd.DataFrame(
            {"game": name}
            | {key: pair["champion"][key] for key in ("games", "opener", "mean", "losses")}
            | {f"entropy_{key}": pair["baseline"][key] for key in ("mean", "losses")}
            for name, pair in run.summary[part].items()
        )
        for part, caption in captions.items()
        if part in run.summary
    }


def run_html(run: Run) -> str:
    """Return what a notebook shows of a run."""
    tables = _score_tables(run)
    if tables and (texts := {k: v for k, v in run.champion_shown.items() if isinstance(v, str)}):
        tables["The champion"] = pd.DataFrame(texts.items(), columns=["gene", "champion"])
    return fragment(f"{run.folder}: {_lead(run)}", tables, {})


def _score_tables(run: Run) -> dict[str, pd.DataFrame]:
    groups = score_groups(run).items()
    return {name: pd.DataFrame(s)[_SCORE_COLUMNS] for name, s in groups} | game_tables(run)


def _lead(run: Run) -> str:
    experiment = run.experiment
    return (
        f"{experiment.population} agents of the {experiment.family} family, for "
        f"{run.generations} generations of {experiment.algorithm}. A loss counts as 8 guesses."
        + " Patience ran out." * ("stopped_by" in run.summary)
        + " This run is not finished." * (not run.finished)
    )


def write_run_report(run: Run, *, animate: bool = False) -> Path:
    """Write generations.csv, the figures and report.html, and return the page's path."""
    experiment = run.experiment
    save_csv(run.history, run.folder / "generations.csv")
    if tables := _score_tables(run):
        genes = pd.Series(run.champion_shown, name="champion", dtype=object).to_frame()
        tables["The champion's genes"] = genes.join(run.genes[["low", "high"]]).reset_index(
            names="gene"
        )
    if animate:
        write_atomically(
            run.folder / FIGURES_FOLDER / "drift.gif", run_figures.drift_animation(run)
        )
    return write_page(
        run.folder,
        title=f"{experiment.name}, seed {experiment.seed}",
        lead=_lead(run),
        tables=tables,
        figures=run_figures_of(run),
        listings={
            "Experiment": experiment.to_toml(),
            "Versions": "\n".join(f"{name} {number}" for name, number in run.versions.items()),
        },
    )
