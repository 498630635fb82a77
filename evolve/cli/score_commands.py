"""The commands `compare` and `tree`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from evolve.cli import options

if TYPE_CHECKING:
    from evolve.analysis.comparison import Comparison
    from evolve.wordle.game import Game


@options.takes_game
def compare(
    game: "Game",
    solvers: Annotated[list[str], Argument(metavar="SOLVER", help=options.SOLVER_HELP)],
    targets: options.Targets = "answers",
    boss: options.Boss = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Also write a new CSV file.")] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Also draw a new figure.")] = None,
    opener: options.Opener = None,
    json: options.Json = False,
) -> None:
    """Score solvers side by side."""
    from evolve.cli import output
    from evolve.workflows import comparing

    options.check_new_files(csv, plot)
    comparison = comparing.compare(*solvers, game=game, targets=targets, boss=boss, opener=opener)
    if plot:
        from evolve.analysis.style import save

        save(comparison.figure(), plot)
    if csv:
        from evolve.analysis.tables import save_csv

        save_csv(comparison.table(), csv)
    if json:
        output.print_json({"scores": comparison.rows, "optimum": comparison.optimum})
    else:
        title = targets.capitalize() if boss is None else f"Expected against boss {boss:g}"
        _print_comparison(title + ", hard mode" * game.hard, comparison)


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
    boss; --json then adds the chance that the boss ends on each word.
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


def _print_comparison(title: str, comparison: "Comparison") -> None:
    from evolve.cli.output import number, print_scores, print_table

    rows = comparison.rows
    print_scores(title, rows)
    counts = ([row["solver"], *map(number, [*row["histogram"], row["losses"]])] for row in rows)
    print_table("Games won on each turn", ["solver", *"123456", "lost"], counts)
    differences = [
        [
            row["solver"],
            "unknown" if row["gap_to_optimum"] is None else f"{row['gap_to_optimum']:+,}",
            f"{row['versus_entropy']['mean']:+.4f}",
            "{:+.4f} to {:+.4f}".format(*row["versus_entropy"]["interval"]),
        ]
        for row in rows
    ]
    columns = ["solver", "total over optimum", "mean over entropy", "95% interval"]
    print_table("Differences (below zero is better)", columns, differences)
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
