"""The answers that the New York Times has used."""

import logging
import re
from dataclasses import dataclass, replace
from datetime import date

from evolve.errors import EvolveError
from evolve.files import Source
from evolve.sheets.dates import MONTH, parse_dates
from evolve.sheets.sheet import column_named, kind_of
from evolve.wordle.game import built_in_game
from evolve.wordle.word_files import Reader
from evolve.wordle.words import letters_of

HISTORY_VARIABLE = "EVOLVE_HISTORY"
FIRST_PUZZLE = date(2021, 6, 19)
_LENGTH = 5
_COMMENT = re.compile(r"#(?![\d,;\t]).*")  # but for a puzzle's number, or the header of those

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class History:
    """The answer of each day, in order, and any that came on days unknown."""

    days: tuple[tuple[date, str], ...] = ()
    undated: tuple[str, ...] = ()

    def before(self, day: date) -> "History":
        """Return what was known on the morning of a day."""
        return replace(self, days=tuple(entry for entry in self.days if entry[0] < day))

    def as_data(self) -> list[list[str]]:
        """Return rows that read as this history."""
        dated = ([day.isoformat(), word] for day, word in self.days)
        return [*dated, *(["", word] for word in self.undated)]


def read_history(source: Source, reader: Reader) -> History:
    """Read words, with or without their dates."""
    sheet = reader.open(source, "history", _COMMENT)
    if "date" in sheet.kinds:  # a day that is still to be filled in
        sheet = replace(
            sheet, rows=[row for row in sheet.rows if "word" in map(kind_of, row.cells)]
        )
    elif sheet.has_columns and sheet.rows and any(map(MONTH.fullmatch, sheet.rows[0].cells[:-1])):
        raise EvolveError(f"{sheet.rows[0].place}: a date needs its year, as in 2025-12-31")
    rows, column = Reader().word_rows(sheet, advice=""), sheet.column("date")
    column = column_named("date", sheet.names) if column is None else column
    if (length := len(letters_of(rows[0][0]))) != _LENGTH:
        raise EvolveError(f"{sheet.source}: the daily answers have {_LENGTH} letters, not {length}")
    cells = [
        row.cell(column) if column is not None and len(row.cells) > 1 else "" for _, row in rows
    ]
    dated = [(word, row.place, cell) for (word, row), cell in zip(rows, cells, strict=True) if cell]
    days: dict[date, str] = {}
    for (word, place, _), day in zip(dated, parse_dates([d[1:] for d in dated]), strict=True):
        if days.setdefault(day, word) != word:
            raise EvolveError(f"{place}: {day} already has the answer {days[day]!r}")
    for found, what in (
        ([str(day) for day in days if day < FIRST_PUZZLE], "days before the first puzzle"),
        (
            sorted({w for w, _ in rows} - built_in_game("nyt").index.keys()),
            "words that are not legal",
        ),
    ):
        if found:
            logger.warning("%s has %s; check them: %s", sheet.source, what, " ".join(found[:10]))
    undated = {word for word, _ in rows} - set(days.values())
    return History(tuple(sorted(days.items())), tuple(sorted(undated)))
