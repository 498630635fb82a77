"""Numbers as people write them, with a decimal point or a decimal comma."""

import re
from collections.abc import Sequence
from decimal import Decimal

from evolve.errors import EvolveError

_SPACERS = "'_ \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
_ENDING = r"(?:[eE][-+]?\d{1,3})? ?%?"
# Whatever looks like a number, including those that label a row: #12 and 12).
NUMBER = re.compile(rf"[-+#]?[.,]?\d[\d.,{_SPACERS}]{{0,60}}{_ENDING}\)?")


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
