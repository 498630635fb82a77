"""NSGA-II: search for the Pareto front of several objectives."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from deap import base, tools
from pydantic import Field

from evolve.errors import EvolveError
from evolve.search.agents import DEAD, ELITE, SURVIVOR, Agent
from evolve.search.algorithms.base import RANDOM_START, State
from evolve.search.algorithms.breeder import Breeder, BreedingSettings

_MOST_OBJECTIVES = 100
_SORTING = "log"  # DEAP's name for its sort into fronts that does not compare every pair


class _Merit(base.Fitness):  # type: ignore[misc]
    weights = (1.0,) * _MOST_OBJECTIVES  # DEAP ignores weights beyond the values given


class _Entrant(NamedTuple):
    """An agent as DEAP's operators must see it: with every objective in its fitness."""

    fitness: Any
    agent: Agent


class Nsga2Settings(BreedingSettings):
    """The measures to trade off."""

    objectives: list[str] = Field(
        ["mean", "human_solve_rate"], min_length=2, max_length=_MOST_OBJECTIVES
    )

    def measures_needed(self) -> Sequence[str]:
        """Return the objectives."""
        return self.objectives


class Nsga2(Breeder):
    """A generation is the survivors of the last one, at most half, and their offspring."""

    Settings = Nsga2Settings
    description = "Keeps the best trade-offs between several objectives, and breeds from those."
    fates: ClassVar[Mapping[str, str]] = {
        ELITE: "is on the Pareto front: no other beats it on every objective",
        SURVIVOR: "is behind the front, but near enough to stay",
        DEAD: "is too far behind, too crowded, or a duplicate",
    }
    figures = ("lineage", "pareto")
    settings: Nsga2Settings

    def prepare_run(self) -> None:
        """Refuse a small population, or an objective that has no better direction."""
        if self.settings.population < 8:
            raise EvolveError("nsga2 needs a population of 8 or more")
        for name in self.settings.objectives:
            self.run_context.measures[name].check_direction("objectives")

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Choose parents by dominance, then by crowding."""
        if not previous:
            return self.random_agents(self.settings.population)
        survivors = [agent for agent in previous if agent.fate != DEAD]
        crowded = tools.selNSGA2(self._entrants(survivors), len(survivors), _SORTING)
        crowded *= math.ceil(4 / len(crowded))  # DEAP's tournament needs four entrants
        births = self.settings.population - len(survivors)
        parents: list[Agent] = []
        while len(parents) < births:
            # DEAP shuffles all the entrants for each round, so take as many parents as it allows.
            winners = tools.selTournamentDCD(crowded, len(crowded) - len(crowded) % 4)
            parents += [entrant.agent for entrant in winners]
        del parents[4 * math.ceil(births / 4) :]  # only whole fours, as DEAP draws them
        children = self.breed(parents, state)[:births]
        return [agent.carried_over() for agent in survivors] + children

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Keep the best fronts. Those on the first are the elite."""
        entrants = self._entrants(self._without_duplicates(agents))
        kept = tools.selNSGA2(entrants, len(agents) // 2, _SORTING)
        for entrant in kept:
            entrant.agent.fate = SURVIVOR
        for entrant in tools.sortLogNondominated(kept, len(kept), first_front_only=True):
            entrant.agent.fate = ELITE

    def describe_generation(self) -> Sequence[str]:
        """Sort into fronts, keep half, and breed the rest."""
        settings = self.settings
        return [
            RANDOM_START,
            f"Each generation was scored on the objectives {', '.join(settings.objectives)}.",
            "Of agents with equal objectives, only the oldest was kept.",
            f"Up to {settings.population // 2:,} survived, by Pareto rank and then by crowding "
            "distance (NSGA-II).",
            "Parents were chosen from the survivors by tournaments of 2, on dominance and then "
            "on crowding distance.",
            "The next generation was the survivors, unchanged, and enough offspring to fill it.",
        ]

    def _without_duplicates(self, agents: list[Agent]) -> list[Agent]:
        """Keep the first agent at each point, or clones of a few would fill the first front."""
        first: dict[tuple[float, ...], Agent] = {}
        for agent in agents:
            point = tuple(agent.measures[name] for name in self.settings.objectives)
            first.setdefault(point, agent)
        return list(first.values())

    def _entrants(self, agents: Sequence[Agent]) -> list[_Entrant]:
        entrants = [_Entrant(_Merit(), agent) for agent in agents]
        for fitness, agent in entrants:
            fitness.wvalues = tuple(
                self.run_context.measures[name].better * agent.measures[name]
                for name in self.settings.objectives
            )
        return entrants
