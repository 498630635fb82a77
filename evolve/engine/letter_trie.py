"""Choosing guesses by letter features, with branch and bound on a trie of the guesses' tokens.

Spots and tokens are explained in `letters.py`. A word's path in the trie is its tokens in sorted
order, so anagrams share a leaf. An agent's weights fold into a score for each spot and token,
and a probe scores the sum of its own. Every candidate is scored first. The trie of probes is
then searched, leaving out a branch if even this bound is below the best so far: the branch's
tokens, each in its best slot, plus the best tokens that could follow, plus its commonest word. No
word in the branch scores more, and branches that could tie are searched, so the choice is exact.

The agents in a position are alike, and visit nearly the same nodes. So they search together, each
in a *lane* of the arrays here, which makes every step SIMD work.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.arrays import Bools, Floats, Ints, Records, Unsigned, WordIds
from evolve.engine import letters
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import Words
from evolve.engine.letters import FEATURES, Counts, Spellings, spellings_of
from evolve.engine.lexicon import Lexicon, kept_with_lexicon
from evolve.engine.own_values import OwnValues, count_own, values_in
from evolve.engine.positions import At, Frontier, candidates_of, probes_in
from evolve.engine.primitives import USED, as_int, dtype_for, empty, zeros
from evolve.engine.threads import Room, Turnstile, next_item

_LANES = 64
_REMEMBERED = 2**14  # positions
_FAVOURITES = 4
_IMPOSSIBLE = -(2**61)

# The root comes first, then each level. A leaf's children are words: anagrams of each other.
_NODE = np.dtype(
    [
        ("first", np.uint32),  # the children are first:end
        ("end", np.uint32),
        ("token", np.uint16),
        ("top", np.uint16),  # the commonness of the commonest word below
        ("tokens_left", np.uint32),
    ]
)


class Trie(NamedTuple):
    """The legal guesses by their tokens."""

    spellings: Spellings
    nodes: Records
    words: WordIds  # in the order of the leaves
    # By a position's key: the guesses of a few of its last visitors. Trying those first raises the
    # bar early. They may be another position's, and then only do not help.
    favourites: WordIds


class _Lanes(NamedTuple):
    """The agents that search together. The last axis of each array is the lane."""

    genomes: Ints  # by feature
    common: Ints  # row 0 is the score of a point of commonness; row 1 is that, or 0 if higher
    best_words: Ints
    best_scores: NDArray[Any]  # floats with a user's features, as are the next
    best_ties: Ints  # a probe that scores the same must be a word before this: -1 for a candidate
    scores: NDArray[Any]
    spot_scores: Ints  # by the rows in `spot_rows`; row 0 is all zero
    token_scores: Ints
    letter_best: Ints  # each letter's best spot, and its next best, which bounds a repeat
    reach: Ints  # [k, t]: the most that token t and k later tokens can add
    sums: Ints  # by depth: a bound on the tokens down to there. The last row is spare.


class _Search(NamedTuple):
    """One position's search, by so many lanes."""

    trie: Trie
    at: At
    width: int
    lanes: _Lanes
    may_probe: Bools
    spot_rows: Unsigned  # by spot: its row of scores, or 0 if no candidate has it
    extremes: Floats  # by node, user's feature and sign: the furthest value below it


@kept_with_lexicon
def trie_of(lexicon: Lexicon) -> Trie:
    """Build the trie a level at a time, from the words' sorted paths."""
    spellings = spellings_of(lexicon)
    paths = np.sort(spellings.tokens, axis=1).astype(np.int64)
    order = np.lexsort(paths.T[::-1])[::-1]  # the search's stack turns this round again
    paths = paths[order]
    commonness = lexicon.commonness[order]
    words, length = paths.shape
    # A word starts a node at each depth from where it first differs from the word before.
    starts = np.logical_or.accumulate(np.diff(paths, axis=0, prepend=-1) != 0, axis=1)
    # By level, each node's first word: the root, then each depth, then the words themselves.
    first_words = [np.array([0]), *(column.nonzero()[0] for column in starts.T), np.arange(words)]
    levels: list[Records] = []
    for depth, (first, below) in enumerate(pairwise(first_words)):
        level = np.zeros(len(first), _NODE)
        levels.append(level)
        offset = sum(map(len, levels)) if depth < length else 0
        children = offset + np.append(below.searchsorted(first), len(below))
        level["first"] = children[:-1]
        level["end"] = children[1:]
        level["token"] = paths[first, depth - 1]
        level["tokens_left"] = length - depth
        level["top"] = np.maximum.reduceat(commonness, first)
    favourites = np.zeros((_REMEMBERED, _FAVOURITES), np.uint16)
    return Trie(spellings, np.concatenate(levels), order.astype(np.uint16), favourites)


@kernel
def choose_by_letters(
    trie: Trie,
    words: Words,
    weights: Ints,
    own: OwnValues | None,
    frontier: Frontier,
    guesses: Ints,
    turnstile: Turnstile,
    room: Room,
) -> None:
    """Write each visit's best guess. A position is counted once, however many agents are in it."""
    spellings = trie.spellings
    lanes = _new_lanes(spellings, weights.shape[1], own, room)
    extremes = empty(room, (len(trie.nodes), count_own(own), 2), np.float64)
    open_nodes = empty(room, (words.length, 2), np.uint32)
    bounded = -1  # the row of the user's values whose extremes are known
    used = room[USED]
    while True:
        place = next_item(turnstile, len(frontier.positions), room)
        if place >= len(frontier.positions):
            return
        room[USED] = used
        at = frontier.positions[place]
        candidates = candidates_of(at, frontier.members)
        counts = letters.count_letters(spellings, candidates, room)
        features = empty(room, (len(candidates), FEATURES), np.int64)
        for row, word in enumerate(candidates):
            letters.measure_letters(spellings, counts, word, True, features[row])
        may_probe, probes = probes_in(words, at, frontier.members, room)
        spot_rows = zeros(room, len(counts.spots), np.uint16)
        favourites = trie.favourites[at["high"] % np.uint64(_REMEMBERED)]
        for first in range(at["first_visit"], at["end_visit"], _LANES):
            width = min(_LANES, at["end_visit"] - first)
            for lane in range(width):
                for feature, weight in enumerate(weights[frontier.agents[first + lane]]):
                    lanes.genomes[feature, lane] = weight
            search = _Search(trie, at, width, lanes, may_probe, spot_rows, extremes)
            _try_candidates(search, own, candidates, features)
            if probes:
                _fold_weights(search, counts)
                _try_probes(search, own, favourites)
            if 4 * probes > len(may_probe):
                bounded = _find_extremes(search, own, bounded)
                _bound_tokens(search, counts)
                _search_trie(search, own, open_nodes)
            elif probes:  # too few are legal for the trie's bounds to be of use
                _try_probes(search, own, words.everything)
            for lane in range(width):
                guesses[first + lane] = lanes.best_words[lane]
            for lane in range(min(width, _FAVOURITES) if probes else 0):
                favourites[lane] = lanes.best_words[lane]


@inner
def _new_lanes(spellings: Spellings, features: int, own: OwnValues | None, room: Room) -> _Lanes:
    length = spellings.spots.shape[1]
    spots = len(spellings.spot_letter)
    tokens = len(spellings.token_letter)
    return _Lanes(
        genomes=empty(room, (features, _LANES), np.int64),
        common=empty(room, (2, _LANES), np.int64),
        best_words=empty(room, _LANES, np.int64),
        best_scores=zeros(room, _LANES, dtype_for(own, np.int64, np.float64)),
        best_ties=empty(room, _LANES, np.int64),
        scores=zeros(room, _LANES, dtype_for(own, np.int64, np.float64)),
        spot_scores=zeros(room, (spots + 1, _LANES), np.int64),
        token_scores=empty(room, (tokens, _LANES), np.int64),
        letter_best=empty(room, (spots // length, 2, _LANES), np.int64),
        reach=empty(room, (length, tokens, _LANES), np.int64),
        sums=zeros(room, (length + 1, _LANES), np.int64),
    )


@inner
def _try_candidates(
    search: _Search, own: OwnValues | None, candidates: WordIds, features: Ints
) -> None:
    """Make each lane's first best candidate its best guess so far."""
    lanes = search.lanes
    built_in = lanes.sums[-1]
    if own is None:
        lanes.best_scores[:] = _IMPOSSIBLE
    else:
        lanes.best_scores[:] = -np.inf
    lanes.best_ties[:] = -1
    for row, word in enumerate(candidates):
        for lane in range(search.width):
            total = 0
            for feature in range(FEATURES):
                total += features[row, feature] * lanes.genomes[feature, lane]
            built_in[lane] = total
        _challenge(search, own, word, -1)


@inner
def _fold_weights(search: _Search, counts: Counts) -> None:
    """Turn each genome into a score for each spot and token, which a word just adds up."""
    spellings, lanes, width = search.trie.spellings, search.lanes, search.width
    size = counts.size
    genomes = lanes.genomes
    for row, spot in enumerate(counts.filled_spots):
        here, evenly_here = letters.spot_features(counts.spots[spot], size)
        search.spot_rows[spot] = row + 1
        scores = lanes.spot_scores[row + 1]
        for lane in range(width):
            scores[lane] = (
                genomes[letters.POSITIONAL, lane] * here
                + genomes[letters.SLOT_SPLIT, lane] * evenly_here
            )
    for token in range(len(counts.tokens)):
        often, evenly, new, again = letters.token_features(
            counts.tokens[token], spellings.token_copy[token], size
        )
        for lane in range(width):
            lanes.token_scores[token, lane] = (
                genomes[letters.FREQUENCY, lane] * often
                + genomes[letters.SPLIT, lane] * evenly
                + genomes[letters.UNIQUE, lane] * new
                + genomes[letters.SECOND_COPY, lane] * again
            )
    for lane in range(width):
        lanes.common[0, lane] = genomes[letters.COMMON, lane] * letters.whole(spellings, size)
        lanes.common[1, lane] = max(lanes.common[0, lane], 0)


@inner
def _try_probes(search: _Search, own: OwnValues | None, probes: WordIds) -> None:
    spellings, lanes = search.trie.spellings, search.lanes
    built_in = lanes.sums[-1]
    for word in probes:
        if not search.may_probe[word]:
            continue
        commonness = spellings.commonness[word]
        for lane in range(search.width):
            built_in[lane] = lanes.common[0, lane] * commonness
        for slot in range(spellings.spots.shape[1]):
            of_spot = lanes.spot_scores[search.spot_rows[spellings.spots[word, slot]]]
            of_token = lanes.token_scores[spellings.tokens[word, slot]]
            for lane in range(search.width):
                built_in[lane] += of_spot[lane] + of_token[lane]
        _challenge(search, own, word, as_int(word))


@inner
def _challenge(search: _Search, own: OwnValues | None, word: Any, tie: int) -> None:
    """Make a word the best of each lane that it wins. Its built-in score is in the last sums."""
    lanes = search.lanes
    scores = lanes.scores
    for lane in range(search.width):
        scores[lane] = lanes.sums[-1, lane]
    if own is not None:
        values, unit = values_in(own, search.at)
        for feature in range(len(values)):
            value = values[feature, word] * unit
            for lane in range(search.width):
                scores[lane] += value * lanes.genomes[FEATURES + feature, lane]
    for lane in range(search.width):
        best = lanes.best_scores[lane]
        beats = (scores[lane] > best) | ((scores[lane] == best) & (tie < lanes.best_ties[lane]))
        lanes.best_words[lane] = as_int(word) if beats else lanes.best_words[lane]
        lanes.best_ties[lane] = tie if beats else lanes.best_ties[lane]
        lanes.best_scores[lane] = max(best, scores[lane])


@inner
def _bound_tokens(search: _Search, counts: Counts) -> None:
    """Bound what each token can add, alone and followed by the best of the later tokens."""
    spellings, lanes, width = search.trie.spellings, search.lanes, search.width
    best = lanes.letter_best
    reach = lanes.reach
    tokens = len(counts.tokens)
    for letter in range(len(best)):
        for lane in range(width):
            best[letter, 0, lane] = best[letter, 1, lane] = 0
    for row, spot in enumerate(counts.filled_spots):
        first = best[spellings.spot_letter[spot], 0]
        second = best[spellings.spot_letter[spot], 1]
        scores = lanes.spot_scores[row + 1]
        for lane in range(width):
            second[lane] = max(second[lane], min(first[lane], scores[lane]))
            first[lane] = max(first[lane], scores[lane])
    for token in range(tokens):
        in_slot = best[spellings.token_letter[token], np.uint8(spellings.token_copy[token] != 0)]
        for lane in range(width):
            reach[0, token, lane] = lanes.token_scores[token, lane] + in_slot[lane]
    best_later = lanes.sums[-1]
    for more in range(1, len(reach)):
        best_later[:width] = _IMPOSSIBLE
        for step in range(tokens):
            token = tokens - 1 - step
            alone = reach[0, token]
            fewer = reach[more - 1, token]
            out = reach[more, token]
            for lane in range(width):
                out[lane] = alone[lane] + best_later[lane]
                best_later[lane] = max(best_later[lane], fewer[lane])


@inner
def _find_extremes(search: _Search, own: OwnValues | None, known: int) -> int:
    """Write the highest and the lowest user's value below each node, and return their row."""
    if own is None:
        return known
    row = min(search.at["number"], len(own.values) - 1)
    trie, out = search.trie, search.extremes
    for feature in range(own.values.shape[1] if row != known else 0):
        for place in range(len(trie.nodes) - 1, -1, -1):  # children come after their parent
            node = trie.nodes[place]
            high = -np.inf
            low = np.inf
            for child in range(node["first"], node["end"]):
                if node["tokens_left"]:
                    high = max(high, out[child, feature, 0])
                    low = min(low, out[child, feature, 1])
                else:
                    high = max(high, own.values[row, feature, trie.words[child]])
                    low = min(low, own.values[row, feature, trie.words[child]])
            out[place, feature, 0] = high
            out[place, feature, 1] = low
    return int(row)


@inner
def _can_reach(search: _Search, own: OwnValues | None, place: Any, depth: Any) -> bool:
    """Say whether any lane's upper bound on the words below a node is up to its best score."""
    lanes, width = search.lanes, search.width
    node = search.trie.nodes[place]
    above = lanes.sums[depth]
    reach = lanes.reach[node["tokens_left"], node["token"]]
    top = as_int(node["top"])
    found = False
    if own is None:
        for lane in range(width):
            found |= (
                above[lane] + reach[lane] + lanes.common[1, lane] * top >= lanes.best_scores[lane]
            )
        return found
    # This takes the same steps as `_challenge`, on numbers that are no smaller. So even with
    # rounding, the bound is not below any word's score.
    for lane in range(width):
        lanes.scores[lane] = above[lane] + reach[lane] + lanes.common[1, lane] * top
    for feature, (highest, lowest) in enumerate(search.extremes[place]):
        high = highest * own.units[search.at["number"]]
        low = lowest * own.units[search.at["number"]]
        weights = lanes.genomes[FEATURES + feature]
        for lane in range(width):
            lanes.scores[lane] += (low if weights[lane] < 0 else high) * weights[lane]
    for lane in range(width):
        found |= lanes.scores[lane] >= lanes.best_scores[lane]
    return found


@inner
def _search_trie(search: _Search, own: OwnValues | None, open_nodes: Unsigned) -> None:
    """Go depth first, leaving each branch whose upper bound no lane can use.

    For each depth, `open_nodes` has the first child and the one that was tried last.
    """
    lanes, width = search.lanes, search.width
    nodes = search.trie.nodes
    depth = 0
    open_nodes[0, 0] = nodes[0]["first"]
    open_nodes[0, 1] = nodes[0]["end"]
    while depth >= 0:
        level = np.uint32(depth)
        first = open_nodes[level, 0]
        place = open_nodes[level, 1]
        while place > first:  # the commonest token is last
            place = np.uint32(place - 1)
            if _can_reach(search, own, place, level):
                break
        else:
            depth -= 1
            continue
        node = nodes[place]
        open_nodes[level, 1] = place
        if not node["tokens_left"]:
            _try_probes(search, own, search.trie.words[node["first"] : node["end"]])
            continue
        above = lanes.sums[level]
        below = lanes.sums[depth + 1]
        added = lanes.reach[0, node["token"]]
        for lane in range(width):
            below[lane] = above[lane] + added[lane]
        depth += 1
        open_nodes[depth, 0] = node["first"]
        open_nodes[depth, 1] = node["end"]
