"""Rows as the players of each game write them."""

import io

import pytest

import evolve
from evolve.games.notation import feedback_text, parse_clue, parse_feedback

MASTERMIND = evolve.load_game("mastermind-4x6")
NERDLE = evolve.load_game("mini-nerdle")


@pytest.mark.parametrize(
    ("lists", "row", "remaining"),
    [
        ("mastermind-4x6", "3345=⬛⬛⬜⬜", 5),
        ("mini-nerdle", "4*7=28=⬛⬛⬛🟩⬛🟪", 5),
        ("mini-nerdle", "4*7=28=BBBGBP", 5),
        ("bulls-and-cows", "0527=1A2B", 216),
    ],
)
def test_a_game_s_own_notation_leaves_the_right_words(lists, row, remaining):
    found = evolve.hint(row, game=evolve.load_game(lists), solver="entropy")
    assert found.remaining == remaining


@pytest.mark.parametrize(
    "typed",
    [
        *("⬛⬜⬜", "⚫⚪⚪", "●○○", "○ ● ○ .", "■□□", "🔴⚪⚪", "⬛\ufe0f⚪\ufe0f⬜\ufe0f"),
        *("BWW", "wbw-", "1B2W", "2w 1b", "B1W2", "1 black, 2 white", "black: 1 white: 2"),
        *("1A2B", "1a 2b", "A1B2", "1B2C", "BCC", "1 bull and 2 cows", "1S2B", "1 hit 2 blows"),
        *("GYYB", "🟩🟨🟨⬜", "CLLX"),
    ],
)
def test_one_in_place_and_two_elsewhere(typed):
    assert parse_feedback(typed, MASTERMIND) == "GYYB"


@pytest.mark.parametrize(
    ("typed", "counts"),
    [("0A2B", "0,2"), ("2B0W", "2,0"), ("4A", "4,0"), ("⚫⚫", "2,0"), ("WW..", "0,2")],
)
def test_pegs_of_one_kind(typed, counts):
    assert feedback_text(parse_feedback(typed, MASTERMIND), MASTERMIND.rules) == counts


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("⬛⬛⬛⬛", "may mean 4,0 or 0,0"),
        ("⬜⬜⬜⬜", "may mean 0,4 or 0,0"),
        ("BBCC", "may mean 2,2 or 2,0"),
        ("2B", "may mean 2,0 or 0,2"),
        *((typed, "as in 2,1") for typed in ("BBBB", "BBXX", "CC..", "XXOO", "XXXX", "xx..")),
        *((typed, "as in 2,1") for typed in ("----", "....", "++--", "🟧🟧⬜⬜", "🟩⬛⬜⬜", "")),
    ],
)
def test_what_may_be_pegs_or_tiles_is_refused(typed, message):
    with pytest.raises(evolve.EvolveError, match=message):
        parse_feedback(typed, MASTERMIND)


@pytest.mark.parametrize("reply", ["1A2B", "1bull 2cows", "(1, 2)", "black white white"])
def test_a_dialogue_takes_pegs(reply, cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{reply}\nq\n"))
    assert "1123 1,2" in cli("assist", "--lists=mastermind-4x4", "--opener=1123").out


@pytest.mark.parametrize(
    ("game", "row", "message"),
    [
        (MASTERMIND, "0012=1,1", "has '0', but this game has only 1 to 6"),
        (MASTERMIND, "1127=1,1", "has '7', but this game has only 1 to 6"),
        (MASTERMIND, "RGBY=1,1", "has 'r', but this game has only 1 to 6"),
        (NERDLE, "4x7=28=BBBGBY", r"has 'x', but this game has only \* \+ - / 0"),
        (evolve.load_game(), "crâne=BBBBB", "only a to z; .* --ignore-accents"),
        (evolve.load_game(answers=["0123"], alphabet="01234"), "0125=GGGB", "only 0 to 4"),
        (evolve.load_game(answers=["rgby"], alphabet="RGBY"), "rgbx=GGGB", "only b g r y"),
    ],
)
def test_a_symbol_that_the_game_lacks_is_refused(game, row, message):
    with pytest.raises(evolve.EvolveError, match=message):
        parse_clue(row, game)


@pytest.mark.parametrize(
    ("game", "guess"),
    [
        (evolve.load_game(), "qqqqq"),
        (evolve.load_game(answers=["batch", "catch"]), "fuzzy"),
        (evolve.load_game(answers=["krĳgt"], alphabet="ĳ"), "plant"),
        (evolve.load_game(answers=["01234"], alphabet="0123456789"), "56789"),
    ],
)
def test_a_guess_that_is_merely_off_the_list_is_allowed(game, guess):
    assert parse_clue(f"{guess}=BBBBB", game) == (guess, "BBBBB")


@pytest.mark.parametrize("command", [("review", "0012", "1123"), ("hint", "--opener=0012")])
def test_a_review_and_an_opener_name_the_symbols(command, cli):
    assert "has only 1 to 6" in cli(*command, "--lists=mastermind-4x6").err
