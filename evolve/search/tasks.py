"""What agents are set to play."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from evolve.engine.lexicon import Lexicon
from evolve.errors import EvolveError, located
from evolve.games.game import Game
from evolve.games.targets import Targets, chosen_targets


@dataclass(frozen=True)
class Task:
    """Some targets in a game. Tasks in a row with one `name` have one game, and share a walk."""

    name: str
    lexicon: Lexicon
    targets: Targets
    share: float = 1  # of the fitness, for all tasks of this name
    part: float = 1  # of that share
    human: bool = False
    boss: float | None = None  # hides among the targets of the first task of a name
    opener: str | None = None

    def against(self, words: Iterable[str]) -> "Task":
        """Return the task with other targets, each once."""
        return replace(self, targets=Targets.once_each(self.lexicon.game, words))


@dataclass(frozen=True)
class TargetCheck:
    """Checks the targets that an algorithm chooses."""

    game: Game
    held_out: frozenset[str]

    def accept(self, chosen: Iterable[str]) -> Targets:
        """Return some words, or words with weights, as targets."""
        with located("choose_targets"):
            # A set's order changes between processes, and cases follow the order.
            if isinstance(chosen, str | set | frozenset) or not isinstance(chosen, Iterable):
                raise EvolveError(f"return a list of words or {{word: weight}}, not {chosen!r:.40}")
            targets = chosen_targets(self.game, chosen)
            if leaked := self.held_out.intersection(targets.listed):
                raise EvolveError(
                    f"{min(leaked)!r} is held out; choose among self.run_context.answers"
                )
        return targets


def by_name(tasks: Sequence[Task]) -> Iterator[list[Task]]:
    """Yield the tasks of each game."""
    return (list(group) for _, group in groupby(tasks, key=lambda task: task.name))


def sampled(tasks: Sequence[Task], size: int, dice: random.Random) -> list[Task]:
    """Draw `size` targets from each game, dividing them among its tasks by their parts."""
    drawn = []
    for first, *others in by_name(tasks):
        counts = [_within_reach(round(size * task.part), task) for task in others]
        rest = _within_reach(size - sum(counts), first)
        for task, count in zip([first, *others], [rest, *counts], strict=True):
            drawn.append(task.against(dice.sample(task.targets.words, count)))
    return drawn


def _within_reach(count: int, task: Task) -> int:
    return min(max(1, count), task.targets.games)
