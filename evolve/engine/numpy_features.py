"""Features written as plain NumPy functions of a position."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from evolve.arrays import Bools, Floats, Ints, Unsigned, WordIds
from evolve.engine.frontier import Position
from evolve.engine.lexicon import Lexicon
from evolve.engine.linear import Features
from evolve.errors import EvolveError
from evolve.usercode.failures import blamed
from evolve.wordle.frequency import TOP_COMMONNESS

LARGEST_FEATURE = 1e280  # times a position's unit and a fixed-point weight, it still fits a float


class View:
    """What a feature function sees: some guesses to measure, and the position.

    Example:
        >>> def late_and_common(view):
        ...     return view.commonness * (view.turn >= 4)
        >>> evolve.fitness(features=[late_and_common]).genes[-1].name
        'late_and_common'
    """

    def __init__(self, lexicon: Lexicon, position: Position, guesses: WordIds) -> None:
        self._lexicon, self._candidates, self._guesses = lexicon, position.candidates, guesses
        self._turn, self._turn_was_read = position.turn, False

    @property
    def turn(self) -> int:
        """The number of the guess to be chosen, from 1."""
        self._turn_was_read = True
        return self._turn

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
    def chances(self) -> Floats:
        """Each candidate's share of their weight. In a weighted game they come likeliest first."""
        return self._lexicon.chances(self._candidates)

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


class NumpyFeatures(Features):
    """The features of `base`, if there is one, followed by those of some named functions.

    Cached measurements belong to one instance, so a redefined function never meets old ones.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        base: Features | None,
        functions: Sequence[tuple[str, FeatureFunction]],
    ) -> None:
        """Call the functions once, to learn their features' names and to fail early."""
        self.base, self._functions, self._reads_turn = base, functions, False
        view = View(lexicon, Position(1, lexicon.answers[:3]), lexicon.everything[:7])
        self._keys = [list(_call(name, function, view)) for name, function in functions]
        self.added = tuple(key for keys in self._keys for key in keys)
        self.names = (*(base.names if base else ()), *self.added)

    @property
    def reads_turn(self) -> bool:
        """Until a function looks at the turn, its values serve for every turn."""
        return self._reads_turn

    def measure(self, lexicon: Lexicon, position: Position, guesses: WordIds) -> Floats:
        """Return a row for each feature and a column for each guess."""
        view, unit = View(lexicon, position, guesses), self.unit(lexicon, position.candidates)
        rows = [self.base.measure(lexicon, position, guesses)] if self.base else []
        for (name, function), keys in zip(self._functions, self._keys, strict=True):
            measured = _call(name, function, view)
            if measured.keys() != set(keys):
                raise EvolveError(
                    f"feature {name!r} must return the same keys in every position, "
                    f"not {keys} in one and {list(measured)} in another"
                )
            rows += [measured[key] * unit for key in keys]
        if view._turn_was_read:
            self._reads_turn = True
        return np.vstack(rows)

    def unit(self, lexicon: Lexicon, candidates: WordIds) -> float:
        """Keep the built-in features whole."""
        return self.base.unit(lexicon, candidates) if self.base else 1

    def divisors(self, lexicon: Lexicon) -> Ints:
        """Return each feature's constant denominator."""
        divisors = super().divisors(lexicon)
        if self.base:
            divisors[: len(self.base.names)] = self.base.divisors(lexicon)
        return divisors


def _call(name: str, function: FeatureFunction, view: View) -> dict[str, Floats]:
    with blamed(f"feature {name!r} failed"):
        result = function(view)
        named = result if isinstance(result, Mapping) else {name: result}
        rows = {str(key): np.asarray(values, np.float64) for key, values in named.items()}
    for key, row in rows.items():
        if row.shape != view._guesses.shape:
            raise EvolveError(
                f"feature {key!r} must give one number for each of {len(view.guesses)} guesses, "
                f"not {'None' if result is None else f'shape {row.shape}'}"
            )
        if not (largest := np.abs(row).max(initial=0)) <= LARGEST_FEATURE:
            cause = f"{largest:g}, which is too large" if largest < np.inf else "NaN or infinity"
            raise EvolveError(
                f"feature {key!r} gave {cause}; values must be within ±{LARGEST_FEATURE:g}"
            )
    return rows
