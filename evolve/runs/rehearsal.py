"""Trying a new run's objective and operators before anything is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from evolve.errors import EvolveError
from evolve.runs.problem import Problem
from evolve.search.measures import Measures
from evolve.search.objective import Objective
from evolve.search.operators import OPERATOR_KEYS, favours_the_worst, reference_in
from evolve.usercode.functions import LIBRARY


@dataclass(frozen=True)
class _StandIn(Objective):
    """Plays nothing, and scores agents a little worse than a model, each than the one before."""

    model: Measures | None = None

    def measure(self, genomes: Sequence[Any]) -> list[Measures]:
        model = Measures(self.model or {})
        return [Measures(model, fitness=model.fitness + n / 1000) for n in range(len(genomes))]


def backwards_selection(problem: Problem) -> str | None:
    """Say why the selection is wrong, if it is one that favours the worst agents."""
    own = problem.code.get(str(reference_in(problem.experiment.selection)))
    if own and favours_the_worst(own.function):
        return (
            f"selection: {own.name} picks in proportion to fitness, and ours is a cost, so it "
            "favours the worst agents; use deap.tools:selTournament, or a rank of your own"
        )
    return None


def rehearse(problem: Problem, *, own_operators: bool) -> None:
    """Breed two generations with copies of the code, and so raise what the real ones would.

    A study leaves its users' `own_operators` to its workers, where a crash costs only one run.
    """
    experiment, code = problem.experiment, problem.code
    if reason := backwards_selection(problem):
        raise EvolveError(reason)
    code.check_copies()
    named = [reference_in(experiment.declared_keys.get(key)) for key in OPERATOR_KEYS]
    operators = [code[name] for name in named if isinstance(name, str) and name in code]
    breeds = bool(operators) and experiment.algorithm not in code
    breeds &= own_operators or all(operator.digest == LIBRARY for operator in operators)
    if not breeds and experiment.objective not in code:
        return
    spare = Problem.of(experiment, code.copied(), problem.objective.threads)
    model = spare.measure_entropy()
    model |= dict.fromkeys(spare.representation.measures, 1.0)
    if spare.objective.rule:
        spare.objective.rule(model)
    stand_in = _StandIn(**vars(spare.objective), model=model)
    if breeds:
        evolution = replace(spare.evolution, objective=stand_in)
        evolution.after(evolution.after(None))
