"""Counts, consistent guesses and the family `clues`, against the oracle and published figures."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings

import evolve
from evolve.agents.baselines import BASELINES
from evolve.agents.families.clues import Clues
from evolve.engine.lexicon import lexicon_of
from evolve.games.rules import Rules
from evolve.runs.solvers.lookup import find_solver
from tests import oracle
from tests.engine.test_against_oracle import (
    TWINS,
    assert_same_games,
    dice,
    mean_cost,
    random_game,
    random_genes,
)

OTHER_RULES = [
    Rules(turns=10, feedback="counts"),
    Rules(turns=4, feedback="counts", consistent=True),
    Rules(consistent=True),
]


def game_under(dice, rules):
    if dice.random() < 0.4:
        codes = evolve.load_game(dice.choice(["mastermind-4x3", "mastermind-5x2"]))
        return replace(codes, rules=rules)
    return replace(random_game(dice), rules=rules)


@pytest.mark.parametrize("rules", OTHER_RULES, ids=str)
@settings(max_examples=8)
@given(dice)
def test_a_baseline_plays_the_same_games(rules, dice):
    game = game_under(dice, rules)
    name = dice.choice(list(oracle.BASELINE_SCORES))
    evolve.tree(name, game=replace(game, rules=Rules()))  # so a cache that ignored rules would show
    with oracle.under(rules):
        player = oracle.baseline_player(game, name)
        assert_same_games(BASELINES[name](lexicon_of(game)), player, game)


@pytest.mark.parametrize("rules", OTHER_RULES, ids=str)
@pytest.mark.parametrize("family", ["letters", "overlap", "phased", "contents"])
@settings(max_examples=3)
@given(dice)
def test_a_genome_plays_the_same_games(rules, family, dice):
    game = game_under(dice, rules)
    genome = evolve.Genome(family=family, genes=random_genes(dice, family))
    evolve.tree(genome, game=replace(game, rules=Rules()))
    with oracle.under(rules):
        player = oracle.genome_player(game, genome)
        expected = {word: player.play(word) for word in game.guesses}
    assert evolve.tree(genome, game=game, targets=game.guesses) == expected


@pytest.mark.parametrize("rules", [*OTHER_RULES, Rules(), Rules(hard=True)], ids=str)
@settings(max_examples=8)
@given(dice)
def test_clues_plays_the_same_games(rules, dice):
    game = game_under(dice, rules)
    genes = {
        g.name: dice.choice([g.low, g.high, dice.uniform(g.low, g.high)])
        for g in Clues.usual_genes("clues", game.length)
    }
    genome = evolve.Genome(family="clues", genes=genes, probe_pool=dice.choice([None, 12]))
    with oracle.under(rules):
        player = oracle.genome_player(game, genome)
        expected = {word: player.play(word) for word in game.guesses}
    assert evolve.tree(genome, game=game, targets=game.guesses) == expected


@pytest.mark.parametrize("rules", OTHER_RULES, ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_search_finds_the_least_cost(rules, seed):
    words = random.Random(seed).sample(TWINS, 12)
    game = replace(evolve.load_game(answers=words[:9], guesses=words), rules=rules)
    best = min(mean_cost(find_solver("search", word).policy(game), game) for word in game.guesses)
    with oracle.under(rules):
        assert best == pytest.approx(oracle.least_cost(game))


def test_clues_with_no_factors_is_phased_and_takes_any_length():
    as_clues = evolve.Genome(family="clues", genes=evolve.Genome.load("phased").genes)
    assert evolve.tree(as_clues) == evolve.tree("phased")
    four_slots = evolve.run("mastermind", population=4, generations=1, report=False).champion
    (score,) = evolve.compare(four_slots, game=evolve.load_game("mini-nerdle")).scores
    assert score.losses == 0


@pytest.mark.parametrize(
    ("lists", "solver", "opener", "total"),
    [
        ("mastermind-4x6", "most-parts", None, 5668),  # Kooi
        ("mastermind-4x6", "minimax", None, 5801),  # Knuth
        ("mastermind-4x6", "search@150", "1123", 5625),  # Koyama and Lai
        ("mini-nerdle", "search", None, 544),
    ],
)
def test_published_totals(lists, solver, opener, total):
    games = evolve.tree(solver, game=evolve.load_game(lists), opener=opener)
    assert sum(map(len, games.values())) == total


@pytest.mark.parametrize(
    ("lists", "count"),
    [("bulls-and-cows", 5040), ("primel", 8363), ("nerdle", 17_723), ("dictionary", 12_972)],
)
def test_a_list_has_its_published_size(lists, count):
    game = evolve.load_game(lists)
    assert (len(set(game.answers)), game.guesses, game.lists) == (count, game.answers, lists)


def test_mini_nerdle_is_every_true_equation_of_six_symbols():
    operations = {"+": Fraction.__add__, "-": Fraction.__sub__}
    operations |= {"*": Fraction.__mul__, "/": Fraction.__truediv__}
    equations = []
    for first, second, sign in product(range(1, 100), range(1, 100), operations):
        value = operations[sign](Fraction(first), Fraction(second))
        if value >= 0 and value.denominator == 1:
            equations.append(f"{first}{sign}{second}={value}")
    assert evolve.load_game("mini-nerdle").answers == tuple(
        sorted(e for e in equations if len(e) == 6)
    )


@pytest.mark.parametrize("solver", ["search", "entropy", "champion", "safe", "mastermind"])
def test_a_consistent_guess_need_not_be_an_answer(solver):
    answers = ["batch", "catch", "hatch", "latch", "match", "patch", "watch"]
    game = evolve.load_game(answers=answers, guesses=["fuzzy", "blimp"], consistent=True)
    (score,) = evolve.compare(solver, game=game, opener="fuzzy").scores
    assert (score.total, score.losses) == (24, 0)
    assert evolve.hint("fuzzy=BBBBB", solver=solver, game=game).suggestions[0].word == "blimp"
    after = evolve.hint("fuzzy=BBBBB", "blimp=BBBBB", solver=solver, game=game)
    assert sorted(each.word for each in after.suggestions) == ["catch", "hatch", "watch"]
