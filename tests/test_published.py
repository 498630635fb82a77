"""The shipped champions and the tables in results/ are what the code gives today."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import recipes
import studies

import evolve
from evolve.analysis.statistics import rank_tests
from evolve.documents import read_toml
from evolve.runs.settings.study_file import StudyFile

ROOT = Path(__file__).parents[1]
CHAMPIONS = sorted(path.stem for path in (ROOT / "genomes").glob("*.json"))
LONG_CHAMPIONS = ["champion", "formula", "general", "hard-safe", "live", "overlap"]
LONG_CHAMPIONS += ["mastermind-4x7", "mastermind-5x8"]


@pytest.mark.parametrize(
    ("name", "total", "losses"),
    [
        ("classic", 8270, 11),
        ("letters", 8150, 11),
        ("overlap", 8005, 0),
        ("partition", 7930, 0),
        ("curve", 7925, 0),
        ("phased", 7923, 0),
        ("champion", 7920, 0),
        ("hard-safe", 8150, 0),
        ("hard", 8150, 4),
        ("human", 8017, 0),
    ],
)
def test_a_champion_is_as_good_as_promised(name, total, losses):
    (score,) = evolve.compare(name, game=evolve.load_game(hard="hard" in name)).scores
    assert score.total <= total and score.losses <= losses


@pytest.mark.parametrize(
    ("name", "lists", "total"),
    [
        ("mastermind", "mastermind-4x6", 5635),
        ("mastermind-4x7", "mastermind-4x7", 11_300),
        pytest.param("mastermind-5x8", "mastermind-5x8", 179_100, marks=pytest.mark.slow),
    ],
)
def test_a_mastermind_champion_is_as_good_as_promised(name, lists, total):
    assert evolve.compare(name, game=evolve.load_game(lists)).scores[0].total <= total


def test_the_human_champion_solves_the_benchmark():
    assert evolve.compare("human", targets="human").scores[0].losses <= 3


def by_length(names, long):
    """Those that take more than seconds are left to `make test-long`."""
    return [
        pytest.param(n, marks=pytest.mark.long if n in long else pytest.mark.slow) for n in names
    ]


@pytest.mark.parametrize("name", by_length(CHAMPIONS, long=LONG_CHAMPIONS))
def test_a_champion_comes_from_its_experiment(name):
    shipped = evolve.Genome.load(ROOT / "genomes" / f"{name}.json")
    assert evolve.run(shipped.provenance["experiment"], report=False).champion == shipped


@pytest.mark.parametrize("name", CHAMPIONS)
def test_a_champion_is_the_fittest_of_its_seeds(name):
    shipped = evolve.Genome.load(ROOT / "genomes" / f"{name}.json")
    experiment = shipped.provenance["experiment"]
    short = experiment.removeprefix("champion-")
    tried = recipes.table(f"{short if short in recipes.STUDIES else 'champions'}-runs")
    tried = tried[tried.arm == (tried.arm[0] if short in recipes.STUDIES else short)]
    chosen_on = "validation" if "validation" in tried else "fitness"
    assert tried.loc[tried[chosen_on].idxmin(), "seed"] == shipped.provenance["seed"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_default_run_beats_the_published_champion(seed):
    champion = evolve.run(seed=seed, report=False).summary["champion"]
    assert champion["total"] <= 8350 and champion["losses"] <= 11


OTHER_STUDIES = [n for n in recipes.STUDIES if n not in ("champions", *CHAMPIONS, "contents")]


@pytest.mark.parametrize("name", by_length(OTHER_STUDIES, long=["optimum", "sizes"]))
def test_a_run_of_each_study_is_current(name):
    row = recipes.table(f"{name}-runs").query("arm != 'cma-es'").iloc[0]  # it varies by platform
    path = studies.experiment(f"study-{name}")
    pairings = StudyFile.parse(read_toml(path), path).build_pairings(path.parent, path)
    experiment = pairings[row.get("problem"), row.arm].experiment
    for code in ROOT.glob("experiments/**/*.py"):
        shutil.copy(code, ".")
    Path("arm.toml").write_text(experiment.to_toml())
    run = evolve.run("arm.toml", seed=int(row.seed), report=False)
    assert run.summary["champion"]["total"] == pytest.approx(row.total)
    assert run.champion.provenance["fitness"] == pytest.approx(row.fitness)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["headline", "hard-mode", "human-benchmark", "transfer", "hints"])
def test_a_table_of_scores_is_current(name):
    fresh = recipes.table(name, recompute=True).reset_index(drop=True)
    pd.testing.assert_frame_equal(fresh, recipes.table(name), atol=1e-6, check_dtype=False)


@pytest.mark.parametrize("name", recipes.TESTED)
def test_the_published_p_values_follow_from_the_published_runs(name):
    study = read_toml(studies.experiment(f"study-{name}"))
    metric = study.get("metric", "mean")
    runs = recipes.table(f"{name}-runs")
    parts = []
    for _, of_problem in runs.groupby("problem", sort=False) if "problem" in runs else [(0, runs)]:
        arms = of_problem.groupby("arm", sort=False)[metric]
        samples = {arm: values.to_numpy() for arm, values in arms}
        parts.append(rank_tests(samples, study.get("control")))
    fresh = pd.concat(parts, ignore_index=True)
    published = recipes.table(f"{name}-tests")
    if "at" in published:  # the table of runs holds only their ends
        published = published[published["at"].isna()].drop(
            columns=["at", "problem"], errors="ignore"
        )
    pd.testing.assert_frame_equal(fresh, published.reset_index(drop=True), atol=2e-6)


def test_results_holds_exactly_the_tables_that_have_recipes():
    assert {path.stem for path in recipes.RESULTS.glob("*.csv")} == set(recipes.RECIPES)


@pytest.mark.long
def test_general_is_as_good_as_promised_on_the_test_lists():
    fresh = recipes.table("test-suite", recompute=True)
    pd.testing.assert_frame_equal(fresh, recipes.table("test-suite"), atol=1e-6, check_dtype=False)
    general = fresh.set_index("solver").loc["general"]
    assert general.closed >= 0.55 and general.lists_ahead_of_entropy >= 26
