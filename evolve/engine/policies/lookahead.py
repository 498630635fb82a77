"""The reference for best play: the exact cost of each position's best-splitting guesses."""

import math
from functools import lru_cache

import numpy as np

from evolve.arrays import Bools, Ints, Records
from evolve.engine.frontier import Frontier, Position
from evolve.engine.kernels import lookahead, screening
from evolve.engine.kernels.lookahead import Search, Stack
from evolve.engine.kernels.sorting import new_buckets
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.base import Policy, Ranking
from evolve.errors import EvolveError

BREADTH = 12  # guesses tried in each position
MAX_BREADTH = 1000
_REMEMBERED = 2**20  # positions
_EFFORT = 50_000  # between two looks at the keyboard: about a tenth of a second


class LookaheadPolicy(Policy):
    """Searches each position to the end of the game."""

    def __init__(self, lexicon: Lexicon, breadth: int = BREADTH) -> None:
        super().__init__(lexicon, 1)
        if not 1 <= breadth <= MAX_BREADTH:
            raise EvolveError(f"the breadth of search must be 1 to {MAX_BREADTH:,}, not {breadth}")
        self._breadth = breadth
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
        solver = _Solver(self.lexicon, self._breadth, positions, exhaustive=False)
        self._latest = solver
        return np.array([solver.solve(at).frames[0]["best_guess"] for at in positions])

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Order the guesses that the search tries by their exact cost."""
        solver = _Solver(self.lexicon, self._breadth, [position], exhaustive=True)
        self._latest = solver
        stack = solver.solve(position)
        order = np.argsort(stack.root_costs[: stack.frames[0]["to_try"]], kind="stable")
        return Ranking(stack.guesses[0, order].astype(np.uint16), {})


class _Solver:
    """Working space for solving some positions, one after another.

    An `exhaustive` one finds the cost of every guess at the root, and not only of the best.
    """

    def __init__(
        self, lexicon: Lexicon, breadth: int, positions: list[Position], *, exhaustive: bool
    ) -> None:
        rules = lexicon.game.rules
        words = lexicon.kernel_words(np.concatenate([at.candidates for at in positions]))
        self._search = Search(
            words=words,
            hard=rules.hard,
            consistent=rules.consistent,
            turns=rules.turns,
            costs=np.array([rules.cost(guesses) for guesses in range(rules.turns + 3)]),
            breadth=breadth,
            opener_breadth=math.ceil(breadth / 3),  # each opener costs a whole search
            memory=_memory(lexicon, breadth),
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
            root_costs=np.empty(breadth if exhaustive else 0, np.int64),
            buckets=new_buckets(lexicon.pattern_count, lexicon.table.lookup, most),
        )

    def solve(self, position: Position) -> Stack:
        """Search a position, and return the stack, whose frame 0 has the answer."""
        stack = self.stack
        root = self.stack.frames[0]
        root["turn"] = position.turn
        root["end"] = len(position.candidates)
        root["greens"] = position.greens
        root["required"] = position.required
        stack.members[0, : len(position.candidates)] = position.candidates
        stack.depth[0] = lookahead.NOT_STARTED
        while not lookahead.continue_search(self._search, stack, self._screen, _EFFORT):
            pass  # each pause lets Python see a Ctrl-C
        return stack


@lru_cache(maxsize=2)
def _memory(lexicon: Lexicon, breadth: int) -> Records:
    """Solved positions outlive a policy, so that only a dialogue's first hint is slow.

    Their costs depend on the rules. A lexicon is of one game, so its rules are in the key.
    """
    return np.zeros(_REMEMBERED, lookahead.MEMORY)
