"""The graph: all that is known of positions, in one block of memory with a fixed bound.

It holds two kinds of record, each under a key. A position's *table* has a row for each option. A
*move* is a guess in a position, with the buckets that follow, and those are the next positions.
A key comes from a position's words, so paths that meet share what lies beyond.

Records are only ever added, and any record can be made again. So threads need no lock, though one
may briefly miss a record while another adds to its chain. A full graph is dropped for an empty one.
"""

import threading
from collections.abc import Hashable
from itertools import count
from typing import NamedTuple

import numpy as np

from evolve.arrays import Ints, Unsigned, WordIds
from evolve.engine.compiling import inner
from evolve.engine.primitives import (
    CHUNK,
    LINE,
    USED,
    add_atomically,
    as_int,
    from_a_line,
    prefetch,
    small_pages,
    swap_atomically,
)

GRAPH_BYTES = 400_000_000
MISSING = 0
_BYTES_A_CHAIN = 256
_MOST_SCOPES = 10_000
_HIGH, _LOW, _NEXT, _HEADER = range(4)  # the chunks before a record

Hash = np.uint64
Key = tuple[Hash, Hash]  # with 128 bits, no two records share one in practice


class Graph(NamedTuple):
    """A hash table of records, with a chain for each value of a key's last bits."""

    chunks: Ints
    chains: Unsigned  # the chunk at which each one's newest record has its header

    @classmethod
    def new(cls, size: int) -> "Graph":
        """Return an empty graph of so many bytes. Only written pages take memory."""
        count = 2 ** (size // _BYTES_A_CHAIN).bit_length() // 2
        chains = from_a_line(np.zeros(count + LINE * 2, np.uint32))[:count]
        chunks = np.empty((size - chains.nbytes) // CHUNK - LINE, np.int64)
        chunks[USED] = 1
        return cls(chunks, chains)

    @classmethod
    def for_one_position(cls) -> "Graph":
        """Return an empty graph that is quick to make."""
        chunks = small_pages(GRAPH_BYTES // CHUNK, np.int64)
        chunks[USED] = 1
        return cls(chunks, np.zeros(1, np.uint32))


class SharedGraph:
    """The one graph of a process, which all its games and solvers share."""

    def __init__(self, size: int) -> None:
        self._lock = threading.Lock()
        self._salts = dict[Hashable, int]()
        self._next_salt = count(1)
        self.size = size
        self.clear()

    def clear(self) -> None:
        """Forget every position. A walk that holds the old graph may go on with it."""
        self._graph = Graph.new(self.size)

    def with_space(self) -> Graph:
        """Return the graph, or an empty one in its place if it is full."""
        if is_full.py_func(self._graph):  # type: ignore[attr-defined]
            self.clear()
        return self._graph

    def salt(self, scope: Hashable) -> int:
        """Return a number to mix into keys, for all that records depend on besides a position.

        The scope is kept for long, so it must hold nothing large.
        """
        with self._lock:
            if len(self._salts) > _MOST_SCOPES:
                self._salts.clear()
            return self._salts.setdefault(scope, next(self._next_salt))


@inner
def is_full(graph: Graph) -> bool:
    """Say whether a record has been turned away."""
    return bool(graph.chunks[USED] > len(graph.chunks))


@inner
def _chain_of(graph: Graph, key: Key) -> Hash:
    """A position's records share `key[1]`, so their chains begin in one line of the cache."""
    return (key[1] >> Hash(20) << Hash(4) | key[0] & Hash(15)) & Hash(len(graph.chains) - 1)


@inner
def expect(graph: Graph, low: Hash) -> None:
    """Prepare to find the records whose keys have that low half."""
    prefetch(graph.chains, _chain_of(graph, (low, low)))


@inner
def find(graph: Graph, key: Key) -> int:
    """Return the first chunk of a key's record, or MISSING."""
    chunks = graph.chunks
    header = as_int(graph.chains[_chain_of(graph, key)])
    while header:
        if Hash(chunks[header + _HIGH]) == key[0] and Hash(chunks[header + _LOW]) == key[1]:
            return int(header + _HEADER)
        header = chunks[header + _NEXT]
    return MISSING


@inner
def reserve(graph: Graph, size: int) -> int:
    """Return the first chunk for a record of so many bytes, or MISSING if there is no space."""
    needed = _HEADER + (size + CHUNK - 1) // CHUNK
    if needed >= len(graph.chunks):
        raise MemoryError("one position is larger than the graph")
    header = add_atomically(graph.chunks, USED, needed)
    return header + _HEADER if header + needed <= len(graph.chunks) else MISSING


@inner
def publish(graph: Graph, key: Key, record: int) -> None:
    """Let a finished record be found. A reader that comes between two steps here only misses."""
    header = record - _HEADER
    graph.chunks[header + _HIGH] = key[0]
    graph.chunks[header + _LOW] = key[1]
    graph.chunks[header + _NEXT] = 0
    chain = as_int(_chain_of(graph, key))
    graph.chunks[header + _NEXT] = swap_atomically(graph.chains, chain, np.uint32(header))


@inner
def mixed(value: Hash) -> Hash:
    """Return a scrambled value, by the finaliser of Steele, Lea and Flood's SplitMix64."""
    value += Hash(0x9E3779B97F4A7C15)
    value = (value ^ (value >> Hash(30))) * Hash(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> Hash(27))) * Hash(0x94D049BB133111EB)
    return value ^ (value >> Hash(31))


@inner
def key_of(words: WordIds) -> Key:
    """Return the key of a set of words: two sums, to which each word adds its own numbers."""
    high = low = Hash(0)
    for place in range(len(words)):
        scrambled = mixed(Hash(words[place]))
        high += scrambled
        low += (scrambled >> Hash(32)) * (scrambled & Hash(0xFFFFFFFF))
    return high, low


shared_graph = SharedGraph(GRAPH_BYTES)
