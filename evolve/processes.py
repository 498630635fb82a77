"""Using more than one core, and wasting less of each."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

Result = TypeVar("Result")

_MOST_FORKS = 4
_jobs: Sequence[Callable[[], Any]] = ()  # set only in a forked child


def available_threads() -> int:
    """Return the number of cores that this process may use, within any quota of its container."""
    from loky import cpu_count  # not at the top, as a quick command may need no threads

    return int(cpu_count())


@contextmanager
def sparing_old_objects() -> Iterator[None]:
    """Keep the garbage collector from going through all that has been imported, again and again."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


@contextmanager
def children_ignore_ctrl_c() -> Iterator[None]:
    """Hold Ctrl-C back. A process that is started within inherits that, and so never hears it."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # whose own start would lift the mask
    with _deferring_ctrl_c():
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@contextmanager
def _deferring_ctrl_c() -> Iterator[None]:
    """A mask is one thread's. If another hears the signal, Python raises it in the main one."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heard = []
    handler = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if heard:
            signal.raise_signal(signal.SIGINT)


def side_by_side(jobs: Sequence[Callable[[], Result]], most: int | None = None) -> list[Result]:
    """Do jobs that hold the GIL, such as drawing figures, in at `most` so many processes.

    A study's workers come from loky, but these are forked. A loky worker is a new interpreter,
    which must import Matplotlib, pandas and Numba again: for a report, that is slower than using
    no processes at all. A fork starts at once, and it has everything that is in memory, such as a
    user's functions. Where forking is not safe, the jobs are done here, one by one.
    """
    count = min(most or available_threads(), _MOST_FORKS, len(jobs))
    can_fork = sys.platform == "linux" and not multiprocessing.current_process().daemon
    if count < 2 or not can_fork:
        return [job() for job in jobs]
    from concurrent.futures import ProcessPoolExecutor

    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _start_child, (jobs,))
    try:
        with children_ignore_ctrl_c(), warnings.catch_warnings():
            # Our own threads are idle by now, and the jobs take none of their locks.
            warnings.filterwarnings("ignore", ".*use of fork", DeprecationWarning)
            futures = [pool.submit(_do_job, place) for place in range(len(jobs))]
        return [future.result() for future in futures]
    except KeyboardInterrupt:  # which the children do not hear, and the pool would wait for them
        for child in set(multiprocessing.active_children()) - others:
            child.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _start_child(jobs: Sequence[Callable[[], Any]]) -> None:
    """Keep the jobs, which came with the fork. Only their numbers are sent, so none is pickled."""
    global _jobs
    _jobs = jobs
    follow_parent(os.getppid())


def _do_job(place: int) -> Any:
    return _jobs[place]()
