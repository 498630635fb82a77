"""Islands: several genetic algorithms side by side, whose best now and then move on."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field, model_validator

from evolve.phrasing import counted
from evolve.search.agents import DEAD, MIGRANT, Agent, ranked
from evolve.search.algorithms.base import Onset, State
from evolve.search.algorithms.genetic import GeneticAlgorithm, GeneticSettings


class IslandSettings(GeneticSettings):
    """Each island is culled by itself, so a share such as `elite_share` is of one island."""

    islands: int = Field(4, ge=2, le=1000)
    migration_interval: int = Field(20, ge=1)
    migrants: int = Field(1, ge=0)

    @property
    def group_size(self) -> int:
        """The size of an island."""
        return self.population // self.islands

    def late_keys(self) -> dict[str, Onset]:
        """Nobody migrates before the first interval is over."""
        if not self.migrants:
            return {}
        births = self.population - self.islands * self.elites
        evaluations = self.population + (self.migration_interval - 1) * births
        onset = Onset(self.migration_interval, evaluations)
        return {"migration_interval": onset, "migrants": onset}

    @model_validator(mode="after")
    def _check_islands(self) -> Self:
        if self.population % self.islands:
            raise ValueError(
                f"population = {self.population} is not a multiple of islands = {self.islands}"
            )
        if (
            self.migrants > self.survivors
            or self.elites + self.immigrants + self.migrants >= self.group_size
        ):
            raise ValueError(
                f"an island of {self.group_size} has no room for migrants = {self.migrants}"
            )
        return self


class Islands(GeneticAlgorithm):
    """A generation lists its agents island by island, and the islands form a ring."""

    Settings = IslandSettings
    description = "Several populations breed apart, and now and then trade migrants."
    figures = ("lineage", "islands")
    settings: IslandSettings

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Breed each island, with copies of its neighbour's best if it is time."""
        settings = self.settings
        state["generation"] = state.get("generation", -1) + 1
        if not previous:
            return self.random_agents(settings.population)
        is_time = state["generation"] % settings.migration_interval == 0
        islands = self._split(previous)
        agents = []
        for number, island in enumerate(islands):
            arrivals = self._migrants_from(islands[number - 1]) if is_time else []
            agents += self.next_generation(state, island, arrivals)
        return agents

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Cull each island by itself."""
        for island in self._split(agents):
            super().tell(state, island)

    def describe_generation(self) -> Sequence[str]:
        """An island's steps are those of the genetic algorithm."""
        settings = self.settings
        division = (
            f"The population was divided into {settings.islands} islands of "
            f"{settings.group_size:,}, and each took the following steps by itself."
        )
        migration = (
            f"Every {counted(settings.migration_interval, 'generation')}, copies of each island's "
            f"best {settings.migrants:,} replaced as many offspring on the next island of a ring."
        )
        if not settings.migrants:
            migration = "No agent migrated."
        return [division, *super().describe_generation(), migration]

    def _migrants_from(self, island: list[Agent]) -> list[Agent]:
        survivors = [agent for agent in island if agent.fate != DEAD]
        best = ranked(survivors, self.settings.ties)[: self.settings.migrants]
        return [Agent(agent, parents=[agent], origin=MIGRANT) for agent in best]

    def _split(self, agents: list[Agent]) -> list[list[Agent]]:
        size = self.settings.group_size
        return [agents[start : start + size] for start in range(0, len(agents), size)]
