import itertools
import unicodedata
from pathlib import Path

import pytest

import evolve

WORDS = ("cigar", "rebut", "sueño")
CLEAN = "cigar\nrebut\nsueño\n"


def read(content, name="words.txt"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return evolve.load_game(answers=name).answers


@pytest.mark.parametrize(
    "content",
    [
        *(
            CLEAN.encode(code)
            for code in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
        ),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        unicodedata.normalize("NFD", CLEAN),
        "# my list\n\n  CIGAR  \nRebut # nice\nsueño\ncigar",
        "cigar, rebut,sueño,",
        "cigar rebut\tsueño",
        "sep=;\nword\n" + CLEAN,
        "cigar;\nrebut;\n;\nsueño;",
        '["cigar", "REBUT",\n "sue\\u00f1o"]',
        'word\n"cigar"\n"rebut"\n"sueño"',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(content):
    assert read(content) == WORDS


@pytest.mark.parametrize("header", ["palabra", "Five letter words", "answer_text"])
def test_a_csv_header_is_skipped_but_not_silently(header, cli):
    assert read(f"{header}\n{CLEAN}", "words.csv") == WORDS
    assert f"line 1: skipped {header!r}" in cli("tree", "random", "--answers", "words.csv").err


def test_a_csv_without_a_header_keeps_its_first_word():
    assert read(CLEAN, "words.csv") == WORDS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("words\n" + CLEAN, "line 1: 'words' may be a header or a word"),
        ("cigar\nrebut\nsissys\n", "line 3: 'sissys' has 6 letters, the others 5"),
        ("cigars\n" + CLEAN, "line 1: 'cigars' has 6 letters"),
        ("cigar\nre8ut\n", "line 2: 're8ut' is not a word"),
        (CLEAN.encode("cp1252"), "line 3: not UTF-8"),
        ('["cigar", 5]', "item 2: 5 is not a word"),
        ('["cigar",', "not valid JSON"),
        ("# nothing\n", "holds no words"),
        ("word\n", "holds no words"),
        ("guess,other\ncigar,rebut\n", "line 1: this may head several columns"),
        ("cat\ndog\n", "4 to 8 letters, not 3"),
    ],
)
def test_a_doubtful_list_is_refused_with_its_line(content, message):
    with pytest.raises(evolve.EvolveError, match=message):
        read(content)


def test_answers_are_always_legal_and_lengths_must_match():
    assert evolve.load_game(answers=["cigar"], guesses=["rebut"]).guesses == ("cigar", "rebut")
    assert len(evolve.load_game("original", answers=["sueño"]).guesses) == 12973
    with pytest.raises(evolve.EvolveError, match="answers have 6 letters, the guesses 5"):
        evolve.load_game(answers=["assess"], guesses=["rebut"])


@pytest.mark.parametrize(
    ("count", "limit"), [(20_001, "400,000,000 pairs"), (50_001, "50,000 words")]
)
def test_lists_past_the_limits_are_refused(count, limit):
    words = map("".join, itertools.product("abcdefghij", repeat=5))
    with pytest.raises(evolve.EvolveError, match=limit):
        evolve.load_game(answers=itertools.islice(words, count))
