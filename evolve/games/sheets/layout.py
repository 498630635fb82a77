"""Making a sheet of a file's rows: a table with columns, or words alone."""

import re
from collections.abc import Sequence
from pathlib import Path

from evolve.errors import EvolveError
from evolve.games.sheets.cells import SAMPLE, Row, kind_of
from evolve.games.sheets.delimited import split_rows
from evolve.games.sheets.header import UsualRow, count_titles, find_header, is_units, names_words
from evolve.games.sheets.headings import is_heading_of
from evolve.games.sheets.lines import Line
from evolve.games.sheets.sheet import Sheet, column_named
from evolve.games.sheets.symbols import Spelling, with_words_marked
from evolve.games.sheets.word_lines import rows_of_words, sentence_error
from evolve.notices import notify

_TITLE = re.compile(r"(my|our|the|all|past|wordle|english) ", re.IGNORECASE)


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
    elif chosen is None and delimiter == " " and usual.figures and len(names) > usual.width:
        last = usual.width - 1  # whose heading has a space in it, as in: word frequency rank
        names = [*names[:last], " ".join(names[last:])]
    has_columns = bool(usual.figures) or chosen is not None or _heads_columns(header, body, usual)

    is_plain_header = chosen is not None or (has_columns and len(names) > 1 and delimiter != " ")
    _notice_skipped([row for row in above if not (row is header and is_plain_header)], "a header")
    if header and len(body) > 1 and is_units(body[0], header, usual):
        _notice_skipped([body.pop(0)], "a row of units")

    if not header and (len(body) > 1 or is_csv):
        _refuse_possible_header(body, usual, is_csv)
    if has_columns:
        _refuse_sentences(body, usual, delimiter)
        found = None if chosen is None else wanted
        return Sheet(str(path), body, names, True, found, chosen, delimiter)
    return Sheet(str(path), rows_of_words(body, usual, bool(spelling.length)), names)


def _is_title(row: Row, body: Sequence[Row], delimiter: str) -> bool:
    """Say whether a row above a table is not parted as the table is, and so names no columns."""
    if delimiter != " ":
        return len(row.cells) == 1 or delimiter not in row.text
    is_numbered_list = all(below.cell(0).endswith((".", ")")) for below in body[:SAMPLE])
    if is_numbered_list or _TITLE.match(row.text) or is_heading_of("word", row.text):
        return True
    if row.cell(0).lower() == "word":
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


def _refuse_possible_header(rows: Sequence[Row], usual: UsualRow, is_csv: bool) -> None:
    """Refuse a first row that would pass for data, as `words` and `word,2024` would."""
    first = rows[0]
    below = rows[1:SAMPLE]
    is_label = usual.figures and any(map(names_words, below[:1]))  # as in "Wordle 1354 MARCH"
    is_named = names_words(first) and not is_label
    alone_has_capital = first.text.istitle() and {row.text.islower() for row in below} == {True}
    if not below:  # such as `word,note`, of a table that is still empty
        is_doubtful = is_heading_of("word", first.cell(0)) and not usual.figures
    elif usual.figures:
        is_doubtful = is_named and "date" not in map(kind_of, first.cells)
    else:
        is_doubtful = usual.is_all_words(first) and (is_named or (is_csv and alone_has_capital))
    if not is_doubtful:
        return
    doubt = f"{first.cells[0]!r} may be a header or a word"
    if len(first.cells) > 1:
        doubt = "this may head several columns"
    raise EvolveError(
        f"{first.place}: {doubt}; name a header with --column, or move a word further down"
    )


def _refuse_sentences(rows: Sequence[Row], usual: UsualRow, delimiter: str) -> None:
    """Refuse a line such as "Taken from the web" in a table, which would give TAKEN."""
    if delimiter == " " and not usual.figures:
        return
    for row in rows:
        if len(row.cells) == 1 or (delimiter != " " and delimiter in row.text):
            continue
        words = [cell for cell in row.cells if cell.isalpha() and len(cell) > 1]
        has_room_for_notes = usual.width > len(usual.figures) + 1
        if len(words) > 1 and not (has_room_for_notes and usual.shares_a_figure(row)):
            raise sentence_error(row)


def _notice_skipped(rows: Sequence[Row], what: str) -> None:
    for row in rows:
        notify("%s: skipped %r as %s", row.place, row.text[:80], what)
