"""Text in any script: in an installed font that has its letters, or else as a stand-in."""

from contextlib import suppress
from functools import cache
from itertools import groupby

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from evolve.notices import notify

FONT = "DejaVu Sans"  # which comes with Matplotlib
_REGULAR = ("normal", 400)
# Matplotlib and macOS each have a font with a box for every character.
_PLACEHOLDER_FONT = "lastresort"


def can_draw(text: str) -> bool:
    """Say whether every character is in some installed font."""
    return all(map(_font_with, text))


def stand_in_notice(stand_ins: list[str]) -> str:
    """Return the notice for stand-ins such as "arm 2 is 交叉"."""
    return f"No installed font has the letters of some names, so in figures {'; '.join(stand_ins)}."


def make_legible(figure: Figure) -> None:
    """Give each text the fonts that it needs, and a number in place of letters that none has."""
    numbers: dict[str, str] = {}

    def legible(text: str) -> str:
        parts = []
        for has_font, characters in groupby(text, can_draw):
            part = "".join(characters)
            parts.append(part if has_font else numbers.setdefault(part, f"#{len(numbers) + 1}"))
        return "".join(parts)

    for text in figure.findobj(Text):
        text.set_text(legible(text.get_text()))
        fonts = dict.fromkeys([FONT, *filter(None, map(_font_with, text.get_text()))])
        text.set_fontfamily(list(fonts))
    if not numbers:
        return
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):  # which write their labels anew for each drawing
            labels = [label.get_text() for label in axis.get_ticklabels()]
            if not all(map(can_draw, labels)):
                axis.set_ticks(axis.get_ticklocs(), list(map(legible, labels)))
    notify(stand_in_notice([f"{number} is {part}" for part, number in numbers.items()]))


@cache
def _font_with(character: str) -> str | None:
    if character == "\n" or _has(font_manager.findfont(FONT), character):
        return FONT
    return next((font.name for font in _other_fonts() if _has(font.fname, character)), None)


def _has(file: str, character: str) -> bool:
    try:
        return bool(font_manager.get_font(file).get_char_index(ord(character)))
    except (OSError, RuntimeError):  # it has been removed since Matplotlib listed it
        return False


@cache
def _other_fonts() -> list[font_manager.FontEntry]:
    """Return the regular fonts, those without serifs first."""
    manager = font_manager.fontManager
    listed = {font.fname for font in manager.ttflist}
    # Matplotlib lists the fonts only once, so it misses one that is installed after our notice.
    for file in sorted(set(font_manager.findSystemFonts()) - listed):
        with suppress(Exception):  # it cannot use some, such as those of coloured emoji
            manager.addfont(file)
    fonts = [
        font
        for font in manager.ttflist
        if (font.style, font.weight) == _REGULAR
        and _PLACEHOLDER_FONT not in font.name.lower().replace(" ", "")
    ]
    return sorted(fonts, key=lambda font: "Sans" not in font.name)
