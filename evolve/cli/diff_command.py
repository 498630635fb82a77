"""The command `diff`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from evolve.cli import options
from evolve.errors import EvolveError

if TYPE_CHECKING:
    from evolve.analysis.comparisons.difference import Difference
    from evolve.games.game import Game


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
    loss_penalty: options.LossPenalty = None,
    json: options.Json = False,
) -> None:
    """Show where two solvers part, and the guesses gained or lost there."""
    from evolve.cli import output
    from evolve.workflows import comparing

    if top < 0:
        raise EvolveError(f"top cannot be {top}")
    options.check_new_files(csv)
    found = comparing.diff(
        first,
        second,
        game=game,
        targets=targets,
        boss=boss,
        opener=opener,
        loss_penalty=loss_penalty,
    )
    output.save_files(found, csv, None)
    if json:
        output.print_json(found.as_dict())
    else:
        _print_totals(found, game)
        _print_positions(found, game, top)


def _print_totals(found: "Difference", game: "Game") -> None:
    from evolve.cli.output import number, signed

    first, second = found.solvers
    totals = " less ".join(map(number, found.totals))
    unit = "guesses in all, each word counted by its weight" if game.weights else "guesses in all"
    print(
        f"{first} less {second}: {totals} is {signed(found.difference)} {unit}; "
        f"below zero, {first} is better."
    )
    ours, theirs = map(game.script.capitals, found.openers)
    # A solver that cannot be given another opener parts at the start, before any row.
    was_given_our_opener = all(parting.rows for parting in found.positions)
    if ours != theirs and was_given_our_opener:
        print(
            f"The opener is {signed(found.opener_difference)} of that: {second} from {ours}, less "
            f"{second} from {theirs}. Both open with {ours} below."
        )


def _print_positions(found: "Difference", game: "Game", top: int) -> None:
    from evolve.cli.output import print_table, signed
    from evolve.games.notation import feedback_text

    if not found.positions:
        print("After the opener they play the same games.")
        return
    capitals = game.script.capitals
    shown = [parting for parting in found.positions[:top] if parting.difference]
    rows = []
    for parting in shown:
        after = " ".join(
            f"{capitals(guess)}={feedback_text(tiles, game.rules)}" for guess, tiles in parting.rows
        )
        rows.append(
            [
                after or "the start",
                f"{len(parting.candidates):,}",
                *map(capitals, parting.guesses),
                signed(parting.difference),
            ]
        )
    rest = found.positions[len(shown) :]
    if rest:
        words = sum(len(parting.candidates) for parting in rest)
        difference = sum(parting.difference for parting in rest)
        rows.append([f"{len(rest):,} other positions", f"{words:,}", "", "", signed(difference)])
    print_table("\nWhere they part", ["after", "words", *found.solvers, "difference"], rows)
