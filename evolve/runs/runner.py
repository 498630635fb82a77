"""Carrying a run folder forward from wherever it stands, be that the very start."""

import platform
import time
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evolve.errors import EvolveError
from evolve.files import write_atomically
from evolve.runs.champion import choose_champion
from evolve.runs.experiment import LENGTH_KEYS, LIST_KEYS, Experiment, load_experiment
from evolve.runs.folder import CODE_FOLDER, EXPERIMENT_FILE, STORE_FILE
from evolve.runs.problem import Problem
from evolve.runs.store import Store
from evolve.search.fitness import MEASURES, Targets
from evolve.solvers import plugins
from evolve.solvers.lookup import CHAMPION_FILE, Solver, find_solver
from evolve.solvers.scores import optimal_total, play
from evolve.wordle.frequency import commonness_digest
from evolve.wordle.targets import human_benchmark

_PACKAGES = ("wordle-evolve", "deap", "numpy", "numba", "wordfreq")


class Progress(NamedTuple):
    """How far some work has come."""

    done: int
    total: int
    note: str = ""


Watcher = Callable[[Progress], bool | None]  # returning True stops the work there


@cache
def package_versions() -> dict[str, str]:
    """Return the versions of the packages that a run's result could depend on."""
    return {package: version(package) for package in _PACKAGES}


def open_problem(folder: Path, changes: dict[str, int], threads: int | None = None) -> Problem:
    """Load a run folder's experiment and the user's code in it, with any `changes`."""
    experiment = load_experiment(folder / EXPERIMENT_FILE, changes)
    for reference in experiment.references:
        plugins.load(reference, [folder / CODE_FOLDER, Path.cwd()])
    return Problem.of(experiment, threads)


def advance(folder: Path, problem: Problem, watch: Watcher | None = None) -> None:
    """Evolve until the experiment ends or `watch` stops it. The caller holds the folder's lock."""
    experiment = problem.experiment
    with Store.open(folder / STORE_FILE, write=True) as store:
        _agree_with_store(folder, problem, store)
        generation, (done, evaluations, seconds) = store.last(), store.progress()
        _warm_up(problem)
        while not experiment.is_complete(done, evaluations):
            started = time.perf_counter()
            generation = problem.evolution.after(generation)
            store.append(generation, seconds + time.perf_counter() - started)
            seconds += time.perf_counter() - started
            done, evaluations = generation.number + 1, generation.evaluations
            best = min(agent.measures[0] for agent in generation.agents)
            total = experiment.evaluations or experiment.generations or 0
            reached = min(evaluations, total) if experiment.evaluations else done
            if watch and watch(Progress(reached, total, f"best fitness {best:.4f}")):
                break
        _conclude(folder, problem, store, seconds)


def _agree_with_store(folder: Path, problem: Problem, store: Store) -> None:
    """Record what a new run depends on, or check that a resumed one still has the same."""
    experiment, facts = problem.experiment, store.facts()
    hashes = {
        "word lists": problem.game.digest,
        "word frequencies": commonness_digest(problem.game),
    }
    stored_paths = {key: Path(path).name for key in LIST_KEYS if (path := getattr(experiment, key))}
    portable = experiment.with_settings(stored_paths)
    if not facts:
        facts = _opening_facts(problem) | {"hashes": hashes}
    else:
        _refuse_changes(folder, portable, hashes, facts, store)
    if facts.get("experiment") != portable.model_dump():
        write_atomically(folder / EXPERIMENT_FILE, portable.to_toml())
        store.set_facts(facts | {"experiment": portable.model_dump(), "outcome": None})


def _refuse_changes(
    folder: Path,
    experiment: Experiment,
    hashes: dict[str, str],
    facts: dict[str, Any],
    store: Store,
) -> None:
    if changed := [name for name, digest in hashes.items() if facts["hashes"][name] != digest]:
        raise EvolveError(
            f"cannot resume {folder}: the {changed[0]} differ from those that it began with "
            f"(it used wordfreq {facts['versions']['wordfreq']})"
        )
    began = Experiment.parse(facts["experiment"], folder / STORE_FILE)
    for key, value in began:
        if key not in LENGTH_KEYS and getattr(experiment, key) != value:
            raise EvolveError(
                f"cannot resume {folder}: {key} in its {EXPERIMENT_FILE} was {value!r} and has "
                "changed; only the length of a run may"
            )
    generations, evaluations, _ = store.progress()
    spent = min(evaluations, began.evaluations or evaluations)
    for key, done in zip(LENGTH_KEYS, (generations, spent), strict=True):
        if (getattr(experiment, key) or done) < done:
            raise EvolveError(f"{folder} already has {done} {key}; a run cannot be shortened")


def _opening_facts(problem: Problem) -> dict[str, Any]:
    fitness, space = problem.evolution.fitness, problem.evolution.space
    entropy = fitness.measure_policy(find_solver("entropy", fitness.opener).policy(fitness.game))
    optimum = optimal_total(fitness.game) if fitness.boss is None else None
    return {
        "versions": {"python": platform.python_version()} | package_versions(),
        "genes": [
            {
                "name": gene.name,
                "low": low,
                "high": high,
                "phase": gene.feature and gene.turns.start,
            }
            for gene, low, high in zip(fitness.genes, space.low, space.high, strict=True)
        ],
        "entropy": {
            name: value
            for name, value in zip(MEASURES, entropy[0].tolist(), strict=True)
            if not np.isnan(value)
        },
        "optimum": optimum and optimum / len(fitness.game.answers),
    }


def _warm_up(problem: Problem) -> None:
    """Play one game, so that compiling or loading kernels is not timed as search."""
    fitness = problem.evolution.fitness
    fitness.measure(problem.evolution.space.high[None], Targets(fitness.targets.answers[:1]))


def _conclude(folder: Path, problem: Problem, store: Store, seconds: float) -> None:
    """Choose the champion, and score it beside entropy on the answers and on unseen words."""
    experiment, game, started = problem.experiment, problem.game, time.perf_counter()
    genome, games = choose_champion(problem, store)
    seconds += time.perf_counter() - started
    solvers = {
        "champion": Solver("champion", genome.policy, genome.opener),
        "baseline": find_solver("entropy", experiment.opener),
    }
    outcome: dict[str, Any] = {
        role: play(solver, game, boss=experiment.boss).as_dict() for role, solver in solvers.items()
    }
    for name, words in {"human": human_benchmark(game), "holdout": problem.held_out}.items():
        if words:
            outcome[name] = {role: play(s, game, words).as_dict() for role, s in solvers.items()}
    last = store.last()
    assert last is not None
    outcome |= {
        "generations": last.number + 1,
        "evaluations": min(last.evaluations, experiment.evaluations or last.evaluations),
        "games_played": last.games_played + games,
        "search_seconds": seconds,
    }
    genome.save(folder / CHAMPION_FILE)
    store.set_facts({"outcome": outcome, "champion": genome.model_dump()})
