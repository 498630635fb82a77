"""The keys of an experiment that name a game."""

import json
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field

from evolve.documents import Document, Symbols, read_toml
from evolve.errors import EvolveError
from evolve.usercode.functions import is_reference
from evolve.wordle.game import DAILY, Game
from evolve.wordle.history_files import read_history
from evolve.wordle.loading import check_alphabet, open_game, script_for
from evolve.wordle.relatives import usual_rules
from evolve.wordle.rules import MAX_TURNS, Rules
from evolve.wordle.word_files import Reader
from evolve.wordle.words import LETTER_RULES, Script

EXPERIMENT_FILE = "experiment.toml"
FILE_KEYS = ("answers", "guesses", "weights", "history")
# With an algorithm of the user's, this key lists those of `RuleKeys` that are not its settings.
KEYS_OF_GAME = "keys_of_game"
_READING_KEYS = ("length", "column", "alphabet")


class RuleKeys(Document):
    """The keys for other rules. An algorithm of the user's may have settings of the same names."""

    feedback: Literal["tiles", "counts"] | None = None  # by default, as goes with the lists
    turns: int | None = Field(default=None, ge=1, le=MAX_TURNS)
    consistent: bool | None = None
    alphabet: Symbols | None = None


class ListKeys(Document):
    """The other keys that say which game is played.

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
    letter_rules: Literal[1, 2] | None = None  # by default, today's
    hard: bool = False


class GameSettings(RuleKeys, ListKeys):
    """All the settings of one game."""

    @classmethod
    def stored_in(cls, folder: Path, table: Mapping[str, Any] = {}) -> Self:
        """Return a run folder's own game, or that of one of its `[[games]]` tables."""
        stored = with_first_letter_rules_if_unset(read_toml(folder / EXPERIMENT_FILE))
        keys = game_keys(stored, table)
        paths = {key: str(folder / keys[key]) for key in FILE_KEYS if key in keys}
        return cls.parse(keys | paths, folder)

    @classmethod
    def of_run(cls, folder: Path) -> list[Self]:
        """Return the games that a run trained on, or none if `folder` cannot be read as a run.

        Suites and seasons, which are whole series of games, are left out.
        """
        try:
            tables = read_toml(folder / EXPERIMENT_FILE).get("games", [{}])
            single = [table for table in tables if not table.keys() & {"suite", "seasons"}]
            return [cls.stored_in(folder, table) for table in single]
        except (EvolveError, TypeError):
            return []

    @property
    def rules(self) -> Rules:
        """The game's rules."""
        return usual_rules(self.lists).changed(
            hard=self.hard, feedback=self.feedback, turns=self.turns, consistent=self.consistent
        )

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
        return script_for(
            self.lists,
            self.language,
            self.ignore_accents,
            self.alphabet,
            self.letter_rules or LETTER_RULES,
        )

    def _reader(self) -> Reader:
        return Reader(self.script, self.length, self.column)

    def differs_from(self, game: Game) -> bool:
        """Say whether this is another game, or one whose lists are gone."""
        try:
            return self.load_game() != game
        except EvolveError:
            return True

    def flags(self) -> list[str]:
        """Return the command line's options for this game; none for the default."""
        usual = GameSettings(
            lists=None if self.answers else "original", letter_rules=self.letter_rules
        )
        flags = []
        for key, value in self:
            if value is None or value is False or value == getattr(usual, key):
                continue
            flags.append(f"--{key.replace('_', '-')}")
            if value is not True:  # a switch takes no value
                flags.append(str(value))
        return flags


def with_stored_weights(game: Game, experiment: Mapping[str, Any]) -> Game:
    """Return a stored run's game, with the live weights of the run's revision."""
    if (experiment.get("revision") or 1) != 1:
        return game
    from evolve.wordle.first_live_model import with_first_weights  # and NumPy

    return with_first_weights(game)


def settings_of(game: Game) -> dict[str, Any]:
    """Return the keys that name a game."""
    files: dict[str, Any] = dict.fromkeys(FILE_KEYS)
    if game.history:
        files["history"] = game.history.as_data() or None
    elif not game.lists:
        files |= {"answers": list(game.answers), "guesses": list(game.guesses)}
        if game.weights:
            files["weights"] = {word: game.weight(word) for word in game.answers}
    rest = ("lists", "language", "hard", "ignore_accents", "letter_rules")
    return files | {key: getattr(game, key) for key in rest} | _unusual_rules(game)


def _unusual_rules(game: Game) -> dict[str, Any]:
    usual = usual_rules(game.lists)
    keys = {key: getattr(game.rules, key) for key in ("feedback", "turns", "consistent")}
    unusual = {key: value for key, value in keys.items() if value != getattr(usual, key)}
    if game.symbols and not game.lists:
        unusual["alphabet"] = game.symbols
    return unusual


def claimed_for_game(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return settings that surely mean the game, with `KEYS_OF_GAME` to say so."""
    rules = [key for key in RuleKeys.model_fields if key in settings]
    return {**settings, KEYS_OF_GAME: rules} if rules else dict(settings)


def with_first_letter_rules_if_unset(experiment: Mapping[str, Any]) -> dict[str, Any]:
    """Return a stored run's keys. One without `letter_rules` was made when there was only 1."""
    return {**experiment, "letter_rules": experiment.get("letter_rules") or 1}


def game_keys(experiment: Mapping[str, Any], table: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keys of the game that one of an experiment's `[[games]]` tables describes.

    The table inherits what it leaves out. But one that names built-in `lists` inherits none of the
    experiment's own files, except that the daily lists keep its history.
    """
    aside = {*FILE_KEYS, *_READING_KEYS} if table.get("lists") else set()
    if table.get("lists") in DAILY and experiment.get("history"):
        aside -= {"history", "column"}
    if is_reference(experiment.get("algorithm")):
        aside |= set(RuleKeys.model_fields) - set(experiment.get(KEYS_OF_GAME) or ())
    inherited = {key: value for key, value in experiment.items() if key not in aside}
    merged = inherited | {key: value for key, value in table.items() if value is not None}
    return {key: merged[key] for key in GameSettings.model_fields if merged.get(key) is not None}
