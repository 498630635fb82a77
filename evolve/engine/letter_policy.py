"""Agents that see only the letter statistics of the candidates."""

from dataclasses import dataclass

import numpy as np

from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine.frontier import Frontier, Position
from evolve.engine.kernels import letters
from evolve.engine.letter_trie import spellings_of
from evolve.engine.lexicon import Lexicon
from evolve.engine.linear import Features, LinearPolicy, Team
from evolve.wordle.frequency import TOP_COMMONNESS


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
        scratch = _scratch(lexicon, 1)
        letters.measure_letters(spellings_of(lexicon), position.candidates, guesses, scratch, out)
        return out

    def units(self, lexicon: Lexicon, frontier: Frontier, places: Ints) -> Floats:
        """Shares and their squares, averaged over slots."""
        return lexicon.length * frontier.candidate_counts()[places].astype(np.float64) ** 2

    def divisors(self, lexicon: Lexicon) -> Ints:
        """Commonness is scaled to 0..1."""
        divisors = super().divisors(lexicon)
        divisors[letters.COMMON] = TOP_COMMONNESS
        return divisors


class LetterPolicy(LinearPolicy):
    """Finds each best guess by branch and bound, which costs less than caching would."""

    def __init__(self, lexicon: Lexicon, features: Features, team: Team) -> None:
        super().__init__(lexicon, features, team)
        self._spellings = spellings_of(lexicon)
        self._whole_weights = self.weights.astype(np.int64)

    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return each visit's best guess."""
        guesses = np.empty(len(commit), np.int64)
        weights = self._whole_weights[frontier.turn - 1]
        most, added = int(frontier.candidate_counts().max()), weights.shape[1] - letters.FEATURES
        scratch = _scratch(self.lexicon, most, added)
        probing = ~np.logical_and.reduceat(commit, frontier.positions["first_visit"])
        every = np.arange(len(probing))
        for places, own in self.features.own_values(
            self.lexicon, frontier, every, probing, self.pool
        ):
            part, visits = (frontier, slice(None)) if own is None else frontier.select(places)
            chosen = guesses[visits]
            letters.choose_by_letters(
                self._spellings, part, weights, commit[visits], self.pool, own, scratch, chosen
            )
            guesses[visits] = chosen
        return guesses


def _scratch(lexicon: Lexicon, candidates: int, added: int = 0) -> letters.Scratch:
    alphabet, length = len(lexicon.game.alphabet), lexicon.length
    words, tokens = len(lexicon.everything), len(spellings_of(lexicon).token_copy)
    return letters.Scratch(
        cell_counts=np.zeros(length * alphabet, np.int64),
        filled_cells=np.empty(length * alphabet + 1, np.uint16),
        filled=np.zeros(1, np.int64),
        token_counts=np.empty(tokens, np.int64),
        is_candidate=np.zeros(words, np.bool_),
        candidate_features=np.empty((candidates, letters.FEATURES), np.int64),
        legal=np.empty(words, np.uint16),
        cell_scores=np.zeros(length * alphabet, np.int64),
        token_scores=np.empty(tokens, np.int64),
        letter_best=np.empty((alphabet, 2), np.int64),
        reach=np.empty((length, tokens), np.int64),
        open_nodes=np.empty(length * tokens + 1, np.uint32),
        open_sums=np.empty(length * tokens + 1, np.int64),
        extremes=np.empty((len(spellings_of(lexicon).trie), added, 2)),
    )
