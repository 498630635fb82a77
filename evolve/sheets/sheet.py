"""Rows of cells, and the choice of a column among them."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import mode
from typing import Literal, NamedTuple

from evolve.errors import EvolveError
from evolve.sheets.dates import DATE
from evolve.sheets.numbers import NUMBER

SAMPLE = 100  # the rows that say what the rest are like
Kind = Literal["word", "number", "date", "blank"]
WORD_HEADING = re.compile(
    r"(word|answer|guess|solution|target|wordle|term|name|text|value)(e?s)?([ _-]?list)?", re.I
)
_HEADINGS = {  # the surer first
    "word": (re.compile(r"(word|answer|solution)s?", re.I), WORD_HEADING),
    "number": (re.compile(r"weights?", re.I), re.compile(r"(count|freq|prob|chance)\w*", re.I)),
    "date": (re.compile(r"(print.?)?date|day", re.I),),
}


class Row(NamedTuple):
    """A line or an item, and where it stands."""

    place: str
    cells: Sequence[str]

    def cell(self, column: int) -> str:
        """Return one cell, which is blank if the row is too short."""
        return self.cells[column] if column < len(self.cells) else ""


def kind_of(cell: str) -> Kind:
    """Return what a cell looks like. Any other text counts as a word."""
    if cell.isalpha():
        return "word"
    if DATE.fullmatch(cell):
        return "date"
    return "number" if NUMBER.fullmatch(cell) else "word" if cell.strip("-:–—") else "blank"  # noqa: RUF001


@dataclass(frozen=True)
class Sheet:
    """What a file holds, without its title and header."""

    source: str
    rows: Sequence[Row]
    names: Sequence[str] = ()
    has_columns: bool = False  # else every cell is a word
    wanted: str | None = None  # the column that the user named, if this sheet has it
    delimiter: str = ","

    @cached_property
    def kinds(self) -> list[Kind]:
        """What most cells of each column are."""
        sample = self.rows[:SAMPLE]
        width = max((len(row.cells) for row in sample), default=0)
        columns = ([kind_of(row.cell(column)) for row in sample] for column in range(width))
        return [
            mode([kind for kind in kinds[::-1] if kind != "blank"] or ["blank"])
            for kinds in columns
        ]

    def column(
        self,
        kind: Kind,
        fits: Callable[[list[str]], bool] = lambda _: False,
        but: Collection[int] = (),
    ) -> int | None:
        """Return the column of some kind, if there is one. Among several, the one that `fits`.

        Those in `but` are taken only if the user names them.
        """
        if self.wanted and (column_named(self.wanted, self.names) or 0) >= len(self.kinds) > 0:
            raise EvolveError(f"{self.source} has no column {self.wanted}")
        found = [column for column, has in enumerate(self.kinds) if has == kind]
        if self.wanted and (chosen := column_named(self.wanted, self.names)) in found:
            return chosen
        names, found = Row("", self.names), [column for column in found if column not in but]
        tests = [
            *(lambda c, h=heading: h.fullmatch(names.cell(c)) for heading in _HEADINGS[kind]),
            lambda column: fits([row.cell(column) for row in self.rows[:SAMPLE]]),
        ]
        for test in tests:
            found = list(filter(test, found)) or found
        if len(found) > 1:
            choices = " or ".join(names.cell(column) or str(column + 1) for column in found[:5])
            raise EvolveError(
                f"{self.source}: which column holds the {kind}s, {choices}? Say so with --column"
            )
        return found[0] if found else None


def column_named(wanted: str, names: Sequence[str]) -> int | None:
    """Return the place of a column, given its header in any case or its number from 1."""
    lowered = [name.casefold() for name in names]
    if wanted.strip().casefold() in lowered:
        return lowered.index(wanted.strip().casefold())
    return int(wanted) - 1 if re.fullmatch(r"[1-9]\d{0,3}", wanted) else None
