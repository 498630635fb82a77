"""CMA-ES, by `deap.cma`."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from deap import cma, tools
from pydantic import Field, field_validator

from evolve.arrays import Floats
from evolve.errors import EvolveError
from evolve.search.agents import DEAD, OFFSPRING, SURVIVOR, Agent, Cost
from evolve.search.algorithms.base import Algorithm, AlgorithmSettings, State

_LEARNED = ("centroid", "sigma", "C", "B", "diagD", "BD", "pc", "ps", "update_count")
_SMALLEST_STEP = 1e-7  # below a gene's precision
_LARGEST_STEP = 1e6
_WORST_CONDITION = 1e6


class _Sample(list[float]):
    fitness: Cost


class CmaSettings(AlgorithmSettings):
    """The first step size, as a share of each range."""

    cma_sigma: float = Field(0.3, gt=0, le=10)

    @field_validator("cma_sigma")
    @classmethod
    def _check_square(cls, sigma: float) -> float:
        if sigma < 1e-150:  # CMA-ES divides by its square
            raise ValueError(f"{sigma:g} is too small to compute with; a useful step is 0.01 to 1")
        return sigma


class CmaEs(Algorithm):
    """A sample outside the ranges is mirrored back in, and is then played and learnt from."""

    Settings = CmaSettings
    description = "Each generation is drawn from a cloud that moves towards the best: no parents."
    fates: ClassVar[Mapping[str, str]] = {
        SURVIVOR: "is in the better half, towards which the cloud moves",
        DEAD: "is in the worse half",
    }

    def prepare_run(self) -> None:
        """Refuse a genome that is no vector."""
        if not self.dimensions:
            family = self.run_context.representation.space.family
            raise EvolveError(
                f"cma-es moves vectors of a fixed length, and a genome of the family "
                f"{family!r} is not one; use ga, islands or map-elites"
            )

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Sample from the current cloud. The first one is centred on any starts."""
        starts = [] if previous else self.run_context.starts
        if not state:
            centre = np.mean(starts, axis=0) if starts else self._new_centre(bool(previous))
            state["centroid"] = centre.tolist()
        drawn = self._strategy(state).generate(list)
        samples = np.array([*starts, *drawn[len(starts) :]])
        mirrored = 1 - np.abs(samples % 2 - 1)
        # Good samples on both sides of a bound would keep the cloud wide, so it learns from these.
        state["samples"] = mirrored.tolist()
        return [Agent(row, origin=OFFSPRING) for row in mirrored.tolist()]

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Move the distribution towards the better half, or start again if it has collapsed."""
        strategy = self._strategy(state)
        samples = list(map(_Sample, state["samples"]))
        for sample, agent in zip(samples, agents, strict=True):
            sample.fitness = agent.fitness
        with np.errstate(invalid="ignore"):
            strategy.update(samples)
        for agent in tools.selBest(agents, strategy.mu):
            agent.fate = SURVIVOR
        state.clear()
        if not _has_collapsed(strategy):
            state |= {name: np.asarray(getattr(strategy, name)).tolist() for name in _LEARNED}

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

    def _new_centre(self, is_restart: bool) -> Floats:
        """A first cloud covers the ranges best from their middle. A later one tries elsewhere."""
        return np.random.random(self.dimensions) if is_restart else np.full(self.dimensions, 0.5)

    def _strategy(self, state: State) -> Any:
        settings = self.settings
        strategy = cma.Strategy(state["centroid"], settings.cma_sigma, lambda_=settings.population)
        for name in state.keys() & _LEARNED:
            value = state[name]
            setattr(strategy, name, np.array(value) if isinstance(value, list) else value)
        return strategy


def _has_collapsed(strategy: Any) -> bool:
    """Say whether the cloud is too small, too large or too flat to go on with."""
    shortest_axis = strategy.diagD.min()
    longest_axis = strategy.diagD.max()
    has_useful_size = _SMALLEST_STEP < strategy.sigma * longest_axis < _LARGEST_STEP
    return not (has_useful_size and longest_axis < shortest_axis * _WORST_CONDITION)
