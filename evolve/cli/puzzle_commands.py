"""The commands `hint`, `solve`, `review` and `patterns`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from evolve.cli import options
from evolve.errors import EvolveError

if TYPE_CHECKING:
    from evolve.games.game import Game


@options.takes_game
def hint(
    game: "Game",
    rows: Annotated[
        list[str] | None, Argument(metavar="GUESS=TILES", help="The rows so far.")
    ] = None,
    solver: options.Adviser = None,
    top: options.Top = 5,
    genes: Annotated[bool, Option("--genes", help="Show what each gene adds.")] = False,
    green_digit: options.GreenDigit = None,
    opener: options.Opener = None,
    loss_penalty: options.LossPenalty = None,
    json: options.Json = False,
) -> None:
    """Suggest the next guess, as in: hint crane=BBYBG.

    Tiles are G for green, Y for yellow and B for grey. C/L/X and emoji work too.
    Under counts, 1123=2,1 is two in place and one elsewhere.
    """
    from evolve.cli import output, puzzle_output
    from evolve.play import hints

    found = hints.hint(
        *rows or [],
        solver=solver,
        game=game,
        top=top,
        opener=opener,
        loss_penalty=loss_penalty,
        green_digit=green_digit,
    )
    if json:
        output.print_json(asdict(found))
    else:
        puzzle_output.print_hint(game, found, genes=genes)


@options.takes_game
def solve(
    game: "Game",
    word: Annotated[str, Argument(help="Any legal word.")],
    solvers: Annotated[
        list[str] | None, Argument(metavar="SOLVER", help="[default: entropy, a champion, random]")
    ] = None,
    opener: options.Opener = None,
    loss_penalty: options.LossPenalty = None,
    json: options.Json = False,
) -> None:
    """Watch solvers find a word, side by side."""
    from evolve.cli import output, puzzle_output
    from evolve.play.traces import default_solvers, trace
    from evolve.runs.solvers.lookup import find_solvers

    names = solvers or default_solvers(game)
    found = find_solvers(names, opener, game, loss_penalty)
    traces = [trace(solver, game, word) for solver in found]
    if json:
        output.print_json({"traces": list(map(asdict, traces))})
    else:
        puzzle_output.print_traces(game, traces)


@options.takes_game
def review(
    game: "Game",
    words: Annotated[
        list[str], Argument(metavar="WORD", help="Your guesses, and last the answer.")
    ],
    solver: options.Adviser = None,
    opener: options.Opener = None,
    loss_penalty: options.LossPenalty = None,
    json: options.Json = False,
) -> None:
    """Split a finished game into skill and luck."""
    from evolve.cli import output, puzzle_output
    from evolve.play.review import review as review_game
    from evolve.runs.solvers.lookup import champion_for, find_solver

    adviser = find_solver(solver or champion_for(game), opener, game, loss_penalty)
    reviewed = review_game(words, adviser, game)
    if json:
        output.print_json(asdict(reviewed))
    else:
        puzzle_output.print_review(game, reviewed)


@options.takes_game
def patterns(
    game: "Game",
    word: Annotated[str | None, Argument(help="An opener. Without one, list the best.")] = None,
    every_row: Annotated[bool, Option("--all", help="Show every pattern.")] = False,
    plot: options.Plot = None,
    solver: options.Solver = "entropy",
    top: options.Top = 10,
    opener: options.Opener = None,
    loss_penalty: options.LossPenalty = None,
    json: options.Json = False,
) -> None:
    """Show how an opener splits the answers, or the best openers."""
    from evolve.cli import output, puzzle_output
    from evolve.games.openers import forced_word
    from evolve.play import openers
    from evolve.runs.solvers.lookup import find_solver

    options.check_new_files(plot)
    ranker = find_solver(solver, opener, game, loss_penalty)
    word = word or forced_word(opener)
    if not word and (plot or every_row):
        raise EvolveError("--all and --plot need a word")
    splits = [openers.split(word, game)] if word else openers.best_openers(ranker, game, top)
    first = splits[0]
    if plot:
        from evolve.analysis.figures.score_figures import bucket_sizes
        from evolve.analysis.figures.style import save

        sizes = [size for size in first.sizes.values() if size]
        save(bucket_sizes(game.script.capitals(first.word), sizes, first.expected_remaining), plot)
    if json:
        shown = list(map(asdict, splits))
        if not every_row:
            for split in shown:
                del split["sizes"]
        output.print_json(shown[0] if word else {"openers": shown})
    elif word:
        puzzle_output.print_split(game, first, every_row=every_row)
    else:
        puzzle_output.print_splits(game.script, f"The best openers by {ranker.name}", splits)
