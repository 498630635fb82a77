"""What the bot says, within Discord's limits."""

from collections.abc import Mapping, Sequence
from typing import Any

from discord.utils import escape_mentions

from evolve.play.hint_text import percent, words_left
from evolve.play.hints import Hint
from evolve.play.traces import Trace
from evolve.solvers.scores import SolverScore
from evolve.wordle.notation import squares
from evolve.wordle.words import Script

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
    rows = [
        f"{s.word.upper()} {s.information:5.2f} {s.expected_remaining:6.1f} "
        f"{s.worst_case:5} {percent(s.win_chance):>6}"
        for s in found.suggestions
    ]
    if rows:
        lines.append(_code("\n".join(["guess  bits   left worst   wins", *rows])))
    else:
        lines.append("No turns are left.")
    if found.reason:
        lines.append(found.reason)
    if about_game:
        lines.append(about_game)
    return "\n".join(lines)


def traces(games: Sequence[Trace]) -> str:
    """Show solvers' games on one word."""
    lines = []
    for game in games:
        result = f"solved in {len(game.turns)}" if game.solved else "lost"
        lines.append(f"**{game.solver}**: {result}")
        lines += [f"{_row(t.guess, t.tiles)} {t.before:,} → {t.after:,}" for t in game.turns]
    return "\n".join(lines)


def scores(results: Sequence[SolverScore]) -> str:
    """Show solvers' records."""
    rows = (
        f"{s.solver:<14}{s.opener.upper():<7}{s.total:>6,} {s.mean:.4f} {s.losses:>6}"
        for s in results
    )
    table = "\n".join(["solver        opener  total   mean losses", *rows])
    return f"All {results[0].games:,} answers; a loss counts 8.\n{_code(table)}"


def daily(title: str, games: Sequence[Trace]) -> str:
    """Show how solvers do on the daily word, with nothing that gives it away."""
    counts = (f"{g.solver} {len(g.turns) if g.solved else 'X'}/6" for g in games)
    return f"**{title.capitalize()}**: {', '.join(counts)}.\nTry it with `/wordle play mode:daily`."


def _row(guess: str | None, tiles: str) -> str:
    letters = guess.upper() if guess else "?" * len(tiles)
    return f"{squares(tiles)} `{letters}`"


def _code(text: str) -> str:
    return f"```\n{text}\n```"
