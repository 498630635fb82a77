"""The tables, figures and page of a run folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from evolve.analysis.figures import (
    algorithm_figures,
    drift_figures,
    formula_figures,
    population_figures,
    run_figures,
    score_figures,
    sensitivity,
)
from evolve.analysis.figures.style import Figure
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.reports.page import FIGURES_FOLDER, Drawing, fragment, notice_table, write_page
from evolve.analysis.tables import save_csv
from evolve.files import write_atomically
from evolve.wordle.game import LIVE

_SCORE_COLUMNS = ["solver", "opener", "games", "total", "mean", "losses", "worst"]
_MOST_BOUNDS_NAMED = 3


def _histogram(run: Run) -> Figure:
    return score_figures.histograms([run.summary["champion"], run.summary["baseline"]])


Drawers = dict[str, tuple[Callable[[Run], Figure | None], str]]
_OF_ANY_RUN: Drawers = {
    "drift": (
        drift_figures.drift,
        "How the population's play changed: each panel is framed on its own agents, and an "
        "arrow at the edge points to a mark that lies beyond.",
    ),
    "gene_space": (
        population_figures.gene_space,
        "Where the genes went, along the two directions in which agents differ most.",
    ),
    "shares": (
        population_figures.shares,
        "Which first guesses and which families took over, and when.",
    ),
    "fitness": (run_figures.fitness, "The best and the median agent of each generation."),
    "genes": (run_figures.genes, "Each gene over time; a band that narrows is being selected."),
    "diversity": (run_figures.diversity, "How alike the agents became."),
}
_OF_A_CHAMPION: Drawers = {
    "sensitivity": (
        sensitivity.sensitivity,
        "A gene with a flat line does not matter to the champion.",
    ),
    "histogram": (_histogram, "How many guesses the champion and entropy take on each answer."),
}
# Those that an algorithm or a representation may name.
FIGURES: Drawers = {
    "lineage": (algorithm_figures.lineage, "The champion's ancestors, each joined to its parents."),
    "pareto": (algorithm_figures.pareto, "The agents that no other beats on both objectives."),
    "archive": (algorithm_figures.archive, "The best agents of each kind that the run found."),
    "islands": (algorithm_figures.islands, "Islands draw together when migrants spread a gain."),
    "sizes": (formula_figures.sizes, "What each further node of a formula buys."),
    "inputs": (
        formula_figures.inputs,
        "Which inputs spread through the population, and which died out.",
    ),
}


def run_drawings(run: Run) -> dict[str, Drawing]:
    """Return the figures that apply to a run, by name."""
    drawers = dict(_OF_ANY_RUN)
    if "champion" in run.summary:
        drawers |= _OF_A_CHAMPION | {
            name: FIGURES[name] for name in run.own_figures if name in FIGURES
        }
    return {name: Drawing(partial(draw, run), caption) for name, (draw, caption) in drawers.items()}


def bounds_warning(run: Run) -> str:
    """Say which genes the ranges may be holding back, if any."""
    found = [f"{name} = {at.value:g} ({at.share:.0%})" for name, at in run.genes_at_bounds.items()]
    more = f", and {len(found) - _MOST_BOUNDS_NAMED} more" * (len(found) > _MOST_BOUNDS_NAMED)
    named = ", ".join(found[:_MOST_BOUNDS_NAMED]) + more
    return (
        f"Most of the last generation is at a bound: {named}. Wider ranges may do better."
        * bool(found)
    )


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
    return fragment(f"{run.folder}: {_lead(run)}", notice_table(run.warnings) | tables, {})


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
        + f" {bounds_warning(run)}"
    ).rstrip()


def write_run_report(
    run: Run, *, animate: bool = False, kind: str = "png", threads: int | None = None
) -> Path:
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
            run.folder / FIGURES_FOLDER / "drift.gif", drift_figures.drift_animation(run)
        )
    return write_page(
        run.folder,
        title=f"{experiment.name}, seed {experiment.seed}",
        lead=_lead(run),
        tables=notice_table(run.warnings) | tables,
        figures=run_drawings(run),
        kind=kind,
        threads=threads,
        listings={
            "Experiment": experiment.to_toml(),
            "Versions": "\n".join(f"{name} {number}" for name, number in run.versions.items()),
        },
    )
