"""Tiles and rows as people type them."""

import re
from collections.abc import Sequence

from evolve.errors import EvolveError
from evolve.wordle.feedback import Clue
from evolve.wordle.game import Game
from evolve.wordle.rules import Rules

_SYMBOLS = {
    **dict.fromkeys("GC🟩🟧", "G"),
    **dict.fromkeys("YL🟨🟦", "Y"),
    **dict.fromkeys("BX-._⬛⬜", "B"),
}
# What digits mean, by the digit that is green.
_DIGITS = {2: {"2": "G", "1": "Y", "0": "B"}, 1: {"1": "G", "2": "Y", "0": "B"}}
_IGNORED = re.compile(r"[\s\ufe0e\ufe0f]")
_SHARED_GRID = re.compile(r"^[\s🟩🟧🟨🟦⬛⬜\ufe0f]{4,}$")
_SHARED_TITLE = re.compile(r"^wordle\s+\d[\d,.]*$", re.IGNORECASE)  # such as "Wordle 1,234"
_ROW = re.compile(r"\s*([^\s=:]+)\s*[\s=:](.+)")


def parse_tiles(text: str, length: int, green_digit: int | None = None) -> str:
    """Return typed tiles as G, Y and B. Digits are read only if told which one is green."""
    if green_digit is not None and green_digit not in _DIGITS:
        raise EvolveError(f"the green digit must be 1 or 2, not {green_digit}")
    typed = _IGNORED.sub("", text).upper().replace("…", "...")
    if green_digit is None and set(typed) & set("012"):
        raise EvolveError(
            f"in {text[:40]!r}, digits are ambiguous: some tools mean green by 2, others by 1; "
            "use G, Y and B, or say which with --green-digit 1|2"
        )
    symbols = _SYMBOLS if green_digit is None else _SYMBOLS | _DIGITS[green_digit]
    for symbol in typed:
        if symbol not in symbols:
            raise EvolveError(
                f"in {text[:40]!r}, {symbol!r} is not a tile; use G, Y, and B for grey"
            )
    if len(typed) != length:
        raise EvolveError(f"{text[:40]!r} has {len(typed)} tiles, not {length}")
    return "".join(symbols[symbol] for symbol in typed)


def result_text(guesses: int, won: bool, rules: Rules) -> str:
    """Return a game's result as people share it, such as "3/6", or "X/6" for a loss."""
    return f"{guesses if won else 'X'}/{rules.turns}"


def refuse_share_text(text: str, rules: Rules) -> None:
    """Explain that what a game gives to share is not enough."""
    turns = "|".join(str(turn) for turn in rules.every_turn)
    has_result = re.search(rf"\b({turns}|X)/{rules.turns}", text)
    if has_result or _SHARED_GRID.search(text) or _SHARED_TITLE.search(text):
        raise EvolveError(
            "a shared result has only the colours, and the words are needed too: "
            "review crane moist mount, or hint crane=BBBGB"
        )


def parse_clue(text: str, game: Game, green_digit: int | None = None) -> Clue:
    """Read GUESS=TILES. The guess need not be on our list, since the user's game may differ."""
    refuse_share_text(text, game.rules)
    row = _ROW.fullmatch(text)
    if row is None:
        raise EvolveError(f"write a row as GUESS=TILES, such as crane=BBYBG, not {text[:40]!r}")
    guess, tiles = row.groups()
    return Clue(game.spelling(guess), parse_tiles(tiles, game.length, green_digit))


def parse_clues(text: str, game: Game) -> list[Clue]:
    """Read several rows from one line, where spaces, commas or `=` part words and tiles."""
    refuse_share_text(text, game.rules)
    parts = re.findall(r"[^\s,;=:]+", text)
    rows = ["=".join(parts[start : start + 2]) for start in range(0, len(parts), 2)]
    return [parse_clue(row, game) for row in rows]


def squares(tiles: str) -> str:
    """Return tiles as the emoji of a share grid."""
    return tiles.translate(str.maketrans("GYB", "🟩🟨⬛"))


def position_name(clues: Sequence[Clue]) -> str:
    """Name a position in a message, with its rows as they could be typed."""
    if not clues:
        return "at the start"
    return "after " + " ".join(f"{guess}={tiles}" for guess, tiles in clues)
