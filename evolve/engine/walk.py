"""The tree walk: all targets start at the root, and a whole team descends a turn at a time."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine.frontier import POSITION, Frontier, Position
from evolve.engine.kernels import splitting
from evolve.engine.kernels.splitting import CELLS, LOSSES, PROBES, Moves, Rules, Scratch
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.base import Policy, Ranking
from evolve.processes import available_threads
from evolve.progress import still_working
from evolve.wordle.boss import bucket_odds, check_boss_game
from evolve.wordle.feedback import MAX_TURNS
from evolve.wordle.targets import Targets

_AGENT_BITS, _GUESS_BITS = 20, 16
_MOST_TREE_THREADS = 4  # a single tree is mostly Python beyond that

Observer = Callable[[Frontier, Ints], None]


class Tree(NamedTuple):
    """One agent's game against each target."""

    paths: list[list[int]]  # the guesses in order, then the target if the game was lost
    chances: Floats  # that the lazy boss, if there is one, ends on each


class Tally(NamedTuple):
    """How a team's games went."""

    outcomes: (
        Floats  # by agent and group of targets: the wins on each turn, then the losses, by weight
    )
    probes: Floats  # by agent and group: the guesses that were not candidates
    openers: Ints


def count_outcomes(
    policy: Policy, groups: Sequence[Targets], *, boss: float | None = None, threads: int = 1
) -> Tally:
    """Play every agent against every group of targets.

    A `boss` hides among the first group, where a word counts for its chance of being the last.
    """
    ids = [policy.lexicon.ids(group.words) for group in groups]
    amounts = np.zeros(len(policy.lexicon.everything), np.int64)
    column = np.full(len(policy.lexicon.everything), splitting.NOT_A_TARGET)
    for place, group in enumerate(groups):
        column[ids[place]] = place
        amounts[ids[place]] = group.amounts
    walk = _Walk(policy, column, len(groups), boss, ids, amounts)
    counts, openers = walk.run(walk.root(policy.lexicon.answers), threads)
    cells = counts.reshape(policy.agents, len(groups), CELLS).astype(np.float64)
    if boss is not None:
        cells[:, 0] /= splitting.CERTAINTY
    return Tally(cells[:, :, : LOSSES + 1], cells[:, :, PROBES], openers)


def grow_trees(
    policy: Policy,
    targets: WordIds,
    *,
    boss: float | None = None,
    start: Position | None = None,
    threads: int | None = None,
) -> list[Tree]:
    """Play each agent against `targets`, from the root or from `start`."""
    policy = policy.starting_at(start or Position(1, policy.lexicon.answers), targets)
    column = np.full(len(policy.lexicon.everything), splitting.NOT_A_TARGET)
    column[targets] = np.arange(len(targets))
    walk = _Walk(policy, column, len(targets), boss, [targets])
    # The spare last row takes the words that are not targets.
    played = np.full((policy.agents, len(targets) + 1, MAX_TURNS), -1)
    root = walk.root(policy.lexicon.answers) if start is None else Frontier.at(start, policy.agents)

    def record(frontier: Frontier, guesses: Ints) -> None:
        spans = frontier.positions[["start", "end"]][frontier.visited()].tolist()
        for (first, end), agent, guess in zip(spans, frontier.agents, guesses, strict=True):
            played[agent, column[frontier.members[first:end]], frontier.turn - 1] = guess

    def describe() -> str:
        done = f"{(played[0, :-1] >= 0).sum():,} guesses in {len(targets):,} games"
        return f"the solver has played {done}{policy.whereabouts()}"

    with still_working(describe):
        tally, _ = walk.run(root, min(threads or available_threads(), _MOST_TREE_THREADS), record)
    chances = tally.reshape(policy.agents, len(targets), CELLS).sum(axis=2) / splitting.CERTAINTY
    return [
        Tree(list(map(_path, rows, targets.tolist())), own_chances)
        for rows, own_chances in zip(played.tolist(), chances, strict=True)
    ]


def _path(played: list[int], target: int) -> list[int]:
    """The walk settles a last candidate without playing it, so add that here."""
    path = [guess for guess in played if guess >= 0]
    return path if path[-1] == target else [*path, target]


def advise(policy: Policy, position: Position) -> Ranking:
    """Rank the guesses that a team of one would consider, with the one it plays first."""
    frontier, policy = (
        Frontier.at(position, 1),
        policy.starting_at(position, position.candidates[:0]),
    )
    walk = _Walk(policy, np.zeros(0, np.int64), 0, None, [])
    with still_working(lambda: f"the solver is still choosing{policy.whereabouts()}"):
        guesses, commit = walk.decide(frontier)
        ranking = policy.rank(position, bool(commit[0]))
    ranked = ranking.guesses
    if ranked[0] != guesses[0]:  # a rule chose, and not the scores
        return Ranking(np.concatenate([guesses.astype(np.uint16), ranked[ranked != guesses]]), {})
    return ranking


class _Walk:
    def __init__(
        self,
        policy: Policy,
        column: Ints,
        columns: int,
        boss: float | None,
        groups: Sequence[WordIds],
        amounts: Ints | None = None,
    ) -> None:
        self.policy = policy
        self.lexicon = lexicon = policy.lexicon
        self.cells = columns * CELLS
        kind, weights, words = _boss_rule(lexicon, boss, groups)
        self.rules = Rules(
            packed=lexicon.packed,
            is_answer=lexicon.is_answer,
            column=column,
            amounts=np.ones(len(column), np.int64) if amounts is None else amounts,
            weights=np.ones(len(column), np.int64) if lexicon.weights is None else lexicon.weights,
            length=lexicon.length,
            hard=lexicon.game.hard,
            obeys_forced_moves=policy.obeys_forced_moves,
            counts_probes=amounts is not None,
            boss=kind,
            boss_weights=weights,
            boss_words=words,
        )

    def new_tally(self) -> Ints:
        return np.zeros((self.policy.agents, self.cells), np.int64)

    def root(self, candidates: WordIds) -> Frontier:
        off_list = ~self.lexicon.is_answer
        needed = (off_list & (self.rules.column != splitting.NOT_A_TARGET)).any()
        reserve = self.lexicon.heaviest_first(self.lexicon.everything[off_list]) if needed else None
        return Frontier.at(Position(1, candidates), self.policy.agents, reserve)

    def run(
        self, root: Frontier, threads: int, see: Observer = lambda *_: None
    ) -> tuple[Ints, Ints]:
        """Play every game to its end, and return the tally and each agent's first guess.

        Threads share the root by agent, and the rest by position.
        """
        threads = threads if self.policy.thread_safe else 1

        def finish(frontier: Frontier) -> Ints:
            tally = self.new_tally()
            while len(frontier.positions):
                guesses, _ = self.decide(frontier)
                see(frontier, guesses)
                frontier = self.play(frontier, guesses, tally)
            return tally

        first = _in_threads(lambda part: self.decide(part)[0], root.shared_among(threads))
        see(root, guesses := np.concatenate(first))
        tally = self.new_tally()
        hands = _deal(self.play(root, guesses, tally), threads)
        return sum(_in_threads(finish, hands), tally), guesses

    def decide(self, frontier: Frontier) -> tuple[Ints, Bools]:
        """Choose under the rules that bind every solver, and say who had to play a candidate."""
        forced = (frontier.candidate_counts() <= 2) | (frontier.turn == MAX_TURNS)
        commit = np.repeat(forced, frontier.visit_counts()) | self.policy.commits(frontier)
        if frontier.turn == 1 and self.policy.opener is not None:
            return np.full(len(commit), self.policy.opener), commit
        guesses = self.policy.choose(frontier, commit)
        if self.policy.obeys_forced_moves and (weights := self.lexicon.weights) is not None:
            _play_heaviest(weights, frontier, forced, guesses)
        stuck = np.zeros_like(commit)
        if self.policy.obeys_forced_moves:
            splitting.find_stuck(self.rules, frontier, guesses, stuck)
        if stuck.any():
            again, visits = frontier.select(np.unique(frontier.visited()[stuck]))
            candidates = self.policy.choose(again, np.ones(len(visits), np.bool_))
            guesses[stuck] = candidates[stuck[visits]]
        return guesses, commit | stuck

    def play(self, frontier: Frontier, guesses: Ints, tally: Ints) -> Frontier:
        """Tally the games that end, and return the next turn."""
        moves = _distinct_moves(frontier, guesses)
        sizes = (frontier.positions["end"] - frontier.positions["start"])[moves.position]
        patterns = self.lexicon.pattern_count
        children = np.minimum(sizes // 2 if self.policy.obeys_forced_moves else sizes, patterns)
        after = Frontier(
            turn=frontier.turn + 1,
            positions=np.empty(children.sum(), POSITION),
            members=np.empty(sizes.sum(), np.uint16),
            agents=np.empty(children @ np.diff(moves.bounds), np.int64),
        )
        scratch = Scratch(
            member_patterns=np.empty(len(self.lexicon.everything), np.int64),
            sizes=np.zeros(patterns, np.int64),
            bucket_patterns=np.empty(patterns + 1, np.int64),
            bucket_ends=np.empty(patterns, np.int64),
            bucket_chances=np.zeros(patterns),
            pending=np.zeros(self.cells, np.int64),
            pending_cells=np.empty(self.cells + 1, np.int64),
            used=np.zeros(1, splitting.USED),
        )
        splitting.play_moves(self.rules, frontier, moves, scratch, after, tally)
        return after._replace(
            positions=after.positions[: scratch.used[0]["positions"]],
            agents=after.agents[: scratch.used[0]["visits"]],
        )


def _play_heaviest(weights: Ints, frontier: Frontier, forced: Bools, guesses: Ints) -> None:
    """Where only a candidate can be right, no lighter one can be."""
    heaviest = frontier.members[frontier.positions["start"]][frontier.visited()]
    lighter = forced[frontier.visited()] & (weights[guesses] < weights[heaviest])
    guesses[lighter] = heaviest[lighter]


def _boss_rule(
    lexicon: Lexicon, exponent: float | None, groups: Sequence[WordIds]
) -> tuple[int, Floats, Bools]:
    boss_words = np.zeros(len(lexicon.everything), np.bool_)
    if exponent is None:
        return splitting.NO_BOSS, np.zeros(0), boss_words
    check_boss_game(lexicon.game)
    boss_words[hidden := groups[0]] = True
    if exponent == math.inf:
        return splitting.LARGEST_BOSS, np.arange(len(hidden) + 1.0), boss_words
    return (
        splitting.WEIGHTED_BOSS,
        np.array(bucket_odds(range(len(hidden) + 1), exponent)),
        boss_words,
    )


def _distinct_moves(frontier: Frontier, guesses: Ints) -> Moves:
    """Group the agents that play the same word in the same position."""
    visits = (((frontier.visited() << _GUESS_BITS) | guesses) << _AGENT_BITS) | frontier.agents
    visits.sort()
    moves = visits >> _AGENT_BITS
    is_bound = np.ones(len(moves) + 1, np.bool_)
    is_bound[1:-1] = moves[1:] != moves[:-1]
    bounds = is_bound.nonzero()[0]
    moves = moves[bounds[:-1]]
    return Moves(
        position=moves >> _GUESS_BITS,
        guess=moves & (2**_GUESS_BITS - 1),
        bounds=bounds,
        agents=visits & (2**_AGENT_BITS - 1),
    )


def _deal(frontier: Frontier, hands: int) -> list[Frontier]:
    """Share out the positions, busiest first, so that each thread gets about as much work."""
    order = np.argsort(-frontier.candidate_counts() * frontier.visit_counts())
    seat = np.arange(len(order)) % (2 * hands)
    hand = np.minimum(seat, 2 * hands - 1 - seat)
    return [frontier.select(order[hand == place])[0] for place in range(hands)]


def _in_threads(work: Callable[[Frontier], Ints], parts: list[Frontier]) -> list[Ints]:
    """A lone part stays in the caller's thread, where Ctrl-C can reach it."""
    return list(_pool(len(parts)).map(work, parts)) if len(parts) > 1 else [work(parts[0])]


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, thread_name_prefix="evolve")


if hasattr(os, "register_at_fork"):  # a forked child has the pools but not their threads
    os.register_at_fork(after_in_child=_pool.cache_clear)
