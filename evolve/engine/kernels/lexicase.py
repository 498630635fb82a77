"""Lexicase selection (Spector, 2012), with La Cava's epsilon.

To choose one parent, take the cases in a random order, and at each keep only the agents that are
within `epsilon` of the best that are left. A case on which they are all that close removes nobody,
now or later, and that is so of every case that has had its turn. So it is exact to draw cases with
replacement, and to strike such cases from the list whenever many draws in a row remove nobody.
"""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints
from evolve.engine.compiling import inner, kernel
from evolve.engine.kernels.hashing import Hash, mixed

_PATIENCE = 64  # draws in a row that remove nobody


class Contest(NamedTuple):
    """The cases on which agents differ."""

    costs: Floats  # by case and agent
    epsilons: Floats  # by case
    weights: Floats  # by case: its chance of coming next is in proportion


class Scratch(NamedTuple):
    """Working space for choosing one parent."""

    pool: Ints  # the agents that are left come first
    cases: Ints  # and so do the cases
    totals: Floats  # the running sum of their weights


@kernel
def choose_by_lexicase(contest: Contest, seed: Hash, scratch: Scratch, out: Ints) -> None:
    """Write an agent's number to each place of `out`."""
    pool, cases, totals = scratch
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
