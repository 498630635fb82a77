"""Options that several commands share."""

from collections.abc import Callable
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from evolve.errors import EvolveError

if TYPE_CHECKING:
    from evolve.wordle.game import Game

SOLVER_HELP = "A baseline, a champion, a genome or tree file, a run folder, or FILE.py:FUNCTION."

Lists = Annotated[str | None, Option(metavar="original|nyt", help="Built-in word lists.")]
Answers = Annotated[Path | None, Option(metavar="FILE", help="Your own answers.")]
Guesses = Annotated[Path | None, Option(metavar="FILE", help="Your own legal guesses.")]
Language = Annotated[str | None, Option(metavar="CODE", help="For word frequencies [default: en].")]
Hard = Annotated[bool, Option("--hard", help="Play in hard mode.")]
Opener = Annotated[str | None, Option(metavar="WORD", help="Force the solver's first guess.")]
Plugins = Annotated[
    list[str] | None,
    Option("--plugin", metavar="RUN|FILE|MODULE", help="Import code that a genome needs."),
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


def _open_game(
    lists: Lists = None,
    answers: Answers = None,
    guesses: Guesses = None,
    language: Language = None,
    hard: Hard = False,
    plugin: Plugins = None,
) -> "Game":
    from evolve.wordle.game import load_game

    for name in plugin or []:
        from evolve.usercode.trusted import load_plugin

        load_plugin(name)
    return load_game(lists, answers=answers, guesses=guesses, hard=hard, language=language or "en")


def takes_game(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `_open_game` in place of its first parameter, the game."""
    own, shared = list(signature(command).parameters.values())[1:], signature(_open_game).parameters

    def with_game(**values: Any) -> None:
        game = _open_game(**{name: values.pop(name) for name in shared})
        command(game, **values)

    parameters = [*own, *shared.values()]
    with_game.__name__, with_game.__doc__ = command.__name__, command.__doc__
    with_game.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    with_game.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return with_game


def check_new_files(*paths: Path | None) -> None:
    """Refuse to write over anything."""
    for path in paths:
        if path and path.exists():
            raise EvolveError(f"{path} already exists and is never overwritten; choose a new name")
