"""Which tiles of an impossible board are at odds."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolve.engine.lexicon import Lexicon
from evolve.wordle.feedback import Clue, tiles_of

Place = tuple[int, int]  # of a tile: its row and its slot, from 0


class _Tile(NamedTuple):
    place: Place
    slot: int
    letter: str
    fits: NDArray[np.bool_]  # for each legal guess: as the answer, would it give this colour?


def clashing_tiles(lexicon: Lexicon, clues: Sequence[Clue]) -> list[Place]:
    """Return the places of a few tiles that no word gives together, if there are any.

    After CRANE=BBGBB and SHAFT=BBBBB they are the two A's, since one is green and one grey.
    """
    tiles = _tiles(lexicon, clues)
    if not _impossible(tiles):
        return []
    return _plain_clashes(tiles) or _irreducible_clash(tiles)


def _tiles(lexicon: Lexicon, clues: Sequence[Clue]) -> list[_Tile]:
    patterns = range(lexicon.pattern_count)
    by_pattern = np.array([list(tiles_of(pattern, lexicon.length)) for pattern in patterns])
    tiles = []
    for row, (guess, colours) in enumerate(clues):
        by_word = by_pattern[lexicon.patterns_of(guess, lexicon.everything)]
        for slot, letter in enumerate(lexicon.game.script.letters(guess)):
            fits = by_word[:, slot] == colours[slot]
            tiles.append(_Tile((row, slot), slot, letter, fits))
    return tiles


def _impossible(tiles: Sequence[_Tile]) -> bool:
    if not tiles:
        return False
    fits_all = np.all([tile.fits for tile in tiles], axis=0)
    return not fits_all.any()


def _plain_clashes(tiles: list[_Tile]) -> list[Place]:
    """Find impossible pairs of one letter or one slot: the mistakes that a player can see."""
    places = set()
    for first, second in combinations(tiles, 2):
        related = first.letter == second.letter or first.slot == second.slot
        if related and _impossible([first, second]):
            places |= {first.place, second.place}
    return sorted(places)


def _irreducible_clash(tiles: list[_Tile]) -> list[Place]:
    """Drop each tile in turn, as long as the rest are still impossible without it."""
    needed = tiles
    for tile in tiles:
        rest = [other for other in needed if other is not tile]
        if _impossible(rest):
            needed = rest
    return [tile.place for tile in needed]
