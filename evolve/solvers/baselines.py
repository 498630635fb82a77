"""The solvers that evolved ones are measured against."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from evolve.arrays import Ints
from evolve.engine.features.buckets import BUCKET_COUNT, BucketFeatures, BucketSum
from evolve.engine.kernels import buckets
from evolve.engine.lexicon import Lexicon, lexicon_of
from evolve.engine.policies.base import Policy
from evolve.engine.policies.by_lot import RandomFinalistPolicy, RandomPolicy
from evolve.engine.policies.linear import Features, Team
from evolve.engine.policies.lookahead import LookaheadPolicy
from evolve.engine.policies.shortlist import ShortlistPolicy
from evolve.wordle.feedback import MAX_TURNS

_LOG_SCALE = 2**32
_FREQUENCY_OPENER = "soare"


def _minus_size_log_size(sizes: Ints, _: Lexicon) -> Ints:
    """Build logarithms from prime factors, so that equal entropies are equal in fixed point too."""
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


def _maximiser(features: Features, commit_turn: int = MAX_TURNS) -> Callable[[Lexicon], Policy]:
    """Return a solver that goes by the last of some features."""
    weights = np.zeros((1, MAX_TURNS, len(features.names)))
    weights[..., -1] = 1
    team = Team(weights, np.array([0]), np.array([commit_turn]))
    return lambda lexicon: ShortlistPolicy(lexicon, features, team)


def _frequency(lexicon: Lexicon) -> Policy:
    commonest = BucketFeatures(candidate_terms=True, ignores_weights=True)
    policy = _maximiser(commonest, commit_turn=1)(lexicon)
    policy.opener = lexicon.game.index.get(_FREQUENCY_OPENER)
    return policy


def _random_legal(lexicon: Lexicon, seed: int = 1) -> Policy:
    return RandomPolicy(
        lexicon_of(replace(lexicon.game, answers=lexicon.game.guesses, weights=None)), seed
    )


BASELINES: dict[str, Callable[..., Policy]] = {
    "entropy": _maximiser(BucketFeatures((_ENTROPY,))),
    "expected-size": _maximiser(BucketFeatures((_SQUARES,))),
    "most-parts": _maximiser(BucketFeatures((BUCKET_COUNT,))),
    "minimax": _maximiser(BucketFeatures(largest=True)),
    "frequency": _frequency,
    "random": RandomPolicy,
    "random-legal": _random_legal,
    "random-finalist": RandomFinalistPolicy,
    "search": LookaheadPolicy,
}
