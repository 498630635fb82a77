"""Making a run's store ready for its next generation."""

import logging
from pathlib import Path

from evolve.errors import EvolveError
from evolve.files import write_atomically
from evolve.runs.building.assembly import Assembly
from evolve.runs.execution.facts import description_of, input_hashes, origin_of
from evolve.runs.settings.changes import LENGTH_KEYS
from evolve.runs.settings.experiment import Experiment
from evolve.runs.solvers.game_settings import EXPERIMENT_FILE
from evolve.runs.storage import checks
from evolve.runs.storage.database import STORE_FILE, Facts
from evolve.runs.storage.opening import has_store, reading, writing
from evolve.runs.storage.rewriting import rewrite
from evolve.runs.storage.store import Store

logger = logging.getLogger(__name__)


def checked_against_store(folder: Path, assembly: Assembly) -> Assembly:
    """Refuse to go on with a store that is damaged or of another run. Return its assembly."""
    checks.check_for_damage(folder)
    facts = _stored_facts(folder)
    if not facts:
        return assembly
    experiment = assembly.experiment
    with reading(folder) as store:
        check_same_run(store, assembly)
        checks.check_not_shortened(store, experiment.generations, experiment.evaluations)
    return assembly.as_stored(facts)


def is_finished(folder: Path, experiment: Experiment) -> bool:
    """Say whether a run has come to its end already, with the length that `experiment` has."""
    facts = _stored_facts(folder)
    if not facts.get("outcome"):
        return False
    if any(facts["experiment"].get(key) != getattr(experiment, key) for key in LENGTH_KEYS):
        return False
    outcome = facts["outcome"]
    is_complete = experiment.is_complete(outcome["generations"], outcome["evaluations"])
    return is_complete or "stopped_by" in outcome


def make_ready(folder: Path, assembly: Assembly) -> None:
    """Begin a new run's store, or make a stored one fit to be written."""
    facts = _stored_facts(folder)
    if facts:
        with reading(folder) as store:
            is_writable = store.is_writable
        if not is_writable:
            facts |= {"hashes": input_hashes(assembly), "outdated_hashes": []}
            rewrite(folder, facts | description_of(assembly))
    else:
        facts = origin_of(assembly) | description_of(assembly)
    experiment = _portable(assembly)
    if facts.get("experiment") != experiment.model_dump():  # it is new, or has a new length
        if facts.get("outcome") and "first_end" not in facts:  # which is what a study counts
            facts["first_end"] = {key: facts[key] for key in ("experiment", "outcome", "champion")}
        write_atomically(folder / EXPERIMENT_FILE, experiment.to_toml())
        with writing(folder / STORE_FILE) as store:
            store.set_facts(
                facts | store.facts() | {"experiment": experiment.model_dump(), "outcome": None}
            )


def check_same_run(store: Store, assembly: Assembly) -> None:
    """Refuse an assembly whose lists or settings are not those that a store began with."""
    folder = store.path.parent
    facts = store.facts()
    checks.check_same_inputs(folder, facts, input_hashes(assembly))
    began = Experiment.parse(facts["experiment"], store.path)
    for key in began.differences(_portable(assembly)):
        if key not in LENGTH_KEYS:
            raise EvolveError(
                f"cannot resume {folder}: {key} in its {EXPERIMENT_FILE} was "
                f"{began.value_of(key)!r} and has changed; only the length of a run may"
            )


def restore_experiment_file(folder: Path) -> None:
    """A power cut can leave the file empty, but the store has every setting too."""
    file = folder / EXPERIMENT_FILE
    is_lost = not file.exists() or not file.stat().st_size
    if is_lost and (facts := _stored_facts(folder)):
        write_atomically(file, Experiment.parse(facts["experiment"], file).to_toml())
        logger.warning("%s was empty or missing, and has been restored from the store.", file)


def _stored_facts(folder: Path) -> Facts:
    if not has_store(folder):
        return {}
    with reading(folder) as store:
        return store.facts()


def _portable(assembly: Assembly) -> Experiment:
    """Return the experiment as its folder holds it, with files named without their paths."""
    return assembly.experiment.with_files(lambda _, path: Path(path).name)
