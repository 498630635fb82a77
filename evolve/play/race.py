"""A person's game against a host, with a solver playing the same host beside them."""

import secrets
import shlex
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from evolve.errors import EvolveError
from evolve.play import board
from evolve.play.hints import DEFAULT_SOLVER, hint_after
from evolve.play.traces import trace
from evolve.solvers.lookup import Solver, solver_names
from evolve.wordle import hosts
from evolve.wordle.boss import DEFAULT_EXPONENT, check_boss_game, check_exponent
from evolve.wordle.feedback import LOSS_COST, MAX_TURNS, TILES, Clue, board_cost
from evolve.wordle.game import Game
from evolve.wordle.notation import squares

Mode = Literal["random", "daily", "chosen", "boss"]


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
            title = f"lazy boss {check_exponent(exponent):g}"
            return cls(mode, seed or secrets.token_hex(16), title, exponent)
        if mode == "daily":
            day = hosts.today()
            return cls(mode, hosts.daily_word(game, day), f"daily {day.isoformat()}")
        secret = (
            game.word(word, "the word")
            if mode == "chosen"
            else hosts.drawn_answer(game, secrets.token_hex(16))
        )
        return cls(mode, secret, f"{mode} word")

    def answer(self, game: Game, guesses: tuple[str, ...]) -> tuple[list[Clue], str]:
        """Return the tiles of `guesses`, and a word that gives them all."""
        if self.mode != "boss":
            return [game.clue(guess, self.secret) for guess in guesses], self.secret
        clues, left = [], list(game.answers)
        for turn, guess in enumerate(guesses, start=1):
            clue, left = hosts.boss_reply(game, self.secret, self.exponent, turn, guess, left)
            clues.append(clue)
        return clues, left[0]


@dataclass(frozen=True)
class Race:
    """The state of a race. A move returns the next state, so a refused one changes nothing."""

    game: Game
    solver: Solver
    host: Host
    same_opener: bool = False  # the solver must start with the person's first guess
    guesses: tuple[str, ...] = ()
    gave_up: bool = False
    options: tuple[str, ...] | None = None  # of the command that began it

    @classmethod
    def start(cls, game: Game, solver: Solver, host: Host, *, same_opener: bool = False) -> "Race":
        """Begin a race, refusing now a solver that could not play it."""
        solver.policy(game)
        return cls(game, solver, host, same_opener)

    @cached_property
    def clues(self) -> list[Clue]:
        """The person's rows."""
        return self.host.answer(self.game, self.guesses)[0]

    @property
    def over(self) -> bool:
        """Whether the person has won, lost or given up."""
        return self.gave_up or len(self.guesses) == MAX_TURNS or _won(self.clues)

    def guess(self, text: str) -> "Race":
        """Play a word."""
        if self.over:
            raise EvolveError("the game is over")
        word = self.game.word(text)
        board.check_hard_mode(self.game, self.clues, word)
        return replace(self, guesses=(*self.guesses, word))

    def give_up(self) -> "Race":
        """End the game, as a loss unless it is won already."""
        return replace(self, gave_up=True)

    def view(self) -> dict[str, Any]:
        """Return what the person may see: the secret and the solver's letters only at the end."""
        boss = self.host.mode == "boss"
        view: dict[str, Any] = {
            "title": self.host.title + ", hard mode" * self.game.hard,
            "solver": self.solver.name,
            "over": self.over,
            "rows": [clue._asdict() for clue in self.clues],
            "letters": self._letter_states(),
            "commitment": hosts.commitment(self.host.secret) if boss else None,
        }
        if not self.over:
            shown = self._solver_clues[: len(self.guesses)] if self.guesses else []
            return view | {"solver_rows": [{"guess": None, "tiles": clue.tiles} for clue in shown]}
        yours, theirs = board_cost(self.clues), board_cost(self._solver_clues)
        return view | {
            "solver_rows": [clue._asdict() for clue in self._solver_clues],
            "answer": self.host.answer(self.game, self.guesses)[1],
            "seed": self.host.secret if boss else None,
            "replay": self._replay_command() if boss else None,
            "solved": _won(self.clues),
            "winner": "you" if yours < theirs else "solver" if theirs < yours else "tie",
            "verdict": self._verdict(yours, theirs),
            "share": self._share_grid(view["title"]),
        }

    @cached_property
    def _solver_clues(self) -> list[Clue]:
        solver = self.solver
        if self.same_opener and self.guesses:
            solver = replace(solver, opener=self.guesses[0])
        if self.host.mode != "boss":
            return [
                Clue(t.guess, t.tiles) for t in trace(solver, self.game, self.host.secret).turns
            ]
        clues: list[Clue] = []
        while suggestions := hint_after(clues, solver, self.game, 1).suggestions:
            guesses = (*(clue.guess for clue in clues), suggestions[0].word)
            clues = self.host.answer(self.game, guesses)[0]
        return clues

    def _replay_command(self) -> str:
        options = self._built_in_options() if self.options is None else self.options
        boss = ["--boss", str(self.host.exponent), "--seed", self.host.secret]
        return shlex.join(["evolve", "play", *boss, *options])

    def _built_in_options(self) -> list[str]:
        """The lab and the bot play on built-in lists. A solver has no say in the boss's tiles."""
        lists, solver = str(self.game.lists), self.solver.name
        options = ["--lists", lists] * (lists != "original") + ["--hard"] * self.game.hard
        options += ["--solver", solver] * (solver in solver_names() and solver != DEFAULT_SOLVER)
        return options + ["--same-opener"] * self.same_opener

    def _letter_states(self) -> dict[str, str]:
        """The best tile that each guessed letter has had, for a keyboard."""
        tiles = [
            pair
            for guess, row in self.clues
            for pair in zip(self.game.script.letters(guess), row, strict=True)
        ]
        return dict(sorted(tiles, key=lambda pair: TILES.index(pair[1])))

    def _verdict(self, yours: int, theirs: int) -> str:
        word = self.game.script.capitals(self.host.answer(self.game, self.guesses)[1])
        was = "A word that fits is" if self.host.mode == "boss" and yours == LOSS_COST else "It was"
        lead = "You win" if yours < theirs else "The solver wins" if theirs < yours else "A tie"
        scores = f"{lead}: you {_out_of_six(yours)}, the solver {_out_of_six(theirs)}."
        apart = " The solver faced a boss of its own, which may have kept another word."
        return f"{scores} {was} {word}." + apart * (self.host.mode == "boss")

    def _share_grid(self, title: str) -> str:
        scores = (_out_of_six(board_cost(clues)) for clues in (self.clues, self._solver_clues))
        head = "wordle-evolve, {}: {} (solver {})".format(title, *scores)
        return "\n".join([head, *(squares(clue.tiles) for clue in self.clues)])


def _won(clues: list[Clue]) -> bool:
    return bool(clues) and clues[-1].won


def _out_of_six(cost: int) -> str:
    return f"{cost if cost <= MAX_TURNS else 'X'}/{MAX_TURNS}"
