"""Options that several commands share."""

from collections.abc import Callable
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Context, Option

from evolve.errors import EvolveError

_FILE_OPTIONS = ("answers", "guesses", "weights", "history")
SOLVER_HELP = (
    "A baseline, a champion, a genome or tree file, a run folder, or FILE.py:FUNCTION. "
    "SOLVER@N looks ahead with its N best guesses."
)

Lists = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Built-in lists: original, nyt, live (the daily game now), unused, dictionary, "
        "mastermind-4x6 or another size, bulls-and-cows, primel, nerdle or mini-nerdle.",
    ),
]
Answers = Annotated[Path | None, Option(metavar="FILE", help="Your own answers.")]
Guesses = Annotated[Path | None, Option(metavar="FILE", help="Your own legal guesses.")]
Weights = Annotated[Path | None, Option(metavar="FILE", help="Answers, each with its weight.")]
History = Annotated[Path | None, Option(metavar="FILE", help="The daily answers so far.")]
Length = Annotated[int | None, Option(metavar="N", help="Take only your words of N letters.")]
Column = Annotated[str | None, Option(metavar="NAME", help="The column of your file to read.")]
Language = Annotated[str | None, Option(metavar="CODE", help="For word frequencies [default: en].")]
IgnoreAccents = Annotated[bool, Option("--ignore-accents", help="Count É as E, and so on.")]
Hard = Annotated[bool, Option("--hard", help="Play in hard mode.")]
Feedback = Annotated[
    str | None,
    Option(metavar="tiles|counts", help="Tell which tiles are green and yellow, or only how many."),
]
Turns = Annotated[
    int | None, Option(metavar="N", help="Guesses allowed, 1 to 20 [default: 6; Mastermind, 10].")
]
Consistent = Annotated[bool, Option("--consistent", help="Each guess must fit every clue.")]
Alphabet = Annotated[
    str | None, Option(metavar="SYMBOLS", help="Characters that are one tile each in your words.")
]
Opener = Annotated[
    str | None, Option(metavar="WORD|@N", help="Force the first guess, or play out the N best.")
]
LossPenalty = Annotated[
    float | None, Option(metavar="N", help="What a solver that looks ahead counts for a loss.")
]
Plugins = Annotated[
    list[str] | None,
    Option("--plugin", metavar="RUN|FILE|MODULE", help="Import code that a run or a genome needs."),
]
Csv = Annotated[Path | None, Option(metavar="FILE", help="Also write a new CSV file.")]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Also draw a new figure.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document.")]
Targets = Annotated[str, Option(metavar="answers|human", help="The words to play against.")]
Boss = Annotated[
    float | None,
    Option(metavar="EXPONENT", help="Face the lazy boss: 0 to 60, or inf. Alone it means 0.8."),
]
Solver = Annotated[str, Option("--solver", metavar="SOLVER", help=SOLVER_HELP)]
Adviser = Annotated[
    str | None,
    Option("--solver", metavar="SOLVER", help=f"{SOLVER_HELP} [default: one that suits the game]"),
]
GreenDigit = Annotated[
    int | None, Option(metavar="1|2", help="Read tiles typed as digits, with this one as green.")
]
Top = Annotated[int, Option(metavar="N", help="How many words to show.")]
Threads = Annotated[int | None, Option(metavar="N", help="Threads to use [default: all cores].")]


def _game_options(
    lists: Lists = None,
    answers: Answers = None,
    guesses: Guesses = None,
    weights: Weights = None,
    history: History = None,
    length: Length = None,
    column: Column = None,
    language: Language = None,
    ignore_accents: IgnoreAccents = False,
    alphabet: Alphabet = None,
    hard: Hard = False,
    feedback: Feedback = None,
    turns: Turns = None,
    consistent: Consistent = False,
    plugin: Plugins = None,
) -> None:
    """Only the signature is used. All but `plugin` are arguments of `load_game`."""


def load_plugins(names: list[str] | None) -> None:
    """Import the code that --plugin names."""
    for name in names or []:
        from evolve.agents.usercode.loaded import load_plugin

        load_plugin(name)


def takes_game(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `_game_options` in place of its first parameter, the game.

    Typer finds a command's options in its signature, so the wrapper gets one with both sets.
    """
    _game, *own = signature(command).parameters.values()
    shared = signature(_game_options).parameters

    def with_game(**values: Any) -> None:
        from evolve.games.loading import load_game
        from evolve.runs.solvers.lookup import own_game

        load_plugins(values.pop("plugin"))
        options = {name: values.pop(name) for name in shared if name != "plugin"}
        given = {
            name: value for name, value in options.items() if value is not shared[name].default
        }
        if given.keys() & {"lists", *_FILE_OPTIONS} or values.get("suite"):
            game = load_game(**given)
        else:
            solvers = [values.get(name) for name in ("solver", "first", "second")]
            game = own_game(*solvers, *values.get("solvers") or (), **given)
        command(game, **values)

    parameters = [*own, *shared.values()]
    with_game.__name__ = command.__name__
    with_game.__doc__ = command.__doc__
    with_game.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    with_game.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return with_game


def as_typed(context: Context, *left_out: str) -> list[str]:
    """Return a command's options as words that repeat them, from any folder."""
    words = []
    for option in context.command.params:
        name = option.name or ""
        value = context.params.get(name)
        if name in left_out or value in (None, False, (), []):
            continue
        flag = option.opts[0]
        values = value if isinstance(value, list | tuple) else [value]
        for each in values:
            if each is True:
                words.append(flag)
            elif isinstance(each, Path) or name in _FILE_OPTIONS:
                words += [flag, str(Path(each).absolute())]
            else:
                words += [flag, str(each)]
    return words


def check_new_files(*paths: Path | None) -> None:
    """Refuse to write over anything."""
    for path in paths:
        if path and path.exists():
            raise EvolveError(f"{path} already exists and is never overwritten; choose a new name")
