"""The guesses as a trie of their tokens, commonest token first, for branch and bound."""

from functools import lru_cache

import numpy as np

from evolve.arrays import Ints, Records, WordIds
from evolve.engine.kernels.letters import Spellings
from evolve.engine.lexicon import Lexicon

# Nodes stand in depth-first order. Only leaves have words: anagrams of each other.
NODE = np.dtype(
    [
        ("token", np.uint16),
        ("tokens_left", np.uint16),  # this one included
        ("top", np.uint16),  # the commonness of the commonest word below
        ("top_of_later_siblings", np.uint16),  # likewise, below this node or a later sibling
        ("first_word", np.uint16),
        ("end_word", np.uint16),
        ("after_branch", np.int32),
        ("after_siblings", np.int32),
    ]
)


@lru_cache(maxsize=4)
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
        token_letter.astype(np.uint8),
        token_copy.astype(np.uint8),
        lexicon.commonness,
        *_build_trie(np.sort(tokens, axis=1), lexicon.commonness),
    )


def _build_trie(paths: Ints, commonness: Ints) -> tuple[Records, WordIds]:
    order = np.lexsort(paths.T[::-1])
    paths, commonness, length = paths[order], commonness[order], paths.shape[1]
    # A word starts a node at each depth from where it first differs from the word before.
    starts = np.logical_or.accumulate(np.diff(paths, axis=0, prepend=-1) != 0, axis=1)
    node_at = starts.cumsum().reshape(starts.shape) - 1
    first_node_of_word = np.append(0, node_at[:, -1] + 1)
    trie = np.zeros(starts.sum(), NODE)
    parent_ends = np.array([len(paths)])
    for depth in range(length):
        first = starts[:, depth].nonzero()[0]
        end, nodes = np.append(first[1:], len(paths)), node_at[first, depth]
        parent = parent_ends.searchsorted(first, side="right")
        top = np.maximum.reduceat(commonness, first)
        offset = parent * 2**16  # keeps each running maximum within one parent
        later = np.maximum.accumulate((top - offset)[::-1])[::-1] + offset
        trie["token"][nodes], trie["tokens_left"][nodes] = paths[first, depth], length - depth
        trie["top"][nodes], trie["top_of_later_siblings"][nodes] = top, later
        trie["after_branch"][nodes] = first_node_of_word[end]
        trie["after_siblings"][nodes] = first_node_of_word[parent_ends[parent]]
        parent_ends = end
    trie["first_word"][nodes], trie["end_word"][nodes] = first, end
    return trie, order.astype(np.uint16)
