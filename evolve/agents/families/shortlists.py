"""The options of agents that weigh features of buckets: the guesses that some weights could prefer.

A position's *shortlist* serves every agent whose weights have the same signs. With each feature
multiplied by its sign, more is better. So a guess that an earlier one equals or beats on every
feature can never be chosen: it scores no more, and the earlier wins a tie. The others get a row.

The *ideal* is a row that no probe can exceed on any feature. Once a guess reaches it, the
remaining probes need not be measured.
"""

from typing import NamedTuple

import numpy as np

from evolve.agents.families.bucket_features import BucketFeatures
from evolve.agents.families.own_features import OwnFeatures
from evolve.arrays import Bools, Floats, Ints, Unsigned, WordIds
from evolve.engine import buckets
from evolve.engine.buckets import STRIP, Measuring
from evolve.engine.compiling import inner
from evolve.engine.feedback import Words
from evolve.engine.graph import Graph
from evolve.engine.lexicon import Lexicon
from evolve.engine.own_values import OwnValues, values_in, write_own
from evolve.engine.pattern_table import total_weight, weight_of
from evolve.engine.policy import WeightedPolicy, Weights
from evolve.engine.positions import At, Frontier, candidates_of, listed_in, options_in, probes_in
from evolve.engine.primitives import as_int, empty
from evolve.engine.tables import Table, describer
from evolve.engine.threads import Room

_SIFT = 128  # guesses that are compared with one strong rival together
_MANY = 300  # candidates, with which narrower strips take less memory and no more time
_FEWEST_FOR_HEAVY_FIRST = 2000  # candidates; with fewer, measuring every guess is quick enough
_HEAVY_SHARES = (0.93, 0.98)  # of the weight, round by round; less would rule out too few guesses
_FIRST_TRIED = 16
_ROUNDING = 1e-9  # far more than floating point can move a score, as a share of it


class ShortlistPolicy(WeightedPolicy):
    """Weighs some features of buckets, and then any of the user's own."""

    def __init__(
        self, lexicon: Lexicon, weights: Weights, features: BucketFeatures, own: OwnFeatures
    ) -> None:
        self.features = features
        self.terms = (*features.names, *own.names)
        self._own = own
        super().__init__(lexicon, weights)
        self._signs, groups = _sign_groups(self.weights.reshape(-1, len(self.terms)))
        # A user's feature may read the turn. A cost curve ends at the size of the answer list.
        scope = (features, len(lexicon.answers), own.scope if own.names else None)
        turns = lexicon.game.rules.every_turn if own.names else [None]
        salts = [[self.salt(scope, turn, row.tobytes()) for row in self._signs] for turn in turns]
        self.team = self.team._replace(
            signs=groups.reshape(self.team.signs.shape),
            salts=np.resize(salts, (self.words.turns, len(self._signs))),
        )

    def whole_weights(self, scaled: Floats) -> Floats:
        """Each feature's denominator goes into its weight."""
        divisors = [*self.features.divisors(self.lexicon), *(1 for _ in self._own.names)]
        return np.rint(scaled / divisors)

    def units(self, frontier: Frontier) -> Floats:
        """Return the features' units."""
        return self.features.units(self.lexicon, frontier)

    def describe(self, graph: Graph, frontier: Frontier, threads: int) -> None:
        """Add the shortlists."""
        most = int(frontier.sizes().max())
        measuring, ceilings = self.features.for_kernels(self.lexicon, frontier.candidates(), most)

        def add(part: Frontier, own: OwnValues | None, threads: int) -> None:
            self.add_tables(Given(measuring, ceilings, self._signs, own), graph, part, threads)

        self._own.measure(self, frontier, add, threads)

    def add_tables(self, given: "Given", graph: Graph, frontier: Frontier, threads: int) -> None:
        """Call the kernel."""
        self.share(_describe, given, self.words, graph, frontier, threads=threads)

    def choose(self, graph: Graph, stalled: Frontier, threads: int) -> Ints:
        """A lone agent would share a large position's shortlist with nobody."""
        is_alone = self.agents == len(stalled.positions) == 1
        if is_alone and stalled.sizes()[0] >= _FEWEST_FOR_HEAVY_FIRST:
            guess = self.heavy_words_first(stalled)
            if guess is not None:
                return np.array([guess])
        return super().choose(graph, stalled, threads)

    def heavy_words_first(self, frontier: Frontier) -> int | None:
        """Return the best guess among thousands of weighted candidates, if this short cut applies.

        In the daily game, a fifth of the candidates hold nearly all of the weight. Every guess is
        first measured on those alone. Adding the most that the light words could bring gives a
        bound on its score, and a guess whose bound is below some real score is ruled out. The rest
        are measured on more words, and the last few on all, so the choice is exact.
        """
        lexicon, features = self.lexicon, self.features
        (position,) = frontier.unpack()
        candidates = position.candidates
        weights = self.weights[self.team.phases[position.turn - 1], 0, 0]
        counts = lexicon.chances(candidates).cumsum().searchsorted(_HEAVY_SHARES) + 1
        has_bounds = not (self._own.names or features.ignores_weights or features.divides)
        if not has_bounds or weights.min() < 0 or counts[0] > len(candidates) // 2:
            return None

        def scores_of(some: WordIds) -> Floats:
            terms = features.measure(lexicon, candidates, some) * weights[:, None]
            return sum(terms, np.zeros(len(some)))  # in the walk's order, to round alike

        guesses = lexicon.options(position, self.words, commit=frontier.positions[0]["commit"])
        hopeful = np.sort(guesses)  # neighbours are quicker to measure
        bar = None  # a real score, which the first round finds
        for count in counts[counts < len(candidates)]:
            heavy, light = np.split(candidates, [count])
            of_heavy = features.measure(lexicon, heavy, hopeful)
            bounds = weights @ (of_heavy + features.most_added_by(lexicon, light)[:, None])
            if bar is None:
                bar = scores_of(hopeful[np.argsort(-bounds)[:_FIRST_TRIED]]).max()
            hopeful = hopeful[bounds >= bar - _ROUNDING * (weights @ np.abs(of_heavy).max(axis=1))]
        in_tie_order = guesses[np.isin(guesses, hopeful)]
        return int(in_tie_order[scores_of(in_tie_order).argmax()])


def _sign_groups(weights: Floats) -> tuple[Floats, Ints]:
    """Return the distinct rows of signs, and each row's place there. A zero is positive."""
    signs = np.where(weights < 0, -1.0, 1.0)
    if (signs == signs[0]).all():  # as for one agent, and in most ranges; sorting rows is slow
        return signs[:1], np.zeros(len(weights), np.int64)
    return np.unique(signs, axis=0, return_inverse=True)


class Given(NamedTuple):
    """What it takes to make a shortlist."""

    measuring: Measuring
    ceilings: Floats
    signs: Floats  # a row for each group of agents
    own: OwnValues | None


@inner
def shortlist(given: Given, words: Words, at: At, members: WordIds, room: Room) -> Table:
    """Go through the candidates and then the probes, which is the order of the tie rule."""
    signs = given.signs[at["signs"]]
    guesses = candidates = candidates_of(at, members)
    allowed = is_candidate = buckets.flagged(words, candidates, room)
    ideal = _ideal(given, given.own, words, at, candidates, signs, room)
    strip = empty(room, (len(signs), STRIP + _SIFT), np.float64)
    hopeful = empty(room, _SIFT, np.bool_)
    kept = empty(room, (len(allowed) + 1, len(signs)), np.float64)
    table = (empty(room, len(kept), np.uint16), kept)
    step = STRIP if len(candidates) < _MANY else STRIP // 4
    count = 0
    is_ideal = False
    if at["listed"]:
        guesses = listed_in(at, members)
        allowed = buckets.flagged(words, guesses, room)
    for are_probes in range(1 if at["listed"] else 2):
        if are_probes and not is_ideal:
            allowed, probes = probes_in(words, at, members, room)
            is_candidate = is_candidate[:0]
            guesses = words.everything  # neighbours are so much quicker that a few may be wasted
            if 2 * probes < len(allowed):
                guesses = options_in(words, at, members, room)[len(candidates) :]
        for start in range(0, len(guesses), step):
            if are_probes and is_ideal:  # no probe can beat the ideal, though a candidate can
                break
            some = guesses[start : start + step]
            buckets.measure_strip(
                words, given.measuring, candidates, is_candidate, some, strip, room
            )
            write_own(given.own, at, some, strip)
            before = count
            count = _keep_undominated(at, some, strip, signs, allowed, hopeful, table, count)
            for row in kept[before:count]:
                is_ideal |= _covers(row, ideal, signs) and not at["in_full"]
    return table[0][:count], kept[:count]


@inner
def _ideal(
    given: Given,
    own: OwnValues | None,
    words: Words,
    at: At,
    candidates: WordIds,
    signs: Floats,
    room: Room,
) -> Floats:
    """No split beats putting every word in the size of bucket that has the most value per word."""
    measuring = given.measuring
    weights = measuring.patterns.word_weights
    size = len(candidates)
    ideal: Floats = empty(room, len(signs), np.float64)
    for feature, kind in enumerate(measuring.kinds):
        best = given.ceilings[int(signs[feature] < 0), feature, size - 1]
        best *= total_weight(weights, candidates)
        if kind == buckets.GREENS and signs[feature] > 0:
            best = _most_greens(buckets.letters_by_slot(words, weights, candidates, room))
        if kind >= buckets.LARGEST:
            apart = 0  # the feature if every word had a bucket to itself
            for word in candidates:
                apart = buckets.with_bucket(apart, weight_of(weights, word), kind)
            best = -apart if signs[feature] > 0 else np.inf
        ideal[feature] = best * signs[feature] * (size if measuring.times_size[feature] else 1)
    if own is not None:
        _, unit = values_in(own, at)
        for feature in range(len(measuring.kinds), len(signs)):
            highest = own.highest[int(signs[feature] < 0), feature - len(signs)]
            ideal[feature] = highest * unit * signs[feature]
    return ideal


@inner
def _most_greens(by_slot: Unsigned) -> int:
    """No word gets more than one made of each slot's commonest letter."""
    total = 0
    for by_letter in by_slot:
        most = np.uint32(0)
        for letter in range(len(by_letter)):
            most = max(most, by_letter[letter])
        total += as_int(most)
    return total


@inner
def _keep_undominated(
    at: At,
    guesses: WordIds,
    strip: Floats,
    signs: Floats,
    allowed: Bools,
    hopeful: Bools,
    table: Table,
    count: int,
) -> int:
    """Append each allowed guess that no earlier one covers, and return the new number of rows."""
    kept_guesses, kept = table
    rival = count - 1
    for start in range(0, len(guesses), _SIFT):
        width = min(_SIFT, len(guesses) - start)
        hopeful[:] = at["in_full"] or not count
        for feature in range(len(signs) if count else 0):
            values = strip[feature, start:]
            sign = signs[feature]
            bar = kept[rival, feature] * sign
            for lane in range(width):
                hopeful[lane] |= values[lane] * sign > bar
        for lane in range(width):
            if not hopeful[lane] or not allowed[guesses[start + lane]]:
                continue
            row = kept[count]
            for feature in range(len(signs)):
                row[feature] = strip[feature, start + lane]
            other = -1 if at["in_full"] else count - 1  # the latest are the strongest
            while other >= 0 and not _covers(kept[other], row, signs):
                other -= 1
            rival = other if other >= 0 else count
            kept_guesses[count] = guesses[start + lane]
            count += other < 0
    return count


@inner
def _covers(row: Floats, other: Floats, signs: Floats) -> bool:
    """Say whether a row equals or beats another on every feature."""
    for feature in range(len(signs)):
        if row[feature] * signs[feature] < other[feature] * signs[feature]:
            return False
    return True


_describe = describer(shortlist)
