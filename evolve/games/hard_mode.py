"""The New York Times's hard mode: greens stay in place, and coloured letters are used again."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from evolve.games.feedback import Clue
from evolve.games.words import Script


class HardRule(NamedTuple):
    """What the next guess must contain. Greys may be reused, and a yellow may stay put."""

    greens: dict[int, str]  # the letter that each known slot must have
    required: Counter[str]  # the fewest copies of each letter
    script: Script

    @classmethod
    def after(cls, clues: Iterable[Clue], script: Script) -> "HardRule":
        """Return the rule that all of `clues` impose."""
        greens: dict[int, str] = {}
        required: Counter[str] = Counter()
        for guess, tiles in clues:
            row = list(zip(script.letters(guess), tiles, strict=True))
            greens |= {slot: letter for slot, (letter, tile) in enumerate(row) if tile == "G"}
            required |= Counter(letter for letter, tile in row if tile != "B")  # the larger count
        return cls(greens, required, script)

    def breach(self, word: str) -> str | None:
        """Say how `word` breaks the rule, if it does."""
        letters = self.script.letters(word)
        capitals = self.script.capitals
        for slot, letter in sorted(self.greens.items()):
            if letters[slot] != letter:
                return f"letter {slot + 1} must be {capitals(letter)}"
        for letter, copies in self.required.items():
            if letters.count(letter) < copies:
                times = f" {copies} times" if copies > 1 else ""
                return f"the guess must contain {capitals(letter)}{times}"
        return None
