"""The row of totals that a spreadsheet may end with. TOTAL is also a word."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from evolve.errors import EvolveError
from evolve.games.sheets.cells import Row, kind_of, parse_numbers
from evolve.games.sheets.sheet import Sheet
from evolve.notices import notify

_LABEL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)
_ROUNDING = 0.02  # by which a total may miss the sum, as 100% does three times 33%


def without_total(sheet: Sheet) -> Sheet:
    """Leave out a last row of totals, with a notice. Refuse one that stands anywhere else."""
    if not (sheet.has_columns and len(sheet.rows) > 1):
        return sheet
    if _ends_with_total(sheet):
        notify("%s: skipped the total", sheet.rows[-1].place)
        sheet = replace(sheet, rows=sheet.rows[:-1])
    if not sheet.is_like_a_stored_copy:
        _refuse_inner_total(sheet)
    return sheet


def _refuse_inner_total(sheet: Sheet) -> None:
    for place, row in enumerate(sheet.rows):
        if not any(map(_LABEL.fullmatch, row.cells)) or "date" in map(kind_of, row.cells):
            continue
        if _adds_up(sheet, sheet.rows[:place] or sheet.rows[1:], row):
            raise EvolveError(
                f"{row.place}: TOTAL may be a word, but its number is the sum of other rows; "
                "remove a total, or move a word to another row"
            )


def _ends_with_total(sheet: Sheet) -> bool:
    last = sheet.rows[-1]
    labels = [column for column, cell in enumerate(last.cells) if _LABEL.fullmatch(cell)]
    if not labels or "date" in map(kind_of, last.cells):
        return False
    label = last.cell(labels[0])
    above = sheet.rows[-2].cell(labels[0])
    is_among_words = kind_of(above) == "word"
    if len(last.cells) == 1 and label.islower():  # a word without its date or weight
        return False
    if not is_among_words or not label.isalpha():
        return True
    if label.istitle() and (above.islower() or above.isupper()):
        return True
    return _adds_up(sheet, sheet.rows[:-1], last)


def _adds_up(sheet: Sheet, rows: Sequence[Row], total_row: Row) -> bool:
    """Say whether a row has the sum of several others, in any column."""
    for column, _ in total_row.figures():
        if len(rows) < 2 or sheet.is_numbering(column):
            continue
        cells = [(row.place, row.cell(column)) for row in (*rows, total_row) if row.cell(column)]
        with suppress(EvolveError):  # which is reported if the column is used
            *parts, total = parse_numbers(cells, sheet.delimiter)
            if math.isclose(total, sum(parts), rel_tol=_ROUNDING):
                return True
    return False
