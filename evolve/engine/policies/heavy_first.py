"""One agent's best guess among thousands of weighted candidates, without measuring every guess.

In the daily game, a fifth of the candidates hold nearly all of the weight. Every guess is first
measured on those heavy words alone. Adding the most that the light words could bring to any guess
gives a bound on its score. Only guesses whose bound is up to the best real score are then measured
in full, so the choice is exact.
"""

from functools import lru_cache

import numpy as np

from evolve.arrays import Floats, WordIds
from evolve.engine.features.base import Features
from evolve.engine.features.buckets import BucketFeatures
from evolve.engine.frontier import Position
from evolve.engine.lexicon import Lexicon

FEWEST_CANDIDATES = 2000  # with fewer, measuring every guess is quick enough
_HEAVY_SHARE = 0.93  # of the weight; with less, the bound rules out too few guesses
_FIRST_TRIED = 32
_ROUNDING = 1e-9  # far more than floating point can move a score, as a share of it


def best_guess(
    features: Features, lexicon: Lexicon, position: Position, guesses: WordIds, weights: Floats
) -> int | None:
    """Return the first best of some guesses, or None where this short cut does not apply."""
    if not isinstance(features, BucketFeatures) or features.ignores_weights or features.divides:
        return None
    count = int(lexicon.chances(position.candidates).cumsum().searchsorted(_HEAVY_SHARE)) + 1
    if weights.min() < 0 or count > len(position.candidates) // 2:
        return None

    def scores_of(some: WordIds) -> Floats:
        terms = features.measure(lexicon, position, some) * weights[:, None]
        return sum(terms, np.zeros(len(some)))  # in the kernels' order, to round as they do

    heavy, light = np.split(position.candidates, [count])
    of_heavy = _every_guess_on(features, lexicon, heavy.tobytes())[:, guesses]
    bounds = weights @ (of_heavy + features.most_added_by(lexicon, light)[:, None])
    bar = scores_of(guesses[np.argsort(-bounds)[:_FIRST_TRIED]]).max()
    hopeful = guesses[bounds >= bar - _ROUNDING * (weights @ np.abs(of_heavy).max(axis=1))]
    return int(hopeful[scores_of(hopeful).argmax()])


@lru_cache(maxsize=8)  # solvers of one family share it
def _every_guess_on(features: BucketFeatures, lexicon: Lexicon, heavy: bytes) -> Floats:
    position = Position(1, np.frombuffer(heavy, np.uint16).copy())
    return features.measure(lexicon, position, lexicon.everything)
