"""A run plays and resumes with the code that made it, and no other."""

import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest

import evolve
from evolve.usercode.fingerprints import Fingerprint
from evolve.workflows.one_run import continue_run
from tests.helpers import assert_same_run

FEATURE = "SLOT = {}\n\ndef letter(view):\n    return view.guesses[:, SLOT] * 100.0\n"


@pytest.fixture
def tiny(small):
    return small | {"population": 4, "generations": 1, "human_share": 0, "report": False}


def run_from(folder, slot, tiny):
    Path(folder).mkdir()
    Path(folder, "mine.py").write_text(FEATURE.format(slot) + f"# {Path.cwd()}")
    Path(folder, "e.toml").write_text('features = ["mine:letter"]')
    return evolve.run(f"{folder}/e.toml", out=f"{folder}/run", **tiny)


def plays_as_it_did(run, solver=None):
    (score,) = evolve.compare(solver or run, game=run.game).scores
    return score.as_dict() | {"solver": "champion"} == run.summary["champion"]


def test_namesakes_keep_their_own_code(tiny):
    first, second = run_from("a", 0, tiny), run_from("b", 4, tiny)
    assert first.summary["champion"] != second.summary["champion"]
    for run in (first, second):
        assert all(plays_as_it_did(run, s) for s in (run, run.champion, str(run.folder)))


@pytest.mark.parametrize("file", [None, "mine.py"])
def test_redefining_a_function_or_what_it_reads_changes_no_older_champion(tiny, monkeypatch, file):
    module, runs = ModuleType("mine" if file else "__main__"), []
    monkeypatch.setitem(sys.modules, module.__name__, module)
    if file:
        module.__file__ = str(Path(file).absolute())
        Path(file).write_text(FEATURE.format(0))
    for cell in (FEATURE.format(0), "SLOT = 4", FEATURE.format(2).replace("100", "-100")):
        exec(cell, vars(module))
        runs.append(evolve.run(features=[module.letter], **tiny))
    assert len({run.summary["champion"]["opener"] for run in runs}) == 3
    assert all(map(plays_as_it_did, runs))
    # The last is not what the file says, so it has no copy of it.
    assert [(run.folder / "code").exists() for run in runs] == [bool(file), bool(file), False]
    exec(FEATURE.format(0), vars(module))
    longer = evolve.run(features=[module.letter], **tiny | {"generations": 2})
    module.SLOT = 3
    assert_same_run(continue_run(runs[0].folder, {"generations": 2}, report=False), longer)


def test_resume_refuses_edited_code_without_running_it(tiny):
    run = run_from("a", 0, tiny)
    with (run.folder / "code" / "mine.py").open("a") as file:
        file.write("\nopen('ran', 'w')")
    with pytest.raises(evolve.EvolveError, match=r"'mine:letter'.* has changed"):
        evolve.resume(run, generations=2)
    assert not Path("ran").exists() and evolve.Run(run).experiment.generations == 1


@pytest.mark.slow
def test_in_a_new_process_a_plugin_is_matched_by_its_contents(tiny, spawn):
    first, _ = run_from("a", 0, tiny), run_from("b", 4, tiny)
    command = ["compare", "a/run", "--answers=a/run/answers.json", "--guesses=a/run/guesses.json"]
    out, err = spawn(*command, "--plugin=a/run", "--plugin=b/mine.py").communicate()
    assert err == "" and first.summary["champion"]["opener"].upper() in out
    assert "differs from the code" in spawn(*command, "--plugin=b/mine.py").communicate()[1]


def test_a_module_that_reads_other_data_is_another_version(tiny):
    Path("mine.py").write_text(FEATURE.format("int(open('slot').read())"))
    runs = []
    for slot in "04":
        Path("slot").write_text(slot)
        runs.append(evolve.run(features=["mine:letter"], **tiny))
    assert runs[0].summary["champion"] != runs[1].summary["champion"]
    assert all(map(plays_as_it_did, runs))
    with pytest.raises(evolve.EvolveError, match="a value that it reads, has changed"):
        evolve.resume(runs[0], generations=2)


def test_a_module_that_would_not_import_from_its_copy_is_refused(tiny):
    Path("mine.py").write_text(FEATURE.format("len(open(__file__ + '.txt').read())"))
    Path("mine.py.txt").write_text("x")
    with pytest.raises(evolve.EvolveError, match=r"copies only \.py files"):
        evolve.run(features=["mine:letter"], out="run", **tiny)
    assert not Path("run").exists()


def test_memos_and_a_library_s_state_are_not_part_of_a_version():
    memo, dice, scale = {}, np.random.default_rng(), {"by": 2}

    def feature(key):
        memo[key] = dice.random() * scale["by"]

    before = Fingerprint(feature).whole
    feature(1)
    assert Fingerprint(feature).whole == before
    scale["by"] = 3
    assert Fingerprint(feature).whole != before


def test_a_fitness_function_keeps_its_code_and_says_what_a_genome_loses(small, caplog):
    slots = [0]

    def letter(view):
        return view.guesses[:, slots[0]]

    lists = {key: small[key] for key in ("answers", "guesses")}
    first = evolve.fitness(family=letter, **lists)
    slots[0] = 4
    second = evolve.fitness(family=letter, **lists)
    genome = first.genome([1])
    (score,) = evolve.compare(genome, game=first.game).scores
    assert first.frame([genome])["mean"][0] == score.mean and not caplog.text
    assert second.frame([genome])["mean"][0] != score.mean
    assert "another version" in caplog.text
