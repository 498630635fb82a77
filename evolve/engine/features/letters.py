"""Features of a guess that come from counting the candidates' letters."""

from dataclasses import dataclass

import numpy as np

from evolve.arrays import Floats, Ints, WordIds
from evolve.engine import letters
from evolve.engine.features.base import Features
from evolve.engine.features.letter_trie import spellings_of
from evolve.engine.lexicon import Lexicon
from evolve.engine.positions import Frontier, Position
from evolve.games.frequency import TOP_COMMONNESS


@dataclass(frozen=True)
class LetterFeatures(Features):
    """The nine letter features, in the kernel's order."""

    names: tuple[str, ...] = (
        "positional_frequency",
        "letter_frequency",
        "split_seeking",
        "unique_letters",
        "answer_bias",
        "common_word_bias",
        "slot_split_seeking",
        "second_copy_split_seeking",
        "win_chance",
    )

    def measure(self, lexicon: Lexicon, position: Position, guesses: WordIds) -> Floats:
        """Return a row for each feature and a column for each guess."""
        out = np.empty((letters.FEATURES, len(guesses)))
        counts = new_counts(lexicon, 1)
        letters.measure_letters(spellings_of(lexicon), position.candidates, guesses, counts, out)
        return out

    def units(self, lexicon: Lexicon, frontier: Frontier, places: Ints) -> Floats:
        """Features are shares of the n candidates, or their squares, averaged over the slots."""
        return lexicon.length * frontier.candidate_counts()[places].astype(np.float64) ** 2

    def divisors(self, lexicon: Lexicon) -> Ints:
        """Commonness is scaled to 0..1."""
        divisors = super().divisors(lexicon)
        divisors[letters.COMMON] = TOP_COMMONNESS
        return divisors


def new_counts(lexicon: Lexicon, candidates: int) -> letters.Counts:
    """Return room for counting the letters of up to that many candidates."""
    cells = lexicon.length * len(lexicon.game.alphabet)
    return letters.Counts(
        cells=np.zeros(cells, np.int64),
        filled_cells=np.empty(cells + 1, np.uint16),
        filled=np.zeros(1, np.int64),
        tokens=np.empty(len(spellings_of(lexicon).token_copy), np.int64),
        is_candidate=np.zeros(len(lexicon.everything), np.bool_),
        candidate_features=np.empty((candidates, letters.FEATURES), np.int64),
    )
