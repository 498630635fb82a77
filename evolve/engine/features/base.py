"""What a linear policy asks of its features."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine.kernels.user_values import UserValues
from evolve.engine.lexicon import Lexicon
from evolve.engine.positions import Frontier, Position


class Features(ABC):
    """Measurements of guesses. The built-in ones are whole numbers, so that ties are exact.

    A feature's true value is its measurement over its `units` and over its entry in `divisors`.
    """

    names: tuple[str, ...]

    @property
    def reads_turn(self) -> bool:
        """Whether any measurement so far has depended on the turn."""
        return False

    @abstractmethod
    def measure(self, lexicon: Lexicon, position: Position, guesses: WordIds) -> Floats:
        """Return a row for each feature and a column for each guess."""

    def units(self, lexicon: Lexicon, frontier: Frontier, places: Ints) -> Floats:
        """Return the denominator that all features share, in each of some positions."""
        return np.ones(len(places))

    def unit_at(self, lexicon: Lexicon, position: Position) -> float:
        """Return that denominator in one position."""
        return float(self.units(lexicon, Frontier.at(position, 1), np.array([0]))[0])

    def divisors(self, lexicon: Lexicon) -> Ints:
        """Return each feature's constant denominator."""
        return np.ones(len(self.names), np.int64)

    @property
    def built_in(self) -> "Features":
        """Those that kernels measure. Any of a user's own come after them."""
        return self

    def user_values(
        self, lexicon: Lexicon, frontier: Frontier, places: Ints, probing: Bools, pool: WordIds
    ) -> Iterator[tuple[Ints, UserValues | None]]:
        """Yield the user's features in some positions, a batch at a time.

        A batch is some indices into `places`, and the values there. Those cover the candidates,
        and the words of `pool` where `probing` is set.
        """
        yield np.arange(len(places)), None
