"""Runs advance in worker processes, so that pages stay quick. All that they do is in the store."""

import json
import logging
import tempfile
import threading
import time
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fastapi import HTTPException

from evolve.analysis.frames.run_frames import Run
from evolve.analysis.reports.run_report import write_run_report
from evolve.errors import EvolveError
from evolve.files import write_atomically
from evolve.lab.catalog import Stamp, stamp_of
from evolve.lab.requests import MAX_GENERATIONS, MAX_POPULATION
from evolve.processes import children_ignore_ctrl_c
from evolve.progress import Progress
from evolve.runs.execution.starting import restore_experiment_file
from evolve.runs.execution.workers import new_worker
from evolve.runs.folders.run_folder import EXPERIMENT_FILE, is_locked
from evolve.runs.settings.sources import load_experiment
from evolve.workflows.one_run import continue_run

MAX_ACTIVE_RUNS = 2
_POLL_SECONDS = 0.03
_GOING_FILE = ".going"  # in a run's folder while a worker has it, and after that if it was cut off

logger = logging.getLogger(__name__)


class Activity(NamedTuple):
    """Whether a run is being written, and why its last job failed, if it did."""

    state: str | None  # "running", "pausing", or "elsewhere" if another program has it
    failure: BaseException | None = None


@dataclass
class _Seat:
    """Room for one run at a time. Its worker stays between jobs, so that a single step is quick.

    The worker reads the file `orders` after each generation, to learn its pace and whether to stop.
    """

    orders: Path
    worker: Any = None
    folder: Path | None = None
    job: Future[bool] | None = None
    stopping: bool = False
    left_as: Stamp | None = None  # the run's files when the job ended

    @property
    def busy(self) -> bool:
        return self.job is not None and not self.job.done()

    @property
    def failure(self) -> BaseException | None:
        """What ended its last job, if that failed. Waits while the seat is busy."""
        return self.job.exception() if self.job else None

    def order(self, pace: float, *, stop: bool) -> None:
        self.stopping = stop
        write_atomically(self.orders, json.dumps({"pace": pace, "stop": stop}))


class Supervisor:
    """Starts, paces and pauses runs. A paused run holds no lock, so anyone can resume it."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="evolve-lab-")
        self._seats = [_Seat(Path(self._scratch.name, str(n))) for n in range(MAX_ACTIVE_RUNS)]
        self._reporter: Any = None
        self.lock = threading.RLock()

    @property
    def has_room(self) -> bool:
        """Whether another run could start now."""
        return not all(seat.busy for seat in self._seats)

    def check_room(self) -> None:
        """Refuse another run while every seat is taken."""
        if not self.has_room:
            raise HTTPException(429, f"at most {MAX_ACTIVE_RUNS} runs go at once; pause one first")

    def start(self, folder: Path, pace: float, *, one_step: bool = False) -> None:
        """Carry a run forward."""
        _check_allowed(folder)
        with self.lock:
            if self.activity(folder).state is not None:
                raise HTTPException(409, "this run is already going")
            self.check_room()
            free = [seat for seat in self._seats if not seat.busy]
            seat = next((seat for seat in free if seat.folder == folder), free[0])
            if seat.worker is None or seat.failure:
                seat.worker = new_worker()
            seat.order(pace, stop=one_step)
            (folder / _GOING_FILE).touch()
            with children_ignore_ctrl_c():
                seat.job = seat.worker.submit(_work, folder, seat.orders)
            seat.folder = folder
            seat.left_as = None
            seat.job.add_done_callback(partial(self._after_job, seat, folder))

    def pause_those_cut_off(self, folders: Iterable[Path]) -> None:
        """End the generation that the last server left each run in, so that it has a champion."""
        for folder in folders:
            if not (folder / _GOING_FILE).exists():
                continue
            # If it is damaged, read-only or finds no seat, it stays paused as it is.
            with suppress(EvolveError, HTTPException, OSError):
                (folder / _GOING_FILE).unlink()
                if "champion" not in Run(folder).summary:
                    self.start(folder, 0, one_step=True)

    def _after_job(self, seat: _Seat, folder: Path, job: Future[bool]) -> None:
        """A report takes seconds, so another worker draws it and the seat is free at once."""
        if job.cancelled():
            return
        if job.exception():
            seat.left_as = stamp_of(folder)
        elif job.result():
            with self.lock, children_ignore_ctrl_c():
                self._reporter = self._reporter or new_worker()
                self._reporter.submit(_report, folder)

    def steer(self, folder: Path, pace: float, *, stop: bool) -> None:
        """Change a run's pace, or have it stop after this generation."""
        with self.lock:
            for seat in self._seats:
                if seat.busy and seat.folder == folder:
                    seat.order(pace, stop=stop or seat.stopping)

    def activity(self, folder: Path) -> Activity:
        """Return what is happening to a run."""
        with self.lock:
            seat = next((seat for seat in self._seats if seat.folder == folder), None)
            if seat and seat.busy:
                return Activity("pausing" if seat.stopping else "running")
            state = "elsewhere" if is_locked(folder) else None
            # A failure is old news once the run has been repaired, or has gone on elsewhere.
            if seat is None or seat.left_as not in (None, stamp_of(folder)):
                return Activity(state)
            return Activity(state, seat.failure)

    def close(self) -> None:
        """End the workers. Their runs stay at their last stored generation."""
        workers = [seat.worker for seat in self._seats]
        for worker in [*workers, self._reporter]:
            if worker is not None:
                worker.shutdown(kill_workers=True)
        self._scratch.cleanup()


def _check_allowed(folder: Path) -> None:
    restore_experiment_file(folder)
    experiment = load_experiment(folder / EXPERIMENT_FILE, {})
    most_evaluations = MAX_POPULATION * MAX_GENERATIONS
    if experiment.references:
        raise EvolveError("the lab never imports a user's code; use: evolve resume")
    if experiment.population > MAX_POPULATION or experiment.budget > most_evaluations:
        raise EvolveError("this run is larger than the lab allows; use: evolve resume")


def _work(folder: Path, orders: Path) -> bool:
    """Go on until told to stop, and say whether the run is finished."""
    last = time.monotonic()

    def obey(progress: Progress) -> bool:
        """Wait out the pace after a generation, and say whether to stop."""
        nonlocal last
        while progress.done < progress.total:
            order = json.loads(orders.read_text())
            if order["stop"] or time.monotonic() - last >= order["pace"]:
                last = time.monotonic()
                return bool(order["stop"])
            time.sleep(_POLL_SECONDS)
        return False

    try:
        return continue_run(folder, {}, threads=1, report=False, watch=obey).finished
    finally:
        (folder / _GOING_FILE).unlink(missing_ok=True)


def _report(folder: Path) -> None:
    try:
        write_run_report(Run(folder), threads=1)
    except (EvolveError, OSError) as error:
        logger.warning("%s has no report: %s", folder.name, error)
