"""The answers that the New York Times has used."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

HISTORY_VARIABLE = "EVOLVE_HISTORY"
FIRST_PUZZLE = date(2021, 6, 19)  # whose number is 0

Day = tuple[date, str]  # with its answer


@dataclass(frozen=True)
class History:
    """The answers in order of their days, and any that came on days unknown.

    A day that had two answers is there twice.
    """

    days: tuple[Day, ...] = ()
    undated: tuple[str, ...] = ()

    def before(self, day: date) -> "History":
        """Return what was known on the morning of a day."""
        return replace(self, days=tuple(entry for entry in self.days if entry[0] < day))

    def missing_days(self, first: date, last: date) -> list[date]:
        """Return the days from `first` to `last` that have no answer."""
        known = {day for day, _ in self.days}
        every_day = (first + timedelta(number) for number in range((last - first).days + 1))
        return [day for day in every_day if day not in known]

    def as_data(self) -> list[list[str]]:
        """Return rows that read as this history."""
        dated = [[day.isoformat(), word] for day, word in self.days]
        undated = [["", word] for word in self.undated]
        return dated + undated
