"""Agents that see only the letter statistics of the candidates."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine.features.letter_trie import spellings_of
from evolve.engine.frontier import Frontier, Position
from evolve.engine.kernels import letter_search, letters
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.linear import Features, LinearPolicy, Team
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
        counts = _counts(lexicon, 1)
        letters.measure_letters(spellings_of(lexicon), position.candidates, guesses, counts, out)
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
        space = (_counts(self.lexicon, most), *_lanes_and_scratch(self.lexicon, added))
        probing = ~np.logical_and.reduceat(commit, frontier.positions["first_visit"])
        every = np.arange(len(probing))
        for places, own in self.features.own_values(
            self.lexicon, frontier, every, probing, self.pool
        ):
            part, visits = (frontier, slice(None)) if own is None else frontier.select(places)
            chosen = guesses[visits]
            letter_search.choose_by_letters(
                self._spellings, part, weights, commit[visits], self.pool, own, *space, chosen
            )
            guesses[visits] = chosen
        return guesses


def _counts(lexicon: Lexicon, candidates: int) -> letters.Counts:
    cells = lexicon.length * len(lexicon.game.alphabet)
    return letters.Counts(
        cells=np.zeros(cells, np.int64),
        filled_cells=np.empty(cells + 1, np.uint16),
        filled=np.zeros(1, np.int64),
        tokens=np.empty(len(spellings_of(lexicon).token_copy), np.int64),
        is_candidate=np.zeros(len(lexicon.everything), np.bool_),
        candidate_features=np.empty((candidates, letters.FEATURES), np.int64),
    )


def _lanes_and_scratch(
    lexicon: Lexicon, added: int
) -> tuple[letter_search.Lanes, letter_search.Scratch]:
    alphabet, length, words = len(lexicon.game.alphabet), lexicon.length, spellings_of(lexicon)
    tokens, score = len(words.token_copy), np.float64 if added else np.int64

    def by_lane(*shape: int, dtype: DTypeLike = np.int64) -> NDArray[Any]:
        return np.zeros((*shape, letter_search.LANES), dtype)

    lanes = letter_search.Lanes(
        visits=by_lane(),
        genomes=by_lane(letters.FEATURES + added),
        common=by_lane(2),
        best_words=by_lane(),
        best_scores=by_lane(dtype=score),
        scores=by_lane(dtype=score),
        cell_scores=by_lane(length * alphabet + 1),
        token_scores=by_lane(tokens),
        letter_best=by_lane(alphabet, 2),
        reach=by_lane(length, tokens),
        sums=by_lane(length + 1),  # the last is spare
    )
    return lanes, letter_search.Scratch(
        legal=np.empty(len(lexicon.everything), np.uint16),
        cell_rows=np.zeros(length * alphabet, np.uint16),
        open_nodes=np.empty((length, 2), np.uint32),
        extremes=np.empty((len(words.trie), added, 2)),
    )
