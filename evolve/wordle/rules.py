"""A game's rules. No other module knows how many turns there are, or what a loss costs."""

from collections.abc import Sequence
from dataclasses import dataclass

from evolve.wordle.feedback import Clue, tiles_between
from evolve.wordle.hard_mode import HardRule
from evolve.wordle.words import Script

_LOSS_SURCHARGE = 2  # so that a loss is worse than a win on one more turn would be


@dataclass(frozen=True)
class Rules:
    """The feedback that a guess gets, how many there may be, and what each must obey."""

    turns: int = 6
    hard: bool = False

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

    def titled(self, title: str) -> str:
        """Return a title with any mode after it, as in "Answers, hard mode"."""
        return f"{title}, hard mode" if self.hard else title

    def cost(self, guesses: int) -> int:
        """Return the cost of a game that finds its word with that many guesses, or would have."""
        return guesses if guesses <= self.turns else self.loss_cost

    def board_cost(self, clues: Sequence[Clue]) -> int:
        """Return the cost of a finished or abandoned board."""
        return self.cost(len(clues)) if clues and clues[-1].won else self.loss_cost

    def clue(self, guess: str, answer: str, script: Script) -> Clue:
        """Return a guess with the feedback that an answer gives it."""
        return Clue(guess, tiles_between(guess, answer, script))

    def breach(self, guess: str, clues: Sequence[Clue], script: Script) -> str | None:
        """Say why a guess may not follow some clues, as in "breaks hard mode: ...", if so."""
        if self.hard and (reason := HardRule.after(clues, script).breach(guess)):
            return f"breaks hard mode: {reason}"
        return None


WORDLE = Rules()
