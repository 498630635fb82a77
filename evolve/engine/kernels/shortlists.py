"""Keeping only the guesses that some weights could prefer, and scoring them."""

from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine.frontier import Frontier
from evolve.engine.kernels import buckets
from evolve.engine.kernels.compiling import inner, kernel
from evolve.engine.kernels.own import Own
from evolve.engine.kernels.patterns import keep_legal
from evolve.engine.kernels.promise import Words

SIFT_BLOCK = 128


class Wanted(NamedTuple):
    """The shortlists to make: a row for each."""

    places: Ints  # in a frontier
    signs: Floats  # of the weights that will choose from it
    probing: Bools
    pool: WordIds  # for all of them


class Scratch(NamedTuple):
    """Working space for one shortlist."""

    legal: WordIds
    features: Floats  # by feature and guess, for one part of the guesses
    of_all: Floats  # the same, for every legal guess
    ideal: Floats
    hopeful: Bools


@kernel
def list_by_buckets(
    words: Words,
    worth: buckets.Worth,
    own: Own | None,
    frontier: Frontier,
    wanted: Wanted,
    first: int,
    measuring: buckets.Scratch,
    scratch: Scratch,
    kept: Floats,
    counts: Ints,
) -> int:
    """Write shortlists end to end, for as long as one surely fits, and return the next to write."""
    used, is_candidate, part = 0, measuring.is_candidate, scratch.features.shape[1]
    for row in range(first, len(wanted.places)):
        if len(kept) - used < len(words.packed):
            return row
        at, signs = frontier.positions[wanted.places[row]], wanted.signs[row]
        guesses = candidates = frontier.members[at["start"] : at["candidates_end"]]
        buckets.write_ideal(words, worth, candidates, signs, scratch.ideal)
        for word in candidates:
            is_candidate[word] = True
        # A large position has no ideal guess to stop at, so measure its candidates just once.
        is_whole = (
            wanted.probing[row] and len(wanted.pool) == len(words.packed) and not at["required"]
        )
        if is_whole := is_whole and len(candidates) > buckets.PAIRWISE_LIMIT:
            buckets.measure_guesses(
                words, worth, candidates, wanted.pool, measuring, scratch.of_all
            )
        rows, count, is_ideal = kept[used:], 0, False
        for probes in range(1 + wanted.probing[row]):
            if probes and not is_ideal:
                guesses = wanted.pool
                if at["required"]:
                    legal = keep_legal(
                        words.packed, guesses, at["greens"], at["required"], scratch.legal
                    )
                    guesses = scratch.legal[:legal]
            for start in range(0, len(guesses), part):
                if probes and is_ideal:  # which bounds no candidate, but every probe
                    break
                some, features = guesses[start : start + part], scratch.features
                if is_whole:
                    _copy_columns(scratch.of_all, some, features)
                else:
                    buckets.measure_guesses(words, worth, candidates, some, measuring, features)
                _copy_own(own, row, some, signs, scratch)
                before, skip = count, is_candidate[: probes * len(is_candidate)]
                count = _keep_undominated(some, features, signs, skip, rows, count, scratch.hopeful)
                is_ideal |= _any_reaches(rows[before:count], scratch.ideal)
        for word in candidates:
            is_candidate[word] = False
        counts[row], used = count, used + count
    return len(wanted.places)


@inner
def _copy_columns(table: Floats, columns: WordIds, out: Floats) -> None:
    for row in range(len(table)):
        for place in range(len(columns)):
            out[row, place] = table[row, columns[place]]


@inner
def _copy_own(
    own: Own | None, position: int, guesses: WordIds, signs: Floats, scratch: Scratch
) -> None:
    """Write the last features, and their ideals."""
    if own is None:
        return
    unit = own.unit[position]
    for feature, values in enumerate(own.values[own.row[position]]):
        row = len(signs) - own.values.shape[1] + feature
        scratch.ideal[row] = own.highest[int(signs[row] < 0), feature] * unit
        for place in range(len(guesses)):
            scratch.features[row, place] = values[guesses[place]] * unit


@inner
def _any_reaches(rows: Floats, ideal: Floats) -> bool:
    found = False
    for row in range(len(rows)):
        reaches = True
        for feature in range(len(ideal)):
            reaches &= rows[row, feature] >= ideal[feature]
        found |= reaches
    return found


@inner
def _keep_undominated(
    guesses: WordIds,
    features: Floats,
    signs: Floats,
    skip: Bools,
    kept: Floats,
    count: int,
    hopeful: Bools,
) -> int:
    """Append to `kept` each guess that no earlier one equals or beats on every feature.

    Guesses come in the order of the tie rule, so this drops no winner even if a weight is zero.
    A row is the features times `signs`, then the word. Words that `skip` flags, unless it is empty,
    are passed over. Returns the new count.
    """
    rival, is_sifted = max(count - 1, 0), False
    for place in range(len(guesses)):
        if place % SIFT_BLOCK == 0 and count:
            _sift(kept[rival], features, place, signs, hopeful[: len(guesses) - place])
            is_sifted = True
        if is_sifted and not hopeful[place % SIFT_BLOCK]:
            continue
        found = _find_rival(kept, count, features, place, signs)
        if found >= 0:
            rival = found
        elif not (len(skip) and skip[guesses[place]]):
            for feature in range(len(signs)):
                kept[count, feature] = features[feature, place] * signs[feature]
            kept[count, len(signs)] = guesses[place]
            count += 1
    return count


@inner
def _sift(row: Floats, features: Floats, start: int, signs: Floats, hopeful: Bools) -> None:
    """Flag, in SIMD, the guesses of a block that beat `row` on some feature."""
    hopeful[:] = False
    for feature in range(len(signs)):
        values, sign, bar = features[feature, start:], signs[feature], row[feature]
        for place in range(len(hopeful)):
            hopeful[place] |= values[place] * sign > bar


@inner
def _covers(row: Floats, features: Floats, place: int, signs: Floats) -> bool:
    for feature in range(len(signs)):
        if row[feature] < features[feature, place] * signs[feature]:
            return False
    return True


@inner
def _find_rival(kept: Floats, count: int, features: Floats, place: int, signs: Floats) -> int:
    for row in range(count - 1, -1, -1):  # the latest are the strongest
        if _covers(kept[row], features, place, signs):
            return row
    return -1


@kernel
def choose_from_shortlists(
    fetched: Any, shortlist: Ints, weights: Floats, agents: Ints, guesses: Ints
) -> None:
    """Write each visit's first best word on its shortlist, whose rows lie end to end."""
    features = weights.shape[1]
    for visit in range(len(guesses)):
        genome, place = weights[agents[visit]], shortlist[visit]
        data = fetched.fresh if fetched.is_fresh[place] else fetched.kept
        rows = data[fetched.start[place] : fetched.end[place]]
        best, best_score = 0, 0.0
        for row in range(0, len(rows), features + 1):
            score = 0.0
            for feature in range(features):
                score += rows[np.uint32(row + feature)] * genome[feature]
            if row == 0 or score > best_score:
                best, best_score = row, score
        guesses[visit] = rows[best + features]
