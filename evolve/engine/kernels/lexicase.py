"""Lexicase selection (Spector, 2012), with La Cava's epsilon.

To choose one parent, take the cases in a random order, and at each keep only the agents that are
within `epsilon` of the best that are left. A case on which they are all that close removes nobody,
now or later. So it is exact to draw each next case from among those that do remove somebody, and a
parent then takes a few steps instead of thousands.
"""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints
from evolve.engine.kernels.compiling import inner, kernel
from evolve.engine.kernels.hashing import Hash, mixed


class Contest(NamedTuple):
    """The cases on which agents differ."""

    costs: Floats  # by case and agent
    epsilons: Floats  # by case
    weights: Floats  # by case: its chance of coming next is in proportion


@kernel
def choose_by_lexicase(contest: Contest, seed: Hash, pool: Ints, cases: Ints, out: Ints) -> None:
    """Write an agent's number to each place of `out`. `pool` and `cases` are working space."""
    for parent in range(len(out)):
        agents = len(pool)
        for agent in range(agents):
            pool[agent] = agent
        telling = len(cases)
        for case in range(telling):
            cases[case] = case
        while telling:
            seed = mixed(seed)
            case = _draw_case(contest.weights, cases[:telling], _share_of(seed))
            agents = _keep_best(contest.costs[case], contest.epsilons[case], pool[:agents])
            telling = _keep_telling(contest, pool[:agents], cases[:telling])
        seed = mixed(seed)
        out[parent] = pool[int(_share_of(seed) * agents)]


@inner
def _share_of(bits: Hash) -> float:
    """Return a number from 0 up to 1."""
    return float(np.float64(bits >> Hash(11)) / 2.0**53)


@inner
def _draw_case(weights: Floats, cases: Ints, share: float) -> int:
    total = 0.0
    for case in cases:
        total += weights[case]
    left = share * total
    for case in cases:
        left -= weights[case]
        if left < 0:
            return int(case)
    return int(cases[-1])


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
    if len(pool) == 1:
        return 0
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
