"""Choosing guesses by letter features, with branch and bound on a trie of the guesses' tokens.

Cells and tokens are explained in `letters.py`. An agent's weights fold into a score for each of
them, and a probe scores the sum of its own. Every candidate is scored first. The trie of probes is
then searched, leaving out a branch if even this bound is below the best so far: the branch's
tokens, each in its best slot, plus the best tokens that could follow, plus its commonest word. No
word in the branch scores more, and branches that could tie are searched, so the choice is exact.

The agents in a position are alike, and visit nearly the same nodes. So they search together, each
in a *lane* of the arrays here, which makes every step SIMD work.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.arrays import Bools, Floats, Ints, Unsigned, WordIds
from evolve.engine import letters
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import Packed, keep_legal
from evolve.engine.kernels.user_values import UserValues, with_user_values
from evolve.engine.letters import FEATURES, Counts, Spellings
from evolve.engine.positions import Frontier

LANES = 40
_IMPOSSIBLE = -(2**61)


class Lanes(NamedTuple):
    """Working space for the agents that may probe in one position. The last axis is the lane."""

    visits: Ints
    genomes: Ints  # by feature
    common: Ints  # row 0 is the score of a point of commonness; row 1 is that, or 0 if higher
    best_words: Ints  # -1 while a candidate is best
    best_scores: NDArray[Any]  # floats with a user's features, as are the next
    scores: NDArray[Any]
    cell_scores: Ints  # by the rows in `Scratch.cell_rows`; row 0 is all zero
    token_scores: Ints
    letter_best: Ints  # each letter's best cell, and its next best, which bounds a repeat
    reach: Ints  # [k, t]: the most that token t and k later tokens can add
    sums: Ints  # by depth: a bound on the tokens down to there


class Scratch(NamedTuple):
    """Working space that all lanes share."""

    legal: WordIds
    cell_rows: Unsigned  # by cell: its row of scores, or 0 if no candidate has it
    open_nodes: Unsigned  # by depth: the next child, and the end of them
    extremes: Floats  # by node, user's feature and sign: the furthest value below it


@kernel
def choose_by_letters(
    words: Spellings,
    frontier: Frontier,
    weights: Ints,
    commit: Bools,
    pool: WordIds,
    user: UserValues | None,
    counts: Counts,
    lanes: Lanes,
    scratch: Scratch,
    guesses: Ints,
) -> None:
    """Write each visit's best guess. A position is counted once, however many agents are in it."""
    bounded = -1  # the row of `user` whose extremes are known
    for at, position in enumerate(frontier.positions):
        candidates = frontier.members[position["start"] : position["candidates_end"]]
        size = len(candidates)
        legal = pool
        required = position["required"]
        width = 0  # the lanes in use
        letters.count_letters(words, candidates, counts)
        for place, word in enumerate(candidates):
            letters.measure_word(words, word, size, counts, counts.candidate_features[place])
        for visit in range(position["first_visit"], position["end_visit"]):
            genome = weights[frontier.agents[visit]]
            guesses[visit], lanes.best_scores[width] = _best_candidate(
                candidates, genome, user, at, counts
            )
            if not commit[visit]:
                lanes.visits[width] = visit
                lanes.best_words[width] = -1
                for feature in range(len(genome)):
                    lanes.genomes[feature, width] = genome[feature]
                width += 1
            is_last = visit == position["end_visit"] - 1
            if width == LANES or (width and is_last):
                if required:
                    greens = position["greens"]
                    count = keep_legal(words.packed, pool, greens, required, scratch.legal)
                    legal = scratch.legal[:count]
                    required = Packed(0)  # so that later lanes do not filter again
                _fold_weights(words, size, width, counts, lanes, scratch)
                if len(legal) < len(words.packed):  # the trie holds every guess
                    for word in legal:
                        _challenge(words, word, width, user, at, counts, lanes, scratch)
                else:
                    bounded = _find_extremes(words, user, at, bounded, scratch.extremes)
                    _bound_tokens(words, width, counts, lanes)
                    _search_trie(words, width, user, at, counts, lanes, scratch)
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
    candidates: WordIds, genome: Ints, user: UserValues | None, position: int, counts: Counts
) -> tuple[int, Any]:
    """Return one agent's first best candidate, and its score."""
    best = 0
    best_score = 0
    for place in range(len(candidates)):
        built_in = 0
        for feature in range(FEATURES):
            built_in += counts.candidate_features[place, feature] * genome[feature]
        score = with_user_values(built_in, user, position, genome, candidates[place])
        if place == 0 or score > best_score:
            best = place
            best_score = score
    return candidates[best], best_score


@inner
def _fold_weights(
    words: Spellings, size: int, width: int, counts: Counts, lanes: Lanes, scratch: Scratch
) -> None:
    """Turn each genome into a score for each cell and token, which a word just adds up."""
    genomes = lanes.genomes
    for row, cell in enumerate(counts.filled_cells[: counts.filled[0]]):
        here, evenly_here = letters.cell_features(counts.cells[cell], size)
        scratch.cell_rows[cell] = row + 1
        scores = lanes.cell_scores[row + 1]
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
    user: UserValues | None,
    position: int,
    counts: Counts,
    lanes: Lanes,
    scratch: Scratch,
) -> None:
    """Make a probe the best of each lane in which it beats the best so far."""
    if counts.is_candidate[word]:
        return
    built_in = lanes.sums[-1]
    commonness = words.commonness[word]
    for lane in range(width):
        built_in[lane] = lanes.common[0, lane] * commonness
    for slot in range(words.cells.shape[1]):
        of_cell = lanes.cell_scores[scratch.cell_rows[words.cells[word, slot]]]
        of_token = lanes.token_scores[words.tokens[word, slot]]
        for lane in range(width):
            built_in[lane] += of_cell[lane] + of_token[lane]
    _write_scores(built_in, width, user, position, word, lanes)
    scores = lanes.scores
    for lane in range(width):
        best = lanes.best_words[lane]
        best_score = lanes.best_scores[lane]
        beats = (scores[lane] > best_score) | ((scores[lane] == best_score) & (word < best))
        lanes.best_words[lane] = np.int64(word) if beats else best
        lanes.best_scores[lane] = max(best_score, scores[lane])


@inner
def _write_scores(
    built_in: Ints, width: int, user: UserValues | None, position: int, word: Any, lanes: Lanes
) -> None:
    """Write a word's score in each lane: that of the built-in features, plus the user's."""
    for lane in range(width):
        lanes.scores[lane] = built_in[lane]
    if user is not None:
        for feature, values in enumerate(user.values[user.row[position]]):
            value = values[word] * user.unit[position]
            weights = lanes.genomes[FEATURES + feature]
            for lane in range(width):
                lanes.scores[lane] += value * weights[lane]


@inner
def _bound_tokens(words: Spellings, width: int, counts: Counts, lanes: Lanes) -> None:
    """Bound what each token can add, alone and followed by the best of the later tokens."""
    best = lanes.letter_best
    reach = lanes.reach
    tokens = len(counts.tokens)
    for letter in range(len(best)):
        for lane in range(width):
            best[letter, 0, lane] = best[letter, 1, lane] = 0
    for row, cell in enumerate(counts.filled_cells[: counts.filled[0]]):
        first = best[words.cell_letter[cell], 0]
        second = best[words.cell_letter[cell], 1]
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
            alone = reach[0, token]
            fewer = reach[more - 1, token]
            out = reach[more, token]
            for lane in range(width):
                out[lane] = alone[lane] + best_later[lane]
                best_later[lane] = max(best_later[lane], fewer[lane])


@inner
def _find_extremes(
    words: Spellings, user: UserValues | None, position: int, known: int, out: Floats
) -> int:
    """Write the highest and the lowest user's value below each node, and return their row."""
    if user is None:
        return known
    if user.row[position] != known:
        for feature, values in enumerate(user.values[user.row[position]]):
            for place in range(len(words.trie) - 1, -1, -1):  # children come after their parent
                node = words.trie[place]
                high = -np.inf
                low = np.inf
                for child in range(node["first"], node["end"]):
                    if node["tokens_left"]:
                        high = max(high, out[child, feature, 0])
                        low = min(low, out[child, feature, 1])
                    else:
                        value = values[words.trie_words[child]]
                        high = max(high, value)
                        low = min(low, value)
                out[place, feature, 0] = high
                out[place, feature, 1] = low
    return int(user.row[position])


@inner
def _can_reach(
    node: Any,
    place: Any,
    depth: Any,
    width: int,
    user: UserValues | None,
    position: int,
    lanes: Lanes,
    scratch: Scratch,
) -> bool:
    """Say whether any lane's upper bound on the words below a node is up to its best score."""
    above = lanes.sums[depth]
    reach = lanes.reach[node["tokens_left"], node["token"]]
    top = np.int64(node["top"])
    found = False
    if user is None:
        for lane in range(width):
            found |= (
                above[lane] + reach[lane] + lanes.common[1, lane] * top >= lanes.best_scores[lane]
            )
        return found
    # This takes the same steps as `_write_scores`, on numbers that are no smaller. So even with
    # rounding, the bound is not below any word's score.
    for lane in range(width):
        lanes.scores[lane] = above[lane] + reach[lane] + lanes.common[1, lane] * top
    for feature, (highest, lowest) in enumerate(scratch.extremes[place]):
        high = highest * user.unit[position]
        low = lowest * user.unit[position]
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
    user: UserValues | None,
    position: int,
    counts: Counts,
    lanes: Lanes,
    scratch: Scratch,
) -> None:
    """Go depth first, leaving each branch whose upper bound no lane can use."""
    trie = words.trie
    open_nodes = scratch.open_nodes
    depth = 0
    open_nodes[0, 0] = trie[0]["first"]
    open_nodes[0, 1] = trie[0]["end"]
    while depth >= 0:
        level = np.uint32(depth)
        first = open_nodes[level, 0]
        place = open_nodes[level, 1]
        while place > first:  # the commonest token is last
            place = np.uint32(place - 1)
            if _can_reach(trie[place], place, level, width, user, position, lanes, scratch):
                break
        else:
            depth -= 1
            continue
        node = trie[place]
        open_nodes[level, 1] = place
        if not node["tokens_left"]:
            for word in words.trie_words[node["first"] : node["end"]]:
                _challenge(words, word, width, user, position, counts, lanes, scratch)
            continue
        above = lanes.sums[level]
        below = lanes.sums[depth + 1]
        added = lanes.reach[0, node["token"]]
        for lane in range(width):
            below[lane] = above[lane] + added[lane]
        depth += 1
        open_nodes[depth, 0] = node["first"]
        open_nodes[depth, 1] = node["end"]
