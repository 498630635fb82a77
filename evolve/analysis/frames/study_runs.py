"""The runs that count in a study: each as its arm describes it, and only up to the budget."""

from contextlib import suppress
from itertools import chain, groupby
from pathlib import Path

from evolve.analysis.frames.run_frames import Run
from evolve.errors import EvolveError, located
from evolve.runs.execution.champion import choose_champion
from evolve.runs.execution.final_scores import scores_of
from evolve.runs.folders.run_folder import notices_of
from evolve.runs.folders.study_folder import Slot
from evolve.runs.settings.changes import LENGTH_KEYS
from evolve.runs.settings.sources import stored_experiment
from evolve.runs.storage.database import Facts
from evolve.runs.storage.opening import reading

Length = dict[str, int | None]  # by `LENGTH_KEYS`


def planned_run(slot: Slot) -> Run:
    """Return a slot's run as the study made it, or raise the reason why it does not count."""
    run = Run(slot.folder)
    if difference := unlike(slot, run):
        raise EvolveError(difference)
    length = _length_in(dict(stored_experiment(slot.inputs)))
    if length == _length_in(dict(run.experiment)):
        return run
    with located(f"{slot.folder} has been given another length"):
        return _RunBeforeExtension(slot.folder, length)


class _RunBeforeExtension(Run):
    """A run that was resumed to be longer, as it stood at its first length."""

    def __init__(self, folder: Path, length: Length) -> None:
        super().__init__(folder)
        self.experiment = self.experiment.with_settings(length)
        first_end = self._facts.get("first_end")
        if not first_end or _length_in(first_end["experiment"]) != length:
            first_end = self._end_played_again()  # an older release kept none
        self._facts |= first_end
        self.generations = first_end["outcome"]["generations"]
        self._concluded = True
        self.finished = True

    def _end_played_again(self) -> Facts:
        is_complete = self.experiment.is_complete
        ends = (each for each in self.stream() if is_complete(each.number + 1, each.evaluations))
        last = next(ends, None)
        if last is None:
            if "stopped_by" not in self.summary:
                raise EvolveError("it ends before the study's budget")
            return self._facts
        problem = self.assembly()
        with reading(self.folder) as store:
            champion, playoff_games = choose_champion(problem, store, last.number + 1)
        outcome = scores_of(problem, champion) | {
            "generations": last.number + 1,
            "evaluations": self.experiment.evaluations or last.evaluations,
            "games_played": last.games_played + playoff_games,
        }
        return {"outcome": outcome, "champion": champion.model_dump()}


def _length_in(settings: Facts) -> Length:
    return {key: settings.get(key) for key in LENGTH_KEYS}


def arm_notices(every_slot: list[Slot]) -> list[str]:
    """Return each notice that is kept with an arm or its runs, and the arms that have it."""
    arms_by_notice: dict[str, list[str]] = {}
    for pairing, group in groupby(every_slot, key=lambda slot: slot.pairing):
        slots = list(group)
        with suppress(EvolveError):  # an arm that cannot be read has failed runs, which say why
            of_inputs = notices_of(slots[0].inputs)
            of_runs = [notices_of(slot.folder) for slot in slots if slot.folder.is_dir()]
            for notice in dict.fromkeys(chain(of_inputs, *of_runs)):
                is_of_all = notice in of_inputs or all(notice in own for own in of_runs)
                label = pairing.label if is_of_all else f"{pairing.label} with some seeds"
                arms_by_notice.setdefault(notice, []).append(label)
    notices = []
    for notice, arms in arms_by_notice.items():
        noun = "arms" if len(arms) > 1 else "arm"
        notices.append(f"{notice} (In {noun} {', '.join(arms)}.)")
    return notices


def unlike(slot: Slot, run: Run) -> str | None:
    """Say how a run is not what its arm describes, its length apart."""
    names = [name for name in slot.differences(run.experiment) if name not in LENGTH_KEYS]
    if not names:
        return None
    which = f"seed {slot.seed} of arm {slot.pairing.label}"
    return f"{which} differs from {slot.inputs} in {', '.join(names)}"
