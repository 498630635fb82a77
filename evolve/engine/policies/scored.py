"""Agents whose finalists are scored by a function of the user's."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evolve.agents.families.finalists import FINALIST_COUNT, HEADER_WIDTH, STATISTICS, Sums
from evolve.agents.families.own_statistics import Statistic
from evolve.arrays import Floats, Ints
from evolve.engine.features.buckets import BucketSum
from evolve.engine.features.options import Columns, Options, OptionTable
from evolve.engine.kernels import options
from evolve.engine.kernels.hashing import Fetched
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.finalists import FinalistPolicy, Terms
from evolve.engine.positions import Frontier, Position, runs

SCORE = "score"
# Scores this close, as a share of a position's highest, are a tie. The last bits of a matrix
# product depend on the other rows, which must not pick the word.
_TIE = 1e-11

Scorer = Callable[[Any, Options, int], Floats]  # takes a genome, its options and their number


class ScoredPolicy(FinalistPolicy):
    """Plays the finalist with the highest score. An agent is asked once a turn."""

    thread_safe = False  # and threads would only wait for Python's lock

    def __init__(
        self,
        lexicon: Lexicon,
        genomes: Sequence[Any],
        scorer: Scorer,
        sums: Sequence[BucketSum],
        statistics: Sequence[Statistic],
        probe_pool: int | None,
    ) -> None:
        super().__init__(lexicon, len(genomes), statistics, probe_pool)
        self._genomes = genomes
        self._scorer = scorer
        self._columns = Columns(sums, [*STATISTICS, *(each.name for each in statistics)])

    def _choose(self, frontier: Frontier, records: Fetched, sums: Sums) -> Ints:
        headers, first_words = _headers(records)
        visited = frontier.visited()
        guesses: Ints = first_words[visited]
        has_choice = headers[:, FINALIST_COUNT] > 1
        if not has_choice.any():
            return guesses
        places = np.flatnonzero(has_choice)
        table = OptionTable(self.lexicon, self._columns, frontier, records, headers, places)
        ends = table.counts.cumsum()
        place_in_table = has_choice.cumsum() - 1

        visits = np.flatnonzero(has_choice[visited])
        visits = visits[np.argsort(frontier.agents[visits], kind="stable")]
        agents, starts = np.unique(frontier.agents[visits], return_index=True)
        for agent, of_agent in zip(agents, np.split(visits, starts[1:]), strict=True):
            positions = place_in_table[visited[of_agent]]
            counts = table.counts[positions]
            rows = runs(ends[positions], counts)
            scores = self._scorer(self._genomes[agent], Options(table, rows), len(rows))
            guesses[of_agent] = table.words[rows[_first_highest(scores, counts)]]
        return guesses

    def _order(self, frontier: Frontier, records: Fetched) -> Ints:
        scores = self._scores_of_first_agent(frontier, records)
        (best,) = _first_highest(scores, np.array([len(scores)]))
        order = np.argsort(-scores, kind="stable")
        return np.append(best, order[order != best])

    def _terms(self, frontier: Frontier, records: Fetched) -> tuple[Terms, Terms]:
        return {SCORE: self._scores_of_first_agent(frontier, records)}, {}

    def scores_rows_alone(self) -> bool:
        """Say whether the first agent gives the openers the same scores with some left out."""
        frontier = Frontier.at(Position(1, self.lexicon.answers), 1)
        records = self._records(frontier, np.array([False]))
        of_all = self._scores_of_first_agent(frontier, records)
        of_some = self._scores_of_first_agent(frontier, records, step=3)
        return np.allclose(of_some, of_all[::3], rtol=1e-5, atol=1e-9)

    def _scores_of_first_agent(self, frontier: Frontier, records: Fetched, step: int = 1) -> Floats:
        headers, _ = _headers(records)
        table = OptionTable(self.lexicon, self._columns, frontier, records, headers, np.array([0]))
        rows = np.arange(0, len(table.words), step)
        return self._scorer(self._genomes[0], Options(table, rows), len(rows))


def _headers(records: Fetched) -> tuple[Any, Ints]:
    headers = np.empty((len(records.start), HEADER_WIDTH), np.int32)
    first_words = np.empty(len(records.start), np.int64)
    options.write_headers(records, headers, first_words)
    return headers, first_words


def _first_highest(scores: Floats, counts: Ints) -> Ints:
    """Return the row of the first highest score in each position, which has so many rows."""
    starts = counts.cumsum() - counts
    highest = np.maximum.reduceat(scores, starts)
    margins = _TIE * np.abs(highest)
    good_enough = np.flatnonzero(scores >= np.repeat(highest - margins, counts))
    first: Ints = good_enough[good_enough.searchsorted(starts)]
    return first
