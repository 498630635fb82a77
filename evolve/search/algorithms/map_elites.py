"""MAP-Elites (Mouret and Clune, 2015): keep the best agents of each kind, and breed from those."""

import math
import random
from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar

from deap import tools
from pydantic import Field, field_validator

from evolve.phrasing import counted
from evolve.search.agents import DEAD, ELITE, Agent
from evolve.search.algorithms.base import RANDOM_START, Onset, State
from evolve.search.algorithms.breeder import Breeder, BreedingSettings
from evolve.search.archive import Archive, ArchiveKeys

# From a generation on, how many of the best cells breed.
Stage = Annotated[list[Annotated[int, Field(ge=1)]], Field(min_length=2, max_length=2)]


class MapElitesSettings(ArchiveKeys, BreedingSettings):
    """The archive's keys, and which of its cells breed."""

    focus: list[Stage] = Field(default_factory=list)
    tournament: int = Field(3, ge=1, le=1000)
    immigrant_share: float = Field(0.033, ge=0, lt=1)

    def archive(self) -> Archive:
        """Return the empty archive that these settings describe."""
        return Archive(self.cells, self.cell_widths, self.cell_size, self.ties)

    def measures_needed(self) -> Sequence[str]:
        """Return those that make a cell."""
        return self.cells

    def overridden(self) -> dict[str, str]:
        """A cell of one has no contest."""
        unused = super().overridden()
        if self.cell_size == 1:
            unused["tournament"] = "cell_size"
        return unused

    def late_keys(self) -> dict[str, Onset]:
        """`focus` is not wholly used before its last stage."""
        if not self.focus:
            return {}
        generation, _ = self.focus[-1]
        return {"focus": Onset(generation, generation * self.population)}

    @field_validator("focus")
    @classmethod
    def _check_order(cls, focus: list[Stage]) -> list[Stage]:
        generations = [generation for generation, _ in focus]
        if generations != sorted(set(generations)):
            raise ValueError("give [generation, cells] pairs in rising order of generation")
        return focus


class MapElites(Breeder):
    """Every generation is new, and is bred from the archive."""

    Settings = MapElitesSettings
    description = "Keeps the best agents of each kind in an archive, and breeds from those."
    fates: ClassVar[Mapping[str, str]] = {
        ELITE: "has won a place in the archive",
        DEAD: "was no better than those that its cell holds already",
    }
    figures = ("lineage", "archive")
    settings: MapElitesSettings
    archive: Archive

    def __init__(self, settings: MapElitesSettings, dimensions: int) -> None:
        super().__init__(settings, dimensions)
        self.archive = settings.archive()

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Return children of the cells in focus, and some immigrants."""
        population = self.settings.population
        state["generation"] = state.get("generation", -1) + 1
        if not previous:
            return self.random_agents(population)
        immigrants = self._immigrants
        births = population - immigrants
        cells = self._cells_in_focus(state["generation"])
        parents = []
        for _ in range(math.ceil(births / 2)):
            parents += self._couple(cells)
        return self.breed(parents, state)[:births] + self.random_agents(immigrants)

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Mark those that the archive has taken."""
        for agent in agents:
            agent.fate = ELITE if agent in self.archive else DEAD

    def describe_generation(self) -> Sequence[str]:
        """Fill the archive, and breed from it."""
        settings = self.settings
        parents = "Each parent was the agent of a cell drawn at random."
        if settings.cell_size > 1:
            parents = (
                "Each couple came from one cell drawn at random, by tournaments of "
                f"{settings.tournament} within it."
            )
        focus = [
            f"From generation {generation:,}, only the best {counted(count, 'cell')} bred."
            for generation, count in settings.focus
        ]
        return [
            RANDOM_START,
            "Each generation was scored and offered to an archive (MAP-Elites), whose cells were "
            f"set apart by {', '.join(settings.cells)}.",
            f"Each cell kept its best {counted(settings.cell_size, 'agent')}, the {settings.ties} "
            "among equals.",
            parents,
            *focus,
            f"The next generation was {settings.population - self._immigrants:,} offspring and "
            f"{counted(self._immigrants, 'random immigrant')}.",
        ]

    @property
    def _immigrants(self) -> int:
        population = self.settings.population
        return min(round(self.settings.immigrant_share * population), population - 1)

    def _couple(self, cells: list[list[Agent]]) -> list[Agent]:
        """Parents are of one cell or, if a cell holds just one agent, of any two."""
        if self.settings.cell_size == 1:
            return [random.choice(cells)[0], random.choice(cells)[0]]
        return list(tools.selTournament(random.choice(cells), 2, self.settings.tournament))

    def _cells_in_focus(self, generation: int) -> list[list[Agent]]:
        cells = [agents for _, agents in sorted(self.archive.by_cell.items())]
        counts = [count for start, count in self.settings.focus if start <= generation]
        if not counts:
            return cells
        cells.sort(key=lambda agents: agents[0].measures["fitness"])
        return cells[: counts[-1]]
