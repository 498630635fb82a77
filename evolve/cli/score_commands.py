"""The commands `compare` and `tree`."""

from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from evolve.cli import options

if TYPE_CHECKING:
    from evolve.analysis.comparisons.comparison import Comparison
    from evolve.analysis.comparisons.suite_comparison import SuiteComparison
    from evolve.wordle.game import Game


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
    json: options.Json = False,
) -> None:
    """Score solvers side by side."""
    from evolve.analysis.comparisons.suite_comparison import SuiteComparison
    from evolve.cli import output
    from evolve.workflows import comparing

    options.check_new_files(csv, plot)
    with output.progress_bar("Comparing") if suite else nullcontext() as watch:
        comparison = comparing.compare_watched(solvers, game, targets, boss, opener, suite, watch)
    output.save_files(comparison, csv, plot)
    if json:
        output.print_json({"scores": comparison.rows} | comparison.references)
    elif isinstance(comparison, SuiteComparison):
        _print_suite(
            f"{suite} test list{'s' * (suite != 1)}" + ", hard mode" * game.hard, comparison
        )
    else:
        title = targets.capitalize() if boss is None else f"Expected against boss {boss:g}"
        title += ", expected by weight" * (boss is None and comparison.entropy.chances is not None)
        _print_comparison(title + ", hard mode" * game.hard, comparison, game)


@options.takes_game
def tree(
    game: "Game",
    solver: Annotated[str, Argument(metavar="SOLVER", help=options.SOLVER_HELP)],
    targets: options.Targets = "answers",
    boss: options.Boss = None,
    opener: options.Opener = None,
    json: options.Json = False,
) -> None:
    """Print a solver's guesses, one line for each answer.

    A lost game is six guesses and then the answer. A solver plays the same tree against the
    boss; --json then adds the chance of each word, as it does in a weighted game.
    """
    from evolve.cli import output
    from evolve.workflows import comparing

    (score,) = comparing.scores([solver], game, targets, boss, opener)
    if not json:
        print("\n".join(",".join(path) for path in score.paths.values()))
    elif score.chances is None:
        output.print_json({"tree": score.paths})
    else:
        chances = dict(zip(score.paths, score.chances.tolist(), strict=True))
        output.print_json({"tree": score.paths, "chances": chances})


def _print_comparison(title: str, comparison: "Comparison", game: "Game") -> None:
    from evolve.analysis.comparisons.comparison import OPTIMUM_IS
    from evolve.cli.output import number, print_scores, print_table, signed

    rows = comparison.rows
    print_scores(title, rows, game.script)
    counts = ([row["solver"], *map(number, [*row["histogram"], row["losses"]])] for row in rows)
    print_table("Games won on each turn", ["solver", *"123456", "lost"], counts)
    differences = [
        [
            row["solver"],
            ("it loses" if comparison.optimum else "unknown")
            if row["gap_to_optimum"] is None
            else f"{row['gap_to_optimum']:+,}",
            f"{row['versus_entropy']['mean']:+.4f}",
            "{:+.4f} to {:+.4f}".format(*row["versus_entropy"]["interval"]),
            *(signed(row["versus_entropy"][part]) for part in ("opener", "after_opener")),
        ]
        for row in rows
    ]
    columns = ["solver", "total over optimum", "mean over entropy", "95% interval"]
    columns += ["total from the opener", "and after it"]
    print_table("Differences (below zero is better)", columns, differences)
    if comparison.optimum:
        print(f"{OPTIMUM_IS} It is {comparison.optimum:,}.\n")
    extremes = [
        [
            row["solver"],
            *(_words(row["versus_entropy"][side]) for side in ("better_on", "worse_on")),
        ]
        for row in rows
        if row["versus_entropy"]["better_on"] or row["versus_entropy"]["worse_on"]
    ]
    if extremes:
        print_table("Where they differ most from entropy", ["solver", "better", "worse"], extremes)


def _words(differences: dict[str, int]) -> str:
    return " ".join(f"{word}{difference:+}" for word, difference in differences.items())


def _print_suite(title: str, comparison: "SuiteComparison") -> None:
    from evolve.cli.output import number, print_table

    def difference(paired: dict[str, Any]) -> str:
        interval = " ({:+.1f} to {:+.1f})".format(*paired["interval"]) if paired["interval"] else ""
        return f"{paired['mean']:+.1f}{interval}"

    rows = (
        [
            row["solver"],
            f"{row['mean']:.4f}",
            number(row["losses"]),
            difference(row["versus_search"]),
            difference(row["versus_entropy"]),
            str(row["versus_entropy"]["lists_better"]),
            "" if row["closed"] is None else f"{row['closed']:.0%}",
        ]
        for row in comparison.rows
    )
    columns = ["solver", "mean", "losses", "over search", "over entropy", "lists won", "closed"]
    print_table(f"{title}: {comparison.rows[0]['games']:,} games, a loss counts 8", columns, rows)
    print("Differences are in guesses a list, with 95% intervals over lists; below zero is better.")
    print("Lists won are against entropy; closed is the share of entropy's distance from search.")
