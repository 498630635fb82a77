"""Dates as people write them."""

import re
from collections.abc import Sequence
from datetime import date

from evolve.errors import EvolveError

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
MONTH = re.compile(_MONTH, re.IGNORECASE)
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\.?,?[ _]+)?"
_DAY, _GAP, _YEAR = r"\d{1,2}(?:st|nd|rd|th)?\.?", r",?[-/ _]+", r"(?:\d{4}|\d\d)"
_TIME = r"(?:[T _]\d\d?:\d\d(?::[\d.]+)?(?:[ _]?[ap]m)?(?:Z|[ _]UTC|[-+]\d\d:?\d\d)?)?"
_IN_DOUBT = rf"\d{{1,2}}[-/.]\d{{1,2}}[-/.]{_YEAR}"  # of which number is the month
_SPELLINGS = (
    r"\d{4}[-/.]\d{1,2}[-/.]\d{1,2}",
    r"20[2-9]\d[01]\d[0-3]\d",
    _IN_DOUBT,
    rf"{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}",
    rf"{_DAY}(?:[ _]of)?{_GAP}{_MONTH}{_GAP}{_YEAR}",
)
DATE = re.compile(rf"(?<![\w.]){_WEEKDAY}({'|'.join(_SPELLINGS)}){_TIME}(?![-/]?\w)", re.IGNORECASE)


def as_one_cell(line: str) -> str:
    """Join the parts of each date, so that no comma or space splits it."""
    return DATE.sub(lambda found: re.sub("[, ]+", "_", found[0]), line)


def parse_dates(cells: Sequence[tuple[str, str]]) -> list[date]:
    """Read (place, text) pairs. Any date such as 25/12/2025 settles the order for all."""
    readings = [_readings(place, text) for place, text in cells]
    days: list[date] = []
    for (place, text), found in zip(cells, readings, strict=True):
        if len(set(found.values())) > 1 and not days:
            orders = set(found).intersection(*readings)
            if len(orders) != 1:
                either = " or ".join(f"{day.day} {day:%B}" for day in found.values())
                raise EvolveError(
                    f"{place}: is {text!r} {either}? Write dates as {found[True].isoformat()}"
                )
            days = [reading[min(orders)] for reading in readings]
    return days or [next(iter(reading.values())) for reading in readings]


def _readings(place: str, text: str) -> dict[bool, date]:
    """Return what a date can mean, by whether the day comes first."""
    from dateutil import parser

    found, readings = DATE.fullmatch(text.strip()), {}
    spelt = found[1].replace("_", " ") if found else ""
    in_doubt = re.fullmatch(_IN_DOUBT, spelt)
    for day_first in (True, False):
        try:
            day = parser.parse(spelt, dayfirst=bool(in_doubt) and day_first).date()
        except (ValueError, OverflowError):
            continue
        # dateutil swaps a month and day that make no sense as told.
        if not in_doubt or int(re.split("[-/.]", spelt)[0]) == (
            day.day if day_first else day.month
        ):
            readings[day_first] = day
    if not readings:
        raise EvolveError(f"{place}: {text[:40]!r} is not a date; write one as 2025-12-31")
    return readings
