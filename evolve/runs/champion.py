"""Choosing a run's champion, always on the full set of training targets."""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Floats
from evolve.runs.problem import Problem, genome_of
from evolve.runs.store import Store
from evolve.search.evolution import Generation
from evolve.solvers.genome import Genome


class _Finalist(NamedTuple):
    fitness: float
    generation: int
    agent: int | None
    genes: Floats


def choose_champion(problem: Problem, store: Store) -> tuple[Genome, int]:
    """Return the fittest agent, the earliest among equals, and the games played to find it.

    With sampled fitness, each generation's leader and the whole last generation play again.
    """
    experiment, fitness = problem.experiment, problem.evolution.fitness
    leaders, contenders = [], []
    for generation in store.generations():
        contenders = _within_budget(generation, experiment.evaluations, bool(experiment.sample))
        leader = min(contenders, key=lambda finalist: finalist.fitness)
        leaders.append(leader._replace(genes=leader.genes.copy()))
    games = 0
    if experiment.sample:
        distinct = list({f.genes.tobytes(): f for f in reversed(leaders + contenders)}.values())
        scores = fitness.measure(np.array([finalist.genes for finalist in distinct]))[:, 0].tolist()
        leaders = [f._replace(fitness=score) for f, score in zip(distinct, scores, strict=True)]
        games = len(distinct) * fitness.targets.games
    best = min(leaders, key=lambda finalist: finalist[:3])
    genes = dict(zip(fitness.family.gene_names, best.genes.tolist(), strict=True))
    provenance = {"generation": best.generation, "agent": best.agent, "fitness": best.fitness}
    return genome_of(experiment, genes, dict(provenance)), games


def _within_budget(generation: Generation, budget: int | None, sampled: bool) -> list[_Finalist]:
    """A last generation may overshoot the budget; those agents do not count."""
    excess = max(0, generation.evaluations - budget) if budget else 0
    finalists = [
        _Finalist(agent.measures[0], generation.number, agent.id, genes)
        for agent, genes in zip(generation.agents, generation.genomes, strict=True)
    ]
    if sampled:
        return finalists[: len(finalists) - excess]
    return [f for f in finalists if (f.agent or 0) < generation.born - excess]
