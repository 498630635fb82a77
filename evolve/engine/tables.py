"""A position's table: a row for each option, in the order of the tie rule, and a column a feature.

A family says what is in a table, and this module keeps it small and quick to score. It leaves out
each row that repeats an earlier one, and each column of zeros. It stores the rest in blocks of
eight rows, as 16 or 32 bits if they are whole numbers that fit.

Where options are many and share their buckets, a table may be *summed*. Its rows are then the
distinct buckets, each of which is scored once and multiplied by one more of the agent's weights.
An option scores the sum of its own.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints, Records, Unsigned, WordIds
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import Words
from evolve.engine.graph import Graph, Hash, find, is_full, mixed, publish, reserve
from evolve.engine.positions import At, Frontier, table_key
from evolve.engine.primitives import (
    BLOCK,
    CHUNK,
    LINE,
    USED,
    as_int,
    copy,
    empty,
    holds,
    prefetch,
    view,
    weigh_block,
    zeros,
)
from evolve.engine.threads import Room, Turnstile, empty_room, next_item

Table = tuple[WordIds, Floats]  # the guesses, and their values by row and column
# The guesses; the values; by row, the place of its further weight; and by option, its rows.
SummedTable = tuple[WordIds, Floats, Unsigned, Unsigned]
# Takes what a family needs of the game, the words, a position, the members and a room.
Tabulate = Callable[[Any, Words, At, WordIds, Room], Any]

MOST_ROWS = 2**16
# A record begins with these 16-bit numbers, and goes on as `Stored` does.
_OPTIONS, _COLUMNS, _FURTHER, _SUM_LENGTH, _VALUE_BYTES, _HEADER = range(6)
_PREFETCHED = 256  # chunks; the processor sees for itself that the rest will be read


class Stored(NamedTuple):
    """A table in the graph. Unless it is summed, `further` and `sums` are empty."""

    guesses: WordIds
    columns: Unsigned  # the numbers of those that are kept
    further: Unsigned
    sums: Unsigned  # by block, term and option
    values: Unsigned  # where the blocks of values begin
    blocks: int
    value_bytes: int


@inner
def stored_at(graph: Graph, record: int) -> Stored:
    """Return the parts of a record."""
    header = view(graph.chunks, record, _HEADER, np.uint16)
    guesses = view(header, _HEADER, header[_OPTIONS], np.uint16)
    columns = view(guesses, len(guesses), header[_COLUMNS], np.uint16)
    further = view(columns, len(columns), header[_FURTHER], np.uint16)
    shape = (_blocks(len(guesses)), header[_SUM_LENGTH], BLOCK)
    sums = view(further, len(further), shape, np.uint16)
    numbers = _HEADER + len(guesses) + len(columns) + len(further) + sums.size
    values = view(header, (numbers + 3) // 4 * 4, 0, np.uint16)
    blocks = _blocks(len(further) or len(guesses))
    chunks = (2 * numbers + blocks * len(columns) * BLOCK * header[_VALUE_BYTES]) // CHUNK
    for chunk in range(LINE, min(chunks, _PREFETCHED), LINE):
        prefetch(graph.chunks, record + chunk)
    return Stored(guesses, columns, further, sums, values, blocks, as_int(header[_VALUE_BYTES]))


@inner
def _blocks(rows: int) -> int:
    return (rows + BLOCK - 1) // BLOCK


@inner
def add_table(graph: Graph, at: At, table: Table, room: Room) -> None:
    """Keep a position's table, if the graph has space."""
    guesses, values = table
    rows = _first(len(values), room) if at["in_full"] else _distinct_rows(values, room)
    kept = empty(room, len(rows), np.uint16)
    for place, row in enumerate(rows):
        kept[place] = guesses[row]
    _store(graph, at, (kept, values, kept[:0], empty(room, (0, 0), np.uint16)), rows, room)


@inner
def add_summed_table(graph: Graph, at: At, table: SummedTable, room: Room) -> None:
    """Keep a position's summed table, if the graph has space."""
    _store(graph, at, table, _first(len(table[1]), room), room)


@inner
def _store(graph: Graph, at: At, table: SummedTable, rows: Unsigned, room: Room) -> None:
    guesses, values, further, sums = table
    if len(guesses) == 1 and not at["in_full"]:  # a lone option needs no score
        rows = further = rows[:0]
        sums = sums[:, :0]
    columns, value_bytes = _used_columns(values, rows, room)
    shape = (_blocks(len(rows)), len(columns), BLOCK)
    numbers = _HEADER + len(guesses) + len(columns) + len(further)
    numbers += _blocks(len(guesses)) * sums.shape[1] * BLOCK
    record = reserve(graph, 2 * numbers + CHUNK + shape[0] * shape[1] * BLOCK * value_bytes)
    if not record:
        return
    header = view(graph.chunks, record, _HEADER, np.uint16)
    for place, count in enumerate((len(guesses), len(columns), len(further), sums.shape[1])):
        header[place] = count
    header[_VALUE_BYTES] = value_bytes
    kept = stored_at(graph, record)
    copy(guesses, kept.guesses)
    copy(columns, kept.columns)
    copy(further, kept.further)
    _write_blocks(sums, _first(len(guesses), room), _first(sums.shape[1], room), kept.sums)
    if value_bytes == 2:
        _write_blocks(values, rows, columns, view(kept.values, 0, shape, np.int16))
    elif value_bytes == 4:
        _write_blocks(values, rows, columns, view(kept.values, 0, shape, np.int32))
    else:
        _write_blocks(values, rows, columns, view(kept.values, 0, shape, np.float64))
    publish(graph, table_key(at, at["salt"], at["commit"]), record)


@inner
def _first(count: int, room: Room) -> Unsigned:
    numbers: Unsigned = empty(room, count, np.uint16)
    for number in range(count):
        numbers[number] = number
    return numbers


@inner
def _distinct_rows(values: Floats, room: Room) -> Unsigned:
    bits = view(values, 0, values.shape, Hash)
    hashes = empty(room, len(values), Hash)
    rows: Unsigned = empty(room, len(values), np.uint16)
    count = 0
    for row in range(len(values)):
        total = Hash(0)
        for column in range(values.shape[1]):
            total += mixed(bits[row, column] + Hash(column))
        hashes[count] = total  # these two stay only if the row is new
        rows[count] = row
        count += not holds(hashes[:count], total)
    return rows[:count]


@inner
def _used_columns(values: Floats, rows: Unsigned, room: Room) -> tuple[Unsigned, int]:
    """Return the columns that are needed, and the fewest bytes that hold any of their values."""
    largest = zeros(room, values.shape[1], np.float64)
    are_whole = True
    for row in rows:
        for column in range(len(largest)):
            size = abs(values[row, column])
            largest[column] = size if size > largest[column] else largest[column]
            are_whole &= size == np.floor(size)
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
def _write_blocks(values: Any, rows: Unsigned, columns: Unsigned, blocks: Any) -> None:
    """The last block is filled up with copies of the last row, which lose every tie."""
    for place in range(len(blocks) * BLOCK):
        row = rows[min(place, len(rows) - 1)]
        for column in range(len(columns)):
            blocks[np.uint32(place // BLOCK), column, place % BLOCK] = values[row, columns[column]]


@inner
def score_options(table: Stored, weights: Floats, scores: Floats) -> int:
    """Write each option's weighted sum, and return the first of the highest.

    `scores` has space for twice the most rows.
    """
    by_row = view(scores, MOST_ROWS if len(table.further) else 0, MOST_ROWS, np.float64)
    shape = (table.blocks, len(table.columns), BLOCK)
    if table.value_bytes == 2:
        best = _weigh(view(table.values, 0, shape, np.int16), table.columns, weights, by_row)
    elif table.value_bytes == 4:
        best = _weigh(view(table.values, 0, shape, np.int32), table.columns, weights, by_row)
    else:
        best = _weigh(view(table.values, 0, shape, np.float64), table.columns, weights, by_row)
    if not len(table.further):
        return best
    for row in range(len(table.further)):
        by_row[row] *= weights[table.further[row]]
    return _weigh(table.sums, None, by_row, scores)


@inner
def _weigh(blocks: Any, columns: Unsigned | None, weights: Floats, scores: Floats) -> int:
    highest = -np.inf
    best = 0
    for block in range(len(blocks)):
        out = view(scores, block * BLOCK, BLOCK, np.float64)
        top, row = weigh_block(blocks[block], columns, weights, out)
        best = block * BLOCK + row if top > highest else best
        highest = top if top > highest else highest
    return best


@inner
def pay_along(knots: Any, size: int, amount: int, columns: Floats) -> None:
    """Take from each stretch's column an amount for each step that a size has gone along it.

    With knots at 1, 2, 4 and 10, the size 5 has gone 1, 2 and 1 steps.
    """
    for stretch in range(len(knots) - 1):
        if size <= knots[stretch]:
            break
        columns[stretch] -= amount * (min(size, knots[stretch + 1]) - knots[stretch])


def describer(tabulate: Tabulate, keep: Callable[..., None] = add_table) -> Callable[..., None]:
    """Compile a kernel that gives each position of a frontier its table, unless it has one."""

    def describe(
        given: Any, words: Words, graph: Graph, frontier: Frontier, turnstile: Turnstile, room: Room
    ) -> None:
        used = room[USED]
        while not is_full(graph):
            place = next_item(turnstile, len(frontier.positions), room)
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
    """The tables of a frontier's positions, end to end, for Python to read."""

    def __init__(self, graph: Graph, frontier: Frontier) -> None:
        self._graph = graph
        # By position: its record, and its number of options, which is 0 if the graph had no space.
        self.records, self.counts = np.zeros((2, len(frontier.positions)), np.int64)
        _find_tables(graph, frontier.positions, self.records, self.counts)
        self.guesses = self._read(np.zeros(0)).astype(np.uint16)

    def scores(self, weights: Floats) -> Floats:
        """Return each option's weighted sum, just as the walk finds it."""
        return self._read(weights) + 0.0  # adding zero turns -0.0 into 0.0

    def _read(self, weights: Floats) -> Floats:
        out = np.empty(self.counts.sum())
        _read_tables(self._graph, self.records, weights, out, empty_room(4 * MOST_ROWS * CHUNK))
        return out


@kernel
def _find_tables(graph: Graph, positions: Records, records: Ints, counts: Ints) -> None:
    for place, at in enumerate(positions):
        records[place] = find(graph, table_key(at, at["salt"], at["commit"]))
        if records[place]:
            counts[place] = len(stored_at(graph, records[place]).guesses)


@kernel
def _read_tables(graph: Graph, records: Ints, weights: Floats, out: Floats, room: Room) -> None:
    """Write each option's score or, with no weights, its guess."""
    scores = empty(room, 2 * MOST_ROWS, np.float64)
    start = 0
    for record in records:
        if not record:
            continue
        table = stored_at(graph, record)
        if len(weights):
            score_options(table, weights, scores)
        for option, guess in enumerate(table.guesses):
            out[start + option] = scores[option] if len(weights) else guess
        start += len(table.guesses)
