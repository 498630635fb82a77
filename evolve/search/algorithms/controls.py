"""Controls, which show how much of a result is due to selection."""

import random
from collections.abc import Mapping, Sequence
from typing import ClassVar

from deap import tools

from evolve.search.agents import DEAD, ELITE, SURVIVOR, Agent
from evolve.search.algorithms.base import Algorithm, AlgorithmSettings, State
from evolve.search.algorithms.genetic import CullingSettings, GeneticAlgorithm


class RandomSettings(AlgorithmSettings):
    """It takes only the population."""


class RandomSearch(Algorithm):
    """Every generation is drawn afresh."""

    Settings = RandomSettings
    description = "A control: every agent is new and random."
    fates: ClassVar[Mapping[str, str]] = {
        DEAD: "has no say in the next generation, like all others"
    }

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Return uniformly random agents."""
        return self.random_agents(self.settings.population)

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Learn nothing."""

    def describe_generation(self) -> Sequence[str]:
        """There is one step."""
        return ["Every generation was drawn at random and scored, with no selection or breeding."]


class NoSelection(GeneticAlgorithm):
    """The genetic algorithm with elites, survivors and parents drawn by lot."""

    Settings = CullingSettings
    description = "A control: agents breed, but fitness has no say."
    fates: ClassVar[Mapping[str, str]] = {
        ELITE: "was drawn by lot to pass on unchanged",
        SURVIVOR: "was drawn by lot, and may become a parent",
        DEAD: "was not drawn",
    }

    def choose_survivors(self, agents: list[Agent]) -> list[Agent]:
        """Draw them by lot."""
        return random.sample(agents, self.settings.survivors)

    def choose_parents(self, survivors: list[Agent], count: int) -> list[Agent]:
        """Draw them by lot."""
        return list(tools.selRandom(survivors, count))

    def describe_culling(self) -> str:
        """Fitness has no say."""
        settings = self.settings
        return (
            f"Each generation was scored, but {settings.survivors:,} of {settings.group_size:,} "
            f"were drawn by lot to survive, with {settings.elites:,} of those as the elite."
        )

    def describe_parents(self) -> str:
        """Nor has it here."""
        return "Parents were drawn by lot from the survivors, with replacement."
