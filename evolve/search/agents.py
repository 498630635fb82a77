"""Agents, and the space of genomes that they live in."""

import random
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from deap import base

from evolve.arrays import Floats
from evolve.errors import EvolveError
from evolve.solvers.genes import Family

FOUNDER, OFFSPRING, IMMIGRANT, CARRIED = "founder", "offspring", "immigrant", "carried"
ELITE, SURVIVOR, DEAD = "elite", "survivor", "dead"
# Gaussian draws differ in their last bit between platforms; rounding keeps that out of the genes.
_DECIMALS = 6


class Cost(base.Fitness):  # type: ignore[misc]
    """A DEAP fitness that is minimised."""

    weights = (-1.0,)


class Agent(list[float]):
    """A DEAP individual: one number from 0 to 1 for each free gene, across that gene's range."""

    __slots__ = ("fate", "fitness", "id", "measures", "origin", "parents")

    def __init__(
        self, values: Iterable[float], parents: Sequence["Agent"] = (), origin: str | None = None
    ) -> None:
        super().__init__(values)
        self.id: int | None = None  # given at its first evaluation
        self.parents = tuple([parent.id for parent in parents])
        self.origin = origin or (OFFSPRING if parents else IMMIGRANT)
        self.fate = DEAD
        self.fitness: Any = Cost()
        self.measures: Sequence[float] = ()

    def carried_over(self) -> "Agent":
        """Return the same agent for the next generation."""
        twin = Agent(self, origin=CARRIED)
        twin.id, twin.parents = self.id, self.parents
        return twin

    def take_measures(self, measures: Sequence[float]) -> None:
        """Set `measures`, whose first is the fitness."""
        self.measures = measures
        self.fitness.wvalues = (-measures[0],)


def random_agents(count: int, dimensions: int) -> list[Agent]:
    """Return agents drawn uniformly from the whole space."""
    return [Agent([random.random() for _ in range(dimensions)]) for _ in range(count)]


class Space:
    """A family's genes within an experiment's ranges, less those that it freezes."""

    def __init__(
        self, family: Family, ranges: Mapping[str, Sequence[float]], frozen: Mapping[str, float]
    ) -> None:
        bounds = {gene.name: (gene.low, gene.high) for gene in family.genes}
        for name, (low, high) in {**ranges, **{n: (v, v) for n, v in frozen.items()}}.items():
            family.gene(name).check(low)
            family.gene(name).check(high)
            if low > high:
                raise EvolveError(f"the range of {name!r} runs backwards, from {low:g} to {high:g}")
            bounds[name] = (low, high)
        self.low, self.high = np.array(list(bounds.values()), np.float64).T
        self._free = self.low < self.high
        self._whole = np.array([gene.feature is None for gene in family.genes])
        self.dimensions = int(self._free.sum())
        if not self.dimensions:
            raise EvolveError("every gene is frozen, so there is nothing to evolve")

    def confine(self, agents: Sequence[Agent]) -> Floats:
        """Bring agents within bounds, which DEAP's operators ignore, and return their values."""
        if any(len(agent) != self.dimensions for agent in agents):
            raise EvolveError(f"an operator made an agent without {self.dimensions} values")
        values = np.array(agents, np.float64)
        if np.isnan(values).any():
            raise EvolveError("an operator made an agent with a NaN value")
        values = values.clip(0, 1).round(_DECIMALS)
        for agent, row in zip(agents, values.tolist(), strict=True):
            agent[:] = row
        return values

    def genomes(self, values: Floats) -> Floats:
        """Return the genes that agents' values stand for."""
        genomes = np.tile(self.low, (len(values), 1))
        genomes[:, self._free] += values * (self.high - self.low)[self._free]
        return np.where(self._whole, np.rint(genomes), genomes.round(12).clip(self.low, self.high))
