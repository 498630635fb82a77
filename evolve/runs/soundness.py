"""Making sure of a store before a run goes on, and going on after damage."""

import logging
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from evolve.errors import DamageError, StorageError
from evolve.files import sync_folder
from evolve.ledger import STORE_FILE, Ledger, damage
from evolve.runs.problem import Problem
from evolve.runs.store import Store
from evolve.search.algorithms import ALGORITHMS
from evolve.search.evolution import Generation

logger = logging.getLogger(__name__)


def replay(problem: Problem, store: Store, versions_agree: bool) -> None:
    """Check a store that has no checksums, by playing every generation again.

    Where breeding is known to repeat exactly, that is done again too, which checks every byte.
    """
    kind, before = type(problem.evolution.algorithm), None
    repeats = versions_agree and kind in ALGORITHMS.values() and kind._repeats_everywhere
    repeats &= set(problem.experiment.references) <= set(problem.experiment.playing_references)
    for stored in store.generations():
        if repeats:
            is_sound = store.row_of(problem.evolution.after(before)) == store.row_of(stored)
        else:
            is_sound = _scores_again(problem, store, stored, before)
        if not is_sound:
            raise damage(
                store.ledger.path, f"generation {stored.number} does not play as it is stored"
            )
        before = stored


def _scores_again(
    problem: Problem, store: Store, stored: Generation, before: Generation | None
) -> bool:
    representation, born_before = problem.representation, before.born if before else 0
    newborn = [agent.id for agent in stored.agents if (agent.id or 0) >= born_before]
    parents = [parent for agent in stored.agents for parent in agent.parents if parent is not None]
    if newborn != list(range(born_before, stored.born)) or max(parents, default=0) > stored.born:
        return False
    values = [list(agent) for agent in stored.agents]
    genomes = representation.repair(values)
    again = problem.evolution.objective_in(stored.number).measure(genomes)
    ours = [values, genomes, [list(measures.values()) for measures in again]]
    theirs = [stored.agents, stored.genomes, [list(a.measures.values()) for a in stored.agents]]
    return list(map(representation.pack, ours)) == list(map(representation.pack, theirs))


def set_damage_aside(folder: Path) -> None:
    """Replace a run's store by one with its sound generations, and keep the old one beside it.

    None can be trusted without its checksum, so then the run begins again, and ends the same.
    """
    path, draft = folder / STORE_FILE, folder / f".repaired-{STORE_FILE}"
    try:
        with Ledger.open(path) as damaged:
            damaged.check()
            if damaged.is_checked:
                logger.warning("%s is sound, and needs no repair.", path)
                return
    except DamageError:
        pass
    except StorageError:
        if not path.exists():
            return
        raise
    draft.unlink(missing_ok=True)
    with Ledger.open(draft, write=True) as fresh:
        with suppress(DamageError), Ledger.open(path) as damaged:
            facts: dict[str, Any] = damaged.facts() if damaged.is_checked else {}
            if facts:
                fresh.set_facts(facts | {"outcome": None})
                for number in count():
                    fresh.append(damaged.row(number))
        kept = len(fresh)
    aside = free_name(path)
    for suffix in ("", "-wal", "-shm", "-journal"):
        with suppress(FileNotFoundError):
            shutil.move(f"{path}{suffix}", f"{aside}{suffix}")
    draft.rename(path)
    sync_folder(folder)
    logger.warning("Kept the old store as %s, and went on after %d sound generations.", aside, kept)


def free_name(path: Path) -> Path:
    """Return where something damaged can be kept."""
    names = (path.with_name(f"damaged-{number}-{path.name}") for number in count(1))
    return next(name for name in names if not name.exists())
