"""The family `value`: one rule, for every turn and every size of game, of what a bucket will cost.

It is priced as `contents` is, but along the logarithm of a bucket's size, and by statistics that
mean the same whatever the alphabet. Its options are a position's contenders.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolve.agents.families.prices import PricedPolicy, Prices, pay_for_bucket
from evolve.agents.genomes.genes import Gene
from evolve.agents.genomes.keys import Space
from evolve.agents.genomes.linear import Linear, weight_genes
from evolve.agents.usercode.code import Code
from evolve.arrays import Floats, Ints, Unsigned, WordIds
from evolve.engine.compiling import inner
from evolve.engine.contenders import CONTENDERS, contenders_in
from evolve.engine.feedback import BUCKET, Words, copies_in, pattern, split
from evolve.engine.graph import Graph
from evolve.engine.lexicon import Lexicon
from evolve.engine.pattern_table import Patterns, is_first_copy
from evolve.engine.policy import Policy, Weights
from evolve.engine.positions import At, Frontier, candidates_of, listed_in
from evolve.engine.primitives import as_int, empty, zeros
from evolve.engine.tables import Table, describer
from evolve.engine.threads import Room
from evolve.errors import EvolveError
from evolve.games.game import Game
from evolve.games.words import MAX_WORDS

STATISTICS = ("slot_variety", "root_slot_variety", "letter_variety", "greens", "yellows")
_GREENS, _YELLOWS = 3, 4
_SCALE = 64  # of a statistic times its bucket's size
_LOGS = np.rint(32 * np.log2(np.arange(MAX_WORDS + 1).clip(1))).astype(np.int64)  # by size
PRICES = Prices(
    curve_knots=(1, 2, 3, 4, 6, 10, 20, 50, 150, 600, 8000),
    weight_knots=(3, 6, 15, 60, 1000),
    statistics=STATISTICS,
    scale=_SCALE,
    along=lambda size: int(_LOGS[size]),
)
_CURVE, _WEIGHTS = PRICES.places()
_COLUMNS = len(PRICES.terms)
_RANGES = PRICES.ranges(rise=(0.0, 1.0), weight=(-1.0, 1.0))


class Value(Linear):
    """The genes, which are the same on every turn."""

    def __init__(self, space: Space, code: Code, game: Game) -> None:
        if space.playing_references:
            raise EvolveError("the family 'value' takes no features or statistics; 'contents' does")
        super().__init__(space, code, game, self.usual_genes("value"), list(_RANGES))

    @staticmethod
    def usual_genes(family: str) -> Sequence[Gene]:
        """Return the genes."""
        return weight_genes(_RANGES)

    def make_policy(self, lexicon: Lexicon, weights: Weights, genomes: Floats) -> Policy:
        """Return the policy."""
        return ValuePolicy(lexicon, weights)

    def term_names(self, turn: int) -> dict[str, str]:
        """A hint shows the whole curve as one term, and so each statistic."""
        return {term: term for term in PRICES.terms}


class _Given(NamedTuple):
    patterns: Patterns
    letters: Unsigned  # by word and slot
    alphabet: int
    logs: Ints


class ValuePolicy(PricedPolicy):
    """Has the tables made."""

    plays_a_contender = True

    def __init__(self, lexicon: Lexicon, weights: Weights) -> None:
        super().__init__(lexicon, weights, PRICES)
        self.salt_by_turn()

    def describe(self, graph: Graph, frontier: Frontier, threads: int) -> None:
        """Add the tables."""
        lexicon = self.lexicon
        patterns = lexicon.kernel_patterns(frontier.candidates())
        given = _Given(patterns, lexicon.letters, len(lexicon.game.alphabet), _LOGS)
        self.share(_describe, given, self.words, graph, frontier, threads=threads)


@inner
def _value_table(given: _Given, words: Words, at: At, members: WordIds, room: Room) -> Table:
    guesses = listed_in(at, members)
    if not len(guesses):
        guesses, _ = contenders_in(words, given.patterns, at, members, CONTENDERS, room)
    candidates = candidates_of(at, members)
    values = zeros(room, (len(guesses), _COLUMNS), np.float64)
    in_order = empty(room, len(candidates), np.uint16)
    buckets = empty(room, words.patterns, BUCKET)
    seen = zeros(room, (2 * words.length + 1, given.alphabet + 1), np.int64)
    amounts = empty(room, len(STATISTICS), np.int64)
    for row, guess in enumerate(guesses):
        count = split(words, guess, candidates, len(candidates), in_order, buckets, room)
        for found in buckets[:count]:
            bucket = in_order[found["start"] : found["end"]]
            size = len(bucket)
            values[row, -1] += bucket[0] == guess
            if size > 2:
                _write_varieties(words, given.letters, bucket, seen, amounts)
                clue = pattern(words.packed[guess], words.packed[bucket[0]], words.length, True)
                greens, yellows = divmod(clue, words.length + 1)
                amounts[_GREENS] = _SCALE * size * greens // words.length
                amounts[_YELLOWS] = _SCALE * size * yellows // words.length
            described = amounts if size > 2 else amounts[:0]
            pay_for_bucket(_CURVE, _WEIGHTS, size, given.logs[size], described, values[row])
    return guesses, values


@inner
def _write_varieties(
    words: Words, letters: Unsigned, bucket: WordIds, seen: Ints, amounts: Ints
) -> None:
    """A *variety* is the share of a bucket's pairs of words that differ in something.

    Each word is compared with those before it, by counts of the letters that those have: by slot,
    then anywhere, and then by their number of copies. The counts end as zeros.
    """
    size, length = len(bucket), words.length
    pairs = size * (size - 1) // 2
    slots = roots = 0.0
    differing = 0  # pairs, over all letters, that have different numbers of the letter
    for slot in range(length):
        alike = 0
        for word in bucket:
            letter = letters[word, slot]
            alike += seen[slot, letter]
            seen[slot, letter] += 1
            if is_first_copy(letters[word], slot):
                copies = length + as_int(copies_in(words.packed[word], np.uint64(letter)))
                differing += size - 1 - seen[length, letter] - seen[copies, letter]
                seen[length, letter] += 1
                seen[copies, letter] += 1
        slots += 1 - alike / pairs
        roots += math.sqrt(1 - alike / pairs)
    seen[:] = 0
    for statistic, total in enumerate((slots, roots, differing / pairs)):
        amounts[statistic] = as_int(_SCALE * size * total / length)


_describe = describer(_value_table)
