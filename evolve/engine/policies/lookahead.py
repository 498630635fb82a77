"""The reference for best play: the exact cost of the most promising guesses in each position."""

from functools import lru_cache

import numpy as np

from evolve.arrays import Bools, Ints, Records
from evolve.engine.frontier import Frontier, Position
from evolve.engine.kernels import deepening, promise
from evolve.engine.kernels.deepening import Search, Stack
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.base import Policy, Ranking
from evolve.errors import EvolveError
from evolve.wordle.feedback import MAX_TURNS

BREADTH = 12
MAX_BREADTH = 1000
_REMEMBERED = 2**20  # positions
_EFFORT = 50_000  # between two looks at the keyboard: about a tenth of a second


class LookaheadPolicy(Policy):
    """Searches each position to the end of the game."""

    def __init__(self, lexicon: Lexicon, breadth: int = BREADTH) -> None:
        super().__init__(lexicon, 1)
        if not 1 <= breadth <= MAX_BREADTH:
            raise EvolveError(f"the breadth of search must be 1 to {MAX_BREADTH:,}, not {breadth}")
        self._breadth, self._latest = breadth, list[_Solver]()

    def whereabouts(self) -> str:
        """Say which guess of which turn is being tried."""
        for root in (solver.stack.frames[0] for solver in self._latest):
            if root["children"]:
                guess = f"guess {root['tried']} of {root['to_try']} on turn {root['turn']}"
                return f", and is trying {guess}, at bucket {root['child']} of {root['children']}"
        return ""

    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return each position's cheapest guess."""
        positions = frontier.unpack(frontier.visited())
        solver = _Solver(self.lexicon, self._breadth, positions, exhaustive=False)
        self._latest = [solver]
        return np.array([solver.solve(at).frames[0]["best_guess"] for at in positions])

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Order the guesses that the search tries by their exact cost."""
        solver = _Solver(self.lexicon, self._breadth, [position], exhaustive=True)
        self._latest, stack = [solver], solver.stack
        solver.solve(position)
        order = np.argsort(stack.root_costs[: stack.frames[0]["to_try"]], kind="stable")
        return Ranking(stack.guesses[0, order].astype(np.uint16), {})


class _Solver:
    """Working space for solving some positions, one after another."""

    def __init__(
        self, lexicon: Lexicon, breadth: int, positions: list[Position], *, exhaustive: bool
    ) -> None:
        words = lexicon.kernel_words(np.concatenate([at.candidates for at in positions]))
        openers = -(-breadth // 3)  # each costs a whole search
        self._search = Search(words, lexicon.game.hard, breadth, openers, _memory(lexicon, breadth))
        most, depths = max(len(at.candidates) for at in positions), MAX_TURNS + 1
        self._ranking = promise.new_scratch(words, lexicon.pattern_count, breadth, most)
        self.stack = Stack(
            frames=np.zeros(depths, deepening.FRAME),
            members=np.empty((depths, most), np.uint16),
            guesses=np.empty((depths, breadth), np.int64),
            floors=np.empty((depths, breadth), np.int64),
            children=np.empty((depths, lexicon.pattern_count), deepening.CHILD),
            depth=np.empty(1, np.int64),
            root_costs=np.empty(breadth * exhaustive, np.int64),
            patterns=np.empty(most, np.int64),
            counts=np.zeros(lexicon.pattern_count, np.int64),
        )

    def solve(self, position: Position) -> Stack:
        stack, root = self.stack, self.stack.frames[0]
        root["turn"], root["end"] = position.turn, len(position.candidates)
        root["greens"], root["required"] = position.greens, position.required
        stack.members[0, : len(position.candidates)], stack.depth[0] = position.candidates, -1
        while not deepening.deepen(self._search, stack, self._ranking, _EFFORT):
            pass
        return stack


@lru_cache(maxsize=2)
def _memory(lexicon: Lexicon, breadth: int) -> Records:
    """Solved positions outlive a policy, so that only a dialogue's first hint is slow."""
    return np.zeros(_REMEMBERED, deepening.MEMORY)
