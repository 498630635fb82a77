"""Agents that price a bucket by its size, times a factor for the kind of clue that makes it."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from evolve.agents.families.finalists import FINALIST_WIDTH, HEADER_WIDTH, Record, Sums
from evolve.arrays import Bools, Floats, Ints
from evolve.engine import screening
from evolve.engine.kernels import clues
from evolve.engine.kernels.clues import FACTOR_SCALE, MOST_OPTIONS, Prices
from evolve.engine.kernels.hashing import Fetched
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.finalists import FinalistPolicy, Terms
from evolve.engine.policies.linear import WEIGHT_SCALE
from evolve.engine.positions import Frontier
from evolve.games.feedback import tiles_of
from evolve.games.frequency import TOP_COMMONNESS


@cache
def kinds_of_clue(length: int) -> list[tuple[int, int]]:
    """Return each count of greens and yellows that can leave two words or more."""
    counts = [(greens, yellows) for greens in range(length) for yellows in range(length + 1)]
    return [kind for kind in counts if sum(kind) <= length and kind != (length - 1, 1)]


@cache
def _kind_by_pattern(length: int) -> Ints:
    places = {kind: place for place, kind in enumerate(kinds_of_clue(length))}
    all_tiles = (tiles_of(pattern, length) for pattern in range(3**length))
    return np.array([places.get((tiles.count("G"), tiles.count("Y")), 0) for tiles in all_tiles])


class CluesPolicy(FinalistPolicy):
    """Plays the option whose buckets cost least. Costs are whole numbers."""

    def __init__(
        self,
        lexicon: Lexicon,
        knots: Sequence[int],
        weights: Floats,
        factors: Floats,
        probe_pool: int | None,
    ) -> None:
        """Prepare a team.

        Args:
            lexicon: The game.
            knots: The sizes between which a curve is straight.
            weights: By agent and turn: the rise to each knot, the win bonus, and common-word bias.
            factors: By agent, turn and kind of clue.
            probe_pool: How many words may be probes, if not all.
        """
        super().__init__(lexicon, len(weights), (), probe_pool, records="clues")
        self._knots = np.array(knots)
        largest = np.abs(weights).max(axis=2, keepdims=True)
        self._largest = np.where(largest == 0, 1, largest)
        divisors = [*np.diff(knots), 1, TOP_COMMONNESS]
        self._weights = np.rint(weights / self._largest * WEIGHT_SCALE / divisors).astype(np.int64)
        self._factors = np.rint(factors * FACTOR_SCALE).astype(np.int64)

    def _choose(self, frontier: Frontier, records: Fetched, sums: Sums) -> Ints:
        weights = self._weights[:, frontier.turn - 1]
        return self._choose_with(weights, frontier, records, sums)

    def _choose_with(self, weights: Ints, frontier: Frontier, records: Fetched, sums: Sums) -> Ints:
        prices = Prices(
            knots=self._knots,
            slopes=weights[:, :-2].copy(),
            factors=self._factors[:, frontier.turn - 1].copy(),
            win=weights[:, -2].copy(),
            common=weights[:, -1].copy(),
        )
        guesses = np.empty(len(frontier.agents), np.int64)
        clues.choose_by_clues(frontier, records, prices, sums, guesses)
        return guesses

    def _terms(self, frontier: Frontier, records: Fetched) -> tuple[Terms, Terms]:
        """Price the options again, with one part of the genome at a time."""
        weights = self._weights[:1, frontier.turn - 1]
        parts = np.array(
            ["bucket_sizes"] * (len(self._knots) - 1) + ["win_bonus", "common_word_bias"]
        )
        unit = self._largest[0, frontier.turn - 1, 0] / (WEIGHT_SCALE * FACTOR_SCALE)
        terms = {}
        for part in dict.fromkeys(parts.tolist()):
            sums = self._new_sums(frontier)
            self._choose_with(np.where(parts == part, weights, 0), frontier, records, sums)
            terms[part] = 0.0 - sums.totals * unit  # which never gives -0.0, as negating would
        return terms, {}

    def _new_sums(self, frontier: Frontier) -> Sums:
        room = 1 + int(self._most_entries(frontier.candidate_counts()).max())
        costs, running = np.empty((2, room), np.int64)
        return Sums(costs, running, totals=np.zeros(MOST_OPTIONS, np.int64))

    def _most_entries(self, sizes: Ints) -> Ints:
        """Return how many buckets of two or more all the options of a position can have."""
        entries: Ints = _most_options(sizes) * np.minimum(sizes // 2, self.lexicon.pattern_count)
        return entries

    def _describe(self, frontier: Frontier, commit: Bools, places: Ints) -> tuple[Record, Ints]:
        """Room for the worst case costs little: pages take no memory until they are written."""
        lexicon = self.lexicon
        sizes = frontier.candidate_counts()[places]
        most = int(sizes.max())
        words = lexicon.kernel_words(
            frontier.candidates_in(places), self._probe_pool, weighted=False
        )
        screen = screening.new_scratch(words, lexicon.pattern_count, MOST_OPTIONS, most)
        entries = self._most_entries(sizes)
        rows = _most_options(sizes) * FINALIST_WIDTH + entries * (1 + clues.BUCKET_WIDTH)
        records = np.empty(int((HEADER_WIDTH + 1 + rows).sum()), np.int32)
        bounds = np.empty(len(places) + 1, np.int64)
        scratch = clues.Scratch(
            kinds=_kind_by_pattern(lexicon.length),
            commonness=lexicon.commonness,
            sizes=np.zeros(lexicon.pattern_count, np.int64),
            patterns=np.empty(lexicon.pattern_count + 1, np.int64),
            signatures=np.empty(MOST_OPTIONS + 1, np.uint64),
            scores=np.empty(MOST_OPTIONS + 1, np.int64),
            row_of=np.zeros((len(kinds_of_clue(lexicon.length)), most + 1), np.int32),
            rows=np.empty((entries.max(), clues.BUCKET_WIDTH), np.int32),
            entries=np.empty(entries.max(), np.int32),
        )
        clues.describe_positions(
            words, frontier, places, commit[places], screen, scratch, records, bounds
        )
        return records[: bounds[-1]], bounds


def _most_options(sizes: Ints) -> Ints:
    return np.minimum(MOST_OPTIONS, clues.OPTIONS_A_CANDIDATE * sizes)
