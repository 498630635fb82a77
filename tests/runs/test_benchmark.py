"""The benchmark's problems never change, and a study can stand beside its shipped results."""

import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import recipes

import evolve
from docs.examples import blocks_of
from evolve.agents.genomes.grid import GeneGrid
from evolve.analysis.figures import study_figures
from evolve.analysis.reports.methods import study_methods
from evolve.analysis.study_overview import study_lead
from evolve.workflows.one_run import continue_run, create_run, prepare
from tests.helpers import assert_same_run

PAGE = Path(__file__).parents[2] / "docs" / "benchmark.md"
# On instances 0, 1 and 5: the middle, and a row of multiples of the golden ratio.
# Researchers have published against these. If they change, mend the change, or add a new problem.
PINNED = {
    "wordle-4": [[8278, 8788], [8190, 8796], [9027, 9169]],
    "bulls-and-cows-22": [[26586, 26755], [26801, 26830], [26656, 26685]],
    "mastermind-36": [[5753, 6488], [6443, 6483], [5856, 5778]],
    "hard-44": [[8185, 8227], [8283, 8284], [8242, 8245]],
    "primel-44": [[29180, 29246], [29058, 29164], [29235, 29393]],
    "wordle-60": [[7965, 8080], [8079, 8106], [8133, 8114]],
    "mastermind-96": [[5679, 5855], [5849, 5956], [6661, 6118]],
    "wordle-116": [[10112, 8468], [8522, 8479], [10109, 8202]],
}
QUICK = {"benchmark": True, "problems": ["wordle-4", "hard-44"], "seeds": [2, 6]}


@pytest.mark.parametrize("name", evolve.problems())
def test_a_problem_has_its_pinned_values(name):
    for instance, pinned in zip((0, 1, 5), PINNED[name], strict=True):
        problem = evolve.problem(name, instance)
        rows = [[0.5] * problem.dimensions, np.arange(1, problem.dimensions + 1) * 0.618034 % 1]
        assert problem(rows).tolist() == [problem(row) for row in rows] == pinned
    assert name.endswith(f"-{problem.dimensions}")


@pytest.mark.parametrize("name", evolve.problems())
def test_the_best_known_total_is_reached_on_every_instance(name):
    row = recipes.table("benchmark-best").set_index("problem").loc[name, "row"]
    plain = evolve.problem(name)
    genome = plain.genome(list(map(float, row.split())))
    (score,) = evolve.compare(genome, game=evolve.fitness(name).game).scores
    assert score.total == plain.best_known >= (plain.optimum or 0)
    assert plain.best_known <= recipes.table("benchmark-runs").query("problem == @name").total.min()
    for instance in range(1, 6):
        problem = evolve.problem(name, instance)
        grid = problem._assembly.representation.grid
        assert problem(grid.values_at(np.array(list(genome.genes.values())))) == plain.best_known


def test_a_warp_keeps_the_ends_and_the_order_and_makes_the_middle_a_random_point():
    count = 4000
    plain = GeneGrid([-1] * count, [3] * count, [False] * count)
    grid = plain.warped(1, [f"gene {number}" for number in range(count)])
    genomes = grid.genomes_at(np.linspace(0, 1, 21)[:, None].repeat(count, axis=1))
    assert (genomes[0] == -1).all() and (genomes[-1] == 3).all()
    assert (np.diff(genomes, axis=0) > 0).all()
    (at_random,) = grid.genomes_at(np.random.default_rng(1).random((1, count)))
    tenths = np.linspace(0.1, 0.9, 9)
    assert np.quantile(genomes[10], tenths) == pytest.approx(
        np.quantile(at_random, tenths), abs=0.15
    )


def test_a_problem_clips_travels_and_names_a_bad_row():
    problem = evolve.problem("wordle-4", np.int64(2))
    assert problem([-3, 9, 0.5, np.inf]) == pickle.loads(pickle.dumps(problem))([0, 1, 0.5, 1])
    for rows in ([0.5] * 3, [[[0.5] * 4]], "word", [np.nan] * 4, 0.5):
        with pytest.raises(evolve.EvolveError, match="takes a row of 4 numbers"):
            problem(rows)
    with pytest.raises(evolve.EvolveError, match="did you mean 'wordle-4'"):
        evolve.problem("wordle4")
    for instance in (-1, 1.5, [1, 2]):
        with pytest.raises(evolve.EvolveError, match="instance"):
            evolve.problem("wordle-4", instance)


def test_a_run_on_an_instance_shows_real_genes_and_takes_a_start(small):
    settings = small | {"family": "classic", "instance": [3, 4], "seed": 2, "report": False}
    run = evolve.run(start_from="classic", **settings)
    first = run.agents().iloc[0]
    assert dict(first[run.genes.index]) == pytest.approx(
        evolve.Genome.load("classic").genes, abs=1e-4
    )
    assert_same_run(run, evolve.run(start_from="classic", **settings | {"instance": 4}))
    with pytest.raises(evolve.EvolveError, match="formula has none"):
        evolve.run(family="formula", instance=1)


@pytest.fixture(scope="module")
def beside(tmp_path_factory):
    """Our GA again, under another name, with the reference study's seeds."""
    plan = QUICK | {"arms": {"again": {}}, "at": [100]}
    return evolve.study(plan, out=tmp_path_factory.mktemp("beside"), workers=1, report=False)


def test_an_arm_that_is_run_again_has_its_shipped_results(beside):
    assert len(beside.runs) == 4 and set(beside.arms.runs) == {2}
    for name, arm in [("convergence", "arm"), ("anytime", "arm"), ("trajectories", "algorithm")]:
        table = getattr(beside, name).set_index(arm)
        again, shipped = (table.loc[each].reset_index(drop=True) for each in ("again", "ga"))
        pd.testing.assert_frame_equal(again, shipped)
    ranks = beside.ranks.set_index("arm").mean_rank
    assert len(ranks) == 7 and ranks["again"] == ranks["ga"] < ranks["middle"]
    assert set(beside.tests.other) == {"again"}
    assert set(beside.tests.query("arm == 'ga'").p) == {1}
    assert study_lead(beside).startswith("With 2 seeds, there are too few")
    assert "reference study" in " ".join(study_methods(beside))


def test_convergence_is_drawn_in_the_units_of_the_table(beside):
    axes = study_figures.convergence.draw(beside).axes[0]
    ends = [line.get_ydata()[-1] for line in axes.lines]
    assert ends == pytest.approx(beside.arms.query("problem == 'wordle-4'")["median"].tolist())
    assert axes.get_ylabel() == "Best total guesses"


def test_the_shipped_arms_are_shown_even_if_all_of_one_s_own_runs_fail(caplog):
    plan = QUICK | {"arms": {"broken": {"algorithm": evolve.AskTell(lambda *_: None)}}}
    study = evolve.study(plan, workers=1)
    assert len(study.failures) == 4 and study.arms.runs.sum() == 24
    assert "4 runs failed" in caplog.text


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"evaluations": 5000}, "has its own evaluations"),
        ({"seeds": 11}, "seeds 1 to 10, and not 11"),
        ({"problems": ["wordle4"]}, "did you mean 'wordle-4'"),
        ({"problems": {"mine": {"lists": "nyt"}}}, "as a list"),
        ({"arms": {"ga": {}}}, "has an arm 'ga'"),
        ({"settings": {"instance": 0}}, "instance would change"),
        ({"arms": {"mine": {"start_from": "classic"}}}, "start_from would change"),
        ({"grid": {"opener": ["salet"]}}, "opener would change"),
    ],
)
def test_a_study_that_would_not_be_comparable_is_refused(keys, message):
    with pytest.raises(evolve.EvolveError, match=message):
        evolve.study(QUICK | keys)


def lines_in(code):
    return len([line for line in code.splitlines() if line])


def test_the_page_s_examples_are_short():
    assert lines_in(blocks_of(PAGE)[0].body) <= 15
    assert max(lines_in(block.body) for block in blocks_of(PAGE)[1:]) <= 10


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pycma", "Pymoo", "Nevergrad", "Optuna", "Pyribs"])
def test_a_recipe_beats_its_start_resumes_exactly_and_names_its_package(name):
    (code,) = [b.body for b in blocks_of(PAGE) if re.search(rf"(def|class) {name}\b", b.body)]
    scope = {"__name__": "recipe"}
    exec(code, scope)
    settings = {"algorithm": evolve.AskTell(scope[name]), "evaluations": 200, "instance": 2}
    whole = evolve.run("wordle-4", report=False, **settings)
    assembly, notices = prepare("wordle-4", settings, None)
    folder = create_run(assembly, notices, None)
    continue_run(folder, {}, report=False, watch=lambda at: at.done > 90, code=assembly.code)
    assert not evolve.Run(folder).finished
    assert_same_run(evolve.resume(folder, report=False), whole)
    fitness = whole.agents().fitness
    assert fitness[100:].min() < fitness[:10].median()
    assert re.match(r"\w+ (\w+)", code)[1] in whole.versions


def test_the_page_s_tables_are_those_in_results():
    page = PAGE.read_text("utf-8")
    medians = recipes.table("benchmark-runs").groupby(["problem", "arm"], sort=False).total.median()
    for name in evolve.problems():
        about, of_arms = (line for line in page.splitlines() if line.startswith(f"| `{name}` "))
        assert f"| {evolve.problem(name).best_known:,} |" in about
        shown = [float(cell.strip(" *").replace(",", "")) for cell in of_arms.split("|")[2:8]]
        assert shown == medians[name].tolist()
