"""Scoring a whole population: one walk for each game, and then the measures."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any, Self

from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.base import Policy
from evolve.engine.walk import count_outcomes
from evolve.errors import EvolveError
from evolve.representations.base import Representation
from evolve.search.measures import Measure, Measures, Results
from evolve.search.tasks import Task, by_name, sampled
from evolve.usercode.failures import blamed
from evolve.usercode.functions import UserFunction
from evolve.wordle.score import Score

_BATCH = 1024  # agents in one walk, which bounds its memory

FitnessRule = Callable[[Measures], float]


@dataclass(frozen=True)
class Objective:
    """Tasks, what is measured on them, and which number is the fitness."""

    tasks: Sequence[Task]
    representation: Representation
    measures: Sequence[Measure]
    loss_penalty: float
    rule: FitnessRule | None = None  # the fitness, where that is not the mean cost
    threads: int = 1

    @property
    def games(self) -> int:
        """The number of games that one evaluation plays."""
        return sum(len(task.targets.words) for task in self.tasks)

    def sampled(self, size: int | None, seed: int, number: int) -> Self:
        """Return the objective on a seed's sample of that number, or whole if there is no size."""
        if size is None:
            return self
        dice = random.Random(f"sample {seed} {number}")
        return replace(self, tasks=sampled(self.tasks, size, dice))

    def measure(self, genomes: Sequence[Any]) -> list[Measures]:
        """Return the measures of each genome."""
        found = []
        for start in range(0, len(genomes), _BATCH):
            batch = genomes[start : start + _BATCH]
            found += self.measure_team(partial(self.representation.policy, genomes=batch), batch)
        return found

    def measure_team(
        self, make_policy: Callable[[Lexicon], Policy], genomes: Sequence[Any] | None = None
    ) -> list[Measures]:
        """Return the measures of each agent of any policy."""
        results = self._play(make_policy, genomes)
        names = [measure.name for measure in self.measures]
        columns = [measure.of(results).tolist() for measure in self.measures]
        found = [Measures(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
        if self.rule:
            for measures in found:
                measures["fitness"] = self.rule(measures)
        return found

    def _play(
        self, make_policy: Callable[[Lexicon], Policy], genomes: Sequence[Any] | None
    ) -> Results:
        scores = []
        openers: list[str] = []
        for tasks in by_name(self.tasks):
            lexicon = tasks[0].lexicon
            policy = make_policy(lexicon).opening_with(self.representation.space.opener)
            groups = [task.targets for task in tasks]
            tally = count_outcomes(policy, groups, boss=tasks[0].boss, threads=self.threads)
            openers = openers or lexicon.words(tally.openers)
            for place, task in enumerate(tasks):
                whole = sum(task.targets.amounts) if task.boss is None else 1
                ends = tally.outcomes[:, place]
                probes = tally.probes[:, place]
                score = Score(lexicon.game.rules, ends, whole, task.targets.games, probes=probes)
                scores.append((task, score))
        return Results(scores, openers, self.loss_penalty, genomes)


def by_measure(measure: Measure) -> FitnessRule:
    """Return the fitness that is one measure, negated if higher is better."""
    return lambda measures: float(-measure.better * measures[measure.name])


def by_function(user_function: UserFunction) -> FitnessRule:
    """Return the fitness that a user's function gives."""
    user_function.check_arguments("the objective", 1, {})

    def fitness(measures: Measures) -> float:
        with blamed(f"the objective {user_function.name!r} failed"):
            value = user_function.function(Measures(measures))
        if not isinstance(value, Real) or not math.isfinite(value):
            raise EvolveError(
                f"the objective {user_function.name!r} must return one finite number, "
                f"not {value!r:.40}"
            )
        return float(value)

    return fitness
