"""Controls, which show how much of a result is due to selection."""

import random

from deap import tools

from evolve.search.agents import Agent, random_agents
from evolve.search.algorithm import Algorithm, State
from evolve.search.genetic import GeneticAlgorithm


class RandomSearch(Algorithm):
    """Every generation is drawn afresh."""

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Return uniformly random agents."""
        return random_agents(self.settings.population, self.dimensions)

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Learn nothing."""


class NoSelection(GeneticAlgorithm):
    """The genetic algorithm with elites, survivors and parents drawn by lot."""

    def _survivors(self, agents: list[Agent]) -> list[Agent]:
        return random.sample(agents, self.settings.survivors)

    def _parents(self, survivors: list[Agent], count: int) -> list[Agent]:
        return list(tools.selRandom(survivors, count))
