"""The members of a population."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from deap import base

from evolve.search.measures import BASIC_MEASURES, Measures

# Where an agent came from.
FOUNDER = "founder"
OFFSPRING = "offspring"
IMMIGRANT = "immigrant"
MIGRANT = "migrant"
CARRIED = "carried"
# What became of it. Each algorithm says what these mean to it.
ELITE = "elite"
SURVIVOR = "survivor"
DEAD = "dead"
# What every frame of agents has besides their genes.
AGENT_COLUMNS = ("generation", "agent", "parent_1", "parent_2", "origin", "fate", *BASIC_MEASURES)

Ties = Literal["older", "newer"]


class Cost(base.Fitness):  # type: ignore[misc]
    """A DEAP fitness that is minimised."""

    weights = (-1.0,)


class Agent(list[Any]):
    """A DEAP individual: one number from 0 to 1 for each free gene, across that gene's range.

    Once it has played it has a `fitness`, and its `measures` by name.

    Args:
        values: The numbers. Any outside 0 to 1 are clipped before it plays.
        parents: The agents that it was made from, for the lineage.
        origin: How frames describe it; "offspring" if it has parents, else "immigrant".

    Example:
        >>> parent = evolve.Agent([0.2, 0.9])
        >>> evolve.Agent([value / 2 for value in parent], parents=[parent]).origin
        'offspring'
    """

    __slots__ = ("fate", "fitness", "id", "measures", "origin", "parents")

    def __init__(
        self, values: Iterable[Any], parents: Sequence["Agent"] = (), origin: str | None = None
    ) -> None:
        super().__init__(values)
        self.id: int | None = None  # given at its first evaluation
        self.parents = tuple([parent.id for parent in parents])
        self.origin = origin or (OFFSPRING if parents else IMMIGRANT)
        self.fate = DEAD
        self.fitness: Any = Cost()
        self.measures = Measures()

    def carried_over(self) -> "Agent":
        """Return the same agent for the next generation."""
        twin = Agent(self, origin=CARRIED)
        twin.id = self.id
        twin.parents = self.parents
        return twin

    def take_measures(self, measures: Measures) -> None:
        """Set `measures`, and the fitness that is among them."""
        self.measures = measures
        self.fitness.wvalues = (-measures["fitness"],)


def ranked(agents: Iterable[Agent], ties: Ties) -> list[Agent]:
    """Return agents from best to worst, given the older among them first.

    Preferring the newer of two equals lets a population drift over a plateau.
    """
    if ties == "newer":
        return sorted(agents, key=lambda agent: (agent.measures["fitness"], -(agent.id or 0)))
    return sorted(agents, key=lambda agent: agent.measures["fitness"])
