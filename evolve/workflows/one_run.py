"""Starting and continuing a run."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from evolve.agents.usercode.code import Code, HandedOver, import_code
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.reports.files import remove_report
from evolve.errors import DamageError, EvolveError
from evolve.files import PathLike
from evolve.notices import collecting_notices, notify
from evolve.progress import Watcher, notebook_progress
from evolve.runs.building.assembly import Assembly
from evolve.runs.building.checks import dry_run
from evolve.runs.building.unused_settings import unused_human_share, unused_keys
from evolve.runs.execution.advance import advance, open_assembly
from evolve.runs.execution.catching_up import catch_up
from evolve.runs.execution.outcome import write_champion
from evolve.runs.execution.starting import is_finished, restore_experiment_file
from evolve.runs.folders import run_folder
from evolve.runs.folders.run_folder import keeping_notices, notices_of
from evolve.runs.settings.experiment import Experiment
from evolve.runs.settings.from_python import from_python
from evolve.runs.settings.sources import find_file, load_experiment, user_keys_in
from evolve.runs.storage.migrations import RETIRED_KEYS
from evolve.runs.storage.opening import has_store
from evolve.runs.storage.rewriting import set_damage_aside
from evolve.search.algorithms.base import figures_of
from evolve.workflows.completion import takes_settings

RUNS_FOLDER = Path("runs")


@takes_settings
def run(
    experiment: PathLike = "basic",
    *,
    out: PathLike | None = None,
    threads: int | None = None,
    report: bool = True,
    **settings: Any,
) -> Run:
    """Evolve a population.

    Args:
        experiment: A shipped experiment's name, or a TOML file.
        out: A new folder for the run; by default one under runs/.
        threads: How many to play on; by default one for each core. No result depends on it.
        report: Whether to draw the figures and report.html.
        **settings: Keys of an experiment, in place of the file's own. Where a file names
            code, give the function; where it names lists, words or a `game` will do too.

    Example:
        >>> run = evolve.run(family="letters", population=10, generations=3, report=False)
        >>> len(run.history), run.champion.family
        (3, 'letters')
    """
    assembly, notices = prepare(experiment, settings, threads)
    folder = create_run(assembly, notices, out)
    with notebook_progress("Evolving") as watch:
        return continue_run(folder, {}, threads, report, watch, assembly.code)


def prepare(
    experiment: PathLike,
    settings: Mapping[str, Any],
    threads: int | None,
    user_keys: Collection[str] | None = None,
) -> tuple[Assembly, list[str]]:
    """Import the user's code, and return a new assembly with the notices about it.

    `user_keys` are the settings that the user chose, if that is not all of them.
    """
    path = find_file(experiment)
    handed_over = HandedOver()
    loaded = load_experiment(path, from_python(settings, handed_over))
    code = import_code(loaded.references, [path.parent, Path.cwd()], handed_over)
    user_keys = {*user_keys_in(path), *(settings if user_keys is None else user_keys)}
    return new_assembly(loaded, code, user_keys, threads)


def new_assembly(
    experiment: Experiment, code: Code, user_keys: Collection[str], threads: int | None
) -> tuple[Assembly, list[str]]:
    """Return the assembly of a new run or arm, and its notices. The user set `user_keys`."""
    with collecting_notices() as notices:
        assembly = Assembly.of(experiment, code, threads)
    if taken := assembly.evolution.algorithm.Settings.model_fields.keys() & RETIRED_KEYS:
        raise EvolveError(f"the algorithm's setting {min(taken)!r} needs another name")
    for reference in code.uncopied:
        if code[reference].is_handed_over:
            notices.append(
                f"{code[reference].name!r} reads something that cannot be copied, such as a lock "
                "or an open file. It is used as it is, so later changes to what it reads reach it."
            )
    if experiment.algorithm in code:
        from evolve.analysis.figures.catalog import check_figures

        check_figures(figures_of(assembly.evolution.algorithm))
    notices += unused_human_share(experiment, assembly, user_keys)
    return assembly, [*notices, *unused_keys(assembly, user_keys)]


def create_run(
    assembly: Assembly, notices: list[str], out: PathLike | None, parent: Path = RUNS_FOLDER
) -> Path:
    """Make a folder from which a new run can be resumed."""
    with collecting_notices() as of_the_trial:
        dry_run(assembly, user_operators=True)
    files = run_folder.input_files(assembly, [*notices, *of_the_trial])
    if out:
        return run_folder.create(Path(out), files)
    name = f"{assembly.experiment.name}-seed{assembly.experiment.seed}"
    return run_folder.create_numbered(parent, name, files)


def continue_run(
    folder: Path,
    length: dict[str, int],
    threads: int | None = None,
    report: bool = True,
    watch: Watcher | None = None,
    code: Code | None = None,
    *,
    repair: bool = False,
) -> Run:
    """Carry a run to its end, which `length` may move."""
    if not (folder / run_folder.EXPERIMENT_FILE).is_file() and not has_store(folder):
        raise EvolveError(f"{folder} is not a run folder: it has no {run_folder.EXPERIMENT_FILE}")

    def go_on() -> None:
        with collecting_notices() as of_today:
            assembly = open_assembly(folder, length, threads, code)
        for notice in dict.fromkeys([*notices_of(folder), *of_today]):
            notify(notice)
        if is_finished(folder, assembly.experiment):
            write_champion(folder)
            return
        last = catch_up(folder, assembly)
        remove_report(folder)
        with keeping_notices(folder):
            advance(folder, assembly, last, watch)

    with run_folder.locked(folder):
        restore_experiment_file(folder)
        try:
            go_on()
        except DamageError:
            if not repair:
                raise
            set_damage_aside(folder)
            go_on()
        finished = Run(folder)
        if report:
            from evolve.analysis.reports.run_report import write_run_report

            write_run_report(finished, threads=threads)
    return finished
