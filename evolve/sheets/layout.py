"""Making a sheet of a file's rows: a table with columns, or words alone."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from evolve.errors import EvolveError
from evolve.notices import notify
from evolve.sheets.cells import MOST_COLUMNS, SAMPLE, Row, kind_of
from evolve.sheets.delimited import split_rows
from evolve.sheets.header import (
    UsualRow,
    count_titles,
    find_header,
    is_units,
    names_words,
)
from evolve.sheets.lines import Line, words_of
from evolve.sheets.sheet import Sheet, column_named
from evolve.sheets.symbols import Spelling, with_words_marked


def sheet_of_lines(
    lines: list[Line],
    path: Path,
    wanted: str | None,
    spelling: Spelling,
    has_weights: bool,
) -> Sheet:
    """Set the titles, header and units aside. All but a plain header get a notice."""
    rows, delimiter = split_rows(lines, path, spelling.signs)
    if not rows:
        return Sheet(str(path), [])
    is_csv = path.suffix.lower() in (".csv", ".tsv")
    rows = with_words_marked(rows, (), wanted, spelling, has_weights)
    usual = UsualRow.of(rows, spelling.counter_for(rows), spelling.length)
    header = find_header(rows, usual, wanted)
    start = rows.index(header) + 1 if header else count_titles(rows, usual, is_csv)
    above = rows[:start]
    body = rows[start:]
    names = above[-1].cells if above else ()
    chosen = column_named(wanted, names)
    if chosen is None and above and usual.figures and _is_title(above[-1], body, delimiter):
        names = ()
    has_columns = bool(usual.figures) or chosen is not None or _heads_columns(header, body, usual)

    is_plain_header = chosen is not None or (has_columns and len(names) > 1 and delimiter != " ")
    _notice_skipped([row for row in above if not (row is header and is_plain_header)], "a header")
    if header and len(body) > 1 and is_units(body[0], header, usual):
        _notice_skipped([body.pop(0)], "a row of units")

    if has_columns:
        if not above and (names_words(body[0]) or not body[0].cell(0)):
            _notice_first_row(body[0])
        found = None if chosen is None else wanted
        return Sheet(str(path), body, names, True, found, chosen, delimiter)
    if not header and len(body) > 1:
        _refuse_possible_header(body[0], usual)
        if is_csv and not above and usual.width == 1:
            _notice_first_row(body[0])
        if is_csv or delimiter != " ":
            _check_every_column_is_words(body)
    return Sheet(str(path), [Row(row.place, words_of(row.text)) for row in body], names)


def _is_title(row: Row, body: Sequence[Row], delimiter: str) -> bool:
    """Say whether a row above a table is not parted as the table is, and so names no columns."""
    if delimiter != " " and delimiter in row.text:
        return len(row.cells) == 1
    return all(len(below.cells) != len(row.cells) for below in body[:SAMPLE])


def _heads_columns(header: Row | None, body: Sequence[Row], usual: UsualRow) -> bool:
    """Among words alone, `word,meaning` heads columns, and `Five letter words` is a title."""
    if header is None:
        return False
    if len(header.cells) == usual.width:
        return True
    sample = body[:SAMPLE]
    has_other_cells = any(len(row.cells) > 1 and not usual.is_all_words(row) for row in sample)
    return len(header.cells) > 1 and has_other_cells


def _refuse_possible_header(row: Row, usual: UsualRow) -> None:
    if not (names_words(row) and usual.is_all_words(row)):
        return
    if len(row.cells) > 1:
        raise EvolveError(
            f"{row.place}: this may head several columns; name the one with --column, "
            "or move a word such as GUESS further down"
        )
    raise EvolveError(
        f"{row.place}: {row.cells[0]!r} may be a header or a word; "
        "name a header with --column, or move a word further down"
    )


def _notice_skipped(rows: Sequence[Row], what: str) -> None:
    for row in rows:
        notify("%s: skipped %r as %s", row.place, row.text[:80], what)


def _notice_first_row(row: Row) -> None:
    words = [cell for cell in row.cells if kind_of(cell) == "word"]
    if words:
        notify(
            "%s: %r was read as a word; if it is a header, name it with --column",
            row.place,
            words[0][:40],
        )


def _check_every_column_is_words(rows: Sequence[Row]) -> None:
    """A column that repeats itself is likelier to hold labels, such as `false`, than words."""
    width = min(len(row.cells) for row in rows)
    if width == 1:
        return
    for column in range(min(width, MOST_COLUMNS)):
        counts = Counter(row.cells[column] for row in rows)
        commonest = max(counts, key=counts.__getitem__)
        if commonest and 3 * len(counts) <= 2 * len(rows):
            raise EvolveError(
                f"{rows[0].place}: column {column + 1} repeats {commonest[:40]!r}, "
                "so it may be a label; name the column of words with --column"
            )
    notify("%s: every column was read as words; --column chooses one", rows[0].place)
