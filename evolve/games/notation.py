"""Rows as people type them: tiles, or the pegs of Mastermind and of Bulls and Cows."""

import re
from collections import Counter
from collections.abc import Sequence

from evolve.errors import EvolveError
from evolve.games.feedback import Clue
from evolve.games.game import Game
from evolve.games.rules import COUNTS, Rules

_SYMBOLS = {
    **dict.fromkeys("GC🟩🟧", "G"),
    **dict.fromkeys("YLP🟨🟦🟪", "Y"),
    **dict.fromkeys("BX-._⬛⬜", "B"),
}
# What digits mean, by the digit that is green.
_DIGITS = {2: {"2": "G", "1": "Y", "0": "B"}, 1: {"1": "G", "2": "Y", "0": "B"}}
_IGNORED = re.compile(r"[\s\ufe0e\ufe0f]")
_SHARED_GRID = re.compile(r"^[\s🟩🟧🟨🟦🟪⬛⬜\ufe0f]{4,}$")
_SHARED_TITLE = re.compile(r"^wordle\s+\d[\d,.]*$", re.IGNORECASE)  # such as "Wordle 1,234"
_ROW = re.compile(r"\s*([^\s=:]+)\s*[\s=:](.+)")
_EQUATION_ROW = re.compile(r"\s*([^\s:]+)[\s=:]+([^=]+)")  # the guess ends as late as it can
_COUNTS = re.compile(r"\s*\(?([0-9]{1,2})\s*[\s,]\s*([0-9]{1,2})\)?\s*")
_NO_PEG = re.compile("[GYL🟩🟨🟦🟪]", re.IGNORECASE)  # but C may be a cow, and 🟧 a red peg
Counts = tuple[int, int]  # in place, and elsewhere

# What each notation calls a symbol that is in place, and one that is elsewhere.
_NOTATIONS = [
    ("black", "white"),
    ("red", "white"),
    ("b", "w"),
    ("bull", "cow"),
    ("b", "c"),
    ("a", "b"),
    ("strike", "ball"),
    ("s", "b"),
    ("hit", "blow"),
    ("h", "b"),
]
_SHAPES = {
    **dict.fromkeys("⬛◼◾▪■⚫●", "black"),
    **dict.fromkeys("⬜◻◽▫□⚪○◯", "white"),
    **dict.fromkeys("🟥🔴", "red"),
}
_PEG = r"(?>(?:black|white|red|bull|cow|strike|ball|hit|blow)s?|[bcw])"
_NAME = rf"(?>{_PEG}|[ahs])"  # these letters mean something only beside a number
_FORMS = [
    rf"(?P<count>[0-9])(?P<name>{_NAME})",
    rf"(?P<name>{_NAME})(?P<count>[0-9])",
    rf"(?P<name>{_PEG})(?P<count>)",
]
_EMPTY_HOLE = re.compile("[-._]")
_FILLER = re.compile(r"[\s,:\ufe0e\ufe0f]|and")


def parse_feedback(text: str, game: Game, green_digit: int | None = None) -> str:
    """Return typed tiles, or counts such as 2,1, as the tiles of a clue."""
    if game.rules.feedback != COUNTS:
        return parse_tiles(text, game.length, green_digit)
    greens, yellows = _parse_counts(text, game.length, green_digit)
    greys = game.length - greens - yellows
    impossible = f"{greens} in place and {yellows} elsewhere is impossible"
    if greys < 0:
        raise EvolveError(f"{impossible}: there are only {game.length} slots")
    if yellows == 1 and greys == 0:
        raise EvolveError(f"{impossible}: the last one has no other slot to be in")
    return "G" * greens + "Y" * yellows + "B" * greys


def _parse_counts(text: str, length: int, green_digit: int | None) -> Counts:
    """Read numbers, tiles or pegs, if they can mean only one thing."""
    if numbers := _COUNTS.fullmatch(text):
        return int(numbers[1]), int(numbers[2])
    as_tiles = _counts_of_tiles(text, length, green_digit)
    if as_tiles and (_NO_PEG.search(text) or any(map(str.isdigit, text))):
        return as_tiles
    readings = peg_readings(text)
    if len(readings) == 1 and not as_tiles:
        return readings.pop()
    if readings and as_tiles:
        readings.add(as_tiles)
    meanings = " or ".join(f"{greens},{yellows}" for greens, yellows in sorted(readings)[::-1])
    doubt = f"may mean {meanings}" if meanings else "is no sure sign of the counts"
    raise EvolveError(
        f"{text[:40]!r} {doubt}. Black pegs are in place and white ones elsewhere: "
        "write how many there are of each, as in 2,1"
    )


def _counts_of_tiles(text: str, length: int, green_digit: int | None) -> Counts | None:
    """Return the counts of a row of tiles. One with two kinds of grey, such as ⬛⬜, is none."""
    greys = {symbol for symbol in text.upper() if _SYMBOLS.get(symbol) == "B"}
    try:
        tiles = parse_tiles(text, length, green_digit)
    except EvolveError:
        return None
    return (tiles.count("G"), tiles.count("Y")) if len(greys) <= 1 else None


def feedback_text(tiles: str, rules: Rules) -> str:
    """Return a clue's tiles as people read and type them: GGYB, or under counts 2,1."""
    if rules.feedback == COUNTS:
        return f"{tiles.count('G')},{tiles.count('Y')}"
    return tiles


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
    result = rf"\b({turns}|X)/{rules.turns}"
    has_result = re.search(rf"(?<![-+*/=]){result}(?![-+*/=]?\d)", text)  # not in 12+6/6=13
    if has_result or _SHARED_GRID.search(text) or _SHARED_TITLE.search(text):
        raise EvolveError(
            "a shared result has only the colours, and the words are needed too: "
            "review crane moist mount, or hint crane=BBBGB"
        )


def parse_clue(text: str, game: Game, green_digit: int | None = None) -> Clue:
    """Read GUESS=TILES. The guess need not be on our list, since the user's game may differ."""
    refuse_share_text(text, game.rules)
    row = _match_row(text, game)
    is_guess_alone = "=" in game.symbols and len(text.strip()) == game.length
    if row is None or is_guess_alone:
        raise EvolveError(f"write a row as {_row_form(game)}, not {text[:40]!r}")
    guess, feedback = row.groups()
    return Clue(game.spelling(guess), parse_feedback(feedback, game, green_digit))


def starts_with_a_guess(text: str, game: Game) -> bool:
    """Tell a whole row from its feedback alone, even if that is spaced out as G Y B B B."""
    row = _match_row(text, game)
    return row is not None and len(row[1]) > 2 and not _is_counts(text, game)


def _is_counts(text: str, game: Game) -> bool:
    """Say whether some text is counts alone, though it has a space, as "(2, 1)" has."""
    return game.rules.feedback == COUNTS and bool(_COUNTS.fullmatch(text) or peg_readings(text))


def _match_row(text: str, game: Game) -> re.Match[str] | None:
    if "=" not in game.symbols:
        return _ROW.fullmatch(text)
    of_right_length = re.fullmatch(rf"\s*([^\s:]{{{game.length}}})\s*[\s=:]([^=]+)", text)
    return of_right_length or _EQUATION_ROW.fullmatch(text)


def _row_form(game: Game) -> str:
    if game.rules.feedback == COUNTS:
        return f"GUESS=COUNTS, such as {game.answers[0]}=2,1"
    if game.symbols:
        return f"GUESS=TILES, such as {game.answers[0]}={'GY'.ljust(game.length, 'B')}"
    return "GUESS=TILES, such as crane=BBYBG"


def parse_clues(text: str, game: Game) -> list[Clue]:
    """Read several rows from one line, where spaces, commas or `=` part words and tiles."""
    refuse_share_text(text, game.rules)
    parts = re.findall(r"[^\s,;=:]+", text)
    rows = ["=".join(parts[start : start + 2]) for start in range(0, len(parts), 2)]
    return [parse_clue(row, game) for row in rows]


def squares(tiles: str) -> str:
    """Return tiles as the emoji of a share grid."""
    return tiles.translate(str.maketrans("GYB", "🟩🟨⬛"))


def position_name(clues: Sequence[Clue], rules: Rules) -> str:
    """Name a position in a message, with its rows as they could be typed."""
    if not clues:
        return "at the start"
    return "after " + " ".join(f"{guess}={feedback_text(tiles, rules)}" for guess, tiles in clues)


def peg_readings(text: str) -> set[Counts]:
    """Return all that some text may mean: 2B is 2,0 among black pegs, but 0,2 beside an A."""
    pegs = _count_pegs(text)
    if not pegs:
        return set()
    return {
        (pegs[in_place], pegs[elsewhere])
        for in_place, elsewhere in _NOTATIONS
        if pegs.keys() <= {in_place, elsewhere}
    }


def _count_pegs(text: str) -> Counter[str]:
    """Count the pegs by name. There are none if the text holds anything else."""
    typed = _FILLER.sub("", text.lower())
    typed = typed.translate(str.maketrans(_SHAPES))
    if not re.search("[0-9]", typed):  # in -2W, the dash may be a sign
        typed = _EMPTY_HOLE.sub("", typed)
    pegs: Counter[str] = Counter()
    for form in _FORMS:
        if not re.sub(form, "", typed):
            for found in re.finditer(form, typed):
                singular = found["name"].removesuffix("s") or "s"
                pegs[singular] += int(found["count"] or 1)
    return pegs
