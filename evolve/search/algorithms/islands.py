"""Islands: several genetic algorithms side by side, whose best now and then move on."""

from typing import Self

from pydantic import Field, model_validator

from evolve.search.agents import DEAD, MIGRANT, Agent
from evolve.search.algorithms.base import Onset, State
from evolve.search.algorithms.genetic import GeneticAlgorithm, GeneticSettings


class IslandSettings(GeneticSettings):
    """Shares are of one island."""

    islands: int = Field(4, ge=2, le=1000)
    migration_interval: int = Field(20, ge=1)
    migrants: int = Field(1, ge=0)

    @property
    def deme(self) -> int:
        """The size of an island."""
        return self.population // self.islands

    def _onsets(self) -> dict[str, Onset]:
        births = self.population - self.islands * self.elites
        before = self.population + (self.migration_interval - 1) * births
        keys = ("migration_interval", "migrants") if self.migrants else ()
        return dict.fromkeys(keys, Onset(self.migration_interval, before))

    @model_validator(mode="after")
    def _check_islands(self) -> Self:
        if self.population % self.islands:
            raise ValueError(
                f"population = {self.population} is not a multiple of islands = {self.islands}"
            )
        if (
            self.migrants > self.survivors
            or self.elites + self.immigrants + self.migrants >= self.deme
        ):
            raise ValueError(f"an island of {self.deme} has no room for migrants = {self.migrants}")
        return self


class Islands(GeneticAlgorithm):
    """A generation lists its agents island by island, and the islands form a ring."""

    Settings = IslandSettings
    figures = ("lineage", "islands")
    settings: IslandSettings

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Breed each island, with copies of its neighbour's best if it is time."""
        settings = self.settings
        generation = state["generation"] = state.get("generation", -1) + 1
        if not previous:
            return self.random_agents(settings.population)
        islands, agents, before = self._split(previous), [], dict(state)
        count = 0 if generation % settings.migration_interval else settings.migrants
        for neighbour, island in zip([islands[-1], *islands[:-1]], islands, strict=True):
            best = settings.ranked([agent for agent in neighbour if agent.fate != DEAD])[:count]
            own_state = dict(before)  # mutations shrink once a generation, not once an island
            agents += self._next(own_state, island, [Agent(a, [a], MIGRANT) for a in best])
        state.update(own_state)
        return agents

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Cull each island by itself."""
        for island in self._split(agents):
            super().tell(state, island)

    def _split(self, agents: list[Agent]) -> list[list[Agent]]:
        size = self.settings.deme
        return [agents[start : start + size] for start in range(0, len(agents), size)]
