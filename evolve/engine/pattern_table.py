"""The feedback of every legal guess against the words that have been candidates."""

import math
import threading
from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Ints, Unsigned, WordIds
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import digits_for
from evolve.engine.primitives import CHUNK, LINE, from_a_line
from evolve.games.feedback import pattern_of
from evolve.games.game import most_pairs
from evolve.games.rules import COUNTS

_LINE_BYTES = LINE * CHUNK


class Patterns(NamedTuple):
    """What a kernel needs to count the buckets of many guesses."""

    table: Unsigned  # by row and guess
    row_of: Ints  # by word
    word_weights: Ints | None  # by word. None compiles to a constant 1.


@inner
def weight_of(word_weights: Ints | None, word: Any) -> int:
    """Return what a word counts for."""
    if word_weights is None:
        return 1
    return int(word_weights[word])


@inner
def total_weight(word_weights: Ints | None, words: WordIds) -> int:
    """Return what some words count for together."""
    total = 0
    for word in words:
        total += weight_of(word_weights, word)
    return total


class PatternTable:
    """Keeps rows while there is room. Games with the same guesses and feedback share one.

    A row is as quick to compute as to read from a disk, so it has no cache there.
    """

    def __init__(self, letters: Unsigned, feedback: str) -> None:
        self.letters = letters
        self._slots = np.ascontiguousarray(letters.T)
        words, length = letters.shape
        self.counts = feedback == COUNTS
        self.as_tiles = _as_tiles(length, self.counts)
        # Rows are read faster if each begins a line of the cache. Untouched ones take no memory.
        rows = min(words, most_pairs(feedback) // words)
        width = math.ceil(words / _LINE_BYTES) * _LINE_BYTES
        dtype = np.min_scalar_type(len(self.as_tiles))
        flat = from_a_line(np.empty(rows * width + _LINE_BYTES, dtype))
        self._table: Unsigned = flat[: rows * width].reshape(rows, width)
        self._row_of = np.full(words, -1)
        self._lock = threading.Lock()

    def compute(self, hidden: WordIds, guesses: Unsigned) -> Unsigned:
        """Return base-3 patterns, by hidden word and by row of letters in `guesses`."""
        table = self._numbered(hidden, guesses)
        return self.as_tiles[table] if self.counts else table

    def _numbered(self, hidden: WordIds, guesses: Unsigned) -> Unsigned:
        table = np.empty((len(hidden), len(guesses)), self._table.dtype)
        self._fill(table, hidden, np.ascontiguousarray(guesses.T))
        return table

    def covering(self, hidden: WordIds) -> tuple[Unsigned, Ints]:
        """Return a table with a row for each of `hidden`, and each word's row in it, or -1."""
        if self._row_of[hidden].min() >= 0:
            return self._table, self._row_of
        hidden = np.unique(hidden)
        if self._keep(hidden):
            return self._table, self._row_of
        row_of = np.full_like(self._row_of, -1)
        row_of[hidden] = np.arange(len(hidden))
        return self._numbered(hidden, self.letters), row_of

    def _keep(self, hidden: WordIds) -> bool:
        """Add the rows that are missing, if there is room for them, and say if there was."""
        with self._lock:
            missing = hidden[self._row_of[hidden] < 0]
            start = int(self._row_of.max()) + 1
            if start + len(missing) > len(self._table):
                return False
            self._fill(self._table[start : start + len(missing)], missing, self._slots)
            self._row_of[missing] = start + np.arange(len(missing))
        return True

    def _fill(self, table: Unsigned, hidden: WordIds, slots: Unsigned) -> None:
        _fill_patterns(
            self.letters.take(hidden, 0), slots, self.counts, np.empty_like(slots[0]), table
        )


def _as_tiles(length: int, counts: bool) -> Unsigned:
    """Return the base-3 pattern for each of the kernels' numbers. Counts become sorted tiles."""
    if not counts:
        return np.arange(3**length)
    clues = (divmod(number, length + 1) for number in range(length * (length + 1) + 1))
    all_tiles = ("G" * greens + "Y" * yellows + "B" * length for greens, yellows in clues)
    patterns = [pattern_of(tiles[:length]) for tiles in all_tiles]
    return np.array(patterns, np.min_scalar_type(3**length))


@kernel
def _fill_patterns(
    answers: Unsigned, slots: Unsigned, counts: bool, spare: Unsigned, out: Unsigned
) -> None:
    """Write each answer's feedback to all guesses, whose letters come one slot to a row.

    Every inner loop runs along the guesses on bytes, so that it becomes SIMD code.
    """
    length = len(slots)
    base, green = digits_for(length, counts)
    for row in range(len(answers)):
        answer = answers[row]
        numbers = out[row, : len(spare)]
        numbers[:] = 0
        for slot in range(length):
            digit = np.uint16(green * base ** (length - 1 - slot))
            _add_greens(slots[slot], answer[slot], digit, numbers)
            if is_first_copy(answer, slot):
                _add_yellows(slots, answer, answer[slot], base, spare, numbers)


@inner
def is_first_copy(word: Unsigned, slot: int) -> bool:
    """Say whether no earlier slot has this one's letter."""
    copies = 0
    for earlier in range(slot):
        copies += word[earlier] == word[slot]
    return copies == 0


@inner
def _add_greens(letters: Unsigned, letter: int, digit: np.uint16, numbers: Unsigned) -> None:
    for guess in range(len(letters)):
        numbers[guess] += digit * (letters[guess] == letter)


@inner
def _add_yellows(
    slots: Unsigned, answer: Unsigned, letter: int, base: int, spare: Unsigned, numbers: Unsigned
) -> None:
    """Add the yellows of one of the answer's letters.

    `spare` counts, by guess, the answer's copies that no green has used. Yellows use those up
    from the left.
    """
    length = len(slots)
    spare[:] = 0
    for slot in range(length):
        if answer[slot] == letter:
            letters = slots[slot]
            for guess in range(len(letters)):
                spare[guess] += letters[guess] != letter
    for slot in range(length):
        if answer[slot] != letter:
            letters = slots[slot]
            digit = np.uint16(base ** (length - 1 - slot))
            for guess in range(len(letters)):
                yellow = (letters[guess] == letter) & (spare[guess] != 0)
                spare[guess] -= yellow
                numbers[guess] += digit * yellow
