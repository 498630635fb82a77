"""Carrying a run folder forward from wherever it stands, be that the very start."""

import math
import time
from dataclasses import dataclass, replace
from pathlib import Path

from evolve.ledger import STORE_FILE
from evolve.notices import collecting_notices, notify
from evolve.progress import Progress, Watcher
from evolve.runs.building.problem import Problem
from evolve.runs.execution.facts import agree_with_store
from evolve.runs.execution.outcome import conclude
from evolve.runs.execution.stored_code import code_to_resume
from evolve.runs.folders.kept_notices import keep_notices
from evolve.runs.settings.sources import stored_experiment
from evolve.runs.soundness import check_run
from evolve.runs.store import Store
from evolve.search.evolution import Generation
from evolve.usercode.code import Code


@dataclass
class _Patience:
    """Counts the generations since the best fitness last fell."""

    limit: int | None
    best: float = math.inf
    waited: int = 0

    def see(self, generation: Generation) -> None:
        self.waited = 0 if generation.best_fitness < self.best else self.waited + 1
        self.best = min(self.best, generation.best_fitness)

    @property
    def spent(self) -> bool:
        return self.limit is not None and self.waited >= self.limit


def open_problem(
    folder: Path, changes: dict[str, int], threads: int | None = None, code: Code | None = None
) -> Problem:
    """Load a run folder's experiment with any `changes`, and its code unless that is at hand."""
    experiment = stored_experiment(folder, changes)
    if code is None:
        with collecting_notices() as doubts:
            code = code_to_resume(folder, experiment)
        keep_notices(folder, doubts)
    return Problem.of(experiment, code, threads)


def advance(folder: Path, problem: Problem, watch: Watcher | None = None) -> None:
    """Evolve until the experiment ends or `watch` stops it. The caller holds the folder's lock."""
    experiment, patience = problem.experiment, _Patience(problem.experiment.patience)
    check_run(folder)
    with Store.open(folder / STORE_FILE, write=True) as store:
        problem = agree_with_store(folder, problem, store)
        generation, (done, evaluations, seconds) = store.last(), store.progress()
        for stored in store.generations() if experiment.patience else ():
            patience.see(stored)
        problem.evolution.algorithm._recall(stored.agents for stored in store.generations())
        _warm_up(problem)
        while not (patience.spent or experiment.is_complete(done, evaluations)):
            started = time.perf_counter()
            generation = problem.evolution.after(generation)
            store.append(generation, seconds + time.perf_counter() - started)
            seconds += time.perf_counter() - started
            patience.see(generation)
            done, evaluations = generation.number + 1, generation.evaluations
            total = experiment.evaluations or experiment.generations or 0
            reached = min(evaluations, total) if experiment.evaluations else done
            note = f"best fitness {generation.best_fitness:.4f}"
            if watch and watch(Progress(reached, total, note)):
                break
        stalled = patience.spent and not experiment.is_complete(done, evaluations)
        if stalled:
            notify(
                f"Stopped after {done} generations: with patience = {patience.limit}, "
                f"the last {patience.waited} brought no gain."
            )
        conclude(folder, problem, store, seconds, stalled=stalled)


def _warm_up(problem: Problem) -> None:
    """Play one game, so that compiling or loading kernels is not timed as search."""
    objective, task = problem.objective, problem.objective.tasks[0]
    one_game = replace(objective, tasks=[task.against(task.targets.words[:1])], rule=None)
    replace(one_game, measures=objective.measures[:1]).measure([problem.representation.example()])
