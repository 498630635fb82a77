"""Looking ahead: finding which of a few guesses is cheapest, by playing each to the end.

In every position the search tries its *guide's* own choice, and then the contenders that the guide
scores highest (see `contenders.py`). Among those its answer is exact, so it never costs more than
the guide alone.

A search is given a *limit* for each position, above which the cost is of no interest. A move begins
at its floor (see `moves.py`), which rises as its children are solved, and it is dropped once that
reaches the limit. So a result that is below its limit is a true cost, and any other is a floor.

The search is depth-first, but each step takes a whole batch of positions. So threads can share the
work, a user's NumPy code can be the guide, and Python soon sees a Ctrl-C. A batch may hold the
positions of many agents: each has one visit, whose number is its agent's.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from evolve.arrays import Bools, Floats, Ints
from evolve.engine.contenders import CONTENDERS, SplitPolicy
from evolve.engine.graph import Hash, shared_graph
from evolve.engine.moves import Children, Moves, Search, remember, split_moves
from evolve.engine.playing import first_choices
from evolve.engine.policy import DescribingPolicy
from evolve.engine.positions import POSITION, Frontier, runs, write_all_keys

UNLIMITED = 2**61
_COST_SCALE = 100  # so that a loss may cost a fraction, and sums still be exact
_BATCH = 2**16  # words
_MOST_MOVES = 2**23  # that a batch's positions can have
_FEWEST_TO_SHARE = 200  # words
# Each round's moves must beat the best of the rounds before. These are their places in the order.
_ROUNDS = (0, 1, 2, 4, 10, UNLIMITED)


class LookAhead:
    """Tries so many guesses in each position. A game of n guesses costs costs[n]."""

    def __init__(self, guide: DescribingPolicy, breadth: int, costs: Sequence[float]) -> None:
        lexicon = guide.lexicon
        self._guide = guide
        self._breadth = breadth
        self._is_by_splits = isinstance(guide, SplitPolicy)
        keep = breadth if self._is_by_splits else max(breadth, CONTENDERS)
        self._splitter = SplitPolicy(lexicon, keep, guide.probe_pool)
        whole_costs = np.rint(np.array(costs) * _COST_SCALE).astype(np.int64)
        salt = Hash(shared_graph.salt(object()))
        self._search = Search(guide.words, lexicon.word_weights, whole_costs, salt)
        self._batch = min(_BATCH, _MOST_MOVES // keep)
        self.opened = 0  # positions
        self.share_done = 0.0  # of the words of the moves that were asked about

    def prepared(self, frontier: Frontier) -> Frontier:
        """Return a position for each visit, as the other methods take them."""
        frontier = frontier.one_visit_each()
        if not self._search.words.consistent:  # then only candidates matter
            frontier.positions["end"] = frontier.positions["candidates_end"]
        write_all_keys(self._search.words, frontier)
        return frontier

    def moves_in(self, frontier: Frontier, threads: int) -> Moves:
        """Return the guesses to try, position by position, in the guide's order."""
        guide = self._guide
        threads = threads if len(frontier.positions) > 1 else 1
        self.opened += len(frontier.positions)
        pool = self._splitter.scored(_seen_by_one(frontier), None, threads)
        moves = Moves(np.arange(len(pool.counts)).repeat(pool.counts), pool.guesses)
        if not self._is_by_splits:
            listed = frontier.listing(pool.guesses, pool.counts)
            scored = guide.scored(listed, self._splitter.keep, threads)
            moves = moves._replace(guesses=scored.best_first())
        is_opener = frontier.positions["turn"][0] == 1  # each of those costs a whole search
        if is_opener or not guide.plays_a_contender:  # else its own choice is among those tried
            moves = _led_by(first_choices(guide, frontier, threads)[0], moves)
        breadth = math.ceil(self._breadth / 3) if is_opener else self._breadth
        return moves.part(np.flatnonzero(_ranks(moves) < breadth))

    def cheapest(self, frontier: Frontier, moves: Moves, threads: int) -> Ints:
        """Return each position's cheapest guess, and of equals the first."""
        limits = np.full(len(frontier.positions), UNLIMITED)
        limits[np.bincount(moves.places) == 1] = 0  # a lone move needs no search
        costs = self._race(frontier, moves, limits, threads, is_watched=True)
        order = np.lexsort((costs, moves.places))
        guesses: Ints = moves.guesses[order[_ranks(moves) == 0]].astype(np.int64)
        return guesses

    def costs_of(self, frontier: Frontier, moves: Moves, threads: int) -> Floats:
        """Return what each move costs."""
        apart = moves._replace(places=np.arange(len(moves.places)))
        limits = np.full(len(moves.places), UNLIMITED)
        costs = self._race(frontier.part(moves.places), apart, limits, threads, is_watched=True)
        return costs / _COST_SCALE

    def _race(
        self, frontier: Frontier, moves: Moves, limits: Ints, threads: int, *, is_watched: bool
    ) -> Ints:
        """Return each move's cost, or a floor of it that a move before it has already matched."""
        best = limits.copy()
        costs = np.empty(len(moves.places), np.int64)
        sizes = (frontier.positions["end"] - frontier.positions["start"])[moves.places]
        words_done = 0
        for batch in self._batches(_ranks(moves), sizes):
            some = moves.part(batch)
            costs[batch] = self._play(frontier, some, sizes[batch], best[some.places], threads)
            np.minimum.at(best, some.places, costs[batch])
            if is_watched:
                words_done += sizes[batch].sum()
                self.share_done = words_done / sizes.sum()
        return costs

    def _batches(self, ranks: Ints, sizes: Ints) -> Iterator[Ints]:
        for first, end in pairwise(_ROUNDS):
            in_round = np.flatnonzero((first <= ranks) & (ranks < end))
            if len(in_round):
                numbers = (sizes[in_round].cumsum() - 1) // self._batch
                yield from np.split(in_round, np.flatnonzero(np.diff(numbers)) + 1)

    def _play(
        self, frontier: Frontier, moves: Moves, sizes: Ints, limits: Ints, threads: int
    ) -> Ints:
        """Return each move's cost, or a floor that has reached its limit."""
        ends = sizes.cumsum()
        most = ends[-1] // 3  # a smaller bucket is never a child
        children = Children(
            positions=np.empty(most, POSITION),
            members=np.empty(ends[-1], np.uint16),
            starts=ends - sizes,
            moves=np.empty(most, np.int64),
            floors=np.empty(most, np.int64),
            written=np.zeros(1, np.int64),
        )
        costs = np.empty_like(limits)
        arguments = (self._search, shared_graph.with_space(), frontier, moves, limits, costs)
        splitters = threads if ends[-1] >= _FEWEST_TO_SHARE else 1
        self._guide.share(split_moves, *arguments, children, threads=splitters)
        (count,) = children.written
        below = Frontier(children.positions[:count], children.members, frontier.agents)
        of_move, floors = children.moves[:count], children.floors[:count]
        for wave in _waves(below.sizes(), of_move):
            slack = (limits - costs)[of_move]
            live = np.flatnonzero(wave & (slack > 0))
            if len(live):
                found = self._solve(below.part(live), (floors + slack)[live], threads)
                np.add.at(costs, of_move[live], np.maximum(found - floors[live], 0))
        return costs

    def _solve(self, frontier: Frontier, limits: Ints, threads: int) -> Ints:
        """Return each position's cost, or a floor that has reached its limit."""
        keys = frontier.positions["high"] + frontier.positions["first_visit"].astype(Hash)
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        distinct = frontier.part(firsts)
        highest = np.zeros(len(firsts), np.int64)
        np.maximum.at(highest, places, limits)
        moves = self.moves_in(distinct, threads)
        costs = np.full(len(firsts), UNLIMITED)
        raced = self._race(distinct, moves, highest, threads, is_watched=False)
        np.minimum.at(costs, moves.places, raced)
        remember(self._search, shared_graph.with_space(), distinct.positions, costs, highest)
        return costs[places]


def _seen_by_one(frontier: Frontier) -> Frontier:
    return frontier._replace(agents=np.zeros_like(frontier.agents))


def _ranks(moves: Moves) -> Ints:
    """Return each move's place among those of its position."""
    counts = np.bincount(moves.places)
    return runs(counts, counts)


def _led_by(own: Ints, moves: Moves) -> Moves:
    """Put each position's own guess before its other moves."""
    others = moves.part(np.flatnonzero(moves.guesses != own[moves.places]))
    places = np.arange(len(own))
    starts = others.places.searchsorted(places)
    return Moves(np.insert(others.places, starts, places), np.insert(others.guesses, starts, own))


def _waves(sizes: Ints, of_move: Ints) -> list[Bools]:
    """A move's larger children take the longest, so they wait for the tighter limits."""
    largest = np.zeros(of_move.max(initial=0) + 1, np.int64)
    np.maximum.at(largest, of_move, sizes)
    is_small = 2 * sizes < largest[of_move]
    is_largest = sizes == largest[of_move]
    return [is_small, ~is_small & ~is_largest, is_largest]
