import unicodedata

import pytest

import evolve
from evolve.games.feedback import Clue
from evolve.games.frequency import _commonness, commonness
from evolve.games.rules import HardRule
from evolve.games.targets import held_out, human_benchmark, human_training
from evolve.games.words import Script


@pytest.mark.parametrize(
    ("guess", "answer", "tiles"),
    [
        ("eerie", "theme", "YBBBG"),
        ("CIGAR", "cigar", "GGGGG"),
        ("SEÑOR", "SUEÑO", "GYYYB"),
        (unicodedata.normalize("NFD", "señor"), "sueño", "GYYYB"),
        ("senor", "señor", "GGBGG"),
        ("assess", "passes", "YYGYBG"),
        ("ΛΟΓΟΣ", "λογοσ", "GGGGG"),
        ("ẹ́bab", "ẹbab", "BGGG"),
    ],
)
def test_feedback(guess, answer, tiles):
    assert evolve.feedback(guess, answer) == tiles


@pytest.mark.parametrize(
    ("clue", "word", "breach"),
    [
        (Clue("speed", "YBYYB"), "stare", "the guess must contain E 2 times"),
        (Clue("speed", "YBYYB"), "sheep", None),
        (Clue("crane", "BYBBG"), "trice", None),
        (Clue("crane", "BYBBG"), "rebut", "letter 5 must be E"),
    ],
)
def test_hard_mode(clue, word, breach):
    assert HardRule.after([clue], Script()).breach(word) == breach


@pytest.mark.parametrize(("name", "sizes"), [("original", (2315, 12972)), ("nyt", (2309, 14855))])
def test_built_in_lists(name, sizes):
    game = evolve.load_game(name)
    assert (len(game.answers), len(game.guesses)) == sizes
    assert set(game.answers) < set(game.guesses)
    assert game.lists == name


def test_human_training_words_depend_on_the_seed_and_avoid_answers_and_the_benchmark():
    game = evolve.load_game()
    benchmark, training = set(human_benchmark(game)), set(human_training(game, 1))
    assert len(benchmark) == len(training) == 300
    assert "years" in benchmark
    assert not training & benchmark and not (training | benchmark) & set(game.answers)
    assert training == set(human_training(game, 1)) != set(human_training(game, 2))


def test_held_out_answers_depend_on_the_seed():
    game = evolve.load_game()
    assert len(held_out(game, 0.2, 1)) == 463
    assert held_out(game, 0.2, 1) == held_out(game, 0.2, 1) != held_out(game, 0.2, 2)


def test_frequencies_follow_the_language_and_survive_a_damaged_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("EVOLVE_CACHE", str(tmp_path))
    spanish = evolve.load_game(answers=["sueño", "zzzzq"], language="es")
    first = _commonness.__wrapped__(spanish.guesses, spanish.script).tolist()
    assert first[0] > 450 and first[1] == 0
    (stored,) = (tmp_path / "frequencies").iterdir()
    stored.write_bytes(stored.read_bytes()[:-2] + b"\7\1")
    assert _commonness.__wrapped__(spanish.guesses, spanish.script).tolist() == first
    with pytest.raises(evolve.EvolveError, match="'xx' is not a language"):
        commonness(evolve.load_game(answers=["sueño"], language="xx"))
