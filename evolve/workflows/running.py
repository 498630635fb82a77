"""Starting, resuming and reporting a run."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from evolve.analysis.run import Run
from evolve.analysis.run_report import write_run_report
from evolve.errors import EvolveError
from evolve.files import PathLike
from evolve.runs import folder as run_folder
from evolve.runs.experiment import Experiment, find_file, load_experiment
from evolve.runs.problem import Problem
from evolve.runs.runner import Watcher, advance, open_problem
from evolve.search.fitness import Fitness
from evolve.solvers import plugins

RUNS_FOLDER = Path("runs")


def run(
    experiment: PathLike = "classic",
    *,
    out: PathLike | None = None,
    threads: int | None = None,
    report: bool = True,
    **settings: Any,
) -> Run:
    """Evolve a shipped experiment or an experiment file, with `settings` in place of its own."""
    return continue_run(create_run(experiment, out, settings, threads), {}, threads, report)


def fitness(
    experiment: PathLike = "classic", *, threads: int | None = None, **settings: Any
) -> Fitness:
    """Return an experiment's fitness on its full targets, for a search loop of your own."""
    return _prepare(experiment, settings, threads)[0].evolution.fitness


def create_run(
    experiment: PathLike,
    out: PathLike | None,
    settings: Mapping[str, Any],
    threads: int | None = None,
    parent: Path = RUNS_FOLDER,
) -> Path:
    """Check an experiment, and make a folder from which it can be resumed."""
    problem, code = _prepare(experiment, settings, threads)
    resolved = problem.experiment
    name = f"{resolved.name}-seed{resolved.seed}"
    folder = run_folder.new_folder(parent, name) if out is None else Path(out)
    with run_folder.claimed(folder):
        run_folder.write_files(folder, run_folder.input_files(resolved, problem.game, code))
    return folder


def continue_run(
    folder: Path,
    length: dict[str, int],
    threads: int | None = None,
    report: bool = True,
    watch: Watcher | None = None,
) -> Run:
    """Carry a run to its end, which `length` may move."""
    if not (folder / run_folder.EXPERIMENT_FILE).is_file():
        raise EvolveError(f"{folder} is not a run folder: it has no {run_folder.EXPERIMENT_FILE}")
    with run_folder.locked(folder):
        advance(folder, open_problem(folder, length, threads), watch)
        finished = Run(folder)
        if report:
            write_run_report(finished)
    return finished


def _prepare(
    experiment: PathLike, settings: Mapping[str, Any], threads: int | None
) -> tuple[Problem, list[Path]]:
    path = find_file(experiment)
    loaded = load_experiment(path, {key: _plain(value) for key, value in settings.items()})
    return checked(loaded, [path.parent], threads)


def checked(
    experiment: Experiment, code_folders: list[Path], threads: int | None
) -> tuple[Problem, list[Path]]:
    """Import the user's code and build the problem. Also returns the code's files."""
    folders = [*code_folders, Path.cwd()]
    code = [file for name in experiment.references for file in plugins.load(name, folders)]
    return Problem.of(experiment, threads), code


def _plain(value: Any) -> Any:
    """Return a setting from Python as an experiment file would hold it."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_plain(item) for item in value]
    if callable(value):
        return plugins.register(value)
    return value.tolist() if hasattr(value, "tolist") else value
