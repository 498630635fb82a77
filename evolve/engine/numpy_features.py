"""Features written as plain NumPy functions of a position."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from evolve.arrays import Bools, Floats, Ints, Unsigned, WordIds
from evolve.engine.lexicon import Lexicon
from evolve.engine.linear import Features
from evolve.errors import EvolveError
from evolve.wordle.frequency import TOP_COMMONNESS


class View:
    """What a feature function sees: some guesses to measure, and the candidates."""

    def __init__(self, lexicon: Lexicon, candidates: WordIds, guesses: WordIds) -> None:
        self._lexicon, self._candidates, self._guesses = lexicon, candidates, guesses

    @property
    def alphabet(self) -> tuple[str, ...]:
        """The game's letters. The arrays of letters hold places in this."""
        return self._lexicon.game.alphabet

    @cached_property
    def guesses(self) -> Unsigned:
        """The letters of the guesses, a row for each."""
        return self._lexicon.letters.take(self._guesses, axis=0) - np.uint8(1)

    @cached_property
    def candidates(self) -> Unsigned:
        """The letters of the candidates, a row for each."""
        return self._lexicon.letters.take(self._candidates, axis=0) - np.uint8(1)

    @cached_property
    def is_candidate(self) -> Bools:
        """Whether each guess could be the answer."""
        return np.isin(self._guesses, self._candidates)

    @cached_property
    def commonness(self) -> Floats:
        """Each guess's Zipf frequency, scaled to 0..1."""
        return self._lexicon.commonness[self._guesses] / TOP_COMMONNESS

    @cached_property
    def patterns(self) -> Unsigned:
        """Feedback by guess and candidate, in base 3: grey 0, yellow 1, green 2."""
        return self._lexicon.patterns(self._candidates, self._guesses).T


FeatureFunction = Callable[[View], ArrayLike | Mapping[str, ArrayLike]]


@dataclass(frozen=True)
class NumpyFeatures(Features):
    """The features of `base`, if there is one, followed by those of `functions`."""

    base: Features | None
    functions: tuple[FeatureFunction, ...]
    names: tuple[str, ...]

    @classmethod
    def discover(
        cls, lexicon: Lexicon, base: Features | None, functions: tuple[FeatureFunction, ...]
    ) -> "NumpyFeatures":
        """Call the functions once, to learn their features' names and to fail early."""
        view = View(lexicon, lexicon.answers[:3], lexicon.everything[:7])
        added = [name for function in functions for name in _call(function, view)]
        return cls(base, functions, (*(base.names if base else ()), *added))

    def measure(self, lexicon: Lexicon, candidates: WordIds, guesses: WordIds) -> Floats:
        """Return a row for each feature and a column for each guess."""
        view, unit = View(lexicon, candidates, guesses), self.unit(lexicon, len(candidates))
        rows = [row * unit for function in self.functions for row in _call(function, view).values()]
        built_in = [self.base.measure(lexicon, candidates, guesses)] if self.base else []
        measured = np.vstack([*built_in, *rows])
        if len(measured) != len(self.names):
            raise EvolveError("a feature function must return the same features in every position")
        return measured

    def unit(self, lexicon: Lexicon, candidates: int) -> int:
        """Keep the built-in features whole."""
        return self.base.unit(lexicon, candidates) if self.base else 1

    def divisors(self, lexicon: Lexicon) -> Ints:
        """Return each feature's constant denominator."""
        divisors = super().divisors(lexicon)
        if self.base:
            divisors[: len(self.base.names)] = self.base.divisors(lexicon)
        return divisors


def _call(function: FeatureFunction, view: View) -> dict[str, Floats]:
    name = getattr(function, "__name__", "feature")
    try:
        result = function(view)
        named = result if isinstance(result, Mapping) else {name: result}
        rows = {str(key): np.asarray(values, np.float64) for key, values in named.items()}
    except Exception as error:
        raise EvolveError(f"feature {name!r} failed: {type(error).__name__}: {error}") from error
    for key, row in rows.items():
        if row.shape != (len(view.guesses),):
            raise EvolveError(
                f"feature {key!r} must give one number for each of {len(view.guesses)} guesses, "
                f"not shape {row.shape}"
            )
        if not np.isfinite(row).all():
            raise EvolveError(f"feature {key!r} gave NaN or infinity")
    return rows
