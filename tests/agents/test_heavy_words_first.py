"""The short cut for a lone agent in a large weighted position chooses as measuring all would."""

import random

import numpy as np
import pytest

import evolve
from evolve.engine.lexicon import lexicon_of
from evolve.engine.positions import Frontier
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
    guesses = lexicon.options(lexicon.root, policy.words)

    heavy, light = np.split(lexicon.answers, [80])
    of_heavy = features.measure(lexicon, heavy, guesses)
    bounds = of_heavy + features.most_added_by(lexicon, light)[:, None]
    assert (features.measure(lexicon, lexicon.answers, guesses) <= bounds).all()

    chosen = policy.heavy_words_first(Frontier.at(lexicon.root))
    assert chosen == policy.rank(lexicon.root, commit=False).guesses[0]
