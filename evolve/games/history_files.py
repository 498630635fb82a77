"""Reading a history of past answers from a file."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

from evolve.errors import EvolveError
from evolve.files import Source
from evolve.games.game import built_in_game
from evolve.games.history import FIRST_PUZZLE, Day, History
from evolve.games.sheets.cells import Row, kind_of
from evolve.games.sheets.dates import DATE_WITHOUT_YEAR, SERIAL_DATE, may_mean, parse_dates
from evolve.games.sheets.headings import is_heading_of
from evolve.games.sheets.sheet import Sheet
from evolve.games.word_files import Entry, Reader, word_cell
from evolve.games.words import letters_of
from evolve.notices import notify

_LENGTH = 5
_MOST_ANSWERS_A_DAY = 2  # when an answer was replaced, as on 2022-05-09
_PUZZLE_NUMBER = re.compile(r"#?(\d[,. ]?\d{3}|\d{1,3})(?:\.0)?")
_PUZZLE_HEADING = re.compile(
    r"(day|puzzle|problem|game|wordle)?[ _]?(#|no\.?|num|number)|day|puzzle|game", re.IGNORECASE
)
_STATUS_HEADING = re.compile(
    r".*(status|state|flag|used|played|appeared|seen|remaining|available).*|kind|type|role",
    re.IGNORECASE,
)
_USED_HEADING = re.compile(r"((is|was|times)[ _]?)?(used|played)\??|status|state", re.IGNORECASE)
_HARMLESS_HEADING = re.compile(
    r"(meaning|definition|translation|editor|solved|won|hard.?mode|(is.?)?repeat)s?\??",
    re.IGNORECASE,
)
_POSITIVE = re.compile(r"[#\d.,]*[1-9]")
_YES = re.compile(r"used|played|published|past|yes|y|true|x|1", re.IGNORECASE)
_NOT_USED = re.compile(
    r"\b(un|(not|never)\W+(yet\W+|been\W+)*)(used|played)\b|^(remaining|available|possible) "
    r"|^(no|n|false|never|not yet|skipped|removed|cancell?ed|pending|planned|upcoming|future)$",
    re.IGNORECASE,
)


def read_history(source: Source, reader: Reader) -> History:
    """Read words, with or without their dates."""
    sheet = reader.open(source, "history")
    plain_reader = Reader(sign_advice="")  # options such as --length are for the other files
    date_column = _date_column(sheet)
    word_column = plain_reader.word_column(sheet)
    sheet = _without_open_days(sheet, word_column, date_column)
    if word_column is not None:
        _refuse_unused_words(sheet, word_column, date_column)
    elif _NOT_USED.search(title := " ".join(sheet.names)):
        raise EvolveError(f"{sheet.source} is headed {title[:40]!r}, but a history has used words")
    entries = plain_reader.entries(sheet, advice="")
    length = len(letters_of(entries[0].word))
    if length != _LENGTH:
        raise EvolveError(f"{sheet.source}: the daily answers have {_LENGTH} letters, not {length}")
    entries = _without_unused_words(entries, sheet, date_column)
    days = [] if date_column is None else _days(entries, date_column)
    filled_columns = [kind for kind in sheet.kinds if kind != "blank"]
    if not days and sheet.has_columns and len(filled_columns) > 1:
        notify("%s: found no dates such as 2025-12-31, so the days are unknown", sheet.source)
    undated = {entry.word for entry in entries} - {word for _, word in days}
    history = History(tuple(days), tuple(sorted(undated)))
    if not sheet.is_like_a_stored_copy:
        _refuse_impossible_history(history, sheet.source)
    _notice_oddities(history, sheet.source)
    return history


def _date_column(sheet: Sheet) -> int | None:
    if not (sheet.has_columns and sheet.rows):
        return None
    column = sheet.column("date")
    if column is not None:
        return column if sheet.kinds[column] != "blank" else None
    for column, kind in enumerate(sheet.kinds):
        is_serial = kind == "number" and all(map(SERIAL_DATE.fullmatch, sheet.sample(column)))
        if is_serial and (not sheet.name(column) or is_heading_of("date", sheet.name(column))):
            notify("%s: read column %d as a spreadsheet's dates", sheet.source, column + 1)
            return column
    return None


def _without_open_days(sheet: Sheet, word_column: int | None, date_column: int | None) -> Sheet:
    """Leave out the days whose answer is still to be filled in."""
    if word_column is None or date_column is None:
        return sheet
    filled = []
    unfilled = []
    for row in sheet.rows:
        # With no header, a word in another column is likelier to be misplaced than a note.
        has_stray_word = not sheet.names and "word" in map(kind_of, row.cells)
        if kind_of(word_cell(row, word_column)) == "blank" and not has_stray_word:
            unfilled.append(row)
        else:
            filled.append(row)
    if unfilled:
        notify(
            "%s: left out a row that has no answer (%d in all)",
            unfilled[0].place,
            len(unfilled),
        )
    return replace(sheet, rows=filled)


def _refuse_unused_words(sheet: Sheet, word_column: int, date_column: int | None) -> None:
    """Refuse a table that may hold words which were never the answer."""
    name = sheet.name(word_column)
    if "guess" in name.lower() and word_column != sheet.chosen:
        raise EvolveError(
            f"{sheet.source}: the column {name!r} does not say that it holds past answers; "
            "if it does, name it with --column"
        )
    for column in range(len(sheet.kinds)):
        if column in (word_column, date_column):
            continue
        says_unused = _test_for_unused(sheet, column, is_dated=date_column is not None)
        for row in sheet.rows:
            is_word_alone = column == 0 and row.text.isalpha()
            if not is_word_alone and says_unused(row.cell(column)):
                raise EvolveError(
                    f"{row.place}: {row.cell(column)[:40]!r} in the column "
                    f"{sheet.name(column) or column + 1!r} may mean that only some words were "
                    "used; keep only their rows, and remove that column"
                )


def _test_for_unused(sheet: Sheet, column: int, is_dated: bool) -> Callable[[str], object]:
    """Return a test of whether a cell of some column may say that its word was not used."""
    name = sheet.name(column)
    if _HARMLESS_HEADING.fullmatch(name):
        return lambda cell: False
    if _PUZZLE_HEADING.fullmatch(name) and not is_dated:
        return lambda cell: kind_of(cell) != "blank" and not _PUZZLE_NUMBER.fullmatch(cell)
    if _USED_HEADING.fullmatch(name):
        return lambda cell: not _YES.fullmatch(cell)
    if _STATUS_HEADING.fullmatch(name) and not is_heading_of("date", name):
        return lambda cell: True
    is_flag = set(sheet.sample(column)) == {"0", "1"} and not _PUZZLE_HEADING.fullmatch(name)
    if sheet.is_numbering(column) or sheet.kinds[column] == "blank" or (is_dated and not is_flag):
        return _NOT_USED.search
    # Without dates, any other cell may mark an unused word, unless it is a number above 0.
    return lambda cell: not _POSITIVE.match(cell) or kind_of(cell) != "number"


def _without_unused_words(
    entries: list[Entry], sheet: Sheet, date_column: int | None
) -> list[Entry]:
    """A whole word list may have a column such as `day`, which is blank for the unused words."""
    columns = sheet.headed(_PUZZLE_HEADING)
    if date_column is not None:
        columns.insert(0, date_column)
    if not (columns and any(sheet.names)):
        return entries
    used = []
    unused = []
    for entry in entries:
        is_word_alone = entry.row.text.isalpha()  # added to the file without its day
        if is_word_alone or any(_has(entry.row, column) for column in columns):
            used.append(entry)
        else:
            unused.append(entry.word)
    if unused:
        notify(
            "%s: left out %s words that have no %r and so count as unused, such as %r",
            sheet.source,
            f"{len(unused):,}",
            sheet.name(columns[0]),
            unused[0],
        )
    return used


def _has(row: Row, column: int) -> bool:
    """Say whether a row has something in a column, other than a word alone on its line."""
    return len(row.cells) > 1 and kind_of(row.cell(column)) != "blank"


def _days(entries: list[Entry], column: int) -> list[Day]:
    """Return the dated answers by day. Two of one day keep the order of the file."""
    dated = [entry for entry in entries if _has(entry.row, column)]
    dates = parse_dates([(row.place, _with_year(row, column)) for _, row in dated])
    answers: dict[date, list[str]] = defaultdict(list)
    for (word, row), day in zip(dated, dates, strict=True):
        if word in answers[day]:
            continue
        if len(answers[day]) == _MOST_ANSWERS_A_DAY:
            known = " and ".join(map(repr, answers[day]))
            raise EvolveError(f"{row.place}: {day} already has the answers {known}")
        answers[day].append(word)
    return [(day, word) for day in sorted(answers) for word in answers[day]]


def _with_year(row: Row, column: int) -> str:
    """Return a row's date. If that lacks its year, the puzzle's number must supply it."""
    text = row.cell(column)
    if not DATE_WITHOUT_YEAR.fullmatch(text):
        return text
    for cell in row.cells:
        if found := _PUZZLE_NUMBER.fullmatch(cell):
            day = FIRST_PUZZLE + timedelta(int(re.sub(r"\D", "", found[1])))
            if may_mean(text, day):
                return day.isoformat()
    raise EvolveError(
        f"{row.place}: a date needs its year, as in 2025-12-31, or the number of that day's puzzle"
    )


def _refuse_impossible_history(history: History, source: str) -> None:
    for day, word in history.days[:1]:
        if day < FIRST_PUZZLE:
            raise EvolveError(
                f"{source}: {word!r} has the date {day}, before the first puzzle of "
                f"{FIRST_PUZZLE}; correct it, or remove its row"
            )
    puzzles = (date.today() - FIRST_PUZZLE).days + 1
    if len(history.undated) > puzzles:
        raise EvolveError(
            f"{source} has {len(history.undated):,} words without dates, but there have been only "
            f"{puzzles:,} puzzles; keep only the words that were used"
        )


def _notice_oddities(history: History, source: str) -> None:
    words = {word for _, word in history.days} | set(history.undated)
    dates = [day for day, _ in history.days]
    oddities = {
        "days with two answers, which both count as used": [
            str(day) for day, following in pairwise(dates) if day == following
        ],
        "words that are not legal": sorted(words - built_in_game("nyt").index.keys()),
    }
    for oddity, found in oddities.items():
        if found:
            notify("%s has %s; check them: %s", source, oddity, " ".join(found[:10]))
