"""What the page may send, with its limits."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal, ParamSpec

from pydantic import Field

from evolve.documents import Document
from evolve.errors import EvolveError
from evolve.games.game import Game
from evolve.games.hosts import DEFAULT_EXPONENT, MAX_EXPONENT
from evolve.games.loading import named_game
from evolve.games.rules import WORDLE
from evolve.lab.wording import for_the_page

MAX_POPULATION = 500
MAX_GENERATIONS = 1000
MAX_SAMPLE = 20_000
MAX_OVERLAID = 8

Word = Annotated[str, Field(max_length=40)]
Name = Annotated[str, Field(max_length=300)]
Pace = Annotated[float, Field(ge=0, le=10)]  # the least seconds between generations
Exponent = Annotated[float, Field(ge=0, le=MAX_EXPONENT)] | Literal["inf"]
Arguments = ParamSpec("Arguments")


class GameChoice(Document):
    """Built-in lists only."""

    lists: Literal["original", "nyt", "live"] = "original"
    hard: bool = False

    @property
    def game(self) -> Game:
        """The game chosen."""
        return named_game(self.lists, hard=self.hard)


class NewRun(Document):
    """The settings that the page offers. Those left out are as in the shipped `experiment`."""

    experiment: Name = "basic"
    family: Name | None = None
    algorithm: Name | None = None
    lists: Name | None = None
    hard: bool = False
    population: int | None = Field(None, ge=4, le=MAX_POPULATION)
    generations: int | None = Field(None, ge=1, le=MAX_GENERATIONS)
    sample: int | None = Field(None, ge=1, le=MAX_SAMPLE)
    mutation_rate: float | None = None
    human_share: float | None = None
    seed: int | None = None
    boss: Exponent | None = None
    pace: Pace = 0


class Control(Document):
    """An order for a run."""

    action: Literal["resume", "step", "pause", "pace"]
    pace: Pace = 0


class NewRace(GameChoice):
    """Whom to race, and on what."""

    solver: Name = "champion"
    mode: Literal["random", "daily", "chosen", "boss"] = "random"
    word: Word = ""
    exponent: Exponent = DEFAULT_EXPONENT
    same_opener: bool = False


class Move(Document):
    """A guess, or none to give up."""

    guess: Word | None
    row: int | None = None  # how many the page had, so that a repeated request plays nothing


class Board(GameChoice):
    """Rows of a real puzzle, each as GUESS=TILES."""

    solver: Name | None = None
    rows: list[Word] = Field(max_length=WORDLE.turns)  # as in every `GameChoice`


class Contest(GameChoice):
    """Solvers to watch on one word."""

    solvers: list[Name] = Field(min_length=1, max_length=4)
    word: Word


def refusable(route: Callable[Arguments, dict[str, Any]]) -> Callable[Arguments, dict[str, Any]]:
    """Answer a mistyped word with `refused`. It is part of playing, not a failed request."""

    @wraps(route)
    def answer(*args: Arguments.args, **kwargs: Arguments.kwargs) -> dict[str, Any]:
        try:
            return route(*args, **kwargs)
        except EvolveError as error:
            return {"refused": for_the_page(error)}

    return answer
