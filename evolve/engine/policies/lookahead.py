"""Looking ahead with each position's best-splitting guesses, for fewest turns or losses."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from evolve.arrays import Bools, Floats, Ints, Records, WordIds
from evolve.engine import lookahead, screening
from evolve.engine.kernels.sorting import new_buckets
from evolve.engine.lexicon import Lexicon
from evolve.engine.lookahead import Search, Stack
from evolve.engine.policy import Policy, Ranking
from evolve.engine.positions import Frontier, Position
from evolve.errors import EvolveError
from evolve.games.game import Game
from evolve.games.rules import Rules

BREADTH = 12  # guesses tried in each position
MAX_BREADTH = 1000
# The most candidates whose chance of losing is quick to find. A search stops at a sure win, so it
# is slowest where those are rare, as in hard mode with weights.
_MOST_AT_RISK = 400
_MOST_IN_WEIGHTED_HARD_MODE = 150
_MOST_FOR_AN_OPENER = 3000
_REMEMBERED = 2**20  # positions
_EFFORT = 50_000  # between two looks at the keyboard: about a tenth of a second


class LookaheadPolicy(Policy):
    """Searches each position to the end of the game."""

    def __init__(self, lexicon: Lexicon, breadth: int = BREADTH) -> None:
        super().__init__(lexicon, 1)
        if not 1 <= breadth <= MAX_BREADTH:
            raise EvolveError(f"the breadth of search must be 1 to {MAX_BREADTH:,}, not {breadth}")
        self._breadth = breadth
        rules = lexicon.game.rules
        self._costs = tuple(rules.cost(guesses) for guesses in range(rules.turns + 3))
        self._latest: _Solver | None = None

    def whereabouts(self) -> str:
        """Say which guess of which turn is being tried."""
        if self._latest is None:
            return ""
        root = self._latest.stack.frames[0]
        if not root["children"]:
            return ""
        guess = f"guess {root['tried']} of {root['to_try']} on turn {root['turn']}"
        return f", and is trying {guess}, at bucket {root['child']} of {root['children']}"

    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return each position's cheapest guess."""
        positions = frontier.unpack(frontier.visited())
        solver = _Solver(self.lexicon, self._breadth, self._costs, positions)
        self._latest = solver
        return np.array([solver.best_guess(position) for position in positions])

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Order the guesses that the search tries by their exact cost."""
        solver = _Solver(self.lexicon, self._breadth, self._costs, [position])
        self._latest = solver
        guesses, costs = solver.costs_in(position)
        return Ranking(guesses[np.argsort(costs, kind="stable")], {})


def can_find_risks(game: Game, position: Position) -> bool:
    """Say whether a position is small enough for `Risks` to be quick."""
    most = _MOST_AT_RISK
    if game.hard and game.weights:
        most = _MOST_IN_WEIGHTED_HARD_MODE
    elif position.turn == 1 and game.is_like_wordle and not game.weights:
        # On its own game, hard-safe never loses, but by some guesses that this search leaves out.
        is_its_own_game = game.lists == "original" and game.rules == Rules(hard=True)
        most = 0 if is_its_own_game else _MOST_FOR_AN_OPENER
    return len(position.candidates) <= most


class Risks:
    """The chances of losing in some positions, with the best play that looking ahead finds."""

    def __init__(self, lexicon: Lexicon, positions: list[Position]) -> None:
        turns = lexicon.game.rules.turns
        costs = tuple(int(guesses > turns) for guesses in range(turns + 3))
        self._lexicon = lexicon
        self._solver = _Solver(lexicon, BREADTH, costs, positions)

    def after(self, position: Position, guesses: WordIds) -> Floats:
        """Return the chance of losing after each of some guesses."""
        batches = np.split(guesses, range(BREADTH, len(guesses), BREADTH))
        lost = [self._solver.costs_in(position, batch)[1] for batch in batches]
        weights = self._lexicon.weights
        whole = len(position.candidates) if weights is None else weights[position.candidates].sum()
        return np.concatenate(lost) / whole

    def safest(self, position: Position) -> int:
        """Return the guess that is least likely to lose, of those that the look-ahead tries."""
        return self._solver.best_guess(position)


class _Solver:
    """Working space for solving some positions, one after another.

    `costs` are those of a game, by the guesses that it needs: see `Search`.
    """

    def __init__(
        self, lexicon: Lexicon, breadth: int, costs: tuple[int, ...], positions: list[Position]
    ) -> None:
        rules = lexicon.game.rules
        words = lexicon.kernel_words(np.concatenate([at.candidates for at in positions]))
        self._search = Search(
            words=words,
            hard=rules.hard,
            consistent=rules.consistent,
            turns=rules.turns,
            costs=np.array(costs),
            breadth=breadth,
            opener_breadth=math.ceil(breadth / 3),  # each opener costs a whole search
            memory=_memory(lexicon, breadth, costs),
        )
        most = max(len(at.candidates) for at in positions)
        depths = rules.turns + 1
        self._screen = screening.new_scratch(words, lexicon.pattern_count, breadth, most)
        self.stack = Stack(
            frames=np.zeros(depths, lookahead.FRAME),
            members=np.empty((depths, most), np.uint16),
            guesses=np.empty((depths, breadth), np.int64),
            floors=np.empty((depths, breadth), np.int64),
            children=np.empty((depths, lexicon.pattern_count), lookahead.CHILD),
            depth=np.empty(1, np.int64),
            root_costs=np.empty(0, np.int64),
            buckets=new_buckets(lexicon.pattern_count, lexicon.table.lookup, most),
        )

    def best_guess(self, position: Position) -> int:
        """Return a position's cheapest guess."""
        root = self._begin(position)
        self._finish(self.stack)
        return int(root["best_guess"])

    def costs_in(self, position: Position, guesses: WordIds | None = None) -> tuple[WordIds, Ints]:
        """Return some guesses, by default those that the search would try, and each one's cost."""
        root = self._begin(position)
        stack = self.stack._replace(root_costs=np.empty(self._search.breadth, np.int64))
        if guesses is not None:  # as if the search had opened the position, and listed these
            stack.guesses[0, : len(guesses)] = guesses
            root["to_try"] = len(guesses)
            root["best"] = lookahead.UNSOLVED
            stack.depth[0] = 0
        self._finish(stack)
        count = root["to_try"]
        return stack.guesses[0, :count].astype(np.uint16), stack.root_costs[:count]

    def _begin(self, position: Position) -> Any:
        """Put a position at the bottom of the stack, and return its frame."""
        stack = self.stack
        stack.frames[0] = 0
        root = stack.frames[0]
        root["turn"] = position.turn
        root["end"] = len(position.candidates)
        root["greens"] = position.greens
        root["required"] = position.required
        stack.members[0, : len(position.candidates)] = position.candidates
        stack.depth[0] = lookahead.NOT_STARTED
        return root

    def _finish(self, stack: Stack) -> None:
        while not lookahead.continue_search(self._search, stack, self._screen, _EFFORT):
            pass  # each pause lets Python see a Ctrl-C


@lru_cache(maxsize=4)
def _memory(lexicon: Lexicon, breadth: int, costs: tuple[int, ...]) -> Records:
    """Solved positions outlive a policy, so that only a dialogue's first hint is slow."""
    return np.zeros(_REMEMBERED, lookahead.MEMORY)
