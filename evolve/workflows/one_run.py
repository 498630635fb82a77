"""Starting and continuing a run."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evolve.analysis.run_frames import Run
from evolve.analysis.run_report import write_run_report
from evolve.errors import DamageError, EvolveError
from evolve.files import PathLike
from evolve.progress import Watcher, notebook_progress
from evolve.runs import run_folder
from evolve.runs.advance import advance, open_problem
from evolve.runs.experiment_sources import find_file, from_python, keys_asked_for, load_experiment
from evolve.runs.problem import Problem
from evolve.runs.rehearsal import rehearse
from evolve.runs.soundness import restore_experiment, set_damage_aside
from evolve.usercode.code import Code
from evolve.workflows.completion import takes_settings

RUNS_FOLDER = Path("runs")

logger = logging.getLogger(__name__)


@takes_settings
def run(
    experiment: PathLike = "classic",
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
        **settings: Keys of docs/experiments.md, in place of the file's own. Where a file names
            code, give the function; where it names lists, words or a `game` will do too.

    Example:
        >>> run = evolve.run(family="letters", population=10, generations=3, report=False)
        >>> len(run.history), run.champion.family
        (3, 'letters')
    """
    problem = prepare(experiment, settings, threads)
    folder = create_run(problem, out)
    with notebook_progress("Evolving") as watch:
        return continue_run(folder, {}, threads, report, watch, problem.code)


def prepare(experiment: PathLike, settings: Mapping[str, Any], threads: int | None) -> Problem:
    """Import the user's code and build the problem, with a notice of each setting not honoured."""
    path, adopted = find_file(experiment), Code()
    loaded = load_experiment(path, from_python(settings, adopted))
    problem = Problem.of(
        loaded, adopted.loaded(loaded.references, [path.parent, Path.cwd()]), threads
    )
    for notice in (*problem.notices, *problem.unused({*keys_asked_for(path), *settings})):
        logger.warning("%s", notice)
    return problem


def create_run(problem: Problem, out: PathLike | None, parent: Path = RUNS_FOLDER) -> Path:
    """Make a folder from which a new run can be resumed."""
    rehearse(problem, own_operators=True)
    files, name = run_folder.input_files(problem), problem.experiment.name
    if out:
        return run_folder.create(Path(out), files)
    return run_folder.create_numbered(parent, f"{name}-seed{problem.experiment.seed}", files)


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
    if not (folder / run_folder.EXPERIMENT_FILE).is_file():
        raise EvolveError(f"{folder} is not a run folder: it has no {run_folder.EXPERIMENT_FILE}")
    with run_folder.locked(folder):
        restore_experiment(folder)
        try:
            advance(folder, open_problem(folder, length, threads, code), watch)
        except DamageError:
            if not repair:
                raise
            set_damage_aside(folder)
            advance(folder, open_problem(folder, length, threads, code), watch)
        finished = Run(folder)
        if report:
            write_run_report(finished, threads=threads)
    return finished
