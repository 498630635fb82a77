"""A user's words, and their weights, from a sheet."""

import logging
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from statistics import mode

from evolve.errors import EvolveError
from evolve.files import Source
from evolve.sheets.lines import COMMENT
from evolve.sheets.numbers import parse_numbers
from evolve.sheets.sheet import SAMPLE, Row, Sheet, kind_of
from evolve.wordle.words import MAX_LENGTH, MIN_LENGTH, Script

MAX_WORDS = 50_000
MAX_TOTAL_WEIGHT = 2**30  # so that sums, and sums of squares, fit the engine's numbers
_NUMBERING = re.compile(r"rank|index|id|no\.?|#|row", re.IGNORECASE)
_LENGTH_ADVICE = "; to take only the words of one length, add --length N"

logger = logging.getLogger(__name__)


@dataclass
class Reader:
    """Reads the files of one game."""

    script: Script = field(default_factory=Script)
    length: int | None = None  # leave out all but the words of so many letters
    column: str | None = None
    sheets: list[Sheet] = field(default_factory=list)

    def open(self, source: Source, role: str, comment: re.Pattern[str] = COMMENT) -> Sheet:
        """Return a file's rows."""
        from evolve.sheets.reading import open_sheet  # whose patterns take a while to compile

        self.sheets.append(open_sheet(source, role, self.column, self._letters, comment))
        return self.sheets[-1]

    def check_all_was_used(self) -> None:
        """Refuse a setting that no file has answered to."""
        if self.column and not any(sheet.wanted for sheet in self.sheets):
            names = [name for sheet in self.sheets for name in sheet.names]
            known = f"; there are {', '.join(names[:20])}" * bool(names)
            raise EvolveError(f"no file has a column {self.column!r}{known}")

    def words(self, source: Source, role: str) -> tuple[str, ...]:
        """Return a list's distinct words, normalised and sorted."""
        return tuple(sorted({word for word, _ in self.word_rows(self.open(source, role))}))

    def weights(self, source: Source) -> dict[str, Decimal]:
        """Return each word's weight."""
        sheet = self.open(source, "weights")
        advice = _LENGTH_ADVICE if sheet.has_columns else "; write each weight as in: plant,90"
        rows, column = (
            self.word_rows(sheet, advice),
            sheet.column("number", but=list(_numberings(sheet))),
        )
        if column is None:
            raise EvolveError(
                f"{sheet.source} has no weights, and a rank is none; write each as in: plant,90"
            )
        for word, row in rows:
            if not row.cell(column):
                raise EvolveError(f"{row.place}: {word!r} has no weight")
        cells = [(row.place, row.cell(column)) for _, row in rows]
        weights: dict[str, Decimal] = {}
        numbers = parse_numbers(cells, sheet.delimiter)
        if (
            rows[-1][0] == "total"
            and len(rows) > 2
            and math.isclose(numbers[-1], sum(numbers[:-1]), rel_tol=1e-3)
        ):
            logger.warning("%s: skipped the total", rows.pop()[1].place)
        for (word, row), weight in zip(rows, numbers, strict=False):
            if weight < 0:
                raise EvolveError(f"{row.place}: a weight cannot be negative")
            if weights.setdefault(word, weight) != weight:
                raise EvolveError(f"{row.place}: {word!r} has another weight above")
        return weights

    def word_rows(self, sheet: Sheet, advice: str = _LENGTH_ADVICE) -> list[tuple[str, Row]]:
        """Return each word with its row. All have one length."""
        found, left_out, first = [], 0, dict[str, tuple[int, str]]()
        for text, row in self._cells(sheet):
            word = self.script.normalise(text)
            try:
                letters = len(self.script.letters(word))
            except EvolveError as error:
                if not self.length:
                    raise EvolveError(f"{row.place}: {error}{advice}") from error
                letters = 0
            if letters != (self.length or letters):
                left_out += 1
                continue
            found.append((word, row))
            first.setdefault(word, (letters, row.place))
            if len(first) > MAX_WORDS:
                _check_lengths(first, sheet.source, advice)
                raise EvolveError(f"{sheet.source} has more than the limit of {MAX_WORDS:,} words")
        if not found:
            raise EvolveError(
                f"{sheet.source} holds no words" + f" of {self.length} letters" * bool(left_out)
            )
        if left_out:
            logger.warning(
                "%s: left out %s entries that are not words of %d letters",
                *(sheet.source, f"{left_out:,}", self.length),
            )
        _check_lengths(first, sheet.source, advice)
        return found

    def _cells(self, sheet: Sheet) -> Iterator[tuple[str, Row]]:
        column = sheet.column("word", self._look_like_a_list) if sheet.has_columns else None
        if sheet.has_columns and sheet.rows and column is None:
            raise EvolveError(f"{sheet.source} has no column of words")
        width = len(sheet.names) or mode([len(row.cells) for row in sheet.rows[:SAMPLE]] or [0])
        for row in sheet.rows:
            beyond = row.cells[width:] if sheet.names or sheet.has_columns else ()
            if any(width == 1 or kind_of(cell) == "number" for cell in beyond):
                raise EvolveError(f"{row.place}: this has more cells than the lines around it")
            if column is None or len(row.cells) == 1:
                yield from ((cell, row) for cell in row.cells)
            elif row.cell(column):
                yield row.cell(column), row
            else:
                raise EvolveError(f"{row.place}: the word is missing")

    def _letters(self, text: str) -> int | None:
        try:
            return len(self.script.letters(self.script.normalise(text)))
        except EvolveError:
            return None

    def _look_like_a_list(self, cells: list[str]) -> bool:
        ((letters, count),) = Counter(map(self._letters, cells)).most_common(1)
        is_varied = 2 * len(set(cells)) > len(cells)
        return is_varied and count > 0.8 * len(cells) and MIN_LENGTH <= (letters or 0) <= MAX_LENGTH


def whole_weights(weights: Iterable[Decimal]) -> tuple[int, ...]:
    """Return the least whole numbers in the same ratios or, if those are too large, near ones."""
    exact = list(map(Fraction, weights))
    denominator = math.lcm(*(weight.denominator for weight in exact))
    whole = [int(weight * denominator) for weight in exact]
    divisor, total, room = math.gcd(*whole), sum(whole), MAX_TOTAL_WEIGHT - len(whole)
    if total <= MAX_TOTAL_WEIGHT * divisor:
        return tuple(weight // divisor for weight in whole)
    return tuple(max(weight * room // total, int(weight > 0)) for weight in whole)


def _numberings(sheet: Sheet) -> Iterator[int]:
    """Yield the columns that number the rows: by their name, or by counting before the words."""
    for column in range(len(sheet.kinds)):
        name = Row("", sheet.names).cell(column)
        cells = [row.cell(column).rstrip(".") for row in sheet.rows[:SAMPLE]]
        counts = any(cells == list(map(str, range(n, n + len(cells)))) for n in (0, 1))
        if _NUMBERING.fullmatch(name) or (
            counts and not name and "word" not in sheet.kinds[:column]
        ):
            yield column


def _check_lengths(first: dict[str, tuple[int, str]], source: str, advice: str) -> None:
    usual = Counter(length for length, _ in first.values()).most_common(1)[0][0]
    for word, (length, place) in first.items():
        if length != usual:
            raise EvolveError(
                f"{place}: {word[:40]!r} has {length} letters, the others {usual}{advice}"
            )
    if not MIN_LENGTH <= usual <= MAX_LENGTH:
        raise EvolveError(f"{source}: words need {MIN_LENGTH} to {MAX_LENGTH} letters, not {usual}")
