"""Choosing parents by their cost on each case: lexicase (Spector, 2012), with La Cava's epsilon.

To choose one parent, take the cases in a random order, and at each keep only the agents that are
within `epsilon` of the best that are left. A case on which they are all that close removes nobody,
now or later, and that is so of every case that has had its turn. So it is exact to draw cases with
replacement, and to strike such cases from the list whenever many draws in a row remove nobody.
"""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints
from evolve.engine.compiling import inner, kernel
from evolve.engine.graph import Hash, mixed
from evolve.errors import EvolveError
from evolve.search.agents import Agent

_PATIENCE = 64  # draws in a row that remove nobody


class Contest(NamedTuple):
    """The cases on which agents differ."""

    costs: Floats  # by case and agent
    epsilons: Floats  # by case
    weights: Floats  # by case: its chance of coming next is in proportion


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
    space = (np.empty(len(agents), np.int64), np.empty(len(costs), np.int64), np.empty(len(costs)))
    _choose(contest, Hash(random.getrandbits(64)), *space, chosen)
    return [agents[place] for place in chosen.tolist()]


def _medians(rows: Floats) -> Floats:
    """Short rows sort several times faster than `np.median` finds their middles."""
    in_order = np.sort(rows, axis=1)
    length = rows.shape[1]
    return (in_order[:, (length - 1) // 2] + in_order[:, length // 2]) / 2


@kernel
def _choose(
    contest: Contest, seed: Hash, pool: Ints, cases: Ints, totals: Floats, out: Ints
) -> None:
    """Write an agent's number to each place of `out`.

    The agents that are left come first in `pool`, and so do the `cases`. The running sum of their
    weights is in `totals`.
    """
    for parent in range(len(out)):
        agents = len(pool)
        for agent in range(agents):
            pool[agent] = agent
        telling = len(cases)
        for case in range(telling):
            cases[case] = case
        _add_up(contest.weights, cases, totals)
        idle_draws = 0
        while agents > 1 and telling:
            seed = mixed(seed)
            case = cases[_draw_place(totals[:telling], _share_of(seed))]
            kept = _keep_best(contest.costs[case], contest.epsilons[case], pool[:agents])
            idle_draws = idle_draws + 1 if kept == agents else 0
            agents = kept
            if idle_draws == _PATIENCE:
                telling = _keep_telling(contest, pool[:agents], cases[:telling])
                _add_up(contest.weights, cases[:telling], totals)
                idle_draws = 0
        seed = mixed(seed)
        out[parent] = pool[int(_share_of(seed) * agents)]


@inner
def _share_of(bits: Hash) -> float:
    """Return a number from 0 up to 1."""
    return float(np.float64(bits >> Hash(11)) / 2.0**53)


@inner
def _add_up(weights: Floats, cases: Ints, totals: Floats) -> None:
    total = 0.0
    for place, case in enumerate(cases):
        total += weights[case]
        totals[place] = total


@inner
def _draw_place(totals: Floats, share: float) -> int:
    """Return the first place whose running sum is above that share of the whole, by halving."""
    wanted = share * totals[-1]
    low = 0
    high = len(totals) - 1
    while low < high:
        middle = (low + high) // 2
        if totals[middle] > wanted:
            high = middle
        else:
            low = middle + 1
    return low


@inner
def _keep_best(costs: Floats, epsilon: float, pool: Ints) -> int:
    """Move the agents within `epsilon` of the best to the front, and count them."""
    least = costs[pool[0]]
    for agent in pool:
        least = min(least, costs[agent])
    kept = 0
    for agent in pool:
        if costs[agent] - least <= epsilon:
            pool[kept] = agent
            kept += 1
    return kept


@inner
def _keep_telling(contest: Contest, pool: Ints, cases: Ints) -> int:
    """Move the cases that would remove one of `pool` to the front, and count them."""
    kept = 0
    for case in cases:
        costs = contest.costs[case]
        least = costs[pool[0]]
        most = least
        for agent in pool:
            least = min(least, costs[agent])
            most = max(most, costs[agent])
            if most - least > contest.epsilons[case]:
                cases[kept] = case
                kept += 1
                break
    return kept
