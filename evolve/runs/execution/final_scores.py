"""A champion beside entropy, on the words that it trained on and on those that it did not."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from evolve.games.game import Game
from evolve.games.openers import best_opener, forced_word
from evolve.games.targets import Targets, human_benchmark
from evolve.runs.building.assembly import Assembly
from evolve.runs.solvers.genome import Genome
from evolve.runs.solvers.genome_solver import genome_solver
from evolve.runs.solvers.lookup import find_solver
from evolve.runs.solvers.scores import play
from evolve.search.tasks import by_name

# The roles in which solvers are scored. Where the opener is forced, entropy has no best one.
CHAMPION = "champion"
USUAL = "baseline"
BEST_OPENER = "baseline_from_best_opener"
SAME_OPENER = "baseline_from_same_opener"

Scores = dict[str, Any]  # by role
Words = Targets | Sequence[str]
Scorer = Callable[[Game, Words, float | None, str | None], Scores]  # with a boss and an opener


def scores_of(assembly: Assembly, champion: Genome) -> dict[str, Any]:
    """Return the champion's and entropy's scores on each set of words that the run has."""
    ours = genome_solver(champion, CHAMPION, assembly.code)
    entropy = replace(find_solver(assembly.experiment.baseline), loss_penalty=champion.loss_penalty)
    threads = assembly.objective.threads

    def beside_entropy(game: Game, words: Words, boss: float | None, opener: str | None) -> Scores:
        @cache
        def of_entropy(its_opener: str | None) -> dict[str, Any]:
            return play(replace(entropy, opener=its_opener), game, words, boss, threads).as_dict()

        own = play(replace(ours, opener=opener), game, words, boss, threads)
        scores = {CHAMPION: own.as_dict(), USUAL: of_entropy(forced_word(opener))}
        if best := best_opener(opener):
            scores[BEST_OPENER] = of_entropy(best)
        return scores | {SAME_OPENER: of_entropy(own.opener)}

    return on_each_set(assembly, beside_entropy)


def on_each_set(assembly: Assembly, score: Scorer) -> dict[str, Any]:
    """Return the scores on the answers, and under its key those on each other set of words."""
    experiment = assembly.experiment
    curriculum = assembly.curriculum
    game = curriculum.game
    scores = score(game, game.answers, experiment.boss, experiment.opener)
    for key, words in {"human": human_benchmark(game), "holdout": curriculum.held_out}.items():
        if words:
            scores[key] = score(game, words, None, experiment.opener)
    tables = {
        "games": curriculum.training if experiment.games else [],
        "validation": curriculum.validation,
        "test": curriculum.test,
    }
    for key, tasks in tables.items():
        for task, *_ in by_name(tasks):
            played = score(task.lexicon.game, task.targets, task.boss, task.opener)
            scores.setdefault(key, {})[task.name] = played | {"share": task.share}
    return scores


def stronger_entropy(scores: Mapping[str, Any]) -> dict[str, Any]:
    """Return the score that a verdict follows: entropy as usual, or from its best opener."""
    rivals: list[dict[str, Any]] = [scores[role] for role in (USUAL, BEST_OPENER) if role in scores]
    return min(rivals, key=lambda score: score["mean"])


def mean_over(games: Mapping[str, Scores], score_in: Callable[[Scores], Any]) -> float:
    """Return the mean guesses of one solver over some games, each for its share."""
    return math.fsum(scores["share"] * score_in(scores)["mean"] for scores in games.values())


def figures_in(scores: Mapping[str, Any]) -> dict[str, Any]:
    """Return the champion's figures on all sets of words as one row, such as a study has."""
    row = {key: scores[CHAMPION][key] for key in ("opener", "total", "mean", "losses")}
    for words in ("human", "holdout"):
        if words in scores:
            score = scores[words][CHAMPION]
            row |= {f"{words}_{key}": score[key] for key in ("mean", "solve_rate")}
    if tests := scores.get("test"):
        row["test"] = mean_over(tests, lambda game: game[CHAMPION])
        row |= {f"{name}_total": game[CHAMPION]["total"] for name, game in tests.items()}
    return row
