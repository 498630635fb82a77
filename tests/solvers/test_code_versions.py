"""A run plays and resumes with the code that made it, and no other."""

import sys
from pathlib import Path
from types import ModuleType

import pytest

import evolve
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
    # Only the first is what the file says, so only that one has a copy of it.
    assert [(run.folder / "code").exists() for run in runs] == [bool(file), False, False]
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
