"""Rows of cells, and what a cell looks like: a word, a number, a date or nothing."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from evolve.errors import EvolveError
from evolve.games.sheets.dates import DATE, DATE_WITHOUT_YEAR
from evolve.games.sheets.lines import SPREADSHEET_ERROR

SAMPLE = 100  # the rows that say what the rest are like
SAMPLED_CHARACTERS = 10_000  # of each
MOST_COLUMNS = 200  # that are looked at; a line of words alone may be much longer

Kind = Literal["word", "number", "date", "blank"]

_BLANK = re.compile(rf"[-:\N{{EN DASH}}\N{{EM DASH}}]*|(?i:n/?a|nan|nat)|{SPREADSHEET_ERROR}")
_SPACERS = "'_ \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
_ENDING = r"(?:[eE][-+]?\d{1,3})? ?%?"
# Whatever looks like a number, including those that label a row: #12 and 12).
NUMBER = re.compile(rf"[-+#]?[.,]?\d[\d.,{_SPACERS}]{{0,60}}{_ENDING}\)?")


class Word(str):
    """A cell that is known to be a word, though it may look like a number."""

    __slots__ = ()


class Row(NamedTuple):
    """A line or an item, and where it stands."""

    place: str
    cells: Sequence[str]
    text: str = ""  # of a line, before it was split

    def cell(self, column: int) -> str:
        """Return one cell, which is empty if the row is too short."""
        return self.cells[column] if column < len(self.cells) else ""

    def figures(self) -> tuple[tuple[int, Kind], ...]:
        """Return the columns in which this row has a number or a date, with their kinds."""
        kinds = enumerate(map(kind_of, self.cells[:MOST_COLUMNS]))
        return tuple((column, kind) for column, kind in kinds if kind in ("number", "date"))


def kind_of(cell: str) -> Kind:
    """Return what a cell looks like. Any other text counts as a word."""
    if isinstance(cell, Word):
        return "word"
    if _BLANK.fullmatch(cell):
        return "blank"
    if cell.isalpha():
        return "word"
    if DATE.fullmatch(cell) or DATE_WITHOUT_YEAR.fullmatch(cell):
        return "date"
    return "number" if NUMBER.fullmatch(cell) else "word"


def _spelling(decimal_mark: str, thousands_mark: str) -> re.Pattern[str]:
    in_thousands = rf"[1-9]\d{{0,2}}(?:[{thousands_mark}{_SPACERS}]\d{{3}})+"
    return re.compile(rf"[-+]?(?:\d*|{in_thousands})(?:[{decimal_mark}]\d*)?{_ENDING}")


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}  # by their decimal mark


def parse_numbers(cells: Sequence[tuple[str, str]], delimiter: str) -> list[Decimal]:
    """Read (place, text) pairs. Any number such as 0,5 or 1,000.5 settles the mark for all."""
    marks = list(_SPELLINGS)
    for place, text in cells:
        fitting = [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(text)]
        if not (fitting and NUMBER.fullmatch(text)):
            raise EvolveError(f"{place}: {text[:40]!r} is not a number")
        marks = [mark for mark in marks if mark in fitting]
        if not marks:
            raise EvolveError(f"{place}: {text!r} has another decimal mark than the lines above")
    if len(marks) > 1:
        _refuse_doubtful_marks(cells, delimiter)
    return [_value(text, marks[0]) for _, text in cells]


def _refuse_doubtful_marks(cells: Sequence[tuple[str, str]], delimiter: str) -> None:
    """Where no number settles what 2.500 or 2,500 means, the delimiter may."""
    if delimiter == ",":  # such files come from places with a decimal point
        return
    doubtful = ".," if delimiter == ";" else ","
    for place, text in cells:
        if any(mark in text for mark in doubtful):
            raise EvolveError(
                f"{place}: is the mark in {text!r} decimal, or for thousands? "
                "Write numbers as 1234 or 1.2340"
            )


def _value(text: str, mark: str) -> Decimal:
    digits = re.sub(rf"[^-+\deE{mark}]", "", text).replace(mark, ".")
    return Decimal(digits).scaleb(-2 if text.endswith("%") else 0)
