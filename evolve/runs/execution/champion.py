"""Choosing a run's champion, always on a full set of targets."""

from typing import Any, NamedTuple

from evolve.runs.building.assembly import Assembly
from evolve.runs.solvers.genome import Genome
from evolve.runs.storage.store import Store
from evolve.search.evolution import Generation
from evolve.search.objective import Objective


class _Contender(NamedTuple):
    generation: int
    agent: int
    genome: Any
    fitness: float
    validation: float = 0

    def rank(self) -> tuple[float, float, int, int]:
        return self.validation, self.fitness, self.generation, self.agent


def choose_champion(assembly: Assembly, store: Store, generations: int) -> tuple[Genome, int]:
    """Return the fittest agent of the first `generations`, and the games played to find it.

    The earliest wins among equals. With targets that vary, or a validation set, each generation's
    leader and the whole last generation play again: on all training targets, or on that set, which
    then decides.
    """
    playoffs = _playoffs(assembly)
    numbers = range(generations) if playoffs else _best_and_last(store, generations)
    leaders = []
    last = []
    for number in numbers:
        last = _within_budget(store.generation(number), assembly)
        leaders.append(min(last, key=lambda contender: contender.fitness))
    contenders = _distinct(leaders + last, assembly) if playoffs else leaders
    games = 0
    for figure, objective in playoffs.items():
        measured = objective.measure([contender.genome for contender in contenders])
        contenders = [
            contender._replace(**{figure: measures.fitness})
            for contender, measures in zip(contenders, measured, strict=True)
        ]
        games += len(contenders) * objective.games
    best = min(contenders, key=_Contender.rank)
    provenance = {"experiment": assembly.experiment.name, "seed": assembly.experiment.seed}
    provenance |= {key: getattr(best, key) for key in ("generation", "agent", "fitness", *playoffs)}
    return Genome.of(assembly.representation, best.genome, assembly.code, **provenance), games


def _best_and_last(store: Store, generations: int) -> list[int]:
    """Return the generations that may hold the fittest agent. The last's may be past the budget."""
    *earlier, last = range(generations)
    if not earlier:
        return [last]
    return [min(earlier, key=store.best_fitness), last]


def _playoffs(assembly: Assembly) -> dict[str, Objective]:
    """Return what contenders must play again, by the figure that it gives."""
    playoffs = {}
    if assembly.evolution.targets_vary or assembly.evolution.rules_since:
        playoffs["fitness"] = assembly.objective
    if assembly.experiment.validates:
        playoffs["validation"] = assembly.validation_objective()
    return playoffs


def _distinct(contenders: list[_Contender], assembly: Assembly) -> list[_Contender]:
    """Keep the first contender of each genome."""
    first: dict[object, _Contender] = {}
    for contender in contenders:
        first.setdefault(assembly.representation.key(contender.genome), contender)
    return list(first.values())


def _within_budget(generation: Generation, assembly: Assembly) -> list[_Contender]:
    """A last generation may overshoot the budget. The agents that do so do not count."""
    excess = max(
        0, generation.evaluations - (assembly.experiment.evaluations or generation.evaluations)
    )
    contenders = [
        _Contender(generation.number, agent.id or 0, genome, agent.measures["fitness"])
        for agent, genome in zip(generation.agents, generation.genomes, strict=True)
    ]
    if assembly.evolution.targets_vary:  # where kept agents are evaluations too
        return contenders[: len(contenders) - excess]
    return [contender for contender in contenders if contender.agent < generation.born - excess]
