"""Carrying a run folder forward from wherever it stands, be that the very start."""

import math
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

from evolve.agents.usercode.code import Code
from evolve.notices import notify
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
from evolve.search.evolution import Generation


@dataclass
class _EarlyStop:
    """Follows the best fitness, to stop when it reaches a target or has long ceased to fall."""

    patience: int | None
    target: float | None
    best: float = math.inf
    waited: int = 0

    def see(self, generation: Generation) -> None:
        self.waited = 0 if generation.best_fitness < self.best else self.waited + 1
        self.best = min(self.best, generation.best_fitness)

    @property
    def cause(self) -> str | None:
        """The key that ends the run now, if any."""
        if self.target is not None and self.best <= self.target:
            return "target_fitness"
        if self.patience is not None and self.waited >= self.patience:
            return "patience"
        return None

    def explain(self) -> str:
        if self.cause == "patience":
            return f"with patience = {self.patience}, the last {self.waited} brought no gain"
        return f"the best fitness, {self.best:.4f}, has reached target_fitness = {self.target:g}"


def open_assembly(
    folder: Path, changes: dict[str, int], threads: int | None = None, code: Code | None = None
) -> Assembly:
    """Return a run folder's assembly with any `changes`, or refuse one that cannot go on."""
    experiment = stored_experiment(folder, changes)
    if code is None:
        code = code_to_resume(folder, experiment)
    return checked_against_store(folder, Assembly.of(experiment, code, threads))


def advance(folder: Path, assembly: Assembly, watch: Watcher | None = None) -> None:
    """Evolve until the experiment ends or `watch` stops it. The caller holds the folder's lock."""
    warm_up(assembly)
    make_ready(folder, assembly)
    experiment = assembly.experiment
    with writing(folder / STORE_FILE) as store, sparing_old_objects():
        stop = _EarlyStop(experiment.patience, experiment.target_fitness)
        if stop.patience or stop.target is not None:
            for stored in store.generations():
                stop.see(stored)
        assembly.evolution.restore_archive(store.generations())
        assembly.play_one_game()  # so that compiling or loading kernels is not timed as search
        generation = store.last()
        seconds = store.effort().seconds
        # On words that a host has picked, entropy's usual score would mislead.
        entropy = None if assembly.evolution.target_check else entropy_fitness(store.facts())
        while not _is_complete(experiment, generation) and not stop.cause:
            started = time.perf_counter()
            generation = assembly.evolution.after(generation)
            store.append(generation, seconds + time.perf_counter() - started)
            seconds += time.perf_counter() - started
            stop.see(generation)
            if watch and watch(_progress(experiment, generation, entropy)):
                break
        stopped_by = None if _is_complete(experiment, generation) else stop.cause
        if stopped_by:
            notify(f"Stopped after {len(store)} generations: {stop.explain()}.")
        conclude(folder, assembly, store, seconds, stopped_by)


def _is_complete(experiment: Experiment, last: Generation | None) -> bool:
    return last is not None and experiment.is_complete(last.number + 1, last.evaluations)


def _progress(experiment: Experiment, last: Generation, entropy: float | None) -> Progress:
    median = statistics.median(agent.measures["fitness"] for agent in last.agents)
    note = f"median {median:.3f}, best {last.best_fitness:.4f}"
    if entropy is not None:
        note += f", entropy at its best {entropy:.4f}"
    if experiment.evaluations:
        return Progress(min(last.evaluations, experiment.evaluations), experiment.evaluations, note)
    return Progress(last.number + 1, experiment.generations or 0, note)
