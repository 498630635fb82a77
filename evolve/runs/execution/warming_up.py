"""Compiling, on two cores, what a machine's first run needs."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from evolve.engine import compiling
from evolve.notices import collecting_notices
from evolve.processes import side_by_side
from evolve.runs.building.problem import Problem


def warm_up(problem: Problem) -> None:
    """Compile the baseline's kernels in one process and the agents' in another.

    Both write to the cache on disk, where the run then finds them.
    """
    plays_user_code = problem.experiment.scoring_references  # which expects no extra calls
    if plays_user_code or not compiling.can_start_cache():
        return
    compiling.wait.announce()
    jobs = [problem.measure_entropy, problem.play_one_game]
    side_by_side([partial(_for_its_kernels, job) for job in jobs], problem.objective.threads)


def _for_its_kernels(job: Callable[[], object]) -> None:
    # The run does the same job next, and reports any notice or failure then.
    with collecting_notices(), suppress(Exception):
        job()
