"""What the walk asks of a solver.

To *commit* is to play only a candidate, and no probe.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints, WordIds
from evolve.engine.graph import Graph, Hash, shared_graph
from evolve.engine.lexicon import Lexicon
from evolve.engine.positions import Frontier, Position
from evolve.engine.screening import by_split_score
from evolve.engine.tables import Tables
from evolve.engine.team import NO_OPENER, Team, score_visits, weights_among
from evolve.engine.threads import Turnstile, for_each, in_threads

WEIGHT_SCALE = 2**24  # an agent's largest weight in a phase, in fixed point
NO_GUESSES: Ints = np.zeros(0, np.int64)


class Ranking(NamedTuple):
    """Guesses from best to worst, and what each named term adds to the first ones' scores."""

    guesses: WordIds
    terms: dict[str, Floats]
    amounts: Mapping[str, Floats] = {}  # of each term's feature, whatever its weight
    passed_over: int | None = None  # the guess that scored best, if a safer one was put before it


class Scored(NamedTuple):
    """The options of some positions end to end, with the scores that their visitors give them."""

    guesses: WordIds
    scores: Floats
    counts: Ints  # by position; 0 if the graph had no space

    def best_first(self) -> WordIds:
        """Return the guesses, with each position's in order of score."""
        positions = np.arange(len(self.counts)).repeat(self.counts)
        order: Ints = np.lexsort((-self.scores, positions))
        return self.guesses[order]


class Policy(ABC):
    """A team of agents that choose guesses the same way, each with its own parameters."""

    # Whether the walk makes it play a candidate where nothing else could be right, and so may
    # settle small positions without asking.
    obeys_forced_moves = True
    thread_safe = True  # whether two walks may ask it at once
    terms: Sequence[str] = ()  # for each column of its tables, the name that explanations give it

    def __init__(self, lexicon: Lexicon, agents: int = 1, probe_pool: int | None = None) -> None:
        self.lexicon = lexicon
        self.agents = agents
        self.words = lexicon.kernel_words(probe_pool)
        self.probe_pool = probe_pool
        self.openers_tried = 0  # how many it plays out to choose its own, if any
        self.openers_done = 0
        self.loss_cost: float = lexicon.game.rules.loss_cost  # when it weighs one guess's games
        self._pool = probe_pool and (lexicon.game.digest, probe_pool)
        turns = lexicon.game.rules.turns
        self.team = Team(
            openers=np.full(agents, NO_OPENER),
            obeys_forced_moves=self.obeys_forced_moves,
            commit_limits=np.zeros((turns, agents), np.int64),
            phases=np.zeros(turns, np.int64),
            knots=np.zeros(1, np.int64),
            weights=np.zeros((1, agents, 1, 0)),
            signs=np.zeros((1, agents), np.int64),
            salts=np.zeros((turns, 1), Hash),
        )

    @property
    def opener(self) -> int | None:
        """The first agent's first guess, if that is fixed."""
        return None if self.team.openers[0] == NO_OPENER else int(self.team.openers[0])

    @property
    def alone(self) -> "Policy":
        """The same team without any looking ahead."""
        return self

    @property
    def positions_opened(self) -> int:
        """How many positions it has looked into, if it looks ahead."""
        return 0

    def starting_at(self, position: Position, targets: WordIds) -> "Policy":
        """Return the policy for one walk, which is this one unless it reads the clues."""
        return self

    def whereabouts(self) -> str:
        """Say how far a long choice has come, if it is known."""
        if self.openers_tried and self.opener is None:
            return f", and has played out {self.openers_done:,} openers"
        return ""

    @abstractmethod
    def choose(self, graph: Graph, stalled: Frontier, threads: int) -> Ints:
        """Return the guess of each visit that has stalled, or add its table and return none."""

    @abstractmethod
    def rank(self, position: Position, commit: bool) -> Ranking:
        """Return the first agent's guesses in the order that it prefers them."""

    def followed_by_others(self, best: WordIds, position: Position, commit: bool) -> WordIds:
        """Return some guesses, and then all others that may be played, by their split scores."""
        options = self.lexicon.options(position, self.words, commit=commit)
        if len(best) == len(options):
            return best
        others = by_split_score(self.lexicon, position, options)
        return np.append(best, others[~np.isin(others, best)])

    def salt(self, *scope: Hashable) -> Hash:
        """Return the salt of tables that depend on the game, the probes and some other things."""
        return Hash(shared_graph.salt((type(self), self.lexicon.scope, self._pool, *scope)))

    def salt_of_turn(self, turn: int, listing: Hashable = None) -> Hash:
        """Return a salt for tables that also depend on the turn and the rules, as contenders do."""
        usual = int(self.team.salts[turn - 1, 0])
        return self.salt(usual, turn, self.lexicon.game.rules, listing)

    def salt_by_turn(self) -> None:
        """Give each turn its own salt."""
        for turn, salts in enumerate(self.team.salts, start=1):
            salts[:] = self.salt_of_turn(turn)

    def share(self, kernel: Callable[..., None], *arguments: Any, threads: int) -> None:
        """Call a kernel in each of some threads, with a turnstile and a room as well."""

        def job(_: int, turnstile: Turnstile) -> None:
            kernel(*arguments, turnstile, self.lexicon.room(len(self.terms)))

        in_threads(job, threads)


def one_by_one(
    guess_in: Callable[[Position, bool], int], stalled: Frontier, threads: int = 1
) -> Ints:
    """Return the guesses of a team of one, from a function of a position and whether it commits."""
    guesses = np.empty(len(stalled.agents), np.int64)
    positions = stalled.unpack()
    visits = stalled.positions[["first_visit", "commit"]].tolist()

    def choose(place: int) -> None:
        visit, commit = visits[place]
        guesses[visit] = guess_in(positions[place], commit)

    for_each(choose, range(len(positions)), threads)
    return guesses


class DescribingPolicy(Policy):
    """A policy that chooses from what it has added to the graph. It can score any listed guess."""

    plays_a_contender = False  # whether its own options are just those of `contenders.py`

    @abstractmethod
    def describe(self, graph: Graph, frontier: Frontier, threads: int) -> None:
        """Add each position's table, for as long as the graph has space."""

    @abstractmethod
    def scores_in(self, graph: Graph, frontier: Frontier) -> Scored:
        """Score the tables of positions that have one visit each."""

    def scored(self, frontier: Frontier, listing: Hashable, threads: int) -> Scored:
        """Score every option in positions of one turn, which have one visit each.

        The tables are kept, so `listing` must tell apart all ways of listing guesses.
        """
        turn = int(frontier.positions["turn"][0])
        frontier = frontier.copy()
        frontier.positions["salt"] = self.salt_of_turn(turn, listing)
        frontier.positions["signs"] = 0
        frontier.positions["in_full"] = True
        graph = shared_graph.with_space()
        self.describe(graph, frontier, threads)
        found = self.scores_in(graph, frontier)
        if found.counts.all():
            return found
        # The graph is full. An empty one may not hold them all either, but it holds any one.
        halves = np.array_split(np.arange(len(found.counts)), min(len(found.counts), 2))
        parts = [self.scored(frontier.part(half), listing, threads) for half in halves]
        return Scored(*map(np.concatenate, zip(*parts, strict=True)))

    def in_full(self, position: Position, commit: bool) -> tuple[Graph, Frontier]:
        """Describe a position with every option, in a graph of its own."""
        graph = Graph.for_one_position()
        frontier = Frontier.at(position, commit=commit)
        frontier.positions["in_full"] = True
        self.describe(graph, frontier, threads=1)
        return graph, frontier


class Weights(NamedTuple):
    """The genes of a team that plays the row with the highest weighted sum."""

    values: Floats  # by phase, agent and feature
    phases: Ints  # by turn
    commit_limits: Ints  # as in `Team`
    probe_pool: int | None = None  # how many words may be probes, if not all


class WeightedPolicy(DescribingPolicy):
    """The walk makes these agents' choices itself, from their weights and the tables."""

    def __init__(self, lexicon: Lexicon, weights: Weights, *scope: Hashable) -> None:
        """The `scope` is all that tables depend on besides the game and the family."""
        super().__init__(lexicon, weights.values.shape[1], weights.probe_pool)
        largest = np.abs(weights.values).max(axis=2, keepdims=True)
        self._largest = np.where(largest == 0, 1, largest)
        whole = self.whole_weights(weights.values / self._largest * WEIGHT_SCALE)
        self.weights = np.ascontiguousarray(whole).reshape(*whole.shape[:2], -1, whole.shape[-1])
        self.team = self.team._replace(
            commit_limits=weights.commit_limits,
            phases=weights.phases,
            weights=self.weights,
            signs=np.zeros(whole.shape[:2], np.int64),
            salts=np.full_like(self.team.salts, self.salt(*scope)),
        )

    @abstractmethod
    def whole_weights(self, scaled: Floats) -> Floats:
        """Return a whole number for each column, by phase and agent, so that scores tie exactly."""

    @abstractmethod
    def units(self, frontier: Frontier) -> Floats:
        """Return, for each position, the score of a feature of 1 under a gene of 1."""

    def choose(self, graph: Graph, stalled: Frontier, threads: int) -> Ints:
        """Add the tables."""
        self.describe(graph, stalled, threads if len(stalled.positions) > 1 else 1)
        return NO_GUESSES

    def scores_in(self, graph: Graph, frontier: Frontier) -> Scored:
        """Weigh the rows."""
        tables = Tables(graph, frontier)
        scores = np.empty(len(tables.guesses))
        team = self.team._replace(weights=self.weights)
        score_visits(team, graph, frontier, tables.records, scores, self.lexicon.room())
        return Scored(tables.guesses, scores, tables.counts)

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Explain the first agent's scores: each term is some columns times their weights."""
        graph, frontier = self.in_full(position, commit)
        table = Tables(graph, frontier)
        phase = self.team.phases[position.turn - 1]
        weights = weights_among.py_func(  # type: ignore[attr-defined]
            self.team.knots,
            self.weights[phase, 0],
            len(position.candidates),
            np.empty(self.weights.shape[-1]),
        )
        order = np.argsort(-table.scores(weights), kind="stable")
        to_genes = self._largest[phase, 0] / (self.units(frontier) * WEIGHT_SCALE)
        further = weights[len(self.terms) :]  # of a summed table
        terms = {}
        amounts = {}
        for term in dict.fromkeys(self.terms):
            in_term = np.array(self.terms) == term
            own = np.where(in_term, weights[: len(in_term)], 0)
            terms[term] = table.scores(np.append(own, further))[order] * to_genes
            first_column = np.arange(len(in_term)) == in_term.argmax()
            amounts[term] = np.abs(table.scores(np.append(first_column, further)))[order]
        return Ranking(
            self.followed_by_others(table.guesses[order], position, commit), terms, amounts
        )
