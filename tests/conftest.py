import os
import subprocess
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import evolve
from evolve.agents.usercode import loaded
from evolve.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _work_in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _forget_the_code_of_other_tests(monkeypatch):
    for name in ("_by_owner", "_modules", "_handed_over", "_by_stored_name"):
        monkeypatch.setattr(loaded, name, type(getattr(loaded, name))())


@pytest.fixture(autouse=True)
def _keep_waits_out_of_the_notices(caplog):
    """Whether a test has to compile, or is slow, depends on the machine."""
    waits = ("evolve.progress", "evolve.engine.compiling")
    caplog.handler.filters = [lambda record: record.name not in waits]


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """Settings for a quick run: real words, but few."""
    game, folder = evolve.load_game(), tmp_path_factory.mktemp("lists")
    (folder / "answers.txt").write_text("\n".join(game.answers[::20]))
    (folder / "guesses.txt").write_text("\n".join(game.guesses[::9]))
    lists = {key: str(folder / f"{key}.txt") for key in ("answers", "guesses")}
    return lists | {"population": 16, "generations": 5}


@pytest.fixture(scope="session")
def small_flags(small):
    return [f"--set={key}={value}" for key, value in small.items()]


@pytest.fixture(scope="session")
def finished(small, tmp_path_factory):
    """A finished run, without a report, that tests must not change."""
    return evolve.run("classic", out=tmp_path_factory.mktemp("run"), report=False, **small)


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run a command in this process."""

    def call(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Result(stop.value.code or 0, *capsys.readouterr())

    return call


@pytest.fixture
def spawn():
    """Start a command as a real process, which ends with the test."""
    started = []

    def start(*arguments, env=None, **options):
        command = [sys.executable, "-m", "evolve", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, env=os.environ | (env or {}), **pipes | options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
