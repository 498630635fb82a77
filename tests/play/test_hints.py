import json
import math
import unicodedata

import pytest

import evolve
from evolve.games.notation import parse_tiles
from evolve.play.assistant import Assistant
from evolve.runs.solvers.lookup import find_solver
from tests import oracle

GAME = evolve.load_game()


@pytest.mark.parametrize(
    "typed",
    [
        *("GYBBG", "gybbg", "GYXxG", "gy-.g", "GY__G", "CLXXC", "clxxc", "G Y B B G"),
        *("🟩🟨⬛⬜🟩", "🟧🟦⬛⬛🟧", "🟩🟨⬛\ufe0f⬜\ufe0f🟩"),
    ],
)
def test_tiles_as_people_type_them(typed):
    assert parse_tiles(typed, 5) == "GYBBG"


def test_digits_need_to_be_explained(cli):
    assert (
        parse_tiles("21002", 5, green_digit=2) == parse_tiles("12001", 5, green_digit=1) == "GYBBG"
    )
    assert "--green-digit" in cli("hint", "crane=21002").err
    assert cli("hint", "crane=00102", "--green-digit=2").out == cli("hint", "crane=BBYBG").out


def test_repeated_letters_keep_the_answer():
    assert evolve.hint("sassy=YYGBB").candidates == ["asset"]


def test_a_word_off_the_list_is_found_and_the_user_is_told(cli):
    found = json.loads(cli("hint", "salsa=BGGGG", "--json").out)
    assert found["off_list"] and (found["remaining"], found["bits"]) == (2, 1)
    assert (
        sorted(s["word"] for s in found["suggestions"]) == found["candidates"] == ["balsa", "palsa"]
    )
    assert "full dictionary" in cli("hint", "salsa=BGGGG").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("crane=GGGGY", "row 1, CRANE=GGGGY, leaves no word"),
        ("crane=GBBBB moist=GBBBB", "row 2, MOIST=GBBBB, leaves no word"),
        ("crane=GGGGG crane=GGGGG", "row 2 comes after the game was won"),
        ("crane", "GUESS=TILES"),
        ("crane=GYB", "3 tiles, not 5"),
        ("crane=GYBBZ", "'Z' is not a tile"),
        ("cranes=GYBBB", "6 letters, not 5"),
        ("speed=YBYYB stare=YBBBY --hard", "STARE breaks hard mode"),
        ("fuzzy=BBBBB " * 7, "at most 6 rows"),
    ],
)
def test_a_bad_row_is_named(cli, arguments, message):
    status, _, err = cli("hint", *arguments.split())
    assert status == 2 and message in err


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("solver", ["classic", "champion", "entropy", "frequency", "random-legal"])
def test_following_the_hints_plays_the_tree(solver, hard):
    game = evolve.load_game(hard=hard)
    words = [*game.answers[::300], "balsa", "years", "watch"]
    for word, path in evolve.tree(solver, game=game, targets=words).items():
        rows = [f"{guess}={oracle.feedback(guess, word)}" for guess in path[: game.rules.turns]]
        for turn, guess in enumerate(path[: game.rules.turns]):
            found = evolve.hint(*rows[:turn], solver=solver, game=game)
            assert found.suggestions[0].word == guess
            scores = [round(sum(s.genes.values()), 9) for s in found.suggestions]
            assert scores == sorted(scores, reverse=True)


def test_hard_mode_hints_are_exactly_the_legal_words():
    game = evolve.load_game(hard=True)
    offered = {
        s.word
        for s in evolve.hint("crane=BYBBG", solver="entropy", game=game, top=1000).suggestions
    }
    assert offered == {
        w for w in game.guesses if oracle.legal_in_hard_mode(w, [("crane", "BYBBG")])
    }
    assert "trice" in offered and "rebut" not in offered


def test_expected_remaining_is_the_true_mean():
    (best,) = evolve.hint(solver="entropy", top=1).suggestions
    assert (best.word, round(best.expected_remaining, 1), best.worst_case) == ("soare", 62.3, 183)
    assert (round(best.information, 3), best.win_chance, best.genes) == (5.886, 0, {})


def test_each_gene_adds_its_weight_times_its_feature(finished):
    found, genes = evolve.hint("crane=BBYBB", solver=finished), finished.champion.genes
    best = found.suggestions[0]
    features = oracle.letter_features(best.word, found.candidates, 0)
    assert len(best.genes) == 6
    for name in best.genes.keys() - {"common_word_bias"}:
        assert best.genes[name] == pytest.approx(genes[name] * features[name], abs=1e-6)


def test_other_alphabets_and_lengths():
    spanish = evolve.load_game(answers=["sueño", "sueno", "señor"], language="es")
    row = unicodedata.normalize("NFD", "SEÑOR=GYYYB")
    assert evolve.hint(row, game=spanish).candidates == ["sueño"]
    six = evolve.load_game(answers=["passes", "assess", "lasses"])
    assert evolve.hint("assess=YYGYBG", game=six).candidates == ["lasses", "passes"]


def test_the_assistant_rejects_undoes_and_keeps_its_game():
    assistant = Assistant(find_solver("entropy", "soare"), GAME)
    assistant.hear("!")
    assert assistant.hint.suggestions[0].word == "roate"
    assistant.hear("CRANE b b y b g")
    before = assistant.hint
    for mistake in ("GGGGY", "bbbb", "crane"):
        with pytest.raises(evolve.EvolveError):
            assistant.hear(mistake)
    assert assistant.hint is before and before.bits == math.log2(
        evolve.hint("crane=BBYBG").remaining
    )
    assistant.hear("undo")
    assistant.hear("UNDO")
    assert assistant.hint.suggestions[0].word == "soare"
    with pytest.raises(evolve.EvolveError, match="nothing to undo"):
        assistant.hear("undo")


def test_contents_says_in_words_what_its_terms_show():
    fitness = evolve.fitness(family="contents", human_share=0)
    genes = {gene.name: 0.0 for gene in fitness.genes}
    lists = {
        "answers": ["batch", "catch", "hatch", "latch", "match"],
        "guesses": ["blimp", "fuzzy"],
    }
    for changed, word, cause in (
        ({"opener_twins_at_3": 1, "opener_twins_at_5": 1}, "blimp", "breaks up more look-alikes"),
        ({"opener_rise_to_2": 1}, "blimp", "sizes of the groups"),
        ({"opener_win_bonus": 1}, "batch", "score the same"),
    ):
        solver = fitness.genome(genes | changed)
        found = evolve.hint(solver=solver, game=evolve.load_game(**lists), top=9)
        assert found.suggestions[0].word == word and cause in found.reason
        scores = [sum(s.genes.values()) for s in found.suggestions[:6]]  # the finalists
        assert scores == sorted(scores, reverse=True)
        assert (found.suggestions[6].word, found.suggestions[6].genes) == ("fuzzy", {})


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"solver": "random"}, "was drawn at random"),
        ({"solver": "random-finalist"}, "was drawn at random"),
        ({"solver": "frequency"}, "SOARE is its fixed opener"),
        ({"solver": "champion", "opener": "salet"}, "SALET is its fixed opener"),
        ({"solver": "entropy"}, "SOARE is ahead of ROATE mainly on the information"),
        ({"solver": "phased"}, "mainly on the sizes of the groups"),
    ],
    ids=str,
)
def test_a_reason_names_what_really_chose(options, said):
    assert said in evolve.hint(**options).reason


def test_an_exact_tie_is_no_lead():
    game = evolve.load_game(answers=["batch", "catch", "hatch"])
    assert "score the same" in evolve.hint(solver="entropy", game=game).reason
