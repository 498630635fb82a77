"""Agents whose features are costly: each position is measured once, and its shortlist cached."""

from functools import partial
from itertools import product

import numpy as np

from evolve.arrays import Bools, Floats, Ints, Unsigned
from evolve.engine.features.buckets import BucketFeatures
from evolve.engine.kernels.shortlists import Wanted, choose_from_shortlists
from evolve.engine.policies import heavy_first
from evolve.engine.policies.linear import LinearPolicy
from evolve.engine.position_cache import position_cache
from evolve.engine.positions import Frontier


class ShortlistPolicy(LinearPolicy):
    """Agents whose weights have the same signs share one shortlist in each position."""

    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return each visit's best guess."""
        if (guess := self._choose_heavy_first(frontier, commit)) is not None:
            return np.array([guess])
        weights = self.weights[frontier.turn - 1]
        signs, sign_group = _sign_groups(weights)

        # A visit needs the shortlist for its position, its agent's signs and whether it commits.
        # With those three as one number, the distinct needs are quick to find.
        shape = (len(frontier.positions), len(signs), 2)
        needs = np.ravel_multi_index(
            (frontier.visited(), sign_group[frontier.agents], commit), shape
        )
        needs, shortlist_of_visit = np.unique(needs, return_inverse=True)
        places, groups, committed = np.unravel_index(needs, shape)
        places = np.ascontiguousarray(places)
        wanted = Wanted(places, signs[groups], committed == 0, self.pool)

        reads_turn = self.features.reads_turn
        salts = self._salts(signs, frontier.turn if reads_turn else None)
        shortlists = position_cache.fetch(
            frontier,
            places,
            salts[groups, committed],
            np.float64,
            partial(self._measure, frontier, wanted),
            # If a feature reads the turn for the first time now, these keys wrongly lack it.
            may_keep=lambda: self.features.reads_turn == reads_turn,
        )
        guesses = np.empty(len(commit), np.int64)
        choose_from_shortlists(
            shortlists, shortlist_of_visit, np.abs(weights), frontier.agents, guesses
        )
        return guesses

    def _choose_heavy_first(self, frontier: Frontier, commit: Bools) -> int | None:
        """A lone agent would share a large position's shortlist with nobody."""
        if self.agents > 1 or len(commit) > 1 or self.lexicon.weights is None:
            return None
        (position,) = frontier.unpack(np.arange(1))
        if len(position.candidates) < heavy_first.FEWEST_CANDIDATES:
            return None
        guesses = self.lexicon.options(position, None if commit[0] else self.pool)
        weights = self.weights[frontier.turn - 1, 0]
        return heavy_first.best_guess(self.features, self.lexicon, position, guesses, weights)

    def _salts(self, signs: Floats, turn: int | None) -> Unsigned:
        """Return the cache's salts, by row of signs and by whether a visit commits."""
        game = self.lexicon.game
        scope = (
            game.digest,
            self.lexicon.table_key,
            game.language,
            self.features,
            len(self.pool),
            turn,
        )
        salts = np.empty((len(signs), 2), np.uint64)
        for group, committed in product(range(len(signs)), range(2)):
            key = (*scope, signs[group].tobytes(), committed)
            salts[group, committed] = position_cache.salt(key)
        return salts

    def _measure(self, frontier: Frontier, wanted: Wanted, rows: Ints) -> tuple[Floats, Ints]:
        """Make some of the wanted shortlists. Return them end to end, and their bounds."""
        built_in = self.features.built_in
        assert isinstance(built_in, BucketFeatures)
        missing = _some_of(wanted, rows)
        batches = self.features.user_values(
            self.lexicon, frontier, missing.places, missing.probing, self.pool
        )
        data = []
        sizes = []
        for batch, user in batches:
            made = built_in.shortlists(self.lexicon, frontier, _some_of(missing, batch), user)
            for kept, counts in made:
                data.append(kept.flatten())
                sizes.append(counts * kept.shape[1])
        return np.concatenate(data), np.append(0, np.concatenate(sizes).cumsum())


def _some_of(wanted: Wanted, rows: Ints) -> Wanted:
    return Wanted(wanted.places[rows], wanted.signs[rows], wanted.probing[rows], wanted.pool)


def _sign_groups(weights: Floats) -> tuple[Floats, Ints]:
    """Return the distinct rows of signs, and each agent's. A zero counts as positive."""
    if weights.min() >= 0:  # as in every built-in range; sorting rows is slow
        return np.ones((1, weights.shape[1])), np.zeros(len(weights), np.int64)
    return np.unique(np.where(weights < 0, -1.0, 1.0), axis=0, return_inverse=True)
