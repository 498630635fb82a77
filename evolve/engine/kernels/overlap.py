"""Choosing guesses by a weighted sum of the features in a position's record.

Weights and features are whole numbers, and their sums stay far below 2^53. So floats hold them
exactly, and equal scores tie exactly.
"""

import numpy as np

from evolve.agents.families.overlap import FEATURES, WORD
from evolve.arrays import Bools, Floats, Ints
from evolve.engine.compiling import inner, kernel
from evolve.engine.kernels.hashing import Fetched
from evolve.engine.positions import Frontier


@kernel
def choose_by_questions(
    frontier: Frontier,
    fetched: Fetched,
    weights: Floats,
    knots: Ints,
    commit: Bools,
    scores: Floats,
    guesses: Ints,
) -> None:
    """Write each visit's best guess, the first of equals.

    `weights` are by agent, feature and knot, and `knots` are numbers of candidates.
    """
    for place, position in enumerate(frontier.positions):
        data = fetched.fresh if fetched.is_fresh[place] else fetched.kept
        record = data[fetched.start[place] : fetched.end[place]]
        rows = np.int64(record[0])
        size = position["candidates_end"] - position["start"]
        knot, along = _between_knots(knots, size)
        for visit in range(position["first_visit"], position["end_visit"]):
            own_scores = scores[: size if commit[visit] else rows]
            own_scores[:] = 0
            for feature in range(FEATURES):
                weight = _weight_at(weights[frontier.agents[visit], feature], knot, along)
                column = record[1 + feature * rows :]
                for row in range(len(own_scores)):
                    own_scores[row] += weight * np.int32(column[row])
            guesses[visit] = record[1 + WORD * rows + _first_highest(own_scores)]


@kernel
def write_weights(weights: Floats, knots: Ints, size: int, out: Floats) -> None:
    """Write one agent's weight for each feature, among so many candidates."""
    knot, along = _between_knots(knots, size)
    for feature in range(len(out)):
        out[feature] = _weight_at(weights[feature], knot, along)


@inner
def _between_knots(knots: Ints, size: int) -> tuple[int, float]:
    """Return the knot before a size, and how far the size is towards the next: 0 to 1."""
    knot = 0
    while knot < len(knots) - 2 and size > knots[knot + 1]:
        knot += 1
    along = (size - knots[knot]) / (knots[knot + 1] - knots[knot])
    return knot, min(max(along, 0.0), 1.0)


@inner
def _weight_at(by_knot: Floats, knot: int, along: float) -> float:
    return float(np.rint(by_knot[knot] + (by_knot[knot + 1] - by_knot[knot]) * along))


@inner
def _first_highest(scores: Floats) -> int:
    best = 0
    highest = scores[0]
    for row in range(1, len(scores)):
        if scores[row] > highest:
            best = row
            highest = scores[row]
    return best
