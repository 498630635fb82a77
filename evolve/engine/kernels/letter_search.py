"""Choosing guesses by letter features, with branch and bound on a trie of the guesses' tokens.

The agents in a position are alike, and visit nearly the same nodes. So they search together, each
in a *lane* of the arrays here, which makes every step SIMD work.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.arrays import Bools, Floats, Ints, Unsigned, WordIds
from evolve.engine.frontier import Frontier
from evolve.engine.kernels import letters
from evolve.engine.kernels.compiling import inner, kernel
from evolve.engine.kernels.letters import FEATURES, Counts, Spellings
from evolve.engine.kernels.own import Own, with_own
from evolve.engine.kernels.patterns import Packed, keep_legal

LANES = 40
_IMPOSSIBLE = -(2**61)


class Lanes(NamedTuple):
    """Working space for the agents that may probe in one position. The last axis is the lane."""

    visits: Ints
    genomes: Ints  # by feature
    common: Ints  # the worth of a point of commonness, and the same if that is above 0
    best_words: Ints  # -1 while a candidate is best
    best_scores: NDArray[Any]  # floats with a user's features, as are the next
    scores: NDArray[Any]
    cell_scores: Ints  # by row, of which the first is zero
    token_scores: Ints
    letter_best: Ints  # each letter's best cell, and its next best, which bounds a repeat
    reach: Ints  # [k, t]: the most that token t and k later tokens can add
    sums: Ints  # by depth: a bound on the tokens down to there


class Scratch(NamedTuple):
    """Working space that all lanes share."""

    legal: WordIds
    cell_rows: Unsigned  # all zero between searches
    open_nodes: Unsigned  # by depth: the next child, and the end of them
    extremes: Floats  # by node, own feature and sign: the furthest value below it


@kernel
def choose_by_letters(
    words: Spellings,
    frontier: Frontier,
    weights: Ints,
    commit: Bools,
    pool: WordIds,
    own: Own | None,
    counts: Counts,
    lanes: Lanes,
    scratch: Scratch,
    guesses: Ints,
) -> None:
    """Write each visit's best guess. A position is counted once, however many agents are in it."""
    bounded = -1  # the row of `own` whose extremes are known
    for at, position in enumerate(frontier.positions):
        candidates = frontier.members[position["start"] : position["candidates_end"]]
        size, legal, required, width = len(candidates), pool, position["required"], 0
        letters.count_letters(words, candidates, counts)
        for place, word in enumerate(candidates):
            letters.measure_word(words, word, size, counts, counts.candidate_features[place])
        for visit in range(position["first_visit"], position["end_visit"]):
            genome = weights[frontier.agents[visit]]
            guesses[visit], lanes.best_scores[width] = _best_candidate(
                candidates, genome, own, at, counts
            )
            if not commit[visit]:
                lanes.visits[width], lanes.best_words[width] = visit, -1
                for feature in range(len(genome)):
                    lanes.genomes[feature, width] = genome[feature]
                width += 1
            if width == LANES or (width and visit == position["end_visit"] - 1):
                if required:
                    greens, kept = position["greens"], scratch.legal
                    legal, required = (
                        kept[: keep_legal(words.packed, pool, greens, required, kept)],
                        Packed(0),
                    )
                _fold_weights(words, size, width, counts, lanes, scratch)
                if len(legal) < len(words.packed):
                    for word in legal:
                        _challenge(words, word, width, own, at, counts, lanes, scratch)
                else:
                    bounded = _find_extremes(words, own, at, bounded, scratch.extremes)
                    _bound_tokens(words, width, counts, lanes)
                    _search_trie(words, width, own, at, counts, lanes, scratch)
                for lane in range(width):
                    if lanes.best_words[lane] >= 0:
                        guesses[lanes.visits[lane]] = lanes.best_words[lane]
                for cell in counts.filled_cells[: counts.filled[0]]:
                    scratch.cell_rows[cell] = 0
                width = 0
        for word in candidates:
            counts.is_candidate[word] = False


@inner
def _best_candidate(
    candidates: WordIds, genome: Ints, own: Own | None, position: int, counts: Counts
) -> tuple[int, Any]:
    best, best_score = 0, 0
    for place in range(len(candidates)):
        built_in = 0
        for feature in range(FEATURES):
            built_in += counts.candidate_features[place, feature] * genome[feature]
        score = with_own(built_in, own, position, genome, candidates[place])
        if place == 0 or score > best_score:
            best, best_score = place, score
    return candidates[best], best_score


@inner
def _fold_weights(
    words: Spellings, size: int, width: int, counts: Counts, lanes: Lanes, scratch: Scratch
) -> None:
    """Turn each genome into a score for each cell and token, which a word just adds up."""
    genomes = lanes.genomes
    for row, cell in enumerate(counts.filled_cells[: counts.filled[0]]):
        here, evenly_here = letters.cell_features(counts.cells[cell], size)
        scratch.cell_rows[cell], scores = row + 1, lanes.cell_scores[row + 1]
        for lane in range(width):
            scores[lane] = (
                genomes[letters.POSITIONAL, lane] * here
                + genomes[letters.SLOT_SPLIT, lane] * evenly_here
            )
    for token in range(len(counts.tokens)):
        often, evenly, new, again = letters.token_features(
            counts.tokens[token], words.token_copy[token], size
        )
        for lane in range(width):
            lanes.token_scores[token, lane] = (
                genomes[letters.FREQUENCY, lane] * often
                + genomes[letters.SPLIT, lane] * evenly
                + genomes[letters.UNIQUE, lane] * new
                + genomes[letters.SECOND_COPY, lane] * again
            )
    for lane in range(width):
        lanes.common[0, lane] = genomes[letters.COMMON, lane] * letters.whole(words, size)
        lanes.common[1, lane] = max(lanes.common[0, lane], 0)


@inner
def _challenge(
    words: Spellings,
    word: Any,
    width: int,
    own: Own | None,
    position: int,
    counts: Counts,
    lanes: Lanes,
    scratch: Scratch,
) -> None:
    """Make a probe the best of each lane in which it beats the best so far."""
    if counts.is_candidate[word]:
        return
    built_in, commonness = lanes.sums[-1], words.commonness[word]
    for lane in range(width):
        built_in[lane] = lanes.common[0, lane] * commonness
    for slot in range(words.cells.shape[1]):
        of_cell = lanes.cell_scores[scratch.cell_rows[words.cells[word, slot]]]
        of_token = lanes.token_scores[words.tokens[word, slot]]
        for lane in range(width):
            built_in[lane] += of_cell[lane] + of_token[lane]
    _write_scores(built_in, width, own, position, word, lanes)
    scores = lanes.scores
    for lane in range(width):
        best, best_score = lanes.best_words[lane], lanes.best_scores[lane]
        beats = (scores[lane] > best_score) | ((scores[lane] == best_score) & (word < best))
        lanes.best_words[lane] = np.int64(word) if beats else best
        lanes.best_scores[lane] = max(best_score, scores[lane])


@inner
def _write_scores(
    built_in: Ints, width: int, own: Own | None, position: int, word: Any, lanes: Lanes
) -> None:
    for lane in range(width):
        lanes.scores[lane] = built_in[lane]
    if own is not None:
        for feature, values in enumerate(own.values[own.row[position]]):
            value, weights = values[word] * own.unit[position], lanes.genomes[FEATURES + feature]
            for lane in range(width):
                lanes.scores[lane] += value * weights[lane]


@inner
def _bound_tokens(words: Spellings, width: int, counts: Counts, lanes: Lanes) -> None:
    """Bound what each token can add, alone and followed by the best of the later tokens."""
    best, reach, tokens = lanes.letter_best, lanes.reach, len(counts.tokens)
    for letter in range(len(best)):
        for lane in range(width):
            best[letter, 0, lane] = best[letter, 1, lane] = 0
    for row, cell in enumerate(counts.filled_cells[: counts.filled[0]]):
        first, second = best[words.cell_letter[cell], 0], best[words.cell_letter[cell], 1]
        scores = lanes.cell_scores[row + 1]
        for lane in range(width):
            second[lane] = max(second[lane], min(first[lane], scores[lane]))
            first[lane] = max(first[lane], scores[lane])
    for token in range(tokens):
        in_slot = best[words.token_letter[token], np.uint8(words.token_copy[token] != 0)]
        for lane in range(width):
            reach[0, token, lane] = lanes.token_scores[token, lane] + in_slot[lane]
    best_later = lanes.sums[-1]
    for more in range(1, len(reach)):
        best_later[:width] = _IMPOSSIBLE
        for step in range(tokens):
            token = tokens - 1 - step
            alone, fewer, out = reach[0, token], reach[more - 1, token], reach[more, token]
            for lane in range(width):
                out[lane] = alone[lane] + best_later[lane]
                best_later[lane] = max(best_later[lane], fewer[lane])


@inner
def _find_extremes(
    words: Spellings, own: Own | None, position: int, known: int, out: Floats
) -> int:
    """Write the highest and the lowest own value below each node, and return their row."""
    if own is None:
        return known
    if own.row[position] != known:
        for feature, values in enumerate(own.values[own.row[position]]):
            for place in range(len(words.trie) - 1, -1, -1):  # children come after their parent
                node, high, low = words.trie[place], -np.inf, np.inf
                for child in range(node["first"], node["end"]):
                    if node["tokens_left"]:
                        high, low = (
                            max(high, out[child, feature, 0]),
                            min(low, out[child, feature, 1]),
                        )
                    else:
                        value = values[words.trie_words[child]]
                        high, low = max(high, value), min(low, value)
                out[place, feature, 0], out[place, feature, 1] = high, low
    return int(own.row[position])


@inner
def _can_reach(
    node: Any,
    place: Any,
    depth: Any,
    width: int,
    own: Own | None,
    position: int,
    lanes: Lanes,
    scratch: Scratch,
) -> bool:
    """Say whether any lane's upper bound on the words below a node is up to its best score."""
    above, reach = lanes.sums[depth], lanes.reach[node["tokens_left"], node["token"]]
    top, found = np.int64(node["top"]), False
    if own is None:
        for lane in range(width):
            found |= (
                above[lane] + reach[lane] + lanes.common[1, lane] * top >= lanes.best_scores[lane]
            )
        return found
    # The same steps as a word's score on no smaller numbers, so rounding cannot take it below.
    for lane in range(width):
        lanes.scores[lane] = above[lane] + reach[lane] + lanes.common[1, lane] * top
    for feature, (highest, lowest) in enumerate(scratch.extremes[place]):
        high, low = highest * own.unit[position], lowest * own.unit[position]
        weights = lanes.genomes[FEATURES + feature]
        for lane in range(width):
            lanes.scores[lane] += (low if weights[lane] < 0 else high) * weights[lane]
    for lane in range(width):
        found |= lanes.scores[lane] >= lanes.best_scores[lane]
    return found


@inner
def _search_trie(
    words: Spellings,
    width: int,
    own: Own | None,
    position: int,
    counts: Counts,
    lanes: Lanes,
    scratch: Scratch,
) -> None:
    """Go depth first, leaving each branch whose upper bound no lane can use."""
    trie, open_nodes, depth = words.trie, scratch.open_nodes, 0
    open_nodes[0, 0], open_nodes[0, 1] = trie[0]["first"], trie[0]["end"]
    while depth >= 0:
        level = np.uint32(depth)
        first, place = open_nodes[level, 0], open_nodes[level, 1]
        while place > first:  # the commonest token is last
            place = np.uint32(place - 1)
            if _can_reach(trie[place], place, level, width, own, position, lanes, scratch):
                break
        else:
            depth -= 1
            continue
        node, open_nodes[level, 1] = trie[place], place
        if not node["tokens_left"]:
            for word in words.trie_words[node["first"] : node["end"]]:
                _challenge(words, word, width, own, position, counts, lanes, scratch)
            continue
        above, below, added = (
            lanes.sums[level],
            lanes.sums[depth + 1],
            lanes.reach[0, node["token"]],
        )
        for lane in range(width):
            below[lane] = above[lane] + added[lane]
        depth += 1
        open_nodes[depth, 0], open_nodes[depth, 1] = node["first"], node["end"]
