"""A user's words, and their weights, from a sheet."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from statistics import mode
from typing import NamedTuple

from evolve.errors import EvolveError
from evolve.files import Source
from evolve.games.sheets.cells import Row, kind_of, parse_numbers
from evolve.games.sheets.sheet import Sheet
from evolve.games.words import MAX_LENGTH, MAX_WORDS, MIN_LENGTH, Script, letters_of
from evolve.notices import notify

_LENGTH_ADVICE = "; to take only the words of one length, add --length N"
_ALPHABET_ADVICE = "; if digits or signs are tiles in your game, name them all in --alphabet"


class Entry(NamedTuple):
    """A word, normalised, and the row that it came from."""

    word: str
    row: Row


@dataclass
class Reader:
    """Reads the files of one game."""

    script: Script = field(default_factory=Script)
    length: int | None = None  # leave out all but the words of so many letters
    column: str | None = None
    sign_advice: str = _ALPHABET_ADVICE  # ends the error about a character that is no letter
    sheets: list[Sheet] = field(default_factory=list)

    def open(self, source: Source, role: str) -> Sheet:
        """Return a file's rows."""
        from evolve.games.sheets.reading import open_sheet  # whose patterns take a while to compile
        from evolve.games.sheets.symbols import Spelling

        signs = "" if role == "history" else self.script.signs
        spelling = Spelling(self._count_letters, self.length, self._is_playable, signs)
        sheet = open_sheet(source, role, self.column, spelling)
        self.sheets.append(sheet)
        return sheet

    def check_all_was_used(self) -> None:
        """Refuse a --column that none of the files has."""
        if not self.column or any(sheet.wanted for sheet in self.sheets):
            return
        message = f"no file has a column {self.column!r}"
        if names := [name for sheet in self.sheets for name in sheet.names]:
            message += f"; there are {', '.join(names[:20])}"
        raise EvolveError(message)

    def words(self, source: Source, role: str) -> tuple[str, ...]:
        """Return a list's distinct words, normalised and sorted."""
        entries = self.entries(self.open(source, role))
        return tuple(sorted({entry.word for entry in entries}))

    def weights(self, source: Source) -> dict[str, Decimal]:
        """Return each word's weight."""
        sheet = self.open(source, "weights")
        advice = _LENGTH_ADVICE if sheet.has_columns else "; write each weight as in: plant,90"
        entries = self.entries(sheet, advice)
        column = sheet.column("number") if sheet.has_columns else None
        if column is None:
            raise EvolveError(
                f"{sheet.source} has no weights, and a rank is none; "
                "write each as in: plant,90, or name their column with --column"
            )
        sheet.check_filled(column)
        for word, row in entries:
            if not row.cell(column):
                raise EvolveError(f"{row.place}: {word!r} has no weight")
        cells = [(row.place, row.cell(column)) for _, row in entries]
        weights: dict[str, Decimal] = {}
        for (word, row), weight in zip(entries, parse_numbers(cells, sheet.delimiter), strict=True):
            if weight < 0:
                raise EvolveError(f"{row.place}: a weight cannot be negative")
            if weights.setdefault(word, weight) != weight:
                raise EvolveError(f"{row.place}: {word!r} has another weight above")
        return weights

    def word_column(self, sheet: Sheet) -> int | None:
        """Return the column of words, or None if every cell is one."""
        if not (sheet.has_columns and sheet.rows):
            return None
        column = sheet.column("word", self._look_like_a_list)
        if column is None:
            raise EvolveError(f"{sheet.source} has no column of words{self.sign_advice}")
        sheet.check_filled(column)
        return column

    def entries(self, sheet: Sheet, advice: str = _LENGTH_ADVICE) -> list[Entry]:
        """Return each word with its row. All have one length; if not, the error adds `advice`."""
        entries = []
        distinct: set[str] = set()
        left_out = []
        recounted = ""
        for text, row in _word_cells(sheet, self.word_column(sheet)):
            word = self.script.normalise(text)
            if not recounted and not text.isascii():
                recounted = self._notice_recounted_tiles(text, row)
            if self.length and self._count_letters(word) != self.length:
                left_out.append(text)
                continue
            entries.append(Entry(word, row))
            distinct.add(word)
            if len(distinct) > MAX_WORDS:
                break
        if not entries:
            of_length = f" of {self.length} letters" if left_out else ""
            has_signs = not all(map(self._count_letters, left_out))
            why = recounted or (self.sign_advice if has_signs else "")
            raise EvolveError(f"{sheet.source} holds no words{of_length}{why}")
        self._refuse_header_of_codes(entries)
        self._check_lengths(entries, sheet.source, recounted or advice, recounted)
        if len(distinct) > MAX_WORDS:
            raise EvolveError(f"{sheet.source} has more than the limit of {MAX_WORDS:,} words")
        if left_out:
            notify(
                "%s: left out %s entries that are not words of %d letters, such as %r",
                sheet.source,
                f"{len(left_out):,}",
                self.length,
                left_out[0][:40],
            )
        return entries

    def _refuse_header_of_codes(self, entries: list[Entry]) -> None:
        """Letters are tiles in every game, so `code` above 0123 would pass for a word."""
        (first, row), *others = entries
        signs = set(self.script.signs)
        are_codes = others and all(set(entry.word) <= signs for entry in others)
        if are_codes and not set(first) & set(self.script.symbols):
            raise EvolveError(
                f"{row.place}: {first[:40]!r} has none of the alphabet's tiles; "
                "if it is a header, name it with --column"
            )

    def _check_lengths(self, entries: list[Entry], source: str, advice: str, note: str) -> None:
        lengths = []
        for word, row in entries:
            try:
                lengths.append(len(self.script.letters(word)))
            except EvolveError as error:
                raise EvolveError(f"{row.place}: {error}{advice}{self.sign_advice}") from error
        usual = mode(lengths)
        for (word, row), length in zip(entries, lengths, strict=True):
            if length != usual:
                raise EvolveError(
                    f"{row.place}: {word[:40]!r} has {length} letters, the others {usual}{advice}"
                )
        if not MIN_LENGTH <= usual <= MAX_LENGTH:
            raise EvolveError(
                f"{source}: words need {MIN_LENGTH} to {MAX_LENGTH} letters, not {usual}{note}"
            )

    def _notice_recounted_tiles(self, text: str, row: Row) -> str:
        """Say so if Unicode splits or joins a word's letters. Return the same, to end an error."""
        try:
            written = letters_of(text.strip(), self.script.symbols)
            tiles = self.script.letters(self.script.normalise(text))
        except EvolveError:
            return ""
        if len(written) == len(tiles):
            return ""
        notice = (
            f"{text[:40]!r} is written with {len(written)} letters, which Unicode makes "
            f"{len(tiles)} tiles: {' '.join(tiles[:20])}. If each is one tile in your game, "
            "name those letters in --alphabet"
        )
        notify("%s: %s", row.place, notice)
        return f"; {notice}"

    def _count_letters(self, text: str) -> int | None:
        try:
            return len(self.script.letters(self.script.normalise(text)))
        except EvolveError:
            return None

    def _is_playable(self, text: str) -> bool:
        return self._count_letters(text) in range(MIN_LENGTH, MAX_LENGTH + 1)

    def _look_like_a_list(self, cells: list[str]) -> bool:
        """Say whether cells are mostly different words of one length that can be played."""
        ((letters, count),) = Counter(map(self._count_letters, cells)).most_common(1)
        is_varied = 2 * len(set(cells)) > len(cells)
        is_even = count > 0.8 * len(cells)
        return is_varied and is_even and letters in range(MIN_LENGTH, MAX_LENGTH + 1)


def word_cell(row: Row, column: int) -> str:
    """Return the text of a row's word. A word alone on its line is in no column."""
    if len(row.cells) == 1 and kind_of(row.cells[0]) == "word":
        return row.cells[0]
    return row.cell(column)


def _word_cells(sheet: Sheet, column: int | None) -> Iterator[tuple[str, Row]]:
    if column is None:
        yield from ((cell, row) for row in sheet.rows for cell in row.cells)
        return
    for row in sheet.rows:
        text = word_cell(row, column)
        for cell in row.cells[max(sheet.width, column + 1) :]:
            may_be_an_answer = column == sheet.width - 1 and len(cell) == len(text)
            if may_be_an_answer or sheet.width == 1 or kind_of(cell) == "number":
                raise EvolveError(
                    f"{row.place}: this has more cells than the lines around it; "
                    f"remove {cell[:40]!r}, or give it a row or a column of its own"
                )
        if not text:
            raise EvolveError(f"{row.place}: the word is missing")
        if "\n" in text.strip():
            raise EvolveError(f"{row.place}: a quote opens here, and takes in the lines below")
        yield text, row
