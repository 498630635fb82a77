"""A run's end: its champion, scored beside entropy on what it trained on and on what it did not."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evolve.files import write_atomically
from evolve.runs.building.problem import Problem
from evolve.runs.execution.champion import choose_champion
from evolve.runs.store import Store
from evolve.search.tasks import by_name
from evolve.solvers.genome import CHAMPION_FILE, StoredScore
from evolve.solvers.genome_solver import genome_solver
from evolve.solvers.lookup import find_solver
from evolve.solvers.scores import play
from evolve.wordle.game import Game
from evolve.wordle.targets import Targets, human_benchmark


def conclude(
    folder: Path, problem: Problem, store: Store, seconds: float, *, stalled: bool
) -> None:
    """Choose the champion, and store it with its scores."""
    experiment, curriculum, started = problem.experiment, problem.curriculum, time.perf_counter()
    genome, games = choose_champion(problem, store)
    seconds += time.perf_counter() - started
    solvers = {
        "champion": genome_solver(genome, "champion", problem.code),
        "baseline": find_solver("entropy", experiment.opener),
    }

    def scores(
        game: Game, words: Targets | Sequence[str] | None, boss: float | None = None
    ) -> dict[str, Any]:
        threads = problem.objective.threads
        return {r: play(s, game, words, boss, threads).as_dict() for r, s in solvers.items()}

    game = curriculum.game
    outcome = scores(game, None, experiment.boss)
    if genome.playing_references:
        score = StoredScore.of(game, experiment.boss, outcome["champion"]["total"])
        genome = genome.model_copy(update={"score": score})
    for name, words in {"human": human_benchmark(game), "holdout": curriculum.held_out}.items():
        if words:
            outcome[name] = scores(game, words)
    listed = {"games": curriculum.training if experiment.games else ()}
    for key, tasks in (listed | {"validation": curriculum.validation}).items():
        if tasks:
            firsts = (first for first, *_ in by_name(tasks))
            outcome[key] = {t.name: scores(t.lexicon.game, t.targets, t.boss) for t in firsts}
    last = store.last()
    assert last is not None
    outcome |= {
        "generations": last.number + 1,
        "evaluations": min(last.evaluations, experiment.evaluations or last.evaluations),
        "games_played": last.games_played + games,
        "search_seconds": seconds,
        **({"stopped_by": "patience"} if stalled else {}),
    }
    write_atomically(folder / CHAMPION_FILE, genome.to_json())
    store.ledger.set_facts({"outcome": outcome, "champion": genome.model_dump()})
