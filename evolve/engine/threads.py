"""Sharing work among threads, which run side by side while they are in kernels."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import numpy as np

from evolve.arrays import Ints
from evolve.engine.compiling import inner
from evolve.engine.primitives import CELL, LINE, USED, add_atomically, from_a_line

Item = TypeVar("Item")

Room = Ints  # see `primitives.py`
Turnstile = Ints  # one number: how many items the threads have taken so far

_own = threading.local()


def own_block(name: str, size: int) -> Ints:
    """Return at least `size` bytes that this thread keeps. Only written pages take memory."""
    block: Ints | None = getattr(_own, name, None)
    if block is None or block.nbytes < size:
        block = from_a_line(np.empty(size // CELL + 2 * LINE, np.int64))
        setattr(_own, name, block)
    return block


def empty_room(size: int) -> Room:
    """Return this thread's room, with nothing in it."""
    room = own_block("room", size)
    room[USED] = LINE
    return room


@inner
def next_item(turnstile: Turnstile) -> int:
    """Return the number of an item that no other thread has taken."""
    return int(add_atomically(turnstile, 0, 1))


def in_threads(job: Callable[[int, Turnstile], Any], threads: int) -> None:
    """Call a job with each thread's number. It must go on until no item is left.

    This thread is one of them, so the work does not wait for the others to wake.
    """
    turnstile = np.zeros(1, np.int64)
    helpers = [_pool().submit(job, thread, turnstile) for thread in range(1, threads)]
    job(0, turnstile)
    for helper in helpers:
        if not helper.cancel():
            helper.result()


def for_each(work: Callable[[Item], Any], items: Iterable[Item], threads: int) -> None:
    """Share out work that is driven from Python. A failure or a Ctrl-C leaves the rest undone."""
    waiting = deque(items)

    def job(*_: object) -> None:
        try:
            for item in iter(take, None):
                work(item)
        finally:
            waiting.clear()

    def take() -> Item | None:
        with suppress(IndexError):
            return waiting.popleft()
        return None

    in_threads(job, min(threads, len(waiting)))


@cache
def _pool() -> ThreadPoolExecutor:
    """It starts a thread only when none is idle."""
    return ThreadPoolExecutor(1024, thread_name_prefix="evolve")


if hasattr(os, "register_at_fork"):  # a forked child has the pool but not its threads
    os.register_at_fork(after_in_child=_pool.cache_clear)
