"""Lists whose tiles are digits, signs, or letters that Unicode would change."""

from pathlib import Path

import pytest

import evolve
from evolve import EvolveError

DIGITS = "0123456789"
SIGNS = f"{DIGITS}+-*/="
CODES = ("0123", "2024", "4567")
SKY = "\u1112\u1161\u1102\u1173\u11af"  # five conjoining jamo


def load(text, name="list.txt", role="answers", alphabet=DIGITS, **options):
    Path(name).write_text(text, "utf-8")
    return evolve.load_game(**{role: name}, alphabet=alphabet, **options)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "0123\n2024\n4567\n"),
        ("a.txt", "0123,2024,4567"),
        ("a.txt", "0123 2024\n4567"),
        ("a.txt", "# codes\nword\n0123\n2024\n4567"),
        ("a.csv", 'code\n"0123"\n"2024"\n"4567"'),
        ("a.csv", "0123,5\n2024,17\n4567,1"),
        ("a.csv", "1,0123\n2,2024\n3,4567"),
        ("a.csv", "count;answer\n1000;0123\n2000;2024\n3000;4567"),
        ("a.csv", "My codes\ndate,word\n2025-01-01,0123\n2025-01-02,2024\n2025-01-03,4567"),
        ("a.json", '["0123", 2024, "4567"]'),
        (
            "a.json",
            '[{"id": 1001, "word": "0123"}, {"id": 1002, "word": "2024"}, '
            '{"id": 1003, "word": "4567"}]',
        ),
    ],
)
def test_codes_are_words_and_keep_their_zeros(name, text):
    assert load(text, name).answers == CODES


@pytest.mark.parametrize(
    ("name", "text", "column"),
    [
        ("w.csv", "0123,1000\n2024,2000\n4567,3000", None),
        ("w.csv", "weight,code\n1000,0123\n2000,2024\n3000,4567", None),
        ("w.csv", "1000,0123\n2000,2024\n3000,4567", "2"),
        ("w.csv", "word;weight\n0123;0,5\n2024;1\n4567;1,5\nTotal;3", None),
        ("w.txt", "0123 1\n2024 2\n4567 3", None),
        ("w.json", '{"0123": 1000, "2024": 2000, "4567": 3000}', None),
    ],
)
def test_weights_are_told_from_codes(name, text, column):
    game = load(text, name, "weights", column=column)
    assert (game.guesses, game.weights) == (CODES, (1, 2, 3))


@pytest.mark.parametrize(
    "words", [("-1+2=1", "1-2=-1", "=1+2+3"), ("1/1/20", "2/2/21"), ("-+-+", "----"), ("10007",)]
)
def test_words_may_look_like_anything(words):
    assert load("\n".join(words), alphabet=SIGNS).answers == words
    weights = "\n".join(f"{word},{place + 1}" for place, word in enumerate(words))
    assert load(weights, "w.csv", "weights", SIGNS).guesses == words


def test_an_alphabet_keeps_letters_from_unicode():
    dutch = load("KRĲGT\nblĳft\nplant", alphabet="ĳ")
    assert dutch.answers == ("blĳft", "krĳgt", "plant")
    assert dutch.word(dutch.script.capitals("krĳgt")) == "krĳgt"
    assert load(SKY, alphabet=SKY).length == 5
    assert load("blåsé", alphabet="å", ignore_accents=True).alphabet == tuple("belså")
    assert load("маи\u0306ка", alphabet="майкис").answers == ("майка",)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("0123\n4567", {"alphabet": None}, "--alphabet"),
        ("0123\n4567", {"alphabet": None, "length": 4}, "--alphabet"),
        ("1+2=3\n2+2=4", {"alphabet": None}, "--alphabet"),
        ("krĳgt\nplant", {"alphabet": None}, "--alphabet"),
        ("1111\n1112\n1117\n1121", {"alphabet": "12"}, "line 3.*'7' is not a letter"),
        ("0123\n456\n4567", {}, "line 2.*3 letters"),
        ("pins\n0123\n4567", {}, "if it is a header"),
        ("1234,1000\n2024,2000", {"role": "weights"}, "line 1: which column holds the words"),
        ("year,weight\n1999,3\n2024,5", {"role": "weights"}, "'year' does not say"),
        ("code,year\n0123,1999\n4567,2024", {"role": "weights"}, "'year' does not say"),
        ("0123", {"alphabet": "0,1,2,3"}, "',' parts words"),
        ("0123", {"alphabet": "0 1 2 3"}, "' ' parts words"),
    ],
)
def test_a_mistake_is_named(text, options, message):
    with pytest.raises(EvolveError, match=message):
        load(text, **options)


@pytest.mark.parametrize("lists", [None, "mini-nerdle"])
def test_an_alphabet_needs_words_of_your_own(lists):
    with pytest.raises(EvolveError, match="needs a file"):
        evolve.load_game(lists, alphabet=DIGITS)
