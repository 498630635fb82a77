"""A study compares like with like: at one budget, on one game, and whatever lies in its folder."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evolve
from evolve.analysis.frames.meanings import meaning_of, why_unlike
from evolve.analysis.reports.methods import study_methods
from evolve.analysis.reports.study_report import study_drawings
from evolve.runs.storage.database import STORE_FILE
from evolve.runs.storage.opening import writing

TINY = {"lists": "mini-nerdle", "population": 4, "human_share": 0}
TABLES = ("results", "arms", "tests", "convergence", "attainment", "trajectories", "lineage")
LITTER = (".DS_Store", "Thumbs.db", "desktop.ini", "._answers.json", "experiment.toml~")
FEATURE = "def first(view):\n    return view.guesses[:, 0] * 1.0\n"


def best_of_first(run, evaluations):
    return run.agents().drop_duplicates("agent").fitness[:evaluations].min()


@pytest.fixture(scope="module")
def study(small, tmp_path_factory):
    settings = {key: small[key] for key in ("answers", "guesses")}
    arms = {"59": {"population": 59}, "30": {"population": 30}}
    arms["sampled"] = {"population": 30, "sample": 20}
    plan = {"seeds": 3, "evaluations": 70, "at": [7, 59], "settings": settings, "arms": arms}
    return evolve.study(plan, out=tmp_path_factory.mktemp("study") / "out", workers=1, report=False)


@pytest.mark.parametrize("budget", [7, 59])
def test_a_test_at_a_budget_is_of_exactly_so_many_evaluations(study, budget):
    ours, theirs = (
        np.array([best_of_first(study.runs[arm, seed], budget) for seed in (1, 2, 3)])
        for arm in ("59", "30")
    )
    tested, *untested = study.tests[study.tests["at"] == budget].itertuples()
    assert tested.median_difference == pytest.approx(np.median(ours) - np.median(theirs))
    assert tested.p_holm == tested.p
    assert [row.why_no_test.endswith("partly luck") for row in untested] == [True, True]


def test_so_are_the_curves(study):
    for row in study.convergence.query("arm != 'sampled'").iloc[::5].itertuples():
        best = [best_of_first(study.runs[row.arm, seed], row.evaluations) for seed in (1, 2, 3)]
        assert row.median == pytest.approx(np.median(best))
    ends = study.trajectories.groupby(["algorithm", "run"]).best_fitness.last()
    assert ends.to_dict() == {
        key: study.runs[key].champion.provenance["fitness"] for key in ends.index
    }


@pytest.mark.parametrize("by_older_release", [False, True])
def test_an_extended_run_counts_up_to_the_study_s_budget(study, by_older_release):
    shutil.copytree(study.folder, "copy")
    for (arm, _), run in evolve.Study("copy").runs.items():
        if arm == "59":
            continue
        evolve.resume(run, evaluations=150, report=False)
        evolve.resume(run, generations=9, report=False)
        if by_older_release:
            with writing(run.folder / STORE_FILE) as store:
                store.set_facts({"first_end": None})
    extended = evolve.resume("copy", report=False)
    for name in TABLES:
        pd.testing.assert_frame_equal(getattr(extended, name), getattr(study, name))
    assert study_methods(extended) == study_methods(study)
    assert evolve.Run(extended.runs["30", 1].folder).generations == 9


def test_a_run_of_another_arm_does_not_count_and_is_done_again(study):
    shutil.copytree(study.folder, "copy")
    shutil.rmtree("copy/arms/1-59/seed-2")
    shutil.copytree("copy/arms/2-30/seed-2", "copy/arms/1-59/seed-2")
    (failure,) = evolve.Study("copy").failures
    assert failure["error"].endswith("in population")
    mended = evolve.resume("copy", workers=1, report=False)
    pd.testing.assert_frame_equal(mended.results, study.results)


def test_arms_on_different_games_have_no_test_and_no_rank():
    arms = {"a": {}, "penalty": {"loss_penalty": 30}, "hard": {"hard": True}}
    plan = {"seeds": 2, "evaluations": 8, "at": 4, "settings": TINY, "arms": arms}
    done = evolve.study(plan | {"problems": {"p": {}}}, workers=1)
    games = "they are scored on different games"
    reasons = ["", games, games, "they differ in loss_penalty", games, games]
    assert done.tests.why_no_test.fillna("").tolist() == reasons
    figures = done.tests[["median_difference", "chance_lower", "p", "p_holm"]]
    assert figures.iloc[0].notna().all() and figures.iloc[1:].isna().all(axis=None)
    assert done.ranks.mean_rank.isna().all() and f"no ranks on p: {games}" in done.friedman
    assert done.anytime.empty and done.trajectories.problem.nunique() == 3
    assert (done.attainment.groupby("arm").share.last() >= 0.5).all()
    assert games in study_drawings(done)["arms"].caption
    for name in ("report.html", "tests.csv", "tests.tex"):
        assert games in (done.folder / name).read_text()
    assert done.warnings == []


WORDS = ["crane", "slate", "moist", "pound", "fight"]
VALIDATED = {"validation": [{"answers": WORDS[:2]}]}


@pytest.mark.parametrize(
    ("metric", "ours", "theirs", "reason"),
    [
        ("mean", {}, {"answers": WORDS[1:]}, "different games"),
        ("total", {}, {"turns": 4}, "different games"),
        ("mean", {}, {"boss": 1}, "boss"),
        ("mean", {}, {"objective": "worst", "holdout": 0.2, "sample": 2}, None),
        ("mean", {}, {"games": [{"answers": WORDS[:3]}]}, None),
        ("mean", {}, {"turns": 6}, None),
        ("holdout_mean", {"holdout": 0.2}, {"holdout": 0.4}, "holdout"),
        ("fitness", {}, {"objective": "worst"}, "objective"),
        ("fitness", {}, {"objective": "cost", "sample": 2}, None),
        ("fitness", {"objective": "mean"}, {"objective": "mean", "loss_penalty": 9}, None),
        ("fitness", {"games": [{"answers": WORDS}]}, {"games": [{"answers": WORDS[1:]}]}, "games"),
        ("validation", VALIDATED, VALIDATED | {"answers": WORDS[2:]}, None),
        ("validation", VALIDATED, VALIDATED | {"loss_penalty": 9}, "loss_penalty"),
    ],
)
def test_what_a_metric_depends_on(metric, ours, theirs, reason):
    usual = {"answers": WORDS, "guesses": WORDS, "population": 4, "generations": 1}
    runs = [evolve.run(**usual | keys, report=False) for keys in (ours, theirs)]
    found = why_unlike(*(meaning_of(run, metric) for run in runs))
    assert found is None if reason is None else found.endswith(reason)


def test_stray_files_are_no_inputs():
    Path("mine.py").write_text(FEATURE)
    plan = {"seeds": 2, "evaluations": 8, "settings": TINY | {"features": ["mine:first"]}}
    done = evolve.study(plan, out="out", workers=1, report=False)
    Path("mine.py").unlink()
    arm = Path("out/arms/1-base")
    shutil.rmtree(arm / "seed-2")
    for folder in ("inputs", "inputs/code", "seed-1", "seed-1/code"):
        for name in (*LITTER, "notes.json", "mine copy.py"):
            (arm / folder / name).write_text(f"( of {folder}")
    resumed = evolve.resume("out", workers=1, report=False)
    pd.testing.assert_frame_equal(resumed.results, done.results)
    assert sorted(path.name for path in arm.iterdir()) == ["inputs", "seed-1", "seed-2"]
    assert resumed.warnings == [] and not list(arm.glob("seed-2/**/notes.json"))


def test_a_folder_with_only_litter_is_empty_and_keeps_it():
    Path("out").mkdir()
    for name in (*LITTER, "notes.txt"):
        Path("out", name).write_text("mine")
    with pytest.raises(evolve.EvolveError, match="never overwritten"):
        evolve.run(**TINY, generations=1, out="out", report=False)
    Path("out/notes.txt").unlink()
    assert evolve.run(**TINY, generations=1, out="out", report=False).finished
    assert {Path("out", name).read_text() for name in LITTER} == {"mine"}
