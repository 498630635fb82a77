"""Mastermind, Nerdle and other rules, as a user meets them."""

import io
import json
from pathlib import Path

import pytest

import evolve
from evolve.games.notation import parse_clue
from evolve.play import hints

MASTERMIND = ("--lists", "mastermind-4x4")
NERDLE = ("--lists", "mini-nerdle")


@pytest.mark.parametrize("row", ["1123=2,1", "1123 2 1", "1123: 2, 1", "1123=GGYB", "1123=bygg"])
def test_counts_are_typed_in_any_order(row):
    assert parse_clue(row, evolve.load_game("mastermind-4x4")) == ("1123", "GGYB")


@pytest.mark.parametrize("between", ["=", " ", ":", " = ", "= ", ": "])
@pytest.mark.parametrize("tiles", ["GYBBGB", "G Y B B G B", "gy--g-"])
def test_an_equation_is_parted_from_its_tiles(between, tiles):
    game = evolve.load_game("mini-nerdle")
    assert parse_clue(f"12/6=2{between}{tiles}", game) == ("12/6=2", "GYBBGB")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("hint", "1123=3,1", *MASTERMIND), "3 in place and 1 elsewhere is impossible"),
        (("hint", "1123=3,2", *MASTERMIND), "only 4 slots"),
        (("hint", "1123=21", *MASTERMIND), "as in 2,1"),
        (("hint", "1111=0,2", *MASTERMIND), "1111=0,2, leaves no word"),
        (("hint", "1111=0,0", "1222=1,0", "--consistent", *MASTERMIND), "not consistent"),
        (("hint", "12/6=2", *NERDLE), "GUESS=TILES"),
        (("review", "12+6/6=13", *NERDLE), "9 letters"),
        (("review", "6/6*5=5", *NERDLE), "7 letters"),
        (("review", "nerdlegame", "728", "3/6", *NERDLE), "shared result"),
        (("hint", "--turns", "21"), "1 to 20"),
        (("hint", "--feedback", "count"), "counts"),
        (("compare", "entropy", "--targets", "human", *NERDLE), "no frequencies"),
        (("compare", "entropy", "--suite", "1", *NERDLE), "its own lists"),
        (("run", "--set", "games=[{suite=1}]", *NERDLE), "not of mini-nerdle"),
        (("run", "--alphabet", "123"), "needs a file"),
        (("backtest", "entropy", "--from=2025-10-01", "--history=days.csv", *NERDLE), "real days"),
    ],
)
def test_what_means_nothing_is_refused(cli, arguments, message):
    Path("days.csv").write_text("2025-10-01,spoon\n2025-10-02,widow")
    status, _, err = cli(*arguments)
    assert status == 2 and message in err


def test_what_has_no_effect_gets_a_notice(cli):
    assert "gives no word frequencies" in cli("compare", "minimax", "--language=es", *NERDLE).err
    run = ("run", "--no-report", "--set=population=4", "--set=generations=1", *NERDLE)
    assert "human" not in "".join(cli(*run)[1:]).lower()
    assert "no frequencies" in cli(*run, "--set=human_share=0.5").err
    refused = cli(*run, "--targets", "human")
    assert refused.status == 2 and "no human targets to train on" in refused.err


def test_counts_are_shown_as_counts(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1123 2,1\n0, 0\nq\n"))
    for arguments in (
        ("assist",),
        ("hint", "1123=GYBG"),
        ("review", "1123", "1134"),
        ("solve", "1134", "--opener", "1123"),
        ("patterns", "1123", "--all"),
    ):
        status, out, _ = cli(*arguments, *MASTERMIND)
        assert status == 0 and "1123 2,1" in out and "GGYB" not in out
    assert "1123=0,2" in cli("diff", "entropy", "random", "--opener=1123", *MASTERMIND).out


def test_a_race_follows_the_rules(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1123\n1134\n"))
    out = cli("play", "--word", "1134", "--turns", "7", *MASTERMIND).out
    assert "1123 2,1" in out and "you 2/7" in out


def test_equations_are_typed_in_a_dialogue_and_a_review(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("12/6=2=GGGGGG\n"))
    assert "Solved in 1" in cli("assist", *NERDLE).out
    assert "you took 2" in cli("review", "12/6=2", "4*7=28", *NERDLE).out


def test_the_default_adviser_suits_the_game():
    def default(*lists, **options):
        return hints.default_adviser(evolve.load_game(*lists, **options))

    assert default("mastermind-4x6") == "mastermind"
    assert default(turns=4) == default("mini-nerdle") == "safe"
    assert default("mastermind-4x5") == default(feedback="counts") == "entropy"


@pytest.mark.parametrize("game", [NERDLE, MASTERMIND, (*MASTERMIND, "--turns", "2")])
@pytest.mark.parametrize("form", [(), ("--json",)])
def test_a_tree_reads_back(cli, game, form):
    Path("tree.txt").write_text(cli("tree", "minimax", *game, *form).out)
    ours, theirs = json.loads(cli("compare", "tree.txt", "minimax", "--json", *game).out)["scores"]
    assert ours["histogram"] == theirs["histogram"]


@pytest.mark.parametrize(
    ("text", "feedback"),
    [
        ("0123 GGGG1\nYGYG1 2103 GGGG2", "counts"),
        ("1+2=3 GGGGG1\nYGYGG1 2+1=3 GGGGG2", "tiles"),
    ],
)
def test_selbys_form_reads_back(text, feedback):
    Path("tree.txt").write_text(text)
    words = [word for word in text.split() if word[0].isdigit()]
    game = evolve.load_game(answers=words, alphabet="0123+=", feedback=feedback)
    assert evolve.compare("tree.txt", game=game).scores[0].total == 3
