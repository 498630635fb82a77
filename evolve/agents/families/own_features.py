"""Features written as plain NumPy functions of a position.

Calling Python is slow, so each function is watched through its `View`. One that never reads the
candidates is a feature of the word alone, and is called once for each turn. The others *vary*, and
are called in every position.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evolve.agents.families.view import View
from evolve.agents.usercode.failures import blamed
from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine.features.base import Features
from evolve.engine.kernels.user_values import UserValues
from evolve.engine.lexicon import Lexicon
from evolve.engine.positions import Frontier, Position
from evolve.errors import EvolveError

LARGEST_FEATURE = 1e280  # times a position's unit and a fixed-point weight, it still fits a float
_BATCH_BYTES = 2_000_000
_KEPT_BYTES = 200_000_000
_SMALLEST_KEPT = 8  # candidates; smaller positions are too many to keep, and quick to measure

FeatureFunction = Callable[[View], ArrayLike | Mapping[str, ArrayLike]]


class _Function(NamedTuple):
    name: str
    call: FeatureFunction
    keys: list[str]  # the names of the features that it gives
    first_row: int  # of those, among all the user's features


class _OfWords(NamedTuple):
    """The values that are the same in every position of a turn, and the functions that vary."""

    values: Floats
    varying: list[_Function]


class NumpyFeatures(Features):
    """The features of `base`, followed by those of some named functions.

    Cached measurements belong to one instance, so a redefined function never meets old ones.
    """

    def __init__(
        self, lexicon: Lexicon, base: Features, functions: Sequence[tuple[str, FeatureFunction]]
    ) -> None:
        """Call the functions once, to learn their features' names and to fail early."""
        self._base = base
        self._functions = list[_Function]()
        self._reads_turn = False
        self.added: tuple[str, ...] = ()
        for name, call in functions:
            view = View(lexicon, Position(1, lexicon.answers[:3]), lexicon.everything[:7])
            keys = list(_call(name, call, view))
            self._functions.append(_Function(name, call, keys, len(self.added)))
            self.added += tuple(keys)
        self.names = (*base.names, *self.added)
        self._row_bytes = 8 * max(len(self.added), 1) * len(lexicon.everything)
        self._of_words = lru_cache(maxsize=256)(self._measure_words)
        self._kept = lru_cache(maxsize=_KEPT_BYTES // self._row_bytes)(self._measure_large)

    @property
    def built_in(self) -> Features:
        """Those of the family."""
        return self._base

    @property
    def reads_turn(self) -> bool:
        """Until a function looks at the turn, its values serve for every turn."""
        return self._reads_turn

    def measure(self, lexicon: Lexicon, position: Position, guesses: WordIds) -> Floats:
        """Return a row for each feature and a column for each guess."""
        added = np.empty((len(self.added), len(guesses)))
        self._write(self._functions, lexicon, position, guesses, added)
        built_in = self._base.measure(lexicon, position, guesses)
        return np.vstack([built_in, added * self.unit_at(lexicon, position)])

    def units(self, lexicon: Lexicon, frontier: Frontier, places: Ints) -> Floats:
        """Return the units of the built-in features, so that those stay whole numbers."""
        return self._base.units(lexicon, frontier, places)

    def divisors(self, lexicon: Lexicon) -> Ints:
        """Return each feature's constant denominator."""
        return np.append(self._base.divisors(lexicon), np.ones(len(self.added), np.int64))

    def user_values(
        self, lexicon: Lexicon, frontier: Frontier, places: Ints, probing: Bools, pool: WordIds
    ) -> Iterator[tuple[Ints, UserValues | None]]:
        """Yield the user's features in some positions, a batch at a time."""
        fixed, varying = self._of_words(lexicon, frontier.turn)
        units = self.units(lexicon, frontier, places)
        every = np.arange(len(places))
        if not varying:
            highest = np.array([fixed.max(axis=1), -fixed.min(axis=1)])
            yield every, UserValues(fixed[None], np.zeros_like(every), units, highest)
            return

        batch_size = min(max(1, _BATCH_BYTES // self._row_bytes), len(places))
        values = np.repeat(fixed[None], batch_size, axis=0)  # which every batch writes over
        unbounded = np.full((2, len(fixed)), np.inf)
        positions = frontier.unpack(places)
        for start in range(0, len(places), batch_size):
            batch = every[start : start + batch_size]
            for row, place in zip(values, batch.tolist(), strict=False):
                self._fill(row, lexicon, positions[place], pool if probing[place] else None)
            yield batch, UserValues(values, batch - start, units[batch], unbounded)

    def _fill(self, row: Floats, lexicon: Lexicon, at: Position, pool: WordIds | None) -> None:
        """Write the varying values of the words that can be played."""
        varying = self._of_words(lexicon, at.turn).varying
        if pool is not lexicon.everything or at.required:
            guesses = lexicon.options(at, pool)
            some = row[:, guesses]
            self._write(varying, lexicon, at, guesses, some)
            row[:, guesses] = some
        elif len(at.candidates) < _SMALLEST_KEPT:
            self._write(varying, lexicon, at, pool, row)
        else:
            row[:] = self._kept(lexicon, at.turn, at.candidates.tobytes())

    def _measure_large(self, lexicon: Lexicon, turn: int, candidates: bytes) -> Floats:
        fixed, varying = self._of_words(lexicon, turn)
        position = Position(turn, np.frombuffer(candidates, np.uint16))
        row = fixed.copy()
        self._write(varying, lexicon, position, lexicon.everything, row)
        return row

    def _measure_words(self, lexicon: Lexicon, turn: int) -> _OfWords:
        values = np.empty((len(self.added), len(lexicon.everything)))
        position = Position(turn, lexicon.answers[:3])
        varying = self._write(self._functions, lexicon, position, lexicon.everything, values)
        return _OfWords(values, varying)

    def _write(
        self,
        functions: list[_Function],
        lexicon: Lexicon,
        position: Position,
        guesses: WordIds,
        out: Floats,
    ) -> list[_Function]:
        """Fill the functions' rows of `out`, and return those that looked at the position."""
        varying = []
        for function in functions:
            name, call, keys, first_row = function
            view = View(lexicon, position, guesses)  # its own, since it may change the arrays
            measured = _call(name, call, view)
            if measured.keys() != set(keys):
                raise EvolveError(
                    f"feature {name!r} must return the same keys in every position, "
                    f"not {keys} in one and {list(measured)} in another"
                )
            for row, key in enumerate(keys, first_row):
                out[row] = measured[key]
            if view._turn_was_read:
                self._reads_turn = True
            if view._position_was_read:
                varying.append(function)
        return varying


def _call(name: str, function: FeatureFunction, view: View) -> dict[str, Floats]:
    with blamed(f"feature {name!r} failed"):
        result = function(view)
        named = result if isinstance(result, Mapping) else {name: result}
        rows = {str(key): np.asarray(values, np.float64) for key, values in named.items()}
    for key, row in rows.items():
        if row.shape != view._guesses.shape:
            given = "None" if result is None else f"shape {row.shape}"
            raise EvolveError(
                f"feature {key!r} must give one number for each of {len(view.guesses)} guesses, "
                f"not {given}"
            )
        largest = max(row.max(initial=0), -row.min(initial=0))
        if not largest <= LARGEST_FEATURE:  # as is also so of NaN
            cause = f"{largest:g}, which is too large" if largest < np.inf else "NaN or infinity"
            raise EvolveError(
                f"feature {key!r} gave {cause}; values must be within ±{LARGEST_FEATURE:g}"
            )
    return rows
