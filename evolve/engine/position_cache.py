"""What policies have measured of positions, kept in one block of bounded size.

A position's key is a hash of its candidates, its hard-mode rule and a *salt*: a number that stands
for everything else that the measurement depends on. A policy's *scope* lists those things. The
number of turns is not among them: it matters to a measurement only by forbidding probes on the
last turn, and every scope says whether probes are allowed.
"""

import threading
from collections.abc import Callable, Hashable
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from evolve.arrays import Ints, Unsigned
from evolve.engine.kernels import hashing
from evolve.engine.kernels.hashing import Fetched
from evolve.engine.positions import Frontier

CACHE_BYTES = 480_000_000
_SLOT_SHARE = 0.2  # of those bytes, at most
_FIRST_SLOTS = 2**14
_FULLEST = 0.7  # share of the slots
_CELL = 8  # bytes; data is kept in whole cells, so that it can be read as any type
_MOST_SCOPES = 10_000


# Given some rows, returns their data end to end, and where each begins and the last one ends.
Measurer = Callable[[Ints], tuple[NDArray[Any], Ints]]


class PositionCache:
    """Only ever appends, so threads read it without a lock. When full, it starts afresh."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._lock = threading.Lock()
        self._salts = dict[Hashable, int]()
        self._next_salt = count()
        self.clear()

    def clear(self) -> None:
        """Forget every position. A reader keeps the old block alive for as long as it needs it."""
        slot_bytes = int(self.limit * _SLOT_SHARE)
        self._most_slots = slot_bytes // hashing.SLOT.itemsize
        # Keys are scattered, so a few would touch every page of a large table. It starts small.
        self._slots = np.zeros(min(_FIRST_SLOTS, self._most_slots), hashing.SLOT)
        # These are written in order, and a page takes no memory until then.
        self._cells = np.empty((self.limit - slot_bytes) // _CELL, np.uint64)
        self._entries = 0
        self._used = 0  # cells

    @property
    def size(self) -> int:
        """The bytes in use."""
        return self._used * _CELL + self._entries * hashing.SLOT.itemsize

    def salt(self, scope: Hashable) -> int:
        """Return a number for all that measurements depend on besides the position."""
        with self._lock:
            if len(self._salts) > _MOST_SCOPES:
                self._salts.clear()
            return self._salts.setdefault(scope, next(self._next_salt))

    def fetch(
        self,
        frontier: Frontier,
        places: Ints,
        salts: Unsigned,
        dtype: DTypeLike,
        measure: Measurer,
        may_keep: Callable[[], bool] = lambda: True,
    ) -> Fetched:
        """Return the data of some positions, each under its salt.

        `measure` is given the rows of `places` that are not known, once for each distinct key.
        What it returns is cached, unless `may_keep` then says no.
        """
        keys = np.empty(len(places), hashing.KEY)
        hashing.write_keys(frontier, places, salts, keys)
        start, end = np.empty((2, len(places)), np.int64)
        with self._lock:
            kept = self._cells.view(dtype)
            hashing.look_up(self._slots, keys, start, end)
        is_fresh = start == hashing.MISSING
        per_cell = _CELL // np.dtype(dtype).itemsize
        start *= per_cell
        end *= per_cell
        missing = is_fresh.nonzero()[0]
        if len(missing) == 0:
            return Fetched(kept, kept[:0], is_fresh, start, end)

        as_bytes = keys[missing].view("V16")  # which sort faster than records
        distinct, first, which = np.unique(as_bytes, return_index=True, return_inverse=True)
        fresh, bounds = measure(missing[first])
        start[missing] = bounds[which]
        end[missing] = bounds[which + 1]
        if may_keep():
            self._add(distinct.view(hashing.KEY), fresh.view(np.uint64), bounds // per_cell)
        return Fetched(kept, fresh, is_fresh, start, end)

    def _add(self, keys: NDArray[Any], cells: Unsigned, bounds: Ints) -> None:
        with self._lock:
            if not self._has_room(len(keys), len(cells)):
                self.clear()
            if self._has_room(len(keys), len(cells)):
                self._cells[self._used : self._used + len(cells)] = cells
                self._grow_slots(self._entries + len(keys))
                places = bounds + self._used
                hashing.insert(self._slots, keys, places[:-1], places[1:])
                self._entries += len(keys)
                self._used += len(cells)

    def _grow_slots(self, entries: int) -> None:
        """Move the keys to a larger table, if this one would be too full with so many entries."""
        if entries <= len(self._slots) * _FULLEST:
            return
        filled = self._slots[self._slots["high"] != 0]
        self._slots = np.zeros(min(4 * entries, self._most_slots), hashing.SLOT)
        keys = filled[["high", "low"]].astype(hashing.KEY)
        starts = filled["start"].astype(np.int64)
        ends = filled["end"].astype(np.int64)
        hashing.insert(self._slots, keys, starts, ends)

    def _has_room(self, entries: int, cells: int) -> bool:
        slots_suffice = self._entries + entries <= self._most_slots * _FULLEST
        return slots_suffice and self._used + cells <= len(self._cells)


position_cache = PositionCache(CACHE_BYTES)
