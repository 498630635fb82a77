"""NSGA-II: search for the Pareto front of several objectives."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from deap import base, tools

from evolve.errors import EvolveError
from evolve.search.agents import DEAD, ELITE, SURVIVOR, Agent, random_agents
from evolve.search.algorithm import Algorithm, State
from evolve.search.breeding import breed
from evolve.search.fitness import MEASURES
from evolve.search.settings import Settings


class _Objectives(base.Fitness):  # type: ignore[misc]
    weights = (1.0,) * len(MEASURES)  # DEAP ignores weights beyond the values given


class _Entrant(NamedTuple):
    fitness: Any
    agent: Agent


def direction(measure: str) -> int:
    """Return 1 for a measure that is better when higher, and -1 for a cost."""
    return 1 if measure.endswith("solve_rate") else -1


class Nsga2(Algorithm):
    """A generation is the half that survived the last one, and as many offspring."""

    def __init__(self, settings: Settings, dimensions: int) -> None:
        if settings.population < 8:
            raise EvolveError("nsga2 needs a population of 8 or more")
        super().__init__(settings, dimensions)

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Choose parents by dominance, then by crowding."""
        if not previous:
            return random_agents(self.settings.population, self.dimensions)
        survivors = [agent for agent in previous if agent.fate != DEAD]
        crowded = tools.selNSGA2(self._entrants(survivors), len(survivors))
        births = self.settings.population - len(survivors)
        parents: list[Agent] = []
        while len(parents) < births:
            parents += [entrant.agent for entrant in tools.selTournamentDCD(crowded, 4)]
        children = breed(parents, self.settings, state)[:births]
        return [agent.carried_over() for agent in survivors] + children

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Keep the best fronts. Those on the first are the elite."""
        kept = tools.selNSGA2(self._entrants(agents), len(agents) // 2)
        for entrant in kept:
            dominated = any(other.fitness.dominates(entrant.fitness) for other in kept)
            entrant.agent.fate = SURVIVOR if dominated else ELITE

    def _entrants(self, agents: Sequence[Agent]) -> list[_Entrant]:
        entrants = [_Entrant(_Objectives(), agent) for agent in agents]
        for fitness, agent in entrants:
            fitness.wvalues = tuple(
                direction(name) * agent.measures[MEASURES.index(name)]
                for name in self.settings.objectives
            )
        return entrants
