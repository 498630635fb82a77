"""The keys of an experiment that name a game."""

import json
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, Literal

from pydantic import Field

from evolve.documents import Document, Symbols
from evolve.games.game import DAILY, LIVE, Game
from evolve.games.history_files import read_history
from evolve.games.loading import check_alphabet, open_game, script_for
from evolve.games.relatives import usual_rules
from evolve.games.rules import MAX_TURNS, Rules
from evolve.games.word_files import Reader
from evolve.games.words import Script

EXPERIMENT_FILE = "experiment.toml"
FILE_KEYS = ("answers", "guesses", "weights", "history")
_READING_KEYS = ("length", "column", "alphabet")


class GameSettings(Document):
    """The keys that say which game is played.

    Each of the `FILE_KEYS` may be the path of a file, or what that file would hold.
    """

    lists: str | None = None
    answers: str | list[str] | None = None
    guesses: str | list[str] | None = None
    weights: str | dict[str, float] | None = None
    history: str | list[Any] | dict[str, str] | None = None
    length: int | None = None
    column: str | None = None
    language: str = "en"
    ignore_accents: bool = False
    alphabet: Symbols | None = None
    hard: bool = False
    feedback: Literal["tiles", "counts"] | None = None  # by default, as goes with the lists
    turns: int | None = Field(default=None, ge=1, le=MAX_TURNS)
    consistent: bool | None = None

    @property
    def rules(self) -> Rules:
        """The game's rules."""
        return usual_rules(self.lists).changed(
            hard=self.hard, feedback=self.feedback, turns=self.turns, consistent=self.consistent
        )

    @property
    def is_weighted(self) -> bool:
        """Whether some answers are likelier than others."""
        return bool(self.weights) or self.lists == LIVE

    def load_game(self) -> Game:
        """Return the game."""
        files = {key: getattr(self, key) for key in FILE_KEYS}
        check_alphabet(self.alphabet, self.answers, self.guesses, self.weights)
        return open_game(self._reader(), self.lists, rules=self.rules, **files)

    def copy_of(self, key: str) -> str:
        """Return one of its files as JSON, in which no word can be taken for a header."""
        source = getattr(self, key)
        reader = self._reader()
        data: Iterable[Any]
        if key == "weights":
            data = [[word, str(weight)] for word, weight in reader.weights(source).items()]
        elif key == "history":
            data = read_history(source, reader).before(date.today()).as_data()
        else:
            data = reader.words(source, key)
        items = ",\n".join(json.dumps(item, ensure_ascii=False) for item in data)
        if self.column:  # the copy is read with the same settings, so it needs that column
            return f"{{{json.dumps(self.column)}: [{items}]}}\n"
        return f"[{items}]\n"

    @property
    def script(self) -> Script:
        """How the game's words are written."""
        return script_for(self.lists, self.language, self.ignore_accents, self.alphabet)

    def _reader(self) -> Reader:
        return Reader(self.script, self.length, self.column)


def settings_of(game: Game) -> dict[str, Any]:
    """Return the keys that name a game."""
    files: dict[str, Any] = dict.fromkeys(FILE_KEYS)
    if game.history:
        files["history"] = game.history.as_data() or None
    elif not game.lists:
        files |= {"answers": list(game.answers), "guesses": list(game.guesses)}
        if game.weights:
            files["weights"] = {word: game.weight(word) for word in game.answers}
    rest = {key: getattr(game, key) for key in ("lists", "language", "ignore_accents")}
    rest["alphabet"] = None if game.lists else game.symbols or None
    return files | rest | _rule_keys(game)


def _rule_keys(game: Game) -> dict[str, Any]:
    """A rule that goes with the lists is left unset."""
    usual = usual_rules(game.lists)
    keys: dict[str, Any] = {"hard": game.hard}
    for key in ("feedback", "turns", "consistent"):
        value = getattr(game.rules, key)
        keys[key] = None if value == getattr(usual, key) else value
    return keys


def game_keys(experiment: Mapping[str, Any], table: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keys of the game that one of an experiment's `[[games]]` tables describes.

    The table inherits what it leaves out. But one that names built-in `lists` inherits none of the
    experiment's own files, except that the daily lists keep its history.
    """
    aside = {*FILE_KEYS, *_READING_KEYS} if table.get("lists") else set()
    if table.get("lists") in DAILY and experiment.get("history"):
        aside -= {"history", "column"}
    inherited = {key: value for key, value in experiment.items() if key not in aside}
    merged = inherited | {key: value for key, value in table.items() if value is not None}
    return {key: merged[key] for key in GameSettings.model_fields if merged.get(key) is not None}
