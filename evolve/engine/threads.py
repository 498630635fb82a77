"""Sharing a frontier's work among threads, which run side by side while they are in kernels."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np

from evolve.arrays import Ints
from evolve.engine.positions import Frontier


def deal_agents(root: Frontier, threads: int) -> list[Frontier]:
    """Split a frontier of one position by its agents."""
    parts = []
    for agents in np.array_split(root.agents, min(threads, len(root.agents))):
        positions = root.positions.copy()
        positions["end_visit"] = len(agents)
        parts.append(root._replace(positions=positions, agents=agents))
    return parts


def deal_positions(frontier: Frontier, threads: int) -> list[Frontier]:
    """Split a frontier by its positions, so that each thread gets about as much work.

    They are dealt busiest first, there and back: to threads 0, 1, 2, 2, 1, 0, 0, 1 and so on.
    """
    busiest_first = np.argsort(-frontier.candidate_counts() * frontier.visit_counts())
    step = np.arange(len(busiest_first)) % (2 * threads)
    dealt_to = np.minimum(step, 2 * threads - 1 - step)
    return [frontier.select(busiest_first[dealt_to == thread])[0] for thread in range(threads)]


def in_threads(work: Callable[[Frontier], Ints], parts: list[Frontier]) -> list[Ints]:
    """Work on each part in a thread. A lone part stays in the caller's, where Ctrl-C reaches it."""
    if len(parts) == 1:
        return [work(parts[0])]
    return list(_pool(len(parts)).map(work, parts))


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, thread_name_prefix="evolve")


if hasattr(os, "register_at_fork"):  # a forked child has the pools but not their threads
    os.register_at_fork(after_in_child=_pool.cache_clear)
