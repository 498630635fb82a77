"""Columns and sentences that hold something else than the words, weights or days we want."""

from pathlib import Path

import pytest

import evolve
from evolve.games.history_files import read_history
from evolve.games.word_files import Reader


def saved(content):
    Path("input.txt").write_text(content, "utf-8")
    return "input.txt"


@pytest.mark.parametrize("delimiter", [",", ";", " "])
@pytest.mark.parametrize(
    "heading", ["year", "id", "rank", "country", "word_id", "letter count", "frequency rank"]
)
def test_numbers_under_another_heading_are_no_weights(heading, delimiter):
    file = saved(f"word,{heading}\ncrane,1999\nslate,2021\nmoist,1066".replace(",", delimiter))
    with pytest.raises(evolve.EvolveError, match="--column"):
        Reader().weights(file)
    assert Reader(column="2").weights(file) == {"crane": 1999, "slate": 2021, "moist": 1066}


@pytest.mark.parametrize(
    "header",
    ["word,wordCount", "Word,Weight (%)", "mot,fréquence", "My weights", "Frequency table"],
)
def test_a_heading_of_weights_or_a_title_is_understood(header):
    assert Reader().weights(saved(f"{header}\ncrane,4\nslate,5")) == {"crane": 4, "slate": 5}


@pytest.mark.parametrize(
    ("option", "content"),
    [
        ("weights", '[{"word": "crane", "year": 1999}]'),
        ("weights", '{"years": {"crane": 1999, "slate": 2021}}'),
        ("weights", ",word\n5,crane\n9,slate"),
        ("weights", "word,2024\ncrane,3\nslate,4"),
        ("answers", "id,status\n1,valid\n2,stale"),
        ("answers", '{"excluded": ["crane"]}'),
        ("answers", "crane\theron\nslate\tstone\nmoist\thumid"),
        ("guesses", "year,author\n1999,smith\n2000,jones"),
        ("history", "word,added\nspoon,2025-10-01"),
        ("history", "date,opener\n2025-10-01,crane"),
        ("history", "date,guess\n2025-10-01,crane"),
        ("history", '{"unused": ["widow"]}'),
    ],
)
def test_no_column_is_taken_for_being_the_only_one(option, content):
    with pytest.raises(evolve.EvolveError, match="--column"):
        evolve.load_game(**{option: saved(content)})


def test_answers_and_guesses_each_take_their_own_column():
    file = saved("answer,guess\ncrane,slate\nmoist,plant")
    assert Reader().words(file, "answers") == ("crane", "moist")
    assert Reader().words(file, "guesses") == ("plant", "slate")


@pytest.mark.parametrize("column", [None, "1"])
@pytest.mark.parametrize(
    "content",
    [
        "word,status\nspoon,used\nwidow,unused",
        "word,used\nspoon,no\nwidow,no",
        "word,used\nspoon,x\nwidow",
        "word,benutzt\nspoon,ja\nwidow,nein",
        "word,times\nspoon,1\nwidow,0",
        "word,day\nspoon,1565\nwidow,-1",
        "word,date,note\nspoon,2025-10-01,\nwidow,2025-10-02,not used",
        "word,date,ok\nspoon,2025-10-01,1\nwidow,2025-10-02,0",
        "spoon,2025-10-01,true\nwidow,2025-10-02,false",
        '{"spoon": true, "widow": false}',
    ],
)
def test_a_history_that_may_hold_unused_words_is_refused(content, column):
    with pytest.raises(evolve.EvolveError, match="only some words were used"):
        read_history(saved(content), Reader(column=column))


def test_a_dated_answer_is_no_header():
    assert len(read_history(saved("2025-10-01,entry\n2025-10-02,spoon"), Reader()).days) == 2


def test_a_list_of_unused_words_is_no_history():
    with pytest.raises(evolve.EvolveError, match="headed 'Unused words'"):
        read_history(saved("Unused words\nwidow\nspoon"), Reader())


@pytest.mark.parametrize(
    "content",
    [
        "word,status\nspoon,used\nwidow,used",
        "word,meaning\nspoon,cutlery\nwidow,one who is bereaved",
        "1565 spoon\n1566 widow",
        "date,word,tries,solved\n2025-10-01,spoon,3,yes\n2025-10-02,widow,6,no",
    ],
)
def test_a_history_may_have_harmless_columns(content):
    rows = read_history(saved(content), Reader()).as_data()
    assert [word for _, word in rows] == ["spoon", "widow"]


@pytest.mark.parametrize(
    "content",
    [
        "crane - a large water bird\nslate - a rock which is grey\nmoist - a bit wet",
        "crane: large bird\nslate: rock",
        "crane,a large bird\nslate,a stone",
        "crane (heron)\nslate (stone)",
        "crane - a large bird\nslate\nmoist",
        "crane\nslate\nThese are my words",
        "The quick brown fox jumps over the lazy dog.",
        "word,count\ncrane,9\nslate,3\nTaken from the web",
        "crane 9\nslate 3\nmoist 2\nfirst 100 words",
    ],
)
def test_no_words_are_taken_from_sentences(content):
    with pytest.raises(evolve.EvolveError, match=r"line \d: .* may be a sentence"):
        evolve.load_game(answers=saved(content), length=5)


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("crane - a large water bird\nslate - a rock which is grey", "1"),
        ("1. crane - a large water bird\n2. slate - a dark grey stone", None),
        ("My list\n1. crane\n2. slate", None),
        ("- crane\n- slate", None),
        ("cat\ncrane\nice cream\napple juice\nslate\ngarden", None),
        ("cat, crane, ice cream, slate, garden", None),
    ],
)
def test_the_words_beside_sentences_and_phrases_are_read(content, column):
    game = evolve.load_game(answers=saved(content), length=5, column=column)
    assert game.answers == ("crane", "slate")
