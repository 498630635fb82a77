"""The games that an experiment trains on, chooses its champion on, and keeps for a test."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from evolve.engine.lexicon import lexicon_of
from evolve.errors import EvolveError, located
from evolve.runs.experiment import Experiment, GameTable
from evolve.search.tasks import Task
from evolve.solvers.game_settings import LIST_KEYS, GameSettings
from evolve.wordle.game import Game
from evolve.wordle.targets import held_out, human_training


@dataclass(frozen=True)
class Curriculum:
    """`game` is the experiment's own, whole; the tasks are without the words `held_out`."""

    game: Game
    held_out: tuple[str, ...]
    training: Sequence[Task]
    validation: Sequence[Task]

    @classmethod
    def of(
        cls, experiment: Experiment, needs_human: bool, notify: Callable[[str], None]
    ) -> "Curriculum":
        """Load every list, and draw the words that the seed decides."""
        game, seed = experiment.load_game(), experiment.seed
        unseen = _withheld(game, "holdout", experiment.holdout, seed)
        seen = game.without_answers(unseen)
        kept_back = _withheld(seen, "validation_share", experiment.validation_share, seed)
        training = []
        for table in _filled_in(
            experiment, "games", experiment.games or [GameTable.parse({}, "games")]
        ):
            training += _tasks(table, seed, {*unseen, *kept_back}, needs_human, notify)
        if needs_human and not any(task.human for task in training):
            raise EvolveError("the objectives need human targets, but these lists have none")
        validation = [Task("validation", lexicon_of(seen), kept_back)] if kept_back else []
        if validation and experiment.validation:
            raise EvolveError("set validation or validation_share, not both")
        for table in _filled_in(experiment, "validation", experiment.validation):
            validation += _tasks(table, seed, unseen, False, notify)
        if experiment.opener is not None:
            for task in (*training, *validation):
                task.lexicon.game.word(experiment.opener, "opener")
        return cls(game, unseen, training, validation)


def table_game(experiment: Experiment, table: GameTable) -> GameSettings:
    """Return a table's game. Naming built-in lists sets the experiment's own lists aside."""
    keys = set(GameSettings.model_fields)
    inherited = experiment.model_dump(include=keys - set(LIST_KEYS) if table.lists else keys)
    return GameSettings(**inherited | table.model_dump(include=keys, exclude_none=True))


def _withheld(game: Game, key: str, share: float, seed: int) -> tuple[str, ...]:
    words = held_out(game, share, seed, key)
    if share and not words:
        raise EvolveError(f"{key} = {share} holds out none of these answers")
    return words


def _filled_in(experiment: Experiment, key: str, tables: list[GameTable]) -> Iterator[GameTable]:
    """Yield the tables with every key set, and with shares that sum to 1."""
    total, names = sum(table.share for table in tables), set()
    if tables and not total:
        raise EvolveError(f"{key}: at least one share must be above 0")
    for number, table in enumerate(tables, start=1):
        usual = {
            "name": f"{key.removesuffix('s')}_{number}",
            "boss": experiment.boss,
            "human_share": experiment.human_share if key == "games" else 0,
        }
        own = table.model_dump(exclude_none=True) | table_game(experiment, table).model_dump()
        filled = GameTable.parse(usual | own | {"share": table.share / total}, key)
        if filled.name in names:
            raise EvolveError(f"{key}: the name {filled.name!r} appears twice")
        names.add(filled.name)
        yield filled


def _tasks(
    table: GameTable,
    seed: int,
    withheld: Collection[str],
    needs_human: bool,
    notify: Callable[[str], None],
) -> list[Task]:
    name, part = str(table.name), table.human_share or 0
    with located(name):
        whole = table.load_game()
        game = whole.without_answers(withheld)
        if not game.answers:
            raise EvolveError("every one of its answers is held out")
    drawn = human_training(whole, seed) if part or needs_human else ()
    human = [word for word in drawn if word not in withheld]
    if part and not human:
        notify(f"The lists of {name} have no human targets, so its human_share is 0.")
    lexicon, part = lexicon_of(game), part if human else 0
    answers = Task(name, lexicon, game.answers, table.share, 1 - part, boss=table.boss)
    return [answers, *[Task(name, lexicon, human, table.share, part, human=True)] * bool(human)]
