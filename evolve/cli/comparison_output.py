"""What `compare` prints."""

from evolve.analysis.comparisons.comparison import OPTIMUM_IS, Comparison
from evolve.analysis.comparisons.rows import Row
from evolve.analysis.comparisons.suite_comparison import SuiteComparison
from evolve.cli.output import number, print_scores, print_table, signed
from evolve.games.rules import Rules
from evolve.games.words import Script


def print_comparison(
    comparison: Comparison, script: Script, targets: str, boss: float | None
) -> None:
    """Print the scores on one game, their histograms, and how they differ from entropy's."""
    rules = comparison.entropy.rules
    if boss is not None:
        title = f"Expected against boss {boss:g}"
    elif comparison.entropy.chances is not None:
        title = f"{targets.capitalize()}, expected by weight"
    else:
        title = targets.capitalize()
    print_scores(rules.titled(title), comparison.rows, script, rules)
    _print_histograms(comparison.rows, rules)
    _print_differences(comparison)
    _print_words_that_differ(comparison.rows)


def _print_histograms(scores: list[Row], rules: Rules) -> None:
    rows = (
        [score["solver"], *map(number, score["histogram"]), number(score["losses"])]
        for score in scores
    )
    print_table("Games won on each turn", ["solver", *map(str, rules.every_turn), "lost"], rows)


def _print_differences(comparison: Comparison) -> None:
    why_no_gap = "it loses" if comparison.optimum else "unknown"
    rows = []
    for score in comparison.rows:
        gap = score["gap_to_optimum"]
        paired = score["versus_entropy"]
        low, high = paired["interval"]
        rows.append(
            [
                score["solver"],
                why_no_gap if gap is None else f"{gap:+,}",
                f"{paired['mean']:+.4f}",
                f"{low:+.4f} to {high:+.4f}",
                signed(paired["opener"]),
                signed(paired["after_opener"]),
            ]
        )
    columns = [
        "solver",
        "total over optimum",
        "mean over entropy",
        "95% interval",
        "total from the opener",
        "and after it",
    ]
    print_table("Differences (below zero is better)", columns, rows)
    if comparison.optimum:
        print(f"{OPTIMUM_IS} It is {comparison.optimum:,}.\n")


def _print_words_that_differ(scores: list[Row]) -> None:
    rows = []
    for score in scores:
        better = _words(score["versus_entropy"]["better_on"])
        worse = _words(score["versus_entropy"]["worse_on"])
        if better or worse:
            rows.append([score["solver"], better, worse])
    if rows:
        print_table("Where they differ most from entropy", ["solver", "better", "worse"], rows)


def _words(differences: dict[str, int]) -> str:
    return " ".join(f"{word}{difference:+}" for word, difference in differences.items())


def print_suite(comparison: SuiteComparison) -> None:
    """Print each solver's figures over all the lists of a suite."""
    rows = (
        [
            score["solver"],
            f"{score['mean']:.4f}",
            number(score["losses"]),
            _with_interval(score["versus_search"]),
            _with_interval(score["versus_entropy"]),
            str(score["versus_entropy"]["lists_better"]),
            "" if score["closed"] is None else f"{score['closed']:.0%}",
        ]
        for score in comparison.rows
    )
    columns = ["solver", "mean", "losses", "over search", "over entropy", "lists won", "closed"]
    rules = comparison.rules
    lists = comparison.rows[0]["lists"]
    games = comparison.rows[0]["games"]
    title = rules.titled("1 test list" if lists == 1 else f"{lists} test lists")
    print_table(f"{title}: {games:,} games, {rules.loss_clause}", columns, rows)
    print("Differences are in guesses a list, with 95% intervals over lists; below zero is better.")
    print("Lists won are against entropy; closed is the share of entropy's distance from search.")


def _with_interval(paired: Row) -> str:
    text = f"{paired['mean']:+.1f}"
    if paired["interval"]:
        low, high = paired["interval"]
        text += f" ({low:+.1f} to {high:+.1f})"
    return text
