"""One agent's best guess among thousands of weighted candidates, without measuring every guess.

In the daily game, a fifth of the candidates hold nearly all of the weight. Every guess is first
measured on those heavy words alone. Adding the most that the light words could bring to any guess
gives a bound on its score. A guess whose bound is below some real score is ruled out. The rest are
measured on more words, and the last few on all, so the choice is exact.
"""

import numpy as np

from evolve.arrays import Floats, WordIds
from evolve.engine.features.base import Features
from evolve.engine.features.buckets import BucketFeatures
from evolve.engine.lexicon import Lexicon
from evolve.engine.positions import Position

FEWEST_CANDIDATES = 2000  # with fewer, measuring every guess is quick enough
_HEAVY_SHARES = (0.93, 0.98)  # of the weight, round by round; less would rule out too few guesses
_FIRST_TRIED = 16
_ROUNDING = 1e-9  # far more than floating point can move a score, as a share of it


def best_guess(
    features: Features, lexicon: Lexicon, position: Position, guesses: WordIds, weights: Floats
) -> int | None:
    """Return the first best of some guesses, or None where this short cut does not apply."""
    if not isinstance(features, BucketFeatures) or features.ignores_weights or features.divides:
        return None
    heavy_counts = lexicon.chances(position.candidates).cumsum().searchsorted(_HEAVY_SHARES) + 1
    if weights.min() < 0 or heavy_counts[0] > len(position.candidates) // 2:
        return None

    def scores_of(some: WordIds) -> Floats:
        terms = features.measure(lexicon, position, some) * weights[:, None]
        return sum(terms, np.zeros(len(some)))  # in the kernels' order, to round as they do

    hopeful = np.sort(guesses)  # neighbours are quicker to measure
    bar = None  # a real score, which the first round finds
    for count in heavy_counts[heavy_counts < len(position.candidates)]:
        heavy, light = np.split(position.candidates, [count])
        of_heavy = features.measure(lexicon, Position(position.turn, heavy), hopeful)
        bounds = weights @ (of_heavy + features.most_added_by(lexicon, light)[:, None])
        if bar is None:
            bar = scores_of(hopeful[np.argsort(-bounds)[:_FIRST_TRIED]]).max()
        hopeful = hopeful[bounds >= bar - _ROUNDING * (weights @ np.abs(of_heavy).max(axis=1))]
    in_tie_order = guesses[np.isin(guesses, hopeful)]
    return int(in_tie_order[scores_of(in_tie_order).argmax()])
