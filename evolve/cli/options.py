"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from evolve.errors import EvolveError

if TYPE_CHECKING:
    from evolve.wordle.game import Game

SOLVER_HELP = "A baseline, a shipped champion, a genome file or a run folder."

Lists = Annotated[str | None, Option(metavar="original|nyt", help="Built-in word lists.")]
Answers = Annotated[Path | None, Option(metavar="FILE", help="Your own answers.")]
Guesses = Annotated[Path | None, Option(metavar="FILE", help="Your own legal guesses.")]
Language = Annotated[str | None, Option(metavar="CODE", help="For word frequencies [default: en].")]
Hard = Annotated[bool, Option("--hard", help="Play in hard mode.")]
Opener = Annotated[str | None, Option(metavar="WORD", help="Force the solver's first guess.")]
Plugins = Annotated[
    list[str] | None,
    Option("--plugin", metavar="FILE|MODULE", help="Import code that a genome needs."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON document.")]
Targets = Annotated[str, Option(metavar="answers|human", help="The words to play against.")]
Boss = Annotated[
    float | None,
    Option(metavar="EXPONENT", help="Face the lazy boss: 0 to 60, or inf. Alone it means 0.8."),
]
Solver = Annotated[str, Option("--solver", metavar="SOLVER", help=SOLVER_HELP)]
GreenDigit = Annotated[
    int | None, Option(metavar="1|2", help="Read tiles typed as digits, with this one as green.")
]
Top = Annotated[int, Option(metavar="N", help="How many words to show.")]
Threads = Annotated[int | None, Option(metavar="N", help="Threads to use [default: all cores].")]


def open_game(
    lists: str | None,
    answers: Path | None,
    guesses: Path | None,
    language: str | None,
    hard: bool,
    plugin: list[str] | None,
) -> "Game":
    """Import any plugins, and return the game that the options describe."""
    from evolve.solvers import plugins
    from evolve.wordle.game import load_game

    for name in plugin or []:
        plugins.load_module(name)
    return load_game(lists, answers=answers, guesses=guesses, hard=hard, language=language or "en")


def check_new_files(*paths: Path | None) -> None:
    """Refuse to write over anything."""
    for path in paths:
        if path and path.exists():
            raise EvolveError(f"{path} already exists and is never overwritten; choose a new name")
