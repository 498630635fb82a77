"""Keys of positions, and the hash table that finds what is cached under them.

A key has 128 bits, so two positions never share one in practice, and no words need be compared.
The table is open-addressed: a key lies in the first free slot from the one that it points to.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.arrays import Bools, Ints, Records, Unsigned, WordIds
from evolve.engine.compiling import inner, kernel
from evolve.engine.positions import Frontier

Hash = np.uint64

KEY = np.dtype([("high", Hash), ("low", Hash)])
SLOT = np.dtype([("high", Hash), ("low", Hash), ("start", np.uint32), ("end", np.uint32)])
MISSING = -1


class Fetched(NamedTuple):
    """The data of some positions, each either cached earlier or measured just now."""

    kept: NDArray[Any]  # the cache's whole block
    fresh: NDArray[Any]
    is_fresh: Bools  # by position: which of the two holds its data
    start: Ints  # by position: where its data lies in that array
    end: Ints


@inner
def mixed(value: Hash) -> Hash:
    """Return a scrambled value, by the finaliser of Steele, Lea and Flood's SplitMix64."""
    value += Hash(0x9E3779B97F4A7C15)
    value = (value ^ (value >> Hash(30))) * Hash(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> Hash(27))) * Hash(0x94D049BB133111EB)
    return value ^ (value >> Hash(31))


@inner
def key_of(words: WordIds, greens: Hash, required: Hash, salt: Hash) -> tuple[Hash, Hash]:
    """Return the key of some candidates under a hard-mode rule."""
    high = low = mixed(mixed(mixed(salt) ^ greens) ^ required)
    for word in words:
        high = mixed(high ^ Hash(word))
        low = (low + Hash(word)) * Hash(0xD6E8FEB86659FD93) + (high >> Hash(32))
    return high | Hash(1), low  # no key is zero, which marks a free slot


@kernel
def write_keys(frontier: Frontier, places: Ints, salts: Unsigned, keys: Records) -> None:
    """Write the key of each of some positions."""
    for row in range(len(places)):
        at = frontier.positions[places[row]]
        words = frontier.members[at["start"] : at["candidates_end"]]
        high, low = key_of(words, at["greens"], at["required"], salts[row])
        keys[row]["high"] = high
        keys[row]["low"] = low


@inner
def _slot_for(slots: Records, high: Hash, low: Hash) -> int:
    """Return the slot that holds a key, or else the free one where it belongs."""
    place = np.int64((high >> Hash(1)) % Hash(len(slots)))
    while slots[place]["high"] and (slots[place]["high"] != high or slots[place]["low"] != low):
        place = place + 1 if place + 1 < len(slots) else np.int64(0)
    return int(place)


@kernel
def look_up(slots: Records, keys: Records, starts: Ints, ends: Ints) -> None:
    """Write where each key's data lies, or MISSING."""
    for row in range(len(keys)):
        slot = slots[_slot_for(slots, keys[row]["high"], keys[row]["low"])]
        starts[row] = np.int64(slot["start"]) if slot["high"] else MISSING
        ends[row] = slot["end"]


@kernel
def insert(slots: Records, keys: Records, starts: Ints, ends: Ints) -> None:
    """Note where each key's data lies."""
    for row in range(len(keys)):
        slot = slots[_slot_for(slots, keys[row]["high"], keys[row]["low"])]
        slot["high"] = keys[row]["high"]
        slot["low"] = keys[row]["low"]
        slot["start"] = starts[row]
        slot["end"] = ends[row]
