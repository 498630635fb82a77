"""The commands `compare` and `tree`."""

from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from evolve.cli import options

if TYPE_CHECKING:
    from evolve.games.game import Game


@options.takes_game
def compare(
    game: "Game",
    solvers: Annotated[list[str], Argument(metavar="SOLVER", help=options.SOLVER_HELP)],
    targets: options.Targets = "answers",
    boss: options.Boss = None,
    csv: options.Csv = None,
    plot: options.Plot = None,
    suite: Annotated[
        int | None, Option(metavar="N", help="Play the first N test lists instead.")
    ] = None,
    opener: options.Opener = None,
    loss_penalty: options.LossPenalty = None,
    json: options.Json = False,
) -> None:
    """Score solvers side by side."""
    from evolve.analysis.comparisons.suite_comparison import SuiteComparison
    from evolve.cli import comparison_output, output
    from evolve.workflows import comparing

    options.check_new_files(csv, plot)
    with output.progress_bar("Comparing") if suite else nullcontext() as watch:
        comparison = comparing.compare_watched(
            solvers,
            game,
            targets=targets,
            boss=boss,
            opener=opener,
            loss_penalty=loss_penalty,
            suite=suite,
            watch=watch,
        )
    output.save_files(comparison, csv, plot)
    if json:
        output.print_json({"scores": comparison.rows} | comparison.references)
    elif isinstance(comparison, SuiteComparison):
        comparison_output.print_suite(comparison)
    else:
        comparison_output.print_comparison(comparison, game.script, targets, boss)


@options.takes_game
def tree(
    game: "Game",
    solver: Annotated[str, Argument(metavar="SOLVER", help=options.SOLVER_HELP)],
    targets: options.Targets = "answers",
    boss: options.Boss = None,
    opener: options.Opener = None,
    loss_penalty: options.LossPenalty = None,
    json: options.Json = False,
) -> None:
    """Print a solver's guesses, one line for each answer.

    A lost game is all its guesses and then the answer. A solver plays the same tree against the
    boss; --json then adds the chance of each word, as it does in a weighted game.
    """
    from evolve.cli import output
    from evolve.runs.solvers.lookup import find_solver
    from evolve.workflows import comparing

    found = find_solver(solver, opener, game, loss_penalty)
    (score,) = comparing.scores([found], game, targets, boss)
    if not json:
        print("\n".join(",".join(path) for path in score.paths.values()))
    elif score.chances is None:
        output.print_json({"tree": score.paths})
    else:
        chances = dict(zip(score.paths, score.chances.tolist(), strict=True))
        output.print_json({"tree": score.paths, "chances": chances})
