"""Feedback and hard-mode legality.

A *pattern* is feedback as a base-3 number, first slot first: grey 0, yellow 1, green 2. A *packed*
word has one letter in each byte of a 64-bit number, so that one operation compares all its slots.
Letters are numbered from 1, which leaves 0 for "no letter". A set of slots is a number with the
top bit of each of their bytes set.

Under counts, a player sees only how many tiles are green and yellow. A *look-up* then turns each
pattern into the one with its tiles sorted. Under tiles, the look-up is empty.

A hard-mode rule is two such numbers: `greens` has the green letters in their slots, and `required`
has every green or yellow letter, sorted.
"""

import numpy as np

from evolve.arrays import Unsigned, WordIds
from evolve.engine.compiling import inner, kernel

Packed = np.uint64

_NONE = Packed(0)
_ONE = Packed(1)
_BYTE = Packed(0xFF)
_BYTE_BITS = Packed(8)
_EVERY_BYTE = Packed(0x0101010101010101)
_LOW_BITS = Packed(0x7F7F7F7F7F7F7F7F)


@inner
def _zero_bytes(value: Packed) -> Packed:
    """Set the top bit of each byte that is zero, and clear all else."""
    return ~(((value & _LOW_BITS) + _LOW_BITS) | value | _LOW_BITS)


@inner
def _byte(value: Packed, slot: int) -> Packed:
    return (value >> Packed(8 * slot)) & _BYTE


@inner
def _first_free_copy(word: Packed, letter: Packed, taken: Packed) -> Packed:
    """Flag the first slot of `word` that holds `letter` and is not taken; 0 if there is none."""
    free = _zero_bytes(word ^ (letter * _EVERY_BYTE)) & ~taken
    return free & (~free + _ONE)  # the lowest bit that is set


@inner
def pattern(guess: Packed, answer: Packed, length: int) -> int:
    """Return the feedback as a base-3 number."""
    greens = _zero_bytes(guess ^ answer)
    taken = greens
    number = 0
    for slot in range(length):
        green = _byte(greens, slot) != _NONE
        copy = _NONE if green else _first_free_copy(answer, _byte(guess, slot), taken)
        taken |= copy
        number = 3 * number + 2 * green + (copy != _NONE)
    return number


@inner
def as_seen(number: int, lookup: Unsigned) -> int:
    """Return what a player sees of a pattern."""
    return int(np.int64(lookup[number])) if len(lookup) else number


@inner
def _insert_sorted(letters: Packed, letter: Packed) -> Packed:
    """Add a letter to some that are sorted with the highest in the first byte."""
    shift = _NONE
    while (letters >> shift) & _BYTE > letter:
        shift += _BYTE_BITS
    above = (letters >> shift) << shift
    return (above << _BYTE_BITS) | (letter << shift) | (letters ^ above)


@inner
def hard_rule(guess: Packed, number: int, length: int) -> tuple[Packed, Packed]:
    """Return the greens in their slots, and all coloured letters sorted, so equal rules match."""
    greens = _NONE
    required = _NONE
    for slot in range(length - 1, -1, -1):
        tile = number % 3
        letter = _byte(guess, slot)
        number //= 3
        if tile:
            required = _insert_sorted(required, letter)
        if tile == 2:
            greens |= letter << Packed(8 * slot)
    return greens, required


@inner
def _holds(word: Packed, required: Packed) -> bool:
    """Say whether a word has a copy of its own for each required letter."""
    taken = _NONE
    while required:
        copy = _first_free_copy(word, required & _BYTE, taken)
        if not copy:
            return False
        taken |= copy
        required >>= _BYTE_BITS
    return True


@inner
def is_legal(word: Packed, greens: Packed, required: Packed) -> bool:
    """Say whether a word obeys a hard-mode rule."""
    green_slots = ~((_zero_bytes(greens) >> Packed(7)) * _BYTE)
    return word & green_slots == greens and _holds(word, required)


@inner
def lone_difference(word: Packed, other: Packed) -> int:
    """Return the one slot in which two words differ, or -1 if there are more."""
    differing = ~(_zero_bytes(word ^ other) | _LOW_BITS)
    if differing & (differing - _ONE):  # more than one bit is set
        return -1
    slot = 0
    while not _byte(differing, slot):
        slot += 1
    return slot


@kernel
def keep_legal(
    packed: Unsigned, pool: WordIds, greens: Packed, required: Packed, out: WordIds
) -> int:
    """Copy the words of `pool` that obey a hard-mode rule to `out`, and count them."""
    count = 0
    for word in pool:
        if is_legal(packed[word], greens, required):
            out[count] = word
            count += 1
    return count


@kernel
def fill_patterns(
    answers: Unsigned, slots: Unsigned, lookup: Unsigned, spare: Unsigned, out: Unsigned
) -> None:
    """Write each answer's feedback to all guesses, whose letters come one slot to a row.

    Every inner loop runs along the guesses on bytes, so that it becomes SIMD code.
    """
    length = len(slots)
    for row in range(len(answers)):
        answer = answers[row]
        numbers = out[row]
        numbers[:] = 0
        for slot in range(length):
            _add_greens(slots[slot], answer[slot], np.uint16(2 * 3 ** (length - 1 - slot)), numbers)
            if is_first_copy(answer, slot):
                _add_yellows(slots, answer, answer[slot], spare, numbers)
        if len(lookup):
            for guess in range(len(numbers)):
                numbers[guess] = lookup[numbers[guess]]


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
    slots: Unsigned, answer: Unsigned, letter: int, spare: Unsigned, numbers: Unsigned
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
            digit = np.uint16(3 ** (length - 1 - slot))
            for guess in range(len(letters)):
                yellow = (letters[guess] == letter) & (spare[guess] != 0)
                spare[guess] -= yellow
                numbers[guess] += digit * yellow
