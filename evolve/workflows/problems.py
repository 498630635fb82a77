"""The benchmark's problems as plain functions, for any optimiser."""

import csv
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evolve.arrays import Floats
from evolve.errors import EvolveError
from evolve.runs.settings.benchmark import problem_file, shipped_result
from evolve.runs.solvers.genome import Genome
from evolve.runs.solvers.scores import optimal_total
from evolve.workflows.one_run import prepare


class Problem:
    """A function to minimise: the guesses that a row's genome needs for all a game's answers.

    Attributes:
        name, instance: As they were asked for.
        dimensions: The number of values in a row.
        lower, upper: The bounds of each value, which are 0 and 1. A row is clipped to them.
        optimum: The least total of any strategy that never loses, or None if it is not proven.
            No genome need reach it.
    """

    def __init__(self, name: str, instance: int) -> None:
        if not isinstance(instance, int | np.integer):
            raise EvolveError(f"an instance is a whole number from 0, not {instance!r:.40}")
        self.name = name
        self.instance = int(instance)
        self._assembly, _ = prepare(problem_file(name), {"instance": self.instance}, threads=None)
        game = self._assembly.curriculum.game
        self._games = len(game.answers)
        self.dimensions = self._assembly.representation.dimensions
        self.lower = np.zeros(self.dimensions)
        self.upper = np.ones(self.dimensions)
        self.optimum = optimal_total(game)

    @property
    def best_known(self) -> int:
        """The least total that any genome of this problem is known to have."""
        with shipped_result("best").open(encoding="utf-8") as file:
            totals = {row["problem"]: int(row["total"]) for row in csv.DictReader(file)}
        return totals[self.name]

    def __call__(self, rows: ArrayLike) -> Any:
        """Return the total of one row as a float, or an array of totals for many."""
        table = self._checked(rows)
        means = self._assembly.objective.fitnesses(self._genomes(table))
        totals = np.rint(means * self._games)
        return float(totals[0]) if table.ndim == 1 else totals

    def genome(self, row: ArrayLike) -> Genome:
        """Return the solver that a row stands for, to save, to compare or to play against."""
        table = self._checked(row)
        if table.ndim != 1:
            raise EvolveError("genome takes one row")
        (genes,) = self._genomes(table)
        return Genome.of(self._assembly.representation, genes, self._assembly.code)

    def __repr__(self) -> str:
        return f"evolve.problem({self.name!r}, instance={self.instance})"

    def __reduce__(self) -> tuple[Callable[[str, int], "Problem"], tuple[str, int]]:
        """Another process builds its own."""
        return problem, (self.name, self.instance)

    def _checked(self, rows: ArrayLike) -> Floats:
        wanted = f"{self.name} takes a row of {self.dimensions} numbers, or several such rows"
        try:
            table = np.asarray(rows, np.float64)
        except (TypeError, ValueError) as error:
            raise EvolveError(f"{wanted}, not {rows!r:.60}") from error
        if table.ndim > 2 or table.shape[-1:] != (self.dimensions,):
            raise EvolveError(f"{wanted}, not an array of the shape {table.shape}")
        if np.isnan(table).any():
            raise EvolveError(f"{wanted}, but one of these is NaN")
        return table

    def _genomes(self, table: Floats) -> Any:
        return self._assembly.representation.repair(np.atleast_2d(table).tolist())


def problem(name: str, instance: int = 0) -> Problem:
    """Return one of the benchmark's problems.

    Args:
        name: One of `evolve.problems()`.
        instance: From 1 on, each warps the genes' ranges in its own way, so that on average
            their middle is no better than a random row. Instance 0 has no warp.

    Example:
        >>> problem = evolve.problem("wordle-4")
        >>> problem([0.5, 0.5, 0.5, 0.5]), problem.best_known, problem.optimum
        (8278.0, 7941, 7920)
    """
    return Problem(name, instance)
