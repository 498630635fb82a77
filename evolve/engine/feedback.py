"""Feedback, and sorting words into buckets by it.

A *pattern* is feedback as a base-3 number, first slot first: grey 0, yellow 1, green 2. Under
counts, kernels number it more tightly: a yellow adds 1, and a green more than all yellows can. So
with four slots, two greens and a yellow are 2 * 5 + 1.

A *packed* word has one letter in each byte of a 64-bit number, so that one operation compares all
its slots. Letters are numbered from 1, which leaves 0 for "no letter".
"""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Bools, Records, Unsigned, WordIds
from evolve.engine.compiling import inner
from evolve.engine.primitives import USED, as_int, empty, zeros
from evolve.engine.threads import Room

Packed = np.uint64

# A bucket's words are start:end of the sorted words, and its candidates come first.
BUCKET = np.dtype([(name, np.uint16) for name in ("start", "candidates_end", "end")])
BUCKET_BYTES = BUCKET.itemsize

_NONE = Packed(0)
_ONE = Packed(1)
_BYTE = Packed(0xFF)
_EVERY_BYTE = Packed(0x0101010101010101)
_LOW_BITS = Packed(0x7F7F7F7F7F7F7F7F)


class Words(NamedTuple):
    """A game as kernels read it."""

    everything: WordIds  # the legal guesses, which are numbered in alphabetical order
    packed: Unsigned
    length: int
    patterns: int  # how many there can be
    counts: bool  # whether feedback tells only how many tiles are green and yellow
    in_pool: Bools  # by word: whether the solver may play it as a probe
    turns: int
    hard: bool
    consistent: bool


@inner
def letter_at(word: Packed, slot: int) -> Packed:
    """Return one letter of a word."""
    return (word >> Packed(8 * slot)) & _BYTE


@inner
def _zero_bytes(value: Packed) -> Packed:
    """Set the lowest bit of each byte that is zero, and clear all else."""
    return ~(((value & _LOW_BITS) + _LOW_BITS) | value | _LOW_BITS) >> Packed(7)


@inner
def slots_with(word: Packed, letter: Packed) -> Packed:
    """Set every bit of the slots that hold a letter."""
    return _zero_bytes(word ^ (letter * _EVERY_BYTE)) * _BYTE


@inner
def copies_in(word: Packed, letter: Packed) -> Packed:
    """Count the slots that hold a letter. Multiplying adds up all bytes in the top one."""
    return (_zero_bytes(word ^ (letter * _EVERY_BYTE)) * _EVERY_BYTE) >> Packed(56)


@inner
def lone_difference(word: Packed, other: Packed) -> int:
    """Return the one slot in which two words differ, or -1 if there are more."""
    differing = _zero_bytes(word ^ other) ^ _EVERY_BYTE
    if differing & (differing - _ONE):  # more than one bit is set
        return -1
    slot = 0
    while not letter_at(differing, slot):
        slot += 1
    return slot


@inner
def digits_for(length: int, counts: bool) -> tuple[int, int]:
    """Return the base in which patterns are written, and the digit of a green."""
    return (1, length + 1) if counts else (3, 2)


@inner
def pattern(guess: Packed, answer: Packed, length: int, counts: bool) -> int:
    """Return the feedback as a number."""
    base, green_digit = digits_for(length, counts)
    greens = _zero_bytes(guess ^ answer)
    taken = greens  # the answer's letters that have coloured a tile
    number = 0
    for slot in range(length):
        green = letter_at(greens, slot) != _NONE
        free = _zero_bytes(answer ^ (letter_at(guess, slot) * _EVERY_BYTE)) & ~taken
        first_free = _NONE if green else free & (~free + _ONE)  # the lowest bit that is set
        taken |= first_free
        number = base * number + green_digit * green + (first_free != _NONE)
    return number


@inner
def write_feedback(words: Words, guess: int, hidden: WordIds, out: Unsigned) -> None:
    """Write the pattern that a player sees of each hidden word."""
    # With a constant length and base, the loop over slots unrolls and the one over words is SIMD.
    if words.length == 5 and not words.counts:
        _write_patterns(words.packed, guess, hidden, 5, False, out)
    elif words.length == 5:
        _write_patterns(words.packed, guess, hidden, 5, True, out)
    else:
        _write_patterns(words.packed, guess, hidden, words.length, words.counts, out)


@inner
def _write_patterns(
    packed: Unsigned, guess: int, hidden: WordIds, length: int, counts: bool, out: Unsigned
) -> None:
    letters = packed[guess]
    for place in range(len(hidden)):
        out[place] = pattern(letters, packed[hidden[place]], length, counts)


@inner
def split(
    words: Words, guess: int, members: WordIds, size: int, out: WordIds, found: Records, room: Room
) -> int:
    """Sort a position's members into `out` by their feedback, and count the buckets `found`.

    The first `size` are candidates. Buckets come in the order of their first words, and words keep
    their order. Under BATCH, CATCH MOUND HATCH POUND become CATCH HATCH and MOUND POUND.
    """
    used = room[USED]
    numbers = empty(room, len(members), np.uint16)
    seen = empty(room, len(members) + 1, np.uint16)
    counts = zeros(room, words.patterns, np.uint16)
    write_feedback(words, guess, members, numbers)
    count = np.uint64(0)
    for number in numbers:
        seen[count] = number  # which stays only if the pattern is new
        count += np.uint64(counts[number] == 0)
        counts[number] += 1

    # From here on, a pattern's count is the place for its next word.
    end = 0
    for bucket in range(count):
        found[bucket]["start"] = end
        end += counts[seen[bucket]]
        found[bucket]["end"] = end
        counts[seen[bucket]] = found[bucket]["start"]
    _deal(members[:size], numbers, counts, out)
    for bucket in range(count):
        found[bucket]["candidates_end"] = counts[seen[bucket]]
    _deal(members[size:], numbers[size:], counts, out)
    room[USED] = used
    return as_int(count)


@inner
def _deal(members: WordIds, numbers: Unsigned, next_places: Unsigned, out: WordIds) -> None:
    for place in range(len(members)):
        out[next_places[numbers[place]]] = members[place]
        next_places[numbers[place]] += 1
