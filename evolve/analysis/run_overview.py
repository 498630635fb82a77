"""A run in a few sentences and tables, for its page, a notebook and the terminal."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from evolve.analysis.fragments import Tables, fragment, notice_table
from evolve.analysis.run_settings import sentences
from evolve.analysis.run_story import RunData, run_story
from evolve.files import shipped_files
from evolve.games.hosts import boss_name
from evolve.phrasing import counted
from evolve.runs.execution.final_scores import BEST_OPENER, CHAMPION, SAME_OPENER, USUAL
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.sources import is_study_file, load_experiment

_SCORE_COLUMNS = ["solver", "opener", "games", "total", "mean", "losses", "worst"]
_GAME_CAPTIONS = {
    "games": "Training games",
    "validation": "Validation (chose the champion)",
    "holdout": "Held-out answers (never trained on)",
    "test": "Test games (played only at the end; a loss counts 2 more than the turns)",
}
_ENTROPY_COLUMNS = {
    SAME_OPENER: "entropy_same_opener",
    BEST_OPENER: "entropy_best_opener",
    USUAL: "entropy_as_usual",
}
_EARLY_ENDS = {
    "patience": "its patience ran out",
    "target_fitness": "it reached its target fitness",
    "max_seconds": "its time ran out",
    "algorithm": "its optimiser asked for no more",
}
_MOST_BOUNDS_NAMED = 3


def run_html(run: RunData) -> str:
    """Return what a notebook shows of a run."""
    tables = notice_table(run.warnings) | score_tables(run)
    if "champion" in run.summary:
        genes = run.champion_shown.items()
        texts = [(name, value) for name, value in genes if isinstance(value, str)]
        if texts:  # such as a formula; a column of weights would say little
            tables["The champion"] = pd.DataFrame(texts, columns=["gene", "champion"])
    return fragment(f"{run.summary['out']}: {run_lead(run)}", tables)


def run_lead(run: RunData) -> str:
    """Return the paragraph that opens a run's page: what evolved, and how it ended."""
    summary = run.summary
    told = [*run_story(run), *sentences(run.described, "Agents", "Search")]
    told.append(run.experiment.rules.loss_sentence)
    done = counted(summary["generations"], "generation")
    if "stopped_by" in summary:
        told.append(f"It stopped after {done}: {_EARLY_ENDS[summary['stopped_by']]}.")
    if not summary["finished"]:
        told.append(f"This run is not finished, and has had {done}.")
    if warning := bounds_warning(run):
        told.append(warning)
    return " ".join(told)


def bounds_warning(run: RunData) -> str | None:
    """Say which genes their ranges may be holding back, if any."""
    if _has_shipped_ranges(run.experiment):
        return None
    found = [
        f"{name} = {bound:g} ({share:.0%})" for name, (bound, share) in run.genes_at_bounds.items()
    ]
    if not found:
        return None
    named = ", ".join(found[:_MOST_BOUNDS_NAMED])
    if len(found) > _MOST_BOUNDS_NAMED:
        named += f", and {len(found) - _MOST_BOUNDS_NAMED} more"
    return f"Most of the last generation is at a bound: {named}. Wider ranges may do better."


def _has_shipped_ranges(experiment: Experiment) -> bool:
    """A shipped experiment's ranges are narrow on purpose, if at all."""
    path = shipped_files("experiments", ".toml").get(experiment.name)
    if path is None or is_study_file(path):
        return False
    shipped = load_experiment(path, {})
    return (shipped.family, shipped.ranges) == (experiment.family, experiment.ranges)


def score_tables(run: RunData) -> Tables:
    """Return every table of the champion beside entropy. A run that was cut off has none."""
    groups = score_groups(run)
    tables = {caption: pd.DataFrame(pair)[_SCORE_COLUMNS] for caption, pair in groups.items()}
    return tables | game_tables(run)


def score_groups(run: RunData) -> dict[str, list[dict[str, Any]]]:
    """Return the champion's and entropy's scores under captions that say what was trained on."""
    summary = run.summary
    groups = {
        _answers_caption(run): summary,
        _human_caption(run): summary.get("human", {}),
    }
    return {caption: score_rows(group) for caption, group in groups.items() if CHAMPION in group}


def score_rows(scores: Mapping[str, Any], *, same_opener: bool = True) -> list[dict[str, Any]]:
    """Return the champion's score and entropy's, each named as a command would ask for it."""
    usual = scores[USUAL]
    rows = [scores[CHAMPION] | {"solver": "this run"}, usual]
    if best := scores.get(BEST_OPENER):
        rows.append(best | {"solver": f"{usual['solver']} --opener @{best['openers_tried']}"})
    alike = scores.get(SAME_OPENER, usual)
    if same_opener and all(alike["opener"] != row["opener"] for row in rows[1:]):
        rows.append(alike | {"solver": f"{usual['solver']} --opener {alike['opener']}"})
    return rows


def _answers_caption(run: RunData) -> str:
    experiment = run.experiment
    if experiment.boss is not None:
        return f"Expected against the {boss_name(experiment.boss)}"
    if experiment.holdout or experiment.validation_share:
        return "All answers, held-out ones too"
    if run.trains_on_answers:
        return "All answers (training words)"
    return "All answers"


def _human_caption(run: RunData) -> str:
    experiment = run.experiment
    chooses_words = run.varying_targets and not experiment.sample
    use = (
        "training may include its words"
        if experiment.games or chooses_words
        else "never trained on"
    )
    if experiment.is_weighted:
        return f"Human benchmark ({use}; each word counts once)"
    return f"Human benchmark ({use})"


def game_tables(run: RunData) -> Tables:
    """Return a row for each further game or set of words, with the mean guesses of each solver."""
    tables = {}
    for key, caption in _GAME_CAPTIONS.items():
        if key in run.summary:
            games = {key: run.summary[key]} if key == "holdout" else run.summary[key]
            tables[caption] = pd.DataFrame(map(_game_row, games, games.values()))
    return tables


def _game_row(name: str, scores: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "game": name,
        **{key: scores[CHAMPION][key] for key in ("games", "opener", "losses", "mean")},
        **{name: scores[role]["mean"] for role, name in _ENTROPY_COLUMNS.items() if role in scores},
        "entropy_losses": scores[USUAL]["losses"],
    }
