"""What a store must pass before its run goes on."""

from pathlib import Path

from evolve.errors import EvolveError
from evolve.search.evolution import Evolution, Generation
from evolve.storage.database import CHAMPION_FILE, STORE_FILE, damage
from evolve.storage.opening import has_store, reading
from evolve.storage.store import Store

REPLAYED_GENERATIONS = 3


def check_for_damage(folder: Path) -> None:
    """Refuse any damage to a run's store that shows without playing."""
    generations = 0
    if has_store(folder):
        with reading(folder) as store:
            store.check_all()
            generations = len(store)
    if not generations and (folder / CHAMPION_FILE).exists():
        raise damage(folder / STORE_FILE, "it is empty or gone")


def check_same_inputs(store: Store, hashes: dict[str, str]) -> None:
    """Refuse lists, frequencies or starts other than those that the run began with."""
    facts = store.facts()
    for name, was in facts["hashes"].items():
        if hashes.get(name) != was:
            raise EvolveError(
                f"cannot resume {store.path.parent}: the {name} differ from those that it began "
                f"with (it used wordfreq {facts['versions']['wordfreq']})"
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


def first_unlike_generation(
    store: Store, evolution: Evolution, *, whole: bool
) -> Generation | None:
    """Make the last stored generations again, or all, and return the first that differs."""
    first = 0 if whole else max(len(store) - REPLAYED_GENERATIONS, 0)
    evolution.restore_archive(store.generations(0, first))
    before = store.generation(first - 1) if first else None
    for stored in store.generations(first):
        if _outline(evolution.after(before)) != _outline(stored):
            return stored
        before = stored
    return None


def _outline(generation: Generation) -> list[object]:
    agents = [(list(agent), agent.fate, agent.measures["fitness"]) for agent in generation.agents]
    return [*agents, generation.targets]
