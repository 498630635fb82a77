"""The reference for best play: the exact cost of the most promising guesses in each position."""

import math
from functools import lru_cache

import numpy as np

from evolve.arrays import Bools, Ints
from evolve.engine.bucket_features import BucketFeatures, BucketSum
from evolve.engine.frontier import Frontier, Position
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy, Ranking
from evolve.wordle.feedback import MAX_TURNS, Clue, game_cost, tiles_of
from evolve.wordle.hard_mode import HardRule

BREADTH = 12
OPENER_BREADTH = 4  # each opener costs a whole search
_MOST_REMEMBERED = 300_000  # positions

_PROMISE = BucketFeatures(
    (BucketSum("buckets", lambda k, _: np.ones_like(k)), BucketSum("squares", lambda k, _: k * k))
)


class LookaheadPolicy(Policy):
    """Depth-first search with bounds. A cost is the sum of the candidates' final scores."""

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon, 1)
        self._solved = _memory(lexicon)

    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return each position's cheapest guess."""
        return np.array([self._solve(at)[1] for at in frontier.unpack(frontier.visited())])

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Order the guesses that the search tries by their exact cost."""
        tried = [guess for guess, _ in self._promising(position)]
        costs = np.array([self.cost_of(position, guess) for guess in tried])
        order = np.argsort(costs, kind="stable")
        return Ranking(np.array(tried, np.uint16)[order], {})

    def cost_of(self, position: Position, guess: int, limit: float = math.inf) -> float:
        """Return the cost of `guess` and a search after it, or infinity if not below `limit`."""
        children = self._children(position, guess)
        floors = [_floor(child.turn, len(child.candidates)) for child in children]
        won = len(position.candidates) - sum(len(child.candidates) for child in children)
        cost: float = won * position.turn + sum(floors)
        for child, floor in zip(children, floors, strict=True):
            if cost >= limit:
                break
            if len(child.candidates) > 2 and child.turn < MAX_TURNS:
                cost += self._solve(child)[0] - floor
        return cost if cost < limit else math.inf

    def _solve(self, position: Position) -> tuple[float, int]:
        key = (position.turn, position.candidates.tobytes(), position.greens, position.owed)
        if known := self._solved.get(key):
            return known
        best, best_guess = math.inf, -1
        for guess, floor in self._promising(position):
            if floor < best and (cost := self.cost_of(position, guess, best)) < best:
                best, best_guess = cost, guess
        if len(self._solved) >= _MOST_REMEMBERED:
            self._solved.clear()
        self._solved[key] = best, best_guess
        return best, best_guess

    def _promising(self, position: Position) -> list[tuple[int, float]]:
        """Return the guesses worth trying, in the tie rule's order, with floors of their costs."""
        lexicon, turn, candidates = self.lexicon, position.turn, position.candidates
        size = len(candidates)
        guesses = candidates
        buckets, squares = _PROMISE.measure(lexicon, position, candidates)
        # A candidate that leaves at most one pair cannot be beaten by a guess that cannot win.
        if turn < MAX_TURNS and buckets.max() < size - (turn < MAX_TURNS - 1):
            legal = lexicon.legal(lexicon.everything, position.greens, position.owed)
            measured = _PROMISE.measure(lexicon, position, legal)
            useful = (measured[0] > 1) & (measured[0] >= buckets.max() * 0.7)
            useful[legal.searchsorted(candidates)] = False
            guesses = np.concatenate([candidates, legal[useful]])
            buckets, squares = np.hstack([[buckets, squares], measured[:, useful]])
        # At best one word of each bucket falls next turn, and the others the turn after.
        floors = size * (turn + 2) - buckets - (np.arange(len(guesses)) < size)
        breadth = OPENER_BREADTH if turn == 1 else BREADTH
        best = np.sort(np.argsort(floors + squares / size / 2, kind="stable")[:breadth])
        return list(zip(guesses[best].tolist(), floors[best].tolist(), strict=True))

    def _children(self, position: Position, guess: int) -> list[Position]:
        lexicon = self.lexicon
        patterns = lexicon.patterns_of(lexicon.game.guesses[guess], position.candidates)
        buckets: dict[int, list[int]] = {}
        for word, number in zip(position.candidates.tolist(), patterns.tolist(), strict=True):
            if word != guess:
                buckets.setdefault(number, []).append(word)
        return [
            Position(position.turn + 1, np.array(words, np.uint16), *self._rule(guess, number))
            for number, words in sorted(buckets.items(), key=lambda item: -len(item[1]))
        ]

    def _rule(self, guess: int, pattern: int) -> tuple[int, int]:
        game = self.lexicon.game
        if not game.hard:
            return 0, 0
        clue = Clue(game.guesses[guess], tiles_of(pattern, self.lexicon.length))
        return self.lexicon.pack_rule(HardRule.after([clue]))


@lru_cache(maxsize=2)
def _memory(lexicon: Lexicon) -> dict[tuple[int, bytes, int, int], tuple[float, int]]:
    """Solved positions outlive a policy, so that only a dialogue's first hint is slow."""
    return {}


def _floor(turn: int, size: int) -> int:
    """One word now and the rest next turn: exact for two words or the last turn."""
    return game_cost(turn) + (size - 1) * game_cost(turn + 1)
