"""Whatever happens to stored work, no result changes in silence and nothing good is lost."""

import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pandas as pd
import pytest

import evolve
from evolve.runs.folders.run_folder import locked
from evolve.runs.storage.database import uri_of
from evolve.workflows.one_run import continue_run
from tests.helpers import assert_same_run, wait_for

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


def finish(folder, generations=None, **options):
    length = {"generations": generations} if generations else {}
    return continue_run(Path(folder), length, threads=1, report=False, **options)


def execute(folder, statement):
    with closing(sqlite3.connect(Path(folder, "run.sqlite"))) as db, db:
        db.execute(statement)


def corrupt(path, dice):
    data = bytearray(path.read_bytes())
    place = dice.choice([at for at, byte in enumerate(data) if byte])  # most pages are half empty
    match dice.choice(["bit", "bit", "bit", "byte", "block", "noise", "cut"]):
        case "bit":
            data[place] ^= 1 << dice.randrange(8)
        case "byte":
            data[place] = dice.randrange(256)
        case "block":
            data[place : place + 512] = bytes(len(data[place : place + 512]))
        case "noise":
            data[place : place + 16] = dice.randbytes(len(data[place : place + 16]))
        case "cut":
            del data[place:]
    path.write_bytes(data)


@pytest.mark.parametrize("count", [12, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize("stored_format", [2, 3, 4])
def test_no_corruption_changes_a_result_silently(stored_format, count):
    sound = FORMAT_1.with_name(f"format-{stored_format}") / "runs" / "ga"
    if stored_format == 4:
        sound = evolve.run(FORMAT_1 / "experiment.toml", report=False).folder
    unbroken, champion = finish(shutil.copytree(sound, "unbroken"), 5), sound / "champion.json"
    refused = 0
    for seed in range(count):
        folder = Path(shutil.copytree(sound, str(seed)))
        corrupt(folder / "run.sqlite", random.Random(seed))
        try:
            read = evolve.Run(folder).agents()
            assert read.equals(evolve.Run(sound).agents())
        except evolve.EvolveError:
            pass
        try:
            resumed = finish(folder, 5)
        except evolve.EvolveError as error:
            refused += 1
            assert (folder / "champion.json").read_bytes() == champion.read_bytes()
            assert "--repair" in str(error), seed
            resumed = finish(folder, 5, repair=True)
        assert resumed.agents().equals(unbroken.agents())
        assert resumed.champion == unbroken.champion
    assert refused > count / 3


def test_corruption_of_a_store_without_checksums_is_no_crash():
    refused = 0
    for seed in range(40):
        folder = Path(shutil.copytree(FORMAT_1 / "run", str(seed)))
        corrupt(folder / "run.sqlite", random.Random(seed))
        try:
            finish(folder, 5)
        except evolve.EvolveError:
            refused += 1
    assert refused > 10


@pytest.fixture
def copy(finished):
    return Path(shutil.copytree(finished.folder, "copy"))


@pytest.mark.parametrize("number", [2, 4])
def test_a_deleted_row_is_named_and_repair_keeps_the_rows_before_it(copy, finished, cli, number):
    execute(copy, f"DELETE FROM generations WHERE number = {number}")
    damaged = (copy / "run.sqlite").read_bytes()
    for command in ("report", "resume"):
        status, _, err = cli(command, copy)
        assert status == 2 and "missing" in err and "evolve resume copy --repair" in err
    assert_same_run(finish(copy, repair=True), finished)
    assert (copy / "damaged-1-run.sqlite").read_bytes() == damaged


def test_an_emptied_store_is_named_and_repair_keeps_the_old_champion(copy, finished):
    (copy / "run.sqlite").write_bytes(b"")
    with pytest.raises(evolve.EvolveError, match="empty or gone"):
        finish(copy)
    assert finish(copy, 1, repair=True).generations == 1
    assert evolve.Genome.load(copy / "damaged-1-champion.json") == finished.champion


def test_repair_leaves_a_sound_run_alone():
    shutil.copytree(FORMAT_1 / "run", "run")
    with pytest.raises(evolve.EvolveError, match=r"cannot be shortened$"):
        finish("run", 2, repair=True)
    assert finish("run", repair=True).generations == 3 and not list(Path("run").glob("damaged*"))


def test_resume_restores_what_the_store_also_holds(copy, finished):
    for name in ("experiment.toml", "champion.json"):
        (copy / name).write_bytes(b"")
    assert_same_run(finish(copy), finished)
    assert (copy / "champion.json").read_text() == finished.champion.to_json()


def test_a_format_1_store_left_in_wal_mode_opens_without_writing():
    shutil.copytree(FORMAT_1 / "run", "run")
    execute("run", "PRAGMA journal_mode = WAL")
    before = Path("run").stat().st_mtime_ns
    assert len(evolve.Run("run").history) == 3 and Path("run").stat().st_mtime_ns == before
    finish("run", 4)
    assert Path("run/run.sqlite").read_bytes()[18:20] == b"\1\1"


def test_a_champion_from_an_earlier_stop_gets_a_notice(copy, caplog):
    def cut_off(progress):
        if progress.done == 7:
            raise KeyboardInterrupt

    evolve.Genome.load(copy)
    assert not caplog.text
    with pytest.raises(KeyboardInterrupt):
        finish(copy, 9, watch=cut_off)
    evolve.compare(copy, game=evolve.Run(copy).game)
    assert "has gone on since it chose this champion" in caplog.text
    assert Path(copy, "run.sqlite").read_bytes()[18:20] == b"\1\1"  # not WAL


def test_a_lock_says_how_to_clear_it(copy, spawn):
    with locked(copy):
        assert f"delete {copy / '.lock'}" in spawn("resume", copy).communicate()[1]


@pytest.mark.parametrize("command", [["run"], ["study", "study.toml"]])
@pytest.mark.parametrize("exists", [False, True])
def test_a_full_disk_leaves_no_half_made_folder(small, small_flags, spawn, command, exists):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    lists = "\n".join(f"{key} = {json.dumps(small[key])}" for key in ("answers", "guesses"))
    Path("study.toml").write_text(f"seeds = 1\n[settings]\n{lists}")
    Path("out" if exists else "other").mkdir()
    flags = small_flags if command == ["run"] else []
    _, errors = spawn(*command, "--out=out", *flags, preexec_fn=small_disk).communicate()
    assert "File too large" in errors and "Traceback" not in errors
    assert {str(path) for path in Path().rglob("*")} == {"study.toml", "out" if exists else "other"}


@pytest.fixture
def study():
    shutil.copytree(FORMAT_1 / "study", "study")
    return Path("study/arms")


def test_a_study_does_a_damaged_run_again(study):
    (study / "1-letters/seed-2/run.sqlite").write_bytes(b"")
    assert [failure["seed"] for failure in evolve.Study("study").failures] == [2]
    expected = pd.read_csv(FORMAT_1 / "study-results.csv")
    pd.testing.assert_frame_equal(evolve.resume("study", workers=1, report=False).results, expected)
    assert (study / "1-letters/damaged-1-seed-2/champion.json").exists()


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [("experiment.toml", "hard = false", "hard = true"), ("answers.json", "a", "e")],
)
def test_a_study_whose_arm_was_edited_does_not_resume(study, file, old, new):
    assert not evolve.Study("study").failures
    path = study / "2-curve/inputs" / file
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(
        evolve.EvolveError, match=r"seed 1 of arm 'curve' differs .* in (hard|answ)"
    ):
        evolve.resume("study", report=False)


def test_a_study_with_one_extended_seed_keeps_its_results(study):
    before = evolve.Study("study").results
    finish(study / "1-letters/seed-1", 9)
    pd.testing.assert_frame_equal(evolve.Study("study").results, before)


@pytest.mark.slow
@pytest.mark.parametrize("delay", [0, 0.05, 0.2, 0.6, 4])
def test_ctrl_c_in_a_study_is_quiet_and_leaves_nothing_behind(spawn, delay):
    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    Path("study.toml").write_text("seeds = 4\nevaluations = 1000000")
    scratch = {"TMPDIR": tempfile.mkdtemp(dir=".")}
    options = {"env": scratch, "preexec_fn": heed_ctrl_c, "start_new_session": True}
    process = spawn("study", "study.toml", "--out=out", **options)
    wait_for(Path("out/.scratch").exists)
    time.sleep(delay)
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate(timeout=60)
    assert process.returncode == 130 and "Traceback" not in errors, errors
    assert not Path("out/.scratch").exists() and not any(Path(scratch["TMPDIR"]).iterdir())


def test_a_windows_share_has_no_host_in_its_uri():
    assert (
        uri_of(PureWindowsPath(r"\\lab\runs\a b#1.sqlite")) == "file:////lab/runs/a%20b%231.sqlite"
    )
    assert uri_of(PureWindowsPath(r"C:\runs\run.sqlite")) == "file:///C:/runs/run.sqlite"
