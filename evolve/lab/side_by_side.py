"""Several runs at once: a row for each in the list, and their curves on one chart."""

import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from evolve.analysis.frames.run_frames import Run
from evolve.analysis.run_settings import game_of
from evolve.analysis.run_story import cautions
from evolve.errors import EvolveError, located
from evolve.lab.catalog import Stamp, stamp_of
from evolve.lab.run_status import Reading
from evolve.lab.supervisor import Activity, Supervisor
from evolve.runs.execution.final_scores import USUAL, stronger_entropy
from evolve.search.agents import Agent

_READINGS_KEPT = 1000


def row_of(name: str, folder: Path, supervisor: Supervisor) -> dict[str, Any]:
    """Return what tells a run from the others: its settings, its state and its score."""
    reading = _reading(folder)
    activity = Activity(None) if reading.is_finished else supervisor.activity(folder)
    row: dict[str, Any] = {"name": name, "state": reading.state(activity)}
    if experiment := reading.experiment:
        row["family"] = experiment.family
        row["algorithm"] = experiment.algorithm
        row["game"] = game_of(experiment)
    if run := reading.run:
        row["generations"] = run.generations
        if "champion" in run.summary:
            row["score"] = run.summary["champion"]["mean"]
            row["entropy"] = run.summary[USUAL]["mean"]
            row["best_entropy"] = stronger_entropy(run.summary)["mean"]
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
            points = list(_best_so_far(reading.run))
        runs[name] = reading.run
        curves.append({"name": name, "points": points})
    return {
        "curves": curves,
        "entropies": _shared_entropies(runs.values()),
        "cautions": list(_cautions(runs)),
    }


def _best_so_far(run: Run) -> Iterator[tuple[int, float]]:
    """Yield the evaluations, and the mean guesses of the fittest agent within that budget."""
    budget = run.experiment.evaluations or sys.maxsize
    kept: list[Agent] = []
    for generation in run.stream():
        agents = [agent for agent in generation.agents if (agent.id or 0) < budget]
        best = min([*kept, *agents], key=lambda agent: agent.measures["fitness"])
        kept = [] if run.varying_targets else [best]  # there, it would be the luckiest
        yield min(generation.evaluations, budget), best.measures["mean"]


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
    return Reading.of(folder, whole=True) if kept.error else kept


@lru_cache(_READINGS_KEPT)
def _kept_reading(folder: Path, _stamp: Stamp) -> Reading:
    return Reading.of(folder, whole=True)


def _cautions(runs: dict[str, Run]) -> Iterator[str]:
    games = {(run.lists_digest, run.rules, run.experiment.boss) for run in runs.values()}
    if len(games) > 1:
        yield "These runs play different games, so a lower curve may only mean an easier game."
    if any(run.plays_human_targets for run in runs.values()):
        yield (
            "Fitness with human targets is on other words for each seed, so it cannot be compared "
            "between runs. Compare them by score, as this chart does."
        )
    for name, run in runs.items():
        experiment = run.experiment
        told = cautions(run)
        if run.varying_targets:
            told.append("Its curve is of each generation's best, and so may rise.")
        if experiment.games or experiment.holdout or experiment.validation_share:
            told.append("Its curve is on its training words, unlike its score.")
        if told:
            yield f"{name}: {' '.join(told)}"
