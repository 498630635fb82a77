import json
from pathlib import Path

import pandas as pd
import pytest

import evolve


@pytest.fixture(scope="module")
def game(small):
    return evolve.load_game(answers=small["answers"], guesses=small["guesses"])


def test_phased_loses_three_guesses_to_search_in_three_positions():
    found = evolve.diff("phased", "search")
    lost = {tuple(at.guesses): at.difference for at in found.positions if at.difference}
    assert (found.difference, found.opener_difference) == (3, 0)
    assert sum(lost.values()) == 3 and {("nidor", "rownd"), ("micro", "mucho")} <= set(lost)


@pytest.mark.parametrize("options", [{}, {"boss": 0.8}], ids=["plain", "boss"])
@pytest.mark.parametrize("pair", [("classic", "entropy"), ("random", "champion")], ids=str)
def test_the_parts_sum_to_the_difference_in_totals(game, pair, options):
    found = evolve.diff(*pair, game=game, **options)
    first, second = evolve.compare(*pair, game=game, **options).scores
    (aligned,) = evolve.compare(pair[1], game=game, opener=first.opener, **options).scores
    assert found.opener_difference == pytest.approx(aligned.total - second.total)
    parts = sum(at.difference for at in found.positions)
    assert parts == pytest.approx(first.total - aligned.total, abs=1e-5)


def test_a_tree_keeps_its_own_opener(game):
    found = evolve.diff("classic", evolve.tree("entropy", game=game), game=game)
    (start,) = found.positions
    assert (start.rows, start.difference, found.opener_difference) == ([], found.difference, 0)


def test_the_commands_give_the_opener_s_worth(cli):
    assert "The opener is -74 of that" in cli("diff", "phased", "entropy", "--csv", "d.csv").out
    assert pd.read_csv(Path("d.csv")).difference.sum() == -23
    (row,) = json.loads(cli("compare", "phased", "--json").out)["scores"]
    assert (row["versus_entropy"]["opener"], row["versus_entropy"]["after_opener"]) == (-74, -23)
