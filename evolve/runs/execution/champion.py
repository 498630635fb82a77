"""Choosing a run's champion, always on a full set of targets."""

from typing import Any, NamedTuple

from evolve.runs.building.problem import Problem
from evolve.runs.store import Store
from evolve.search.evolution import Generation
from evolve.solvers.genome import Genome


class _Finalist(NamedTuple):
    fitness: float
    generation: int
    agent: int
    genome: Any
    validation: float = 0

    def rank(self) -> tuple[float, float, int, int]:
        return self.validation, self.fitness, self.generation, self.agent


def choose_champion(problem: Problem, store: Store) -> tuple[Genome, int]:
    """Return the fittest agent, the earliest among equals, and the games played to find it.

    With a sample or a validation set, each generation's leader and the whole last generation play
    again: on all training targets, or on that set, which then decides.
    """
    experiment, representation = problem.experiment, problem.representation
    finalists, contenders, games = [], [], 0
    for generation in store.generations():
        contenders = _within_budget(generation, experiment.evaluations, bool(experiment.sample))
        finalists.append(min(contenders, key=lambda finalist: finalist.fitness))
    replays = {"fitness": problem.objective} if experiment.sample else {}
    replays |= {"validation": problem.validating()} if experiment.validates else {}
    if replays:
        earliest = {representation.key(f.genome): f for f in reversed(finalists + contenders)}
        finalists = list(earliest.values())
    for field, objective in replays.items():
        scores = objective.measure([finalist.genome for finalist in finalists])
        finalists = [
            f._replace(**{field: s.fitness}) for f, s in zip(finalists, scores, strict=True)
        ]
        games += len(finalists) * objective.games
    best = min(finalists, key=_Finalist.rank)
    provenance = {"experiment": experiment.name, "seed": experiment.seed}
    provenance |= {key: getattr(best, key) for key in ("generation", "agent", "fitness", *replays)}
    return Genome.of(representation, best.genome, problem.code, **provenance), games


def _within_budget(generation: Generation, budget: int | None, sampled: bool) -> list[_Finalist]:
    """A last generation may overshoot the budget; those agents do not count."""
    excess = max(0, generation.evaluations - budget) if budget else 0
    finalists = [
        _Finalist(agent.measures["fitness"], generation.number, agent.id or 0, genome)
        for agent, genome in zip(generation.agents, generation.genomes, strict=True)
    ]
    if sampled:
        return finalists[: len(finalists) - excess]
    return [finalist for finalist in finalists if finalist.agent < generation.born - excess]
