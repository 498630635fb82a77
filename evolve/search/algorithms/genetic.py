"""The genetic algorithm: elites, culling, tournaments, breeding and immigrants."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import cycle, islice
from typing import ClassVar, Self

from deap import tools
from pydantic import Field, model_validator

from evolve.errors import EvolveError
from evolve.phrasing import counted
from evolve.search.agents import DEAD, ELITE, SURVIVOR, Agent, Ties, ranked
from evolve.search.algorithms.base import RANDOM_START, AlgorithmSettings, State
from evolve.search.algorithms.breeder import Breeder, BreedingSettings
from evolve.search.lexicase import lexicase
from evolve.search.operators import LEXICASE, Operator, OperatorSetting, describe_operator


class CullingSettings(BreedingSettings):
    """Who stays, who may breed and who is new, as shares of the population."""

    elite_share: float = Field(0.067, ge=0, lt=1)
    survivor_share: float = Field(0.5, gt=0, le=1)
    immigrant_share: float = Field(0.033, ge=0, lt=1)

    @property
    def group_size(self) -> int:
        """How many agents compete with each other."""
        return self.population

    @property
    def elites(self) -> int:
        """How many of the best pass on unchanged: at least one, unless the share is 0."""
        return max(round(self.elite_share * self.group_size), 1) if self.elite_share else 0

    @property
    def survivors(self) -> int:
        """How many may become parents."""
        return max(round(self.survivor_share * self.group_size), self.elites, 1)

    @property
    def immigrants(self) -> int:
        """How many random newcomers join each generation."""
        return round(self.immigrant_share * self.group_size)

    @model_validator(mode="after")
    def _leave_room_for_offspring(self) -> Self:
        if self.elites + self.immigrants >= self.group_size:
            raise ValueError("elite_share and immigrant_share leave no room for offspring")
        return self


class GeneticSettings(CullingSettings):
    """With the choice of parents."""

    ties: Ties = "older"
    tournament: int = Field(3, ge=1, le=1000)
    selection: OperatorSetting = None

    @property
    def survivors(self) -> int:
        """Lexicase looks for agents that are good at some cases, which culling would remove."""
        return self.group_size if self.selection in LEXICASE else super().survivors

    def overridden(self) -> dict[str, str]:
        """Under lexicase nobody is culled."""
        unused = super().overridden()
        if self.selection in LEXICASE:
            unused["survivor_share"] = "selection"
        return unused


class GeneticAlgorithm(Breeder):
    """The best pass on unchanged, the worst die, and tournaments among the rest pick parents."""

    Settings: ClassVar[type[AlgorithmSettings]] = GeneticSettings
    description = "The fitter half breeds, by crossover and mutation."
    fates: ClassVar[Mapping[str, str]] = {
        ELITE: "is among the best, and passes on unchanged",
        SURVIVOR: "may become a parent",
        DEAD: "has no say in the next generation",
    }
    settings: GeneticSettings

    def prepare_run(self) -> None:
        """Find any selection that the experiment names."""
        named = getattr(self.settings, "selection", None)
        self._selection: Callable[[list[Agent], int], list[Agent]] | None = None
        if named in LEXICASE:
            self.run_context.require_cases()
            self._selection = partial(lexicase, epsilon=named == "epsilon-lexicase")
        elif named:
            self._selection = Operator("selection", named, self.run_context.code, {})

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Return the elites, their generation's offspring, and some immigrants."""
        if not previous:
            return self.random_agents(self.settings.population)
        return self.next_generation(state, previous, [])

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Decide who is elite, who survives and who dies."""
        elites = self.settings.elites
        for place, agent in enumerate(self.choose_survivors(agents)):
            agent.fate = ELITE if place < elites else SURVIVOR

    def describe_generation(self) -> Sequence[str]:
        """Culling comes first, then the choice of parents, then breeding."""
        settings = self.settings
        births = settings.group_size - settings.elites - settings.immigrants
        return [
            RANDOM_START,
            self.describe_culling(),
            self.describe_parents(),
            f"The next generation was {counted(settings.elites, 'unchanged elite')}, {births:,} "
            f"offspring of those parents and {counted(settings.immigrants, 'random immigrant')}.",
        ]

    def describe_culling(self) -> str:
        """Say what `choose_survivors` does."""
        settings = self.settings
        survivors = f"the best {settings.survivors:,} of {settings.group_size:,} survived"
        if settings.survivors == settings.group_size:
            survivors = "all survived"
        elites = f", with the best {settings.elites:,} as the elite" if settings.elites else ""
        return (
            f"Each generation was scored and ranked by fitness, the {settings.ties} first among "
            f"equals, and {survivors}{elites}."
        )

    def describe_parents(self) -> str:
        """Say what `choose_parents` does."""
        selection = self.settings.selection
        if selection in LEXICASE:
            way = f"{selection} selection, with each target as a case"
        elif selection:
            way = describe_operator(selection)
        else:
            way = f"tournaments of {self.settings.tournament}, drawn with replacement"
        return f"Parents were chosen from the survivors by {way}."

    def next_generation(
        self, state: State, previous: list[Agent], arrivals: list[Agent]
    ) -> list[Agent]:
        """Return the elites of a group, any `arrivals`, its children, and immigrants."""
        settings = self.settings
        kept = [agent.carried_over() for agent in previous if agent.fate == ELITE] + arrivals
        survivors = [agent for agent in previous if agent.fate != DEAD]
        births = settings.group_size - len(kept) - settings.immigrants
        parents = self.choose_parents(survivors, count=2 * math.ceil(births / 2))
        children = self.breed(parents, state)
        return kept + children[:births] + self.random_agents(settings.immigrants)

    def choose_survivors(self, agents: list[Agent]) -> list[Agent]:
        """Return those that may breed, the elites first."""
        return ranked(agents, self.settings.ties)[: self.settings.survivors]

    def choose_parents(self, survivors: list[Agent], count: int) -> list[Agent]:
        """Return so many parents, of which each two in a row are a couple."""
        if not self._selection:
            return list(tools.selTournament(survivors, count, self.settings.tournament))
        parents = self._selection(survivors, count)
        if len(parents) > count:
            raise EvolveError(f"selection returned {len(parents)} agents, not {count}")
        # One that takes each survivor at most once, as selBest does, may not have enough.
        return list(islice(cycle(parents), count))
