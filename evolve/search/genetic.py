"""The genetic algorithm: elites, culling, tournaments, breeding and immigrants."""

from functools import partial

from deap import tools

from evolve.errors import EvolveError
from evolve.search.agents import DEAD, ELITE, SURVIVOR, Agent, random_agents
from evolve.search.algorithm import Algorithm, State
from evolve.search.breeding import breed, operator


class GeneticAlgorithm(Algorithm):
    """The best pass on unchanged, the worst die, and tournaments among the rest pick parents."""

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Return the elites, their generation's offspring, and some immigrants."""
        settings = self.settings
        if not previous:
            return random_agents(settings.population, self.dimensions)
        elites = [agent.carried_over() for agent in previous if agent.fate == ELITE]
        survivors = [agent for agent in previous if agent.fate != DEAD]
        births = settings.population - len(elites) - settings.immigrants
        children = breed(self._parents(survivors, births + births % 2), settings, state)
        return elites + children[:births] + random_agents(settings.immigrants, self.dimensions)

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Decide who is elite, who survives and who dies."""
        for place, agent in enumerate(self._survivors(agents)):
            agent.fate = ELITE if place < self.settings.elites else SURVIVOR

    def _survivors(self, agents: list[Agent]) -> list[Agent]:
        return list(tools.selBest(agents, self.settings.survivors))

    def _parents(self, survivors: list[Agent], count: int) -> list[Agent]:
        tournament = partial(tools.selTournament, tournsize=self.settings.tournament)
        parents = list(operator(self.settings.selection, tournament)(survivors, count))
        if len(parents) != count:
            raise EvolveError(f"selection returned {len(parents)} agents, not {count}")
        return parents
