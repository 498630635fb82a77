import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests import oracle


def test_run_prints_one_json_document_and_compare_agrees(cli, small, small_flags):
    status, out, err = cli("run", "--json", "--no-report", "--seed", 3, *small_flags)
    summary = json.loads(out)
    assert status == 0 and "5/5" in err
    assert summary["games_played"] > 0 and summary["search_seconds"] > 0
    lists = ["--answers", small["answers"], "--guesses", small["guesses"]]
    scores = json.loads(cli("compare", summary["out"], "entropy", "--json", *lists).out)["scores"]
    assert [s["total"] for s in scores] == [summary[r]["total"] for r in ("champion", "baseline")]
    resumed = cli("resume", summary["out"]).out
    assert "entropy" in resumed and "report.html" in resumed
    assert Path(summary["out"], "report.html").is_file()


def assert_no_report(result, folder):
    assert result.status == 0 and folder in result.out
    assert not any(word in result.out for word in ("Plots", "Report", "Tables"))
    written = {path.name for path in Path(folder).iterdir()}
    assert not written & {"figures", "report.html", "generations.csv", "results.csv"}


def test_a_run_can_go_without_its_report(cli, small_flags):
    assert_no_report(cli("run", "--no-report", "--out", "quick", *small_flags), "quick")
    assert_no_report(cli("resume", "quick", "--no-report", "--generations", 6), "quick")


def test_a_study_can_go_without_its_report(cli, small):
    settings = "\n".join(f"{key} = {json.dumps(value)}" for key, value in small.items())
    Path("plan.toml").write_text(f"seeds = 1\n[settings]\n{settings}")
    assert_no_report(cli("study", "plan.toml", "--no-report", "--out", "quick"), "quick")
    assert_no_report(cli("resume", "quick", "--no-report"), "quick")


@pytest.mark.parametrize("options", [[], ["--hard"], ["--lists", "nyt"], ["--targets", "human"]])
def test_compare_prints_the_totals_of_the_tree(cli, options):
    paths = [line.split(",") for line in cli("tree", "frequency", *options).out.splitlines()]
    (score,) = json.loads(cli("compare", "frequency", "--json", *options).out)["scores"]
    assert (score["games"], score["total"]) == (len(paths), sum(map(oracle.cost, paths)))
    assert score["lost_words"] == [path[-1] for path in paths if len(path) == 7] != []
    assert f"{score['total']:,}" in cli("compare", "frequency", *options).out


def test_compare_writes_a_csv_and_a_figure_but_never_over_a_file(cli):
    command = ("compare", "most-parts", "entropy", "--csv", "t.csv", "--plot", "t.png")
    assert cli(*command).status == 0
    assert pd.read_csv("t.csv").total.tolist() == [7949, 8020]
    assert Path("t.png").read_bytes().startswith(b"\x89PNG")
    assert "never overwritten" in cli(*command).err


def test_the_boss_has_a_default_exponent(cli):
    alone = cli("compare", "entropy", "--boss", "--json").out
    assert alone == cli("compare", "entropy", "--boss", "0.8", "--json").out
    assert alone != cli("compare", "entropy", "--boss", "inf", "--json").out


def test_a_run_on_lists_without_human_targets_says_so(cli):
    Path("six.txt").write_text("assess passes señora banana ananas")
    status, out, err = cli("run", "classic", "--answers=six.txt", "--set=generations=1", "--json")
    assert status == 0 and "human_share is 0" in err
    assert json.loads(out)["champion"]["games"] == 5


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("compare entrpy", "did you mean 'entropy'"),
        ("compare missing.json", "cannot read missing.json"),
        ("compare entropy --targets humans", "did you mean 'human'"),
        ("compare entropy --targets human --boss 1", "no other targets"),
        ("compare entropy --boss nan", "exponent"),
        ("compare entropy --opener abc", "opener 'abc' has 3 letters, not 5"),
        ("tree entropy --answers nowhere.txt", "cannot read nowhere.txt"),
        ("compare entropy --suite 0", "suite must be 1 to 100"),
        ("compare entropy --suite 2 --lists nyt", "takes only the rules"),
        ("compare entropy --suite 2 --boss", "no targets or boss"),
        ("run --set algorithm=islands --set islands=7", "not a multiple of islands"),
        ("run --set algorithm=map-elites --set cells=['opner']", "did you mean 'opener'"),
        ("run --set family=contents --set features=['numpy:mean']", "takes statistics"),
        ("run clasic", "did you mean 'classic'"),
        ("run --set population", "KEY=VALUE"),
        ("run --threads 0", "threads must be"),
        ("resume nowhere", "not a run folder"),
        ("report .", "not a run folder"),
    ],
)
def test_a_mistake_exits_2_and_names_its_cause(cli, command, message):
    status, out, err = cli(*command.split())
    assert (status, out) == (2, "")
    assert message in err


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "evolve", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "compare" in done.stdout
    assert not {"numpy", "pydantic", "rich"} & set(done.stderr.split())


def test_in_hard_mode_a_solver_that_loses_has_no_gap_to_the_optimum(cli):
    (score,) = json.loads(cli("compare", "most-parts", "--hard", "--json").out)["scores"]
    assert score["losses"] > 0 and score["gap_to_optimum"] is None
    assert "any strategy that never loses" in cli("compare", "most-parts", "--hard").out
