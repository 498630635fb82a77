"""Where a run stands: as much of it as can be read, and whether it is going, done or damaged."""

from pathlib import Path
from typing import Any, NamedTuple

from evolve.analysis.frames.run_frames import Run
from evolve.errors import DamageError, EvolveError, StorageError
from evolve.games.game import LISTS, LIVE
from evolve.games.rules import Rules
from evolve.lab import run_views
from evolve.lab.supervisor import Activity
from evolve.lab.wording import for_the_page
from evolve.runs.folders.run_folder import EXPERIMENT_FILE, notices_of
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.sources import load_experiment
from evolve.runs.storage.checks import check_for_damage
from evolve.runs.storage.database import STORE_FILE


class Reading(NamedTuple):
    """What could be read of a run folder, and the error at which the reading stopped."""

    folder: Path
    experiment: Experiment | None = None
    run: Run | None = None
    error: EvolveError | None = None

    @classmethod
    def of(cls, folder: Path, *, whole: bool = False) -> "Reading":
        """Read a folder's settings, and the ends of its store, or the `whole` of one at rest."""
        experiment = None
        try:
            if (folder / EXPERIMENT_FILE).exists():
                experiment = load_experiment(folder / EXPERIMENT_FILE, {})
            run = Run(folder)
            experiment = experiment or run.experiment
            if whole and "champion" in run.summary:
                check_for_damage(folder)
            return cls(folder, experiment, run)
        except EvolveError as error:
            return cls(folder, experiment, None, error)

    @property
    def is_finished(self) -> bool:
        """Whether the run was read, and has nothing left to do."""
        return self.run is not None and self.run.finished

    def state(self, activity: Activity) -> str:
        """Return one word for the run."""
        if self.is_finished:
            return "finished"
        if activity.state:
            return activity.state
        if isinstance(self.error, StorageError):
            return "unreadable"
        errors = (self.error, activity.failure)
        if self.experiment is None or any(isinstance(error, DamageError) for error in errors):
            return "damaged"
        store = self.folder / STORE_FILE
        return "empty" if store.is_file() and not store.stat().st_size else "paused"


def status_of(folder: Path, activity: Activity, since: int) -> dict[str, Any]:
    """Return a run's state and settings, and its history from generation `since`."""
    reading = Reading.of(folder)
    settings_file = folder / EXPERIMENT_FILE
    written_at = settings_file.stat().st_mtime_ns if settings_file.exists() else 0
    status: dict[str, Any] = {
        # Tells the page when a run has been made again under the same name.
        "identity": str(written_at),
        "generations": 0,
        "history": [],
    }
    try:
        if reading.experiment:
            status |= _settings(reading.experiment, folder)
        if reading.run:
            status |= run_views.progress(reading.run, since)
    except EvolveError as error:
        reading = reading._replace(run=None, error=error)
    state = reading.state(activity)
    # While a worker warms up it has stored nothing, which is no fault.
    fault = None if activity.state else activity.failure or reading.error
    return status | {"state": state, "error": fault and for_the_page(fault)}


def rules_view(rules: Rules) -> dict[str, Any]:
    """Return what the page needs to know of a game's rules."""
    return {"turns": rules.turns, "loss_sentence": rules.loss_sentence}


def _settings(experiment: Experiment, folder: Path) -> dict[str, Any]:
    """What the page says of a run's settings, and the nearest game that Play offers."""
    lists = experiment.lists or "original"
    is_offered = lists in (*LISTS, LIVE)
    has_own_words = bool(experiment.answers or experiment.guesses or experiment.weights)
    race = {"lists": lists if is_offered else "original", "hard": experiment.hard, "mode": "random"}
    if experiment.boss is not None:
        race |= {"mode": "boss", "exponent": f"{experiment.boss:g}"}
    return {
        "planned": experiment.generations,
        "budget": experiment.evaluations,
        "has_games": bool(experiment.games),
        "notices": [for_the_page(notice) for notice in notices_of(folder)],
        "rules": rules_view(experiment.rules),
        "race": race,
        "own_lists": has_own_words or not is_offered,
        "has_code": bool(experiment.playing_references),
    }
