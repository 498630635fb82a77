"""A file's rows of data, and the choice of a column among them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import mode

from evolve.errors import EvolveError
from evolve.sheets.cells import HEADINGS, MOST_COLUMNS, SAMPLE, SURE_HEADINGS, Kind, Row, kind_of

_NUMBERING = re.compile(r"rank|index|id|no\.?|#|row", re.IGNORECASE)


@dataclass(frozen=True)
class Sheet:
    """What a file holds, without its titles and header."""

    source: str
    rows: Sequence[Row]
    names: Sequence[str] = ()
    has_columns: bool = False  # else every cell is a word
    wanted: str | None = None  # what the user gave as --column, if this file has it
    chosen: int | None = None  # the column of that name or number
    delimiter: str = ","

    @cached_property
    def kinds(self) -> list[Kind]:
        """What most cells of each column are."""
        width = max([len(self.names), *(len(row.cells) for row in self.rows)])
        kinds: list[Kind] = []
        for column in range(min(width, MOST_COLUMNS)):
            # Of two kinds that are equally common, the lower one wins.
            from_below = [kind_of(cell) for cell in reversed(self.sample(column))]
            kinds.append(mode(from_below) if from_below else "blank")
        return kinds

    @cached_property
    def width(self) -> int:
        """How many columns the header names or, with no header, most rows have."""
        return len(self.names) or mode(len(row.cells) for row in self.rows[:SAMPLE])

    def sample(self, column: int) -> list[str]:
        """Return the first cells of a column that are not blank."""
        cells = (row.cell(column) for row in self.rows)
        return list(islice((cell for cell in cells if cell and kind_of(cell) != "blank"), SAMPLE))

    def name(self, column: int) -> str:
        """Return a column's heading, which is empty if it has none."""
        return self.names[column] if column < len(self.names) else ""

    def headed(self, heading: re.Pattern[str]) -> list[int]:
        """Return the columns that have a certain heading."""
        return [column for column in range(len(self.kinds)) if heading.fullmatch(self.name(column))]

    def column(self, kind: Kind, fits: Callable[[list[str]], bool] | None = None) -> int | None:
        """Return the column of words, weights or dates, if there is one.

        Among several of that kind, the heading decides, then whether the cells `fit`, and then
        whether the column is within the table's width.
        """
        if self.chosen is not None:
            if self.chosen >= len(self.kinds):
                raise EvolveError(f"{self.source} has no column {self.wanted}")
            if self.kinds[self.chosen] in (kind, "blank"):
                return self.chosen
        found = [c for c, has in enumerate(self.kinds) if has == kind and not self.is_numbering(c)]
        surely_named = self.headed(SURE_HEADINGS[kind])
        named = self.headed(HEADINGS[kind])
        if not set(found) & set(named):
            # A column that has the name is read even if it is faulty, and no other in its place.
            empty = [column for column in named if self.kinds[column] == "blank"]
            faulty = empty if kind == "word" else surely_named + empty
            if faulty:
                return faulty[0]
        fitting = [column for column in found if fits and fits(self.sample(column))]
        within = [column for column in found if column < self.width]
        for preferred in (surely_named, named, fitting, within):
            found = [column for column in found if column in preferred] or found
        if len(found) > 1:
            choices = " or ".join(self.name(column) or str(column + 1) for column in found[:5])
            raise EvolveError(
                f"{self.source}: which column holds the {kind}s, {choices}? Say so with --column"
            )
        return found[0] if found else None

    def check_filled(self, column: int) -> None:
        """Refuse a column that is needed, but holds nothing."""
        if self.kinds[column] == "blank":
            name = self.name(column) or column + 1
            raise EvolveError(
                f"{self.source}: the column {name!r} is empty; "
                "fill it in, or name another with --column"
            )

    def is_numbering(self, column: int) -> bool:
        """Say whether a column numbers the rows: by its name, or by counting before the words."""
        if self.kinds[column] != "number":
            return False
        if self.name(column):
            return bool(_NUMBERING.fullmatch(self.name(column)))
        if "word" in self.kinds[:column]:
            return False
        cells = [cell.strip("#.)") for cell in self.sample(column)]
        counting = [str(number) for number in range(len(cells) + 1)]
        return cells in (counting[:-1], counting[1:])


def column_named(wanted: str | None, names: Sequence[str]) -> int | None:
    """Return the place of a column, given its heading in any case or its number from 1."""
    if not wanted:
        return None
    lowered = [name.casefold() for name in names]
    if wanted.strip().casefold() in lowered:
        return lowered.index(wanted.strip().casefold())
    return int(wanted) - 1 if re.fullmatch(r"[1-9]\d{0,3}", wanted) else None
