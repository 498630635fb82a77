"""Choosing parents by their cost on each case, and not by their mean."""

import random
from collections.abc import Sequence

import numpy as np

from evolve.arrays import Floats
from evolve.engine.kernels.hashing import Hash
from evolve.engine.kernels.lexicase import Contest, Scratch, choose_by_lexicase
from evolve.errors import EvolveError
from evolve.search.agents import Agent


def lexicase(agents: Sequence[Agent], count: int, *, epsilon: bool = False) -> list[Agent]:
    """Choose parents by lexicase. A case comes early in proportion to its part in the fitness.

    Args:
        agents: Agents of one generation, which have played.
        count: How many parents to return.
        epsilon: Whether an agent passes a case if it is near the best: within the agents' median
            absolute deviation.

    Example:
        >>> class Specialists(evolve.Breeder):
        ...     def ask(self, state, previous):
        ...         if not previous:
        ...             return self.random_agents(self.settings.population)
        ...         return self.breed(evolve.lexicase(previous, len(previous)), state)
        ...
        ...     def tell(self, state, agents):
        ...         pass
        >>> evolve.run(algorithm=Specialists, population=4, generations=2, report=False).finished
        True
    """
    if not agents or any(agent.case_words != agents[0].case_words for agent in agents):
        raise EvolveError("lexicase needs some agents that have all played the same targets")
    costs = np.array([agent.cases for agent in agents]).T
    weights = agents[0].case_weights
    is_telling = (np.ptp(costs, axis=1) > 0) & (weights > 0)
    costs = np.ascontiguousarray(costs[is_telling])
    epsilons = np.zeros(len(costs))
    if epsilon:
        epsilons = _medians(np.abs(costs - _medians(costs)[:, None]))
    contest = Contest(costs, epsilons, weights[is_telling])
    chosen = np.empty(count, np.int64)
    scratch = Scratch(
        pool=np.empty(len(agents), np.int64),
        cases=np.empty(len(costs), np.int64),
        totals=np.empty(len(costs)),
    )
    choose_by_lexicase(contest, Hash(random.getrandbits(64)), scratch, chosen)
    return [agents[place] for place in chosen.tolist()]


def _medians(rows: Floats) -> Floats:
    """Short rows sort several times faster than `np.median` finds their middles."""
    in_order = np.sort(rows, axis=1)
    length = rows.shape[1]
    return (in_order[:, (length - 1) // 2] + in_order[:, length // 2]) / 2
