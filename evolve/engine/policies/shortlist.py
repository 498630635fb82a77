"""Agents whose features are costly: each position is measured once, and its shortlist cached."""

import numpy as np

from evolve.arrays import Bools, Floats, Ints
from evolve.engine.features.buckets import BucketFeatures
from evolve.engine.frontier import Frontier
from evolve.engine.kernels.shortlists import Wanted, choose_from_shortlists
from evolve.engine.policies.linear import LinearPolicy
from evolve.engine.position_cache import position_cache


class ShortlistPolicy(LinearPolicy):
    """Agents whose weights have the same signs share one shortlist in each position."""

    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return each visit's best guess."""
        weights = self.weights[frontier.turn - 1]
        signs, sign_group = _sign_groups(weights)
        needs = (frontier.visited() * len(signs) + sign_group[frontier.agents]) * 2 + commit
        needs, shortlist = np.unique(needs, return_inverse=True)
        places, groups = np.divmod(needs // 2, len(signs))
        game, reads_turn = self.lexicon.game, self.features.reads_turn
        scope = (
            game.digest,
            game.guesses_digest,
            game.language,
            self.features,
            len(self.pool),
            reads_turn and frontier.turn,
        )
        salts = [position_cache.salt((*scope, row.tobytes(), c)) for row in signs for c in (0, 1)]

        def measure(rows: Ints) -> tuple[Floats, Ints]:
            at, own_signs, probing = places[rows], signs[groups[rows]], needs[rows] % 2 == 0
            lexicon, built_in, parts = self.lexicon, self.features.built_in, []
            assert isinstance(built_in, BucketFeatures)
            for some, own in self.features.own_values(lexicon, frontier, at, probing, self.pool):
                wanted = Wanted(at[some], own_signs[some], probing[some], self.pool)
                made = built_in.shortlists(lexicon, frontier, wanted, own)
                parts += [(kept.flatten(), counts * kept.shape[1]) for kept, counts in made]
            data, sizes = map(np.concatenate, zip(*parts, strict=True))
            return data, np.append(0, sizes.cumsum())

        lists = position_cache.fetch(
            frontier,
            places,
            np.array(salts, np.uint64)[needs % len(salts)],
            np.float64,
            measure,
            may_keep=lambda: (
                self.features.reads_turn == reads_turn
            ),  # else these keys lack the turn
        )
        guesses = np.empty(len(commit), np.int64)
        choose_from_shortlists(lists, shortlist, np.abs(weights), frontier.agents, guesses)
        return guesses


def _sign_groups(weights: Floats) -> tuple[Floats, Ints]:
    """Return the distinct rows of signs, and each agent's. A zero counts as positive."""
    if weights.min() >= 0:  # as in every built-in range; sorting rows is slow
        return np.ones((1, weights.shape[1])), np.zeros(len(weights), np.int64)
    return np.unique(np.where(weights < 0, -1.0, 1.0), axis=0, return_inverse=True)
