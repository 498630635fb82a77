"""Sheets from CSV and plain lines: what parts the cells, and which lines are not data."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from evolve.errors import EvolveError
from evolve.sheets import dates
from evolve.sheets.lines import QUOTES, words_of
from evolve.sheets.sheet import SAMPLE, WORD_HEADING, Row, Sheet, column_named, kind_of

_MOST_TITLES = 5  # lines above the data
_MOST_COLUMNS = 200
# A comma between digits may be part of a number.
_DELIMITERS = {"\t": "\t", ";": ";", "|": r"\|", ",": r"(?<!\d),|,(?!\d)"}
_SPACES = re.compile(r"[:=]?\s+|(?<!\d)[:=]|[:=](?!\d)")

Length = Callable[[str], int | None]  # the letters of a word, or None if it is none

logger = logging.getLogger(__name__)


def sheet_of_lines(
    lines: list[tuple[int, str]], path: Path, wanted: str | None, length: Length
) -> Sheet:
    """Find the columns, if there are any, and set the title and header aside."""
    sample = [dates.as_one_cell(text[:10_000]) for _, text in lines[:SAMPLE]]
    delimiter = next(
        (
            mark
            for mark, pattern in _DELIMITERS.items()
            if 2 * sum(bool(re.search(pattern, text)) for text in sample) >= len(sample)
        ),
        " ",
    )

    def rows(part: list[tuple[int, str]]) -> list[Row]:
        return [Row(f"{path}, line {n}", _cells(text, delimiter)) for n, text in part]

    first = rows([(number, text[:10_000]) for number, text in lines[:SAMPLE]])
    start, has_columns = _find_body(first, wanted, length, path.suffix.lower() in (".csv", ".tsv"))
    names = first[start - 1].cells if start else ()
    if wanted and column_named(wanted, names) is None:
        wanted = None
    is_expected = wanted or (has_columns and _is_named(names))
    for number, text in lines[: max(start - bool(is_expected), 0)]:
        logger.warning("%s, line %d: skipped %r as a header", path, number, text[:80])
    if has_columns or wanted:
        return Sheet(str(path), rows(lines[start:]), names, True, wanted, delimiter)
    words = (Row(f"{path}, line {n}", list(dict.fromkeys(words_of(t)))) for n, t in lines[start:])
    return Sheet(str(path), list(words), names)


def _cells(line: str, delimiter: str) -> list[str]:
    line = line if line.isalpha() else dates.as_one_cell(line)
    if delimiter == " " or delimiter not in line:
        cells = _SPACES.split(line.strip())
    else:
        try:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:  # a cell too long to be of use
            cells = [line]
    return [cell.strip().strip(f"{QUOTES}()") for cell in cells[:_MOST_COLUMNS]]


def _find_body(
    rows: list[Row], wanted: str | None, length: Length, is_csv: bool
) -> tuple[int, bool]:
    """Return the first row of data, and whether the data is in columns."""
    shapes = [_figures(row) for row in rows]
    usual = Counter(reversed(shapes)).most_common(1)[0][0] if rows else ()
    for place, row in enumerate(rows[:_MOST_TITLES]):
        if wanted and not wanted.isdigit() and column_named(wanted, row.cells) is not None:
            return place + 1, True
    if not usual:
        start = _after_header_of_words(rows, length, is_csv)
        has_columns = bool(start) and len(rows[start - 1].cells) > 1 and _is_even(rows[start - 1 :])
        if is_csv and not (has_columns or wanted):
            _check_all_are_words(rows, start)
        return start, has_columns
    for place, row in reversed(list(enumerate(rows[: min(_MOST_TITLES, shapes.index(usual))]))):
        if _is_named(row.cells) and len(row.cells) > usual[-1][0] and not shapes[place]:
            return place + 1, True
    start = 0
    while start < _MOST_TITLES and shapes[start] != usual and not _may_be_data(rows[start], usual):
        start += 1
    return start, True


def _is_named(cells: Sequence[str]) -> bool:
    return any(WORD_HEADING.fullmatch(cell) for cell in cells)


def _figures(row: Row) -> tuple[tuple[int, str], ...]:
    """Return where a row has numbers and dates."""
    kinds = enumerate(map(kind_of, row.cells))
    return tuple((column, kind) for column, kind in kinds if kind in ("number", "date"))


def _may_be_data(row: Row, usual: tuple[tuple[int, str], ...]) -> bool:
    """A row that only lacks a figure, or has a bad one, must be named and not skipped."""
    if _is_named(row.cells):
        return False
    cells = [row.cell(column) for column, _ in usual]
    is_one_word = sum(map(len, map(words_of, row.cells))) == 1
    return is_one_word or (
        len(row.cells) > usual[-1][0] and any(re.match(r"\W?\d", c) for c in cells)
    )


def _is_even(rows: Sequence[Row]) -> bool:
    """Say whether the rows under a header have cells under its second name too."""
    return 2 * sum(len(row.cells) > 1 for row in rows[1:]) >= len(rows) - 1


def _after_header_of_words(rows: list[Row], length: Length, is_csv: bool) -> int:
    """Among words alone, a header must be a name such as `word`, or else unlike any word."""
    words = [words_of(" ".join(row.cells)) for row in rows]
    lengths = Counter(length(word) for line in words[1:] for word in line[:SAMPLE])
    usual = lengths.most_common(1)[0][0] if lengths else None
    header = 0
    for place, row in enumerate(rows[:_MOST_TITLES]):
        fits = all(length(word) == usual for word in words[place])
        is_named = _is_named(row.cells) and (fits or len(row.cells) == 1 or _is_even(rows[place:]))
        is_named |= _is_named([" ".join(row.cells)])
        below = [r.cells for r in rows[place + 1 : place + 2] if len(r.cells) == 1 < len(row.cells)]
        if any(_is_named(cells) and length(cells[0]) != usual for cells in below):
            continue  # a title, however much like words it is
        if fits and (header or not is_named):
            break
        if fits and len(row.cells) > 1:
            raise EvolveError(
                f"{row.place}: this may head several columns; name the one with --column, "
                "or move a word such as GUESS further down"
            )
        if fits:
            raise EvolveError(
                f"{row.place}: {row.cells[0]!r} may be a header or a word; "
                "name a header with --column, or move a word further down"
            )
        if is_named and (len(rows) > 1 or len(row.cells) == 1 or "date" in row.cells):
            header = place + 1
    if header:
        return header
    unlike = bool(words[1:]) and any(length(word) != usual for word in words[0])
    return int(is_csv and unlike and all(len(line) == 1 for line in words[1:]))


def _check_all_are_words(rows: list[Row], start: int) -> None:
    """A CSV file's first line may be a header, and a column may be labels."""
    body = rows[start:]
    if not body or sum(len(row.cells) for row in body) < 2:
        return
    widths = {len(row.cells) for row in body}
    if widths == {1} and not start:
        logger.warning(
            "%s: %r was read as a word; if it is a header, name it with --column",
            *(body[0].place, body[0].cells[0][:40]),
        )
    for column in range(min(widths) * (min(widths) > 1)):
        cells = [row.cells[column] for row in body]
        if len(set(cells)) <= 2 * len(cells) / 3 and any(cells):
            raise EvolveError(
                f"{body[0].place}: column {column + 1} repeats {max(cells, key=cells.count)!r}, "
                "so it may be a label; name the column of words with --column"
            )
    if min(widths) > 1:
        logger.warning("%s: every column was read as words; --column chooses one", body[0].place)
