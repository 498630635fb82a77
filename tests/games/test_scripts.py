"""Letters in other languages."""

import json
from pathlib import Path

import pytest

import evolve
from evolve.games.words import Script


def on(cli, words, *arguments):
    Path("words.txt").write_text(words, "utf-8")
    return cli(*arguments, "--answers", "words.txt")


def test_turkish_capitals_keep_their_dots(cli):
    out = on(cli, "sinir sınır kitap kalem", "hint", "--language=tr", "--solver=entropy").out
    assert all(word in out for word in ("SİNİR", "SINIR", "KİTAP"))


@pytest.mark.parametrize("language", ["en", "tr", "tr-TR", "de", "el"])
@pytest.mark.parametrize("word", ["sinir", "sınır", "große", "λόγος", "προΐόν", "ǰabłko", "שולחן"])
def test_whatever_is_printed_can_be_typed_back(language, word):
    script = Script(language)
    assert script.normalise(script.capitals(word)) == script.normalise(word) == word


def test_a_final_form_is_printed_but_is_its_ordinary_letter(cli):
    assert on(cli, "ΛΌΓΟΣ σώμασ", "tree", "entropy").out.split()[0] == "λόγος"
    assert (
        evolve.feedback("σώμας", "λόγος") == "BBBBG" and evolve.feedback("ςαααα", "ββσββ")[0] == "Y"
    )
    assert evolve.feedback("שולחן", "נמלים") == "BBGBY"
    found = on(cli, "שולחן נמלים", "hint", "שולחנ=BBGBY", "--language=he", "--hard", "--json").out
    assert json.loads(found)["candidates"] == ["נמלים"]


def test_accents_can_be_ignored_and_the_message_says_so(cli):
    words = "limão avião porta limbo"
    assert (
        "1 word left (0.00 bits): LIMÃO"
        in on(cli, words, "hint", "aviao=BBYGG", "--ignore-accents").out
    )
    assert "--ignore-accents" in on(cli, words, "hint", "aviao=BBYGG").err
    game = evolve.load_game(answers=["sábia", "sabiá", "limão"], ignore_accents=True, hard=True)
    assert evolve.tree("entropy", game=game, opener="LIMAO")["sabiá"] == ["limão", "sabiá"]
    run = evolve.run(game=game, population=4, generations=1, human_share=0, report=False)
    assert evolve.resume(run, generations=2).game == game


@pytest.mark.parametrize(
    ("language", "word", "tiles"),
    [("es", "ñandú", "ñandu"), ("pt", "ñação", "nacao"), ("ru", "ёжий", "ежий")],
)
def test_a_letter_that_only_looks_accented_stays(language, word, tiles):
    assert Script(language, ignore_accents=True).folded(word) == tiles


def test_korean_letters_are_a_tile_each():
    game = evolve.load_game(answers=["ㅎㅏㄴㅡㄹ", "ㅅㅏㄹㅏㅁ"])
    assert game.length == 5 and evolve.hint("ㅎㅏㄴㅡㄹ=BGBBY", game=game).candidates == [
        "ㅅㅏㄹㅏㅁ"
    ]


@pytest.mark.parametrize(
    ("language", "word"), [("no", "huset"), ("hr", "dobro"), ("pt-BR", "porta")]
)
def test_language_codes_are_those_that_wordfreq_takes(language, word):
    game = evolve.load_game(answers=[word, "aaaaq"], language=language)
    assert evolve.hint(solver="frequency", game=game).suggestions[0].word == word


@pytest.mark.parametrize("text", ["Wordle 1,402 3/6*\n\n⬛🟨⬛⬛⬛\n🟩🟩🟩🟩🟩", "⬛🟨⬛⬛⬛"])
def test_share_text_is_not_enough(cli, text):
    for arguments in ([text], text.split()):
        assert "the words are needed too" in cli("review", *arguments).err
