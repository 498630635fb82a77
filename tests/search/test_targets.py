"""Each target counts for what the user says, and held-out words for nothing."""

import numpy as np
import pandas as pd
import pytest

import evolve
from tests import oracle

CLASSIC = evolve.Genome.load("classic")


@pytest.fixture(params=["plain", "weighted"])
def game(request):
    answers = evolve.load_game().answers[::8]
    if request.param == "plain":
        return evolve.load_game(answers=answers)
    weights = {word: 1 + place % 2 for place, word in enumerate(answers)}
    return evolve.load_game(answers=answers, weights=weights)


def costs_in(game, solver=CLASSIC):
    return {word: oracle.cost(path) for word, path in evolve.tree(solver, game=game).items()}


def test_weights_and_repeats_count_that_much(game):
    costs, fitness = costs_in(game), evolve.fitness(game=game, human_share=0)
    dice = np.random.default_rng(0)
    counts = dict(zip(game.answers, dice.integers(0, 5, len(costs)).tolist(), strict=True))
    repeated = [word for word, count in counts.items() for _ in range(count)]
    by_count = np.average(list(costs.values()), weights=list(counts.values()))
    by_both = np.average([costs[w] for w in repeated], weights=list(map(game.weight, repeated)))
    halves = {word.upper(): count / 2 for word, count in counts.items()}
    for targets, mean in (
        (counts, by_count),
        (halves, by_count),
        (pd.Series(counts), by_count),
        (repeated, by_both),
        (pd.Series(repeated), by_both),
    ):
        assert fitness([CLASSIC], targets)[0] == pytest.approx(mean)
        (score,) = evolve.compare(CLASSIC, game=game, targets=targets).scores
        assert score.mean == pytest.approx(mean)
    assert score.games == len(repeated)


def test_a_worked_case():
    costs = costs_in(evolve.load_game())
    a, b = [word for word in costs if costs[word] == 5][:2]
    c = next(word for word in costs if costs[word] == 4)
    fitness = evolve.fitness()
    assert (
        fitness([CLASSIC], [a, b, c] + [a] * 5) == fitness([CLASSIC], {a: 6, b: 1, c: 1}) == 4.875
    )


@pytest.mark.parametrize("weight", [-1, float("nan"), float("inf"), "two", None])
def test_a_bad_weight_is_named(weight):
    with pytest.raises(evolve.EvolveError, match="'stone' must weigh 0 or more"):
        evolve.compare("entropy", targets={"stone": weight})


def test_random_legal_is_scored_by_the_game_s_weights():
    weights = {"batch": 1, "catch": 1, "hatch": 1, "match": 1000}
    game = evolve.load_game(answers=list(weights), weights=weights)
    costs = costs_in(game, "random-legal")
    (score,) = evolve.compare("random-legal", game=game).scores
    assert score.mean == pytest.approx(sum(costs[w] * weights[w] for w in weights) / 1003)
    assert round(score.mean, 3) == 2.002
    with pytest.raises(evolve.EvolveError, match="no weighted game"):
        evolve.compare("random-legal", game=game, boss=1)


@pytest.mark.parametrize("key", ["holdout", "validation_share"])
@pytest.mark.parametrize("factor", [7, 1e12])
def test_the_weights_of_held_out_words_do_not_move_the_training_fitness(key, factor):
    answers = evolve.load_game().answers[::8]
    weights = dict(
        zip(answers, np.random.default_rng(0).random(len(answers)).tolist(), strict=True)
    )

    def fitness_with(weights):
        return evolve.fitness(weights=weights, human_share=0.5, **{key: 0.4})

    seen = set(fitness_with(weights).game.answers)
    changed = {word: w if word in seen else factor * (1 - w) for word, w in weights.items()}
    assert fitness_with(weights)([CLASSIC]) == fitness_with(changed)([CLASSIC])
