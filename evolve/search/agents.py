"""The members of a population."""

from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from typing import Any, Literal

from deap import base

from evolve.agents.genomes.keys import Variation
from evolve.arrays import Floats
from evolve.errors import EvolveError
from evolve.search.cases import Cases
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

# What `Agent.strategy` starts at. A run sets it while it makes a generation.
first_step_size = ContextVar(
    "first_step_size", default=Variation.model_fields["mutation_scale"].default
)


class Cost(base.Fitness):  # type: ignore[misc]
    """A DEAP fitness that is minimised."""

    weights = (-1.0,)

    def __init__(self, values: Sequence[float] = ()) -> None:
        """DEAP's own would check the weights for every agent."""
        if len(values):
            self.values = values


class Agent(list[Any]):
    """A DEAP individual: one number from 0 to 1 for each free gene, across that gene's range.

    Once it has played it has a `fitness`, and its `measures` by name. It inherits `strategy` and,
    until it plays, `cases`: from `values` if that is an agent, and else from its first parent.

    Args:
        values: The numbers. Any outside 0 to 1 are clipped before it plays.
        parents: The agents that it was made from, for the lineage.
        origin: How frames describe it; "offspring" if it has parents, else "immigrant".

    Example:
        >>> parent = evolve.Agent([0.2, 0.9])
        >>> evolve.Agent([value / 2 for value in parent], parents=[parent]).origin
        'offspring'
    """

    __slots__ = (
        "case_record",
        "fate",
        "fitness",
        "id",
        "measures",
        "origin",
        "parents",
        "step_sizes",
    )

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
        self.case_record: Cases | None = None
        self.step_sizes: list[float] | None = None  # `strategy`, once anything has used it
        if isinstance(values, Agent):
            self.inherit_from(values)
        elif parents:
            self.inherit_from(parents[0])

    @property
    def cases(self) -> Floats:
        """Its cost on each target of its generation, as a read-only array."""
        return self._cases().read()

    @property
    def case_words(self) -> tuple[str, ...]:
        """Each case's target."""
        return self._cases().group.words

    @property
    def case_weights(self) -> Floats:
        """Each case's part in the mean cost. They sum to 1."""
        return self._cases().group.weights

    @property
    def strategy(self) -> list[float]:
        """A step size for each value, as DEAP's operators for evolution strategies expect."""
        if self.step_sizes is None:
            self.step_sizes = [first_step_size.get()] * len(self)
        return self.step_sizes

    @strategy.setter
    def strategy(self, step_sizes: Iterable[float]) -> None:
        self.step_sizes = list(step_sizes)

    def inherit_from(self, other: "Agent") -> None:
        """Take another's cases, and a copy of its step sizes if they fit."""
        self.case_record = other.case_record
        if other.step_sizes is not None and len(other) == len(self):
            self.step_sizes = list(other.step_sizes)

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

    def _cases(self) -> Cases:
        if self.case_record is None:
            raise EvolveError("this agent has no cases: it has not played, and has no parent")
        return self.case_record


def ranked(agents: Iterable[Agent], ties: Ties) -> list[Agent]:
    """Return agents from best to worst, given the older among them first.

    Preferring the newer of two equals lets a population drift over a plateau.
    """
    if ties == "newer":
        return sorted(agents, key=lambda agent: (agent.measures["fitness"], -(agent.id or 0)))
    return sorted(agents, key=lambda agent: agent.measures["fitness"])
