"""The trees in results/trees are legal strategies, with the totals that records.csv claims."""

import gzip
from operator import attrgetter
from pathlib import Path

import pytest
import recipes
import records

import evolve
from evolve.runs.solvers.scores import best_known_total
from tests import oracle

ROOT = Path(__file__).parents[1]
ROWS = {Path(row.tree).name: row for row in recipes.table("records").itertuples()}
QUICK_TO_GROW = ["mastermind-4x6", "mastermind-4x7", "mastermind-4x9", "mini-nerdle", "original"]


def games_of(tree):
    return [line.split(",") for line in gzip.decompress(tree.read_bytes()).decode().split()]


def replay(games, game):
    """Return the total, if the games are those of one strategy that wins them all by the rules."""
    assert sorted(guesses[-1] for guesses in games) == sorted(game.answers), "not every answer"
    legal = set(game.guesses)
    chosen = {}
    with oracle.under(game.rules):
        for guesses in games:
            assert len(guesses) <= game.rules.turns, "a loss"
            clues = ()
            for guess in guesses:
                assert guess in legal and oracle.is_legal(guess, clues, game.rules), "illegal"
                assert chosen.setdefault(clues, guess) == guess, "it knows the answer"
                clues = (*clues, (guess, oracle.feedback(guess, guesses[-1])))
    return sum(map(len, games))


def test_the_package_s_best_known_totals_are_the_least_in_the_records():
    least = {}
    for row in ROWS.values():
        if "one-step" not in row.source:
            game = evolve.load_game(row.lists, hard="--hard" in row.command)
            least[game] = min(row.total, row.best_known, least.get(game, row.total))
    assert {game: best_known_total(game) for game in least} == least and len(least) > 10


@pytest.mark.slow
@pytest.mark.parametrize("name", ROWS)
def test_a_tree_has_its_published_total(name):
    row = ROWS[name]
    game = evolve.load_game(row.lists, hard="--hard" in row.command)
    assert replay(games_of(ROOT / row.tree), game) == row.total
    assert row.losses == 0
    assert row.total >= row.best_known or not row.proven


def test_the_replay_refuses_a_tree_that_cheats():
    games = games_of(ROOT / ROWS["original.txt.gz"].tree)
    with pytest.raises(AssertionError, match="knows the answer"):
        replay([[games[0][0], games[0][-1]], *games[1:]], evolve.load_game())
    with pytest.raises(AssertionError, match="illegal"):
        replay(games, evolve.load_game(hard=True))


def test_every_tree_has_a_row_and_every_row_a_recipe():
    assert {path.name for path in (ROOT / "results" / "trees").iterdir()} == set(ROWS)
    stated = attrgetter("lists", "solver", "command", "best_known", "source", "proven")
    assert list(map(stated, ROWS.values())) == list(map(stated, records.RECORDS))


def test_a_tree_of_equations_asks_for_its_lists(cli):
    assert "lists such as nerdle" in cli("compare", ROOT / ROWS["mini-nerdle.txt.gz"].tree).err


@pytest.mark.slow
@pytest.mark.parametrize("name", QUICK_TO_GROW)
def test_a_command_prints_its_tree(cli, name):
    row = ROWS[f"{name}.txt.gz"]
    printed = cli(*row.command.split()[1:]).out
    assert [line.split(",") for line in printed.split()] == games_of(ROOT / row.tree)
