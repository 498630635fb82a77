"""Running a study's runs on a Dask cluster."""

import logging
import multiprocessing
from collections.abc import Sequence

from evolve.errors import EvolveError, require_extra
from evolve.runs.executors import _CRASHED, Outcomes, _arguments, new_worker, run_task
from evolve.runs.run_folder import Files
from evolve.runs.study_folder import Slot

_CONNECT_SECONDS = 10

logger = logging.getLogger(__name__)


def run_on_cluster(slots: Sequence[Slot], scheduler: str) -> Outcomes:
    """Yield runs as they end. Dask moves the run of a lost worker to another."""
    require_extra("cluster", "distributed")
    from distributed import Client, as_completed

    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise EvolveError(f"cannot reach the Dask scheduler at {scheduler}: {error}") from error
    with client:
        if slots and not client.nthreads():
            logger.warning("The scheduler at %s has no workers yet; waiting for one.", scheduler)
        futures = {client.submit(_run_on_dask, *_arguments(s), pure=False): s for s in slots}
        for future in as_completed(futures, loop=client.loop):
            try:
                outcome = future.result()
            except Exception as error:  # lost too many workers, or the scheduler itself
                outcome = f"{type(error).__name__}: {error}"
            yield futures.pop(future), outcome
            future.release()


def _run_on_dask(
    inputs: Files, seed: int, versions: dict[str, str], functions: bytes
) -> Files | str:
    """Use a process of our own: Dask's threads draw from `random`, which would disturb the run."""
    from distributed import get_worker

    multiprocessing.current_process().daemon = False  # or it may have no child, which follows it
    worker, home = new_worker(), get_worker().local_directory
    try:
        task = worker.submit(run_task, inputs, seed, versions, functions, home)
        outcome: Files | str = _CRASHED if task.exception() else task.result()
        return outcome
    finally:
        worker.shutdown(kill_workers=True)
