"""CMA-ES, by `deap.cma`."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from deap import cma, tools
from pydantic import Field, field_validator

from evolve.arrays import Floats
from evolve.errors import EvolveError
from evolve.search.agents import DEAD, OFFSPRING, SURVIVOR, Agent
from evolve.search.algorithms.base import MAX_POPULATION, Algorithm, AlgorithmSettings, State

MAX_GENES = 2000  # a generation's time grows as the cube of this, and is then some seconds
_SMALLEST_STEP = 1e-7  # below a gene's precision
_LARGEST_STEP = 1e6
_WORST_CONDITION = 1e6


class CmaSettings(AlgorithmSettings):
    """The first step size, as a share of each range."""

    population: int = Field(120, ge=2, le=MAX_POPULATION)
    cma_sigma: float = Field(0.3, gt=0, le=10)

    @field_validator("cma_sigma")
    @classmethod
    def _check_square(cls, sigma: float) -> float:
        if sigma < 1e-150:  # CMA-ES divides by its square
            raise ValueError(f"{sigma:g} is too small to compute with; a useful step is 0.01 to 1")
        return sigma


class CmaEs(Algorithm):
    """A sample outside the ranges is mirrored back in, and is then played and learnt from.

    The cloud follows from the agents alone, so a run stores none of its matrices. On resuming,
    `tell` is given the stored generations again.
    """

    Settings = CmaSettings
    description = "Each generation is drawn from a cloud that moves towards the best: no parents."
    fates: ClassVar[Mapping[str, str]] = {
        SURVIVOR: "is in the better half, towards which the cloud moves",
        DEAD: "is in the worse half",
    }

    def prepare_run(self) -> None:
        """Refuse a genome that is no vector, or too long. Centre the first cloud on any starts."""
        self.require_vectors("cma-es")
        if self.dimensions > MAX_GENES:
            raise EvolveError(
                f"cma-es takes at most {MAX_GENES:,} free genes, not {self.dimensions:,}, since it "
                "keeps a number for every two of them; use ga"
            )
        starts = self.run_context.starts
        self._centre: Floats = np.mean(starts, axis=0) if starts else np.full(self.dimensions, 0.5)
        self._restarts = np.random.default_rng(self.run_context.seed)

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Sample from the current cloud."""
        samples = np.array(self._cloud.generate(list))
        # Good samples on both sides of a bound would keep the cloud wide, so it learns from these.
        mirrored = 1 - np.abs(samples % 2 - 1)
        return [Agent(row, origin=OFFSPRING) for row in mirrored.tolist()]

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Move the cloud towards the better half, or start again elsewhere if it has collapsed."""
        with np.errstate(invalid="ignore"):
            self._cloud.update(list(agents))  # a copy, since DEAP sorts it
        for agent in tools.selBest(agents, self._cloud.mu):
            agent.fate = SURVIVOR
        if _has_collapsed(self._cloud):
            self._centre = self._restarts.random(self.dimensions)
            del self._cloud

    def describe_generation(self) -> Sequence[str]:
        """Sample, mirror, score and update."""
        settings = self.settings
        return [
            "Each generation was sampled from a normal distribution, mirrored into the genes' "
            "ranges and scored.",
            "DEAP's CMA-ES then updated the distribution's mean, covariance and step size from "
            f"the best {settings.population // 2:,}.",
            f"The first step size was {settings.cma_sigma:g} of each range.",
            "The distribution began at the middle of the ranges, or the mean of any given "
            "genomes, and learnt from the mirrored samples.",
            "A distribution that collapsed began again at a random point.",
        ]

    @cached_property
    def _cloud(self) -> Any:
        return cma.Strategy(self._centre, self.settings.cma_sigma, lambda_=self.settings.population)


def _has_collapsed(strategy: Any) -> bool:
    """Say whether the cloud is too small, too large or too flat to go on with."""
    shortest_axis = strategy.diagD.min()
    longest_axis = strategy.diagD.max()
    has_useful_size = _SMALLEST_STEP < strategy.sigma * longest_axis < _LARGEST_STEP
    return not (has_useful_size and longest_axis < shortest_axis * _WORST_CONDITION)
