"""The legal guesses, and their table of feedback, as kernels read them."""

from typing import NamedTuple

from evolve.arrays import Bools, Ints, Unsigned, WordIds
from evolve.engine.compiling import inner

# A *tile* is a copy of part of the table: the rows of some candidates, for TILE guesses.
TILE = 1024
TILE_ROW = TILE + 64  # rows a power of two apart would all fall in the same few sets of the cache


class Words(NamedTuple):
    """The legal guesses, and feedback for every word that may be a candidate."""

    packed: Unsigned
    length: int
    lookup: Unsigned  # see `patterns.py`
    table: Unsigned  # patterns, by row and guess
    row_of: Ints  # by word: its row of the table
    in_pool: Bools  # by word: whether it may be played as a probe
    weights: Ints | None


@inner
def copy_tile(words: Words, candidates: WordIds, start: int, end: int, tile: Unsigned) -> None:
    """Copy the candidates' patterns for the guesses start:end.

    Counting reads a few guesses of every row, which is three times as fast from a compact copy.
    """
    for place, word in enumerate(candidates):
        patterns = words.table[words.row_of[word], start:end]
        row = tile[place]
        for guess in range(len(patterns)):
            row[guess] = patterns[guess]
