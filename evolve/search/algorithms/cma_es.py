"""CMA-ES, by `deap.cma`."""

from typing import Any

import numpy as np
from deap import cma, tools
from pydantic import Field, field_validator

from evolve.errors import EvolveError
from evolve.search.agents import OFFSPRING, SURVIVOR, Agent, Cost
from evolve.search.algorithms.base import Algorithm, AlgorithmSettings, Parts, State

_LEARNED = ("centroid", "sigma", "C", "B", "diagD", "BD", "pc", "ps", "update_count")
_SMALLEST_STEP = 1e-7  # below a gene's precision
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
    """Searches without bounds; a sample outside the ranges is mirrored back in to be played."""

    Settings = CmaSettings
    _repeats_everywhere = False  # eigenvectors differ in their last bits

    def _join(self, parts: Parts) -> None:
        super()._join(parts)
        if not self.dimensions:
            raise EvolveError(
                f"cma-es moves vectors of a fixed length, and a genome of the family "
                f"{parts.representation.space.family!r} is not one; use ga, islands or map-elites"
            )

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Sample from the current distribution, at first around the starts or a random point."""
        starts = [] if previous else self._parts.starts
        if not state:
            centre = np.mean(starts, axis=0) if starts else np.random.random(self.dimensions)
            state["centroid"] = centre.tolist()
        samples = np.array([*starts, *self._strategy(state).generate(list)[len(starts) :]])
        state["samples"] = samples.tolist()
        return [Agent(row, origin=OFFSPRING) for row in (1 - np.abs(samples % 2 - 1)).tolist()]

    def tell(self, state: State, agents: list[Agent]) -> None:
        """Move the distribution towards the better half, or start again if it has collapsed."""
        strategy, samples = self._strategy(state), list(map(_Sample, state["samples"]))
        for sample, agent in zip(samples, agents, strict=True):
            sample.fitness = agent.fitness
        with np.errstate(invalid="ignore"):
            strategy.update(samples)
        for agent in tools.selBest(agents, strategy.mu):
            agent.fate = SURVIVOR
        state.clear()
        shortest, longest = strategy.diagD.min(), strategy.diagD.max()
        if (
            _SMALLEST_STEP < strategy.sigma * longest < 1e6
            and longest < shortest * _WORST_CONDITION
        ):
            state |= {name: np.asarray(getattr(strategy, name)).tolist() for name in _LEARNED}

    def _strategy(self, state: State) -> Any:
        settings = self.settings
        strategy = cma.Strategy(state["centroid"], settings.cma_sigma, lambda_=settings.population)
        for name in state.keys() & _LEARNED:
            value = state[name]
            setattr(strategy, name, np.array(value) if isinstance(value, list) else value)
        return strategy
