"""Agents whose features are costly: each position is measured once, and its shortlist cached."""

import threading
from collections.abc import Hashable
from itertools import islice

import numpy as np

from evolve.arrays import Bools, Floats, Ints
from evolve.engine.frontier import Frontier, Position
from evolve.engine.kernels.shortlists import SIFT_BLOCK, choose_from_shortlists, keep_undominated
from evolve.engine.linear import LinearPolicy

CACHE_BYTES = 400_000_000
_ENTRY_OVERHEAD = 600  # bytes: the key, the array's header and the cache's own records


class PositionCache:
    """Shortlists by position. A library's LRU cache costs as much as scoring does."""

    def __init__(self, limit: int) -> None:
        self.limit, self.size = limit, 0
        self.lists: dict[Hashable, Floats] = {}
        self._lock = threading.Lock()

    def add(self, fresh: dict[Hashable, Floats]) -> None:
        """Keep new shortlists, dropping the older half of all whenever the limit is passed."""
        with self._lock:
            self.lists.update(fresh)
            self.size += _bytes(fresh)
            while self.size > self.limit:
                self.lists = dict(islice(self.lists.items(), len(self.lists) // 2 + 1, None))
                self.size = _bytes(self.lists)

    def clear(self) -> None:
        """Forget every shortlist."""
        with self._lock:
            self.lists, self.size = {}, 0


def _bytes(lists: dict[Hashable, Floats]) -> int:
    return sum(rows.nbytes + _ENTRY_OVERHEAD for rows in lists.values())


position_cache = PositionCache(CACHE_BYTES)


class ShortlistPolicy(LinearPolicy):
    """Agents whose weights have the same signs share one shortlist in each position."""

    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return each visit's best guess."""
        weights = self.weights[frontier.turn - 1]
        signs, sign_group = _sign_groups(weights)
        needs = (frontier.visited() * len(signs) + sign_group[frontier.agents]) * 2 + commit
        needs, shortlist = np.unique(needs, return_inverse=True)
        places, groups = np.divmod(needs // 2, len(signs))
        lists = self._shortlists(frontier, places, signs, groups.tolist(), (needs % 2).tolist())
        bounds = np.cumsum([0, *map(len, lists)])
        guesses = np.empty(len(commit), np.int64)
        choose_from_shortlists(
            np.concatenate(lists), bounds, shortlist, np.abs(weights), frontier.agents, guesses
        )
        return guesses

    def _shortlists(
        self, frontier: Frontier, places: Ints, signs: Floats, groups: list[int], commit: list[int]
    ) -> list[Floats]:
        game, reads_turn = self.lexicon.game, self.features.reads_turn
        turn = frontier.turn if reads_turn else None
        setting = (game.digest, game.language, self.features, (len(self.pool), turn))
        # A frozen set works out its hash only once, however many keys hold it.
        scopes = [frozenset((*setting, row.tobytes())) for row in signs]
        keys = list(
            zip(map(scopes.__getitem__, groups), frontier.keys(places), commit, strict=True)
        )
        lists = list(map(position_cache.lists.get, keys))
        kept = np.empty((len(self.lexicon.everything), len(self.features.names) + 1))
        fresh: dict[Hashable, Floats] = {}
        missing = [place for place, rows in enumerate(lists) if rows is None]
        for place, position in zip(missing, frontier.unpack(places[missing]), strict=True):
            if keys[place] not in fresh:
                count = self._fill(kept, position, signs[groups[place]], probing=not commit[place])
                fresh[keys[place]] = kept[:count].copy()
        if self.features.reads_turn == reads_turn:  # else these keys lack the turn
            position_cache.add(fresh)
        return [fresh[key] if rows is None else rows for key, rows in zip(keys, lists, strict=True)]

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
