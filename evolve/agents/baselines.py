"""The solvers that evolved ones are measured against."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from evolve.agents.at_random import RandomFinalistPolicy, RandomPolicy
from evolve.agents.families.bucket_features import (
    BUCKET_COUNT,
    CANDIDATE_TERMS,
    LARGEST_BUCKET,
    BucketFeatures,
    BucketSum,
)
from evolve.agents.families.own_features import OwnFeatures
from evolve.agents.families.shortlists import ShortlistPolicy
from evolve.arrays import Ints
from evolve.engine import buckets
from evolve.engine.contenders import SplitPolicy
from evolve.engine.lexicon import Lexicon, lexicon_of
from evolve.engine.policy import Policy, Weights
from evolve.engine.team import NO_OPENER
from evolve.errors import EvolveError
from evolve.games.game import NO_FREQUENCIES

_LOG_SCALE = 2**32
_FREQUENCY_OPENER = "soare"


def _minus_size_log_size(sizes: Ints, _: Lexicon) -> Ints:
    """Return -k log k for the sizes k from 1, in fixed point. Its sum orders splits by entropy.

    Only the logarithms of primes are rounded, and the others are sums of those. So log 6 is
    exactly log 2 + log 3, and equal entropies tie.
    """
    logs = np.zeros(len(sizes) + 1, np.int64)
    for number in range(2, len(logs)):
        if logs[number] == 0:  # no smaller prime divides it
            power = number
            while power < len(logs):
                logs[power::power] += round(math.log2(number) * _LOG_SCALE)
                power *= number
    return -sizes * logs[sizes]


_ENTROPY = BucketSum("entropy", _minus_size_log_size, weighted_as=buckets.ENTROPY)
_SQUARES = BucketSum("squares", lambda size, _: -size * size, weighted_as=buckets.SQUARES)


def _maximiser(features: BucketFeatures, lexicon: Lexicon, *, probes: bool = True) -> Policy:
    """Return the solver that plays the guess with the most of the last of some features."""
    turns = lexicon.game.rules.turns
    values = np.zeros((1, 1, len(features.names)))
    values[..., -1] = 1
    commit_limits = np.full((turns, 1), 0 if probes else len(lexicon.everything))
    weights = Weights(values, np.zeros(turns, np.int64), commit_limits)
    return ShortlistPolicy(lexicon, weights, features, OwnFeatures(lexicon, ()))


def _frequency(lexicon: Lexicon) -> Policy:
    """Return the solver that plays the commonest candidate, after a fixed opener."""
    if not lexicon.game.has_frequencies:
        raise EvolveError(f"the solver frequency plays the commonest word, and {NO_FREQUENCIES}")
    commonest = BucketFeatures(extras=CANDIDATE_TERMS, ignores_weights=True)
    policy = _maximiser(commonest, lexicon, probes=False)
    policy.team.openers[:] = lexicon.game.index.get(_FREQUENCY_OPENER, NO_OPENER)
    return policy


def _random_legal(lexicon: Lexicon, seed: int = 1) -> Policy:
    """Return the random solver that does not know which legal guesses are answers."""
    any_word = replace(lexicon.game, answers=lexicon.game.guesses, weights=None)
    return RandomPolicy(lexicon_of(any_word), seed)


BASELINES: dict[str, Callable[..., Policy]] = {
    "entropy": partial(_maximiser, BucketFeatures((_ENTROPY,))),
    "expected-size": partial(_maximiser, BucketFeatures((_SQUARES,))),
    "most-parts": partial(_maximiser, BucketFeatures((BUCKET_COUNT,))),
    "minimax": partial(_maximiser, BucketFeatures(extras=LARGEST_BUCKET)),
    "frequency": _frequency,
    "random": RandomPolicy,
    "random-legal": _random_legal,
    "random-finalist": RandomFinalistPolicy,
    "search": SplitPolicy,
}
