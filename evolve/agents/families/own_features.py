"""Features written as plain NumPy functions of a position.

Calling Python is slow, so each function is watched through its `View`. One that never reads the
candidates is a feature of the word alone, and is called once for each turn. The others *vary*, and
are called in every position.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evolve.agents.families.view import View
from evolve.agents.genomes.genes import Gene
from evolve.agents.usercode.failures import blamed
from evolve.arrays import Floats, WordIds
from evolve.engine.lexicon import Lexicon, lexicon_of
from evolve.engine.own_values import OwnValues
from evolve.engine.policy import WeightedPolicy
from evolve.engine.positions import Frontier, Position
from evolve.engine.threads import for_each
from evolve.errors import EvolveError
from evolve.games.game import Game

if TYPE_CHECKING:  # these need pydantic, which baselines do without
    from evolve.agents.genomes.keys import Space
    from evolve.agents.usercode.code import Code

LARGEST_FEATURE = 1e280  # times a position's unit and a fixed-point weight, it still fits a float
_BATCH_BYTES = 2_000_000
_KEPT_BYTES = 200_000_000
_SMALLEST_KEPT = 8  # candidates; smaller positions are too many to keep, and quick to measure

FeatureFunction = Callable[[View], ArrayLike | Mapping[str, ArrayLike]]
# Takes some positions, their values, and the threads that it may use.
Use = Callable[[Frontier, OwnValues | None, int], None]


class _Function(NamedTuple):
    name: str
    call: FeatureFunction
    keys: list[str]  # the names of the features that it gives
    first_row: int  # of those, among all the user's features


class _OfWords(NamedTuple):
    """The values that are the same in every position of a turn, and the functions that vary."""

    values: Floats
    varying: list[_Function]


class OwnFeatures:
    """The features of some functions, which come after those of a family.

    Tables belong to one instance, by its `scope`, so a redefined function never meets old ones.
    """

    def __init__(self, lexicon: Lexicon, functions: Sequence[tuple[str, FeatureFunction]]) -> None:
        """Call the functions once, to learn their features' names and to fail early."""
        self.scope = object()
        self._functions = list[_Function]()
        self.names: tuple[str, ...] = ()
        for name, call in functions:
            view = View(lexicon, Position(1, lexicon.answers[:3]), lexicon.everything[:7])
            keys = list(_call(name, call, view))
            self._functions.append(_Function(name, call, keys, len(self.names)))
            self.names += tuple(keys)
        self._row_bytes = 8 * max(len(self.names), 1) * len(lexicon.everything)
        self._of_words = lru_cache(maxsize=256)(self._measure_words)
        self._kept = lru_cache(maxsize=_KEPT_BYTES // self._row_bytes)(self._measure_large)

    def genes_after(self, genes: Sequence[Gene], features: Sequence[str]) -> tuple[Gene, ...]:
        """Return a family's genes and one for each of these features, or refuse a name."""
        if "<lambda>" in self.names:
            raise EvolveError(
                "a feature's gene needs a name: define it with def, or return a dictionary"
            )
        other_names = [gene.name for gene in genes if gene.name != gene.feature]
        for name, count in Counter([*features, *self.names, *other_names]).items():
            if count > 1:
                raise EvolveError(f"the name {name!r} is taken; give your feature another")
        return (*genes, *(Gene(name, -1, 1, name) for name in self.names))

    def measure(self, policy: WeightedPolicy, frontier: Frontier, use: Use, threads: int) -> None:
        """Hand a frontier's positions to `use` with their values, a batch at a time."""
        if not self.names:
            use(frontier, None, threads)
            return
        turns = frontier.positions["turn"]
        for turn in np.unique(turns).tolist():
            part = frontier.part(turns == turn)
            fixed, varying = self._of_words(policy.lexicon, turn)
            if varying:
                self._measure_varying(policy, part, use, threads)
                continue
            part.positions["number"] = np.arange(len(part.positions))
            highest = np.array([fixed.max(axis=1), -fixed.min(axis=1)])
            use(part, OwnValues(fixed[None], policy.units(part), highest), threads)

    def _measure_varying(
        self, policy: WeightedPolicy, frontier: Frontier, use: Use, threads: int
    ) -> None:
        all_distinct, numbers = frontier.distinct()
        size = max(1, _BATCH_BYTES // self._row_bytes)
        batches, frontier.positions["number"] = np.divmod(numbers, size)
        unbounded = np.full((2, len(self.names)), np.inf)

        def measure_batch(batch: int) -> None:
            distinct = all_distinct.part(slice(batch * size, (batch + 1) * size))
            commits = distinct.positions["commit"].tolist()
            values = np.empty((len(commits), len(self.names), len(policy.lexicon.everything)))
            for row, position, commit in zip(values, distinct.unpack(), commits, strict=True):
                self._fill(row, policy, position, commit)
            own = OwnValues(values, policy.units(distinct), unbounded)
            use(frontier.part(batches == batch), own, 1)

        for_each(measure_batch, range(batches.max() + 1), threads)

    def _fill(self, row: Floats, policy: WeightedPolicy, at: Position, commit: bool) -> None:
        """Write the values of the words that can be played."""
        lexicon = policy.lexicon
        fixed, varying = self._of_words(lexicon, at.turn)
        if commit or not lexicon.allows_every_word(at, policy.words):
            guesses = at.candidates if commit else lexicon.options(at, policy.words)
            some = fixed[:, guesses]
            self._write(varying, lexicon, at, guesses, some)
            row[:] = fixed
            row[:, guesses] = some
        elif len(at.candidates) < _SMALLEST_KEPT:
            row[:] = fixed
            self._write(varying, lexicon, at, lexicon.everything, row)
        else:
            row[:] = self._kept(lexicon, at.turn, at.candidates.tobytes())

    def _measure_large(self, lexicon: Lexicon, turn: int, candidates: bytes) -> Floats:
        fixed, varying = self._of_words(lexicon, turn)
        position = Position(turn, np.frombuffer(candidates, np.uint16))
        row = fixed.copy()
        self._write(varying, lexicon, position, lexicon.everything, row)
        return row

    def _measure_words(self, lexicon: Lexicon, turn: int) -> _OfWords:
        values = np.empty((len(self.names), len(lexicon.everything)))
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
            if view._position_was_read:
                varying.append(function)
        return varying


def own_features(space: "Space", code: "Code", game: Game) -> OwnFeatures:
    """Return the features that an experiment names."""
    if space.statistics:
        raise EvolveError(f"the family {space.family!r} takes features, not statistics")
    functions = [code[reference] for reference in space.playing_references]
    named = [(getattr(each.function, "__name__", each.name), each.function) for each in functions]
    return OwnFeatures(lexicon_of(game), named)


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
