"""Splitting the lines of a CSV or text file into cells."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from evolve.games.sheets import dates
from evolve.games.sheets.cells import SAMPLE, SAMPLED_CHARACTERS, Row
from evolve.games.sheets.lines import Line, unquoted

# In order of preference. A comma between digits may be part of a number.
_DELIMITERS = {"\t": "\t", ";": ";", "|": r"\|", ",": r"(?<!\d),|,(?!\d)"}
_SPACES = re.compile(r"[:=]?\s+|(?<!\d)[:=]|[:=](?!\d)")  # but not the colon of 12:30
_SPACES_AMONG_SIGNS = re.compile(r":?\s+|:")
_IN_PARENTHESES = re.compile(r"\(([^()]*)\),?")
_NOTHING = re.compile(r"[-=_:|,;\"\s]*")  # empty cells, or a rule under a header

Record = tuple[Line, list[str]]  # a row's text, and its fields


def split_rows(lines: list[Line], path: Path, signs: str) -> tuple[list[Row], str]:
    """Return the distinct rows that hold something, and the delimiter between their cells.

    `signs` are the characters other than letters that words may hold, and so part nothing.
    """
    if not signs:
        lines = _with_dates_joined(lines)
    delimiter = _delimiter(lines, _DELIMITERS | {",": ","} if signs else _DELIMITERS)
    spaces = _SPACES_AMONG_SIGNS if "=" in signs else _SPACES
    rows: dict[str, Row] = {}
    for line, fields in _records(lines, delimiter):
        is_empty = _NOTHING.fullmatch(line.text) and not set(line.text) <= set(signs)
        if line.text not in rows and not is_empty:
            cells = _cells(fields, delimiter, spaces)
            rows[line.text] = Row(f"{path}, line {line.number}", cells, line.text)
    return [row for row in rows.values() if row.cells], delimiter


def _sample(lines: list[Line]) -> list[str]:
    return [line.text[:SAMPLED_CHARACTERS].rstrip(" \t,;") for line in lines[:SAMPLE]]


def _with_dates_joined(lines: list[Line]) -> list[Line]:
    """Dates count only if most lines have one: in a list of counts, `march 12` is none."""
    with_digits = [text for text in _sample(lines) if re.search(r"\d", text)]
    for spelling in (dates.DATE, dates.DATE_WITHOUT_YEAR):
        dated = [text for text in with_digits if spelling.search(text)]
        dated = [text for text in dated if not spelling.fullmatch(text)]
        if 2 * len(dated) > len(with_digits):
            return [Line(number, dates.joined(text, spelling)) for number, text in lines]
    return lines


def _delimiter(lines: list[Line], patterns: dict[str, str]) -> str:
    """Return the mark that parts at least half of the lines with several cells, or a space."""
    sample = [text for text in _sample(lines) if not text.isalpha()]
    sample = [dates.DATE.sub("date", text) for text in sample]  # a comma beside one is no decimal
    below_any_titles = sample[len(sample) // 2 :]
    for texts in (sample, below_any_titles):
        for mark, pattern in patterns.items():
            parted = [text for text in texts if re.search(pattern, text)]
            if parted and 2 * len(parted) >= len(texts):
                return mark
    return " "


def _records(lines: list[Line], delimiter: str) -> list[Record]:
    if delimiter == " ":
        return [(line, [line.text.rstrip(" \t,;")]) for line in lines]
    try:
        return list(_csv_records(lines, delimiter))
    except csv.Error:  # a stray quote, which must not swallow the lines below it
        return [(line, _fields_of_one_line(line.text, delimiter)) for line in lines]


def _csv_records(lines: list[Line], delimiter: str) -> Iterator[Record]:
    """A quoted note may go on over several lines."""
    texts = (_without_parentheses(line.text) + "\n" for line in lines)
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 0
    for fields in reader:
        if "\n" in fields[0] or any("\n" in field and "\t" in field for field in fields):
            raise csv.Error("these are rows, and no note")
        text = "\n".join(line.text for line in lines[start : reader.line_num])
        yield Line(lines[start].number, text), fields
        start = reader.line_num


def _fields_of_one_line(text: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:  # a field too long to be of use
        return [text]


def _cells(fields: list[str], delimiter: str, spaces: re.Pattern[str]) -> list[str]:
    if len(fields) == 1 and fields[0].isalpha():
        return fields
    if len(fields) == 1 and (delimiter == " " or delimiter not in fields[0]):
        fields = spaces.split(_without_parentheses(fields[0].strip()))
    cells = [unquoted(_without_parentheses(field.strip())).strip() for field in fields]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _without_parentheses(text: str) -> str:
    found = _IN_PARENTHESES.fullmatch(text)
    return found[1] if found else text
