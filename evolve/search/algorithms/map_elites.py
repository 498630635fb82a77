"""MAP-Elites (Mouret and Clune, 2015): keep the best agents of each kind, and breed from those."""

import math
import random
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Annotated, Self

from deap import tools
from pydantic import Field, model_validator

from evolve.errors import EvolveError
from evolve.search.agents import DEAD, ELITE, Agent
from evolve.search.algorithms.base import Onset, Parts, State
from evolve.search.algorithms.breeding import Breeder, RankingSettings

MAX_ARCHIVE = 1_000_000  # agents
DEFAULT_WIDTH = 0.01

Cell = tuple[Hashable, ...]
Stage = Annotated[list[Annotated[int, Field(ge=1)]], Field(min_length=2, max_length=2)]


class MapElitesSettings(RankingSettings):
    """What makes a cell, how many it holds, and which cells breed."""

    cells: list[str] = Field(["opener"], min_length=1, max_length=8)
    cell_widths: dict[str, Annotated[float, Field(ge=1e-9)]] = Field(default_factory=dict)
    cell_size: int = Field(1, ge=1, le=10_000)
    focus: list[Stage] = Field(default_factory=list)  # from a generation on, so many best cells
    tournament: int = Field(3, ge=1, le=1000)
    immigrant_share: float = Field(0.033, ge=0, lt=1)

    def measures_needed(self) -> Sequence[str]:
        """Return those that make a cell."""
        return self.cells

    def overridden(self) -> dict[str, str]:
        """A cell of one has no contest."""
        return super().overridden() | ({"tournament": "cell_size"} if self.cell_size == 1 else {})

    def _onsets(self) -> dict[str, Onset]:
        if not self.focus:
            return {}
        last, _ = self.focus[-1]
        return {"focus": Onset(last, last * self.population)}

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if len(set(self.cells)) < len(self.cells):
            raise ValueError("cells: a measure appears twice")
        generations = [generation for generation, _ in self.focus]
        if generations != sorted(set(generations)):
            raise ValueError("focus: give [generation, cells] pairs in rising order of generation")
        return self


class Archive:
    """The best agents so far of each cell, best first."""

    def __init__(self, settings: MapElitesSettings) -> None:
        self._settings = settings
        self.cells: dict[Cell, list[Agent]] = {}

    def __iter__(self) -> Iterator[Agent]:
        return (agent for agents in self.cells.values() for agent in agents)

    def __len__(self) -> int:
        return sum(map(len, self.cells.values()))

    def readmit(self, agents: Iterable[Agent]) -> None:
        """Repeat what a stored generation did to the archive."""
        self.offer(agent for agent in agents if agent.fate == ELITE)

    def cell_of(self, agent: Agent) -> Cell:
        """Return the agent's words as they are, and the lower edge of each number's interval."""
        cell: list[Hashable] = []
        for name in self._settings.cells:
            value, width = agent.measures[name], self._settings.cell_widths.get(name, DEFAULT_WIDTH)
            is_text = isinstance(value, str)
            cell.append(value if is_text else round(math.floor(value / width + 1e-9) * width, 12))
        return tuple(cell)

    def offer(self, agents: Iterable[Agent]) -> set[int | None]:
        """Put agents in their cells, and return the ids of those cells' agents afterwards."""
        arrivals: dict[Cell, list[Agent]] = {}
        for agent in agents:
            arrivals.setdefault(self.cell_of(agent), []).append(agent)
        for cell, new in arrivals.items():
            ranked = self._settings.ranked([*self.cells.get(cell, ()), *new])
            self.cells[cell] = ranked[: self._settings.cell_size]
        if len(self.cells) * self._settings.cell_size > MAX_ARCHIVE:
            raise EvolveError(
                f"the archive has outgrown its limit of {MAX_ARCHIVE:,} places; widen the cells"
            )
        return {agent.id for cell in arrivals for agent in self.cells[cell]}


class MapElites(Breeder):
    """Every generation is new. Those that win a place in the archive are the elite.

    The archive is never stored: it is what offering each generation's elite in turn gives.
    """

    Settings = MapElitesSettings
    figures = ("lineage", "archive")
    _keeps_old_scores = True
    settings: MapElitesSettings

    def _join(self, parts: Parts) -> None:
        super()._join(parts)
        for name in self.settings.cell_widths:
            if name not in self.settings.cells or parts.measures[name].is_text:
                raise EvolveError(f"cell_widths: {name!r} is not a number among the cells")
        self.archive = Archive(self.settings)

    def _recall(self, history: Iterable[list[Agent]]) -> None:
        for agents in history:
            self.archive.readmit(agents)

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Breed within the cells in focus or, if a cell holds just one agent, across them."""
        settings = self.settings
        generation = state["generation"] = state.get("generation", -1) + 1
        if not previous:
            return self.random_agents(settings.population)
        immigrants = min(
            round(settings.immigrant_share * settings.population), settings.population - 1
        )
        births, cells, parents = settings.population - immigrants, self._in_focus(generation), []
        for _ in range((births + 1) // 2):
            if settings.cell_size == 1:
                parents += [random.choice(cells)[0], random.choice(cells)[0]]
            else:
                parents += tools.selTournament(random.choice(cells), 2, settings.tournament)
        return self._breed(parents, state)[:births] + self.random_agents(immigrants)

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Offer everyone to the archive."""
        kept = self.archive.offer(agents)
        for agent in agents:
            agent.fate = ELITE if agent.id in kept else DEAD

    def _in_focus(self, generation: int) -> list[list[Agent]]:
        # Sorted, since an agent that lost its place at once may have opened a cell.
        cells = [agents for _, agents in sorted(self.archive.cells.items())]
        if counts := [count for start, count in self.settings.focus if start <= generation]:
            cells.sort(key=lambda agents: agents[0].measures["fitness"])
            return cells[: counts[-1]]
        return cells
