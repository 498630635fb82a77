"""The runs and solvers that a request may name. A name is looked up, never used as a path."""

from dataclasses import replace
from pathlib import Path

from fastapi import HTTPException

from evolve.runs.folders.run_folder import EXPERIMENT_FILE
from evolve.solvers.genome import CHAMPION_FILE
from evolve.solvers.lookup import Solver, find_solver, solver_names

_RUN_PREFIX = "run:"


class Catalog:
    """What is in the runs folder now."""

    def __init__(self, home: Path) -> None:
        self.home = home.absolute()

    def runs(self) -> dict[str, Path]:
        """Return the run folders by name, newest first."""
        files = list(self.home.glob(f"[!.]*/{EXPERIMENT_FILE}"))
        files.sort(key=lambda file: file.stat().st_mtime_ns, reverse=True)
        return {file.parent.name: file.parent for file in files}

    def solvers(self) -> dict[str, str | Path]:
        """Return the shipped solvers, then the champions of runs."""
        sources: dict[str, str | Path] = {name: name for name in solver_names()}
        for name, folder in self.runs().items():
            champion = folder / CHAMPION_FILE
            if champion.is_file():
                sources[_RUN_PREFIX + name] = champion
        return sources

    def run(self, name: str) -> Path:
        """Return a listed run's folder."""
        folder = self.runs().get(name)
        if folder is None:
            raise HTTPException(404, "the lab lists no such run")
        return folder

    def solver(self, name: str) -> Solver:
        """Return a listed solver."""
        source = self.solvers().get(name)
        if source is None:
            raise HTTPException(404, "the lab lists no such solver")
        return replace(find_solver(source), name=name)
