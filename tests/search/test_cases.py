"""Each agent's cost on each target, and the selections that read it."""

import copy
import itertools
import pickle
import random
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import evolve
from evolve.search.lexicase import lexicase
from evolve.workflows.one_run import continue_run, prepare
from tests.helpers import assert_same_run


@pytest.mark.parametrize("family", ["classic", "overlap", "curve", "contents"])
@pytest.mark.parametrize("hard", [False, True])
def test_cases_are_the_games_that_the_genomes_play(small, family, hard):
    lists = {key: small[key] for key in ("answers", "guesses")}
    fitness = evolve.fitness(family=family, hard=hard, loss_penalty=11, **lists)
    dice = random.Random(family)
    genomes = [[dice.uniform(gene.low, gene.high) for gene in fitness.genes] for _ in range(3)]
    cases = fitness.cases(genomes)
    assert list(cases) == [*fitness.targets.answers, *fitness.targets.human]
    for genome, (_, costs) in zip(genomes, cases.iterrows(), strict=True):
        paths = evolve.tree(fitness.genome(genome), game=fitness.game, targets=list(cases))
        assert costs.to_dict() == {w: len(p) if len(p) <= 6 else 11 for w, p in paths.items()}


def test_cases_come_in_the_order_of_the_targets_with_their_repeats():
    fitness = evolve.fitness(human_share=0)
    targets = ["wound", "cigar", "wound", "aahed"]
    cases = fitness.cases(["classic"], targets)
    assert list(cases) == targets and cases.mean(axis=1)[0] == fitness(["classic"], targets)[0]
    weighted = fitness.cases(["classic"], {"wound": 2, "cigar": 0})
    assert weighted.to_numpy().tolist() == cases.to_numpy()[:, :2].tolist()


def test_cases_of_several_games_are_named_by_game(small):
    games = [{"name": "easy"}, {"name": "hard", "hard": True}]
    fitness = evolve.fitness(answers=small["answers"], games=games, human_share=0)
    means = fitness.cases(["classic"])["hard"].mean(axis=1)
    assert means[0] == pytest.approx(fitness.frame(["classic"])["hard_mean"][0])


@pytest.mark.parametrize(
    "settings", [{}, {"sample": 30}, {"games": [{"share": 3}, {"hard": True}]}]
)
def test_an_agent_s_cases_add_up_to_its_fitness(small, settings):
    assembly, _ = prepare("classic", small | settings, 2)
    generation = None
    for _ in range(3):  # the first reading plays again; later ones are noted in the walk
        generation = assembly.evolution.after(generation)
        for agent in generation.agents:
            assert len(agent.case_words) == len(agent.cases)
            assert agent.cases @ agent.case_weights == pytest.approx(agent.measures.fitness)
    assert not agent.cases.flags.writeable and copy.deepcopy(agent).cases is agent.cases
    assert pickle.loads(pickle.dumps(agent)) == agent


def chances_by_definition(costs, weights, epsilons):
    chances = np.zeros(len(costs))
    for order in itertools.permutations(range(len(weights))):
        chance, pool = 1, np.arange(len(costs))
        for place, case in enumerate(order):
            chance *= weights[case] / sum(weights[later] for later in order[place:])
            pool = pool[costs[pool, case] <= costs[pool, case].min() + epsilons[case]]
        chances[pool] += chance / len(pool)
    return chances


@pytest.mark.parametrize("epsilon", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_lexicase_picks_as_its_definition_does(epsilon, seed):
    dice = np.random.default_rng(seed)
    costs = dice.integers(2, 7, (7, 5)).astype(float)
    costs[6] = costs[0]
    weights = dice.random(5)
    agents = [
        SimpleNamespace(cases=row, case_weights=weights, case_words=(), id=n)
        for n, row in enumerate(costs)
    ]
    deviations = np.median(np.abs(costs - np.median(costs, axis=0)), axis=0)
    random.seed(seed)
    picks = Counter(agent.id for agent in lexicase(agents, 20_000, epsilon=epsilon))
    expected = chances_by_definition(costs, weights, deviations if epsilon else np.zeros(5))
    assert [picks[n] / 20_000 for n in range(7)] == pytest.approx(expected, abs=0.012)


def test_lexicase_sees_those_that_culling_would_remove(small):
    run = evolve.run(**small, selection="lexicase", survivor_share=0.1, report=False)
    first = run.agents([0]).sort_values("fitness")
    parents = set(run.agents([1]).parent_1.dropna())
    assert parents & set(first.agent[8:]) and "dead" not in set(first.fate)
    assert "survivor_share is not used" in " ".join(run.warnings)


def by_worst_case(survivors, count):
    return sorted(survivors, key=lambda agent: agent.cases[:20].sum())[:count]


def swap_if_behind(a, b):
    if (a.cases > b.cases).sum() > (a.cases < b.cases).sum():
        a[:2] = b[:2]
    return a, b


@pytest.mark.parametrize(
    "settings",
    [
        {"selection": "lexicase"},
        {"selection": "epsilon-lexicase", "sample": 40},
        {"selection": "lexicase", "algorithm": "islands", "islands": 2},
        {"selection": by_worst_case},
        {"crossover": swap_if_behind, "algorithm": "map-elites"},
    ],
    ids=["plain", "down-sampled", "islands", "own selection", "archive"],
)
def test_a_run_that_reads_cases_resumes_exactly(small, settings):
    evolve.run(out="part", report=False, **small | settings | {"generations": 3})
    whole = evolve.run(report=False, **small | settings)
    assert_same_run(continue_run(Path("part"), {"generations": 5}, report=False), whole)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"selection": "deap.tools:selLexicase"}, 'selection = "lexicase"'),
        ({"selection": "deap.tools:selAutomaticEpsilonLexicase"}, "epsilon-lexicase"),
        ({"selection": "lexicas"}, "give lexicase, epsilon-lexicase or"),
        ({"selection": "lexicase", "boss": 1}, "no cases"),
        ({"selection": "lexicase", "population": 20_000}, "limit of 25,000,000"),
    ],
)
def test_what_cannot_have_cases_is_refused_at_once(settings, message):
    with pytest.raises(evolve.EvolveError, match=message):
        evolve.run(out="run", **settings)
    assert not Path("run").exists()
