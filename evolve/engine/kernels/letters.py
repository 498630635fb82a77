"""Choosing guesses from the letter statistics of the candidates.

A *token* is one copy of a letter: EERIE has a first, a second and a third E. Features are whole
numbers over the denominator length * n * n, for n candidates.
"""

from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, Records, Unsigned, WordIds
from evolve.engine.compiling import inner, kernel
from evolve.engine.frontier import Frontier
from evolve.engine.kernels.own import Own, with_own
from evolve.engine.kernels.patterns import keep_legal

FEATURES = 9
POSITIONAL, FREQUENCY, SPLIT, UNIQUE, ANSWER, COMMON, SLOT_SPLIT, SECOND_COPY, WIN = range(FEATURES)
_IMPOSSIBLE = -(2**61)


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


class Scratch(NamedTuple):
    """Working space for one position."""

    cell_counts: Ints
    filled_cells: Unsigned  # those that some candidate has; all others score 0
    filled: Ints  # how many
    token_counts: Ints
    is_candidate: Bools
    candidate_features: Ints  # candidate, feature
    legal: WordIds
    cell_scores: Ints
    token_scores: Ints
    letter_best: Ints  # each letter's best cell, and its next best, which bounds a repeat
    reach: Ints  # [k, t]: the most that token t and k later tokens can add
    open_nodes: Unsigned  # the search's stack
    open_sums: Ints  # a bound on the tokens down to each open node
    extremes: Floats  # by node, own feature and sign: the furthest value below it


class _Agent(NamedTuple):
    """One agent in one position."""

    genome: Ints
    common: int  # the worth of a point of commonness
    position: int


@kernel
def measure_letters(
    words: Spellings, candidates: WordIds, guesses: WordIds, scratch: Scratch, out: Floats
) -> None:
    """Write every feature of every guess."""
    _count(words, candidates, scratch)
    features = scratch.candidate_features[0]
    for place in range(len(guesses)):
        _measure_word(words, guesses[place], len(candidates), scratch, features)
        for feature in range(FEATURES):
            out[feature, place] = features[feature]


@kernel
def choose_by_letters(
    words: Spellings,
    frontier: Frontier,
    weights: Ints,
    commit: Bools,
    pool: WordIds,
    own: Own | None,
    scratch: Scratch,
    guesses: Ints,
) -> None:
    """Write each visit's best guess. A position is counted once, however many agents are in it."""
    bounded = -1  # the row of `own` whose extremes are known
    for at, position in enumerate(frontier.positions):
        candidates = frontier.members[position["start"] : position["candidates_end"]]
        size = len(candidates)
        _count(words, candidates, scratch)
        for place in range(size):
            _measure_word(
                words, candidates[place], size, scratch, scratch.candidate_features[place]
            )
        legal, filtered, last_probe = pool, position["owed"] == 0, -1
        for visit in range(position["first_visit"], position["end_visit"]):
            genome = weights[frontier.agents[visit]]
            place, score = _best_candidate(candidates, genome, own, at, scratch)
            guesses[visit] = candidates[place]
            if commit[visit]:
                continue
            if not filtered:
                count = keep_legal(
                    words.packed, pool, position["greens"], position["owed"], scratch.legal
                )
                legal, filtered = scratch.legal[:count], True
            if len(legal) == len(words.packed):
                bounded = _find_extremes(words, own, at, bounded, scratch.extremes)
            agent = _Agent(genome, genome[COMMON] * _whole(words, size), at)
            _fold_weights(words, genome, size, scratch)
            probe = _best_probe(words, legal, agent, own, score, last_probe, scratch)
            if probe >= 0:
                guesses[visit] = last_probe = probe
        for word in candidates:
            scratch.is_candidate[word] = False


@inner
def _count(words: Spellings, candidates: WordIds, scratch: Scratch) -> None:
    for cell in scratch.filled_cells[: scratch.filled[0]]:
        scratch.cell_counts[cell] = scratch.cell_scores[cell] = 0
    scratch.token_counts[:], filled = 0, 0
    for word in candidates:
        scratch.is_candidate[word] = True
        for slot in range(words.cells.shape[1]):
            scratch.filled_cells[filled] = cell = words.cells[word, slot]
            filled += scratch.cell_counts[cell] == 0
            scratch.cell_counts[cell] += 1
            scratch.token_counts[words.tokens[word, slot]] += 1
    scratch.filled[0] = filled


@inner
def _evenness(count: int, size: int) -> int:
    """4p(1 - p), times size squared."""
    return 4 * count * (size - count)


@inner
def _cell_features(count: int, size: int) -> tuple[int, int]:
    """What a cell that `count` candidates fill adds to POSITIONAL and SLOT_SPLIT."""
    return count * size, _evenness(count, size)


@inner
def _token_features(count: int, copy: int, size: int) -> tuple[int, int, int, int]:
    """What a token that `count` candidates have adds to FREQUENCY, SPLIT, UNIQUE, SECOND_COPY."""
    first, evenness = copy == 0, _evenness(count, size)
    return count * size * first, evenness * first, size * size * first, evenness * (copy == 1)


@inner
def _whole(words: Spellings, size: int) -> int:
    """The value 1 of a feature of the whole word."""
    return int(words.cells.shape[1] * size * size)


@inner
def _measure_word(words: Spellings, word: int, size: int, scratch: Scratch, out: Ints) -> None:
    positional = slot_split = frequency = split = unique = second_copy = 0
    for slot in range(words.cells.shape[1]):
        here, evenly_here = _cell_features(scratch.cell_counts[words.cells[word, slot]], size)
        positional, slot_split = positional + here, slot_split + evenly_here
        token = words.tokens[word, slot]
        often, evenly, new, again = _token_features(
            scratch.token_counts[token], words.token_copy[token], size
        )
        frequency, split = frequency + often, split + evenly
        unique, second_copy = unique + new, second_copy + again
    out[POSITIONAL], out[SLOT_SPLIT], out[FREQUENCY] = positional, slot_split, frequency
    out[SPLIT], out[UNIQUE], out[SECOND_COPY] = split, unique, second_copy
    out[WIN] = scratch.is_candidate[word] * words.cells.shape[1] * size
    out[ANSWER] = scratch.is_candidate[word] * _whole(words, size)
    out[COMMON] = words.commonness[word] * _whole(words, size)


@inner
def _best_candidate(
    candidates: WordIds, genome: Ints, own: Own | None, position: int, scratch: Scratch
) -> tuple[int, Any]:
    best, best_score = 0, 0
    for place in range(len(candidates)):
        built_in = 0
        for feature in range(FEATURES):
            built_in += scratch.candidate_features[place, feature] * genome[feature]
        score = with_own(built_in, own, position, genome, candidates[place])
        if place == 0 or score > best_score:
            best, best_score = place, score
    return best, best_score


@inner
def _best_probe(
    words: Spellings,
    legal: WordIds,
    agent: _Agent,
    own: Own | None,
    to_beat: Any,
    hunch: int,
    scratch: Scratch,
) -> int:
    """Return the best guess that is no candidate and scores above `to_beat`, or -1."""
    best = -1
    if len(legal) < len(words.packed):
        for word in legal:
            best, to_beat = _challenge(words, word, agent, own, best, to_beat, scratch)
        return best
    if hunch >= 0:  # the last agent's choice is a good score to prune with
        best, to_beat = _challenge(words, hunch, agent, own, best, to_beat, scratch)
    _bound_tokens(words, scratch)
    return _search_trie(words, agent, own, best, to_beat, scratch)


@inner
def _fold_weights(words: Spellings, genome: Ints, size: int, scratch: Scratch) -> None:
    """Turn a genome into a score for each cell and token, which a word just adds up."""
    positional, slot_split = genome[POSITIONAL], genome[SLOT_SPLIT]
    for cell in scratch.filled_cells[: scratch.filled[0]]:
        here, evenly_here = _cell_features(scratch.cell_counts[cell], size)
        scratch.cell_scores[cell] = positional * here + slot_split * evenly_here
    frequency, split = genome[FREQUENCY], genome[SPLIT]
    unique, second_copy = genome[UNIQUE], genome[SECOND_COPY]
    for token in range(len(scratch.token_counts)):
        often, evenly, new, again = _token_features(
            scratch.token_counts[token], words.token_copy[token], size
        )
        scratch.token_scores[token] = (
            frequency * often + split * evenly + unique * new + second_copy * again
        )


@inner
def _challenge(
    words: Spellings,
    word: int,
    agent: _Agent,
    own: Own | None,
    best: int,
    best_score: Any,
    scratch: Scratch,
) -> tuple[int, Any]:
    built_in = agent.common * words.commonness[word]
    for slot in range(words.cells.shape[1]):
        built_in += scratch.cell_scores[words.cells[word, slot]]
        built_in += scratch.token_scores[words.tokens[word, slot]]
    score = with_own(built_in, own, agent.position, agent.genome, word)
    beats = score > best_score or (score == best_score and word < best)
    if beats and not scratch.is_candidate[word]:
        return int(np.int64(word)), score
    return best, best_score


@inner
def _bound_tokens(words: Spellings, scratch: Scratch) -> None:
    """Bound what each token can add, alone and followed by the best of the later tokens."""
    length, best = words.cells.shape[1], scratch.letter_best
    for letter in range(len(best)):
        best[letter, 0] = best[letter, 1] = 0
    for cell in scratch.filled_cells[: scratch.filled[0]]:
        letter, score = words.cell_letter[cell], scratch.cell_scores[cell]
        best[letter, 1] = max(best[letter, 1], min(best[letter, 0], score))
        best[letter, 0] = max(best[letter, 0], score)
    reach, tokens = scratch.reach, len(scratch.token_scores)
    for token in range(tokens):
        is_repeat = np.uint8(words.token_copy[token] != 0)
        in_slot = best[words.token_letter[token], is_repeat]
        reach[0, token] = scratch.token_scores[token] + in_slot
    for more in range(1, length):
        best_later = _IMPOSSIBLE
        for step in range(tokens):
            back = np.uint32(tokens - 1 - step)
            reach[more, back] = reach[0, back] + best_later
            best_later = max(best_later, reach[more - 1, back])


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
def _with_own_bound(bound: int, agent: _Agent, own: Own | None, node: int, scratch: Scratch) -> Any:
    """The same steps as `with_own` on no smaller numbers, so rounding cannot take it below."""
    if own is None:
        return bound
    total, count = float(bound), scratch.extremes.shape[1]
    for feature in range(count):
        weight = agent.genome[feature - count]
        total += (
            scratch.extremes[node, feature, int(weight < 0)] * own.unit[agent.position] * weight
        )
    return total


@inner
def _search_trie(
    words: Spellings, agent: _Agent, own: Own | None, best: int, score: Any, scratch: Scratch
) -> int:
    """Go depth first, leaving each branch whose upper bound cannot reach the best score."""
    trie, nodes, sums, bonus = (
        words.trie,
        scratch.open_nodes,
        scratch.open_sums,
        max(agent.common, 0),
    )
    nodes[0], sums[0], height = 0, 0, 1
    while height:
        height -= 1
        node, above = trie[nodes[np.uint32(height)]], sums[np.uint32(height)]
        if node["tokens_left"] == 0:
            for word in words.trie_words[node["first"] : node["end"]]:
                best, score = _challenge(words, word, agent, own, best, score, scratch)
            continue
        reach = scratch.reach[node["tokens_left"] - 1]
        for place in range(node["first"], node["end"]):
            # Always push, and keep by arithmetic: a branch here would often be mispredicted.
            token, slot = trie[place]["token"], np.uint32(height)
            nodes[slot], sums[slot] = place, above + scratch.reach[0, token]
            bound = above + reach[token] + bonus * trie[place]["top"]
            height += _with_own_bound(bound, agent, own, place, scratch) >= score
    return best
