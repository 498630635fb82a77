"""Crossover, mutation and selection do what their settings say, or the user is told."""

from functools import partial

import pytest
from deap import tools

import evolve
from evolve.runs.settings.sources import parse_assignments


def run(small, **settings):
    return evolve.run("classic", report=False, **small | settings)


def offspring(done):
    return done.agents().query("origin == 'offspring'")


@pytest.mark.parametrize("family", ["classic", "formula"])
@pytest.mark.parametrize("crossover", [lambda a, b: (a,), lambda a, b: (a, b, a)])
def test_a_crossover_must_return_two_children(small, family, crossover):
    with pytest.raises(evolve.EvolveError, match="must return the two children"):
        run(small, family=family, crossover=crossover)


def test_values_are_clipped_before_a_named_mutation(small):
    bounded = partial(tools.mutPolynomialBounded, eta=2.5, low=0, up=1, indpb=1)
    assert run(small, mutation=bounded, blend_share=1, blend_alpha=5).finished


@pytest.mark.parametrize("name", ["selBest", "selNSGA2"])
def test_too_few_parents_are_repeated_in_order(small, name):
    settings = {"survivor_share": 0.25, "immigrant_share": 0, "generations": 2}
    done = run(small, selection=f"deap.tools:{name}", **settings)
    survivors = done.agents([0]).sort_values("fitness", kind="stable").agent[:4].tolist()
    couples = offspring(done)[["parent_1", "parent_2"]].to_numpy()[::2].ravel().tolist()
    assert sorted(couples[:4]) == sorted(survivors) and couples == couples[:4] * 4


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"family": "formula"},
        {"crossover": "deap.tools:cxOnePoint"},
        {"algorithm": "map-elites", "family": "curve"},
        {"algorithm": "nsga2"},
    ],
    ids=str,
)
def test_without_crossover_or_mutation_a_child_is_its_one_parent(small, settings):
    done = run(small, crossover_rate=0, mutation_rate=0, **settings)
    genes = list(done.genes.index)
    by_id = done.agents().drop_duplicates("agent").set_index("agent")[genes]
    children = offspring(done)
    assert len(children) > 20 and children.parent_2.isna().all()
    assert (by_id.loc[children.parent_1].to_numpy() == children[genes].to_numpy()).all()


def test_the_crossover_rate_is_the_share_of_couples_that_cross(small):
    children = offspring(run(small, crossover_rate=0.3, population=200, generations=3))
    assert children.parent_2.notna().mean() == pytest.approx(0.3, abs=0.08)


def test_none_for_a_crossover_points_to_its_rate(small):
    done = run(small, generations=1, **parse_assignments(["crossover=none"]))
    assert "crossover_rate = 0" in done.warnings[0]
    with pytest.raises(evolve.EvolveError, match="crossover_rate = 0"):
        run(small, crossover="none")


def test_nsga2_drops_duplicates(small):
    formulas = {"family": "formula", "objectives": ["cost", "size"], "generations": 8}
    done = run(small, algorithm="nsga2", **formulas)
    survivors = done.measures()[done.agents().fate != "dead"]
    assert not survivors.duplicated(["generation", "cost", "size"]).any()
    assert len(done.agents()) == 8 * 16


def test_nsga2_goes_on_from_a_single_point(small):
    settings = {"family": "formula", "primitives": ["abs", "k"], "objectives": ["cost", "mean"]}
    assert len(run(small, algorithm="nsga2", frozen={"win_bonus": 0}, **settings).agents()) == 80


class Meddler(evolve.Algorithm):
    def ask(self, state, previous):
        for agent in previous:
            agent.measures["fitness"] = 0
        return [agent.carried_over() for agent in previous[:2]] + self.random_agents(6)

    def tell(self, state, agents):
        agents.sort(key=lambda agent: agent.fitness, reverse=True)
        agents[-1].measures["fitness"] = -1


def test_an_algorithm_that_sorts_or_marks_its_agents_spoils_no_score(small):
    done = run(small, algorithm=Meddler)
    agents = done.agents()
    fitness = evolve.fitness(**{key: small[key] for key in ("answers", "guesses")})
    assert agents.fitness.tolist() == fitness(agents[done.genes.index]).tolist()


@pytest.mark.slow
def test_notices_are_kept_with_a_run_and_an_arm_and_shown_in_their_reports(small, caplog):
    settings = {key: small[key] for key in ("answers", "guesses", "population")}
    arms = {"plain": {}, "<odd>": {"algorithm": "random", "crossover_rate": 0}}
    study = evolve.study({"seeds": 1, "evaluations": 16, "settings": settings, "arms": arms})
    notice = "The algorithm random does not use crossover_rate."
    assert evolve.Study(study).warnings == caplog.messages == [f"{notice} (In arm '<odd>'.)"]
    assert f"{notice} (In arm &#39;&lt;odd&gt;" in (study.folder / "report.html").read_text()
    assert study.runs["plain", 1].warnings == []
    assert notice in evolve.report(study.runs["<odd>", 1]).read_text()
