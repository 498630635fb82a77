"""A file of words alone, which must not be taken from sentences or from a table's other columns."""

import re
from collections.abc import Sequence
from statistics import mode

from evolve.errors import EvolveError
from evolve.games.sheets.cells import MOST_COLUMNS, Row
from evolve.games.sheets.header import UsualRow
from evolve.games.sheets.lines import words_of

_WIDEST_TABLE = 3  # columns of words; more are a list that was wrapped
_LONG_LINE = 8  # entries between commas, which are too many to be a word and its notes
_BULLET = re.compile(r"^\s*[-*•]\s+")
_PHRASE = re.compile(r"\w[\w'.-]*( \w[\w'.-]*)+")


def rows_of_words(rows: Sequence[Row], usual: UsualRow, picks_length: bool) -> list[Row]:
    """Return rows whose cells are the list's entries."""
    listed = [_split(row, row.text) for row in rows]
    # Unless a length is picked, every entry must be a word, and so no sentence can pass.
    entries = _without_sentences(listed, usual) if picks_length else listed
    _refuse_table(listed)
    return entries


def _split(row: Row, text: str) -> Row:
    return Row(row.place, words_of(_BULLET.sub("", text)), text)


def _without_sentences(rows: list[Row], usual: UsualRow) -> list[Row]:
    if len(rows) == 1 or usual.width >= _LONG_LINE:
        rows = [_split(row, part) for row in rows for part in re.split("[,;]", row.text)]
    lengths = {usual.count_letters(row.cells[0]) for row in rows if len(row.cells) == 1}
    is_dictionary = len(lengths - {None}) > 1
    return [_checked(row, usual, is_dictionary) for row in rows]


def _checked(row: Row, usual: UsualRow, is_dictionary: bool) -> Row:
    if len(row.cells) <= 1:
        return row
    text = row.text.strip(" \t,;")
    if is_dictionary and _PHRASE.fullmatch(text):  # "ice cream" is one entry, and gives no CREAM
        return row._replace(cells=[text])
    has_a_word = any(map(usual.is_word, [*row.cells, *re.findall(r"\w+", text)]))
    if has_a_word and not all(map(usual.is_word, row.cells)):
        raise sentence_error(row)
    return row


def sentence_error(row: Row) -> EvolveError:
    """Return the refusal of a line in which words cannot be told from what is said of them."""
    return EvolveError(
        f"{row.place}: {row.text.strip()[:60]!r} may be a sentence or a note; put # before what "
        "is no part of the list, write one word to a line, or name a column with --column"
    )


def _refuse_table(rows: Sequence[Row]) -> None:
    """Refuse columns that may hold labels such as `false`, or synonyms."""
    widths = {len(row.cells) for row in rows}
    width = min(widths, default=0)
    if width <= 1 or len(rows) == 1:
        return
    for column in range(min(width, MOST_COLUMNS)):
        cells = [row.cells[column] for row in rows]
        if 3 * len(set(cells)) <= 2 * len(rows):
            raise EvolveError(
                f"{rows[0].place}: column {column + 1} repeats {mode(cells)[:40]!r}, "
                "so it may be a label; name the column of words with --column"
            )
    if max(widths) <= _WIDEST_TABLE and len(rows) > max(widths):
        raise EvolveError(
            f"{rows[0].place}: {rows[0].text[:60]!r} starts a table with no header that we know; "
            "name the column of words with --column, or write one word to a line"
        )
