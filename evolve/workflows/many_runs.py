"""Starting and continuing a study."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from evolve.agents.usercode.code import HandedOver, import_code
from evolve.agents.usercode.loaded import is_plugin
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.frames.study_frames import Study
from evolve.analysis.frames.study_runs import arm_notices, unlike
from evolve.analysis.reports.files import remove_report
from evolve.documents import read_toml
from evolve.errors import DamageError, EvolveError, located, require_extra
from evolve.files import PathLike
from evolve.games.targets import human_benchmark
from evolve.notices import notify
from evolve.phrasing import counted
from evolve.processes import available_threads
from evolve.progress import Progress, Watcher, notebook_progress
from evolve.runs.building.assembly import Assembly
from evolve.runs.building.checks import dry_run
from evolve.runs.execution import cluster
from evolve.runs.execution import workers as local_workers
from evolve.runs.execution.fixed_solvers import baseline_rows
from evolve.runs.execution.stored_code import check_for_workers, code_to_resume
from evolve.runs.folders import run_folder, study_folder
from evolve.runs.folders.run_folder import NOTICES_FILE
from evolve.runs.folders.study_folder import Slot, run_title
from evolve.runs.settings.from_python import study_from_python
from evolve.runs.settings.sources import find_file, stored_experiment
from evolve.runs.settings.study_file import StudyFile
from evolve.runs.solvers.genome import CHAMPION_FILE
from evolve.runs.storage.checks import check_for_damage
from evolve.runs.storage.database import STORE_FILE
from evolve.runs.storage.migrations import upgraded_file
from evolve.runs.storage.rewriting import free_name
from evolve.workflows.one_run import RUNS_FOLDER, new_assembly

MAX_WORKERS = 1024
_SCRATCH = ".scratch"

logger = logging.getLogger(__name__)


def study(
    study: PathLike | Mapping[str, Any],
    *,
    out: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    report: bool = True,
) -> Study:
    """Run every arm of a study with every seed, on each of its problems.

    Args:
        study: A shipped study's name, a TOML file, or a dictionary with the keys of such a file.
        out: A new folder for the study; by default one under runs/.
        workers: How many local processes; by default one for each core.
        scheduler: The address of a Dask scheduler to use instead.
        report: Whether to write the tables, the figures and report.html.

    Example:
        >>> small = {"population": 10, "human_share": 0}
        >>> plan = {"seeds": 1, "evaluations": 20, "settings": small}
        >>> evolve.study(plan | {"grid": {"tournament": [1, 5]}}).arms["arm"].tolist()
        ['tournament=1', 'tournament=5']
    """
    folder = create_study(study, out, workers, scheduler)
    with notebook_progress("Studying") as watch:
        done = continue_study(folder, workers, scheduler, watch, report=report)
    warn_of_failures(done)
    return done


def warn_of_failures(done: Study) -> None:
    """A program that reads only the tables would not see that they lack some runs."""
    if done.failures:
        first = done.failures[0]
        failed = counted(len(done.failures), "run")
        logger.warning("%s failed. The first was %s: %s", failed, run_title(first), first["error"])


def create_study(
    study: PathLike | Mapping[str, Any],
    out: PathLike | None,
    workers: int | None,
    scheduler: str | None,
) -> Path:
    """Check every arm of a study, and make a folder from which it can be resumed."""
    _check_execution(workers, scheduler)
    adopted = HandedOver()
    inputs = {}
    if isinstance(study, Mapping):
        source = Path("study")
        data = study_from_python(study, adopted)
    else:
        source = find_file(study, "study")
        data = upgraded_file(read_toml(source), source)
    described = StudyFile.of(data, source)
    home = source.parent
    pairings = described.build_pairings(home, source)
    arms = list(dict.fromkeys(pairing.arm for pairing in pairings))
    assemblies: dict[str | None, list[Assembly]] = {}  # by problem
    for pairing, (experiment, base, user_keys) in pairings.items():
        with located(f"{source}, arm {pairing.label}"):
            code = import_code(experiment.references, [home, base.parent, Path.cwd()], adopted)
            code.for_workers()  # refuses what cannot be sent
            assembly, notices = new_assembly(experiment, code, user_keys, threads=1)
            _check_comparison(described, pairing.arm, assembly)
            dry_run(assembly, user_operators=False)
            inputs[pairing] = run_folder.input_files(assembly, notices)
        if described.baselines:
            assemblies.setdefault(pairing.problem, []).append(assembly)
    baselines = []
    for problem, of_arms in assemblies.items():
        with located(f"{source}, baselines" + (f" on {problem!r}" if problem else "")):
            rows = baseline_rows(described.baselines, home, of_arms, described.seeds)
            baselines += [{"problem": problem, **row} for row in rows]
    name = described.name or source.stem
    plan = study_folder.Plan(
        name=name,
        arms=arms,
        seeds=described.seeds,
        metric=described.metric,
        target=described.target,
        control=described.control,
        at=described.at or None,
        problems=list(described.problems) or None,
        baseline_scores=baselines or None,
        recorded_arms=described.recorded_arms or None,
    )
    files = study_folder.study_files(plan, inputs)
    if out is None:
        return run_folder.create_numbered(RUNS_FOLDER, name, files)
    return run_folder.create(Path(out), files)


def _check_comparison(described: StudyFile, arm: str, assembly: Assembly) -> None:
    """Refuse an arm that would lack the figure by which it is to be compared."""
    metric = described.metric
    if metric == "holdout_mean" and not assembly.experiment.holdout:
        raise EvolveError("the metric holdout_mean needs a holdout")
    if metric == "validation" and not assembly.experiment.validates:
        raise EvolveError("the metric validation needs a validation set")
    if metric == "test" and not assembly.experiment.test:
        raise EvolveError("the metric test needs [[test]] games")
    if metric.startswith("human_") and not human_benchmark(assembly.curriculum.game):
        raise EvolveError(f"the metric {metric} needs human targets, but these lists have none")
    if described.at and arm == described.control and assembly.evolution.targets_vary:
        raise EvolveError(
            "at cannot test against this control: its targets vary, "
            "so its best fitness so far is partly luck"
        )


def continue_study(
    folder: Path,
    workers: int | None,
    scheduler: str | None,
    watch: Watcher | None = None,
    *,
    report: bool = True,
) -> Study:
    """Carry out the runs that are not finished, failed ones included, and report."""
    _check_execution(workers, scheduler)
    every = list(study_folder.slots(folder, study_folder.read_plan(folder)))
    with run_folder.locked(folder):
        waiting = _with_functions(_waiting(every), every)
        for notice in arm_notices(every):
            notify(notice)
        if waiting:
            remove_report(folder)
        if scheduler:
            outcomes = cluster.run_on_cluster(waiting, scheduler)
        else:
            outcomes = local_workers.run_locally(
                waiting, workers or available_threads(), folder / _SCRATCH
            )
        with closing(outcomes):
            done = len(every) - len(waiting)
            for slot, outcome in outcomes:
                slot.record(outcome)
                done += 1
                if watch:
                    watch(Progress(done, len(every), run_title(slot.names)))
        finished = Study(folder)
        if report:
            from evolve.analysis.reports.study_report import write_study_report

            write_study_report(finished)
    return finished


def _with_functions(waiting: list[Slot], every: list[Slot]) -> list[Slot]:
    """Find each waiting arm's code, and check it against a finished run if the arm has one.

    A finished arm whose functions were handed over is checked too, since a mix-up may show there.
    """
    if not waiting:
        return []
    finished = {slot.pairing: slot.folder for slot in every if slot.folder.is_dir()}
    inputs = {slot.pairing: slot.inputs for slot in every}
    waiting_pairings = {slot.pairing for slot in waiting}
    verified: set[str] = set()
    pickled = {}
    for pairing in sorted(inputs, key=lambda pairing: pairing not in finished):
        references = stored_experiment(inputs[pairing]).references
        is_handed_over = bool(references) and all(map(is_plugin, references))
        if pairing not in waiting_pairings and not is_handed_over:
            continue
        folder = finished.get(pairing, inputs[pairing])
        with located(f"arm {pairing.label}"):
            code = code_to_resume(folder, stored_experiment(folder), verified)
            check_for_workers(inputs[pairing], code)
        verified.update(code)
        pickled[pairing] = code.for_workers()
    return [slot._replace(functions=pickled[slot.pairing]) for slot in waiting]


def _waiting(every: list[Slot]) -> list[Slot]:
    """Return the runs to carry out, having set aside those that are damaged or of another arm."""
    done = [slot for slot in every if slot.folder.is_dir()]
    damaged = {slot: damage for slot in done if (damage := _damage_in(slot))}
    for _, of_arm in groupby(done, key=lambda slot: slot.pairing):
        damaged |= _unlike_their_arm(of_arm)
    waiting = [slot for slot in every if slot in damaged or not slot.folder.is_dir()]
    for slot, damage in damaged.items():
        aside = slot.folder.rename(free_name(slot.folder))
        logger.warning("%s. It is kept as %s, and will be run again.", damage, aside)
    return waiting


def _damage_in(slot: Slot) -> str | None:
    try:
        check_for_damage(slot.folder)
    except DamageError as error:
        return error.cause
    copies = [name for name, data in slot.input_files().items() if data and "/" not in name]
    for name in (STORE_FILE, CHAMPION_FILE, *copies):
        file = slot.folder / name
        if name != NOTICES_FILE and not (file.is_file() and file.stat().st_size):
            return f"{file} is empty or gone"
    return None


def _unlike_their_arm(done: Iterable[Slot]) -> dict[Slot, str]:
    """If every run of an arm is unlike the arm's inputs, it is the inputs that have changed."""
    compared = {}
    for slot in done:
        with suppress(EvolveError):  # a damaged run may not open
            compared[slot] = unlike(slot, Run(slot.folder))
    differences = {slot: difference for slot, difference in compared.items() if difference}
    if differences and len(differences) == len(compared):
        first = next(iter(differences.values()))
        raise EvolveError(f"cannot resume: {first}; undo the change, or start a new study")
    return differences


def _check_execution(workers: int | None, scheduler: str | None) -> None:
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise EvolveError(f"workers must be 1 to {MAX_WORKERS}, not {workers}")
    if scheduler and workers:
        raise EvolveError("give workers or a scheduler, not both: a scheduler has its own workers")
    if scheduler:
        require_extra("cluster", "distributed")
