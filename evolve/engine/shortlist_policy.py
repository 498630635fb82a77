"""Agents whose features are costly: each position is measured once, and its shortlist cached."""

import numpy as np

from evolve.arrays import Bools, Floats, Ints
from evolve.engine.frontier import Frontier, Position
from evolve.engine.kernels.shortlists import SIFT_BLOCK, choose_from_shortlists, keep_undominated
from evolve.engine.linear import LinearPolicy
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
            game.language,
            self.features,
            len(self.pool),
            reads_turn and frontier.turn,
        )
        salts = [position_cache.salt((*scope, row.tobytes(), c)) for row in signs for c in (0, 1)]

        def measure(rows: Ints) -> tuple[Floats, Ints]:
            kept, lists = np.empty((len(self.lexicon.everything), len(self.features.names) + 1)), []
            for row, position in zip(rows.tolist(), frontier.unpack(places[rows]), strict=True):
                count = self._fill(kept, position, signs[groups[row]], probing=not needs[row] % 2)
                lists.append(kept[:count].flatten())
            return np.concatenate(lists), np.cumsum([0, *map(len, lists)])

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

    def _fill(self, kept: Floats, position: Position, signs: Floats, *, probing: bool) -> int:
        lexicon, candidates = self.lexicon, position.candidates
        ideal = self.features.ideal(lexicon, len(candidates), signs)
        measured = self.features.measure(lexicon, position, candidates)
        flags = np.empty(SIFT_BLOCK, np.bool_)
        count, _ = keep_undominated(
            candidates, measured, signs, candidates[:0], ideal, kept, 0, flags
        )
        if not probing or (kept[:count, :-1] >= ideal).all(axis=1).any():
            return count
        legal = lexicon.legal(self.pool, position.greens, position.owed)
        for guesses, measured in self.features.measure_in_parts(lexicon, position, legal):
            count, done = keep_undominated(
                guesses, measured, signs, candidates, ideal, kept, count, flags
            )
            if done:
                break
        return count


def _sign_groups(weights: Floats) -> tuple[Floats, Ints]:
    """Return the distinct rows of signs, and each agent's. A zero counts as positive."""
    if weights.min() >= 0:  # as in every built-in range; sorting rows is slow
        return np.ones((1, weights.shape[1])), np.zeros(len(weights), np.int64)
    return np.unique(np.where(weights < 0, -1.0, 1.0), axis=0, return_inverse=True)
