"""Where a file's data begins.

The *header* is one of the first ten rows: that with the name in --column, or else that with the
most headings, unless it has a number or a date, or could be a row of words. *Titles* stand above
it. Without a header, they are first rows that do not look like the rest. *Units* are a row under
the header with no number, no date, and no word of the usual length.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import mode

from evolve.games.sheets.cells import MOST_COLUMNS, SAMPLE, SAMPLED_CHARACTERS, Kind, Row, kind_of
from evolve.games.sheets.headings import is_heading, is_heading_of
from evolve.games.sheets.lines import words_of
from evolve.games.sheets.sheet import column_named

MOST_ROWS_ABOVE = 10  # the data
_ENTRY_BEFORE_NOTE = re.compile(r"\W*(\w+)(?: [-\N{EN DASH}\N{EM DASH}=(]|[:,;\t])\s*\w")

CountLetters = Callable[[str], int | None]  # gives None for text that is no word


@dataclass(frozen=True)
class UsualRow:
    """What most of a file's rows are like."""

    figures: tuple[tuple[int, Kind], ...]  # where they have numbers and dates
    width: int
    letters: int | None  # in a word
    count_letters: CountLetters

    @classmethod
    def of(cls, rows: Sequence[Row], count_letters: CountLetters, length: int | None) -> "UsualRow":
        """Look at the first rows. On a tie the lower ones win, since titles stand above."""
        sample = rows[:SAMPLE][::-1]
        below_the_first = sample[:-1]
        words = [word for row in below_the_first for word in _words(row)]
        lengths = Counter(filter(None, map(count_letters, words)))
        return cls(
            figures=mode(row.figures() for row in sample),
            width=mode(len(row.cells) for row in sample),
            letters=length or max(lengths, key=lengths.__getitem__, default=None),
            count_letters=count_letters,
        )

    def is_word(self, text: str) -> bool:
        """Say whether some text is a word of the usual length."""
        return self.letters is not None and self.count_letters(text) == self.letters

    def is_all_words(self, row: Row) -> bool:
        """Say whether a row holds nothing but words of the usual length."""
        words = _words(row)
        return bool(words) and all(map(self.is_word, words))

    def is_word_with_note(self, row: Row) -> bool:
        """Say whether a row among words alone is like `crane - a bird`, and so is no title."""
        found = _ENTRY_BEFORE_NOTE.match(row.text)
        return found is not None and not self.figures and self.is_word(found[1])

    def matches(self, row: Row) -> bool:
        """Say whether a row is just like the usual one."""
        if self.figures:
            return row.figures() == self.figures
        return len(row.cells) == self.width and self.is_all_words(row)

    def shares_a_figure(self, row: Row) -> bool:
        """Say whether a row has a figure, even a faulty one, where the usual row has."""
        if set(row.figures()) & set(self.figures):
            return True
        return any(re.match(r"\W?\d", row.cell(column)) for column, _ in self.figures)


def find_header(rows: Sequence[Row], usual: UsualRow, wanted: str | None) -> Row | None:
    """Return the row that names the columns, by the name in --column or by the usual names."""
    top = rows[:MOST_ROWS_ABOVE]
    above_data = list(takewhile(lambda row: not usual.matches(row), top))
    if wanted and not wanted.isdigit():
        for place, row in enumerate(top):
            is_inside_a_list = len(row.cells) == 1 and place > len(above_data)
            if column_named(wanted, row.cells) is not None and not is_inside_a_list:
                return row
    if len(rows) == 1:
        return rows[0] if _is_header_alone(rows[0]) else None
    headers = []
    for row in top:
        may_be_words = not usual.figures and usual.is_all_words(row)
        is_noted = usual.is_word_with_note(row) and not is_heading(row.cells[0])
        if row.figures() or may_be_words or (is_noted and usual.width == 1):
            continue
        if (row in above_data and names_words(row)) or (usual.figures and _headings(row) >= 2):
            headers.append(row)
    return max(reversed(headers), key=_headings, default=None)


def count_titles(rows: Sequence[Row], usual: UsualRow, is_csv: bool) -> int:
    """Return how many rows stand above the data, in a file with no known header."""
    for place, row in enumerate(rows[:-1][:MOST_ROWS_ABOVE]):
        if usual.figures:
            filled = [cell for cell in row.cells if kind_of(cell) != "blank"]
            is_lone_word = len(filled) == 1 and usual.is_word(filled[0])
            is_title = not (usual.shares_a_figure(row) or is_lone_word)
        else:
            is_phrase = len([word for word in _words(row) if word.isalpha()]) > 1
            stands_out = is_phrase or not _words(row) or (is_csv and place == 0)
            is_title = usual.width == 1 and stands_out and not usual.is_all_words(row)
        if not is_title or usual.is_word_with_note(row):
            return place
    return min(len(rows) - 1, MOST_ROWS_ABOVE)


def is_units(row: Row, header: Row, usual: UsualRow) -> bool:
    """Say whether the row under a header has neither a figure nor a word, as in: text,%."""
    if not usual.figures or usual.shares_a_figure(row):
        return False
    columns = [place for place, name in enumerate(header.cells) if is_heading_of("word", name)]
    cells = [row.cell(column) for column in columns] or row.cells
    return not any(map(usual.is_word, cells))


def names_words(row: Row) -> bool:
    """Say whether a row has a name for a column of words, such as `answer` or `Word list`."""
    return any(is_heading_of("word", cell) for cell in row.cells[:MOST_COLUMNS])


def _is_header_alone(row: Row) -> bool:
    lengths = {len(cell) for cell in row.cells}
    return _headings(row) == len(row.cells) or (_headings(row) >= 2 and len(lengths) > 1)


def _headings(row: Row) -> int:
    return len([cell for cell in row.cells[:MOST_COLUMNS] if is_heading(cell)])


def _words(row: Row) -> list[str]:
    return words_of(row.text[:SAMPLED_CHARACTERS])[:SAMPLE]
