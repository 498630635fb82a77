"""Playing a solver against a set of targets, and what it scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np

from evolve.arrays import Floats, Ints
from evolve.engine.playing import grow_trees
from evolve.games.game import Game
from evolve.games.hosts import check_boss_game
from evolve.games.relatives import usual_rules
from evolve.games.rules import WORDLE, Rules
from evolve.games.score import Score
from evolve.games.targets import Targets
from evolve.runs.solvers.solver import Solver

# Wordle's were proven by Alex Selby, and by Bertsimas and Paskov; results/records.csv has the other
# sources. In hard mode these are the best only among strategies that never lose: with a loss at 8,
# a lower total is possible.
OPTIMAL_TOTALS: Mapping[tuple[str | None, Rules], int] = {
    ("original", WORDLE): 7920,
    ("original", Rules(hard=True)): 8122,
    ("nyt", WORDLE): 7883,
    ("nyt", Rules(hard=True)): 8097,
    ("mastermind-4x6", usual_rules("mastermind-4x6")): 5625,
    ("mastermind-4x7", usual_rules("mastermind-4x7")): 11228,
    ("bulls-and-cows", usual_rules("bulls-and-cows")): 26274,
}
_UNPROVEN_TOTALS = {  # the least that we know of, with no loss, under each game's usual rules
    "dictionary": 52896,
    "mastermind-4x8": 20471,
    "mastermind-5x8": 178383,
    "mini-nerdle": 544,
    "nerdle": 53512,
    "primel": 28981,
}
_FIGURES = (
    "solver",
    "opener",
    "games",
    "total",
    "mean",
    "losses",
    "solve_rate",
    "worst",
    "histogram",
    "lost_words",
)


@dataclass(frozen=True, eq=False)
class SolverScore(Score):
    """One solver's score, with its games. With weights or a boss, counts are expectations."""

    solver: str
    targets: Targets = field(repr=False)
    paths: dict[str, list[str]] = field(repr=False)  # a lost game's guesses, then its target
    chances: Floats | None = field(repr=False)  # of each target, if they differ
    openers_tried: int = 0  # how many it played out to choose its own, if any
    positions_opened: int = 0  # by looking ahead

    @classmethod
    def of(
        cls,
        solver: str,
        rules: Rules,
        targets: Targets,
        paths: list[list[str]],
        chances: Floats | None = None,
    ) -> Self:
        """Return the score of a path for each target."""
        ends = [min(len(path) - 1, rules.turns) for path in paths]
        amounts = None if chances is None else chances * targets.games
        counts = np.bincount(ends, amounts, minlength=rules.turns + 1).astype(np.float64)
        by_target = dict(zip(targets.words, paths, strict=True))
        return cls(rules, counts, targets.games, targets.games, solver, targets, by_target, chances)

    @property
    def opener(self) -> str:
        """The first guess."""
        return next(iter(self.paths.values()))[0]

    @cached_property
    def costs(self) -> Ints:
        """What each game cost, in the order of `paths`."""
        return np.array([self.rules.cost(len(path)) for path in self.paths.values()])

    @property
    def shares(self) -> Floats | Ints:
        """What each game adds to the total."""
        return self.costs if self.chances is None else self.costs * self.chances * self.games

    @property
    def total(self) -> float:
        """The cost of all games."""
        total: float = self._cost_of_all(self.rules.loss_cost)
        return total

    @property
    def histogram(self) -> list[float]:
        """The number of wins on each turn."""
        return [self._reported(wins) for wins in self.ends[:-1]]

    @property
    def worst(self) -> int:
        """The highest cost of a game that can happen."""
        return int(super().worst)

    @property
    def lost_words(self) -> list[str]:
        """The targets of the games that can be lost."""
        is_lost = self.costs == self.rules.loss_cost
        if self.chances is not None:
            is_lost &= self.chances > 0
        return list(compress(self.paths, is_lost))

    def as_dict(self) -> dict[str, Any]:
        """Return the figures, without the games, ready for JSON."""
        played_out = ["openers_tried"] if self.openers_tried else []
        return {key: getattr(self, key) for key in (*_FIGURES, *played_out)}

    def _reported(self, amount: Any) -> float:
        return int(amount) if self.chances is None else round(float(amount), 8)


def play(
    solver: Solver,
    game: Game,
    targets: Targets | Sequence[str] | None = None,
    boss: float | None = None,
    threads: int | None = None,
) -> SolverScore:
    """Play every target, by default the answers, or play a boss that hides among them."""
    if not isinstance(targets, Targets):
        targets = Targets.once_each(game, game.answers if targets is None else targets)
    if boss is not None:
        check_boss_game(game)
    policy = solver.policy(game)
    (tree,) = grow_trees(policy, policy.lexicon.ids(targets.words), boss=boss, threads=threads)
    paths = [[game.guesses[word] for word in path] for path in tree.paths]
    chances = None
    if boss is not None:
        chances = tree.chances
    elif set(targets.amounts) != {1}:
        chances = np.array(targets.amounts) / sum(targets.amounts)
    score = SolverScore.of(solver.name, game.rules, targets, paths, chances)
    return replace(
        score, openers_tried=policy.openers_tried, positions_opened=policy.positions_opened
    )


def optimal_total(game: Game) -> int | None:
    """Return the least total of a strategy that never loses, where that has been proven."""
    return OPTIMAL_TOTALS.get((game.lists, game.rules))


def best_known_total(game: Game) -> int | None:
    """Return the same, or else the least that anybody is known to have reached."""
    is_usual = game.lists in _UNPROVEN_TOTALS and game.rules == usual_rules(game.lists)
    return _UNPROVEN_TOTALS[str(game.lists)] if is_usual else optimal_total(game)
