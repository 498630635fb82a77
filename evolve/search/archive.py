"""An archive keeps the best agents of each kind that a run has seen."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field, field_validator

from evolve.documents import Document
from evolve.errors import EvolveError, unknown
from evolve.search.agents import CARRIED, Agent, Ties, ranked
from evolve.search.measures import Measure

MAX_PLACES = 1_000_000
DEFAULT_WIDTH = 0.01

Cell = tuple[Hashable, ...]


class ArchiveKeys(Document):
    """What makes a cell, and how many agents it holds."""

    cells: list[str] = Field(["opener"], min_length=1, max_length=8)
    cell_widths: dict[str, Annotated[float, Field(ge=1e-9)]] = Field(default_factory=dict)
    cell_size: int = Field(1, ge=1, le=10_000)
    ties: Ties = "older"

    @field_validator("cells")
    @classmethod
    def _refuse_repeats(cls, cells: list[str]) -> list[str]:
        if len(set(cells)) < len(cells):
            raise ValueError("a measure appears twice")
        return cells


class Archive:
    """The best agents so far of each cell, or kind. Iterating gives them all.

    An algorithm declares one as its attribute `archive`. Each generation is then offered to it
    before `tell`, it is rebuilt on resuming, and `run.archive()` lists it. The arguments are not
    experiment keys. To take them from `Settings`, set `self.archive` in `prepare_run`.

    Args:
        cells: The measure, or the measures, that make a cell.
        cell_widths: The width of a cell, for each of those that is a number; by default 0.01.
        cell_size: How many agents a cell keeps.
        ties: Which of two equally fit agents stays, "older" or "newer".

    Attributes:
        by_cell: Each cell's agents, best first.

    Example:
        >>> class Collector(evolve.Algorithm):
        ...     archive = evolve.Archive(cells=["opener"])
        ...
        ...     def ask(self, state, previous):
        ...         return self.random_agents(self.settings.population)
        ...
        ...     def tell(self, state, agents):
        ...         pass
        >>> run = evolve.run(algorithm=Collector, population=4, generations=2, report=False)
        >>> run.archive()["opener_cell"].is_unique
        True
    """

    def __init__(
        self,
        cells: str | Sequence[str] = ("opener",),
        cell_widths: Mapping[str, float] = {},
        cell_size: int = 1,
        ties: Ties = "older",
    ) -> None:
        names = [cells] if isinstance(cells, str) else list(cells)
        self.keys = ArchiveKeys(
            cells=names, cell_widths=dict(cell_widths), cell_size=cell_size, ties=ties
        )
        self.by_cell: dict[Cell, list[Agent]] = {}

    def __iter__(self) -> Iterator[Agent]:
        return (agent for agents in self.by_cell.values() for agent in agents)

    def __len__(self) -> int:
        return sum(map(len, self.by_cell.values()))

    def __contains__(self, agent: Agent) -> bool:
        return any(kept.id == agent.id for kept in self.by_cell.get(self.cell_of(agent), ()))

    def to_json(self) -> dict[str, Any]:
        """Return the arguments that make an empty archive like this one, as JSON data."""
        return self.keys.model_dump()

    def check(self, measures: Mapping[str, Measure], *, plays_human: bool) -> None:
        """Refuse cells that a run's measures cannot make."""
        for name in self.keys.cells:
            if name not in measures:
                raise EvolveError(unknown("measure", name, measures))
            if measures[name].needs_human and not plays_human:
                raise EvolveError(
                    f"cells: {name!r} needs human targets, which this run does not play; "
                    "set human_share, or return it from measures_needed() in Settings"
                )
        for name in self.keys.cell_widths:
            if name not in self.keys.cells or measures[name].is_text:
                raise EvolveError(f"cell_widths: {name!r} is not a number among the cells")

    def cell_of(self, agent: Agent) -> Cell:
        """Return the agent's words as they are, and the lower edge of each number's interval."""
        return tuple(self._edge(name, agent.measures[name]) for name in self.keys.cells)

    def offer(self, agents: Iterable[Agent]) -> None:
        """Put a generation's new agents in their cells, and keep the best of each."""
        arrivals: dict[Cell, list[Agent]] = {}
        for agent in agents:
            if agent.origin != CARRIED:
                arrivals.setdefault(self.cell_of(agent), []).append(agent)
        for cell, new in arrivals.items():
            rivals = [*self.by_cell.get(cell, ()), *new]
            self.by_cell[cell] = ranked(rivals, self.keys.ties)[: self.keys.cell_size]
        if len(self.by_cell) * self.keys.cell_size > MAX_PLACES:
            raise EvolveError(
                f"the archive has outgrown its limit of {MAX_PLACES:,} places; widen the cells"
            )

    def _edge(self, name: str, value: str | float) -> Hashable:
        if isinstance(value, str):
            return value
        if math.isnan(value):
            raise EvolveError(f"cells: {name!r} needs human targets, which this run does not play")
        width = self.keys.cell_widths.get(name, DEFAULT_WIDTH)
        intervals = math.floor(value / width + 1e-9)  # 0.29 / 0.01 is a little under 29
        return round(intervals * width, 12)
