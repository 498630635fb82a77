"""Files that are easy to misread, each with its right reading and the rest of its kind."""

import json
from datetime import date, timedelta
from pathlib import Path

import pytest
import wordfreq

import evolve
from evolve.documents import read_json
from evolve.games.frequency import commonness
from evolve.games.history import History
from evolve.games.history_files import read_history
from evolve.games.live import SHIPPED_UNTIL, history_notice
from evolve.games.word_files import Reader
from evolve.runs.solvers.game_settings import GameSettings

SPOON = (date(2025, 10, 1), "spoon")
WIDOW = (date(2025, 10, 2), "widow")
SPASM = (date(2025, 10, 3), "spasm")
BEARD = (date(2025, 10, 13), "beard")


def saved(content, name="input.txt"):
    Path(name).write_text(content, "utf-8")
    return name


def words(content, **options):
    return evolve.load_game(answers=saved(content), **options).answers


def weights(content, **options):
    return Reader(**options).weights(saved(content))


def history(content):
    return read_history(saved(content), Reader())


@pytest.mark.parametrize("length", [None, 5])
@pytest.mark.parametrize(
    "code",
    [
        'const W =\n[\n"plant",\n"stone"\n]',
        'const W\n  = ["plant", "stone"]',
        'const W = new Set(["plant", "stone"]);',
        '/* words */\nexport default [\n"plant", // "crane"\n"stone"]',
        'const W: [&str; 2] = ["plant", "stone"];',
        'pub const W: &\'static [&\'static str] = &[\n"plant",\n"stone"\n];',
        'const std::array<std::string, 2> words = {\n"plant",\n"stone"\n};',
        'const std::vector<std::string> words{\n"plant",\n"stone"\n};',
        'class Words {\n  final String[] every = {"plant", "stone"};\n}',
        'import typing\n\nWORDS = \\\n  ("plant", "st\\u006fne")',
        'words <- c("plant", "stone")',
    ],
)
def test_only_the_strings_of_source_code_are_words(code, length):
    assert words(code, length=length) == ("plant", "stone")


@pytest.mark.parametrize(
    "code",
    ["const W = `plant\nstone`", 'WORDS = """\nplant\nstone\n""".split()', "const W = other;"],
)
def test_source_code_without_a_list_is_refused(code):
    with pytest.raises(evolve.EvolveError, match="keep only the list"):
        words(code, length=5)


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        ("Five letter words\nplant\nstone", "skipped 'Five letter words'"),
        ("Word list\n1 plant\n2 stone", "skipped 'Word list'"),
        ("Past Wordle answers\n2025-10-01,plant\n2025-10-02,stone", "skipped 'Past Wordle"),
        ("words:\n  - plant\n  - stone", "skipped 'words:'"),
        ("Rows,2\nword,count\nplant,9\nstone,7", "skipped 'Rows,2'"),
        ("word,count\nplant,9\nstone,7\nTotal,16", "line 4: skipped the total"),
    ],
)
def test_a_title_or_a_total_gives_no_answers(content, notice, caplog):
    assert words(content, length=5) == ("plant", "stone")
    assert notice in caplog.text


def test_a_title_does_not_choose_a_column_of_words():
    assert words("Word list\nplant stone crane") == ("crane", "plant", "stone")


def test_a_note_of_two_lines_gives_no_answers():
    assert words('word,note\nplant,"it is\ngreen"\nstone,hard') == ("plant", "stone")


@pytest.mark.parametrize("cell", ["#N/A", "#DIV/0!", "#REF!", "####", "n/a", "", "?", "c. 1565"])
@pytest.mark.parametrize(
    "layout",
    [
        "date,number,word\n2025-10-01,{},spoon\n2025-10-02,1566,widow",
        "2025-10-01,{},spoon\n2025-10-02,1566,widow",
        "{}\t2025-10-01\tspoon\n1566\t2025-10-02\twidow",
    ],
)
def test_a_bad_cell_in_an_unused_column_costs_no_day(layout, cell):
    assert history(layout.format(cell)) == History((SPOON, WIDOW))


@pytest.mark.parametrize(
    "content",
    [
        "word,occurrence,day\naahed,1e-9,\ncigar,2e-6,0\nrebut,1e-7,1",
        "word,puzzle #\naahed,#N/A\ncigar,0\nrebut,1",
        "word,date\naahed,\ncigar,2021-06-19\nrebut,2021-06-20",
        json.dumps(
            [{"word": w, "day": d} for w, d in [("aahed", None), ("cigar", 0), ("rebut", 1)]]
        ),
    ],
)
def test_the_unused_words_of_a_list_are_no_history(content, caplog):
    assert [word for _, word in history(content).as_data()] == ["cigar", "rebut"]
    assert "count as unused, such as 'aahed'" in caplog.text


def test_more_words_than_there_have_been_puzzles_are_no_history():
    with pytest.raises(evolve.EvolveError, match="12,972 words without dates"):
        history("\n".join(evolve.load_game().guesses))


@pytest.mark.parametrize("mark", ["@", "*", "**", " *", "†", "[1]", ".", " (a)"])
def test_a_mark_may_follow_a_date(mark):
    content = f"SPASM 1567 10/03/25{mark}\nWIDOW 1566 10/02/25\nBEARD 1577 10/13/25"
    assert history(content) == History((WIDOW, SPASM, BEARD))


@pytest.mark.parametrize(
    "content", ["2022-05-09,fetus\n2022-05-09,shine", '{"2022-05-09": ["fetus", "shine"]}']
)
def test_two_answers_on_a_day_are_both_used(content):
    day = date(2022, 5, 9)
    known = history(content)
    assert known == History(((day, "fetus"), (day, "shine")))
    assert read_history(known.as_data(), Reader()) == known


def test_a_backtest_says_which_of_two_answers_it_played(caplog):
    days = saved("2022-05-09,shine\n2022-05-09,fetus\n2022-05-10,gecko")
    played = evolve.backtest("entropy", history=days, start="2022-05-09", game=evolve.load_game())
    assert [word for _, word in played.days] == ["shine", "gecko"]
    assert "two answers: playing 'shine'" in caplog.text
    assert "lacks" not in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "date,problem #,answer\nOct. 03,1567,SPASM\nOct. 02,1566,WIDOW",
        "Oct 3 1567 SPASM\nOct 2 1566 WIDOW",
        "3 Oct, 1567, SPASM\n2 Oct, 1566, WIDOW",
        '3-Oct,"1,567",SPASM\n2-Oct,"1,566",WIDOW',
        "10/03,#1567,SPASM\n10/02,#1566,WIDOW",
    ],
)
def test_a_puzzle_s_number_gives_the_year(content):
    assert history(content) == History((WIDOW, SPASM))


@pytest.mark.parametrize(
    "content",
    [
        "date,word\n45931,spoon\n45932,widow",
        "45931,spoon\n45932,widow",
        "Datum;Nummer;Wort\n45931,0;1565;spoon\n45932,5;1566;widow",
    ],
)
def test_a_spreadsheet_s_counts_of_days_are_dates(content):
    assert history(content) == History((SPOON, WIDOW))


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        ("date,word\n2025-10-01,spoon\n2025-10-02,widow\nTotal,2", "line 4: skipped the total"),
        ("date,word\n2025-10-01,spoon\n2025-10-02,widow\nTotal", "line 4: skipped the total"),
        ("date,tries,word\n2025-10-01,3,spoon\n2025-10-02,4,widow\n,7,TOTAL", "skipped the total"),
        ("date,word\nyyyy-mm-dd,text\n2025-10-01,spoon\n2025-10-02,widow", "as a row of units"),
        ("2025-10-01,spoon\n2025-10-02,widow\n2025-10-03,", "line 3: left out a row"),
    ],
)
def test_a_history_s_other_rows_are_left_out_with_a_notice(content, notice, caplog):
    assert history(content) == History((SPOON, WIDOW))
    assert notice in caplog.text


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        ("word,weight\nplant,60\nstone,40\ntotal,100", "line 4: skipped the total"),
        ("word,weight\nplant,60\nstone,40\nTotal,99", "line 4: skipped the total"),
        ("word,weight\nplant,60\nstone,40\nGrand total,100", "line 4: skipped the total"),
        ("word,weight\n,%\nplant,60\nstone,40", "line 2: skipped ',%' as a row of units"),
        ("word,weight\n(text),(per million)\nplant,60\nstone,40", "as a row of units"),
    ],
)
def test_totals_and_units_are_no_weights(content, notice, caplog):
    assert weights(content) == {"plant": 60, "stone": 40}
    assert notice in caplog.text


def test_total_is_also_a_word():
    assert weights("plant,60\nstone,40\ntotal,7")["total"] == 7
    assert words("1 plant\n2 stone\n3 total") == ("plant", "stone", "total")
    assert history("2025-10-01,spoon\n2025-10-02,Total").days[-1] == (WIDOW[0], "total")


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (history, "date,number,word\n2025-10-01,1565,", "the column 'word' is empty"),
        (history, "date,number,word\n2025-10-01,1565,\n2025-10-02,1566,", "'word' is empty"),
        (history, "date,answer,note\n2025-10-01,,later", "the column 'answer' is empty"),
        (weights, "word,count,length\nplant,,5\nstone,,5", "the column 'count' is empty"),
        (weights, "word,weight,length\nplant,high,5\nstone,low,5", "'high' is not a number"),
        (history, "Oct. 03,1500,SPASM\nOct. 02,1499,WIDOW", "line 1: a date needs its year"),
        (history, "date,word\n2020-10-01,spoon", "before the first puzzle"),
        (history, "date,word\n1759276800,spoon", "line 2: '1759276800' is not a date"),
        (history, "2025-10-01,spoon\n2025-10-01,widow\n2025-10-01,spasm", "line 3: .* already has"),
    ],
)
def test_a_faulty_column_is_named_and_no_other_is_read(read, content, message):
    with pytest.raises(evolve.EvolveError, match=message):
        read(content)


def test_a_gap_in_a_history_is_named():
    notice = history_notice(History((SPOON, WIDOW, SPASM, BEARD)), date(2025, 10, 14))
    assert "lacks 10 of the days before it: 2025-09-30, 2025-10-04 to 2025-10-12." in notice
    assert "known up to" not in notice
    whole = History(((date(2025, 9, 30), "geese"), SPOON))
    assert history_notice(whole, WIDOW[0]) == "Past answers are known up to 2025-10-01."


def test_the_last_three_days_alone_are_not_the_whole_past(caplog):
    days = [date.today() - timedelta(back) for back in (3, 2, 1)]
    evolve.load_game(history=dict(zip(days, ["spoon", "widow", "spasm"], strict=True)))
    missing = (days[0] - SHIPPED_UNTIL).days - 1
    assert f"lacks {missing:,} of the days before it: 2025-09-30 to" in caplog.text
    with pytest.raises(evolve.EvolveError, match="lacks 12: 2025-09-30, 2025-10-02 to 2025-10-12"):
        evolve.backtest("entropy", history=[SPOON, BEARD], start=BEARD[0])


@pytest.mark.parametrize("delimiter", [" ", "\t", ","])
@pytest.mark.parametrize("twin", ["'cause", "cause'", "’cause", '"cause', "(cause", "cause."])
def test_a_near_twin_is_another_entry(twin, delimiter, caplog):
    content = f'cause 120\n{twin} 110\nplant 90\nsaid" 3'.replace(" ", delimiter)
    assert weights(content, length=5) == {"cause": 120, "plant": 90}
    assert "left out 2 entries" in caplog.text


def test_a_month_with_a_count_is_no_date():
    assert weights("march 9\napril 3") == {"march": 9, "april": 3}
    assert weights("1 plant 90\n2 march 12\n3 stone 5")["march"] == 12


def test_good_utf_8_is_read_however_odd_it_looks():
    assert words("ééííó\nebáçõ\nbabãc") == ("babãc", "ebáçõ", "ééííó")
    formula = "+".join(["k"] * 500)
    saved(json.dumps({"family": "formula", "genes": {"formula": formula}}), "genome.json")
    assert read_json(Path("genome.json"))["genes"] == {"formula": formula}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("krĳgt\nblĳft\nplant", "with 5 letters, which Unicode makes 6 tiles"),
        ("\u1112\u1161\u1102\u1173\u11af", "with 5 letters, which Unicode makes 2 tiles"),
    ],
)
def test_an_error_says_if_unicode_split_or_joined_the_tiles(content, message):
    with pytest.raises(evolve.EvolveError, match=message):
        words(content)


def test_split_tiles_get_a_notice_and_composed_accents_none(caplog):
    assert words("suen\u0303o\nplant") == ("plant", "sueño")
    assert not caplog.text
    assert words("krĳgt\nblĳft") == ("blijft", "krijgt")
    assert "6 tiles: k r i j g t" in caplog.text


@pytest.mark.parametrize("language", ["cy", "az", "lb", "nn"])
def test_a_language_that_wordfreq_lacks_has_no_frequencies(language, caplog):
    game = evolve.load_game(answers=["plant", "stone"], guesses=["about"], language=language)
    assert not commonness(game).any() and "gives no word frequencies" in caplog.text
    for refused in ({"targets": "human"}, {}):
        with pytest.raises(evolve.EvolveError, match="no frequencies"):
            evolve.compare("frequency", game=game, **refused)


@pytest.mark.parametrize(
    ("spellings", "options", "least"),
    [
        ("côté cote côte coté", {"language": "fr", "ignore_accents": True}, 550),
        ("ecole", {"language": "fr", "ignore_accents": True}, 510),
        ("ΛΟΓΟΣ", {"language": "el", "ignore_accents": True}, 500),
        ("שלומ", {"language": "he"}, 530),
    ],
)
def test_a_word_is_as_common_as_all_spellings_of_its_tiles(spellings, options, least):
    (zipf,) = commonness(evolve.load_game(answers=spellings.split(), **options))
    assert least <= zipf < least + 40


def test_where_accents_count_each_spelling_has_its_own_frequency():
    game = evolve.load_game(answers=["côté", "cote"], language="fr")
    expected = [round(100 * wordfreq.zipf_frequency(word, "fr")) for word in game.guesses]
    assert commonness(game).tolist() == expected


@pytest.mark.parametrize("language", ["en-GB", "es", "no", "hr", "pt-BR", "zh-TW", "tl"])
def test_a_language_that_wordfreq_has_gets_no_notice(language, caplog):
    words("plant", language=language)
    assert not caplog.text


@pytest.mark.parametrize("column", ["3", "share"])
def test_a_run_s_copy_reads_as_its_file_did(column):
    file = saved("word,letters,share\nwords,5,0.25\nguess,4,1e3\ntotal,3,2")
    settings = GameSettings(weights=file, column=column)
    copy = GameSettings(weights=saved(settings.copy_of("weights"), "copy.json"), column=column)
    assert copy.load_game() == settings.load_game()
    assert copy.load_game().weight("guess") == 4000


def test_a_comment_after_a_word_gives_no_answers():
    assert words("plant // green\nstone // rocks", length=5) == ("plant", "stone")


def test_an_address_is_no_comment():
    content = "link,date,word\nhttps://example.org/1,2025-10-01,spoon"
    assert history(content).days == (SPOON,)


@pytest.mark.parametrize("header", ["", "date,word\n"])
def test_text_beyond_the_last_column_is_refused_if_it_may_be_an_answer(header):
    content = header + "2025-10-01,spoon\n2025-10-02,widow,{}\n2025-10-03,spasm"
    assert history(content.format("a hard one")).days == (SPOON, WIDOW, SPASM)
    with pytest.raises(evolve.EvolveError, match="remove 'tough'"):
        history(content.format("tough"))


def test_a_total_of_rounded_shares_is_left_out(caplog):
    found = weights("Word,Weight\nPlant,33\nStone,33\nCrane,33\nTotal,100")
    assert found == {"plant": 33, "stone": 33, "crane": 33}
    assert "skipped the total" in caplog.text


@pytest.mark.parametrize(
    "content", ["Total,3\nplant,1\nstone,2", "plant,1\nstone,2\nTotal,3\nCount,2"]
)
def test_a_total_among_the_rows_is_refused(content):
    with pytest.raises(evolve.EvolveError, match="sum of other rows"):
        weights(content)


def test_dates_that_are_not_understood_get_a_notice(caplog):
    assert history("year,month,day,word\n2025,10,1,spoon") == History(undated=("spoon",))
    assert "found no dates" in caplog.text


def test_what_a_run_has_stored_is_never_refused():
    assert weights('[["plant", "1"], ["stone", "2"], ["total", "3"], ["words", "9"]]')["total"] == 3
    old = History(((date(2020, 1, 1), "spoon"),), evolve.load_game().guesses)
    assert len(history(json.dumps(old.as_data())).undated) == 12_971


def test_a_stored_history_without_dates_is_read_in_silence(caplog):
    stored = History(undated=("spoon", "widow"))
    assert read_history(stored.as_data(), Reader()) == stored
    assert not caplog.text
