"""A run's best fitness as its evaluations go on, read off at marks: numbers of evaluations."""

import numpy as np

from evolve.analysis.frames.run_frames import Run
from evolve.analysis.statistics import DECIMALS
from evolve.arrays import Bools, Floats, Ints


def even_marks(runs: list[Run], count: int) -> Ints:
    """Return marks evenly spaced, from when all the runs have a fitness until the last one ends."""
    first = max(map(first_mark, runs))
    last = max(first, *(run.summary["evaluations"] for run in runs))
    return np.unique(np.linspace(first, last, count).astype(int))


def marks_of_change(runs: list[Run]) -> Ints:
    """Return the marks at which any of the runs improves or ends, once all have a fitness."""
    marks = set()
    starts = []
    for run in runs:
        budget = run.summary["evaluations"]
        own_marks = np.minimum(run.history["evaluations"].to_numpy(), budget)
        improved = np.diff(best_within_budget(run, own_marks), prepend=np.inf) != 0
        marks.update(own_marks[improved])
        marks.add(budget)
        starts.append(own_marks[0])
    all_started = max(starts)
    return np.array(sorted(mark for mark in marks if mark >= all_started))


def best_by(run: Run, marks: Ints) -> Floats:
    """Return the best fitness of the generations that had ended by each mark.

    On fresh samples, the best so far would be the luckiest, so such a run gives its latest instead.
    """
    best = run.history["best_fitness"]
    if not run.varying_targets:
        best = best.cummin()
    generations = np.searchsorted(run.history["evaluations"].to_numpy(), marks, side="right") - 1
    return np.asarray(best, np.float64).take(generations)


def best_within_budget(run: Run, marks: Ints) -> Floats:
    """Return `best_by`, without a generation that overran the budget, unless it is the only one."""
    within = np.minimum(marks, run.summary["evaluations"])
    return best_by(run, np.maximum(within, first_mark(run)))


def evaluations_to_reach(run: Run, targets: Floats) -> Floats:
    """Return the mark at which the run first has each fitness or a better one, or infinity."""
    marks = marks_of_change([run])
    has_reached = reaches(best_within_budget(run, marks), targets[:, None])
    return np.asarray(np.where(has_reached, marks, np.inf).min(axis=1))


def reaches(fitness: Floats, target: Floats | float) -> Bools:
    """Say where a fitness is as good as the target, whatever the noise of floating point."""
    return np.round(fitness - target, DECIMALS) <= 0


def first_mark(run: Run) -> int:
    """Return the evaluations after which the run first has a fitness."""
    return int(run.history["evaluations"].iloc[0])
