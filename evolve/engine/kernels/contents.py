"""Choosing among finalists by a weighted sum of what their buckets hold.

A bucket of k words costs k times the agent's curve at k, plus each of its statistics times the
agent's weight for it at k. A finalist costs the sum of its buckets, less a bonus if it can win.
Each distinct bucket is priced once, and all numbers are whole, so equal costs tie exactly.
"""

from typing import NamedTuple

import numpy as np

from evolve.agents.families import finalists
from evolve.agents.families.finalists import BUCKET_WIDTH, SIZE, STATISTIC_SCALE, Record, Sums
from evolve.arrays import Ints
from evolve.engine.compiling import inner, kernel
from evolve.engine.kernels.hashing import Fetched
from evolve.engine.positions import Frontier


class Prices(NamedTuple):
    """A team's whole-number weights on one turn. A size past the end has the last entry."""

    curve: Ints  # by agent and size: the cost of each word left in such a bucket
    statistics: Ints  # by agent, size and statistic
    win: Ints


@kernel
def choose_by_contents(
    frontier: Frontier, fetched: Fetched, prices: Prices, sums: Sums, guesses: Ints
) -> None:
    """Write each visit's guess. In a lone visit, `sums` is left with the finalists' totals."""
    for place in range(len(frontier.positions)):
        at = frontier.positions[place]
        data = fetched.fresh if fetched.is_fresh[place] else fetched.kept
        record = data[fetched.start[place] : fetched.end[place]]
        if finalists.settle_if_alone(record, at, guesses):
            continue
        for visit in range(at["first_visit"], at["end_visit"]):
            agent = frontier.agents[visit]
            curve = prices.curve[agent]
            weights = prices.statistics[agent]
            if weights.shape[1] == BUCKET_WIDTH - 1:  # a constant width unrolls the loop
                _price_buckets(record, BUCKET_WIDTH, curve, weights, sums.costs)
            else:
                _price_buckets(record, 1 + weights.shape[1], curve, weights, sums.costs)
            pair = 2 * STATISTIC_SCALE * curve[2]
            win = STATISTIC_SCALE * prices.win[agent]
            guesses[visit] = finalists.cheapest(record, sums, 0, pair, win)


@inner
def _price_buckets(record: Record, width: int, curve: Ints, weights: Ints, costs: Ints) -> None:
    """Write one agent's cost for each bucket of a record, whose rows have `width` numbers."""
    buckets = finalists.parts_of(record)[2]
    for bucket in range(record[finalists.BUCKET_COUNT]):
        size = buckets[np.uint64(bucket * width + SIZE)]
        cost = size * STATISTIC_SCALE * curve[np.uint32(min(size, len(curve) - 1))]
        row = np.uint32(min(size, len(weights) - 1))
        for statistic in range(width - 1):
            cost += buckets[np.uint64(bucket * width + 1 + statistic)] * weights[row, statistic]
        costs[bucket] = cost
