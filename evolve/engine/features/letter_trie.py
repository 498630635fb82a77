"""The guesses as a trie of their tokens, commonest token first, for branch and bound."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from evolve.arrays import Ints, Records, WordIds
from evolve.engine.kernels.letters import Spellings
from evolve.engine.lexicon import Lexicon

# The root comes first, then each level. A leaf's children are words: anagrams of each other.
NODE = np.dtype(
    [
        ("first", np.uint32),  # the children are first:end
        ("end", np.uint32),
        ("token", np.uint16),
        ("top", np.uint16),  # the commonness of the commonest word below
        ("tokens_left", np.uint32),
    ]
)


@lru_cache(maxsize=64)  # a suite's lists take turns
def spellings_of(lexicon: Lexicon) -> Spellings:
    """Return the arrays that the letter kernels read."""
    letters, length = lexicon.letters.astype(np.int64) - 1, lexicon.length
    copies = np.stack([(letters[:, :s] == letters[:, [s]]).sum(1) for s in range(length)], axis=1)
    kinds = letters * length + copies
    counts = np.bincount(kinds.ravel())
    by_count = np.argsort(-counts, kind="stable")
    tokens = np.argsort(by_count)[kinds]
    token_letter, token_copy = np.divmod(by_count[: np.count_nonzero(counts)], length)
    return Spellings(
        lexicon.packed,
        (letters + np.arange(length) * len(lexicon.game.alphabet)).astype(np.uint16),
        tokens.astype(np.uint16),
        np.tile(np.arange(len(lexicon.game.alphabet), dtype=np.uint8), length),
        token_letter.astype(np.uint8),
        token_copy.astype(np.uint8),
        lexicon.commonness,
        *_build_trie(np.sort(tokens, axis=1), lexicon.commonness),
    )


def _build_trie(paths: Ints, commonness: Ints) -> tuple[Records, WordIds]:
    order = np.lexsort(paths.T[::-1])[::-1]  # the search's stack turns this round again
    paths, commonness, (words, length) = paths[order], commonness[order], paths.shape
    # A word starts a node at each depth from where it first differs from the word before.
    starts = np.logical_or.accumulate(np.diff(paths, axis=0, prepend=-1) != 0, axis=1)
    first_words = [np.array([0]), *(column.nonzero()[0] for column in starts.T), np.arange(words)]
    levels: list[Records] = []
    for depth, (first, below) in enumerate(pairwise(first_words)):
        level = np.zeros(len(first), NODE)
        levels.append(level)
        offset = sum(map(len, levels)) if depth < length else 0
        children = offset + np.append(below.searchsorted(first), len(below))
        level["first"], level["end"] = children[:-1], children[1:]
        level["token"], level["tokens_left"] = paths[first, depth - 1], length - depth
        level["top"] = np.maximum.reduceat(commonness, first)
    return np.concatenate(levels), order.astype(np.uint16)
