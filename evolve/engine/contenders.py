"""A position's *contenders*: the guesses with the best split scores, and only one of any alike.

They are what a look-ahead chooses among, and the options of the family `value`. The order is by
score, and then by the tie rule. Two kinds of guess are left out.

**One that is like an earlier one.** Without this, Mastermind's best guesses would be forty copies
of one. Two guesses are of one *kind* if each clue leaves equally many words after both. Among many
candidates that is alike enough. Among few, up to three of a kind are kept, if they really sort the
words differently. In hard mode no two are alike, since each binds later guesses in its own way.

**One that cannot beat another.** At best, a guess finds the first word of each bucket on the next
turn, and the rest on the turn after. At worst, a bucket's words are tried one by one, which costs a
turn for each clash. If one guess at its best is no better than another at its worst, it can go.
"""

from typing import NamedTuple

import numpy as np

from evolve.arrays import Bools, Floats, Ints, Unsigned, WordIds
from evolve.engine import screening
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import Words, write_feedback
from evolve.engine.graph import Graph, Hash, mixed
from evolve.engine.lexicon import Lexicon, kept_with_lexicon
from evolve.engine.pattern_table import Patterns, total_weight, weight_of
from evolve.engine.policy import WEIGHT_SCALE, WeightedPolicy, Weights
from evolve.engine.positions import At, Frontier, candidates_of, probes_in
from evolve.engine.primitives import as_int, empty, holds, zeros
from evolve.engine.screening import Best, Splits, bar_of, next_probe, split_score
from evolve.engine.tables import Table, describer
from evolve.engine.threads import Room

CONTENDERS = 32
_MOST_TOLD_BY_SORTING = 40  # candidates
_OF_A_KIND = 3
_VERY_MANY = 1000  # candidates, among which guesses with one split score are surely of one kind


class _Likenesses(NamedTuple):
    """Hashes of guesses, by word, and the space to find them in."""

    kinds: Unsigned
    sortings: Unsigned  # of which words share a bucket or, among many candidates, the kind again
    numbers: Unsigned
    firsts: Unsigned  # by pattern; all zeros between two guesses


@inner
def is_unbeatable(words: Words, turn: int, wins: int, behind: int, clashes: int) -> bool:
    """Say whether no guess can beat the candidate that wins most, now and next turn.

    `behind` is the weight of the words that are not first in its buckets. A probe gives up the
    chance of winning now. That cannot pay if the candidate leaves only pairs, there is time to play
    them out, and their second words weigh no more than it.
    """
    leaves_pairs = turn < words.turns - 1 and clashes == behind
    return behind <= (wins if leaves_pairs else 0)


@inner
def contenders_in(
    words: Words, patterns: Patterns, at: At, members: WordIds, keep: int, room: Room
) -> tuple[WordIds, Ints]:
    """Return up to so many guesses, and their split scores."""
    candidates = candidates_of(at, members)
    word_weights = patterns.word_weights
    splits = screening.split_by_candidates(words, patterns, candidates, room)
    total = total_weight(word_weights, candidates)
    leader = splits.leader
    wins = weight_of(word_weights, leader)
    behind = total - as_int(splits.buckets[leader])
    best = screening.new_best(keep, room)
    if is_unbeatable(words, as_int(at["turn"]), wins, behind, as_int(splits.clashes[leader])):
        best.scores[0] = split_score(splits, leader, wins)
        return words.everything[leader : leader + 1], best.scores[:1]

    may_probe, probes = probes_in(words, at, members, room)
    if probes:
        screening.split_by_probes(words, patterns, splits, room)
    surest, most_extra = _surest(words, word_weights, at, splits, may_probe)
    likenesses = _new_likenesses(words, candidates, room)
    count = 0
    for place, word in enumerate(candidates):
        wins = weight_of(word_weights, word)
        if total - as_int(splits.buckets[word]) - wins < most_extra or word == surest:
            count = _offer(words, word_weights, splits, place, wins, likenesses, best, count)

    # A probe must also tell something.
    too_few = max(total - most_extra, weight_of(word_weights, candidates[0]))
    narrow = splits.buckets.dtype.type(too_few)  # which compares faster
    for word in range(len(may_probe)):
        may_probe[word] &= splits.buckets[word] > narrow
    if surest < len(may_probe) and not holds(candidates, surest):
        may_probe[surest] = True
    probe = next_probe(word_weights, splits, may_probe, 0, bar_of(best, count))
    while probe < len(may_probe):
        place = len(candidates) + probe
        count = _offer(words, word_weights, splits, place, 0, likenesses, best, count)
        probe = next_probe(word_weights, splits, may_probe, probe + 1, bar_of(best, count))

    guesses = empty(room, count, np.uint16)
    for place in range(count):
        guesses[place] = screening.word_at(best.places[place], candidates)
    return guesses, best.scores[:count]


@inner
def _surest(
    words: Words, word_weights: Ints | None, at: At, splits: Splits, may_probe: Bools
) -> tuple[int, int]:
    """Return the guess whose worst is best, and how many turns that is over a perfect probe's cost.

    If its buckets may outlast the game, its worst is no bound, and so no guess is returned.
    """
    candidates = splits.candidates
    surest = as_int(0)
    extra = 2**62
    for word in candidates:
        if as_int(splits.clashes[word]) - weight_of(word_weights, word) < extra:
            surest = as_int(word)
            extra = as_int(splits.clashes[word]) - weight_of(word_weights, word)
    fewest = unbeaten = splits.clashes[surest]
    for word in range(len(may_probe)):
        fewest = min(fewest, splits.clashes[word] if may_probe[word] else unbeaten)
    if as_int(fewest) < extra:
        surest = as_int(0)
        while not (may_probe[surest] and splits.clashes[surest] == fewest):
            surest += 1
        extra = as_int(fewest)
    left = words.turns - as_int(at["turn"])
    # A bucket of one word too many would have this many clashes.
    is_in_time = splits.clashes[surest] < left * (left + 1) // 2 or len(candidates) <= left + 1
    return (surest, extra) if is_in_time else (len(may_probe), 2**62)


@inner
def _offer(
    words: Words,
    word_weights: Ints | None,
    splits: Splits,
    tie_place: int,
    wins: int,
    likenesses: _Likenesses,
    best: Best,
    count: int,
) -> int:
    """Keep a guess if it is good enough and not like those kept, and return their number."""
    candidates = splits.candidates
    guess = screening.word_at(tie_place, candidates)
    score = split_score(splits, guess, wins)
    if score <= bar_of(best, count):
        return count
    _write_likeness(words, word_weights, guess, wins, candidates, likenesses)
    of_its_kind = 0
    for place in range(count - 1, -1, -1):
        if best.scores[place] > score:
            break
        if best.scores[place] == score:
            other = screening.word_at(best.places[place], candidates)
            of_its_kind += likenesses.kinds[other] == likenesses.kinds[guess]
            if (
                of_its_kind == _OF_A_KIND
                or likenesses.sortings[other] == likenesses.sortings[guess]
            ):
                return count
    return screening.offer(best, count, tie_place, score)


@inner
def _new_likenesses(words: Words, candidates: WordIds, room: Room) -> _Likenesses:
    return _Likenesses(
        kinds=empty(room, len(words.packed), Hash),
        sortings=empty(room, len(words.packed), Hash),
        numbers=empty(room, len(candidates), np.uint16),
        firsts=zeros(room, words.patterns, np.uint8),
    )


@inner
def _write_likeness(
    words: Words,
    word_weights: Ints | None,
    guess: int,
    wins: int,
    candidates: WordIds,
    likenesses: _Likenesses,
) -> None:
    """Write the hashes that guesses with one split score share if they are alike."""
    numbers, firsts = likenesses.numbers, likenesses.firsts
    kind = Hash(guess if words.hard else 0)
    is_by_words = len(candidates) <= _VERY_MANY and not words.hard
    if is_by_words:
        write_feedback(words, guess, candidates, numbers)
        for place, word in enumerate(candidates):
            kind += mixed(Hash(numbers[place])) * Hash(weight_of(word_weights, word))
    sorting = kind
    if is_by_words and len(candidates) <= _MOST_TOLD_BY_SORTING:
        sorting = Hash(wins)
        for place, number in enumerate(numbers):
            firsts[number] = firsts[number] or place + 1
            sorting += mixed(Hash(place << 8 | firsts[number]))
        for number in numbers:
            firsts[number] = 0
    likenesses.kinds[guess] = kind
    likenesses.sortings[guess] = sorting


@kept_with_lexicon
def opener_likenesses(lexicon: Lexicon) -> list[int]:
    """Return a number for each legal guess, which is the same for openers that are alike."""
    hashes = np.empty(len(lexicon.everything), Hash)
    patterns = lexicon.kernel_patterns(lexicon.answers)
    _write_likenesses(lexicon.kernel_words(), patterns, lexicon.answers, hashes, lexicon.room())
    return list(hashes.tolist())


@kernel
def _write_likenesses(
    words: Words, patterns: Patterns, candidates: WordIds, out: Unsigned, room: Room
) -> None:
    splits = screening.split_by_candidates(words, patterns, candidates, room)
    screening.split_by_probes(words, patterns, splits, room)
    likenesses = _new_likenesses(words, candidates, room)
    for guess in range(len(out)):
        wins = weight_of(patterns.word_weights, guess) if holds(candidates, guess) else 0
        _write_likeness(words, patterns.word_weights, guess, wins, candidates, likenesses)
        out[guess] = likenesses.sortings[guess] + mixed(Hash(split_score(splits, guess, wins)))


class SplitPolicy(WeightedPolicy):
    """Its options are so many contenders, and it plays the first."""

    terms = ("split_score",)
    plays_a_contender = True

    def __init__(
        self, lexicon: Lexicon, keep: int = CONTENDERS, probe_pool: int | None = None
    ) -> None:
        turns = lexicon.game.rules.turns
        never = np.zeros((turns, 1), np.int64)
        weights = Weights(np.ones((1, 1, 1)), np.zeros(turns, np.int64), never, probe_pool)
        super().__init__(lexicon, weights, keep)
        self.keep = keep
        self.salt_by_turn()

    def whole_weights(self, scaled: Floats) -> Floats:
        """The score is whole already."""
        return np.ones_like(scaled)

    def units(self, frontier: Frontier) -> Floats:
        """Scores are multiplied by twice the number of candidates."""
        return 2.0 * frontier.sizes() / WEIGHT_SCALE

    def describe(self, graph: Graph, frontier: Frontier, threads: int) -> None:
        """Add the contenders."""
        given = (self.lexicon.kernel_patterns(frontier.candidates()), self.keep)
        self.share(_describe, given, self.words, graph, frontier, threads=threads)


@inner
def _contenders_table(
    given: tuple[Patterns, int], words: Words, at: At, members: WordIds, room: Room
) -> Table:
    patterns, keep = given
    guesses, scores = contenders_in(words, patterns, at, members, keep, room)
    values = empty(room, (len(guesses), 1), np.float64)
    for place, score in enumerate(scores):
        values[place, 0] = score
    return guesses, values


_describe = describer(_contenders_table)
