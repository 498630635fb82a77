"""Compiling, on several cores, what a machine's first run needs."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from evolve.agents.at_random import RandomPolicy
from evolve.agents.baselines import BASELINES
from evolve.engine import compiling
from evolve.engine.graph import Graph
from evolve.engine.playing import first_choices
from evolve.engine.policy import Policy
from evolve.engine.positions import Frontier, Position
from evolve.notices import collecting_notices
from evolve.processes import side_by_side, sparing_old_objects
from evolve.runs.building.assembly import Assembly


def warm_up(assembly: Assembly) -> None:
    """Compile the walk, the baseline's kernels and the agents', each in a process of its own.

    They write to the cache on disk, where the run then finds them.
    """
    plays_user_code = assembly.experiment.scoring_references  # which expects no extra calls
    if plays_user_code or not compiling.can_start_cache():
        return
    compiling.start_compiler()
    lexicon = assembly.objective.tasks[0].lexicon
    representation = assembly.representation

    def walk() -> None:
        first_choices(RandomPolicy(lexicon), Frontier.at(lexicon.root), threads=1)

    def baseline() -> None:
        _choose_once(BASELINES["entropy"](lexicon))

    def agents() -> None:
        _choose_once(representation.policy(lexicon, [representation.example()]))

    jobs = [partial(_for_its_kernels, job) for job in (walk, baseline, agents)]
    side_by_side(jobs, len(jobs) if assembly.objective.threads > 1 else 1)


def _choose_once(policy: Policy) -> None:
    few = Position(1, policy.lexicon.answers[:3])
    policy.choose(Graph.for_one_position(), Frontier.at(few), threads=1)


def _for_its_kernels(job: Callable[[], object]) -> None:
    # The run does the same job next, and reports any notice or failure then.
    with collecting_notices(), suppress(Exception), sparing_old_objects():
        job()
