"""What a store records of a run as a whole, so that the run can be read without its code."""

import hashlib
import math
import platform
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from typing import Any

from evolve.agents.catalog import representation_of
from evolve.agents.usercode.packages import versions_behind
from evolve.games.frequency import commonness_digest
from evolve.games.openers import best_opener
from evolve.runs.building.assembly import Assembly
from evolve.runs.solvers.scores import optimal_total
from evolve.runs.storage.database import Facts
from evolve.search.algorithms.ask_tell import OutsideOptimiser
from evolve.search.algorithms.base import figures_of

ENTROPIES = ("entropy", "entropy_from_best_opener")  # the second, unless the opener is forced
_PACKAGES = ("wordle-evolve", "deap", "numpy", "numba", "wordfreq")


@cache
def package_versions() -> dict[str, str]:
    """Return the versions of the packages that a run's result could depend on."""
    return {package: version(package) for package in _PACKAGES}


def origin_of(assembly: Assembly) -> Facts:
    """Return what a new run begins with, and must still have when it resumes."""
    facts: Facts = {
        "versions": {"python": platform.python_version()} | package_versions(),
        "hashes": input_hashes(assembly),
        "rules_since": 0,
        "scores_since": 0,
    }
    if isinstance(assembly.evolution.algorithm, OutsideOptimiser):
        facts["optimiser_budget"] = assembly.experiment.budget
    return facts


def versions_used(assembly: Assembly, began_with: dict[str, str]) -> dict[str, str]:
    """Add those of an outside optimiser, which show only once it has been made."""
    if assembly.experiment.algorithm not in assembly.code:
        return began_with
    algorithm = assembly.evolution.algorithm
    outside = versions_behind(list(vars(algorithm).values()))
    return began_with | {name: number for name, number in outside.items() if name not in began_with}


def input_hashes(assembly: Assembly) -> dict[str, str]:
    """Return a hash of each input that is not a setting, under the words that name it."""
    experiment = assembly.experiment
    curriculum = assembly.curriculum
    hashes = {
        "word lists": curriculum.game.digest,
        "word frequencies": commonness_digest(curriculum.game),
    }
    if experiment.games or experiment.validation or experiment.test:
        tasks = (*curriculum.training, *curriculum.validation, *curriculum.test)
        games = [task.lexicon.game for task in tasks]
        digests = [(game.digest, commonness_digest(game)) for game in games]
        hashes["lists of its games"] = _hash(digests)
    if experiment.start_from:
        starts = [list(map(str, values)) for values in assembly.evolution.starts]
        hashes["genomes of start_from"] = _hash(starts)
    return hashes


def description_of(assembly: Assembly) -> Facts:
    """Return what frames and reports need to know, all of which follows from the settings."""
    representation = assembly.representation
    algorithm = assembly.evolution.algorithm
    archive = assembly.evolution.archive
    return {
        "genes": _genes(assembly),
        "grid": representation.grid.to_json() if representation.grid else None,
        "measures": {
            measure.name: {"better": measure.better, "is_text": measure.is_text}
            for measure in assembly.objective.measures
        },
        "figures": [*figures_of(algorithm), *representation.figures],
        "fates": dict(algorithm.fates) if isinstance(algorithm.fates, Mapping) else {},
        "steps": assembly.steps,
        "archive": None if archive is None else archive.to_json(),
        "chooses_targets": assembly.evolution.target_check is not None,
        **_entropies(assembly),
        "optimum": _optimal_mean(assembly),
        "trains_on_answers": any(
            task.lexicon.game.answers == assembly.curriculum.game.answers
            and task.share * task.part
            and not task.human
            for task in assembly.objective.tasks
        ),
    }


def entropy_fitness(facts: Facts) -> float | None:
    """Return the better of entropy's fitnesses, unless the objective may read a genome."""
    experiment = facts["experiment"]
    if experiment.get("objective") and representation_of(experiment["family"]).measures:
        return None
    return min(float(facts[key]["fitness"]) for key in ENTROPIES if key in facts)


def _entropies(assembly: Assembly) -> Facts:
    usual, best = ENTROPIES
    facts = {usual: _without_nan(assembly.measure_entropy())}
    if any(best_opener(task.opener) for task in assembly.objective.tasks):
        facts[best] = _without_nan(assembly.measure_entropy(at_its_best=True))
    return facts


def _genes(assembly: Assembly) -> list[dict[str, Any]]:
    frozen = assembly.representation.frozen
    return [
        {
            "name": gene.name,
            "low": float(frozen.get(gene.name, gene.low)),
            "high": float(frozen.get(gene.name, gene.high)),
            "phase": gene.first_turn if gene.feature else None,
        }
        for gene in assembly.representation.genes
    ]


def _optimal_mean(assembly: Assembly) -> float | None:
    """It is known only for a run that trains on one game, and without a boss."""
    first, *others = assembly.objective.tasks
    if first.boss is not None or any(task.name != first.name for task in others):
        return None
    total = optimal_total(first.lexicon.game)
    return None if total is None else total / first.targets.games


def _without_nan(measures: Mapping[str, Any]) -> dict[str, Any]:
    return {
        k: value for k, value in measures.items() if isinstance(value, str) or not math.isnan(value)
    }


def _hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()
