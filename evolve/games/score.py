"""The figures of a set of games: of one solver, or of every agent of a team at once."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evolve.arrays import Floats
from evolve.games.rules import Rules


@dataclass(frozen=True, eq=False)
class Score:
    """How some games ended. For a team, `ends` has a row an agent and each figure is an array.

    With ends [0, 1, 2, 0, 0, 0, 1], one game was won on turn 2, two on turn 3 and one was lost.
    The `whole` is then 4, and the mean (2 + 3 + 3 + 8) / 4.
    """

    rules: Rules = field(repr=False)
    ends: Floats = field(repr=False)  # the wins on each turn, then the losses
    whole: float = field(repr=False)  # their sum: a count of games, a total weight, or certainty
    games: int = field(repr=False)
    # The guesses that could not have been the answer, in the units of `whole`, if counted.
    probes: Any = field(default=None, repr=False, kw_only=True)

    @property
    def mean(self) -> Any:
        """The cost of a game, losses included."""
        return self.mean_with(self.rules.loss_cost)

    def mean_with(self, loss_cost: float) -> Any:
        """Return the cost of a game if a loss costs that much."""
        return self._cost_of_all(loss_cost) / self.whole

    @property
    def losses(self) -> Any:
        """The games that were lost, or the number to expect."""
        return self._reported(self.ends[..., -1] * (self.games / self.whole))

    @property
    def solve_rate(self) -> Any:
        """The share of games won."""
        return 1 - self._reported(self.ends[..., -1]) / self.whole

    @property
    def worst(self) -> Any:
        """The highest cost of a game that can happen."""
        return np.where(self.ends > 0, self._costs(self.rules.loss_cost), 0).max(axis=-1)

    @property
    def probe_share(self) -> Any:
        """The share of guesses that were probes."""
        guesses = self._cost_of_all(loss_cost=self.rules.turns)
        return self.probes / guesses

    def share_won_on(self, turn: int) -> Any:
        """Return the share of games won on a turn."""
        return self.ends[..., turn - 1] / self.whole

    def _costs(self, loss_cost: float) -> Floats:
        return np.array([*self.rules.every_turn, loss_cost], np.float64)

    def _cost_of_all(self, loss_cost: float) -> Any:
        return self._reported((self.ends * self._costs(loss_cost)).sum(axis=-1))

    def _reported(self, amount: Any) -> Any:
        """A search needs every bit of an amount. A subclass may round it for people."""
        return amount
