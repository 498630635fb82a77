"""What a run depends on: recorded when it begins, and checked whenever it resumes."""

import hashlib
import logging
import math
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from evolve.errors import DamageError, EvolveError
from evolve.files import write_atomically
from evolve.ledger import STORE_FILE
from evolve.runs.building.problem import Problem
from evolve.runs.folders.run_folder import EXPERIMENT_FILE
from evolve.runs.settings.experiment import LENGTH_KEYS, Experiment
from evolve.runs.soundness import replay
from evolve.runs.store import Store
from evolve.solvers.game_settings import as_stored
from evolve.solvers.scores import optimal_total
from evolve.wordle.frequency import commonness_digest

_PACKAGES = ("wordle-evolve", "deap", "numpy", "numba", "wordfreq")

logger = logging.getLogger(__name__)


@cache
def package_versions() -> dict[str, str]:
    """Return the versions of the packages that a run's result could depend on."""
    return {package: version(package) for package in _PACKAGES}


def agree_with_store(folder: Path, problem: Problem, store: Store) -> Problem:
    """Record a new run's facts or check a resumed one's, and return the problem as it began."""
    facts = store.facts()
    portable = _portable(problem)
    if not facts:
        facts = _opening_facts(problem) | {"hashes": _hashes(problem)}
    else:
        problem = problem.measuring(store.measures)
        refuse_other_inputs(folder, problem, store)
        if not store.ledger.is_checked:
            facts = _checked_by_playing(problem, facts, store)
        _refuse_shortening(folder, portable, facts, store)
    if facts.get("experiment") != portable.model_dump():
        write_atomically(folder / EXPERIMENT_FILE, portable.to_toml())
        store.ledger.set_facts(facts | {"experiment": portable.model_dump(), "outcome": None})
    return problem


def refuse_other_inputs(folder: Path, problem: Problem, store: Store) -> None:
    """Refuse a run whose lists or settings are not those that it began with."""
    with doubting_unchecked(store):
        _refuse_other_lists(folder, _hashes(problem), store.facts())
        _refuse_other_settings(folder, _portable(problem), store.facts())


@contextmanager
def doubting_unchecked(store: Store) -> Iterator[None]:
    """Without checksums, what looks like a change by the user may be damage."""
    try:
        yield
    except EvolveError as error:
        if store.ledger.is_checked or isinstance(error, DamageError):
            raise
        doubt = "If you changed nothing, its store is damaged, and --repair runs it again"
        raise DamageError(str(error), doubt) from error


def _portable(problem: Problem) -> Experiment:
    return problem.experiment.with_files(lambda _, path: Path(path).name)


def _checked_by_playing(problem: Problem, facts: dict[str, Any], store: Store) -> dict[str, Any]:
    """Give a format-1 store checksums, if it is sound, and return its facts from now on."""
    logger.warning("This run has no checksums, so it is played again, once, to check it.")
    replay(problem, store, facts["versions"].get("deap") == package_versions()["deap"])
    derived = {key: value for key, value in _opening_facts(problem).items() if key != "versions"}
    store.ledger.add_checksums(facts := facts | derived)
    return facts


def _hashes(problem: Problem) -> dict[str, str]:
    experiment, curriculum = problem.experiment, problem.curriculum
    hashes = {
        "word lists": curriculum.game.digest,
        "word frequencies": commonness_digest(curriculum.game),
    }
    if experiment.games or experiment.validation:
        games = [task.lexicon.game for task in (*curriculum.training, *curriculum.validation)]
        hashes["lists of its games"] = _digest([(g.digest, commonness_digest(g)) for g in games])
    if experiment.start_from:
        hashes["genomes of start_from"] = _digest(
            [list(map(str, s)) for s in problem.evolution.starts]
        )
    return hashes


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


def _refuse_other_lists(folder: Path, hashes: dict[str, str], facts: dict[str, Any]) -> None:
    if changed := [name for name, was in facts["hashes"].items() if hashes.get(name) != was]:
        raise EvolveError(
            f"cannot resume {folder}: the {changed[0]} differ from those that it began with "
            f"(it used wordfreq {facts['versions']['wordfreq']})"
        )


def _refuse_other_settings(folder: Path, experiment: Experiment, facts: dict[str, Any]) -> None:
    began = Experiment.parse(as_stored(facts["experiment"]), folder / STORE_FILE)
    for key in began.differences(experiment):
        if key not in LENGTH_KEYS:
            raise EvolveError(
                f"cannot resume {folder}: {key} in its {EXPERIMENT_FILE} was "
                f"{getattr(began, key, None)!r} and has changed; only the length of a run may"
            )


def _refuse_shortening(
    folder: Path, experiment: Experiment, facts: dict[str, Any], store: Store
) -> None:
    generations, evaluations, _ = store.progress()
    spent = min(evaluations, facts["experiment"].get("evaluations") or evaluations)
    for key, done in zip(LENGTH_KEYS, (generations, spent), strict=True):
        if (getattr(experiment, key) or done) < done:
            raise EvolveError(f"{folder} already has {done} {key}; a run cannot be shortened")


def _opening_facts(problem: Problem) -> dict[str, Any]:
    representation, objective = problem.representation, problem.objective
    (task, *_), frozen = objective.tasks, representation.frozen
    is_plain = task.boss is None and all(other.name == task.name for other in objective.tasks)
    optimum = optimal_total(task.lexicon.game) if is_plain else None
    entropy = problem.measure_entropy()
    return {
        "versions": {"python": platform.python_version()} | package_versions(),
        "genes": [
            {
                "name": gene.name,
                "low": float(frozen.get(gene.name, gene.low)),
                "high": float(frozen.get(gene.name, gene.high)),
                "phase": gene.feature and gene.turns.start,
            }
            for gene in representation.genes
        ],
        "measures": {
            m.name: {"better": m.better, "is_text": m.is_text} for m in objective.measures
        },
        "figures": [*problem.evolution.algorithm.figures, *representation.figures],
        "entropy": {k: v for k, v in entropy.items() if isinstance(v, str) or not math.isnan(v)},
        "optimum": optimum and optimum / task.targets.games,
        "trains_on_answers": any(
            other.lexicon.game.answers == problem.curriculum.game.answers and other.share
            for other in objective.tasks
        ),
    }
