"""Finding the words of a file when they may look like numbers or dates, as 0123 and 1/12 do."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from evolve.errors import EvolveError
from evolve.games.sheets.cells import MOST_COLUMNS, SAMPLE, Row, Word
from evolve.games.sheets.header import MOST_ROWS_ABOVE, CountLetters
from evolve.games.sheets.headings import is_heading_of
from evolve.games.sheets.sheet import column_named


@dataclass(frozen=True)
class Spelling:
    """What a game's words look like."""

    count_letters: CountLetters
    length: int | None  # what the user gave as --length
    is_playable: Callable[[str], bool]
    signs: str = ""  # the tiles that are no letters

    def counter_for(self, rows: Sequence[Row]) -> CountLetters:
        """Return `count_letters`, except that among codes such as 0123, `code` is no word."""
        cells = [cell for row in rows[:SAMPLE] for cell in row.cells[:MOST_COLUMNS]]
        words = [cell for cell in cells if isinstance(cell, Word)]
        codes = [word for word in words if set(word) <= set(self.signs)]
        if 2 * len(codes) <= len(words):
            return self.count_letters
        return lambda text: None if text.isalpha() else self.count_letters(text)


def with_words_marked(
    rows: Sequence[Row],
    names: Sequence[str],
    wanted: str | None,
    spelling: Spelling,
    has_weights: bool,
) -> list[Row]:
    """Return rows in which each word is a `Word`, so that none is taken for a figure."""
    if not (spelling.signs and rows):
        return list(rows)
    columns = _word_columns(rows, names or _header(rows, wanted), wanted, spelling, has_weights)
    marked = []
    for row in rows:
        cells = list(row.cells)
        for place, cell in enumerate(cells):
            if place in columns and spelling.count_letters(cell):
                cells[place] = Word(cell)
        marked.append(row._replace(cells=cells))
    return marked


def _header(rows: Sequence[Row], wanted: str | None) -> Sequence[str]:
    """Return the last of the top rows that names a column, if any does."""
    for row in reversed(rows[:MOST_ROWS_ABOVE]):
        has_wanted = wanted and not wanted.isdigit() and column_named(wanted, row.cells) is not None
        is_headed = _headed(row.cells, "word") or _headed(row.cells, "number")
        if has_wanted or (is_headed and not row.figures()):
            return row.cells
    return ()


def _headed(names: Sequence[str], kind: str) -> list[int]:
    return [place for place, name in enumerate(names[:MOST_COLUMNS]) if is_heading_of(kind, name)]


def _word_columns(
    rows: Sequence[Row],
    names: Sequence[str],
    wanted: str | None,
    spelling: Spelling,
    has_weights: bool,
) -> Sequence[int]:
    """Return the one column of words, or all columns if the file holds words alone."""
    sample = [row for row in rows[:SAMPLE] if row.cells != names]
    filled: Counter[int] = Counter()
    playable: Counter[int] = Counter()
    for row in sample:
        for place, cell in enumerate(row.cells[:MOST_COLUMNS]):
            filled[place] += bool(cell)
            playable[place] += spelling.is_playable(cell) and not cell.isalpha()
    columns = [place for place in sorted(filled) if 2 * filled[place] > len(sample)]
    weights = _headed(names, "number")
    fitting = [place for place in columns if 2 * playable[place] > filled[place]]
    fitting = [place for place in fitting if place not in weights]
    for named in (column_named(wanted, names), *_headed(names, "word")):
        if named is not None and named in fitting:
            return [named]
    if len(columns) <= 1 or (fitting == columns and not has_weights):
        return range(max(len(row.cells) for row in rows))
    if len(fitting) <= 1 or not sample[0].text:  # in JSON, a pair is always a word and its weight
        return fitting[:1]
    with_zeros = [c for c in fitting if any(re.match(r"0\d", row.cell(c)) for row in sample)]
    if len(with_zeros) == 1:  # 0123 is no weight
        return with_zeros
    raise EvolveError(
        f"{sample[0].place}: which column holds the words, {fitting[0] + 1} or {fitting[1] + 1}? "
        "Say so with --column"
    )
