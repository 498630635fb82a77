"""The letter statistics of a position's candidates, as features of a guess.

A *spot* is a letter in a slot. A *token* is one copy of a letter: EERIE has a first, a second and
a third E. The candidates' spots and tokens are counted once, and a guess's features are sums over
its own. Features are whole numbers over the denominator length * n * n, for n candidates, so equal
scores tie exactly.
"""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints, Unsigned, WordIds
from evolve.engine.compiling import inner
from evolve.engine.lexicon import Lexicon, kept_with_lexicon
from evolve.engine.primitives import empty, zeros
from evolve.engine.threads import Room
from evolve.games.frequency import TOP_COMMONNESS

NAMES = (
    "positional_frequency",
    "letter_frequency",
    "split_seeking",
    "unique_letters",
    "answer_bias",
    "common_word_bias",
    "slot_split_seeking",
    "second_copy_split_seeking",
    "win_chance",
)
FEATURES = len(NAMES)
POSITIONAL, FREQUENCY, SPLIT, UNIQUE, ANSWER, COMMON, SLOT_SPLIT, SECOND_COPY, WIN = range(FEATURES)
DIVISORS = tuple(TOP_COMMONNESS if feature == COMMON else 1 for feature in range(FEATURES))


class Spellings(NamedTuple):
    """The legal guesses by spot and by token. Tokens are numbered from the commonest."""

    spots: Unsigned  # by word and slot
    tokens: Unsigned  # by word and slot
    spot_letter: Unsigned
    token_letter: Unsigned
    token_copy: Unsigned  # 0 for a first copy
    commonness: Ints


class Counts(NamedTuple):
    """The letters of one position's candidates."""

    size: int
    spots: Ints  # how many candidates have each
    filled_spots: Unsigned  # those that some candidate has; all others score 0
    tokens: Ints  # how many candidates have each


@kept_with_lexicon
def spellings_of(lexicon: Lexicon) -> Spellings:
    """Return the arrays that the letter kernels read."""
    letters = lexicon.letters.astype(np.int64) - 1
    length = lexicon.length
    alphabet = len(lexicon.game.alphabet)
    earlier_copies = np.empty_like(letters)
    for slot in range(length):
        earlier_copies[:, slot] = (letters[:, :slot] == letters[:, [slot]]).sum(axis=1)

    # Number the pairs of a letter and its copy that occur, commonest first.
    pairs = letters * length + earlier_copies
    counts = np.bincount(pairs.ravel())
    commonest_first = np.argsort(-counts, kind="stable")
    tokens = np.argsort(commonest_first)[pairs]
    token_letter, token_copy = np.divmod(commonest_first[: np.count_nonzero(counts)], length)

    return Spellings(
        spots=(letters + np.arange(length) * alphabet).astype(np.uint16),
        tokens=tokens.astype(np.uint16),
        spot_letter=np.tile(np.arange(alphabet, dtype=np.uint8), length),
        token_letter=token_letter.astype(np.uint8),
        token_copy=token_copy.astype(np.uint8),
        commonness=lexicon.commonness,
    )


def denominators(lexicon: Lexicon, sizes: Ints) -> Floats:
    """Features are shares of the candidates, or their squares, averaged over the slots."""
    return lexicon.length * sizes.astype(np.float64) ** 2


@inner
def count_letters(spellings: Spellings, candidates: WordIds, room: Room) -> Counts:
    """Count the candidates' spots and tokens."""
    spots = zeros(room, len(spellings.spot_letter), np.int64)
    tokens = zeros(room, len(spellings.token_letter), np.int64)
    filled_spots = empty(room, len(spots) + 1, np.uint16)
    filled = 0
    for word in candidates:
        for slot in range(spellings.spots.shape[1]):
            spot = spellings.spots[word, slot]
            filled_spots[filled] = spot  # which stays only if the spot is new
            filled += spots[spot] == 0
            spots[spot] += 1
            tokens[spellings.tokens[word, slot]] += 1
    return Counts(len(candidates), spots, filled_spots[:filled], tokens)


@inner
def _evenness(count: int, size: int) -> int:
    """Return 4p(1 - p) times size², for p = count / size. It peaks where half have a letter."""
    return 4 * count * (size - count)


@inner
def spot_features(count: int, size: int) -> tuple[int, int]:
    """What a spot that `count` candidates fill adds to POSITIONAL and SLOT_SPLIT."""
    return count * size, _evenness(count, size)


@inner
def token_features(count: int, copy: int, size: int) -> tuple[int, int, int, int]:
    """What a token that `count` candidates have adds to FREQUENCY, SPLIT, UNIQUE, SECOND_COPY."""
    first = copy == 0
    evenness = _evenness(count, size)
    return count * size * first, evenness * first, size * size * first, evenness * (copy == 1)


@inner
def whole(spellings: Spellings, size: int) -> int:
    """The value 1 of a feature of the whole word."""
    return int(spellings.spots.shape[1] * size * size)


@inner
def measure_letters(
    spellings: Spellings, counts: Counts, word: int, wins: bool, out: Floats
) -> None:
    """Write the features of one guess, which `wins` if it is a candidate."""
    size = counts.size
    positional = slot_split = frequency = split = unique = second_copy = 0
    for slot in range(spellings.spots.shape[1]):
        here, evenly_here = spot_features(counts.spots[spellings.spots[word, slot]], size)
        positional += here
        slot_split += evenly_here
        token = spellings.tokens[word, slot]
        often, evenly, new, again = token_features(
            counts.tokens[token], spellings.token_copy[token], size
        )
        frequency += often
        split += evenly
        unique += new
        second_copy += again
    out[POSITIONAL] = positional
    out[SLOT_SPLIT] = slot_split
    out[FREQUENCY] = frequency
    out[SPLIT] = split
    out[UNIQUE] = unique
    out[SECOND_COPY] = second_copy
    out[WIN] = wins * spellings.spots.shape[1] * size
    out[ANSWER] = wins * whole(spellings, size)
    out[COMMON] = spellings.commonness[word] * whole(spellings, size)
