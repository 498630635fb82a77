"""Several runs at once: a row for each in the list, and their curves on one chart."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from evolve.analysis.frames.run_frames import Run
from evolve.analysis.run_story import duties_of_agents
from evolve.errors import EvolveError, located
from evolve.lab import captions
from evolve.lab.catalog import Stamp, stamp_of
from evolve.lab.run_status import Reading
from evolve.lab.supervisor import Activity, Supervisor
from evolve.runs.execution.final_scores import BEST_OPENER, USUAL

_READINGS_KEPT = 1000


def row_of(name: str, folder: Path, supervisor: Supervisor) -> dict[str, Any]:
    """Return what tells a run from the others: its settings, its state and its score."""
    reading = _reading(folder)
    activity = Activity(None) if reading.is_finished else supervisor.activity(folder)
    row: dict[str, Any] = {"name": name, "state": reading.state(activity)}
    if experiment := reading.experiment:
        row["family"] = experiment.family
        row["algorithm"] = experiment.algorithm
        row["game"] = captions.game_name(experiment)
    if run := reading.run:
        row["generations"] = run.generations
        if "champion" in run.summary:
            row["score"] = run.summary["champion"]["mean"]
            row["entropy"] = run.summary[USUAL]["mean"]
            row["best_entropy"] = run.summary.get(BEST_OPENER, {}).get("mean")
    return row


def overlay(folders: dict[str, Path]) -> dict[str, Any]:
    """Return the curves of some runs, with what a reader must know before comparing them."""
    runs = {}
    curves = []
    for name, folder in folders.items():
        reading = _reading(folder)
        with located(name):
            if reading.run is None:
                raise EvolveError(str(reading.error))
            history = reading.run.history
        runs[name] = reading.run
        points = zip(history["evaluations"].tolist(), history["best_mean"].tolist(), strict=True)
        curves.append({"name": name, "points": list(points)})
    return {
        "curves": curves,
        "entropies": _shared_entropies(runs.values()),
        "cautions": list(_cautions(runs)),
    }


def _shared_entropies(runs: Iterable[Run]) -> list[dict[str, Any]]:
    """Return the levels that are the same for all the runs."""
    of_first, *of_others = (
        [{"label": name, "level": entropy["mean"]} for name, entropy in run.entropies.items()]
        for run in runs
    )
    return [line for line in of_first if all(line in lines for lines in of_others)]


def _reading(folder: Path) -> Reading:
    """The page asks every few seconds, and most runs have not changed. An error may have passed."""
    kept = _kept_reading(folder, stamp_of(folder))
    return Reading.of(folder) if kept.error else kept


@lru_cache(_READINGS_KEPT)
def _kept_reading(folder: Path, _stamp: Stamp) -> Reading:
    return Reading.of(folder)


def _cautions(runs: dict[str, Run]) -> Iterator[str]:
    games = {(run.lists_digest, run.rules, run.experiment.boss) for run in runs.values()}
    if len(games) > 1:
        yield "These runs play different games, so a lower curve may only mean an easier game."
    if any(map(captions.plays_human_targets, runs.values())):
        yield (
            "Fitness with human targets is on other words for each seed, so it cannot be compared "
            "between runs. Compare them by score, as this chart does."
        )
    for name, run in runs.items():
        experiment = run.experiment
        if run.varying_targets:
            yield (
                f"Each generation of {name} plays {run.varying_targets}, so its curve is partly "
                "luck, and can look better than its score."
            )
        elif experiment.games or experiment.holdout or experiment.validation_share:
            yield f"The curve of {name} is on its own training words, unlike its final score."
        if duties := duties_of_agents(experiment, run.script):
            yield f"Every agent of {name} must {duties}."
