"""What the bot says, within Discord's limits."""

from collections.abc import Mapping, Sequence
from typing import Any

from discord.utils import escape_mentions

from evolve.games.notation import result_text, squares
from evolve.games.rules import Rules
from evolve.games.words import Script
from evolve.play.hint_text import percent, words_left
from evolve.play.hints import Hint, Suggestion
from evolve.play.traces import Trace
from evolve.runs.solvers.scores import SolverScore

MAX_CHARACTERS = 2000
_ROOM_FOR_MARKUP = 20


def refusal(reason: str) -> str:
    """Quote a message that may hold a user's text in a code block, where it is only text."""
    harmless = escape_mentions(reason.replace("`", "'"))
    return _code(harmless[: MAX_CHARACTERS - _ROOM_FOR_MARKUP])


def race(view: Mapping[str, Any]) -> str:
    """Show a player their own game."""
    lines = [f"**You against {view['solver']}: {view['title']}**"]
    if view["commitment"]:
        lines.append(f"SHA-256 of the boss's seed: `{view['commitment']}`")
    lines += [_row(**row) for row in view["rows"]]
    if view["solver_rows"]:
        lines.append(f"**{view['solver']}**")
        lines += [_row(**row) for row in view["solver_rows"]]
    if view["over"]:
        lines.append(view["verdict"])
        if view["replay"]:
            lines.append(f"To verify, repeat your guesses in `{view['replay']}`")
    else:
        absent = " ".join(sorted(key for key, tile in view["letters"].items() if tile == "B"))
        if absent:
            lines.append(f"Not in the word: `{absent.upper()}`")
        lines.append("Play with `/wordle guess`.")
    return "\n".join(lines)


def hint(found: Hint, about_game: str | None = None) -> str:
    """Show what is left, and the best guesses."""
    lines = [_row(*clue) for clue in found.clues]
    if found.solved:
        return "\n".join([*lines, "Solved."])
    lines += [f"**{words_left(found, Script())}**", *found.notices]
    if found.suggestions:
        rows = [_suggestion_row(suggestion) for suggestion in found.suggestions]
        lines.append(_code("\n".join(["guess  bits   left worst   wins  loses", *rows])))
    else:
        lines.append("No turns are left.")
    if found.reason:
        lines.append(found.reason)
    if about_game:
        lines.append(about_game)
    return "\n".join(lines)


def _suggestion_row(guess: Suggestion) -> str:
    return (
        f"{guess.word.upper()} {guess.information:5.2f} {guess.expected_remaining:6.1f} "
        f"{guess.worst_case:5} {percent(guess.win_chance):>6} {percent(guess.lose_chance):>6}"
    )


def traces(games: Sequence[Trace]) -> str:
    """Show solvers' games on one word."""
    lines = []
    for game in games:
        result = f"solved in {len(game.turns)}" if game.solved else "lost"
        lines.append(f"**{game.solver}**: {result}")
        for turn in game.turns:
            lines.append(f"{_row(turn.guess, turn.tiles)} {turn.before:,} → {turn.after:,}")
    return "\n".join(lines)


def scores(results: Sequence[SolverScore]) -> str:
    """Show solvers' records."""
    rows = ["solver        opener  total   mean losses"]
    for score in results:
        figures = f"{score.total:>6,} {score.mean:.4f} {score.losses:>6}"
        rows.append(f"{score.solver:<14}{score.opener.upper():<7}{figures}")
    table = _code("\n".join(rows))
    first = results[0]
    notes = [
        f"{score.solver} played out {score.openers_tried} openers to choose its own."
        for score in results
        if score.openers_tried
    ]
    return "\n".join([f"All {first.games:,} answers; {first.rules.loss_clause}.", table, *notes])


def daily(title: str, games: Sequence[Trace], rules: Rules) -> str:
    """Show how solvers do on the daily word, with nothing that gives it away."""
    counts = [f"{game.solver} {result_text(len(game.turns), game.solved, rules)}" for game in games]
    return f"**{title.capitalize()}**: {', '.join(counts)}.\nTry it with `/wordle play mode:daily`."


def _row(guess: str | None, tiles: str) -> str:
    letters = guess.upper() if guess else "?" * len(tiles)
    return f"{squares(tiles)} `{letters}`"


def _code(text: str) -> str:
    return f"```\n{text}\n```"
