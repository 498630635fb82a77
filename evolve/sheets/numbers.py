"""Numbers as people write them, with a decimal point or a decimal comma."""

import re
from collections.abc import Sequence
from decimal import Decimal

from evolve.errors import EvolveError

_SPACERS = "'_ \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
_ENDING = r"(?:[eE][-+]?\d{1,3})? ?%?"
NUMBER = re.compile(rf"[-+#]?[.,]?\d[\d.,{_SPACERS}]{{0,60}}{_ENDING}")
_WITH_MARK = {
    mark: re.compile(
        rf"[-+]?(?:\d*|[1-9]\d{{0,2}}(?:[{other}{_SPACERS}]\d{{3}})+)(?:[{mark}]\d*)?{_ENDING}"
    )
    for mark, other in (".,", ",.")
}


def parse_numbers(cells: Sequence[tuple[str, str]], delimiter: str) -> list[Decimal]:
    """Read (place, text) pairs. Any number such as 0,5 or 1,000.5 settles the mark for all."""
    marks = list(_WITH_MARK)
    for place, text in cells:
        fitting = [
            m for m in _WITH_MARK if NUMBER.fullmatch(text) and _WITH_MARK[m].fullmatch(text)
        ]
        if not fitting:
            raise EvolveError(f"{place}: {text[:40]!r} is not a number")
        if not (marks := [mark for mark in marks if mark in fitting]):
            raise EvolveError(f"{place}: {text!r} has another decimal mark than the lines above")
    # Semicolons part columns where commas are decimal, and only commas that are not can be quoted.
    doubtful = {";": ".,", ",": ""}.get(delimiter, ",") if len(marks) > 1 else ""
    for place, text in cells:
        if set(text) & set(doubtful):
            raise EvolveError(
                f"{place}: is the mark in {text!r} decimal, or for thousands? "
                "Write numbers as 1234 or 1.2340"
            )
    return [_value(text, marks[0]) for _, text in cells]


def _value(text: str, mark: str) -> Decimal:
    digits = re.sub(rf"[^-+\deE{mark}]", "", text).replace(mark, ".")
    return Decimal(digits).scaleb(-2 if text.endswith("%") else 0)
