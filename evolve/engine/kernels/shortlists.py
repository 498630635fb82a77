"""Keeping only the guesses that some weights could prefer, and scoring them."""

from typing import Any

import numpy as np

from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine.compiling import inner, kernel

SIFT_BLOCK = 128


@kernel
def keep_undominated(
    guesses: WordIds,
    features: Floats,
    signs: Floats,
    skip: WordIds,
    ideal: Floats,
    kept: Floats,
    count: int,
    hopeful: Bools,
) -> tuple[int, bool]:
    """Append to `kept` each guess that no earlier one equals or beats on every feature.

    Guesses come in the order of the tie rule, so this drops no winner even if a weight is zero.
    A row is the features times `signs`, then the word. Words in `skip` (sorted) are passed over.
    Returns the new count, and whether a row has reached `ideal` and ends the search.
    """
    rival = skipped = 0
    for place in range(len(guesses)):
        if place >= SIFT_BLOCK:  # by now something is kept
            if place % SIFT_BLOCK == 0:
                _sift(kept[rival], features, place, signs, hopeful[: len(guesses) - place])
            if not hopeful[place % SIFT_BLOCK]:
                continue
        found = _find_rival(kept, count, features, place, signs)
        while skipped < len(skip) and skip[skipped] < guesses[place]:
            skipped += 1
        if found >= 0:
            rival = found
        elif skipped == len(skip) or skip[skipped] != guesses[place]:
            is_ideal = True
            for feature in range(len(signs)):
                kept[count, feature] = features[feature, place] * signs[feature]
                is_ideal &= kept[count, feature] >= ideal[feature]
            kept[count, len(signs)] = guesses[place]
            count += 1
            if is_ideal and len(skip):  # `ideal` does not bound the candidates themselves
                return count, True
    return count, False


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
