"""The tiles that a guess gets: green (G), yellow (Y) or grey (B)."""

from collections import Counter
from typing import NamedTuple

from evolve.errors import EvolveError
from evolve.games.words import Script

TILES = "BYG"  # a tile's place here is its digit in a base-3 pattern


class Clue(NamedTuple):
    """One row of a board: a guess and its tiles, as G, Y and B."""

    guess: str
    tiles: str

    @property
    def won(self) -> bool:
        """Whether every tile is green."""
        return set(self.tiles) == {"G"}


def feedback(guess: str, answer: str) -> str:
    """Return the tiles for a guess: greens first, then yellows from the left while copies last.

    Args:
        guess: Any word.
        answer: Any word of the same length.

    Example:
        >>> evolve.feedback("speed", "abide")
        'BBYBY'
    """
    script = Script()
    return tiles_between(script.normalise(guess), script.normalise(answer), script)


def tiles_between(guess: str, answer: str, script: Script) -> str:
    """Return the feedback of normalised words."""
    guessed = script.letters(guess)
    hidden = script.letters(answer)
    if len(guessed) != len(hidden):
        raise EvolveError(f"guess {guess!r} and answer {answer!r} differ in length")
    pairs = list(zip(guessed, hidden, strict=True))
    unmatched = Counter(theirs for ours, theirs in pairs if ours != theirs)
    tiles = []
    for ours, theirs in pairs:
        if ours == theirs:
            tiles.append("G")
        elif unmatched[ours] > 0:
            tiles.append("Y")
            unmatched[ours] -= 1
        else:
            tiles.append("B")
    return "".join(tiles)


def as_counts(tiles: str) -> str:
    """Return tiles in an order that tells only how many there are of each: BYGB becomes GYBB."""
    return "".join(sorted(tiles, key=TILES.index, reverse=True))


def pattern_of(tiles: str) -> int:
    """Return tiles as a base-3 number, first slot first: BBBYG is 00012, which is 5."""
    return int("".join(str(TILES.index(tile)) for tile in tiles), 3)


def tiles_of(pattern: int, length: int) -> str:
    """Return the tiles that a pattern number stands for."""
    tiles = ""
    for _ in range(length):
        pattern, digit = divmod(pattern, 3)
        tiles = TILES[digit] + tiles
    return tiles
