"""Rows of cells, and what a cell looks like: a word, a number, a date or nothing."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from evolve.games.sheets.dates import DATE, DATE_WITHOUT_YEAR
from evolve.games.sheets.lines import SPREADSHEET_ERROR
from evolve.games.sheets.numbers import NUMBER

SAMPLE = 100  # the rows that say what the rest are like
SAMPLED_CHARACTERS = 10_000  # of each
MOST_COLUMNS = 200  # that are looked at; a line of words alone may be much longer

Kind = Literal["word", "number", "date", "blank"]

_BLANK = re.compile(rf"[-:\N{{EN DASH}}\N{{EM DASH}}]*|(?i:n/?a|nan|nat)|{SPREADSHEET_ERROR}")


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
