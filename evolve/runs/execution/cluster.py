"""Running a study's runs on a Dask cluster, whose workers may come and go."""

import logging
import multiprocessing
import signal
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, Literal

from evolve.errors import EvolveError, require_extra
from evolve.runs.execution.workers import (
    CRASHED,
    PYTHON,
    Outcomes,
    new_worker,
    run_task,
    task_arguments,
)
from evolve.runs.folders.run_folder import Files
from evolve.runs.folders.study_folder import Failure, Slot

MOST_LOSSES = 10  # of one run's worker, after which the run fails
_CONNECT_SECONDS = 10
_SECONDS_BETWEEN_LOOKS = 1

logger = logging.getLogger(__name__)


def run_on_cluster(slots: Sequence[Slot], scheduler: str) -> Outcomes:
    """Yield runs as they end. The run of a lost worker starts again on another."""
    require_extra("cluster", "distributed")
    from distributed import Client

    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise EvolveError(f"cannot reach the Dask scheduler at {scheduler}: {error}") from error
    with client:
        if slots:
            with _watching_workers(client, scheduler):
                _check_first_workers(client, scheduler)
                yield from _SubmittedRuns(client, slots).outcomes()


def _check_first_workers(client: Any, scheduler: str) -> None:
    """Wait for a worker, and refuse another Python before any code is sent."""
    try:
        while not (workers := client.get_versions()["workers"]):
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    except Exception as error:  # Dask has many ways to say so
        raise EvolveError(f"lost the Dask scheduler at {scheduler}: {error}") from error
    for address, versions in workers.items():
        major, minor, *_ = versions["host"]["python"].split(".")
        if f"{major}.{minor}" != PYTHON:
            raise EvolveError(
                f"the Dask worker at {address} has Python {major}.{minor}, and this is Python "
                f"{PYTHON}; start the workers with Python {PYTHON}"
            )


@contextmanager
def _watching_workers(client: Any, scheduler: str) -> Iterator[None]:
    """Say when the scheduler is left with no worker, since the study would seem to hang."""
    finished = threading.Event()

    def watch(had_workers: bool) -> None:
        while not finished.wait(_SECONDS_BETWEEN_LOOKS):
            try:
                has_workers = bool(client.nthreads())
            except Exception:  # the scheduler itself is gone, as each run's failure will say
                return
            if had_workers and not has_workers:
                logger.warning(
                    "The scheduler at %s has lost its last worker; waiting for one.", scheduler
                )
            if has_workers and not had_workers:
                logger.warning("A worker has joined; the study goes on.")
            had_workers = has_workers

    has_workers = bool(client.nthreads())
    if not has_workers:
        logger.warning("The scheduler at %s has no workers yet; waiting for one.", scheduler)
    watcher = threading.Thread(target=watch, args=(has_workers,), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


class _SubmittedRuns:
    """The runs that a cluster has yet to return, each known by the index of its slot.

    Dask's own count of a task's lost workers does not suit us. It includes the runs that were only
    waiting at a worker that died. And it leaves out workers that retire, so that a run that is
    longer than their lifetime would start again for ever. So each run announces its starts.
    """

    def __init__(self, client: Any, slots: Sequence[Slot]) -> None:
        self._client = client
        self._slots = slots
        self._futures: dict[int, Any] = {}
        self._starts = Counter[int]()
        self._events = SimpleQueue[tuple[Literal["started", "ended"], int]]()
        self._topic = f"evolve-starts-{uuid.uuid4()}"  # other studies may share the scheduler
        client.subscribe_topic(self._topic, self._hear_of_start)
        for slot_index in range(len(slots)):
            self._submit(slot_index)

    def outcomes(self) -> Outcomes:
        """Yield runs as they end or are given up."""
        while self._futures:
            event, slot_index = self._events.get()
            if slot_index not in self._futures:
                continue
            outcome = (
                self._after_start(slot_index) if event == "started" else self._after_end(slot_index)
            )
            if outcome is not None:
                self._futures.pop(slot_index).release()
                yield self._slots[slot_index], outcome

    def _submit(self, slot_index: int) -> None:
        arguments = task_arguments(self._slots[slot_index])
        future = self._client.submit(_run_on_dask, self._topic, slot_index, *arguments, pure=False)
        future.add_done_callback(lambda _: self._events.put(("ended", slot_index)))
        self._futures[slot_index] = future

    def _hear_of_start(self, announcement: tuple[float, int]) -> None:
        _time, slot_index = announcement
        self._events.put(("started", slot_index))

    def _after_start(self, slot_index: int) -> Failure | None:
        """Return why the run fails, if it has started too often."""
        losses = self._starts[slot_index]
        self._starts[slot_index] += 1
        if losses >= MOST_LOSSES:
            return (
                f"it lost its worker {losses} times; give the workers enough time and memory "
                "for a whole run, then resume the study"
            )
        if losses:
            slot = self._slots[slot_index]
            logger.warning(
                "Seed %s of arm %s lost its worker, and starts again (try %s of %s).",
                slot.seed,
                slot.pairing.label,
                losses + 1,
                MOST_LOSSES,
            )
        return None

    def _after_end(self, slot_index: int) -> Files | Failure | None:
        """Return the run's outcome, or submit it anew if Dask has given up on it."""
        from distributed import KilledWorker

        try:
            outcome: Files | Failure = self._futures[slot_index].result()
        except KilledWorker:
            self._submit(slot_index)
            return None
        except Exception as error:  # such as the loss of the scheduler
            return f"{type(error).__name__}: {error}"
        return outcome


def _run_on_dask(topic: str, slot_index: int, *arguments: Any) -> Files | Failure:
    """Use a process of our own: Dask's threads draw from `random`, which would disturb the run."""
    from distributed import get_worker

    dask_worker = get_worker()
    dask_worker.log_event(topic, slot_index)
    multiprocessing.current_process().daemon = False  # a daemon may not start a process
    process = new_worker()
    try:
        # A job that ends sends SIGTERM to all its processes. If ours died first, the run would
        # seem to have crashed, and would not start again. It ends with the Dask worker instead.
        process.submit(signal.signal, signal.SIGTERM, signal.SIG_IGN)
        task = process.submit(run_task, *arguments, dask_worker.local_directory)
        outcome: Files | Failure = CRASHED if task.exception() else task.result()
        return outcome
    finally:
        process.shutdown(kill_workers=True)
