"""Each agent's cost on each case: one target of one task.

Cases are never stored, and a walk notes them only once something has read them. The first reading
makes its generation play again.
"""

import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evolve.arrays import Floats
from evolve.search.objective import Objective


@dataclass
class Demand:
    """Whether anything in a run has read cases."""

    has_read: bool = False


class Cases:
    """The costs of one genome."""

    __slots__ = ("__weakref__", "costs", "genome", "group")

    def __init__(self, genome: Any, group: "CaseGroup") -> None:
        self.genome = genome
        self.group = group
        self.costs: Floats | None = None

    def read(self) -> Floats:
        """Return the costs, playing for them if need be."""
        if self.costs is None:
            self.group.play_the_missing()
        assert self.costs is not None
        return self.costs

    def keep(self, costs: Floats) -> None:
        """Take a copy that nobody can change, since clones and children share it."""
        self.costs = costs.copy()
        self.costs.flags.writeable = False

    def __deepcopy__(self, memo: object) -> "Cases":
        return self  # DEAP's toolbox clones an individual so

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()  # a pickled agent loses them, since they lead to the whole run


class CaseGroup:
    """The cases of one generation, which are played together."""

    def __init__(self, objective: Objective, demand: Demand) -> None:
        self._objective = objective
        self._demand = demand
        # Weak, so that one agent in an archive does not keep its whole generation.
        self._members: list[weakref.ref[Cases]] = []

    @cached_property
    def weights(self) -> Floats:
        """Each case's part in the mean cost."""
        return self._objective.case_weights()

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Each case's target."""
        return tuple(word for task in self._objective.tasks for word in task.targets.listed)

    def add(self, genomes: Sequence[Any]) -> list[Cases]:
        """Return the cases of some genomes, as yet unplayed."""
        added = [Cases(genome, self) for genome in genomes]
        self._members += map(weakref.ref, added)
        return added

    def play_the_missing(self) -> None:
        """Fill in the costs of every member that lacks them."""
        self._demand.has_read = True
        members = [member() for member in self._members]
        missing = [cases for cases in members if cases and cases.costs is None]
        _, costs = self._objective.measure_cases([cases.genome for cases in missing])
        for cases, row in zip(missing, costs, strict=True):
            cases.keep(row)
