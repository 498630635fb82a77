"""The short cut for a lone agent in a large weighted position chooses as measuring all would."""

import random

import numpy as np
import pytest

import evolve
from evolve.engine.lexicon import lexicon_of
from evolve.engine.policies import heavy_first
from evolve.engine.positions import Position
from evolve.runs.solvers.lookup import find_solver

WORDS = evolve.load_game().guesses


def weighted_game(seed):
    dice = random.Random(seed)
    words = dice.sample(WORDS, 600)
    weights = {word: dice.randint(1, 9) for word in words[:500]}
    weights |= {word: dice.randint(200, 900) for word in words[:100]}
    return evolve.load_game(weights=weights, guesses=words)


def random_genome(family, seed):
    dice = random.Random(seed)
    names = evolve.Genome.load({"odds": "live"}.get(family, family)).genes
    return evolve.Genome(family=family, genes={name: dice.random() ** 3 for name in names})


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "name", ["entropy", "expected-size", "most-parts", "minimax", "odds", "curve"]
)
def test_the_bound_holds_and_the_choice_is_the_best(name, seed):
    game = weighted_game(seed)
    solver = random_genome(name, seed) if name in ("odds", "curve") else name
    policy = find_solver(solver).policy(game)
    features = policy.features
    lexicon = lexicon_of(game)
    root = Position(1, lexicon.answers)
    guesses = lexicon.options(root, lexicon.everything)

    heavy, light = np.split(lexicon.answers, [80])
    of_heavy = features.measure(lexicon, Position(1, heavy), guesses)
    bounds = of_heavy + features.most_added_by(lexicon, light)[:, None]
    assert (features.measure(lexicon, root, guesses) <= bounds).all()

    chosen = heavy_first.best_guess(features, lexicon, root, guesses, policy.weights[0, 0])
    assert chosen == policy.rank(root, commit=False).guesses[0]
