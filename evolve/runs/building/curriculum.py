"""The games that an experiment trains on, chooses its champion on, and keeps for a test."""

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import NamedTuple

from evolve.engine.lexicon import lexicon_of
from evolve.errors import EvolveError, located
from evolve.games.game import Game
from evolve.games.hosts import check_boss_game
from evolve.games.live import seasons
from evolve.games.loading import game_notice
from evolve.games.openers import checked_opener
from evolve.games.relatives import find_relative
from evolve.games.rules import COUNTS
from evolve.games.suites import suite
from evolve.games.targets import Targets, held_out, human_training
from evolve.games.weights import withheld
from evolve.notices import notify
from evolve.runs.settings.experiment import Experiment, GameTable
from evolve.runs.solvers.game_settings import GameSettings, game_keys
from evolve.search.algorithms.base import Algorithm, defines_targets
from evolve.search.evolution import Evolution
from evolve.search.tasks import TargetCheck, Task


@dataclass(frozen=True)
class Curriculum:
    """`game` is the experiment's own, whole; the tasks are without the words `held_out`."""

    game: Game
    held_out: tuple[str, ...]
    training: Sequence[Task]
    validation: Sequence[Task]
    test: Sequence[Task]

    @classmethod
    def of(cls, experiment: Experiment, needs_human: bool) -> "Curriculum":
        """Load every list, and draw the words that the seed decides."""
        game = experiment.load_game()
        seed = experiment.seed
        if notice := game_notice(game):
            notify(notice)
        if experiment.boss is not None:
            check_boss_game(game)
        if experiment.loss_penalty is not None:
            game.rules.checked_penalty(experiment.loss_penalty)
        unseen = _drawn(game, "holdout", experiment.holdout, seed)
        seen = withheld(game, unseen)
        kept_back = _drawn(seen, "validation_share", experiment.validation_share, seed)
        if kept_back and experiment.validation:
            raise EvolveError("set validation or validation_share, not both")

        training = []
        tables = experiment.games or [GameTable.parse({}, "games")]
        for entry in _entries(experiment, "games", tables):
            training += _tasks(entry, seed, {*unseen, *kept_back}, needs_human)
        if needs_human and not any(task.human for task in training):
            raise EvolveError("the objectives need human targets, but these lists have none")

        validation = []
        if kept_back:
            targets = Targets.once_each(seen, kept_back)
            validation.append(
                Task("validation", lexicon_of(seen), targets, opener=experiment.opener)
            )
        for entry in _entries(experiment, "validation", experiment.validation):
            validation += _tasks(entry, seed, unseen, False)
        test = []
        for entry in _entries(experiment, "test", experiment.test):
            test += _tasks(entry, seed, (), False)
        _notify_if_seen(validation, training, "a training game")
        _notify_if_seen(test, training, "a training game")
        _notify_if_seen(test, validation, "a validation game")

        checked_opener(game, experiment.opener)
        return cls(game, unseen, training, validation, test)


def target_check_for(
    algorithm: Algorithm,
    experiment: Experiment,
    curriculum: Curriculum,
    needs_human: bool,
) -> TargetCheck | None:
    """Return what checks an algorithm's targets, if it chooses any."""
    if not defines_targets(type(algorithm)):
        return None
    others = {
        "sample": experiment.sample,
        "[[games]]": experiment.games,
        "boss": experiment.boss is not None,
        "objective on human targets": needs_human,
    }
    for key, is_set in others.items():
        if is_set:
            raise EvolveError(
                f"{experiment.algorithm} chooses its own targets, so it takes no {key}"
            )
    game = curriculum.training[0].lexicon.game
    held_out = frozenset(curriculum.game.answers) - set(game.answers)
    return TargetCheck(game, held_out)


def table_game(experiment: Experiment, table: GameTable) -> GameSettings:
    """Return a table's game."""
    return GameSettings(**game_keys(dict(experiment), dict(table)))


def _notify_if_seen(tasks: Sequence[Task], seen: Sequence[Task], what: str) -> None:
    for task in tasks:
        if any(_is_nearly_within(task, other) for other in seen):
            notify(f"Nearly all words of {task.name} are those of {what}.")


def _is_nearly_within(task: Task, other: Task) -> bool:
    words = set(task.targets.words)
    has_same_weights = task.lexicon.game.weights == other.lexicon.game.weights
    return has_same_weights and len(words.intersection(other.targets.words)) > 0.9 * len(words)


def _drawn(game: Game, key: str, share: float, seed: int) -> tuple[str, ...]:
    words = held_out(game, share, seed, key)
    if share and not words:
        raise EvolveError(f"{key} = {share} holds out none of these answers")
    return words


class _Entry(NamedTuple):
    """One game of a table, with nothing left open."""

    name: str
    title: str  # for messages
    game: Game
    share: float
    human_share: float
    boss: float | None
    opener: str | None


def _entries(experiment: Experiment, key: str, tables: list[GameTable]) -> Iterator[_Entry]:
    """Yield the games of some tables, with shares that sum to 1."""
    total = math.fsum(table.share for table in tables)  # `sum` rounds differently from Python 3.12
    names = set()
    if tables and not total:
        raise EvolveError(f"{key}: at least one share must be above 0")
    for number, table in enumerate(tables, start=1):
        is_written = table in getattr(experiment, key)  # and does not stand for the own game
        with located(f"{key}.{number}") if is_written else nullcontext():
            games = _games(experiment, key, number, table)
            opener = table.opener or experiment.opener
            openers = {name: checked_opener(game, opener) for name, game in games.items()}
        usual_human_share = experiment.human_share if key == "games" else 0
        for name, game in games.items():
            if name in names:
                raise EvolveError(f"{key}: the name {name!r} appears twice")
            names.add(name)
            yield _Entry(
                name,
                f"the lists of {name}" if is_written else "these lists",
                game,
                table.share / total / len(games),
                usual_human_share if table.human_share is None else table.human_share,
                experiment.boss if table.boss is None else table.boss,
                openers[name],
            )


def _games(experiment: Experiment, key: str, number: int, table: GameTable) -> dict[str, Game]:
    settings = table_game(experiment, table)
    if key != "test" and settings.rules.turns != experiment.rules.turns:  # measures are by turn
        raise EvolveError(
            f"it has {settings.rules.turns} turns, and the experiment's own game has "
            f"{experiment.rules.turns}; set one number of turns for the whole experiment"
        )
    count = table.suite or table.seasons
    if not count:
        game = settings.load_game()
        return {table.name or f"{key.removesuffix('s')}_{number}": game}
    if find_relative(settings.lists):
        raise EvolveError(f"suites and seasons are of Wordle's words, and not of {settings.lists}")
    if table.seasons and settings.rules.feedback == COUNTS:
        raise EvolveError("seasons are of the real game, whose feedback is tiles")
    # Each seed trains on lists of its own, and all are validated and tested on the same ones.
    series = f"training {experiment.seed}" if key == "games" else key
    name = "suite" if table.suite else "season"
    draw = suite if table.suite else seasons
    lists = draw(series, count, settings.rules)
    return {f"{table.name or name}_{place}": game for place, game in enumerate(lists, start=1)}


def _tasks(entry: _Entry, seed: int, unseen: Collection[str], needs_human: bool) -> list[Task]:
    name = entry.name
    part = entry.human_share
    if set(entry.game.answers) <= set(unseen):
        raise EvolveError(f"every one of the answers of {name} is held out")
    game = withheld(entry.game, unseen)
    if entry.boss is not None:
        check_boss_game(game)
    drawn = human_training(entry.game, seed) if part or needs_human else ()
    human = [word for word in drawn if word not in unseen]
    if part == 1 and not human:
        raise EvolveError(f"there are no human targets to train on in {entry.title}")
    if part and not human and game.has_frequencies:  # else see `unused_human_share`
        notify(f"There are no human targets in {entry.title}, so human_share is 0.")
    lexicon = lexicon_of(game)
    answers = Targets.once_each(game, game.answers)
    of_answers = Task(name, lexicon, answers, entry.share, boss=entry.boss, opener=entry.opener)
    if not human:
        return [of_answers]
    targets = Targets.once_each(game, human)
    of_human = replace(of_answers, targets=targets, part=part, human=True, boss=None)
    return [replace(of_answers, part=1 - part), of_human]


def check_comparable(evolution: Evolution, experiment: Experiment) -> None:
    """Refuse whatever compares the fitness of one generation with another's, if targets vary."""
    if not evolution.targets_vary:
        return
    cause = "sample" if experiment.sample else "choose_targets"
    if evolution.archive is not None:
        raise EvolveError(
            f"{experiment.algorithm} never scores an agent again once it is in the archive, so it "
            f"would keep those with a lucky sample of words; do without {cause}"
        )
    for key in ("patience", "target_fitness"):
        if getattr(experiment, key) is not None:
            raise EvolveError(
                f"{key} cannot tell a gain from a lucky sample of words; use it or {cause}, "
                "not both"
            )
