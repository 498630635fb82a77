"""Boards, hints and reviews in a terminal. Tiles always come with letters, for plain screens."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.text import Text

from evolve.cli.output import console, print_table
from evolve.games.game import Game
from evolve.games.notation import feedback_text
from evolve.games.rules import COUNTS
from evolve.games.words import Script, letters_of
from evolve.play.hint_text import percent, with_chances, words_left
from evolve.play.hints import Hint
from evolve.play.openers import Split
from evolve.play.review import Review
from evolve.play.traces import Trace

_STYLES = {"G": "bold black on green", "Y": "bold black on yellow", "B": "bold white on grey35"}
_GENE_COLUMNS = 5
_BUCKETS_SHOWN = 10


def row(game: Game, guess: str | None, tiles: str) -> Text:
    """Return a word, hidden if None, and its feedback. Counts belong to no slot, so colour none."""
    letters = letters_of(guess, game.symbols) if guess else ["?"] * len(tiles)
    shown = Text()
    for letter, tile in zip(letters, tiles, strict=True):
        style = "bold" if game.rules.feedback == COUNTS else _STYLES[tile]
        shown.append(game.script.capitals(letter), style)
    return shown.append(f" {feedback_text(tiles, game.rules)}")


def print_legend(game: Game) -> None:
    """Say how to read counts, in a game that has them."""
    if game.rules.feedback == COUNTS:
        console().print("Counts such as 2,1 mean two in place and one elsewhere.")


def print_position(game: Game, hint: Hint) -> None:
    """Print the rows so far, and what they leave."""
    screen = console()
    for clue in hint.clues:
        screen.print(row(game, *clue))
    screen.print(f"Solved in {len(hint.clues)}." if hint.solved else words_left(hint, game.script))
    for notice in hint.notices:
        screen.print(notice)
    if not (hint.suggestions or hint.solved):
        screen.print("No turns are left.")


def print_hint(game: Game, hint: Hint, *, genes: bool) -> None:
    """Print the position, the suggestions, and perhaps what each gene sees in them."""
    script = game.script
    print_position(game, hint)
    if not hint.suggestions:
        return
    console().print()
    rows = (
        [
            script.capitals(suggestion.word),
            f"{suggestion.information:.2f}",
            f"{suggestion.expected_remaining:.2f}",
            str(suggestion.worst_case),
            percent(suggestion.win_chance),
            percent(suggestion.lose_chance),
        ]
        for suggestion in hint.suggestions
    )
    condition = ", if the answer is on the list" if hint.other_words else ""
    columns = ["guess", "bits", "words left", "worst case", "wins now", "loses"]
    print_table(f"Best guesses by {hint.solver}{condition}", columns, rows)
    if hint.reason:
        console().print(hint.reason)
    if genes:
        _print_genes(script, hint)


def _print_genes(script: Script, hint: Hint) -> None:
    """Print a row for each gene, and a column for each of the best guesses."""
    best = [suggestion for suggestion in hint.suggestions[:_GENE_COLUMNS] if suggestion.genes]
    if not best:
        console().print(f"No gene of {hint.solver} has a say here.")
        return
    rows = []
    for gene in best[0].genes:
        rows.append([gene, *(f"{suggestion.genes[gene]:+.3f}" for suggestion in best)])
    rows.append(["score", *(f"{sum(suggestion.genes.values()):+.3f}" for suggestion in best)])
    words = [script.capitals(suggestion.word) for suggestion in best]
    print_table("What each gene adds", ["gene", *words], rows)


def _trace_column(game: Game, trace: Trace) -> list[Text]:
    """Return a cell for each turn of a game."""
    cells = []
    for turn in trace.turns:
        candidates = f" {turn.before:>4}>{turn.after}".ljust(9)
        footnote = "*" if turn.off_list else " "
        cells.append(row(game, turn.guess, turn.tiles) + candidates + footnote)
    return cells


def print_traces(game: Game, traces: Sequence[Trace]) -> None:
    """Print games side by side."""
    columns = [_trace_column(game, trace) for trace in traces]
    rows: list[list[Text | str]] = []
    for turn, cells in enumerate(zip_longest(*columns, fillvalue=Text()), start=1):
        rows.append([str(turn), *cells])
    endings = [f"solved in {len(trace.turns)}" if trace.solved else "lost" for trace in traces]
    rows.append(["", *endings])
    title = "Each guess, with the candidates before>after"
    print_table(title, ["", *(trace.solver for trace in traces)], rows, justify="left")
    print_legend(game)
    if any(turn.off_list for trace in traces for turn in trace.turns):
        console().print(
            "* No word on the answer list fits, so candidates are from the full dictionary."
        )


def print_review(game: Game, review: Review) -> None:
    """Print each turn's skill and luck."""
    script = game.script
    rows: list[list[Text | str]] = [
        [
            row(game, turn.guess, turn.tiles),
            f"{turn.before:,}>{turn.after:,}",
            script.capitals(turn.solver_guess),
            f"{turn.skill:+z.2f}",
            f"{turn.luck:+z.2f}",
        ]
        for turn in review.turns
    ]
    rows.append(["total", "", "", f"{review.skill:+z.2f}", f"{review.luck:+z.2f}"])
    columns = ["your guess", "candidates", review.solver, "skill", "luck"]
    print_table("Skill and luck, in guesses saved", columns, rows)
    print_legend(game)
    for turn in review.turns:
        if turn.likeliest and set(turn.tiles) != {"G"}:
            likeliest = with_chances(turn.likeliest[:4], script)
            console().print(f"Likeliest after {script.capitals(turn.guess)}: {likeliest}")
    for notice in review.notices:
        console().print(notice)
    outcome = (
        f"you took {review.score}" if review.solved else f"you lost, which counts {review.score}"
    )
    console().print(f"{review.solver} expects {review.expected:.2f} guesses; {outcome}.")


def print_splits(script: Script, title: str, splits: Sequence[Split]) -> None:
    """Print one line for each opener."""
    rows = (
        [
            script.capitals(split.word),
            str(split.buckets),
            str(split.largest),
            str(split.singletons),
            "/".join(f"{quartile:g}" for quartile in split.quartiles),
            f"{split.expected_remaining:.2f}",
            f"{split.entropy:.3f}",
        ]
        for split in splits
    )
    columns = ["opener", "buckets", "largest", "singletons", "quartiles", "words left", "bits"]
    print_table(title, columns, rows)


def print_split(game: Game, split: Split, *, every_row: bool) -> None:
    """Print an opener's figures and its largest buckets, or all of its patterns."""
    print_splits(game.script, "", [split])
    by_exponent = split.remaining_by_exponent
    left = ["words left", *(f"{words:.2f}" for words in by_exponent.values())]
    print_table("Against the lazy boss", ["exponent", *by_exponent], [left])
    total = sum(split.sizes.values())
    shown = list(split.sizes.items())
    if not every_row:
        shown = shown[: min(_BUCKETS_SHOWN, split.buckets)]
    rows: list[list[Text | str]] = [
        [row(game, split.word, tiles), str(size), f"{size / total:.2%}"] for tiles, size in shown
    ]
    title = "Every pattern" if every_row else "The largest buckets (--all shows every pattern)"
    print_table(title, ["pattern", "words", "share"], rows)
    print_legend(game)
