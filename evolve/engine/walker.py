"""The tree walk itself: a whole team descends a turn at a time, choosing and then splitting."""

import math
from collections.abc import Callable

import numpy as np

from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine.kernels import splitting
from evolve.engine.kernels.sorting import new_buckets
from evolve.engine.kernels.splitting import NOT_A_TARGET, Moves, Scratch, WalkSetup
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy
from evolve.engine.positions import POSITION, Frontier, Position
from evolve.engine.threads import deal_agents, deal_positions, in_threads
from evolve.games.boss import bucket_odds, check_boss_game

_AGENT_BITS = 20
_GUESS_BITS = 16

Observer = Callable[[Frontier, Ints], None]  # is shown a frontier, and the guess of each visit


class Walker:
    """Plays a team against some targets, and tallies how the games end."""

    def __init__(
        self,
        policy: Policy,
        column: Ints,
        columns: int,
        *,
        amounts: Ints | None = None,
        boss: float | None = None,
        boss_words: WordIds | None = None,
        notes_endings: bool = False,
    ) -> None:
        """Prepare a walk.

        Args:
            policy: The team.
            column: By word, the column of the tally that takes its game, or NOT_A_TARGET.
            columns: How many columns the tally has.
            amounts: By word, what its game counts for. Without them each counts 1, and probes
                are not counted.
            boss: The exponent of the lazy boss, if it is the host.
            boss_words: The words that the boss may end on.
            notes_endings: Whether to fill `endings`, with how each agent's game on each word ends.
        """
        self._policy = policy
        self._lexicon = lexicon = policy.lexicon
        self._rules = rules = lexicon.game.rules
        self._tally_shape = (policy.agents, columns, rules.turns + splitting.EXTRA_CELLS)
        self._cells = columns * (rules.turns + splitting.EXTRA_CELLS)

        is_boss_word = np.zeros(len(lexicon.everything), np.bool_)
        if boss is not None:
            is_boss_word[boss_words] = True
        boss_kind, boss_weights = _boss_rule(lexicon, boss, int(is_boss_word.sum()))
        ones = np.ones(len(column), np.int64)
        self.endings = np.zeros((len(column) if notes_endings else 0, policy.agents), np.uint8)
        self._setup = WalkSetup(
            packed=lexicon.packed,
            is_answer=lexicon.is_answer,
            column=column,
            amounts=ones if amounts is None else amounts,
            weights=ones if lexicon.weights is None else lexicon.weights,
            length=lexicon.length,
            lookup=lexicon.table.lookup,
            turns=rules.turns,
            hard=rules.hard,
            obeys_forced_moves=policy.obeys_forced_moves,
            counts_probes=amounts is not None,
            boss=boss_kind,
            boss_weights=boss_weights,
            boss_words=is_boss_word,
            endings=self.endings,
        )

    def root(self) -> Frontier:
        """Return the first turn, with the words off the list in reserve if one is a target."""
        lexicon = self._lexicon
        off_list = ~lexicon.is_answer
        reserve = None
        if (off_list & (self._setup.column != NOT_A_TARGET)).any():
            reserve = lexicon.heaviest_first(lexicon.everything[off_list])
        return Frontier.at(Position(1, lexicon.answers), self._policy.agents, reserve)

    def run(
        self, root: Frontier, threads: int, see: Observer = lambda *_: None
    ) -> tuple[Ints, Ints]:
        """Play every game to its end. Return the tally, and each agent's first guess.

        The tally is by agent, column and cell. Threads share the root by agent, and the rest by
        position. Each keeps a tally of whole numbers, so their sum is the same however they share.
        """
        if not self._policy.thread_safe:
            threads = 1

        def open_with(frontier: Frontier) -> Ints:
            guesses, _ = self.decide(frontier)
            return guesses

        def finish(frontier: Frontier) -> Ints:
            tally = self._new_tally()
            while len(frontier.positions):
                guesses, _ = self.decide(frontier)
                see(frontier, guesses)
                frontier = self._play(frontier, guesses, tally)
            return tally

        openers = np.concatenate(in_threads(open_with, deal_agents(root, threads)))
        see(root, openers)
        total = self._new_tally()
        second_turn = self._play(root, openers, total)
        for tally in in_threads(finish, deal_positions(second_turn, threads)):
            total += tally
        return total.reshape(self._tally_shape), openers

    def decide(self, frontier: Frontier) -> tuple[Ints, Bools]:
        """Return each visit's guess, and whether it had to be a candidate.

        Two rules bind every policy that obeys forced moves. With two candidates or fewer, or on
        the last turn, it plays one of the heaviest. And it never plays a guess that tells nothing.
        """
        policy = self._policy
        forced = (frontier.candidate_counts() <= 2) | (frontier.turn == self._rules.turns)
        commit = np.repeat(forced, frontier.visit_counts()) | policy.commits(frontier)
        if self._rules.consistent and frontier.turn > 1:
            commit[:] = True  # a candidate fits every clue
        if frontier.turn == 1 and policy.opener is not None:
            return np.full(len(commit), policy.opener), commit
        guesses = policy.choose(frontier, commit)
        if not policy.obeys_forced_moves:
            return guesses, commit
        if self._lexicon.weights is not None:
            _play_heaviest(self._lexicon.weights, frontier, forced, guesses)
        stuck = self._replace_useless(frontier, guesses)
        return guesses, commit | stuck

    def _replace_useless(self, frontier: Frontier, guesses: Ints) -> Bools:
        """Put the best candidate in place of each guess that splits nothing, and say where."""
        stuck = np.zeros(len(guesses), np.bool_)
        splitting.find_stuck(self._setup, frontier, guesses, stuck)
        if stuck.any():
            again, visits = frontier.select(np.unique(frontier.visited()[stuck]))
            candidates = self._policy.choose(again, np.ones(len(visits), np.bool_))
            guesses[stuck] = candidates[stuck[visits]]
        return stuck

    def _new_tally(self) -> Ints:
        return np.zeros((self._policy.agents, self._cells), np.int64)

    def _play(self, frontier: Frontier, guesses: Ints, tally: Ints) -> Frontier:
        """Tally the games that end, and return the next turn."""
        moves = _distinct_moves(frontier, guesses)
        sizes = (frontier.positions["end"] - frontier.positions["start"])[moves.position]
        patterns = self._lexicon.pattern_count
        smallest_child = 2 if self._policy.obeys_forced_moves else 1
        most_children = np.minimum(sizes // smallest_child, patterns)
        after = Frontier(
            turn=frontier.turn + 1,
            positions=np.empty(most_children.sum(), POSITION),
            members=np.empty(sizes.sum(), np.uint16),
            agents=np.empty(most_children @ np.diff(moves.bounds), np.int64),
        )
        scratch = Scratch(
            buckets=new_buckets(
                patterns, self._lexicon.table.lookup, len(self._lexicon.everything)
            ),
            bucket_chances=np.zeros(patterns),
            pending=np.zeros(self._cells, np.int64),
            pending_cells=np.empty(self._cells + 1, np.int64),
            used=np.zeros(1, splitting.USED),
        )
        splitting.play_moves(self._setup, frontier, moves, scratch, after, tally)
        used = scratch.used[0]
        return after._replace(
            positions=after.positions[: used["positions"]], agents=after.agents[: used["visits"]]
        )


def _play_heaviest(weights: Ints, frontier: Frontier, forced: Bools, guesses: Ints) -> None:
    """In the `forced` positions, replace any guess that is lighter than the first candidate."""
    visited = frontier.visited()
    heaviest = frontier.members[frontier.positions["start"]][visited]
    lighter = forced[visited] & (weights[guesses] < weights[heaviest])
    guesses[lighter] = heaviest[lighter]


def _boss_rule(lexicon: Lexicon, exponent: float | None, words: int) -> tuple[int, Floats]:
    """Return the kind of boss, and its liking for a bucket of each size up to `words`."""
    if exponent is None:
        return splitting.NO_BOSS, np.zeros(0)
    check_boss_game(lexicon.game)
    sizes = range(words + 1)
    if exponent == math.inf:
        return splitting.LARGEST_BOSS, np.array(sizes, np.float64)
    return splitting.WEIGHTED_BOSS, np.array(bucket_odds(sizes, exponent))


def _distinct_moves(frontier: Frontier, guesses: Ints) -> Moves:
    """Group the agents that play the same word in the same position."""
    # With a visit's position, guess and agent packed into one number, a plain sort groups them.
    visits = (((frontier.visited() << _GUESS_BITS) | guesses) << _AGENT_BITS) | frontier.agents
    visits.sort()
    move_of_visit = visits >> _AGENT_BITS
    is_bound = np.ones(len(visits) + 1, np.bool_)
    is_bound[1:-1] = move_of_visit[1:] != move_of_visit[:-1]
    bounds = is_bound.nonzero()[0]
    moves = move_of_visit[bounds[:-1]]
    return Moves(
        position=moves >> _GUESS_BITS,
        guess=moves & (2**_GUESS_BITS - 1),
        bounds=bounds,
        agents=visits & (2**_AGENT_BITS - 1),
    )
