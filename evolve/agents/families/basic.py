"""The family `basic`: four genes, one for each of the ideas that this project began with.

Each feature is a share from 0 to 1, so that the weights can be read side by side. The options are
a position's shortlist.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evolve.agents.families.bucket_features import BUCKET_COUNT, BucketFeatures
from evolve.agents.families.own_features import own_features
from evolve.agents.families.shortlists import Given, ShortlistPolicy, shortlist
from evolve.agents.genomes.genes import LARGEST_VALUE, Gene
from evolve.agents.genomes.keys import Space
from evolve.agents.genomes.linear import COMMIT_THRESHOLD, Linear
from evolve.agents.usercode.code import Code
from evolve.arrays import Floats, WordIds
from evolve.engine.compiling import inner
from evolve.engine.feedback import Words
from evolve.engine.graph import Graph
from evolve.engine.lexicon import Lexicon
from evolve.engine.pattern_table import total_weight, weight_of
from evolve.engine.policy import Policy, Weights
from evolve.engine.positions import At, Frontier, candidates_of
from evolve.engine.tables import Table, describer
from evolve.engine.threads import Room
from evolve.games.frequency import TOP_COMMONNESS
from evolve.games.game import Game

_FEATURES = BucketFeatures(
    (replace(BUCKET_COUNT, name="share_of_buckets"),), ("positional_frequency", "common_word_bias")
)
_BUCKETS, _GREENS, _COMMON = range(3)
_WHOLE = 2**24  # a share of 1, in fixed point
_GENES = (
    Gene("positional_frequency", -0.25, 1, "positional_frequency"),
    # Only for a weight from 0 up does a shortlist keep the guess that makes the most buckets.
    Gene("split_seeking", 0, 1, "share_of_buckets", limits=(0, LARGEST_VALUE)),
    Gene("common_word_bias", 0, 1, "common_word_bias"),
    COMMIT_THRESHOLD,
)


class Basic(Linear):
    """Three weights, which are the same on every turn, and when to commit."""

    def __init__(self, space: Space, code: Code, game: Game) -> None:
        self._own = own_features(space, code, game)
        genes = self._own.genes_after(_GENES, _FEATURES.names)
        super().__init__(space, code, game, genes, (*_FEATURES.names, *self._own.names))

    @staticmethod
    def usual_genes(family: str) -> Sequence[Gene]:
        """Return the genes."""
        return _GENES

    def make_policy(self, lexicon: Lexicon, weights: Weights, genomes: Floats) -> Policy:
        """Return the policy."""
        return SharePolicy(lexicon, weights, _FEATURES, self._own)


class SharePolicy(ShortlistPolicy):
    """Weighs a shortlist's counts as shares."""

    def whole_weights(self, scaled: Floats) -> Floats:
        """The features have no denominators left."""
        return np.rint(scaled)

    def units(self, frontier: Frontier) -> Floats:
        """Return the same for every position."""
        return np.full(len(frontier.positions), float(_WHOLE))

    def add_tables(self, given: Given, graph: Graph, frontier: Frontier, threads: int) -> None:
        """Call the kernel."""
        self.share(_describe, (given, TOP_COMMONNESS), self.words, graph, frontier, threads=threads)

    def heavy_words_first(self, frontier: Frontier) -> None:
        """No guess can be ruled out before the most buckets are known."""


@inner
def _shares(inputs: tuple[Given, int], words: Words, at: At, members: WordIds, room: Room) -> Table:
    """With weights, a candidate's commonness counts for its weight against the heaviest's."""
    given, top_commonness = inputs
    guesses, values = shortlist(given, words, at, members, room)
    word_weights = given.measuring.patterns.word_weights
    candidates = candidates_of(at, members)
    most_buckets = 0.0
    for row in values:
        most_buckets = max(most_buckets, row[_BUCKETS])
    tiles = words.length * total_weight(word_weights, candidates)
    commonest = top_commonness * weight_of(word_weights, candidates[0])
    for row in values:
        row[_BUCKETS] = np.floor(row[_BUCKETS] * _WHOLE / most_buckets)
        row[_GREENS] = np.floor(row[_GREENS] * _WHOLE / tiles)
        row[_COMMON] = np.floor(row[_COMMON] * _WHOLE / commonest)
    return guesses, values


_describe = describer(_shares)
