"""Optimisers from outside, and algorithms that remember things on `self`."""

import random
import shutil
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import evolve
from evolve.analysis.reports.methods import run_methods
from tests.helpers import assert_same_run, generations_in, wait_for
from tests.search import optimisers
from tests.search.optimisers import Climber

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(small):
    lists = {key: small[key] for key in ("answers", "guesses")}
    return lambda algorithm, **more: evolve.run(algorithm=algorithm, report=False, **lists, **more)


def asking_for(*batches):
    def make(dimensions, budget, seed):
        waiting = iter(batches)
        return SimpleNamespace(ask=lambda: next(waiting), tell=lambda rows, fitnesses: None)

    return evolve.AskTell(make)


def test_a_run_is_the_loop_that_a_researcher_would_write():
    run = evolve.run(
        "wordle-4", algorithm=evolve.AskTell(Climber), instance=2, seed=3, evaluations=30
    )
    problem = evolve.problem("wordle-4", instance=2)
    climber = Climber(4, 30, 3)
    totals = []
    while len(totals) < 30:
        rows = climber.ask()
        climber.tell(rows, problem(rows))
        totals += problem(rows).tolist()
    assert (run.agents().fitness * 2315).round().tolist() == totals
    assert run.agents().groupby("generation").size().tolist() == [1, 2, 3] * 5
    assert run.summary["champion"]["total"] == min(totals)
    methods = " ".join(run_methods(run))
    assert "population" not in methods and "instance 2" in methods
    assert "one batch that the optimiser asked for" in methods
    assert list(evolve.figures(run)) == ["fitness", "sensitivity", "histogram"]


def test_an_extended_run_keeps_its_optimiser_s_first_budget(run):
    def fixed_budget(dimensions, budget, seed):
        return Climber(dimensions, 20, seed)

    short = run(evolve.AskTell(Climber), evaluations=20)
    evolve.resume(short, evaluations=40, report=False)
    longer = evolve.resume(short, evaluations=60, report=False)
    assert_same_run(longer, run(evolve.AskTell(fixed_budget), evaluations=60))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "budget"),
    [
        ("mine:Climber", 5000),
        ("optimisers:differential_evolution", 30_000),
        ("optimisers:ngopt", 1000),
    ],
)
def test_a_killed_run_ends_as_an_unbroken_one(name, budget, spawn):
    shutil.copy(optimisers.__file__, "mine.py")
    shutil.copy(ROOT / "experiments" / "studies" / "optimisers.py", ".")
    settings = [f"--set=algorithm={name}", f"--set=evaluations={budget}", "--no-report"]
    process = spawn("run", "wordle-4", "--out=killed", *settings)
    wait_for(lambda: generations_in("killed") > 5)
    process.kill()
    process.wait()
    assert not evolve.Run("killed").finished
    resumed = spawn("resume", "killed", "--plugin=killed", "--no-report")
    unbroken = spawn("run", "wordle-4", "--out=unbroken", *settings)
    for each in (resumed, unbroken):
        _, errors = each.communicate()
        assert each.returncode == 0, errors
    assert_same_run(evolve.Run("killed"), evolve.Run("unbroken"))


def test_a_run_stores_the_maker_and_takes_it_back_wrapped(run):
    short = run(evolve.AskTell(Climber), generations=3)
    assert short.experiment.algorithm == "tests.search.optimisers:Climber"
    evolve.load_plugin(evolve.AskTell(Climber))
    assert evolve.resume(short, generations=5, report=False).generations == 5


def test_a_study_with_an_optimiser_resumes(small):
    plan = {"seeds": 2, "settings": small | {"algorithm": evolve.AskTell(Climber)}}
    study = evolve.study(plan, workers=1, report=False)
    before = study.results
    shutil.rmtree(study.runs["base", 2].folder)
    assert evolve.resume(study, workers=1, report=False).results.equals(before)
    assert any("population does not set" in notice for notice in study.warnings)


class Forgetful(evolve.Algorithm):
    """Its memory matters only late, so a check of the last few generations would not do."""

    def ask(self, state, previous):
        if not previous:
            self.seen = []
        if len(self.seen) < 8:
            return self.random_agents(self.settings.population)
        parent = random.choice(self.seen)
        return [evolve.Agent([random.gauss(value, 0.1) for value in parent], parents=[parent])]

    def tell(self, state, agents):
        self.seen += agents


def test_an_algorithm_may_keep_objects_on_self_and_have_a_population_of_one(run):
    short = run(Forgetful, population=1, generations=6)
    longer = evolve.resume(short, generations=14, report=False)
    assert_same_run(longer, run(Forgetful, population=1, generations=14))


def test_an_optimiser_that_is_not_seeded_is_refused_on_resuming_and_nothing_is_lost(run):
    def unseeded(dimensions, budget, seed):
        return Climber(dimensions, budget, None)

    short = run(evolve.AskTell(unseeded), generations=3)
    with pytest.raises(evolve.EvolveError, match=r"generation 0 now comes out otherwise.*seeded"):
        evolve.resume(short, generations=5)
    assert evolve.Run(short.folder).summary == short.summary


def test_asking_for_nothing_ends_a_run_for_good(run):
    ended = run(asking_for([[0.5] * 4], []), evaluations=100)
    assert ended.finished and ended.summary["stopped_by"] == "algorithm"
    assert evolve.resume(ended, evaluations=200, report=False).summary["evaluations"] == 1


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        ([], "asked for no rows"),
        ([0.5] * 4, r"for a single one, return \[row\]"),
        ([[0.5] * 3], "rows of 4 numbers"),
        ([[0.5] * 4, [0.5]], "rows of 4 numbers"),
        (None, "rows of 4 numbers, not None"),
        ([[np.nan] * 4], "NaN"),
    ],
)
def test_a_bad_batch_is_named(run, batch, message):
    with pytest.raises(evolve.EvolveError, match=message):
        run(asking_for(batch))


def test_what_cannot_work_is_refused(run):
    with pytest.raises(evolve.EvolveError, match="takes a function"):
        evolve.AskTell(Climber(4, 10, 1))
    with pytest.raises(evolve.EvolveError, match=r"\(dimensions, budget, seed\)"):
        evolve.AskTell(lambda dimensions: None)
    with pytest.raises(evolve.EvolveError, match="must return an optimiser"):
        run(evolve.AskTell(lambda dimensions, budget, seed: None))
    with pytest.raises(evolve.EvolveError, match="vectors of a fixed length"):
        run(evolve.AskTell(Climber), family="formula")
    with pytest.raises(evolve.EvolveError, match="takes no start_from"):
        run(evolve.AskTell(Climber), family="classic", start_from="classic")


def test_the_methods_give_the_version_of_the_optimiser_s_package_alone(run):
    import cma

    def closing_over_it(dimensions, budget, seed):
        inner = cma.CMAEvolutionStrategy([0.5] * dimensions, 0.2, {"seed": seed, "verbose": -9})
        return SimpleNamespace(ask=lambda: inner.ask(), tell=lambda *told: inner.tell(*told))

    plain = run(evolve.AskTell(Climber), generations=1)
    outside = run(evolve.AskTell(closing_over_it), generations=1)
    assert outside.versions == plain.versions | {"cma": version("cma")}
    assert f"cma {version('cma')}" in " ".join(run_methods(outside))
    assert "pytest" not in plain.versions


def test_max_seconds_stops_a_run_for_good(run):
    stopped = run("ga", max_seconds=1e-9, generations=50)
    assert (stopped.generations, stopped.summary["stopped_by"]) == (1, "max_seconds")
    assert evolve.resume(stopped, generations=60, report=False).generations == 1
    assert run("ga", max_seconds=3600, population=4, generations=3).generations == 3
