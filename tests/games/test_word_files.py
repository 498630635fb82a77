import itertools
import unicodedata
from pathlib import Path

import pytest

import evolve

WORDS = ("cigar", "rebut", "sueño")
CLEAN = "cigar\nrebut\nsueño\n"


def read(content, name="words.txt", **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return evolve.load_game(answers=name, **options).answers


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
        "#2024 list\ncigar #1\nrebut,# nice\nsueño",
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
        ('["cigar", 5]', "item 2: '5' is not a word"),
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


@pytest.mark.parametrize("name", ["words.txt", "words.csv"])
@pytest.mark.parametrize(
    "content",
    [
        "word,count\nplant,90\nstone,70",
        ",word,count\n0,plant,90\n1,stone,70",
        "plant 90\nstone 70",
        "1. plant\n2. stone",
        "2024-01-01,plant\n2024-01-02,stone",
        "word;meaning\nplant;it grows, slowly\nstone;it does not",
        "entry\tpart\tcount\nplant\tnoun\t9\nstone\tnoun\t7",
        "My words\n\nword\nplant\nstone",
        "Words of 2024\nword,count\nplant,90\nstone,70",
        '{"plant": 0.2, "stone": 0.1}',
        '{"words": ["plant", "stone"]}',
        '{"answers": ["plant", "stone"], "guesses": ["crane"]}',
        '[{"id": 1, "word": "plant"}, {"id": 2, "word": "stone"}]',
        '{"word": "plant"}\n{"word": "stone"}',
        "const W = ['plant', 'stone']",
        '// mine\nexport const WORDS: string[] = [\n  "plant",\n  "stone",\n];',
        "['plant', 'stone']",
        "W = [\n 'plant', # 'crane'\n /* 'slate', */ 'stone',\n]",
        "Daily words\n\nword\nplant\nstone",
    ],
)
def test_the_words_are_found_among_other_things(content, name):
    assert read(content, name) == ("plant", "stone")


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("entry\nplant\nstone", "Entry"),
        ("guess,other\nplant,crane\nstone,slate", "guess"),
        ("crane,plant\nslate,stone", "2"),
        ('{"easy": ["plant", "stone"], "hard": ["crane"]}', "easy"),
    ],
)
def test_a_column_settles_any_doubt(content, column):
    assert read(content, "words.csv", column=column) == ("plant", "stone")
    with pytest.raises(evolve.EvolveError, match=r"no file has a column 'nope'|--column"):
        read(content, "words.csv", column="nope")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("plant,false\nstone,false\ncrane,false", "column 2 repeats 'false'.*--column"),
        ("word\nplant\nstone tiger", "line 3: this has more cells"),
        ("a,b,count\nplant,crane,9\nstone,slate,7", "which column holds the words, a or b"),
        ("cat\nplant\nstone\nabbr.\ngarden", "--length"),
        ("const A = ['plant'];\nconst B = ['stone'];", "keep only the list"),
    ],
)
def test_a_doubtful_table_is_refused(content, message):
    with pytest.raises(evolve.EvolveError, match=message):
        read(content, "words.csv")


@pytest.mark.parametrize("content", ["entry\nplant\nstone", "Fruit\napple\nlemon", "word,note"])
def test_a_first_line_that_could_be_a_header_is_refused(content):
    with pytest.raises(evolve.EvolveError, match=r"line 1: .* name a header with --column"):
        read(content, "words.csv")


def test_a_length_picks_words_from_a_dictionary(caplog):
    assert read("cat\nplant\nstone\nabbr.\ngarden", length=5) == ("plant", "stone")
    assert "left out 3 entries" in caplog.text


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
