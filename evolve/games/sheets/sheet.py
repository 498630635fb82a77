"""A file's rows of data, and the choice of a column among them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import mode

from evolve.errors import EvolveError
from evolve.games.sheets.cells import MOST_COLUMNS, SAMPLE, Kind, Row, kind_of
from evolve.games.sheets.headings import NO_HEADING, SURE_HEADINGS, is_heading_of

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
    role: str = ""  # see `open_sheet`

    @property
    def is_like_a_stored_copy(self) -> bool:
        """Whether it is bare pairs in JSON, as runs keep them. Those must always read back."""
        return self.has_columns and not self.names and not any(row.text for row in self.rows[:1])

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

        It is the one in --column, or one whose heading says so, or else one with no heading.
        Among several, the first is taken if its cells alone `fit`.
        """
        if self.chosen is not None:
            if self.chosen >= len(self.kinds):
                raise EvolveError(f"{self.source} has no column {self.wanted}")
            if self.kinds[self.chosen] in (kind, "blank"):
                return self.chosen
        columns = range(len(self.kinds))
        of_kind = [c for c in columns if self.kinds[c] == kind and not self.is_numbering(c)]
        named = [column for column in columns if is_heading_of(kind, self.name(column))]
        sure = self.headed(SURE_HEADINGS["guess" if self.role == "guesses" else kind])
        found = [column for column in of_kind if column in named]
        if not found:
            # A column that has the name is read even if it is faulty, and no other in its place.
            empty = [column for column in named if self.kinds[column] == "blank"]
            if faulty := (empty if kind == "word" else sure + empty):
                return faulty[0]
            found = [column for column in of_kind if self._is_unheaded(column, kind)]
        found = [column for column in found if column in sure] or found
        if fits and len(found) > 1:
            found = self._without_notes(found, fits)
        if len(found) == 1:
            return found[0]
        if of_kind:
            raise self._which_column(found or of_kind, kind)
        return None

    def _is_unheaded(self, column: int, kind: Kind) -> bool:
        """Say whether a column has no heading that counts against reading it as that kind."""
        name = self.name(column)
        if kind == "number" and any(self.names) and not name:
            return False  # the index that pandas writes
        if kind == "word" and self.chosen is not None:
            return True  # --column names the weights or the dates, so it cannot name this one
        return bool(NO_HEADING.fullmatch(name))

    def _without_notes(self, columns: list[int], fits: Callable[[list[str]], bool]) -> list[int]:
        """Set aside a label that every row has, or the notes that follow the words."""
        varied = [column for column in columns if len(set(self.sample(column))) > 1]
        if len(varied) == 1 and varied[0] < self.width and fits(self.sample(varied[0])):
            return varied
        within = [column for column in columns if column < self.width]
        fitting = [column for column in within if fits(self.sample(column))]
        return columns[:1] if columns[:1] in (within, fitting) else columns

    def _which_column(self, columns: list[int], kind: Kind) -> EvolveError:
        names = [self.name(column) or str(column + 1) for column in columns[:5]]
        if len(names) > 1:
            return EvolveError(
                f"{self.source}: which column holds the {kind}s, {' or '.join(names)}? "
                "Say so with --column"
            )
        heading = "weight" if kind == "number" else kind
        return EvolveError(
            f"{self.source}: the column {names[0][:40]!r} does not say that it holds {heading}s; "
            f"if it does, name it with --column, or head it {heading!r}"
        )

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
        cells = self.sample(column)
        if all(cell.endswith(".") for cell in cells):
            return True
        cells = [cell.strip("#.)") for cell in cells]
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
