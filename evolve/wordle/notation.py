"""Tiles and rows as people type them."""

import re
from collections.abc import Sequence

from evolve.errors import EvolveError
from evolve.wordle.feedback import Clue
from evolve.wordle.game import Game

_SYMBOLS = {
    **dict.fromkeys("GC🟩🟧", "G"),
    **dict.fromkeys("YL🟨🟦", "Y"),
    **dict.fromkeys("BX-._⬛⬜", "B"),
}
_DIGITS = {2: {"2": "G", "1": "Y", "0": "B"}, 1: {"1": "G", "2": "Y", "0": "B"}}
_IGNORED = re.compile(r"[\s\ufe0e\ufe0f]")
_SHARED = re.compile(r"\b[1-6X]/6|^[\s🟩🟧🟨🟦⬛⬜\ufe0f]{4,}$|(?i:^wordle\s+\d[\d,.]*$)")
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
    symbols = _SYMBOLS | _DIGITS.get(green_digit or 0, {})
    for symbol in typed:
        if symbol not in symbols:
            raise EvolveError(
                f"in {text[:40]!r}, {symbol!r} is not a tile; use G, Y, and B for grey"
            )
    if len(typed) != length:
        raise EvolveError(f"{text[:40]!r} has {len(typed)} tiles, not {length}")
    return "".join(symbols[symbol] for symbol in typed)


def refuse_share_text(text: str) -> None:
    """Explain that what a game gives to share is not enough."""
    if _SHARED.search(text):
        raise EvolveError(
            "a shared result has only the colours, and the words are needed too: "
            "review crane moist mount, or hint crane=BBBGB"
        )


def parse_clue(text: str, game: Game, green_digit: int | None = None) -> Clue:
    """Read GUESS=TILES. The guess need not be on our list, since the user's game may differ."""
    refuse_share_text(text)
    row = _ROW.fullmatch(text)
    if row is None:
        raise EvolveError(f"write a row as GUESS=TILES, such as crane=BBYBG, not {text[:40]!r}")
    return Clue(game.spelling(row[1]), parse_tiles(row[2], game.length, green_digit))


def parse_clues(text: str, game: Game) -> list[Clue]:
    """Read several rows from one line, where spaces, commas or `=` part words and tiles."""
    refuse_share_text(text)
    parts = re.findall(r"[^\s,;=:]+", text)
    return [parse_clue("=".join(parts[at : at + 2]), game) for at in range(0, len(parts), 2)]


def squares(tiles: str) -> str:
    """Return tiles as the emoji of a share grid."""
    return tiles.translate(str.maketrans("GYB", "🟩🟨⬛"))


def position_name(clues: Sequence[Clue]) -> str:
    """Name a position in a message, with its rows as they could be typed."""
    return "after " + " ".join(map("=".join, clues)) if clues else "at the start"
