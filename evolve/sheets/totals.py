"""The row of totals that a spreadsheet may end with. TOTAL is also a word."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from evolve.errors import EvolveError
from evolve.notices import notify
from evolve.sheets.cells import kind_of
from evolve.sheets.numbers import parse_numbers
from evolve.sheets.sheet import Sheet

_LABEL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)
_ROUNDING = 0.02  # by which a total may miss the sum, as 100% does three times 33%


def without_total(sheet: Sheet) -> Sheet:
    """Leave out a last row of totals, with a notice."""
    if not (sheet.has_columns and len(sheet.rows) > 1 and _ends_with_total(sheet)):
        return sheet
    notify("%s: skipped the total", sheet.rows[-1].place)
    return replace(sheet, rows=sheet.rows[:-1])


def notice_possible_total(weights: Mapping[str, Decimal], source: str) -> None:
    """Say so if TOTAL was read as a word, though it outweighs each of the others."""
    others = [weight for word, weight in weights.items() if word != "total"]
    if others and weights.get("total", 0) > max(others):
        notify("%s: TOTAL is the heaviest word; if it is a sum, remove its row", source)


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
    return len(sheet.rows) > 2 and any(_adds_up(sheet, column) for column, _ in last.figures())


def _adds_up(sheet: Sheet, column: int) -> bool:
    if sheet.is_numbering(column):
        return False
    cells = [(row.place, row.cell(column)) for row in sheet.rows if row.cell(column)]
    try:
        *parts, total = parse_numbers(cells, sheet.delimiter)
    except EvolveError:  # which is reported if the column is used
        return False
    return math.isclose(total, sum(parts), rel_tol=_ROUNDING)
