"""What a study's folders give cause to say: kept notices, and runs that are unlike their arm."""

from contextlib import suppress
from itertools import groupby

from evolve.analysis.frames.run_frames import Run
from evolve.errors import EvolveError
from evolve.runs.folders.kept_notices import notices_of
from evolve.runs.folders.study_folder import Slot
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.sources import stored_experiment
from evolve.solvers.game_settings import with_first_letter_rules_if_unset


def arm_notices(every_slot: list[Slot]) -> list[str]:
    """Return each notice that is kept with an arm or its runs, and the arms that have it."""
    arms_by_notice: dict[str, list[str]] = {}
    for cell, group in groupby(every_slot, key=lambda slot: slot.cell):
        own_slots = list(group)
        inputs = own_slots[0].inputs
        folders = [inputs, *(slot.folder for slot in own_slots)]
        with suppress(EvolveError):  # an arm that cannot be read has a warning of its own
            for notice in notices_of(stored_experiment(inputs), *folders):
                arms_by_notice.setdefault(notice, []).append(cell.label)
    notices = []
    for notice, arms in arms_by_notice.items():
        noun = "arms" if len(arms) > 1 else "arm"
        notices.append(f"{notice} (In {noun} {', '.join(arms)}.)")
    return notices


def unlike(slot: Slot, run: Run) -> str | None:
    """Say how a run is not what its arm describes, if it is not."""
    try:
        stored = with_first_letter_rules_if_unset(run.experiment.model_dump())
        began = Experiment.parse(stored, run.folder)
        names = slot.differences(began)
    except EvolveError as error:
        return f"the inputs of arm {slot.cell.label} cannot be read ({error})"
    if not names:
        return None
    which = f"seed {slot.seed} of arm {slot.cell.label}"
    return f"{which} differs from {slot.inputs} in {', '.join(names)}"
