import json
from pathlib import Path

import pytest

import evolve


def test_solve_shows_the_published_trace(cli):
    (trace,) = json.loads(cli("solve", "MOUNT", "frequency", "--json").out)["traces"]
    assert trace["guesses"] == ["soare", "would", "young", "count", "mount"]
    assert [turn["before"] for turn in trace["turns"]] == [2315, 87, 13, 2, 1]


def test_solve_takes_three_solvers_by_default_and_words_off_the_list(cli):
    traces = json.loads(cli("solve", "balsa", "--json").out)["traces"]
    assert [trace["solver"] for trace in traces] == ["entropy", "champion", "random"]
    assert traces[0]["guesses"][-1] == "balsa"
    assert "full dictionary" in cli("solve", "balsa").out
    assert "not in the word list" in cli("solve", "qqqqq").err


def test_patterns_match_the_published_figures(cli):
    split = json.loads(cli("patterns", "trace", "--all", "--plot=p.png", "--json").out)
    assert (split["buckets"], split["largest"], split["singletons"]) == (150, 246, 32)
    left = {exponent: round(words, 2) for exponent, words in split["remaining_by_exponent"].items()}
    assert (left["0"], left["1"], left["inf"]) == (15.43, 74.02, 246)
    assert round(split["expected_remaining"], 2) == 74.02
    assert (len(split["sizes"]), sum(split["sizes"].values())) == (243, 2315)
    assert Path("p.png").stat().st_size
    assert cli("patterns", "trace", "--all").out.count("TRACE") == 244


def test_the_best_openers(cli):
    openers = json.loads(cli("patterns", "--json").out)["openers"]
    assert [opener["word"] for opener in openers[:3]] == ["soare", "roate", "raise"]


def review(cli, words):
    return json.loads(cli("review", *words.split(), "--solver=entropy", "--json").out)


@pytest.mark.parametrize(
    ("words", "score"),
    [
        ("crane", 1),
        ("fuzzy crane moist mount", 4),
        ("fuzzy crane moist mount mount", 4),
        ("salet balms balsa", 3),
        ("batch catch hatch latch match patch watch", 8),
    ],
)
def test_skill_and_luck_account_for_the_whole_score(cli, words, score):
    found = review(cli, words)
    assert found["expected"] == pytest.approx(8020 / 2315)
    assert (
        found["score"] == score == pytest.approx(found["expected"] - found["skill"] - found["luck"])
    )
    assert "skill" in cli("review", *words.split()).out


def test_an_opener_s_skill_is_its_cost_over_all_answers(cli):
    forced = evolve.compare("entropy", opener="fuzzy").scores[0].mean
    assert review(cli, "fuzzy mount")["turns"][0]["skill"] == pytest.approx(8020 / 2315 - forced)


def test_playing_as_the_solver_does_is_neither_skill_nor_blunder(cli):
    turns = review(cli, " ".join(evolve.tree("entropy", targets=["joker"])["joker"]))["turns"]
    assert all(turn["skill"] == 0 and turn["guess"] == turn["solver_guess"] for turn in turns)
