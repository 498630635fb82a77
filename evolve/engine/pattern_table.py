"""The feedback of every legal guess against the words that have been candidates."""

import threading

import numpy as np

from evolve.arrays import Ints, Unsigned, WordIds
from evolve.engine.feedback import fill_patterns
from evolve.games.feedback import as_counts, pattern_of, tiles_of
from evolve.games.game import MAX_PAIRS
from evolve.games.rules import COUNTS


class PatternTable:
    """Keeps rows while there is room. Games with the same guesses and feedback share one.

    A row is as quick to compute as to read from a disk, so it has no cache there.
    """

    def __init__(self, letters: Unsigned, feedback: str) -> None:
        self.letters = letters
        self._slots = np.ascontiguousarray(letters.T)
        words, length = letters.shape
        self.lookup = _lookup(length, feedback)
        # Untouched rows take no memory.
        shape = (min(words, MAX_PAIRS // words), words)
        self._table: Unsigned = np.empty(shape, np.min_scalar_type(3**length))
        self._row_of = np.full(words, -1)
        self._lock = threading.Lock()

    def compute(self, hidden: WordIds, guesses: Unsigned) -> Unsigned:
        """Return a row for each hidden word, and a column for each row of letters in `guesses`."""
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
        return self.compute(hidden, self.letters), row_of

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
        fill_patterns(
            self.letters.take(hidden, 0), slots, self.lookup, np.empty_like(slots[0]), table
        )


def _lookup(length: int, feedback: str) -> Unsigned:
    """Return what a player sees of each pattern, or nothing if they see all of it."""
    patterns = range(3**length if feedback == COUNTS else 0)
    return np.array([pattern_of(as_counts(tiles_of(each, length))) for each in patterns], np.uint16)
