"""What a run depends on: recorded when it begins, and checked whenever it resumes."""

import hashlib
import logging
import math
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from evolve.errors import DamageError, EvolveError
from evolve.files import write_atomically
from evolve.ledger import STORE_FILE
from evolve.runs.experiment import LENGTH_KEYS, Experiment
from evolve.runs.problem import Problem
from evolve.runs.rehearsal import backwards_selection
from evolve.runs.run_folder import EXPERIMENT_FILE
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
    facts, hashes = store.facts(), _hashes(problem)
    portable = problem.experiment.with_files(lambda _, path: Path(path).name)
    if not facts:
        facts = _opening_facts(problem) | {"hashes": hashes}
    else:
        problem = problem.measuring(store.measures)
        try:
            _refuse_other_inputs(folder, hashes, facts)
            _refuse_other_settings(folder, portable, facts)
            _refuse_other_code(folder, problem, facts, store)
        except EvolveError as error:
            if store.ledger.is_checked or isinstance(error, DamageError):
                raise
            doubt = "If you changed nothing, its store is damaged, and --repair runs it again"
            raise DamageError(str(error), doubt) from error
        if not store.ledger.is_checked:
            facts = _checked_by_playing(problem, facts, store)
        _refuse_shortening(folder, portable, facts, store)
        if reason := backwards_selection(problem):
            logger.warning("This run goes on as it began, but beware of its %s.", reason)
    if facts.get("experiment") != portable.model_dump():
        write_atomically(folder / EXPERIMENT_FILE, portable.to_toml())
        store.ledger.set_facts(facts | {"experiment": portable.model_dump(), "outcome": None})
    return problem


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


def _refuse_other_inputs(folder: Path, hashes: dict[str, str], facts: dict[str, Any]) -> None:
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


def _refuse_other_code(folder: Path, problem: Problem, facts: dict[str, Any], store: Store) -> None:
    """A hash misses the data that code reads, and a format-1 run has none. So play again too."""
    now = problem.code.digests()
    changed = [name for name, was in facts.get("code", {}).items() if now.get(name) != was]
    scoring = [*problem.experiment.playing_references, problem.experiment.objective]
    scoring = [name for name in scoring if name in problem.code]
    if scoring and not changed and (last := store.last()):
        replayed = problem.evolution.objective_in(last.number).measure(last.genomes)
        if [m.fitness for m in replayed] != [agent.measures.fitness for agent in last.agents]:
            changed = scoring
    if changed:
        raise EvolveError(
            f"cannot resume {folder}: the code of {', '.join(map(repr, changed))}, or data that it "
            "reads, has changed since the run began. Undo the change, or start a new run with "
            "start_from"
        )


def _opening_facts(problem: Problem) -> dict[str, Any]:
    representation, objective = problem.representation, problem.objective
    (task, *_), frozen = objective.tasks, representation.frozen
    is_plain = task.boss is None and all(other.name == task.name for other in objective.tasks)
    optimum = optimal_total(task.lexicon.game) if is_plain else None
    entropy = problem.measure_entropy()
    return {
        "versions": {"python": platform.python_version()} | package_versions(),
        "code": problem.code.digests(),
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
        "optimum": optimum and optimum / len(task.targets),
        "trains_on_answers": any(
            other.lexicon.game.answers == problem.curriculum.game.answers and other.share
            for other in objective.tasks
        ),
    }
