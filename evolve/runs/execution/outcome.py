"""A run's end: its champion, scored beside entropy on what it trained on and on what it did not."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from evolve.files import write_atomically
from evolve.games.game import Game
from evolve.games.targets import Targets, human_benchmark
from evolve.runs.building.assembly import Assembly
from evolve.runs.execution.champion import choose_champion
from evolve.runs.solvers.genome import Genome, StoredScore
from evolve.runs.solvers.genome_solver import genome_solver
from evolve.runs.solvers.lookup import find_solver
from evolve.runs.solvers.scores import play
from evolve.runs.storage.database import CHAMPION_FILE
from evolve.runs.storage.store import Store
from evolve.search.tasks import Task, by_name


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
    store.set_facts({"outcome": outcome, "champion": champion.model_dump()})


def write_champion(folder: Path) -> None:
    """Write a finished run's genome file again, in case it was lost or damaged."""
    write_atomically(folder / CHAMPION_FILE, Genome.load(folder).to_json())


def scores_of(assembly: Assembly, champion: Genome) -> dict[str, Any]:
    """Return the champion's and entropy's scores on each set of words that the run has."""
    experiment = assembly.experiment
    curriculum = assembly.curriculum
    solvers = {
        "champion": genome_solver(champion, "champion", assembly.code),
        "baseline": replace(
            find_solver(experiment.baseline, experiment.opener), loss_penalty=champion.loss_penalty
        ),
    }
    threads = assembly.objective.threads

    def both(
        game: Game,
        words: Targets | Sequence[str],
        boss: float | None,
        opener: str | None = experiment.opener,
    ) -> dict[str, Any]:
        return {
            role: play(replace(solver, opener=opener), game, words, boss, threads).as_dict()
            for role, solver in solvers.items()
        }

    def by_game(tasks: Sequence[Task]) -> dict[str, Any]:
        of_answers = [first for first, *_ in by_name(tasks)]
        return {
            task.name: both(task.lexicon.game, task.targets, task.boss, task.opener)
            for task in of_answers
        }

    game = curriculum.game
    scores = both(game, game.answers, experiment.boss)
    opener = scores["champion"]["opener"]
    if opener != scores["baseline"]["opener"]:
        alike = replace(solvers["baseline"], opener=opener)
        played = play(alike, game, boss=experiment.boss, threads=threads)
        scores["baseline_from_same_opener"] = played.as_dict()
    if human := human_benchmark(game):
        scores["human"] = both(game, human, None)
    if curriculum.held_out:
        scores["holdout"] = both(game, curriculum.held_out, None)
    if experiment.games:
        scores["games"] = by_game(curriculum.training)
    if curriculum.validation:
        scores["validation"] = by_game(curriculum.validation)
    return scores
