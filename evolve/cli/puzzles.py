"""The commands `hint`, `solve`, `review` and `patterns`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evolve.cli import options
from evolve.errors import EvolveError


def hint(
    rows: Annotated[list[str] | None, Argument(metavar="[GUESS=TILES]...")] = None,
    solver: options.Solver = "champion",
    top: options.Top = 5,
    green_digit: options.GreenDigit = None,
    lists: options.Lists = None,
    answers: options.Answers = None,
    guesses: options.Guesses = None,
    language: options.Language = None,
    hard: options.Hard = False,
    opener: options.Opener = None,
    plugin: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """Suggest the next guess, as in: hint crane=BBYBG.

    Tiles are G for green, Y for yellow and B for grey. C/L/X and emoji work too.
    """
    from evolve.cli import boards, output
    from evolve.play import hints

    game = options.open_game(lists, answers, guesses, language, hard, plugin)
    found = hints.hint(
        *rows or [], solver=solver, game=game, top=top, opener=opener, green_digit=green_digit
    )
    if json:
        output.print_json(asdict(found))
    else:
        boards.print_hint(found)


def solve(
    word: Annotated[str, Argument(help="Any legal word.")],
    solvers: Annotated[
        list[str] | None, Argument(metavar="[SOLVER]...", help="[default: entropy champion random]")
    ] = None,
    lists: options.Lists = None,
    answers: options.Answers = None,
    guesses: options.Guesses = None,
    language: options.Language = None,
    hard: options.Hard = False,
    opener: options.Opener = None,
    plugin: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """Watch solvers find a word, side by side."""
    from evolve.cli import boards, output
    from evolve.play.traces import DEFAULT_SOLVERS, trace
    from evolve.solvers.lookup import find_solver

    game = options.open_game(lists, answers, guesses, language, hard, plugin)
    traces = [trace(find_solver(name, opener), game, word) for name in solvers or DEFAULT_SOLVERS]
    if json:
        output.print_json({"traces": list(map(asdict, traces))})
    else:
        boards.print_traces(traces)


def review(
    words: Annotated[list[str], Argument(metavar="GUESS... ANSWER")],
    solver: options.Solver = "champion",
    lists: options.Lists = None,
    answers: options.Answers = None,
    guesses: options.Guesses = None,
    language: options.Language = None,
    hard: options.Hard = False,
    opener: options.Opener = None,
    plugin: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """Split a finished game into skill and luck."""
    from evolve.cli import boards, output
    from evolve.play.review import review as review_game
    from evolve.solvers.lookup import find_solver

    game = options.open_game(lists, answers, guesses, language, hard, plugin)
    reviewed = review_game(words, find_solver(solver, opener), game)
    if json:
        output.print_json(asdict(reviewed))
    else:
        boards.print_review(reviewed)


def patterns(
    word: Annotated[str | None, Argument(help="An opener. Without one, list the best.")] = None,
    every_row: Annotated[bool, Option("--all", help="Show every pattern.")] = False,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Also draw a new figure.")] = None,
    solver: options.Solver = "entropy",
    top: options.Top = 10,
    lists: options.Lists = None,
    answers: options.Answers = None,
    guesses: options.Guesses = None,
    language: options.Language = None,
    hard: options.Hard = False,
    opener: options.Opener = None,
    plugin: options.Plugins = None,
    json: options.Json = False,
) -> None:
    """Show how an opener splits the answers, or the best openers."""
    from evolve.cli import boards, output
    from evolve.play import openers
    from evolve.solvers.lookup import find_solver
    from evolve.wordle.words import capitals

    options.check_new_files(plot)
    game, ranker = (
        options.open_game(lists, answers, guesses, language, hard, plugin),
        find_solver(solver),
    )
    word = word or opener
    if not word and (plot or every_row):
        raise EvolveError("--all and --plot need a word")
    splits = [openers.split(word, game)] if word else openers.best_openers(ranker, game, top)
    first = splits[0]
    if plot:
        from evolve.analysis.score_figures import bucket_sizes
        from evolve.analysis.style import save

        sizes = [size for size in first.sizes.values() if size]
        save(bucket_sizes(capitals(first.word), sizes, first.expected_remaining), plot)
    if json:
        shown = [{k: v for k, v in asdict(s).items() if every_row or k != "sizes"} for s in splits]
        output.print_json(shown[0] if word else {"openers": shown})
    elif word:
        boards.print_split(first, every_row=every_row)
    else:
        boards.print_splits(f"The best openers by {ranker.name}", splits)
