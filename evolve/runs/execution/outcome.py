"""A run's end: choosing its champion, and storing that with its scores."""

import time
from pathlib import Path

from evolve.files import write_atomically
from evolve.runs.building.assembly import Assembly
from evolve.runs.execution.champion import choose_champion
from evolve.runs.execution.facts import versions_used
from evolve.runs.execution.final_scores import scores_of
from evolve.runs.solvers.genome import Genome, StoredScore
from evolve.runs.storage.database import CHAMPION_FILE
from evolve.runs.storage.store import Store


def conclude(
    folder: Path, assembly: Assembly, store: Store, seconds: float, stopped_by: str | None
) -> None:
    """Choose the champion, and store it with its scores."""
    started = time.perf_counter()
    champion, playoff_games = choose_champion(assembly, store, len(store))
    seconds += time.perf_counter() - started
    experiment = assembly.experiment
    last = store.generation(len(store) - 1)
    outcome = scores_of(assembly, champion)
    outcome |= {
        "generations": last.number + 1,
        "evaluations": min(last.evaluations, experiment.evaluations or last.evaluations),
        "games_played": last.games_played + playoff_games,
        "search_seconds": seconds,
    }
    if stopped_by:
        outcome["stopped_by"] = stopped_by
    if champion.playing_references:
        total = outcome["champion"]["total"]
        score = StoredScore.of(assembly.curriculum.game, experiment.boss, total)
        champion = champion.model_copy(update={"score": score})
    write_atomically(folder / CHAMPION_FILE, champion.to_json())
    versions = versions_used(assembly, store.facts()["versions"])
    store.set_facts({"outcome": outcome, "champion": champion.model_dump(), "versions": versions})


def write_champion(folder: Path) -> None:
    """Write a finished run's genome file again, in case it was lost or damaged."""
    write_atomically(folder / CHAMPION_FILE, Genome.load(folder).to_json())
