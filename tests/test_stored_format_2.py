"""What was stored in format 2 opens whole and resumes. Never regenerate these fixtures.

`resumed/` has the agents that the release which made each run gave on extending it.
"""

import io
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from types import ModuleType

import pandas as pd
import pytest

import evolve
from evolve.workflows.one_run import continue_run

FIXTURES = Path(__file__).parent / "fixtures" / "format-2"
RUNS = sorted(path.name for path in (FIXTURES / "runs").iterdir())
NOTICES = {
    "cma-es": ["outside the ranges"],
    "counting": ["not clipped"],
    "formula-nsga2": ["keeps duplicates"],
    "from-a-script": ["not clipped"],
    "handed-over": ["not clipped"],
    "ignored-crossover-rate": ["crossover_rate is not used"],
    "lexicase": ["only case"],
    "nsga2": ["keeps duplicates"],
    "one-child": ["does not return two children"],
    "own-operator": ["not clipped"],
    "seasons": ["a past answer from off the list"],
    "weighted-holdout": ["weights of held-out words"],
}


@pytest.fixture
def script(monkeypatch):
    """The script that handed some functions over has been run again."""
    module = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", module)
    exec((FIXTURES / "script.py").read_text(), vars(module))
    return module


def released_columns(run):
    return run.agents().drop(columns="formula", errors="ignore").to_csv(index=False)


def copy_of(name):
    return Path(shutil.copytree(FIXTURES / "runs" / name, name))


@pytest.mark.parametrize("name", RUNS)
def test_a_run_opens_and_resumes_as_it_would_have(name, script):
    expected = (FIXTURES / "resumed" / f"{name}.csv").read_text()
    folder = copy_of(name)
    assert expected.startswith(released_columns(evolve.Run(folder)))
    length = int(pd.read_csv(io.StringIO(expected)).generation.max()) + 1
    resumed = continue_run(folder, {"generations": length}, report=False)
    assert released_columns(resumed) == expected
    notices = NOTICES.get(name, [])
    assert len(resumed.warnings) == len(notices)
    assert all(notice in " ".join(resumed.warnings) for notice in notices)


@pytest.mark.parametrize("name", ["map-elites", "formula-nsga2"])
def test_a_migrated_run_has_every_frame_that_it_had(name):
    before, after = (
        evolve.Run(FIXTURES / "runs" / name),
        continue_run(copy_of(name), {}, report=False),
    )
    with closing(sqlite3.connect(after.folder / "run.sqlite")) as store:
        assert store.execute("PRAGMA user_version").fetchone() == (3,)
    last = evolve.Run.archive if name == "map-elites" else evolve.Run.pareto_front
    for frame in (evolve.Run.agents, evolve.Run.measures, evolve.Run.lineage, last):
        pd.testing.assert_frame_equal(frame(before), frame(after), check_exact=True)
    assert before.history.equals(after.history) and before.champion == after.champion


def test_a_study_resumes_as_it_would_have_and_tells_of_its_faults():
    shutil.copytree(FIXTURES / "study", "study")
    assert (
        "crossover_rate is not used. (In arm 'no crossover'.)" in evolve.Study("study").warnings[1]
    )
    results = evolve.resume("study", report=False).results.to_csv(index=False)
    assert results == (FIXTURES / "resumed" / "study.csv").read_text()


def test_an_operator_that_breeds_otherwise_gets_only_a_notice(script):
    del script.large
    resumed = continue_run(copy_of("from-a-script"), {"generations": 4}, report=False)
    assert "no longer breeds its last generations" in " ".join(resumed.warnings)


def test_a_changed_feature_is_refused(script):
    script.first_letter = eval("lambda view: view.guesses[:, 1] * -50.0")
    script.first_letter.__name__, script.first_letter.__module__ = "first_letter", "__main__"
    with pytest.raises(evolve.EvolveError, match=r"'__main__:first_letter'.* has changed"):
        evolve.resume(copy_of("from-a-script"), generations=4)


@pytest.mark.parametrize("name", ["own-feature", "own-statistic", "handed-over", "from-a-script"])
def test_a_champion_plays_as_it_did_with_its_plugin(name, script, caplog):
    run = evolve.Run(copy_of(name))
    evolve.load_plugin(script.first_letter if name == "from-a-script" else run)
    (score,) = evolve.compare(run, game=run.game).scores
    assert score.as_dict() | {"solver": "champion"} == run.summary["champion"]
    assert not caplog.text


def test_an_algorithm_s_own_setting_wins_over_our_key_of_that_name():
    shutil.copy(FIXTURES / "runs" / "own-algorithm" / "code" / "mine.py", ".")
    folder = FIXTURES / "runs" / "own-algorithm"
    again = evolve.run(folder / "experiment.toml", report=False)
    assert again.experiment.revision == "mine" and again.agents().equals(
        evolve.Run(folder).agents()
    )
