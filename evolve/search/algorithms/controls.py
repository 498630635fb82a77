"""Controls, which show how much of a result is due to selection."""

import random

from deap import tools

from evolve.search.agents import Agent
from evolve.search.algorithms.base import Algorithm, AlgorithmSettings, State
from evolve.search.algorithms.genetic import CullingSettings, GeneticAlgorithm


class RandomSettings(AlgorithmSettings):
    """It takes only the population."""


class RandomSearch(Algorithm):
    """Every generation is drawn afresh."""

    Settings = RandomSettings

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Return uniformly random agents."""
        return self.random_agents(self.settings.population)

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Learn nothing."""


class NoSelection(GeneticAlgorithm):
    """The genetic algorithm with elites, survivors and parents drawn by lot."""

    Settings = CullingSettings

    def _survivors(self, agents: list[Agent]) -> list[Agent]:
        return random.sample(agents, self.settings.survivors)

    def _parents(self, survivors: list[Agent], count: int) -> list[Agent]:
        return list(tools.selRandom(survivors, count))
