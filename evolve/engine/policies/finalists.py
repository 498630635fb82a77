"""Policies that choose among a position's finalists: the few guesses that split it best."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial

import numpy as np

from evolve.agents.families import finalists
from evolve.agents.families.finalists import FINALISTS, SMALLEST_DESCRIBED, Record, Sums
from evolve.agents.families.own_statistics import Statistic
from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine import screening
from evolve.engine.features.buckets import BUCKET_COUNT, BucketFeatures, BucketSum
from evolve.engine.kernels.hashing import Fetched
from evolve.engine.kernels.sorting import new_buckets
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy, Ranking
from evolve.engine.position_cache import position_cache
from evolve.engine.positions import Frontier, Position
from evolve.games.words import MAX_LENGTH

Terms = dict[str, Floats]

_SPLITS = BucketFeatures(
    (BUCKET_COUNT, BucketSum("squares", lambda size, _: size * size)), ignores_weights=True
)


class FinalistPolicy(Policy):
    """Describes each position once, for all agents and generations. Subclasses price buckets.

    They count words, whatever those weigh.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        agents: int,
        statistics: Sequence[Statistic] = (),
        probe_pool: int | None = None,
        records: str = "finalists",  # a subclass that describes positions otherwise renames this
    ) -> None:
        super().__init__(lexicon, agents)
        self._statistics = tuple(statistics)
        self._probe_pool = probe_pool
        pool = None if probe_pool is None else (lexicon.game.digest, probe_pool)
        # The answer list is not in the scope, so the lists of a suite share their small positions.
        scope = (
            records,
            lexicon.table_key,
            lexicon.game.language,
            pool,
            self._statistics,
        )
        self._probing_salt = np.uint64(position_cache.salt((*scope, "probing")))
        self._committed_salt = np.uint64(position_cache.salt((*scope, "committed")))

    @abstractmethod
    def _choose(self, frontier: Frontier, records: Fetched, sums: Sums) -> Ints:
        """Return each visit's guess and, if there is just one visit, write `sums.totals`."""

    def _order(self, frontier: Frontier, records: Fetched) -> Ints:
        """Return the places of a lone visit's finalists, from best to worst."""
        sums = self._new_sums(frontier)
        self._choose(frontier, records, sums)
        return np.argsort(sums.totals[: len(finalists_in(records, 0))], kind="stable")

    def _terms(self, frontier: Frontier, records: Fetched) -> tuple[Terms, Terms]:
        """Return a lone visit's `Ranking.terms` and `amounts`, by finalist."""
        return {}, {}

    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return each visit's cheapest finalist."""
        return self._choose(frontier, self._records(frontier, commit), self._new_sums(frontier))

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Order the finalists by cost, then the others, which have no terms, by split score."""
        frontier = Frontier.at(position, 1)
        records = self._records(frontier, np.array([commit]))
        words = finalists_in(records, 0)
        order = self._order(frontier, records)
        terms, amounts = self._terms(frontier, records)
        others = self._by_split_score(position, commit)
        return Ranking(
            guesses=np.append(words[order], others[~np.isin(others, words)]),
            terms={name: values[order] for name, values in terms.items()},
            amounts={name: values[order] for name, values in amounts.items()},
        )

    def _by_split_score(self, position: Position, commit: bool) -> WordIds:
        """Return every guess that may be played, by the score in `kernels/screening.py`."""
        lexicon = self.lexicon
        pool = None if commit else lexicon.probe_pool(self._probe_pool)
        guesses = lexicon.options(position, pool)
        size = len(position.candidates)
        buckets, squares = _SPLITS.measure(lexicon, position, guesses)
        scores = 2 * size * buckets - squares
        scores[:size] += 2 * size  # the candidates come first
        return guesses[np.argsort(-scores, kind="stable")]

    def _new_sums(self, frontier: Frontier) -> Sums:
        room = self._room_for_buckets(frontier.candidate_counts().max())
        return Sums(
            costs=np.empty(room, np.int64),
            running=np.empty(room, np.int64),
            totals=np.zeros(FINALISTS, np.int64),
        )

    def _room_for_buckets(self, candidates: int) -> int:
        """Return the most distinct buckets that a position of that size can have, of all sizes."""
        described = FINALISTS * min(candidates // SMALLEST_DESCRIBED, self.lexicon.pattern_count)
        return described + SMALLEST_DESCRIBED - 1

    def _records(self, frontier: Frontier, commit: Bools) -> Fetched:
        """Return each position's record, from the cache where it is there."""
        # These agents have no rule of their own for committing, so the first speaks for all.
        committed = commit[frontier.positions["first_visit"]]
        salts = np.where(committed, self._committed_salt, self._probing_salt)
        places = np.arange(len(frontier.positions))
        describe = partial(self._describe, frontier, committed)
        return position_cache.fetch(frontier, places, salts, np.int32, describe)

    def _describe(self, frontier: Frontier, commit: Bools, places: Ints) -> tuple[Record, Ints]:
        """Return the records of some positions end to end, and their bounds."""
        lexicon = self.lexicon
        sizes = frontier.candidate_counts()[places]
        most = int(sizes.max())
        candidates = frontier.candidates_in(places)
        words = lexicon.kernel_words(candidates, self._probe_pool, weighted=False)
        screen = screening.new_scratch(words, lexicon.pattern_count, FINALISTS, most)
        scratch = self._new_scratch(most)
        out = self._new_output(sizes)
        finalists.describe_positions(
            words, lexicon.letters, frontier, places, commit[places], screen, scratch, out
        )
        if self._statistics:
            self._add_user_statistics(out)
        return out.records[: out.bounds[-1]], out.bounds

    def _add_user_statistics(self, out: finalists.Output) -> None:
        """Fill the columns that the kernel left empty in each bucket's row."""
        rows = out.listed_rows[: out.listed[1]]
        ends = out.records[rows + finalists.SIZE].cumsum()
        buckets = np.split(out.listed_words, ends)[:-1]
        for column, statistic in enumerate(self._statistics, finalists.BUCKET_WIDTH):
            values = [statistic.scaled(self.lexicon, words) for words in buckets]
            out.records[rows + column] = values

    def _new_output(self, sizes: Ints) -> finalists.Output:
        """Room for the worst case costs little: pages take no memory until they are written."""
        width = finalists.BUCKET_WIDTH + len(self._statistics)
        most_buckets = np.minimum(sizes // SMALLEST_DESCRIBED, self.lexicon.pattern_count)
        counts = np.where(sizes < finalists.FEW_CANDIDATES, finalists.FEW_FINALISTS, FINALISTS)
        buckets = int(counts @ most_buckets)
        fixed = len(sizes) * (finalists.HEADER_WIDTH + 1) + counts.sum() * finalists.FINALIST_WIDTH
        return finalists.Output(
            records=np.empty(fixed + buckets * (1 + width), np.int32),
            bounds=np.empty(len(sizes) + 1, np.int64),
            width=width,
            listed_words=np.empty(counts @ sizes if self._statistics else 0, np.uint16),
            listed_rows=np.empty(buckets if self._statistics else 0, np.int64),
            listed=np.zeros(2, np.int64),
        )

    def _new_scratch(self, candidates: int) -> finalists.Scratch:
        buckets = self._room_for_buckets(candidates)
        letters = len(self.lexicon.game.alphabet) + 1
        return finalists.Scratch(
            buckets=new_buckets(self.lexicon.pattern_count, self.lexicon.table.lookup, candidates),
            sorted_words=np.empty(candidates, np.uint16),
            entries=np.empty(buckets, np.int32),
            rows=np.empty((buckets, finalists.BUCKET_WIDTH), np.int32),
            seen_hashes=np.empty(2 * buckets, np.uint64),
            seen_rows=np.empty(2 * buckets, np.int32),
            slot_counts=np.zeros((MAX_LENGTH, letters), np.int64),
            letter_counts=np.zeros(letters, np.int64),
            twins_before=np.empty(MAX_LENGTH, np.int64),
        )


def finalists_in(records: Fetched, row: int) -> WordIds:
    """Return a position's finalists, in the order of the tie rule."""
    data = records.fresh if records.is_fresh[row] else records.kept
    record = data[records.start[row] :]
    words = record[finalists.HEADER_WIDTH + finalists.WORD :: finalists.FINALIST_WIDTH]
    return words[: record[finalists.FINALIST_COUNT]].astype(np.uint16)
