"""A person's game against a host, with a solver playing the same host beside them."""

import secrets
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from evolve.errors import EvolveError
from evolve.games import hosts
from evolve.games.feedback import TILES, Clue
from evolve.games.game import Game
from evolve.games.hosts import DEFAULT_EXPONENT, check_boss_game, check_exponent
from evolve.games.notation import result_text, squares
from evolve.play import board
from evolve.play.hints import hint_after
from evolve.play.traces import trace
from evolve.runs.solvers.lookup import Solver, champion_for, solver_names

Mode = Literal["random", "daily", "chosen", "boss"]

_VERDICTS = {"you": "You win", "solver": "The solver wins", "tie": "A tie"}


@dataclass(frozen=True)
class Host:
    """Holds a secret word or, as the boss, a secret seed. It is plain data, so it can be stored."""

    mode: Mode
    secret: str
    title: str
    exponent: float = DEFAULT_EXPONENT

    @classmethod
    def create(
        cls,
        mode: Mode,
        game: Game,
        *,
        word: str = "",
        exponent: float = DEFAULT_EXPONENT,
        seed: str | None = None,
    ) -> "Host":
        """Hide a random, daily or chosen `word`, or make a boss. An old `seed` replays a boss."""
        if mode == "boss":
            check_boss_game(game)
            title = hosts.boss_name(check_exponent(exponent))
            return cls(mode, seed or secrets.token_hex(16), title, exponent)
        if mode == "daily":
            day = hosts.today()
            title = f"daily {day.isoformat()} on the {game.lists or 'given'} lists"
            return cls(mode, hosts.daily_word(game, day), title)
        if mode == "chosen":
            secret = game.word(word, "the word")
        else:
            secret = hosts.drawn_answer(game, secrets.token_hex(16))
        return cls(mode, secret, f"{mode} word")

    @property
    def is_boss(self) -> bool:
        """Whether it has no fixed word, and chooses its tiles as the game goes."""
        return self.mode == "boss"

    def answer(self, game: Game, guesses: tuple[str, ...]) -> tuple[list[Clue], str]:
        """Return the tiles of `guesses`, and a word that gives them all."""
        if not self.is_boss:
            return [game.clue(guess, self.secret) for guess in guesses], self.secret
        clues = []
        left = list(game.answers)
        for turn, guess in enumerate(guesses, start=1):
            clue, left = hosts.boss_reply(game, self.secret, self.exponent, turn, guess, left)
            clues.append(clue)
        return clues, left[0]


@dataclass(frozen=True)
class Race:
    """The state of a race. A move returns the next state, so a refused one changes nothing."""

    game: Game
    solver_name: str
    host: Host
    solver: Solver | None = None  # until it has played, which it does on the person's first move
    solver_clues: tuple[Clue, ...] = ()  # its whole game, shown one row for each guess
    same_opener: bool = False  # the solver must start with the person's first guess
    guesses: tuple[str, ...] = ()
    gave_up: bool = False
    options: tuple[str, ...] | None = None  # of the command that began it

    @classmethod
    def start(cls, game: Game, solver: Solver, host: Host, *, same_opener: bool = False) -> "Race":
        """Begin a race, refusing now a solver that could not play it."""
        solver.policy(game)
        return cls(game, solver.name, host, solver, same_opener=same_opener)

    @cached_property
    def clues(self) -> list[Clue]:
        """The person's rows."""
        clues, _ = self.host.answer(self.game, self.guesses)
        return clues

    @property
    def over(self) -> bool:
        """Whether the person has won, lost or given up."""
        out_of_turns = len(self.guesses) == self.game.rules.turns
        return self.gave_up or out_of_turns or board.is_won(self.clues)

    def guess(self, text: str) -> "Race":
        """Play a word."""
        if self.over:
            raise EvolveError("the game is over")
        word = self.game.word(text)
        board.check_guess(self.game, self.clues, word)
        return replace(self, guesses=(*self.guesses, word)).with_solver_played()

    def give_up(self) -> "Race":
        """End the game, as a loss unless it is won already."""
        return replace(self, gave_up=True).with_solver_played()

    def with_solver_played(self) -> "Race":
        """Have the solver play its whole game, unless it has."""
        solver = self.solver
        if solver is None:
            return self
        if self.same_opener and self.guesses:
            solver = replace(solver, opener=self.guesses[0])
        return replace(self, solver=None, solver_clues=tuple(self._game_of(solver)))

    def view(self) -> dict[str, Any]:
        """Return what the person may see: the secret and the solver's letters only at the end."""
        boss = self.host.is_boss
        view: dict[str, Any] = {
            "title": self.game.rules.titled(self.host.title),
            "solver": self.solver_name,
            "over": self.over,
            "rows": [clue._asdict() for clue in self.clues],
            "letters": self._letter_states(),
            "commitment": hosts.commitment(self.host.secret) if boss else None,
        }
        if not self.over:
            shown = self.solver_clues[: len(self.guesses)]
            return view | {"solver_rows": [{"guess": None, "tiles": clue.tiles} for clue in shown]}
        return view | {
            "solver_rows": [clue._asdict() for clue in self.solver_clues],
            "answer": self._answer,
            "seed": self.host.secret if boss else None,
            "replay": self._replay_command() if boss else None,
            "solved": board.is_won(self.clues),
            "winner": self._winner(),
            "verdict": self._verdict(),
            "share": self._share_grid(view["title"]),
        }

    @cached_property
    def _answer(self) -> str:
        """The secret word or, against the boss, one that fits the person's rows."""
        _, word = self.host.answer(self.game, self.guesses)
        return word

    def _game_of(self, solver: Solver) -> list[Clue]:
        if not self.host.is_boss:
            turns = trace(solver, self.game, self.host.secret).turns
            return [Clue(turn.guess, turn.tiles) for turn in turns]
        clues: list[Clue] = []
        while suggestions := hint_after(clues, solver, self.game, 1).suggestions:
            guesses = (*(clue.guess for clue in clues), suggestions[0].word)
            clues, _ = self.host.answer(self.game, guesses)
        return clues

    def _replay_command(self) -> str:
        options = self._built_in_options() if self.options is None else self.options
        boss = ["--boss", str(self.host.exponent), "--seed", self.host.secret]
        return shlex.join(["evolve", "play", *boss, *options])

    def _built_in_options(self) -> list[str]:
        """Return the command's options for a race of the lab or the bot, on built-in lists."""
        options = []
        if self.game.lists != "original":
            options += ["--lists", str(self.game.lists)]
        if self.game.rules.hard:
            options.append("--hard")
        # A run's champion is left out, which is harmless: no solver has a say in the boss's tiles.
        if self.solver_name in solver_names() and self.solver_name != champion_for(self.game):
            options += ["--solver", self.solver_name]
        if self.same_opener:
            options.append("--same-opener")
        return options

    def _letter_states(self) -> dict[str, str]:
        """Return the best tile that each guessed letter has had, for a keyboard."""
        seen: list[tuple[str, str]] = []
        for guess, tiles in self.clues:
            seen += zip(self.game.script.letters(guess), tiles, strict=True)
        seen.sort(key=lambda pair: TILES.index(pair[1]))
        return dict(seen)  # a letter keeps its last tile, which is now its best

    def _winner(self) -> str:
        yours = self.game.rules.board_cost(self.clues)
        theirs = self.game.rules.board_cost(self.solver_clues)
        if yours == theirs:
            return "tie"
        return "you" if yours < theirs else "solver"

    def _result(self, clues: Sequence[Clue]) -> str:
        return result_text(len(clues), board.is_won(clues), self.game.rules)

    def _verdict(self) -> str:
        yours = self._result(self.clues)
        theirs = self._result(self.solver_clues)
        word = self.game.script.capitals(self._answer)
        sentences = [f"{_VERDICTS[self._winner()]}: you {yours}, the solver {theirs}."]
        if self.host.is_boss and not board.is_won(self.clues):
            sentences.append(f"A word that fits is {word}.")
        else:
            sentences.append(f"It was {word}.")
        if self.host.is_boss:
            sentences.append(
                "The solver faced a boss of its own, which may have kept another word."
            )
        return " ".join(sentences)

    def _share_grid(self, title: str) -> str:
        yours = self._result(self.clues)
        theirs = self._result(self.solver_clues)
        heading = f"wordle-evolve, {title}: {yours} (solver {theirs})"
        rows = [squares(clue.tiles) for clue in self.clues]
        return "\n".join([heading, *rows])
