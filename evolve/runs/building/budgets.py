"""Whether an arm's fitness can be compared with others', and at the budgets that `at` names."""

from collections.abc import Sequence

from evolve.errors import EvolveError
from evolve.runs.building.problem import Problem
from evolve.runs.settings.experiment import Experiment
from evolve.search.algorithms import ALGORITHMS
from evolve.solvers.game_settings import GameSettings

_KEYS_OF_FITNESS = (
    *GameSettings.model_fields,
    *("objective", "human_share", "loss_penalty", "boss", "games", "holdout", "validation_share"),
)


def check_budgets(budgets: Sequence[int], problem: Problem, *, is_control: bool) -> list[str]:
    """Refuse budgets that lie outside an arm's runs, and return a notice if it is left out."""
    experiment = problem.experiment
    if experiment.evaluations and max(budgets) > experiment.evaluations:
        raise EvolveError(
            f"at = {max(budgets)} is beyond the run's {experiment.evaluations} evaluations"
        )
    if problem.evolution.targets_vary:
        reason = "its targets vary, so its best fitness so far is partly luck"
        if is_control:
            raise EvolveError(f"at cannot test against this control: {reason}")
        return [f"The tests at a budget leave this arm out: {reason}."]
    # The size of a first generation of the user's own shows only once it has run.
    if experiment.algorithm in ALGORITHMS and min(budgets) < experiment.population:
        raise EvolveError(
            f"at = {min(budgets)} is before the first generation ends, "
            f"which takes {experiment.population} evaluations"
        )
    return []


def unlike_fitness(ours: Experiment, theirs: Experiment, other_arm: str) -> list[str]:
    """Return a notice if two arms may mean different things by fitness."""
    keys = [key for key in ours.differences(theirs) if key in _KEYS_OF_FITNESS]
    if not keys:
        return []
    return [
        f"Tests and figures may compare unlike fitness: this arm and {other_arm!r} "
        f"differ in {', '.join(keys)}."
    ]
