"""Policies that choose among a position's finalists: its few most promising guesses."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial

import numpy as np

from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine.features.buckets import BUCKET_COUNT, BucketFeatures, BucketSum
from evolve.engine.features.user_statistics import Statistic
from evolve.engine.frontier import Frontier, Position
from evolve.engine.kernels import finalists, promise
from evolve.engine.kernels.finalists import FINALISTS, SMALLEST_DESCRIBED, Record, Sums
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.base import Policy, Ranking
from evolve.engine.position_cache import Fetched, position_cache
from evolve.wordle.words import MAX_LENGTH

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
    ) -> None:
        super().__init__(lexicon, agents)
        self._statistics, self._probe_pool = tuple(statistics), probe_pool
        pool = None if probe_pool is None else (lexicon.game.digest, probe_pool)
        # The answer list is not in the scope, so the lists of a suite share their small positions.
        scope = (
            FinalistPolicy,
            lexicon.game.guesses_digest,
            lexicon.game.language,
            pool,
            self._statistics,
        )
        self._salts = np.array([position_cache.salt((*scope, c)) for c in (0, 1)], np.uint64)

    @abstractmethod
    def _choose(self, frontier: Frontier, records: Fetched, sums: Sums) -> Ints:
        """Return each visit's guess and, if there is just one visit, write `sums.totals`."""

    def _terms(self, frontier: Frontier, records: Fetched) -> tuple[Terms, Terms]:
        """Return a lone visit's `Ranking.terms` and `amounts`, by finalist."""
        return {}, {}

    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return each visit's cheapest finalist."""
        return self._choose(frontier, self._records(frontier, commit), self._new_sums(frontier))

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Order the finalists by cost, and then the others, which have no terms, by promise."""
        frontier = Frontier.at(position, 1)
        records, sums = self._records(frontier, np.array([commit])), self._new_sums(frontier)
        self._choose(frontier, records, sums)
        words = finalists_in(records, 0)
        order = np.argsort(sums.totals[: len(words)], kind="stable")
        terms, amounts = (
            {n: v[order] for n, v in part.items()} for part in self._terms(frontier, records)
        )
        others = self._by_promise(position, commit)
        return Ranking(np.append(words[order], others[~np.isin(others, words)]), terms, amounts)

    def _by_promise(self, position: Position, commit: bool) -> WordIds:
        lexicon, size = self.lexicon, len(position.candidates)
        guesses = lexicon.options(
            position, None if commit else lexicon.probe_pool(self._probe_pool)
        )
        buckets, squares = _SPLITS.measure(lexicon, position, guesses)
        promises = 2 * size * (buckets + (np.arange(len(guesses)) < size)) - squares
        return guesses[np.argsort(-promises, kind="stable")]

    def _new_sums(self, frontier: Frontier) -> Sums:
        costs, running = np.empty(
            (2, self._room_for_buckets(frontier.candidate_counts().max())), np.int64
        )
        return Sums(costs, running, totals=np.zeros(FINALISTS, np.int64))

    def _room_for_buckets(self, candidates: int) -> int:
        """Return the most distinct buckets that a position of that size can have, of all sizes."""
        described = FINALISTS * min(candidates // SMALLEST_DESCRIBED, self.lexicon.pattern_count)
        return described + SMALLEST_DESCRIBED - 1

    def _records(self, frontier: Frontier, commit: Bools) -> Fetched:
        """These agents have no rule of their own for committing, so a position has one for all."""
        committed, places = (
            commit[frontier.positions["first_visit"]],
            np.arange(len(frontier.positions)),
        )
        describe = partial(self._describe, frontier, committed)
        return position_cache.fetch(
            frontier, places, self._salts[1 * committed], np.int32, describe
        )

    def _describe(self, frontier: Frontier, commit: Bools, places: Ints) -> tuple[Record, Ints]:
        lexicon, sizes = self.lexicon, frontier.candidate_counts()[places]
        words = lexicon.kernel_words(
            frontier.candidates_in(places), self._probe_pool, weighted=False
        )
        ranking = promise.new_scratch(words, lexicon.pattern_count, FINALISTS, int(sizes.max()))
        out = self._new_output(sizes)
        scratch = self._new_scratch(int(sizes.max()))
        finalists.describe_positions(
            words, lexicon.letters, frontier, places, commit[places], ranking, scratch, out
        )
        rows = out.listed_rows[: out.listed[1]]
        ends = out.records[rows + finalists.SIZE].cumsum()
        for column, statistic in enumerate(self._statistics, finalists.BUCKET_WIDTH):
            buckets = np.split(out.listed_words, ends)[:-1]
            out.records[rows + column] = [statistic.scaled(lexicon, words) for words in buckets]
        return out.records[: out.bounds[-1]], out.bounds

    def _new_output(self, sizes: Ints) -> finalists.Output:
        """Room for the worst case costs little: pages take no memory until they are written."""
        width = finalists.BUCKET_WIDTH + len(self._statistics)
        most_buckets = np.minimum(sizes // SMALLEST_DESCRIBED, self.lexicon.pattern_count)
        counts = np.where(sizes < finalists.FEW_CANDIDATES, finalists.FEW_FINALISTS, FINALISTS)
        buckets, listing = int(counts @ most_buckets), bool(self._statistics)
        fixed = len(sizes) * (finalists.HEADER_WIDTH + 1) + counts.sum() * finalists.FINALIST_WIDTH
        return finalists.Output(
            records=np.empty(fixed + buckets * (1 + width), np.int32),
            bounds=np.empty(len(sizes) + 1, np.int64),
            width=width,
            listed_words=np.empty(counts @ sizes * listing, np.uint16),
            listed_rows=np.empty(buckets * listing, np.int64),
            listed=np.zeros(2, np.int64),
        )

    def _new_scratch(self, candidates: int) -> finalists.Scratch:
        buckets, letters = self._room_for_buckets(candidates), len(self.lexicon.game.alphabet) + 1
        return finalists.Scratch(
            member_patterns=np.empty(2 * candidates, np.int64),
            pattern_counts=np.zeros(self.lexicon.pattern_count, np.int64),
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
    record = (records.fresh if records.is_fresh[row] else records.kept)[records.start[row] :]
    words = record[finalists.HEADER_WIDTH + finalists.WORD :: finalists.FINALIST_WIDTH]
    return words[: record[finalists.FINALIST_COUNT]].astype(np.uint16)
