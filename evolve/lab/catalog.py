"""The runs, studies and solvers that a request may name. A name is looked up, and is no path."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from fastapi import HTTPException

from evolve.lab.wording import encodable
from evolve.runs.folders.run_folder import EXPERIMENT_FILE
from evolve.runs.folders.study_folder import PLAN_FILE, read_plan, run_title, slots
from evolve.runs.solvers.genome import CHAMPION_FILE
from evolve.runs.solvers.lookup import Solver, find_solver, solver_names
from evolve.runs.storage.database import STORE_FILE

_RUN_PREFIX = "run:"

Stamp = tuple[tuple[int, int, int], ...]


class Catalog:
    """What is in the runs folder now."""

    def __init__(self, home: Path) -> None:
        self.home = home.absolute()

    def runs(self) -> dict[str, Path]:
        """Return the run folders by name, newest first."""
        return self._folders_with(STORE_FILE, EXPERIMENT_FILE)

    def studies(self) -> dict[str, Path]:
        """Return the study folders by name, newest first."""
        return self._folders_with(PLAN_FILE)

    def runs_of_study(self, name: str) -> dict[str, Path]:
        """Return a study's finished runs, under names such as "question: ga, seed 3"."""
        folder = self.study(name)
        runs = {}
        for slot in slots(folder, read_plan(folder)):
            if slot.folder.is_dir():
                title = run_title(slot.names).replace("/", "\N{DIVISION SLASH}")  # for a route
                runs[f"{name}: {title}"] = slot.folder
        return runs

    def solvers(self) -> dict[str, str | Path]:
        """Return the shipped solvers, then the champions of runs."""
        sources: dict[str, str | Path] = {name: name for name in solver_names()}
        for name, folder in self.runs().items():
            if (folder / CHAMPION_FILE).is_file():
                sources[_RUN_PREFIX + name] = folder
        return sources

    def run(self, name: str) -> Path:
        """Return the folder of a listed run, or of a run of a listed study."""
        runs = self.runs()
        for study in self.studies():
            if name not in runs and name.startswith(f"{study}: "):
                runs |= self.runs_of_study(study)
        if name not in runs:
            raise HTTPException(404, "the lab lists no such run")
        return runs[name]

    def study(self, name: str) -> Path:
        """Return a listed study's folder."""
        folder = self.studies().get(name)
        if folder is None:
            raise HTTPException(404, "the lab lists no such study")
        return folder

    def solver(self, name: str) -> Solver:
        """Return a listed solver."""
        source = self.solvers().get(name)
        if source is None:
            raise HTTPException(404, "the lab lists no such solver")
        return replace(find_solver(source), name=name)

    def _folders_with(self, *file_names: str) -> dict[str, Path]:
        """Return those that have any of some files, in the order of the last that they have."""
        written = {}
        for name in file_names:
            for file in self.home.glob(f"[!.]*/{name}"):
                with suppress(OSError):  # it was removed this very moment
                    written[file.parent] = file.stat().st_mtime_ns
        newest_first = sorted(written, key=written.__getitem__, reverse=True)
        return {encodable(folder.name): folder for folder in newest_first}


def stamp_of(folder: Path) -> Stamp:
    """Return a value that changes whenever a run's settings or its store do."""
    stamp = []
    for name in (EXPERIMENT_FILE, STORE_FILE):
        with suppress(OSError):
            file = (folder / name).stat()
            stamp.append((file.st_mtime_ns, file.st_ctime_ns, file.st_size))
    return tuple(stamp)
