"""Carrying a run folder forward from wherever it stands, be that the very start."""

import math
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

from evolve.agents.usercode.code import Code
from evolve.notices import notify
from evolve.phrasing import counted
from evolve.processes import sparing_old_objects
from evolve.progress import Progress, Watcher
from evolve.runs.building.assembly import Assembly
from evolve.runs.execution.facts import entropy_fitness
from evolve.runs.execution.outcome import conclude
from evolve.runs.execution.starting import checked_against_store, make_ready
from evolve.runs.execution.stored_code import code_to_resume
from evolve.runs.execution.warming_up import warm_up
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.sources import stored_experiment
from evolve.runs.storage.database import STORE_FILE
from evolve.runs.storage.opening import writing
from evolve.search.algorithms.ask_tell import NothingAskedError
from evolve.search.evolution import Generation


@dataclass
class _EarlyStop:
    """Follows a run, to end it before its full length."""

    experiment: Experiment
    seconds: float  # of search so far
    best: float = math.inf
    waited: int = 0
    optimiser_is_done: bool = False

    def see(self, best_fitness: float) -> None:
        self.waited = 0 if best_fitness < self.best else self.waited + 1
        self.best = min(self.best, best_fitness)

    @property
    def cause(self) -> tuple[str, str] | None:
        """The key that ends the run now, if any, and the reason in words."""
        target = self.experiment.target_fitness
        patience = self.experiment.patience
        most_seconds = self.experiment.max_seconds
        if target is not None and self.best <= target:
            reached = f"has reached target_fitness = {target:g}"
            return "target_fitness", f"the best fitness, {self.best:.4f}, {reached}"
        if patience and self.waited >= patience:
            return "patience", f"with patience = {patience}, the last {self.waited} brought no gain"
        if most_seconds and self.seconds >= most_seconds:
            return "max_seconds", f"the search has passed max_seconds = {most_seconds:g}"
        if self.optimiser_is_done:
            return "algorithm", "the optimiser asked for no more"
        return None


def open_assembly(
    folder: Path, changes: dict[str, int], threads: int | None = None, code: Code | None = None
) -> Assembly:
    """Return a run folder's assembly with any `changes`, or refuse one that cannot go on."""
    experiment = stored_experiment(folder, changes)
    if code is None:
        code = code_to_resume(folder, experiment)
    return checked_against_store(folder, Assembly.of(experiment, code, threads))


def advance(
    folder: Path, assembly: Assembly, last: Generation | None = None, watch: Watcher | None = None
) -> None:
    """Evolve until the experiment ends or `watch` stops it. The caller holds the folder's lock.

    `last` is what `catch_up` returned, unless the run is new.
    """
    warm_up(assembly)
    make_ready(folder, assembly)
    experiment = assembly.experiment
    with writing(folder / STORE_FILE) as store, sparing_old_objects():
        stop = _EarlyStop(experiment, store.effort().seconds)
        for number in range(len(store)):
            stop.see(store.best_fitness(number))
        assembly.play_one_game()  # so that compiling or loading kernels is not timed as search
        # On words that a host has picked, entropy's usual score would mislead.
        entropy = None if assembly.evolution.target_check else entropy_fitness(store.facts())
        began = time.perf_counter() - stop.seconds
        while not _is_complete(experiment, last) and not stop.cause:
            try:
                last = assembly.evolution.after(last)
            except NothingAskedError:
                if last is None:
                    raise
                stop.optimiser_is_done = True
                break
            stop.seconds = time.perf_counter() - began
            stop.see(last.best_fitness)
            store.append(last, stop.seconds)
            if watch:
                watched_from = time.perf_counter()
                best = last.best_fitness if assembly.evolution.targets_vary else stop.best
                if watch(_progress(experiment, last, best, entropy)):
                    break
                began += time.perf_counter() - watched_from  # the lab waits there, to set a pace
        stopped_by = None
        if stop.cause and not _is_complete(experiment, last):
            stopped_by, reason = stop.cause
            notify(f"Stopped after {counted(len(store), 'generation')}: {reason}.")
        conclude(folder, assembly, store, stop.seconds, stopped_by)


def _is_complete(experiment: Experiment, last: Generation | None) -> bool:
    return last is not None and experiment.is_complete(last.number + 1, last.evaluations)


def _progress(
    experiment: Experiment, last: Generation, best: float, entropy: float | None
) -> Progress:
    median = statistics.median(agent.measures["fitness"] for agent in last.agents)
    note = f"median {median:.3f}, best {best:.4f}"
    if entropy is not None:
        note += f", entropy at its best {entropy:.4f}"
    if experiment.evaluations:
        return Progress(min(last.evaluations, experiment.evaluations), experiment.evaluations, note)
    return Progress(last.number + 1, experiment.generations or 0, note)
