"""Keeping only the guesses that some weights could prefer, and scoring them.

A position's *shortlist* serves every agent whose weights have the same signs. With each feature
multiplied by its sign, more is better. So a guess that an earlier one equals or beats on every
feature can never be chosen: it scores no more, and the earlier wins a tie. The shortlist is the
other guesses, each as a row of its signed features and then its word.

The *ideal* is a row that no probe can exceed on any feature. Once a guess reaches it, the
remaining probes need not be measured.
"""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine import buckets
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import keep_legal
from evolve.engine.kernels.hashing import Fetched
from evolve.engine.kernels.user_values import UserValues
from evolve.engine.kernels.words import Words
from evolve.engine.positions import Frontier

SIFT_BLOCK = 128  # guesses that are compared with one strong rival together


class Wanted(NamedTuple):
    """The shortlists to make: a row for each."""

    places: Ints  # in a frontier
    signs: Floats  # of the weights that will choose from it
    probing: Bools  # whether probes may be played
    pool: WordIds  # for all of them


class Scratch(NamedTuple):
    """Working space for one shortlist."""

    legal: WordIds
    features: Floats  # by feature and guess, for one part of the guesses
    of_all: Floats  # the same, for every legal guess
    ideal: Floats
    hopeful: Bools  # see `_sift`


@kernel
def list_by_buckets(
    words: Words,
    tables: buckets.FeatureTables,
    user: UserValues | None,
    frontier: Frontier,
    wanted: Wanted,
    first: int,
    measuring: buckets.Scratch,
    scratch: Scratch,
    kept: Floats,
    counts: Ints,
) -> int:
    """Write shortlists end to end, for as long as one surely fits, and return the next to write."""
    used = 0
    is_candidate = measuring.is_candidate
    part = scratch.features.shape[1]
    for row in range(first, len(wanted.places)):
        if len(kept) - used < len(words.packed):
            return row
        at = frontier.positions[wanted.places[row]]
        signs = wanted.signs[row]
        guesses = candidates = frontier.members[at["start"] : at["candidates_end"]]
        buckets.write_ideal(words, tables, candidates, signs, scratch.ideal)
        for word in candidates:
            is_candidate[word] = True
        # A large position has no ideal guess to stop at, so measure its candidates just once.
        may_play_all = (
            wanted.probing[row] and len(wanted.pool) == len(words.packed) and not at["required"]
        )
        is_whole = may_play_all and len(candidates) > buckets.PAIRWISE_LIMIT
        if is_whole:
            buckets.measure_guesses(
                words, tables, candidates, wanted.pool, measuring, scratch.of_all
            )
        rows = kept[used:]
        count = 0
        is_ideal = False
        # One pass over the candidates, then one over the probes: the order of the tie rule.
        for stage in range(2 if wanted.probing[row] else 1):
            probes = stage == 1
            if probes and not is_ideal:
                guesses = wanted.pool
                if at["required"]:
                    legal = keep_legal(
                        words.packed, guesses, at["greens"], at["required"], scratch.legal
                    )
                    guesses = scratch.legal[:legal]
            for start in range(0, len(guesses), part):
                if probes and is_ideal:  # no probe can beat the ideal, though a candidate can
                    break
                some = guesses[start : start + part]
                features = scratch.features
                if is_whole:
                    _copy_columns(scratch.of_all, some, features)
                else:
                    buckets.measure_guesses(words, tables, candidates, some, measuring, features)
                _copy_user_values(user, row, some, signs, scratch)
                before = count
                skip = is_candidate if probes else is_candidate[:0]
                count = _keep_undominated(some, features, signs, skip, rows, count, scratch.hopeful)
                is_ideal |= _any_reaches(rows[before:count], scratch.ideal)
        for word in candidates:
            is_candidate[word] = False
        counts[row] = count
        used += count
    return len(wanted.places)


@inner
def _copy_columns(table: Floats, columns: WordIds, out: Floats) -> None:
    for row in range(len(table)):
        for place in range(len(columns)):
            out[row, place] = table[row, columns[place]]


@inner
def _copy_user_values(
    user: UserValues | None, position: int, guesses: WordIds, signs: Floats, scratch: Scratch
) -> None:
    """Write the user's features, which come last, and their ideals."""
    if user is None:
        return
    unit = user.unit[position]
    for feature, values in enumerate(user.values[user.row[position]]):
        row = len(signs) - user.values.shape[1] + feature
        scratch.ideal[row] = user.highest[int(signs[row] < 0), feature] * unit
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
    rival = max(count - 1, 0)
    is_sifted = False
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
        values = features[feature, start:]
        sign = signs[feature]
        bar = row[feature]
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
    """Return a kept row that equals or beats a guess on every feature, or -1."""
    for row in range(count - 1, -1, -1):  # the latest are the strongest
        if _covers(kept[row], features, place, signs):
            return row
    return -1


@kernel
def choose_from_shortlists(
    fetched: Fetched, shortlist: Ints, weights: Floats, agents: Ints, guesses: Ints
) -> None:
    """Write each visit's first best word on its shortlist, whose rows lie end to end."""
    features = weights.shape[1]
    for visit in range(len(guesses)):
        genome = weights[agents[visit]]
        place = shortlist[visit]
        data = fetched.fresh if fetched.is_fresh[place] else fetched.kept
        rows = data[fetched.start[place] : fetched.end[place]]
        best = 0
        best_score = 0.0
        for row in range(0, len(rows), features + 1):
            score = 0.0
            for feature in range(features):
                score += rows[np.uint32(row + feature)] * genome[feature]
            if row == 0 or score > best_score:
                best = row
                best_score = score
        guesses[visit] = rows[best + features]
