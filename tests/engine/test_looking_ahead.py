"""SOLVER@N and played-out openers, against the oracle and against the agent alone."""

import gc
import random
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

import evolve
from evolve.analysis.frames.size_curves import size_curves, without_sizes
from evolve.engine.graph import GRAPH_BYTES, shared_graph
from evolve.engine.lexicon import lexicon_of
from evolve.engine.lookahead import LookAhead
from evolve.engine.positions import Frontier
from evolve.games.rules import Rules
from evolve.runs.solvers.lookup import find_solver
from tests import oracle
from tests.engine.test_against_oracle import FAMILIES, dice, random_game, random_genes
from tests.engine.test_against_oracle import random_genome as any_genome
from tests.helpers import genes_of

SMALL = evolve.load_game("mastermind-4x5")
SOME_WORDS = evolve.load_game(answers=evolve.load_game().answers[::6])


def total(solver, game=SMALL, **options):
    return sum(map(len, evolve.tree(solver, game=game, **options).values()))


def other_rules(dice, game):
    turns = dice.choice([3, 4, 6])
    if game.hard or dice.random() < 0.4:
        return replace(game, rules=Rules(turns, game.hard))
    return replace(game, rules=Rules(turns + 1, feedback="counts", consistent=dice.random() < 0.3))


@pytest.mark.parametrize("family", [*FAMILIES, "clues"])
@settings(max_examples=8)
@given(dice)
def test_a_look_ahead_costs_what_trying_every_option_does(family, dice):
    game = other_rules(dice, random_game(dice, answers=20))
    if family == "clues":
        genes = evolve.Genome.load("mastermind").genes
        genome = evolve.Genome(family=family, genes=genes)
    else:
        genome = any_genome(dice, family, game)
    breadth = dice.choice([2, 3, 4])
    penalty = dice.choice([game.rules.loss_cost, 30.5])
    ahead = genome.model_copy(update={"look_ahead": breadth, "loss_penalty": penalty})
    weight = oracle.weigher(game)

    def cost(solver):
        paths = evolve.tree(solver, game=game).items()
        turns = game.rules.turns
        return sum(weight(w) * (len(path) if len(path) <= turns else penalty) for w, path in paths)

    with oracle.under(game.rules):
        expected = oracle.cost_looking_ahead(oracle.genome_player(game, genome), breadth, penalty)
    assert cost(ahead) == expected <= cost(genome)


@pytest.mark.parametrize("lists", ["mastermind-3x5", "mastermind-4x4"])
def test_value_plays_mastermind_as_the_oracle_does(lists):
    game = evolve.load_game(lists)
    genome = evolve.Genome(family="value", genes=random_genes(random.Random(lists), "value"))
    with oracle.under(game.rules):
        player = oracle.genome_player(game, genome)
        assert evolve.tree(genome, game=game) == {word: player.play(word) for word in game.answers}


@pytest.mark.parametrize(
    "solver", ["entropy", "minimax", "frequency", "classic", "overlap", "formula", "live", "value"]
)
def test_a_shipped_solver_gains_by_looking_ahead_and_one_guess_is_itself(solver):
    assert evolve.tree(f"{solver}@1", game=SOME_WORDS) == evolve.tree(solver, game=SOME_WORDS)
    assert total(f"{solver}@4", SOME_WORDS) <= total(solver, SOME_WORDS)
    if solver != "frequency":
        assert total(f"{solver}@12") < total(solver)


def vowels(view):
    return np.isin(view.guesses, [0, 4, 8, 14, 20]).mean(axis=1) * len(view.candidates)


def variety(bucket):
    return len(np.unique(bucket.letters))


class Mix(evolve.Family):
    genes = 1

    def score(self, genome, options):
        return genome[0] * options["singletons"] + options["letter_frequency"]


@pytest.mark.parametrize(
    "keys",
    [
        {"family": "classic", "features": [vowels]},
        {"family": "partition", "features": [vowels]},
        {"family": "contents", "statistics": [variety]},
        {"family": "formula", "statistics": [variety]},
        {"family": Mix},
    ],
    ids=["letters", "buckets", "contents", "formula", "family"],
)
def test_a_users_code_guides_a_look_ahead_in_a_team_as_it_does_alone(keys):
    game = evolve.load_game(answers=SOME_WORDS.answers, guesses=SOME_WORDS.answers)
    small = {"game": game, "population": 4, "generations": 1, "human_share": 0, "report": False}
    run = evolve.run(look_ahead=3, opener="@2", **keys, **small)
    assert (run.champion.look_ahead, run.champion.opener) == (3, "@2")
    ahead = total(run.folder, game)
    assert ahead == round(run.champion.provenance["fitness"] * len(game.answers))
    assert total(f"{run.folder}@40", game) <= ahead < total(f"{run.folder}@1", game)


def test_a_team_scores_as_its_agents_do_alone_whatever_the_threads_or_the_graph():
    keys = {"family": "value", "look_ahead": 3, "opener": "@3"}
    dice = random.Random(1)
    genes = [{g.name: dice.uniform(g.low, g.high) for g in genes_of("value")} for _ in range(20)]
    alone = [total(evolve.Genome(genes=each, **keys)) for each in genes]
    assert len(set(alone)) > 5
    try:
        for threads, size in [(1, GRAPH_BYTES), (3, GRAPH_BYTES), (2, 200_000)]:
            shared_graph.size = size
            shared_graph.clear()
            fitness = evolve.fitness(game=SMALL, threads=threads, **keys)
            assert (fitness(genes) * len(SMALL.answers)).round().tolist() == alone
    finally:
        shared_graph.size = GRAPH_BYTES
        shared_graph.clear()


@pytest.mark.parametrize("solver", ["entropy", "classic", "formula"])
def test_a_played_out_opener_is_the_first_of_the_best_that_the_solver_suggests(solver):
    suggested = evolve.hint(solver=solver, game=SOME_WORDS, opener="@1", top=6).suggestions
    totals = {each.word: total(solver, SOME_WORDS, opener=each.word) for each in suggested}
    (score,) = evolve.compare(solver, game=SOME_WORDS, opener="@6").scores
    assert (score.opener, score.total) == min(totals.items(), key=lambda pair: pair[1])
    hinted = evolve.hint(solver=f"{solver}@3", game=SOME_WORDS, opener="@6")
    assert hinted.suggestions[0].word == score.opener and "played out" in hinted.reason


@pytest.mark.parametrize("solver", ["entropy", "champion", "search@1"])
def test_openers_that_are_alike_count_once(solver):
    kinds = ["1111", "1112", "1122", "1123", "1234"]
    best = min(total(solver, opener=word) for word in kinds)
    assert total(solver, opener="@5") == best == total(solver, opener="@1000")


@pytest.mark.parametrize("solver", ["search@1", "search@4", "value", "entropy@4"])
def test_what_a_process_has_played_under_other_rules_changes_no_game(solver):
    usual = evolve.load_game("mastermind-4x6")
    short = evolve.load_game("mastermind-4x6", turns=5)
    shared_graph.clear()
    fresh = evolve.tree(solver, game=short)
    shared_graph.clear()
    evolve.tree(solver, game=usual)
    assert evolve.tree(solver, game=short) == fresh


def test_a_game_that_is_no_longer_played_frees_its_table():
    game = evolve.load_game("mastermind-3x7")
    evolve.compare("value", "classic", "overlap", "entropy@2", "safe", game=game)
    table = weakref.ref(lexicon_of(game).table)
    lexicon_of.cache_clear()
    gc.collect()
    assert table() is None


@pytest.mark.slow
def test_clues_can_score_the_most_guesses_that_may_be_listed():
    dice = random.Random(1)
    words = {"".join(dice.choices("abcdefghij", k=7)) for _ in range(4000)}
    guide = find_solver("mastermind").policy(evolve.load_game(answers=words))
    search = LookAhead(guide, 1000, range(10))
    assert len(search.moves_in(search.prepared(Frontier.at(guide.lexicon.root)), 1).guesses) == 334


@pytest.mark.parametrize("solver", ["entropy", "letters", "formula"])
def test_a_solvers_own_opener_is_played_out_even_if_a_rule_chose_it(solver):
    weights = {"batch": 1, "catch": 2, "hatch": 3, "mound": 90, "latch": 1}
    game = evolve.load_game(weights=weights, turns=1)
    assert evolve.compare(solver, game=game, opener="@2").scores[0].opener == "mound"


def test_hints_follow_the_tree():
    tree = evolve.tree("entropy@5", game=SMALL)
    for word in SMALL.answers[::60]:
        rows = []
        for guess in tree[word]:
            assert evolve.hint(*rows, solver="entropy@5", game=SMALL).suggestions[0].word == guess
            tiles = SMALL.clue(guess, word).tiles
            rows.append(f"{guess}={tiles.count('G')},{tiles.count('Y')}")


def test_a_loss_penalty_changes_the_play_and_not_the_scoring():
    hard = evolve.load_game(hard=True)
    options = {"game": hard, "opener": "salet"}
    (usual,) = evolve.compare("search@100", **options).scores
    (careful,) = evolve.compare("search@100", loss_penalty=1000, **options).scores
    assert usual.losses and usual.total < careful.total
    assert (careful.total, careful.losses) == (8122, 0)  # Selby's optimum


def test_a_champion_keeps_a_loss_penalty_only_if_it_has_a_use_for_it():
    small = {"game": SMALL, "population": 4, "generations": 1, "report": False}
    assert evolve.run(loss_penalty=30, **small).champion.loss_penalty is None
    assert evolve.run(look_ahead=2, **small).champion.loss_penalty is None
    run = evolve.run(look_ahead=2, loss_penalty=30, **small)
    run.champion.save("kept.json")
    kept = evolve.Genome.load("kept.json")
    assert (kept.look_ahead, kept.loss_penalty) == (2, 30)
    assert run.summary["baseline"]["total"] == total("entropy@2")


def test_a_table_of_games_has_its_own_opener():
    tables = [{"name": "forced", "opener": "1111"}, {"name": "free", "opener": "@1"}]
    run = evolve.run(
        game=SMALL, opener="@3", games=tables, population=4, generations=1, report=False
    )
    games = run.summary["games"]
    assert games["forced"]["champion"]["opener"] == games["forced"]["baseline"]["opener"] == "1111"
    assert games["free"]["baseline"]["total"] == total("entropy")
    means = [each["champion"]["mean"] for each in games.values()]
    assert run.champion.provenance["fitness"] == pytest.approx(np.mean(means))
    assert run.champion.opener == "@3"


def test_a_solver_that_plays_out_its_openers_says_so_where_it_is_scored(caplog):
    rows = evolve.compare("value", "entropy", game=SMALL).rows
    assert [row.get("openers_tried") for row in rows] == [4, None]
    assert "value plays out its 4 best openers" in caplog.text
    caplog.clear()
    evolve.compare("value", "entropy", game=SMALL, opener="@4")
    assert "plays out" not in caplog.text


def test_a_path_that_exists_is_a_path():
    evolve.Genome.load("classic").save("mine@4")
    assert evolve.tree("./mine@4", game=SOME_WORDS) == evolve.tree("classic", game=SOME_WORDS)
    assert total(Path("mine@4@3").absolute(), SOME_WORDS) == total("classic@3", SOME_WORDS)


@pytest.mark.parametrize(
    ("solver", "options", "cause"),
    [
        ("entropy@0", {}, "1 to 1,000 guesses"),
        ("entropy@1001", {}, "1 to 1,000 guesses"),
        ("entropy", {"opener": "@0"}, "1 to 1,000 openers"),
        ("random@2@3", {}, "cannot look ahead"),
        ("random", {"opener": "@3"}, "cannot look ahead"),
        (lambda state: state.candidates[0], {"opener": "@3"}, "cannot look ahead"),
        ("entropy", {"loss_penalty": 30}, "a loss penalty is for"),
        ("safe", {"loss_penalty": 30}, "a loss penalty is for"),
        ("search", {"loss_penalty": 10.5}, "at least 11"),
        ("search", {"loss_penalty": "20"}, "must be a number"),
        ("search", {"opener": "@x"}, "search: .* give the number of openers"),
        ("search", {"loss_penalty": 3}, "losing would beat winning"),
        ("search", {"loss_penalty": float("nan")}, "losing would beat winning"),
        ("search", {"loss_penalty": float("inf")}, "at most 1,000,000"),
    ],
)
def test_what_cannot_be_done_is_refused(solver, options, cause):
    with pytest.raises(evolve.EvolveError, match=cause):
        evolve.compare(solver, game=SMALL, **options)


@pytest.mark.parametrize(
    ("lists", "cause"),
    [
        ("mastermind-5x9", "59,049 codes, past the limit of 50,000"),
        ("mastermind-2x6", "3 to 8 slots"),
        ("mastermind-4x11", "2 to 10 colours"),
    ],
)
def test_a_size_past_the_limits_is_refused(lists, cause):
    with pytest.raises(evolve.EvolveError, match=cause):
        evolve.load_game(lists)


def test_ten_colours_are_the_ten_digits_and_the_largest_sizes_need_counts():
    assert evolve.load_game("mastermind-3x10").answers == tuple(f"{n:03}" for n in range(1000))
    with pytest.raises(evolve.EvolveError, match="400,000,000 pairs"):
        evolve.load_game("mastermind-5x8", feedback="tiles")


def test_the_genes_of_value_are_drawn_as_six_curves_and_a_bonus():
    names = [gene.name for gene in genes_of("value")]
    curves = size_curves("value", names)
    assert (len(curves), curves[0].name) == (6, "cost_per_word")
    assert without_sizes(names, curves) == ["win_bonus"]
