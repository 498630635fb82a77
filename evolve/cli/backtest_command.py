"""The command `backtest`."""

from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from evolve.cli import options

if TYPE_CHECKING:
    from evolve.analysis.comparisons.backtest import Backtest


def backtest(
    solvers: Annotated[list[str], Argument(metavar="SOLVER", help=options.SOLVER_HELP)],
    start: Annotated[str, Option("--from", metavar="DATE", help="The first day to play.")],
    end: Annotated[str | None, Option("--to", metavar="DATE", help="The last day.")] = None,
    history: options.History = None,
    csv: options.Csv = None,
    plot: options.Plot = None,
    opener: options.Opener = None,
    loss_penalty: options.LossPenalty = None,
    json: options.Json = False,
    lists: options.Lists = None,
    answers: options.Answers = None,
    guesses: options.Guesses = None,
    weights: options.Weights = None,
    length: options.Length = None,
    column: options.Column = None,
    language: options.Language = None,
    ignore_accents: options.IgnoreAccents = False,
    alphabet: options.Alphabet = None,
    hard: options.Hard = False,
    feedback: options.Feedback = None,
    turns: options.Turns = None,
    consistent: options.Consistent = False,
    plugin: options.Plugins = None,
) -> None:
    """Play the real days, each knowing only the days before it.

    The lists are live unless you name others.
    """
    from evolve.cli import output
    from evolve.games.game import DAILY, LIVE
    from evolve.games.loading import check_alphabet, open_game, script_for
    from evolve.games.relatives import usual_rules
    from evolve.games.word_files import Reader
    from evolve.workflows import backtesting

    options.check_new_files(csv, plot)
    options.load_plugins(plugin)
    check_alphabet(alphabet, answers, guesses, weights)
    reader = Reader(script_for(lists, language or "en", ignore_accents, alphabet), length, column)
    known = backtesting.open_history(history, reader)
    if not (lists or answers or guesses or weights):
        lists = LIVE
    rules = usual_rules(lists).changed(
        hard=hard, feedback=feedback, turns=turns, consistent=consistent
    )
    game = open_game(reader, lists, answers, guesses, weights, rules=rules)
    with output.progress_bar("Backtesting") if lists in DAILY else nullcontext() as watch:
        played = backtesting.backtest_watched(
            solvers, known, start, end, game, opener, loss_penalty, watch
        )
    output.save_files(played, csv, plot)
    if json:
        output.print_json({"scores": played.scores})
    else:
        _print(game.rules.titled(f"{played.title}, on {lists or 'your own'} lists"), played)


def _print(title: str, played: "Backtest") -> None:
    from evolve.cli.output import print_table

    rows = (
        [
            score["solver"],
            f"{score['mean']:.3f}",
            "{:.3f} to {:.3f}".format(*score["interval"]),
            str(score["losses"]),
            f"{score['versus_entropy']['mean']:+.3f}",
            "{:+.3f} to {:+.3f}".format(*score["versus_entropy"]["interval"]),
        ]
        for score in played.scores
    )
    columns = ["solver", "mean", "95% interval", "losses", "over entropy", "95% interval"]
    print_table(title, columns, rows)
    loss = played.rules.loss_clause.capitalize()
    print(f"In guesses a game; lower is better. {loss}, and intervals are over days.")
    for score in played.scores:
        if score["losses"]:
            print(f"{score['solver']} lost {' '.join(score['lost_words']).upper()}")
