"""What is measured of each agent. A new measure is one entry in `MEASURES`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.arrays import Floats
from evolve.errors import EvolveError, unknown
from evolve.search.tasks import Task
from evolve.wordle.feedback import MAX_TURNS, game_cost

# The cost of a win on each turn and then of a loss, and the guesses that each takes.
_COSTS = np.array([game_cost(guesses) for guesses in range(1, MAX_TURNS + 2)], np.float64)
_GUESSES = np.minimum(np.arange(1, MAX_TURNS + 2), MAX_TURNS)
_LOSS = MAX_TURNS


class Better(IntEnum):
    """Which way a measure is better. A behaviour is neither."""

    LOWER = -1
    NEITHER = 0
    HIGHER = 1


class Measures(dict[str, Any]):
    """One agent's measures, as `measures["mean"]` or `measures.mean`."""

    __slots__ = ()

    def __missing__(self, key: str | int) -> Any:
        if isinstance(key, int):  # the first five may also be read by place
            return list(self.values())[key]
        raise KeyError(unknown("measure", key, self))

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(unknown("measure", name, self))
        return self[name]


class Played(NamedTuple):
    """How a team did on one task. Counts are weights or the boss's chances, and sum to `games`."""

    task: Task
    games: int
    outcomes: Floats  # by agent: the wins on each turn, then the losses
    probes: Floats
    openers: NDArray[np.str_]

    def mean(self, loss_penalty: float = _COSTS[_LOSS]) -> Floats:
        """Return each agent's mean cost."""
        costs = np.append(_COSTS[:_LOSS], loss_penalty)
        means: Floats = (self.outcomes * costs).sum(axis=1) / self.games
        return means

    def solve_rate(self) -> Floats:
        """Return the share of games that each agent won."""
        return 1 - self.outcomes[:, _LOSS] / self.games

    def losses(self) -> Floats:
        """Return the games that each agent lost, or should expect to."""
        return self.outcomes[:, _LOSS] * (self.task.targets.games / self.games)

    def worst(self) -> Floats:
        """Return the cost of each agent's worst game."""
        worst: Floats = ((self.outcomes > 0) * _COSTS).max(axis=1)
        return worst

    def won_in(self, turn: int) -> Floats:
        """Return the share of games won on a turn."""
        return self.outcomes[:, turn - 1] / self.games

    def probe_share(self) -> Floats:
        """Return the share of guesses that were not candidates."""
        shares: Floats = self.probes / (self.outcomes * _GUESSES).sum(axis=1)
        return shares


@dataclass(frozen=True)
class Results:
    """How a team did on every task."""

    played: Sequence[Played]
    loss_penalty: float
    genomes: Sequence[Any] | None = None  # a baseline has none

    def cost(self) -> Floats:
        """Return the mean cost over all tasks, by their shares."""
        parts = (p.mean(self.loss_penalty) * (p.task.share * p.task.part) for p in self.played)
        return sum(parts, np.zeros(1))

    def each(self, read: Callable[[Played], Floats], human: bool = False) -> Floats:
        """Return a row for each task of answers, or each of human targets."""
        return np.array([read(played) for played in self.played if played.task.human == human])

    def pooled(self, read: Callable[[Played], Floats], human: bool = False) -> Floats:
        """Return the average of `each` by the games' shares; NaN if there is no such task."""
        shares = np.array([p.task.share for p in self.played if p.task.human == human])
        if not len(shares):
            return np.full(len(self.played[0].outcomes), np.nan)
        weights = shares / shares.sum() if shares.any() else np.full(len(shares), 1 / len(shares))
        pooled: Floats = (self.each(read, human) * weights[:, None]).sum(axis=0)
        return pooled

    def of_genomes(self, read: Callable[[Any], float]) -> Floats:
        """Return a figure of each agent's genome."""
        if self.genomes is None:
            return np.full(len(self.played[0].outcomes), np.nan)
        return np.array([read(genome) for genome in self.genomes], np.float64)

    def of_game(self, name: str, read: Callable[[Played], Floats]) -> Floats:
        """Return a figure for the answers of one game."""
        return read(next(played for played in self.played if played.task.name == name))


class Measure(NamedTuple):
    """A named figure of every agent."""

    name: str
    better: Better
    of: Callable[[Results], NDArray[Any]]
    needs_human: bool = False
    is_text: bool = False

    def check_direction(self, key: str) -> None:
        """Refuse to optimise a behaviour."""
        if not self.better:
            raise EvolveError(f"{key}: {self.name!r} is a behaviour, of which no value is better")


def _pooled(
    name: str, better: Better, read: Callable[[Played], Floats], human: bool = False
) -> Measure:
    return Measure(name, better, partial(Results.pooled, read=read, human=human), human)


MEASURES = (
    Measure("fitness", Better.LOWER, Results.cost),  # which a user's own objective replaces
    _pooled("mean", Better.LOWER, Played.mean),
    _pooled("solve_rate", Better.HIGHER, Played.solve_rate),
    _pooled("human_mean", Better.LOWER, Played.mean, human=True),
    _pooled("human_solve_rate", Better.HIGHER, Played.solve_rate, human=True),
    Measure("cost", Better.LOWER, Results.cost),
    Measure("losses", Better.LOWER, lambda results: results.each(Played.losses).sum(axis=0)),
    Measure("worst", Better.LOWER, lambda results: results.each(Played.worst).max(axis=0)),
    Measure("worst_mean", Better.LOWER, lambda results: results.each(Played.mean).max(axis=0)),
    *(
        _pooled(f"won_in_{turn}", Better.NEITHER, partial(Played.won_in, turn=turn))
        for turn in range(1, MAX_TURNS + 1)
    ),
    _pooled("probe_share", Better.NEITHER, Played.probe_share),
    Measure("opener", Better.NEITHER, lambda results: results.played[0].openers, is_text=True),
)
# Every frame of agents has these, and a format-1 run no others.
BASIC_MEASURES = tuple(measure.name for measure in MEASURES[:5])


def measures_of_game(name: str) -> list[Measure]:
    """Return the measures of one among several games."""
    kinds = (
        (Played.mean, Better.LOWER),
        (Played.solve_rate, Better.HIGHER),
        (Played.worst, Better.LOWER),
    )
    return [
        Measure(f"{name}_{read.__name__}", better, partial(Results.of_game, name=name, read=read))
        for read, better in kinds
    ]


def measure_of_genomes(name: str, read: Callable[[Any], float]) -> Measure:
    """Return one of a representation's own measures."""
    return Measure(name, Better.LOWER, partial(Results.of_genomes, read=read))
