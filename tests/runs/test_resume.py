"""Real processes, stopped in the ways that real ones are."""

import resource
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import evolve
from evolve.runs.folders.run_folder import locked
from evolve.workflows.one_run import continue_run
from tests.helpers import assert_same_run, generations_in, wait_for

LENGTH = 250


@pytest.fixture(scope="module")
def unbroken(small, tmp_path_factory):
    out = tmp_path_factory.mktemp("unbroken")
    return evolve.run(out=out, report=False, **small | {"generations": LENGTH})


def finish(folder, **length):
    return continue_run(Path(folder), length, report=False)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_a_stopped_run_ends_as_an_unbroken_one(stop, small_flags, spawn, unbroken):
    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    process = spawn(
        "run",
        "--out=run",
        "--no-report",
        *small_flags,
        f"--set=generations={LENGTH}",
        preexec_fn=heed_ctrl_c,
    )
    wait_for(lambda: generations_in("run"))
    process.send_signal(stop)
    _, errors = process.communicate()
    assert generations_in("run") < LENGTH
    if stop == signal.SIGINT:
        assert process.returncode == 130
        assert "evolve resume run" in errors and "Traceback" not in errors
    assert_same_run(finish("run"), unbroken)


@pytest.mark.slow
def test_a_run_that_filled_the_disk_ends_as_an_unbroken_one(small_flags, spawn, unbroken):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (120_000, 120_000))

    process = spawn(
        "run",
        "--out=run",
        "--no-report",
        *small_flags,
        f"--set=generations={LENGTH}",
        preexec_fn=small_disk,
    )
    _, errors = process.communicate()
    assert "cannot write" in errors and "evolve resume run" in errors and "Traceback" not in errors
    assert 0 < generations_in("run") < LENGTH
    assert_same_run(finish("run"), unbroken)


@pytest.mark.parametrize("settings", [{}, {"sample": 10}, {"family": "partition", "hard": True}])
def test_a_moved_run_extends_to_an_unbroken_longer_one(small, settings):
    evolve.run(out="short", report=False, **small | settings | {"generations": 2})
    shutil.move("short", "moved")
    assert_same_run(finish("moved", generations=5), evolve.run(report=False, **small | settings))
    assert evolve.Run("moved").experiment.generations == 5


@pytest.fixture
def copy(finished):
    return Path(shutil.copytree(finished.folder, "copy"))


def test_resuming_a_finished_run_changes_nothing(copy, finished):
    assert_same_run(finish(copy), finished)


def test_a_run_is_never_overwritten_shortened_or_written_twice(copy, small, spawn, finished):
    with pytest.raises(evolve.EvolveError, match="never overwritten"):
        evolve.run(out=copy, **small)
    with pytest.raises(evolve.EvolveError, match="cannot be shortened"):
        finish(copy, generations=2)
    with locked(copy):
        assert "another process" in spawn("resume", copy, "--generations=9").communicate()[1]
    assert_same_run(evolve.Run(copy), finished)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("answers.json", "aback", "abbey", "word lists differ"),
        ("experiment.toml", "seed = 1", "seed = 2", "seed .* was 1"),
    ],
)
def test_a_run_whose_inputs_changed_opens_but_does_not_resume(copy, file, old, new, message):
    (copy / file).write_text((copy / file).read_text().replace(old, new))
    assert len(evolve.Run(copy).history) == 5
    with pytest.raises(evolve.EvolveError, match=message):
        finish(copy, generations=9)


def test_a_newer_or_damaged_store_is_refused(copy):
    with closing(sqlite3.connect(copy / "run.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(evolve.EvolveError, match="format 99, newer"):
        evolve.Run(copy)
    (copy / "run.sqlite").write_text("not a database" * 100)
    with pytest.raises(evolve.EvolveError, match="not a database"):
        finish(copy)
