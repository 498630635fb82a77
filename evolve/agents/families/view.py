"""What a user's feature is shown of a position, which notes what the feature reads."""

from functools import cached_property

import numpy as np

from evolve.arrays import Bools, Floats, Unsigned, WordIds
from evolve.engine.lexicon import Lexicon
from evolve.engine.positions import Position
from evolve.games.frequency import TOP_COMMONNESS


class View:
    """What a feature function sees: some guesses to measure, and the position.

    Example:
        >>> def late_and_common(view):
        ...     return view.commonness * (view.turn >= 4)
        >>> evolve.fitness(features=[late_and_common]).genes[-1].name
        'late_and_common'
    """

    def __init__(self, lexicon: Lexicon, position: Position, guesses: WordIds) -> None:
        self._lexicon = lexicon
        self._position = position
        self._guesses = guesses
        self._position_was_read = False

    @property
    def _candidates(self) -> WordIds:
        self._position_was_read = True
        return self._position.candidates

    @property
    def turn(self) -> int:
        """The number of the guess to be chosen, from 1."""
        return self._position.turn

    @property
    def alphabet(self) -> tuple[str, ...]:
        """The game's letters. The arrays of letters hold places in this."""
        return self._lexicon.game.alphabet

    @cached_property
    def guesses(self) -> Unsigned:
        """The letters of the guesses, a row for each."""
        return self._letters_of(self._guesses)

    @cached_property
    def candidates(self) -> Unsigned:
        """The letters of the candidates, a row for each."""
        return self._letters_of(self._candidates)

    @cached_property
    def chances(self) -> Floats:
        """Each candidate's share of their weight. In a weighted game they come likeliest first."""
        return self._lexicon.chances(self._candidates)

    @cached_property
    def is_candidate(self) -> Bools:
        """Whether each guess could be the answer."""
        flags = np.zeros(len(self._lexicon.everything), np.bool_)
        flags[self._candidates] = True
        return flags if self._guesses is self._lexicon.everything else flags[self._guesses]

    @cached_property
    def commonness(self) -> Floats:
        """Each guess's Zipf frequency, scaled to 0..1."""
        return self._lexicon.commonness[self._guesses] / TOP_COMMONNESS

    @cached_property
    def patterns(self) -> Unsigned:
        """Feedback by guess and candidate, in base 3 with grey 0, yellow 1 and green 2."""
        return self._lexicon.patterns(self._candidates, self._guesses).T

    def _letters_of(self, words: WordIds) -> Unsigned:
        letters = self._lexicon.letters
        if words is not self._lexicon.everything:
            letters = letters.take(words, axis=0)
        return letters - np.uint8(1)
