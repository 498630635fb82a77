"""The family `clues`: `phased`, with a factor on a bucket's cost for each kind of clue.

A clue's *kind* is its count of greens and of yellows. A bucket of k words costs k times the agent's
curve at k, times its factor for that kind. So its table is summed (see `engine/tables.py`): there
is a row for each kind and size of bucket, and a column for each stretch of the curve.

A guess matters only by its *signature*: the kind and size of each bucket of two words or more,
whether it can win, and how common it then is. Of guesses with one signature the first would win any
tie, so Mastermind has only five different openers. The options are the signatures with the best
split scores (see `engine/screening.py`).
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from evolve.agents.families.buckets import CURVE, KNOTS, Buckets, last_knot
from evolve.agents.genomes.aspects import CLUES
from evolve.agents.genomes.genes import Gene, GeneSet
from evolve.agents.genomes.keys import PlayKeys, Space
from evolve.agents.genomes.linear import TURN_BY_TURN, Linear
from evolve.agents.usercode.code import Code
from evolve.arrays import Floats, Ints, Unsigned, WordIds
from evolve.engine import screening
from evolve.engine.compiling import inner
from evolve.engine.feedback import Words
from evolve.engine.graph import Graph, Hash, mixed
from evolve.engine.lexicon import Lexicon
from evolve.engine.pattern_table import Patterns
from evolve.engine.policy import Policy, WeightedPolicy, Weights
from evolve.engine.positions import At, Frontier, candidates_of, listed_in, options_in
from evolve.engine.primitives import as_int, empty, holds, zeros
from evolve.engine.tables import SummedTable, add_summed_table, describer, pay_along
from evolve.engine.threads import Room
from evolve.errors import EvolveError
from evolve.games.feedback import tiles_of
from evolve.games.game import Game
from evolve.games.words import MAX_LENGTH

_MOST_OPTIONS = 256
_OPTIONS_A_CANDIDATE = 4
_FACTOR_SCALE = 1024
_STRETCHES = len(KNOTS)
_WIN, _COMMONNESS, _COLUMNS = range(_STRETCHES, _STRETCHES + 3)


@cache
def _kinds_of_clue(length: int) -> list[tuple[int, int]]:
    """Return each count of greens and yellows that can leave two words or more."""
    counts = [(greens, yellows) for greens in range(length) for yellows in range(length + 1)]
    return [kind for kind in counts if sum(kind) <= length and kind != (length - 1, 1)]


@cache
def _kind_by_pattern(length: int) -> Ints:
    places = {kind: place for place, kind in enumerate(_kinds_of_clue(length))}
    all_tiles = (tiles_of(pattern, length) for pattern in range(3**length))
    return np.array([places.get((tiles.count("G"), tiles.count("Y")), 0) for tiles in all_tiles])


def _factors_for(length: int) -> list[Gene]:
    any_factor = Gene("", 0.5, 1.5, limits=(0, 100), inert=1, aspect=CLUES)
    return [
        replace(any_factor, name=f"{phase}_factor_{g}g{y}y", first_turn=first, last_turn=last)
        for phase, (first, last) in TURN_BY_TURN.items()
        for g, y in _kinds_of_clue(length)
    ]


def _with_factors_for(length: int, genes: Mapping[str, Any]) -> dict[str, Any]:
    """A genome from another length lacks some factors, which are 1, or has some to spare."""
    unchanged = {gene.name: gene.inert for gene in _factors_for(length)}
    spare = {gene.name for gene in _factors_for(MAX_LENGTH)} - unchanged.keys()
    return unchanged | {name: value for name, value in genes.items() if name not in spare}


class Clues(Linear):
    """The genes of `phased`, and then the factors, which depend on the length of the words."""

    def __init__(self, space: Space, code: Code, game: Game) -> None:
        if space.playing_references:
            raise EvolveError("the family 'clues' takes no features or statistics; 'phased' does")
        self._length = game.length
        super().__init__(space, code, game, self.usual_genes("clues", game.length), CURVE.names)

    @staticmethod
    def usual_genes(family: str, length: int = 5) -> Sequence[Gene]:
        """Return the genes for words of that length."""
        return (*Buckets.usual_genes("phased"), *_factors_for(length))

    def make_policy(self, lexicon: Lexicon, weights: Weights, genomes: Floats) -> Policy:
        """Return the policy. In a game of longer words, the further kinds have a factor of 1."""
        ours = _kinds_of_clue(self._length)
        phases = len(TURN_BY_TURN)
        by_phase = genomes[:, -phases * len(ours) :].reshape(-1, phases, len(ours)).swapaxes(0, 1)
        kinds = _kinds_of_clue(lexicon.length)
        factors = by_phase[..., [ours.index(kind) if kind in ours else 0 for kind in kinds]]
        return CluesPolicy(lexicon, weights, np.where([k in ours for k in kinds], factors, 1))

    def read(self, genes: Mapping[str, Any]) -> Any:
        """Return the genes in order."""
        return super().read(_with_factors_for(self._length, genes))

    def term_names(self, turn: int) -> dict[str, str]:
        """The curve and its factors make one term."""
        return {term: term for term in CluesPolicy.terms}

    @classmethod
    def check_stored(cls, keys: PlayKeys, genes: Mapping[str, Any]) -> None:
        """Take the factors of any length."""
        longest = GeneSet(keys.family, tuple(cls.usual_genes(keys.family, MAX_LENGTH)))
        longest.vector(_with_factors_for(MAX_LENGTH, genes))


class _Given(NamedTuple):
    patterns: Patterns
    kinds: Ints  # by pattern
    kind_count: int
    knots: Ints
    commonness: Ints


class CluesPolicy(WeightedPolicy):
    """Has the weights of `phased`, and then the `factors`, which are by phase, agent and kind."""

    terms = ["bucket_sizes"] * _STRETCHES + ["win_bonus", "common_word_bias"]

    def __init__(self, lexicon: Lexicon, weights: Weights, factors: Floats) -> None:
        self._factors = np.rint(factors * _FACTOR_SCALE)
        self._knots = (*KNOTS, last_knot(len(lexicon.answers)))
        super().__init__(lexicon, weights, self._knots)

    def whole_weights(self, scaled: Floats) -> Floats:
        """Before the factors comes one of 1, for the rows that are not buckets."""
        whole = np.rint(scaled / CURVE.divisors(self.lexicon))
        one = np.full_like(whole[..., :1], _FACTOR_SCALE)
        return np.concatenate([whole, one, self._factors], axis=2)

    def units(self, frontier: Frontier) -> Floats:
        """Factors are in fixed point."""
        return np.full(len(frontier.positions), float(_FACTOR_SCALE))

    def describe(self, graph: Graph, frontier: Frontier, threads: int) -> None:
        """Add the tables, which count words whatever they weigh."""
        lexicon = self.lexicon
        patterns = lexicon.kernel_patterns(frontier.candidates(), weighted=False)
        kinds = _kind_by_pattern(lexicon.length)[lexicon.table.as_tiles]
        given = _Given(
            patterns, kinds, self._factors.shape[2], np.array(self._knots), lexicon.commonness
        )
        self.share(_describe, given, self.words, graph, frontier, threads=threads)


@inner
def _clues_table(given: _Given, words: Words, at: At, members: WordIds, room: Room) -> SummedTable:
    """Row 0 is all zeros, and fills up the shorter sums. A win has a row too."""
    candidates = candidates_of(at, members)
    sizes = zeros(room, words.patterns, np.int64)
    seen = empty(room, words.patterns + 1, np.uint16)
    guesses = listed_in(at, members)
    if not len(guesses):
        guesses = _options(given, words, at, members, sizes, seen, room)
    most = min(len(candidates) // 2, words.patterns) + 1  # rows in one option's sum
    sums = zeros(room, (len(guesses), most), np.uint16)
    most_buckets = min(len(guesses) * most, given.kind_count * len(candidates))
    values = empty(room, (1 + len(guesses) + most_buckets, _COLUMNS), np.float64)
    factors = empty(room, len(values), np.uint16)
    row_of = zeros(room, (given.kind_count, len(candidates) + 1), np.uint16)
    rows = _add_row(values, factors, as_int(0), _COLUMNS)
    width = win_row = 0
    for option, guess in enumerate(guesses):
        used = 0
        if holds(candidates, guess):
            if not win_row or values[win_row, _COMMONNESS] != given.commonness[guess]:
                win_row = rows
                rows = _add_row(values, factors, rows, _COLUMNS)
                values[win_row, _WIN] = 1
                values[win_row, _COMMONNESS] = given.commonness[guess]
            sums[option, used] = win_row
            used += 1
        for pattern in _count_buckets(given.patterns, candidates, guess, sizes, seen):
            size = sizes[pattern]
            kind = given.kinds[pattern]
            sizes[pattern] = 0
            if size > 1 and not row_of[kind, size]:
                row_of[kind, size] = rows
                rows = _add_row(values, factors, rows, _COLUMNS + 1 + kind)
                pay_along(given.knots, size, size, values[rows - 1])
            if size > 1:
                sums[option, used] = row_of[kind, size]
                used += 1
        width = max(width, used)
    return guesses, values[:rows], factors[:rows], sums[:, :width]


@inner
def _add_row(values: Floats, factors: Unsigned, rows: int, factor: int) -> int:
    values[rows][:] = 0
    factors[rows] = factor
    return rows + 1


@inner
def _options(
    given: _Given, words: Words, at: At, members: WordIds, sizes: Ints, seen: Unsigned, room: Room
) -> WordIds:
    """If some candidates tell all the others apart, only those are options.

    If a probe does, the first such is the only probe: it costs nothing, so no other is cheaper.
    """
    guesses = candidates = candidates_of(at, members)
    splits = screening.split_by_candidates(words, given.patterns, candidates, room)
    is_settled = splits.clashes[splits.leader] == 0
    if not is_settled and not at["commit"]:
        screening.split_by_probes(words, given.patterns, splits, room)
        guesses = options_in(words, at, members, room)
    for place in range(len(candidates), len(guesses)):
        if splits.clashes[guesses[place]] == 0:
            guesses[len(candidates)] = guesses[place]
            guesses = guesses[: len(candidates) + 1]
            break

    keep = min(_MOST_OPTIONS, _OPTIONS_A_CANDIDATE * len(candidates))
    best = screening.new_best(keep, room)
    signatures = empty(room, len(guesses), Hash)
    count = offered = 0
    for place, guess in enumerate(guesses):
        wins = place < len(candidates)
        if is_settled and splits.clashes[guess]:
            continue
        score = screening.split_score(splits, guess, wins)
        if score <= screening.bar_of(best, count):
            continue
        signature = mixed(Hash(given.commonness[guess] + 1)) if wins else Hash(0)
        for pattern in _count_buckets(given.patterns, candidates, guess, sizes, seen):
            size = sizes[pattern]
            sizes[pattern] = 0
            signature += mixed(Hash(size << 32 | given.kinds[pattern])) * Hash(size > 1)
        if not holds(signatures[:offered], signature):
            signatures[offered] = signature
            offered += 1
            tie_place = place if wins else len(candidates) + guess
            count = screening.offer(best, count, tie_place, score)
    return screening.in_tie_order(best.places[:count], candidates, room)


@inner
def _count_buckets(
    patterns: Patterns, candidates: WordIds, guess: int, sizes: Ints, seen: Unsigned
) -> Unsigned:
    """Return the patterns that a guess gives, and write their `sizes`, for the caller to clear."""
    found = np.uint64(0)
    for word in candidates:
        pattern = patterns.table[np.uint64(patterns.row_of[word]), guess]
        seen[found] = pattern  # which stays only if the pattern is new
        found += np.uint64(sizes[pattern] == 0)
        sizes[pattern] += 1
    return seen[:found]


_describe = describer(_clues_table, add_summed_table)
