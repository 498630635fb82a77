"""The table that a user's `Family` scores: a row for each finalist, a column for each feature."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from evolve.agents.families import finalists
from evolve.agents.families.finalists import STATISTIC_SCALE, Record
from evolve.arrays import Floats, Ints
from evolve.engine.features.buckets import BucketSum
from evolve.engine.features.letter_trie import spellings_of
from evolve.engine.features.letters import LetterFeatures, new_counts
from evolve.engine.kernels import options
from evolve.engine.kernels.hashing import Fetched
from evolve.engine.lexicon import Lexicon
from evolve.engine.positions import Frontier
from evolve.errors import unknown

_LETTERS = LetterFeatures()
_PLAIN_COLUMNS = ("is_candidate", "win_bonus", "candidates", "turn", "largest_bucket")


class Columns(NamedTuple):
    """The columns that come from buckets: sums over their sizes, and over their statistics."""

    sums: Sequence[BucketSum]
    statistics: Sequence[str]

    def names(self) -> list[str]:
        """Return these and all the others."""
        sums = [term.name for term in self.sums]
        return [*_PLAIN_COLUMNS, *sums, *self.statistics, *_LETTERS.names]


class OptionTable:
    """The finalists of some positions of a frontier. A column is made when it is first read."""

    def __init__(
        self,
        lexicon: Lexicon,
        columns: Columns,
        frontier: Frontier,
        records: Fetched,
        headers: Record,
        places: Ints,
    ) -> None:
        self._lexicon = lexicon
        self._frontier = frontier
        self.counts = headers[places, finalists.FINALIST_COUNT].astype(np.int64)  # by position
        self._places = np.repeat(places, self.counts)  # by row
        buckets = int(headers[places, finalists.ENTRY_COUNT].sum())
        self._unpacked = options.Unpacked(
            finalists=np.empty((len(self._places), finalists.FINALIST_WIDTH), np.int32),
            owners=np.empty(buckets, np.int64),
            buckets=np.empty((buckets, 1 + len(columns.statistics)), np.int32),
        )
        options.unpack(records, places, self._unpacked)
        self.words = self._unpacked.finalists[:, finalists.WORD].astype(np.int64)
        self.names = columns.names()
        self._columns = columns
        self._made: dict[str, Floats] = {}

    def column(self, name: str) -> Floats:
        """Return one value for each row."""
        if name not in self._made:
            self._made[name] = np.asarray(self._maker(name)(), np.float64)
        return self._made[name]

    def _maker(self, name: str) -> Callable[[], Floats | Ints | Record]:
        wins = self._unpacked.finalists[:, finalists.WINS]
        makers: dict[str, Callable[[], Floats | Ints | Record]] = {
            "is_candidate": lambda: wins,
            "win_bonus": lambda: wins,
            "candidates": lambda: self._sizes,
            "turn": lambda: np.full(len(wins), self._frontier.turn),
            "largest_bucket": lambda: -self._largest_buckets(),
        }
        for term in self._columns.sums:
            makers[term.name] = partial(self._sum_over_sizes, term)
        for column, statistic in enumerate(self._columns.statistics, start=1):
            makers[statistic] = partial(self._sum_of_statistic, column)
        for row, feature in enumerate(_LETTERS.names):
            makers[feature] = partial(self._letter_feature, row)
        if name not in makers:
            raise KeyError(unknown("column", name, makers))
        return makers[name]

    @cached_property
    def _sizes(self) -> Ints:
        return self._frontier.candidate_counts()[self._places]

    def _sum_by_finalist(self, of_buckets: Ints | Record) -> Floats:
        sums = np.bincount(self._unpacked.owners, of_buckets, minlength=len(self.words))
        return sums.astype(np.float64)

    def _sum_over_sizes(self, term: BucketSum) -> Floats:
        rows = self._unpacked.finalists
        of_one, of_two = term.value(np.array([1, 2]), self._lexicon)
        sizes = self._unpacked.buckets[:, finalists.SIZE].astype(np.int64)
        total = self._sum_by_finalist(term.value(sizes, self._lexicon))
        total += of_one * (rows[:, finalists.SINGLES] + rows[:, finalists.WINS])
        total += of_two * rows[:, finalists.PAIRS]
        total /= term.divisor(self._lexicon)
        return total / self._sizes if term.per_candidate else total

    def _sum_of_statistic(self, column: int) -> Floats:
        return self._sum_by_finalist(self._unpacked.buckets[:, column]) / STATISTIC_SCALE

    def _largest_buckets(self) -> Record:
        has_pairs = self._unpacked.finalists[:, finalists.PAIRS] > 0
        largest = np.where(has_pairs, 2, 1).astype(np.int32)
        np.maximum.at(largest, self._unpacked.owners, self._unpacked.buckets[:, finalists.SIZE])
        return largest

    def _letter_feature(self, row: int) -> Floats:
        units = _LETTERS.units(self._lexicon, self._frontier, self._places)
        feature: Floats = self._letter_sums[row] / units / _LETTERS.divisors(self._lexicon)[row]
        return feature

    @cached_property
    def _letter_sums(self) -> Floats:
        out = np.empty((len(_LETTERS.names), len(self.words)))
        counts = new_counts(self._lexicon, 1)
        options.measure_letters_of_rows(
            spellings_of(self._lexicon), self._frontier, self._places, self.words, counts, out
        )
        return out


class Options(Mapping[str, Floats]):
    """One agent's rows of a table. Each column that it reads is a new array, and its own."""

    def __init__(self, table: OptionTable, rows: Ints) -> None:
        self._table = table
        self._rows = rows

    def __getitem__(self, name: str) -> Floats:
        return self._table.column(name)[self._rows]

    def __iter__(self) -> Iterator[str]:
        return iter(self._table.names)

    def __len__(self) -> int:
        """As of a dictionary, this counts the columns."""
        return len(self._table.names)
