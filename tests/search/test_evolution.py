import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import evolve
from tests import oracle
from tests.helpers import assert_same_run


def run(small, **settings):
    return evolve.run("classic", report=False, **small | settings)


def test_the_default_population_has_the_stated_make_up(small):
    agents = run(small, population=120, generations=2).agents()
    first, second = (agents[agents.generation == number] for number in (0, 1))
    assert first.fate.value_counts().to_dict() == {"dead": 60, "survivor": 52, "elite": 8}
    assert second.origin.value_counts().to_dict() == {
        "offspring": 108,
        "carried": 8,
        "immigrant": 4,
    }
    assert set(second[second.origin == "carried"].agent) == set(first[first.fate == "elite"].agent)
    children = second[second.origin == "offspring"]
    assert {*children.parent_1, *children.parent_2} <= set(first[first.fate != "dead"].agent)
    assert first[first.fate != "dead"].fitness.max() <= first[first.fate == "dead"].fitness.min()


def test_genes_keep_to_their_ranges_and_frozen_ones_never_move(small):
    done = run(small, mutation_scale=2, ranges={"split_seeking": [3, 4]}, frozen={"answer_bias": 0})
    agents = done.agents()
    for name, gene in done.genes.iterrows():
        assert agents[name].between(gene.low, gene.high).all()
    assert (agents.split_seeking.min(), agents.split_seeking.max()) == (3, 4)
    assert set(agents.answer_bias) == {0}


def test_elitism_never_loses_the_best(finished):
    assert finished.history.best_fitness.is_monotonic_decreasing
    assert finished.champion.provenance["fitness"] == finished.history.best_fitness.min()


def test_fitness_weighs_losses_and_human_targets_as_set(small, finished):
    fitness = evolve.fitness(**small, human_share=0.25, loss_penalty=20)
    genes = dict.fromkeys(finished.champion.genes, -1.0) | {"commit_threshold": 1, "commit_turn": 6}
    paths = evolve.tree(
        evolve.Genome(family="classic", genes=genes),
        game=fitness.game,
        targets=fitness.game.guesses,
    )
    means = [
        np.mean([len(paths[w]) if len(paths[w]) < 7 else 20 for w in ws]) for ws in fitness.targets
    ]
    assert max(oracle.cost(paths[word]) for word in fitness.targets.human) == 8
    assert fitness([list(genes.values())])[0] == pytest.approx(0.75 * means[0] + 0.25 * means[1])


def test_a_remembered_fitness_counts_no_games(small):
    clones = run(small, human_share=0, mutation_rate=0, immigrant_share=0, survivor_share=0.01)
    assert clones.summary["games_played"] == 16 * 116


def test_a_sampled_run_chooses_its_champion_on_the_full_set(small):
    done = run(small, sample=6)
    agents, fitness = done.agents(), evolve.fitness(**small)
    assert agents[agents.origin == "carried"].groupby("agent").fitness.size().sum() == 4
    true_fitness = fitness([list(done.champion.genes.values())])[0]
    assert done.champion.provenance["fitness"] == true_fitness > agents.fitness.min()
    assert (
        true_fitness <= fitness(agents[agents.generation == 4][done.genes.index].to_numpy()).min()
    )


@pytest.mark.parametrize("family", ["classic", "curve"])
def test_threads_change_nothing_but_the_seed_does(small, family):
    alone = run(small, family=family, threads=1)
    assert_same_run(alone, run(small, family=family, threads=3))
    assert alone.champion.genes != run(small, family=family, seed=2).champion.genes


def test_runs_share_no_random_state_with_each_other_or_the_caller(small, finished):
    random.seed(5)
    np.random.seed(5)
    with ThreadPoolExecutor(2) as pool:
        for other in pool.map(lambda _: run(small), range(2)):
            assert_same_run(other, finished)
    assert random.random() == random.Random(5).random()
    assert np.random.random() == np.random.RandomState(5).random()


def test_the_boss_serves_as_fitness(small):
    done = run(small, boss=0.8, human_share=0, hard=True)
    assert done.champion.provenance["fitness"] == pytest.approx(done.summary["champion"]["mean"])
    assert done.summary["champion"]["total"] % 1
