"""Which tiles of an impossible board are at odds."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from evolve.engine.lexicon import Lexicon
from evolve.wordle.feedback import Clue, tiles_of


def clashing_tiles(lexicon: Lexicon, clues: Sequence[Clue]) -> list[tuple[int, int]]:
    """Return the rows and slots of a few tiles that no word gives together, if there are any."""
    length, script = lexicon.length, lexicon.game.script
    colours = np.array([list(tiles_of(p, length)) for p in range(lexicon.pattern_count)])
    given, letters = {}, {}
    for row, (guess, tiles) in enumerate(clues):
        by_word = colours[lexicon.patterns_of(guess, lexicon.everything)]
        for slot, letter in enumerate(script.letters(guess)):
            given[row, slot], letters[row, slot] = by_word[:, slot] == tiles[slot], letter

    def impossible(places: Sequence[tuple[int, int]]) -> bool:
        return bool(places) and not np.all([given[place] for place in places], axis=0).any()

    # Two tiles of one letter or one slot are a mistake that a player can see.
    pairs = [(a, b) for a, b in combinations(given, 2) if letters[a] == letters[b] or a[1] == b[1]]
    if plain := {place for pair in pairs if impossible(pair) for place in pair}:
        return sorted(plain)
    needed = list(given) if impossible(list(given)) else []
    for place in list(needed):
        if impossible(rest := [other for other in needed if other != place]):
            needed = rest
    return needed
