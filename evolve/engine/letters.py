"""The letter statistics of a position's candidates, as features of a guess.

A *cell* is a letter in a slot. A *token* is one copy of a letter: EERIE has a first, a second and
a third E. The candidates' cells and tokens are counted once, and a guess's features are sums over
its own. Features are whole numbers over the denominator length * n * n, for n candidates, so equal
scores tie exactly.
"""

from typing import NamedTuple

from evolve.arrays import Bools, Floats, Ints, Records, Unsigned, WordIds
from evolve.engine.compiling import inner, kernel

FEATURES = 9
POSITIONAL, FREQUENCY, SPLIT, UNIQUE, ANSWER, COMMON, SLOT_SPLIT, SECOND_COPY, WIN = range(FEATURES)


class Spellings(NamedTuple):
    """The legal guesses by cell (a slot and its letter) and by token, and a trie of the tokens."""

    packed: Unsigned
    cells: Unsigned  # word, slot
    tokens: Unsigned  # word, slot
    cell_letter: Unsigned
    token_letter: Unsigned
    token_copy: Unsigned  # 0 for a first copy
    commonness: Ints
    trie: Records  # see `letter_trie`
    trie_words: WordIds


class Counts(NamedTuple):
    """The letters of one position's candidates."""

    cells: Ints  # how many candidates have each
    filled_cells: Unsigned  # those that some candidate has; all others score 0
    filled: Ints  # how many
    tokens: Ints  # how many candidates have each
    is_candidate: Bools
    candidate_features: Ints  # candidate, feature


@kernel
def measure_letters(
    words: Spellings, candidates: WordIds, guesses: WordIds, counts: Counts, out: Floats
) -> None:
    """Write every feature of every guess."""
    count_letters(words, candidates, counts)
    features = counts.candidate_features[0]
    for place in range(len(guesses)):
        measure_word(words, guesses[place], len(candidates), counts, features)
        for feature in range(FEATURES):
            out[feature, place] = features[feature]


@inner
def count_letters(words: Spellings, candidates: WordIds, counts: Counts) -> None:
    """Count the candidates' cells and tokens, and flag them."""
    for cell in counts.filled_cells[: counts.filled[0]]:
        counts.cells[cell] = 0
    counts.tokens[:] = 0
    filled = 0
    for word in candidates:
        counts.is_candidate[word] = True
        for slot in range(words.cells.shape[1]):
            cell = words.cells[word, slot]
            counts.filled_cells[filled] = cell  # which stays only if the cell is new
            filled += counts.cells[cell] == 0
            counts.cells[cell] += 1
            counts.tokens[words.tokens[word, slot]] += 1
    counts.filled[0] = filled


@inner
def _evenness(count: int, size: int) -> int:
    """Return 4p(1 - p) times size², for p = count / size. It peaks where half have a letter."""
    return 4 * count * (size - count)


@inner
def cell_features(count: int, size: int) -> tuple[int, int]:
    """What a cell that `count` candidates fill adds to POSITIONAL and SLOT_SPLIT."""
    return count * size, _evenness(count, size)


@inner
def token_features(count: int, copy: int, size: int) -> tuple[int, int, int, int]:
    """What a token that `count` candidates have adds to FREQUENCY, SPLIT, UNIQUE, SECOND_COPY."""
    first = copy == 0
    evenness = _evenness(count, size)
    return count * size * first, evenness * first, size * size * first, evenness * (copy == 1)


@inner
def whole(words: Spellings, size: int) -> int:
    """The value 1 of a feature of the whole word."""
    return int(words.cells.shape[1] * size * size)


@inner
def measure_word(words: Spellings, word: int, size: int, counts: Counts, out: Ints) -> None:
    """Write the features of one guess."""
    positional = slot_split = frequency = split = unique = second_copy = 0
    for slot in range(words.cells.shape[1]):
        here, evenly_here = cell_features(counts.cells[words.cells[word, slot]], size)
        positional += here
        slot_split += evenly_here
        token = words.tokens[word, slot]
        often, evenly, new, again = token_features(
            counts.tokens[token], words.token_copy[token], size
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
    out[WIN] = counts.is_candidate[word] * words.cells.shape[1] * size
    out[ANSWER] = counts.is_candidate[word] * whole(words, size)
    out[COMMON] = words.commonness[word] * whole(words, size)
