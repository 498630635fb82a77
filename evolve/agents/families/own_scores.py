"""The table that a user's `Family` scores: a row for each finalist, a column for each feature."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evolve.agents.families.bucket_features import LARGEST_BUCKET, BucketFeatures
from evolve.agents.families.buckets import BUCKET_SUMS
from evolve.agents.families.finalists import (
    STATISTIC_SCALE,
    STATISTICS,
    Describing,
    describe_buckets,
    finalists_in,
)
from evolve.agents.families.own_statistics import Statistic, describe_finalists
from evolve.arrays import Floats, Ints, WordIds
from evolve.engine import buckets, letters
from evolve.engine.compiling import inner
from evolve.engine.feedback import Words
from evolve.engine.graph import Graph
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import DescribingPolicy, Ranking, Scored
from evolve.engine.positions import At, Frontier, Position, candidates_of, runs
from evolve.engine.primitives import empty, zeros
from evolve.engine.tables import Table, Tables, describer
from evolve.engine.threads import Room
from evolve.engine.walk import UNDECIDED
from evolve.errors import unknown

SCORE = "score"
# Scores this close, as a share of a position's highest, are a tie. The last bits of a matrix
# product depend on the other rows, which must not pick the word.
_TIE = 1e-11

# A table holds whole numbers, so a sum that is for each candidate is divided only when it is read.
_SUMS = tuple(replace(term, per_candidate=False) for term in BUCKET_SUMS)
_BUCKETS = BucketFeatures(_SUMS, LARGEST_BUCKET, ignores_weights=True)
_FOR_EACH_CANDIDATE = [term.name for term in BUCKET_SUMS if term.per_candidate]
_STORED = (*_BUCKETS.names, *letters.NAMES, *STATISTICS)  # and then the user's statistics
_SYNONYMS = {"is_candidate": "answer_bias", "win_bonus": "answer_bias"}
COLUMNS = (*_SYNONYMS, "candidates", "turn", *_STORED)


class _Columns:
    """The rows of a frontier's positions, end to end. A column is made when it is first read."""

    def __init__(self, policy: "ScoredPolicy", graph: Graph, frontier: Frontier) -> None:
        self.tables = Tables(graph, frontier)
        self.names = [*COLUMNS, *(statistic.name for statistic in policy.statistics)]
        self._lexicon = policy.lexicon
        self._stored = self.names[len(COLUMNS) - len(_STORED) :]
        self._sizes = frontier.sizes().repeat(self.tables.counts)
        turns = frontier.positions["turn"].repeat(self.tables.counts)
        self._made = {"candidates": self._sizes.astype(float), "turn": turns.astype(float)}

    def __getitem__(self, name: str) -> Floats:
        if name not in self.names:
            raise KeyError(unknown("column", name, self.names))
        if name not in self._made:
            self._made[name] = self._read(_SYNONYMS.get(name, name))
        return self._made[name]

    def _read(self, name: str) -> Floats:
        values = self.tables.scores((np.array(self._stored) == name).astype(float))
        if name in _BUCKETS.names:
            values /= _BUCKETS.divisors(self._lexicon)[_BUCKETS.names.index(name)]
            return values / self._sizes if name in _FOR_EACH_CANDIDATE else values
        if name in letters.NAMES:
            values /= letters.denominators(self._lexicon, self._sizes)
            return values / letters.DIVISORS[letters.NAMES.index(name)]
        return values / STATISTIC_SCALE


class Options(Mapping[str, Floats]):
    """One agent's rows of a table. Each column that it reads is a new array, and its own."""

    def __init__(self, columns: _Columns, rows: Ints) -> None:
        self._columns = columns
        self._rows = rows

    def __getitem__(self, name: str) -> Floats:
        return self._columns[name][self._rows]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns.names)

    def __len__(self) -> int:
        """As of a dictionary, this counts the columns."""
        return len(self._columns.names)


Scorer = Callable[[Any, Options, int], Floats]  # takes a genome, its options and their number


class ScoredPolicy(DescribingPolicy):
    """Plays the finalist with the highest score. An agent is asked once a turn."""

    thread_safe = False

    def __init__(
        self,
        lexicon: Lexicon,
        genomes: Sequence[Any],
        scorer: Scorer,
        statistics: tuple[Statistic, ...],
        probe_pool: int | None,
    ) -> None:
        super().__init__(lexicon, len(genomes), probe_pool)
        self.statistics = statistics
        self._genomes = genomes
        self._scorer = scorer
        self.team.salts[:] = self.salt(*(each.scope for each in statistics), len(lexicon.answers))

    def describe(self, graph: Graph, frontier: Frontier, threads: int) -> None:
        """Add the tables."""
        most = int(frontier.sizes().max())
        measuring, _ = _BUCKETS.for_kernels(self.lexicon, frontier.candidates(), most)

        def add(finalists: Describing, part: Frontier, threads: int) -> None:
            given = (finalists, measuring, letters.spellings_of(self.lexicon))
            self.share(_describe, given, self.words, graph, part, threads=threads)

        describe_finalists(self, self.statistics, frontier, add, threads)

    def choose(self, graph: Graph, stalled: Frontier, threads: int) -> Ints:
        """Ask each agent about all the positions in which it has a choice."""
        self.describe(graph, stalled, threads)
        columns = _Columns(self, graph, stalled)
        tables = columns.tables
        ends = tables.counts.cumsum()
        visited = stalled.visited()
        first_guesses = np.append(tables.guesses, 0)[ends - tables.counts].astype(np.int64)
        guesses: Ints = np.where(tables.counts, first_guesses, UNDECIDED)[visited]

        visits = np.flatnonzero(tables.counts[visited] > 1)
        visits = visits[np.argsort(stalled.agents[visits], kind="stable")]
        agents, starts = np.unique(stalled.agents[visits], return_index=True)
        for agent, of_agent in zip(agents, np.split(visits, starts)[1:], strict=True):
            counts = tables.counts[visited[of_agent]]
            rows = runs(ends[visited[of_agent]], counts)
            scores = self._scorer(self._genomes[agent], Options(columns, rows), len(rows))
            guesses[of_agent] = tables.guesses[rows[_first_highest(scores, counts)]]
        return guesses

    def scores_in(self, graph: Graph, frontier: Frontier) -> Scored:
        """Ask each agent about all its positions."""
        columns = _Columns(self, graph, frontier)
        tables = columns.tables
        visitors = frontier.agents[frontier.positions["first_visit"]].repeat(tables.counts)
        scores = np.empty(len(visitors))
        for agent in np.unique(visitors):
            rows = np.flatnonzero(visitors == agent)
            scores[rows] = self._scorer(self._genomes[agent], Options(columns, rows), len(rows))
        return Scored(tables.guesses, _rounded(scores, tables.counts), tables.counts)

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Order the finalists by their scores."""
        guesses, scores = self._scores_of_first_agent(position, commit)
        (best,) = _first_highest(scores, np.array([len(scores)]))
        order = np.argsort(-scores, kind="stable")
        order = np.append(best, order[order != best])
        ranked = self.followed_by_others(guesses[order], position, commit)
        return Ranking(ranked, {SCORE: scores[order]})

    def scores_rows_alone(self) -> bool:
        """Say whether the first agent gives the openers the same scores with some left out."""
        _, of_all = self._scores_of_first_agent(self.lexicon.root, commit=False)
        _, of_some = self._scores_of_first_agent(self.lexicon.root, commit=False, step=3)
        return np.allclose(of_some, of_all[::3], rtol=1e-5, atol=1e-9)

    def _scores_of_first_agent(
        self, position: Position, commit: bool, step: int = 1
    ) -> tuple[WordIds, Floats]:
        columns = _Columns(self, *self.in_full(position, commit))
        rows = np.arange(0, len(columns.tables.guesses), step)
        scores = self._scorer(self._genomes[0], Options(columns, rows), len(rows))
        return columns.tables.guesses[rows], scores


def _rounded(scores: Floats, counts: Ints) -> Floats:
    """Return each position's scores in whole steps of the margin of a tie."""
    counts = counts[counts > 0]
    largest = np.maximum.reduceat(np.abs(scores), counts.cumsum() - counts)
    steps: Floats = np.rint(scores / np.where(largest, largest, 1).repeat(counts) / _TIE)
    return steps


def _first_highest(scores: Floats, counts: Ints) -> Ints:
    """Return the row of the first highest score in each position, which has so many rows."""
    starts = counts.cumsum() - counts
    highest = np.maximum.reduceat(scores, starts)
    margins = _TIE * np.abs(highest)
    good_enough = np.flatnonzero(scores >= np.repeat(highest - margins, counts))
    first: Ints = good_enough[good_enough.searchsorted(starts)]
    return first


@inner
def _family_table(
    given: tuple[Describing, buckets.Measuring, letters.Spellings],
    words: Words,
    at: At,
    members: WordIds,
    room: Room,
) -> Table:
    finalists, measuring, spellings = given
    candidates = candidates_of(at, members)
    found = finalists_in(words, finalists.patterns, at, members, room)
    described = describe_buckets(finalists, words, at, found, room)
    sums = empty(room, (len(measuring.kinds), len(found.guesses)), np.float64)
    buckets.measure_strip(
        words, measuring, candidates, words.in_pool[:0], found.guesses, sums, room
    )
    counts = letters.count_letters(spellings, candidates, room)
    first_statistic = len(sums) + letters.FEATURES
    values = zeros(room, (len(found.rows), first_statistic + described.shape[1] - 1), np.float64)
    for place, finalist in enumerate(found.rows):
        row = values[place]
        for feature in range(len(sums)):
            row[feature] = sums[feature, place]
        wins = finalist["wins"] > 0
        letters.measure_letters(spellings, counts, found.guesses[place], wins, row[len(sums) :])
        for number in found.entries[finalist["first_entry"] : finalist["end_entry"]]:
            for statistic, amount in enumerate(described[number, 1:]):
                row[first_statistic + statistic] += amount
    return found.guesses, values


_describe = describer(_family_table)
