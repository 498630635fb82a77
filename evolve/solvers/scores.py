"""Playing a solver against a set of targets, and what it scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from evolve.arrays import Floats, Ints
from evolve.engine.walk import grow_trees
from evolve.solvers.solver import Solver
from evolve.wordle.boss import check_boss_game
from evolve.wordle.feedback import LOSS_COST, MAX_TURNS, game_cost
from evolve.wordle.game import Game
from evolve.wordle.targets import Targets

# Proven by Alex Selby, and by Bertsimas and Paskov; by (lists, hard mode). In hard mode these are
# the best only among strategies that never lose: with a loss at 8, a lower total is possible.
OPTIMAL_TOTALS: Mapping[tuple[str | None, bool], int] = {
    ("original", False): 7920,
    ("original", True): 8122,
    ("nyt", False): 7883,
    ("nyt", True): 8097,
}


@dataclass(frozen=True, eq=False)
class Score:
    """A solver's games. A loss costs 8. With weights or a boss, counts are expectations."""

    solver: str
    targets: Targets = field(repr=False)
    paths: dict[str, list[str]] = field(repr=False)  # a lost game is six guesses, then the target
    chances: Floats | None = field(default=None, repr=False)  # of each target, if they differ

    @property
    def opener(self) -> str:
        """The first guess."""
        return next(iter(self.paths.values()))[0]

    @property
    def games(self) -> int:
        """The number of targets, with repeats."""
        return self.targets.games

    @cached_property
    def costs(self) -> Ints:
        """What each game cost, in the order of `paths`."""
        return np.array([game_cost(len(path)) for path in self.paths.values()])

    @property
    def shares(self) -> Floats | Ints:
        """What each game adds to the total."""
        return self.costs if self.chances is None else self.costs * self.chances * self.games

    @property
    def total(self) -> float:
        """The cost of all games."""
        return self._sum(self.costs)

    @property
    def mean(self) -> float:
        """The cost of a game, losses included."""
        return self.total / self.games

    @property
    def losses(self) -> float:
        """The number of games lost."""
        return self._sum(1 * (self.costs == LOSS_COST))

    @property
    def solve_rate(self) -> float:
        """The share of games won."""
        return 1 - self.losses / self.games

    @property
    def histogram(self) -> list[float]:
        """The number of wins on each of the six turns."""
        return [self._sum(1 * (self.costs == turn)) for turn in range(1, MAX_TURNS + 1)]

    @property
    def worst(self) -> int:
        """The highest cost of a game that can happen."""
        return max(self._possible_costs().values())

    @property
    def lost_words(self) -> list[str]:
        """The targets of the games that can be lost."""
        return [word for word, cost in self._possible_costs().items() if cost == LOSS_COST]

    def as_dict(self) -> dict[str, Any]:
        """Return the figures, without the games, ready for JSON."""
        keys = "solver opener games total mean losses solve_rate worst histogram lost_words"
        return {key: getattr(self, key) for key in keys.split()}

    def _sum(self, values: Ints) -> float:
        if self.chances is None:
            return int(values.sum())
        return round(float((values * self.chances).sum()) * self.games, 8)

    def _possible_costs(self) -> dict[str, int]:
        games = enumerate(zip(self.paths, self.costs.tolist(), strict=True))
        return {
            word: cost for at, (word, cost) in games if self.chances is None or self.chances[at]
        }


def play(
    solver: Solver,
    game: Game,
    targets: Targets | Sequence[str] | None = None,
    boss: float | None = None,
    threads: int | None = None,
) -> Score:
    """Play every target, by default the answers, or play a boss that hides among them."""
    if not isinstance(targets, Targets):
        targets = Targets.once_each(game, game.answers if targets is None else targets)
    if boss is not None:
        check_boss_game(game)
    policy = solver.policy(game)
    (tree,) = grow_trees(policy, policy.lexicon.ids(targets.words), boss=boss, threads=threads)
    paths = ([game.guesses[word] for word in path] for path in tree.paths)
    chances = None
    if boss is not None:
        chances = tree.chances
    elif set(targets.amounts) != {1}:
        chances = np.array(targets.amounts) / sum(targets.amounts)
    return Score(solver.name, targets, dict(zip(targets.words, paths, strict=True)), chances)


def optimal_total(game: Game) -> int | None:
    """Return the least total of a strategy that never loses, where that has been proven."""
    return OPTIMAL_TOTALS.get((game.lists, game.hard))
