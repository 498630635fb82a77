"""A game's rules. No other module knows how many turns there are, or what a loss costs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NamedTuple

from evolve.errors import EvolveError, unknown
from evolve.games.feedback import Clue, as_counts, tiles_between
from evolve.games.words import Script
from evolve.phrasing import counted

TILES = "tiles"  # the feedback says which tiles are green and yellow
COUNTS = "counts"  # it says only how many, and so the tiles are sorted: greens, yellows, greys
MAX_TURNS = 20
MAX_PENALTY = 10**6
CONSISTENT_ADVICE = "for guesses that fit every clue, use consistent"
_LOSS_SURCHARGE = 2  # so that a loss is worse than a win on one more turn would be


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


@dataclass(frozen=True)
class Rules:
    """The feedback that a guess gets, how many there may be, and what each must obey."""

    turns: int = 6
    hard: bool = False
    feedback: str = TILES
    consistent: bool = False  # every guess must fit every clue so far

    def __post_init__(self) -> None:
        if type(self.turns) is not int or not 1 <= self.turns <= MAX_TURNS:
            raise EvolveError(f"turns must be 1 to {MAX_TURNS}, not {self.turns!r:.40}")
        if self.feedback not in (TILES, COUNTS):
            raise EvolveError(unknown("feedback", str(self.feedback), (TILES, COUNTS)))
        if self.hard and self.feedback == COUNTS:
            raise EvolveError(
                "hard mode keeps the letters that are green or yellow, and counts do not say "
                f"which those are; {CONSISTENT_ADVICE}"
            )

    def changed(self, **changes: Any) -> "Rules":
        """Return the rules with some changes. One that is None is no change."""
        return replace(self, **{key: value for key, value in changes.items() if value is not None})

    @property
    def loss_cost(self) -> int:
        """What a lost game adds to a total."""
        return self.turns + _LOSS_SURCHARGE

    @property
    def every_turn(self) -> range:
        """The numbers of the turns, from 1."""
        return range(1, self.turns + 1)

    @property
    def loss_clause(self) -> str:
        """Words for a caption, such as "a loss counts 8"."""
        return f"a loss counts {self.loss_cost}"

    @property
    def loss_sentence(self) -> str:
        """The same as a sentence."""
        return f"{self.loss_clause.capitalize()}."

    @property
    def modes(self) -> list[str]:
        """Words for each rule that is not Wordle's."""
        modes = []
        if self.hard:
            modes.append("hard mode")
        if self.consistent:
            modes.append("consistent guesses")
        if self.feedback == COUNTS:
            modes.append("counts only")
        if self.turns != WORDLE.turns:
            modes.append(counted(self.turns, "turn"))
        return modes

    def titled(self, title: str) -> str:
        """Return a title with any mode after it, as in "Answers, hard mode"."""
        return ", ".join([title, *self.modes])

    def cost(self, guesses: int) -> int:
        """Return the cost of a game that finds its word with that many guesses, or would have."""
        return guesses if guesses <= self.turns else self.loss_cost

    def checked_penalty(self, penalty: float) -> float:
        """Return what a search is to count for a loss, or refuse it."""
        if not isinstance(penalty, Real):
            raise EvolveError(f"loss_penalty must be a number, not {penalty!r:.40}")
        if not penalty >= self.turns:  # as is also so of NaN
            raise EvolveError(
                f"loss_penalty = {penalty:g}: should be greater than or equal to {self.turns}, "
                "or losing would beat winning"
            )
        if penalty > MAX_PENALTY:
            raise EvolveError(f"loss_penalty = {penalty:g}: should be at most {MAX_PENALTY:,}")
        return penalty

    def board_cost(self, clues: Sequence[Clue]) -> int:
        """Return the cost of a finished or abandoned board."""
        return self.cost(len(clues)) if clues and clues[-1].won else self.loss_cost

    def clue(self, guess: str, answer: str, script: Script) -> Clue:
        """Return a guess with the feedback that an answer gives it."""
        return Clue(guess, self.told(tiles_between(guess, answer, script)))

    def told(self, tiles: str) -> str:
        """Return what a player is told of some tiles."""
        return as_counts(tiles) if self.feedback == COUNTS else tiles

    def breach(self, guess: str, clues: Sequence[Clue], script: Script) -> str | None:
        """Say why a guess may not follow some clues, as in "breaks hard mode: ...", if so."""
        if self.hard and (reason := HardRule.after(clues, script).breach(guess)):
            return f"breaks hard mode: {reason}"
        for row, clue in enumerate(clues if self.consistent else (), start=1):
            if self.clue(clue.guess, guess, script) != clue:
                return (
                    f"is not consistent: it does not fit row {row}, {script.capitals(clue.guess)}"
                )
        return None


WORDLE = Rules()
