"""The keys of an experiment that name a game."""

from collections.abc import Mapping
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
    def of_run(cls, folder: Path) -> list[Self]:
        """Return the games that a run folder trained on, if that is one and can be read."""
        try:
            data = read_toml(folder / EXPERIMENT_FILE)
            games = [
                game_keys(data, table) for table in data.get("games", [{}]) if "suite" not in table
            ]
            paths = [{k: str(folder / g[k]) for k in LIST_KEYS if k in g} for g in games]
            return [
                cls.parse(game | lists, folder) for game, lists in zip(games, paths, strict=True)
            ]
        except (EvolveError, TypeError):
            return []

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


def game_keys(experiment: Mapping[str, Any], table: Mapping[str, Any]) -> dict[str, Any]:
    """Return the game of one of an experiment's tables. Naming `lists` sets its own lists aside."""
    inherited = {k: v for k, v in experiment.items() if not (table.get("lists") and k in LIST_KEYS)}
    merged = inherited | {key: value for key, value in table.items() if value is not None}
    return {key: merged[key] for key in GameSettings.model_fields if merged.get(key) is not None}
