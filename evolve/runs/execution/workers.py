"""Running a study's runs in local processes.

A cluster gets the same task: a run's input files go in, and its whole folder comes back. So a
worker needs no shared disk, and where a run was made cannot change its result.
"""

import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any

from loky import ProcessPoolExecutor

from evolve.errors import EvolveError
from evolve.notices import collecting_notices
from evolve.processes import children_ignore_ctrl_c, follow_parent
from evolve.runs.execution.advance import advance, open_assembly
from evolve.runs.execution.facts import package_versions
from evolve.runs.execution.stored_code import code_for_worker
from evolve.runs.folders.run_folder import Files, keep_notices, read_files, write_files
from evolve.runs.folders.study_folder import Failure, Slot

# Each run with its finished folder, or with why there is none.
Outcomes = Generator[tuple[Slot, Files | Failure], None, None]

CRASHED = "its worker process died"
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"  # bytecode differs among these


def run_task(
    inputs: Files,
    seed: int,
    versions: dict[str, str],
    functions: bytes = b"",
    home: str | None = None,
) -> Files | Failure:
    """Carry out one whole run in a scratch folder, if this worker has the study's packages.

    `functions` are those that the study's own program handed over, which no file may hold. The
    scratch folder is in `home`, whose owner clears it away even if this worker is killed.
    """
    for package, ours in _required_versions().items():
        if ours != versions[package]:
            return f"the worker has {package} {ours}, not {versions[package]}"
    with tempfile.TemporaryDirectory(prefix="evolve-", dir=home) as scratch:
        folder = Path(scratch)
        try:
            write_files(folder, inputs)
            received = pickle.loads(functions) if functions else {}
            with collecting_notices() as notices:
                code = code_for_worker(folder, received)
                advance(folder, open_assembly(folder, {"seed": seed}, 1, code))
            keep_notices(folder, notices)
        except EvolveError as error:
            return str(error).replace(f"{scratch}{os.sep}", "")
        except Exception as error:
            return f"{type(error).__name__}: {error}"
        return read_files(folder)


def run_locally(slots: Sequence[Slot], workers: int, scratch: Path) -> Outcomes:
    """Yield runs as they end. Each worker is its own pool, so a crash costs only its own run."""
    waiting = list(reversed(slots))
    idle: list[Any] = []
    busy: dict[Future[Files | Failure], tuple[Slot, Any]] = {}
    home = str(scratch.absolute())
    try:
        scratch.mkdir(exist_ok=True)
        for _ in range(min(workers, len(slots))):
            idle.append(new_worker())
        while waiting or busy:
            while waiting and idle:
                slot = waiting.pop()
                with children_ignore_ctrl_c():  # which also holds it back from us, between these
                    future = idle[-1].submit(run_task, *task_arguments(slot), home)
                    busy[future] = (slot, idle.pop())
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                slot, worker = busy.pop(future)
                if future.exception() is None:
                    idle.append(worker)
                    yield slot, future.result()
                else:
                    idle.append(new_worker())
                    yield slot, CRASHED
    finally:
        for worker in (*idle, *(worker for _, worker in busy.values())):
            worker.shutdown(kill_workers=True)
        shutil.rmtree(scratch, ignore_errors=True)


def task_arguments(slot: Slot) -> tuple[Files, int, dict[str, str], bytes]:
    """Return what `run_task` needs for one run."""
    return slot.input_files(), slot.seed, _required_versions(), slot.functions


def _required_versions() -> dict[str, str]:
    return package_versions() | {"Python": PYTHON}


def new_worker() -> Any:
    """Return an executor of one process that ignores Ctrl-C and ends with its parent."""
    # By default loky takes 300 MB of growth for a leak, and our bounded caches are larger.
    environment = {"OPENBLAS_NUM_THREADS": "1", "LOKY_MAX_MEMORY_LEAK_SIZE": "4e9"}
    return ProcessPoolExecutor(
        1, initializer=follow_parent, initargs=(os.getpid(),), env=environment
    )
