"""Test games, held-out words and a study's baselines, against `compare` on the same games."""

import json
from pathlib import Path

import pytest

import evolve
from evolve.analysis.figures import study_figures
from evolve.analysis.run_story import run_story
from evolve.runs.storage.migrations import stored_settings

OTHER = evolve.load_game("original", answers=evolve.load_game().answers[7::30])
CODES = evolve.load_game("mastermind-3x4")
TESTS = [{"name": "words", "game": OTHER, "share": 3}, {"name": "codes", "lists": "mastermind-3x4"}]


def total(solver, game, **options):
    return evolve.compare(solver, game=game, **options).scores[0].total


def test_test_games_steer_nothing_and_are_played_beside_entropy_from_the_same_opener(small):
    plain = evolve.run(report=False, **small)
    run = evolve.run(test=TESTS, report=False, **small)
    assert run.agents().equals(plain.agents()) and run.champion.genes == plain.champion.genes
    for name, game in {"words": OTHER, "codes": CODES}.items():
        scores = run.summary["test"][name]
        opener = scores["champion"]["opener"]
        assert {role: score["total"] for role, score in scores.items() if role != "share"} == {
            "champion": total(run.champion, game),
            "baseline": total("entropy", game),
            "baseline_from_best_opener": total("entropy", game, opener="@10"),
            "baseline_from_same_opener": total("entropy", game, opener=opener),
        }
    assert any(sentence.startswith("On the 2 test games") for sentence in run_story(run))


def test_a_test_suite_is_that_of_compare_and_a_table_has_its_own_opener(small):
    tests = [{"suite": 1}, {"game": OTHER, "opener": "zonal"}]
    run = evolve.run(test=tests, report=False, **small)
    of_suite, forced = run.summary["test"].values()
    (row,) = evolve.compare(run.champion, suite=1).by_list().to_dict("records")
    assert (of_suite["champion"]["total"], of_suite["baseline"]["total"]) == (
        row["total"],
        row["entropy"],
    )
    assert forced["champion"]["opener"] == forced["baseline"]["opener"] == "zonal"


def test_held_out_words_are_reported_as_a_test_game_is(small):
    run = evolve.run(holdout=0.3, test=OTHER, report=False, **small)
    held_out = run.summary["holdout"]
    assert held_out.keys() == run.summary["test"]["test_1"].keys() - {"share"}
    words = run.assembly().curriculum.held_out
    alike = total("entropy", run.game, targets=words, opener=held_out["champion"]["opener"])
    assert held_out["baseline_from_same_opener"]["total"] == alike


def test_a_test_on_training_words_gets_a_notice():
    run = evolve.run(test={"lists": "nyt"}, population=4, generations=1, report=False)
    assert run.warnings == ["Nearly all words of test_1 are those of a training game."]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"test": {"human_share": 0.5}}, "takes no human_share"),
        ({"test": 0.2}, "holdout"),
        ({"test": "primel"}, "such as {lists = 'primel'}"),
        ({"test": {"lists": "primel"}, "opener": "aback"}, r"test\.1: .*opener"),
    ],
)
def test_a_bad_test_is_refused_before_any_work(small, settings, message):
    with pytest.raises(evolve.EvolveError, match=message):
        evolve.run(out="run", **small | settings)
    assert not Path("run").exists()


def test_a_stored_algorithm_s_own_key_called_test_is_kept():
    assert stored_settings({"algorithm": "mine:Mine", "test": 3})["algorithm_test"] == 3


def test_a_study_compares_test_games_by_their_shares(small):
    plan = {"base": "basic", "seeds": 2, "metric": "test", "baselines": ["most-parts"]}
    arms = {"both": {"test": TESTS}, "random": {"test": TESTS, "algorithm": "random"}}
    arms["one"] = {"test": TESTS[:1]}
    study = evolve.study(plan | {"settings": small, "arms": arms}, workers=1, report=False)

    def mean_of(solver):
        return 0.75 * total(solver, OTHER) / len(OTHER.answers) + 0.25 * total(solver, CODES) / 64

    assert study.results["test"][0] == pytest.approx(mean_of(study.runs["both", 1].champion))
    medians = study.arms.set_index("arm")["median"]
    assert medians["most-parts (as for both)"] == pytest.approx(mean_of("most-parts"))
    assert study.tests["p"].notna().tolist() == [True, False, False]
    with pytest.raises(evolve.EvolveError, match=r"needs \[\[test\]\] games"):
        evolve.study(plan | {"settings": small})


def test_baselines_are_rows_and_lines_with_the_best_known_total(cli):
    Path("study.toml").write_text(
        """
        base = "basic"
        seeds = 2
        metric = "total"
        baselines = ["entropy", "entropy --opener @3", "random-legal", "search@2"]
        settings = { population = 4, generations = 1 }
        problems = { known.lists = "mini-nerdle", unknown.lists = "mastermind-3x4" }
        """
    )
    printed = json.loads(cli("study", "study.toml", "--out", "study", "--workers=1", "--json").out)
    rows = {(row["problem"], row["arm"]): row["median"] for row in printed["arms"]}
    study = evolve.Study("study")
    for problem, lists in {"known": "mini-nerdle", "unknown": "mastermind-3x4"}.items():
        game = evolve.load_game(lists)
        assert rows[problem, "entropy --opener @3"] == total("entropy", game, opener="@3")
        for name in ("entropy", "random-legal", "search@2"):
            assert rows[problem, name] == total(name, game)
    assert rows["known", "best known"] == 544 and ("unknown", "best known") not in rows
    assert study.baselines["fitness"].tolist() == pytest.approx(study.baselines["mean"].tolist())
    assert "best known" in Path("study/arms.tex").read_text()
    assert study.ranks["arm"].tolist() == ["base"]
    for chart in (study_figures.arms, study_figures.convergence):
        lines = {line.get_label().strip(): line for line in chart.draw(study).axes[0].lines}
        assert pytest.approx(544) in lines["best known"].get_xydata()[0].tolist()


def test_a_baseline_meets_each_seed_s_own_words_and_only_an_opener_that_all_arms_have(small):
    plan = {"base": "basic", "seeds": 2, "metric": "holdout_mean", "baselines": ["entropy"]}
    settings = small | {"holdout": 0.3, "opener": "aback"}
    study = evolve.study(plan | {"settings": settings}, workers=1, report=False)
    of_runs = [run.summary["holdout"]["baseline"]["mean"] for run in study.runs.values()]
    assert study.baselines["holdout_mean"].tolist() == of_runs and len(set(of_runs)) == 2
    arms = {"forced": {"opener": "aback"}, "free": {}}
    mixed = plan | {"settings": small, "arms": arms, "metric": "total"}
    study = evolve.study(mixed, workers=1, report=False)
    assert set(study.baselines["total"]) == {study.runs["free", 1].summary["baseline"]["total"]}


def test_a_baseline_does_not_take_the_test_opener_of_one_arm(small):
    arms = {"forced": {"test": {"game": OTHER, "opener": "zonal"}}, "free": {"test": OTHER}}
    plan = {"base": "basic", "seeds": 1, "metric": "test", "settings": small, "arms": arms}
    study = evolve.study(plan | {"baselines": ["entropy"]}, workers=1, report=False)
    assert study.baselines["test_1_total"].tolist() == [total("entropy", OTHER)]


def test_a_verdict_on_weighted_answers_says_that_entropy_is_weak_there(small):
    weighted = {"answers": list(OTHER.answers), "weights": dict.fromkeys(OTHER.answers, 1)}
    weighted["weights"][OTHER.answers[0]] = 50
    for test, is_warned in ((weighted, True), (OTHER, False)):
        story = " ".join(run_story(evolve.run(test=test, report=False, **small)))
        assert ("weak rival" in story) == is_warned


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"baselines": ["entropi"]}, "did you mean 'entropy'"),
        ({"arms": {"entropy": {}}}, "names two"),
        ({"arms": {"best known": {}}}, "names two"),
    ],
)
def test_bad_baselines_are_refused_before_any_work(small, changes, message):
    plan = {"seeds": 1, "settings": small, "baselines": ["entropy"]}
    with pytest.raises(evolve.EvolveError, match=message):
        evolve.study(plan | changes, out="study")
    assert not Path("study").exists()
