"""The families that weigh the sizes of a guess's buckets: `partition`, `curve`, `phased`, `odds`.

Their options are a position's shortlist, and their columns are the sums here.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from evolve.agents.families.bucket_features import (
    BUCKET_COUNT,
    CANDIDATE_TERMS,
    LARGEST_BUCKET,
    BucketFeatures,
    BucketSum,
)
from evolve.agents.families.own_features import own_features
from evolve.agents.families.shortlists import ShortlistPolicy
from evolve.agents.genomes.genes import Gene
from evolve.agents.genomes.keys import Space
from evolve.agents.genomes.linear import OPENER_AND_LATER, TURN_BY_TURN, Linear, phased_genes
from evolve.agents.usercode.code import Code
from evolve.arrays import Floats
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy, Weights
from evolve.errors import EvolveError
from evolve.games.game import Game

KNOTS = (1, 2, 3, 4, 6, 10, 20, 50, 150)  # and last, the size of the answer list


def last_knot(answers: int) -> int:
    """Return where a cost curve ends: at the size of the answer list, if that is past the rest."""
    return max(answers, KNOTS[-1] + 1)


def _rise(start: int, end: int | None) -> BucketSum:
    """Return the feature for one stretch of the cost curve, between two knots.

    With knots at 6 and 10, a bucket of 8 words has climbed half of this stretch, and each of its
    words pays for that. The feature is minus that cost, since more of a feature is better.
    """

    def width(lexicon: Lexicon) -> int:
        return (end or last_knot(len(lexicon.answers))) - start

    return BucketSum(
        f"rise_to_{end or 'all'}",
        lambda size, lexicon: -size * np.clip(size - start, 0, width(lexicon)),
        divisor=width,
    )


def _beyond(rank: int) -> BucketSum:
    """Minus the words, or their weight, that are not among the `rank` likeliest of their bucket."""
    return BucketSum(f"beyond_{rank}", lambda size, _: -np.maximum(size - rank, 0))


_PARTITION = BucketFeatures(
    (
        BUCKET_COUNT,
        BucketSum("sum_of_squares", lambda size, _: -size * size, per_candidate=True),
        BucketSum("singletons", lambda size, _: np.where(size == 1, 1, 0)),
        BucketSum("pairs", lambda size, _: np.where(size == 2, 1, 0)),
    ),
    (*LARGEST_BUCKET, *CANDIDATE_TERMS),
)
CURVE = BucketFeatures(
    tuple(_rise(start, end) for start, end in pairwise((*KNOTS, None)) if start),
    CANDIDATE_TERMS,
)
_ODDS = BucketFeatures(tuple(map(_beyond, (1, 2, 4, 8, 24))), CANDIDATE_TERMS)
BUCKET_SUMS = (*_PARTITION.sums, *CURVE.sums, *_ODDS.sums)
_FAMILIES = {
    "partition": (_PARTITION, OPENER_AND_LATER),
    "curve": (CURVE, OPENER_AND_LATER),
    "phased": (CURVE, TURN_BY_TURN),
    "odds": (_ODDS, TURN_BY_TURN),
}
_OF_A_FUNCTION = (BucketFeatures(), OPENER_AND_LATER)  # it has no built-in features


class Buckets(Linear):
    """A weight for each feature in each phase."""

    def __init__(self, space: Space, code: Code, game: Game) -> None:
        self.features, _ = _FAMILIES.get(space.family, _OF_A_FUNCTION)
        self._own = own_features(space, code, game)
        genes = self._own.genes_after(self.usual_genes(space.family), self.features.names)
        if not genes:
            raise EvolveError(f"family {space.family!r} has no features")
        super().__init__(space, code, game, genes, (*self.features.names, *self._own.names))

    @staticmethod
    def usual_genes(family: str) -> Sequence[Gene]:
        """Return the genes."""
        features, phases = _FAMILIES.get(family, _OF_A_FUNCTION)
        ranges = {name: (0.0, 2.0 if name == "win_bonus" else 1.0) for name in features.names}
        return phased_genes(ranges, phases)

    def make_policy(self, lexicon: Lexicon, weights: Weights, genomes: Floats) -> Policy:
        """Return the policy."""
        return ShortlistPolicy(lexicon, weights, self.features, self._own)
