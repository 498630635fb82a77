"""Scoring a whole population: one walk for each game, and then the measures."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from numbers import Real
from typing import Any, Self

import numpy as np

from evolve.agents.genomes.representation import Representation
from evolve.agents.looking_ahead import as_played
from evolve.agents.usercode.failures import blamed
from evolve.agents.usercode.functions import UserFunction
from evolve.arrays import Floats
from evolve.engine.playing import Match
from evolve.engine.policy import Policy
from evolve.errors import EvolveError
from evolve.games.score import Score
from evolve.games.targets import Targets
from evolve.search.measures import Measure, Measures, Results
from evolve.search.tasks import Task, by_name, sampled

MAX_CASES = 25_000_000  # agents times cases, at eight bytes each
# These bound the memory of one walk.
_MOST_AGENTS = 2048
_MOST_GAMES = 5_000_000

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

    def against(self, targets: Sequence[Targets]) -> Self:
        """Return the objective with other targets for each game, and so no human ones."""
        if any(task.boss is not None for task in self.tasks):
            raise EvolveError("the boss hides among the answers, so it takes no other targets")
        of_answers = [task for task in self.tasks if not task.human]
        tasks = [
            replace(task, targets=chosen, part=1)
            for task, chosen in zip(of_answers, targets, strict=True)
        ]
        return replace(self, tasks=tasks)

    def measure(self, genomes: Sequence[Any]) -> list[Measures]:
        """Return the measures of each genome."""
        batches = self._play_batches(genomes, endings=False)
        return [measures for results in batches for measures in self._measures_of(results)]

    def fitnesses(self, genomes: Sequence[Any]) -> Floats:
        """Return only the fitness of each genome."""
        if self.rule:
            return np.array([measures.fitness for measures in self.measure(genomes)])
        costs = [results.cost() for results in self._play_batches(genomes, endings=False)]
        return np.concatenate([np.zeros(0), *costs])

    def measure_cases(self, genomes: Sequence[Any]) -> tuple[list[Measures], Floats]:
        """Return the same, and a table of costs with a row a genome and a column a case."""
        self.check_cases(len(genomes))
        found: list[Measures] = []
        costs = np.empty((len(genomes), self.case_count))
        for results in self._play_batches(genomes, endings=True):
            costs[len(found) : len(found) + len(results.openers)] = np.hstack(results.cases)
            found += self._measures_of(results)
        return found, costs

    def measure_one(self, policy_for: Callable[[Task], Policy]) -> Measures:
        """Return the measures of any solver, which opens and looks ahead as it will."""
        policies = {}
        tasks = []
        for group in by_name(self.tasks):
            policy = policy_for(group[0])
            lexicon = policy.lexicon  # which is another if it does not know the list of answers
            targets = lexicon.ids([word for task in group for word in task.targets.words])
            policies[group[0].name] = policy.starting_at(lexicon.root, targets)
            tasks += [replace(task, lexicon=lexicon) for task in group]
        results = replace(self, tasks=tasks)._play(lambda task: policies[task.name], None)
        return self._measures_of(results)[0]

    def as_played(self, team: Policy, task: Task) -> Policy:
        """Return a team that opens, and looks ahead, as it must in a task."""
        breadth = self.representation.space.look_ahead or 1
        return as_played(team, task.opener, breadth, self.loss_penalty)

    @property
    def case_count(self) -> int:
        """The number of cases: the targets of all tasks, as they were listed."""
        return sum(len(task.targets.listed) for task in self.tasks)

    def case_weights(self) -> Floats:
        """Return each case's part in the mean cost."""
        parts = [
            task.share * task.part * np.array(task.targets.listed_shares()) for task in self.tasks
        ]
        return np.concatenate(parts)

    def check_cases(self, agents: int) -> None:
        """Refuse to keep the cases of too many agents, or those of a boss."""
        if any(task.boss is not None for task in self.tasks):
            raise EvolveError("the boss picks its word as the game goes, so it has no cases")
        if agents * self.case_count > MAX_CASES:
            raise EvolveError(
                f"{agents:,} agents by {self.case_count:,} cases is past the limit of "
                f"{MAX_CASES:,}; use fewer agents, or fewer targets, as with sample"
            )

    def _play_batches(self, genomes: Sequence[Any], *, endings: bool) -> Iterator[Results]:
        targets = max(len(task.targets.listed) for task in self.tasks)
        size = min(_MOST_AGENTS, _MOST_GAMES // targets + 1)
        for start in range(0, len(genomes), size):
            batch = genomes[start : start + size]
            yield self._play(partial(self._team_of, batch), batch, endings=endings)

    def _team_of(self, genomes: Sequence[Any], task: Task) -> Policy:
        return self.as_played(self.representation.policy(task.lexicon, genomes), task)

    def _measures_of(self, results: Results) -> list[Measures]:
        names = [measure.name for measure in self.measures]
        columns = [measure.of(results).tolist() for measure in self.measures]
        found = [Measures(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
        if self.rule:
            for measures in found:
                measures["fitness"] = self.rule(measures)
        return found

    @cached_property
    def _matches(self) -> list[tuple[list[Task], Match]]:
        """The tasks of each game, and their targets as the walk reads them."""
        return [
            (tasks, Match(tasks[0].lexicon, [task.targets for task in tasks], tasks[0].boss))
            for tasks in by_name(self.tasks)
        ]

    def _play(
        self,
        team_for: Callable[[Task], Policy],
        genomes: Sequence[Any] | None,
        *,
        endings: bool = False,
    ) -> Results:
        scores = []
        cases = []
        openers: list[str] = []
        for tasks, match in self._matches:
            lexicon = tasks[0].lexicon
            tally = match.play(team_for(tasks[0]), self.threads, endings=endings)
            if tally.endings is not None:
                costs = np.array([*lexicon.game.rules.every_turn, self.loss_penalty], np.float64)
                cases.append(costs[tally.endings])
            openers = openers or lexicon.words(tally.openers)
            for place, task in enumerate(tasks):
                whole = sum(task.targets.amounts) if task.boss is None else 1
                ends = tally.outcomes[:, place]
                probes = tally.probes[:, place]
                score = Score(lexicon.game.rules, ends, whole, task.targets.games, probes=probes)
                scores.append((task, score))
        return Results(scores, openers, self.loss_penalty, genomes, cases)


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
