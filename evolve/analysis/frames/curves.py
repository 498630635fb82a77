"""A run's best fitness as its evaluations go on, read off at marks: numbers of evaluations."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from evolve.analysis.frames.run_frames import Run
from evolve.analysis.statistics import DECIMALS
from evolve.arrays import Bools, Floats, Ints

Step = tuple[int, float]  # a mark, and the fitness from then on


class Curve(NamedTuple):
    """The steps of one run's fitness within its budget."""

    marks: Ints
    fitness: Floats
    end: int

    @classmethod
    def of(cls, run: Run) -> Self:
        """Read a finished run."""
        end = run.summary["evaluations"]
        steps = _leaders(run, end) if run.varying_targets else _improvements(run, end)
        marks, fitness = zip(*steps, strict=True)
        return cls(np.array(marks), np.array(fitness), end)

    def at(self, marks: Ints | int) -> Floats:
        """Return the fitness after exactly so many evaluations. A run that ended keeps its last."""
        return np.asarray(self.fitness[np.searchsorted(self.marks, marks, side="right") - 1])

    def evaluations_to_reach(self, targets: Floats) -> Floats:
        """Return the mark at which it first has each fitness or a better one, or infinity."""
        has_reached = reaches(self.fitness, targets[:, None])
        return np.asarray(np.where(has_reached, self.marks, np.inf).min(axis=1))


def _improvements(run: Run, budget: int) -> Iterator[Step]:
    """Agents are numbered from 0 as they are first evaluated, so agent 58 is evaluation 59."""
    best = math.inf
    for generation in run.stream():
        scored = [((agent.id or 0) + 1, agent.measures["fitness"]) for agent in generation.agents]
        for mark, fitness in sorted(scored):
            if fitness < best and mark <= budget:
                best = fitness
                yield mark, fitness


def _leaders(run: Run, budget: int) -> Iterator[Step]:
    """On fresh targets the best so far would be the luckiest, so give each generation's best."""
    for generation in run.stream():
        if generation.evaluations <= budget:
            yield generation.evaluations, generation.best_fitness
        elif generation.number == 0:
            yield budget, min(agent.measures["fitness"] for agent in generation.agents[:budget])


def even_marks(curves: Sequence[Curve], last: int, count: int) -> Ints:
    """Return evenly spaced marks up to the `last`, at all of which every curve has begun."""
    first = max(last // count, *(curve.marks[0] for curve in curves))
    return np.unique(np.linspace(first, last, count).astype(int))


def marks_of_change(curves: Sequence[Curve]) -> Ints:
    """Return the marks at which any of the runs improves or ends."""
    return np.unique([mark for curve in curves for mark in (*curve.marks, curve.end)])


def reaches(fitness: Floats, target: Floats | float) -> Bools:
    """Say where a fitness is as good as the target, whatever the noise of floating point."""
    return np.round(fitness - target, DECIMALS) <= 0
