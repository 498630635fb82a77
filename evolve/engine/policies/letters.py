"""Agents that see only the letter statistics of the candidates."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from evolve.arrays import Bools, Ints
from evolve.engine import letter_trie as letter_search
from evolve.engine import letters
from evolve.engine.features.base import Features
from evolve.engine.features.letter_trie import spellings_of
from evolve.engine.features.letters import new_counts
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.linear import LinearPolicy, Team
from evolve.engine.positions import Frontier


class LetterPolicy(LinearPolicy):
    """Finds each best guess by branch and bound, which costs less than caching would."""

    def __init__(self, lexicon: Lexicon, features: Features, team: Team) -> None:
        super().__init__(lexicon, features, team)
        self._spellings = spellings_of(lexicon)
        self._whole_weights = self.weights.astype(np.int64)

    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return each visit's best guess."""
        lexicon = self.lexicon
        weights = self._whole_weights[frontier.turn - 1]
        user_features = weights.shape[1] - letters.FEATURES
        space = (
            new_counts(lexicon, int(frontier.candidate_counts().max())),
            _new_lanes(lexicon, user_features),
            _new_scratch(lexicon, user_features),
        )
        every = np.arange(len(frontier.positions))
        all_commit = np.logical_and.reduceat(commit, frontier.positions["first_visit"])
        batches = self.features.user_values(lexicon, frontier, every, ~all_commit, self.pool)

        guesses = np.empty(len(commit), np.int64)
        for places, user in batches:
            # Without a user's features, the one batch is the whole frontier.
            part, visits = (frontier, slice(None)) if user is None else frontier.select(places)
            chosen = guesses[visits]
            letter_search.choose_by_letters(
                self._spellings, part, weights, commit[visits], self.pool, user, *space, chosen
            )
            guesses[visits] = chosen
        return guesses


def _new_lanes(lexicon: Lexicon, user_features: int) -> letter_search.Lanes:
    alphabet = len(lexicon.game.alphabet)
    length = lexicon.length
    tokens = len(spellings_of(lexicon).token_copy)
    score = np.float64 if user_features else np.int64

    def by_lane(*shape: int, dtype: DTypeLike = np.int64) -> NDArray[Any]:
        return np.zeros((*shape, letter_search.LANES), dtype)

    return letter_search.Lanes(
        visits=by_lane(),
        genomes=by_lane(letters.FEATURES + user_features),
        common=by_lane(2),
        best_words=by_lane(),
        best_scores=by_lane(dtype=score),
        scores=by_lane(dtype=score),
        cell_scores=by_lane(length * alphabet + 1),
        token_scores=by_lane(tokens),
        letter_best=by_lane(alphabet, 2),
        reach=by_lane(length, tokens),
        sums=by_lane(length + 1),  # the last is spare
    )


def _new_scratch(lexicon: Lexicon, user_features: int) -> letter_search.Scratch:
    return letter_search.Scratch(
        legal=np.empty(len(lexicon.everything), np.uint16),
        cell_rows=np.zeros(lexicon.length * len(lexicon.game.alphabet), np.uint16),
        open_nodes=np.empty((lexicon.length, 2), np.uint32),
        extremes=np.empty((len(spellings_of(lexicon).trie), user_features, 2)),
    )
