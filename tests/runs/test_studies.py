import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tomli_w
from scipy import stats

import evolve
from evolve.analysis.statistics import holm, median_interval, rank_tests
from evolve.analysis.tables import cell_text
from evolve.documents import read_toml
from evolve.runs.execution.facts import package_versions
from evolve.runs.execution.workers import PYTHON, run_task
from evolve.runs.settings.study_file import StudyFile
from tests.helpers import assert_same_run, wait_for

CODE = """
import os, pathlib, random, time

def nudge(agent):
    agent[random.randrange(len(agent))] += random.gauss(0, 0.3)
    if (marker := os.environ.get("HANG_AND_TOUCH")):
        pathlib.Path(marker).touch()
        time.sleep(600)
    return (agent,)

def fail(agent):
    raise RuntimeError("no good")

def crash(agent):
    os._exit(1)
"""
# Dask's own threads draw from `random` now and then.
DRAWING_THREAD = """
import random, threading, time

def draw():
    while True:
        time.sleep(random.random() / 5000)

threading.Thread(target=draw, daemon=True).start()
"""
ARMS = {"ga": {}, "own <code>": {"mutation": "mine:nudge"}, "trees": {"family": "formula"}}


def write_study(folder, small, arms=ARMS, **keys):
    (folder / "mine.py").write_text(CODE)
    settings = {key: small[key] for key in ("answers", "guesses", "population")}
    study = {"seeds": 2, "evaluations": 40, "settings": settings, "arms": arms} | keys
    (folder / "study.toml").write_text(tomli_w.dumps(study))
    return folder / "study.toml"


@pytest.fixture(scope="module")
def local(small, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    return evolve.study(write_study(folder, small), out=folder / "out", workers=2)


def assert_same_study(ours, theirs):
    pd.testing.assert_frame_equal(ours.results, theirs.results, check_exact=True)
    for key, run in theirs.runs.items():
        assert_same_run(ours.runs[key], run)


def test_a_study_s_runs_are_ordinary_runs_and_its_report_is_whole(local, small):
    lists = {key: small[key] for key in ("answers", "guesses", "population")}
    assert_same_run(
        local.runs["ga", 2], evolve.run("classic", seed=2, evaluations=40, report=False, **lists)
    )
    assert set(local.results.evaluations) == {40}
    assert local.arms["median"].tolist() == local.results.groupby("arm")["mean"].median().tolist()
    tables = {path.stem for path in local.folder.glob("*.csv")}
    assert tables == {
        "results",
        "arms",
        "tests",
        "convergence",
        "attainment",
        "iohanalyzer",
        "lineage",
    }
    assert "own &lt;code&gt;" in (local.folder / "report.html").read_text()


@pytest.mark.slow
def test_a_killed_study_resumes_without_repeating_finished_runs(local, small, spawn, cli, tmp_path):
    study, hanging = write_study(tmp_path, small), tmp_path / "hanging"
    process = spawn(
        "study", study, "--out=out", "--workers=1", env={"HANG_AND_TOUCH": str(hanging)}
    )
    wait_for(hanging.exists)
    process.kill()
    process.communicate(timeout=30)  # returns only once the worker, which shares the pipe, is gone
    before = {path: path.stat().st_mtime_ns for path in Path("out/arms").rglob("run.sqlite")}
    Path("mine.py").unlink()
    summary = json.loads(cli("resume", "out", "--plugin=out", "--json", "--workers=1").out)
    assert len(before) == 2 and before == {path: path.stat().st_mtime_ns for path in before}
    assert [arm["runs"] for arm in summary["arms"]] == [2, 2, 2]
    assert_same_study(evolve.Study("out"), local)
    assert not Path("out/.scratch").exists()


@pytest.mark.slow
def test_failed_runs_are_reported_and_spare_the_others(small, cli, tmp_path):
    arms = {"crash": {"mutation": "mine:crash"}, "fail": {"mutation": "mine:fail"}, "ga": {}}
    status, out, err = cli("study", write_study(tmp_path, small, arms, seeds=1), "--json")
    assert status == 1
    assert [arm["runs"] for arm in json.loads(out)["arms"]] == [0, 0, 1]
    assert "crash, seed 1: its worker process died" in err and "RuntimeError: no good" in err


@pytest.fixture
def dask_worker(tmp_path):
    """Start a loopback scheduler, and give a way to start workers that see none of our files."""
    from distributed import LocalCluster

    workers = []

    def start(**environment):
        home = tmp_path / f"worker-{len(workers)}"
        home.mkdir()
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--nthreads=1", "--no-nanny", "--host=127.0.0.1", "--no-dashboard"]
        (home / "noisy.py").write_text(DRAWING_THREAD)
        command += ["--dashboard-address=127.0.0.1:0", "--preload", home / "noisy.py"]
        workers.append(subprocess.Popen(command, cwd=home, env=os.environ | environment))
        return workers[-1]

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        start.scheduler = cluster.scheduler_address
        yield start
        for worker in workers:
            worker.kill()
            worker.wait()


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_same_study(
    local, small, spawn, dask_worker, tmp_path
):
    study = spawn(
        "study", write_study(tmp_path, small), "--out=out", "--scheduler", dask_worker.scheduler
    )
    assert "has no workers yet" in study.stderr.readline()
    doomed = dask_worker(HANG_AND_TOUCH=str(tmp_path / "hanging"))
    wait_for((tmp_path / "hanging").exists)
    doomed.kill()
    dask_worker()
    _, errors = study.communicate(timeout=120)
    assert study.returncode == 0, errors
    assert_same_study(evolve.Study("out"), local)


def test_a_worker_with_other_packages_refuses_a_run():
    assert "not 0.1" in run_task({}, 1, package_versions() | {"wordfreq": "0.1"})


def test_a_worker_with_another_python_loads_no_code():
    refusal = run_task({}, 1, package_versions() | {"Python": "3.2"}, b"no pickle")
    assert refusal == f"the worker has Python {PYTHON}, not 3.2"


def test_workers_and_a_scheduler_are_refused_together():
    with pytest.raises(evolve.EvolveError, match="not both"):
        evolve.study("smoke-study", workers=1, scheduler="tcp://127.0.0.1:1")


def test_grids_cross_with_arms_at_one_budget():
    Path("s.toml").write_text(
        "seeds = [4, 9]\n[arms.a]\n[arms.b]\nhard = true\n[grid]\npopulation = [10, 20]"
    )
    found = StudyFile.parse(read_toml(Path("s.toml")), "s").build_arms(Path(), "s")
    arms = {name: arm.experiment for name, arm in found.items()}
    assert list(arms) == [f"{arm} population={size}" for arm in "ab" for size in (10, 20)]
    assert {(arm.evaluations, arm.generations) for arm in arms.values()} == {(4800, None)}
    assert [arm.hard for arm in arms.values()] == [False, False, True, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = 3", "did you mean 'seeds'"),
        ("seeds = [1, 1]", "a seed is repeated"),
        ("seeds = 99999999999", "at most 10000"),
        ("seeds = 2\n[arms.x]\nalgoritm = 'ga'", "arm 'x': unknown key 'algoritm'"),
        ("seeds = 2\n[arms.x]\nknockout = ['split']", "arm 'x': unknown classic gene"),
        ("seeds = 2\n[arms.x]\ngenerations = 3", "cannot set generations"),
        ("seeds = 2\nmetric = 'holdout_mean'", "needs a holdout"),
        ("seeds = 2\nmetric = 'human_mean'\n[settings]\nlists = 'mini-nerdle'", "have none"),
        ("seeds = 2\n[settings]\nseed = 3", "cannot set seed"),
    ],
)
def test_a_mistake_is_named_before_any_run(text, message, cli):
    Path("bad.toml").write_text(text)
    status, _, err = cli("study", "bad.toml", "--out=out")
    assert status == 2 and message in err
    assert not Path("out").exists()


def test_statistics_on_cases_worked_by_hand():
    assert holm(np.array([0.04, 0.01, 0.03, 0.5])).tolist() == pytest.approx(
        [0.09, 0.04, 0.09, 0.5]
    )
    samples = {"low": np.arange(5.0), "high": np.arange(10.0, 15), "same": np.arange(5.0)}
    tests = rank_tests(samples)
    assert tests.chance_lower.tolist() == [1, 0.5, 0]
    assert tests.p_holm[0] == pytest.approx(3 * 2 / 252)  # one order in 252, from either side
    assert median_interval(np.arange(101.0)) == pytest.approx((40, 60), abs=1)


def test_p_values_are_exact_with_ties_and_are_never_shown_as_zero():
    assert rank_tests({"a": np.ones(3), "b": np.full(3, 2.0)}).p[0] == pytest.approx(0.1)
    dice = np.random.default_rng(1)
    for _ in range(10):
        ours, theirs = dice.integers(0, 4, 5), dice.integers(1, 5, 7)
        listed = stats.mannwhitneyu(ours, theirs, method=stats.PermutationMethod()).pvalue
        assert rank_tests({"a": ours, "b": theirs}).p[0] == pytest.approx(listed)
    assert list(map(cell_text, [0.00003, 0.000123, 2e-20, 0.0])) == [
        "0.00003",
        "0.00012",
        "2.0e-20",
        "0",
    ]


def test_a_grid_varies_an_operator_s_parameter():
    mutation = {"function": "deap.tools:mutGaussian", "mu": 0, "sigma": 1, "indpb": 0.5}
    study = {
        "seeds": 1,
        "settings": {"mutation": mutation},
        "grid": {"mutation": {"sigma": [2, 3]}},
    }
    arms = StudyFile.parse(study, "s").build_arms(Path(), "s")
    assert {name: arm.experiment.mutation for name, arm in arms.items()} == {
        f"mutation.sigma={sigma}": mutation | {"sigma": sigma} for sigma in (2, 3)
    }


def best_within(run, budget):
    return run.agents().drop_duplicates("agent").fitness[:budget].min()


def test_attainment_and_trajectories_follow_from_the_runs(local):
    (target,) = set(local.attainment.target)
    best = {key: best_within(run, 40) for key, run in local.runs.items()}
    for arm, shares in local.attainment.groupby("arm").share:
        reached = [fitness <= target for (name, _), fitness in best.items() if name == arm]
        assert shares.is_monotonic_increasing and shares.iloc[-1] == sum(reached) / len(reached)
    ends = pd.read_csv(local.folder / "iohanalyzer.csv").groupby(["algorithm", "run"]).last()
    assert ends.best_fitness.to_dict() == pytest.approx(best)


def test_a_lucky_sample_sets_no_target(small, caplog):
    settings = {key: small[key] for key in ("answers", "guesses", "population")}
    arms = {"exact": {}, "sampled": {"sample": 5}}
    done = evolve.study({"seeds": 1, "evaluations": 32, "settings": settings, "arms": arms})
    assert set(done.attainment.target) == {best_within(done.runs["exact", 1], 32)}
    assert set(pd.read_csv(done.folder / "iohanalyzer.csv").algorithm) == {"exact"}
    assert "leave out sampled" in caplog.text
