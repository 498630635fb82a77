"""The command `diff`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from evolve.cli import options
from evolve.errors import EvolveError

if TYPE_CHECKING:
    from evolve.analysis.comparisons.difference import Difference
    from evolve.wordle.game import Game


@options.takes_game
def diff(
    game: "Game",
    first: Annotated[str, Argument(metavar="A", help=options.SOLVER_HELP)],
    second: Annotated[str, Argument(metavar="B", help="Another; search gives A's regret.")],
    top: options.Top = 15,
    targets: options.Targets = "answers",
    boss: options.Boss = None,
    csv: options.Csv = None,
    opener: options.Opener = None,
    json: options.Json = False,
) -> None:
    """Show where two solvers part, and the guesses gained or lost there."""
    from evolve.cli import output
    from evolve.workflows import comparing

    if top < 0:
        raise EvolveError(f"top cannot be {top}")
    options.check_new_files(csv)
    found = comparing.diff(first, second, game=game, targets=targets, boss=boss, opener=opener)
    output.save_files(found, csv, None)
    if json:
        output.print_json(found.as_dict())
    else:
        _print(found, game, top)


def _print(found: "Difference", game: "Game", top: int) -> None:
    from evolve.cli.output import number, print_table, signed

    (first, second), capitals = found.solvers, game.script.capitals
    ours, theirs = map(capitals, found.openers)
    totals = " less ".join(map(number, found.totals))
    per = " in all, each word counted by its weight" if game.weights else " in all"
    print(
        f"{first} less {second}: {totals} is {signed(found.difference)} guesses{per}; "
        f"below zero, {first} is better."
    )
    if ours != theirs and all(at.rows for at in found.positions):
        print(
            f"The opener is {signed(found.opener_difference)} of that: {second} from {ours}, less "
            f"{second} from {theirs}. Both open with {ours} below."
        )
    shown = [at for at in found.positions[:top] if at.difference]
    rows = [
        [
            " ".join(f"{capitals(guess)}={tiles}" for guess, tiles in at.rows) or "the start",
            f"{len(at.candidates):,}",
            *map(capitals, at.guesses),
            signed(at.difference),
        ]
        for at in shown
    ]
    if rest := found.positions[len(shown) :]:
        words, difference = (
            sum(len(at.candidates) for at in rest),
            sum(at.difference for at in rest),
        )
        rows.append([f"{len(rest):,} other positions", f"{words:,}", "", "", signed(difference)])
    if rows:
        print_table("\nWhere they part", ["after", "words", first, second, "difference"], rows)
    else:
        print("After the opener they play the same games.")
