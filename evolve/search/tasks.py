"""What agents are set to play."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from evolve.arrays import WordIds
from evolve.engine.lexicon import Lexicon


@dataclass(frozen=True)
class Task:
    """Some targets in a game. Tasks in a row with one `name` have one game, and share a walk."""

    name: str
    lexicon: Lexicon
    targets: Sequence[str]
    share: float = 1  # of the fitness, for all tasks of this name
    part: float = 1  # of that share
    human: bool = False
    boss: float | None = None  # hides among the targets of the first task of a name

    @cached_property
    def ids(self) -> WordIds:
        """The targets' numbers."""
        return self.lexicon.ids(self.targets)


def by_name(tasks: Sequence[Task]) -> Iterator[list[Task]]:
    """Yield the tasks of each game."""
    return (list(group) for _, group in groupby(tasks, key=lambda task: task.name))


def sampled(tasks: Sequence[Task], size: int, dice: random.Random) -> list[Task]:
    """Draw `size` targets from each game, dividing them among its tasks by their parts."""
    drawn = []
    for first, *others in by_name(tasks):
        counts = [min(max(1, round(size * task.part)), len(task.targets)) for task in others]
        counts.insert(0, min(max(1, size - sum(counts)), len(first.targets)))
        for task, count in zip((first, *others), counts, strict=True):
            drawn.append(replace(task, targets=dice.sample(task.targets, count)))
    return drawn
