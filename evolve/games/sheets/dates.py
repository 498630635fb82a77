"""Dates as people write them."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from evolve.errors import EvolveError

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?\.?"
_GAP = r",?[-/ _]{1,3}"
_MONTH_AND_DAY = rf"(?:{_MONTH}{_GAP}{_DAY}|{_DAY}(?:[ _]of)?{_GAP}{_MONTH})"
_YEAR_FIRST = r"\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|20[2-9]\d[01]\d[0-3]\d"
_IN_EITHER_ORDER = r"\d{1,2}[-/.]\d{1,2}[-/.](?:\d{4}|\d\d)"
_IN_WORDS = rf"{_MONTH_AND_DAY}{_GAP}(?:20[2-9]\d|\d\d)"  # in "Oct 3 1567", 1567 is no year

_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\.?,?[ _]+)?"
_TIME = r"(?:[T _]\d\d?:\d\d(?::[\d.]+)?(?:[ _]?[ap]m)?(?:Z|[ _]UTC|[-+]\d\d:?\d\d)?)?"
_FOOTNOTE = r"(?:[ _]?(?:[@*†‡§^~+!?.¹²³]{1,3}|\[\w{1,2}\]))?"


def _with_surroundings(spellings: str) -> re.Pattern[str]:
    """Return a pattern whose first group is the date alone."""
    pattern = rf"(?<![\w.]){_WEEKDAY}({spellings}){_TIME}{_FOOTNOTE}(?![-/]?\w)"
    return re.compile(pattern, re.IGNORECASE)


DATE = _with_surroundings(f"{_YEAR_FIRST}|{_IN_EITHER_ORDER}|{_IN_WORDS}")
DATE_WITHOUT_YEAR = _with_surroundings(rf"{_MONTH_AND_DAY}|\d{{1,2}}/\d{{1,2}}")

# A spreadsheet keeps a date as a count of days. These counts are the years 2020 to 2036.
SERIAL_DATE = re.compile(r"(4[4-9]\d{3})(?:[.,]\d+)?")
_SERIAL_ZERO = date(1899, 12, 30)


def joined(line: str, spelling: re.Pattern[str]) -> str:
    """Join the parts of each date with underscores, so that no comma or space splits it."""
    return spelling.sub(lambda found: re.sub("[, ]+", "_", found[0]), line)


def parse_dates(cells: Sequence[tuple[str, str]]) -> list[date]:
    """Read (place, text) pairs. Any date such as 25/12/2025 settles the order for all."""
    readings = [_readings(text) for _, text in cells]
    orders = {"day first", "month first"}
    for (place, text), reading in zip(cells, readings, strict=True):
        if not reading:
            raise EvolveError(f"{place}: {text[:40]!r} is not a date; write one as 2025-12-31")
        orders &= reading.keys()
    days = []
    for (place, text), reading in zip(cells, readings, strict=True):
        meanings = {reading[order] for order in orders or reading}
        if len(meanings) > 1:
            either = " or ".join(f"{day.day} {day:%B}" for day in reading.values())
            raise EvolveError(
                f"{place}: is {text!r} {either}? Write dates as {reading['day first']}"
            )
        days.append(meanings.pop())
    return days


def may_mean(text: str, day: date) -> bool:
    """Say whether a date that lacks its year, such as Oct. 03, could be a certain day."""
    found = DATE_WITHOUT_YEAR.fullmatch(text)
    if not found:
        return False
    gap = "/" if "/" in found[1] else " "
    return day in _readings(f"{found[1]}{gap}{day.year}").values()


def _readings(text: str) -> dict[str, date]:
    """Return what a date means if its day comes first, and if its month does."""
    from dateutil import parser

    if serial := SERIAL_DATE.fullmatch(text):
        day = _SERIAL_ZERO + timedelta(int(serial[1]))
        return {"day first": day, "month first": day}
    found = DATE.fullmatch(text.strip())
    if not found:
        return {}
    spelt = found[1].replace("_", " ")
    try:
        if not re.fullmatch(_IN_EITHER_ORDER, spelt):
            day = parser.parse(spelt).date()
            return {"day first": day, "month first": day}
        day_first = parser.parse(spelt, dayfirst=True).date()
        month_first = parser.parse(spelt).date()
    except (ValueError, OverflowError):
        return {}
    # dateutil swaps a month and a day that make no sense as told, so check what it did.
    first_number = int(re.split("[-/.]", spelt)[0])
    readings = {}
    if day_first.day == first_number:
        readings["day first"] = day_first
    if month_first.month == first_number:
        readings["month first"] = month_first
    return readings
