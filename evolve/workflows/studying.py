"""Starting and continuing a study."""

from contextlib import closing
from pathlib import Path

from evolve.analysis.study import Study
from evolve.analysis.study_report import write_study_report
from evolve.documents import read_toml
from evolve.engine.walk import available_threads
from evolve.errors import EvolveError, require_extra
from evolve.files import PathLike
from evolve.runs import executors, study_folder
from evolve.runs import folder as run_folder
from evolve.runs.experiment import find_file
from evolve.runs.runner import Progress, Watcher
from evolve.runs.study_file import StudyFile
from evolve.workflows.running import RUNS_FOLDER, checked

MAX_WORKERS = 1024


def study(
    study: PathLike,
    *,
    out: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Study:
    """Run every arm and seed of a study file, in local processes or on a Dask `scheduler`."""
    return continue_study(create_study(study, out, workers, scheduler), workers, scheduler)


def create_study(
    study: PathLike, out: PathLike | None, workers: int | None, scheduler: str | None
) -> Path:
    """Check every arm of a study, and make a folder from which it can be resumed."""
    _check_execution(workers, scheduler)
    path = find_file(study)
    described = StudyFile.parse(read_toml(path), path)
    inputs = {}
    for arm, (experiment, base) in described.experiments(path).items():
        try:
            problem, code = checked(experiment, [path.parent, base.parent], threads=1)
            if described.metric == "holdout_mean" and not problem.held_out:
                raise EvolveError("the metric holdout_mean needs a holdout")
        except EvolveError as error:
            raise EvolveError(f"{path}, arm {arm!r}: {error}") from error
        inputs[arm] = run_folder.input_files(problem.experiment, problem.game, code)
    plan = study_folder.Plan(
        name=path.stem, arms=list(inputs), seeds=described.seeds, metric=described.metric
    )
    folder = run_folder.new_folder(RUNS_FOLDER, path.stem) if out is None else Path(out)
    with run_folder.claimed(folder):
        study_folder.write_study(folder, plan, inputs)
    return folder


def continue_study(
    folder: Path, workers: int | None, scheduler: str | None, watch: Watcher | None = None
) -> Study:
    """Carry out the runs that are not finished, failed ones included, and report."""
    _check_execution(workers, scheduler)
    every = list(study_folder.slots(folder, study_folder.read_plan(folder)))
    with run_folder.locked(folder):
        waiting = [slot for slot in every if not slot.folder.is_dir()]
        if scheduler:
            outcomes = executors.run_on_cluster(waiting, scheduler)
        else:
            outcomes = executors.run_locally(waiting, workers or available_threads())
        with closing(outcomes):
            for done, (slot, outcome) in enumerate(outcomes, len(every) - len(waiting) + 1):
                slot.settle(outcome)
                if watch:
                    watch(Progress(done, len(every), f"{slot.arm}, seed {slot.seed}"))
        finished = Study(folder)
        write_study_report(finished)
    return finished


def _check_execution(workers: int | None, scheduler: str | None) -> None:
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise EvolveError(f"workers must be 1 to {MAX_WORKERS}, not {workers}")
    if scheduler:
        require_extra("cluster", "distributed")
