"""The guesses as a trie of their tokens, commonest token first, for branch and bound.

A token is one copy of a letter, such as a second E. A word's path is its tokens in sorted order,
wherever they stand in it, so anagrams share a leaf.
"""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from evolve.arrays import Ints, Records, WordIds
from evolve.engine.letters import Spellings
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

    trie, trie_words = _build_trie(np.sort(tokens, axis=1), lexicon.commonness)
    return Spellings(
        packed=lexicon.packed,
        cells=(letters + np.arange(length) * alphabet).astype(np.uint16),
        tokens=tokens.astype(np.uint16),
        cell_letter=np.tile(np.arange(alphabet, dtype=np.uint8), length),
        token_letter=token_letter.astype(np.uint8),
        token_copy=token_copy.astype(np.uint8),
        commonness=lexicon.commonness,
        trie=trie,
        trie_words=trie_words,
    )


def _build_trie(paths: Ints, commonness: Ints) -> tuple[Records, WordIds]:
    """Return the nodes, and the words in the order of the leaves."""
    order = np.lexsort(paths.T[::-1])[::-1]  # the search's stack turns this round again
    paths = paths[order]
    commonness = commonness[order]
    words, length = paths.shape
    # A word starts a node at each depth from where it first differs from the word before.
    starts = np.logical_or.accumulate(np.diff(paths, axis=0, prepend=-1) != 0, axis=1)
    # By level, each node's first word: the root, then each depth, then the words themselves.
    first_words = [np.array([0]), *(column.nonzero()[0] for column in starts.T), np.arange(words)]
    levels: list[Records] = []
    for depth, (first, below) in enumerate(pairwise(first_words)):
        level = np.zeros(len(first), NODE)
        levels.append(level)
        offset = sum(map(len, levels)) if depth < length else 0
        children = offset + np.append(below.searchsorted(first), len(below))
        level["first"] = children[:-1]
        level["end"] = children[1:]
        level["token"] = paths[first, depth - 1]
        level["tokens_left"] = length - depth
        level["top"] = np.maximum.reduceat(commonness, first)
    return np.concatenate(levels), order.astype(np.uint16)
