"""CMA-ES, by `deap.cma`."""

from typing import Any

import numpy as np
from deap import cma, tools

from evolve.search.agents import OFFSPRING, SURVIVOR, Agent, Cost
from evolve.search.algorithm import Algorithm, State

_LEARNED = ("centroid", "sigma", "C", "B", "diagD", "BD", "pc", "ps", "update_count")
_SMALLEST_STEP = 1e-7  # below a gene's precision
_WORST_CONDITION = 1e6


class _Sample(list[float]):
    fitness: Cost


class CmaEs(Algorithm):
    """Searches without bounds; a sample outside the ranges is mirrored back in to be played."""

    def ask(self, state: State, previous: list[Agent]) -> list[Agent]:
        """Sample from the current distribution, which starts around a random point."""
        if not state:
            state["centroid"] = np.random.random(self.dimensions).tolist()
        samples = np.array(self._strategy(state).generate(list))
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
