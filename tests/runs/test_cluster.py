"""Studies on a real Dask cluster on loopback, whose workers come and go."""

import os
import subprocess
import sys
import threading
from concurrent.futures import Future
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import evolve
from evolve.runs.execution import cluster
from tests.helpers import assert_same_run, wait_for
from tests.search.optimisers import Climber

pytestmark = pytest.mark.slow

OPERATORS = """
import os, pathlib, signal, time

def may_hang(agent):
    if marker := os.environ.get("HANG_AND_TOUCH"):
        pathlib.Path(marker).touch()
        time.sleep(600)
    return (agent,)

def hear_the_job_end(agent):
    if os.environ.get("ON_THE_CLUSTER"):
        os.kill(os.getpid(), signal.SIGTERM)
    return (agent,)
"""


class Loopback:
    """A scheduler that gives up on a task as soon as one of its workers dies."""

    def __init__(self):
        self.cluster = LocalCluster(
            n_workers=0,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"allowed_failures": 0},
        )
        self.address = self.cluster.scheduler_address
        self.workers = []

    def add_worker(self, **environment):
        command = [sys.executable, "-m", "distributed.cli.dask_worker", self.address]
        command += ["--nthreads=1", "--no-nanny", "--host=127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address=127.0.0.1:0", "--local-directory=workers"]
        self.workers.append(subprocess.Popen(command, env=os.environ | environment))
        return self.workers[-1]

    def add_hanging_worker(self):
        """Return a worker once it is in the middle of a run that it will never finish."""
        marker = Path(f"hanging-{len(self.workers)}").absolute()
        worker = self.add_worker(HANG_AND_TOUCH=str(marker))
        wait_for(marker.exists)
        return worker

    def retire_workers(self):
        """Do what a worker does at the end of its `--lifetime`."""
        with Client(self.address, set_as_default=False) as client:
            client.retire_workers(list(client.nthreads()))

    def close(self):
        for worker in self.workers:
            worker.kill()
            worker.wait()
        self.cluster.close()


@pytest.fixture
def loopback():
    started = Loopback()
    yield started
    started.close()


@pytest.fixture
def start_study(small, loopback):
    """Start a study in the background, and give a future of its result."""

    def start(mutation, seeds=1):
        Path("cluster_operators.py").write_text(OPERATORS)
        settings = small | {"generations": 2, "mutation": f"cluster_operators:{mutation}"}
        plan = {"seeds": seeds, "settings": settings}
        future = Future()

        def run():
            try:
                future.set_result(evolve.study(plan, scheduler=loopback.address))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return future

    return start


def result_of(future):
    wait_for(future.done)
    return future.result()


def test_an_outside_optimiser_gives_the_same_runs_on_a_cluster(small, loopback):
    loopback.add_worker()
    plan = {"seeds": 2, "settings": small | {"algorithm": evolve.AskTell(Climber)}}
    there = evolve.study(plan, scheduler=loopback.address, report=False)
    here = evolve.study(plan, workers=1, report=False)
    assert there.finished
    for key, run in here.runs.items():
        assert_same_run(there.runs[key], run)


def test_a_study_says_that_its_last_worker_died_and_goes_on(loopback, start_study, caplog):
    study = start_study("may_hang", seeds=2)
    wait_for(lambda: "has no workers yet" in caplog.text)
    doomed = loopback.add_hanging_worker()
    wait_for(lambda: "A worker has joined" in caplog.text)
    doomed.kill()
    wait_for(lambda: "has lost its last worker" in caplog.text)
    loopback.add_worker()
    assert result_of(study).finished
    assert caplog.text.count("has lost its last worker") == 1
    assert caplog.text.count("starts again (try 2 of 10)") == 1  # the other run had not begun


def test_a_run_that_outlasts_its_workers_fails_with_advice(
    loopback, start_study, monkeypatch, caplog
):
    monkeypatch.setattr(cluster, "MOST_LOSSES", 2)
    study = start_study("may_hang")
    for _ in range(2):
        loopback.add_hanging_worker()
        loopback.retire_workers()
    loopback.add_worker(HANG_AND_TOUCH="last")
    (failure,) = result_of(study).failures
    assert "lost its worker 2 times; give the workers enough time" in failure["error"]
    assert "starts again (try 2 of 2)" in caplog.text


def test_the_signal_that_ends_a_job_is_not_taken_for_a_crash(loopback, start_study):
    loopback.add_worker(ON_THE_CLUSTER="yes")
    assert result_of(start_study("hear_the_job_end")).finished


def test_a_worker_with_another_python_is_refused_before_any_run(loopback, start_study, monkeypatch):
    theirs = cluster.PYTHON
    monkeypatch.setattr(cluster, "PYTHON", "3.2")
    study = start_study("may_hang")
    loopback.add_worker()
    with pytest.raises(evolve.EvolveError, match=f"has Python {theirs}, and this is Python 3.2"):
        result_of(study)


def test_a_study_ends_if_its_scheduler_does(loopback, start_study):
    study = start_study("may_hang")
    loopback.add_hanging_worker()
    loopback.cluster.close()
    (failure,) = result_of(study).failures
    assert "scheduler" in failure["error"]
