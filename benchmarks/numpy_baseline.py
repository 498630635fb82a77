"""The unit of speed: one classic agent in plain vectorised NumPy, on one core.

It already plays all answers as one tree, and looks feedback up in a table made beforehand.
"""

import numpy as np

import evolve
from evolve.arrays import Ints
from evolve.engine.lexicon import lexicon_of
from evolve.games.feedback import pattern_of
from evolve.games.rules import WORDLE

WON = pattern_of("GGGGG")
GENES = {
    "positional_frequency": 0.4,
    "letter_frequency": -0.1,
    "split_seeking": 1.5,
    "unique_letters": -0.1,
    "answer_bias": 0.05,
    "common_word_bias": 0.0,
    "commit_threshold": 6.0,
    "commit_turn": WORDLE.turns,
}


class NumpyAgent:
    """Scores every legal guess on every probing turn."""

    def __init__(self) -> None:
        lexicon = lexicon_of(evolve.load_game())
        self.answers = lexicon.answers.astype(np.int64)
        self.letters = lexicon.letters.astype(np.int64) - 1
        self.cells = self.letters + 26 * np.arange(5)  # a number for each letter in each slot
        self.contains = np.eye(26)[self.letters].max(axis=1)
        self.feedback = lexicon.patterns(lexicon.answers, lexicon.everything).T.copy()

    def total(self) -> int:
        """Play every answer."""
        return self._cost(np.arange(len(self.answers)), 1)

    def _cost(self, left: Ints, turn: int) -> int:
        """Return the total cost of the games whose targets are the answers `left`."""
        if turn > WORDLE.turns or len(left) == 1:
            return len(left) * WORDLE.cost(turn)
        patterns = self.feedback[self._guess(self.answers[left], turn), left]
        return sum(
            turn if pattern == WON else self._cost(left[patterns == pattern], turn + 1)
            for pattern in set(patterns.tolist())
        )

    def _guess(self, candidates: Ints, turn: int) -> int:
        in_slot = np.bincount(self.cells[candidates].ravel(), minlength=130) / len(candidates)
        share = self.contains[candidates].mean(axis=0)
        worth = GENES["letter_frequency"] * share + GENES["split_seeking"] * 4 * share * (1 - share)
        commit = len(candidates) <= GENES["commit_threshold"] or turn >= GENES["commit_turn"]
        pool = candidates if commit else slice(None)
        scores = GENES["positional_frequency"] * in_slot[self.cells[pool]].sum(axis=1)
        scores += self.contains[pool] @ (worth + GENES["unique_letters"])
        if commit:
            return int(candidates[scores.argmax()])
        scores[candidates] += 5 * GENES["answer_bias"]
        return int(scores.argmax())
