"""A position's table: a row for each option, in the order of the tie rule, and a column a feature.

A family says what is in a table, and this module keeps it small and quick to score. It leaves out
each row that repeats an earlier one, and each column of zeros. It stores the rest in blocks of
eight rows, as 16 or 32 bits if they are whole numbers that fit.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from evolve.arrays import Floats, Ints, Records, Unsigned, WordIds
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import Words
from evolve.engine.graph import Graph, Hash, find, is_full, mixed, place_of, publish, reserve
from evolve.engine.positions import At, Frontier, table_key
from evolve.engine.primitives import BLOCK, CELL, USED, as_int, empty, view, weigh_block, zeros
from evolve.engine.threads import Room, Turnstile, next_item

Table = tuple[WordIds, Floats]  # the guesses, and their values by row and column
# Takes what a family needs of the game, the words, a position, the members and a room.
Tabulate = Callable[[Any, Words, At, WordIds, Room], Any]

# A record begins with these 16-bit numbers. The columns' numbers and the guesses follow.
_ROWS, _COLUMNS, _VALUE_BYTES, _HEADER = range(4)
_GUESSES = -1


@inner
def pay_along(knots: Any, size: int, amount: int, columns: Floats) -> None:
    """Take from each stretch's column an amount for each step that a size has gone along it.

    With knots at 1, 2, 4 and 10, the size 5 has gone 1, 2 and 1 steps.
    """
    for stretch in range(len(knots) - 1):
        if size <= knots[stretch]:
            break
        columns[stretch] -= amount * (min(size, knots[stretch + 1]) - knots[stretch])


@inner
def _parts(graph: Graph, record: int) -> tuple[Unsigned, WordIds, int, int]:
    """Return a record's columns, its guesses, the cell of its first value, and a value's bytes."""
    header = view(graph.cells, record, _HEADER, np.uint16)
    first_guess = np.uint32(_HEADER + header[_COLUMNS])
    numbers = view(graph.cells, record, first_guess + header[_ROWS], np.uint16)
    first_value = record + (numbers.nbytes + CELL - 1) // CELL
    return numbers[_HEADER:first_guess], numbers[first_guess:], first_value, header[_VALUE_BYTES]


@inner
def _shape(columns: Unsigned, rows: Unsigned) -> tuple[int, int, int]:
    return (len(rows) + BLOCK - 1) // BLOCK, len(columns), BLOCK


@inner
def add_table(graph: Graph, at: At, table: Table, room: Room) -> None:
    """Keep a position's table, if the graph has space."""
    guesses, values = table
    rows = _distinct_rows(values, at["in_full"], room)
    columns, value_bytes = _used_columns(values, rows, at["in_full"], room)
    shape = _shape(columns, rows)
    numbers = _HEADER + len(columns) + len(rows)
    record = reserve(graph, 2 * numbers + CELL + shape[0] * shape[1] * BLOCK * value_bytes)
    if not record:
        return
    header = view(graph.cells, record, _HEADER, np.uint16)
    header[_ROWS] = len(rows)
    header[_COLUMNS] = len(columns)
    header[_VALUE_BYTES] = value_bytes
    kept_columns, kept_guesses, first, _ = _parts(graph, record)
    for place in range(len(columns)):
        kept_columns[place] = columns[place]
    for place in range(len(rows)):
        kept_guesses[place] = guesses[rows[place]]
    if value_bytes == 2:
        _write_blocks(values, rows, columns, view(graph.cells, first, shape, np.int16))
    elif value_bytes == 4:
        _write_blocks(values, rows, columns, view(graph.cells, first, shape, np.int32))
    else:
        _write_blocks(values, rows, columns, view(graph.cells, first, shape, np.float64))
    publish(graph, table_key(at, at["salt"], at["commit"]), record)


@inner
def _distinct_rows(values: Floats, in_full: bool, room: Room) -> Unsigned:
    bits = view(values, 0, values.shape, Hash)
    hashes = empty(room, len(values), Hash)
    rows: Unsigned = empty(room, len(values), np.uint16)
    count = 0
    for row in range(len(values)):
        rows[count] = row
        total = Hash(0)
        for column in range(values.shape[1]):
            total += mixed(bits[row, column] + Hash(column))
        hashes[count] = total
        count += in_full or place_of(hashes[:count], total) == count
    return rows[:count]


@inner
def _used_columns(values: Floats, rows: Unsigned, in_full: bool, room: Room) -> tuple[Any, int]:
    """Return the columns that are needed, and the fewest bytes that hold any of their values."""
    largest = zeros(room, values.shape[1], np.float64)
    are_whole = True
    for row in rows if in_full or len(rows) > 1 else rows[:0]:  # a lone option needs no score
        for column in range(len(largest)):
            value = values[row, column]
            largest[column] = abs(value) if abs(value) > largest[column] else largest[column]
            are_whole &= value == np.floor(value)
    columns = empty(room, len(largest) + 1, np.uint16)
    count = 0
    top = 0.0
    for column in range(len(largest)):
        columns[count] = column  # which stays only if it is not all zeros
        count += largest[column] > 0
        top = max(top, largest[column])
    if not are_whole or top >= 2**31:
        return columns[:count], 8
    return columns[:count], 4 if top >= 2**15 else 2


@inner
def _write_blocks(values: Floats, rows: Unsigned, columns: Unsigned, blocks: Any) -> None:
    """The last block is filled up with copies of the last row, which lose every tie."""
    for place in range(len(blocks) * BLOCK):
        row = rows[min(place, len(rows) - 1)]
        for column in range(len(columns)):
            blocks[place // BLOCK, column, place % BLOCK] = values[row, columns[column]]


@inner
def best_option(graph: Graph, record: int, weights: Floats, scores: Floats) -> int:
    """Return the first guess whose row has the highest weighted sum."""
    columns, guesses, first, value_bytes = _parts(graph, record)
    shape = _shape(columns, guesses)
    if len(guesses) == 1:
        row = 0
    elif value_bytes == 2:
        row = _first_highest(view(graph.cells, first, shape, np.int16), columns, weights, scores)
    elif value_bytes == 4:
        row = _first_highest(view(graph.cells, first, shape, np.int32), columns, weights, scores)
    else:
        row = _first_highest(view(graph.cells, first, shape, np.float64), columns, weights, scores)
    return as_int(guesses[np.uint32(row)])


@inner
def _first_highest(blocks: Any, columns: Unsigned, weights: Floats, scores: Floats) -> int:
    highest = -np.inf
    best = 0
    for block in range(len(blocks)):
        top = weigh_block(blocks[block], columns, weights, scores[block])
        best = block if top > highest else best
        highest = top if top > highest else highest
    first = BLOCK - 1
    for row in range(BLOCK - 2, -1, -1):
        first = row if scores[np.uint32(best), np.uint32(row)] == highest else first
    return best * BLOCK + first


def describer(tabulate: Tabulate, keep: Callable[..., None] = add_table) -> Callable[..., None]:
    """Compile a kernel that gives each position of a frontier its table, unless it has one."""

    def describe(
        given: Any, words: Words, graph: Graph, frontier: Frontier, turnstile: Turnstile, room: Room
    ) -> None:
        used = room[USED]
        while not is_full(graph):
            place = next_item(turnstile)
            if place >= len(frontier.positions):
                return
            at = frontier.positions[place]
            if not find(graph, table_key(at, at["salt"], at["commit"])):
                keep(graph, at, tabulate(given, words, at, frontier.members, room), room)
                room[USED] = used

    describe.__module__ = tabulate.__module__  # each family's has a file of its own in the cache
    describe.__name__ = describe.__qualname__ = tabulate.__name__
    return kernel(describe)


class Tables:
    """The tables of a frontier's positions end to end, for Python to read a column at a time."""

    def __init__(self, graph: Graph, frontier: Frontier) -> None:
        self._graph = graph
        self._positions = frontier.positions
        self._records = np.zeros(len(frontier.positions), np.int64)
        self.counts = np.zeros_like(self._records)  # of rows; 0 if the graph had no space for them
        self._read(_GUESSES, 0)
        self.guesses = self.column(_GUESSES).astype(np.uint16)

    def column(self, number: int) -> Floats:
        """Return a value for each row."""
        return self._read(number, self.counts.sum())

    def _read(self, column: int, rows: int) -> Floats:
        out = np.zeros(rows)
        _read_column(self._graph, self._positions, column, self._records, self.counts, out)
        return out


@kernel
def _read_column(
    graph: Graph, positions: Records, column: int, records: Ints, counts: Ints, out: Floats
) -> None:
    """If `out` is empty, find each position's record and count its rows. Else read those."""
    start = 0
    for place, at in enumerate(positions):
        if not len(out):
            records[place] = find(graph, table_key(at, at["salt"], at["commit"]))
        if not records[place]:
            continue
        columns, guesses, first, value_bytes = _parts(graph, records[place])
        counts[place] = len(guesses)
        own = out[start : start + len(guesses)]
        start += len(guesses)
        kept = place_of(columns, column)
        for row in range(len(own)):
            cell = (row // BLOCK * len(columns) + kept) * BLOCK + row % BLOCK
            if column == _GUESSES:
                own[row] = guesses[row]
            elif kept == len(columns):
                break
            elif value_bytes == 2:
                own[row] = view(graph.cells, first, cell + 1, np.int16)[cell]
            elif value_bytes == 4:
                own[row] = view(graph.cells, first, cell + 1, np.int32)[cell]
            else:
                own[row] = view(graph.cells, first, cell + 1, np.float64)[cell]
