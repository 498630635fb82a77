"""Disks, containers and systems that are unlike the one that runs the tests."""

import errno
import os
from pathlib import Path

import pytest

import evolve
from evolve.files import write_atomically
from evolve.processes import available_threads


@pytest.mark.parametrize("call", ["flock", "lockf"])
@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_a_disk_without_locks_is_refused(finished, small_flags, cli, monkeypatch, call, code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(pytest.importorskip("fcntl"), call, fail)
    commands = [("run", "--out=out", *small_flags), ("resume", finished.folder)]
    for command in (*commands, ("report", finished.folder)):
        status, _, err = cli(*command)
        assert status == 2 and "without file locks" in err and "another disk" in err
        assert "evolve resume" not in err
    assert not any(Path().iterdir())


def test_a_study_on_such_a_disk_is_refused_and_not_taken_for_failed(monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "lockf", fail)
    with pytest.raises(evolve.EvolveError, match="without file locks"):
        evolve.Study(Path(__file__).parent / "fixtures/format-1/study")


def test_a_file_is_replaced_once_its_reader_lets_go(monkeypatch):
    replace = Path.replace
    refusals = [PermissionError(), PermissionError()]

    def as_on_windows(draft, path):
        if refusals:
            raise refusals.pop()
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    write_atomically(Path("file"), "new")
    assert Path("file").read_text() == "new"


def test_threads_keep_to_a_container_s_quota(monkeypatch):
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda _: 1)
    assert available_threads() == 1
