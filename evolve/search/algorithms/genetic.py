"""The genetic algorithm: elites, culling, tournaments, breeding and immigrants."""

from itertools import cycle, islice
from typing import ClassVar, Self

from deap import tools
from pydantic import Field, model_validator

from evolve.errors import EvolveError
from evolve.search.agents import DEAD, ELITE, SURVIVOR, Agent
from evolve.search.algorithms.base import AlgorithmSettings, Parts, State
from evolve.search.algorithms.breeding import Breeder, BreedingSettings, RankingSettings
from evolve.search.operators import Operator, OperatorSetting


class CullingSettings(BreedingSettings):
    """Who stays, who may breed and who is new, as shares of the population."""

    elite_share: float = Field(0.067, ge=0, lt=1)
    survivor_share: float = Field(0.5, gt=0, le=1)
    immigrant_share: float = Field(0.033, ge=0, lt=1)

    @property
    def deme(self) -> int:
        """How many agents compete with each other."""
        return self.population

    @property
    def elites(self) -> int:
        """How many of the best pass on unchanged: at least one, unless the share is 0."""
        return max(round(self.elite_share * self.deme), int(self.elite_share > 0))

    @property
    def survivors(self) -> int:
        """How many may become parents."""
        return max(round(self.survivor_share * self.deme), self.elites, 1)

    @property
    def immigrants(self) -> int:
        """How many random newcomers join each generation."""
        return round(self.immigrant_share * self.deme)

    @model_validator(mode="after")
    def _leave_room_for_offspring(self) -> Self:
        if self.elites + self.immigrants >= self.deme:
            raise ValueError("elite_share and immigrant_share leave no room for offspring")
        return self


class GeneticSettings(CullingSettings, RankingSettings):
    """With the choice of parents."""

    tournament: int = Field(3, ge=1, le=1000)
    selection: OperatorSetting = None


class GeneticAlgorithm(Breeder):
    """The best pass on unchanged, the worst die, and tournaments among the rest pick parents."""

    Settings: ClassVar[type[AlgorithmSettings]] = GeneticSettings
    settings: GeneticSettings

    def _join(self, parts: Parts) -> None:
        super()._join(parts)
        named = getattr(self.settings, "selection", None)
        self._selection = Operator("selection", named, parts.code, {}) if named else None

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Return the elites, their generation's offspring, and some immigrants."""
        if not previous:
            return self.random_agents(self.settings.population)
        return self._next(state, previous, [])

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Decide who is elite, who survives and who dies."""
        elites = self.settings.elites
        for place, agent in enumerate(self._survivors(agents)):
            agent.fate = ELITE if place < elites else SURVIVOR

    def _next(self, state: State, previous: list[Agent], arrivals: list[Agent]) -> list[Agent]:
        settings = self.settings
        kept = [agent.carried_over() for agent in previous if agent.fate == ELITE] + arrivals
        survivors = [agent for agent in previous if agent.fate != DEAD]
        births = settings.deme - len(kept) - settings.immigrants
        children = self._breed(self._parents(survivors, births + births % 2), state)
        return kept + children[:births] + self.random_agents(settings.immigrants)

    def _survivors(self, agents: list[Agent]) -> list[Agent]:
        return self.settings.ranked(agents)[: self.settings.survivors]

    def _parents(self, survivors: list[Agent], count: int) -> list[Agent]:
        if not self._selection:
            return list(tools.selTournament(survivors, count, self.settings.tournament))
        parents = self._selection(survivors, count)
        if len(parents) > count:
            raise EvolveError(f"selection returned {len(parents)} agents, not {count}")
        # One that takes each survivor at most once, as selBest does, may not have enough.
        return list(islice(cycle(parents), count))
