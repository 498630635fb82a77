"""A statistic of a bucket's words, written as a plain NumPy function."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from evolve.agents.families.finalists import (
    STATISTIC_SCALE,
    STATISTICS,
    Describing,
    finalists_in,
    most_finalists,
)
from evolve.agents.genomes.keys import PlayKeys
from evolve.agents.usercode.code import Code
from evolve.agents.usercode.failures import blamed
from evolve.arrays import Floats, Ints, Unsigned, WordIds
from evolve.engine.compiling import kernel
from evolve.engine.feedback import Words
from evolve.engine.lexicon import Lexicon, lexicon_of
from evolve.engine.pattern_table import Patterns
from evolve.engine.policy import Policy
from evolve.engine.positions import Frontier
from evolve.engine.primitives import USED, copy
from evolve.engine.threads import Room, for_each
from evolve.errors import EvolveError
from evolve.games.frequency import TOP_COMMONNESS
from evolve.games.game import Game

LARGEST_TOTAL = 2_000_000  # of a statistic times its bucket's size; scaled, it fits 32 bits
_BATCH = 64  # positions
_REMEMBERED = 2**18  # buckets


class Bucket:
    """What a statistic sees: three or more words that a guess would not tell apart."""

    def __init__(self, lexicon: Lexicon, words: WordIds) -> None:
        self._lexicon = lexicon
        self._words = words

    @property
    def alphabet(self) -> tuple[str, ...]:
        """The game's letters."""
        return self._lexicon.game.alphabet

    @property
    def letters(self) -> Unsigned:
        """The words' letters as places in `alphabet`, a row for each."""
        return self._lexicon.letters.take(self._words, axis=0) - np.uint8(1)

    @property
    def commonness(self) -> Floats:
        """Each word's Zipf frequency, scaled to 0..1."""
        return self._lexicon.commonness[self._words] / TOP_COMMONNESS


class Statistic:
    """A user's function. Its values and tables are one instance's, so a redefinition meets none."""

    def __init__(self, name: str, function: Callable[[Bucket], Any]) -> None:
        self.name = name
        self.scope = object()
        self._function = function
        self.scaled = lru_cache(_REMEMBERED)(self._compute)

    def _compute(self, lexicon: Lexicon, packed: bytes) -> int:
        """Return the statistic of some words, given as bytes, times their number in fixed point."""
        words = np.frombuffer(packed, np.uint16)
        with blamed(f"statistic {self.name!r} failed"):
            value = self._function(Bucket(lexicon, words))
        number = np.asarray(value)
        if number.ndim or number.dtype.kind not in "biuf":
            raise EvolveError(f"statistic {self.name!r} must give one number, not {value!r:.40}")
        total = float(value) * len(words)
        if not abs(total) <= LARGEST_TOTAL:  # as is also so of NaN
            raise EvolveError(
                f"statistic {self.name!r} gave {value} for {len(words)} words; times their number "
                f"it must be within ±{LARGEST_TOTAL:,}"
            )
        return math.floor(total * STATISTIC_SCALE + 0.5)


def own_statistics(
    keys: PlayKeys, code: Code, game: Game, taken: Sequence[str] = ()
) -> tuple[Statistic, ...]:
    """Return the user's statistics, each tried once so as to fail early."""
    statistics = tuple(Statistic(code[name].name, code[name].function) for name in keys.statistics)
    names = [*taken, *STATISTICS, "bucket_sizes", "win_bonus"]
    lexicon = lexicon_of(game)
    for statistic in statistics:
        if statistic.name in names or not statistic.name.isidentifier():
            raise EvolveError(
                f"a statistic cannot be named {statistic.name!r}; define it with another name"
            )
        names.append(statistic.name)
        statistic.scaled(lexicon, lexicon.everything[:3].tobytes())
    return statistics


def describe_finalists(
    policy: Policy,
    statistics: Sequence[Statistic],
    frontier: Frontier,
    use: Callable[[Describing, Frontier, int], None],
    threads: int,
) -> None:
    """Hand `use` some positions at a time, what describes them, and the threads that it may use."""
    if not statistics:
        use(_describing(policy, statistics, frontier), frontier, threads)
        return
    distinct, _ = frontier.distinct()
    parts = [
        distinct.part(slice(at, at + _BATCH)) for at in range(0, len(distinct.positions), _BATCH)
    ]
    for_each(lambda part: use(_describing(policy, statistics, part), part, 1), parts, threads)


def _describing(policy: Policy, statistics: Sequence[Statistic], frontier: Frontier) -> Describing:
    """Number the positions to match the user's values."""
    lexicon = policy.lexicon
    patterns = lexicon.kernel_patterns(frontier.candidates(), weighted=False)
    buckets = []
    if statistics:
        words = np.empty(most_finalists(frontier) * frontier.sizes().sum(), np.uint16)
        bounds = np.zeros(len(words) + 1, np.int64)
        count = _list_buckets(policy.words, patterns, frontier, words, bounds, lexicon.room())
        listed = words[: bounds[count]].tobytes()
        spans = pairwise((bounds[: count + 1] * words.itemsize).tolist())
        buckets = [listed[start:end] for start, end in spans]
    values = [[each.scaled(lexicon, bucket) for each in statistics] for bucket in buckets]
    own = np.array(values, np.int64).reshape(len(buckets), len(statistics))
    return Describing(patterns, lexicon.letters, len(lexicon.game.alphabet), own)


@kernel
def _list_buckets(
    words: Words, patterns: Patterns, frontier: Frontier, out: WordIds, bounds: Ints, room: Room
) -> int:
    """Write the words of each position's distinct buckets end to end, and count the buckets."""
    count = 0
    used = room[USED]
    for at in frontier.positions:
        at["number"] = count
        found = finalists_in(words, patterns, at, frontier.members, room)
        for start, end in found.spans:
            copy(found.words[start:end], out[bounds[count] :])
            bounds[count + 1] = bounds[count] + end - start
            count += 1
        room[USED] = used
    return count
