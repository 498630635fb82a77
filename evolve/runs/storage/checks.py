"""What a store must pass before its run goes on."""

import math
from pathlib import Path

from evolve.errors import EvolveError
from evolve.runs.storage.database import CHAMPION_FILE, STORE_FILE, Facts, damage
from evolve.runs.storage.opening import has_store, reading
from evolve.runs.storage.store import Store
from evolve.search.evolution import Evolution

CHECKED_GENERATIONS = 3


def check_for_damage(folder: Path) -> None:
    """Refuse any damage to a run's store that shows without playing."""
    generations = 0
    if has_store(folder):
        with reading(folder) as store:
            store.check_all()
            generations = len(store)
    if not generations and (folder / CHAMPION_FILE).exists():
        raise damage(folder / STORE_FILE, "it is empty or gone")


def check_same_inputs(folder: Path, facts: Facts, hashes: dict[str, str]) -> None:
    """Refuse lists, frequencies or starts other than those that a run began with."""
    for name, was in facts["hashes"].items():
        if hashes.get(name, was) != was and name not in facts.get("outdated_hashes", ()):
            advice = "put back its own copies of your files, such as answers.json"
            if name in ("word frequencies", "lists of its games"):
                advice += f", and use wordfreq {facts['versions']['wordfreq']}"
            raise EvolveError(
                f"{folder}: the {name} differ from those that it began with; {advice}"
            )


def check_not_shortened(store: Store, generations: int | None, evaluations: int | None) -> None:
    """Refuse a new length that is less than the run has done."""
    done = store.effort()
    budget = store.facts()["experiment"].get("evaluations")
    spent = min(done.evaluations, budget or done.evaluations)  # a last generation may overshoot
    for key, wanted, has in (
        ("generations", generations, done.generations),
        ("evaluations", evaluations, spent),
    ):
        if wanted and wanted < has:
            raise EvolveError(
                f"{store.path.parent} already has {has} {key}; a run cannot be shortened"
            )


def scores_as_stored(store: Store, evolution: Evolution) -> bool:
    """Play the last stored generations again, and say whether each agent has its fitness."""
    first = max(len(store) - CHECKED_GENERATIONS, store.facts()["scores_since"])
    for stored in store.generations(first):
        again = evolution.objective_in(stored.number, stored.targets).measure(stored.genomes)
        for measures, agent in zip(again, stored.agents, strict=True):
            if not math.isclose(measures.fitness, agent.measures.fitness, rel_tol=1e-12):
                return False
    return True
