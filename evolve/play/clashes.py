"""Which tiles of an impossible board are at odds."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.engine.lexicon import Lexicon
from evolve.games.feedback import Clue, tiles_of

Place = tuple[int, int]  # of a tile: its row and its slot, from 0

_COLOURS = {"G": "green", "Y": "yellow", "B": "grey"}


class Clash(NamedTuple):
    """A few tiles that no word gives together, and a sentence on them."""

    places: list[Place]
    explanation: str


class _Tile(NamedTuple):
    row: int
    slot: int
    letter: str  # as a capital
    colour: str  # as a word
    fits: NDArray[np.bool_]  # for each legal guess: as the answer, would it give this colour?


def find_clash(lexicon: Lexicon, clues: Sequence[Clue]) -> Clash | None:
    """Return what makes a board impossible, if anything does.

    After CRANE=BBGBB and SHAFT=BBBBB it is the two A's, since one is green and one grey.
    """
    tiles = _tiles(lexicon, clues)
    if not _impossible(tiles):
        return None
    pairs = _plain_clashes(tiles)
    if pairs:
        places = {(tile.row, tile.slot) for pair in pairs for tile in pair}
        return Clash(sorted(places), _explain_pair(*pairs[0]))
    needed = _irreducible_clash(tiles)
    return Clash([(tile.row, tile.slot) for tile in needed], _explain_any(needed))


def _tiles(lexicon: Lexicon, clues: Sequence[Clue]) -> list[_Tile]:
    script = lexicon.game.script
    patterns = range(lexicon.pattern_count)
    by_pattern = np.array([list(tiles_of(pattern, lexicon.length)) for pattern in patterns])
    tiles = []
    for row, (guess, colours) in enumerate(clues):
        by_word = by_pattern[lexicon.patterns_of(guess, lexicon.everything)]
        for slot, letter in enumerate(script.letters(guess)):
            fits = by_word[:, slot] == colours[slot]
            tiles.append(_Tile(row, slot, script.capitals(letter), _COLOURS[colours[slot]], fits))
    return tiles


def _impossible(tiles: Sequence[_Tile]) -> bool:
    if not tiles:
        return False
    fits_all = np.all([tile.fits for tile in tiles], axis=0)
    return not fits_all.any()


def _plain_clashes(tiles: list[_Tile]) -> list[tuple[_Tile, _Tile]]:
    """Find impossible pairs of one letter or one slot: the mistakes that a player can see."""
    pairs = []
    for first, second in combinations(tiles, 2):
        related = first.letter == second.letter or first.slot == second.slot
        if related and _impossible([first, second]):
            pairs.append((first, second))
    return pairs


def _irreducible_clash(tiles: list[_Tile]) -> list[_Tile]:
    """Drop each tile in turn, as long as the rest are still impossible without it."""
    needed = tiles
    for tile in tiles:
        rest = [other for other in needed if other is not tile]
        if _impossible(rest):
            needed = rest
    return needed


def _explain_pair(first: _Tile, second: _Tile) -> str:
    if first.letter != second.letter or first.colour == second.colour:
        return _explain_any([first, second])
    if first.row == second.row:
        return (
            f"In row {first.row + 1}, {first.letter} is {first.colour} in place {first.slot + 1} "
            f"but {second.colour} in place {second.slot + 1}, which leaves no word."
        )
    # Yellow and green disagree only about one place. Grey disagrees with either anywhere.
    is_about_a_place = first.slot == second.slot and "grey" not in (first.colour, second.colour)
    where = ", in the same place" if is_about_a_place else ""
    return (
        f"{first.letter} is {first.colour} in row {first.row + 1} "
        f"but {second.colour} in row {second.row + 1}{where}, which leaves no word."
    )


def _explain_any(tiles: list[_Tile]) -> str:
    named = [
        f"{tile.colour} {tile.letter} in row {tile.row + 1}, place {tile.slot + 1}"
        for tile in tiles
    ]
    return f"Having all of these leaves no word: {'; '.join(named)}."
