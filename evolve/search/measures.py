"""What is measured of each agent. A new measure is one entry in `usual_measures`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.arrays import Floats
from evolve.errors import EvolveError, unknown
from evolve.games.rules import Rules
from evolve.games.score import Score
from evolve.search.tasks import Task

# Every frame of agents has these.
BASIC_MEASURES = ("fitness", "mean", "solve_rate", "human_mean", "human_solve_rate")

Figure = Callable[[Score], Floats]  # reads one number for each agent


class Better(IntEnum):
    """Which way a measure is better. A behaviour is neither."""

    LOWER = -1
    NEITHER = 0
    HIGHER = 1


class Measures(dict[str, Any]):
    """One agent's measures, as `measures["mean"]` or `measures.mean`."""

    __slots__ = ()

    def __missing__(self, key: str) -> Any:
        raise KeyError(unknown("measure", key, self))

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(unknown("measure", name, self))
        return self[name]


@dataclass(frozen=True)
class Results:
    """A team's score on every task."""

    scores: Sequence[tuple[Task, Score]]
    openers: Sequence[str]  # each agent's first guess in the first game
    loss_penalty: float
    genomes: Sequence[Any] | None = None  # a baseline has none
    cases: Sequence[Floats] = ()  # if wanted, for each game: the costs by agent and target

    def cost(self) -> Floats:
        """Return the mean cost over all tasks, by their shares."""
        cost = np.zeros(len(self.openers))
        for task, score in self.scores:
            cost += score.mean_with(self.loss_penalty) * (task.share * task.part)
        return cost

    def by_task(self, figure: Figure, human: bool = False) -> Floats:
        """Return a row for each task of answers, or for each of human targets."""
        return np.array([figure(score) for task, score in self.scores if task.human == human])

    def averaged(self, figure: Figure, human: bool = False) -> Floats:
        """Return the average of `by_task` by the games' shares; NaN if there is no such task."""
        shares = np.array([task.share for task, _ in self.scores if task.human == human])
        if not len(shares):
            return np.full(len(self.openers), np.nan)
        if len(shares) == 1:
            return next(figure(score) for task, score in self.scores if task.human == human)
        weights = shares / shares.sum() if shares.any() else np.full(len(shares), 1 / len(shares))
        average: Floats = (self.by_task(figure, human) * weights[:, None]).sum(axis=0)
        return average

    def of_genomes(self, read: Callable[[Any], float]) -> Floats:
        """Return a figure of each agent's genome."""
        if self.genomes is None:
            return np.full(len(self.openers), np.nan)
        return np.array([read(genome) for genome in self.genomes], np.float64)

    def of_game(self, name: str, figure: Figure) -> Floats:
        """Return a figure for the answers of one game."""
        return figure(next(score for task, score in self.scores if task.name == name))


class Measure(NamedTuple):
    """A named figure of every agent."""

    name: str
    better: Better
    of: Callable[[Results], NDArray[Any]]
    needs_human: bool = False
    is_text: bool = False

    def check_direction(self, key: str) -> None:
        """Refuse to optimise a behaviour."""
        if self.better == Better.NEITHER:
            raise EvolveError(f"{key}: {self.name!r} is a behaviour, of which no value is better")


def usual_measures(rules: Rules) -> list[Measure]:
    """Return the measures of every run, the basic ones first."""
    mean = attrgetter("mean")
    solve_rate = attrgetter("solve_rate")
    histogram = [
        _averaged(f"won_in_{turn}", Better.NEITHER, partial(Score.share_won_on, turn=turn))
        for turn in rules.every_turn
    ]
    return [
        Measure("fitness", Better.LOWER, Results.cost),  # which a user's own objective replaces
        _averaged("mean", Better.LOWER, mean),
        _averaged("solve_rate", Better.HIGHER, solve_rate),
        _averaged("human_mean", Better.LOWER, mean, human=True),
        _averaged("human_solve_rate", Better.HIGHER, solve_rate, human=True),
        Measure("cost", Better.LOWER, Results.cost),
        _over_games("losses", np.sum, attrgetter("losses")),
        _over_games("worst", np.max, attrgetter("worst")),
        _over_games("worst_mean", np.max, mean),
        *histogram,
        _averaged("probe_share", Better.NEITHER, attrgetter("probe_share")),
        Measure("opener", Better.NEITHER, lambda results: np.array(results.openers), is_text=True),
    ]


def measures_of_game(name: str) -> list[Measure]:
    """Return the measures of one among several games."""
    directions = {"mean": Better.LOWER, "solve_rate": Better.HIGHER, "worst": Better.LOWER}
    return [
        Measure(
            f"{name}_{key}", better, partial(Results.of_game, name=name, figure=attrgetter(key))
        )
        for key, better in directions.items()
    ]


def measure_of_genomes(name: str, read: Callable[[Any], float]) -> Measure:
    """Return one of a representation's own measures."""
    return Measure(name, Better.LOWER, partial(Results.of_genomes, read=read))


def _averaged(name: str, better: Better, figure: Figure, human: bool = False) -> Measure:
    return Measure(name, better, partial(Results.averaged, figure=figure, human=human), human)


def _over_games(name: str, combine: Callable[..., Floats], figure: Figure) -> Measure:
    return Measure(name, Better.LOWER, lambda results: combine(results.by_task(figure), axis=0))
