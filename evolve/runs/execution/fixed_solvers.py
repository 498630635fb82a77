"""A study's `baselines`: fixed solvers, scored as its champions are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from evolve.games.game import Game
from evolve.games.openers import forced_word
from evolve.notices import collecting_notices
from evolve.runs.building.assembly import Assembly
from evolve.runs.execution.final_scores import CHAMPION, Scores, Words, figures_in, on_each_set
from evolve.runs.settings.changes import GAME_LIST_KEYS
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.study_file import BEST_KNOWN
from evolve.runs.solvers.lookup import Solver, find_solver, solver_names
from evolve.runs.solvers.scores import best_known_total, play
from evolve.search.objective import Objective

_OPENER_FLAG = re.compile(" --opener[ =]")  # in a name, as in a command

Row = dict[str, Any]


def baseline_rows(
    names: Sequence[str], home: Path, arms: Sequence[Assembly], seeds: Sequence[int]
) -> Iterator[Row]:
    """Yield the figures of some solvers on one problem, and then any best known total.

    They play the games of its first arm, with an opener only if every arm is forced to it.
    """
    experiment = _with_shared_openers([arm.experiment for arm in arms])
    first = replace(arms[0], experiment=experiment)
    game = first.curriculum.game
    for name in names:
        yield from _rows_of(name, home, first, seeds)
    if (total := best_known_total(game)) and experiment.boss is None:
        name = f"{BEST_KNOWN}, with no loss" if game.hard else BEST_KNOWN
        row = {"arm": name, "total": total, "mean": total / len(game.answers)}
        yield row | ({"fitness": row["mean"]} if _fitness_is_that_mean(first) else {})


def _with_shared_openers(experiments: Sequence[Experiment]) -> Experiment:
    """Return the first, without the openers that some other does not have in the same place."""
    first, *others = experiments
    changes: dict[str, Any] = {}
    if any(other.opener != first.opener for other in others):
        changes["opener"] = None
    for key in GAME_LIST_KEYS:
        openers = {tuple(table.opener for table in getattr(each, key)) for each in experiments}
        if len(openers) > 1:
            changes[key] = [dict(table) | {"opener": None} for table in getattr(first, key)]
    return first.with_settings(changes)


def _fitness_is_that_mean(arm: Assembly) -> bool:
    """Without a loss, the penalty for one does not matter."""
    task, *others = (task for task in arm.objective.tasks if task.share * task.part)
    plays_the_answers = task.lexicon.game == arm.curriculum.game and not task.human
    return plays_the_answers and task.boss is None and not others and not arm.objective.rule


def _rows_of(name: str, home: Path, arm: Assembly, seeds: Sequence[int]) -> Iterator[Row]:
    """Yield a row for each seed, since a seed may draw words of its own."""
    wanted, *given = _OPENER_FLAG.split(name, maxsplit=1)
    opener = given[0] if given else None
    is_file = wanted not in solver_names() and (home / wanted).exists()
    solver = find_solver(home / wanted if is_file else wanted, opener, arm.curriculum.game)
    curriculum = None
    row: Row = {}
    for seed in seeds:
        with collecting_notices():  # the arm has them
            assembly = Assembly.of(arm.experiment.with_settings({"seed": seed}), arm.code)
        if assembly.curriculum != curriculum:
            curriculum = assembly.curriculum
            row = _figures_of(solver, assembly, keeps_opener=bool(opener))
        yield {"arm": name, "seed": seed, **row}


def _figures_of(solver: Solver, assembly: Assembly, *, keeps_opener: bool) -> Row:
    def opening(opener: str | None) -> Solver:
        word = None if keeps_opener else forced_word(opener)
        return replace(solver, opener=word or solver.opener)

    def score(game: Game, words: Words, boss: float | None, opener: str | None) -> Scores:
        return {CHAMPION: play(opening(opener), game, words, boss).as_dict()}

    def fitness_in(objective: Objective) -> float:
        played = objective.measure_one(lambda task: opening(task.opener).policy(task.lexicon.game))
        return float(played.fitness)

    row = {}
    if not assembly.fitness_reads_genomes:
        row["fitness"] = fitness_in(assembly.objective)
    if assembly.experiment.validates:
        row["validation"] = fitness_in(assembly.validation_objective())
    return row | figures_in(on_each_set(assembly, score))
