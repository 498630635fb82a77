import json

import pandas as pd
import pytest

import evolve
from evolve.games.suites import TEST_SERIES, suite


def test_the_test_series_is_fixed_for_good():
    games = suite(TEST_SERIES, 3)
    assert [(len(game.answers), game.digest[:8]) for game in games] == [
        (3207, "66cc0b47"),
        (1924, "fe3c97a4"),
        (2258, "bebac2af"),
    ]
    assert suite(TEST_SERIES, 2) == games[:2] and len(games[0].guesses) == 14855


def test_training_validation_and_test_lists_differ():
    def lists(seed):
        settings = {"games": {"suite": 2}, "validation": {"suite": 2}, "human_share": 0}
        curriculum = evolve.fitness(seed=seed, **settings)._assembly.curriculum
        assert [task.share for task in curriculum.training] == [0.5, 0.5]
        return [
            {task.targets for task in part} for part in (curriculum.training, curriculum.validation)
        ]

    (training, validation), (other_training, other_validation) = lists(1), lists(2)
    tests = {game.answers for game in suite(TEST_SERIES, 2)}
    assert len(training | other_training | validation | tests) == 8
    assert validation == other_validation


@pytest.mark.slow
def test_a_suite_pairs_solvers_by_list(cli):
    command = ["compare", "most-parts", "entropy", "search", "--suite", "2"]
    document = json.loads(cli(*command, "--json", "--csv=t.csv", "--plot=t.png").out)
    ours, entropy, search = document["scores"]
    totals = [evolve.compare("most-parts", game=g).scores[0].total for g in suite(TEST_SERIES, 2)]
    assert ours["totals"] == totals and search["totals"] == document["search"]
    assert ours["versus_search"]["mean"] == (ours["total"] - search["total"]) / 2
    assert (entropy["closed"], search["closed"], search["versus_entropy"]["lists_better"]) == (
        0,
        1,
        2,
    )
    assert pd.read_csv("t.csv").total[0] == sum(totals)
    assert "2 test lists" in cli(*command).out
