"""Making sure of a store before a run goes on, and going on after damage."""

import logging
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from evolve.errors import DamageError, StorageError
from evolve.files import sync_folder, write_atomically
from evolve.ledger import STORE_FILE, Ledger, damage
from evolve.runs.building.problem import Problem
from evolve.runs.settings.experiment import Experiment
from evolve.runs.store import Store
from evolve.search.algorithms import ALGORITHMS
from evolve.search.evolution import Generation
from evolve.solvers.game_settings import EXPERIMENT_FILE
from evolve.solvers.genome import CHAMPION_FILE

logger = logging.getLogger(__name__)


def check_run(folder: Path) -> None:
    """Refuse any damage to a run's store that shows without playing."""
    path, rows = folder / STORE_FILE, 0
    if path.is_file():
        with Store.open(path) as store:
            store.facts()
            store.ledger.check()
            rows = (
                len(store.ledger)
                if store.ledger.is_checked
                else sum(1 for _ in store.generations())
            )
    if not rows and (folder / CHAMPION_FILE).exists():
        raise damage(path, "it is empty or gone")


def restore_experiment(folder: Path) -> None:
    """A power cut can leave the file empty, but the store has every setting too."""
    file = folder / EXPERIMENT_FILE
    if not file.stat().st_size and (folder / STORE_FILE).is_file():
        with Store.open(folder / STORE_FILE) as store:
            if settings := store.facts().get("experiment"):
                write_atomically(file, Experiment.parse(settings, file).to_toml())
                logger.warning("%s was empty, and has been restored from the store.", file)


def replay(problem: Problem, store: Store, versions_agree: bool) -> None:
    """Check a store that has no checksums, by playing every generation again.

    Where breeding is known to repeat exactly, that is done again too, which checks every byte.
    """
    kind, before = type(problem.evolution.algorithm), None
    repeats = (
        versions_agree and problem.experiment.algorithm in ALGORITHMS and kind._repeats_everywhere
    )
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
    """Keep a run's store and champion aside, and make a store of its sound generations.

    None can be trusted without its checksum, so then the run begins again, and ends the same.
    """
    path, draft = folder / STORE_FILE, folder / f".repaired-{STORE_FILE}"
    draft.unlink(missing_ok=True)
    with Ledger.open(draft, write=True) as fresh:
        with suppress(DamageError, StorageError), Ledger.open(path) as damaged:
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
    if (champion := folder / CHAMPION_FILE).exists():
        champion.rename(aside.with_name(aside.name.replace(STORE_FILE, CHAMPION_FILE)))
    draft.rename(path)
    sync_folder(folder)
    logger.warning("Kept the old store as %s, and went on after %d sound generations.", aside, kept)


def free_name(path: Path) -> Path:
    """Return where something damaged can be kept."""
    names = (path.with_name(f"damaged-{number}-{path.name}") for number in count(1))
    return next(name for name in names if not name.exists())
