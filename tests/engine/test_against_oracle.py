"""The engine plays exactly the oracle's games."""

import math
import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evolve
from evolve.agents.baselines import BASELINES
from evolve.agents.usercode.code import Code
from evolve.engine.lexicon import lexicon_of
from evolve.engine.playing import Match, grow_trees
from evolve.games.feedback import tiles_of
from evolve.games.rules import Rules
from evolve.games.targets import Targets
from evolve.runs.solvers.lookup import find_solver
from tests import oracle
from tests.helpers import genes_of, random_formula, spelt

FAMILIES = ("classic", "letters", "overlap", "partition", "curve", "phased", "odds", "contents")
FAMILIES += ("value", "basic")
REAL_WORDS = evolve.load_game().guesses
# Families of near twins lose games, and tie often.
TWINS = [word for word in REAL_WORDS if word.endswith(("ight", "ills", "atch", "ests"))]
dice = st.integers(0, 2**32).map(random.Random)


def team_of(family, game, genes):
    reader = evolve.Genome(family=family, genes=genes[0]).representation(Code(), game)
    return reader.policy(lexicon_of(game), [reader.read(each) for each in genes])


def count_outcomes(policy, groups, boss=None, threads=1):
    return Match(policy.lexicon, groups, boss).play(policy, threads)


def random_game(dice, answers=30, weighted=0.4):
    kind = dice.choice(["real", "twins", "made up"])
    if kind == "made up":
        letters, length = dice.choice(["abc", "abñç", "абвгдежз"]), dice.choice([4, 5, 6, 8])
        words = ["".join(dice.choices(letters, k=length)) for _ in range(answers + 20)]
    else:
        twins = dice.sample(TWINS, 40) if kind == "twins" else []
        words = twins + dice.sample(REAL_WORDS, answers + 20 - len(twins))
    chosen = words[: dice.choice([1, 2, 3, answers // 2, answers, answers])]
    game = evolve.load_game(answers=chosen, guesses=words, hard=dice.random() < 0.4)
    return with_weights(dice, game) if dice.random() < weighted else game


def with_weights(dice, game):
    """Few values make ties, and the words off the list may have weights too, as in a live game."""
    values, off_list = dice.choice([[1, 2, 3], range(1, 2000)]), dice.random() < 0.5
    weights = (dice.choice(values) * (off_list or w in game.answers) for w in game.guesses)
    return replace(game, weights=tuple(weights))


def random_genes(dice, family):
    """Bounds and zeros make ties; a sign outside the usual range tests the short cuts."""

    def value(gene):
        usual = [dice.uniform(gene.low, gene.high)] * 4 + [gene.low, gene.high]
        return max(gene.limits[0], dice.choice([*usual, 0, -dice.random()]))

    return {gene.name: value(gene) for gene in genes_of(family)}


def random_genome(dice, family, game):
    opener = dice.choice([None, None, dice.choice(game.guesses)])
    pool = dice.choice([None, None, 12])
    return evolve.Genome(
        family=family, genes=random_genes(dice, family), opener=opener, probe_pool=pool
    )


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=30)
@given(dice)
def test_a_genome_plays_the_same_games_on_and_off_the_list(family, dice):
    game = random_game(dice)
    genome = random_genome(dice, family, game)
    player = oracle.genome_player(game, genome)
    expected = {word: player.play(word) for word in game.guesses}
    assert evolve.tree(genome, game=game, targets=game.guesses) == expected
    assert evolve.tree(genome, game=game) == {word: expected[word] for word in game.answers}


@pytest.mark.parametrize(
    ("family", "weighted"),
    [(f, False) for f in ("letters", "overlap", "partition", "curve", "contents", "value")]
    + [("basic", False), ("basic", True), ("partition", True), ("value", True)],
)
def test_large_positions_and_long_guess_lists_take_other_paths_to_the_same_games(family, weighted):
    dice = random.Random(family)
    game = evolve.load_game(
        answers=dice.sample(REAL_WORDS, 70), guesses=dice.sample(REAL_WORDS, 1100)
    )
    game = with_weights(dice, game) if weighted else game
    genes = {gene.name: dice.uniform(gene.low, gene.high) for gene in genes_of(family)}
    genome = evolve.Genome(family=family, genes=genes)
    player = oracle.genome_player(game, genome)
    assert evolve.tree(genome, game=game) == {word: player.play(word) for word in game.answers}


@pytest.mark.parametrize("name", oracle.BASELINE_SCORES)
@settings(max_examples=15)
@given(dice)
def test_a_baseline_plays_the_same_games(name, dice):
    game = random_game(dice, answers=80)
    player = oracle.baseline_player(game, name)
    expected = {word: player.play(word) for word in game.guesses}
    assert evolve.tree(name, game=game, targets=game.guesses) == expected


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=8)
@given(dice)
def test_a_population_in_one_walk_scores_as_its_agents_do_alone(family, dice):
    game = random_game(dice)
    genes = [random_genes(dice, family) for _ in range(4)]
    targets = dice.sample(game.guesses, min(30, len(game.guesses)))
    groups = [targets[::2], targets[1::2]]
    team = team_of(family, game, genes * 5)
    outcomes, probes, openers, _ = count_outcomes(
        team, [Targets.once_each(game, group) for group in groups], threads=dice.choice([1, 3])
    )
    for agent, own in enumerate(genes):
        player = oracle.genome_player(game, evolve.Genome(family=family, genes=own))
        for place, group in enumerate(groups):
            amount = player.weight if set(group) <= set(game.answers) else lambda word: 1
            assert probes[agent, place] == sum(amount(w) * player.probes_against(w) for w in group)
            assert game.guesses[openers[agent]] == player.choose(())
            expected = [
                sum(amount(word) for word in group if len(player.play(word)) == length)
                for length in range(1, game.rules.turns + 2)
            ]
            assert (
                outcomes[agent, place].tolist() == outcomes[agent + 4, place].tolist() == expected
            )


@pytest.mark.parametrize("exponent", [0, 0.8, 1, 2.5, math.inf])
@settings(max_examples=10)
@given(dice)
def test_the_score_against_the_boss_is_the_exact_expectation(exponent, dice):
    game = random_game(dice, weighted=0)
    genome = random_genome(dice, dice.choice(["classic", "contents"]), game)
    expected = pytest.approx(oracle.genome_player(game, genome).against_boss(exponent))
    assert evolve.compare(genome, game=game, boss=exponent).scores[0].mean == expected

    policy = find_solver(genome).policy(game)
    off_list = sorted(set(game.guesses) - set(game.answers))
    groups = [Targets.once_each(game, words) for words in (game.answers, off_list)]
    outcomes = count_outcomes(policy, groups, boss=exponent).outcomes
    assert outcomes[0, 0] @ [*game.rules.every_turn, game.rules.loss_cost] == expected


@settings(max_examples=20)
@given(dice)
def test_the_pattern_table_and_plain_feedback_agree_with_the_oracle(dice):
    lexicon = lexicon_of(random_game(dice))
    table = lexicon.patterns(lexicon.answers, lexicon.everything)
    for answer, row in zip(lexicon.words(lexicon.answers), table.tolist(), strict=True):
        for guess, pattern in zip(lexicon.game.guesses, row, strict=True):
            expected = oracle.feedback(guess, answer)
            assert tiles_of(pattern, lexicon.length) == evolve.feedback(guess, answer) == expected


def test_contents_in_positions_too_large_to_compare_pair_by_pair():
    dice = random.Random(1)
    words = ["".join(dice.choices("abcd", k=6)) for _ in range(260)]
    game = evolve.load_game(answers=words[:200], guesses=words)
    genome = evolve.Genome(family="contents", genes=random_genes(dice, "contents"))
    player = oracle.genome_player(game, genome)
    assert evolve.tree(genome, game=game) == {word: player.play(word) for word in game.answers}


def first_letters(bucket):
    return len(np.unique(bucket.letters[:, 0])) / 4


@settings(max_examples=10)
@given(dice)
def test_contents_with_a_statistic_of_one_s_own(dice):
    game = random_game(dice, weighted=0)
    fitness = evolve.fitness(
        family="contents", statistics=[first_letters], game=game, human_share=0
    )
    genome = fitness.genome([dice.uniform(gene.low, gene.high) for gene in fitness.genes])
    player = oracle.genome_player(
        game, genome, first_letters=lambda ws: len({w[0] for w in ws}) / 4
    )
    assert evolve.tree(genome, game=game) == {word: player.play(word) for word in game.answers}


@settings(max_examples=30)
@given(dice)
def test_a_formula_plays_the_same_games(dice):
    game, tree, bonus = random_game(dice), random_formula(dice), dice.choice([0, dice.random()])
    genome = evolve.Genome(family="formula", genes={"formula": spelt(tree), "win_bonus": bonus})
    player = oracle.formula_player(game, tree, bonus)
    expected = {word: player.play(word) for word in game.guesses}
    assert evolve.tree(genome, game=game, targets=game.guesses) == expected


@settings(max_examples=25)
@given(dice)
def test_search_finds_the_least_expected_cost_where_it_is_broad_enough_to_try_all(dice):
    words = dice.sample([word for word in TWINS if word.endswith(dice.choice(["t", "s"]))], 9)
    game = evolve.load_game(answers=words, guesses=dice.sample(REAL_WORDS, 3))
    game = with_weights(dice, game)
    best = min(evolve.compare("search", game=game, opener=w).scores[0].mean for w in game.guesses)
    assert best == pytest.approx(oracle.least_cost(game))


@pytest.mark.parametrize(
    "solver", ["search", "most-parts", "minimax", "expected-size", "partition"]
)
def test_equal_weights_take_the_weighted_paths_to_the_same_games(solver):
    game = evolve.load_game(answers=REAL_WORDS[::30], guesses=REAL_WORDS[::7])
    equal = replace(game, weights=(1,) * len(game.guesses))
    assert evolve.tree(solver, game=equal) == evolve.tree(solver, game=game)


def test_entropy_by_weight_among_more_words_than_patterns():
    dice = random.Random(2)
    words = ["".join(dice.choices("abcde", k=4)) for _ in range(170)]
    game = with_weights(dice, evolve.load_game(answers=words[:140], guesses=words))
    player = oracle.baseline_player(game, "entropy")
    assert evolve.tree("entropy", game=game) == {word: player.play(word) for word in game.answers}


def first_letter(view):
    return view.guesses[:, 0].astype(int) % 3 - (view.turn == 2)


def shared_ending(view):
    return np.isin(view.guesses[:, -1], view.candidates[:, -1]) / 4


@pytest.mark.parametrize("features", [[first_letter], [shared_ending, first_letter]])
@pytest.mark.parametrize("family", ["letters", "curve"])
@settings(max_examples=8)
@given(dice)
def test_features_of_one_s_own_of_the_word_or_of_the_position(family, features, dice):
    game = random_game(dice, weighted=0)
    twins = {
        "first_letter": lambda word, _, turn: game.alphabet.index(word[0]) % 3 - (turn == 2),
        "shared_ending": lambda word, left, _: Fraction(any(w[-1] == word[-1] for w in left), 4),
    }
    own = {feature.__name__: twins[feature.__name__] for feature in features}
    fitness = evolve.fitness(family=family, features=features, game=game, human_share=0)
    genes = [[dice.uniform(gene.low, gene.high) for gene in fitness.genes] for _ in range(3)]
    players = [oracle.genome_player(game, fitness.genome(each), own) for each in genes]
    costs = [np.mean([oracle.cost(p.play(word)) for word in game.guesses]) for p in players]
    assert fitness(genes, targets=game.guesses) == pytest.approx(costs)
    expected = {word: players[0].play(word) for word in game.guesses}
    assert evolve.tree(fitness.genome(genes[0]), game=game, targets=game.guesses) == expected


with_other_turns = pytest.mark.parametrize("turns", [1, 2, 3, 10])
in_both_modes = pytest.mark.parametrize("hard", [False, True])


def long_game(dice, rules):
    """Words that differ in one letter can only be tried one by one, which uses many turns."""
    words = [word for word in TWINS if word.endswith("ills")] + dice.sample(TWINS, 10)
    return replace(evolve.load_game(answers=words, guesses=words), rules=rules)


def game_under(dice, rules, **options):
    if dice.random() < 0.4:
        return long_game(dice, rules)
    return replace(random_game(dice, **options), rules=rules)


def played_paths(policy, game):
    lexicon = policy.lexicon
    (tree,) = grow_trees(policy, lexicon.everything)
    return {
        word: lexicon.words(np.array(path))
        for word, path in zip(game.guesses, tree.paths, strict=True)
    }


def mean_cost(policy, game, boss=None):
    outcomes = count_outcomes(policy, [Targets.once_each(game, game.answers)], boss=boss).outcomes
    ends = outcomes[0, 0]
    return ends @ [*game.rules.every_turn, game.rules.loss_cost] / ends.sum()


def assert_same_games(policy, player, game):
    expected = {word: player.play(word) for word in game.guesses}
    assert played_paths(policy, game) == expected
    costs = [oracle.cost(expected[word], game.rules) for word in game.answers]
    weights = [player.weight(word) for word in game.answers]
    assert mean_cost(policy, game) == pytest.approx(np.average(costs, weights=weights))


@with_other_turns
@in_both_modes
@settings(max_examples=6)
@given(dice)
def test_a_baseline_plays_the_same_games_with_other_turns(turns, hard, dice):
    game = game_under(dice, Rules(turns, hard))
    name = dice.choice(list(oracle.BASELINE_SCORES))
    assert_same_games(BASELINES[name](lexicon_of(game)), oracle.baseline_player(game, name), game)


@with_other_turns
@pytest.mark.parametrize("family", ["letters", "phased", "contents"])
@settings(max_examples=3)
@given(dice)
def test_a_genome_plays_the_same_games_with_other_turns(turns, family, dice):
    game = game_under(dice, Rules(turns, hard=dice.random() < 0.5))
    genes = random_genes(dice, family)
    policy = team_of(family, game, [genes])
    player = oracle.genome_player(game, evolve.Genome(family=family, genes=genes))
    assert_same_games(policy, player, game)


@with_other_turns
@in_both_modes
@settings(max_examples=5)
@given(dice)
def test_the_score_against_the_boss_with_other_turns(turns, hard, dice):
    game = game_under(dice, Rules(turns, hard), weighted=0)
    exponent = dice.choice([0, 1, 2.5, math.inf])
    expected = oracle.baseline_player(game, "entropy").against_boss(exponent)
    policy = BASELINES["entropy"](lexicon_of(game))
    assert mean_cost(policy, game, boss=exponent) == pytest.approx(expected)


@in_both_modes
@settings(max_examples=8)
@given(dice)
def test_search_finds_the_least_cost_under_each_number_of_turns_in_turn(hard, dice):
    """One process plays the same lists under each, so a cache that ignored the rules would show."""
    ending = dice.choice(["ight", "ills", "s"])
    words = dice.sample([word for word in TWINS if word.endswith(ending)], 9)
    lists = evolve.load_game(answers=words, guesses=dice.sample(REAL_WORDS, 3))
    if dice.random() < 0.5:
        lists = with_weights(dice, lists)
    for turns in (10, 1, 3, 2):
        game = replace(lists, rules=Rules(turns, hard))
        best = min(
            mean_cost(find_solver("search", word).policy(game), game) for word in game.guesses
        )
        assert best == pytest.approx(oracle.least_cost(game))
