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
from numpy.typing import NDArray

from evolve.arrays import Ints
from evolve.engine.compiling import inner
from evolve.engine.primitives import CHUNK, LINE, USED, add_atomically, small_pages

Item = TypeVar("Item")

Room = Ints  # see `primitives.py`
Turnstile = Ints  # one number: how many items the threads have taken so far

_NEXT, _END = 1, 2  # the chunks of a room that say which items its thread has taken
_SHARES = 128
_own = threading.local()


def own_array(name: str, length: int, like: NDArray[Any]) -> NDArray[Any]:
    """Return an array that this thread keeps for its next call. Only written pages take memory."""
    block = getattr(_own, name, like[:0])
    if len(block) < length:
        block = small_pages(length, like.dtype)
        setattr(_own, name, block)
    return block


def empty_room(size: int) -> Room:
    """Return this thread's room, with nothing in it."""
    room = own_array("room", size // CHUNK, np.zeros(0, np.int64))
    room[USED] = LINE
    room[_NEXT] = room[_END] = 0
    return room


@inner
def next_item(turnstile: Turnstile, items: int, room: Room) -> int:
    """Return the number of an item that no other thread has taken, which may be past the last.

    Threads that took every item through the turnstile would queue there, so they take a few.
    """
    if room[_NEXT] == room[_END]:
        few = 1 + items // _SHARES
        room[_NEXT] = add_atomically(turnstile, 0, few)
        room[_END] = room[_NEXT] + few
    room[_NEXT] += 1
    return int(room[_NEXT] - 1)


def in_threads(job: Callable[[int, Turnstile], Any], threads: int) -> None:
    """Call a job with each thread's number. It must go on until no item is left.

    This thread is one of them, so the work does not wait for the others to wake.
    """
    turnstile = np.zeros(1, np.int64)
    helpers = [_pool(threads).submit(job, thread, turnstile) for thread in range(1, threads)]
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
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads - 1, thread_name_prefix="evolve")


if hasattr(os, "register_at_fork"):  # a forked child has the pools but not their threads
    os.register_at_fork(after_in_child=_pool.cache_clear)
