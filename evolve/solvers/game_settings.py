"""The keys of an experiment that name a game."""

from pathlib import Path
from typing import Any, Self

from evolve.documents import Document, read_toml
from evolve.errors import EvolveError
from evolve.wordle.game import Game, load_game

EXPERIMENT_FILE = "experiment.toml"
LIST_KEYS = ("answers", "guesses")


class GameSettings(Document):
    """A list of the user's own is the path of a file, or the words themselves."""

    lists: str | None = None
    answers: str | list[str] | None = None
    guesses: str | list[str] | None = None
    language: str = "en"
    hard: bool = False

    @classmethod
    def of_run(cls, folder: Path) -> Self | None:
        """Return the game of a run folder, if that is one and can be read."""
        try:
            data = read_toml(folder / EXPERIMENT_FILE)
            keys = {key: data[key] for key in GameSettings.model_fields if key in data}
            return cls.parse(
                keys | {k: str(folder / data[k]) for k in LIST_KEYS if k in data}, folder
            )
        except (EvolveError, TypeError):
            return None

    def load_game(self) -> Game:
        """Return the game."""
        return load_game(**self.model_dump(include=set(GameSettings.model_fields)))

    def differs_from(self, game: Game) -> bool:
        """Say whether this is another game, or one whose lists are gone."""
        try:
            return self.load_game() != game
        except EvolveError:
            return True

    def flags(self) -> list[str]:
        """Return the command line's options for this game; none for the default."""
        usual = GameSettings(lists=None if self.answers else "original")
        changed = {key: value for key, value in self if value not in (None, getattr(usual, key))}
        pairs = (
            [f"--{key}"] + [str(value)] * (value is not True) for key, value in changed.items()
        )
        return [word for pair in pairs for word in pair]


def settings_of(game: Game) -> dict[str, Any]:
    """Return the keys that name a game."""
    words = {key: None if game.lists else list(getattr(game, key)) for key in LIST_KEYS}
    return {"lists": game.lists, **words, "language": game.language, "hard": game.hard}
